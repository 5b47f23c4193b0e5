"""Stability under resampling and shuffling."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.base import clone
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.random_projection import GaussianRandomProjection

import pydiana
from pydiana._analysis.resampling import resampled_rows, shuffled_rows

BLOBS = make_blobs(90, 4, centers=3, random_state=1)[0]
SURVEY = np.random.default_rng(0).integers(1, 6, (60, 4))
FEW = {"resamples": 12, "shuffles": 12}


def groups(rows, labels):
    return [frozenset(rows[labels == each].tolist()) for each in np.unique(labels)]


def same(a, b):
    return np.array_equal(a.jaccards, b.jaccards, equal_nan=True) and (a.changed == b.changed).all()


def test_each_run_equals_a_loop_over_sets():
    data = np.vstack((SURVEY, [[30, 30, 30, 30]]))  # a cluster that some resamples lack
    result = pydiana.stability(data, 5, "manhattan", random_state=8, **FEW)
    original = groups(np.arange(61), pydiana.diana(data, "manhattan").cut(5))
    for run in range(12):
        rows = resampled_rows(61, 8, run)
        found = groups(rows, pydiana.diana(data[rows], "manhattan").cut(5))
        reduced = [group & set(rows.tolist()) for group in original]
        best = [max(len(a & b) / len(a | b) for b in found) if a else np.nan for a in reduced]
        best = np.where([len(a) > 1 for a in reduced], best, np.nan)
        np.testing.assert_array_equal(result.jaccards[run], best)
        rows = shuffled_rows(61, 8, run)
        found = groups(rows, pydiana.diana(data[rows], "manhattan").cut(5))
        assert result.changed[run] == (set(found) != set(original))
    assert np.isnan(result.jaccards).any()
    assert 0 < result.change_rate < 1
    assert result.jaccard[:4] == pytest.approx(np.nanmean(result.jaccards[:, :4], axis=0))


def test_real_clusters_are_stable_and_noise_is_not():
    real, noise = pydiana.stability(BLOBS, 3), pydiana.stability(SURVEY, 6)
    assert (real.verdicts, real.change_rate) == (("stable",) * 3, 0)
    assert real.summary.startswith("3 of 3 clusters are stable")
    assert "stable" not in noise.verdicts
    assert "doubtful" in repr(noise)


def test_row_order_matters_with_no_tied_distances():
    points = [(7, 4), (3, 9), (3, 4), (1, 7), (2, 2)]
    assert 0 < pydiana.stability(points, 2, resamples=0).change_rate < 1
    assert pydiana.stability(points, 2, resamples=0, nesting="splits").change_rate == 0


def test_only_the_seed_decides():
    first = pydiana.stability(SURVEY, 4, n_jobs=1)
    assert same(first, pydiana.stability(SURVEY, 4, n_jobs=3, tree=pydiana.diana(SURVEY)))
    assert same(first, pydiana.stability(pydiana.daisy(SURVEY), 4))
    with parallel_config(backend="sequential"):
        assert same(first, pydiana.stability(SURVEY, 4))
    assert not same(first, pydiana.stability(SURVEY, 4, random_state=1))


def test_wide_rows_give_the_runs_of_their_distances():
    wide = np.random.default_rng(0).normal(size=(40, 120))
    assert same(pydiana.stability(wide, 3, **FEW), pydiana.stability(pydiana.daisy(wide), 3, **FEW))


@pytest.mark.parametrize("form", [np.ndarray.tolist, pd.DataFrame, pydiana.daisy])
def test_the_estimator_gives_the_same_runs(form):
    by_count = pydiana.stability(SURVEY, 4, **FEW)
    assert same(by_count, pydiana.stability(form(SURVEY), pydiana.Diana(4), **FEW))


def test_other_clusterers():
    spectral = pydiana.ApolloniusSpectral(3, random_state=0).fit(BLOBS)
    result = pydiana.stability(BLOBS, spectral, resamples=4, shuffles=2)
    assert result.labels.tolist() == spectral.labels_.tolist()
    assert result.verdicts == ("stable",) * 3
    unseeded = KMeans(5)
    assert same(*(pydiana.stability(SURVEY, unseeded, **FEW) for _ in range(2)))
    assert unseeded.random_state is None
    noisy = pydiana.stability(BLOBS, DBSCAN(1.6), **FEW)
    assert -1 in noisy.labels
    assert -1 not in noisy.clusters


@pytest.mark.filterwarnings("error")
def test_tiny_input():
    result = pydiana.stability([[0], [1]], 2, shuffles=0)
    assert result.verdicts == ("untested", "untested")
    assert np.isnan(result.change_rate)


@pytest.mark.filterwarnings("ignore:Only 1 of the rows")
@pytest.mark.parametrize("k", [1, 2, 3, pydiana.Diana(2), AgglomerativeClustering(3)])
def test_identical_rows_are_never_stable(k):
    result = pydiana.stability(np.ones((30, 2)), k, **FEW)
    assert set(result.verdicts) == {"untested"}
    assert "cannot be tested" in result.summary


@pytest.mark.parametrize("metric", ["cosine", "pearson"])
def test_rows_that_differ_by_rounding_alone_are_never_stable(metric):
    multiples = np.outer(np.arange(1, 31) / 7, [1, 2, 4.3])
    assert set(pydiana.stability(multiples, 3, metric, **FEW).verdicts) == {"untested"}


def test_a_clusterer_of_distances_gets_their_rows_and_columns():
    given, model = pydiana.dist(BLOBS), AgglomerativeClustering(3, linkage="average")
    expected = pydiana.stability(BLOBS, model, **FEW)
    for data in (given, given.square()):
        assert same(
            expected, pydiana.stability(data, model.set_params(metric="precomputed"), **FEW)
        )


def test_groups_of_copies_are_stable_unless_they_are_parted():
    copies = np.repeat([[0.0], [1], [9]], 12, axis=0)
    assert pydiana.stability(copies, 3, **FEW).verdicts == ("stable",) * 3
    assert pydiana.stability(copies, 4, **FEW).verdicts == ("untested",) * 2 + ("stable",) * 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [16, 18, 20, KMeans(18)])
def test_single_rows_are_never_stable(k, seed):
    noise = np.random.default_rng(seed).normal(size=(20, 3))
    assert "stable" not in pydiana.stability(noise, k, shuffles=0).verdicts


@pytest.mark.parametrize("last", [KMeans(6, n_init=1), GaussianMixture(6), pydiana.Diana(6)])
def test_a_fitted_pipeline_is_tested_on_its_own_labels(last):
    named = pd.DataFrame(SURVEY).rename(index="r{}".format)
    projection = GaussianRandomProjection(2, random_state=np.random.RandomState(0))
    pipeline = make_pipeline(projection, make_pipeline(StandardScaler(), last))
    labels = pipeline.fit_predict(named).tolist()
    assert pydiana.stability(named, pipeline, resamples=2, shuffles=0).labels.tolist() == labels
    assert clone(pipeline).fit_predict(named).tolist() != labels


def test_progress_bar(capsys):
    pydiana.stability(BLOBS, 3, **FEW)
    assert not capsys.readouterr().err
    pydiana.stability(BLOBS, 3, progress=True, **FEW)
    assert "Stability" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("clusters", "settings", "message"),
    [
        (0, {}, "number of clusters is 0"),
        ([0, 1] * 45, {}, "labels or a tree are not enough"),
        (91, {}, "from 1 to 90"),
        (3, {"resamples": -1}, "resamples is -1"),
        (3, {"resamples": 0, "shuffles": 0}, "nothing would be tested"),
        (3, {"n_jobs": 0}, "n_jobs=0"),
        (KMeans(3), {"stand": True}, "Set them on the estimator"),
    ],
)
def test_refusals(clusters, settings, message):
    with pytest.raises(ValueError, match=message):
        pydiana.stability(BLOBS, clusters, **settings)


def test_a_tree_of_another_method_is_refused():
    tree = pydiana.Diana(splinter="median").fit(BLOBS).tree_
    with pytest.raises(ValueError, match="Pass an estimator"):
        pydiana.stability(BLOBS, 3, tree=tree)
