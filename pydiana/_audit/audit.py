"""`audit`: read the inputs and the stated settings, and start the search."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._audit.candidates import Candidates, clear_of_departures
from pydiana._audit.read_claim import read_claim
from pydiana._audit.result import AuditResult, InputRecord
from pydiana._audit.search import search
from pydiana._audit.trials import Workers
from pydiana._dissimilarity import Distances, Measure, Weights, as_distances
from pydiana._files import Options, Reading, load
from pydiana._input import Dissimilarity, Table, Types, as_native, as_table
from pydiana._recipe import (
    METRIC_WORDS,
    Recipe,
    column_names,
    file_input,
    has_r_code,
    recipe_for,
    selected,
    with_names_column,
    without_columns,
)
from pydiana._runtime import check_workers, counted, sha256

MOST_ROWS = 100_000


def audit(
    data: Any,
    claim: Any,
    metric: str | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    exclude: Mapping[Any, Any] | None = None,
    complete_rows: bool = False,
    transpose: bool = False,
    transform: str | None = None,
    power: float | None = None,
    claim_column: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> AuditResult:
    """Find out whether a published DIANA clustering reproduces and, if not, why.

    Tries every metric with every scaling and the usual slips, the methods that get mistaken for
    DIANA, and then other orders of the rows. Each recipe gives what R gives. The result is the
    same on every run, and costs a few hundred fits.

    Parameters
    ----------
    data : path, or anything that `diana` takes
        At most 100,000 rows. An object is taken as given. A file is read as by `read_table`,
        and its row numbers and identifiers are then tried as a column that was left in.
    claim : path, str, array-like, Series, Tree or mapping
        Labels, matched by row name where both sides have names; the heading of a column of
        `data` that holds them; a tree or a linkage matrix; a file with any of these; or printed
        figures, as in ``{"sizes": [20, 30], "dc": "0.850", "silhouette": 0.41, "k": 2}``. A
        figure is compared at its printed precision, so give it as text to keep a final zero.
        Under the key "labels" or "tree", the mapping may hold one of the other forms too.
    metric : str, optional
        The stated metric: "euclidean", "manhattan", "gower", "maximum", "canberra", "binary",
        "minkowski", "pearson", "spearman" or "kendall"; or "precomputed" for dissimilarities.
        Once any setting is stated, the others are taken to be R's defaults.
    stand : bool, default False
        The authors state R's ``stand=TRUE``. Short for ``scaling="stand"``.
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}, optional
        The stated scaling. "zscore" is R's ``scale``, and "zscore_n" is ``StandardScaler``.
    p, types, weights : optional
        As for `diana`.
    exclude : mapping, optional
        The authors left out the rows with these values, as in ``{"author": "Jay"}``. The key
        "name" stands for the row names.
    complete_rows : bool, default False
        They left out the rows with a missing value, as R's ``na.omit`` does.
    transpose : bool, default False
        They clustered the columns.
    transform : {"log", "log1p", "log2", "log10", "sqrt"}, optional
        They applied this to each measurement, before any scaling.
    power : float, optional
        They raised each distance to this power.
    claim_column : str, optional
        The column of labels, where the claim is a table with several that could be.
    n_jobs : int, optional
        The number of joblib workers; every core by default. They are threads, unless
        ``joblib.parallel_config`` names another backend, such as Dask.
    progress : bool, optional
        Show progress bars. By default they appear on a terminal after half a second.

    Returns
    -------
    AuditResult
        Its `verdict` is "reproduced", "other_settings", "row_order" or "not_reproduced".

    Raises
    ------
    ValueError
        If the claim has the wrong length, unmatched or duplicate names or missing labels, or
        cannot be read; or if the stated settings cannot be applied to the data.

    Examples
    --------
    >>> import pydiana
    >>> data = [[0, 0], [1, 90], [10, 0], [11, 80], [10, 200]]
    >>> pydiana.audit(data, [1, 2, 1, 2, 3], metric="euclidean").verdict
    'reproduced'
    """
    stated = {
        "metric": metric,
        "stand": stand,
        "scaling": scaling,
        "p": p,
        "weights": weights,
        "exclude": exclude,
        "complete_rows": complete_rows,
        "transpose": transpose,
        "transform": transform,
        "power": power,
    }
    precomputed, reading = str(metric).lower() == "precomputed", None
    if isinstance(data, str | os.PathLike):
        options = Options(kind="distances" if precomputed else None, types=types or {})
        (data, reading), types = load(data, options), None
    elif precomputed or isinstance(as_native(data), Dissimilarity):
        data = as_distances(data, Measure("precomputed"), types, n_jobs)
    else:
        heading = getattr(getattr(data, "index", None), "name", None)
        data, stated["exclude"] = as_table(data, types), with_names_column(exclude, heading)
    workers = Workers(n_jobs, progress)
    return audit_input(data, reading, stated, claim, claim_column, Options(), workers)


def audit_input(
    data: Any,
    reading: Reading | None,
    settings: Mapping[str, Any],
    given: Any,
    claim_column: str | None,
    options: Options,
    workers: Workers,
) -> AuditResult:
    """Audit a `Table` or `Distances` or, with its `reading`, what the reader found in a file."""
    check_workers(*workers)
    settings = dict(settings)
    aside: list[str] = []
    identifiers: list[str] = []
    if reading is None:
        values = data.values if isinstance(data, Table) else data.condensed()
        record = InputRecord("data", None, sha256(values), (_described(data),))
    else:
        record = InputRecord("data", reading.source, reading.sha256, tuple(reading.lines()))
        identifiers = [name for name, why in reading.set_aside.items() if why == "identifiers"]
        heading = given.get("labels") if isinstance(given, dict) else given
        carried = [
            *identifiers[:1],
            *(settings["exclude"] or ()),
            *[heading] * isinstance(heading, str),
        ]
        data, aside = file_input(data, reading, carried)
        settings["exclude"] = with_names_column(settings["exclude"], reading.names_from)
        if aside and np.ndim(settings["weights"]) == 1:
            settings["weights"] = dict(zip(reading.columns, settings["weights"], strict=False))
    base = recipe_for(data, **settings, drop=aside)
    if not has_r_code(base):
        raise ValueError(
            f"An audit has no metric {base.metric!r}. Use one of {', '.join(METRIC_WORDS)}; for "
            "any other, compute the dissimilarities and give those as the data."
        )
    _require_something_to_audit(selected(data, base))

    known = [*reading.set_aside] if reading else []
    claim, claim_record, column = read_claim(given, claim_column, data, base, known, options)
    if isinstance(data, Table):
        if column is not None:
            data, base = _without_labels(data, base, column)
        data = clear_of_departures(data)
    has_row_numbers = reading is not None and "row numbers" in reading.set_aside.values()
    n, dropped = selected(data, base).n, tuple(name for name in identifiers if name != column)
    candidates = Candidates(data, base, n, dropped, has_row_numbers)
    is_stated = any(value is not None and value is not False for value in settings.values())
    stated = _meanings(candidates, settings["metric"] is None) if is_stated else []
    return search(candidates, claim, stated, (record, claim_record), workers)


def _described(data: Table | Distances) -> str:
    if isinstance(data, Distances):
        return f"Distances between {counted(data.n, 'object')}, taken as given"
    return f"{counted(data.n, 'row')} and {counted(data.schema.width, 'column')}, taken as given"


def _require_something_to_audit(data: Table | Distances) -> None:
    if data.n > MOST_ROWS:
        raise ValueError(
            f"The data has {data.n:,} rows, but an audit, which fits hundreds of trees, takes at "
            f"most {MOST_ROWS:,}. Fit the stated settings with pydiana.diana, and compare its cut."
        )
    if (
        isinstance(data, Table)
        and not (np.fmin.reduce(data.values) < np.fmax.reduce(data.values)).any()
    ):
        raise ValueError("All rows of the data are alike, so it has no clusters. Check the file.")


def _without_labels(table: Table, base: Recipe, column: str) -> tuple[Table, Recipe]:
    """Take the claim's column out of the data or, if rows are excluded by it, out of the recipe."""
    drop = tuple(name for name in base.drop if name != column)
    if column in dict(base.exclude):
        return table, replace(base, drop=(*drop, column))
    names = column_names(table)
    table = table._replace(schema=replace(table.schema, labels=tuple(names)))
    return without_columns(table, [column]), replace(base, drop=drop)


def _meanings(candidates: Candidates, metric_is_open: bool) -> list[Recipe]:
    """List what the stated settings can mean in R."""
    base = candidates.base
    if isinstance(candidates.data, Distances):
        return [base]
    gower = replace(base, metric="gower", scaling="none")  # R's daisy ignores stand for it
    if base.weights is not None if metric_is_open else base.metric == "gower":
        return candidates.gowers(gower)
    mixed = bool(selected(candidates.data, base).schema.mixed)
    metric = "euclidean" if metric_is_open else base.metric
    plain = replace(base, metric=metric, categories="codes" if mixed else None, weights=None)
    by_dist = replace(plain, by_dist=True)
    meanings = candidates.gowers(gower) if mixed and metric_is_open else []
    return [*meanings, plain, *[by_dist] * (by_dist in candidates.recipes())]
