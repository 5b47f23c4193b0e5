"""Compare the spectral method with scikit-learn's, on the same affinity.

Everything on the other side, the ill-posed rules included, is computed by scikit-learn and scipy.
"""

import time
import warnings
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.linalg import eigh, orthogonal_procrustes, subspace_angles
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.csgraph import connected_components, laplacian
from sklearn import datasets
from sklearn.cluster import SpectralClustering, k_means
from sklearn.manifold import spectral_embedding
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale

from pydiana._estimators import ApolloniusSpectral
from pydiana._input import as_table
from pydiana._runtime import Doubles, one_native_thread, sha256

Status = Literal["agrees", "differs", "ill-posed"]

EIGENVALUE_TOLERANCE = 1e-9  # relative to the largest entry of the Laplacian
ANGLE_TOLERANCE = 1e-4  # radians
LEAST_GAP = 0.01  # between eigenvalues c and c + 1, relative to the larger
INERTIA_TIE = 1e-6  # relative
SAME_EMBEDDING = 1e-9  # after a rotation, relative to the largest entry
MOST_ROWS = 5000  # beyond this the dense solver and scikit-learn's factorisation take minutes


@dataclass(frozen=True)
class Check:
    status: Status
    difference: float | None  # None where nothing could be compared
    reason: str = ""


@dataclass(frozen=True)
class SpectralResult:
    name: str
    rows: int
    n_clusters: int
    seed: int
    sha256: str  # of the input as little-endian doubles, row by row
    status: Status
    reason: str
    checks: dict[str, Check]
    seconds: float
    sklearn_seconds: float


def check_spectral_suite() -> list[SpectralResult]:
    """Check generated and bundled data, on both sides of the size where the solver changes."""
    tables = {
        "moons": (datasets.make_moons(2000, noise=0.08, random_state=0)[0], 2),
        "circles": (datasets.make_circles(600, noise=0.05, factor=0.5, random_state=0)[0], 2),
        "blobs": (datasets.make_blobs(200, centers=4, random_state=0)[0], 4),
        "overlapping 16-D blobs": (
            datasets.make_blobs(1200, 16, centers=5, cluster_std=5, random_state=0)[0],
            5,
        ),
        "no clusters": (np.random.RandomState(0).uniform(size=(700, 3)), 7),
        "Iris": (datasets.load_iris().data, 3),
        "Wine": (datasets.load_wine().data, 3),
        "Breast cancer": (datasets.load_breast_cancer().data, 2),
        "Digits": (datasets.load_digits().data, 10),
    }
    planted = np.kron(np.eye(4), np.ones((100, 100)))
    network = np.triu(np.random.RandomState(0).uniform(size=(400, 400)) < 0.01 + 0.15 * planted, 1)
    network = (network | network.T).astype(float)
    ring = np.roll(np.eye(300), 1, axis=0)
    graphs = {
        "network of 4 communities": (network, 4),
        "network in 4 parts": (network * planted, 4),
        "network in 4 parts, too few clusters": (network * planted, 3),
        "ring, whose eigenvalues tie": (ring + ring.T, 2),
    }
    return [check_spectral_table(X, c, name) for name, (X, c) in tables.items()] + [
        check_affinity(W, c, name) for name, (W, c) in graphs.items()
    ]


def check_spectral_table(X: Any, n_clusters: int, name: str, seed: int = 0) -> SpectralResult:
    """Check the neighbour graph of a numeric table, and the clustering of its default affinity."""
    table = as_table(X)
    if table.n > MOST_ROWS:
        name += f" (a sample of {MOST_ROWS:,} of its {table.n:,} rows)"
        rows = np.random.RandomState(seed).choice(table.n, MOST_ROWS, replace=False)
        table = table.take_rows(np.sort(rows))
    W = ApolloniusSpectral(n_clusters, n_init=1, random_state=seed).fit(table).affinity_matrix_
    X = table.values
    result = _check_graph(W, n_clusters, name, seed, X)
    return _judged(replace(result, checks={**result.checks, "neighbours": _neighbours(X)}))


def check_affinity(W: Doubles, n_clusters: int, name: str, seed: int = 0) -> SpectralResult:
    """Check the clustering of a dense affinity matrix."""
    return _judged(_check_graph(csr_array(W), n_clusters, name, seed, W))


