"""Multiply by a graph's Laplacian L = D - W, and solve with it roughly, by aggregation.

Vectors travel in panels of shape (n, 4): one pass over the edges serves four of them.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_array

from pydiana._runtime.jit import inlined, kernel
from pydiana._spectral.features import Floats, Indices

PANEL = 4
_COARSEST = 80  # nodes that are solved directly
_STRONG = 0.25  # of the heaviest edge at either end
_STRETCH = 1.5  # a correction that is flat on each group falls short; below 2 is safe

# Row starts, columns and weights. Unsigned numbers spare numba a check on every index.
Edges = tuple[NDArray[np.uint32], NDArray[np.uint32], Floats]


def diagonal(W: csr_array) -> Floats:
    """Return the degrees, with 1 for a node that has no edges, as scikit-learn does."""
    degrees = W @ np.ones(W.shape[0])
    return np.where(degrees > 0, degrees, 1.0)


class Laplacian:
    """The Laplacian of a graph, above those of ever coarser copies of it."""

    def __init__(self, W: csr_array) -> None:
        n = W.shape[0]
        self.edges = (W.indptr.astype(np.uint32), W.indices.astype(np.uint32), W.data)
        self.diagonal = diagonal(W)
        self.coarse = None
        if n <= _COARSEST:
            scale = self.diagonal[:, None] ** -0.5
            values, vectors = eigh(np.eye(n) - scale * W.toarray() * scale.T, driver="evd")
            self.root_of_inverse = scale * vectors / np.sqrt(np.abs(values) + 1e-12)
            return
        self.groups = np.full(n, -1)
        count = _group(self.edges, np.zeros(n), self.groups)
        members = np.flatnonzero(self.groups >= 0)
        ends = self.groups[members].astype(np.int32), members.astype(np.int32)
        gather = csr_array((np.ones(len(members)), ends), shape=(max(count, 1), n))
        merged = gather @ W @ gather.T.tocsr()
        merged.data[merged.indices == np.repeat(np.arange(count), np.diff(merged.indptr))] = 0
        merged.eliminate_zeros()
        self.coarse = Laplacian(merged)
        # A second visit keeps the error from growing with the depth, if the level is cheap.
        self.twice = self.coarse.coarse is not None and 3 * merged.nnz < W.nnz

    def multiply(self, x: Floats) -> Floats:
        """Return L x."""
        product = np.empty_like(x)
        _multiply(self.edges, self.diagonal, x, product)
        return product

    def solve(self, b: Floats) -> Floats:
        """Return an x with L x near b. The map is symmetric and positive."""
        if self.coarse is None:
            return self.root_of_inverse @ (self.root_of_inverse.T @ b)
        x = np.zeros_like(b)
        _relax(self.edges, self.diagonal, b, x, 0, len(b), 1)
        left = np.zeros((len(self.coarse.diagonal), PANEL))
        _restrict(self.groups, b, self.multiply(x), left)
        correction = self.coarse.solve(left)
        if self.twice:
            correction += self.coarse.solve(left - self.coarse.multiply(correction))
        _extend(self.groups, correction, x)
        _relax(self.edges, self.diagonal, b, x, len(b) - 1, -1, -1)
        return x


@kernel
def _group(edges: Edges, heaviest: Floats, groups: Indices) -> int:
    """Gather nodes into groups of two or more; a node without edges stays in none."""
    starts, columns, weights = edges
    for i in range(len(groups)):
        for at in range(starts[i], starts[i + 1]):
            heaviest[i] = max(heaviest[i], weights[at])
    count = 0
    # A node whose strong neighbours are all free founds a group with them.
    for i in range(len(groups)):
        free, strong = groups[i] < 0, 0
        for at in range(starts[i], starts[i + 1]):
            if not free:
                break
            if weights[at] >= _STRONG * max(heaviest[i], heaviest[columns[at]]):
                free, strong = groups[columns[at]] < 0, strong + 1
        if free and strong:
            groups[i] = count
            for at in range(starts[i], starts[i + 1]):
                if weights[at] >= _STRONG * max(heaviest[i], heaviest[columns[at]]):
                    groups[columns[at]] = count
            count += 1
    # The others follow their heaviest edge.
    for i in range(len(groups)):
        for at in range(starts[i], starts[i + 1]):
            if groups[i] >= 0:
                break
            if weights[at] == heaviest[i]:
                if groups[columns[at]] < 0:
                    groups[columns[at]] = count
                    count += 1
                groups[i] = groups[columns[at]]
    return count


@inlined
def _pull(edges: Edges, x: Floats, i: int) -> tuple[float, float, float, float]:
    """Return row i of W x."""
    starts, columns, weights = edges
    a = b = c = d = 0.0
    for at in range(starts[i], starts[i + 1]):
        j, weight = columns[at], weights[at]
        a += weight * x[j, 0]
        b += weight * x[j, 1]
        c += weight * x[j, 2]
        d += weight * x[j, 3]
    return a, b, c, d


@kernel
def _multiply(edges: Edges, diagonal: Floats, x: Floats, product: Floats) -> None:
    for i in range(len(x)):
        pulled = _pull(edges, x, i)
        for lane in range(PANEL):
            product[i, lane] = diagonal[i] * x[i, lane] - pulled[lane]


@kernel
def _relax(
    edges: Edges, diagonal: Floats, b: Floats, x: Floats, start: int, stop: int, step: int
) -> None:
    """Make one Gauss-Seidel sweep."""
    for i in range(start, stop, step):
        pulled, inverse = _pull(edges, x, i), 1 / diagonal[i]
        for lane in range(PANEL):
            x[i, lane] = (b[i, lane] + pulled[lane]) * inverse


@kernel
def _restrict(groups: Indices, b: Floats, reached: Floats, left: Floats) -> None:
    for i in range(len(groups)):
        if groups[i] >= 0:
            for lane in range(PANEL):
                left[groups[i], lane] += b[i, lane] - reached[i, lane]


@kernel
def _extend(groups: Indices, correction: Floats, x: Floats) -> None:
    for i in range(len(groups)):
        if groups[i] >= 0:
            for lane in range(PANEL):
                x[i, lane] += _STRETCH * correction[groups[i], lane]
