"""Join the closest clusters until one is left, with R's arithmetic and its rule for ties."""

import numpy as np

from pydiana._input import pair_offsets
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


def agglomerate(condensed: Doubles, n: int, method: str) -> Tree:
    """Build the tree of a method of R's ``hclust``. `condensed` is left as it is."""
    linkage, squared = np.empty((n - 1, 4)), method == "ward.D2"
    work = condensed * condensed if squared else condensed.copy()
    _agglomerate(work, pair_offsets(n), _UPDATES[method], linkage)
    if squared:
        linkage[:, 2] = np.sqrt(linkage[:, 2])
    return Tree.from_linkage(linkage, method=method)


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
