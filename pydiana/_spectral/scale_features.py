"""Put the columns on one scale."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array, hstack

from pydiana._dissimilarity import Encoding, Measure, Metric, Scaling, learn_encoding, learn_scaling
from pydiana._input import Table, column_blocks, extremes, gaps_in, is_sparse
from pydiana._runtime import Doubles

# These add up differences. To other metrics a column's zero or a row's shape matters.
_SCALED_BY_DEFAULT = ("euclidean", "manhattan", "maximum", "minkowski")
_DOUBLE_NOISE, _SINGLE_NOISE = 2.0**-46, 2.0**-21  # relative: 64 and 4 units in the last place


def scaling_for(metric: Metric | None, scaling: str | None) -> str:
    """Return the one name of the scaling that applies under a metric."""
    if scaling is None or (scaling == "trimmed" and metric not in _SCALED_BY_DEFAULT):
        return "none"
    return "zscore_n" if scaling == "standard" else scaling


def scale_features(
    table: Table, measure: Measure, scaling: str | None, weights: Doubles | None = None
) -> Encoding:
    """Learn to scale and weigh the columns. Scaling turns a constant column into zeros."""
    name = scaling_for(measure.metric, scaling)
    if measure.metric == "gower":
        level = table._replace(values=_levelled_in_its_form(table.values))
        return learn_encoding(level, measure._replace(scaling=name), "diana")
    encoding, width = learn_encoding(table, measure, "diana"), table.schema.width
    # Dense rows have a quicker search. A shift, which would fill in the zeros, moves no difference.
    by_differences = measure.metric in _SCALED_BY_DEFAULT
    sparse = encoding.sparse and (is_sparse(table.values) if by_differences else name == "none")
    if name == "none":
        shift, scale = np.zeros(width), np.ones(width)
    elif sparse:
        shift, scale = np.zeros(width), _sparse_scales(table.values, name)
    else:
        shift, scale = _learn_levelled(encoding.scaled(table), name)
    with np.errstate(divide="ignore"):
        scale = np.where(scale == 0, np.inf, scale) / (1 if weights is None else weights)
    return replace(encoding, scaling=Scaling(shift, scale), sparse=sparse, rounded=True)


def _learn_levelled(values: Doubles, name: str) -> Scaling:
    shift, scale = learn_scaling(values := _levelled(values), name)
    for k in np.flatnonzero(np.isnan(values).any(axis=0) & (name == "trimmed")):
        if len(present := values[~np.isnan(values[:, k]), k, None]):
            shift[k], scale[k] = np.ravel(learn_scaling(present, name))
    return Scaling(shift, scale)


def _sparse_scales(rows: Any, name: str) -> Doubles:
    """Learn the scales a few columns at a time. A rare column has no outliers to trim."""
    (low, high), counts = extremes(rows, 0), (rows != 0).sum(axis=0)
    rare = rows.shape[0] // 20 if name in ("trimmed", "minmax") else 0
    scales, others = high - low, (counts > rare) | (gaps_in(rows).sum(axis=0) > 0)
    for some, block in column_blocks(rows, np.flatnonzero(others)):
        scales[some] = _learn_levelled(block, name).scale
    return scales


def _levelled_in_its_form(values: Any) -> Any:
    if not is_sparse(values):
        return _levelled(values)
    return hstack([csc_array(_levelled(block)) for _, block in column_blocks(values)]).tocsr()


def _levelled(values: Doubles) -> Doubles:
    """Level the columns that are mostly one value but for rounding, which scaling would stretch."""
    sample = np.sort(values[np.linspace(0, len(values) - 1, 15, dtype=int)], axis=0)
    places = np.outer([0.35, 0.5, 0.65], np.isfinite(sample).sum(axis=0)).astype(np.intp)
    low, usual, high = np.take_along_axis(sample, places, 0)
    flat = np.flatnonzero(high - low <= 2 * _SINGLE_NOISE * np.abs(usual) + _DOUBLE_NOISE)
    if not flat.size:
        return values
    columns, usual = values[:, flat], usual[flat]
    with np.errstate(over="ignore", invalid="ignore"):
        single = ~(np.abs(columns.astype(np.float32) - columns) > 0).any(axis=0)
        exact = ~(np.abs(columns - np.rint(columns)) > 0).any(axis=0)  # whole numbers
        noise = np.where(single, _SINGLE_NOISE, _DOUBLE_NOISE) * np.abs(usual) * ~exact
        level = np.where(np.abs(columns - usual) <= noise, usual, columns)
    # What a subtraction leaves of 0 has only a few bits, unlike a measurement in tiny units.
    tiny = np.where(np.abs(level) < _DOUBLE_NOISE, level, 0) * 2.0**62
    level[(tiny != 0) & (tiny == np.rint(tiny)).all(axis=0)] = 0
    values = values.copy()
    values[:, flat] = level
    return values
