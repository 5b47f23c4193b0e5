"""The methods that get published under DIANA's name."""

import numpy as np

from pydiana._runtime import Doubles, Indices, kernel
from pydiana._tree import Tree

_SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _WARD = range(5)
_UPDATES = {
    "single": _SINGLE,
    "complete": _COMPLETE,
    "average": _AVERAGE,
    "mcquitty": _MCQUITTY,
    "ward.D": _WARD,
    "ward.D2": _WARD,
}


def rival_tree(condensed: Doubles, n: int, method: str) -> Tree:
    """Build the tree of "no_splinter" or of a method of R's ``hclust``."""
    rows = np.arange(n)
    starts = rows * (2 * n - rows - 3) // 2 - 1  # d(i, j) is condensed[starts[i] + j], for i < j
    linkage = np.empty((n - 1, 4))
    if method == "no_splinter":
        _peel(condensed, starts, linkage)
    elif method == "ward.D2":
        _agglomerate(condensed * condensed, starts, _WARD, linkage)
        linkage[:, 2] = np.sqrt(linkage[:, 2])
    else:
        _agglomerate(condensed.copy(), starts, _UPDATES[method], linkage)
    return Tree.from_linkage(linkage, method=method)


@kernel
def _peel(d: Doubles, starts: Indices, linkage: Doubles) -> None:
    """Split off the row that lies farthest from the others, and let no row follow it."""
    n = starts.size
    totals, left = np.zeros(n), np.ones(n, np.bool_)
    for i in range(n):
        for j in range(i + 1, n):
            totals[i] += d[starts[i] + j]
            totals[j] += d[starts[i] + j]
    for row in range(n - 2, -1, -1):
        seed = int(np.argmax(totals))
        totals[seed], left[seed], reach = -np.inf, False, 0.0
        for j in range(n):
            if left[j]:
                distance = d[starts[min(seed, j)] + max(seed, j)]
                totals[j] -= distance
                reach = max(reach, distance)
        linkage[row, 0], linkage[row, 1] = n + row - 1 if row else np.argmax(totals), seed
        linkage[row, 2], linkage[row, 3] = reach, row + 2
    for row in range(1, n - 1):  # a cluster's diameter may lie within what remains of it
        linkage[row, 2] = max(linkage[row, 2], linkage[row - 1, 2])


@kernel
def _agglomerate(d: Doubles, starts: Indices, update: int, linkage: Doubles) -> None:
    """Join the closest pair until one cluster is left, by Lance and Williams' updates.

    Each cluster remembers its nearest later one, and ties go to the lowest rows. That gives
    R's trees on tied data, where scipy's `linkage` joins in another order and gives others.
    """
    n = starts.size
    live, node, size = np.arange(n), np.arange(n), np.ones(n)
    nearest, gap = np.full(n, -1), np.full(n, np.inf)
    for row in range(n - 1):
        count, at = n - row, 0
        for a in range(count):
            k = live[a]
            if nearest[k] < 0:
                least, start = np.inf, starts[k]
                for b in range(a + 1, count):
                    if d[start + live[b]] < least:
                        least, nearest[k] = d[start + live[b]], live[b]
                gap[k] = least
            if gap[k] < gap[live[at]]:
                at = a
        i = live[at]
        j, height = nearest[i], gap[i]
        linkage[row, 0], linkage[row, 1] = node[i], node[j]
        linkage[row, 2], linkage[row, 3] = height, size[i] + size[j]
        for a in range(np.searchsorted(live[:count], j), count - 1):
            live[a] = live[a + 1]
        for k in live[: count - 1]:
            if k == i:
                continue
            cell = starts[min(i, k)] + max(i, k)
            to_i, to_j = d[cell], d[starts[min(j, k)] + max(j, k)]
            if update == _SINGLE:
                d[cell] = min(to_i, to_j)
            elif update == _COMPLETE:
                d[cell] = max(to_i, to_j)
            elif update == _AVERAGE:
                d[cell] = (size[i] * to_i + size[j] * to_j) / (size[i] + size[j])
            elif update == _MCQUITTY:
                d[cell] = (to_i + to_j) / 2
            else:
                weighted = (size[i] + size[k]) * to_i + (size[j] + size[k]) * to_j
                d[cell] = (weighted - size[k] * height) / (size[i] + size[j] + size[k])
            if k < i and d[cell] < gap[k]:
                nearest[k], gap[k] = i, d[cell]
            elif nearest[k] == i or nearest[k] == j:
                nearest[k] = -1
        node[i], size[i], nearest[i] = n + row, size[i] + size[j], -1
