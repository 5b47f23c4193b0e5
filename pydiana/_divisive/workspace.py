"""The arrays that all threads of one fit share.

A cluster is a range of positions, holding its members in ascending order. A split regroups its
range in place, left child first, so threads on different clusters never write the same cell
and the positions end as the leaf order.
"""

import mmap
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import types

from pydiana._dissimilarity import Source, aligned_zeros, as_columns, by_blocks, distances, formulas
from pydiana._divisive.plan import Plan
from pydiana._runtime import WIDTH, Doubles, Indices, Lanes, Linked, atomics, inlined

# Lines of `sums`, by position.
TOTAL = 0  # running sum of distances to the whole cluster
SPLINTER = 1  # running sum of distances to the splinter group
MOVED = 2  # infinity for members of the splinter group, else 0, so that subtracting bars them
SCORE = 3  # scratch
ERROR = 4  # at a cluster's first position: how far its totals may lie from the true sums
HEIGHT = 5  # by gap
LEADING = 6  # in a mass tie: the leader's distances
TERM = 7  # the same, by their turn in its two sums
BEFORE = 8  # by turn: the sum of the earlier terms

# Lines of `clusters`, by position.
STOP = 0  # at a cluster's first position: where it ends
LEVEL = 1  # likewise: the number of splits above it
UNEVEN_FROM = 2  # likewise: members below this object have one and the same distance to all
TIGHT = 3  # likewise: 1 if they are too small for the margin, so that sweeps take exact ones
SCRATCH = 4
ORIGIN = 5  # in a shortlist: the position that was copied
SEED = 6  # by gap
DEPTH = 7  # by gap
EQUAL = 8  # by object: the lowest of its duplicates
NEAR = 9  # by object: the lowest of its near duplicates
PASSED_OVER = 10  # by object: 1 + the level at which a near duplicate moved, maybe in its place
QUEUE = 11  # the clusters that wait for a thread
PENDING = 12  # the candidates that are still to be rechecked
LISTED_AT = 13  # by object: where one of its duplicates was last among the candidates
LEADER = 14  # by object: 1 + the object whose distances it shares but for a few, or 0
EXCEPTIONS = 15  # by object: how many lines of `exceptions` those few fill
TURN = 16  # by object: its turn in the leader's sums
SUMMED = 17  # by turn: the object
AHEAD = 18  # from a cluster's first position on: whose distances each line of `ahead` holds
STRETCH_END = 19  # by turn: the next one whose rounding depends on the sum

# Line 0 of `control` is common; thread `me` has line `me`. Busy cells lie 64 bytes apart.
LOCK = 0
WAITING, UNFINISHED, HALTED = 1, 2, 16  # common
GATHERABLE = 24  # common: the distances that may still be gathered before the fit halts
UNCLAIMED, DONE, BACK = 8, 9, 10  # chunks of the thread's open job
JOB, FIRST, LAST, CHUNK, COUNT, LINE = range(24, 30)  # what that job is
PAIRS = 30  # the thread's progress
ALLOWANCE = 31  # the distances that it may still take in rechecks before it halts the fit
SKETCHING = 32  # 1 while its sweeps take the sketch's distances
WASTED = 33  # the distances that it spent in vain on looking for followers
AT_WIDEST = 34  # 1 if its last chunk came up to the largest distance that was known
BATCH = 40  # from here on, the objects whose distances the job takes

BATCH_LIMIT = 512
_MAPPED_FROM = 2**16  # doubles
_MOST_AHEAD, _MOST_AHEAD_IN_ALL = 512, 2**24  # 128 MB
_MOST_EXCEPTIONS, _MOST_EXCEPTIONS_IN_ALL = 256, 2**22  # 64 MB


class Workspace(NamedTuple):
    source: Source  # a sketch, where the exact distances have one
    exact_formula: int
    exact_points: Doubles
    exact_parameters: Doubles
    exact_stored: Doubles
    exact_from: int  # the line of `columns` at which the exact ones start
    columns: Doubles  # the sketch's, and below them any others that the exact distances need
    sums: Doubles
    clusters: Indices
    control: Indices
    job_results: Doubles  # per thread: its job's largest distance and row sums; its chunk's sums
    exceptions: Doubles  # by object: where it differs from its leader, as lines of object, distance
    ahead: Doubles  # by position: the distances from likely movers, if the rows are wide
    shortlist_limit: int  # each thread has this many spare positions after the n real ones
    grain: float  # every exact distance is a multiple of it, unless it is 0
    deficit: float  # no distance lies further below 0
    margin: float  # how far a sketch, or exchanging near duplicates, can move a distance
    has_near_duplicates: bool
    ratio: float  # this and the rest are as in `Plan`
    ceiling: float
    rough: bool
    stored_apart: int


