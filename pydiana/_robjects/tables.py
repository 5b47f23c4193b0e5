"""Arrays and DataFrames in R's layout."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pydiana._input import columns_of, content_of, index_names, unique_names
from pydiana._runtime import warn
from pydiana._rvalues import NA_INTEGER, NULL, RValue, doubles, integers, logicals, strings

if TYPE_CHECKING:
    import pandas as pd


def encode_array(array: NDArray[Any]) -> RValue:
    value = logicals(array) if array.dtype == bool else doubles(array)
    return value.having({"dim": integers(array.shape) if array.ndim == 2 else NULL})


def encode_frame(frame: "pd.DataFrame", text_as_factors: bool) -> RValue:
    if (given := index_names(frame.index)) is None:
        row_names = integers([NA_INTEGER, -len(frame)] if len(frame) else [])  # R's "automatic"
    else:
        row_names = strings(unique_names(given))
        if row_names.data != list(given):
            warn("R forbids repeated row names, so the repeats are numbered: a, a.1, a.2.")
    columns = [_encode_column(column, text_as_factors) for column in columns_of(frame)]
    return RValue("list", columns).having(
        {
            "names": strings(map(str, frame.columns)),
            "class": strings(["data.frame"]),
            "row.names": row_names,
        }
    )


def _encode_column(column: "pd.Series", text_as_factors: bool) -> RValue:
    import pandas as pd

    holds = content_of(column)
    if holds == "category":
        codes = column.array.codes.astype(np.int32)
        return integers(np.where(codes < 0, NA_INTEGER, codes + 1)).having(
            {
                "levels": strings(unique_names(map(str, column.dtype.categories.tolist()))),
                "class": strings(["ordered", "factor"] if column.dtype.ordered else ["factor"]),
            }
        )
    if holds == "logical":
        return logicals(column.astype("boolean").to_numpy(np.int32, na_value=NA_INTEGER))
    if holds == "number":
        return doubles(column.to_numpy(np.float64, na_value=np.nan))
    if holds in ("datetime", "date"):
        seconds = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        if holds == "date":
            return doubles(seconds / 86400).having({"class": strings(["Date"])})
        return doubles(seconds).having(
            {"class": strings(["POSIXct", "POSIXt"]), "tzone": strings(["UTC"])}
        )
    if holds == "timedelta":
        return doubles(pd.to_timedelta(column).dt.total_seconds()).having(
            {"class": strings(["difftime"]), "units": strings(["secs"])}
        )
    if holds not in ("text", "mixed"):
        raise ValueError(
            f"Column {column.name!r} holds {holds} values, which have no counterpart here. "
            "Convert it to numbers or text."
        )
    if text_as_factors:
        return _encode_column(column.astype("category"), False)
    cells = column.to_numpy(object, na_value=None).tolist()
    return strings(None if cell is None else str(cell) for cell in cells)
