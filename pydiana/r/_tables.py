"""Data frames and matrices, to and from R's layout."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pydiana._dissimilarity.table import index_names
from pydiana._runtime.messages import warn
from pydiana.r._values import NA_INTEGER, NULL, RValue, doubles, integers, logicals, strings

if TYPE_CHECKING:
    import pandas as pd


def unique_names(names: Iterable[str]) -> list[str]:
    """Tell repeated names apart as R's ``make.unique`` does: a, a.1, a.2."""
    result = list(names)
    taken = set(result)
    if len(taken) == len(result):
        return result
    counts: dict[str, int] = {}
    for position, name in enumerate(result):
        if name not in counts:
            counts[name] = 0
            continue
        while result[position] in taken:
            counts[name] += 1
            result[position] = f"{name}.{counts[name]}"
        taken.add(result[position])
    return result


def labels(value: RValue) -> list[str] | None:
    """Return R's labels as text. R allows numbers and factors there too."""
    if not value:
        return None
    if "factor" in value.classes:
        levels = value.attribute("levels").data
        return ["NA" if code < 1 else str(levels[code - 1]) for code in value.data]
    if value.kind == "character":
        return ["NA" if text is None else text for text in value.data]
    return ["NA" if np.isnan(number) else f"{number:.15g}" for number in value.floats().tolist()]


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
    columns = [_encode_column(column, text_as_factors) for _, column in frame.items()]
    return RValue("list", columns).having(
        {
            "names": strings(map(str, frame.columns)),
            "class": strings(["data.frame"]),
            "row.names": row_names,
        }
    )


def _encode_column(column: "pd.Series", text_as_factors: bool) -> RValue:
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.array.codes.astype(np.int32)
        return integers(np.where(codes < 0, NA_INTEGER, codes + 1)).having(
            {
                "levels": strings(unique_names(map(str, column.dtype.categories.tolist()))),
                "class": strings(["ordered", "factor"] if column.dtype.ordered else ["factor"]),
            }
        )
    holds = pd.api.types.infer_dtype(column)
    if holds == "boolean":
        return logicals(column.astype("boolean").to_numpy(np.int32, na_value=NA_INTEGER))
    if holds in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        return doubles(column.to_numpy(np.float64, na_value=np.nan))
    if holds in ("datetime64", "datetime", "date"):
        seconds = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        if holds == "date":
            return doubles(seconds / 86400).having({"class": strings(["Date"])})
        return doubles(seconds).having(
            {"class": strings(["POSIXct", "POSIXt"]), "tzone": strings(["UTC"])}
        )
    if holds == "timedelta64":
        return doubles(column.dt.total_seconds()).having(
            {"class": strings(["difftime"]), "units": strings(["secs"])}
        )
    if holds not in ("string", "mixed", "mixed-integer"):
        raise ValueError(
            f"Column {column.name!r} holds {holds} values, which have no counterpart here. "
            "Convert it to numbers or text."
        )
    if text_as_factors:
        return _encode_column(column.astype("category"), False)
    cells = column.to_numpy(object, na_value=None).tolist()
    return strings(None if cell is None else str(cell) for cell in cells)


def decode_matrix(value: RValue) -> "pd.DataFrame":
    import pandas as pd

    shape = tuple(value.attribute("dim").data)
    rows, columns = value.attribute("dimnames").data or (NULL, NULL)
    frame = pd.DataFrame(
        value.floats().reshape(shape, order="F"), labels(rows), labels(columns), copy=False
    )
    if value.kind == "logical":
        return frame.astype("boolean" if (value.data == NA_INTEGER).any() else bool)
    return frame


def decode_frame(value: RValue) -> "pd.DataFrame":
    import pandas as pd

    row_names = value.attribute("row.names")
    numbers = row_names.data if row_names.kind == "integer" else None
    if numbers is not None and len(numbers) == 2 and numbers[0] == NA_INTEGER:
        index = pd.RangeIndex(abs(int(numbers[1])))
    elif numbers is not None and np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        index = pd.RangeIndex(len(numbers))
    else:
        index = pd.Index(labels(row_names) or [])
    names, columns = [], []
    for name, column in zip(labels(value.attribute("names")) or [], value.data, strict=True):
        shape = column.attribute("dim").data
        if len(shape) == 2 and column.kind in ("double", "integer", "logical"):
            # scale() leaves a matrix in a column. R's as.matrix spreads it out like this.
            for part, cells in decode_matrix(column).items():
                suffix = part + 1 if isinstance(part, int) else part
                names.append(name if shape[1] == 1 else f"{name}.{suffix}")
                columns.append(cells.array)
        else:
            names.append(name)
            columns.append(_decode_column(name, column))
    frame = pd.DataFrame(dict(enumerate(columns)), index=index, copy=False)
    frame.columns = pd.Index(names)
    return frame


def _decode_column(name: str, value: RValue) -> Any:
    import pandas as pd

    classes = value.classes
    if value.kind == "character":
        return pd.Index(value.data).array
    if value.kind not in ("double", "integer", "logical"):
        raise ValueError(
            f"Column {name!r} has R's type {value.kind!r}, not one plain value in each row. "
            "Drop or flatten it in R."
        )
    if "factor" in classes:
        codes = np.where(value.data == NA_INTEGER, 0, value.data) - 1
        levels = labels(value.attribute("levels"))
        return pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        microseconds = value.floats() * (86400e6 if "Date" in classes else 1e6)
        return np.round(microseconds).astype("datetime64[us]")
    if "integer64" in classes:  # bit64 keeps 64-bit integers in the bytes of doubles
        whole = value.data.view(np.int64)
        return pd.arrays.IntegerArray(whole, whole == np.iinfo(np.int64).min)
    if value.kind == "double":
        return value.floats()
    missing = value.data == NA_INTEGER
    if value.kind == "logical":
        truth = value.data != 0
        return pd.arrays.BooleanArray(truth, missing) if missing.any() else truth
    return value.floats() if missing.any() else value.data.astype(np.int64)
