"""The tree as a table: its nodes, their members and subtrees, and several cuts at once."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import to_tree
from scipy.spatial.distance import pdist

import pydiana

RANDOM = np.random.default_rng(4)  # R nests four of its splits wrongly
NAMED = pd.DataFrame(RANDOM.normal(size=(60, 5))).rename(index="r{}".format)
TABLES = {
    "named": NAMED,
    "tied": pd.DataFrame(RANDOM.integers(3, size=(40, 3))),
    "filtered": NAMED.reset_index(drop=True).iloc[::-2],
}


@pytest.mark.parametrize("name", TABLES)
def test_each_node_is_a_cluster_that_diana_formed(name):
    data = TABLES[name]
    tree, n = pydiana.diana(data), len(data)
    nodes = tree.to_frame()
    assert nodes.index.tolist() == list(range(2 * n - 2, -1, -1))
    assert nodes["parent"].isna().tolist() == [True] + [False] * (2 * n - 2)
    assert nodes["name"].dropna().tolist() == data.index[::-1].tolist()
    for node, split in zip(nodes[nodes["size"] > 1].itertuples(), tree.splits, strict=True):
        rows = data.loc[tree.members(node.Index)]
        assert rows.index.equals(data.index[split.members])
        assert (node.size, node.diameter, node.seed) == (len(rows), pdist(rows).max(), split.seed)
        assert nodes.loc[[node.left, node.right], "parent"].tolist() == [node.Index] * 2
        assert sorted(tree.members(node.left) + tree.members(node.right)) == sorted(rows.index)
        part, refit = tree.subtree(node.Index), pydiana.diana(rows)
        pd.testing.assert_frame_equal(part.to_frame(), refit.to_frame())
        assert part.merge.tolist() == refit.merge.tolist()


@pytest.mark.parametrize("method", ["diana", "average", "centroid"])
def test_nodes_are_numbered_as_in_the_linkage(method):
    data = NAMED.to_numpy()
    tree = pydiana.diana(data) if method == "diana" else pydiana.hclust(data, method)
    nodes, heights = tree.to_frame(nesting="r"), pydiana.Dissimilarity(tree.cophenetic()).square()
    for node in to_tree(tree.linkage(), rd=True)[1][60:]:
        rows = tree.members(node.id, nesting="r")
        assert rows == sorted(node.pre_order())
        assert nodes.loc[node.id, "diameter" if method == "diana" else "height"] == node.dist
        part = tree.subtree(node.id, nesting="r")
        assert (pydiana.Dissimilarity(part.cophenetic()).square() == heights[rows][:, rows]).all()
        assert part.members(2 * len(rows) - 2) == rows


def test_a_group_that_only_r_makes_has_no_seeds():
    tree = pydiana.diana(NAMED)
    real = [tree.members(node) for node in range(60, 119)]
    made_up = [node for node in range(60, 119) if tree.members(node, nesting="r") not in real]
    assert made_up
    assert all(tree.subtree(node, nesting="r").seeds is None for node in made_up)


def test_several_cuts_small_clusters_and_their_names():
    tree = pydiana.diana(NAMED)
    for ks in ([4, 2, 60], range(1, 4), np.array([3]), pd.Series([5, 6])):
        assert tree.cut(ks).T.tolist() == [tree.cut(k).tolist() for k in ks]
    assert tree.cut(height=[3, 5.5])[:, 1].tolist() == tree.cut(height=5.5).tolist()
    labels = tree.cut(12)
    kept = np.where(np.bincount(labels)[labels] >= 5, labels, -1)
    assert -1 in kept
    assert tree.cut(12, min_size=5).tolist() == kept.tolist()
    expected = {label: NAMED.index[kept == label].tolist() for label in set(kept) - {-1}}
    assert tree.clusters(12, min_size=5) == expected


def test_a_deep_tree_needs_no_recursion():
    chain = pydiana.Tree(np.arange(5000), np.arange(4999.0))
    assert chain.to_frame()["size"].head(3).tolist() == [5000, 4999, 4998]
    assert chain.subtree(9997).n == 4999


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: tree.subtree(119), "no node 119.* 60 to 118"),
        (lambda tree: tree.members(-1), "no node -1"),
        (lambda tree: tree.members("r3"), "no node 'r3'"),
        (lambda tree: tree.subtree(3), "single row 'r3'"),
        (lambda tree: tree.cut([]), "empty"),
        (lambda tree: tree.cut([2, 61]), "into 61 clusters"),
        (lambda tree: tree.cut([2, None]), "None"),
        (lambda tree: tree.cut([[2, 3]]), r"into \[2, 3\] clusters"),
        (lambda tree: tree.cut("3"), "into '3' clusters"),
        (lambda tree: tree.cut(3, min_size=0), "min_size is 0"),
        (lambda tree: tree.clusters([2, 3]), "one k"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call(pydiana.diana(NAMED))
