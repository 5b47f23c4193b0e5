"""Correlations against live R, which computes its whole side from the data."""

import functools

import numpy as np
import pytest

import pydiana
from parity_tests.correlated import KINDS, METHODS, table
from pydiana._divisive import plan

pytestmark = [pytest.mark.live_r, pytest.mark.parametrize("method", METHODS)]
R_SIDE = """function(x, method, tree) {
  use <- if (anyNA(x)) "pairwise.complete.obs" else "everything"
  d <- as.dist(1 - suppressWarnings(cor(t(x), method = method, use = use)))
  if (!tree) return(list(d = as.vector(d)))
  fit <- cluster::diana(d, keep.diss = FALSE)
  widths <- cluster::silhouette(seq_len(nrow(x)) %% 2 + 1, d)[, "sil_width"]
  list(d = as.vector(d), order = fit$order, height = fit$height, dc = fit$dc,
       merge = as.vector(t(fit$merge)), widths = widths)
}"""


@functools.cache
def r_side():
    from rpy2 import robjects

    function, matrix = robjects.r(R_SIDE), robjects.r["matrix"]
    return lambda x, *args: function(matrix(robjects.FloatVector(x.ravel("F")), len(x)), *args)


def in_r(rows, method, tree=True):
    return {name: np.array(value) for name, value in r_side()(rows, method, tree).items()}


def assert_same_distances(rows, method):
    expected = in_r(rows, method, tree=False)["d"]
    assert np.array_equal(pydiana.dist(rows, method).values, expected, equal_nan=True)


def assert_as_r(rows, method):
    expected, stored = in_r(rows, method), pydiana.dist(rows, method)
    assert np.array_equal(stored.values, expected["d"])
    for tree in (pydiana.diana(rows, method), pydiana.diana(stored)):
        assert np.array_equal(tree.order + 1, expected["order"])
        assert np.array_equal(tree.height, expected["height"])
        assert np.array_equal(tree.merge.ravel(), expected["merge"])
        assert np.array_equal([tree.dc], expected["dc"], equal_nan=True)
    widths = pydiana.silhouette(rows, np.arange(1, len(rows) + 1) % 2, metric=method).widths
    assert np.array_equal(widths, expected["widths"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sketch_from", [2, 1000])
def test_small_tables(method, kind, sketch_from, monkeypatch):
    monkeypatch.setattr(plan, "_SKETCH_FROM", sketch_from)
    for seed, p in enumerate([2, 3, 3, 4, 5, 6, 11, 12, 40] * 2, sketch_from):
        assert_as_r(table(kind, seed, 8 + seed * 37 % 130, p), method)


@pytest.mark.parametrize("kind", KINDS)
def test_missing_values(method, kind):
    for seed, p in enumerate([3, 4, 6, 12, 40]):
        assert_as_r(table(kind, seed, 50, p, missing=0.25), method)


@pytest.mark.parametrize(
    ("kind", "p", "missing"),
    [("likert", 3, 0), ("rounded", 9, 0), ("affine duplicates", 5, 0), ("likert", 4, 0.2)],
)
def test_tables_that_move_in_batches(method, kind, p, missing, monkeypatch):
    monkeypatch.setattr(plan, "_STORED_UP_TO", 0)
    if method != "pearson":
        missing = 0  # R would rank each of 600,000 pairs in an interpreted loop
    assert_as_r(table(kind, 0, 1150, p, missing), method)


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("p", [300, 2500])
def test_wide_rows(method, p, missing):
    n = 110 if method != "kendall" else 6000 // p + 4  # R's Kendall is quadratic in p
    assert_as_r(table("rounded", p, n, p, missing), method)


def test_roundings_that_seldom_show(method):
    """Rounding to 64 bits and then to 53 differs from rounding once in one case of thousands."""

    def correlated(n, p, missing=0.0):  # 1 - r keeps the last bit of r only if r is large
        return table("rounded", 1, n, p, missing) + 3 * table("normal", 2, 1, p).round()

    if method == "kendall":
        rows = correlated(30, 100)
        # Eight runs of five ties leave 9,740 ordered pairs, whose root is such a case.
        rows[0, np.argsort(rows[0])] = np.r_[np.arange(40) // 5, 40:100]
        assert_same_distances(rows, method)
        rows[-1, 0] = np.nan
        assert_same_distances(np.vstack((rows, rows[0])), method)
        return
    assert_same_distances(correlated(110, 25, 0.2), method)
    assert_same_distances(correlated(200, 3000), method)
    assert_same_distances(table("normal", 3, 200, 3000) + 2.0**48, method)


def test_pairs_with_no_correlation(method):
    rows = table("likert", 0, 60, 6)
    rows[np.random.default_rng(0).random(rows.shape) < 0.4] = np.nan
    rows = rows[np.fmax.reduce(rows, axis=1) > np.fmin.reduce(rows, axis=1)]
    assert_same_distances(rows, method)
    with pytest.raises(ValueError, match=r"Rows \d+ and \d+ have no correlation"):
        pydiana.diana(rows, method)


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("new", [40, 300])
def test_predict_takes_the_nearest_row_by_r_distances(method, new, missing):
    from scipy.spatial.distance import squareform

    fitted, others = table("likert", 0, 120, 4), table("likert", 1, new, 4, missing)
    model = pydiana.Diana(7, metric=method).fit(fitted)
    d = squareform(in_r(np.vstack((fitted, others)), method, tree=False)["d"])
    assert np.array_equal(model.predict(others), model.labels_[np.nanargmin(d[120:, :120], axis=1)])
