"""Put the columns on one scale, and find the rows that repeat."""

import numpy as np

from pydiana._dissimilarity import learn_scaling
from pydiana._runtime import Doubles, Indices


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


def first_copies(X: Doubles) -> Indices:
    """Return, for each row, the first row that is equal to it."""
    n, width = X.shape
    # Sorting a checksum is much quicker than sorting rows, and usually shows that none repeats.
    checksums = np.sort(X.view(np.uint64) @ np.cumprod(np.full(width, 1_000_003, np.uint64)))
    if (checksums[1:] != checksums[:-1]).all():
        return np.arange(n)
    rows = X.view(f"V{8 * width}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return first[inverse]
