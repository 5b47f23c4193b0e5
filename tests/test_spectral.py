"""The `ApolloniusSpectral` estimator, as its users meet it."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.linalg import block_diag
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info

import pydiana
from pydiana import ApolloniusSpectral

CORNERS = [(0, 0), (10, 0), (0, 10)]
SHAPES = {
    "moons": lambda n: datasets.make_moons(n, noise=0.05, random_state=3),
    "circles": lambda n: datasets.make_circles(n, noise=0.05, factor=0.5, random_state=3),
    "blobs": lambda n: datasets.make_blobs(n, centers=CORNERS, random_state=3),
}
MOONS, MOON = SHAPES["moons"](400)
BLOBS, BLOB = SHAPES["blobs"](300)


def fit(X, n_clusters=2, **options):
    return ApolloniusSpectral(n_clusters, random_state=0, **options).fit(X)


def cliques(*sizes):
    return block_diag(*(np.ones((size, size)) for size in sizes))


# scikit-learn 1.8 hands pytest a generator, which pytest deprecates.
CHECKS = parametrize_with_checks([ApolloniusSpectral()])


@pytest.mark.parametrize(CHECKS.args[0], list(CHECKS.args[1]), **CHECKS.kwargs)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n", [200, 1000, 10_000, 100_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_come_out_right(shape, n):
    X, truth = SHAPES[shape](n)
    assert ari(truth, fit(X, len(set(truth))).labels_) > 0.99


def test_stray_rows_do_not_fill_the_valley_in_large_data():
    X, truth = datasets.make_circles(30_000, noise=0.08, factor=0.5, random_state=1)
    assert ari(truth, fit(X).labels_) > 0.98


@pytest.mark.parametrize("seed", [14, 18, 19])
def test_the_link_between_two_rings_gives_way_before_a_ring_does(seed):
    X, truth = datasets.make_circles(1000, noise=0.05, factor=0.5, random_state=seed)
    assert ari(truth, fit(X).labels_) == 1


def test_hubs_do_not_shred_clusters_in_many_dimensions():
    X, truth = datasets.make_blobs(2000, 200, centers=4, cluster_std=20, random_state=0)
    assert ari(truth, fit(X, 4).labels_) > 0.9 > ari(truth, fit(X, 4, graph="mutual").labels_)


@pytest.mark.parametrize(
    ("load", "nmi", "accuracy"),
    [
        (datasets.load_wine, 0.853, 0.955),
        (datasets.load_digits, 0.892, 0.892),
        (datasets.load_breast_cancer, 0.645, 0.935),
    ],
)
def test_the_papers_figures(load, nmi, accuracy):
    X, truth = load(return_X_y=True)
    labels = ApolloniusSpectral(
        len(set(truth)),
        scaling="minmax",
        n_neighbors=10,
        graph="average",
        connect=False,
        epsilon=1e-5,
        power=1,
        laplacian="unnormalized",
        drop_first=True,
        n_init=1,
        random_state=42,
    ).fit_predict(X)
    counts = contingency_matrix(truth, labels)
    matched = counts[linear_sum_assignment(-counts)].sum() / len(truth)
    assert round(normalized_mutual_info_score(truth, labels), 3) == nmi
    assert round(matched, 3) == accuracy


@pytest.mark.parametrize(
    ("affinity", "kernel"),
    [
        ("apollonius", lambda d: 1 / (d + 2)),
        ("gaussian", lambda d: np.exp(-(d**2) / 8)),
        ("unweighted", np.ones_like),
    ],
)
@pytest.mark.parametrize(("graph", "one_way"), [("mutual", 0), ("average", 0.5), ("union", 1)])
@pytest.mark.filterwarnings("ignore:The graph falls")
def test_graphs_and_kernels_by_hand(graph, one_way, affinity, kernel):
    X = np.array([[0.0], [1], [3], [7]])  # nearest: 0 and 1 each other, 3 to 1, 7 to 3
    options = {"n_neighbors": 2, "scaling": None, "epsilon": 2, "connect": False}
    W = fit(X, graph=graph, affinity=affinity, **options).affinity_matrix_
    upper = np.diag([1, one_way, one_way] * kernel(np.array([1.0, 2, 4])), 1)
    np.testing.assert_allclose(W.toarray(), upper + upper.T)


@pytest.mark.parametrize("laplacian", ["random_walk", "symmetric", "unnormalized"])
def test_the_embedding_holds_eigenvectors_of_the_named_laplacian(laplacian):
    model = fit(MOONS, 4, laplacian=laplacian)
    W = model.affinity_matrix_.toarray()
    degrees = W.sum(axis=1)
    divisor = {"random_walk": degrees[:, None], "symmetric": np.outer(degrees, degrees) ** 0.5}
    L = (np.diag(degrees) - W) / divisor.get(laplacian, 1)
    vectors = model.embedding_
    assert (
        abs(L @ vectors - vectors * model.eigenvalues_).max() < 1e-4 * abs(L).max() * vectors.max()
    )
    np.testing.assert_allclose(model.spectrum(7), np.sort(np.linalg.eigvals(L).real)[:7], atol=1e-8)


def test_scaling_and_weights():
    stretched = MOONS * [1, 1e4] + [5, -7]
    for scaling in ("trimmed", "minmax", "standard"):
        assert ari(MOON, fit(stretched, scaling=scaling).labels_) == 1
    assert ari(MOON, fit(stretched, scaling=None).labels_) < 0.6
    noisy = np.column_stack([MOONS, np.random.default_rng(0).normal(size=(400, 6))])
    assert ari(MOON, fit(noisy).labels_) < 0.8
    assert ari(MOON, fit(noisy, feature_weights=[1, 1] + [0] * 6).labels_) == 1


@pytest.mark.parametrize("shape", SHAPES)
def test_auto_finds_the_number_of_clusters(shape):
    X, truth = SHAPES[shape](600)
    model = fit(X, "auto")
    assert model.n_clusters_ == len(set(truth)) == model.embedding_.shape[1]
    assert ari(truth, model.labels_) > 0.99


def test_diana_gives_a_named_hierarchy_of_communities():
    W = cliques(10, 10, 10, 10) + 0.05 * cliques(20, 20) + 0.001
    names = [f"node {i}" for i in range(40)]
    model = fit(pd.DataFrame(W, names, names), 4, affinity="precomputed", assign_labels="diana")
    assert model.tree_.names == tuple(names)
    assert model.labels_.tolist() == model.tree_.cut(4).tolist() == np.repeat(range(4), 10).tolist()
    assert model.tree_.cut(2).tolist() == [0] * 20 + [1] * 20


@pytest.mark.parametrize("form", [np.array, np.float32, sparse.csr_matrix, sparse.coo_array])
def test_precomputed_forms_give_the_same_labels_and_are_left_unchanged(form):
    model = fit(BLOBS, 3)
    W = form(model.affinity_matrix_.toarray() + np.eye(300))
    before = W.copy()
    assert (fit(W, 3, affinity="precomputed").labels_ == model.labels_).all()
    assert (before != W).sum() == 0


DIRT = {
    "every row repeated": np.tile(MOONS, (15, 1)),
    "one row repeated": np.repeat(MOONS[:1], 400, axis=0),
    "an outlier in one column": [[1e9, 0]],
    "scattered outliers": np.random.default_rng(0).uniform(-50, 50, (15, 2)),
    "a clump of outliers": 30 + MOONS[:5] / 10,
}


@pytest.mark.parametrize("dirt", DIRT)
def test_dirty_rows_and_a_constant_column(dirt):
    X = np.vstack([MOONS, DIRT[dirt]])
    X = np.column_stack([X, np.full(len(X), 3.3)])
    labels = fit(X).labels_
    assert ari(MOON, labels[:400]) == 1
    assert len(np.unique(np.column_stack([X, labels]), axis=0)) == len(np.unique(X, axis=0))
    assert (fit(X).labels_ == labels).all()


SHARES = np.random.default_rng(0).dirichlet(np.ones(7), 400)
ROUNDED = {
    "0.3": np.where(np.arange(400) % 3, 0.3, 0.1 + 0.2),
    "in one row": np.where(np.arange(400) == 9, 0.1 + 0.2, 0.3),
    "sums of shares": SHARES.sum(axis=1) * 1e6,
    "in single precision": SHARES.astype(np.float32).sum(axis=1),
    "about zero": SHARES.sum(axis=1) - 1,
}


@pytest.mark.parametrize("options", [{}, {"scaling": "standard"}, {"metric": "gower"}])
@pytest.mark.parametrize("column", ROUNDED)
def test_a_column_that_is_constant_but_for_rounding_is_not_stretched(column, options):
    assert np.ptp(ROUNDED[column])
    labels = fit(np.c_[MOONS, ROUNDED[column]], **options).labels_
    assert ari(MOON, labels) == 1


@pytest.mark.parametrize("convert", [lambda x: x * 1e-20, lambda x: 1e9 + x, lambda x: 1e15 + x])
def test_tiny_units_and_large_offsets_are_not_taken_for_rounding(convert):
    truth = np.arange(200) % 2
    X = np.c_[np.random.default_rng(0).random(200), convert(truth + 3.0)]
    assert ari(truth, fit(X).labels_) == 1


@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "maximum", "cosine", "pearson", "canberra", "sqeuclidean"]
)
@pytest.mark.parametrize("width", [3, 9])
def test_a_metric_gives_the_graph_of_its_dissimilarities(metric, width):
    X = 30 + datasets.make_blobs(260, width, centers=4, random_state=2)[0]
    X[100:110] = X[0]
    model, given = fit(X[:200], 4, metric=metric, scaling=None), pydiana.dist(X[:200], metric)
    to_fitted = pydiana.dist(X, metric).square()[200:, :200]
    for other in (fit(given, 4), fit(given.square(), 4, metric="precomputed")):
        W = other.affinity_matrix_.toarray()
        np.testing.assert_allclose(model.affinity_matrix_.toarray(), W, rtol=1e-6)
        assert ari(model.labels_, other.labels_) == 1
        assert ari(model.predict(X[200:]), other.predict(to_fitted)) == 1


def test_the_neighbours_under_a_metric_are_the_nearest():
    X = np.random.default_rng(0).random((300, 6))
    options = {"graph": "union", "connect": False, "scaling": None}
    linked = np.zeros((300, 300), bool)
    np.put_along_axis(linked, cdist(X, X, "minkowski", p=3).argsort()[:, 1:11], True, 1)
    W = fit(X, metric="minkowski", p=3, **options).affinity_matrix_
    assert ((W.toarray() > 0) == linked | linked.T).all()


def test_a_mixed_table_gets_gowers_coefficient():
    frame = pd.DataFrame(MOONS, columns=["x", "y"]).assign(
        side=np.where(np.arange(400) % 2, "l", "r")
    )
    model = fit(frame, 4)
    assert model.effective_metric_ == "gower"
    assert ari(2 * MOON + np.arange(400) % 2, model.labels_) > 0.9
    assert ari(fit(pydiana.daisy(frame), 4).labels_, model.labels_) == 1
    assert ari(MOON, fit(frame, weights={"side": 0}).labels_) == 1
    assert model.predict(frame.iloc[:, ::-1]).tolist() == model.labels_.tolist()
    assert fit(frame.assign(side=frame["side"] == "l")).effective_metric_ == "euclidean"


def test_predict_follows_curved_clusters():
    new, truth = datasets.make_moons(500, noise=0.05, random_state=9)
    model = fit(MOONS * [1, 1e4])
    assert ari(np.r_[MOON, truth], model.predict(np.r_[MOONS, new] * [1, 1e4])) == 1


@pytest.mark.parametrize("laplacian", ["random_walk", "symmetric", "unnormalized"])
def test_predict_places_new_nodes_of_a_network(laplacian):
    W = rbf_kernel(BLOBS, gamma=0.3) - np.eye(300)
    model = fit(W[:200, :200], 5, affinity="precomputed", laplacian=laplacian)
    assert model.predict(W[:200, :200]).tolist() == model.labels_.tolist()
    model = fit(W[:200, :200], 3, affinity="precomputed", laplacian=laplacian)
    assert ari(BLOB, model.predict(sparse.csr_array(W[:, :200]))) == 1
    with pytest.warns(UserWarning, match="Row 0 has no link"):
        assert model.predict(np.zeros((1, 200))).tolist() == [-1]


def test_ctrl_c_waits_for_no_long_search(monkeypatch):
    asked, query = [], KDTree.query

    def interrupted(tree, points, *args, **options):
        asked.append(len(points))
        if len(asked) == 2:
            raise KeyboardInterrupt
        return query(tree, points, *args, **options)

    monkeypatch.setattr(KDTree, "query", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fit(np.random.default_rng(0).normal(size=(200_000, 8)), n_jobs=2)
    assert sum(asked) < 20_000


def test_very_few_distinct_rows():
    X = np.array([[0.0, 1], [-0.0, 1], [5, 5], [0, 1], [9, 9]])
    assert fit(X, 3).labels_.tolist() == [0, 0, 1, 0, 2]
    assert fit(np.ones((30, 2)), 1).labels_.tolist() == [0] * 30
    assert fit(np.ones((30, 2)), "auto").n_clusters_ == 1


@pytest.mark.parametrize("width", [2, 20])
def test_islands_are_joined_to_their_nearest(width):
    centres = np.outer([0, 1, 2, 10, 11, 12], np.ones(width))
    X, island = datasets.make_blobs(600, centers=centres, cluster_std=0.03, random_state=0)
    model = fit(X)
    assert connected_components(model.affinity_matrix_)[0] == 1
    assert ari(island < 3, model.labels_) == 1


def test_a_network_in_too_many_parts_keeps_the_largest_apart():
    with pytest.warns(UserWarning, match="falls into 4 parts"):
        labels = fit(cliques(3, 40, 2, 30), affinity="precomputed").labels_
    assert ari([0] * 45 + [1] * 30, labels) == 1


def test_a_node_without_edges_does_not_use_up_a_cluster():
    W = cliques(20, 20, 1)
    W[0, 20] = W[20, 0] = 1
    assert ari([0] * 20 + [1] * 20, fit(W, affinity="precomputed").labels_[:40]) == 1


def wide_labels(n_jobs=None, convert=np.asarray):
    X = datasets.make_blobs(3500, 16, cluster_std=6, random_state=0)[0].astype(np.float32)
    return fit(convert(X.astype(float)), 3, n_jobs=n_jobs).labels_.tolist()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_layout_threads_and_fork_change_nothing():
    expected, settings = wide_labels(1), threadpool_info()
    for convert in (np.float32, np.asfortranarray, pd.DataFrame):
        assert wide_labels(convert=convert) == expected
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(wide_labels, [1, 2, 3, 4])) == [expected] * 4
    assert threadpool_info() == settings
    if sys.platform == "linux":  # Windows cannot fork, and on macOS it is not safe
        with multiprocessing.get_context("fork").Pool(1) as processes:
            assert processes.apply_async(wide_labels).get(60) == expected


def changed(matrix, value):
    matrix = matrix.copy()
    matrix[2, 1] = value
    return matrix


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (changed(MOONS, np.nan), {}, "row 2, column 1 is missing"),
        (pd.DataFrame(changed(MOONS, np.inf), columns=["a", "b"]), {}, "column 'b' is inf"),
        (changed(MOONS, 1e200), {}, "row 2, column 1 is 1e\\+200"),
        (MOONS, {"feature_weights": [1e200, 1]}, "is scaled to"),
        (np.tile(MOONS[:3], (9, 1)), {"n_clusters": 4}, "distinct rows, which is 3 of 27"),
        (MOONS, {"max_iter": 2}, "did not converge in max_iter=2"),
        (MOONS, {"feature_weights": [1]}, "has 2 columns"),
        (MOONS, {"feature_weights": [1, -1]}, "not negative"),
        (MOONS, {"graph": "full"}, "'graph' parameter"),
    ],
)
def test_bad_tables(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit(X, **options)


@pytest.mark.parametrize(
    ("W", "message"),
    [
        (changed(cliques(3, 3), -2), "Negative.* -2 in row 2, column 1"),
        (changed(cliques(3, 3), 5), "not symmetric: it is 5 in row 2, column 1, but 1 in row 1"),
        (sparse.csr_array(changed(cliques(3, 3), np.nan)), "row 2, column 1 is missing"),
        (MOONS, "must be square"),
        (np.eye(5), "no edges"),
        (squareform(pdist(np.c_[[0, 1, 2, 10, 11, 12]])), "looks like distances"),
    ],
)
def test_bad_affinities(W, message):
    with pytest.raises(ValueError, match=message):
        fit(W, affinity="precomputed")


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "cosine", "hamming"])
@pytest.mark.parametrize("width", [3, 300])
def test_distances_are_recognised(metric, width):
    X = np.random.default_rng(0).integers(1, 5, (150, width))
    with pytest.raises(ValueError, match="looks like distances"):
        fit(squareform(pdist(X, metric)), affinity="precomputed")


@pytest.mark.parametrize("gamma", [1e-4, 0.01, 1])
def test_similarities_with_a_zero_diagonal_are_not_mistaken_for_distances(gamma):
    W = rbf_kernel(BLOBS, gamma=gamma) - np.eye(300)
    assert ari(BLOB, fit(W, 3, affinity="precomputed").labels_) == 1


def test_dense_random_weights_are_not_mistaken_for_distances():
    for seed in range(60):
        n = 4 + seed // 2
        W = squareform(np.random.default_rng(seed).uniform(0.5, 1, n * (n - 1) // 2))
        assert len(set(fit(W, affinity="precomputed").labels_)) == 2
