"""DIANA with medians in place of means. This is not R's method.

The seed is the member with the largest median distance to the others. A member's gain is its
median distance to the rest less its median distance to the splinter group. Ties, the stopping
rule, the order of children and the heights are those of classic DIANA.

Each row's distances are sorted once. A median is then a position in that list, and a move
shifts it by at most one member.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydiana._dissimilarity import Distances
from pydiana._runtime import Doubles, Indices, allocate, inlined, kernel, thread_map
from pydiana._tree import Tree

MEDIAN_ROW_LIMIT = 10_000  # 1.2 GB
_SORTED_CELLS = 2**19  # in one task


class Lists(NamedTuple):
    """Every row's neighbours from near to far, and its places in that list."""

    distance: Doubles
    neighbour: NDArray[np.uint16]
    rank: NDArray[np.uint16]  # rank[j, i] is the place of j in the list of i
    group: Indices  # by row: the number of its cluster or splinter group
    own: Indices  # the lower median of the others in its group
    other: Indices  # the lower median of the growing splinter group
    farthest: Indices  # no member of its group lies beyond this


def fit_median(distances: Distances, n_jobs: int | None = None) -> Tree:
    """Build the tree in O(n²) memory and, unless many large groups leave, O(n² log n) time."""
    n = distances.n
    if n > MEDIAN_ROW_LIMIT:
        raise ValueError(
            f"The median rule takes at most {MEDIAN_ROW_LIMIT:,} rows, as it stores all distances, "
            f"but there are {n:,}. Set max_samples={MEDIAN_ROW_LIMIT}, or use the mean rule."
        )
    lists, order = _sorted_lists(distances, n_jobs), np.arange(n)
    heights, seeds, depths = np.empty(n - 1), np.empty(n - 1, np.intp), np.empty(n - 1, np.intp)
    waiting = [(0, n, 0)]
    while waiting:
        start, stop, depth = waiting.pop()
        members = order[start:stop]
        seed, diameter = _split(lists, members, start * n + stop)
        left = lists.group[members] == lists.group[members[0]]
        order[start:stop] = np.concatenate((members[left], members[~left]))
        middle = start + int(left.sum())
        heights[middle - 1], seeds[middle - 1], depths[middle - 1] = diameter, seed, depth
        waiting += [(a, b, depth + 1) for a, b in ((start, middle), (middle, stop)) if b - a > 1]
    return Tree(
        order,
        heights,
        **distances.settings,
        method="diana-median",
        seeds=seeds,
        depths=depths,
    )


def _sorted_lists(distances: Distances, n_jobs: int | None) -> Lists:
    n, everyone = distances.n, np.arange(distances.n)
    room = allocate(n * n * 3 // 2 + 1, f"The median rule on {n:,} rows", "Set max_samples.")
    distance = room[: n * n].reshape(n, n)
    neighbour, rank = room[n * n :].view(np.uint16)[: 2 * n * n].reshape(2, n, n)
    step = 1 + _SORTED_CELLS // n

    def sort(start: int) -> None:
        some = slice(start, start + step)
        block = distances.block(everyone[some], everyone)
        if not (usable := np.isfinite(block).all(axis=1)).all():
            raise distances.fault(start + int(np.argmin(usable)))
        np.fill_diagonal(block[:, some], np.inf)  # a row comes last in its own list
        neighbour[some] = order = np.argsort(block)
        distance[some] = np.take_along_axis(block, order, 1)
        places = np.empty(block.shape, np.uint16)
        np.put_along_axis(places, order, everyone, 1)
        rank[:, some] = places.T

    thread_map(sort, range(0, n, step), n_jobs)
    places = (np.full(n, place) for place in (-1, (n - 2) // 2, 0, n - 2))
    return Lists(distance, neighbour, rank, *places)


@inlined
def _next_member(lists: Lists, i: int, place: int, step: int, group: int) -> int:
    place += step
    while lists.group[lists.neighbour[i, place]] != group:
        place += step
    return place


@inlined
def _median(lists: Lists, i: int, place: int, count: int, group: int) -> float:
    lower = lists.distance[i, place]
    if count % 2:
        return lower
    return lower / 2 + lists.distance[i, _next_member(lists, i, place, 1, group)] / 2


@kernel
def _split(lists: Lists, members: Indices, splinter: int) -> tuple[int, float]:
    """Move some of the ascending `members` to the group `splinter`; return seed and diameter."""
    group, own, other, farthest = lists.group, lists.own, lists.other, lists.farthest
    rest, size = group[members[0]], members.size
    mover, best, diameter = -1, -np.inf, 0.0
    for i in members:
        farthest[i] = _next_member(lists, i, farthest[i] + 1, -1, rest)
        diameter = max(diameter, lists.distance[i, farthest[i]])
        score = _median(lists, i, own[i], size - 1, rest)
        if score > best:
            mover, best = i, score
    seed, moved = mover, 0
    while mover >= 0:
        group[mover], places = splinter, lists.rank[mover]
        moved, mover, best = moved + 1, -1, 0.0
        others = size - moved - 1
        for i in members[: size if others else 0]:
            if group[i] != rest:
                continue
            # The lower median of c values has (c - 1) // 2 below it. Restore that on each side.
            if others % 2 and places[i] <= own[i]:
                own[i] = _next_member(lists, i, own[i], 1, rest)
            elif not others % 2 and places[i] >= own[i]:
                own[i] = _next_member(lists, i, own[i], -1, rest)
            if moved == 1:
                other[i] = places[i]
            elif moved % 2 == (places[i] > other[i]):
                other[i] = _next_member(lists, i, other[i], 1 if moved % 2 else -1, splinter)
            gain = _median(lists, i, own[i], others, rest)
            gain -= _median(lists, i, other[i], moved, splinter)
            if gain > best:  # strictly: ties go to the lowest number, and a zero gain stays put
                mover, best = i, gain
    for i in members:
        if group[i] == splinter:
            own[i] = -1
            for _ in range(moved // 2):
                own[i] = _next_member(lists, i, own[i], 1, splinter)
    return seed, diameter
