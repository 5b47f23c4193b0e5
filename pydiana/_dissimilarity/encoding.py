"""`Encoding`: how a table's rows become the features that a formula compares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.measure import CORRELATIONS, Measure
from pydiana._dissimilarity.platforms import PLATFORMS, Arithmetic
from pydiana._dissimilarity.row_features import BIT_SETS_UP_TO, row_features
from pydiana._dissimilarity.scaling import Scaling
from pydiana._dissimilarity.sparse_rows import (
    correlation_cells,
    source_of_cells,
    with_cells,
)
from pydiana._input import Schema, Table, extremes, gaps_in, rows_with_gaps
from pydiana._runtime import Doubles, Mask, elementwise, listing, place, read_only

Style = Literal["diana", "daisy", "dist"]  # R's three functions differ in the last bit

_FORMULAS = {
    "euclidean": f.DAISY_EUCLIDEAN,
    "manhattan": f.DAISY_MANHATTAN,
    "gower": f.GOWER,
    "maximum": f.MAXIMUM,
    "canberra": f.CANBERRA,
    "binary": f.BINARY,
    "jaccard": f.BINARY,
    "minkowski": f.MINKOWSKI,
    "bray": f.BRAY,
    "ruzicka": f.RUZICKA,
    "cosine": f.ANGLE,
}
_DIST_FORMULAS = {"euclidean": f.DIST_EUCLIDEAN, "manhattan": f.DIST_MANHATTAN}
COMPLETE_FORMULAS = {"euclidean": f.EUCLIDEAN, "manhattan": f.MANHATTAN}
_EXACT_RANK_SUMS_UP_TO = 200_000  # columns
_NEEDS_ABUNDANCES = (
    "but the {} metric compares abundances, which are not negative. Leave out any scaling other "
    "than minmax, or choose another metric."
)
_TWO_JACCARDS = (
    "and on values other than 0 and 1 jaccard has two meanings. Use the binary metric for "
    "presence and absence, as R's dist and scipy do, or ruzicka for abundances, as vegan does."
)


@dataclass(frozen=True)
class Encoding:
    """A metric with the scaling learnt from one table. It applies to new rows too."""

    measure: Measure  # with its metric settled, and a weight for each column or none
    schema: Schema
    style: Style
    parameters: Doubles
    steps: Mapping[int, Doubles]  # for each column of ranked numbers: its values, ascending
    scaling: Scaling | None = None
    caution: str | None = None  # what a user who chose this should be told
    sparse: bool = False  # whether the rows are mostly zeros, which the distances then skip
    rounded: bool = False  # whether those distances may differ from R's by rounding

    @property
    def metric(self) -> Any:
        return self.measure.metric

    @property
    def arithmetic(self) -> Arithmetic:
        return PLATFORMS[self.measure.platform]

    def formula(self, complete: bool) -> int | None:
        """Return the compiled formula, or None if scipy has to compute a matrix."""
        metric = self.measure.metric
        if not isinstance(metric, str):
            return None
        if complete and metric == "euclidean" and self.arithmetic.fused:
            return f.FUSED_EUCLIDEAN
        if complete and metric in COMPLETE_FORMULAS:
            return COMPLETE_FORMULAS[metric]
        if metric in CORRELATIONS:
            return f.ready(
                _correlation_formula(metric, self.schema.width, complete), self.parameters
            )
        if self.style == "dist" and metric in _DIST_FORMULAS:
            return _DIST_FORMULAS[metric]
        return _FORMULAS.get(metric)

    def scaled(self, table: Table) -> Doubles:
        """Return the table's columns as the metric sees them."""
        values = by_type(table.dense(), self.steps)
        return values if self.scaling is None else self.scaling.apply(values)

    def scaled_cells(self, table: Table) -> tuple[Any, Doubles]:
        """Return the same as a CSR array, and what each column holds where that has no cell."""
        rows = table.sparse().values
        if self.scaling is None:
            return rows, np.zeros(self.schema.width)
        rows, bases = self.scaling.apply_to_cells(rows)
        if self.metric == "gower":  # as `predict` clips dense rows; fitted ones lie within
            return with_cells(rows, rows.data.clip(0, 1)), bases.clip(0, 1)
        return rows, bases

    @property
    def skips_missing(self) -> bool:
        """Whether a missing value leaves a row with distances. A function decides for itself."""
        return self.metric != "cosine" and (
            callable(self.metric) or self.formula(False) is not None
        )

    def undefined(self, values: Any) -> Mask:
        """Mark the scaled rows, dense or sparse, that the metric cannot take."""
        marked = np.zeros(values.shape[0], bool) if self.skips_missing else rows_with_gaps(values)
        if self.metric == "cosine" or self.metric in CORRELATIONS:
            low, high = extremes(values, 1)
            marked |= ~(low < high) & ((low == 0) | (self.metric != "cosine"))
        return marked

    def source(self, table: Table) -> f.Source:
        """Return the source of the distances among a table's rows, if the metric has a formula."""
        if not self.sparse or (self.metric in CORRELATIONS and table.has_gaps):
            points = self.points(table)
            formula = self.formula(complete=not np.isnan(points).any())
            return f.Source(formula or 0, read_only(points), self.parameters, f.NOTHING)
        rows, bases = self.scaled_cells(table)
        self.refuse_unfit_cells(table, rows, bases)
        self._refuse_undefined(table, rows)
        formula = self.formula(not (np.isnan(rows.data).any() or np.isnan(bases).any())) or 0
        if self.metric in CORRELATIONS:
            rows = correlation_cells(rows, self.metric, self.arithmetic.bits)
            bases = np.zeros(rows.shape[1])
        return source_of_cells(rows, bases, formula, self.parameters, self.rounded)

    def refuse_unfit_cells(self, table: Table, rows: Any, bases: Doubles) -> None:
        """Raise the error of `points` for the first of the `scaled_cells` that would get one."""
        unfit_bases = _refused(bases, self.metric)
        changes = _refused(rows.data, self.metric) * 1 - unfit_bases[rows.indices]
        if (unfit := with_cells(rows, changes).sum(axis=1) + unfit_bases.sum() > 0).any():
            self.points(table.take_rows(np.flatnonzero(unfit)[:1]))

    def points(self, table: Table) -> Doubles:
        """Return one row of features for each row of the table."""
        table = table.dense()
        values, metric = self.scaled(table), self.metric
        if metric in ("euclidean", "manhattan", "gower", "maximum", "canberra", "minkowski"):
            return values
        if metric in ("bray", "ruzicka"):
            _refuse_cells(table, values, _refused(values, metric), _NEEDS_ABUNDANCES.format(metric))
        if metric == "jaccard":
            _refuse_cells(table, values, _refused(values, metric), _TWO_JACCARDS)
        if metric in ("binary", "jaccard"):
            return np.abs(np.sign(values))
        self._refuse_undefined(table, values)
        by_shape = metric == "cosine" or metric in CORRELATIONS
        return row_features(values, metric, self.arithmetic.bits) if by_shape else values

    def _refuse_undefined(self, table: Table, values: Any) -> None:
        if not (undefined := self.undefined(values)).any():
            return
        if not self.skips_missing and rows_with_gaps(values).any():
            i, k = np.transpose(gaps_in(values).nonzero())[0]
            raise ValueError(
                f"Row {place(i, table.names)}, column {place(k, self.schema.labels)} is missing, "
                f"and the {self.metric} metric has no rule for that. Fill it in, drop the row, or "
                "use euclidean, manhattan, gower or a correlation, which skip missing values."
            )
        raise ValueError(
            f"The {self.metric} distance is undefined for a row "
            f"{'of zeros' if self.metric == 'cosine' else 'whose values are all equal'}, as in row "
            f"{listing([place(i, table.names) for i in np.flatnonzero(undefined)])}. "
            "Drop such rows, or choose another metric."
        )


