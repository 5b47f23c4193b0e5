"""Many seeded fits through joblib, with the same results on any backend."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._dissimilarity import Distances
from pydiana._divisive import cut_top
from pydiana._runtime import Indices
from pydiana._tree import Nesting

_SHUFFLES, _RESAMPLES = range(2)  # separate streams of random numbers


def shuffled_rows(n: int, seed: int, run: int) -> Indices:
    """Return all rows in an order that depends on the seed and the run's number alone."""
    return np.random.default_rng((seed, _SHUFFLES, run)).permutation(n)


def resampled_rows(n: int, seed: int, run: int) -> Indices:
    """Return the distinct rows of a bootstrap sample, ascending: about 63% of all."""
    drawn = np.random.default_rng((seed, _RESAMPLES, run)).integers(n, size=n)
    return np.bincount(drawn).nonzero()[0]


def cut_rows(distances: Distances, rows: Indices, k: int, nesting: Nesting = "r") -> Indices:
    """Fit `rows` in the order given, on one thread, and label them in that order."""
    if len(rows) <= k:
        return np.arange(len(rows))
    return cut_top(distances.subset(rows), k, nesting)


def same_partition(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether two lists of labels group the rows alike, whatever they call the groups."""

    def first_with_same_label(labels: NDArray[Any]) -> Indices:
        _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
        return firsts[codes]

    return np.array_equal(first_with_same_label(a), first_with_same_label(b))
