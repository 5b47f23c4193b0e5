"""The contingency table of two lists of labels, each numbered from 0, and what it measures."""

from typing import Any

import numpy as np

from pydiana._runtime import Doubles, Indices


def contingency(ours: Indices, theirs: Indices) -> tuple[Indices, Indices, Indices]:
    """Return the pairs of clusters that share rows, ours and theirs, and how many they share."""
    width = int(theirs.max()) + 1
    pairs = ours * width + theirs
    if pairs.max() < 4 * len(pairs):  # a small table is counted much sooner than pairs are sorted
        cells = (counts := np.bincount(pairs)).nonzero()[0]
        counts = counts[cells]
    else:
        cells, counts = np.unique(pairs, return_counts=True)
    return cells // width, cells % width, counts


def best_jaccards(old: Indices, k: int, new: Indices) -> Doubles:
    """Return each of k old clusters' greatest similarity to a new one; NaN if it has no rows.

    Rows labelled -1 count towards sizes, but are no cluster to match.
    """
    old, new = old + 1, new + 1
    a, b, shared = contingency(old, new)
    sizes, best = np.bincount(old, minlength=k + 1), np.zeros(k + 1)
    np.maximum.at(best, a, (b > 0) * shared / (sizes[a] + np.bincount(new)[b] - shared))
    return np.where(sizes, best, np.nan)[1:]


def predictability(given: Indices, wanted: Indices) -> float:
    """Return Goodman and Kruskal's lambda: the share of wrong guesses that `given` prevents."""
    clusters, _, shared = contingency(given, wanted)
    right, by_chance = np.zeros(given.max() + 1, np.intp), int(np.bincount(wanted).max())
    np.maximum.at(right, clusters, shared)
    return float((right.sum() - by_chance) / max(1, len(wanted) - by_chance))


def adjusted_rand(ours: Indices, theirs: Indices) -> float:
    """Return Hubert and Arabie's adjusted Rand index.

    scikit-learn's takes longer to check its arguments than a small fit takes to run, and an
    audit calls this thousands of times.
    """
    counts = (contingency(ours, theirs)[2], np.bincount(ours), np.bincount(theirs))
    both, a, b = (int(sizes @ (sizes - 1)) for sizes in counts)
    if both == a == b:
        return 1.0
    return float(rand_from_pairs(both, a, b, len(ours) * (len(ours) - 1)))


def rand_from_pairs(both: Any, a: Any, b: Any, pairs: float) -> Any:
    """Return that index from the pairs of rows that are together in both, in each, and at all."""
    return 2 * (both * pairs - a * b) / ((a + b) * pairs - 2 * a * b)


def partners(ours: Indices, theirs: Indices, k: int) -> Indices:
    """Pair each of our k clusters with one of theirs, or -1, so that the fewest rows differ."""
    if np.array_equal(ours, theirs):
        return np.arange(k)
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    a, b, counts = contingency(ours, theirs)
    # The matching must be full, so each cluster may also take a spare, which counts 1.
    shared = coo_array((counts + 1.0, (a, b)), shape=(k, k))
    graph = hstack([shared, eye_array(k)], format="csr")
    graph.indices, graph.indptr = graph.indices.astype(np.int32), graph.indptr.astype(np.int32)
    chosen = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return np.where(chosen < k, chosen, -1).astype(np.intp)
