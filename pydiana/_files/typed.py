"""Formats whose columns have types already: from bytes to a grid."""

import io
import math

import numpy as np
import pandas as pd
import pyarrow as pa

from pydiana._files import source
from pydiana._files.grid import Grid
from pydiana._input import index_names


def grid_of(frame: pd.DataFrame, file_format: str) -> Grid:
    source.check_size(frame.shape[1], source.MAX_COLUMNS, "columns")
    unnamed = isinstance(frame.columns, pd.RangeIndex)
    headings = ["" if unnamed else str(heading) for heading in frame.columns]
    names = list(index_names(frame.index) or ()) or None
    columns = [_column(column) for _, column in frame.items()]
    return Grid(headings, columns, names=names, facts={"format": file_format})


def _column(column: pd.Series) -> object:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    holds = pd.api.types.infer_dtype(column)
    if holds in ("string", "empty"):  # text may be numbers that one stray word spoiled
        return pa.array(column, pa.string(), from_pandas=True).fill_null("")
    if holds == "boolean":
        return column.astype("boolean").array
    if holds in ("integer", "floating", "mixed-integer-float", "decimal"):
        return column.to_numpy(np.float64, na_value=np.nan)
    return column.array


def read_parquet(data: bytes) -> Grid:
    import pyarrow.parquet

    with source.parsing("a Parquet file"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        layout = file.metadata
        source.check_size(layout.num_rows * layout.num_columns, source.MAX_CELLS, "cells")
        unpacked = sum(layout.row_group(i).total_byte_size for i in range(layout.num_row_groups))
        source.check_size(unpacked, source.MAX_BYTES, "bytes")
        frame = file.read().to_pandas(split_blocks=True)
    return grid_of(frame, "Parquet")


def read_npy(data: bytes) -> np.ndarray:
    stream, npy = io.BytesIO(data), np.lib.format
    with source.parsing("a .npy file"):
        old = npy.read_magic(stream) == (1, 0)
        shape, fortran, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
            stream
        )
    if dtype.hasobject:
        raise ValueError("It holds pickled Python objects, which are never loaded. Save numbers.")
    if len(shape) not in (1, 2) or (dtype.kind not in "biufU" and not dtype.names):
        raise ValueError(
            f"It holds an array of {dtype} with shape {shape}. Save a matrix of real numbers."
        )
    with source.parsing("a .npy file"):
        # np.load would first allocate whatever size the header claims.
        flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    array = flat.reshape(shape, order="F" if fortran else "C")
    return array.astype(dtype.newbyteorder("="), copy=False)
