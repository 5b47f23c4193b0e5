"""Loops over a tree's gaps. Gap g lies between leaves g and g + 1, counted from the left.

Each inner node owns the gap between its two children, so the leaf order and the sequence in
which gaps close describe a whole hierarchy. Nothing here recurses: trees can be n levels deep.
"""

import numpy as np
from numpy.typing import NDArray

from pydiana._runtime import Indices, kernel


@kernel
def close_gaps(order: Indices, closing: Indices) -> tuple[Indices, Indices]:
    """Return, for each gap of `closing`, its row of R's merge matrix and its range of leaves."""
    n = order.size
    merge, spans = np.empty((n - 1, 2), np.intp), np.empty((n - 1, 2), np.intp)
    # Both are valid at the two ends of each run of joined leaves.
    node, other_end = np.empty(n, np.intp), np.empty(n, np.intp)
    for leaf in range(n):
        node[leaf], other_end[leaf] = -order[leaf] - 1, leaf
    for row in range(n - 1):
        gap = closing[row]
        first, last = other_end[gap], other_end[gap + 1]
        merge[row, 0], merge[row, 1] = node[gap], node[gap + 1]
        spans[row, 0], spans[row, 1] = first, last + 1
        node[first] = node[last] = row + 1
        other_end[first], other_end[last] = last, first
    return merge, spans


@kernel
def fill_cophenetic(order: Indices, node_at_gap: Indices, heights: NDArray, out: NDArray) -> None:
    """Fill a condensed vector with the height of the last node to close between two leaves."""
    n = order.size
    position, row = np.empty(n, np.intp), np.empty(n)
    for leaf in range(n):
        position[order[leaf]] = leaf
    filled = 0
    for i in range(n - 1):
        top = 0
        for gap in range(position[i], n - 1):
            top = max(top, node_at_gap[gap])
            row[gap + 1] = heights[top]
        top = 0
        for gap in range(position[i] - 1, -1, -1):
            top = max(top, node_at_gap[gap])
            row[gap] = heights[top]
        for j in range(i + 1, n):
            out[filled] = row[position[j]]
            filled += 1
