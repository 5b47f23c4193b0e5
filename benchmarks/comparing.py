"""Comparing trees, beside scipy with scikit-learn and beside R; validating an implementation."""

import io
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from inputs import blobs
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import cophenet, fcluster
from sklearn.metrics import adjusted_rand_score
from timing import HEADER, best_time, row

import pydiana

# The peers get the cuts from 2 to 10; pydiana scores all n, and finds the first difference too.
IN_R = """function(a, b) {
    pairs <- function(counts) sum(choose(counts, 2))
    for (k in 2:10) {
        shared <- table(cutree(a, k), cutree(b, k))
        c(pairs(shared), pairs(rowSums(shared)), pairs(colSums(shared)))
    }
    cor(cophenetic(a), cophenetic(b))
}"""


def in_scipy(a, b):
    for k in range(2, 11):
        adjusted_rand_score(fcluster(a, k, "maxclust"), fcluster(b, k, "maxclust"))
    return np.corrcoef(cophenet(a), cophenet(b))[0, 1]


def timed(function, *args):
    work = partial(function, *args)
    work()
    return best_time(work, 1)


def two_trees(n):
    table = blobs(n)
    return pydiana.diana(table), pydiana.diana(table, "manhattan")


def comparing():
    from rpy2.robjects import r

    for n in (50, 1000, 10_000):
        trees = two_trees(n)
        linkages = [tree.linkage() for tree in trees]
        ours, peer = timed(pydiana.compare, *linkages), "scipy and scikit-learn, k up to 10"
        row(f"`compare`, n = {n:,}", ours, peer, timed(in_scipy, *linkages))
        if n <= 1000:
            in_r = [r["as.hclust"](pydiana.r.to_r(tree)) for tree in trees]
            row("the same", ours, "R, k up to 10", timed(r(IN_R), *in_r))
    trees = two_trees(100_000)
    tracemalloc.start()
    pydiana.compare(*trees)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(f"`compare`, n = 100,000, in {peak / 1e6:.0f} MB", timed(pydiana.compare, *trees))
    for pair in (two_trees(50), trees):
        row(f"`plot.tanglegram` saved as PNG, n = {pair[0].n:,}", timed(drawing, *pair))


def drawing(a, b):
    ax = Figure((9, 8), layout="constrained").subplots()
    pydiana.plot.tanglegram(a, b, ax=ax).figure.savefig(io.BytesIO())


def validating():
    sys.path.append(str(Path(__file__).parents[1]))
    from tests import implementations

    for name, function in {
        "pydiana itself": pydiana.diana,
        "a right one in plain Python": implementations.recursive,
        "one that rounds otherwise": implementations.running_sums,
        "a wrong one, with shrinking": implementations.never_grows,
    }.items():
        row(f"`validate`, {name}", timed(pydiana.validate, function))


if __name__ == "__main__":
    print(HEADER)
    comparing()
    validating()
