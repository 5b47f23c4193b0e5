"""Check an affinity matrix that the user brings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.spatial.distance import pdist, squareform

from pydiana._dissimilarity import rounding_noise
from pydiana._runtime import kernel, place
from pydiana._spectral.multigrid import Edges, edges_of

_SAMPLE = 60  # nodes that are examined for signs of distances


def checked_affinity(matrix: Any, names: Sequence[object] | None) -> csr_array:
    """Return a symmetric sparse copy without the diagonal, which no Laplacian here uses."""
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"A precomputed affinity must be square, but its shape is {matrix.shape}. "
            "For a table of features, leave out affinity='precomputed'."
        )
    W = csr_array(matrix, copy=True) if issparse(matrix) else _compressed(matrix)
    W.sum_duplicates()

    def entry(i: int, j: int) -> str:
        return f"{W[i, j]:g} in row {place(i, names)}, column {place(j, names)}"

    if W.data.min(initial=0) < 0:
        raise ValueError(
            f"Negative values in data: the affinity is {entry(*divmod(W.argmin(), W.shape[0]))}. "
            "Affinities are similarities of zero or more: clip or shift the negative ones."
        )
    looped = W.diagonal().any()
    if looped:
        _clear_diagonal(edges_of(W))
    largest = W.data.max(initial=0)
    if not largest:
        raise ValueError("The affinity has no edges: all is zero off the diagonal.")
    W.data[W.data < 1e-250 * largest] = 0  # the solver would overflow on their inverses
    W.eliminate_zeros()
    rounding = rounding_noise(largest)
    if not _even_out(edges_of(W), rounding):
        excess = W - W.T
        if excess.max() > rounding:
            i, j = divmod(excess.argmax(), W.shape[0])
            raise ValueError(
                f"The affinity is not symmetric: it is {entry(i, j)}, but {entry(j, i)}. "
                "For a directed network, pass (A + A.T) / 2."
            )
        W = (W + W.T) / 2
    if not looped and _resembles_distances(W):
        raise ValueError(
            "The precomputed affinity looks like distances: its diagonal is zero, and rows that "
            "are alike have the smallest values. Pass similarities, such as "
            "np.exp(-(D / D.mean()) ** 2). If these are similarities, set the diagonal to 1; "
            "it does not affect the result."
        )
    return W


def _compressed(matrix: Any) -> csr_array:
    """Convert a dense matrix. If it is mostly filled, storing the zeros too is much quicker."""
    n, sample = len(matrix), matrix[:: 1 + len(matrix) // 50]
    if 2 * np.count_nonzero(sample) < sample.size or n * n >= 2**31:
        return csr_array(matrix)
    nodes = np.arange(n + 1, dtype=np.int32)
    return csr_array((matrix.flatten(), np.tile(nodes[:-1], n), n * nodes), shape=(n, n))


@kernel
def _clear_diagonal(edges: Edges) -> None:
    starts, columns, weights = edges
    for i in range(len(starts) - 1):
        at = starts[i] + np.searchsorted(columns[starts[i] : starts[i + 1]], i)
        if at < starts[i + 1] and columns[at] == i:
            weights[at] = 0


@kernel
def _even_out(edges: Edges, rounding: float) -> bool:
    """Average each entry with its mirror image, in place. Give up if one is absent or far off."""
    starts, columns, weights = edges
    unmatched = starts[:-1].copy()  # the first such entry of each row
    for i in range(len(unmatched)):
        for at in range(unmatched[i], starts[i + 1]):
            j = columns[at]
            mirror = unmatched[j]
            if mirror == starts[j + 1] or columns[mirror] != i:
                return False
            unmatched[j] += 1
            if weights[at] != weights[mirror]:
                if abs(weights[at] - weights[mirror]) > rounding:
                    return False
                weights[at] = weights[mirror] = (weights[at] + weights[mirror]) / 2
    return True


def _resembles_distances(W: csr_array) -> bool:
    """Tell whether a sample obeys the triangle inequality and is large between unlike rows."""
    if 4 * W.nnz < W.shape[0] ** 2:
        return False
    nodes = np.linspace(0, W.shape[0] - 1, min(W.shape[0], _SAMPLE), dtype=int)
    sample = W[nodes][:, nodes].toarray() / W.max()
    values = squareform(sample, checks=False)
    # Equal weights are a plain network, such as a complete bipartite one.
    if len(nodes) < 4 or len(np.unique(values[values > 0])) < 2:
        return False
    # How much two rows differ, apart from the entries that they have for each other.
    unlike = np.sqrt(np.maximum(pdist(sample, "sqeuclidean") - 2 * values**2, 0))
    beyond_chance = min(4 / np.sqrt(len(values)), 0.9) * values.std() * unlike.std()
    if np.cov(values, unlike, bias=True)[0, 1] <= beyond_chance + 1e-12:
        return False
    roots = np.sqrt(sample)  # so that squared distances count too
    return bool((roots <= (roots[:, :, None] + roots).min(axis=1) + 1e-6).all())
