"""Check an affinity matrix that the user brings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from pydiana._runtime.messages import place

_SAMPLE = 60  # nodes that are examined for signs of distances


def checked_affinity(matrix: Any, names: Sequence[object] | None) -> csr_array:
    """Return a symmetric sparse copy without the diagonal, which no Laplacian here uses."""
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"A precomputed affinity must be square, but its shape is {matrix.shape}. "
            "For a table of features, leave out affinity='precomputed'."
        )
    W = csr_array(matrix, copy=True)
    W.sum_duplicates()

    def entry(i: int, j: int) -> str:
        return f"{W[i, j]:g} in row {place(i, names)}, column {place(j, names)}"

    if W.min() < 0:
        raise ValueError(
            f"Negative values in data: the affinity is {entry(*divmod(W.argmin(), W.shape[0]))}. "
            "Affinities are similarities of zero or more: clip or shift the negative ones."
        )
    looped = W.diagonal().any()
    if looped:
        W.data[W.indices == np.repeat(np.arange(W.shape[0]), np.diff(W.indptr))] = 0
    W.data[W.data < 1e-250 * W.max()] = 0  # the solver would overflow on their inverses
    W.eliminate_zeros()
    if not W.nnz:
        raise ValueError("The affinity has no edges: all is zero off the diagonal.")
    mirror = W.T.tocsr()
    excess = W - mirror
    if excess.nnz:
        if excess.max() > 1e-6 * W.max():  # more than the rounding of float32
            i, j = divmod(excess.argmax(), W.shape[0])
            raise ValueError(
                f"The affinity is not symmetric: it is {entry(i, j)}, but {entry(j, i)}. "
                "For a directed network, pass (A + A.T) / 2."
            )
        W = (W + mirror) / 2
    if not looped and _resembles_distances(W):
        raise ValueError(
            "The precomputed affinity looks like distances: its diagonal is zero, and rows that "
            "are alike have the smallest values. Pass similarities, such as "
            "np.exp(-(D / D.mean()) ** 2). If these are similarities, set the diagonal to 1; "
            "it does not affect the result."
        )
    return W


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
