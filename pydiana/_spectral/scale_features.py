"""Put the columns on one scale."""

import numpy as np

from pydiana._dissimilarity import learn_scaling
from pydiana._runtime import Doubles


def scale_features(X: Doubles, scaling: str | None, weights: Doubles | None) -> Doubles:
    """Return a scaled and weighted copy of X. Scaling turns a constant column into zeros."""
    if scaling in (None, "none"):
        scaled = np.array(X, order="C")
    else:
        name = "zscore_n" if scaling == "standard" else str(scaling)
        scaled = learn_scaling(X, name).keeping_constants().apply(X)
    if weights is not None:
        scaled *= weights
    scaled += 0.0  # -0.0 becomes 0.0, so that equal rows have equal bytes
    return scaled
