"""The gap statistic against R's clusGap and maxSE."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs

import pydiana
from pydiana._analysis.gap_statistic import Gaps

pytestmark = pytest.mark.live_r
RANDOM = np.random.default_rng(0)
TABLES = {
    "blobs": make_blobs(45, 2, centers=3, random_state=1)[0],
    "oblique": RANDOM.normal(size=(40, 3)) @ [[5, 5, 5], [0, 1, 2], [0, 0, 0.3]] + 100,
    "tied": RANDOM.integers(1, 6, (40, 4)).astype(float),
    "wide": RANDOM.normal(size=(12, 30)),
}
B = 150


@pytest.mark.parametrize(
    ("name", "metric", "d_power", "method"),
    [
        *((name, "euclidean", 1, "diana") for name in TABLES),
        ("oblique", "manhattan", 2, "diana"),
        ("oblique", "euclidean", 1, "average"),
    ],
)
def test_the_table_is_that_of_clusgap(name, metric, d_power, method):
    from rpy2 import robjects

    data = TABLES[name]
    in_r = robjects.r("""function(x, metric, power, method, B) {
        set.seed(1)
        tree <- function(x) {
            d <- dist(x, metric)
            if (method == "diana") as.hclust(cluster::diana(d)) else hclust(d, method)
        }
        cut <- function(x, k) list(cluster = cutree(tree(x), k))
        c(t(cluster::clusGap(x, cut, 4, B, power, verbose = FALSE)$Tab))
    }""")
    theirs = list(in_r(pydiana.r.to_r(data), metric, d_power, method, B))
    log_w, expected, _, se = np.reshape(theirs, (4, 4)).T
    tree = None if method == "diana" else pydiana.hclust(data, method, metric)
    ours = pydiana.choose_k(
        data, range(1, 5), metric, method="gap", tree=tree, references=B, d_power=d_power
    ).to_frame()
    np.testing.assert_allclose(ours["log_w"], log_w, rtol=1e-13)
    # Four standard errors of the difference of two means, and of two standard deviations.
    assert (abs(ours["expected_log_w"] - expected) < 4 * se * np.sqrt(2 / B)).all()
    assert (abs(ours["se"] - se) < 4 * se * np.sqrt(1 / B)).all()


def test_the_pick_is_that_of_maxse():
    from rpy2 import robjects

    max_se, random = robjects.r("cluster::maxSE"), np.random.default_rng(1)
    for _ in range(300):
        count = random.integers(2, 8)
        gap, se = random.integers(-1, 4, count).cumsum() / 4, random.integers(5, size=count) / 4
        theirs = max_se(robjects.FloatVector(gap), robjects.FloatVector(se))[0]
        assert Gaps(gap, gap, gap, se).best() + 1 == theirs
