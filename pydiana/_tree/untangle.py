"""Turn the branches of two trees, so that the same rows lie opposite each other."""

from dataclasses import replace

import numpy as np

from pydiana._runtime import Indices
from pydiana._tree.ancestry import Ancestry
from pydiana._tree.tree import Tree

_ROUNDS = 3


def untangled(a: Tree, b: Tree) -> tuple[Tree, Tree]:
    """Turn each towards the other in turn, and keep the pair whose rows lie nearest.

    Equal trees end in a's order. For others the best order is NP-hard to find.
    """
    pairs = [(a, b)]
    for _ in range(_ROUNDS):
        pairs.append((a, b := _turned(b, np.argsort(a.order))))
        pairs.append((a := _turned(a, np.argsort(b.order)), b))
    return min(pairs, key=lambda p: np.abs(np.argsort(p[0].order) - np.argsort(p[1].order)).sum())


def _turned(tree: Tree, wanted: Indices) -> Tree:
    """Sort the parts of each split by the mean of their rows' `wanted` positions."""
    nodes, n = Ancestry.of(tree), tree.n
    tops, sums = nodes.tops(), np.append(0, np.cumsum(wanted[tree.order]))
    centres = (sums[nodes.start + nodes.size] - sums[nodes.start]) / nodes.size
    parts = np.flatnonzero(tops == np.arange(len(tops)))[:-1]
    parts = parts[np.lexsort((nodes.start[parts], centres[parts], tops[nodes.parent[parts]]))]
    splits = tops[nodes.parent[parts]]
    # Each part but a split's first makes one merge, with all the parts before it.
    first = np.diff(splits, prepend=-1) > 0
    made, renumbered = n - 1 + np.cumsum(~first), np.arange(len(tops))
    last = np.append(first[1:], True)
    renumbered[splits[last]] = made[last]
    so_far = np.where(first, renumbered[parts], made)
    merges = np.column_stack(
        (so_far[:-1], renumbered[parts[1:]], nodes.height[splits[1:]], made[1:])
    )
    turned = Tree.from_linkage(merges[~first[1:]])
    shape = {"order": turned.order, "height": turned.height, "merge_gaps": turned.merge_gaps}
    return replace(tree, **shape, seeds=None, depths=None)  # type: ignore[arg-type]
