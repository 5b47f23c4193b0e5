"""Learn from a table how its rows become the features that a formula compares."""

import numbers
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity.encoding import (
    COMPLETE_FORMULAS,
    Encoding,
    Style,
    by_type,
    to_15_digits,
)
from pydiana._dissimilarity.measure import CORRELATIONS, Measure, metric_name
from pydiana._dissimilarity.platforms import PLATFORMS
from pydiana._dissimilarity.scaling import Scaling, learn_scaling
from pydiana._dissimilarity.sparse_rows import (
    is_mostly_zeros,
    is_too_large_to_fill,
)
from pydiana._input import Schema, Table, as_native
from pydiana._runtime import Doubles, place, read_only


def learn_encoding(table: Table, measure: Measure, style: Style) -> Encoding:
    """Learn the ranks and the scaling that `measure` calls for."""
    large, scaled = is_too_large_to_fill(table.values), measure.scaling != "none"
    unscaled = not scaled and measure.metric != "gower"
    encoding = _learn(table if large or unscaled else table.dense(), measure, style)
    if measure.metric in CORRELATIONS or measure.metric == "cosine":
        # A shift of the columns would leave two rows no columns on which they agree.
        large = large and not scaled and measure.metric != "kendall"
        large = large and not (measure.metric != "cosine" and table.has_gaps)
    formula = None if measure.metric in CORRELATIONS and not large else encoding.formula(True)
    plain = unscaled and all(column.kind == "logical" for column in table.schema.special.values())
    sparse = formula is not None and (large or (plain and is_mostly_zeros(table.values, formula)))
    return replace(encoding, sparse=True) if sparse else encoding


def _learn(table: Table, measure: Measure, style: Style) -> Encoding:
    metric, schema = measure.metric, table.schema
    steps = {
        k: np.unique(to_15_digits(table.values[~np.isnan(table.values[:, k]), k]))
        for k, column in schema.special.items()
        if column.kind in ("ordered", "ordratio") and column.levels is None
    }
    if metric == "gower":
        return _learn_gower(table, measure, steps)
    if measure.weights is not None:
        raise ValueError(
            f"weights apply to Gower's coefficient alone, and the metric is {metric_name(metric)}. "
            "Use the gower metric, or multiply the columns yourself."
        )
    power = measure.p or (2.0 if metric in ("euclidean", "minkowski") else 1.0)
    parameters = read_only(np.array([power, *PLATFORMS[measure.platform]]))
    if measure.scaling == "none":
        return Encoding(measure, schema, style, parameters, steps)

    by_daisy = style == "daisy" and measure.scaling == "stand"
    name = "daisy_stand" if by_daisy else measure.scaling
    scaling = _finite_scaling(table, steps, name, measure.platform)
    if not (constant := np.flatnonzero(scaling.scale == 0)).size:
        return Encoding(measure, schema, style, parameters, steps, scaling)
    # R divides 0 by 0 and then skips the column as missing, but daisy's own stand leaves zeros.
    skipped = not by_daisy and (measure.scaling != "stand" or metric in COMPLETE_FORMULAS)
    if skipped and not (scaling.scale > 0).any():
        raise ValueError(
            f"Every column is constant ({schema.named(constant)}), so none can be standardised. "
            "Do not standardise, or add a column that varies."
        )
    effect = "is skipped, which stretches all distances" if skipped else "becomes zero"
    caution = (
        f"Column {schema.named(constant)} is constant and cannot be standardised. "
        f"As in R, it {effect}."
    )
    scaling = Scaling(
        scaling.shift, np.where(scaling.scale == 0, np.nan if skipped else 1, scaling.scale)
    )
    return Encoding(measure, schema, style, parameters, steps, scaling, caution)


def _finite_scaling(
    table: Table, steps: Mapping[int, Doubles], name: str, platform: str
) -> Scaling:
    scaling = learn_scaling(by_type(table, steps), name, platform)
    if np.isinf(scaling.scale).any():
        raise ValueError(
            f"The range of column {table.schema.named([int(np.isinf(scaling.scale).argmax())])} "
            "overflows double precision. Divide the column by a constant."
        )
    return scaling


def _learn_gower(table: Table, measure: Measure, steps: Mapping[int, Doubles]) -> Encoding:
    schema = table.schema
    if measure.scaling != "none":
        cause = f" It is used because of column {schema.named(schema.mixed)}." * bool(schema.mixed)
        raise ValueError(
            f"Gower's coefficient scales each column by its range, so the scaling "
            f"{measure.scaling!r} would have no effect.{cause} Leave the scaling out, or use "
            "another metric on the numeric columns."
        )
    scaling = _finite_scaling(table, steps, "minmax", measure.platform).keeping_constants()
    floors = np.full(schema.width, -np.inf)
    for k, column in schema.special.items():
        if column.kind in ("factor", "symm", "asymm", "logical"):
            scaling.shift[k], scaling.scale[k] = 0, 1
        if column.kind in ("asymm", "logical"):
            floors[k] = 0
    weights = weight_vector(measure.weights, schema)
    if measure.weights is not None:
        measure = measure._replace(weights=tuple(weights.tolist()))
    parameters = read_only(np.concatenate((weights, floors, PLATFORMS[measure.platform])))
    return Encoding(measure, schema, "daisy", parameters, steps, scaling)


def weight_vector(weights: Any, schema: Schema) -> Doubles:
    """Return one checked weight for each column."""
    vector = np.ones(schema.width)
    if hasattr(weights, "items"):  # a mapping or a Series
        for column, weight in weights.items():
            vector[schema.position(column, "weights")] = _number(weight)
    elif weights is not None:
        if np.size(weights) not in (1, schema.width):
            raise ValueError(
                f"Got {np.size(weights)} weights for {schema.width} columns. Give one for each."
            )
        vector[:] = [_number(weight) for weight in np.ravel(as_native(weights)).tolist()]
    if (bad := ~(vector >= 0) | np.isinf(vector)).any():
        k = int(np.argmax(bad))
        raise ValueError(
            f"Column {place(k, schema.labels)} has the weight {vector[k]:g}. "
            "Weights must be finite and not negative."
        )
    if not vector.any():
        raise ValueError("Every weight is 0, so nothing is compared. Give a column some weight.")
    return vector


def _number(weight: Any) -> float:
    if not isinstance(weight, numbers.Real):
        raise ValueError(f"weights holds {weight!r}, which is not a number. Give numbers from 0.")
    return float(weight)
