"""Embed a graph by the eigenvectors of its Laplacian."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from pydiana._runtime import Doubles
from pydiana._spectral.eigensolver import smallest_eigenpairs
from pydiana._spectral.factorising import by_factorising

_DENSE = 256  # nodes up to which a dense solver is the quicker one
_CACHED = 50_000  # nodes up to which their order does not matter to the memory


class Embedding(NamedTuple):
    values: Doubles
    vectors: Doubles  # one in each column, with its largest entry positive
    parts: int  # of the graph: the number of zeros in the whole spectrum
    iterations: int


def embed(W: csr_array, count: int, laplacian: str, max_iter: int) -> Embedding:
    """Find the `count` smallest eigenpairs of W's Laplacian.

    W is symmetric and sorted, with no diagonal and no stored zeros.
    """
    n, unit = W.shape[0], W.data.max()
    W = csr_array((W.data / unit, W.indices, W.indptr), shape=W.shape)  # far from overflow
    normalised = laplacian != "unnormalized"
    diagonal = _diagonal(W)
    mass = diagonal if normalised else np.ones(n)
    null, parts = _null_space(W, mass, count, normalised)
    values, vectors, iterations = np.zeros(len(null)), null, 1
    if wanted := count - len(null):
        if n <= max(_DENSE, 12 * count):
            rest, vectors = _dense(W, mass, null, wanted)
        elif factorised := by_factorising(W, diagonal, mass, null, wanted):
            rest, vectors = factorised
        else:
            solve = smallest_eigenpairs if n <= _CACHED else _reordered
            rest, vectors, iterations = solve(W, mass, null, wanted, max_iter)
        values, vectors = np.append(values, np.maximum(rest, 0)), np.vstack([null, vectors])
    if laplacian == "random_walk":
        vectors /= np.sqrt(mass) * np.sqrt(unit)
    vectors *= np.sign(vectors[np.arange(count), np.abs(vectors).argmax(axis=1)])[:, None]
    return Embedding(values if normalised else values * unit, vectors.T, parts, iterations)


def _diagonal(W: csr_array) -> Doubles:
    """Return the degrees, with 1 for a node that has no edges, as scikit-learn does."""
    degrees = W @ np.ones(W.shape[0])
    return np.where(degrees > 0, degrees, 1.0)


def _null_space(W: csr_array, mass: Doubles, count: int, normalised: bool) -> tuple[Doubles, int]:
    """Return the null vectors of the `count` largest parts, and the number of parts.

    They are known exactly, and iteration finds repeated zeros badly. As in scikit-learn, a node
    without edges has eigenvalue 1 once normalised, so it does not use up a cluster.
    """
    # On a symmetric matrix the strong components are the components, found without a transpose.
    _, parts = connected_components(W, connection="strong")
    sizes = np.bincount(parts)
    largest = np.argsort(-sizes, kind="stable")
    if normalised:
        largest = largest[sizes[largest] > 1]
    null = (parts == largest[:count, None]) * np.sqrt(mass)
    return null / np.linalg.norm(null, axis=1, keepdims=True), len(largest)


def _dense(W: csr_array, mass: Doubles, null: Doubles, count: int) -> tuple[Doubles, Doubles]:
    scale = mass**-0.5
    matrix = scale[:, None] * (np.diag(_diagonal(W)) - W.toarray()) * scale
    matrix += 3 * matrix.diagonal().max() * null.T @ null  # lifts the zeros above all the rest
    values, vectors = eigh(matrix, subset_by_index=(0, count - 1), check_finite=False)
    return values, vectors.T


def _reordered(
    W: csr_array, mass: Doubles, null: Doubles, count: int, max_iter: int
) -> tuple[Doubles, Doubles, int]:
    """Solve with the nodes renumbered so that neighbours lie near each other in memory."""
    order = reverse_cuthill_mckee(W, symmetric_mode=True)
    W = W[order][:, order].tocsc().T  # the conversion sorts, and W is its own transpose
    values, vectors, iterations = smallest_eigenpairs(
        W, mass[order], null[:, order], count, max_iter
    )
    return values, vectors[:, np.argsort(order)], iterations
