"""Seeded resamples and refits, which give the same results on any joblib backend."""

from typing import Any

import numpy as np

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


def seeded_clone(estimator: Any, seed: Any, **overrides: Any) -> Any:
    """Clone an estimator, with a seed for each part that has none and `overrides` where known."""
    from sklearn.base import clone

    copy = clone(estimator)
    for name, value in copy.get_params().items():
        setting = name.rpartition("__")[2]
        if setting in overrides or (setting == "random_state" and value is None):
            copy.set_params(**{name: overrides.get(setting, seed)})
    return copy
