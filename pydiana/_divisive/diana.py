"""R's ``cluster::diana``."""

from typing import Any

from pydiana._dissimilarity import Metric, Weights, as_distances, as_measure
from pydiana._divisive.fit import fit
from pydiana._input import Types
from pydiana._runtime import check_workers
from pydiana._tree import Tree


def diana(
    data: Any,
    metric: Metric | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """Build the divisive hierarchy that R's ``cluster::diana`` builds, bit for bit.

    Takes O(n²) time and, for the built-in metrics, memory in proportion to the data, and at most
    600 MB more for wide or sparse rows.

    Parameters
    ----------
    data : array-like of shape (n, p), DataFrame, sparse matrix, R object or Dissimilarity
        One row for each object, with NaN or a mask for missing values; pandas and Polars alike.
        With ``metric="precomputed"``, a condensed vector or a square matrix, which is read in
        place. Never changed.
    metric : str or callable, optional
        "euclidean", "manhattan", "gower", "precomputed", or any metric of `dist`. By default
        Euclidean for numeric data and Gower for mixed data, as in R's ``diana(daisy(x))``.
    stand : bool, default False
        Centre each column and divide it by its mean absolute deviation, as R does. Short for
        ``scaling="stand"``.
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}, optional
        "zscore" is R's ``scale``, and "zscore_n" divides by n, as ``StandardScaler`` does.
        Not for Gower's coefficient, which scales by range.
    p : float, optional
        The power of the "minkowski" metric; 2 by default.
    types, weights : optional
        Column types and weights for Gower's coefficient; see `daisy`.
    platform : {"x86-64", "linux-arm64", "macos-arm64"}, optional
        The machine whose R is reproduced. R on ARM rounds otherwise, which can decide ties. The
        default is "x86-64" wherever pydiana runs.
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
    check_workers(n_jobs, progress)
    measure = as_measure(metric, stand, scaling, p, weights, platform)
    return fit(as_distances(data, measure, types, n_jobs), n_jobs, progress)
