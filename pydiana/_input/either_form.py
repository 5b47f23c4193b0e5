"""Questions about a matrix that are put in the same way whether it is dense or sparse."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pydiana._input.native import is_sparse
from pydiana._runtime import Doubles, Indices, Mask

_BLOCK_CELLS = 2**20


def column_blocks(values: Any, columns: Any = None) -> Iterator[tuple[Indices, Doubles]]:
    """Yield the `columns`, by default all, a few at a time: their positions, and a dense copy."""
    columns = np.arange(values.shape[1]) if columns is None else np.asarray(columns, np.intp)
    sparse, step = is_sparse(values), 1 + _BLOCK_CELLS // values.shape[0]
    values = values.tocsc() if sparse else values
    for start in range(0, len(columns), step):
        block = values[:, some := columns[start : start + step]]
        yield some, block.toarray("C") if sparse else block


def gaps_in(values: Any) -> Any:
    """Mark the missing cells, in a matrix of the same form."""
    if not is_sparse(values):
        return np.isnan(values)
    marks = values.copy()
    marks.data = np.isnan(marks.data)
    marks.eliminate_zeros()
    return marks


def rows_with_gaps(values: Any) -> Mask:
    return gaps_in(values).sum(axis=1) > 0


def extremes(values: Any, axis: int) -> tuple[Doubles, Doubles]:
    """Return the least and the greatest along an axis, skipping missing values."""
    if is_sparse(values):
        return values.nanmin(axis).toarray().ravel(), values.nanmax(axis).toarray().ravel()
    return np.fmin.reduce(values, axis), np.fmax.reduce(values, axis)
