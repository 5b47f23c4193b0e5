"""Tables that are mostly zeros, in either form."""

import pickle
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.ensemble import IsolationForest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

import pydiana
from parity_tests.test_large import check, r  # noqa: F401 (a fixture)
from pydiana._dissimilarity import (
    Measure,
    as_distances,
    as_measure,
    formulas,
    quickest_sketch,
    sparse_rows,
)
from pydiana._divisive import plan
from pydiana._parity.case import Case

pytestmark = pytest.mark.filterwarnings("ignore:.* splits share the top height")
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


@pytest.fixture
def large(monkeypatch):
    """Take every sparse table for one that is too large to fill in."""
    monkeypatch.setattr(sparse_rows, "_SMALL_COPY", 0)


def awkward(kind, n=130):
    """These have empty columns, a constant one, one without zeros and a row without zeros."""
    table = rows(n, 300, whole=kind == "counts").toarray()
    rng = np.random.default_rng(n)
    if kind != "plain":
        table[:, 5], table[:, 8], table[3] = 2.0, 1 + rng.integers(3, size=n), 2.0
        table[3, 9] = 1.0
    if kind == "negative":
        table[::3] *= -1
    if kind == "gaps":
        table[rng.random(table.shape) < 0.01] = np.nan
    return table


SETTINGS = [
    *({"metric": m} for m in ("canberra", "gower", "pearson", "spearman", *METRICS)),
    *({"scaling": name} for name in ("stand", "zscore", "zscore_n", "minmax")),
    *({"metric": m, "scaling": "stand"} for m in ("manhattan", "maximum", "canberra", "binary")),
    {"metric": "bray", "scaling": "minmax"},
    {"metric": "minkowski", "p": 3},
    {"metric": "minkowski", "p": 0.5, "scaling": "zscore"},
    {"metric": "gower", "weights": np.arange(300) % 3},
    {"metric": "gower", "weights": np.arange(300) % 7 / 10, "platform": "linux-arm64"},
    {"scaling": "zscore", "platform": "linux-arm64"},
    {"metric": "pearson", "platform": "macos-arm64"},
]


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except ValueError as error:
        return str(error).replace("'", "")


@pytest.mark.filterwarnings("ignore:Column")
@pytest.mark.parametrize("kind", ["plain", "counts", "negative", "gaps"])
@pytest.mark.parametrize("options", SETTINGS, ids=lambda each: str(each)[:60])
def test_every_setting_keeps_the_bits_of_the_dense_form(kind, options, large):
    dense = awkward(kind)
    table, measure = sparse.csr_array(dense), as_measure(**options)
    kept, plain = (outcome(as_distances, form, measure) for form in (table, dense))
    if isinstance(plain, str):
        assert kept == plain
        return
    filled = kind == "gaps" and options.get("metric") in ("pearson", "spearman")
    assert (kept.source.formula in formulas.PACKED) != filled
    assert np.array_equal(kept.condensed(), plain.condensed(), equal_nan=True)
    some = np.arange(130)[::-3]
    assert np.array_equal(kept.subset(some).condensed(), plain.subset(some).condensed())
    assert_same(pydiana.diana(table, **options), pydiana.diana(dense, **options))
    if sketch := quickest_sketch(kept.source):
        quick = replace(kept, source=sketch.source).condensed()
        assert (np.abs(quick - plain.condensed()) <= sketch.margin + sketch.ratio * quick).all()


@pytest.mark.parametrize(("option", "name"), [("scaling", "zscore"), ("metric", "pearson")])
@pytest.mark.filterwarnings("ignore:Column")
def test_laid_out_rows_where_their_sketch_is_weakest(option, name, large):
    dense, options = rows(200, 300).toarray(), {option: name}
    dense[100:150] = dense[50:100] * (1 + 1e-13 * np.arange(300) / 300)
    dense[150:180] = dense[:3].repeat(10, axis=0) * np.arange(1, 31)[:, None] / 7
    dense[180:190] += 1e4 * (name == "pearson")
    kept = as_distances(sparse.csr_array(dense), as_measure(**options))
    sketch = quickest_sketch(kept.source)
    quick = replace(kept, source=sketch.source).condensed()
    assert (np.abs(quick - kept.condensed()) <= sketch.margin + sketch.ratio * quick).all()
    assert_same(pydiana.diana(sparse.csr_array(dense), **options), pydiana.diana(dense, **options))


