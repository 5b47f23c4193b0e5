"""Choose the member that R would move next, from running sums and a rounding filter.

docs/method.md derives the bounds.
"""

import numpy as np

from pydiana._dissimilarity import OBJECT
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import inlined, lanes, subroutine

EPSILON = float(np.finfo(np.float64).eps)
_UNDERFLOW = float(np.finfo(np.float64).smallest_normal)
NOBODY = -1


@inlined
def rounding_slack(size: int, moved: int, error: float, top: float) -> float:
    """Bound the difference between any member's running score and R's.

    `error` bounds the error of the cluster's totals, and `top` the true totals.
    """
    divisor = size - moved - 1 if moved else 1
    return (error + (size + 4) * EPSILON * top) / divisor + 4 * EPSILON * top + _UNDERFLOW


@subroutine
def score_all(state: w.Doubles, start: int, stop: int, size: int, moved: int) -> float:
    """Set the running scores, as if `moved` of `size` members had left; return the best."""
    per_rest, per_splinter = (1 / (size - moved - 1), 1 / moved) if moved else (1.0, 0.0)
    best = lanes.repeat(-np.inf)
    for at in range(start, stop, lanes.WIDTH):
        to_splinter = lanes.load(state, w.SPLINTER, at)
        to_rest = lanes.load(state, w.TOTAL, at) - to_splinter
        score = to_rest * per_rest - to_splinter * per_splinter - lanes.load(state, w.MOVED, at)
        lanes.store(state, w.SCORE, at, score, stop - at)
        best = lanes.larger(lanes.where(lanes.first_lanes(stop - at), score, -np.inf), best)
    return lanes.largest(best)


@subroutine
def list_at_least(state: w.Doubles, start: int, stop: int, floor: float, out: w.Indices) -> int:
    """List the positions whose score reaches `floor`, and count them."""
    count = 0
    for at in range(start, stop, lanes.WIDTH):
        reached = lanes.load(state, w.SCORE, at) >= floor
        bits = lanes.as_bits(reached & lanes.first_lanes(stop - at))
        while bits:
            out[count] = at + lanes.lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count


@inlined
def _drop_twins(work: Workspace, listed: w.Indices, count: int) -> int:
    """Keep the first of each set of identical rows: they tie exactly, and the first wins."""
    objects, twins = work.columns[OBJECT], work.ledger[w.TWIN]
    kept = 0
    for k in range(count):
        i = int(objects[listed[k]])
        earlier = kept if twins[i] != i else 0
        while earlier and twins[int(objects[listed[earlier - 1]])] != twins[i]:
            earlier -= 1
        if not earlier:
            listed[kept] = listed[k]
            kept += 1
    return kept


@subroutine
def choose(
    work: Workspace,
    me: int,
    start: int,
    stop: int,
    first: int,
    last: int,
    moved: int,
    slack: float,
    rival: float,
) -> int:
    """Return the position that R moves next in the cluster from `start` to `stop`.

    Only positions from `first` to `last` are considered: the cluster itself, or a shortlist
    outside which no score of R's exceeds `rival`. The answer is NOBODY if no gain is positive,
    or if the mover might be outside the shortlist.
    """
    state, size = work.state, stop - start
    best = score_all(state, first, last, size, moved)
    if not best - slack > rival or (moved and best < -slack):
        return NOBODY
    listed = work.ledger[w.LIST, start:stop]
    count = list_at_least(state, first, last, best - 2 * slack, listed)
    exact_sums = work.whole and state[w.ERROR, start] == 0
    if work.ledger[w.EQUIDISTANT, start]:  # every member adds up the same terms
        count = 1
    elif count > 1 and not exact_sums:
        count = _drop_twins(work, listed, count)
    if count == 1 and (best > slack or not moved):
        return listed[0]

    if not exact_sums:
        jobs.run(work, me, jobs.RECHECK, start, stop, count, moved)
    winner, best = NOBODY, 0.0 if moved else -np.inf
    for k in range(count):
        position = listed[k]
        score = state[w.SCORE, position]
        if exact_sums:
            to_splinter = state[w.SPLINTER, position]
            score = jobs.score_as_r(
                state[w.TOTAL, position] - to_splinter, to_splinter, size, moved
            )
        if score > best:  # strictly: a tie stays with the lowest number, and a zero gain stays put
            winner, best = position, score
    return winner
