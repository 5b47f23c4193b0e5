"""`pydiana.diana` beside R's diana and fastcluster."""

import warnings
from functools import partial

import fastcluster
import numpy as np
from genieclust import Genie
from inputs import blobs, categories, in_r, mixed, seconds_in_r, tags, tf_idf
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.neighbors import KNeighborsClassifier
from timing import HEADER, best_time, row

import pydiana


def fit(data, *args, **options):
    work = partial(pydiana.diana, data, *args, **options)
    work()
    return best_time(work)


def against_r():
    for n in (20, 50, 200):
        row(f"n = {n}", fit(blobs(n)), "R", seconds_in_r("cluster::diana(x)", blobs(n)))
    frame = mixed(20)
    row("n = 20, mixed", fit(frame), "R", seconds_in_r("cluster::diana(cluster::daisy(x))", frame))
    table = blobs(20)
    theirs = seconds_in_r("cluster::diana(x, stand = TRUE)", table)
    row("n = 20, standardised", fit(table, stand=True), "R", theirs)
    d = pydiana.dist(table)
    row("n = 20, precomputed", fit(d), "R", seconds_in_r("cluster::diana(x)", d))
    for name, data in {
        "n = 2,000": blobs(2000),
        "800 equidistant points": np.eye(800),
        "800 equidistant points, precomputed": pydiana.dist(np.eye(800)),
        "the same with one point moved": pydiana.dist(np.diag([*[1] * 799, 0.9])),
        "500 rows of 5,000 columns": blobs(500, 5000),
    }.items():
        row(name, fit(data), "R", best_time(in_r("cluster::diana(x)", data)))


def against_fastcluster():
    for n, methods in ((20_000, ("ward", "single")), (100_000, ("single",))):
        table = blobs(n)
        ours = fit(table)
        for method in methods:
            theirs = best_time(partial(fastcluster.linkage_vector, table, method))
            row(f"n = {n:,}", ours, f"fastcluster `linkage_vector`, {method}", theirs)
        row(f"n = {n:,}", ours, "pydiana on one thread", fit(table, n_jobs=1))
    condensed = pdist(blobs(10_000))
    theirs = best_time(partial(fastcluster.linkage, condensed, "average"))
    for name, d in (("condensed", condensed), ("square", squareform(condensed))):
        row(f"n = 10,000, {name}", fit(d, "precomputed"), "fastcluster `linkage`, average", theirs)


def by_products(table, metric):
    condensed = squareform(pairwise_distances(table, metric=metric), checks=False)
    return fastcluster.linkage(condensed, "average", preserve_input=False)


def against_matrix_products():
    peer = "scikit-learn's matrix products, then fastcluster, average"
    for n, p, metric in (
        (9000, 512, "euclidean"),
        (9000, 512, "cosine"),
        (5000, 1536, "euclidean"),
    ):
        table = blobs(n, p)
        theirs = best_time(partial(by_products, table, metric), 4)
        row(f"{n:,} rows of {p:,} columns, {metric}", fit(table, metric), peer, theirs)
    texts = tf_idf(8000, 30_000)
    for metric in ("cosine", "euclidean"):
        theirs = best_time(partial(by_products, texts, metric), 4)
        row(f"8,000 sparse rows of 30,000 columns, {metric}", fit(texts, metric), peer, theirs)
    short = tf_idf(16_000, 30_000, 12)
    theirs = best_time(partial(by_products, short, "euclidean"))
    row("16,000 sparse rows of 12 words, euclidean", fit(short), peer, theirs)


def other_sparse_settings():
    texts = tf_idf(2000, 30_000)
    for name, options in {
        "z-scores": {"scaling": "zscore"},
        "Gower": {"metric": "gower"},
        "Canberra": {"metric": "canberra"},
        "Pearson": {"metric": "pearson"},
    }.items():
        with warnings.catch_warnings(action="ignore"):  # of empty columns
            ours, dense = fit(texts, **options), partial(pydiana.diana, texts.toarray(), **options)
            row(
                f"2,000 sparse rows of 30,000 columns, {name}",
                ours,
                "pydiana on the dense form",
                best_time(dense),
            )


def after_the_tree():
    table, noise = blobs(8000, 384), np.random.default_rng(0).normal(size=(8000, 384))
    labels = pydiana.diana(table).cut(8)
    pydiana.silhouette(table, labels)
    ours, theirs = (
        best_time(partial(f, table, labels)) for f in (pydiana.silhouette, silhouette_samples)
    )
    row("silhouette, 8,000 rows of 384 columns", ours, "scikit-learn", theirs)
    for name, rows in (("clusters", table), ("noise", noise)):
        model = pydiana.Diana(8).fit(rows[:4000])
        peer = KNeighborsClassifier(1).fit(rows[:4000], model.labels_)
        model.predict(rows)
        ours, theirs = (best_time(partial(each.predict, rows[4000:])) for each in (model, peer))
        row(
            f"`predict`, 4,000 rows of 384 columns, {name}",
            ours,
            "scikit-learn's nearest neighbour",
            theirs,
        )


def against_genie():
    for p in (2, 8):
        table = blobs(100_000, p)
        turns = [(fit(table), best_time(partial(Genie(8).fit, table))) for _ in range(3)]
        ours, theirs = np.min(turns, axis=0)
        row(f"100,000 rows of {p} columns", ours, "genieclust's `Genie`", theirs)


def awkward_data(n=10_000):
    rng, table = np.random.default_rng(0), blobs(n)
    baseline = fit(table)
    gaps = np.where(rng.random(table.shape) < 0.05, np.nan, table)
    gaps[:, 0] = table[:, 0]
    for name, data, *metric in (
        ("Likert", rng.integers(1, 6, (n, 8))),
        ("Likert, Manhattan", rng.integers(1, 6, (n, 8)), "manhattan"),
        ("binary", rng.integers(0, 2, (n, 8))),
        ("binary, Manhattan", rng.integers(0, 2, (n, 8)), "manhattan"),
        ("binary, 3 columns", rng.integers(0, 2, (n, 3))),
        ("grid", np.indices((100, n // 100)).reshape(2, -1).T / 10),
        ("chain on a line", 1.03 ** np.arange(n)[:, None]),
        ("shuffled chain", rng.normal(size=(n, 8)) * 1.01 ** rng.permutation(n)[:, None]),
        ("5% missing", gaps),
        ("float32 in Fortran order", np.asfortranarray(table, np.float32)),
        ("12 mixed columns, Gower", mixed(n)),
    ):
        row(f"n = {n:,}, {name}", fit(data, *metric), "pydiana on blobs", baseline)


def mass_ties():
    """Quadratic growth shows as a ratio of 0.25."""

    def jaccard(n):
        shared = (tags(n, 8 * n) @ tags(n, 8 * n).T).toarray()
        either = shared.diagonal() + shared.diagonal()[:, None] - shared
        return squareform((either - shared) / either), "precomputed"

    for name, make in {
        "Gower with a level for each row": lambda n: (categories(n, 2, 4, n), "gower"),
        "Gower with a level for five rows": lambda n: (categories(n, 2, 4, n // 5), "gower"),
        "Jaccard distances that are mostly 1": jaccard,
        "the same from sparse rows": lambda n: (tags(n, 8 * n), "binary"),
    }.items():
        row(f"n = 10,000, {name}", fit(*make(10_000)), "pydiana on 5,000 rows", fit(*make(5000)))


if __name__ == "__main__":
    print(HEADER)
    against_r()
    against_fastcluster()
    against_matrix_products()
    other_sparse_settings()
    after_the_tree()
    against_genie()
    awkward_data()
    mass_ties()
