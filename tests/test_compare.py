"""Comparing two trees."""

import numpy as np
import pandas as pd

import pydiana
from pydiana import Tree


def table(n=60, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, 5))
    return pd.DataFrame(values, [f"row {i}" for i in range(n)])


def test_equal_trees_hash_alike_whatever_the_order_of_rows():
    for seed in range(10):
        frame = table(seed=seed)
        tree, shuffled = pydiana.diana(frame), pydiana.diana(frame.sample(frac=1, random_state=0))
        real = Tree.from_linkage(tree.linkage(nesting="splits"), tree.names)
        assert tree == shuffled == real
        assert len({tree, shuffled, real, pydiana.diana(frame, "manhattan")}) == 2
        assert tree != Tree(tree.order, tree.height, tree.names[::-1])
        assert tree != "a tree"
