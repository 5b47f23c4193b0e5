"""A tree's clusters and heights, whichever way round its branches are drawn."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pydiana._runtime import Doubles, Indices, kernel
from pydiana._tree.ancestry import Ancestry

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
        return cls._by_row(tree.linkage(nesting=nesting), np.arange(tree.n - 1))

    @classmethod
    def flattened(cls, tree: "Tree", tied: float = 0) -> "Hierarchy":
        """Take nested merges of one height as one, so that their nesting does not count."""
        return cls._by_row(tree.linkage(), Ancestry.of(tree).tops(tied)[tree.n :] - tree.n)

    @classmethod
    def _by_row(cls, linkage: Doubles, stand_ins: Indices) -> "Hierarchy":
        lowest, other = _lowest_rows(linkage)
        merges = stand_ins[np.argsort(other)]
        joins = np.column_stack((lowest, linkage[:, 3].astype(np.intp)))
        return cls(joins[merges], linkage[merges, 2])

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
    if names := tree.names:
        ranks = np.argsort(sorted(range(tree.n), key=names.__getitem__))
        tree = replace(tree, order=ranks[tree.order])
    joins, heights = Hierarchy.flattened(tree)
    return names and tuple(sorted(names)), joins.tobytes(), (heights + 0).tobytes()  # -0 + 0 is 0


@kernel
def _lowest_rows(linkage: Doubles) -> tuple[Indices, Indices]:
    """Return the lowest row of each merged cluster, and of its part that lacks that row."""
    n = len(linkage) + 1
    lowest, other = np.arange(2 * n - 1), np.empty(n - 1, np.intp)
    for row in range(n - 1):
        a, b = lowest[int(linkage[row, 0])], lowest[int(linkage[row, 1])]
        lowest[n + row], other[row] = min(a, b), max(a, b)
    return lowest[n:], other
