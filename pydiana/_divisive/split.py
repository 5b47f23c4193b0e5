"""Split one cluster: settle its totals, grow the splinter group, and hand down two children."""

import numpy as np

from pydiana._dissimilarity import OBJECT, distances
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.rounding_filter import UNDECIDED, score_all
from pydiana._divisive.splinter import grow_splinter
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import EPSILON, atomics, inlined, lanes, pasted, subroutine

LARGEST_TOTAL = 1e307  # leaves room for the bounds
_LARGEST_EXACT_TOTAL = 2.0**52
_TOTALS_BATCH = 128
_EQUIDISTANT_FROM = 8  # members; fewer are rechecked as quickly as they are tested


@subroutine
def _clear(sums: w.Doubles, line: int, start: int, stop: int) -> None:
    for at in range(start, stop, lanes.WIDTH):
        lanes.store(sums, line, at, lanes.repeat(0.0), stop - at)


@pasted
def _sum_afresh(work: Workspace, me: int, start: int, stop: int) -> None:
    """Compute every member's total, taking each pair once."""
    sums, control = work.sums, work.control
    _clear(sums, w.TOTAL, start, stop)
    for first in range(start, stop, _TOTALS_BATCH):
        last = min(first + _TOTALS_BATCH, stop)
        for k in range(last - first):
            control[me, w.BATCH + k] = int(work.columns[OBJECT, first + k])
            work.job_results[me, 1 + k] = 0.0
        jobs.run(work, me, jobs.SWEEP, first, last, last - first, w.TOTAL)
        jobs.run(work, me, jobs.SWEEP_BOTH_WAYS, last, stop, last - first, w.TOTAL)
        for k in range(last - first):
            sums[w.TOTAL, first + k] += work.job_results[me, 1 + k]
            if not sums[w.TOTAL, first + k] < LARGEST_TOTAL:  # undefined, or an overflow
                atomics.exchange(control, 0, w.HALTED, 1)
        if atomics.read(control, 0, w.HALTED):
            return
        if stop - start == len(work.source.points):
            control[me, w.PAIRS] += (last - first) * (2 * stop - first - last - 1) // 2


@inlined
def _summing_error(work: Workspace, terms: int) -> float:
    """Bound a sum's error as a share of it. Unlike a sketch's, rough errors never cancel."""
    return terms * EPSILON + work.ratio * work.rough


@inlined
def _largest_total(work: Workspace, start: int, stop: int) -> float:
    """Bound the totals as if no term were negative."""
    size = stop - start
    return max(0.0, score_all(work.sums, start, stop, size, 0)) + 2 * size * work.deficit


@pasted
def _settle_totals(work: Workspace, me: int, start: int, stop: int) -> float:
    """Make the totals good enough to choose by, and return the largest."""
    sums, clusters, size = work.sums, work.clusters, stop - start
    top = _largest_total(work, start, stop)
    while True:
        error, tight = sums[w.ERROR, start], clusters[w.TIGHT, start]
        # Errors and the margin stay while sums shrink. Start again before rechecks become common.
        if not tight and work.margin * size * size > (top + error) / 16:
            tight, error = 1, np.inf
        sketching = work.source.formula != work.exact_formula and not tight
        clusters[w.TIGHT, start], work.control[me, w.SKETCHING] = tight, sketching
        if not error * size > top / 16 or atomics.read(work.control, 0, w.HALTED):
            return top
        _sum_afresh(work, me, start, stop)
        top = _largest_total(work, start, stop)
        exact = not sketching and top < _LARGEST_EXACT_TOTAL * work.grain
        sums[w.ERROR, start] = 0.0 if exact else _summing_error(work, size) * top


@inlined
def _all_duplicates(work: Workspace, start: int, stop: int) -> bool:
    objects, equal = work.columns[OBJECT], work.clusters[w.EQUAL]
    position = start + 1
    while position < stop and equal[int(objects[position])] == equal[int(objects[start])]:
        position += 1
    return position == stop


@subroutine
def _uneven_from(work: Workspace, start: int, stop: int, known: int) -> int:
    """Return the first member with a distance unlike the first, or else a number above them all.

    It is no member below `known`. Most clusters show it in their first few distances.
    """
    if work.source.formula != work.exact_formula:  # a sketch settles that more cheaply
        i = int(work.columns[OBJECT, start])
        found = distances(work.source, i, work.columns, start + 1, stop - start - 1)
        near = found >= lanes.largest(found) - 2 * w.margin_at(work, lanes.largest(found))
        if lanes.as_bits(near) & 3 != 3:
            return known
    common = np.inf
    for position in range(start, stop - 1):
        i = int(work.columns[OBJECT, position])
        for at in range(position + 1, stop if i >= known or position == start else 0, lanes.WIDTH):
            found = w.exact(work, i, at, stop - at)
            if common == np.inf:
                common = lanes.largest(lanes.where(lanes.first_lanes(1), found, -np.inf))
            unequal = lanes.as_bits((found != common) & lanes.first_lanes(stop - at))
            if unequal or atomics.read(work.control, 0, w.HALTED):
                return i
    return len(work.source.points)


@inlined
def _copy(to: w.Doubles, at: int, values: w.Doubles, start: int, count: int) -> None:
    """Copy within or between one-line tables. Ranges may overlap if the copy goes leftwards."""
    for k in range(0, count, lanes.WIDTH):
        lanes.store(to, 0, at + k, lanes.load(values, 0, start + k), count - k)


