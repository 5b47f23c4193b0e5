"""The tree: an immutable value of flat arrays, with its cuts and exports."""

from pydiana._tree.comparison import Digest, compare_trees, first_difference
from pydiana._tree.contingency import adjusted_rand, partners
from pydiana._tree.merges import gaps_of_merges
from pydiana._tree.splits import Split
from pydiana._tree.tree import Nesting, Tree

__all__ = [
    "Digest",
    "Nesting",
    "Split",
    "Tree",
    "adjusted_rand",
    "compare_trees",
    "first_difference",
    "gaps_of_merges",
    "partners",
]
