"""How far two lists of labels, each numbered from 0, agree."""

import numpy as np

from pydiana._runtime import Indices


def adjusted_rand(ours: Indices, theirs: Indices) -> float:
    """Return Hubert and Arabie's adjusted Rand index.

    scikit-learn's takes longer to check its arguments than a small fit takes to run, and an
    audit calls this thousands of times.
    """
    shared = np.unique(ours * (theirs.max() + 1) + theirs, return_counts=True)[1]
    counts = (shared, np.bincount(ours), np.bincount(theirs))
    both, a, b = (int(sizes @ (sizes - 1)) for sizes in counts)
    if both == a == b:
        return 1.0
    pairs = len(ours) * (len(ours) - 1)
    return 2 * (both * pairs - a * b) / ((a + b) * pairs - 2 * a * b)


def partners(ours: Indices, theirs: Indices, k: int) -> Indices:
    """Pair each of our k clusters with one of theirs, or -1, so that the fewest rows differ."""
    if np.array_equal(ours, theirs):
        return np.arange(k)
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    shared = coo_array((np.ones(len(ours)), (ours, theirs)), shape=(k, k)).tocsr()
    shared.data += 1  # the matching must be full, so each cluster may also take a spare, for 1
    graph = hstack([shared, eye_array(k)], format="csr")
    graph.indices, graph.indptr = graph.indices.astype(np.int32), graph.indptr.astype(np.int32)
    chosen = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return np.where(chosen < k, chosen, -1).astype(np.intp)
