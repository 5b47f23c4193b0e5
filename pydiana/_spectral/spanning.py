"""The edges that make a neighbour graph connected."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from pydiana._dissimilarity import EUCLIDEAN, Distances
from pydiana._runtime import Doubles, Indices, inlined, kernel

_FRAGMENT = 0.15  # of the rows
_SEARCHED = 1000  # rows in all, or one in twenty if that is more
_QUERIES = 1024  # in one call, which Ctrl-C has to wait for
_FAR = 1e150  # between rows that cannot be compared


def spanning_tree(
    among: Distances, heads: Indices, tails: Indices, lengths: Doubles
) -> tuple[NDArray[np.bool_], list[tuple[Indices, Indices, Doubles, Doubles]]]:
    """Mark the edges of the minimum spanning forest, and find new ones that join its trees.

    These come as their ends, lengths and strengths. One between two sizeable trees is weak, so
    that it gives way before the narrowest place of a long thin cluster does. A fragment is held
    in full, or it would use up a cluster.
    """
    parents = np.arange(among.n)
    forest = _kruskal(parents, heads, tails, np.argsort(lengths))
    shares, bridges = np.bincount(parents)[parents] / among.n, []
    while (parents != parents[0]).any():
        starts, ends, spans = _nearest_strangers(among, parents)
        used = _kruskal(parents, starts, ends, np.argsort(spans))
        strengths = np.minimum(_FRAGMENT / np.minimum(shares[starts], shares[ends]), 1) ** 3
        bridges.append((starts[used], ends[used], spans[used], strengths[used]))
    return forest, bridges


def _nearest_strangers(among: Distances, roots: Indices) -> tuple[Indices, Indices, Doubles]:
    """Return each part's shortest edge to another part, among evenly sampled rows.

    Two parts differ in some bit of their numbers, so one search per bit and side covers all.
    """
    n = among.n
    names = np.flatnonzero(roots == np.arange(n))
    rows = np.union1d(names, np.arange(0, n, min(20, 1 + n // _SEARCHED)))
    parts = np.searchsorted(names, roots[rows])
    spans, ends = np.full(len(rows), np.inf), np.empty_like(rows)
    for bit in range((len(names) - 1).bit_length()):
        side = (parts >> bit) % 2 == 1
        for here, there in ((side, ~side), (~side, side)):
            span, end = _nearest(among, rows[here], rows[there])
            ends[here] = np.where(span < spans[here], rows[there][end], ends[here])
            spans[here] = np.minimum(span, spans[here])
    order = np.argsort(spans, kind="stable")
    shortest = order[np.unique(parts[order], return_index=True)[1]]
    return rows[shortest], ends[shortest], spans[shortest]


def _nearest(among: Distances, rows: Indices, others: Indices) -> tuple[Doubles, Indices]:
    """Return each row's distance to the nearest of `others`, and its place among them."""
    formula, points, _, _ = among.source
    tree = KDTree(points[others]) if formula == EUCLIDEAN and points.shape[1] <= 15 else None

    def search(some: Indices) -> tuple[Doubles, Indices]:
        if tree is not None:
            return tree.query(points[some])
        if formula == EUCLIDEAN:
            from sklearn.metrics import pairwise_distances_argmin

            nearest = pairwise_distances_argmin(points[some], points[others])
            return np.linalg.norm(points[some] - points[others[nearest]], axis=1), nearest
        block = np.fmin(among.block(some, others), _FAR)
        return block.min(axis=1).clip(0), block.argmin(axis=1)

    found = [search(rows[at : at + _QUERIES]) for at in range(0, len(rows), _QUERIES)]
    spans, places = map(np.concatenate, zip(*found, strict=True))
    return spans, places


@kernel
def _kruskal(parents: Indices, heads: Indices, tails: Indices, order: Indices) -> NDArray[np.bool_]:
    """Mark the edges, taken in `order`, that join two trees. Leave each row's root in `parents`."""
    used = np.zeros(len(order), np.bool_)
    for edge in order:
        a, b = _root(parents, heads[edge]), _root(parents, tails[edge])
        if a != b:
            parents[max(a, b)] = min(a, b)
            used[edge] = True
    for row in range(len(parents)):
        parents[row] = _root(parents, row)
    return used


@inlined
def _root(parents: Indices, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row
