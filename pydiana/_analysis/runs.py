"""Many seeded fits through joblib, with the same results on any backend."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pydiana._dissimilarity import Distances
from pydiana._dissimilarity.sweeps import Indices
from pydiana._divisive.top import cut_top
from pydiana._runtime.progress import progress_bar
from pydiana._runtime.threads import thread_count
from pydiana._tree import Nesting

Outcome = TypeVar("Outcome")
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


def run_many(
    function: Callable[[int], Outcome],
    count: int,
    per_task: int,
    n_jobs: int | None,
    progress: bool | None,
    title: str,
) -> list[Outcome]:
    """Call `function` with each number below `count`, `per_task` at a time.

    Threads do the work, unless ``joblib.parallel_config`` names another backend.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    thread_count(n_jobs)  # refuses 0
    workers = n_jobs or get_active_backend()[1] or -1
    tasks = (
        delayed(_run_some)(function, range(start, min(start + per_task, count)))
        for start in range(0, count, per_task)
    )
    outcomes: list[Outcome] = []
    with progress_bar(title, count, progress) as bar:
        for some in Parallel(workers, prefer="threads", return_as="generator", batch_size=1)(tasks):
            outcomes += some
            bar.update(len(some))
    return outcomes


def _run_some(function: Callable[[int], Outcome], runs: range) -> list[Outcome]:
    return [function(run) for run in runs]
