"""A mistake of tutorials: DIANA whose splinter group never grows."""

import numpy as np

from pydiana._input import pair_offsets
from pydiana._runtime import Doubles, Indices, kernel
from pydiana._tree import Tree


def fit_no_splinter(condensed: Doubles, n: int) -> Tree:
    linkage = np.empty((n - 1, 4))
    _peel(condensed, pair_offsets(n), linkage)
    return Tree.from_linkage(linkage, method="no_splinter")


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
