"""Choosing k, stability, explanation and the estimator, beside scikit-learn and R."""

from dataclasses import replace
from functools import partial

import numpy as np
from inputs import blobs, in_r, mixed
from scipy.cluster.hierarchy import cophenet, fcluster, to_tree
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples, silhouette_score
from sklearn.neighbors import KNeighborsClassifier
from timing import HEADER, best_time, row

import pydiana

# The loop that pydiana.stability runs, with the distances computed once.
RESAMPLES_IN_R = """{
    d <- as.matrix(dist(x))
    cut <- function(rows) cutree(as.hclust(cluster::diana(as.dist(d[rows, rows]))), 3)
    labels <- cut(seq_len(nrow(x)))
    replicate(1000, {
        rows <- sort(unique(sample(nrow(x), replace = TRUE)))
        shared <- table(labels[rows], cut(rows))
        apply(shared / (outer(rowSums(shared), colSums(shared), "+") - shared), 1, max)
    })
}"""

GAP_IN_R = """cluster::clusGap(
    x, function(x, k) list(cluster = cutree(as.hclust(cluster::diana(x)), k)), 10, verbose = FALSE
)"""


def timed(function, *args, **options):
    work = partial(function, *args, **options)
    work()
    return best_time(work, 1)


def choosing_k():
    table = blobs(20_000)
    tree = pydiana.diana(table)
    cuts = [tree.cut(k) for k in range(2, 11)]
    theirs = best_time(lambda: [silhouette_score(table, labels) for labels in cuts])
    peer = "scikit-learn `silhouette_score` for each k"
    row("`choose_k`, n = 20,000", timed(pydiana.choose_k, table, tree=tree), peer, theirs)
    row("`choose_k`, n = 20,000, with its fit", timed(pydiana.choose_k, table), peer, theirs)
    table = blobs(5000)
    tree = pydiana.diana(table)
    theirs = best_time(lambda: cophenet(tree.linkage(), pdist(table)))
    ours = timed(pydiana.choose_k, table, tree=tree)
    row("`choose_k`, n = 5,000", ours, "scipy's cophenetic correlation alone", theirs)


def gaps():
    for n in (50, 500):
        ours = timed(pydiana.choose_k, table := blobs(n), method="gap")
        theirs = best_time(in_r(GAP_IN_R, table))
        row(f"the gap statistic, 100 references, n = {n}", ours, "R's `clusGap`", theirs)
    work = partial(pydiana.choose_k, blobs(10_000), method="gap")
    row("the gap statistic, 100 references, n = 10,000", best_time(work))


def other_methods():
    def by_hand(table):
        fits = (KMeans(k, random_state=0).fit_predict(table) for k in range(2, 11))
        return [silhouette_score(table, labels) for labels in fits]

    for n in (200, 10_000):
        ours = timed(pydiana.choose_k, table := blobs(n), estimator=KMeans())
        peer = "a loop over `silhouette_score`"
        row(f"`choose_k` of k-means, n = {n:,}", ours, peer, timed(by_hand, table))


def browsing():
    def afresh(method, *args):
        return method(replace(tree), *args)  # a tree keeps its nodes once it has listed them

    for n in (100, 100_000):
        tree, ks = pydiana.diana(blobs(n)), range(2, 11)
        linkage, branch = tree.linkage(), tree.to_frame()["left"].iloc[0]
        ours, theirs = timed(afresh, pydiana.Tree.to_frame), timed(to_tree, linkage)
        row(f"`to_frame`, n = {n:,}", ours, "scipy's `to_tree`", theirs)
        theirs = timed(lambda z, node: to_tree(z, rd=True)[1][node].pre_order(), linkage, branch)
        for method in (pydiana.Tree.members, pydiana.Tree.subtree):
            ours = timed(afresh, method, branch)
            row(f"`{method.__name__}`, n = {n:,}", ours, "scipy's `to_tree`", theirs)
        theirs = timed(lambda z, ks: [fcluster(z, k, "maxclust") for k in ks], linkage, ks)
        ours = timed(afresh, pydiana.Tree.cut, ks)
        row(f"`cut` at nine k, n = {n:,}", ours, "scipy's `fcluster`", theirs)
        row(f"`clusters`, n = {n:,}", timed(afresh, pydiana.Tree.clusters, 8))
        row(f"a tree in a notebook, n = {n:,}", timed(afresh, pydiana.Tree._repr_html_))


def silhouettes():
    for name, table in {
        "n = 100": blobs(100),
        "n = 5,000": blobs(5000),
        "5,000 rows of 384 columns": blobs(5000, 384),
    }.items():
        labels = np.arange(len(table)) % 4
        ours, theirs = (timed(f, table, labels) for f in (pydiana.silhouette, silhouette_samples))
        row(f"`silhouette`, {name}", ours, "scikit-learn", theirs)
    frame = mixed(5000)
    theirs = best_time(in_r("cluster::silhouette(1:5000 %% 4, cluster::daisy(x))", frame))
    row("`silhouette`, 5,000 mixed rows", timed(pydiana.silhouette, frame, labels), "R", theirs)


def resampling():
    table = blobs(500)
    ours = timed(pydiana.stability, table, 3, resamples=1000, shuffles=0)
    theirs = best_time(in_r(RESAMPLES_IN_R, table))
    row("`stability`, 1,000 resamples of 500 rows", ours, "the same loop in R", theirs)


def explaining():
    for name, data in {"1,000 mixed rows": mixed(1000), "n = 100,000": blobs(100_000)}.items():
        labels = pydiana.Diana(8, max_samples=2000).fit_predict(data)
        row(f"`explain`, {name}", timed(pydiana.explain, data, labels))


def estimating():
    table = blobs(110_000)
    fitted, new = table[:10_000], table[10_000:]
    model = pydiana.Diana(8).fit(fitted)
    theirs = timed(KNeighborsClassifier(1, n_jobs=-1).fit(fitted, model.labels_).predict, new)
    peer = "scikit-learn's nearest neighbour"
    row("`predict`, 100,000 rows from 10,000", timed(model.predict, new), peer, theirs)
    holed = np.where(np.random.default_rng(0).random(table.shape) < 0.05, np.nan, table)
    with_gaps = pydiana.Diana(8).fit(holed[:10_000])
    row("the same with 5% missing", timed(with_gaps.predict, holed[10_000:]))
    row("`predict`, one row from 10,000", timed(model.predict, new[:1]))
    median = pydiana.Diana(8, splinter="median")
    ours, theirs = (timed(each.fit, table[:2000]) for each in (median, model))
    row("the median rule, n = 2,000", ours, "the mean rule", theirs)
    sampled = pydiana.Diana(8, max_samples=10_000)
    for name, make in {
        "blobs": blobs,
        "noise": lambda n: np.random.default_rng(0).normal(size=(n, 8)),
    }.items():
        work = partial(sampled.fit, make(10_000_000))
        row(f"`max_samples=10_000`, ten million rows of {name}", best_time(work))


if __name__ == "__main__":
    print(HEADER)
    for part in (
        choosing_k,
        gaps,
        other_methods,
        browsing,
        silhouettes,
        resampling,
        explaining,
        estimating,
    ):
        part()
