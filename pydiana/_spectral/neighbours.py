"""Exact nearest neighbours: a k-d tree in few dimensions, matrix products in many."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray
from scipy.spatial import KDTree

from pydiana._runtime.jit import inlined, kernel
from pydiana._runtime.threads import thread_count, thread_map
from pydiana._spectral.features import Floats, Indices

_BLOCK = 1024  # rows on each side of one task
_STRIP = 128  # rows of one product, which then stays in the cache
_RUN = 32  # bounds that are rejected together, in vector instructions


def nearest_neighbours(X: Floats, k: int, n_jobs: int | None) -> tuple[Floats, Indices]:
    """Return the distances and numbers of the k rows nearest to each row, itself left out."""
    n, width = X.shape
    # A tree prunes little until there are many more rows than corners of the space.
    if width > 15 or (width > 5 and n < 2 ** (width + 4)):
        return _by_products(X, k, n_jobs)
    tree = KDTree(X, leafsize=16, balanced_tree=False, compact_nodes=False)
    order = tree.indices  # neighbouring queries visit the same leaves
    workers = thread_count(n_jobs) if n > 2000 else 1
    lengths, found = tree.query(X.take(order, axis=0), k + 1, workers=workers)
    place = np.empty_like(order)
    place[order] = np.arange(n)
    return lengths.take(place, axis=0)[:, 1:].copy(), found.take(place, axis=0)[:, 1:].copy()


def _by_products(X: Floats, k: int, n_jobs: int | None) -> tuple[Floats, Indices]:
    """Compare all pairs by a float32 lower bound, and measure in float64 the few that pass."""
    n, width = X.shape
    centred = X - np.median(X[:: 1 + n // 16], axis=0)
    unit = 2.0 ** -np.frexp(max(centred.max(), -centred.min()))[1]  # float32 must not overflow
    centred *= unit
    # |x - y|² = |x|² + |y|² - 2 x·y. Shrinking the squares by the most that rounding and
    # underflow can add to the product makes it a lower bound.
    squares = np.einsum("ij,ij->i", centred, centred) * (1 - (width + 8) * 2.0**-22) - 1e-30
    ones = np.ones(n)
    left = np.vstack([centred.T, squares, ones], dtype=np.float32).T
    right = np.vstack([-2 * left.T[:width], ones, squares], dtype=np.float32)
    best, found = np.full((n, k), np.inf), np.zeros((n, k), np.intp)
    limits = np.full(n, np.inf, np.float32)

    def compare(blocks: tuple[int, int]) -> None:
        rows, columns = (_BLOCK * block for block in blocks)
        for row in range(rows, min(rows + _BLOCK, n), _STRIP):
            column = max(row, columns)
            bounds = left[row : row + _STRIP] @ right[:, column : columns + _BLOCK]
            _sift(bounds, row, column, X, unit * unit, limits, best, found)

    # The pairs of blocks in one round share no rows, so threads never write to the same place.
    count = -(-n // _BLOCK)
    for turn in range(count):
        pairs = [(block, (turn - block) % count) for block in range(count)]
        thread_map(compare, [(a, b) for a, b in pairs if a <= b], n_jobs)
    return np.sqrt(best), found


@kernel
def _sift(
    bounds: NDArray[np.float32],
    row: int,
    column: int,
    X: Floats,
    scale: float,
    limits: NDArray[np.float32],
    best: Floats,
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
                j = column + start + trailing_zeros(passed)
                passed &= passed - 1
                if j > i:
                    square = _squared_distance(X, i, j)
                    limits[i] = _offer(best, found, i, j, square) * scale
                    limits[j] = _offer(best, found, j, i, square) * scale


@inlined
def _squared_distance(X: Floats, i: int, j: int) -> float:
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
def _offer(best: Floats, found: Indices, i: int, j: int, square: float) -> float:
    """Put j into the sorted neighbours of i if it is near enough; return the worst of them."""
    at = last = best.shape[1] - 1
    if square < best[i, last]:
        while at > 0 and square < best[i, at - 1]:
            best[i, at], found[i, at] = best[i, at - 1], found[i, at - 1]
            at -= 1
        best[i, at], found[i, at] = square, j
    return best[i, last]
