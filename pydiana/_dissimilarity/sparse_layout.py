"""Lay a few sparse rows out as dense ones, so that any formula can compare them.

Columns in which none of them has a cell are left out, where that changes no sum.
"""

import numpy as np

from pydiana._dissimilarity.sparse_sums import CELLS, COLUMNS, Packed
from pydiana._runtime import WIDTH, Doubles, Indices, allocating, in_both, lanes

# More parameters of such a source. Two vectors follow them: what each column holds where a row
# has no cell, and what it counts for when two such rows are compared.
POWER, EVERY_COLUMN, ALL_COUNTS, _VECTORS = range(CELLS + 1, CELLS + 5)


@in_both
def bases_and_counts(parameters: Doubles) -> tuple[Doubles, Doubles]:
    p = int(parameters[COLUMNS])
    return parameters[_VECTORS : _VECTORS + p], parameters[_VECTORS + p : _VECTORS + 2 * p]


@allocating
def lay_out(
    packed: Packed, bases: Doubles, every_column: bool, objects: Indices, above: int
) -> tuple[Indices, Doubles]:
    """Return the columns that are kept, and for each a line of the `objects`' values in it.

    There are sixteen objects or more. The table starts with `above` unset lines.
    """
    starts, most = packed.row_starts, bases.size * every_column
    wanted = np.full(bases.size // 64 + 1, -int(every_column))  # a bit for each
    for j in objects:
        most += starts[j + 1] - starts[j]
        for column in packed.columns[starts[j] : starts[j + 1]]:
            wanted[column >> 6] |= 1 << (column & 63)
    kept, line_of, count = np.empty(most, np.intp), np.empty(bases.size, np.int32), 0
    for word, bits in enumerate(wanted):
        while bits and 64 * word + lanes.lowest_bit(bits) < bases.size:
            kept[count] = 64 * word + lanes.lowest_bit(bits)
            line_of[kept[count]], count, bits = above + count, count + 1, bits & (bits - 1)
    table = np.empty((above + count, objects.size))
    for k in range(count):
        for at in range(0, objects.size, WIDTH):
            lanes.store(table, above + k, at, lanes.repeat(bases[kept[k]]), objects.size - at)
    for at, j in enumerate(objects):
        for cell in range(starts[j], starts[j + 1]):
            table[line_of[packed.columns[cell]], at] = packed.row_values[cell]
    return kept[:count], table
