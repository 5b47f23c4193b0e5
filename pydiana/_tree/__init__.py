"""The tree: an immutable value of flat arrays, with its cuts and exports."""

from pydiana._tree.splits import Split
from pydiana._tree.tree import Nesting, Tree

__all__ = ["Nesting", "Split", "Tree"]
