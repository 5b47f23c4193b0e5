"""R's ``stats::dist``, and further metrics."""

from typing import Any

from pydiana._dissimilarity.as_distances import all_pairs, encoding_for
from pydiana._dissimilarity.measure import BUILT_IN_METRICS, Metric, as_measure
from pydiana._input import Dissimilarity, as_table
from pydiana._runtime import listing


def dist(
    data: Any,
    metric: Metric = "euclidean",
    *,
    p: float | None = None,
    stand: bool = False,
    scaling: str | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> Dissimilarity:
    """Compute the distances between rows. Those that R has equal R's bit for bit.

    Parameters
    ----------
    data : array-like of shape (n, p) or numeric DataFrame
    metric : str or callable, default "euclidean"
        One of R's "euclidean", "manhattan", "maximum", "canberra", "binary" and "minkowski";
        vegan's Bray-Curtis and Jaccard, as "bray" and "ruzicka"; "pearson", "spearman" or
        "kendall", for R's ``1 - cor(t(x))``; "cosine"; any other metric of scipy's ``pdist``; or a
        function of two rows. The built-in ones but "cosine" skip missing values.
    p : float, optional
        The power of the Minkowski distance; 2 by default.
    stand, scaling, platform : optional
        As for `diana`.
    n_jobs : int, optional
        The number of threads for a built-in metric; every core by default.
    **options
        Passed on to a scipy metric or to the function.

    Returns
    -------
    Dissimilarity
        NaN for a pair with nothing to compare, as in R.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.dist([[0, 1], [0, 3]], "canberra").values
    array([1.])
    """
    if callable(metric) and p is not None:  # the function's own
        options, p = {**options, "p": p}, None
    metric = "euclidean" if metric is None else metric
    measure = as_measure(metric, stand, scaling, p, None, platform)
    if measure.metric in ("gower", "precomputed"):
        raise ValueError(f"dist has no metric {measure.metric!r}. For Gower, use pydiana.daisy.")
    if options and measure.metric in BUILT_IN_METRICS:
        raise ValueError(
            f"The {measure.metric} metric takes no option {listing(list(options))}. "
            "Choose the distance with metric=, and Minkowski's power with p=."
        )
    table = as_table(data, sparse=True)
    return all_pairs(table, encoding_for(table, measure, "dist"), n_jobs, options)