@subroutine
def _regroup(work: Workspace, start: int, stop: int) -> int:
    """Put the side with the lowest object first, keeping the order; return the other's start."""
    sums, edges = work.sums, work.clusters[w.SCRATCH, start:stop]
    count = 0  # edges are where one side's run of positions ends and the other's begins
    for at in range(start + 1, stop, lanes.WIDTH):
        changes = lanes.load(sums, w.MOVED, at) != lanes.load(sums, w.MOVED, at - 1)
        bits = lanes.as_bits(changes & lanes.first_lanes(stop - at))
        while bits:
            edges[count] = at + lanes.lowest_bit(bits)
            count += 1
            bits &= bits - 1
    edges[count] = stop
    middle, spare = edges[0], sums[w.SCORE : w.SCORE + 1]
    for line in range(len(work.columns) + 1 if count > 1 else 0):
        values = work.columns[line - 1 : line] if line else sums[w.TOTAL : w.TOTAL + 1]
        middle, aside = edges[0], start
        for run in range(count):
            length = edges[run + 1] - edges[run]
            if run % 2:
                _copy(values, middle, values, edges[run], length)
                middle += length
            else:
                _copy(spare, aside, values, edges[run], length)
                aside += length
        _copy(values, middle, spare, start, aside - start)
    return middle


@inlined
def _split_pair(work: Workspace, me: int, start: int) -> int:
    """Both sums are the one distance, so the first member is the seed."""
    clusters, i = work.clusters, int(work.columns[OBJECT, start])
    lanes.store(work.sums, w.HEIGHT, start, w.exact(work, i, start + 1, np.intp(1)), 1)
    clusters[w.SEED, start], clusters[w.DEPTH, start] = i, clusters[w.LEVEL, start]
    clusters[w.STOP, start], clusters[w.STOP, start + 1] = start + 1, start + 2
    work.control[me, w.PAIRS] += 1
    return start + 1


@pasted
def split(work: Workspace, me: int, start: int) -> int:
    """Split the cluster at `start`, and return where its right child starts.

    A cluster with no distance above 0 is taken apart at once, and its end is returned.
    """
    sums, clusters = work.sums, work.clusters
    stop, depth = clusters[w.STOP, start], clusters[w.LEVEL, start]
    size, top = stop - start, 0.0
    _clear(sums, w.SPLINTER, start, stop)
    _clear(sums, w.MOVED, start, stop)
    if not depth or (size > 2 and not _all_duplicates(work, start, stop)):  # the root finds faults
        top = _settle_totals(work, me, start, stop)
    if atomics.read(work.control, 0, w.HALTED):
        return stop
    if size == 2:
        return _split_pair(work, me, start)
    if top == 0:  # every tie goes to the lowest number, and no gain is positive
        for gap in range(start, stop - 1):
            clusters[w.SEED, gap] = int(work.columns[OBJECT, gap])
            clusters[w.DEPTH, gap] = depth + gap - start
        work.control[me, w.PAIRS] += size * (size - 1) // 2
        return stop

    error, tight = sums[w.ERROR, start], clusters[w.TIGHT, start]
    exact, margin = work.grain > 0 and error == 0, 0.0 if tight else work.margin
    uneven = clusters[w.UNEVEN_FROM, start]
    if size >= _EQUIDISTANT_FROM and not exact and uneven < len(work.source.points):
        uneven = clusters[w.UNEVEN_FROM, start] = _uneven_from(work, start, stop, uneven)
    top += error + size * margin + work.ratio * (top + error)
    work.job_results[me, 0] = 0.0
    any_order = work.has_near_duplicates and not tight
    while True:
        seed = grow_splinter(work, me, start, stop, top, margin, any_order)
        if seed != UNDECIDED:
            break
        _clear(sums, w.SPLINTER, start, stop)
        _clear(sums, w.MOVED, start, stop)
        any_order = False
    if atomics.read(work.control, 0, w.HALTED):
        return stop
    for at in range(start, stop, lanes.WIDTH):
        to_splinter = lanes.load(sums, w.SPLINTER, at)
        to_rest = lanes.load(sums, w.TOTAL, at) - to_splinter
        inherited = lanes.where(lanes.load(sums, w.MOVED, at) > 0.0, to_splinter, to_rest)
        lanes.store(sums, w.TOTAL, at, inherited, stop - at)
    splinter_first = sums[w.MOVED, start] > 0
    middle = _regroup(work, start, stop)

    moved = middle - start if splinter_first else stop - middle
    splinter_error = 0.0 if exact else _summing_error(work, moved + 1) * top
    sums[w.ERROR, start] = splinter_error + (0.0 if splinter_first else error)
    sums[w.ERROR, middle] = splinter_error + (error if splinter_first else 0.0)
    clusters[w.STOP, start], clusters[w.STOP, middle] = middle, stop
    clusters[w.LEVEL, start] = clusters[w.LEVEL, middle] = depth + 1
    clusters[w.UNEVEN_FROM, middle], clusters[w.TIGHT, middle] = uneven, tight
    clusters[w.SEED, middle - 1], clusters[w.DEPTH, middle - 1] = seed, depth
    sums[w.HEIGHT, middle - 1] = work.job_results[me, 0]
    return middle
