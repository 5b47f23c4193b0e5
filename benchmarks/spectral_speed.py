"""Time the whole spectral fit beside scikit-learn's quickest eigensolver for each input.

python benchmarks/spectral_speed.py
"""

import multiprocessing
import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from inputs import mixed
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from timing import HEADER, best_time, row

from pydiana import ApolloniusSpectral

ALL = ("arpack", "lobpcg", "amg")
NO_ARPACK = ("lobpcg", "amg")  # its factorisation takes minutes on large data in many dimensions
NO_LOBPCG = ("arpack", "amg")  # unpreconditioned, it needs thousands of steps on large 2-D data


def moons(n, noise=0.05):
    return make_moons(n, noise=noise, random_state=0)


def blobs(n, width=16, centers=5, spread=5):
    return make_blobs(n, width, centers=centers, cluster_std=spread, random_state=0)


def compare(name, X, truth, solvers=ALL, precomputed=False):
    count = len(np.unique(truth))
    affinities = ("precomputed",) * 2 if precomputed else ("apollonius", "nearest_neighbors")
    ours = ApolloniusSpectral(count, affinity=affinities[0], random_state=0).fit(X)
    peers = {
        solver: SpectralClustering(
            count, affinity=affinities[1], eigen_solver=solver, random_state=0
        )
        for solver in solvers
    }
    times = {solver: best_time(partial(peer.fit, X), 0.5) for solver, peer in peers.items()}
    best = min(times, key=times.get)
    threaded = best_time(partial(peers[best].set_params(n_jobs=-1).fit, X), 0.5)
    scores = [adjusted_rand_score(truth, model.labels_) for model in (ours, peers[best])]
    row(
        f"{name}, {len(truth):,} rows (ARI {scores[0]:.2f})",
        best_time(partial(ours.fit, X), 0.5),
        f"scikit-learn, {best} (ARI {scores[1]:.2f})",
        min(times[best], threaded),
    )


def other_inputs(n):
    """scikit-learn takes another metric only as a neighbour graph, whose making is timed too."""

    def by_graph(X, metric):
        links = kneighbors_graph(X, 10, metric=metric, n_jobs=-1)
        peer = SpectralClustering(5, affinity="precomputed", eigen_solver=solver, random_state=0)
        return peer.fit((links + links.T) / 2)

    X, solver = blobs(n)[0], "arpack" if n < 1000 else "lobpcg"
    for metric in ("cosine", "manhattan"):
        ours = ApolloniusSpectral(5, metric=metric, random_state=0).fit(X)
        times = [
            best_time(work, 0.5) for work in (partial(ours.fit, X), partial(by_graph, X, metric))
        ]
        row(f"16-D blobs, {metric}, {n:,} rows", times[0], f"scikit-learn, {solver}", times[1])
    row(f"A mixed table, {n:,} rows", best_time(partial(ApolloniusSpectral(5).fit, mixed(n)), 0.5))
    X = moons(10 * n)[0]
    model = ApolloniusSpectral(2, scaling=None, random_state=0).fit(X)
    nearest = KNeighborsClassifier(1, n_jobs=-1).fit(X, model.labels_)
    times = [best_time(partial(each.predict, X + 0.01), 0.5) for each in (model, nearest)]
    row(f"`predict`, {10 * n:,} moons", times[0], "scikit-learn's nearest neighbour", times[1])


def million():
    X, truth = moons(1_000_000)
    started = time.perf_counter()
    labels = ApolloniusSpectral(2, random_state=0).fit_predict(X)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    score = adjusted_rand_score(truth, labels)
    row(f"Moons, 1,000,000 rows (ARI {score:.2f}; peak memory {peak:.2f} GB)", seconds)


def main():
    warnings.filterwarnings("ignore", module="sklearn|scipy|pyamg")
    print(HEADER, flush=True)
    for n in (200, 10_000, 30_000):
        compare("Moons", *moons(n))
        compare("Overlapping 16-D blobs", *blobs(n), ALL if n == 200 else NO_ARPACK)
    compare("Moons", *moons(1000))
    compare("Noisy moons", *moons(30_000, 0.1), NO_LOBPCG)
    compare("Moons", *moons(300_000), ["amg"])
    compare("40 blobs in 2-D", *blobs(10_000, 2, 40, 0.3), NO_LOBPCG)
    compare("8-D blobs", *blobs(30_000, 8, 5, 3), NO_ARPACK)
    compare("2,000-D blobs", *blobs(2000, 2000, 5, 30))
    compare("4,096-D blobs", *blobs(400, 4096, 5, 30))
    X, truth = blobs(10_000)
    compare("Whole-number 16-D blobs", np.round(X / 5), truth, NO_ARPACK)
    compare("float32 Fortran-order blobs", np.asfortranarray(X, np.float32), truth, NO_ARPACK)
    links = kneighbors_graph(X, 10)
    compare("Sparse affinity", links + links.T, truth, NO_ARPACK, precomputed=True)
    X, truth = blobs(2000)
    compare("Dense affinity", rbf_kernel(X, gamma=0.002), truth, precomputed=True)
    other_inputs(200)
    other_inputs(20_000)
    # A fresh process, so that the peak is this fit's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        pool.submit(million).result()


if __name__ == "__main__":
    main()
