"""`hclust` against scipy where nothing ties. parity_tests holds it to R, ties included."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import pydiana

ROWS = np.random.default_rng(0).normal(size=(60, 3))


@pytest.mark.parametrize(
    ("method", "in_scipy"),
    [("single", "single"), ("average", "average"), ("mcquitty", "weighted"), ("WARD.d2", "ward")],
)
def test_linkage(method, in_scipy):
    assert pydiana.hclust(ROWS, method).linkage() == pytest.approx(
        hierarchy.linkage(ROWS, in_scipy)
    )


def test_a_long_fit_goes_in_steps():
    rows = np.random.default_rng(1).normal(size=(2500, 2))
    assert pydiana.hclust(rows).linkage() == pytest.approx(hierarchy.linkage(rows, "complete"))


def test_it_keeps_names_and_settings_and_leaves_its_input():
    frame = pd.DataFrame(ROWS, index=[f"r{i}" for i in range(60)])
    d = pydiana.dist(frame, "manhattan", scaling="zscore")
    before = d.values.copy()
    tree = pydiana.hclust(frame, method="ward.D2", metric="manhattan", scaling="zscore")
    assert (tree.names, tree.method, tree.scaling) == (d.names, "ward.D2", "zscore")
    assert np.array_equal(pydiana.hclust(d, "ward.D2").linkage(), tree.linkage())
    assert np.array_equal(d.values, before)


@pytest.mark.parametrize(
    ("data", "method", "message"),
    [
        (ROWS, "ward", "'ward.D2' is Ward's criterion"),
        (ROWS, "manhattan", "choose the distance with metric="),
        ([[1, 1], [1, np.nan], [np.nan, 2]], "single", "Rows 1 and 2 have no observed column"),
    ],
)
def test_bad_input(data, method, message):
    with pytest.raises(ValueError, match=message):
        pydiana.hclust(data, method)