def _refused(values: Doubles, metric: Any) -> Mask:
    if metric == "jaccard":
        return np.abs(values * (values - 1)) > 0
    return (values < 0) & (metric in ("bray", "ruzicka"))


def _refuse_cells(table: Table, values: Doubles, refused: Mask, reason: str) -> None:
    if refused.any():
        i, k = np.argwhere(refused)[0]
        scaled = "" if values[i, k] == table.values[i, k] else " once scaled"
        raise ValueError(
            f"Row {place(i, table.names)}, column {table.schema.named([k])} is "
            f"{values[i, k]:g}{scaled}, {reason}"
        )


def _correlation_formula(metric: str, width: int, complete: bool) -> int:
    if metric == "kendall" and width > BIT_SETS_UP_TO:
        return f.WIDE_KENDALL if complete else f.PAIRWISE_WIDE_KENDALL
    if metric == "kendall":
        return f.KENDALL if complete else f.PAIRWISE_KENDALL
    if not complete:
        return f.PAIRWISE_SPEARMAN if metric == "spearman" else f.PAIRWISE_PEARSON
    return f.SPEARMAN if metric == "spearman" and width <= _EXACT_RANK_SUMS_UP_TO else f.PEARSON


def to_15_digits(values: Doubles) -> Doubles:
    """R ranks numbers by their printed form."""
    distinct, inverse = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.15g}") for value in distinct.tolist()])[inverse]


def by_type(table: Table, steps: Mapping[int, Doubles]) -> Doubles:
    """Replace ranked numbers with their ranks, and ratios with their logarithms."""
    ratios = [k for k, column in table.schema.special.items() if column.kind == "logratio"]
    values = table.values.copy() if ratios or steps else table.values
    for k, known in steps.items():
        if known.size:
            ranks = np.interp(to_15_digits(values[:, k]), known, np.arange(known.size))
            values[:, k] = np.where(np.isnan(values[:, k]), np.nan, ranks)
    for k in ratios:
        if (values[:, k] <= 0).any():
            i = int(np.argmax(values[:, k] <= 0))
            raise ValueError(
                f"Row {place(i, table.names)}, column {table.schema.named([k])} is "
                f"{values[i, k]:g}, which has no logarithm. A logratio column must be positive; "
                "shift it, or use ordratio."
            )
        values[:, k] = elementwise("log10", values[:, k])
    return values
