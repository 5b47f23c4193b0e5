"""`audit`: read the inputs and the stated settings, and start the search."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from pydiana._audit.meanings import clear_of_departures, meanings
from pydiana._audit.read_claim import read_claim
from pydiana._audit.result import AuditResult, InputRecord
from pydiana._audit.search_space import SearchSpace
from pydiana._audit.trials import Workers
from pydiana._audit.verdict import decide
from pydiana._dissimilarity import PLATFORMS, Distances, Weights
from pydiana._files import Options, Reading
from pydiana._input import Table, Types, as_table, match_rows
from pydiana._recipe import (
    METRIC_WORDS,
    Recipe,
    cell_texts,
    choosing_columns,
    column_names,
    file_input,
    given_input,
    has_r_code,
    kept_columns,
    recipe_for,
    selected,
    with_names_column,
    without_columns,
)
from pydiana._runtime import check_workers, counted, positive_number, sha256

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
    only: Mapping[Any, Any] | None = None,
    keep: Sequence[Any] | None = None,
    drop: Sequence[Any] | None = None,
    complete_rows: bool = False,
    transpose: bool | Literal["scaled"] = False,
    transform: str | None = None,
    power: float | None = None,
    platform: str | None = None,
    claim_column: str | None = None,
    effort: float = 1,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> AuditResult:
    """Find out whether a published DIANA clustering reproduces and, if not, why.

    Tries what authors do, plainest first: metrics, scalings, choices of rows and columns,
    transposing, transforms, other methods, and then other orders of the rows. Each recipe gives
    what R gives. A match counts only if chance would rarely give one. The result is the same on
    every run.

    Parameters
    ----------
    data : path, or anything that `diana` takes
        At most 100,000 rows. An object is taken as given. A file is read as by `read_table`,
        and its row numbers and identifiers are then tried as a column that was left in.
    claim : path, str, array-like, Series, Tree or mapping
        Labels for all rows or some, matched by name where both sides have names; the heading of
        a column of `data` that holds them; a tree or a linkage matrix; output as R printed it,
        such as ``"## [1] 0.8514345"``; a file with any of these; or a mapping of the figures
        "sizes", "k", "dc", "silhouette", "cophenetic", "height" (of the cut, or "dc") and
        "min_size". A figure is compared at its printed precision, so give it as text to keep a
        final zero. Under "labels" or "tree", the mapping may hold one of the other forms too.
    metric : str, optional
        The stated metric: any that `diana` has built in, or "jaccard" for either of its kinds.
        Once any setting is stated, the others are taken to be R's defaults.
    stand : bool, default False
        The authors state R's ``stand=TRUE``. Short for ``scaling="stand"``.
    scaling : {"none", "stand", "zscore", "zscore_n", "minmax"}, optional
        The stated scaling. "zscore" is R's ``scale``, and "zscore_n" is ``StandardScaler``.
    p, types, weights : optional
        As for `diana`.
    platform : str, optional
        The machine on which the authors ran R. By default x86-64, and then the others.
    exclude, only : mapping, optional
        The authors left out, or kept, the rows with these values, as in ``{"author": "Jay"}``.
        The key "name" stands for the row names.
    keep, drop : columns, optional
        They clustered only these columns, or all but these.
    complete_rows : bool, default False
        They left out the rows with a missing value, as R's ``na.omit`` does.
    transpose : bool or "scaled", default False
        They clustered the columns; for "scaled", after any transform and scaling.
    transform : {"log", "log1p", "log2", "log10", "sqrt"}, optional
        They applied this to each measurement, before any scaling.
    power : float, optional
        They raised each distance to this power.
    claim_column : str, optional
        The column of labels, where the claim is a table with several that could be.
    effort : float, default 1
        Multiplies the work after which a search that finds nothing stops.
    n_jobs : int, optional
        The number of joblib workers; every core by default. They are threads, unless
        ``joblib.parallel_config`` names another backend, such as Dask.
    progress : bool, optional
        Show progress bars. By default they appear on a terminal after half a second.

    Returns
    -------
    AuditResult
        Its `verdict` is "reproduced", "other_settings", "row_order", "inconclusive" or
        "not_reproduced".

    Raises
    ------
    ValueError
        If the claim fits no choice of rows, has unmatched or duplicate names, has one cluster or
        one for each row, or cannot be read; or if the stated settings cannot be applied.

    Examples
    --------
    >>> import pydiana
    >>> data = [[0, 0], [1, 90], [10, 0], [11, 80], [10, 200]]
    >>> pydiana.audit(data, [1, 2, 1, 2, 3], metric="euclidean").verdict
    'reproduced'
    """
    stated: dict[str, Any] = {
        "metric": metric,
        "stand": stand,
        "scaling": scaling,
        "p": p,
        "weights": weights,
        "exclude": exclude,
        "only": only,
        "complete_rows": complete_rows,
        "transpose": transpose,
        "transform": transform,
        "power": power,
        "platform": platform,
    }
    columns = {name: each for name, each in (("keep", keep), ("drop", drop)) if each is not None}
    data, reading, stated = given_input(data, types, stated, keep_doubtful=True, **columns)
    if reading is None and columns:
        stated["drop"] = _dropped(as_table(data), keep, drop)
    workers = Workers(n_jobs, progress)
    return audit_input(data, reading, stated, claim, claim_column, Options(), effort, workers)


def audit_input(
    data: Any,
    reading: Reading | None,
    settings: Mapping[str, Any],
    given: Any,
    claim_column: str | None,
    options: Options,
    effort: float,
    workers: Workers,
) -> AuditResult:
    """Audit a `Table` or `Distances` or, with its `reading`, what the reader found in a file."""
    check_workers(*workers)
    effort, settings = positive_number(effort, "effort"), dict(settings)
    steps = (value for name, value in settings.items() if name != "platform")
    is_stated = any(value is not None and value is not False for value in steps)
    aside: list[str] = settings.pop("drop", [])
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
            *choosing_columns(settings),
            *[heading] * isinstance(heading, str),
        ]
        data, aside = file_input(data, reading, carried)
        settings = with_names_column(settings, reading.names_from)
        if aside and np.ndim(settings["weights"]) == 1:
            settings["weights"] = dict(zip(reading.columns, settings["weights"], strict=False))
    jaccard = str(settings["metric"]).lower() == "jaccard"
    base = _stated_recipe(data, settings | {"metric": "binary"} if jaccard else settings, aside)
    metrics = ["binary", "ruzicka"] if jaccard else [base.metric] * (settings["metric"] is not None)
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
    identifiers = [name for name in identifiers if name != column]
    doubtful = [name for name in reading.doubtful if name != column] if reading else []
    bases = [base]
    if isinstance(data, Table) and 0 < len(doubtful) < len(kept_columns(data, base)):
        bases.insert(0, replace(base, drop=(*base.drop, *doubtful)))
    platforms = [name for name in PLATFORMS if name != base.platform and not settings["platform"]]
    space = SearchSpace(data, bases, claim, metrics, identifiers, has_row_numbers, platforms)
    if not space:
        count = claim.tree.n if claim.tree else claim.count or 0
        match_rows(
            None, count, selected(data, base), "The claim", "leaves" if claim.tree else "labels"
        )
        raise ValueError("The claim names rows that the stated settings leave out. Check those.")
    meant = [recipe for each in bases for recipe in meanings(data, each, metrics)]
    return decide(space, meant, is_stated, (record, claim_record), effort, workers)


def _dropped(table: Table, keep: Any, drop: Any) -> list[str]:
    def positions(columns: Any, argument: str) -> set[int]:
        listed = [columns] if np.isscalar(columns) else columns
        return {table.schema.position(column, argument) for column in listed}

    kept = set(range(table.schema.width)) if keep is None else positions(keep, "keep")
    kept -= set() if drop is None else positions(drop, "drop")
    return [name for k, name in enumerate(column_names(table)) if k not in kept]


def _stated_recipe(data: Table | Distances, settings: dict[str, Any], drop: list[str]) -> Recipe:
    """Return the stated recipe, less empty rows and the text that cannot be transposed."""
    if isinstance(data, Distances):
        return recipe_for(data, **settings)
    open_metric: dict[str, Any] = {"metric": settings["metric"] or "euclidean"}
    recipe = recipe_for(data, **settings | open_metric, drop=drop)
    if recipe.transpose and data.schema.mixed:
        recipe = replace(recipe, categories="dropped")
    empty = np.flatnonzero(np.isnan(data.values[:, kept_columns(data, recipe)]).all(axis=1))
    names = cell_texts(data, None)
    return replace(
        recipe, exclude=(*recipe.exclude, *((None, str(names[row])) for row in empty.tolist()))
    )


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
    if column in dict(base.exclude + base.only):
        return table, replace(base, drop=(*drop, column))
    names = column_names(table)
    table = table._replace(schema=replace(table.schema, labels=tuple(names)))
    return without_columns(table, [column]), replace(base, drop=drop)
