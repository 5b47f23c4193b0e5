"""The median rule against a slow twin that sorts afresh after every move."""

import statistics

import numpy as np
import pytest
from hypothesis import given

import pydiana
from parity_tests import strategies


def slow_splits(d, members):
    """List members, splinter, seed and diameter. `max` keeps the first of equals."""
    if len(members) < 2:
        return []

    def median(i, group):
        return statistics.median(d[i][j] for j in group if j != i)

    def gain(i):
        return median(i, rest) - median(i, splinter)

    seed = max(members, key=lambda i: median(i, members))
    splinter, rest = [seed], [i for i in members if i != seed]
    while len(rest) > 1 and gain(mover := max(rest, key=gain)) > 0:
        rest.remove(mover)
        splinter.append(mover)
    splinter.sort()
    diameter = max(d[i][j] for i in members for j in members)
    return [(members, splinter, seed, diameter), *slow_splits(d, splinter), *slow_splits(d, rest)]


def check(data, dissimilarity, **settings):
    tree = pydiana.Diana(splinter="median", **settings).fit(data).tree_
    ours = [(s.members.tolist(), s.splinter.tolist(), s.seed, s.diameter) for s in tree.splits]
    assert sorted(ours) == sorted(slow_splits(dissimilarity.square().tolist(), [*range(tree.n)]))
    assert tree.order[0] == 0


@pytest.mark.filterwarnings("ignore:.*looks like distances")
@given(strategies.TABLES, strategies.METRICS)
def test_tables(table, metric):
    check(table, pydiana.daisy(table, metric), metric=metric)


@given(strategies.dissimilarities())
def test_tied_dissimilarities(values):
    check(values, pydiana.Dissimilarity(values), metric="precomputed")


def test_a_larger_table_sorted_in_several_tasks(monkeypatch):
    monkeypatch.setattr("pydiana._divisive.median._SORTED_CELLS", 2000)
    table = np.random.default_rng(0).standard_t(2, size=(150, 3))
    check(table, pydiana.daisy(table))
    assert not np.array_equal(
        pydiana.Diana(splinter="median").fit(table).tree_.order, pydiana.diana(table).order
    )


def test_refusals():
    model = pydiana.Diana(splinter="median")
    with pytest.raises(ValueError, match=r"at most 10,000 rows.*10,001.*max_samples"):
        model.fit(np.zeros((10_001, 1)))
    with pytest.raises(ValueError, match="Rows 0 and 1 have no observed column in common"):
        model.fit([[1, np.nan], [np.nan, 2], [3, 4]])
