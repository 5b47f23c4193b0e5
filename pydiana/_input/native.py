"""Other libraries' objects as the NumPy or pandas objects that hold the same."""

import sys
from typing import Any

import numpy as np

from pydiana._input.columns import sorted_levels
from pydiana._input.dissimilarity import Dissimilarity
from pydiana._runtime import Doubles, allocate
from pydiana._rvalues import (
    RValue,
    as_text,
    decode_frame,
    decode_matrix,
    decode_vector,
    is_r_object,
    metric_of,
    receive_from_r,
)


def is_pandas(data: Any, *kinds: str) -> bool:
    """Test for a pandas class without paying for the import."""
    pandas = sys.modules.get("pandas")
    return any(isinstance(data, getattr(pandas, kind, ())) for kind in kinds)


def is_sparse(data: Any) -> bool:
    """Test for scipy's sparse arrays and matrices without paying for the import."""
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(data))


def as_csr(data: Any) -> Any:
    """Return a CSR array of doubles whose cells are in order, and none of them 0."""
    from scipy.sparse import csr_array, csr_matrix

    if data.ndim != 2 or data.dtype.kind not in "biuf":
        raise ValueError(
            f"Sparse data must be a table of real numbers, but this has the shape {data.shape} "
            f"and the type {data.dtype}. Reshape or convert it."
        )
    rows = csr_array(data)
    if rows.indices.dtype != np.int32:  # which scikit-learn's trees need, and a matrix prefers
        rows = csr_array(csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape))
    if not rows.has_canonical_format or not rows.data.all():
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows.astype(np.float64, copy=False)


def as_dense(rows: Any) -> Doubles:
    n, p = rows.shape
    out = allocate(
        n * p,
        f"A dense copy of the {n:,} by {p:,} sparse table",
        "Reduce its columns, as with TruncatedSVD. Clustering needs no such copy with a built-in "
        "metric other than kendall, if a cosine or a correlation has unscaled, complete rows.",
    )
    return rows.toarray(out=out.reshape(n, p))


def as_native(data: Any, sparse: bool = False) -> Any:
    """Return an array, a DataFrame, a Series or a `Dissimilarity`, sharing memory if possible.

    A sparse table becomes dense, unless the caller can take it `sparse`.
    """
    if type(data) is np.ndarray and not data.dtype.names:
        return data
    if isinstance(data, Dissimilarity) or is_pandas(data, "DataFrame", "Series"):
        return data
    if is_r_object(data):  # np.asarray would transpose a data frame, and take NA for a number
        if (found := decode_data(value := receive_from_r(data))) is None:
            raise ValueError(
                f"This R object has {value.description}, but a data frame, a matrix, a vector or "
                "a dist object is needed. In R, pick out that part, or use as.data.frame(x)."
            )
        return found
    if is_sparse(data):
        return as_csr(data) if sparse else as_dense(as_csr(data))
    if hasattr(data, "to_pandas"):
        from_polars = type(data).__module__.startswith("polars")
        return _from_polars(data) if from_polars else as_native(data.to_pandas())
    if isinstance(data, np.ndarray) and data.dtype.names:
        import pandas as pd

        return pd.DataFrame({name: as_native(data[name]) for name in data.dtype.names})
    if isinstance(data, np.ndarray) and hasattr(data, "mask") and data.mask.any():
        # np.asarray would uncover the masked values.
        return np.asarray(
            np.ma.filled(data.astype(np.float64 if data.dtype.kind in "biuf" else object), np.nan)
        )
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError("The rows differ in length. Fill the gaps with NaN.") from error
    # Taken as objects, numbers that share a list with text stay numbers.
    return np.array(data, dtype=object) if array.dtype.kind in "SU" else array


def first_row_of(data: Any) -> int | None:
    """Return the number of an unnamed object's first row, or None if rows have only positions."""
    if isinstance(data, np.ndarray) or is_sparse(data):
        return None
    if isinstance(data, Dissimilarity):
        return data.first_row
    return 0 if is_pandas(data, "DataFrame", "Series") else 1 if is_r_object(data) else None


def decode_data(value: RValue) -> Any:
    """Return R's dist, data frame, matrix or vector as `as_native` does, or None for the rest."""
    numeric, dimensions = (
        value.kind in ("double", "integer", "logical"),
        value.attribute("dim").data,
    )
    if "dist" in value.classes and numeric:
        names, metric = as_text(value.attribute("Labels")), metric_of(value) or "unspecified"
        return Dissimilarity(value.floats(), names, metric, first_row=1)
    if "data.frame" in value.classes and value.kind == "list":
        return decode_frame(value)
    if numeric and len(dimensions) == 2:
        return decode_matrix(value)
    if (numeric or value.kind == "character") and not len(dimensions):
        return decode_vector(value)
    return None


def _from_polars(data: Any) -> Any:
    import pandas as pd

    frame = pd.DataFrame(data.to_pandas(date_as_object=True))
    for label, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype) and not column.dtype.ordered:
            # Polars lists categories as they first appeared, and their order can carry meaning.
            frame[label] = column.cat.reorder_categories(sorted_levels(column.cat.categories))
    return frame if hasattr(data, "columns") else frame.iloc[:, 0]
