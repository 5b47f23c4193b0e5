"""Seeded inputs, and R functions, that the benchmarks share."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import TfidfTransformer

import pydiana


def blobs(n, p=8):
    return make_blobs(n, p, centers=8, random_state=0)[0]


def mixed(n):
    """Twelve columns: six numeric, four nominal and two ordinal."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(blobs(n, 6), columns=list("abcdef"))
    for name in "ghijkl":
        codes = rng.integers(5, size=n)
        frame[name] = pd.Categorical.from_codes(codes, list("vwxyz"), ordered=name in "kl")
    return frame


def categories(n, *levels):
    """A nominal column for each count of levels. With `n` levels, every row has its own."""
    rng = np.random.default_rng(0)
    columns = (rng.permutation(n) % count for count in levels)
    return pd.DataFrame(dict(enumerate(map(pd.Categorical, columns))))


def tags(n, among, each=2):
    """A sparse table of presence and absence."""
    cells = np.arange(n).repeat(each), np.random.default_rng(0).integers(among, size=n * each)
    return csr_array((np.ones(n * each), cells), (n, among)).sign()


def tf_idf(n, words, length=120):
    """Texts on eight topics. Half of their words are common to all, and both follow Zipf's law."""
    rng, rows = np.random.default_rng(0), np.arange(n).repeat(length)
    ranks = (words ** rng.random(n * length)).astype(int) - 1
    topics = np.array([rng.permutation(words) for _ in range(8)])
    columns = np.where(rng.random(n * length) < 0.5, ranks, topics[rows % 8, ranks])
    counts = csr_array((np.ones(n * length), (rows, columns)), (n, words))
    return TfidfTransformer().fit_transform(counts)


def in_r(body, data):
    """Return a function that runs R code on `x`. The data is converted once, beforehand."""
    from rpy2 import robjects

    function = robjects.r(f"function(x) {{ suppressWarnings({body}); NULL }}")
    converted = pydiana.r.to_r(data)
    return lambda: function(converted)


def seconds_in_r(body, data):
    """Time a short call by R's own clock, free of the cost of calling R from Python."""
    from rpy2 import robjects

    timer = robjects.r(f"""function(x) min(replicate(5, {{
        started <- Sys.time()
        for (i in 1:50) {body}
        as.numeric(Sys.time() - started, units = "secs") / 50
    }}))""")
    return timer(pydiana.r.to_r(data))[0]
