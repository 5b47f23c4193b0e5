"""`predict`, which both estimators share: with gaps, beyond the fitted range, and undefined."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.neighbors import LocalOutlierFactor

from pydiana import ApolloniusSpectral, Diana

pytestmark = pytest.mark.filterwarnings("ignore:Row .* has no observed column")


def spectral(k, **options):
    return ApolloniusSpectral(k, random_state=0, **options)


def with_gaps(data, share=0.2):
    holed = np.where(np.random.default_rng(0).random(data.shape) < share, np.nan, data)
    empty = np.isnan(holed).sum(axis=1) > data.shape[1] - 2
    holed[empty, :2] = data[empty, :2]
    return holed


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "gower"])
@pytest.mark.parametrize("make", [Diana, spectral])
def test_rows_with_gaps_do_not_capture_the_others(make, metric, seed):
    data, truth = make_blobs(1200, 6, centers=4, random_state=seed)
    data = with_gaps(data.round())
    model = make(4, metric=metric).fit(data[:600])
    fitted = ari(truth[:600], model.labels_)
    assert fitted > 0.75
    assert ari(truth[600:], model.predict(data[600:])) > fitted - 0.05
    assert model.predict(data[:600]).tolist() == model.labels_.tolist()


def test_a_sample_with_gaps_does_as_well_as_all_rows():
    data, truth = make_blobs(2000, 6, centers=4, random_state=0)
    data = with_gaps(data.round())
    exact, sampled = (ari(truth, Diana(4, max_samples=m).fit_predict(data)) for m in (None, 400))
    assert sampled > exact - 0.05 > 0.85


def test_in_many_columns_an_emptier_cluster_attracts_no_others():
    truth = np.arange(400) % 2
    data = np.random.default_rng(1).normal(size=(400, 200)) + 0.8 * truth[:, None]
    data[:20:2, 40:] = np.nan
    assert ari(truth[200:], Diana(2).fit(data[:200]).predict(data[200:])) == 1


@pytest.mark.parametrize("metric", ["pearson", "spearman", "kendall"])
def test_correlations_of_rows_with_gaps_at_any_level(metric):
    random, truth = np.random.default_rng(0), np.arange(600) % 2
    shapes = np.sin(np.arange(14) / 2 + 2.1 * truth[:, None]) + random.normal(0, 0.25, (600, 14))
    whole = shapes * 10 ** random.uniform(0, 2, (600, 1)) + random.normal(0, 99, (600, 1))
    data = with_gaps(whole)
    data[:, :3], data[:3, 3:] = whole[:, :3], np.nan  # three values often correlate perfectly
    model = Diana(2, metric=metric).fit(data[:300])
    fitted = ari(truth[:300], model.labels_)
    assert ari(truth[300:], model.predict(data[300:])) > fitted - 0.05 > 0.6
    assert model.predict(data[:300]).tolist() == model.labels_.tolist()


def test_fitted_rows_keep_their_labels_where_a_search_would_lose_them():
    absent = pd.DataFrame({"a": [1, 1, 0, 0, 0], "b": [0, 0, 1, 1, 0]}, dtype=bool)
    assert Diana(3).fit(absent).predict(absent).tolist() == [0, 0, 1, 1, 2]
    noise = np.random.default_rng(0).normal(size=(300, 3))
    model = Diana(3, outlier_detector=LocalOutlierFactor(contamination=0.2)).fit(noise)
    assert model.predict(noise).tolist() == model.labels_.tolist()


@pytest.mark.parametrize("make", [Diana, spectral])
def test_gower_beyond_the_fitted_range(make):
    incomes = np.r_[np.linspace(15, 25, 20), np.linspace(75, 85, 20)]
    for order in (1, -1):
        people = pd.DataFrame({"income": incomes[::order], "town": "a"})
        model = make(2).fit(people)
        new = pd.DataFrame({"income": [160, 1e9, -160], "town": ["a", "unseen", "a"]})
        assert model.predict(new).tolist() == model.labels_[::order][[-1, -1, 0]].tolist()


@pytest.mark.parametrize("make", [Diana, spectral])
@pytest.mark.parametrize(
    ("metric", "row"),
    [
        ("cosine", [0, 0, 0]),
        ("cosine", [1, np.nan, 2]),
        ("pearson", [4, 4, 4]),
        ("kendall", [np.nan, 4, np.nan]),
        ("sqeuclidean", [1, np.nan, 2]),
    ],
)
def test_an_undefined_row_does_not_fail_its_batch(make, metric, row):
    data = make_blobs(60, 3, centers=2, random_state=1)[0]
    model = make(2, metric=metric).fit(data)
    with pytest.warns(UserWarning, match="Row 1 has no finite distance"):
        assert model.predict([data[0], row]).tolist() == [model.labels_[0], -1]
    with pytest.warns(UserWarning, match="Row 0 has no finite distance"):
        assert model.predict([row]).tolist() == [-1]


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_large_batches_in_few_columns_take_the_first_nearest_row(metric):
    data = np.random.default_rng(0).normal(0, 20, size=(4200, 2)).round()
    model = Diana(30, metric=metric).fit(data[:2100])
    nearest = cdist(data[2100:], data[:2100], metric).argmin(axis=1)
    assert model.predict(data[2100:]).tolist() == model.labels_[nearest].tolist()


def test_a_cut_that_parts_identical_rows_warns():
    copies = [[0], [0], [0], [5], [5]]
    with pytest.warns(UserWarning, match="Only 2 of the rows are distinct, so 3 clusters"):
        Diana(3).fit(copies)
