"""Objects and files that travel between pydiana and live R, by rpy2 and by .rds alike."""

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

import pydiana
from pydiana import Tree, read_rds, read_table, write_rds
from pydiana._rvalues import session
from pydiana.r import from_r, to_r

pytestmark = pytest.mark.live_r


@pytest.fixture
def r():
    """Run R code with cluster attached, and with the keywords as variables."""
    robjects = session.start_r()
    robjects.r("library(cluster)")

    def run(code, **variables):
        function = robjects.r(f"function({', '.join(variables)}) {{ {code} }}")
        return function(*variables.values())

    return run


@pytest.fixture(params=["live", "rds"])
def route(request):
    return request.param


@pytest.fixture
def send(route, r, tmp_path):
    def through_a_file(obj):
        write_rds(obj, tmp_path / "sent.rds")
        return r("readRDS(path)", path=str(tmp_path / "sent.rds"))

    return to_r if route == "live" else through_a_file


@pytest.fixture
def fetch(route, r, tmp_path):
    def through_a_file(obj):
        r("saveRDS(x, path)", x=obj, path=str(tmp_path / "fetched.rds"))
        return read_rds(tmp_path / "fetched.rds")

    return from_r if route == "live" else through_a_file


def test_a_saved_diana_comes_with_its_names_and_settings(r, fetch):
    tree = fetch(r("diana(USArrests, stand = TRUE)"))
    assert tree.names == tuple(r("rownames(USArrests)"))
    assert (tree.method, tree.metric, tree.stand, round(tree.dc, 3)) == (
        "diana",
        "euclidean",
        True,
        0.853,
    )
    ours = pydiana.diana(fetch(r("USArrests")), stand=True)
    assert (ours.merge == tree.merge).all()
    assert (ours.height == tree.height).all()


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        ('diana(iris[1:4], metric = "manhattan", stand = T)', ("diana", "manhattan", True)),
        ('diana(agriculture, metric = "gower")', ("diana", "euclidean", False)),
        ("s <- TRUE; diana(agriculture, stand = s)", ("diana", "euclidean", True)),
        ("s <- FALSE; diana(agriculture, stand = s)", ("diana", "euclidean", False)),
        ("do.call(diana, list(agriculture, stand = TRUE))", ("diana", "euclidean", True)),
        ("d <- dist(agriculture); diana(d, stand = TRUE)", ("diana", "euclidean", False)),
        ("diana(daisy(agriculture, stand = TRUE))", ("diana", "euclidean", True)),
        ("diana(daisy(flower))", ("diana", "gower", False)),
        ("as.hclust(cluster::diana(agriculture))", ("diana", "euclidean", False)),
        ('agnes(USArrests, method = "ward")', ("ward", "euclidean", False)),
        ('agnes(round(iris[1:60, 1:4]), method = "single")', ("single", "euclidean", False)),
        ('hclust(dist(round(iris[1:60, 1:4]), "maximum"))', ("complete", "maximum", False)),
        ('hclust(dist(USArrests), "centroid")', ("centroid", "euclidean", False)),
        ("hclust(dist(1:2))", ("complete", "euclidean", False)),
    ],
)
def test_trees_from_r_keep_their_cuts_there_and_back(r, send, fetch, code, settings):
    theirs = r(code)
    tree = fetch(theirs)
    assert (tree.method, tree.metric, tree.stand) == settings
    assert (tree.merge == np.asarray(r("x$merge", x=theirs))).all()
    cuts = np.asarray(r("cutree(x, seq_along(x$order))", x=theirs))
    assert (np.column_stack([tree.cut(k + 1) + 1 for k in range(tree.n)]) == cuts).all()
    same = "f <- function(t) unclass(as.hclust(t))[c('merge', 'height', 'order', 'labels')]; identical(unname(f(a)), unname(f(b)))"  # noqa: E501
    assert r(same, a=theirs, b=send(tree))[0]


