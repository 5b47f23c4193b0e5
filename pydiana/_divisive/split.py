"""Split one cluster: settle its totals, grow the splinter group, and hand down two children."""

import numpy as np

from pydiana._dissimilarity import OBJECT, distances
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.rounding_filter import EPSILON, score_all
from pydiana._divisive.splinter import grow_splinter
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, lanes, subroutine

LARGEST_TOTAL = 1e307  # leaves room for the bounds
_LARGEST_EXACT_TOTAL = 2.0**52
_TOTALS_BATCH = 128
_EQUIDISTANT_FROM = 8  # members; fewer are rechecked as quickly as they are tested


@subroutine
def _clear(state: w.Doubles, line: int, start: int, stop: int) -> None:
    for at in range(start, stop, lanes.WIDTH):
        lanes.store(state, line, at, lanes.repeat(0.0), stop - at)


@subroutine
def _sum_afresh(work: Workspace, me: int, start: int, stop: int) -> None:
    """Compute every member's total, taking each pair once."""
    state, board = work.state, work.board
    _clear(state, w.TOTAL, start, stop)
    for first in range(start, stop, _TOTALS_BATCH):
        last = min(first + _TOTALS_BATCH, stop)
        for k in range(last - first):
            board[me, w.BATCH + k] = int(work.columns[OBJECT, first + k])
            work.results[me, 1 + k] = 0.0
        jobs.run(work, me, jobs.SWEEP, first, last, last - first, w.TOTAL)
        jobs.run(work, me, jobs.SWEEP_BOTH_WAYS, last, stop, last - first, w.TOTAL)
        for k in range(last - first):
            state[w.TOTAL, first + k] += work.results[me, 1 + k]
            if not state[w.TOTAL, first + k] < LARGEST_TOTAL:  # undefined, or an overflow
                atomics.exchange(board, 0, w.HALTED, 1)
        if atomics.read(board, 0, w.HALTED):
            return
        if stop - start == len(work.source.points):
            board[me, w.PAIRS] += (last - first) * (2 * stop - first - last - 1) // 2


@inlined
def _all_twins(work: Workspace, start: int, stop: int) -> bool:
    objects, twins = work.columns[OBJECT], work.ledger[w.TWIN]
    position = start + 1
    while position < stop and twins[int(objects[position])] == twins[int(objects[start])]:
        position += 1
    return position == stop


@subroutine
def _equidistant(work: Workspace, start: int, stop: int) -> bool:
    """Say whether all distances are equal. Most clusters fail on the first few."""
    common = np.inf
    for position in range(start, stop - 1):
        i = int(work.columns[OBJECT, position])
        for at in range(position + 1, stop, lanes.WIDTH):
            found = distances(work.source, i, work.columns, at, stop - at)
            if common == np.inf:
                common = lanes.largest(lanes.where(lanes.first_lanes(1), found, -np.inf))
            unequal = lanes.as_bits((found != common) & lanes.first_lanes(stop - at))
            if unequal or atomics.read(work.board, 0, w.HALTED):
                return False
    return True


@inlined
def _copy(to: w.Doubles, at: int, values: w.Doubles, start: int, count: int) -> None:
    """Copy within or between one-line tables. Ranges may overlap if the copy goes leftwards."""
    for k in range(0, count, lanes.WIDTH):
        lanes.store(to, 0, at + k, lanes.load(values, 0, start + k), count - k)


@subroutine
def _regroup(work: Workspace, start: int, stop: int) -> int:
    """Put the side with the lowest object first, keeping the order; return the other's start."""
    state, edges = work.state, work.ledger[w.LIST, start:stop]
    count = 0  # edges are where one side's run of positions ends and the other's begins
    for at in range(start + 1, stop, lanes.WIDTH):
        changes = lanes.load(state, w.MOVED, at) != lanes.load(state, w.MOVED, at - 1)
        bits = lanes.as_bits(changes & lanes.first_lanes(stop - at))
        while bits:
            edges[count] = at + lanes.lowest_bit(bits)
            count += 1
            bits &= bits - 1
    edges[count] = stop
    middle, spare = edges[0], state[w.SCORE : w.SCORE + 1]
    for line in range(len(work.columns) + 1 if count > 1 else 0):
        values = work.columns[line - 1 : line] if line else state[w.TOTAL : w.TOTAL + 1]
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


@subroutine
def split(work: Workspace, me: int, start: int) -> int:
    """Split the cluster at `start`, and return where its right child starts.

    A cluster with no distance above 0 is taken apart at once, and its end is returned.
    """
    state, ledger = work.state, work.ledger
    stop, depth, error = ledger[w.STOP, start], ledger[w.LEVEL, start], state[w.ERROR, start]
    size, top = stop - start, 0.0
    _clear(state, w.SPLINTER, start, stop)
    _clear(state, w.MOVED, start, stop)
    if not depth or not _all_twins(work, start, stop):
        top = score_all(state, start, stop, size, 0) + 2 * size * work.deficit
        top = max(top, size * work.deficit)
        # Inherited errors stay while sums shrink. Start again before rechecks become common.
        if error * size > top / 16:
            _sum_afresh(work, me, start, stop)
            top = score_all(state, start, stop, size, 0) + 2 * size * work.deficit
            exact = work.whole and top < _LARGEST_EXACT_TOTAL
            error = state[w.ERROR, start] = 0.0 if exact else size * EPSILON * top
    if atomics.read(work.board, 0, w.HALTED):
        return stop
    if top == 0:  # every tie goes to the lowest number, and no gain is positive
        for gap in range(start, stop - 1):
            ledger[w.SEED, gap] = int(work.columns[OBJECT, gap])
            ledger[w.DEPTH, gap] = depth + gap - start
        work.board[me, w.PAIRS] += size * (size - 1) // 2
        return stop

    exact = work.whole and error == 0
    equidistant = ledger[w.EQUIDISTANT, start] or (
        size >= _EQUIDISTANT_FROM and not exact and _equidistant(work, start, stop)
    )
    ledger[w.EQUIDISTANT, start] = equidistant
    top += error
    work.results[me, 0] = 0.0
    seed = grow_splinter(work, me, start, stop, top)
    if atomics.read(work.board, 0, w.HALTED):
        return stop
    for at in range(start, stop, lanes.WIDTH):
        to_splinter = lanes.load(state, w.SPLINTER, at)
        to_rest = lanes.load(state, w.TOTAL, at) - to_splinter
        inherited = lanes.where(lanes.load(state, w.MOVED, at) > 0.0, to_splinter, to_rest)
        lanes.store(state, w.TOTAL, at, inherited, stop - at)
    splinter_first = state[w.MOVED, start] > 0
    middle = _regroup(work, start, stop)

    moved = middle - start if splinter_first else stop - middle
    splinter_error = 0.0 if exact else (moved + 1) * EPSILON * top
    state[w.ERROR, start] = splinter_error + (0.0 if splinter_first else error)
    state[w.ERROR, middle] = splinter_error + (error if splinter_first else 0.0)
    ledger[w.STOP, start], ledger[w.STOP, middle] = middle, stop
    ledger[w.LEVEL, start] = ledger[w.LEVEL, middle] = depth + 1
    ledger[w.EQUIDISTANT, middle] = equidistant
    ledger[w.SEED, middle - 1], ledger[w.DEPTH, middle - 1] = seed, depth
    state[w.HEIGHT, middle - 1] = work.results[me, 0]
    return middle
