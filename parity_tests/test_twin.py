"""The fast fit against the slow twin. No R is needed."""

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.cluster import hierarchy

import pydiana
from parity_tests import strategies, twin
from pydiana._tree.comparison import compare_trees


def assert_same_tree(tree, matrix):
    expected = twin.diana(matrix)
    fields = compare_trees(tree, expected)
    assert len(fields) == 7
    assert not any(fields.values()), fields
    made = [(s.members.tolist(), s.splinter.tolist(), s.seed, s.diameter) for s in tree.splits]
    assert sorted(made) == sorted(expected["splits"])


@settings(max_examples=300)
@given(strategies.TABLES, strategies.METRICS)
def test_data(table, metric):
    assert_same_tree(pydiana.diana(table, metric), twin.distance_matrix(table.tolist(), metric))


@settings(max_examples=200)
@given(strategies.dissimilarities())
def test_dissimilarities_in_every_layout(condensed):
    matrix = twin.square(condensed.tolist())
    for layout in (condensed, np.array(matrix), np.asfortranarray(matrix)):
        assert_same_tree(pydiana.diana(layout, "precomputed"), matrix)


@given(strategies.TABLES, strategies.METRICS)
def test_scipy_reads_the_linkage(table, metric):
    tree = pydiana.diana(table, metric)
    for nesting in ("r", "splits"):
        linkage = tree.linkage(nesting=nesting)
        assert hierarchy.is_valid_linkage(linkage)
        assert hierarchy.dendrogram(linkage, no_plot=True)["leaves"] == tree.order.tolist()
        assert np.array_equal(hierarchy.cophenet(linkage), tree.cophenetic())


@given(strategies.dissimilarities())
def test_cuts_by_splits_hold_only_clusters_that_were_formed(condensed):
    tree = pydiana.diana(condensed, "precomputed")
    clusters = {frozenset(range(tree.n))}
    for k, split in enumerate(tree.splits, 2):
        members, splinter = frozenset(split.members), frozenset(split.splinter)
        clusters.remove(members)
        clusters |= {splinter, members - splinter}
        labels = tree.cut(k, nesting="splits")
        assert {frozenset(np.flatnonzero(labels == c)) for c in range(k)} == clusters
    diameters = [split.diameter for split in tree.splits]
    assert diameters == sorted(diameters, reverse=True)


# Each example pins one rule. The answers are R's.
RULES = {
    "seed tie": ([4, 3, 6, 1, 5, 2], [1, 2, 3, 4], [6, 1, 5], [-2, -3, 1, -4, -1, 2]),
    "mover tie": ([4, 8, 4, 5, 7, 5], [1, 4, 2, 3], [4, 8, 5], [-1, -4, -2, -3, 1, 2]),
    "zero gain": ([4, 8, 9, 4, 4, 3], [1, 2, 3, 4], [9, 4, 3], [-3, -4, -2, 1, -1, 2]),
    "left child": (
        [9, 1, 8, 21, 10, 1, 30, 9, 20, 29],
        [1, 3, 2, 4, 5],
        [1, 10, 1, 30],
        [-2, -4, -1, -3, 2, 1, 3, -5],
    ),
    "tied gaps": ([1, 10, 11, 9, 10, 1], [1, 2, 3, 4], [1, 11, 1], [-3, -4, -1, -2, 2, 1]),
    "nesting": (
        [1, 4, 3, 6, 8, 10, 7, 5, 2, 9],
        [1, 2, 4, 3, 5],
        [1, 10, 10, 2],
        [-1, -2, -3, -5, -4, 2, 1, 3],
    ),
    "plain sums": (
        [0.6, 0.4, 0.2, 0.7, 0.5, 0.7],
        [1, 4, 2, 3],
        [0.2, 0.6, 0.7],
        [-1, -4, 1, -2, 2, -3],
    ),
    "sum by number": (
        [0.1, 0.1, 0.1, 0.1, 0.5, 0.4, 0.1, 0.7, 0.2, 0.4],
        [1, 4, 2, 3, 5],
        [0.1, 0.4, 0.7, 0.2],
        [-1, -4, -3, -5, 1, -2, 3, 2],
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule(rule):
    condensed, order, height, merge = RULES[rule]
    tree = pydiana.diana(condensed, "precomputed")
    assert (tree.order + 1).tolist() == order
    assert tree.height.tolist() == height
    assert tree.merge.ravel().tolist() == merge
    assert_same_tree(tree, twin.square(condensed))
