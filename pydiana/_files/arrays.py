"""Parquet and .npy files, whose columns have types already."""

import io
import math
from typing import Any

import numpy as np
import pyarrow as pa

from pydiana._files import content


def read_parquet(data: bytes) -> Any:
    import pyarrow.parquet

    with content.parsing("a Parquet file"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        layout = file.metadata
        content.check_size(layout.num_rows * layout.num_columns, content.MAX_CELLS, "cells")
        unpacked = sum(layout.row_group(i).total_byte_size for i in range(layout.num_row_groups))
        content.check_size(unpacked, content.MAX_BYTES, "bytes")
        return file.read().to_pandas(split_blocks=True)


def read_npy(data: bytes) -> np.ndarray:
    stream, npy = io.BytesIO(data), np.lib.format
    with content.parsing("a .npy file"):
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
    with content.parsing("a .npy file"):
        # np.load would first allocate whatever size the header claims.
        flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    array = flat.reshape(shape, order="F" if fortran else "C")
    return array.astype(dtype.newbyteorder("="), copy=False)
