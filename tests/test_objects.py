"""Objects of every library are taken as given, and labels and trees find their rows."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from joblib import parallel_config
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import make_blobs

import pydiana

RANDOM = np.random.default_rng(3)
NAMES = [f"row {number}" for number in RANDOM.permutation(40)]
BLOBS = pd.DataFrame(make_blobs(40, 3, random_state=1)[0] * [1, 5, 25], NAMES, list("abc"))
LABELS = pd.Series(pydiana.diana(BLOBS).cut(3), NAMES)
MIXED = pd.DataFrame(
    {
        "size": RANDOM.normal(size=30),
        "kind": pd.Categorical(RANDOM.choice(["v", "u", "w"], 30)),
        "grade": pd.Categorical(RANDOM.choice(["low", "high"], 30), ["low", "mid", "high"], True),
        "flag": RANDOM.random(30) < 0.5,
    }
)
TIED = {"Likert": RANDOM.integers(1, 6, (60, 3)), "binary": RANDOM.integers(0, 2, (60, 3))}


def same_tree(a, b):
    return np.array_equal(a.order, b.order) and np.array_equal(a.height, b.height)


def arrow_backed(frame):
    return pa.Table.from_pandas(frame).to_pandas(types_mapper=pd.ArrowDtype)


@pytest.mark.parametrize("convert", [pl.from_pandas, arrow_backed, pa.Table.from_pandas])
def test_other_frames_are_taken_as_pandas_frames_are(convert, tmp_path):
    other = convert(MIXED)
    if convert is pl.from_pandas:  # its ordered type is Enum
        other = other.cast({"grade": pl.String}).cast({"grade": pl.Enum(["low", "mid", "high"])})
    assert same_tree(pydiana.diana(other), pydiana.diana(MIXED))
    model = pydiana.Diana(3).fit(other)
    assert model.predict(convert(MIXED[MIXED.columns[::-1]])).tolist() == model.labels_.tolist()
    assert pydiana.explain(other, model.labels_).profiles.columns == tuple(MIXED)
    assert pydiana.stability(other, model, resamples=2, shuffles=0).jaccards.shape == (2, 3)
    assert pydiana.audit(other, model.labels_, n_jobs=1).verdict == "reproduced"
    pydiana.write_rds(other, tmp_path / "frame.rds")
    pd.testing.assert_frame_equal(pydiana.read_rds(tmp_path / "frame.rds"), MIXED)


def test_a_mask_is_missing_everywhere(tmp_path):
    values = np.arange(24).reshape(8, 3) ** 2 % 11
    masked = np.ma.masked_array(values, np.eye(8, 3) > 0)
    plain = np.where(masked.mask, np.nan, values)
    assert same_tree(pydiana.diana(masked), pydiana.diana(plain))
    assert same_tree(pydiana.Diana().fit(masked).tree_, pydiana.diana(plain))
    pydiana.write_rds(masked, tmp_path / "masked.rds")
    np.testing.assert_array_equal(pydiana.read_rds(tmp_path / "masked.rds"), plain)
    with pytest.raises(ValueError, match="row 0, column 0 is missing"):
        pydiana.ApolloniusSpectral(2).fit(masked)
    with pytest.raises(ValueError, match="missing labels, for row 0"):
        pydiana.silhouette(values, masked[:, 0])
    with pytest.raises(ValueError, match="rows 0 and 2 is missing"):
        pydiana.diana(pydiana.Dissimilarity(np.ma.masked_equal([1, 2, 3], 2)))


def test_a_record_array_has_columns():
    assert same_tree(pydiana.diana(BLOBS.to_records(index=False)), pydiana.diana(BLOBS))


@pytest.mark.parametrize("stand", ["none", "zscore", 1])
@pytest.mark.parametrize(
    "call",
    [
        pydiana.diana,
        pydiana.daisy,
        pydiana.dist,
        pydiana.choose_k,
        lambda x, **given: pydiana.Diana(**given).fit(x),
        lambda x, **given: pydiana.silhouette(x, LABELS, **given),
        lambda x, **given: pydiana.stability(x, 2, **given),
        lambda x, **given: pydiana.audit(x, LABELS, **given),
        lambda x, **given: pydiana.plot.scatter(x, LABELS, **given),
    ],
)
def test_stand_is_true_or_false(call, stand):
    with pytest.raises(ValueError, match=r"True or False.*scaling="):
        call(BLOBS, stand=stand)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pydiana.dist(BLOBS, "euclidean", p=7), "only the minkowski metric"),
        (lambda: pydiana.diana(BLOBS, p=3), "only the minkowski metric"),
        (lambda: pydiana.diana(BLOBS, "minkowski", p="3"), "p is '3'"),
        (lambda: pydiana.diana(MIXED, stand=True), "no effect.*column 'kind'"),
        (lambda: pydiana.diana(BLOBS, types=["a"]), "Give a mapping"),
        (lambda: pydiana.diana(BLOBS, progress="no"), "progress is 'no'"),
        (lambda: pydiana.daisy(BLOBS, n_jobs=1.5), "n_jobs=1.5"),
        (lambda: pydiana.diana(BLOBS).cut(True), "whole number"),
        (lambda: pydiana.diana(BLOBS).cut(2, n_clusters=3), "either k or height"),
        (lambda: pydiana.diana(BLOBS).cut(height="2"), "height is '2'"),
        (lambda: pydiana.explain(BLOBS, LABELS, random_state="a"), "random_state is 'a'"),
        (
            lambda: pydiana.ApolloniusSpectral(2, affinity="precomputed", n_neighbors=3).fit(
                np.ones((4, 4))
            ),
            "n_neighbors is 3.*no effect",
        ),
    ],
)
def test_a_wrong_type_or_an_argument_without_effect_is_an_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_argument_means_the_same_everywhere():
    d = pydiana.dist(BLOBS, "minkowski", p=3, scaling="zscore")
    settings = {"metric": "Minkowski", "p": 3, "scaling": "zscore"}
    tree = pydiana.diana(BLOBS, **settings)
    assert same_tree(tree, pydiana.diana(d))
    assert same_tree(tree, pydiana.Diana(**settings).fit(BLOBS).tree_)
    assert pydiana.silhouette(BLOBS, LABELS, **settings).mean == pydiana.silhouette(d, LABELS).mean
    assert pydiana.audit(BLOBS, tree, **settings, n_jobs=1).verdict == "reproduced"
    assert pydiana.audit(BLOBS, LABELS, "cityblock", n_jobs=1).stated[0].metric == "manhattan"
    assert tree.cut(k=3).tolist() == tree.cut(n_clusters=3).tolist()
    runs = {"resamples": 3, "shuffles": 0}
    by_k, by_clusters = (
        pydiana.stability(BLOBS, **{name: 5}, **runs, random_state=np.random.RandomState(1))
        for name in ("k", "clusters")
    )
    np.testing.assert_array_equal(by_k.jaccards, by_clusters.jaccards)
    assert pydiana.explain(BLOBS, LABELS, random_state=None).rules


@pytest.mark.parametrize("index", [NAMES, RANDOM.permutation(40), pd.RangeIndex(40)])
@pytest.mark.parametrize("reorder", ["sort_index", "sort_values"])
@pytest.mark.filterwarnings("ignore:The labels have a default index")
def test_labels_with_names_are_matched_by_name(index, reorder):
    frame, labels = BLOBS.set_axis(index), LABELS.set_axis(index)
    moved = getattr(labels, reorder)()
    expected = pydiana.silhouette(frame, labels.to_numpy())
    for given in (moved, moved.to_frame(), moved.to_dict()):
        assert pydiana.silhouette(frame, given).widths.tolist() == expected.widths.tolist()
    assert pydiana.silhouette(pydiana.dist(frame), moved).mean == expected.mean
    assert repr(pydiana.explain(frame, moved)) == repr(pydiana.explain(frame, labels.to_numpy()))
    colours = [
        pydiana.plot.scatter(frame, each).collections[0].get_facecolor() for each in (moved, labels)
    ]
    np.testing.assert_array_equal(*colours)
    assert pydiana.audit(frame, moved, "euclidean", n_jobs=1).verdict == "reproduced"


def test_labels_go_by_position_where_one_side_has_no_names():
    expected = pydiana.silhouette(BLOBS, LABELS).mean
    assert pydiana.silhouette(BLOBS, LABELS.reset_index(drop=True)).mean == expected
    shuffled_index = LABELS.set_axis(RANDOM.permutation(40))
    assert pydiana.silhouette(BLOBS.to_numpy(), shuffled_index).mean == expected
    with pytest.raises(ValueError, match="unmatched row names"):
        pydiana.silhouette(BLOBS, shuffled_index)
    with pytest.warns(UserWarning, match="matched by index"):
        pydiana.silhouette(BLOBS.set_axis(shuffled_index.index), LABELS.reset_index(drop=True))


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (BLOBS, {"stand": True}),
        (BLOBS, {"metric": "minkowski", "p": 3, "scaling": "minmax"}),
        (BLOBS, {"metric": "sqeuclidean"}),
        (MIXED, {"types": {"symm": "flag", "ordratio": "size"}, "weights": {"kind": 3}}),
        (pydiana.dist(BLOBS).square(), {"metric": "precomputed"}),
    ],
)
def test_a_tree_supplies_its_settings(data, settings, tmp_path):
    tree = pydiana.diana(data, **settings)
    pydiana.write_rds(tree, tmp_path / "tree.rds")
    runs = {"resamples": 3, "shuffles": 1}
    for given in (tree, pydiana.read_rds(tmp_path / "tree.rds")):
        assert repr(pydiana.choose_k(data, tree=given)) == repr(pydiana.choose_k(data, **settings))
        np.testing.assert_array_equal(
            pydiana.stability(data, 4, tree=given, **runs).jaccards,
            pydiana.stability(data, 4, **settings, **runs).jaccards,
        )


@pytest.mark.parametrize("kind", TIED)
@pytest.mark.parametrize(
    "fitted", [pydiana.diana, lambda x: pydiana.Tree.from_linkage(linkage(x, "ward"))]
)
def test_a_tree_of_other_tied_data_is_refused(kind, fitted):
    data, random = TIED[kind], np.random.default_rng(0)
    tree = fitted(data)
    assert pydiana.choose_k(data, tree=tree).tree is tree
    for other in (random.permutation(data), data[::-1], random.permuted(data, axis=0), 2 * data):
        with pytest.raises(ValueError, match="is not the tree of this data"):
            pydiana.choose_k(other, tree=tree)
    if tree.method == "diana":
        with pytest.raises(ValueError, match="is not the tree of this data"):
            pydiana.stability(data, 2, tree=tree, stand=True)


def test_a_tree_whose_branches_were_turned_is_accepted():
    rows = np.random.default_rng(0).normal(size=(60, 5))
    tree = pydiana.diana(rows)
    mirrored = pydiana.Tree(tree.order[::-1], tree.height[::-1], metric="euclidean")
    assert pydiana.choose_k(rows, [2], tree=mirrored).k == 2


def test_a_tree_of_rows_in_another_order_is_refused():
    model = pydiana.Diana(3).fit(BLOBS)
    for call in (
        lambda x: pydiana.choose_k(x, tree=model.tree_),
        lambda x: pydiana.explain(x, model.labels_, tree=model.tree_),
        lambda x: pydiana.stability(x, model),
    ):
        with pytest.raises(ValueError, match="in the same order"):
            call(BLOBS.sort_index())


@pytest.mark.parametrize(
    "column",
    [
        {"year": np.arange(1951, 1991)},
        {"id": RANDOM.permutation(40) * 7},
        {"description": pd.Categorical(RANDOM.choice(list("xyz"), 40))},
        {"name": RANDOM.choice(list("xyz"), 40)},
        {"always": True},
    ],
)
def test_the_audit_reproduces_our_own_labels(column):
    frame = BLOBS.reset_index(drop=True).assign(**column)
    tree = pydiana.diana(frame)
    assert pydiana.audit(frame, tree.cut(4), n_jobs=1).verdict == "reproduced"
    assert pydiana.audit(frame, tree, tree.metric, n_jobs=1).verdict == "reproduced"


@pytest.mark.parametrize("call", [pydiana.diana, pydiana.daisy, pydiana.Diana().fit])
def test_text_that_never_repeats_is_not_clustered_unasked(call):
    named = BLOBS.rename_axis("site").reset_index()
    with pytest.raises(ValueError, match=r"'site'.*set_index.*metric='gower'"):
        call(named)
    call(named[:9])
    assert pydiana.diana(named, "gower").metric == "gower"


def test_a_row_keeps_its_tip_name():
    frame = pd.DataFrame({"x": [0, 1, 5, 7, 40]})

    def tips(tree):
        return re.findall(r"[(,](\d+):", tree.to_newick())

    assert tips(pydiana.diana(frame)) == tips(pydiana.diana(pydiana.dist(frame))) == [*"01234"]
    assert tips(pydiana.diana(frame.drop(index=1))) == [*"0234"]
    assert tips(pydiana.diana(frame.to_numpy())) == [*"12345"]


def test_the_multiprocessing_backend_gives_the_same():
    runs = {"resamples": 4, "shuffles": 0, "n_jobs": 2}
    with parallel_config(backend="multiprocessing"):
        found = pydiana.stability(BLOBS, 5, **runs)
    np.testing.assert_array_equal(found.jaccards, pydiana.stability(BLOBS, 5, **runs).jaccards)


def test_results_are_of_public_classes():
    choice = pydiana.choose_k(BLOBS)
    explained, audited = pydiana.explain(BLOBS, LABELS), pydiana.audit(BLOBS, LABELS, n_jobs=1)
    results = (
        *(choice, choice.candidates[0], choice.silhouette, choice.tree.splits[0]),
        *(explained, explained.profiles, explained.rules[0], explained.contrasts[0]),
        *(audited, audited.recipe, pydiana.stability(BLOBS, 2, resamples=1, shuffles=0)),
    )
    for result in results:
        assert getattr(pydiana, type(result).__name__) is type(result)
