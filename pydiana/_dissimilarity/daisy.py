"""R's ``cluster::daisy``."""

from typing import Any

from pydiana._dissimilarity.as_distances import all_pairs, encoding_for
from pydiana._dissimilarity.measure import Weights, as_measure
from pydiana._input import Dissimilarity, Types, as_table
from pydiana._runtime import warn


def daisy(
    data: Any,
    metric: str | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
) -> Dissimilarity:
    """Compute the dissimilarities that R's ``cluster::daisy`` computes, bit for bit.

    Parameters
    ----------
    data : DataFrame or array-like of shape (n, p)
        Numeric columns are interval-scaled; text and categories nominal; ordered categories
        ordinal; boolean columns asymmetric binary. Missing values are skipped pair by pair.
    metric : {"euclidean", "manhattan", "gower"}, optional
        By default Euclidean. As in R, any column that is not interval-scaled means Gower.
    stand : bool, default False
        Centre each column and divide it by its mean absolute deviation. Not for Gower's
        coefficient, which scales by range.
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}, optional
        As for `diana`.
    types : mapping, optional
        Maps "numeric", "factor", "ordered", "symm", "asymm", "logratio" or "ordratio" to
        column labels or positions from 0, as in ``{"asymm": ["a", "b"]}``. Of a binary
        column's two categories the second means "present"; text is sorted first.
    weights : sequence or mapping, optional
        For Gower: one weight for each column, or weights by label with 1 for the others.
    platform : str, optional
        As for `diana`.
    n_jobs : int, optional
        The number of threads; every core by default.

    Returns
    -------
    Dissimilarity
        NaN for a pair with nothing to compare, as in R.

    Examples
    --------
    >>> import pandas as pd, pydiana
    >>> pydiana.daisy(pd.DataFrame({"a": [1, 2, 5], "b": ["u", "u", "v"]})).values
    array([0.125, 1.   , 0.875])
    """
    measure = as_measure(metric, stand, scaling, None, weights, platform)
    if measure.metric not in (None, "euclidean", "manhattan", "gower"):
        raise ValueError(
            f"daisy has no metric {metric!r}. Use euclidean, manhattan or gower, or pydiana.dist."
        )
    table = as_table(data, types, sparse=True)
    if (mixed := table.schema.mixed) and measure.metric not in (None, "gower"):
        columns = table.schema.named(mixed)
        warn(f"As in R, the metric is gower and not {measure.metric}, because of column {columns}.")
        measure = measure._replace(metric="gower")
    return all_pairs(table, encoding_for(table, measure, "daisy"), n_jobs)
