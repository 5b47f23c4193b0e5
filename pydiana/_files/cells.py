"""A table as it stands in its file, before any column is given a type or a role."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pydiana._files import content
from pydiana._files.labels_csv import name_in
from pydiana._files.options import Options
from pydiana._files.reading import Reading
from pydiana._input import columns_of, content_of, index_names

_UNTIDY = r"^[^!-&(-~]|[^ -~]|[^!-~]$"  # may have an escape, an outer space or an accent


def is_text(column: Any) -> bool:
    return isinstance(column, pa.Array | pa.ChunkedArray)


def as_written(column: Any) -> list[str]:
    """Return a column's cells as text, so that 007 and NA stay names."""
    if is_text(column):
        return column.to_pylist()
    return [
        "" if pd.isna(cell) else str(cell).removesuffix(".0" if type(cell) is float else "")
        for cell in column.tolist()
    ]


@dataclass
class Cells:
    """Columns under their headings, with the user's options and the record so far."""

    headings: list[str]  # "" where the file has none
    columns: list[Any]  # Arrow arrays of text, or NumPy or pandas arrays where the file has types
    options: Options
    reading: Reading
    records: Any  # each row's number among the file's records, from 0
    file_rows: Any = None  # as a spreadsheet numbers them
    names: tuple[str, ...] | None = None  # row names that the format itself holds

    @classmethod
    def of(cls, frame: pd.DataFrame, options: Options, reading: Reading) -> "Cells":
        content.check_size(frame.shape[1], content.MAX_COLUMNS, "columns")
        if frame.empty:
            raise ValueError("It has no rows or no columns. Save it again.")
        unnamed = isinstance(frame.columns, pd.RangeIndex)
        headings = ["" if unnamed else str(heading) for heading in frame.columns]
        columns = [_plain(column) for column in columns_of(frame)]
        records = np.arange(len(frame))
        return cls(headings, columns, options, reading, records, names=index_names(frame.index))

    @property
    def n(self) -> int:
        return len(self.records)

    def row(self, index: int) -> str:
        """Name a row so that the user can find it."""
        if self.file_rows is not None:
            return f"row {self.file_rows[index]}"
        return f"row {repr(self.names[index]) if self.names else index + self.options.command_line}"

    def texts(self, position: int) -> pd.Index:
        """Return a column as names, without a Python string for each if none needs tidying."""
        column = self.columns[position]
        if self.file_rows is None:
            return pd.Index(as_written(column))
        if pc.any(pc.match_substring_regex(column, _UNTIDY)).as_py():
            return pd.Index(list(map(name_in, column.to_pylist())))
        return pd.Index(column.to_pandas())


def _plain(column: pd.Series) -> Any:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    holds = content_of(column)
    if holds == "text":  # it may be numbers that one stray word spoiled
        return pa.array(column, pa.string(), from_pandas=True).fill_null("")
    if holds == "logical":
        return column.astype("boolean").array
    return column.to_numpy(np.float64, na_value=np.nan) if holds == "number" else column.array
