"""From a list of merges, as R and scipy hold a hierarchy, to leaves and gaps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydiana._runtime import Indices, kernel


def parse_linkage(linkage: ArrayLike) -> tuple[Indices, NDArray[np.float64], Indices]:
    """Return the leaf order, the height of each gap, and the gap that each row closes."""
    matrix = np.asarray(linkage, dtype=np.float64)
    if matrix.ndim != 2 or matrix.shape[1] != 4 or not len(matrix):
        raise ValueError(
            f"A linkage matrix has n - 1 rows and 4 columns, but this has shape {matrix.shape}. "
            "Pass the result of scipy.cluster.hierarchy.linkage."
        )
    valid = np.isfinite(matrix[:, :3]) & (matrix[:, :3] >= 0)
    valid[:, :2] &= matrix[:, :2] == np.floor(matrix[:, :2])
    if not valid.all():
        row = int(np.argmin(valid.all(axis=1)))
        raise ValueError(
            f"Row {row} of the linkage matrix is {matrix[row].tolist()}. It should start with two "
            "cluster numbers and a finite height, none of them negative."
        )
    children = np.ascontiguousarray(np.minimum(matrix[:, :2], 2 * len(matrix)), dtype=np.intp)
    _check(children)
    order, gaps = _lay_out(children)
    height = np.empty(len(matrix))
    height[gaps] = matrix[:, 2]
    return order, height, gaps


def gaps_of_merges(merge: Indices, order: Indices) -> Indices:
    """Return the gap of `order` that each row of R's merge matrix closes."""
    n = len(order)
    if not np.array_equal(np.sort(order), np.arange(n)):
        raise ValueError(f"This tree is damaged: its order does not list {n:,} leaves once each.")
    if ((merge == 0) | (merge < -n)).any():
        raise ValueError("This tree is damaged: its merge matrix names rows that do not exist.")
    children = np.ascontiguousarray(np.where(merge < 0, -merge - 1, n + merge - 1))
    _check(children)
    gaps: Indices = _find_gaps(children, np.argsort(order))
    if (gaps < 0).any():
        raise ValueError(
            "This tree's order does not fit its merge matrix: its branches would cross. "
            "In R, mend it with as.hclust(as.dendrogram(x))."
        )
    return gaps


def _check(children: Indices) -> None:
    """Refuse what is not a tree: the kernels index with these numbers unchecked."""
    n = len(children) + 1
    early = (children < 0) | (children >= np.arange(n, 2 * n - 1)[:, None])
    if early.any():
        raise ValueError(
            f"These merges are not a tree: cluster {children[early][0]} is used before it is made."
        )
    uses = np.bincount(children.ravel())
    if uses.max() > 1:
        raise ValueError(f"These merges are not a tree: cluster {uses.argmax()} is used twice.")


@kernel
def _lay_out(children: Indices) -> tuple[Any, Any]:
    n = len(children) + 1
    size, start = np.ones(2 * n - 1, np.intp), np.zeros(2 * n - 1, np.intp)
    for row in range(n - 1):
        size[n + row] = size[children[row, 0]] + size[children[row, 1]]
    order, gaps = np.empty(n, np.intp), np.empty(n - 1, np.intp)
    for row in range(n - 2, -1, -1):
        left, right = children[row, 0], children[row, 1]
        start[left] = start[n + row]
        start[right] = start[left] + size[left]
        gaps[row] = start[right] - 1
    for leaf in range(n):
        order[start[leaf]] = leaf
    return order, gaps


@kernel
def _find_gaps(children: Indices, position: Indices) -> Indices:
    """Give -1 for a row whose two clusters do not lie side by side."""
    n = position.size
    first, last = np.empty(2 * n - 1, np.intp), np.empty(2 * n - 1, np.intp)
    for leaf in range(n):
        first[leaf] = last[leaf] = position[leaf]
    gaps = np.empty(n - 1, np.intp)
    for row in range(n - 1):
        left, right = children[row, 0], children[row, 1]
        if first[left] > first[right]:
            left, right = right, left
        gaps[row] = last[left] if last[left] + 1 == first[right] else -1
        first[n + row], last[n + row] = first[left], last[right]
    return gaps
