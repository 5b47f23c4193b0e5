"""Loops that take many distances from a source, in tiles that fit the cache."""

from typing import Any

import numpy as np
from numba import types

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.blocks import WIDE_FROM, fill_sparse, fill_wide
from pydiana._dissimilarity.formulas import FEATURES, OBJECT, Source, distances
from pydiana._runtime import (
    WIDTH,
    Doubles,
    Indices,
    Linked,
    allocating,
    in_both,
    inlined,
    kernel,
    kernel_in_place,
    lanes,
    subroutine,
)

_LINE = 8  # doubles in a cache line
_BLOCKS_FROM = 3  # wide rows
_WIDE_COLUMNS, _SPARSE_COLUMNS = 256, 4096
_FROM = f.SOURCE_TYPE, types.intp[::1], f.TABLE_TYPE, types.intp, types.intp
SWEEP_TYPES = *_FROM, f.TABLE_TYPE, types.intp, types.float64[::1]  # as `accumulate` takes them
_fill_wide, _wide_within = kernel_in_place(fill_wide), subroutine(fill_wide)
_fill_sparse, _sparse_within = kernel(fill_sparse), allocating(fill_sparse)


def aligned_zeros(lines: int, length: int) -> Doubles:
    """Return a table whose lines start on cache lines, where loads are up to twice as fast."""
    flat = np.zeros(lines * length + _LINE)
    return flat[-flat.ctypes.data // 8 % _LINE :][: lines * length].reshape(lines, length)


def as_columns(points: Doubles, objects: Indices | int, spare: int = 0) -> Doubles:
    """Lay out `points` for `distances`, with `spare` unused columns after them.

    `objects` are the points' numbers in the source, or -1 for points from outside it.
    """
    n, p = points.shape
    # An odd count of cache lines per row keeps the rows out of each other's cache sets.
    columns = aligned_zeros(FEATURES + p, (n + spare) // WIDTH * WIDTH + 2 * WIDTH + _LINE)
    columns[OBJECT, :n] = objects
    columns[FEATURES:, :n] = points.T
    return columns


@in_both
def by_blocks(source: Source) -> bool:
    """Say whether distances come much sooner for many rows at once than from `distances`."""
    wide = 0 <= source.formula < f.STORED and source.points.shape[1] >= WIDE_FROM
    return wide or source.formula == f.SPARSE


@inlined
def block_width(source: Source, rows: int) -> int:
    """Return how many columns pay for a block of so many rows, or 0 if there is no such gain."""
    if source.formula == f.SPARSE:
        return _SPARSE_COLUMNS
    return _WIDE_COLUMNS if by_blocks(source) and rows >= _BLOCKS_FROM else 0


@inlined
def tile_width(source: Source) -> int:
    """Return how many columns stay in the first-level cache while many rows pass over them."""
    return WIDTH * max(1, min(16, 192 // (source.points.shape[1] + 2)))


@subroutine
def accumulate(
    source: Source,
    rows: Indices,
    columns: Doubles,
    start: int,
    stop: int,
    sums: Doubles,
    line: int,
    row_sums: Doubles,
) -> float:
    """Add each row's distances to ``sums[line, start:stop]``, in order; return the largest.

    Unless `row_sums` is empty, each row's distances are also added to it, in any order.
    """
    if block_width(source, rows.size) and start < stop:
        return _call_block((source, rows, columns, start, stop, sums, line, row_sums, False))
    widest = lanes.repeat(0.0)
    width = tile_width(source)
    end = start
    while end < stop:
        # A long sweep reaches a cache line with one short tile, and stays aligned after it.
        askew = end % _LINE if stop - end > 4 * WIDTH else 0
        tile, end = end, min(end + (WIDTH - askew if askew else width), stop)
        for r in range(rows.size):
            row_sum = lanes.repeat(0.0)
            for at in range(tile, end, WIDTH):
                found = distances(source, rows[r], columns, at, end - at)
                lanes.store(sums, line, at, lanes.load(sums, line, at) + found, end - at)
                widest = lanes.larger(found, widest)
                row_sum += found
            if row_sums.size:
                row_sums[r] = lanes.sum_in_any_order(row_sums[r], row_sum)
    return lanes.largest(widest)


def _linked_block(sparse: bool) -> Linked:
    def block(
        source: Source,
        rows: Indices,
        columns: Doubles,
        start: int,
        stop: int,
        sums: Doubles,
        line: int,
        row_sums: Doubles,
        apart: bool,
    ) -> float:
        taken, widest = np.empty((1, rows.size * (stop - start))), lanes.repeat(0.0)
        if sparse:
            _sparse_within(source, rows, np.full(rows.size, start), columns, stop, taken)
        else:
            _wide_within(source, rows, np.full(rows.size, start), columns, stop, taken)
        for r in range(rows.size):
            row_sum = lanes.repeat(0.0)
            for at in range(start, stop, WIDTH):
                found = lanes.load_first(taken, 0, r * (stop - start) + at - start, stop - at)
                total = found if apart else lanes.load(sums, line, at) + found
                lanes.store(sums, line + r * apart, at, total, stop - at)
                widest, row_sum = lanes.larger(found, widest), row_sum + found
            if row_sums.size:
                row_sums[r] = lanes.sum_in_any_order(row_sums[r], row_sum)
        return lanes.largest(widest)

    block.__name__ = "sparse_block" if sparse else "wide_block"
    return Linked(block, types.float64(*SWEEP_TYPES, types.boolean))


_WIDE_BLOCK, _SPARSE_BLOCK = _linked_block(False), _linked_block(True)
_call_wide, _call_sparse = _WIDE_BLOCK.call, _SPARSE_BLOCK.call


@inlined
def _call_block(arguments: tuple[Any, ...]) -> float:
    return _call_sparse(arguments) if arguments[0].formula == f.SPARSE else _call_wide(arguments)


@inlined
def keep_apart(
    source: Source, rows: Indices, columns: Doubles, start: int, stop: int, out: Doubles, line: int
) -> float:
    """Do as `accumulate` does `by_blocks`, but give each row a line of its own, from `line` on."""
    return _call_block((source, rows, columns, start, stop, out, line, out[0, :0], True))


def ready_to_accumulate(source: Source) -> None:
    """Load the code that `accumulate` needs for this source."""
    if by_blocks(source):
        (_SPARSE_BLOCK if source.formula == f.SPARSE else _WIDE_BLOCK).load()


def fill(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    """Write each row's distances to the columns from its start to `stop`, one row after another.

    `starts` ascend, and `out` has a single line.
    """
    if len(rows):
        blocks = _fill_sparse if source.formula == f.SPARSE else _fill_wide
        (blocks if by_blocks(source) else _fill)(source, rows, starts, columns, stop, out)


@kernel
def _fill(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    width = tile_width(source)
    for tile in range(0, stop, width):
        end = 0
        for r in range(rows.size):
            end += stop - starts[r]
            tile_stop = min(tile + width, stop)
            for at in range(max(tile, starts[r]), tile_stop, WIDTH):
                found = distances(source, rows[r], columns, at, tile_stop - at)
                lanes.store(out, 0, end - stop + at, found, tile_stop - at)
