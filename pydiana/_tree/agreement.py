"""How alike two trees of the same rows are, in linear memory and near-linear time."""

import math

import numpy as np

from pydiana._runtime import Doubles, Indices, kernel, subroutine
from pydiana._tree.ancestry import Ancestry
from pydiana._tree.contingency import rand_from_pairs


def cophenetic_correlation(a: Ancestry, b: Ancestry) -> float:
    """Return Pearson's correlation of the cophenetic distances; NaN if either's are all equal."""
    scores = []
    for each in (a, b):
        heights, pairs = each.height[each.n :], _pairs_joined(each)
        if not np.ptp(heights):
            return math.nan
        heights = (heights - heights.min()) / np.ptp(heights)  # squares must not overflow
        centred = heights - np.average(heights, weights=pairs)
        scaled = centred / np.sqrt((pairs * centred**2).sum())
        scores.append(np.concatenate((np.zeros(each.n), scaled)))
    # The nodes of each of b's paths get consecutive slots, from the head downwards.
    slot = np.empty(len(b.head), np.intp)
    slot[np.argsort(b.head, kind="stable")[::-1]] = np.arange(len(slot))
    paths = np.column_stack(
        (slot[b.head], slot - slot[b.head] + 1, np.bincount(b.head)[b.head], b.parent[b.head])
    )
    paths[b.head == b.parent[-1], 3] = -1
    total = _sum_of_products(a.order, a.children, a.start, a.size, a.parent, a.head, paths, *scores)
    return float(np.clip(total, -1, 1))


def rand_by_cut(a: Ancestry, b: Ancestry) -> Doubles:
    """Return the adjusted Rand index of the two cuts into k clusters, for k from 1 to n."""
    sides = map(
        np.array, zip(*((t.order, t.children, t.start, t.size) for t in (a, b)), strict=True)
    )
    together = (_shared_pairs(*sides), *(np.cumsum(_pairs_joined(each)) for each in (a, b)))
    both, in_a, in_b = (np.append(0.0, pairs)[::-1] for pairs in together)
    with np.errstate(invalid="ignore"):
        rand = rand_from_pairs(both, in_a, in_b, a.n * (a.n - 1) / 2)
    return np.where((both == in_a) & (both == in_b), 1.0, np.minimum(rand, np.nextafter(1, 0)))


def differing_cuts(a: Ancestry, b: Ancestry) -> Indices:
    """Return each k at which the two cuts differ."""
    return np.flatnonzero(rand_by_cut(a, b) < 1) + 1


def _pairs_joined(nodes: Ancestry) -> Indices:
    return nodes.size[nodes.children[:, 0]] * nodes.size[nodes.children[:, 1]]


@kernel
def _shared_pairs(order: Indices, children: Indices, start: Indices, size: Indices) -> Indices:
    """Make each merge in both trees, and count the pairs of rows that both then hold together.

    The smaller cluster takes the label of the larger, so a row is relabelled log2(n) times at most.
    One row stands for each cell of the contingency table, and holds its `count`.
    """
    n, total = order.shape[1], 0
    labels, shared, count = np.empty((2, n), np.intp), np.empty(n - 1, np.intp), np.ones(n, np.intp)
    chains = np.full(3 * n, -1, np.intp)
    for row in range(n):
        labels[0, row] = labels[1, row] = row
        chains[_link_to(row, labels, chains)] = row
    for merge in range(n - 1):
        for tree in range(2):
            small, large = children[tree, merge, 0], children[tree, merge, 1]
            if size[tree, small] > size[tree, large]:
                small, large = large, small
            label = labels[tree, order[tree, start[tree, large]]]
            for at in range(start[tree, small], start[tree, small] + size[tree, small]):
                row = order[tree, at]
                if count[row]:
                    chains[_link_to(row, labels, chains)] = chains[row]
                labels[tree, row] = label
                if count[row]:
                    link = _link_to(row, labels, chains)
                    cell = chains[link]
                    if cell < 0:
                        chains[link], chains[row] = row, -1
                    else:
                        total += count[cell] * count[row]
                        count[cell], count[row] = count[cell] + count[row], 0
        shared[merge] = total
    return shared


@subroutine
def _link_to(row: int, labels: Indices, chains: Indices) -> int:
    """Find the entry of a hash table that leads to a row's cell, or else ends its chain with -1.

    `chains` holds each row's successor, then the heads. numba's dict is slower to run and compile.
    """
    n, a, b = labels.shape[1], labels[0, row], labels[1, row]
    link = n + ((a * 2654435761 + b * 2246822519) >> 16) % (2 * n)
    while chains[link] >= 0 and (labels[0, chains[link]] != a or labels[1, chains[link]] != b):
        link = chains[link]
    return link


@kernel
def _sum_of_products(
    order: Indices,
    children: Indices,
    start: Indices,
    size: Indices,
    parent: Indices,
    head: Indices,
    paths: Indices,
    in_a: Doubles,
    in_b: Doubles,
) -> float:
    """Sum, over all pairs of rows, the score of their node in a times that of their node in b.

    Each path of a is climbed from its leaf. The rows that join it are paired with those that it
    already holds, which `held` counts along the paths of b.
    """
    n, total = order.size, 0.0
    held = np.zeros((len(paths), 3))
    for leaf in range(n):
        node = leaf
        if head[leaf] == leaf:
            continue
        _hold(leaf, paths, in_b, held, 1.0)
        while node != head[leaf]:
            other = children[parent[node] - n, 0] + children[parent[node] - n, 1] - node
            node, across = parent[node], 0.0
            for at in range(start[other], start[other] + size[other]):
                across += _paired(order[at], paths, in_b, held)
            total += in_a[node] * across
            for at in range(start[other], start[other] + size[other]):
                _hold(order[at], paths, in_b, held, 1.0)
        for at in range(start[node], start[node] + size[node]):
            _hold(order[at], paths, in_b, held, 0.0)
    return total


# For each node, `paths` gives its path's first slot, its own place on it from 1, the path's length
# and the node above it. `held` is a Fenwick tree for each path, of the rows that branch off at each
# place: their count and the sum of their scores. Its third column counts the whole path's rows.
@subroutine
def _hold(node: int, paths: Indices, scores: Doubles, held: Doubles, keep: float) -> None:
    """Add a row, or with `keep` 0 wipe what it touched: subtracting would leave rounding behind."""
    while node >= 0:
        first, place = paths[node, 0], paths[node, 1]
        held[first, 2] = keep * (held[first, 2] + 1)
        while place < paths[node, 2]:
            at = first + place - 1
            held[at, 0], held[at, 1] = keep * (held[at, 0] + 1), keep * (held[at, 1] + scores[node])
            place += place & -place
        node = paths[node, 3]


@subroutine
def _paired(node: int, paths: Indices, scores: Doubles, held: Doubles) -> float:
    """Sum the scores of the nodes at which a row meets each held row."""
    total, met = 0.0, 0.0
    while node >= 0:
        first, place, above = paths[node, 0], paths[node, 1] - 1, 0.0
        while place:
            above, total = above + held[first + place - 1, 0], total + held[first + place - 1, 1]
            place -= place & -place
        total += scores[node] * (held[first, 2] - above - met)
        node, met = paths[node, 3], held[first, 2]
    return total
