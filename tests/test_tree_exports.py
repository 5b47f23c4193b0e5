"""Trees from scipy's linkage, and Newick text."""

import numpy as np
import pytest
from scipy.cluster import hierarchy

from pydiana import Tree, diana

METHODS = ["single", "complete", "average", "ward", "centroid"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tied", [False, True])
def test_a_linkage_comes_back_unchanged(method, tied):
    points = np.random.default_rng(0).normal(size=(40, 2))
    linkage = hierarchy.linkage(points.round() if tied else points, method)
    tree = Tree.from_linkage(linkage, range(40), method=method)
    assert (tree.linkage() == linkage).all()
    assert (tree.order == hierarchy.leaves_list(linkage)).all()
    assert (tree.cophenetic() == hierarchy.cophenet(linkage)).all()
    assert [len(set(tree.cut(k))) for k in range(1, 41)] == list(range(1, 41))
    assert (tree.names[39], tree.method) == ("39", method)


@pytest.mark.parametrize(
    ("linkage", "message"),
    [
        (np.ones((3, 3)), "4 columns"),
        (np.empty((0, 4)), "4 columns"),
        ([[0, 1, np.nan, 2]], "Row 0"),
        ([[0, 1, 1, 2], [2.5, 3, 1, 3]], "Row 1"),
        ([[0, -1, 1, 2]], "Row 0"),
        ([[0, 3, 1, 2], [1, 2, 1, 3]], "cluster 3 is used before it is made"),
        ([[0, 1, 1, 2], [1, 3, 1, 3]], "cluster 1 is used twice"),
    ],
)
def test_what_is_not_a_linkage_is_refused(linkage, message):
    with pytest.raises(ValueError, match=message):
        Tree.from_linkage(linkage)


def test_newick_halves_heights_and_quotes_names():
    tree = diana(np.array([[0.0], [1], [5], [7]]))
    assert tree.to_newick() == "((1:0.5,2:0.5):3.0,(3:1.0,4:1.0):2.5);"
    named = Tree(tree.order, tree.height, ("a b", "it's", "x_(1):", "東京"))
    assert named.to_newick() == "(('a b':0.5,'it''s':0.5):3.0,('x_(1):':1.0,東京:1.0):2.5);"


def test_newick_follows_the_chosen_nesting():
    tree = diana([1, 4, 3, 6, 8, 10, 7, 5, 2, 9], metric="precomputed")
    assert tree.to_newick() == "((1:0.5,2:0.5):4.5,(4:5.0,(3:1.0,5:1.0):4.0):0.0);"
    assert tree.to_newick(nesting="splits") == "(((1:0.5,2:0.5):4.5,4:5.0):0.0,(3:1.0,5:1.0):4.0);"


def test_a_very_deep_tree_exports():
    tree = Tree(np.arange(5000), np.arange(1.0, 5000))
    assert tree.to_newick().startswith("(" * 4999 + "1:0.5,2:0.5):0.5,3:1.0)")
    assert (Tree.from_linkage(tree.linkage()).merge == tree.merge).all()
