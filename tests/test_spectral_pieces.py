"""The neighbour search, spanning tree and eigensolvers, against slow and obvious answers."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import laplacian, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import k_means
from sklearn.datasets import make_blobs

from pydiana import ApolloniusSpectral
from pydiana._runtime.native_threads import one_native_thread
from pydiana._spectral.embedding import embed
from pydiana._spectral.labelling import kmeans_labels
from pydiana._spectral.neighbours import nearest_neighbours
from pydiana._spectral.precomputed import checked_affinity


@pytest.fixture(autouse=True)
def one_thread():
    """The reference answers take minutes if their threads compete with other tests for cores."""
    with one_native_thread():
        yield


RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=(2300, 9))
TABLES = {
    "tree": NORMAL[:, :3],
    "three blocks": NORMAL,
    "a short last block": NORMAL[:1027],
    "tied": np.unique(RANDOM.integers(0, 3, (1500, 7)), axis=0).astype(float),
    "too close for float32": NORMAL[:1200] + 1e6 * (NORMAL[:1200, :1] > 0),
    "a far outlier": np.vstack([NORMAL[:300], np.full(9, 1e40)]),
    "tiny": NORMAL[:300] * 1e-100,
    "wide": RANDOM.normal(size=(60, 3001)),
    "wide, in two blocks": np.tile(NORMAL[:1100], 30),
    "wide, too close for float32": np.tile(NORMAL[:200] + 1e3 * (NORMAL[:200, :1] > 0), 30),
}


@pytest.mark.parametrize("name", TABLES)
def test_neighbours_are_exact(name):
    X = np.ascontiguousarray(TABLES[name])
    distances, found = nearest_neighbours(X, 10, 2)
    full = cdist(X, X)
    np.fill_diagonal(full, np.inf)
    np.testing.assert_allclose(distances, np.sort(full)[:, :10], rtol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(full, found, 1), rtol=1e-12)
    assert (np.diff(np.sort(found)) > 0).all()


@pytest.mark.parametrize("width", [2, 20])
def test_a_connected_graph_is_the_minimum_spanning_tree_when_each_row_has_one_neighbour(width):
    X = np.random.default_rng(1).normal(size=(200, width))
    W = ApolloniusSpectral(2, n_neighbors=2, scaling=None).fit(X).affinity_matrix_
    tree = minimum_spanning_tree(cdist(X, X))
    assert ((W > 0) != (tree + tree.T > 0)).nnz == 0


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, sparse.csr_array])
@pytest.mark.parametrize("filled", [0.1, 0.9, 1])
@pytest.mark.parametrize("one_sided", [0, 1e-9])
def test_an_affinity_is_averaged_with_its_transpose(form, filled, one_sided):
    random = np.random.default_rng(0)
    upper = np.triu(random.random((70, 70)) * (random.random((70, 70)) < filled))
    A = (upper + upper.T) * (1 + 1e-8 * random.random((70, 70)))
    A[60, 40], A[40, 60] = one_sided, 0
    given, expected = form(A), (A + A.T) / 2 * (1 - np.eye(70))
    W = checked_affinity(given, None)
    assert (W.toarray() == expected).all()
    assert W.nnz == np.count_nonzero(expected)
    assert (sparse.csr_array(given).toarray() == A).all()


def path(n):
    return sparse.eye_array(n, k=1)


BLOBS = make_blobs(500, centers=6, random_state=0)[0]
GRAPHS = {
    "path": path(500),
    "ring": path(500) + sparse.eye_array(500, k=499),
    "grid": sparse.kronsum(path(22), path(22)),
    "star": sparse.coo_array((np.ones(400), (np.zeros(400, int), np.arange(400))), (400, 400)),
    "complete": np.ones((300, 300)),
    "random, in parts": RANDOM.random((500, 500)) < 0.003,
    "mostly no edges": np.pad(np.ones((20, 20)), (0, 400)),
    "weights over 16 decades": (RANDOM.random((500, 500)) < 0.01)
    * 10 ** RANDOM.uniform(-8, 8, (500, 500)),
    "narrow kernel": np.exp(-10 * np.minimum(cdist(BLOBS, BLOBS) ** 2, 50)),
    "wide kernel": np.exp(-0.05 * cdist(BLOBS, BLOBS) ** 2),
    "wide kernel and nodes without edges": np.pad(np.exp(-0.1 * cdist(BLOBS, BLOBS)), (0, 3)),
    "tiny weights": path(500) * 1e-200,
}


@pytest.mark.parametrize("count", [3, 14])
@pytest.mark.parametrize("kind", ["symmetric", "unnormalized"])
@pytest.mark.parametrize("name", GRAPHS)
def test_eigenpairs_match_a_dense_solver(name, kind, count):
    upper = sparse.triu(sparse.csr_array(GRAPHS[name], dtype=float), 1)
    W = (upper + upper.T).tocsr()
    L = laplacian(W.toarray(), normed=kind == "symmetric")
    if kind == "symmetric":
        np.fill_diagonal(L, 1)
    unit = L.max()
    values, vectors, *_ = embed(W, count, kind, 2000)
    np.testing.assert_allclose(values / unit, np.linalg.eigvalsh(L / unit)[:count], atol=1e-10)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-8)
    np.testing.assert_allclose(L / unit @ vectors, vectors * (values / unit), atol=1e-5)


@pytest.mark.parametrize("size", [40, 150])
def test_a_dense_graph_that_all_but_falls_apart_has_its_known_eigenvectors(size):
    """Three equal cliques in a row: the vector is 1, 0, -1 on them, however weak their links."""
    weak = np.array([[1, 1e-12, 0], [1e-12, 1, 1e-12], [0, 1e-12, 1]]) + 1e-200
    W = checked_affinity(np.kron(weak, np.ones((size, size))), None)
    exact = np.repeat([1, 0, -1], size) / np.sqrt(2 * size)
    found = embed(W, 2, "unnormalized", 2000).vectors[:, 1]
    assert np.linalg.norm(found - exact * (found @ exact)) < 1e-3


def test_a_long_path_has_its_known_eigenvalues():
    n = 60_000
    order = np.random.default_rng(0).permutation(n)
    W = (path(n) + path(n).T).tocsr()[order][:, order].sorted_indices()
    expected = 4 * np.sin(np.pi * np.arange(4) / (2 * n)) ** 2
    np.testing.assert_allclose(embed(W, 4, "unnormalized", 100).values, expected, rtol=1e-6)


@pytest.mark.parametrize("spread", [0.01, 0.3, 3])
def test_skipping_starts_of_k_means_changes_no_label(spread):
    for seed in range(10):
        X = make_blobs(150, centers=6, cluster_std=spread, random_state=seed)[0]
        ours = kmeans_labels(X, 5 + seed % 2, 10, np.random.RandomState(seed), normalised=False)
        assert (ours == k_means(X, 5 + seed % 2, n_init=10, random_state=seed)[1]).all()
