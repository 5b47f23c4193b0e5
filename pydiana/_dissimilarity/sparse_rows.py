"""A table that is mostly zeros as a `Source`, whichever form it came in."""

from typing import Any

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity import sparse_sums as s
from pydiana._dissimilarity.formulas import Source
from pydiana._runtime import Doubles, Indices, read_only

_SPARSE_FROM = 64  # columns
_CELLS_PER_VALUE, _CELLS_PER_MERGED_VALUE = 8, 64
_SMALL_COPY = 2**24  # cells
_TERMS = {
    f.EUCLIDEAN: s.SQUARES,
    f.FUSED_EUCLIDEAN: s.FUSED_SQUARES,
    f.ANGLE: s.SQUARES,
    f.MANHATTAN: s.GAPS,
    f.BINARY: s.GAPS,
    f.BRAY: s.GAPS,
    f.RUZICKA: s.GAPS,
    f.MAXIMUM: s.LARGEST_GAP,
}


def is_mostly_zeros(values: Any, formula: int | None) -> bool:
    """Say whether to skip the zeros. For the cosine, a table's two forms get the same answer."""
    (n, p), dense = values.shape, isinstance(values, np.ndarray)
    if p < _SPARSE_FROM or formula not in _TERMS:
        return False
    most, head = n * p // _CELLS_PER_VALUE, n // 7 + 1
    if dense and np.count_nonzero(values[:head]) > most:  # so a full table is not read through
        return False
    if (count := np.count_nonzero(values) if dense else values.nnz) > min(most, 2**31 - 1):
        return False
    cells = values[values != 0] if dense else values.data
    return not np.isnan(cells).any() and (
        formula == f.BINARY
        or _by_overlap(cells, formula, p)
        or count * _CELLS_PER_MERGED_VALUE <= n * p
        or (not dense and n * p > _SMALL_COPY)
    )


def _by_overlap(cells: Doubles, formula: int, p: int) -> bool:
    """Say whether a pair's shared columns give its distance. Whole numbers sum in any order."""
    if formula in (f.ANGLE, f.MAXIMUM):
        return formula == f.ANGLE
    return bool(
        np.abs(cells).max(initial=0) < (2**50 / p) ** 0.5 and (np.rint(cells) == cells).all()
    )


def sparse_features(rows: Any, formula: int) -> Any:
    """Return the features that a formula compares, of a CSR array with no stored zeros."""
    cells, counts = rows.data, np.diff(rows.indptr)
    if formula == f.BINARY:
        cells = np.ones_like(cells)
    elif formula == f.ANGLE:  # a power of two scales exactly, and keeps the squares in range
        powers = np.frexp(_by_row(np.maximum, np.abs(cells), rows))[1]
        cells = np.ldexp(cells, -powers.repeat(counts))
        cells /= np.sqrt(_by_row(np.add, cells * cells, rows)).repeat(counts)
    return type(rows)((cells, rows.indices, rows.indptr), rows.shape)


def _by_row(function: np.ufunc, cells: Doubles, rows: Any) -> Doubles:
    found, held = np.zeros(rows.shape[0]), np.diff(rows.indptr) > 0
    found[held] = function.reduceat(cells, rows.indptr[:-1][held])
    return found


def sparse_source(rows: Any, formula: int, arithmetic: Any, rounded: bool = False) -> Source:
    """Pack the features. `rounded` allows quicker sums, which round otherwise than R's."""
    (n, p), terms = rows.shape, _TERMS[formula]
    if p > rows.nnz:  # as after hashing: most columns are empty
        used, columns = np.unique(rows.indices, return_inverse=True)
        rows = type(rows)((rows.data, columns, rows.indptr), (n, p := max(1, len(used))))
    by_overlap = (rounded and formula != f.MAXIMUM) or _by_overlap(rows.data, formula, p)
    parameters = np.array([formula, terms, by_overlap, n, p, rows.nnz, *arithmetic], np.float64)
    stored = np.zeros(n + 3 * rows.nnz + (n + p + 3) // 2)
    packed, by_column = s.unpack(stored, parameters), rows.tocsc()
    with np.errstate(over="ignore"):
        sizes = _by_row(np.add, np.abs(rows.data) if terms == s.GAPS else rows.data**2, rows)
    packed.sizes[:] = 1.0 if formula == f.ANGLE else sizes
    packed.row_values[:], packed.column_values[:] = rows.data, by_column.data
    packed.row_starts[:], packed.column_starts[:] = rows.indptr, by_column.indptr
    packed.columns[:], packed.rows[:] = rows.indices, by_column.indices
    arrays = map(read_only, (np.empty((n, 0)), parameters, stored))
    return Source(f.ready(f.SPARSE, parameters), *arrays)


def features_in(source: Source) -> Any:
    """Return the features of a sparse source, perhaps without their empty columns."""
    from scipy.sparse import csr_array

    packed = s.unpack(source.stored, source.parameters)
    shape = len(packed.sizes), len(packed.column_starts) - 1
    return csr_array((packed.row_values, packed.columns, packed.row_starts), shape)


def sparse_subset(source: Source, rows: Indices) -> Source:
    formula, rounded = int(source.parameters[s.FORMULA]), bool(source.parameters[s.BY_OVERLAP])
    return sparse_source(features_in(source)[rows], formula, source.parameters[-2:], rounded)