_DOUBLES, _INDICES, _WHOLE, _REAL = (
    types.float64[:, ::1],
    types.intp[:, ::1],
    types.intp,
    types.float64,
)
_TABLES = _DOUBLES, _DOUBLES, _INDICES, _INDICES, _DOUBLES, _DOUBLES, _DOUBLES
_BOUNDS = _WHOLE, _REAL, _REAL, _REAL, types.boolean, _REAL, _REAL, types.boolean, _WHOLE
_TYPE = types.NamedTuple(
    (formulas.SOURCE_TYPE, *formulas.SOURCE_TYPE, _WHOLE, *_TABLES, *_BOUNDS), Workspace
)


def linked(function: Callable[..., float]) -> Linked:
    """Compile apart a function of a workspace and whole numbers. Call it as `Linked` says."""
    wholes = [_WHOLE] * (function.__code__.co_argcount - 1)
    return Linked(function, _REAL(_TYPE, *wholes), allocates=False)


@inlined
def exact_distances(work: Workspace) -> tuple[Source, Doubles]:
    """Return the source and the columns that give R's own distances."""
    source = Source(work.exact_formula, work.exact_points, work.exact_parameters, work.exact_stored)
    return source, work.columns[work.exact_from :]


@inlined
def margin_at(work: Workspace, distance: float) -> float:
    """Bound the error of a swept distance of this size."""
    return work.margin + work.ratio * distance


@inlined
def exact(work: Workspace, i: int, start: int, count: int) -> Lanes:
    """Return R's distances from object i to sixteen positions."""
    source, columns = exact_distances(work)
    if source.formula < 0 and atomics.add(work.control, 0, GATHERABLE, -min(count, WIDTH)) < 0:
        atomics.exchange(work.control, 0, HALTED, 1)
    return distances(source, i, columns, start, count)


def reserve(lines: int, length: int) -> Doubles:
    """Return a table that takes memory only where it is written."""
    if lines * length < _MAPPED_FROM:
        return np.empty((lines, length))
    return np.frombuffer(mmap.mmap(-1, 8 * lines * length)).reshape(lines, length)


def make_workspace(plan: Plan, threads: int, allowance: int = 2**62) -> Workspace:
    """Allocate the workspace, with the root cluster waiting and its totals unknown."""
    swept, source, (equal, near, margin, _) = plan[:3]
    objects = np.arange(n := len(source.points))
    points, exact_from = swept.points, 0
    if source.formula >= 0 and source.points is not points:
        points, exact_from = np.column_stack((points, objects, source.points)), 1 + points.shape[1]
    shortlist_limit = min(n // 256 * 16, 8192)
    columns = as_columns(points, objects, threads * shortlist_limit)
    sums = aligned_zeros(BEFORE + 1, columns.shape[1])
    clusters = np.zeros((STRETCH_END + 1, columns.shape[1]), np.intp)
    control = np.zeros((threads + 1, BATCH + BATCH_LIMIT), np.intp)
    sums[ERROR, 0], clusters[STOP, 0], clusters[EQUAL, :n] = np.inf, n, equal
    if near is not None:
        clusters[NEAR, :n] = near
    control[0, WAITING] = control[0, UNFINISHED] = 1
    control[:, ALLOWANCE], control[0, GATHERABLE] = allowance, n * (n // 16 + 64)
    exceptions = min(n // 8, _MOST_EXCEPTIONS, _MOST_EXCEPTIONS_IN_ALL // n)
    ahead = min(_MOST_AHEAD, _MOST_AHEAD_IN_ALL // n) if by_blocks(swept) else 0
    return Workspace(
        swept,
        source.formula,
        source.points,
        source.parameters,
        source.stored,
        exact_from,
        columns,
        sums,
        clusters,
        control,
        np.zeros((threads + 1, 1 + 2 * BATCH_LIMIT)),
        reserve(2 * exceptions, n),
        reserve(ahead, columns.shape[1]),
        shortlist_limit,
        plan.grain,
        plan.deficit,
        margin,
        near is not None,
        plan.ratio,
        plan.ceiling,
        plan.rough,
        plan.stored_apart,
    )
