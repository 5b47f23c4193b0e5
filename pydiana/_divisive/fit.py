"""From data to a tree."""

from functools import partial
from typing import Any

import numpy as np

from pydiana._dissimilarity import Distances, Metric, Types, Weights, as_distances
from pydiana._dissimilarity.formulas import OBJECT
from pydiana._divisive import workspace as w
from pydiana._divisive.schedule import split_here, split_on_threads
from pydiana._divisive.split import LARGEST_TOTAL
from pydiana._runtime.jit import kernel
from pydiana._runtime.threads import thread_count
from pydiana._tree import Tree

_ROWS_PER_THREAD = 1000  # with fewer, starting a thread costs more than it saves
_SHORT_FIT = 2**24  # rechecked distances: some hundredths of a second


def diana(
    data: Any,
    metric: Metric | None = None,
    *,
    stand: bool = False,
    types: Types | None = None,
    weights: Weights | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """Build the divisive hierarchy that R's ``cluster::diana`` builds, bit for bit.

    Takes O(n²) time and, for the built-in metrics, memory in proportion to the data.

    Parameters
    ----------
    data : array-like of shape (n, p), DataFrame or Dissimilarity
        One row for each object, with NaN for missing values. With ``metric="precomputed"``,
        a condensed vector or a square matrix, which is read in place. Never changed.
    metric : str or callable, optional
        "euclidean", "manhattan", "gower", "precomputed", or any metric of `dist`. By default
        Euclidean for numeric data and Gower for mixed data, as in R's ``diana(daisy(x))``.
    stand : bool, default False
        Centre each column and divide it by its mean absolute deviation, as R does. Gower's
        coefficient scales by range, with or without this.
    types, weights : optional
        Column types and weights for Gower's coefficient; see `daisy`.
    n_jobs : int, optional
        The number of threads; every core by default. It has no effect on the result.
    progress : bool, optional
        Show a progress bar. By default one appears on a terminal after half a second.

    Returns
    -------
    Tree

    Raises
    ------
    ValueError
        For fewer than two rows, infinite values, overflow, negative or asymmetric
        dissimilarities, or a pair of rows with nothing to compare.

    References
    ----------
    Kaufman and Rousseeuw (1990), Finding Groups in Data, chapter 6.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.diana([[0], [20], [1], [21], [50]]).cut(3)
    array([0, 1, 0, 1, 2])
    """
    distances = as_distances(data, metric, stand=stand, types=types, weights=weights, n_jobs=n_jobs)
    return fit(distances, n_jobs, progress)


def fit(distances: Distances, n_jobs: int | None = None, progress: bool | None = None) -> Tree:
    """Build the tree of a validated source of distances."""
    n, p = distances.source.points.shape
    twins = distances.twins()
    # Very wide rows cost far more to compare than to look up, and their matrix is small.
    stored = distances.stored(n_jobs) if p > 32 and n <= 8 * p else distances
    workspace = partial(w.make_workspace, stored.source, twins, stored.whole)
    threads = None if n_jobs is None else thread_count(n_jobs)  # counting cores costs an import
    # A small fit is short unless mass ties keep it rechecking. Then it starts again on threads.
    if n > _ROWS_PER_THREAD or progress or not split_here(work := workspace(1, _SHORT_FIT)):
        work = workspace(min(threads or thread_count(None), 2 + n // _ROWS_PER_THREAD))
        split_on_threads(work, progress)
    if work.board[0, w.HALTED]:
        raise distances.fault(int(np.argmin(work.state[w.TOTAL, :n] < LARGEST_TOTAL)))
    heights, depths = work.state[w.HEIGHT, : n - 1], work.ledger[w.DEPTH, : n - 1]
    _widen_to_diameters(heights, depths, work.ledger[w.LIST])
    return Tree(
        work.columns[OBJECT, :n].astype(np.intp),
        heights,
        distances.names,
        metric=distances.metric,
        stand=distances.stand,
        seeds=work.ledger[w.SEED, : n - 1],
        depths=depths,
    )


@kernel
def _widen_to_diameters(heights: w.Doubles, depths: w.Indices, stack: w.Indices) -> None:
    """Raise the largest distance that each split saw to the largest seen below it.

    A split sees every pair but those within the remainder, which later splits see.
    """
    size = 0
    for gap in range(heights.size + 1):
        below = 0.0
        while size and (gap == heights.size or depths[stack[size - 1]] > depths[gap]):
            size -= 1
            below = heights[stack[size]] = max(below, heights[stack[size]])
        if gap < heights.size:
            heights[gap] = max(below, heights[gap])
            stack[size] = gap
            size += 1
