"""Find the rows to set aside: outliers, and those that are too empty to compare."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.clusterer import last_step
from pydiana._dissimilarity import Encoding, Measure, Scaling, learn_encoding
from pydiana._input import Schema, Table, gaps_in
from pydiana._runtime import Indices, listing, place, warn
from pydiana._tree import SET_ASIDE

_MOST_EMPTY_SHARE = 0.1


def comparable_rows(table: Table, rows: Indices) -> Indices:
    """Leave out the emptiest rows until every pair shares an observed column.

    If that takes more than a few, keep all, so that the fit refuses them and names a pair.
    """
    if not table.has_gaps:
        return rows
    counts = table.schema.width - gaps_in(table.values).sum(axis=1)[rows]
    # Two rows that have more values between them than there are columns must share one.
    suspects = np.flatnonzero(counts + counts.min() <= table.schema.width)
    observed = ~np.isnan(table.take_rows(rows[suspects]).dense().values)
    patterns, inverse = np.unique(observed, axis=0, return_inverse=True)
    holders = np.packbits(patterns.T, axis=1)  # for each column, the patterns that hold it
    kept = np.zeros(len(patterns), bool)
    for at in np.lexsort((-np.bincount(inverse), -patterns.sum(axis=1))):
        sharing = np.bitwise_or.reduce(holders[patterns[at]])
        kept[at] = patterns[at].any() and not (np.packbits(kept) & ~sharing).any()
    empty = suspects[~kept[inverse]]
    if not 0 < len(empty) <= _MOST_EMPTY_SHARE * len(rows):
        return rows
    warn(
        f"Row {listing([place(i, table.names) for i in rows[empty]])} has no observed column in "
        f"common with some fuller row, so it is set aside with the label {SET_ASIDE}. "
        "Fill in the missing values to cluster it."
    )
    return np.delete(rows, empty)


def detector_scaling(table: Table, measure: Measure) -> Encoding:
    """Learn to scale the columns for a detector, so that it weighs them as the metric does."""
    if measure.metric == "gower":
        return learn_encoding(table, Measure("gower"), "daisy")
    encoding = learn_encoding(
        table, Measure("euclidean", measure.scaling, platform=measure.platform), "daisy"
    )
    if encoding.scaling is None:
        return encoding
    shift, scale = encoding.scaling  # most detectors refuse the NaN of a constant column
    return replace(encoding, scaling=Scaling(shift, np.nan_to_num(scale, nan=1)))


def detector_input(encoding: Encoding, table: Table, sparse: bool) -> Any:
    """Scale the rows for a detector. `sparse` ones are not shifted, which changes no distance."""
    if not sparse:
        return encoding.scaled(table)
    rows = table.sparse().values.copy()
    rows.data /= 1 if encoding.scaling is None else encoding.scaling.scale[rows.indices]
    return rows


def with_indicators(detector: Any, schema: Schema) -> Any:
    """Put a step before a detector that turns categories into columns of 0 and 1."""
    from sklearn.compose import ColumnTransformer
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import OneHotEncoder

    nominal = [k for k, column in schema.special.items() if column.kind == "factor"]
    indicators = OneHotEncoder(handle_unknown="ignore", max_categories=30, sparse_output=False)
    columns = ColumnTransformer([("categories", indicators, nominal)], remainder="passthrough")
    return Pipeline([("columns", columns), ("detector", detector)])


def fit_detector(detector: Any, data: Any) -> NDArray[np.bool_]:
    """Fit a detector or a pipeline that ends in one, and mark the outliers among these rows."""
    from sklearn.neighbors import LocalOutlierFactor

    last = last_step(detector)
    if isinstance(last, LocalOutlierFactor):
        # It offers either fit_predict or predict, and both are needed.
        last.set_params(novelty=True)
        detector.fit(data)
        return last.negative_outlier_factor_ < last.offset_
    return np.asarray(detector.fit_predict(data)) == SET_ASIDE
