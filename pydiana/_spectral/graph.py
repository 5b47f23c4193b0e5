"""Build the weighted neighbour graph of any distances."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from pydiana._dissimilarity import Distances
from pydiana._runtime import Doubles, Indices, kernel
from pydiana._spectral.neighbours import neighbours_among
from pydiana._spectral.spanning import spanning_tree

KERNELS = ("apollonius", "gaussian", "unweighted")

# The strength of a link that only one of its two rows makes, given the share of such links.
# Where they are rare they cross from a sparse cluster into a dense one, and are best dropped.
# In many dimensions a few hubs draw most links, and dropping them would shred the clusters.
ONE_WAY_STRENGTHS = {
    "adaptive": lambda share: min(max(2.5 * (share - 0.4), 0.0), 0.5),
    "mutual": lambda share: 0.0,
    "average": lambda share: 0.5,
    "union": lambda share: 1.0,
}


def neighbour_graph(
    among: Distances,
    first: Indices,
    gaps: Any,
    *,
    n_neighbors: int,
    graph: str,
    affinity: str,
    epsilon: float | None,
    power: float | str,
    connect: bool,
    n_jobs: int | None,
) -> csr_array:
    """Return the symmetric affinity matrix, with an empty diagonal.

    `first` gives each row's first copy. Neighbours are sought among distinct rows, because
    copies would fill each other's lists and cut themselves off. Each hangs on its first copy.
    `gaps` marks the missing values of a table that has any.
    """
    n = among.n
    counts = np.bincount(first, minlength=n)
    distinct, copies = np.flatnonzero(counts), np.flatnonzero(counts == 0)
    if len(distinct) == 1:
        return _symmetric(n, copies, first[copies], np.ones(n - 1))
    if len(copies):
        among, gaps = among.subset(distinct), None if gaps is None else gaps[distinct]
    distances, neighbours = neighbours_among(among, min(n_neighbors, among.n) - 1, n_jobs, gaps)
    radius = float(np.median(distances[:, -1])) or 1.0
    if isinstance(power, str):
        # With many rows, stray ones fill the valleys between clusters. A neighbour graph is blind
        # to density, so only the weights can keep a valley low.
        power = float(np.clip(1 + 2 * np.log10(among.n / 1000), 1, 3))
    weigh = partial(
        _weights, affinity=affinity, radius=radius, epsilon=epsilon or radius, power=power
    )
    heads, tails, lengths, mutual = _edges(neighbours, distances)
    one_way_share = 1 - 2 * np.count_nonzero(mutual) / neighbours.size
    strengths = np.where(mutual, 1.0, ONE_WAY_STRENGTHS[graph](one_way_share))
    if connect:
        forest, bridges = spanning_tree(among, heads, tails, lengths)
        strengths[forest] = 1
        if bridges:
            edges = zip((heads, tails, lengths, strengths), *bridges, strict=True)
            heads, tails, lengths, strengths = map(np.concatenate, edges)
    weights = strengths * weigh(lengths)
    if len(copies):
        heads, tails = distinct[heads], distinct[tails]
        weights *= np.minimum(counts[heads], counts[tails])  # one link for each pair of copies
        # A copy is held like the nearest other row: 1 / epsilon could outweigh the whole graph.
        nearest = distances[np.searchsorted(distinct, first[copies]), 0]
        heads, tails = np.append(heads, copies), np.append(tails, first[copies])
        weights = np.append(weights, weigh(nearest))
    return _symmetric(n, heads, tails, weights)


def _weights(
    lengths: Doubles, affinity: str, radius: float, epsilon: float, power: float
) -> Doubles:
    """Apply the kernel. Its limits keep a far outlier's weights from being lost in rounding."""
    if affinity == "unweighted":
        return np.ones_like(lengths)
    if affinity == "gaussian":
        return np.exp(-0.5 * np.minimum(lengths / epsilon, 6) ** 2)
    weights = 1 / (np.minimum(lengths, 1000 * radius) + epsilon)
    return weights * np.maximum(weights * (radius + epsilon) / 2, 0.1) ** (power - 1)


def _symmetric(n: int, heads: Indices, tails: Indices, weights: Doubles) -> csr_array:
    # Converting the transpose, which is the same matrix, is the quick way to sort the rows.
    return csc_array(_both_ways(n, heads, tails, weights), shape=(n, n)).tocsr()


@kernel
def _both_ways(
    n: int, heads: Indices, tails: Indices, weights: Doubles
) -> tuple[Doubles, NDArray[np.int32], NDArray[np.int32]]:
    """File each edge that has weight under both of its ends, in compressed sparse form."""
    starts = np.zeros(n + 2, np.int32)
    for edge in range(len(weights)):
        starts[heads[edge] + 2] += weights[edge] > 0
        starts[tails[edge] + 2] += weights[edge] > 0
    for node in range(2, n + 2):
        starts[node] += starts[node - 1]
    values, others = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
    for edge in range(len(weights)):
        if weights[edge] > 0:
            for node, other in ((heads[edge], tails[edge]), (tails[edge], heads[edge])):
                at = starts[node + 1]
                values[at], others[at], starts[node + 1] = weights[edge], other, at + 1
    return values, others, starts[:-1]


@kernel
def _edges(
    neighbours: Indices, distances: Doubles
) -> tuple[Indices, Indices, Doubles, NDArray[np.bool_]]:
    """List each linked pair once: its rows, its length and whether both rows make the link."""
    heads, tails = np.empty(neighbours.size, np.intp), np.empty(neighbours.size, np.intp)
    lengths, mutual = np.empty(neighbours.size), np.empty(neighbours.size, np.bool_)
    n, k = neighbours.shape
    count = 0
    for i in range(n):
        for rank in range(k):
            j = neighbours[i, rank]
            returned = False
            for other in range(k):
                returned |= neighbours[j, other] == i
            heads[count], tails[count] = i, j
            lengths[count], mutual[count] = distances[i, rank], returned
            count += (i < j) | ((i > j) & (not returned))
    return heads[:count], tails[:count], lengths[:count], mutual[:count]
