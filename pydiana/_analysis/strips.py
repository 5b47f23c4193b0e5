"""Passes over all distances that hold only a narrow strip of the matrix at a time."""

from collections.abc import Callable
from typing import TypeVar

from pydiana._dissimilarity import Distances, Source, as_columns, distances, tile_width
from pydiana._runtime import (
    WIDTH,
    Doubles,
    Indices,
    inlined,
    kernel,
    lanes,
    progress_bar,
    thread_map,
)

Found = TypeVar("Found")
_TASK_CELLS = 2**27  # distances times features: some tens of milliseconds
_STRIP_CELLS = 2**19
_LEAST_COLUMNS = 128  # with fewer, fetching wide rows from memory takes longer than using them
_BAND_CELLS = 2**14


def strip_width(source: Source, rows: int, height: int) -> int:
    """Return the columns for one task that passes `rows` over them and keeps `height` lines."""
    p = source.points.shape[1]
    most = min(max(_TASK_CELLS // (rows * (p + 8)), _LEAST_COLUMNS), _STRIP_CELLS // (height + p))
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


@inlined
def _band_height(source: Source) -> int:
    """Return how many rows stay in the second-level cache while a strip passes over them."""
    return 8 + _BAND_CELLS // (source.points.shape[1] + 1)


@kernel
def add_to_clusters(
    source: Source, rows: Indices, paths: Indices, columns: Doubles, count: int, sums: Doubles
) -> None:
    """Add each row's distances to the lines of `sums` that its path lists.

    Rows are added in the order given. Ascending, that is R's plain sum.
    """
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


@kernel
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
    width, band = tile_width(source), _band_height(source)
    for last in range(start + count - 2, -1, -band):  # leftwards, so heights only ever rise
        for tile in range(0, count, width):
            stop = min(tile + width, count)
            for leaf in range(last, max(last - band, -1), -1):
                line = 2 * cells[leaf]
                for at in range(max(tile, leaf + 1 - start), stop, WIDTH):
                    left = stop - at
                    found = distances(source, order[leaf], columns, at, left)
                    least, most = lanes.load(extremes, line, at), lanes.load(extremes, line + 1, at)
                    lanes.store(extremes, line, at, lanes.where(least > found, found, least), left)
                    lanes.store(extremes, line + 1, at, lanes.larger(found, most), left)
                    x, y = found * scale - 1.0, lanes.larger(lanes.load(totals, 0, at), gaps[leaf])
                    lanes.store(totals, 0, at, y, left)
                    for k, term in enumerate((x, y, x * x, y * y, x * y), 1):
                        lanes.store(totals, k, at, lanes.load(totals, k, at) + term, left)


@kernel
def find_nearest(
    source: Source, rows: Indices, radii: Doubles, columns: Doubles, count: int, out: Doubles
) -> None:
    """Lower ``out[0]`` to each column's least distance less radius; note its row in ``out[1]``.

    That is the first such place in `rows`. Undefined distances are passed over.
    """
    band = _band_height(source)
    for first in range(0, rows.size, band):
        for at in range(0, count, WIDTH):
            least, nearest = lanes.load(out, 0, at), lanes.load(out, 1, at)
            for r in range(first, min(first + band, rows.size)):
                found = distances(source, rows[r], columns, at, WIDTH) - radii[r]
                nearer = least > found
                least, nearest = lanes.where(nearer, found, least), lanes.where(nearer, r, nearest)
            lanes.store(out, 0, at, least, WIDTH)
            lanes.store(out, 1, at, nearest, WIDTH)
