"""Grow the splinter group of one cluster, one mover at a time and a batch per sweep."""

import numpy as np

from pydiana._dissimilarity import OBJECT, accumulate
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.look_ahead import add_mover
from pydiana._divisive.rounding_filter import (
    NOBODY,
    UNDECIDED,
    choose,
    list_at_least,
    order_matters,
    rounding_slack,
    score_all,
)
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, pasted, subroutine

_SHORTLIST_FROM = 1024  # members; a smaller cluster is swept after every move
_ALONE_UP_TO = 512  # positions, whose sweep takes less time than posting it as a job
_SAMPLE_RANK = 8
_LOWEST = float(np.finfo(np.float64).min)


@subroutine
def _shortlist(
    work: Workspace, me: int, start: int, stop: int, first: int, horizon: int
) -> tuple[int, float]:
    """Copy the likeliest movers to the spare positions from `first` on.

    Return where the copies end, and a running score that no other member can exceed while at
    most `horizon` have moved. A score is highest if the coming movers are at distance 0 from
    the member, which leaves its sums as they are now and changes only the divisors.
    """
    sums, size = work.sums, stop - start
    score_all(sums, start, stop, size, horizon)
    stride = min(size // 32, work.shortlist_limit // 2) // _SAMPLE_RANK
    leaders = work.job_results[me, 1 : 1 + _SAMPLE_RANK]  # the best of a sample, descending
    for rank in range(_SAMPLE_RANK):
        leaders[rank] = _LOWEST
    for position in range(start, stop, stride):
        score = sums[w.SCORE, position]
        if score > leaders[_SAMPLE_RANK - 1]:
            for rank in range(_SAMPLE_RANK):
                leaders[rank], score = max(leaders[rank], score), min(leaders[rank], score)
    rival = leaders[_SAMPLE_RANK - 1]

    listed = work.clusters[w.SCRATCH, start:stop]
    count = list_at_least(sums, start, stop, rival, listed)
    for k in range(work.shortlist_limit, count):
        rival = max(rival, sums[w.SCORE, listed[k]])
    count = min(count, work.shortlist_limit)
    for k in range(count):
        work.clusters[w.ORIGIN, first + k] = listed[k]
        for line in range(len(work.columns)):
            work.columns[line, first + k] = work.columns[line, listed[k]]
        for line in range(w.MOVED + 1):
            sums[line, first + k] = sums[line, listed[k]]
    return first + count, rival


@inlined
def _sweep(work: Workspace, me: int, start: int, stop: int, count: int) -> None:
    """Add the distances from the `count` newest movers to the splinter sums."""
    if stop - start > _ALONE_UP_TO or work.source.formula != work.exact_formula:
        jobs.run(work, me, jobs.SWEEP, start, stop, count, w.SPLINTER)
        return
    rows, sums = work.control[me, w.BATCH : w.BATCH + count], work.sums
    widest = accumulate(work.source, rows, work.columns, start, stop, sums, w.SPLINTER, sums[0, :0])
    work.job_results[me, 0] = max(work.job_results[me, 0], widest)


@pasted
def grow_splinter(
    work: Workspace, me: int, start: int, stop: int, top: float, margin: float, any_order: bool
) -> int:
    """Mark the splinter group as MOVED, sum the distances to it, and return its seed.

    With `any_order`, near duplicates move unchecked. If that turns out to matter, the answer is
    UNDECIDED.
    """
    sums, control = work.sums, work.control
    size, error = stop - start, sums[w.ERROR, start]
    seed, moved, batch_limit = NOBODY, int(np.intp(0)), 1  # a plain 0 would compile callees twice
    looking_ahead = (
        size >= _SHORTLIST_FROM and len(work.ahead) and not work.clusters[w.TIGHT, start]
    )
    taken = moved
    # Each round starts with every sum up to date, moves a batch, and sweeps the cluster once.
    while moved < size - 1 and not atomics.read(control, 0, w.HALTED):
        first, last, rival, batched = start, stop, -np.inf, 0
        while True:
            slack = rounding_slack(size, moved, error, top, margin, work.ratio)
            mover = choose(work, me, start, stop, first, last, moved, slack, rival, any_order)
            if mover == UNDECIDED:
                return UNDECIDED
            if mover == NOBODY:
                break
            i = int(work.columns[OBJECT, mover])
            seed = seed if moved else i
            sums[w.MOVED, mover] = np.inf
            if batched:
                sums[w.MOVED, work.clusters[w.ORIGIN, mover]] = np.inf
            # The newest mover goes first in the batch, as the shortlist takes it alone.
            control[me, w.BATCH + batched] = control[me, w.BATCH]
            control[me, w.BATCH] = i
            control[me, w.PAIRS] += size - 2 * moved - 1
            batched, moved = batched + 1, moved + 1
            if batched == batch_limit or moved == size - 1:
                break
            if batched == 1:
                first = len(work.source.points) + (me - 1) * work.shortlist_limit
                horizon = min(moved + batch_limit - 2, size - 2)
                last, rival = _shortlist(work, me, start, stop, first, horizon)
                rival += rounding_slack(size, horizon, error, top, margin, work.ratio)
                rival += work.deficit * size / (size - horizon - 1)
            _sweep(work, me, first, last, 1)
        if not batched:
            break
        if looking_ahead:
            taken = add_mover(work, me, start, stop, mover, moved, taken)
            continue
        _sweep(work, me, start, stop, batched)
        if size >= _SHORTLIST_FROM and moved >= 16:
            grown = batch_limit + batch_limit // 4 + 1
            shrunk = max(2, (batch_limit + batched) // 2)
            batch_limit = min(w.BATCH_LIMIT, grown if batched == batch_limit else shrunk)
    return UNDECIDED if any_order and order_matters(work, start, stop) else seed
