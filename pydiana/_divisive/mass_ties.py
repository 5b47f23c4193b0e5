"""Recheck many tied members at once, where their distances differ in only a few places.

One member, the leader, is summed as R sums it. A follower adds its few exceptions one by one, and
skips over the terms that it shares with the leader. docs/method.md shows why that is exact.
"""

import numpy as np

from pydiana._dissimilarity import OBJECT
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, lanes, pasted, subroutine

FEWEST_FOLLOWERS = 5  # fewer are rechecked as quickly as a leader is summed
_BUCKETS = 64  # for counting the followers of each leader
FEWEST_MEMBERS = _BUCKETS
_EXPONENT = -(2**52)  # the bits of a double's sign and exponent


@inlined
def _binade(value: float) -> float:
    """Round towards zero to a power of two."""
    return np.int64(np.float64(value).view(np.int64) & _EXPONENT).view(np.float64)


@subroutine
def _add_up(work: Workspace, start: int, stop: int) -> None:
    """Sum a side's terms as R does, and find the stretches in which no rounding needs the sum."""
    terms, before, ends = work.sums[w.TERM], work.sums[w.BEFORE], work.clusters[w.STRETCH_END]
    total, first = 0.0, start
    for k in range(start, stop):
        before[k], after, binade = total, total + terms[k], _binade(total)
        halfway = abs(after - total - terms[k]) == binade * 2.0**-53
        if halfway or after >= 2 * binade or terms[k] < 0 or total <= 0:
            for earlier in range(first, k + 1):
                ends[earlier] = k
            first = k + 1
        total = after
    for earlier in range(first, stop):
        ends[earlier] = stop


@inlined
def _advance(sums: w.Doubles, ends: w.Indices, total: float, k: int, stop: int) -> float:
    """Return what adding the leader's terms from `k` to `stop`, one by one, makes of `total`."""
    terms, before = sums[w.TERM], sums[w.BEFORE]
    while k < stop:
        if total == before[k]:
            return before[stop - 1] + terms[stop - 1]
        binade, retreat = _binade(total), 1
        end = min(ends[k], stop) if binade == _binade(before[k]) else k
        while end > k:
            reached = total + (before[end - 1] + terms[end - 1] - before[k])
            if reached < 2 * binade:
                total, k = reached, end
            end, retreat = end - retreat, 2 * retreat
        if k < stop:
            total, k = total + terms[k], k + 1
    return total


@pasted
def _follow(work: Workspace, i: int, start: int, stop: int, moved: int) -> float:
    """Return R's score of a follower, and forget its exceptions that have left the cluster."""
    clusters, noted, ends = work.clusters, work.exceptions, work.clusters[w.STRETCH_END]
    middle, kept = stop - moved, 0
    to_rest, in_rest, to_splinter, in_splinter = 0.0, start, 0.0, middle
    for at in range(0, clusters[w.EXCEPTIONS, i], 2):
        j, term = noted[at, i], noted[at + 1, i]
        k = clusters[w.TURN, int(j)]
        if start <= k < stop and clusters[w.SUMMED, k] == j:
            noted[kept, i], noted[kept + 1, i], kept = j, term, kept + 2
            if k < middle:
                to_rest, in_rest = _advance(work.sums, ends, to_rest, in_rest, k) + term, k + 1
            else:
                to_splinter = _advance(work.sums, ends, to_splinter, in_splinter, k) + term
                in_splinter = k + 1
    clusters[w.EXCEPTIONS, i] = kept
    to_rest = _advance(work.sums, ends, to_rest, in_rest, middle)
    to_splinter = _advance(work.sums, ends, to_splinter, in_splinter, stop)
    return jobs.score_as_r(to_rest, to_splinter, stop - start, moved)


