"""Silhouettes and the choice of k."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pydiana
from tests.tutorials import TUTORIALS

BLOBS, TRUTH = make_blobs(300, 4, centers=3, random_state=1)


@pytest.mark.parametrize(
    ("name", "width"),
    [("bank", 0.126), ("incidents", 0.1092), ("blobs", 0.8779), ("shop users", 0.5691)],
)
def test_tutorial_widths(name, width):
    table = pydiana.choose_k(StandardScaler().fit_transform(TUTORIALS[name])).to_frame()
    assert table.loc[3, "silhouette"] == pytest.approx(width, abs=5e-5 if name != "bank" else 5e-4)


def test_text_labels_and_row_names():
    frame = pd.DataFrame(BLOBS).rename(index="row {}".format)
    result = pydiana.silhouette(frame, pd.Series(np.array(list("cab"))[TRUTH]), "cosine")
    assert result.widths == pytest.approx(silhouette_samples(BLOBS, TRUTH, metric="cosine"))
    assert result.clusters.tolist() == list("abc")
    assert (result.neighbors != result.labels).all()
    assert result.names[2] == "row 2"


def test_rows_set_aside_take_no_part():
    labels = np.where(np.arange(300) % 7, TRUTH, -1)
    result, kept = pydiana.silhouette(BLOBS, labels), labels >= 0
    alone = pydiana.silhouette(BLOBS[kept], labels[kept])
    assert result.widths[kept].tolist() == alone.widths.tolist()
    assert np.isnan(result.widths[~kept]).all()
    assert result.mean == alone.mean


@pytest.mark.parametrize("nesting", ["r", "splits"])
@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
@pytest.mark.parametrize("columns", [5, 90])  # the wider rows pass in several bands
def test_dunn_and_cophenetic_equal_their_definitions(nesting, scale, columns, monkeypatch):
    monkeypatch.setattr("pydiana._analysis.strips._TASK_CELLS", 1)
    data = np.random.default_rng(3).normal(size=(290, columns)) * scale
    choice, d = pydiana.choose_k(data, [2, 3, 9, 40, 289], nesting=nesting), pdist(data)
    for candidate in choice.candidates:
        labels = choice.tree.cut(candidate.k, nesting=nesting)
        apart = squareform(labels[:, None] != labels)
        assert candidate.dunn == d[apart].min() / d[~apart].max()
        assert candidate.sizes.tolist() == np.bincount(labels).tolist()
    expected = np.corrcoef(d / scale, choice.tree.cophenetic() / scale)[0, 1]
    assert choice.cophenetic_correlation == pytest.approx(expected, rel=1e-11)


def test_the_pick_and_its_reason():
    choice = pydiana.choose_k(BLOBS)
    assert (choice.k, choice.labels.tolist()) == (3, choice.tree.cut(3).tolist())
    assert choice.reason.startswith("k = 3 has the highest mean silhouette width")
    assert "3 *" in repr(choice)
    assert "no substantial structure" in pydiana.choose_k(TUTORIALS["bank"], stand=True).reason
    assert "a larger one may be better" in pydiana.choose_k(BLOBS, [2, 3]).reason
    assert "only candidate" in pydiana.choose_k(BLOBS, [4]).reason


def test_an_outlier_does_not_hide_the_clusters():
    choice = pydiana.choose_k(np.vstack((BLOBS, np.full(4, 500))))
    assert sorted(choice.silhouette.sizes) == [1, 100, 100, 100]
    assert "only separate outliers: k = 2" in choice.reason
    lone = pydiana.choose_k(np.vstack((BLOBS[TRUTH == 0], np.full(4, 500))))
    assert lone.k == 2
    assert "only separates 1 row from the rest" in lone.reason


@pytest.mark.filterwarnings("error")
def test_identical_rows():
    choice = pydiana.choose_k(np.ones((6, 2)))
    assert (choice.k, choice.silhouette.mean) == (2, 0)
    assert np.isnan([choice.cophenetic_correlation, choice.candidates[0].dunn]).all()


def test_a_tree_must_belong_to_the_data():
    tree = pydiana.diana(BLOBS, stand=True)
    assert pydiana.choose_k(BLOBS, tree=tree, stand=True).tree is tree
    assert pydiana.choose_k(pydiana.daisy(BLOBS, stand=True), tree=tree).k == 3
    with pytest.raises(ValueError, match=r"scaling stand\) is not .* scaling none"):
        pydiana.choose_k(BLOBS, tree=tree, stand=False)
    with pytest.raises(ValueError, match="300 leaves, but the data has 299 rows"):
        pydiana.choose_k(BLOBS[1:], tree=tree)


@pytest.mark.parametrize(
    ("ks", "message"),
    [
        ([1, 2], "A k is 1"),
        ([2.5], "A k is 2.5"),
        ([300], "from 2 to 299"),
        ([], "no value"),
        (range(2, 10**12), "too many"),
        (5, "range"),
    ],
)
def test_k_out_of_range(ks, message):
    with pytest.raises(ValueError, match=message):
        pydiana.choose_k(BLOBS, ks)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 0, 0], "3 rows into 1 cluster"),
        ([0, 1, 2], "fewer clusters than rows"),
        ([-1, 1, 1], "set aside as -1"),
        ([0, 1], r"2 labels, but the data has 3 rows"),
        ([0, None, 1], "missing labels, for row 1"),
        (pd.Series([0, "a", 0]), "mix numbers and text"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(ValueError, match=message):
        pydiana.silhouette([[0], [1], [5]], labels)


def test_an_undefined_distance_is_named():
    with pytest.raises(ValueError, match="Rows 0 and 1 have no observed column"):
        pydiana.silhouette([[1, np.nan], [np.nan, 2], [3, 4]], [0, 1, 1])


def test_results_are_immutable_and_inputs_are_not_frozen():
    labels = TRUTH.copy()
    result = pickle.loads(pickle.dumps(pydiana.silhouette(BLOBS, labels)))
    assert labels.flags.writeable
    assert not result.widths.flags.writeable
    with pytest.raises(AttributeError):
        result.widths = None


def test_progress_bars(capsys):
    pydiana.choose_k(BLOBS)
    assert not capsys.readouterr().err
    pydiana.choose_k(BLOBS, progress=True)
    assert "Silhouettes" in capsys.readouterr().err


def test_no_matrix_is_held():
    data = np.random.default_rng(0).normal(size=(6000, 3))
    tree = pydiana.choose_k(data, [2]).tree
    tracemalloc.start()
    pydiana.choose_k(data, tree=tree)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2  # an eighth of the matrix


def test_choosing_k_does_not_import_scikit_learn():
    code = "import sys, pydiana; pydiana.choose_k([[0], [1], [5], [6]]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"sklearn", "pandas"} & set(done.stdout.split())


@pytest.mark.parametrize("method", ["ward.D2", "single", "centroid"])
def test_a_tree_of_any_method_is_scored(method):
    data = np.random.default_rng(0).normal(size=(80, 3))
    tree = pydiana.hclust(data, method)
    choice = pydiana.choose_k(data, [2, 5], tree=tree)
    assert choice.candidates[1].silhouette.mean == pydiana.silhouette(data, tree.cut(5)).mean
    expected = np.corrcoef(pdist(data), tree.cophenetic())[0, 1]
    assert choice.cophenetic_correlation == pytest.approx(expected)


@pytest.mark.parametrize(
    "estimator",
    [
        KMeans(n_init=2),
        GaussianMixture(covariance_type="diag"),
        AgglomerativeClustering(None, distance_threshold=1),
        make_pipeline(PCA(3), KMeans()),
        pydiana.ApolloniusSpectral(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_any_estimator_is_scored(estimator):
    before, d = repr(estimator), pdist(BLOBS)
    choice = pydiana.choose_k(BLOBS, range(2, 6), estimator=estimator)
    assert (choice.k, choice.tree, repr(estimator)) == (3, None, before)
    for k, row in choice.to_frame().iterrows():
        labels = choice.candidates[k - 2].silhouette.labels
        apart = squareform(labels[:, None] != labels)
        assert len(row["sizes"]) == k
        assert row["silhouette"] == pytest.approx(silhouette_samples(BLOBS, labels).mean())
        assert row["dunn"] == d[apart].min() / d[~apart].max()


def test_an_estimator_and_a_tree_are_scored_alike():
    data, settings = BLOBS * [1, 1, 1, 1000], {"metric": "manhattan", "stand": True}
    by_tree = pydiana.choose_k(data, **settings).to_frame()
    assert by_tree.equals(pydiana.choose_k(data, pydiana.Diana(**settings)).to_frame())
    ward = pydiana.choose_k(data, tree=pydiana.hclust(data, "ward.D2", stand=True)).to_frame()
    theirs = pydiana.choose_k(data, estimator=AgglomerativeClustering(), stand=True).to_frame()
    assert ward[["silhouette", "dunn"]].equals(theirs[["silhouette", "dunn"]])
    given = pydiana.daisy(data, **settings)
    assert by_tree.equals(pydiana.choose_k(given, estimator=pydiana.Diana()).to_frame())


def test_an_estimator_without_a_count_is_scored_on_its_own_labels():
    model = DBSCAN(1.5).fit(BLOBS)
    choice = pydiana.choose_k(BLOBS, estimator=model)
    assert -1 in model.labels_
    assert (choice.k, choice.silhouette.mean) == (3, pydiana.silhouette(BLOBS, model.labels_).mean)
    with pytest.raises(ValueError, match="no n_clusters to set"):
        pydiana.choose_k(BLOBS, [2, 3], estimator=model)
    with pytest.raises(ValueError, match="fewer than 2 clusters"):
        pydiana.choose_k(BLOBS, estimator=DBSCAN(99))
