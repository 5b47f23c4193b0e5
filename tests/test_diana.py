"""Known answers, and the tree's own behaviour."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler

import pydiana
from pydiana._tree.comparison import Digest, compare_trees, first_difference
from tests.tutorials import TUTORIALS


def column(*values):
    return np.array(values, float)[:, None]


def same(a, b):
    return not any(compare_trees(a, b).values()) and np.array_equal(a.seeds, b.seeds)


def test_three_groups():
    tree = pydiana.diana(pd.DataFrame(TUTORIALS["three groups"], index=list("ABCDEFGHI")))
    assert [tree.names[i] for i in tree.splits[0].splinter] == list("GHI")
    assert tree.cut(3).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert "9 objects" in repr(tree) and "k=3: [3, 3, 3]" in repr(tree)


def test_an_outlier_leaves_first():
    tree = pydiana.diana(TUTORIALS["outlier"])
    assert (tree.splits[0].seed, tree.splits[0].splinter.tolist()) == (7, [7])
    assert tree.cut(3).tolist() == [0, 0, 0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("name", "sizes", "silhouette"),
    [
        ("bank", [33, 40, 47], "0.126"),
        ("incidents", [15, 35, 50], "0.1092"),
        ("blobs", [40, 40, 40], "0.8779"),
        ("shop users", [5, 15, 40], "0.5691"),
    ],
)
def test_tutorials(name, sizes, silhouette):
    scaled = StandardScaler().fit_transform(TUTORIALS[name])
    labels = pydiana.diana(scaled).cut(3)
    assert sorted(np.bincount(labels)) == sizes
    assert round(silhouette_score(scaled, labels), len(silhouette) - 2) == float(silhouette)


def test_stand_is_not_the_z_score():
    bank = TUTORIALS["bank"]
    assert round(pydiana.diana(StandardScaler().fit_transform(bank)).dc, 4) == 0.7642
    assert np.bincount(pydiana.diana(bank, stand=True).cut(3)).tolist() == [44, 31, 45]


def test_cuts_at_repeated_heights():
    tree = pydiana.diana(column(0, 1, 10, 11))
    assert tree.cut(3).tolist() == [0, 1, 2, 2]
    assert tree.cut(height=1).tolist() == [0, 0, 1, 1]
    assert tree.cut(height=np.inf).tolist() == [0, 0, 0, 0]  # R gives four groups
    assert tree.cut(height=-1).tolist() == [0, 1, 2, 3]


def test_row_order_against_leaf_order():
    tree = pydiana.diana([0, 20, 1, 21, 50])
    assert tree.cut(3).tolist() == [0, 1, 0, 1, 2]
    assert tree.order.tolist() == [0, 2, 1, 3, 4]


def test_r_can_cut_out_a_group_that_was_never_formed():
    points = np.array([(7, 4), (3, 9), (3, 4), (1, 7), (2, 2)])
    assert pydiana.diana(points).cut(2).tolist() == [0, 1, 1, 1, 1]
    reverse = pydiana.diana(points[::-1])
    assert reverse.cut(2)[::-1].tolist() == [1, 1, 0, 1, 0]
    assert reverse.cut(2, nesting="splits")[::-1].tolist() == [1, 0, 0, 0, 0]


def test_a_very_deep_tree():
    numbers = np.arange(1, 1101)
    tree = pydiana.diana(
        squareform(np.maximum.outer(numbers, numbers), checks=False), "precomputed"
    )
    assert np.bincount(tree.cut(3)).tolist() == [1098, 1, 1]
    assert round(tree.dc, 7) == 0.4995446
    assert tree.linkage().shape == (1099, 4)
    copy = pickle.loads(pickle.dumps(tree))
    assert same(copy, tree) and not copy.order.flags.writeable


def test_identical_rows():
    tree = pydiana.diana(np.ones((4, 2)))
    assert math.isnan(tree.dc)
    assert tree.merge.tolist() == [[-3, -4], [-2, 1], [-1, 2]]


def test_the_tree_cannot_be_changed():
    tree = pydiana.diana(column(0, 1, 5))
    for array in (tree.order, tree.height, tree.merge):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(AttributeError):
        tree.names = ("a", "b", "c")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either k or height"),
        ({"n_clusters": 2, "height": 1}, "either k or height"),
        ({"n_clusters": 0}, "from 1 to 3"),
        ({"n_clusters": 4}, "into 4 clusters"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"height": np.nan}, "NaN"),
        ({"n_clusters": 2, "nesting": "real"}, "'r' or 'splits'"),
    ],
)
def test_bad_cuts(arguments, message):
    with pytest.raises(ValueError, match=message):
        pydiana.diana(column(0, 1, 5)).cut(**arguments)


@pytest.mark.parametrize("kind", ["blobs", "likert", "grid"])
def test_threads_and_storage_do_not_change_the_tree(kind):
    table = {
        "blobs": make_blobs(9000, 5, random_state=0)[0],
        "likert": np.random.default_rng(0).integers(1, 6, (9000, 4)),
        "grid": np.indices((90, 100)).reshape(2, -1).T / 10,
    }[kind]
    tree = pydiana.diana(table, n_jobs=1)
    assert all(same(pydiana.diana(table, n_jobs=threads), tree) for threads in (2, 7))
    assert same(pydiana.diana(pdist(table[::3]), "precomputed"), pydiana.diana(table[::3]))


def test_a_small_fit_with_mass_ties_starts_again_on_threads():
    d = pydiana.dist(np.diag([*[1] * 219, 0.9]))
    assert same(pydiana.diana(d), pydiana.diana(d, progress=True))  # a bar means threads at once


def test_layout_and_dtype_do_not_change_the_tree_or_the_input():
    table = np.random.default_rng(0).normal(size=(60, 80)).astype(np.float32)
    expected = pydiana.diana(table.astype(float), stand=True)
    wider = np.repeat(table.astype(float), 2, axis=1)
    for form in (
        table,
        np.asfortranarray(table),
        wider[:, ::2],
        pd.DataFrame(table),
        table.tolist(),
    ):
        before = np.array(form)
        assert same(pydiana.diana(form, stand=True), expected)
        assert np.array_equal(form, before)


def test_masked_and_nullable_cells_are_missing():
    table = np.array([[1, 2], [3, np.nan], [4, 9], [0, 0]])
    masked = np.ma.array(np.nan_to_num(table, nan=99), mask=np.isnan(table))
    for form in (masked, pd.DataFrame(table).astype("Int64"), [[1, 2], [3, None], [4, 9], [0, 0]]):
        assert same(pydiana.diana(form), pydiana.diana(table))


def test_progress_bar_only_when_asked_or_on_a_terminal(capsys):
    table = make_blobs(3000, random_state=0)[0]
    pydiana.diana(table)
    assert capsys.readouterr().err == ""
    pydiana.diana(table, progress=True)
    assert "DIANA" in capsys.readouterr().err


def test_comparisons_notice_the_last_bit():
    assert first_difference([1.0, np.nan], [1.0, np.nan]) is None
    assert first_difference([1, 0.3], [1, 0.1 + 0.2]).startswith("entry 2: 0.29999999999999999")
    assert "checksum" in first_difference([0.3], Digest.of([0.1 + 0.2]))
    assert first_difference([1, 2], [1]) == "2 values against 1"