@pytest.mark.filterwarnings("ignore:Column", "ignore:Row")
@pytest.mark.parametrize("kind", ["counts", "gaps"])
@pytest.mark.parametrize("options", SETTINGS[:4] + SETTINGS[10:14:3], ids=str)
def test_estimators_label_as_for_the_dense_form(kind, options, large):
    fitted, new = awkward(kind), np.vstack((awkward(kind, 60) * 1.5, np.zeros(300)))
    kept, plain = (pydiana.Diana(5, **options).fit(x) for x in (sparse.csr_array(fitted), fitted))
    assert np.array_equal(kept.predict(sparse.csr_array(new)), plain.predict(new))
    assert np.array_equal(kept.predict(fitted), plain.labels_)


@pytest.mark.parametrize("metric", ["euclidean", "canberra", "gower", "pearson"])
@pytest.mark.parametrize("kind", ["negative", "gaps"])
def test_the_spectral_graph_under_any_metric(kind, metric, large):
    dense = awkward(kind)[np.arange(130) % 20 != 19] * np.linspace(1, 2, 124)[:, None]
    models = (pydiana.ApolloniusSpectral(3, metric=metric) for _ in range(2))
    kept, plain = map(pydiana.ApolloniusSpectral.fit, models, (sparse.csr_array(dense), dense))
    assert abs(kept.affinity_matrix_ - plain.affinity_matrix_).max() < 1e-5


@pytest.mark.parametrize("detector", [IsolationForest(), LocalOutlierFactor(5)], ids=str)
def test_detectors_set_the_same_rows_aside(detector, large):
    dense = rows(90, 300, 20).toarray()
    dense[7] = 5.0
    model = pydiana.Diana(3, outlier_detector=detector, random_state=0)
    expected = model.fit_predict(dense)
    assert expected[7] == -1
    assert np.array_equal(model.fit_predict(sparse.csr_array(dense)), expected)
    assert model.predict(dense[7:8] * 2) == -1


def test_the_gap_statistic_takes_sparse_rows():
    forms = rows(40, 90), rows(40, 90).toarray()
    found = {str(pydiana.choose_k(each, method="gap", references=3)) for each in forms}
    assert len(found) == 1


@pytest.mark.parametrize("kind", ["plain", "counts", "negative", "gaps"])
def test_an_explanation_is_that_of_the_dense_form(kind):
    dense = awkward(kind)
    dense[:, 11] = 1e9 + np.arange(130) % 3 * (np.arange(130) > 40)
    labels = np.where(np.arange(130) < 9, 3, np.arange(130) % 3)
    labels[-5:] = -1
    found, expected = (pydiana.explain(form, labels) for form in (sparse.coo_array(dense), dense))
    assert sparse.issparse(found.features) == (kind != "gaps")
    assert (found.contrasts, found.rules) == (expected.contrasts, expected.rules)
    for field in ("mean", "median", "lower_quartile", "upper_quartile", "missing"):
        assert np.array_equal(getattr(found.profiles, field), getattr(expected.profiles, field))


@pytest.mark.filterwarnings("ignore:Column")
@pytest.mark.parametrize(
    "work",
    [
        lambda table: pydiana.Diana(3, metric="gower").fit(table).predict(table),
        lambda table: pydiana.Diana(3, outlier_detector=LocalOutlierFactor()).fit(table),
        lambda table: pydiana.diana(table, scaling="zscore"),
        lambda table: pydiana.explain(table, np.arange(400) % 3),
    ],
    ids=["gower", "detector", "zscore", "explain"],
)
def test_nor_by_other_settings(work):
    table = rows(400, 60_000)
    work(table[:, :600] + sparse.eye_array(400, 600))
    tracemalloc.start()
    work(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 60_000 * 8 / 4


@pytest.mark.parametrize("stored", [10_000, 400])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_short_texts_whose_farthest_pairs_all_tie_but_for_rounding(metric, stored, monkeypatch):
    monkeypatch.setattr(plan, "MOST_STORED", stored)
    table = normalize(rows(1300, 3000), "l2" if metric == "euclidean" else "l1")
    chosen = plan.plan_for(as_distances(table, Measure(metric)), 1)
    assert chosen.ratio == 0 if stored > 1300 else chosen.ceiling == 0
    assert_same(pydiana.diana(table, metric), pydiana.diana(pydiana.dist(table, metric)))


def test_a_cut_that_only_position_decides_is_warned_of():
    table = rows(300, 3000)
    with pytest.warns(UserWarning, match="share the top height.*nesting='splits'"):
        by_position = pydiana.Diana(3, metric="cosine").fit_predict(table)
    with warnings.catch_warnings(action="error"):
        formed = pydiana.Diana(3, metric="cosine", nesting="splits").fit_predict(table)
    assert np.array_equal(by_position, pydiana.diana(table, "cosine").cut(3))
    assert not np.array_equal(by_position, formed)
