"""A tree's clusters and heights, whichever way round its branches are drawn."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pydiana._runtime import Doubles, Indices, kernel

if TYPE_CHECKING:
    from pydiana._tree.tree import Nesting, Tree


class Hierarchy(NamedTuple):
    """For each row but the first, the merge at which it stops being its cluster's lowest row.

    Two trees hold the same clusters exactly when their `joins` are equal.
    """

    joins: Indices  # the lowest row and the size of the merged cluster
    heights: Doubles

    @classmethod
    def of(cls, tree: "Tree", nesting: "Nesting" = "r") -> "Hierarchy":
        linkage = tree.linkage(nesting=nesting)
        lowest, other = _lowest_rows(linkage)
        by_row = np.argsort(other)
        joins = np.column_stack((lowest, linkage[:, 3].astype(np.intp)))
        return cls(joins[by_row], linkage[by_row, 2])

    def mismatch(self, other: "Hierarchy", tolerance: Doubles | float) -> float:
        """Return 0 if both are the same, with heights within `tolerance`, or else how far apart.

        The share of merges that differ comes first. Heights come second, and tell scalings apart.
        """
        other_joins = (self.joins != other.joins).any(axis=1)
        errors = np.abs(self.heights - other.heights)
        if not (other_heights := errors > tolerance).any():
            return float(other_joins.mean())
        spread = errors.sum() / (self.heights.sum() + other.heights.sum())
        return float(other_joins.mean() + (other_heights.mean() + spread) / 4)


def identity(tree: "Tree") -> tuple[object, ...]:
    """Return a value that two trees share exactly when the same rows part at the same heights."""
    linkage, names = tree.linkage(), tree.names
    if names is not None:
        leaves = linkage[:, :2] < tree.n
        ranks = np.argsort(sorted(range(tree.n), key=names.__getitem__))
        linkage[:, :2][leaves] = ranks[linkage[:, :2][leaves].astype(np.intp)]
    lowest, other = _lowest_rows(linkage)
    tops = _tops(linkage)[np.argsort(other)]
    return names and tuple(sorted(names)), lowest[tops].tobytes(), (linkage[tops, 2:] + 0).tobytes()


@kernel
def _tops(linkage: Doubles) -> Indices:
    """Return, for each merge, the last of the merges above it that have its height."""
    n = len(linkage) + 1
    tops = np.arange(n - 1)
    for row in range(n - 2, -1, -1):
        for side in range(2):
            child = int(linkage[row, side]) - n
            if child >= 0 and linkage[child, 2] == linkage[row, 2]:
                tops[child] = tops[row]
    return tops


@kernel
def _lowest_rows(linkage: Doubles) -> tuple[Indices, Indices]:
    """Return the lowest row of each merged cluster, and of its part that lacks that row."""
    n = len(linkage) + 1
    lowest, other = np.arange(2 * n - 1), np.empty(n - 1, np.intp)
    for row in range(n - 1):
        a, b = lowest[int(linkage[row, 0])], lowest[int(linkage[row, 1])]
        lowest[n + row], other[row] = min(a, b), max(a, b)
    return lowest[n:], other
