"""From a tree to an answer: how many clusters, how stable they are, and what sets them apart."""

from pydiana._analysis.choice import Candidate, Choice
from pydiana._analysis.choose_k import choose_k, compare_cuts
from pydiana._analysis.contrasts import Contrast, Difference
from pydiana._analysis.coordinates import coordinates, representatives
from pydiana._analysis.explain import Explanation, explain
from pydiana._analysis.fitted_tree import distances_and_tree
from pydiana._analysis.outliers import (
    comparable_rows,
    detector_input,
    detector_scaling,
    fit_detector,
    with_indicators,
)
from pydiana._analysis.outline import Outline, even_edges, outline
from pydiana._analysis.parted_copies import parted_copies
from pydiana._analysis.picks import strength
from pydiana._analysis.predictor import Predictor
from pydiana._analysis.profiles import Profiles
from pydiana._analysis.resampling import seeded_clone, shuffled_rows
from pydiana._analysis.result import Result, number, percent
from pydiana._analysis.rules import Rule
from pydiana._analysis.separation import dunn_and_cophenetic
from pydiana._analysis.silhouette import Silhouette, silhouette, silhouettes
from pydiana._analysis.sparse_predictor import predictor_of
from pydiana._analysis.stability import Stability, stability

__all__ = [
    "Candidate",
    "Choice",
    "Contrast",
    "Difference",
    "Explanation",
    "Outline",
    "Predictor",
    "Profiles",
    "Result",
    "Rule",
    "Silhouette",
    "Stability",
    "choose_k",
    "comparable_rows",
    "compare_cuts",
    "coordinates",
    "detector_input",
    "detector_scaling",
    "distances_and_tree",
    "dunn_and_cophenetic",
    "even_edges",
    "explain",
    "fit_detector",
    "number",
    "outline",
    "parted_copies",
    "percent",
    "predictor_of",
    "representatives",
    "seeded_clone",
    "shuffled_rows",
    "silhouette",
    "silhouettes",
    "stability",
    "strength",
    "with_indicators",
]
