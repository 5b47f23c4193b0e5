"""The sums behind a rank correlation, over the columns that two rows both have.

They are whole numbers or quarters, so they are exact in any order.
"""

import numpy as np

from pydiana._runtime import WIDTH, Doubles, Indices, Lanes, allocating, lanes, subroutine, where


@allocating
def rank_sums(
    ranks: Doubles, others: Doubles, start: int, count: int, concordance: bool
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return R's sums of ab, aa and bb and their divisor, for `count` columns of `others`."""
    room = np.empty((6, ranks.size + 2), np.intp)
    a, b, below_a, below_b = room[0], room[1], room[2], room[3]
    ab = aa = bb = divisor = lanes.repeat(1.0)
    for lane in range(min(count, WIDTH) - 1, -1, -1):
        for rank in range(ranks.size + 2):
            below_a[rank] = below_b[rank] = 0
        shared = np.intp(0)  # a plain 0 would compile the sums a second time
        for k in range(ranks.size):
            if ranks[k] * others[k, start + lane] > 0:  # not missing, nor padding
                # Dropping a half keeps different ranks apart.
                a[shared], b[shared] = int(ranks[k]), int(others[k, start + lane])
                below_a[a[shared] + 1] += 1
                below_b[b[shared] + 1] += 1
                shared += 1
        for rank in range(ranks.size + 1):
            below_a[rank + 1] += below_a[rank]
            below_b[rank + 1] += below_b[rank]
        sums = _sums_of_signs(room, shared) if concordance else _sums_of_ranks(room, shared)
        so_far = lanes.first_lanes(lane + 1)
        ab, aa = where(so_far, sums[0], ab), where(so_far, sums[1], aa)
        bb, divisor = where(so_far, sums[2], bb), where(so_far, sums[3], divisor)
    return ab, aa, bb, divisor


@subroutine
def _sums_of_ranks(room: Indices, shared: int) -> tuple[float, float, float, float]:
    a, b, below_a, below_b = room[0], room[1], room[2], room[3]
    ab = aa = bb = 0
    for k in range(shared):  # twice the centred ranks
        one = below_a[a[k]] + below_a[a[k] + 1] - shared
        other = below_b[b[k]] + below_b[b[k] + 1] - shared
        ab, aa, bb = ab + one * other, aa + one * one, bb + other * other
    return ab / 4, aa / 4, bb / 4, shared - 1.0


@subroutine
def _sums_of_signs(room: Indices, shared: int) -> tuple[float, float, float, float]:
    """Go through the columns in the order of a, and count those passed in a Fenwick tree of b."""
    a, b, below_a, below_b, by_a, passed = room[0], room[1], room[2], room[3], room[4], room[5]
    aa = bb = 0
    for k in range(shared):
        aa, bb = aa + below_a[a[k]], bb + below_b[b[k]]
    for k in range(shared):  # this leaves the end of each rank's group in below_a
        by_a[below_a[a[k]]] = b[k]
        below_a[a[k]] += 1
    for rank in range(passed.size):
        passed[rank] = below_b[rank] = 0
    ab, equal = 0, below_b
    for rank in range(1, passed.size - 1):
        first, last = below_a[rank - 1], below_a[rank]
        for k in range(first, last):
            node = by_a[k] - 1
            ab += equal[by_a[k]] - first
            while node:
                ab += 2 * passed[node]
                node &= node - 1
        for k in range(first, last):
            node = by_a[k]
            equal[node] += 1
            while node < passed.size:
                passed[node] += 1
                node += node & -node
    return 2.0 * ab, 2.0 * aa, 2.0 * bb, 1.0
