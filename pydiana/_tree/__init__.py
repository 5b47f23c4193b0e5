"""The tree: an immutable value of flat arrays, with its cuts and exports."""

from pydiana._tree.comparison import Digest, compare_trees, first_difference
from pydiana._tree.contingency import adjusted_rand, best_jaccards, partners, predictability
from pydiana._tree.hierarchy import Hierarchy
from pydiana._tree.merges import gaps_of_merges
from pydiana._tree.partition import (
    SET_ASIDE,
    Partition,
    as_partition,
    by_first_appearance,
    require_clusters,
    same_partition,
)
from pydiana._tree.splits import Split
from pydiana._tree.tree import Nesting, Tree

__all__ = [
    "SET_ASIDE",
    "Digest",
    "Hierarchy",
    "Nesting",
    "Partition",
    "Split",
    "Tree",
    "adjusted_rand",
    "as_partition",
    "best_jaccards",
    "by_first_appearance",
    "compare_trees",
    "first_difference",
    "gaps_of_merges",
    "partners",
    "predictability",
    "require_clusters",
    "same_partition",
]
