"""From a tree to an answer: how many clusters, how stable they are, and what sets them apart."""

from pydiana._analysis.choice import Candidate, Choice, choose_k
from pydiana._analysis.explanation import Explanation, explain
from pydiana._analysis.resampling import Stability, stability
from pydiana._analysis.widths import Silhouette, silhouette

__all__ = [
    "Candidate",
    "Choice",
    "Explanation",
    "Silhouette",
    "Stability",
    "choose_k",
    "explain",
    "silhouette",
    "stability",
]
