"""The tree: an immutable value of flat arrays, with its cuts and exports."""

from pydiana._tree.agreement import cophenetic_correlation, differing_cuts, rand_by_cut
from pydiana._tree.ancestry import Ancestry, lowest_first
from pydiana._tree.comparison import Digest, compare_trees, first_difference
from pydiana._tree.contingency import adjusted_rand, best_jaccards, partners, predictability
from pydiana._tree.fork import Fork, crossed, first_fork
from pydiana._tree.gaps import close_gaps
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
from pydiana._tree.untangle import untangled

__all__ = [
    "SET_ASIDE",
    "Ancestry",
    "Digest",
    "Fork",
    "Hierarchy",
    "Nesting",
    "Partition",
    "Split",
    "Tree",
    "adjusted_rand",
    "as_partition",
    "best_jaccards",
    "by_first_appearance",
    "close_gaps",
    "compare_trees",
    "cophenetic_correlation",
    "crossed",
    "differing_cuts",
    "first_difference",
    "first_fork",
    "gaps_of_merges",
    "lowest_first",
    "partners",
    "predictability",
    "rand_by_cut",
    "require_clusters",
    "same_partition",
    "untangled",
]