@subroutine
def _compare(work: Workspace, i: int, leader: int, start: int, stop: int) -> int:
    """Make i follow `leader` if it has few exceptions; if not, return the distances wasted.

    Without a leader, keep the distances of i for others to be compared with.
    """
    columns, sums, noted = work.columns, work.sums, work.exceptions
    count, limit = 0, min(len(noted), (stop - start) // 8 * 2)
    for at in range(start, stop, lanes.WIDTH):
        found = w.exact(work, i, at, stop - at)
        if leader < 0:
            lanes.store(sums, w.LEADING, at, found, stop - at)
            continue
        unequal = found != lanes.load(sums, w.LEADING, at)
        bits = lanes.as_bits(unequal & lanes.first_lanes(stop - at))
        while bits:
            if count == limit:
                work.clusters[w.LEADER, i] = 0
                return at + lanes.WIDTH - start
            lane = lanes.lowest_bit(bits)
            noted[count, i] = columns[OBJECT, at + lane]
            noted[count + 1, i] = lanes.pick(found, lane)
            count, bits = count + 2, bits & (bits - 1)
    if leader >= 0:
        work.clusters[w.LEADER, i], work.clusters[w.EXCEPTIONS, i] = 1 + leader, count
    return 0


@pasted
def _commonest_leader(work: Workspace, pending: w.Indices, start: int) -> int:
    """Return a leader that enough of the pending members seem to follow, or -1."""
    tally, best, most = work.clusters[w.STRETCH_END, start:], -1, FEWEST_FOLLOWERS - 1
    for bucket in range(_BUCKETS):
        tally[bucket] = 0
    for position in pending:
        leader = work.clusters[w.LEADER, int(work.columns[OBJECT, position])] - 1
        if leader >= 0:
            tally[leader % _BUCKETS] += 1
            if tally[leader % _BUCKETS] > most:
                best, most = leader, most + 1
    return best


@pasted
def _sum_leader(work: Workspace, leader: int, start: int, stop: int, moved: int) -> None:
    """Lay out the leader's terms in R's order, the remainder's before the splinter group's."""
    sums, clusters = work.sums, work.clusters
    _compare(work, leader, np.intp(-1), start, stop)
    in_rest, in_splinter = start, stop - moved
    for position in range(start, stop):
        j, left = int(work.columns[OBJECT, position]), sums[w.MOVED, position] > 0
        k = in_splinter if left else in_rest
        sums[w.TERM, k] = sums[w.LEADING, position]
        clusters[w.SUMMED, k], clusters[w.TURN, j] = j, k
        in_rest, in_splinter = in_rest + (not left), in_splinter + left
    _add_up(work, start, stop - moved)
    _add_up(work, stop - moved, stop)


@w.linked
def score_followers(
    work: Workspace, me: int, start: int, stop: int, count: int, moved: int
) -> float:
    """Set R's score of those of the `count` pending positions that follow a leader.

    Return how many stay pending. A search for followers that fails is not repeated until plain
    rechecks have cost many times as much.
    """
    control, size, objects = work.control, stop - start, work.columns[OBJECT]
    pending, searching = work.clusters[w.PENDING, start:stop], control[me, w.WASTED] <= 0
    while count >= FEWEST_FOLLOWERS and not atomics.read(control, 0, w.HALTED):
        leader = _commonest_leader(work, pending[:count], start)
        if leader < 0 and not searching:
            break
        if leader < 0:  # another each time, as this one may be like no other
            leader = int(objects[pending[(size // 2 + moved) % count]])
        _sum_leader(work, leader, start, stop, moved)
        left = 0
        for position in pending[:count]:
            i = int(objects[position])
            stranger = work.clusters[w.LEADER, i] != 1 + leader
            if stranger and searching and not atomics.read(control, 0, w.HALTED):
                control[me, w.WASTED] += _compare(work, i, leader, start, stop)
            if work.clusters[w.LEADER, i] == 1 + leader:
                work.sums[w.SCORE, position] = _follow(work, i, start, stop, moved)
            else:
                pending[left], left = position, left + 1
        count, scored = left, count - left
        if scored < FEWEST_FOLLOWERS:
            control[me, w.WASTED] += FEWEST_FOLLOWERS * size
            break
    control[me, w.WASTED] = max(0, control[me, w.WASTED] - count * size // 16)
    return count
