"""Read an array or DataFrame as numbers: measurements as they are, categories as codes."""

import numbers
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity.columns import KINDS, Column, describe, to_numbers
from pydiana._dissimilarity.condensed import is_condensed_length
from pydiana._dissimilarity.formulas import Doubles
from pydiana._runtime.messages import counted, listing, place

Types = Mapping[str, Any]


@dataclass(frozen=True)
class Layout:
    """What a table's columns are, so that other rows can be read in the same way."""

    width: int
    labels: tuple[Any, ...] | None  # None for an array
    special: Mapping[int, Column]  # by position, the columns that are not plain numbers

    def position(self, column: Any, argument: str) -> int:
        """Find a column by its label or, failing that, by its position from 0."""
        if self.labels is not None and column in self.labels:
            if self.labels.count(column) > 1:
                raise ValueError(f"{argument} names {column!r}, which several columns are called.")
            return self.labels.index(column)
        if isinstance(column, numbers.Integral) and 0 <= int(column) < self.width:
            return int(column)
        known = f"0 to {self.width - 1}" if self.labels is None else listing(self.labels, 10)
        raise ValueError(f"{argument} names the column {column!r}, but the columns are {known}.")


class Table(NamedTuple):
    values: Doubles  # may be the caller's own array: never write to it
    names: tuple[str, ...] | None
    layout: Layout


def is_pandas(data: Any, kind: str) -> bool:
    """Test for a pandas class without paying for the import."""
    return "pandas" in sys.modules and isinstance(data, getattr(sys.modules["pandas"], kind, ()))


def index_names(index: Any) -> tuple[str, ...] | None:
    """Return an index as names. Counting from 0 is no naming, like R's automatic row names."""
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return None
    return tuple(map(str, index.tolist()))


def as_table(data: Any, types: Types | None = None) -> Table:
    """Read a table of at least two rows, and learn its layout."""
    if isinstance(data, Table):
        return data
    data = _two_dimensional(data)
    n, p = data.shape
    if n < 2:
        raise ValueError(f"The data has {counted(n, 'row')}, but at least 2 rows are needed.")
    if p == 0:
        raise ValueError(f"The data has {n} rows but no columns. Give it at least one.")
    is_frame = not isinstance(data, np.ndarray)
    names = index_names(data.index) if is_frame else None
    layout = Layout(p, tuple(data.columns.tolist()) if is_frame else None, {})
    declared = _declared_kinds(types or {}, layout)
    if not declared and _all_numbers(data):
        return _checked(data, layout, names)
    columns = _columns(data)
    special = {
        k: describe(series, declared.get(k), place(k, layout.labels), names)
        for k, series in enumerate(columns)
        if k in declared or series.dtype.kind not in "iuf"
    }
    return _converted(columns, Layout(p, layout.labels, special), names)


def as_table_like(data: Any, layout: Layout) -> Table:
    """Read other rows in a known layout. A DataFrame's columns are matched by label."""
    data, names = _two_dimensional(data), None
    if not isinstance(data, np.ndarray):
        names, labels = index_names(data.index), tuple(data.columns.tolist())
        if layout.labels not in (None, labels):
            expected = layout.labels or ()
            lacking = [label for label in expected if label not in labels]
            extra = [label for label in labels if label not in expected]
            if lacking or extra:
                raise ValueError(
                    f"The new rows lack the columns [{listing(lacking)}] and add "
                    f"[{listing(extra)}]. Give them the columns of the fitted data."
                )
            data = data[list(expected)]
    if data.shape[1] != layout.width:
        raise ValueError(
            f"The new rows have {data.shape[1]} columns, but the fitted data had {layout.width}."
        )
    if not layout.special and _all_numbers(data):
        return _checked(data, layout, names)
    return _converted(_columns(data), layout, names)


def _as_frame(data: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(data)


def _two_dimensional(data: Any) -> Any:
    """Return a numeric matrix or a DataFrame."""
    if not isinstance(data, np.ndarray):
        if is_pandas(data, "DataFrame"):
            return data
        if is_pandas(data, "Series"):
            return data.to_frame()
        if hasattr(data, "toarray"):
            raise ValueError("Sparse data is not supported. Make it dense with .toarray().")
        if hasattr(data, "to_pandas"):
            return _two_dimensional(data.to_pandas())
    elif hasattr(data, "mask"):  # np.asarray would uncover the masked values
        data = np.ma.filled(data.astype(np.float64), np.nan)
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError("The rows differ in length. Fill the gaps with NaN.") from error
    if array.ndim == 1:
        if array.size > 1 and is_condensed_length(array.size):
            raise ValueError(
                f"A vector of {array.size:,} values could be one column of data or condensed "
                "distances. For data pass x.reshape(-1, 1); for distances, metric='precomputed'."
            )
        array = array[:, None]
    if array.ndim != 2:
        given = type(data).__name__ if array.ndim == 0 else f"array of shape {array.shape}"
        raise ValueError(
            f"The data must be a table of rows and columns, but this is a {given}. "
            "Pass an array or a DataFrame; pydiana.read_table reads one from a file."
        )
    if array.dtype.kind in "biuf":
        return array
    # Taken as objects, numbers that share a row with text stay numbers.
    return _as_frame(np.array(data, dtype=object).reshape(array.shape)).infer_objects()


def _declared_kinds(types: Types, layout: Layout) -> dict[int, str]:
    declared: dict[int, str] = {}
    for kind, columns in types.items():
        if kind not in KINDS:
            raise ValueError(
                f"Unknown column type {kind!r}. types maps one of {', '.join(KINDS)} to columns, "
                "as in {'asymm': ['a', 'b']}."
            )
        for column in [columns] if isinstance(columns, str | numbers.Integral) else columns:
            if declared.setdefault(k := layout.position(column, "types"), kind) != kind:
                raise ValueError(f"Column {column!r} is both {declared[k]} and {kind}. Choose one.")
    return declared


def _all_numbers(data: Any) -> bool:
    return isinstance(data, np.ndarray) or all(dtype.kind in "iuf" for dtype in data.dtypes.values)


def _columns(data: Any) -> list[Any]:
    frame = _as_frame(data) if isinstance(data, np.ndarray) else data
    return [series for _, series in frame.items()]


def _converted(columns: list[Any], layout: Layout, names: tuple[str, ...] | None) -> Table:
    values = np.empty((len(columns[0]), len(columns)))
    for k, series in enumerate(columns):
        column = layout.special.get(k, Column("numeric"))
        values[:, k] = to_numbers(series, column, place(k, layout.labels), names)
    return _checked(values, layout, names)


def _checked(data: Any, layout: Layout, names: tuple[str, ...] | None) -> Table:
    if not isinstance(data, np.ndarray):
        data = data.to_numpy(dtype=np.float64, na_value=np.nan)
    values = np.ascontiguousarray(data, dtype=np.float64)
    if np.isinf(values).any():
        i, k = np.argwhere(np.isinf(values))[0]
        raise ValueError(
            f"Row {place(i, names)}, column {place(k, layout.labels)} is {values[i, k]}. "
            "Replace it with a finite value, or mark it as missing."
        )
    return Table(values, names, layout)
