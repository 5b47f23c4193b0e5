"""Learn from a table how its rows become the features that a formula compares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pydiana._dissimilarity import correlation
from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.formulas import Doubles
from pydiana._dissimilarity.means import column_means
from pydiana._dissimilarity.table import Layout, Table
from pydiana._runtime.messages import listing, place, warn

Metric = str | Callable[[Doubles, Doubles], float]
Weights = Sequence[float] | Mapping[Any, float] | Doubles
Style = Literal["diana", "daisy", "dist"]  # R's three functions differ in the last bit

FORMULAS = {
    "euclidean": f.DAISY_EUCLIDEAN,
    "manhattan": f.DAISY_MANHATTAN,
    "gower": f.GOWER,
    "maximum": f.MAXIMUM,
    "canberra": f.CANBERRA,
    "binary": f.BINARY,
    "minkowski": f.MINKOWSKI,
    "cosine": f.ANGLE,
    "pearson": f.ANGLE,
    "spearman": f.ANGLE,
    "kendall": f.KENDALL,
}
_DIST_FORMULAS = {"euclidean": f.DIST_EUCLIDEAN, "manhattan": f.DIST_MANHATTAN}
_COMPLETE_FORMULAS = {"euclidean": f.EUCLIDEAN, "manhattan": f.MANHATTAN}
_KENDALL_COLUMN_LIMIT = 2000  # beyond it, sorting each pair of rows is cheaper than bit sets


@dataclass(frozen=True)
class Encoding:
    """A metric with the scaling learnt from one table. It applies to new rows too."""

    metric: Metric
    layout: Layout
    style: Style
    parameters: Doubles
    shift: Doubles | None = None
    scale: Doubles | None = None

    @property
    def _by_sorting(self) -> bool:
        return self.metric == "kendall" and self.layout.width > _KENDALL_COLUMN_LIMIT

    @property
    def scipy_metric(self) -> Metric:
        """What to give scipy, where there is no compiled formula."""
        return correlation.kendall_by_sorting if self._by_sorting else self.metric

    def formula(self, complete: bool) -> int | None:
        """Return the compiled formula, or None if scipy has to compute a matrix."""
        if not isinstance(self.metric, str) or self._by_sorting:
            return None
        if complete and self.metric in _COMPLETE_FORMULAS:
            return _COMPLETE_FORMULAS[self.metric]
        if self.style == "dist" and self.metric in _DIST_FORMULAS:
            return _DIST_FORMULAS[self.metric]
        return FORMULAS.get(self.metric)

    def points(self, table: Table) -> Doubles:
        """Return one row of features for each row of the table."""
        values, metric = table.values, self.metric
        if self.shift is not None and self.scale is not None:
            with np.errstate(invalid="ignore", over="ignore"):
                values = values - self.shift
                values /= self.scale
        if metric in ("euclidean", "manhattan", "gower", "maximum", "canberra", "minkowski"):
            return values
        if metric == "binary":
            return np.abs(np.sign(values))
        if callable(metric):
            return values
        if np.isnan(values).any():
            i, k = np.argwhere(np.isnan(values))[0]
            raise ValueError(
                f"Row {place(i, table.names)}, column {place(k, self.layout.labels)} is missing, "
                f"and the {metric} metric has no rule for that. Fill it in, drop the row, or use "
                "euclidean, manhattan or gower, which skip missing values."
            )
        if metric not in FORMULAS:
            return values
        flat = (values == (0 if metric == "cosine" else values[:, :1])).all(axis=1)
        if flat.any():
            raise ValueError(
                f"The {metric} distance is undefined for a row "
                f"{'of zeros' if metric == 'cosine' else 'whose values are all equal'}, as in row "
                f"{listing([place(i, table.names) for i in np.flatnonzero(flat)])}. "
                "Drop such rows, or choose another metric."
            )
        if metric == "kendall":
            return values if self._by_sorting else correlation.pair_bits(read_only(values))
        return correlation.unit_vectors(values, metric)


def read_only(array: Doubles) -> Doubles:
    """Return a view that cannot be written. numba compiles anew for each kind of array."""
    view = array.view()
    view.flags.writeable = False
    return view


_POWER_ONE, _POWER_TWO = read_only(np.array([1.0])), read_only(np.array([2.0]))


def learn(
    table: Table,
    metric: Metric,
    style: Style,
    stand: bool = False,
    weights: Weights | None = None,
    power: float = 2,
) -> Encoding:
    """Learn the scaling that `metric` and `stand` call for."""
    if metric == "gower":
        return _learn_gower(table, weights)
    if weights is not None:
        raise ValueError(
            f"weights apply to Gower's coefficient alone, and the metric is {metric}. "
            "Use the gower metric, or multiply the columns yourself."
        )
    parameters = _POWER_TWO if metric == "euclidean" else _POWER_ONE
    if metric == "minkowski":
        if not 0 < power < np.inf:
            raise ValueError(f"Minkowski's power p is {power}. It must be finite and above 0.")
        parameters = read_only(np.array([power], np.float64))
    scaling = _learn_standardising(table, metric, style) if stand else ()
    return Encoding(metric, table.layout, style, parameters, *scaling)


def _learn_standardising(table: Table, metric: Metric, style: Style) -> tuple[Doubles, Doubles]:
    values, labels = table.values, table.layout.labels
    shift, refined = column_means(values), style == "diana"
    with np.errstate(over="ignore"):
        deviations = np.abs(values - (column_means(values, refined) if refined else shift))
    _refuse_overflow(np.isinf(deviations).any(axis=0), labels)
    scale = column_means(deviations, refined)
    if (constant := scale == 0).any():
        columns = listing([place(k, labels) for k in np.flatnonzero(constant)])
        # R's diana divides 0 by 0 and then skips the column as missing; its daisy leaves zeros.
        skipped = style == "diana" and metric in _COMPLETE_FORMULAS
        if skipped and not (scale > 0).any():
            raise ValueError(
                f"Every column is constant ({columns}), so none can be standardised. "
                "Do not standardise, or add a column that varies."
            )
        effect = "is skipped, which stretches all distances" if skipped else "becomes zero"
        warn(f"Column {columns} is constant and cannot be standardised. As in R, it {effect}.")
        scale[constant] = np.nan if skipped else 1
    return shift, scale


def _refuse_overflow(overflows: np.ndarray, labels: Sequence[Any] | None) -> None:
    if overflows.any():
        raise ValueError(
            f"The range of column {place(int(np.argmax(overflows)), labels)} overflows double "
            "precision. Divide the column by a constant."
        )


def _learn_gower(table: Table, weights: Weights | None) -> Encoding:
    layout = table.layout
    shift = np.fmin.reduce(table.values)
    with np.errstate(over="ignore"):
        scale = np.fmax.reduce(table.values) - shift
    _refuse_overflow(np.isinf(scale), layout.labels)
    scale[scale == 0] = 1
    floors = np.full(layout.width, -np.inf)
    for k, column in layout.special.items():
        if column.kind in ("factor", "symm", "asymm", "logical"):
            shift[k], scale[k] = 0, 1
        if column.kind in ("asymm", "logical"):
            floors[k] = 0
    parameters = read_only(np.concatenate((weight_vector(weights, layout), floors)))
    return Encoding("gower", layout, "daisy", parameters, shift, scale)


def weight_vector(weights: Any, layout: Layout) -> Doubles:
    """Return one checked weight for each column."""
    vector = np.ones(layout.width)
    if hasattr(weights, "items"):  # a mapping or a Series
        for column, weight in weights.items():
            vector[layout.position(column, "weights")] = weight
    elif weights is not None:
        if np.size(weights) not in (1, layout.width):
            raise ValueError(
                f"Got {np.size(weights)} weights for {layout.width} columns. Give one for each."
            )
        vector[:] = weights
    if (bad := ~(vector >= 0) | np.isinf(vector)).any():
        k = int(np.argmax(bad))
        raise ValueError(
            f"Column {place(k, layout.labels)} has the weight {vector[k]:g}. "
            "Weights must be finite and not negative."
        )
    if not vector.any():
        raise ValueError("Every weight is 0, so nothing is compared. Give a column some weight.")
    return vector
