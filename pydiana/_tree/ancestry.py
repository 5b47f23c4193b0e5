"""A tree with each node's way to the root, for the loops that walk two trees at once."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pydiana._runtime import Doubles, Indices, kernel

if TYPE_CHECKING:
    from pydiana._tree.tree import Nesting, Tree


class Ancestry(NamedTuple):
    """Nodes are numbered as in scipy: the rows, then the merges, so a parent follows its children.

    A path runs from its head down through the larger child of each node. Any leaf is at most
    log2(n) paths from the root, however deep the tree is.
    """

    order: Indices
    children: Indices  # of each merge, left and right
    height: Doubles
    start: Indices  # a node's rows are order[start : start + size]
    size: Indices
    parent: Indices  # the root is its own
    head: Indices  # of the node's path

    @classmethod
    def of(cls, tree: "Tree", nesting: "Nesting" = "r") -> "Ancestry":
        linkage, n = tree.linkage(nesting=nesting), tree.n
        children = np.ascontiguousarray(linkage[:, :2], np.intp)
        height = np.concatenate((np.zeros(n), linkage[:, 2]))
        size = np.concatenate((np.ones(n, np.intp), linkage[:, 3].astype(np.intp)))
        start, parent, head = _lay_out(children, size)
        return cls(tree.order, children, height, start, size, parent, head)

    @property
    def n(self) -> int:
        return len(self.order)

    def rows(self, node: int) -> Indices:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def neighbours(self) -> tuple[Indices, Indices]:
        """Return the two rows on either side of each merge's gap."""
        right = self.start[self.children[:, 1]]
        return self.order[right - 1], self.order[right]

    def meeting(self, rows: Indices, others: Indices) -> Indices:
        """Return the smallest node that holds each pair of rows."""
        pairs = np.array([rows, others])  # one type of array, so one compiled kernel
        found: Indices = _meeting(self.parent, self.head, pairs)
        return found

    def tops(self, tied: float = 0) -> Indices:
        """Return, for each node, the last of the merges above it that have its height.

        Nested merges of one height are one split into several parts, and the top stands for it.
        """
        joins = np.abs(self.height[self.parent] - self.height) <= tied
        joins[: self.n] = False
        tops = np.where(joins, self.parent, np.arange(len(joins)))
        while not np.array_equal(tops, higher := tops[tops]):
            tops = higher
        return tops


@kernel
def _lay_out(children: Indices, size: Indices) -> tuple[Indices, Indices, Indices]:
    n = len(children) + 1
    start, parent, head = np.zeros(2 * n - 1, np.intp), np.arange(2 * n - 1), np.arange(2 * n - 1)
    for node in range(2 * n - 2, n - 1, -1):
        left, right = children[node - n, 0], children[node - n, 1]
        start[left], start[right] = start[node], start[node] + size[left]
        parent[left] = parent[right] = node
        head[left if size[left] >= size[right] else right] = head[node]
    return start, parent, head


@kernel
def _meeting(parent: Indices, head: Indices, pairs: Indices) -> Indices:
    found = np.empty(pairs.shape[1], np.intp)
    for pair in range(found.size):
        u, v = pairs[0, pair], pairs[1, pair]
        while head[u] != head[v]:
            if head[u] > head[v]:
                u, v = v, u
            u = parent[head[u]]
        found[pair] = max(u, v)
    return found


def lowest_first(tree: "Tree") -> "Tree":
    """Sort merges by height, as scipy's cuts do, unless one lies below its child."""
    if tree.merge_gaps is None or (np.diff(heights := tree.height[tree.merge_gaps]) >= 0).all():
        return tree
    nodes = Ancestry.of(tree)
    if (nodes.height[nodes.parent] < nodes.height).any():
        return tree
    return replace(tree, merge_gaps=tree.merge_gaps[np.argsort(heights, kind="stable")])
