"""A table becomes a validated source of distances."""

from pydiana._dissimilarity.api import as_distances, daisy, dist
from pydiana._dissimilarity.condensed import Dissimilarity
from pydiana._dissimilarity.distances import Distances
from pydiana._dissimilarity.encoding import Metric, Weights
from pydiana._dissimilarity.table import Types

__all__ = [
    "Dissimilarity",
    "Distances",
    "Metric",
    "Types",
    "Weights",
    "as_distances",
    "daisy",
    "dist",
]
