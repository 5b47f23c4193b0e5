"""R's column types, and how a pandas column of each becomes numbers."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pydiana._input.names import Names
from pydiana._runtime import Doubles, listing, place

KINDS = ("numeric", "factor", "ordered", "symm", "asymm", "logratio", "ordratio")
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


class Column(NamedTuple):
    kind: str  # one of KINDS, or "logical": 0/1 to a numeric metric and "asymm" to Gower
    levels: tuple[Any, ...] | None = None  # the categories, in the order of their codes
    text: bool = False  # whether it is a factor only because it holds text

    @property
    def is_interval(self) -> bool:
        """Whether R's ``daisy`` takes it without switching to Gower's coefficient."""
        return self.kind in ("numeric", "logratio")


NUMERIC = Column("numeric")
_CONTENTS = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "empty"), "number"),
    "boolean": "logical",
    "string": "text",
    "categorical": "category",
    "mixed-integer": "mixed",
    "datetime64": "datetime",
    "timedelta64": "timedelta",
}


def columns_of(frame: Any) -> list[Any]:
    """Return a DataFrame's columns, with pandas' own dtypes in place of Arrow's."""
    import pandas as pd

    def plain(series: Any) -> Any:
        if not isinstance(series.dtype, pd.ArrowDtype):
            return series
        return series.array.__arrow_array__().to_pandas().rename(series.name)

    return [plain(series) for _, series in frame.items()]


def content_of(cells: Any) -> str:
    """Say what a column holds: number, logical, text, category, mixed, date, datetime, ..."""
    import pandas as pd

    found = pd.api.types.infer_dtype(cells, skipna=True)
    return _CONTENTS.get(found, found)


def sorted_levels(levels: Iterable[Any]) -> list[Any]:
    """Put text in R's order, which ignores case."""
    return sorted(levels, key=lambda level: str(level).casefold())


def describe(series: Any, declared: str | None, label: str, names: Names) -> Column:
    """Decide a column's type and levels, as declared or else as its dtype suggests."""
    content = content_of(series)
    categorical, numeric = content == "category", content == "number"
    if not (declared or content in ("number", "category", "logical", "text")):
        if content == "mixed":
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
        kind = "numeric" if numeric else "logical" if content == "logical" else "factor"

    if kind in ("numeric", "logratio", "logical"):
        return Column(kind)
    if (numeric or content == "logical") and kind in ("symm", "asymm"):
        return Column(kind, (False, True) if content == "logical" else (0, 1))
    if kind == "ordratio" and categorical:
        return Column(kind, tuple(series.cat.remove_unused_categories().cat.categories.tolist()))
    if kind == "ordratio" or (kind == "ordered" and (numeric or content == "logical")):
        return Column(kind)

    codes, found = _codes(series)
    levels = found if categorical else sorted_levels(found)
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
    if text := not (declared or categorical):
        _refuse_stray_words(series, levels, label, names)
    return Column(kind, tuple(levels), text)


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


def to_numbers(series: Any, column: Column, label: str, names: Names) -> Doubles:
    """Return a column's numbers in their own units, or its codes, with NaN for missing values."""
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
    return _floats(series, label, names)
