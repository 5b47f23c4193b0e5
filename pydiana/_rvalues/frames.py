"""R's data frames, matrices and vectors as pandas objects."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pydiana._rvalues.value import NA_INTEGER, NULL, RValue

if TYPE_CHECKING:
    import pandas as pd


def as_text(value: RValue) -> list[str] | None:
    """Return R's labels as text. R allows numbers and factors there too."""
    if not value:
        return None
    if "factor" in value.classes:
        levels = value.attribute("levels").data
        return ["NA" if code < 1 else str(levels[code - 1]) for code in value.data]
    if value.kind == "character":
        return ["NA" if text is None else text for text in value.data]
    spell = _double_as_text if value.kind == "double" else "{:.0f}".format
    return ["NA" if np.isnan(number) else spell(number) for number in value.floats().tolist()]


def _double_as_text(number: float) -> str:
    """Write 15 significant digits as R does: in scientific notation only if that is shorter."""
    if np.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    mantissa, exponent = f"{number + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").removesuffix(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{number + 0.0:.{decimals}f}", f"{mantissa}e{exponent}", key=len)


def decode_matrix(value: RValue) -> "pd.DataFrame":
    import pandas as pd

    shape = tuple(value.attribute("dim").data)
    rows, columns = value.attribute("dimnames").data or (NULL, NULL)
    frame = pd.DataFrame(
        value.floats().reshape(shape, order="F"), as_text(rows), as_text(columns), copy=False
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
        index = pd.Index(as_text(row_names) or [])
    names, columns = [], []
    for name, column in zip(as_text(value.attribute("names")) or [], value.data, strict=True):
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
        levels = as_text(value.attribute("levels"))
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


def decode_vector(value: RValue) -> "pd.Series":
    import pandas as pd

    return pd.Series(_decode_column("", value), as_text(value.attribute("names")))
