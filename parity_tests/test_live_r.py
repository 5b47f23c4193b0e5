"""Property tests against live R. Every comparison is exact, except that of cosines."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pydiana
from parity_tests import strategies
from parity_tests.test_twin import RULES
from pydiana._agglomerative import METHODS
from pydiana._dissimilarity.means import column_means, column_sums
from pydiana._parity.case import Case
from pydiana._parity.judge import judge
from pydiana._parity.live import LiveR
from pydiana._parity.recorded import RECORDED_PLATFORMS, read_recording
from tests.tutorials import TUTORIALS

pytestmark = [
    pytest.mark.live_r,
    pytest.mark.filterwarnings("ignore:.*(constant|looks like distances)"),
]
TREE_FIELDS = {"order", "height", "dc", "merge", "cut_k", "cut_height", "cophenetic"}
HCLUST_FIELDS = {"order", "height", "merge", "cut_k"}
PATCHY = strategies.with_missing(strategies.COMPLETE_TABLES, keep_first=False)


@pytest.fixture(scope="module")
def r():
    with LiveR() as live:
        yield live


def check(r, case, may_refuse=False):
    result = judge(
        replace(case, platform=r.machine.platform), r.answer(case), r.machine.other_functions
    )
    if not (may_refuse and result.status == "both refuse"):
        assert result.status in ("tree only" if case.tree_only else "agrees", "C library"), result
        assert result.fields.keys() >= (TREE_FIELDS if case.method == "diana" else HCLUST_FIELDS)


def varies(table):
    return (np.fmax.reduce(table) > np.fmin.reduce(table)).any()


@settings(max_examples=500)
@given(strategies.TABLES, strategies.METRICS, st.booleans())
def test_diana_on_data(r, table, metric, stand):
    assume(varies(table) or not (stand or np.isnan(table).any()))
    check(r, Case("", table, "diana", metric, stand), may_refuse=stand and np.isnan(table).any())


@settings(max_examples=300)
@given(strategies.dissimilarities())
def test_diana_on_dissimilarities(r, condensed):
    check(r, Case("", pydiana.Dissimilarity(condensed), "precomputed"))


@settings(max_examples=200)
@given(strategies.TABLES | PATCHY, strategies.METRICS, st.booleans())
def test_daisy_on_numbers(r, table, metric, stand):
    assume(varies(table) and not np.isnan(table).all(axis=0).any())
    check(r, Case("", table, "daisy", metric, stand), may_refuse=np.isnan(table[:, 0]).any())


@settings(max_examples=200)
@given(strategies.mixed_tables())
def test_gower(r, drawn):
    frame, types, weights = drawn
    case = Case("", frame, "daisy", "gower", False, types, weights)
    check(r, case, may_refuse=frame["c0"].isna().any())


@pytest.mark.parametrize(
    "method", ["euclidean", "manhattan", "maximum", "canberra", "binary", "minkowski"]
)
@given(table=strategies.TABLES | PATCHY, power=st.sampled_from([0.5, 1, 1.5, 2, 3, 4]))
def test_dist(r, method, table, power):
    undefined = method == "canberra" or np.isnan(table[:, 0]).any()
    check(r, Case("", table, "dist", method, power=power), may_refuse=undefined)


@pytest.mark.parametrize("method", ["cosine", "pearson", "spearman", "kendall"])
@settings(max_examples=40)
@given(table=strategies.cells(st.tuples(st.integers(2, 12), st.integers(2, 16)), strategies.LIKERT))
def test_correlations(r, method, table):
    table[:, 0] = table[:, 1] % 5 + 1  # no row is constant
    check(r, Case("", table, "cosine" if method == "cosine" else "cor", method))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=60)
@given(table=strategies.TABLES, metric=strategies.METRICS)
def test_hclust(r, method, table, metric):
    check(r, Case("", table, "dist", metric, method=method))


@pytest.mark.parametrize("metric", ["bray", "ruzicka"])
@given(table=strategies.TABLES | PATCHY)
def test_vegdist(r, metric, table):
    check(r, Case("", np.abs(table), "vegdist", metric), may_refuse=not (table[:, 0] > 0).all())


def test_data_sets_that_come_with_r(r):
    for case in r.own_cases():
        check(r, case)


def test_worked_examples(r):
    for condensed, *_ in RULES.values():
        check(r, Case("", pydiana.Dissimilarity(condensed), "precomputed"))
    for table in TUTORIALS.values():
        check(r, Case("", table))
        check(r, Case("", table, stand=True))


def test_recording_is_what_r_answers_now(r):
    if r.machine.platform not in RECORDED_PLATFORMS:
        pytest.skip(f"nothing is recorded for {r.machine.platform}")
    for case, recorded in read_recording(r.machine.platform)[1]:
        if len(recorded["order"]) < 1000 and not case.library_functions:
            live = r.answer(case)
            for field in ("order", "height", "merge"):
                assert np.array_equal(np.ravel(recorded[field]), live[field]), case.name


def test_sums_and_means(r):
    from rpy2 import robjects

    rng = np.random.default_rng(0)
    table = rng.normal(size=(300, 150)) * 10.0 ** rng.integers(-30, 30, 150)
    table[:, ::2] -= table[:, ::2].mean(axis=0)  # where R's two means part ways
    table[rng.random(table.shape) < 0.05] = np.nan
    matrix = robjects.r["matrix"](robjects.FloatVector(table.ravel("F")), 300)
    plain = list(robjects.r("function(x) colMeans(x, na.rm = TRUE)")(matrix))
    refined = list(robjects.r("function(x) apply(x, 2, mean, na.rm = TRUE)")(matrix))
    assert plain != refined
    for expected, refine in ((plain, False), (refined, True)):
        assert column_means(table, r.machine.arithmetic.bits, refine).tolist() == expected
    sums = robjects.r("function(x) apply(x, 2, sum, na.rm = TRUE)")(matrix)
    assert column_sums(table, r.machine.arithmetic.bits).tolist() == list(sums)
