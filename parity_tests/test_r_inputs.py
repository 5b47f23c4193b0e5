"""Live R objects go into every function as they are."""

import subprocess
import sys

import numpy as np
import pytest

import pydiana

pytestmark = pytest.mark.live_r


@pytest.fixture
def r():
    from rpy2 import robjects

    return robjects.r


@pytest.mark.parametrize(
    "data", ["USArrests", "as.matrix(USArrests)", "dist(USArrests)", "cluster::daisy(iris)"]
)
def test_r_objects_give_rs_tree(r, data):
    ours, theirs = pydiana.diana(r(data)), pydiana.r.from_r(r(f"cluster::diana({data})"))
    assert (ours.names, ours.height.tolist()) == (theirs.names, theirs.height.tolist())
    assert pydiana.Diana(3).fit(r(data)).labels_.tolist() == theirs.cut(3).tolist()


def test_an_integer_na_is_missing(r):
    matrix = r("cbind(c(1L, 2L, NA, 11L, 12L, 30L), c(1L, 2L, 1L, 11L, 12L, 30L))")
    assert (pydiana.diana(matrix).cut(3) + 1).tolist() == [1, 1, 1, 2, 2, 3]
    assert pydiana.diana(matrix).to_newick().startswith("((((1:")


def test_rs_labels_and_trees_are_matched_by_name(r):
    data, fit = r("USArrests"), "cluster::diana(USArrests, stand = TRUE)"
    labels = r(f"sort(cutree(as.hclust({fit}), 4))")
    widths = r(
        f"cluster::silhouette(cutree({fit}, 4), cluster::daisy(USArrests, stand = TRUE))[, 3]"
    )
    assert pydiana.silhouette(data, labels, stand=True).widths.tolist() == list(widths)
    assert repr(pydiana.choose_k(data, tree=r(fit))) == repr(pydiana.choose_k(data, stand=True))
    for claim in (labels, r(fit)):
        assert pydiana.audit(data, claim, stand=True, n_jobs=1).verdict == "reproduced"
    assert pydiana.explain(data, labels).profiles.columns[0] == "Murder"
    assert len(pydiana.ApolloniusSpectral(2).fit_predict(data)) == 50
    assert pydiana.plot.banner(r(fit)).get_title("right").endswith("0.85")
    with pytest.raises(ValueError, match="class 'lm'"):
        pydiana.diana(r("lm(mpg ~ wt, mtcars)"))


def test_a_mask_reaches_r_as_na(r):
    sent = pydiana.r.to_r(np.ma.masked_equal([[1, 2], [3, 4]], 3))
    assert list(r["is.na"](sent)) == [False, True, False, False]


def test_to_r_ignores_the_callers_converter_and_thread():
    code = """
import threading, pydiana
from rpy2 import robjects
from rpy2.robjects import pandas2ri
tree = pydiana.diana([[0], [1], [5]])
def show():
    sent = pydiana.r.to_r(tree)
    print(sent.rclass[0], pydiana.r.from_r(sent).n)
with (robjects.default_converter + pandas2ri.converter).context():
    show()
thread = threading.Thread(target=show)
thread.start()
thread.join()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["diana", "3"] * 2, done.stderr
