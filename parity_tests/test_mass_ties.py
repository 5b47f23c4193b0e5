"""Thousands of members that tie without being duplicates: R's answer, in quadratic time."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import pydiana
from parity_tests import twin
from parity_tests.test_large import check, r  # noqa: F401 (a fixture)
from parity_tests.test_twin import assert_same_tree
from pydiana._dissimilarity import as_distances
from pydiana._divisive import workspace as w
from pydiana._divisive.plan import plan_for
from pydiana._divisive.schedule import split_here
from pydiana._parity.case import Case


def categories(n, *levels, missing=0.0):
    rng = np.random.default_rng(n)
    codes = [rng.permutation(n) % count for count in levels]
    for column in codes[1:]:
        column[rng.random(n) < missing] = -1
    return pd.DataFrame(
        {f"c{k}": pd.Categorical.from_codes(each, range(n)) for k, each in enumerate(codes)}
    )


def tags(n, among, most=1):
    rng, table = np.random.default_rng(n), np.zeros((n, among))
    for _ in range(2):
        table[np.arange(n), rng.integers(among, size=n)] = rng.integers(most, size=n) + 1
    return table[:, table.any(axis=0)]


def one_hot(n):
    return pd.get_dummies(categories(n, 3, n // 2), dtype=float).to_numpy()


def all_but_a_few(n, seed, common):
    """The few are near the common distance, far from it, or a last bit away."""
    rng, condensed = np.random.default_rng(seed), np.full(n * (n - 1) // 2, common)
    factors = [[0.5, 2 / 3, 1.5], [0, 0.01, 30], [1 + 2**-52, 1 - 2**-45]][seed % 3]
    condensed[rng.integers(condensed.size, size=n // 3)] *= rng.choice(factors, n // 3)
    return condensed


def last_pair_nearer(n):
    return pydiana.Dissimilarity(np.append(np.full(n * (n - 1) // 2 - 1, 0.7), 0.3))


KINDS = {
    "own level": lambda n: pydiana.daisy(categories(n, 2, 3, n)),
    "shared levels": lambda n: pydiana.daisy(categories(n, 2, n // 2, n // 3)),
    "weights": lambda n: pydiana.daisy(categories(n, 2, 3, n), weights=[0.7, 1.1, 3]),
    "missing": lambda n: pydiana.daisy(categories(n, 2, 2, n, missing=0.1)),
    "one-hot": lambda n: pydiana.dist(one_hot(n)),
    "jaccard": lambda n: pydiana.Dissimilarity(pdist(tags(n, 4 * n) > 0, "jaccard")),
    "bray": lambda n: pydiana.dist(tags(n, 4 * n, 3), "bray"),
    "last pair": last_pair_nearer,
}


@pytest.mark.parametrize("kind", KINDS)
def test_against_the_twin(kind):
    d = KINDS[kind](100)
    assert_same_tree(pydiana.diana(d), d.square().tolist())


@pytest.mark.parametrize("kind", KINDS)
def test_rechecks_stay_quadratic(kind):
    """The fit halts if the members that are rechecked one by one take over 4n² distances."""
    n = 600
    assert split_here(w.make_workspace(plan_for(as_distances(KINDS[kind](n)), 1), 1, 4 * n * n))


def quick_twin(matrix):
    """Return each split's members and splinter group. `cumsum` adds in R's order."""
    waiting, found = [np.arange(len(matrix))], []
    while waiting:
        if len(members := waiting.pop()) < 2:
            continue
        d = matrix[np.ix_(members, members)]
        moved = np.arange(len(d)) == d.cumsum(axis=0)[-1].argmax()
        while (rest := (~moved).sum()) > 1:
            gains = d[~moved].cumsum(axis=0)[-1] / (rest - 1)
            gains = np.where(moved, 0, gains - d[moved].cumsum(axis=0)[-1] / moved.sum())
            if not gains.max() > 0:
                break
            moved[gains.argmax()] = True
        found.append((members.tolist(), members[moved].tolist()))
        waiting += [members[moved], members[~moved]]
    return sorted(found)


# In some binade, each of the last four lies halfway between two sums.
@pytest.mark.parametrize("common", [1.0, 0.1, 1 / 3, *(1 + 2.0**-k for k in (46, 47, 48, 49))])
def test_equidistant_but_for_a_few(common):
    for seed in range(6):
        condensed = all_but_a_few(110 + 9 * seed, seed, common)
        made = pydiana.diana(condensed, "precomputed").splits
        expected = quick_twin(np.array(twin.square(condensed)))
        assert sorted((s.members.tolist(), s.splinter.tolist()) for s in made) == expected


@pytest.mark.live_r
@pytest.mark.parametrize(
    "case",
    [
        Case("", categories(1100, 2, 4, 1100), "daisy", "gower"),
        Case("", categories(1100, 2, 3, 400, missing=0.05), "daisy", "gower"),
        Case("", tags(1100, 600), "dist", "binary"),
    ],
)
def test_against_r(r, case):  # noqa: F811
    check(r, case)
