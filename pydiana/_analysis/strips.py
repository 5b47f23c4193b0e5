"""Passes over all distances that hold only a narrow strip of the matrix at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from pydiana._dissimilarity import (
    NOTHING,
    Distances,
    Source,
    aligned_zeros,
    as_columns,
    by_blocks,
    distances,
    fill,
    formulas,
    terms_of,
    tile_width,
)
from pydiana._runtime import (
    WIDTH,
    Doubles,
    Indices,
    inlined,
    kernel,
    lanes,
    progress_bar,
    read_only,
    thread_map,
)

Found = TypeVar("Found")
_TASK_CELLS = 2**27  # distances times features: some tens of milliseconds
_STRIP_CELLS = 2**19
_LEAST_COLUMNS = 128  # with fewer, fetching wide rows from memory takes longer than using them
_BAND_CELLS = 2**14
_BLOCK_CELLS = 2**16
_SQUARE, _MOST_LINES = (
    256,
    512,
)  # the side of a block that serves both ways, and the sums it may feed
_GIVEN = Source(formulas.GIVEN, read_only(np.empty((0, 0))), NOTHING, NOTHING)


def strip_width(source: Source, rows: int, height: int) -> int:
    """Return the columns for one task that passes `rows` over them and keeps `height` lines."""
    p, terms = source.points.shape[1], terms_of(source)
    least = rows // 16 if source.formula == formulas.SPARSE else _LEAST_COLUMNS  # for its index
    least = 0 if source.formula == formulas.LAID_OUT else least
    most = min(max(_TASK_CELLS // (rows * (terms + 8)), least), _STRIP_CELLS // (height + p))
    return WIDTH * max(1, most // WIDTH)


def map_strips(
    function: Callable[[slice, Doubles], Found],
    among: Distances,
    objects: Indices,
    height: int,
    n_jobs: int | None,
    progress: bool | None,
    title: str,
) -> list[Found]:
    """Call `function` with each slice of `objects` and their columns, on threads."""
    width = strip_width(among.source, len(objects), height)

    def run(start: int) -> Found:
        strip = slice(start, min(start + width, len(objects)))
        return function(strip, as_columns(among.source.points[objects[strip]], objects[strip]))

    def run_and_count(start: int) -> Found:
        found = run(start)
        with bar.get_lock():
            bar.update(min(width, len(objects) - start))
        return found

    starts = range(0, len(objects), width)
    if len(starts) == 1 and not progress:
        return [run(0)]
    with progress_bar(title, len(objects), progress) as bar:
        return thread_map(run_and_count, starts, n_jobs)


def map_cluster_sums(
    function: Callable[[slice, Doubles], None],
    among: Distances,
    rows: Indices,
    paths: Indices,
    n_jobs: int | None,
    progress: bool | None,
    title: str,
) -> None:
    """Call `function` with each slice of `rows`, and the sums that `add_to_clusters` gives it."""
    source, n, height = among.source, len(rows), int(paths.max()) + 1

    def whole(strip: slice, columns: Doubles) -> None:
        sums = aligned_zeros(height, columns.shape[1])
        add_to_clusters(source, rows, paths, columns, strip.stop - strip.start, sums)
        function(strip, sums)

    if not (by_blocks(source) and source.points.size and height <= _MOST_LINES and n > 2 * _SQUARE):
        map_strips(whole, among, rows, height, n_jobs, progress, title)
        return
    # Wide rows take each pair once. A strip still gets its terms in order: from the strips before
    # it when they had their turn, then from itself and from those after it.
    strips = [slice(start, min(start + _SQUARE, n)) for start in range(0, n, _SQUARE)]
    sums = [aligned_zeros(height, _SQUARE + WIDTH) for _ in strips]
    counts, lines = [each.stop - each.start for each in strips], np.arange(_SQUARE)

    def mirrored(turn: int, columns: Doubles, other: int) -> Doubles:
        block = _block(source, rows[strips[other]], columns, counts[turn])
        if other > turn:
            mirror = np.empty((_SQUARE + WIDTH, counts[other]))
            mirror[:_SQUARE] = block[: counts[other]].T
            _add_to_clusters(_GIVEN, lines, paths[strips[turn]], mirror, counts[other], sums[other])
        return block

    with progress_bar(title, len(strips) * (len(strips) + 1) // 2, progress) as bar:
        for turn, strip in enumerate(strips):
            columns, others = (
                as_columns(source.points[rows[strip]], rows[strip]),
                range(turn, len(strips)),
            )
            blocks = thread_map(partial(mirrored, turn, columns), others, n_jobs)
            for other, block in zip(others, blocks, strict=True):
                some = lines[: counts[other]], paths[strips[other]]
                _add_to_clusters(_GIVEN, *some, block, counts[turn], sums[turn])
            function(strip, sums[turn])
            bar.update(len(others))


def _block(source: Source, rows: Indices, columns: Doubles, count: int) -> Doubles:
    """Return each row's distances as a line, with spare lines after them for loads to end in."""
    block = np.empty((len(rows) + 1 + WIDTH // count, count))
    fill(source, rows, np.zeros(len(rows), np.intp), columns, count, block.reshape(1, -1))
    return block


def _bands(
    source: Source, rows: Indices, columns: Doubles, count: int
) -> Iterator[tuple[slice, Source, Indices, Doubles]]:
    """Yield slices of the rows in order, each with the arguments that give its distances."""
    if not by_blocks(source):
        yield slice(0, len(rows)), source, rows, columns
        return
    step = 8 + _BLOCK_CELLS // max(count, _LEAST_COLUMNS) // 8 * 8
    for start in range(0, len(rows) if count else 0, step):
        some = rows[band := slice(start, start + step)]
        yield band, _GIVEN, np.arange(len(some)), _block(source, some, columns, count)


@inlined
def _band_height(source: Source) -> int:
    """Return how many rows stay in the second-level cache while a strip passes over them."""
    return 8 + _BAND_CELLS // (source.points.shape[1] + 1)


def add_to_clusters(
    source: Source, rows: Indices, paths: Indices, columns: Doubles, count: int, sums: Doubles
) -> None:
    """Add each row's distances to the lines of `sums` that its path lists.

    Rows are added in the order given. Ascending, that is R's plain sum.
    """
    for band, given, some, table in _bands(source, rows, columns, count):
        _add_to_clusters(given, some, paths[band], table, count, sums)


@kernel
def _add_to_clusters(
    source: Source, rows: Indices, paths: Indices, columns: Doubles, count: int, sums: Doubles
) -> None:
    width, band = tile_width(source), _band_height(source)
    for first in range(0, rows.size, band):
        for tile in range(0, count, width):
            for r in range(first, min(first + band, rows.size)):
                for at in range(tile, min(tile + width, count), WIDTH):
                    found = distances(source, rows[r], columns, at, count - at)
                    for step in range(paths.shape[1]):
                        line = paths[r, step]
                        if line < 0:
                            break
                        lanes.store(sums, line, at, lanes.load(sums, line, at) + found, WIDTH)


def compare_with_tree(
    source: Source,
    order: Indices,
    gaps: Doubles,
    cells: Indices,
    scale: float,
    columns: Doubles,
    start: int,
    count: int,
    extremes: Doubles,
    totals: Doubles,
) -> None:
    """Pair each leaf of the strip from `start` with every leaf to its left.

    Lines 2c and 2c + 1 of `extremes` take its least and greatest distance to the leaves of cell
    c. Line 0 of `totals` holds the pair's height y, the highest of the `gaps` between them. With
    x the distance times `scale`, less 1, the other lines sum x, y, xx, yy and xy.
    """
    leftwards = order[: start + count - 1][::-1].copy()  # so that heights only ever rise
    for band, given, some, table in _bands(source, leftwards, columns, count):
        where = len(leftwards) - 1 - band.start, table, start, count
        _compare_with_tree(given, some, gaps, cells, scale, *where, extremes, totals)


@kernel
def _compare_with_tree(
    source: Source,
    rows: Indices,
    gaps: Doubles,
    cells: Indices,
    scale: float,
    rightmost: int,
    columns: Doubles,
    start: int,
    count: int,
    extremes: Doubles,
    totals: Doubles,
) -> None:
    width, band = tile_width(source), _band_height(source)
    for first in range(0, rows.size, band):
        for tile in range(0, count, width):
            stop = min(tile + width, count)
            for r in range(first, min(first + band, rows.size)):
                leaf = rightmost - r
                line = 2 * cells[leaf]
                for at in range(max(tile, leaf + 1 - start), stop, WIDTH):
                    left = stop - at
                    found = distances(source, rows[r], columns, at, left)
                    least, most = lanes.load(extremes, line, at), lanes.load(extremes, line + 1, at)
                    lanes.store(extremes, line, at, lanes.where(least > found, found, least), left)
                    lanes.store(extremes, line + 1, at, lanes.larger(found, most), left)
                    x, y = found * scale - 1.0, lanes.larger(lanes.load(totals, 0, at), gaps[leaf])
                    lanes.store(totals, 0, at, y, left)
                    for k, term in enumerate((x, y, x * x, y * y, x * y), 1):
                        lanes.store(totals, k, at, lanes.load(totals, k, at) + term, left)


def find_nearest(
    source: Source, rows: Indices, radii: Doubles, columns: Doubles, count: int, out: Doubles
) -> None:
    """Lower ``out[0]`` to each column's least distance less radius; note its row in ``out[1]``.

    That is the first such place in `rows`. Undefined distances are passed over.
    """
    for band, given, some, table in _bands(source, rows, columns, count):
        _find_nearest(given, some, band.start, radii[band], table, count, out)


@kernel
def _find_nearest(
    source: Source,
    rows: Indices,
    before: int,
    radii: Doubles,
    columns: Doubles,
    count: int,
    out: Doubles,
) -> None:
    band = _band_height(source)
    for first in range(0, rows.size, band):
        for at in range(0, count, WIDTH):
            least, nearest = lanes.load(out, 0, at), lanes.load(out, 1, at)
            for r in range(first, min(first + band, rows.size)):
                found = distances(source, rows[r], columns, at, WIDTH) - radii[r]
                nearer = least > found
                least = lanes.where(nearer, found, least)
                nearest = lanes.where(nearer, before + r, nearest)
            lanes.store(out, 0, at, least, WIDTH)
            lanes.store(out, 1, at, nearest, WIDTH)
