"""From a tree to an answer: how many clusters, how stable they are, and what sets them apart."""

from pydiana._analysis.choose_k import Choice, choose_k, strength
from pydiana._analysis.coordinates import coordinates, representatives
from pydiana._analysis.explain import Explanation, explain
from pydiana._analysis.inputs import SET_ASIDE, as_partition, distances_of, seeded_clone
from pydiana._analysis.nearest import label_by_nearest
from pydiana._analysis.outliers import comparable_rows, fit_detector, prepared
from pydiana._analysis.outline import Outline, even_edges, outline
from pydiana._analysis.results import number, percent
from pydiana._analysis.runs import shuffled_rows
from pydiana._analysis.silhouette import Silhouette, silhouette, silhouettes
from pydiana._analysis.stability import Stability, stability

__all__ = [
    "SET_ASIDE",
    "Choice",
    "Explanation",
    "Outline",
    "Silhouette",
    "Stability",
    "as_partition",
    "choose_k",
    "comparable_rows",
    "coordinates",
    "distances_of",
    "even_edges",
    "explain",
    "fit_detector",
    "label_by_nearest",
    "number",
    "outline",
    "percent",
    "prepared",
    "representatives",
    "seeded_clone",
    "shuffled_rows",
    "silhouette",
    "silhouettes",
    "stability",
    "strength",
]
