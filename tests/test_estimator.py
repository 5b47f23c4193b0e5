"""The `Diana` estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.covariance import EllipticEnvelope
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import OneClassSVM
from sklearn.utils.estimator_checks import check_estimator

import pydiana
from pydiana import Diana

BLOBS, TRUTH = make_blobs(200, 5, centers=3, random_state=1)
DIRTY = np.vstack((BLOBS, np.random.default_rng(0).normal(0, 200, (10, 5))))
MIXED = pd.DataFrame(
    {
        "age": [20, 22, 24, 60, 62, 64],
        "town": ["a", "a", "b", "c", "c", "c"],
        "size": pd.Categorical(list("ssmlll"), list("sml"), ordered=True),
    }
)


@pytest.mark.filterwarnings("ignore:Row .* has no (observed column|finite distance)")
@pytest.mark.parametrize("settings", [{}, {"splinter": "median"}, {"max_samples": 40}])
def test_scikit_learn_checks(settings):
    results = check_estimator(Diana(**settings), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_labels_are_cuts_of_the_tree():
    data = np.where(np.arange(1000).reshape(200, 5) % 11, BLOBS, np.nan)
    tree = pydiana.diana(data, "manhattan", stand=True)
    for settings, expected in [
        ({}, tree.cut(2)),
        ({"n_clusters": 1}, tree.cut(1)),
        ({"n_clusters": 200}, tree.cut(200)),
        ({"n_clusters": "auto"}, tree.cut(3)),
        ({"n_clusters": 30, "nesting": "splits"}, tree.cut(30, nesting="splits")),
        ({"distance_threshold": 4.0}, tree.cut(height=4.0)),
    ]:
        model = Diana(metric="manhattan", stand=True, **settings).fit(data)
        assert model.labels_.tolist() == model.predict(data).tolist() == expected.tolist()
        assert model.n_clusters_ == expected.max() + 1


def test_in_a_pipeline_with_cosine_distance():
    pipeline = make_pipeline(PCA(3), Diana(3, metric="cosine"))
    labels = pipeline.fit_predict(BLOBS[:150])
    assert adjusted_rand_score(TRUTH, np.r_[labels, pipeline.predict(BLOBS[150:])]) == 1


@pytest.mark.parametrize(
    "metric", ["euclidean", "cityblock", "cosine", "correlation", "chebyshev", "braycurtis"]
)
@pytest.mark.parametrize(("spread", "columns"), [(0.5, 4), (4, 4), (30, 100)])
def test_predict_takes_the_nearest_fitted_row(metric, spread, columns):
    data = make_blobs(2400, columns, centers=5, cluster_std=spread, random_state=0)[0]
    model = Diana(6, metric=metric).fit(data[:400])
    nearest = cdist(data[400:], data[:400], metric).argmin(axis=1)
    assert model.predict(data[400:]).tolist() == model.labels_[nearest].tolist()


def test_ties_go_to_the_first_fitted_row():
    model = Diana(2).fit([[10], [0], [11], [-1]])
    assert model.predict([[5]]).tolist() == [0]
    assert model.predict([[5]] * 50).tolist() == [0] * 50


@pytest.mark.parametrize(
    "settings", [{"stand": True}, {"metric": "gower"}, {"metric": "mahalanobis"}]
)
def test_scaling_is_learnt_in_fit_alone(settings):
    data = np.random.default_rng(0).normal(size=(160, 3)) * [1, 10, 1000]
    model, new = Diana(5, **settings).fit(data[:100]), data[100:]
    alone = [model.predict(row[None])[0] for row in new]
    assert model.predict(np.vstack((new, [1e6, 0, 0])))[:-1].tolist() == alone
    assert alone != model.labels_[cdist(new, data[:100]).argmin(axis=1)].tolist()


def test_the_model_keeps_its_own_copy_and_pickles():
    data = BLOBS.copy()
    model = Diana(3).fit(data)
    data[:] = 0
    assert pickle.loads(pickle.dumps(model)).predict(BLOBS).tolist() == model.labels_.tolist()


def test_new_rows_of_a_mixed_frame():
    model = Diana(2).fit(MIXED)
    assert (model.tree_.metric, model.labels_.tolist()) == ("gower", [0, 0, 0, 1, 1, 1])
    new = pd.DataFrame({"size": ["l", None], "town": ["unseen", "b"], "age": [900, np.nan]})
    assert model.predict(new).tolist() == [1, 0]
    with pytest.raises(ValueError, match="Row 0, column 'size' holds 'xl'"):
        model.predict(new.assign(size="xl"))
    with pytest.raises(ValueError, match=r"lack the columns \[town\] and add \[city\]"):
        model.predict(new.rename(columns={"town": "city"}))


def test_rows_too_empty_to_compare():
    data = BLOBS[:, :2].copy()
    data[3], data[5:7, 0], data[9, 1] = np.nan, np.nan, np.nan
    with pytest.warns(UserWarning, match="Row 3, 9 has no observed column"):
        model = Diana(3).fit(data)
    assert np.flatnonzero(model.labels_ < 0).tolist() == [3, 9]
    with pytest.warns(UserWarning, match="Row 1 has no finite distance"):
        assert model.predict(data[2:4]).tolist() == [model.labels_[2], -1]
    with pytest.raises(ValueError, match="Rows 0 and 1 have no observed column"):
        Diana().fit([[1, np.nan], [np.nan, 2], [3, 4]])


def test_dissimilarities():
    frame = pd.DataFrame(BLOBS).rename(index="r{}".format)
    given, expected = pydiana.daisy(frame), Diana(3).fit_predict(BLOBS).tolist()
    for data in (given.values, given.square()):
        assert Diana(3, metric="precomputed").fit_predict(data).tolist() == expected
    model = Diana(3).fit(given)
    to_fitted = pd.DataFrame(cdist(BLOBS[:9], BLOBS), columns=frame.index)
    assert model.predict(to_fitted.iloc[:, ::-1]).tolist() == expected[:9]
    with pytest.raises(ValueError, match="has 5 features, but Diana is expecting 200"):
        model.predict(np.abs(BLOBS))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_clusters": 0}, "'n_clusters' parameter"),
        ({"n_clusters": 201}, "201 clusters of the 200 rows"),
        ({"n_clusters": 9, "max_samples": 5}, "5 rows that are sampled"),
        ({"n_clusters": 2, "distance_threshold": 1}, "Give one"),
        ({"metric": "precomputed", "max_samples": 50}, "saves nothing"),
        ({"outlier_detector": PCA()}, "outlier_detector"),
    ],
)
def test_refusals_leave_the_model_unfitted(settings, message):
    model = Diana(**settings)
    with pytest.raises(ValueError, match=message):
        model.fit(BLOBS)
    with pytest.raises(NotFittedError):
        model.predict(BLOBS)


def test_max_samples_fits_a_seeded_sample_and_predicts_the_rest():
    model = Diana(5, stand=True, max_samples=0.3).fit(BLOBS)
    rows = model.tree_rows_
    exact = Diana(5, stand=True).fit(BLOBS[rows])
    assert len(rows) == 60
    assert model.tree_.height.tolist() == exact.tree_.height.tolist()
    assert model.labels_.tolist() == exact.predict(BLOBS).tolist()
    assert Diana(max_samples=60).fit(BLOBS).tree_rows_.tolist() == rows.tolist()
    assert Diana(max_samples=60, random_state=1).fit(BLOBS).tree_rows_.tolist() != rows.tolist()
    assert Diana(max_samples=999).fit(BLOBS).tree_rows_.tolist() == list(range(200))


def test_a_category_that_the_sample_lacks():
    frame = pd.DataFrame({"x": BLOBS[:, 0], "flag": ["no"] * 199 + ["yes"]})
    model = Diana(max_samples=10, types={"asymm": "flag"}).fit(frame)
    assert 199 not in model.tree_rows_
    assert model.labels_[199] >= 0


@pytest.mark.parametrize(
    "detector",
    [
        IsolationForest(n_estimators=30, contamination=10 / 210),
        LocalOutlierFactor(contamination=10 / 210),
        LocalOutlierFactor(contamination=10 / 210, novelty=True),
        EllipticEnvelope(contamination=10 / 210),
    ],
)
def test_outliers_are_set_aside_before_scaling(detector):
    model = Diana(3, stand=True, outlier_detector=detector).fit(DIRTY)
    clean = Diana(3, stand=True).fit(BLOBS)
    assert model.labels_.tolist() == clean.labels_.tolist() + [-1] * 10
    assert model.tree_.height.tolist() == clean.tree_.height.tolist()
    assert model.predict([BLOBS[0], np.full(5, 900)]).tolist() == [0, -1]
    assert not hasattr(detector, "n_features_in_")


@pytest.mark.parametrize("detector", [LocalOutlierFactor(), OneClassSVM(nu=0.1)])
def test_the_detector_marks_what_it_would_alone(detector):
    model = Diana(3, outlier_detector=detector).fit(DIRTY)
    assert (model.labels_ == -1).tolist() == (detector.fit_predict(DIRTY) == -1).tolist()


def test_outliers_in_mixed_data_samples_and_dissimilarities():
    frame = pd.DataFrame(DIRTY, columns=list("abcde")).assign(kind=["u", "v"] * 105)
    far, lof = list(range(200, 210)), LocalOutlierFactor(contamination=10 / 210)
    by_name = make_pipeline(FunctionTransformer(lambda rows: rows.drop(columns="kind")), lof)
    for data, detector in [
        (frame, lof),
        (frame, by_name),
        (pydiana.daisy(DIRTY), LocalOutlierFactor(contamination=10 / 210, metric="precomputed")),
    ]:
        labels = Diana(3, outlier_detector=detector).fit_predict(data)
        assert np.flatnonzero(labels < 0).tolist() == far
    sampled = Diana(3, outlier_detector=LocalOutlierFactor(), max_samples=120).fit_predict(DIRTY)
    assert (sampled[far] == -1).all()
    with pytest.raises(ValueError, match="would take for data"):
        Diana(outlier_detector=lof).fit(pydiana.daisy(DIRTY))
