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
    packed: Packed, parameters: Doubles, objects: Indices, above: int
) -> tuple[Indices, Doubles]:
    """Return the columns that are kept, and a line for each after `above` empty ones.

    The last of the `objects` goes into the last place of each line, and the others into its lanes.
    """
    bases, starts = bases_and_counts(parameters)[0], packed.row_starts
    wanted = np.full(bases.size // 64 + 1, -int(parameters[EVERY_COLUMN]))  # a bit for each
    most = bases.size * int(parameters[EVERY_COLUMN])
    for j in objects:
        most += starts[j + 1] - starts[j]
        for column in packed.columns[starts[j] : starts[j + 1]]:
            wanted[column >> 6] |= 1 << (column & 63)
    kept, line_of, count = np.empty(most, np.intp), np.empty(bases.size, np.int32), 0
    for word, bits in enumerate(wanted):
        while bits and 64 * word + lanes.lowest_bit(bits) < bases.size:
            kept[count] = 64 * word + lanes.lowest_bit(bits)
            line_of[kept[count]], count, bits = above + count, count + 1, bits & (bits - 1)
    table = np.empty((above + count, WIDTH + 1))
    for k in range(count):
        lanes.store(table, above + k, 0, lanes.repeat(bases[kept[k]]), WIDTH)
        table[above + k, WIDTH] = bases[kept[k]]
    for at, j in enumerate(objects):
        place = at if at < objects.size - 1 else WIDTH
        for cell in range(starts[j], starts[j + 1]):
            table[line_of[packed.columns[cell]], place] = packed.row_values[cell]
    return kept[:count], table
