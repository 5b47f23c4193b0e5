"""A table that is mostly zeros as a `Source`, whichever form it came in."""

from typing import Any

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity import sparse_sums as s
from pydiana._dissimilarity.correlations import MEAN, VALUES
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.packed_rows import pack
from pydiana._dissimilarity.row_features import row_features
from pydiana._runtime import WIDTH, Doubles

_SPARSE_FROM = 64  # columns
_CELLS_PER_VALUE, _CELLS_PER_MERGED_VALUE = 8, 64
_SMALL_COPY, _BLOCK_CELLS = 2**24, 2**19
_TERMS = {
    f.EUCLIDEAN: s.SQUARES,
    f.FUSED_EUCLIDEAN: s.FUSED_SQUARES,
    f.ANGLE: s.SQUARES,
    f.FUSED_ANGLE: s.SQUARES,
    f.MANHATTAN: s.GAPS,
    f.BINARY: s.GAPS,
    f.BRAY: s.GAPS,
    f.RUZICKA: s.GAPS,
    f.MAXIMUM: s.LARGEST_GAP,
}


def is_too_large_to_fill(values: Any) -> bool:
    """Say whether a table came sparse, and would take far more memory with its zeros."""
    (n, p), dense = values.shape, isinstance(values, np.ndarray)
    if dense or p < _SPARSE_FROM or n * p <= _SMALL_COPY:
        return False
    return bool(values.nnz <= min(n * p // _CELLS_PER_VALUE, 2**31 - 1))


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
    )


def _by_overlap(cells: Doubles, formula: int, p: int) -> bool:
    """Say whether a pair's shared columns give its distance. Whole numbers sum in any order."""
    if formula in (f.ANGLE, f.MAXIMUM):
        return formula == f.ANGLE
    return bool(
        np.abs(cells).max(initial=0) < (2**50 / p) ** 0.5 and (np.rint(cells) == cells).all()
    )


def source_of_cells(rows: Any, bases: Doubles, formula: int, own: Doubles, rounded: bool) -> Source:
    """Pack scaled CSR rows, whose other cells hold `bases`. `own` are the formula's parameters."""
    if formula == f.BINARY:
        rows, bases = with_cells(rows, np.abs(np.sign(rows.data))), np.abs(np.sign(bases))
    if formula not in _TERMS or bases.any() or np.isnan(rows.data).any():
        return _laid_out_source(rows, bases, formula, own)
    if not rows.data.all():
        rows = rows.copy()
        rows.eliminate_zeros()
    if formula == f.ANGLE:
        # A power of two scales a row exactly, and keeps its squares in range.
        counts, powers = np.diff(rows.indptr), np.frexp(by_row(np.maximum, abs(rows.data), rows))[1]
        cells = np.ldexp(rows.data, -powers.repeat(counts))
        rows = with_cells(rows, cells / np.sqrt(by_row(np.add, cells * cells, rows)).repeat(counts))
    return sparse_source(rows, formula, own[-2:], rounded)


def correlation_cells(rows: Any, metric: str, bits: int) -> Any:
    """Return the `row_features` of complete CSR rows. Ranks count from that of the zeros."""
    from scipy.sparse import csr_array, vstack

    def features(start: int) -> Any:
        values = rows[start : start + step].toarray()
        found = row_features(values, metric, bits)
        if metric == "spearman":  # its sums are exact, so a shift changes none
            found[:, MEAN:] -= found[:, VALUES:].max(1, keepdims=True, initial=0, where=values == 0)
        return csr_array(found)

    step = WIDTH * (1 + _BLOCK_CELLS // (WIDTH * rows.shape[1]))
    return vstack([features(start) for start in range(0, rows.shape[0], step)], "csr")


def with_cells(rows: Any, cells: Doubles) -> Any:
    return type(rows)((cells, rows.indices, rows.indptr), rows.shape)


def by_row(function: np.ufunc, cells: Doubles, rows: Any) -> Doubles:
    found, held = np.zeros(rows.shape[0]), np.diff(rows.indptr) > 0
    found[held] = function.reduceat(cells, rows.indptr[:-1][held])
    return found


def sparse_source(
    rows: Any, formula: int, arithmetic: Any, rounded: bool = False, tilts: Doubles | float = 0.0
) -> Source:
    """Pack the features. `rounded` allows quicker sums, which round otherwise than R's."""
    (n, p), terms = rows.shape, _TERMS[formula]
    if p > rows.nnz:  # as after hashing: most columns are empty
        used, columns = np.unique(rows.indices, return_inverse=True)
        rows = type(rows)((rows.data, columns, rows.indptr), (n, p := max(1, len(used))))
    by_overlap = (rounded and formula != f.MAXIMUM) or _by_overlap(rows.data, formula, p)
    with np.errstate(over="ignore"):
        sizes = by_row(np.add, np.abs(rows.data) if terms == s.GAPS else rows.data**2, rows)
    sizes = np.ones(n) if formula == f.ANGLE else sizes
    return pack(f.SPARSE, rows, [formula, terms, by_overlap], arithmetic, sizes, tilts)


def _laid_out_source(rows: Any, bases: Doubles, formula: int, own: Doubles) -> Source:
    p, counts = len(bases), np.isfinite(bases).astype(np.float64)
    every_column = formula >= f.FIRST_CORRELATION
    if formula == f.GOWER:  # other weights than whole numbers must be summed in their order
        counts *= own[:p]
        every_column = bool((counts % 1).any() or counts.sum() >= 2**53)
    elif formula == f.CANBERRA:
        counts = (2 * np.abs(bases) > f.SMALLEST_NORMAL).astype(np.float64)
    elif formula in (f.BINARY, f.BRAY, f.RUZICKA):  # these sum the values too
        every_column, counts = bool((bases > 0).any()), counts * (formula == f.BINARY)
    more = np.concatenate(([own[0], every_column, counts.sum()], bases, counts, own[-2:]))
    return pack(f.LAID_OUT, rows, [formula, 0, 0], more, 0.0, 0.0)
