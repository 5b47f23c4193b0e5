"""Matrices with rounding noise are accepted as they are, and give R's tree."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from sklearn.metrics.pairwise import cosine_similarity

import pydiana
from pydiana._dissimilarity.precomputed import as_precomputed

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def assert_as_r(matrix):
    from rpy2 import robjects

    given = robjects.r["matrix"](robjects.FloatVector(matrix.ravel("F")), len(matrix))
    expected = robjects.r("function(d) cluster::diana(d, diss = TRUE)")(given)
    for layout in (matrix, np.asfortranarray(matrix), squareform(matrix.T, checks=False)):
        tree = pydiana.diana(layout, "precomputed")
        assert (tree.order + 1).tolist() == list(expected.rx2("order"))
        assert tree.height.tolist() == list(expected.rx2("height"))
        assert tree.merge.ravel("F").tolist() == list(expected.rx2("merge"))
        assert np.array_equal([tree.dc], expected.rx2("dc"), equal_nan=True)


def with_duplicates(seed, n, kinds, dtype):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(kinds, 5))[rng.integers(kinds, size=n)]
    return (rows * rng.choice([1, 1, 1, 3, 0.7], (n, 1))).astype(dtype)


def with_near_duplicates(seed):
    """Copies of objects with no geometry, so that a copy may move and its fellows stay."""
    rng = np.random.default_rng(seed)
    kinds = 5 + seed % 12
    between = squareform(rng.random(kinds * (kinds - 1) // 2) ** 4 * 3)
    of = rng.integers(kinds, size=2 * kinds)
    noise = squareform(rng.integers(0, 3, len(of) * (len(of) - 1) // 2)) * 2.0**-51
    return between[of][:, of] + noise


def through_text(matrix):
    return matrix.astype(str).astype(float)


@pytest.mark.live_r
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_cosines_of_duplicate_rows(dtype):
    negative = 0
    for seed, n in enumerate([*range(3, 120), 1100]):
        matrix = 1 - cosine_similarity(with_duplicates(seed, n, 2 + seed % 30, dtype))
        negative += matrix.min() < 0
        assert_as_r(through_text(matrix))
    assert negative > 50


@pytest.mark.live_r
@pytest.mark.parametrize("seed", range(40))
def test_clusters_that_hold_only_negatives(seed):
    rng = np.random.default_rng(seed)
    group = rng.integers(3, size=60)
    noise = squareform(rng.integers(-1 - seed % 3, seed % 2, 60 * 59 // 2)) * 1e-7
    assert_as_r(np.where(group[:, None] == group, noise, 1.0))


@pytest.mark.live_r
def test_near_duplicates_that_part():
    for seed in range(500):
        assert_as_r(with_near_duplicates(seed))


@pytest.mark.live_r
@pytest.mark.parametrize("shared", [0, 30])
def test_single_precision_correlations(shared):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(30, 50)) + shared * rng.normal(size=50)
    matrix = through_text(1 - np.corrcoef(rows, dtype=np.float32))
    assert matrix.diagonal().any() and (matrix != matrix.T).any()
    assert_as_r(matrix)
    as_precomputed(matrix, strict_diagonal=True)


@pytest.mark.parametrize("unit", [1e-30, 1e-7, 1, 1e9])
def test_real_faults_are_refused_in_any_unit(unit):
    good = squareform(np.arange(1.0, 16))
    for cell, value, message in [
        ((1, 0), 1.1, "not symmetric"),
        (([0, 1], [1, 0]), -0.1, "negative"),
        ((2, 2), 0.5, "row 2, column 2 is"),
    ]:
        matrix = good.copy()
        matrix[cell] = value
        with pytest.raises(ValueError, match=message):
            as_precomputed(matrix * unit, strict_diagonal=True)
