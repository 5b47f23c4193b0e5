"""Long sweeps over narrow rows add rough distances. The tree must not show it."""

import numpy as np
import pytest

from parity_tests.test_large import check, r  # noqa: F401 (a fixture)
from parity_tests.test_wide_rows import KINDS, assert_tree_of_its_distances, table
from pydiana._dissimilarity import (
    ROUGH_ROWS,
    ROUGHNESS,
    Measure,
    accumulate_roughly,
    as_columns,
    as_distances,
    ready_for_rough_sums,
)
from pydiana._divisive import plan
from pydiana._parity.case import Case
from pydiana._runtime import kernel


@kernel
def sweep(*arguments):
    return accumulate_roughly(arguments)


@pytest.mark.parametrize("kind", KINDS[:-2])
@pytest.mark.parametrize(("metric", "p"), [("euclidean", 2), ("euclidean", 47), ("cosine", 9)])
def test_each_distance_keeps_the_bound(kind, metric, p):
    exact, everyone = as_distances(table(kind, 41, p), Measure(metric)), np.arange(41)
    assert ready_for_rough_sums(exact.source)
    columns = as_columns(exact.source.points, everyone)
    for i, j in np.ndindex(41, 41):
        sums, found = np.zeros((1, columns.shape[1])), np.zeros(ROUGH_ROWS)
        widest = sweep(exact.source, np.full(ROUGH_ROWS, i), columns, j, j + 1, sums, 0, found)
        expected = exact.block(everyone[[i]], everyone[[j]])[0, 0]
        errors = np.abs([*found, widest, sums.sum() / ROUGH_ROWS] - expected)
        assert errors.max() <= ROUGHNESS * expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("metric", "p"), [("euclidean", 1), ("euclidean", 6), ("pearson", 11)])
def test_where_the_bound_is_weakest(kind, metric, p, monkeypatch):
    monkeypatch.setattr(plan, "_ROUGH_FROM", 0)
    rows = table(kind, 1300 if kind in ("normal", "tenths", "rotations") else 150, p)
    rows = rows[np.ptp(rows, axis=1) > 0] if metric == "pearson" else rows
    assert_tree_of_its_distances(rows, metric)


@pytest.mark.parametrize("n", [64, 400, 1200])
def test_a_polygon_whose_sums_all_tie_but_for_rounding(n, monkeypatch):
    monkeypatch.setattr(plan, "_ROUGH_FROM", 0)
    angles = np.random.default_rng(n).permutation(n) * 2 * np.pi / n
    assert_tree_of_its_distances(np.column_stack((np.cos(angles), np.sin(angles))), "euclidean")


def test_a_fit_that_takes_them_unasked():
    rows = table("tenths", 4200, 14)
    assert plan.plan_for(as_distances(rows), 1).rough
    assert_tree_of_its_distances(rows, "euclidean")


@pytest.mark.live_r
def test_against_r(r, monkeypatch):  # noqa: F811
    monkeypatch.setattr(plan, "_ROUGH_FROM", 0)
    check(
        r, Case("", np.random.default_rng(0).integers(0, 9, (1200, 4)) / 10, "diana", "euclidean")
    )
