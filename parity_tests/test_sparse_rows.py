"""Tables that are mostly zeros, in either form."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline

import pydiana
from parity_tests.test_large import check, r  # noqa: F401 (a fixture)
from pydiana._dissimilarity import Measure, as_distances, formulas, quickest_sketch, sparse_rows
from pydiana._divisive import plan
from pydiana._parity.case import Case

METRICS = ["euclidean", "manhattan", "maximum", "binary", "bray", "ruzicka"]


def rows(n, p=600, each=6, whole=False, seed=0):
    """Row i is of topic i % 3, which has a third of the columns. Some rows repeat."""
    rng = np.random.default_rng(seed)
    columns = rng.integers(p // 3, size=(n, each)) ** 2 // (p // 3) * 3 + np.arange(n)[:, None] % 3
    values = rng.integers(1, 4, n * each) if whole else rng.random(n * each)
    table = sparse.csr_array((values, (np.arange(n).repeat(each), columns.ravel())), (n, p))
    return table[np.where(np.arange(n) % 20 == 19, np.arange(n) - 6, np.arange(n))]


def assert_same(a, b):
    for field in ("order", "height", "seeds", "depths"):
        assert np.array_equal(getattr(a, field), getattr(b, field)), field


@pytest.mark.parametrize("platform", ["x86-64", "linux-arm64"])
@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("metric", METRICS)
def test_skipping_zeros_changes_no_bit(metric, whole, platform, monkeypatch):
    table = rows(150, whole=whole)
    if metric not in ("bray", "ruzicka"):
        table.data[::3] *= -1
        table.data[: table.indptr[2]] = 0  # two empty rows, of stored zeros
    skipping, everyone = as_distances(table, Measure(metric, platform=platform)), np.arange(150)
    assert skipping.source.formula == formulas.SPARSE
    tree = pydiana.diana(table, metric, platform=platform)
    monkeypatch.setattr(sparse_rows, "_SPARSE_FROM", 10**9)
    plain = as_distances(table.toarray(), Measure(metric, platform=platform))
    assert plain.source.formula != formulas.SPARSE
    assert np.array_equal(skipping.condensed(), plain.condensed())
    for others in (everyone[::-1], everyone[::40]):
        assert np.array_equal(skipping.block(everyone, others), plain.block(everyone, others))
    assert_same(tree, pydiana.diana(table.toarray(), metric, platform=platform))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("stored", [10_000, 300])
def test_the_sketch_where_it_nearly_cancels(metric, stored, monkeypatch):
    monkeypatch.setattr(plan, "MOST_STORED", stored)
    table = rows(400, whole=True).toarray() / 10
    table[:, :3] = [9.1, 3.3, 7.7] if metric == "euclidean" else [510.1, 0.3, 77.7]
    exact = as_distances(sparse.csr_array(table), Measure(metric))
    sketch = quickest_sketch(exact.source)
    quick = replace(exact, source=sketch.source).condensed()
    errors = np.abs(quick - exact.condensed())
    assert errors.any() and (errors <= sketch.margin + sketch.ratio * quick).all()
    assert_same(pydiana.diana(table, metric), pydiana.diana(exact.condensed(), "precomputed"))


def test_the_cosine_is_accurate_and_exact_at_both_ends():
    table = rows(120).toarray()
    table[1] = table[0] * (1 + 1e-7 * np.arange(600) / 600)
    found, expected = pydiana.dist(sparse.csr_array(table), "cosine"), pdist(table, "cosine")
    assert np.array_equal(found.values, pydiana.dist(table, "cosine").values)
    assert np.abs(found.values - expected).max() < 1e-15
    assert (found.values[expected == 1] == 1).all() and found.square()[13, 19] == 0
    unit = table[:2] / np.linalg.norm(table[:2], axis=1, keepdims=True)
    assert found.values[0] == pytest.approx(np.square(unit[0] - unit[1]).sum() / 2, 1e-6, 0)


@pytest.mark.parametrize("metric", ["cosine", "binary", "manhattan"])
def test_a_table_too_large_to_store(metric, monkeypatch):
    monkeypatch.setattr(plan, "MOST_STORED", 400)
    table = rows(1200)
    assert_same(pydiana.diana(table, metric), pydiana.diana(pydiana.dist(table, metric)))


@pytest.mark.parametrize("form", [sparse.csc_matrix, sparse.coo_array, sparse.lil_array])
@pytest.mark.parametrize(
    "options",
    [{"metric": m} for m in ("cosine", "pearson", "canberra", "gower", "sqeuclidean")]
    + [{"scaling": "minmax"}],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:Column")
def test_every_form_and_setting_gives_the_tree_of_the_dense_form(form, options):
    table = rows(40).astype(np.float32)
    assert_same(pydiana.diana(form(table), **options), pydiana.diana(table.toarray(), **options))


def test_repeated_and_unordered_cells_add_up_and_stay_as_they_were():
    table = sparse.csr_array(([1.0, 2, 3, 4, 0], [70, 3, 70, 3, 9], [0, 3, 4, 5]), (3, 100))
    assert pydiana.dist(table, "manhattan").values.tolist() == [6, 6, 4]
    assert table.indices.tolist() == [70, 3, 70, 3, 9] and table.data.tolist() == [1, 2, 3, 4, 0]


@pytest.mark.parametrize(
    ("value", "metric", "message"),
    [
        (np.inf, "euclidean", "Row 2, column 7 is inf"),
        (-1, "bray", r"Row '?2'?, column 7 is -1"),
        (0.5, "jaccard", r"Row '?2'?, column 7 is 0.5"),
        (0, "cosine", "row of zeros, as in row 2"),
        (np.nan, "cosine", "Row 2, column 7 is missing"),
        (1, "precomputed", "cannot be sparse"),
    ],
)
def test_errors_name_the_place(value, metric, message):
    with pytest.raises(ValueError, match=message):
        pydiana.diana(sparse.csr_array(([1, 1, value], [0, 1, 7], range(4)), (3, 99)), metric)


def test_analyses_take_sparse_rows():
    table, topics = rows(90), np.arange(90) % 3
    dense, given = table.toarray(), pydiana.dist(table, "cosine")
    widths = pydiana.silhouette(table, topics, "cosine").widths
    assert np.array_equal(widths, pydiana.silhouette(given, topics).widths)
    tree = pydiana.diana(table, "cosine")
    assert str(pydiana.choose_k(table, tree=tree)) == str(pydiana.choose_k(given))
    assert str(pydiana.explain(table, topics)) == str(pydiana.explain(dense, topics))
    assert pydiana.hclust(table, "average", "cosine") == pydiana.hclust(dense, "average", "cosine")
    assert str(pydiana.stability(table, 3, "cosine", random_state=0)) == str(
        pydiana.stability(dense, 3, "cosine", random_state=0)
    )


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "bray"])
def test_predict_gives_the_label_of_the_nearest_row(metric):
    fitted, new = rows(90), rows(50, seed=1)
    model = pickle.loads(pickle.dumps(pydiana.Diana(5, metric=metric).fit(fitted)))
    block = pydiana.dist(sparse.vstack((fitted, new)), metric).square()[90:, :90]
    for form in (new, new.toarray()):
        assert np.array_equal(model.predict(form), model.labels_[block.argmin(axis=1)])
    sampled = pydiana.Diana(5, metric=metric, max_samples=60, random_state=0).fit(fitted)
    assert np.array_equal(sampled.predict(fitted), sampled.labels_)


def test_predict_with_a_missing_value():
    model, new = pydiana.Diana(5, metric="manhattan").fit(rows(90)), rows(90).toarray()
    new[::2, 599] = np.nan
    assert np.array_equal(model.predict(new), model.labels_)


@pytest.mark.parametrize("metric", [None, "cosine"])
@pytest.mark.parametrize("kind", [pydiana.Diana, pydiana.ApolloniusSpectral])
def test_a_pipeline_finds_the_topics_of_texts(kind, metric):
    table = rows(150, 6000, 20)
    texts = [
        " ".join([f"w{k}" for k in table[[i]].indices] + [f"topic{i % 3}x{k}" for k in range(9)])
        for i in range(150)
    ]
    pipeline = make_pipeline(TfidfVectorizer(), kind(3, metric=metric)).fit(texts)
    labels = pipeline[-1].labels_
    assert adjusted_rand_score(labels, np.arange(150) % 3) == 1
    assert pipeline.predict(["topic1x0 topic1x1 topic1x2 topic1x3 topic1x4"]) == labels[1]
    if metric == "cosine":
        with pytest.warns(UserWarning, match="gets the label -1"):
            assert pipeline.predict(["unknown", texts[2]]).tolist() == [-1, labels[2]]


def test_the_spectral_graph_is_that_of_the_dense_form():
    table = rows(200, 6000, 40)
    graphs = [
        pydiana.ApolloniusSpectral(3).fit(form).affinity_matrix_
        for form in (table, table.toarray())
    ]
    assert abs(graphs[0] - graphs[1]).max() < 1e-6 * graphs[1].max()


@pytest.mark.parametrize("kind", [pydiana.Diana, pydiana.ApolloniusSpectral])
def test_no_dense_copy_is_made(kind):
    table = rows(300, 300_000)
    kind(3).fit(table).predict(table)
    tracemalloc.start()
    kind(3).fit(table).predict(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300 * 300_000 * 8 / 20


@pytest.mark.live_r
@pytest.mark.parametrize(("via", "metric"), [("diana", "euclidean"), ("vegdist", "bray")])
def test_against_r(r, via, metric):  # noqa: F811
    check(r, Case("", rows(1100, 150, 2).toarray(), via, metric))
