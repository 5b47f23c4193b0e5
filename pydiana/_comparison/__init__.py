"""`compare`: any two trees, matched by name. The arithmetic of comparing is in `_tree`."""

from pydiana._comparison.compare import Comparison, Disagreement, compare, matched_trees
from pydiana._comparison.decision import Decision, contested_decision

__all__ = [
    "Comparison",
    "Decision",
    "Disagreement",
    "compare",
    "contested_decision",
    "matched_trees",
]
