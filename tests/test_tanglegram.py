import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import linkage

import pydiana
from pydiana import Tree, plot
from pydiana._tree import untangled
from pydiana.plot import colour


def drawn(*args, **options):
    ax = Figure((9, 7), layout="constrained").subplots()
    assert plot.tanglegram(*args, ax=ax, **options) is ax
    ax.figure.savefig(io.BytesIO(), format="svg")
    return ax


def table(n):
    names = [f"$r{i}^$" for i in range(n)]  # as mathematics, these would not draw
    return pd.DataFrame(np.random.default_rng(0).integers(0, 9, (n, 3)), names)


def links(ax):
    return np.array(ax.collections[-1].get_segments())[..., 1].astype(int)


def test_each_line_joins_one_name_and_has_its_clusters_colour():
    frame = table(25)
    a, b = pydiana.diana(frame), pydiana.hclust(frame[::-1], "single")
    ax = drawn(a, b, 3, titles=("$a^$", "b"))
    names = np.array([text.get_text() for text in ax.texts]).reshape(2, -1)
    left, right = links(ax).T
    assert (names[0, left] == names[1, right]).all() and set(names[0]) == set(a.names)
    clusters = pd.Series(a.cut(3), a.names)[names[0, left]]
    assert list(map(to_hex, ax.collections[-1].get_colors())) == list(map(colour, clusters))
    tangled = links(drawn(a, b, untangle=False))
    assert np.abs(left - right).sum() < np.abs(np.diff(tangled)).sum()


def test_turning_branches_changes_no_tree_and_aligns_equal_ones():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        n = int(rng.integers(2, 30))
        a = Tree(rng.permutation(n), rng.integers(0, 4, n - 1))
        b = Tree.from_linkage(linkage(rng.normal(size=(n, 3)), "centroid"))
        turned, other = untangled(a, b)
        assert (turned, other) == (a, b)
        assert all((tree.order == a.order).all() for tree in untangled(a, turned))


def test_only_contradicted_clusters_are_dashed():
    ax = drawn(Tree(range(5), [1, 2, 9, 1]), Tree(range(5), [2, 1, 5, 1]), untangle=False)
    for branches, middle in ((ax.collections[0], 0.5), (ax.collections[2], 1.5)):
        styles = zip(branches.get_segments(), branches.get_linestyles(), strict=True)
        assert [line[0, 1] for line, (_, dashes) in styles if dashes] == [middle]


def test_large_trees_are_summarised():
    n = 20_000
    ax = drawn(Tree(range(n), range(n - 1)), Tree(range(n), np.zeros(n - 1)), 4)
    assert len(links(ax)) == 400 and not ax.texts and "summarised" in ax.get_xlabel()
    assert all(len(each.get_segments()) < 500 for each in ax.collections)


@pytest.mark.parametrize("option", [{"k": 99}, {"titles": "ab"}, {"untangle": "no"}])
def test_bad_options_are_refused(option):
    with pytest.raises(ValueError):
        drawn(*[pydiana.diana(table(5))] * 2, **option)
