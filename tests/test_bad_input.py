"""Each refusal names the place and the cause."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import pydiana

NAN = np.nan
POINTS = np.random.default_rng(0).normal(size=(5, 2))
SQUARE = squareform(pdist(POINTS))
MIXED = pd.DataFrame({"a": [1.0, 2, 5], "b": ["u", "w", "v"]}, index=["x", "y", "z"])
PRE = {"metric": "precomputed"}


def changed(array, index, value):
    copy = np.array(array)
    copy[index] = value
    return copy


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[1, 2]], {}, "has 1 row,"),
        (np.empty((0, 3)), {}, "has 0 rows"),
        (np.empty((3, 0)), {}, "no columns"),
        ([[0]], PRE, "1 row"),
        (np.zeros((2, 2, 2)), {}, r"shape \(2, 2, 2\)"),
        ("data.csv", {}, "read_table"),
        ([[1, 2], [3]], {}, "differ in length"),
        (changed(POINTS, (3, 1), np.inf), {}, "Row 3, column 1 is inf"),
        (changed(POINTS, (3, 1), np.inf), {"stand": True}, "Row 3, column 1 is inf"),
        (MIXED.assign(a=[1, -np.inf, 2]), {}, "Row 'y', column 'a' is -inf"),
        (changed(POINTS, (2, 0), 1e200), {}, "rows 0 and 2 is inf.*overflow"),
        ([1e308, 1e308, 1e308], PRE, "rows 0 and 1.*overflow"),
        ([[-1.7e308], [1.7e308], [1.7e308]], {"stand": True}, "column 0 overflows"),
        ([[1, NAN], [NAN, 2], [3, 4]], {}, "Rows 0 and 1 have no observed column in common"),
        ([[NAN], [NAN]], {}, "Rows 0 and 1 have no observed"),
        ([[0, 0], [1, 2], [0, 0]], {"metric": "canberra"}, "Rows 0 and 2.*shared zeros"),
        ([1, -2, 3], PRE, r"rows 0 and 2 is negative \(-2\)"),
        ([1, 2, NAN], PRE, "rows 1 and 2 is missing"),
        ([1, np.inf, 2], PRE, "rows 0 and 2 is infinite"),
        ([1, 2, 3, 4], PRE, "holds 4"),
        (POINTS, PRE, r"shape \(5, 2\)"),
        (changed(SQUARE, (1, 3), 9), PRE, "not symmetric: row 1, column 3 is 9"),
        (changed(SQUARE, (1, 3), NAN), PRE, "rows 1 and 3 is missing"),
        (np.exp(-SQUARE), PRE, "looks like similarities"),
        (pd.DataFrame(SQUARE, list("abcde"), list("bacde")), PRE, "row 'a' where.*column 'b'"),
        (SQUARE, {**PRE, "stand": True}, "can no longer apply"),
        (POINTS, {"metric": "manhatan"}, "Unknown metric 'manhatan'. Did you mean 'manhattan'"),
        (pdist(POINTS), {}, "could be one column of data or condensed distances"),
        (np.ones((3, 2)), {"stand": True}, "Every column is constant"),
        (MIXED, {"metric": "euclidean"}, "column 'b' holds categories"),
        (MIXED, {"types": {"binary": "b"}}, "Unknown column type 'binary'"),
        (MIXED, {"types": {"symm": "c"}}, "column 'c', but the columns are a, b"),
        (MIXED, {"types": {"symm": "b"}}, "'b' is declared symm, but has 3 values"),
        (MIXED, {"types": {"asymm": "a"}}, "Row 'y', column 'a' holds 2.0"),
        (MIXED, {"types": {"ordered": "b"}}, "has no order"),
        (MIXED.assign(a=[1, 0, 2]), {"types": {"logratio": "a"}}, "Row 'y'.*no logarithm"),
        (MIXED, {"weights": [1, -1]}, "Column 'b' has the weight -1"),
        (MIXED, {"weights": [1, 2, 3]}, "3 weights for 2 columns"),
        (POINTS, {"weights": [1, 2]}, "Gower's coefficient alone"),
        (MIXED.assign(a=pd.date_range("2020", periods=3)), {}, "Column 'a' holds datetime"),
        (pd.DataFrame({"a": [1.5, "n/a", 2]}), {}, "Row 1, column 'a' holds 'n/a'"),
        (pd.DataFrame({"a": [*"123456", "none"]}), {}, "Row 6, column 'a' holds 'none'"),
        ([[1, 2, 3], [4, 4, 4]], {"metric": "pearson"}, "all equal, as in row 1"),
        ([[1, 2, 3], [4, NAN, 5]], {"metric": "cosine"}, "Row 1, column 1 is missing"),
        (POINTS, {"metric": lambda a, b: -1.0}, "rows 0 and 1 is negative"),
        (POINTS, {"n_jobs": 0}, "n_jobs=0"),
    ],
)
def test_refusal(data, options, message):
    with pytest.raises(ValueError, match=message):
        pydiana.diana(data, **options)


def test_a_fault_is_found_in_a_threaded_or_wide_fit():
    for shape in ((3000, 2), (50, 40)):
        table = np.random.default_rng(0).normal(size=shape)
        table[-1, 0] = table[-9, 1:] = NAN
        table[-1, 2:] = NAN
        with pytest.raises(ValueError, match=f"Rows {shape[0] - 9} and {shape[0] - 1} have no"):
            pydiana.diana(table)


def test_last_bit_asymmetry_reads_the_lower_triangle():
    upper = np.triu(np.nextafter(SQUARE, np.inf), 1)
    for order in "CF":
        matrix = np.array(np.tril(SQUARE) + upper, order=order)
        assert np.array_equal(pydiana.diana(matrix, **PRE).height, pydiana.diana(POINTS).height)


def test_distances_passed_as_data_draw_a_warning():
    with pytest.warns(UserWarning, match="looks like distances") as caught:
        pydiana.diana(SQUARE)
    assert caught[0].filename == __file__


def test_a_diagonal_is_ignored_with_a_warning():
    with pytest.warns(UserWarning, match="row 2 has 0.5 on the diagonal"):
        tree = pydiana.diana(changed(SQUARE, (2, 2), 0.5), **PRE)
    assert tree.dc == pydiana.diana(POINTS).dc


def test_a_constant_column_is_named():
    with pytest.warns(UserWarning, match="Column 'same' is constant"):
        pydiana.diana(pd.DataFrame(POINTS).assign(same=0.1), stand=True)


@pytest.mark.parametrize("call", [pydiana.dist, lambda x: pydiana.diana(x, "braycurtis")])
def test_a_matrix_beyond_memory_is_refused_before_it_is_allocated(call):
    with pytest.raises(
        MemoryError, match=r"2,000,000 rows would take 16,000.0 GB.*needs no matrix"
    ):
        call(np.ones((2_000_000, 1)))
