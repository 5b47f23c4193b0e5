"""Sums over the columns of two sparse rows. Skipping their common zeros changes no bit.

`sparse_rows.py` says which sums a metric takes, and packs the rows.
"""

from typing import NamedTuple

import numpy as np

from pydiana._runtime import (
    Doubles,
    Indices,
    Lanes,
    allocating,
    in_both,
    inlined,
    lanes,
    subroutine,
)

SQUARES, FUSED_SQUARES, GAPS, LARGEST_GAP = range(4)
# The parameters of a sparse source, before its `Arithmetic`.
FORMULA, TERMS, BY_OVERLAP, ROWS, COLUMNS, CELLS = range(6)
CANCELLED = 2.0**-10  # of two rows' sizes


class Packed(NamedTuple):
    """The cells that are not 0, by row and by column."""

    sizes: Doubles  # each row's sum against zeros
    tilts: Doubles  # in a correlation's sketch, each row's length along the constant direction
    row_values: Doubles
    column_values: Doubles
    row_starts: np.ndarray
    column_starts: np.ndarray
    columns: np.ndarray
    rows: np.ndarray


@in_both
def unpack(stored: Doubles, parameters: Doubles) -> Packed:
    n, p, cells = int(parameters[ROWS]), int(parameters[COLUMNS]), int(parameters[CELLS])
    whole, last = stored[2 * n + 2 * cells :].view(np.int32), n + p + 2
    return Packed(
        stored[:n],
        stored[n : 2 * n],
        stored[2 * n : 2 * n + cells],
        stored[2 * n + cells : 2 * n + 2 * cells],
        whole[: n + 1],
        whole[n + 1 : last],
        whole[last : last + cells],
        whole[last + cells : last + 2 * cells],
    )


@inlined
def _overlap(a: float, b: float, terms: int) -> float:
    """Return what a shared column takes off the sum of two rows' sizes."""
    return abs(a) + abs(b) - abs(a - b) if terms == GAPS else 2 * (a * b)


@inlined
def plus_term(total: Lanes, gap: Lanes, terms: int) -> Lanes:
    """Add what a column's difference contributes."""
    if terms == FUSED_SQUARES:
        return lanes.fused(gap, gap, total)
    if terms == LARGEST_GAP:
        return lanes.larger(lanes.absolute(gap), total)
    return total + (gap * gap if terms == SQUARES else lanes.absolute(gap))


@inlined
def merged_with_table(
    packed: Packed, i: int, kept: Indices, table: Doubles, terms: int
) -> tuple[Lanes, Lanes]:
    """Do as `_merged` does, for row i and sixteen rows whose `kept` columns are laid out."""
    total = both = lanes.repeat(0.0)
    k, last = 0, packed.row_starts[i + 1]
    for cell in range(packed.row_starts[i], last + 1):
        column = packed.columns[np.uintp(cell)] if cell < last else 2**31
        while k < kept.size and kept[np.uintp(k)] < column:
            b = lanes.load(table, k, 0)
            total, both, k = plus_term(total, b, terms), both + b if terms == GAPS else both, k + 1
        if cell < last:
            a, b = packed.row_values[np.uintp(cell)], lanes.repeat(0.0)
            if k < kept.size and kept[np.uintp(k)] == column:
                b, k = lanes.load(table, k, 0), k + 1
            total, both = plus_term(total, b - a, terms), both + (b + a)
    return total, both


@subroutine
def _merged(packed: Packed, i: int, j: int, terms: int) -> tuple[float, float]:
    """Return the sum of the terms and the sum of the values, both in column order."""
    columns, values, starts = packed.columns, packed.row_values, packed.row_starts
    x, x_end, y, y_end = starts[i], starts[i + 1], starts[j], starts[j + 1]
    total = both = 0.0
    while x < x_end or y < y_end:
        here = columns[np.uintp(x)] if x < x_end else 2**31
        there = columns[np.uintp(y)] if y < y_end else 2**31
        # Multiplying spares a branch that no processor can predict. Other cells follow the last.
        a, b = values[np.uintp(x)] * (here <= there), values[np.uintp(y)] * (there <= here)
        x, y, gap, both = x + (here <= there), y + (there <= here), abs(b - a), both + (b + a)
        if terms == SQUARES:
            total += gap * gap
        elif terms == FUSED_SQUARES:
            total = lanes.pick(lanes.fused(gap, gap, total), 0)
        else:
            total = total + gap if terms == GAPS else max(total, gap)
    return total, both


@inlined
def _from_overlap(packed: Packed, i: int, j: int, shared: float, terms: int) -> tuple[float, float]:
    both, tilt = packed.sizes[i] + packed.sizes[j], packed.tilts[i] - packed.tilts[j]
    total = _merged(packed, i, j, terms)[0] if both - shared < CANCELLED * both else both - shared
    return max(total - tilt * tilt, 0.0) if tilt else total, both


@subroutine
def pair_sums(packed: Packed, parameters: Doubles, i: int, j: int) -> tuple[float, float]:
    terms, columns, starts = int(parameters[TERMS]), packed.columns, packed.row_starts
    if not parameters[BY_OVERLAP]:
        return _merged(packed, i, j, terms)
    x, y, shared = starts[i], starts[j], 0.0
    while x < starts[i + 1] and y < starts[j + 1]:
        here, there = columns[np.uintp(x)], columns[np.uintp(y)]
        if here == there:
            shared += _overlap(packed.row_values[x], packed.row_values[y], terms)
        x, y = x + (here <= there), y + (there <= here)
    return _from_overlap(packed, i, j, shared, terms)


@allocating
def row_sums(packed: Packed, parameters: Doubles, i: int, others: np.ndarray, out: Doubles) -> None:
    """Set the two lines of `out` to the `pair_sums` of row i and each of the `others`.

    If these are many of the rows that they span, only the cells in the columns of i are visited.
    """
    low, high, terms = others.min(), others.max(), int(parameters[TERMS])
    if not parameters[BY_OVERLAP] or 32 * others.size < high - low + 256:
        for k in range(others.size):
            out[0, k], out[1, k] = pair_sums(packed, parameters, i, np.intp(others[k]))
        return
    shared = np.zeros(high - low + 1)
    for cell in range(packed.row_starts[i], packed.row_starts[i + 1]):
        column, a = packed.columns[cell], packed.row_values[cell]
        start, stop = packed.column_starts[column], packed.column_starts[column + 1]
        start += _count_below(packed.rows[start:stop], low)
        rows, values = packed.rows[start:stop], packed.column_values[start:stop]
        for k in range(_count_below(rows, high + 1)):
            shared[np.uintp(rows[k] - low)] += _overlap(a, values[k], terms)
    for k in range(others.size):
        j = np.intp(others[k])
        out[0, k], out[1, k] = _from_overlap(packed, i, j, shared[np.uintp(j - low)], terms)


@inlined
def _count_below(ascending: np.ndarray, limit: int) -> int:
    """`np.searchsorted` takes seconds to compile."""
    count, left = 0, ascending.size
    while left:
        half = left // 2
        count += (left - half) * (ascending[np.uintp(count + half)] < limit)
        left = half
    return count
