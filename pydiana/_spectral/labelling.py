"""Choose the number of clusters, and label the rows of an embedding."""

import numpy as np
from sklearn.cluster import k_means

from pydiana._spectral.features import Floats, Indices


def eigengap(values: Floats) -> int:
    """Return the count, two or more, after which the eigenvalues rise by the largest factor.

    A small floor stops the ratio of two eigenvalues that are both as good as zero from winning.
    """
    if len(values) < 3:
        return len(values)
    if values[-1] == 0:
        return len(values) - 1
    lifted = values + 0.002 * values[-1]
    return 2 + int(np.argmax(lifted[2:] / lifted[1:-1]))


def kmeans_labels(
    embedding: Floats, n_clusters: int, n_init: int, random: np.random.RandomState, normalised: bool
) -> Indices:
    """Run k-means from the starts that scikit-learn takes for the same seed."""
    if normalised:
        # SpectralClustering spends these numbers on its eigensolver. It has no other Laplacian.
        random.uniform(-1, 1, len(embedding))
    return k_means(embedding, n_clusters, n_init=n_init, random_state=random)[1].astype(np.intp)
