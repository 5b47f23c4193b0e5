"""Multiply by a graph's Laplacian L = D - W, and solve with it roughly, by aggregation.

Vectors travel in panels of shape (n, 4): one pass over the edges serves four of them.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from pydiana._runtime import Doubles, Indices, inlined, kernel

PANEL = 4
_COARSEST = 80  # nodes that are solved directly
_STRONG = 0.5  # of the heaviest edge at either end
_SPREAD = 4  # times its heaviest edge that each degree must be, to do without sweeps
_STRETCH = 1.6  # a correction that is flat on each group falls short; below 2 is safe

# Row starts, columns and weights. Unsigned numbers spare numba a check on every index.
Edges = tuple[NDArray[np.uint32], NDArray[np.uint32], Doubles]


def edges_of(W: csr_array) -> Edges:
    starts, columns = (a.astype(np.int32, copy=False) for a in (W.indptr, W.indices))
    return starts.view(np.uint32), columns.view(np.uint32), W.data


class Laplacian:
    """D - W + diag(shift), above the same for ever coarser copies of the graph.

    The rows of W are sorted, and the shift is positive, so that every level can be inverted.
    """

    lanes = PANEL  # vectors that `multiply` takes at a time

    def __init__(self, W: csr_array, shift: Doubles) -> None:
        n = W.shape[0]
        self.edges = edges_of(W)
        self.diagonal = W @ np.ones(n) + shift
        self.coarse = None
        if n <= _COARSEST:
            scale = self.diagonal[:, None] ** -0.5
            values, vectors = np.linalg.eigh(np.eye(n) - scale * W.toarray() * scale.T)
            self.root_of_inverse = scale * vectors / np.sqrt(np.maximum(values, 1e-14))
            return
        self.groups, self.heaviest = np.full(n, -1), np.zeros(n)
        count = _group(self.edges, self.heaviest, self.groups)
        members = np.argsort(self.groups)[np.count_nonzero(self.groups < 0) :]
        # Transposing the symmetric result is the quick way to sort its rows.
        merged = csc_array(_merge(self.edges, self.groups, members, count), (count, count)).tocsr()
        self.coarse = Laplacian(merged, np.bincount(self.groups[members], shift[members]))
        # A second visit keeps the error from growing with the depth, if the level is cheap.
        self.twice = self.coarse.coarse is not None and 2 * merged.nnz < W.nnz
        # Two visits undo the overshoot of the level below; after one, stretches would compound.
        self.stretch = _STRETCH if self.twice or self.coarse.coarse is None else 1.0

    def multiply(self, x: Doubles) -> Doubles:
        """Return L x."""
        product = np.empty_like(x)
        _multiply(self.edges, self.diagonal, x, product)
        return product

    def solve(self, b: Doubles) -> Doubles:
        """Return an x with L x near b. The map is symmetric and positive."""
        if self.coarse is None:
            return self.root_of_inverse @ (self.root_of_inverse.T @ b)
        x, left = np.empty_like(b), np.zeros((len(self.coarse.diagonal), PANEL))
        _sweep_down(self.edges, self.diagonal, self.groups, b, x, left)
        correction = self.coarse.solve(left)
        if self.twice:
            correction += self.coarse.solve(left - self.coarse.multiply(correction))
        _sweep_up(self.edges, self.diagonal, self.groups, b, x, self.stretch * correction)
        return x


class DenseLaplacian(Laplacian):
    """The same for a graph that links most pairs, whose products BLAS does quickest."""

    lanes = 8

    def __init__(self, W: csr_array, shift: Doubles) -> None:
        super().__init__(W, shift)
        self.strips = np.array_split(W.toarray(), 1 + W.shape[0] // 16)  # each fits the cache
        # Under a narrow kernel most of the edges weigh nothing, and the sweeps are still needed.
        self.spread = self.coarse is not None and (self.diagonal > _SPREAD * self.heaviest).all()

    def multiply(self, x: Doubles) -> Doubles:
        return self.diagonal[:, None] * x - np.vstack([strip @ x for strip in self.strips])

    def solve(self, b: Doubles) -> Doubles:
        """Leave out the sweeps if no edge dominates a node: the diagonal does nearly as well."""
        if self.coarse is None or not self.spread:
            return super().solve(b)
        left = np.zeros((len(self.coarse.diagonal) + 1, PANEL))  # the last is for group -1
        np.add.at(left, self.groups, b)
        left[:-1], left[-1] = self.coarse.solve(left[:-1]), 0
        return b / self.diagonal[:, None] + left[self.groups]


@kernel
def _group(edges: Edges, heaviest: Doubles, groups: Indices) -> int:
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


@kernel
def _merge(
    edges: Edges, groups: Indices, members: Indices, count: int
) -> tuple[Doubles, NDArray[np.int32], NDArray[np.int32]]:
    """Add up the edges between groups. `members` lists the nodes, group by group."""
    starts, columns, weights = edges
    sums, others = np.empty(len(weights)), np.empty(len(weights), np.int32)
    ends, slots = np.zeros(count + 1, np.int32), np.zeros(count, np.int32)
    size = 0
    for i in members:
        group = groups[i]
        for at in range(starts[i], starts[i + 1]):
            other = groups[columns[at]]
            if other != group:
                if slots[other] <= ends[group]:  # not yet met in this row
                    sums[size], others[size] = 0, other
                    size += 1
                    slots[other] = size
                sums[slots[other] - 1] += weights[at]
        ends[group + 1] = size
    return sums[:size], others[:size], ends


@inlined
def _pull(edges: Edges, x: Doubles, i: int) -> tuple[float, float, float, float]:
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
def _multiply(edges: Edges, diagonal: Doubles, x: Doubles, product: Doubles) -> None:
    for i in range(len(x)):
        pulled = _pull(edges, x, i)
        for lane in range(PANEL):
            product[i, lane] = diagonal[i] * x[i, lane] - pulled[lane]


@kernel
def _sweep_down(
    edges: Edges, diagonal: Doubles, groups: Indices, b: Doubles, x: Doubles, left: Doubles
) -> None:
    """Make a Gauss-Seidel sweep from x = 0, and add up by groups what is left of b.

    Only earlier nodes are non-zero, and a node leaves a residual only on them: half the edges.
    """
    starts, columns, weights = edges
    for i in range(len(x)):
        p, q, r, s = b[i, 0], b[i, 1], b[i, 2], b[i, 3]
        stop = np.int64(starts[i])
        while stop < starts[i + 1] and columns[stop] < i:
            j, weight = columns[stop], weights[stop]
            p += weight * x[j, 0]
            q += weight * x[j, 1]
            r += weight * x[j, 2]
            s += weight * x[j, 3]
            stop += 1
        inverse = 1 / diagonal[i]
        p, q, r, s = p * inverse, q * inverse, r * inverse, s * inverse
        x[i, 0], x[i, 1], x[i, 2], x[i, 3] = p, q, r, s
        for at in range(starts[i], np.uint32(stop)):
            group, weight = np.uintp(groups[columns[at]]), weights[at]
            left[group, 0] += weight * p
            left[group, 1] += weight * q
            left[group, 2] += weight * r
            left[group, 3] += weight * s


@kernel
def _sweep_up(
    edges: Edges, diagonal: Doubles, groups: Indices, b: Doubles, x: Doubles, correction: Doubles
) -> None:
    """Add each group's correction to its nodes, and make the sweep in reverse."""
    for i in range(len(x)):
        if groups[i] >= 0:
            for lane in range(PANEL):
                x[i, lane] += correction[groups[i], lane]
    for i in range(len(x) - 1, -1, -1):
        pulled, inverse = _pull(edges, x, i), 1 / diagonal[i]
        for lane in range(PANEL):
            x[i, lane] = (b[i, lane] + pulled[lane]) * inverse
