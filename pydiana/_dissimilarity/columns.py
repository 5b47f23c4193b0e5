"""R's column types, and how a pandas column of each becomes numbers."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity.formulas import Doubles
from pydiana._runtime.messages import listing, place

KINDS = ("numeric", "factor", "ordered", "symm", "asymm", "logratio", "ordratio")
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
Names = Sequence[str] | None


class Column(NamedTuple):
    kind: str  # one of KINDS, or "logical": 0/1 to a numeric metric and "asymm" to Gower
    levels: tuple[Any, ...] | None = None  # the categories, in the order of their codes
    steps: Doubles | None = None  # for ranked numbers: the distinct values, ascending


def describe(series: Any, declared: str | None, label: str, names: Names) -> Column:
    """Decide a column's type and levels, as declared or else as its dtype suggests."""
    import pandas as pd

    categorical = isinstance(series.dtype, pd.CategoricalDtype)
    content = "categorical" if categorical else pd.api.types.infer_dtype(series, skipna=True)
    numeric = content in ("integer", "floating", "mixed-integer-float", "decimal", "empty")
    if not (numeric or declared or content in ("categorical", "boolean", "string")):
        if content.startswith("mixed"):
            _floats(series, label, names)
        raise ValueError(
            f"Column {label} holds {content} values, which have no distance. "
            "Convert them to numbers or categories, or leave the column out."
        )
    if declared:
        kind = declared
    elif categorical:
        kind = "ordered" if series.dtype.ordered else "factor"
    else:
        kind = "numeric" if numeric else "logical" if content == "boolean" else "factor"

    if kind in ("numeric", "logratio", "logical"):
        return Column(kind)
    if (numeric or content == "boolean") and kind in ("symm", "asymm"):
        return Column(kind, (False, True) if content == "boolean" else (0, 1))
    if kind == "ordratio" and categorical:
        return Column(kind, tuple(series.cat.remove_unused_categories().cat.categories.tolist()))
    if kind == "ordratio" or (kind == "ordered" and (numeric or content == "boolean")):
        steps = np.unique(_to_15_digits(_floats(series, label, names)))
        return Column(kind, steps=steps[np.isfinite(steps)])

    codes, found = _codes(series)
    levels = found if categorical else sorted(found, key=lambda level: str(level).casefold())
    if kind in ("symm", "asymm") and len(levels) > 2:
        used = [found[code] for code in np.unique(codes[codes >= 0])]
        if len(used) > 2:
            raise ValueError(
                f"Column {label} is declared {kind}, but has {len(used)} values: "
                f"{listing(used)}. A binary column has two; declare it a factor."
            )
        absent = levels[:1] if len(used) == 1 else []
        levels = [level for level in levels if level in used or level in absent]
    if kind == "ordered" and not categorical and len(levels) > 2:
        raise ValueError(
            f"Column {label} is declared ordered, but its text ({listing(levels)}) has no order. "
            "Give one with pd.Categorical(values, categories=[...], ordered=True), or --levels."
        )
    if not (declared or categorical):
        _refuse_stray_words(series, levels, label, names)
    return Column(kind, tuple(levels))


def _codes(series: Any) -> tuple[np.ndarray, list[Any]]:
    """Return each cell's position, or -1 if it is missing, in a list of distinct values."""
    cells = series.array
    codes, found = (cells.codes, cells.categories) if hasattr(cells, "codes") else cells.factorize()
    return codes, found.tolist()


def _refuse_stray_words(series: Any, levels: list[str], label: str, names: Names) -> None:
    """One word makes pandas read a column of measurements as text."""
    words = sum(not _NUMBER.fullmatch(level) for level in levels)
    if 0 < 5 * words <= len(levels) - words:
        _floats(series, label, names)


def _floats(series: Any, label: str, names: Names) -> Doubles:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return np.asarray(series.values, np.float64)
    if series.dtype.kind in "biuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    values = np.full(len(series), np.nan)
    cells = series.tolist()
    for i in np.flatnonzero(series.notna()).tolist():
        try:
            values[i] = float(cells[i])
        except (TypeError, ValueError):
            raise ValueError(
                f"Row {place(i, names)}, column {label} holds {cells[i]!r}, which is not a "
                "number. Correct it, mark it as missing, or declare the column a factor."
            ) from None
    return values


def _to_15_digits(values: Doubles) -> Doubles:
    """R ranks numbers by their printed form."""
    distinct, inverse = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.15g}") for value in distinct.tolist()])[inverse]


def to_numbers(series: Any, column: Column, label: str, names: Names) -> Doubles:
    """Return a column's numbers, with NaN for missing values."""
    if column.levels is not None:
        known = {level: code for code, level in enumerate(column.levels)}
        positions, found = _codes(series)
        codes = np.array([*(known.get(level, -1) for level in found), np.nan])[positions]
        # An unseen category keeps the code -1, which differs from every known one.
        if column.kind != "factor" and (codes == -1).any():
            i = int(np.argmax(codes == -1))
            raise ValueError(
                f"Row {place(i, names)}, column {label} holds {series.tolist()[i]!r}, but this "
                f"{column.kind} column has the values {listing(column.levels)}. Use one of "
                "them, or mark the cell as missing."
            )
        return codes
    values = _floats(series, label, names)
    if column.steps is not None and column.steps.size:
        ranks = np.interp(_to_15_digits(values), column.steps, np.arange(column.steps.size))
        return np.where(np.isfinite(values), ranks, values)
    if column.kind == "logratio":
        if (values <= 0).any():
            i = int(np.argmax(values <= 0))
            raise ValueError(
                f"Row {place(i, names)}, column {label} is {values[i]:g}, which has no "
                "logarithm. A logratio column must be positive; shift it, or use ordratio."
            )
        # The C library's log10, which R calls: NumPy's own differs in the last bit.
        return np.array([math.log10(value) for value in values.tolist()])
    return values