def _judged(result: SpectralResult) -> SpectralResult:
    """Give a case the worst status of its checks."""
    for status in ("differs", "ill-posed"):
        if reasons := [check.reason for check in result.checks.values() if check.status == status]:
            return replace(result, status=status, reason=" ".join(dict.fromkeys(reasons)))
    return result


@one_native_thread()  # on a busy machine, threads that spin while they wait cost minutes
def _check_graph(W: csr_array, c: int, name: str, seed: int, source: Doubles) -> SpectralResult:
    n = W.shape[0]
    if c + 2 > n:
        raise ValueError(f"scikit-learn needs {c + 2} rows to check {c} clusters; there are {n}.")
    ours = ApolloniusSpectral(c, affinity="precomputed", random_state=seed)
    theirs = SpectralClustering(c, affinity="precomputed", random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(The g|G)raph (falls|is not fully)")  # reported below
        plain = ApolloniusSpectral(c, affinity="precomputed", laplacian="unnormalized", n_init=1)
        plain.fit(W)
        started = time.perf_counter()
        ours.fit(W)
        between = time.perf_counter()
        theirs.fit(csr_matrix(W))
        ended = time.perf_counter()

    values, vectors = _sklearn_eigenpairs(W, c + 1, seed)
    sizes = np.bincount(connected_components(W)[1])
    parts = int(np.count_nonzero(sizes > 1))
    checks = {}
    checks["eigenvalues"], checks["subspace"] = _eigenpairs(
        ours, values, vectors, parts, "normalised"
    )
    partition = checks["subspace"]
    if partition.status != "ill-posed":
        partition = _partition(ours.labels_, theirs.labels_, vectors[:, :c])
    if partition.status == "differs":  # its labels come from a run of its own, for c vectors
        values, vectors = _sklearn_eigenpairs(W, c, seed)
        partition = _missed_zeros(values, parts) or _turned_by_rounding(ours, vectors) or partition
    checks["partition"] = partition
    dense = laplacian(W.toarray())
    unit = dense.max()
    values, vectors = eigh(dense / unit, subset_by_index=(0, c))
    checks["unnormalised_eigenvalues"], checks["unnormalised_subspace"] = _eigenpairs(
        plain, values, vectors, len(sizes), "unnormalised", unit
    )
    seconds = round(between - started, 6), round(ended - between, 6)
    return SpectralResult(name, n, c, seed, sha256(source), "agrees", "", checks, *seconds)


def _sklearn_eigenpairs(W: csr_array, count: int, seed: int) -> tuple[Doubles, Doubles]:
    """scikit-learn returns no eigenvalues, so they are its vectors' Rayleigh quotients."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Graph is not fully")
        vectors = spectral_embedding(
            csr_matrix(W), n_components=count, drop_first=False, random_state=seed
        )
    L, roots = laplacian(csr_matrix(W), normed=True, return_diag=True)
    L.setdiag(1)  # as scikit-learn does for a node without edges
    units = vectors * roots[:, None]
    values = np.sum(units * (L @ units), axis=0)
    order = np.argsort(values)
    return values[order], vectors[:, order]


def _missed_zeros(values: Doubles, parts: int) -> Check | None:
    """Set aside a reference that lacks the zero of some part: ARPACK can miss repeated ones."""
    due, found = min(parts, len(values)), np.count_nonzero(values <= EIGENVALUE_TOLERANCE)
    if found >= due:
        return None
    reason = (
        f"The graph has {parts} parts, so its {due} smallest eigenvalues are zero, "
        f"but the reference found only {found} of them."
    )
    return Check("ill-posed", None, reason)


def _within(difference: float, tolerance: float, what: str) -> Check:
    if difference <= tolerance:
        return Check("agrees", difference)
    reason = f"The {what} differ by {difference:.2g}, beyond {tolerance:g}."
    return Check("differs", difference if np.isfinite(difference) else None, reason)


def _eigenpairs(
    ours: Any, values: Doubles, vectors: Doubles, parts: int, kind: str, unit: float = 1
) -> tuple[Check, Check]:
    """Compare a model with c + 1 reference eigenpairs: the values, and the space they span."""
    c = len(values) - 1
    if missed := _missed_zeros(values[:c], parts):
        # The zeros are known without a reference, so pydiana can still fail on them.
        error = float(np.abs(ours.eigenvalues_[:parts]).max() / unit)
        zeros = _within(error, EIGENVALUE_TOLERANCE, f"{kind} eigenvalues")
        return zeros if zeros.status == "differs" else missed, missed
    error = float(np.abs(ours.eigenvalues_ / unit - values[:c]).max())
    if parts > c:
        space = Check("ill-posed", None, f"The graph has {parts} parts, more than {c} clusters.")
    elif values[c] - values[c - 1] < LEAST_GAP * values[c] + 1e-10:
        reason = f"The {kind} eigenvalues {c} and {c + 1} nearly tie."
        space = Check("ill-posed", None, reason)
    else:
        angle = float(subspace_angles(ours.embedding_, vectors[:, :c]).max())
        space = _within(angle, ANGLE_TOLERANCE, f"{kind} subspaces")
    return _within(error, EIGENVALUE_TOLERANCE, f"{kind} eigenvalues"), space


def _partition(ours: Any, theirs: Any, embedding: Doubles) -> Check:
    """The difference is one minus the adjusted Rand index, and must be exactly zero."""
    difference = 1 - float(adjusted_rand_score(ours, theirs))
    if difference == 0:
        return Check("agrees", 0.0)

    def inertia(labels: Any) -> float:
        groups = (embedding[labels == label] for label in np.unique(labels))
        return sum(len(group) * group.var(axis=0).sum() for group in groups)

    if np.isclose(inertia(ours), inertia(theirs), rtol=INERTIA_TIE, atol=0):
        return Check("ill-posed", difference, "The two partitions are equally good for k-means.")
    return Check("differs", difference, f"The partitions differ: ARI {1 - difference:.4f}.")


def _turned_by_rounding(ours: Any, theirs: Doubles) -> Check | None:
    """Set aside a case where scikit-learn's k-means gives both partitions for one embedding.

    Symmetric nodes tie as starting centres, and rounding then leads to another local optimum.
    """
    rotated = ours.embedding_ @ orthogonal_procrustes(ours.embedding_, theirs)[0]
    if np.abs(rotated - theirs).max() > SAME_EMBEDDING * np.abs(theirs).max():
        return None
    random = np.random.RandomState(ours.random_state)
    random.uniform(-1, 1, len(theirs))  # SpectralClustering spends these on its eigensolver
    labels = k_means(ours.embedding_, theirs.shape[1], n_init=10, random_state=random)[1]
    if adjusted_rand_score(labels, ours.labels_) < 1:
        return None
    reason = "The embeddings differ only by rounding, which decides scikit-learn's own k-means."
    return Check("ill-posed", None, reason)


@one_native_thread()
def _neighbours(X: Doubles) -> Check:
    """Compare the graph that `SpectralClustering` builds. The difference counts edges."""
    X = np.unique(minmax_scale(X), axis=0)
    k = min(10, len(X) - 1)
    if k < 2:
        return Check("ill-posed", None, "There are too few distinct rows to choose neighbours.")
    options: dict[str, Any] = {"graph": "average", "connect": False, "scaling": None}
    model = ApolloniusSpectral(1, affinity="unweighted", n_neighbors=k, n_init=1, **options)
    search = NearestNeighbors(n_neighbors=k).fit(X)
    links = csr_array(search.kneighbors_graph(X))
    theirs = (links + links.T) / 2
    theirs.setdiag(0)
    heads, tails = (model.fit(X).affinity_matrix_ - theirs).nonzero()
    if not (edges := len(heads) // 2):
        return Check("agrees", 0)
    # An edge is a matter of choice if, for one of its rows, it ties for the last place.
    last, first_out = search.kneighbors(X, k + 1)[0][:, -2:].T ** 2
    squares, rounding = ((X[heads] - X[tails]) ** 2).sum(axis=1), 1e-13 * X.shape[1]
    tied = np.where(first_out - last <= rounding, last, np.inf)
    if (np.minimum(abs(squares - tied[heads]), abs(squares - tied[tails])) <= 2 * rounding).all():
        reason = f"Rows tie for the last neighbour; the {edges:,} edges that differ are such ties."
        return Check("ill-posed", edges, reason)
    return Check("differs", edges, f"The neighbour graphs differ in {edges:,} edges.")
