"""Choose the number of clusters, and label the rows of an embedding."""

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import config_context
from sklearn.cluster import KMeans

from pydiana._runtime import Doubles, Indices
from pydiana._tree import same_partition


def eigengap(values: Doubles) -> int:
    """Return the count, two or more, after which the eigenvalues rise by the largest factor.

    A small floor stops the ratio of two eigenvalues that are both as good as zero from winning.
    """
    if len(values) < 3:
        return len(values)
    if values[-1] == 0:
        return len(values) - 1
    lifted = values + 0.002 * values[-1]
    return 2 + int(np.argmax(lifted[2:] / lifted[1:-1]))


def hierarchy_weights(values: Doubles) -> Doubles:
    """Return factors that stretch each eigenvector by how weak a cut it stands for.

    Unweighted, c clusters lie about equally far apart, and a tree above them would mean nothing.
    These are the weights of commute time, with a floor for eigenvalues near zero.
    """
    return (values / (values[-1] or 1) + 0.3) ** -0.5


def kmeans_labels(
    embedding: Doubles,
    n_clusters: int,
    n_init: int,
    random: np.random.RandomState,
    normalised: bool,
) -> Indices:
    """Run the starts of k-means that scikit-learn runs for the same seed, while they can help."""
    if normalised:
        # SpectralClustering spends these numbers on its eigensolver. It has no other Laplacian.
        random.uniform(-1, 1, len(embedding))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        best = KMeans(n_clusters, n_init=1, random_state=random).fit(embedding)
        if n_init > 1 and not _is_optimal(embedding, best.cluster_centers_, best.labels_):
            rest = KMeans(n_clusters, n_init=n_init - 1, random_state=random).fit(embedding)
            # The same partition under other numbers does not count as better.
            if rest.inertia_ < best.inertia_ and not same_partition(best.labels_, rest.labels_):
                best = rest
    return best.labels_.astype(np.intp)


def _is_optimal(points: Doubles, centres: Doubles, labels: Indices) -> bool:
    """Tell whether the clusters are so tight that no other partition has less inertia.

    A solution as good has a centre within `reach` of each of these. If the clusters lie far
    enough apart for that centre to be the nearest to all their points, it is the same partition.
    """
    offsets = points - centres.take(labels, axis=0)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    radius = np.sqrt(squares.max())
    reach = radius + np.sqrt(squares.sum() / np.bincount(labels).min().clip(1))
    return bool(pdist(centres).min(initial=np.inf) > 2 * (radius + reach))
