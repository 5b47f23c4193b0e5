"""From any input and a `Measure` to its distances."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity.distances import Distances, allocate_condensed
from pydiana._dissimilarity.encoding import Encoding, Style
from pydiana._dissimilarity.learn_encoding import learn_encoding
from pydiana._dissimilarity.measure import Measure, metric_name
from pydiana._dissimilarity.precomputed import as_precomputed
from pydiana._input import Dissimilarity, Table, Types, as_input, first_row_of
from pydiana._runtime import Doubles, check_workers, warn

_NAMES_FROM = 10  # rows; in fewer, a column of categories may never repeat itself by chance


def as_distances(
    data: Any,
    measure: Measure = Measure(),  # noqa: B008 (it is immutable)
    types: Types | None = None,
    n_jobs: int | None = None,
    style: Style = "diana",
) -> Distances:
    """Read the data as `diana` does. No matrix is built for a built-in metric."""
    check_workers(n_jobs)
    if isinstance(data, Distances):
        return data
    if hasattr(data, "merge_gaps"):
        raise ValueError("A tree holds no distances. Pass the data first, and the tree as tree=.")
    given = as_input(data, types, measure.metric == "precomputed", sparse=True)
    if isinstance(given, Table):
        _warn_if_distances(given.values)
        return distances_in(given, encoding_for(given, measure, style))
    require_no_settings(measure, types, given.metric if isinstance(given, Dissimilarity) else None)
    stored = as_precomputed(given, n_jobs)
    return replace(stored, first_row=first_row_of(data), platform=measure.platform)


def require_no_settings(measure: Measure, types: Types | None, made_by: str | None) -> None:
    """Refuse settings for dissimilarities, other than the name of the metric that made them."""
    unused = measure.scaling != "none" or measure.p or types or measure.weights is not None
    if unused or measure.metric not in (None, "precomputed", made_by):
        raise ValueError(
            "The input is dissimilarities, so a metric, scaling, types and weights can no "
            "longer apply. Leave them out, or pass the data itself."
        )


def encoding_for(table: Table, measure: Measure, style: Style) -> Encoding:
    """Learn what a user asked for, with the default metric settled, and give its warning."""
    encoding = learn_encoding(table, settled(table, measure), style)
    if encoding.caution:
        warn(encoding.caution)
    return encoding


def settled(table: Table, measure: Measure) -> Measure:
    """Choose the metric if none is given, and refuse one that cannot take these columns."""
    schema = table.schema
    if measure.metric is None:
        for k, column in schema.special.items():
            if (
                column.text
                and _NAMES_FROM <= len(column.levels or ()) == np.isfinite(table.values[:, k]).sum()
            ):
                raise ValueError(
                    f"Column {schema.named([k])} holds different text in every row, so it names "
                    "the rows and cannot group them. Make it the index with set_index, or leave "
                    "it out. To compare it as a category all the same, give metric='gower'."
                )
        return measure._replace(metric="gower" if schema.mixed else "euclidean")
    categories = [k for k in schema.mixed if schema.special[k].kind != "logical"]
    if categories and measure.metric != "gower":
        raise ValueError(
            f"The {metric_name(measure.metric)} metric needs numbers, but column "
            f"{schema.named(categories)} holds categories. Use the gower metric, or leave such "
            "columns out."
        )
    return measure


def distances_in(table: Table, encoding: Encoding) -> Distances:
    """Return the distances among a table's rows: on demand, if the metric has a formula."""
    known: dict[str, Any] = {"first_row": table.first_row, "platform": encoding.measure.platform}
    if encoding.formula(complete=True) is None:
        stored = as_precomputed(all_pairs(table, encoding, None))
        return replace(stored, encoding=encoding, **known)
    return Distances(encoding.source(table), table.names, encoding.metric, encoding, **known)


def all_pairs(
    table: Table, encoding: Encoding, n_jobs: int | None, options: Mapping[str, Any] | None = None
) -> Dissimilarity:
    """Compute and keep every distance. `options` are for a metric that scipy computes."""
    check_workers(n_jobs)
    label = metric_name(encoding.metric)
    if options or encoding.formula(complete=True) is None:
        from scipy.spatial.distance import pdist

        values = allocate_condensed(table.n, label)
        # A copy, so that a user's function cannot change the input.
        pdist(encoding.points(table).copy(), encoding.metric, out=values, **(options or {}))
    else:
        values = distances_in(table, encoding).condensed(n_jobs)
    return Dissimilarity(values, table.names, label, first_row=table.first_row)


def _warn_if_distances(values: Doubles) -> None:
    square = (
        isinstance(values, np.ndarray)
        and values.shape[0] == values.shape[1]
        and not values.diagonal().any()
    )
    if square and values.any() and values.min() >= 0 and np.allclose(values, values.T):
        warn(
            "The data is square and symmetric with zeros on its diagonal, so it looks like "
            "distances, but its rows are clustered as points. If it holds distances, use "
            "metric='precomputed'."
        )
