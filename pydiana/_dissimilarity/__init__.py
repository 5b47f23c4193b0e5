"""A table becomes a validated source of distances."""

from pydiana._dissimilarity import extended, formulas
from pydiana._dissimilarity.as_distances import (
    as_distances,
    distances_in,
    require_no_settings,
    settled,
)
from pydiana._dissimilarity.daisy import daisy
from pydiana._dissimilarity.dist import dist
from pydiana._dissimilarity.distances import Distances
from pydiana._dissimilarity.duplicates import Duplicates, first_duplicates, near_duplicates
from pydiana._dissimilarity.encoding import Encoding, Style
from pydiana._dissimilarity.formulas import EUCLIDEAN, FEATURES, NOTHING, OBJECT, Source, distances
from pydiana._dissimilarity.learn_encoding import learn_encoding, weight_vector
from pydiana._dissimilarity.means import column_means
from pydiana._dissimilarity.measure import (
    BUILT_IN_METRICS,
    CORRELATIONS,
    VEGAN_METRICS,
    Measure,
    Metric,
    Weights,
    as_measure,
    known_metric,
    metric_name,
)
from pydiana._dissimilarity.packed_rows import terms_of
from pydiana._dissimilarity.platforms import (
    DEFAULT_PLATFORM,
    PLATFORMS,
    Arithmetic,
    known_platform,
    nearest_platform,
)
from pydiana._dissimilarity.precomputed import as_precomputed, rounding_noise
from pydiana._dissimilarity.product_bounds import product_bounds
from pydiana._dissimilarity.rough_sums import (
    ROUGH_ROWS,
    ROUGHNESS,
    accumulate_roughly,
    ready_for_rough_sums,
)
from pydiana._dissimilarity.scaling import SCALINGS, Scaling, learn_scaling
from pydiana._dissimilarity.sketch import Sketch, quickest_sketch, sketch_of
from pydiana._dissimilarity.sparse_rows import is_too_large_to_fill
from pydiana._dissimilarity.sweeps import (
    accumulate,
    aligned_zeros,
    as_columns,
    block_width,
    by_blocks,
    fill,
    keep_apart,
    ready_to_accumulate,
    tile_width,
)

__all__ = [
    "BUILT_IN_METRICS",
    "CORRELATIONS",
    "DEFAULT_PLATFORM",
    "EUCLIDEAN",
    "FEATURES",
    "NOTHING",
    "OBJECT",
    "PLATFORMS",
    "ROUGHNESS",
    "ROUGH_ROWS",
    "SCALINGS",
    "VEGAN_METRICS",
    "Arithmetic",
    "Distances",
    "Duplicates",
    "Encoding",
    "Measure",
    "Metric",
    "Scaling",
    "Sketch",
    "Source",
    "Style",
    "Weights",
    "accumulate",
    "accumulate_roughly",
    "aligned_zeros",
    "as_columns",
    "as_distances",
    "as_measure",
    "as_precomputed",
    "block_width",
    "by_blocks",
    "column_means",
    "daisy",
    "dist",
    "distances",
    "distances_in",
    "extended",
    "fill",
    "first_duplicates",
    "formulas",
    "is_too_large_to_fill",
    "keep_apart",
    "known_metric",
    "known_platform",
    "learn_encoding",
    "learn_scaling",
    "metric_name",
    "near_duplicates",
    "nearest_platform",
    "product_bounds",
    "quickest_sketch",
    "ready_for_rough_sums",
    "ready_to_accumulate",
    "require_no_settings",
    "rounding_noise",
    "settled",
    "sketch_of",
    "terms_of",
    "tile_width",
    "weight_vector",
]
