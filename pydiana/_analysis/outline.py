"""Reduce a tree to the splits that a picture has room for."""

from typing import NamedTuple

import numpy as np

from pydiana._runtime import Indices
from pydiana._tree import Nesting, Tree


class Outline(NamedTuple):
    """A small tree whose leaf i stands for the leaves ``edges[i]:edges[i + 1]`` of a large one."""

    tree: Tree
    edges: Indices


def even_edges(count: int, runs: int) -> Indices:
    """Divide `count` items into at most `runs` runs of nearly equal length."""
    runs = min(count, runs)
    return np.arange(runs + 1) * count // runs


def outline(tree: Tree, runs: int, top: int, nesting: Nesting = "r") -> Outline:
    """Keep the `top` highest splits, and the highest in each of `runs` stretches of leaves.

    Sampling along the leaves shows the shape of a chain, whose top splits all lie at one end.
    """
    last_leaf, closing = np.argsort(tree.order).tolist(), []
    for left, right in tree.linkage(nesting=nesting)[:, :2].astype(np.intp).tolist():
        closing.append(last_leaf[left])
        last_leaf.append(last_leaf[right])
    rank = np.argsort(closing)
    kept = rank >= tree.n - 1 - top
    kept |= np.isin(rank, np.maximum.reduceat(rank, even_edges(tree.n - 1, runs)[:-1]))
    gaps = np.flatnonzero(kept)
    small = Tree(np.arange(gaps.size + 1), tree.height[gaps], merge_gaps=np.argsort(rank[gaps]))
    return Outline(small, np.concatenate(([0], gaps + 1, [tree.n])))
