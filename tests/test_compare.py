"""Comparing two trees, against scipy's full cophenetic matrices and scikit-learn's index."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering, FeatureAgglomeration, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import pydiana
from pydiana import Tree, compare
from pydiana._tree import compare_trees

LINE = [[0], [1], [3], [10], [12]]


def table(n=60, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, 5))
    return pd.DataFrame(values, [f"row {i}" for i in range(n)])


def pairs_of_trees(count):
    """Unrelated trees, trees with many equal heights, near copies, and trees with inversions."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        n = int(rng.integers(2, rng.choice([6, 40])))
        values = rng.integers(0, rng.choice([3, 1000]), (n, 2)).astype(float)
        gaps = Tree(rng.permutation(n), rng.integers(1, 4, n - 1))
        a = [pydiana.diana(values), gaps, Tree.from_linkage(linkage(values, "centroid"))][seed % 3]
        height = a.height.copy()
        height[rng.integers(n - 1)] += 1
        yield a, pydiana.diana(values, "manhattan")
        yield a, Tree.from_linkage(linkage(values, "single"))
        yield a, Tree(a.order[::-1], a.height[::-1])
        yield a, Tree(a.order, height)
        yield a, Tree(np.roll(a.order, 1), a.height)


def square(tree):
    return squareform(cophenet(tree.linkage()))


def clusters(tree):
    """Each set of rows that lies within some height of one of them."""
    return {frozenset(np.flatnonzero(row <= limit)) for row in square(tree) for limit in {*row}}


def rises(tree):
    return (np.diff(tree.linkage()[:, 2]) >= 0).all()


def test_every_figure_is_that_of_the_full_matrices():
    causes = set()
    for a, b in pairs_of_trees(45):
        found, ours, theirs = compare(a, b), square(a), square(b)
        assert found.equal == (a == b) == compare(b, a).equal == np.array_equal(ours, theirs)
        with np.errstate(invalid="ignore"):
            x, y = (squareform(each) - squareform(each).mean() for each in (ours, theirs))
            correlation = x @ y / np.sqrt((x @ x) * (y @ y))
        if np.ptp(x) and np.ptp(y):
            assert found.cophenetic_correlation == pytest.approx(correlation, abs=1e-12)
        else:
            assert np.isnan(found.cophenetic_correlation)
        if found.equal:
            assert hash(a) == hash(b)
            continue
        first = found.first_difference
        causes.add(first.cause)
        assert ours[first.pair] == first.heights[0]
        assert first.margin == abs(theirs[first.pair] - first.heights[first.cause == "rows"])
        if rises(a) and a.depths is None:
            others = clusters(b)
            crossing = [c for c in clusters(a) if any(c & d and c - d and d - c for d in others)]
            assert (first.cause == "rows") == bool(crossing)
            above = [
                np.min(ours[min(c)], where=~np.isin(range(a.n), [*c]), initial=9e9)
                for c in crossing
            ]
            assert not crossing or first.heights[0] == max(above)
        if rises(a):
            largest = np.abs(ours - theirs).max() / max(ours.max(), theirs.max())
            assert compare(a, b, tolerance=largest * 1.001)
            assert not compare(a, b, tolerance=largest * 0.999)
    assert causes == {"rows", "height"}


def test_the_index_at_each_k_is_scikit_learns():
    for a, b in pairs_of_trees(6):
        expected = {k: adjusted_rand_score(a.cut(k), b.cut(k)) for k in range(1, a.n + 1)}
        assert compare(a, b).ari == pytest.approx(expected, abs=1e-12)


def test_equal_trees_hash_alike_whatever_the_order_of_rows():
    renested = 0
    for seed in range(10):
        frame = table(seed=seed)
        tree, shuffled = pydiana.diana(frame), pydiana.diana(frame.sample(frac=1, random_state=0))
        real = Tree.from_linkage(tree.linkage(nesting="splits"), tree.names)
        assert tree == shuffled == real
        assert len({tree, shuffled, real, pydiana.diana(frame, "manhattan")}) == 2
        assert tree != Tree(tree.order, tree.height, tree.names[::-1])
        assert tree != "a tree"

        found = compare(tree, shuffled)
        assert found.equal and not found.identical and found.cophenetic_correlation == 1
        assert ("their cuts differ" in repr(found)) == (min(found.ari.values()) < 1)
        renested += min(found.ari.values()) < 1
        assert min(compare(tree, shuffled, nesting="splits").ari.values()) == 1
    assert renested


def test_rounding_is_a_difference_until_it_is_allowed():
    tree = pydiana.diana(table())
    nudged = replace(tree, height=np.nextafter(tree.height, 99))
    found = compare(tree, nudged)
    assert not found and found.same_clusters and "only rounding" in repr(found)
    assert compare(tree, nudged, tolerance=1e-9)
    assert compare(tree, pickle.loads(pickle.dumps(tree))).identical
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)
    assert not compare(tree, Tree(tree.order, np.ones(59), tree.names)).same_clusters