def test_a_linkage_gets_the_coefficient_of_agnes(r):
    points = np.random.default_rng(0).normal(size=(30, 3))
    tree = Tree.from_linkage(linkage(points, "average"))
    assert tree.dc == pytest.approx(r("agnes(x)$ac", x=to_r(points))[0], rel=1e-12)


def test_r_treats_our_tree_as_its_own(r, send, fetch):
    tree = pydiana.diana(fetch(r("USArrests")), stand=True)
    checks = r(
        """
        theirs <- diana(USArrests, stand = TRUE, keep.diss = FALSE, keep.data = FALSE)
        parts <- setdiff(names(theirs), "call")
        pdf(NULL); on.exit(dev.off()); plot(ours, ask = FALSE); plot(as.dendrogram(ours))
        c(identical(ours[parts], theirs[parts]),
          identical(capture.output(print(ours)), capture.output(print(theirs))),
          identical(capture.output(summary(ours)), capture.output(summary(theirs))),
          identical(cutree(ours, 4), cutree(theirs, 4)),
          identical(cutree(as.hclust(ours), h = 3), cutree(as.hclust(theirs), h = 3)),
          identical(as.dendrogram(ours), as.dendrogram(theirs)))
        """,
        ours=send(tree),
    )
    assert list(checks) == [True] * 6
    back = fetch(send(tree))
    for field in fields(Tree):
        assert np.array_equal(getattr(back, field.name), getattr(tree, field.name)), field.name


@pytest.mark.parametrize(
    ("code", "metric"),
    [('dist(USArrests, "canberra")', "canberra"), ("daisy(animals, 'gower')", "gower")],
)
def test_dissimilarities_travel_with_their_names(r, send, fetch, code, metric):
    theirs = r(f"suppressWarnings({code})")
    ours = fetch(theirs)
    assert (ours.metric, ours.names) == (metric, tuple(r("attr(x, 'Labels')", x=theirs)))
    assert r("identical(as.matrix(a), as.matrix(b))", a=theirs, b=send(ours))[0]


def test_each_kind_of_column_reaches_r_as_its_counterpart(r, send):
    frame = pd.DataFrame(
        {
            "x": [0.1 + 0.2, np.nan, 2.0**-1074],
            "n": pd.array([2**40, None, 1], "Int64"),
            "ok": [True, None, False],
            "text": ["東", None, "NA"],
            "rank": pd.Categorical([3, None, 1], [3, 2, 1], ordered=True),
            "flag": pd.Categorical([True, False, True]),
        },
        index=["a", "é", '"); stop("'],
    )
    expected = """data.frame(
        x = c(0.1 + 0.2, NA, 2^-1074), n = c(2^40, NA, 1), ok = c(TRUE, NA, FALSE),
        text = c("\\u6771", NA, "NA"), rank = ordered(c(3, NA, 1), 3:1),
        flag = factor(c("True", "False", "True")), row.names = c("a", "\\u00e9", '"); stop("'))"""
    assert r(f"identical(x, {expected})", x=send(frame))[0]
    assert r("is.factor(x$text) && is.na(x$text[2])", x=to_r(frame, text_as_factors=True))[0]
    unnamed = pd.DataFrame([[1.0, 2], [3, 4], [5, 6]], columns=["a", "a"])
    assert r("ncol(x) == 2 && is.null(rownames(as.matrix(x)))", x=send(unnamed))[0]
    assert r("identical(x, rbind(c(1, 2), 3:4, 5:6))", x=send(unnamed.to_numpy()))[0]


