"""Exact nearest neighbours: by a k-d tree, by matrix products, or for any metric pair by pair."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from pydiana._dissimilarity import Distances, product_bounds, quickest_sketch, sketch_of
from pydiana._dissimilarity import formulas as f
from pydiana._runtime import Doubles, Indices, inlined, kernel, lanes, read_only, thread_map

_BLOCK = 1024  # rows on each side of one task
_STRIP = 256  # rows of one product, which then stays in the cache
_WIDE = 256  # columns from which the products outweigh all else
_RUN = 32  # bounds that are rejected together, in vector instructions
_QUERIES = 2048  # in one call of the k-d tree, which Ctrl-C has to wait for
_CELLS = 2**20  # distances that one task holds
_POWERS = {f.MANHATTAN: 1, f.MAXIMUM: np.inf}  # Minkowski's, for the k-d tree


def neighbours_among(
    among: Distances, k: int, n_jobs: int | None, gaps: Any = None
) -> tuple[Doubles, Indices]:
    """Do as `nearest_neighbours` for any metric. `gaps` marks any missing values."""
    sketch = sketch_of(among.source)
    formula, points, _, _ = sketch.source if sketch else among.source
    if formula == f.EUCLIDEAN:
        return nearest_neighbours(points, k, n_jobs)
    if formula == f.ANGLE:
        chords, found = nearest_neighbours(points, k, n_jobs)
        return chords**2 / 2, found
    if formula in _POWERS and gaps is None and points.shape[1] <= 4:
        return _by_tree(points, k, n_jobs, _POWERS[formula])
    if formula == f.LAID_OUT and (sketch := quickest_sketch(among.source)):
        among = replace(among, source=sketch.source)
    return _by_pairs(among, k, n_jobs, gaps)


def nearest_neighbours(X: Doubles, k: int, n_jobs: int | None) -> tuple[Doubles, Indices]:
    """Return the distances and numbers of the k rows nearest to each row, itself left out."""
    return _by_tree(X, k, n_jobs) if _tree_pays(X) else _by_products(X, k, n_jobs)


def _by_pairs(among: Distances, k: int, n_jobs: int | None, gaps: Any) -> tuple[Doubles, Indices]:
    n = among.n
    everyone, step = np.arange(n), max(64, _CELLS // n)
    best, found = np.full((n, k), np.inf), np.zeros((n, k), np.intp)
    if gaps is not None:
        # A row with few values is near to everything, and would be everyone's neighbour. So the
        # columns that a neighbour lacks count as they would between two random rows.
        gaps, some = gaps.astype(np.float32), everyone[:: 1 + n // 100]
        sample = among.block(some, some)
        typical = sample[np.isfinite(sample)].mean()
        lacking = gaps.sum(axis=1)
        shares = typical / (gaps.shape[1] - lacking).clip(1)

    def search(start: int) -> None:
        rows = slice(start, start + step)
        block = among.block(everyone[rows], everyone)
        if gaps is not None:
            block += shares[rows, None] * (np.tile(lacking, (len(block), 1)) - gaps[rows] @ gaps.T)
        _keep_nearest(block, start, best, found)

    thread_map(search, range(0, n, step), n_jobs)
    if len(lonely := np.flatnonzero(np.isinf(best[:, 0]))):
        raise among.fault(int(lonely[0]))
    # A row that can be compared with fewer than k others links to itself, which is no edge.
    short = np.isinf(best)
    return np.where(short, best[:, :1], best).clip(0), np.where(short, everyone[:, None], found)


@kernel
def _keep_nearest(block: Doubles, first: int, best: Doubles, found: Indices) -> None:
    for i in range(first, first + len(block)):
        line, limit = block[i - first], np.inf
        for j in range(len(line)):
            if line[j] < limit and j != i:
                limit = _offer(best, found, i, j, line[j])


def _by_tree(X: Doubles, k: int, n_jobs: int | None, power: float = 2) -> tuple[Doubles, Indices]:
    tree = KDTree(X, leafsize=16, balanced_tree=False, compact_nodes=False)
    order = tree.indices  # neighbouring queries visit the same leaves
    lengths, found = np.empty((len(X), k)), np.empty((len(X), k), np.intp)

    def search(start: int) -> None:
        some = slice(start, start + _QUERIES)
        lengths[some], found[some] = tree.query(X.take(order[some], 0), range(2, k + 2), p=power)

    thread_map(search, range(0, len(X), _QUERIES), n_jobs)
    place = np.empty_like(order)
    place[order] = np.arange(len(X))
    return lengths.take(place, axis=0), found.take(place, axis=0)


def _tree_pays(X: Doubles) -> bool:
    """A tree prunes well once the rows far outnumber the corners of the space that they fill."""
    n, width = X.shape
    if width <= 4 or n < 15_000 or width > 32:
        return width <= 4
    # In m dimensions, eight times the neighbours lie within 8^(1/m) times the distance.
    near, far = np.median(_by_products(X[:: n // 1000], 16, 1)[0][:, [1, 15]], axis=0)
    return bool(np.log(far) - np.log(near) > np.log(8) / (np.log2(n) - 9.5)) if near else True


def _by_products(X: Doubles, k: int, n_jobs: int | None) -> tuple[Doubles, Indices]:
    """Compare all pairs by a float32 lower bound, and measure in float64 the few that pass."""
    X, (n, width) = read_only(X), X.shape
    left, slack, unit = products = product_bounds(X)
    right = products.right()
    best, found = np.full((n, k), np.inf), np.zeros((n, k), np.intp)
    limits = np.full(n, np.inf, np.float32)

    def within(start: int) -> None:
        block = slice(start, start + _BLOCK)
        if width < _WIDE:
            bounds = left[block] @ right[block].T
        else:  # BLAS does half the work for a matrix times its own transpose
            points, own = left[block, :width], left[block, width]
            bounds = -2 * (points @ points.T) + own + own[:, None]
        if len(bounds) > k:  # upper bounds give each row a limit before anything is measured
            upper = bounds + 2 * slack[block]
            upper.partition(k)
            limits[block] = upper[:, k] + 2 * slack[block]
        _sift(bounds, start, start, X, unit**2, limits, best, found)

    def between(starts: tuple[int, int]) -> None:
        rows, columns = starts
        strips, others = range(rows, rows + _BLOCK, _STRIP), right[columns : columns + _BLOCK].T

        def product(row: int) -> NDArray[np.float32]:
            return left[row : row + _STRIP] @ others

        # With up to three blocks a turn has one pair, so threads share its products instead.
        shared = width >= _WIDE and n <= 3 * _BLOCK
        products = thread_map(product, strips, n_jobs) if shared else map(product, strips)
        for row, bounds in zip(strips, products, strict=True):
            _sift(bounds, row, columns, X, unit**2, limits, best, found)

    starts = range(0, n, _BLOCK)
    thread_map(within, starts, n_jobs)
    # The pairs of blocks in one turn share no rows, so threads never write to the same place.
    for turn in range(len(starts)):
        pairs = [(start, starts[turn - block]) for block, start in enumerate(starts)]
        thread_map(between, [(a, b) for a, b in pairs if a < b], n_jobs)
    return np.sqrt(best), found


@kernel
def _sift(
    bounds: NDArray[np.float32],
    row: int,
    column: int,
    X: Doubles,
    scale: float,
    limits: NDArray[np.float32],
    best: Doubles,
    found: Indices,
) -> None:
    """Offer to both of its rows each pair whose bound is within the limit of either."""
    size = bounds.shape[1]
    for i in range(row, row + len(bounds)):
        for start in range(0, size, _RUN):
            if start + _RUN <= size:
                passed = 0
                for step in range(_RUN):
                    at = np.uintp(start + step)  # unsigned: no check for counting from the end
                    limit = max(limits[i], limits[np.uintp(column) + at])
                    passed |= (bounds[i - row, at] <= limit) << step
            else:
                passed = (1 << (size - start)) - 1
            while passed:
                j = column + start + lanes.lowest_bit(passed)
                passed &= passed - 1
                if j > i:
                    square = _squared_distance(X, i, j)
                    limits[i] = min(limits[i], _offer(best, found, i, j, square) * scale)
                    limits[j] = min(limits[j], _offer(best, found, j, i, square) * scale)


@inlined
def _squared_distance(X: Doubles, i: int, j: int) -> float:
    a = b = c = d = 0.0  # four sums do not wait for each other
    x, y = X[i], X[j]
    for quad in range(len(x) // 4):
        f = 4 * quad
        a += (x[f] - y[f]) ** 2
        b += (x[f + 1] - y[f + 1]) ** 2
        c += (x[f + 2] - y[f + 2]) ** 2
        d += (x[f + 3] - y[f + 3]) ** 2
    for f in range(len(x) // 4 * 4, len(x)):
        a += (x[f] - y[f]) ** 2
    return (a + b) + (c + d)


@inlined
def _offer(best: Doubles, found: Indices, i: int, j: int, square: float) -> float:
    """Put j into the sorted neighbours of i if it is near enough; return the worst of them."""
    squares, rows = best[i], found[i]
    if square < squares[-1]:
        shifting = False
        for at in range(len(squares)):  # selects, where stopping early would be mispredicted
            old, row = squares[at], rows[at]
            shifting |= square < old
            squares[at], rows[at] = min(square, old), j if shifting else row
            square, j = max(square, old), row if shifting else j
    return squares[-1]