def test_the_first_difference_and_its_margin():
    # 12 leaves, then 10; 3 stays, with the gain 5/2 - 8.
    tree, other = pydiana.diana(LINE), Tree(range(5), [1, 12, 9, 2])
    for a in (tree, tree.linkage()):
        first = compare(a, other, data=LINE).first_difference
        assert (first.cause, first.heights, first.pair, first.margin) == (
            "rows",
            (12, 12),
            (2, 3),
            3,
        )
        assert first.labels.tolist() == [[0, 0, 0, 1, 1], [0, 0, 1, 1, 1]]
        assert first.decision == ("stays", 2, 5.5, 4, 1.5, (2,))
    with pytest.raises(ValueError, match="not DIANA's tree"):
        compare(linkage(LINE, "single"), other, data=LINE)


def test_with_the_data_a_tie_is_called_one():
    frame = pd.DataFrame({"x": [0, 1, 2]}, list("abc"))
    trees = pydiana.diana(frame), pydiana.diana(frame[::-1])
    assert "That is a tie" in repr(compare(*trees, data=frame))


def test_estimators_and_linkages_are_trees():
    frame = table(30)
    ward = linkage(frame, "ward")
    model = AgglomerativeClustering(compute_distances=True)
    assert compare(make_pipeline(FunctionTransformer(), model).fit(frame), ward)
    assert compare(pd.DataFrame(ward), ward.tolist()).identical
    assert compare(pydiana.Diana(3).fit(frame), pydiana.diana(frame[::-1])).matched == "by row name"
    columns = FeatureAgglomeration(compute_distances=True).fit(frame.T)
    turned = Tree.from_linkage(linkage(frame[::-1], "ward"), frame.index[::-1])
    assert compare(columns, turned, tolerance=1e-12)

    unsorted = np.array([[0, 1, 5.0, 2], [2, 3, 1, 2], [4, 5, 9, 4]])
    assert cut_tree(unsorted, 3).ravel().tolist() == [0, 1, 2, 2]
    assert compare(unsorted, Tree(range(4), [5, 9, 1])).ari[3] == 1


def test_a_shuffled_default_index_is_matched_by_number():
    frame = table(20).reset_index(drop=True)
    tree, shuffled = pydiana.diana(frame), pydiana.diana(frame.sample(frac=1, random_state=1))
    assert compare(tree, shuffled) and compare(shuffled, tree)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (
            lambda f: pydiana.diana(f[1:]),
            ValueError,
            "8 leaves, and tree b 7. Only tree a has 'row 0'",
        ),
        (lambda f: pydiana.diana(f.rename({"row 2": "x"})), ValueError, "Only tree b has 'x'"),
        (lambda f: f, ValueError, r"Tree b is no tree.*shape \(8, 5\)"),
        (lambda f: AgglomerativeClustering().fit(f), ValueError, "compute_distances=True"),
        (lambda f: KMeans(2).fit(f), ValueError, "a KMeans, holds no tree"),
        (lambda f: pydiana.Diana(), ValueError, "has been fitted"),
        (lambda f: Tree(range(8), [np.nan] * 7), ValueError, "height of nan"),
        (lambda f: "tree.rds", TypeError, "read_rds"),
    ],
)
def test_what_cannot_be_compared_is_refused(make, error, words):
    with pytest.raises(error, match=words):
        compare(pydiana.diana(table(8)), make(table(8)))


def test_parity_says_where_rs_tree_parts():
    tree = pydiana.diana(LINE)
    answer = {"order": tree.order + 1, "height": [1, 12, 9, 2], "dc": tree.dc, "merge": tree.merge}
    assert "pydiana separates rows 3 and 4, which R keeps" in compare_trees(tree, answer)["height"]


def test_a_deep_tree_of_100_000_leaves_takes_linear_memory():
    n, rng = 100_000, np.random.default_rng(0)
    chain, bushy = Tree(range(n), range(n - 1)), Tree(rng.permutation(n), rng.random(n - 1))
    tracemalloc.start()
    found = compare(chain, bushy)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * n
    assert found.ari[50] == pytest.approx(adjusted_rand_score(chain.cut(50), bushy.cut(50)))
    # Height h parts h + 1 pairs, so the correlation has a closed form.
    heights = np.arange(n - 1.0)
    spread = np.cov(heights, heights**2, aweights=heights + 1)
    assert compare(chain, Tree(range(n), heights**2)).cophenetic_correlation == pytest.approx(
        spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]), abs=1e-10
    )


@pytest.mark.live_r
def test_rs_own_objects():
    from rpy2.robjects import r

    ours = pydiana.diana(r("USArrests[50:1, ]"))
    theirs, average = r("cluster::diana(USArrests)"), r("cluster::agnes(USArrests)")
    assert compare(ours, theirs) and ours == pydiana.r.from_r(theirs)
    assert compare(average, r("hclust(dist(USArrests), 'average')"), tolerance=1e-12)
    correlation = r("function(a, b) cor(cophenetic(a), cophenetic(b))")(theirs, average)[0]
    assert compare(ours, average).cophenetic_correlation == pytest.approx(correlation, abs=1e-12)
