"""The tables that an implementation is tried on. Small ones come first, as they fail fastest."""

from collections.abc import Callable, Iterable, Iterator
from itertools import cycle

import numpy as np
from numpy.random import Generator

from pydiana._runtime import Doubles

Family = Callable[[Generator, int, int], np.ndarray]


def _blobs(rng: Generator, n: int, p: int) -> Doubles:
    return rng.normal(0, 5, (4, p))[rng.integers(4, size=n)] + rng.normal(size=(n, p))


def _grid(rng: Generator, n: int, p: int) -> np.ndarray:
    return rng.permutation(np.column_stack(divmod(np.arange(n), rng.integers(1, 5))))


_PLAIN: list[Family] = [
    lambda rng, n, p: rng.normal(size=(n, p)),
    _blobs,
    lambda rng, n, p: rng.lognormal(size=(n, p)),
    lambda rng, n, p: rng.random((n, p)) * 10.0 ** (rng.integers(-2, 3) + rng.random(p)),
    lambda rng, n, p: rng.normal(size=(n, 4 * p)),
]
_TIED: list[Family] = [
    lambda rng, n, p: rng.integers(0, 2 * n, (n, 1)),
    lambda rng, n, p: rng.integers(1, 6, (n, p)),
    lambda rng, n, p: rng.integers(0, 2, (n, p + 2)),
    _grid,
    lambda rng, n, p: rng.normal(size=(1 + n // 3, p))[rng.integers(1 + n // 3, size=n)],
    lambda rng, n, p: np.eye(n + 1)[rng.integers(n, size=n)],
]
# Of the families tried, tenths and grids most often give another tree under other rounding.
_DELICATE: list[Family] = [
    lambda rng, n, p: _grid(rng, n, p) / 10,
    lambda rng, n, p: rng.integers(0, n // 2, (n, 1)) / 10,
    lambda rng, n, p: _grid(rng, n, p) * 0.7,
    lambda rng, n, p: rng.integers(0, 3, (n, 4 * p)) / 10,
]
# Random tables seldom hang on these ways of rounding, so each has one of its own, in tenths.
_PINNED = {
    "a reciprocal in place of a division": [[2], [2], [0], [1], [2]],
    "the seed chosen by its mean, not its sum": [[1, 1], [2, 0], [0, 1], [1, 0], [2, 1], [0, 0]],
    "a sum in the order of arrival": [[x] for x in (7, 3, 0, 2, 6, 1, 12, 4, 9, 10, 5, 11, 8)],
    "pairwise sums": [[x] for x in (4, 0, 4, 4, 3, 1, 4, 0, 1, 2, 0, 0, 3)],
}


def plain_tables(rng: Generator, max_rows: int) -> Iterator[Doubles]:
    """Yield continuous data, where rounding and ties decide nothing."""
    yield from _tables(rng, _PLAIN, np.repeat([2, 3, 4, 5, 7], 4))
    sizes = [*np.repeat([9, 12, 15, 18, 22, 27], 7), 33, 40, max_rows]
    yield from _tables(rng, _PLAIN, np.minimum(sizes, max_rows), fewest_columns=2)


def tied_tables(rng: Generator, max_rows: int) -> Iterator[Doubles]:
    """Yield ratings, grids, and binary, one-hot and repeated rows."""
    yield from (np.ones((n, 2)) for n in (2, 3))
    sizes = [*np.repeat([3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24], 6), 32, 40]
    yield from _tables(rng, _TIED, np.minimum(sizes, max_rows))


def delicate_tables(rng: Generator) -> Iterator[Doubles]:
    """Yield tables with ties that the last bit of a sum decides."""
    yield from (np.array(rows) / 10 for rows in _PINNED.values())
    yield from _tables(rng, _DELICATE, np.repeat(np.arange(6, 19), 12))


def telling_tables(rng: Generator, tied: bool) -> Iterator[Doubles]:
    """Yield more tables, enough to tell the known mistakes apart."""
    if tied:
        return _tables(rng, _TIED[:1], [4, 5, 6, 7] * 10)
    return _tables(rng, _PLAIN[:3], range(7, 23), fewest_columns=2)


def small_tables(rng: Generator, n: int, count: int) -> Iterator[Doubles]:
    """Yield tables of n rows of small whole numbers, the simplest first."""
    for columns, limit in ((1, 2 * n), (1, 20), (2, 4), (2, 10)):
        yield from rng.integers(limit, size=(count // 4, n, columns)).astype(float)


def looks_like_distances(table: Doubles) -> bool:
    """Such a table is no fair test, as scipy and others rightly query it."""
    return np.array_equal(table, table.T) and not table.diagonal().any()


def _tables(
    rng: Generator, families: list[Family], sizes: Iterable[int], fewest_columns: int = 1
) -> Iterator[Doubles]:
    for n, family in zip(sizes, cycle(families), strict=False):
        table = np.array(family(rng, int(n), int(rng.integers(fewest_columns, 6))), float)
        if not looks_like_distances(table):
            yield table