def test_each_kind_of_column_comes_from_r(r, fetch):
    frame = fetch(
        r("""
        x <- data.frame(i = c(1L, NA), seq = 4:5, ok = c(NA, TRUE),
          late = as.character(c(1e-20, NA)),
          latin = iconv(c("\\u00e9", NA), "UTF-8", "latin1"), day = as.Date(c("2024-01-31", NA)),
          size = ordered(c("high", NA), c("low", "mid", "high")))
        x$z <- scale(c(1, 3), scale = FALSE); x""")
    )
    expected = {
        "i": [1, np.nan],
        "seq": [4, 5],
        "ok": pd.array([None, True], "boolean"),
        "late": ["1e-20", None],
        "latin": ["é", None],
        "day": pd.to_datetime(["2024-01-31", None]).as_unit("us"),
        "size": pd.Categorical(["high", None], ["low", "mid", "high"], ordered=True),
        "z": [-1.0, 1],
    }
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected), check_index_type=True)
    assert list(fetch(r("iris[c(5, 9), ]")).index) == ["5", "9"]
    assert fetch(r("state.x77")).loc["Alaska", "Income"] == 6315


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("lm(mpg ~ wt, mtcars)", "class 'lm'"),
        ("function(x) x", "only diana, agnes"),
        ("as.dendrogram(hclust(dist(1:3)))", r"as\.hclust"),
        ("x <- diana(agriculture); x$height <- NULL; x", "`height` should hold 11"),
        ("x <- hclust(dist(agriculture)); x$order <- 1:12; x", "branches would cross"),
        ("x <- data.frame(a = 1:2); x$b <- list(1, 2); x", "Column 'b'"),
    ],
)
def test_other_objects_are_refused(r, fetch, code, message):
    with pytest.raises(ValueError, match=message):
        fetch(r(code))


def test_a_call_inside_an_object_is_not_run(r, fetch):
    tree = fetch(r("x <- diana(agriculture); x$call <- quote(stop('ran')); x"))
    assert tree.n == 12


def test_the_callers_converters_make_no_difference(r):
    from rpy2.robjects import default_converter, pandas2ri

    theirs = r("daisy(flower)")
    with (default_converter + pandas2ri.converter).context():
        assert from_r(to_r(from_r(theirs))).n == 18
    with pytest.raises(TypeError, match="drop R's classes"):
        from_r(np.ones(3))


@pytest.mark.parametrize(
    "code",
    [
        "write.csv(x, path)",
        "write.csv2(x, path)",
        "write.table(x, path)",
        "write.table(x, path, dec = ',')",
        "write.table(x, path, sep = '\\t', quote = FALSE, col.names = NA)",
        "saveRDS(x, path, compress = 'xz', version = 2)",
        "saveRDS(x, path, compress = 'bzip2', ascii = TRUE)",
    ],
)
def test_files_that_r_writes(r, tmp_path, code):
    path = tmp_path / "table"
    for table in ("USArrests", "iris", "airquality", "ToothGrowth[1:5, 1, drop = FALSE]"):
        r(f"x <- {table}; {code}", path=str(path))
        ours, theirs = read_table(path), from_r(r(table))
        pd.testing.assert_frame_equal(
            ours.astype(object), theirs.astype(object), check_exact=True, check_index_type=True
        )
    r(f"x <- as.matrix(eurodist); {code}", path=str(path))
    ours, theirs = read_table(path), from_r(r("eurodist"))
    assert (ours.names, ours.values.tolist()) == (theirs.names, theirs.values.tolist())


def test_files_from_r_that_cannot_be_read(r, tmp_path):
    path = tmp_path / "saved"
    r("save(iris, mtcars, file = path)", path=str(path))
    with pytest.raises(ValueError, match=r"iris.*mtcars"):
        read_rds(path)
    r("saveRDS(1:2000000000, path)", path=str(path))
    with pytest.raises(ValueError, match="limit of"):
        read_rds(path)


def test_ape_reads_newick_with_the_same_distances(r):
    if not r("requireNamespace('ape', quietly = TRUE)")[0]:
        pytest.skip("needs R's package ape")
    names = ["plain", "New York", "a,b", "f(x):1;", "under_score", "[note]", "é"]
    points = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 2)), index=names)
    tree = pydiana.diana(points)
    paths = from_r(r("cophenetic(ape::read.tree(text = text))", text=tree.to_newick()))
    paths = paths.rename(index=lambda name: name.strip("'"), columns=lambda name: name.strip("'"))
    found = paths.loc[names, names].to_numpy()[np.triu_indices(7, 1)]
    assert found == pytest.approx(tree.cophenetic(), rel=1e-14)
