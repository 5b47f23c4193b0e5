"""Stopping at the cut gives the whole tree's cut, ties and R's nesting included."""

import numpy as np
import pytest
from hypothesis import given

from parity_tests import correlated, strategies
from pydiana._dissimilarity import Measure, as_distances
from pydiana._divisive import fit, top


def check(distances):
    tree = fit(distances)
    for nesting in ("r", "splits"):
        for k in range(1, min(tree.n, 9) + 1):
            assert (
                top.cut_top(distances, k, nesting).tolist() == tree.cut(k, nesting=nesting).tolist()
            )


@pytest.mark.filterwarnings("ignore:.*looks like distances")
@given(strategies.TABLES, strategies.METRICS)
def test_tables(table, metric):
    check(as_distances(table, Measure(metric)))


@given(strategies.dissimilarities())
def test_tied_dissimilarities(values):
    check(as_distances(values, Measure("precomputed")))


@pytest.mark.parametrize("method", correlated.METHODS)
@pytest.mark.parametrize("kind", correlated.KINDS)
def test_correlations(kind, method):
    for n, p in ((30, 3), (150, 4), (200, 9)):
        check(as_distances(correlated.table(kind, 0, n, p), Measure(method)))


@pytest.mark.parametrize("seed", range(5))
def test_larger_tables_need_no_whole_fit(seed, monkeypatch):
    monkeypatch.delattr(top, "fit")
    check(as_distances(np.random.default_rng(seed).normal(size=(900, 3)).round(1)))
