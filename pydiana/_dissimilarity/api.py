"""The ways in: `daisy`, `dist`, and `as_distances` for the methods."""

import difflib
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity.condensed import Dissimilarity
from pydiana._dissimilarity.distances import (
    NOTHING,
    Distances,
    allocate_condensed,
)
from pydiana._dissimilarity.encoding import FORMULAS, Encoding, Metric, Weights, learn, read_only
from pydiana._dissimilarity.formulas import Doubles, Source
from pydiana._dissimilarity.precomputed import as_precomputed
from pydiana._dissimilarity.table import Table, Types, as_table
from pydiana._runtime.messages import listing, place, warn

_SCIPY_NAMES = {"cityblock": "manhattan", "chebyshev": "maximum", "correlation": "pearson"}


def daisy(
    data: Any,
    metric: str | None = None,
    *,
    stand: bool = False,
    types: Types | None = None,
    weights: Weights | None = None,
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
        Centre each column and divide it by its mean absolute deviation. Gower's coefficient
        scales by range, with or without this.
    types : mapping, optional
        Maps "numeric", "factor", "ordered", "symm", "asymm", "logratio" or "ordratio" to
        column labels or positions from 0, as in ``{"asymm": ["a", "b"]}``. Of a binary
        column's two categories the second means "present"; text is sorted first.
    weights : sequence or mapping, optional
        For Gower: one weight for each column, or weights by label with 1 for the others.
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
    name = None if metric is None else _known_metric(metric)
    if name not in (None, "euclidean", "manhattan", "gower"):
        raise ValueError(
            f"daisy has no metric {metric!r}. Use euclidean, manhattan or gower, or pydiana.dist."
        )
    table = as_table(data, types)
    if mixed := _not_interval(table, ("numeric", "logratio")):
        if name not in (None, "gower"):
            warn(f"As in R, the metric is gower and not {name}, because of column {mixed}.")
        name = "gower"
    encoding = learn(table, name or "euclidean", "daisy", stand, weights)
    return _matrix(table, encoding, n_jobs, {})


def dist(
    data: Any,
    metric: Metric = "euclidean",
    *,
    p: float = 2,
    n_jobs: int | None = None,
    **options: Any,
) -> Dissimilarity:
    """Compute the distances between rows. R's six methods equal ``stats::dist`` bit for bit.

    Parameters
    ----------
    data : array-like of shape (n, p) or numeric DataFrame
    metric : str or callable, default "euclidean"
        One of R's "euclidean", "manhattan", "maximum", "canberra", "binary" and "minkowski",
        which skip missing values; "cosine", "pearson", "spearman" or "kendall", each one minus
        that similarity of two complete rows; any other metric of scipy's ``pdist``; or a
        function of two rows.
    p : float, default 2
        The power of the Minkowski distance.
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
    metric = _known_metric(metric)
    if metric in ("gower", "precomputed"):
        raise ValueError(f"dist has no metric {metric!r}. For Gower, use pydiana.daisy.")
    if options and isinstance(metric, str) and metric in FORMULAS:
        raise ValueError(
            f"The {metric} metric takes no option {listing(list(options))}. "
            "Choose the distance with metric=, and Minkowski's power with p=."
        )
    table = as_table(data)
    _require_numbers(table, metric)
    return _matrix(table, learn(table, metric, "dist", power=p), n_jobs, options)


def as_distances(
    data: Any,
    metric: Metric | None = None,
    *,
    stand: bool = False,
    types: Types | None = None,
    weights: Weights | None = None,
    n_jobs: int | None = None,
) -> Distances:
    """Validate the arguments of `diana`. No matrix is built for a built-in metric."""
    if isinstance(data, Dissimilarity) and metric == data.metric:
        metric = None
    metric = None if metric is None else _known_metric(metric)
    if metric == "precomputed" or isinstance(data, Dissimilarity):
        if stand or types or weights is not None or metric not in (None, "precomputed"):
            raise ValueError(
                "The input is dissimilarities, so a metric, stand, types and weights can no "
                "longer apply. Leave them out, or pass the data itself."
            )
        return as_precomputed(data, n_jobs)

    table = as_table(data, types)
    _warn_if_distances(table.values)
    mixed = _not_interval(table, ("numeric", "logratio"))
    metric = metric or ("gower" if mixed else "euclidean")
    if metric != "gower":
        _require_numbers(table, metric)
    encoding = learn(table, metric, "diana", stand, weights)
    distances = _on_demand(table, encoding) or as_precomputed(_by_scipy(table, encoding, {}))
    return replace(distances, stand=stand and metric != "gower", encoding=encoding)


def _known_metric(metric: Metric) -> Metric:
    if callable(metric):
        return metric
    name = str(metric).lower()
    if (name := _SCIPY_NAMES.get(name, name)) in FORMULAS or name == "precomputed":
        return name
    from scipy.spatial import distance

    # scipy has a function for each of its metrics, and a few others.
    if name in distance.__all__ and not name.endswith(("dist", "form")) and "_" not in name:
        return name
    close = difflib.get_close_matches(name, [*FORMULAS, "precomputed"], n=1, cutoff=0.5)
    raise ValueError(
        f"Unknown metric {metric!r}.{f' Did you mean {close[0]!r}?' if close else ''} Use one of "
        f"{', '.join(FORMULAS)}, precomputed, another metric of scipy's pdist, or a function."
    )


def _not_interval(table: Table, allowed: tuple[str, ...]) -> str:
    """List the columns whose type is not among `allowed`."""
    special, labels = table.layout.special, table.layout.labels
    return listing([place(k, labels) for k in special if special[k].kind not in allowed])


def _require_numbers(table: Table, metric: Metric) -> None:
    if columns := _not_interval(table, ("numeric", "logratio", "logical")):
        raise ValueError(
            f"The {getattr(metric, '__name__', metric)} metric needs numbers, but column "
            f"{columns} holds categories. Use the gower metric, or leave such columns out."
        )


def _warn_if_distances(values: Doubles) -> None:
    square = values.shape[0] == values.shape[1] and not values.diagonal().any()
    if square and values.any() and values.min() >= 0 and np.allclose(values, values.T):
        warn(
            "The data is square and symmetric with zeros on its diagonal, so it looks like "
            "distances, but its rows are clustered as points. If it holds distances, use "
            "metric='precomputed'."
        )


def _on_demand(table: Table, encoding: Encoding) -> Distances | None:
    """Return a compiled source, if the metric has one."""
    if encoding.formula(complete=True) is None:
        return None
    points = encoding.points(table)
    formula = encoding.formula(complete=not np.isnan(points).any())
    source = Source(formula or 0, read_only(points), encoding.parameters, NOTHING)
    return Distances(source, table.names, str(encoding.metric))


def _by_scipy(table: Table, encoding: Encoding, options: dict[str, Any]) -> Dissimilarity:
    from scipy.spatial.distance import pdist

    label = str(getattr(encoding.metric, "__name__", encoding.metric))
    out = allocate_condensed(len(table.values), label)
    # A copy, so that a user's function cannot change the input.
    pdist(encoding.points(table).copy(), encoding.scipy_metric, out=out, **options)
    return Dissimilarity(out, table.names, label)


def _matrix(
    table: Table, encoding: Encoding, n_jobs: int | None, options: dict[str, Any]
) -> Dissimilarity:
    if distances := _on_demand(table, encoding):
        return Dissimilarity(distances.condensed(n_jobs), table.names, distances.metric)
    return _by_scipy(table, encoding, options)
