"""Silhouettes equal R's to the last bit, alone and in the table that chooses k."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pydiana
from parity_tests import strategies

pytestmark = [pytest.mark.live_r, pytest.mark.filterwarnings("ignore:.*looks like distances")]


@pytest.fixture(scope="module")
def check():
    from rpy2 import robjects

    in_r = robjects.r("""function(values, labels) {
        d <- structure(values, Size = length(labels), class = "dist")
        s <- cluster::silhouette(labels, d)
        list(s[, "neighbor"], s[, "sil_width"], summary(s)$avg.width, summary(s)$clus.avg.widths)
    }""")

    def check(ours, dissimilarity):
        values, labels = dissimilarity.values, ours.labels + 1
        theirs = in_r(robjects.FloatVector(values), robjects.IntVector(labels))
        neighbors, widths, mean, cluster_means = map(list, theirs)
        assert (ours.neighbors + 1).tolist() == neighbors
        assert ours.widths.tolist() == widths
        assert [ours.mean] == mean
        assert ours.cluster_means.tolist() == cluster_means

    return check


@given(strategies.TABLES, strategies.METRICS, st.data())
def test_any_labels(check, table, metric, data):
    labels = data.draw(strategies.cells(len(table), st.sampled_from([0, 1, 2, 5]), int))
    assume(1 < len(set(labels)) < len(table))
    check(pydiana.silhouette(table, labels, metric), pydiana.daisy(table, metric))


@given(strategies.dissimilarities(), st.sampled_from(["r", "splits"]))
def test_every_cut_of_tied_dissimilarities(check, values, nesting):
    given = pydiana.Dissimilarity(values)
    assume(given.n > 2)
    for candidate in pydiana.choose_k(given, nesting=nesting).candidates:
        check(candidate.silhouette, given)


@given(strategies.mixed_tables())
def test_gower(check, mixed):
    frame, types, weights = mixed
    given = pydiana.daisy(frame, "gower", types=types, weights=weights)
    assume(given.n > 2 and not np.isnan(given.values).any())
    choice = pydiana.choose_k(frame, metric="gower", types=types, weights=weights)
    check(choice.silhouette, given)


def test_many_strips_on_threads(check):
    table = np.random.default_rng(0).normal(size=(1500, 120)).round(1)
    for candidate in pydiana.choose_k(table, [2, 7], n_jobs=2).candidates:
        check(candidate.silhouette, pydiana.daisy(table))
