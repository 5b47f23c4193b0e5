"""`daisy`, `dist` and `hclust` beside R, scipy, fastcluster and the gower package."""

from functools import partial

import fastcluster
import gower
import numpy as np
from inputs import blobs, in_r, mixed, seconds_in_r
from scipy.spatial.distance import pdist
from timing import HEADER, best_time, row

import pydiana


def timed(function, *args, **options):
    work = partial(function, *args, **options)
    work()
    return best_time(work, 1)


print(HEADER)
frame = mixed(5000)
ours = timed(pydiana.daisy, frame)
row("`daisy`, 5,000 mixed rows", ours, "R", best_time(in_r("cluster::daisy(x)", frame)))
as_text = frame.astype(dict.fromkeys("ghijkl", object))
row("`daisy`, 5,000 mixed rows", ours, "gower", best_time(partial(gower.gower_matrix, as_text)))
few = mixed(50)
row(
    "`daisy`, 50 mixed rows", timed(pydiana.daisy, few), "R", seconds_in_r("cluster::daisy(x)", few)
)

table = blobs(5000)
for metric, scipys, options in (
    ("euclidean", "euclidean", {}),
    ("manhattan", "cityblock", {}),
    ("maximum", "chebyshev", {}),
    ("canberra", "canberra", {}),
    ("binary", "jaccard", {}),
    ("minkowski", "minkowski", {"p": 3}),
    ("bray", "braycurtis", {}),
    ("cosine", "cosine", {}),
    ("pearson", "correlation", {}),
):
    data = {"binary": table > 0, "bray": np.abs(table)}.get(metric, table)
    ours, theirs = (
        timed(pydiana.dist, data, metric, **options),
        timed(pdist, data, scipys, **options),
    )
    row(f"`dist`, {metric}, n = 5,000", ours, "scipy", theirs)
for n, p in ((20, 8), (200, 8), (500, 5000)):
    data = blobs(n, p)
    row(
        f"`dist`, {n} rows of {p:,} columns", timed(pydiana.dist, data), "scipy", timed(pdist, data)
    )

genes = np.random.default_rng(0).normal(size=(3000, 20))
for metric in ("kendall", "spearman"):
    theirs = best_time(in_r(f"cor(t(x), method = '{metric}')", genes))
    row(
        f"`dist`, {metric}, 3,000 rows of 20", timed(pydiana.dist, genes, metric), "R `cor`", theirs
    )

many = np.random.default_rng(0).normal(size=(15_000, 20))
euclidean = timed(pydiana.diana, many)
for metric in ("pearson", "spearman", "kendall"):
    ours = timed(pydiana.diana, many, metric)
    row(f"`diana`, {metric}, 15,000 rows of 20", ours, "pydiana, Euclidean", euclidean)
for metric in ("euclidean", "pearson"):
    ours = timed(pydiana.diana, many, metric, scaling="zscore", platform="linux-arm64")
    theirs = timed(pydiana.diana, many, metric, scaling="zscore")
    row(f"`diana`, {metric}, 15,000 rows of 20, linux-arm64", ours, "pydiana, x86-64", theirs)

for n in (50, 5000):
    data = blobs(n)
    for method, in_scipy in (("average", "average"), ("ward.D2", "ward")):
        ours, work = timed(pydiana.hclust, data, method), f"`hclust`, {method}, n = {n:,}"
        row(work, ours, "fastcluster", timed(fastcluster.linkage, data, in_scipy))
        call = f"hclust(dist(x), '{method}')"
        row(work, ours, "R", seconds_in_r(call, data) if n < 100 else best_time(in_r(call, data)))
