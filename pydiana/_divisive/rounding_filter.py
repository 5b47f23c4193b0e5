"""Choose the member that R would move next, from running sums and a rounding filter.

docs/method.md derives the bounds.
"""

import numpy as np

from pydiana._dissimilarity import OBJECT
from pydiana._divisive import jobs, mass_ties
from pydiana._divisive import workspace as w
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import EPSILON, inlined, lanes, pasted, subroutine

_UNDERFLOW = float(np.finfo(np.float64).smallest_normal)
NOBODY, UNDECIDED = -1, -2
_score_followers = mass_ties.score_followers.call


@inlined
def rounding_slack(
    size: int, moved: int, error: float, top: float, margin: float, ratio: float
) -> float:
    """Bound the difference between any member's running score and R's.

    `error` bounds the error of the cluster's totals, `top` the true totals, and `margin` the error
    of each distance, to which `ratio` adds a share of that distance.
    """
    divisor = size - moved - 1 if moved else 1
    rounding = (error + (size + 4) * EPSILON * top) / divisor + 4 * EPSILON * top + _UNDERFLOW
    rounding += ratio * top * (1 / divisor + (1 / moved if moved else 0))
    return rounding + margin * (2 if moved else size)


@subroutine
def score_all(sums: w.Doubles, start: int, stop: int, size: int, moved: int) -> float:
    """Set the running scores, as if `moved` of `size` members had left; return the best."""
    per_rest, per_splinter = (1 / (size - moved - 1), 1 / moved) if moved else (1.0, 0.0)
    best = lanes.repeat(-np.inf)
    for at in range(start, stop, lanes.WIDTH):
        to_splinter = lanes.load(sums, w.SPLINTER, at)
        to_rest = lanes.load(sums, w.TOTAL, at) - to_splinter
        score = to_rest * per_rest - to_splinter * per_splinter - lanes.load(sums, w.MOVED, at)
        lanes.store(sums, w.SCORE, at, score, stop - at)
        best = lanes.larger(lanes.where(lanes.first_lanes(stop - at), score, -np.inf), best)
    return lanes.largest(best)


@subroutine
def list_at_least(sums: w.Doubles, start: int, stop: int, floor: float, out: w.Indices) -> int:
    """List the positions whose score reaches `floor`, and count them."""
    count = 0
    for at in range(start, stop, lanes.WIDTH):
        reached = lanes.load(sums, w.SCORE, at) >= floor
        bits = lanes.as_bits(reached & lanes.first_lanes(stop - at))
        while bits:
            out[count] = at + lanes.lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count


@inlined
def _drop_duplicates(work: Workspace, listed: w.Indices, count: int) -> int:
    """Keep the first of each set of duplicates: they tie exactly, and the first wins."""
    objects, equal = work.columns[OBJECT], work.clusters[w.EQUAL]
    kept = 0
    for k in range(count):
        lowest = equal[int(objects[listed[k]])]
        earlier = work.clusters[w.LISTED_AT, lowest]  # only a hint, as it is never cleared
        if earlier >= kept or equal[int(objects[listed[earlier]])] != lowest:
            listed[kept], work.clusters[w.LISTED_AT, lowest] = listed[k], kept
            kept += 1
    return kept


@inlined
def _pass_over(work: Workspace, listed: w.Indices, count: int, level: int) -> bool:
    """If the candidates are all near duplicates, note that any might move first, and say so."""
    objects, near = work.columns[OBJECT], work.clusters[w.NEAR]
    for k in range(1, count):
        if near[int(objects[listed[k]])] != near[int(objects[listed[0]])]:
            return False
    marks = work.clusters[w.PASSED_OVER]
    if marks[int(objects[listed[count - 1]])] != level + 1:  # or else all were noted before
        for k in range(1, count):
            marks[int(objects[listed[k]])] = level + 1
    return True


@subroutine
def order_matters(work: Workspace, start: int, stop: int) -> bool:
    """Say whether a member that was passed over has not moved, so that R's group may differ."""
    mark = work.clusters[w.LEVEL, start] + 1
    for position in range(start, stop):
        passed_over = work.clusters[w.PASSED_OVER, int(work.columns[OBJECT, position])] == mark
        if passed_over and not work.sums[w.MOVED, position]:
            return True
    return False


@pasted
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
    any_order: bool,
) -> int:
    """Return the position that R moves next in the cluster from `start` to `stop`.

    Only positions from `first` to `last` are considered: the cluster itself, or a shortlist
    outside which no score of R's exceeds `rival`. The answer is NOBODY if no gain is positive,
    or if the mover might be outside the shortlist.

    With `any_order`, the first of some near duplicates stands in for R's choice among them. The
    answer is UNDECIDED if a recheck is needed while that still matters.
    """
    sums, size = work.sums, stop - start
    best = score_all(sums, first, last, size, moved)
    if not best - slack > rival or (moved and best < -slack):
        return NOBODY
    listed = work.clusters[w.SCRATCH, start:stop]
    count = list_at_least(sums, first, last, best - 2 * slack, listed)
    exact_sums = work.grain > 0 and sums[w.ERROR, start] == 0
    if work.clusters[w.UNEVEN_FROM, start] > work.columns[OBJECT, stop - 1]:  # all add the same
        count = 1
    elif count > 1 and not exact_sums:
        level = work.clusters[w.LEVEL, start]
        if any_order and moved and best > slack and _pass_over(work, listed, count, level):
            return listed[0]
        count = _drop_duplicates(work, listed, count)
    if count == 1 and (best > slack or not moved):
        return listed[0]

    if not exact_sums:
        if any_order and moved and order_matters(work, start, stop):
            return UNDECIDED
        for k in range(count):
            work.clusters[w.PENDING, start + k] = listed[k]
        pending = count
        if count >= mass_ties.FEWEST_FOLLOWERS and size >= mass_ties.FEWEST_MEMBERS:
            pending = int(_score_followers((work, me, start, stop, count, moved)))
        jobs.run(work, me, jobs.RECHECK, start, stop, pending, moved)
    winner, best = NOBODY, 0.0 if moved else -np.inf
    for k in range(count):
        position = listed[k]
        score = sums[w.SCORE, position]
        if exact_sums:
            to_splinter = sums[w.SPLINTER, position]
            score = jobs.score_as_r(sums[w.TOTAL, position] - to_splinter, to_splinter, size, moved)
        if score > best:  # strictly: a tie stays with the lowest number, and a zero gain stays put
            winner, best = position, score
    return winner
