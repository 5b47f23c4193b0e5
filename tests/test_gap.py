"""The gap statistic. parity_tests/test_gap.py compares it with R's."""

import pickle

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs

import pydiana

BLOBS = make_blobs(120, 3, centers=3, random_state=1)[0]
NOISE = np.random.default_rng(0).random((120, 3))
ONE_BLOB = np.random.default_rng(0).normal(size=(120, 3))


def by_gap(data, ks=range(1, 6), references=10, **options):
    return pydiana.choose_k(data, ks, method="gap", references=references, **options)


def test_it_finds_clusters_and_their_absence():
    assert pydiana.choose_k(BLOBS, method="gap").k == 3
    none = pickle.loads(pickle.dumps(pydiana.choose_k(ONE_BLOB, method="gap")))
    assert (none.k, none.labels.tolist()) == (1, [0] * 120)
    assert "no evidence of clusters" in none.reason
    assert "1 *" in repr(none)
    assert none.to_frame().index.tolist() == list(range(1, 11))


@pytest.mark.parametrize("d_power", [1, 2])
@pytest.mark.parametrize("estimator", [None, KMeans(n_init=1)])
def test_log_w_equals_its_definition(estimator, d_power):
    for each in by_gap(NOISE, references=2, estimator=estimator, d_power=d_power).candidates:
        clusters = [NOISE[each.silhouette.labels == label] for label in range(each.k)]
        w = sum((pdist(rows) ** d_power).sum() / len(rows) for rows in clusters) / 2
        assert each.log_w == pytest.approx(np.log(w), rel=1e-13)


def test_only_the_seed_decides():
    first = by_gap(NOISE, n_jobs=1).to_frame()
    assert first.equals(by_gap(pd.DataFrame(NOISE), n_jobs=3).to_frame())
    with parallel_config(backend="sequential"):
        assert first.equals(by_gap(NOISE, tree=pydiana.diana(NOISE)).to_frame())
    assert not first.equals(by_gap(NOISE, random_state=1).to_frame())


def test_the_references_are_clustered_as_the_data_is():
    ward = by_gap(NOISE, tree=pydiana.hclust(NOISE, "ward.D2")).to_frame()["gap"]
    for how in (
        {"tree": pydiana.Tree.from_linkage(linkage(NOISE, "ward"), method="ward")},
        {"estimator": AgglomerativeClustering()},
    ):
        np.testing.assert_allclose(by_gap(pd.DataFrame(NOISE), **how).to_frame()["gap"], ward)
    assert not np.allclose(by_gap(NOISE).to_frame()["gap"], ward)


def test_scaling_comes_first():
    stretched = BLOBS * [1, 1, 1e4]
    scaled = (stretched - stretched.mean(axis=0)) / stretched.std(axis=0)
    ours, theirs = by_gap(stretched, scaling="zscore_n"), by_gap(scaled)
    np.testing.assert_allclose(ours.to_frame()["gap"], theirs.to_frame()["gap"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("d_power", [1, 2])
def test_identical_rows(d_power):
    assert by_gap(np.ones((12, 2)), d_power=d_power).k == 1
    assert by_gap(np.repeat([[0, 0.1], [5, 1], [9, 7]], 9, axis=0), d_power=d_power).k == 3


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pydiana.dist(NOISE), {}, "distances will not do"),
        (pd.DataFrame(NOISE).assign(kind=["a", "b"] * 60), {}, "the gower metric"),
        (
            np.where(np.arange(360).reshape(120, 3) == 14, np.nan, NOISE),
            {},
            "Row 4, column 2 is missing",
        ),
        (NOISE, {"references": 1}, "references is 1"),
        (NOISE, {"d_power": 3}, "d_power is 3"),
        (NOISE, {"ks": [0, 1]}, "A k is 0"),
        (NOISE, {"ks": [1]}, "lists only 1"),
        (NOISE, {"method": "ward"}, "Unknown method 'ward'"),
        (NOISE, {"method": "silhouette", "references": 5}, "belong to the gap"),
        (NOISE, {"tree": pydiana.Tree.from_linkage(linkage(NOISE))}, "cannot repeat"),
        (
            NOISE,
            {"tree": pydiana.Tree.from_linkage(linkage(NOISE, "median"), method="median")},
            "cannot repeat",
        ),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(ValueError, match=message):
        pydiana.choose_k(data, **{"method": "gap", **options})
