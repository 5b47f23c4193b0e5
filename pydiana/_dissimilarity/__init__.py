"""A table becomes a validated source of distances."""

from pydiana._dissimilarity import formulas
from pydiana._dissimilarity.as_distances import as_distances
from pydiana._dissimilarity.daisy import daisy
from pydiana._dissimilarity.dist import dist
from pydiana._dissimilarity.distances import NOTHING, Distances, allocate_condensed
from pydiana._dissimilarity.encoding import Encoding, weight_vector
from pydiana._dissimilarity.formulas import EUCLIDEAN, OBJECT, Source, distances
from pydiana._dissimilarity.means import column_means
from pydiana._dissimilarity.measure import BUILT_IN_METRICS, Measure, Metric, Weights, as_measure
from pydiana._dissimilarity.precomputed import rounding_noise
from pydiana._dissimilarity.scaling import learn_scaling
from pydiana._dissimilarity.sweeps import accumulate, aligned_zeros, as_columns, tile_width

__all__ = [
    "BUILT_IN_METRICS",
    "EUCLIDEAN",
    "NOTHING",
    "OBJECT",
    "Distances",
    "Encoding",
    "Measure",
    "Metric",
    "Source",
    "Weights",
    "accumulate",
    "aligned_zeros",
    "allocate_condensed",
    "as_columns",
    "as_distances",
    "as_measure",
    "column_means",
    "daisy",
    "dist",
    "distances",
    "formulas",
    "learn_scaling",
    "rounding_noise",
    "tile_width",
    "weight_vector",
]
