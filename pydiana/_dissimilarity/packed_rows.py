"""CSR rows into the flat arrays of a `Source`, and out again."""

from typing import Any

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity import sparse_sums as s
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.sparse_layout import EVERY_COLUMN
from pydiana._runtime import WIDTH, Indices, read_only


def pack(kind: int, rows: Any, first: Any, last: Any, sizes: Any, tilts: Any) -> Source:
    """`first` and `last` are the parameters before and after the sizes of the table."""
    n, p = rows.shape
    parameters = np.concatenate((first, [n, p, rows.nnz], last), dtype=np.float64)
    stored = np.zeros(2 * n + 3 * rows.nnz + (n + p + 3) // 2)
    packed, by_column = s.unpack(stored, parameters), rows.tocsc()
    packed.sizes[:], packed.tilts[:] = sizes, tilts
    packed.row_values[:], packed.column_values[:] = rows.data, by_column.data
    packed.row_starts[:], packed.column_starts[:] = rows.indptr, by_column.indptr
    packed.columns[:], packed.rows[:] = rows.indices, by_column.indices
    arrays = map(read_only, (np.empty((n, 0)), parameters, stored))
    return Source(f.ready(kind, parameters), *arrays)


def features_in(source: Source) -> Any:
    """Return the features of a sparse source, perhaps without their empty columns."""
    from scipy.sparse import csr_array

    packed = s.unpack(source.stored, source.parameters)
    shape = len(packed.sizes), len(packed.column_starts) - 1
    return csr_array((packed.row_values, packed.columns, packed.row_starts), shape)


def sparse_subset(source: Source, rows: Indices) -> Source:
    packed, parameters = s.unpack(source.stored, source.parameters), source.parameters
    first, last, some = parameters[: s.ROWS], parameters[s.CELLS + 1 :], features_in(source)[rows]
    return pack(source.formula, some, first, last, packed.sizes[rows], packed.tilts[rows])


def terms_of(source: Source) -> int:
    """Return how many columns of dense rows cost about as much as one of a source's distances."""
    if source.formula != f.LAID_OUT:
        return source.points.shape[1]
    n, p, cells = source.parameters[s.ROWS : s.CELLS + 1]
    return 4 * int(p if source.parameters[EVERY_COLUMN] else min(p, WIDTH * cells / n))
