"""Reduce a failing table to the smallest and simplest that fails in the same way."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from pydiana._runtime import Doubles
from pydiana._validation.inputs import looks_like_distances, small_tables
from pydiana._validation.trial import Subject, Trial

_MOST_CALLS, _MOST_TIMEOUTS = 3000, 6
_FRESH_ROWS, _FRESH_TABLES = 8, 200


def shrink(
    failing: Trial, subject: Subject, fails: Callable[[Trial], bool], rng: Generator
) -> Trial:
    """Remove rows, columns and digits while it `fails`, and try fresh tables with fewer rows.

    Removing alone gets stuck: a mistake that shows on four rows may not show on any four of these.
    """
    tried: set[tuple[object, ...]] = set()
    timeouts = 0

    def first_failing(tables: Iterator[Doubles]) -> Trial | None:
        nonlocal timeouts
        for table in tables:
            if len(tried) >= _MOST_CALLS or timeouts >= _MOST_TIMEOUTS:
                break
            if (key := (table.shape, table.tobytes())) in tried or _cost(table) >= _cost(
                failing.table
            ):
                continue
            tried.add(key)
            if looks_like_distances(table):
                continue
            trial = subject.trial(np.ascontiguousarray(table))
            timeouts += trial.failure == "time"
            if fails(trial):
                return trial
        return None

    for n in range(2, min(len(failing.table), _FRESH_ROWS) + 1):
        while smaller := first_failing(_fewer(failing.table)):
            failing = smaller
        if n <= len(failing.table):
            failing = first_failing(small_tables(rng, n, _FRESH_TABLES if n > 2 else 12)) or failing
    while smaller := first_failing(_fewer(failing.table)) or first_failing(_rounder(failing.table)):
        failing = smaller
    return failing


def _cost(table: Doubles) -> tuple[float, ...]:
    digits = sum(len(repr(value)) for value in table.ravel().tolist())
    return *table.shape, digits, np.abs(table).sum()


def _fewer(table: Doubles) -> Iterator[Doubles]:
    for axis, least in ((0, 2), (1, 1)):
        count = table.shape[axis]
        for run in sorted({max(1, count >> shift) for shift in range(1, 12)}, reverse=True):
            if count - run >= least:
                yield from (
                    np.delete(table, slice(at, at + run), axis) for at in range(0, count, run)
                )


def _rounder(table: Doubles) -> Iterator[Doubles]:
    """Adding 0 turns -0 into 0."""
    shifted = table - table.min(axis=0)
    for top in (0, 1, 2, 3, 4, 6, 9, 20, 50, 99, 999):
        yield np.rint(shifted * top / (shifted.max() or 1)) + 0
    yield from (table.round(decimals) + 0 for decimals in range(7))
    for at, value in islice(np.ndenumerate(table), 60):
        for simpler in (0, np.trunc(value / 2), np.trunc(value), np.trunc(value - np.sign(value))):
            changed = table.copy()
            changed[at] = simpler + 0
            yield changed
