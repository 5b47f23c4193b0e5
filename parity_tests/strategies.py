"""Inputs that aim at ties, where the last bit of a sum decides the tree."""

import itertools

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

ROWS = st.one_of(st.integers(2, 6), st.integers(7, 36))
METRICS = st.sampled_from(["euclidean", "manhattan"])
LIKERT = st.integers(1, 5)
TENTHS = st.integers(-20, 20).map(lambda k: k / 10)


def cells(shape, elements, dtype=float):
    """Draw every cell: Hypothesis would otherwise fill most with one value."""
    return arrays(dtype, shape, elements=elements, fill=st.nothing())


def _table(elements):
    return cells(st.tuples(ROWS, st.integers(1, 5)), elements)


@st.composite
def _shuffled(draw, rows):
    return rows[draw(st.permutations(range(len(rows))))]


@st.composite
def grids(draw):
    sides = [draw(st.integers(2, 5)), draw(st.integers(1, 4)), draw(st.integers(1, 2))]
    points = np.array(list(itertools.product(*map(range, sides))), float)
    return draw(_shuffled(points * draw(st.sampled_from([1, 0.1, 0.7]))))


@st.composite
def duplicate_rows(draw):
    rows = draw(_table(TENTHS))[:6]
    return rows[draw(cells(ROWS, st.integers(0, len(rows) - 1), int))]


@st.composite
def far_outliers(draw):
    rows = draw(_table(TENTHS))
    for i in draw(st.lists(st.integers(0, len(rows) - 1), min_size=1, max_size=2)):
        rows[i] = 10.0 ** draw(st.integers(4, 17))
    return rows


@st.composite
def chains(draw):
    points = draw(st.sampled_from([1.1, 1.5, 2.0, 3.0])) ** np.arange(draw(ROWS))
    return draw(_shuffled(points[:, None]))


@st.composite
def with_missing(draw, tables, keep_first=True):
    """With the first column kept, every pair has something in common."""
    rows = draw(tables)
    gaps = draw(cells(rows.shape, st.integers(0, 4), int)) == 4
    gaps[:, 0] &= not keep_first
    return np.where(gaps, np.nan, rows)


COMPLETE_TABLES = st.one_of(
    _table(LIKERT),
    _table(st.integers(0, 1)),
    _table(TENTHS),
    _table(st.floats(-1e6, 1e6).map(lambda x: round(x, 9))),
    grids(),
    duplicate_rows(),
    far_outliers(),
    chains(),
)
TABLES = st.one_of(COMPLETE_TABLES, with_missing(st.one_of(_table(LIKERT), _table(TENTHS))))


@st.composite
def dissimilarities(draw):
    """Condensed, with few distinct values and no regard for the triangle inequality."""
    n, top = draw(ROWS), draw(st.sampled_from([1, 3, 9]))
    values = draw(cells(n * (n - 1) // 2, st.integers(0, top))) + draw(st.integers(0, 1))
    return values / draw(st.sampled_from([1, 3, 10]))


@st.composite
def mixed_tables(draw):
    """A frame, its types and its weights, clear of the faults in R that we do not copy."""
    n = draw(ROWS)
    kinds = ["numeric", "factor", "ordered", "text", "logical", "symm", "asymm", "logratio"]
    chosen = ["numeric", *draw(st.lists(st.sampled_from(kinds), max_size=5))]
    chosen += ["ordratio"] * draw(st.booleans())  # R ranks several such columns in one pool
    columns, types = {}, {}
    for k, kind in enumerate(chosen):
        binary = kind in ("logical", "symm", "asymm")
        codes = draw(cells(n, st.integers(-1, 1 if binary else 5), int))
        codes[:2] = (0, 1) if binary or k == 0 else np.maximum(codes[:2], 0)
        values = np.where(codes < 0, np.nan, codes)
        if kind in ("factor", "ordered", "text"):
            column = pd.Categorical.from_codes(codes, list("fedcbag"), ordered=kind == "ordered")
            columns[f"c{k}"] = column.astype(object) if kind == "text" else column
        elif kind == "logical":
            columns[f"c{k}"] = pd.array(values, dtype="boolean")
        else:
            columns[f"c{k}"] = values if binary else values**2 * 0.7 + 0.1
            types.setdefault(kind, []).append(f"c{k}")
    # Before cluster 2.1.5, R gave NA wherever the weights summed to 0.5 or less.
    weights = st.none() | cells(len(chosen), st.sampled_from([0.7, 1.0, 1.1, 3.0]))
    return pd.DataFrame(columns), types, draw(weights)
