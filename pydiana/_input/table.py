"""`Table`: measurements as they are and categories as codes, from any kind of table."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, SupportsInt

import numpy as np

from pydiana._input.columns import KINDS, NUMERIC, Column, columns_of, describe, to_numbers
from pydiana._input.dissimilarity import Dissimilarity, is_condensed_length
from pydiana._input.names import Names, index_names
from pydiana._input.native import as_csr, as_dense, as_native, first_row_of, is_pandas, is_sparse
from pydiana._runtime import Doubles, Indices, counted, listing, place

Types = Mapping[str, Any]


@dataclass(frozen=True)
class Schema:
    """What a table's columns are, so that other rows can be read in the same way."""

    width: int
    labels: tuple[Any, ...] | None  # None for an array
    special: Mapping[int, Column]  # by position, the columns that are not plain numbers
    declared: Mapping[int, str] = field(default_factory=dict)  # by position, what `types` said

    def column(self, k: int) -> Column:
        return self.special.get(k, NUMERIC)

    @cached_property
    def categories(self) -> dict[int, tuple[str, ...]]:
        """By position, the levels as text of each column that holds codes."""
        return {
            k: tuple(map(str, column.levels or (False, True)))
            for k, column in self.special.items()
            if column.levels or column.kind == "logical"
        }

    @cached_property
    def nominal(self) -> frozenset[int]:
        """Those of them whose levels have no order."""
        ordered = ("ordered", "ordratio")
        return frozenset(k for k in self.categories if self.special[k].kind not in ordered)

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """Each column's name as text."""
        return tuple(map(str, self.labels or (f"column {k}" for k in range(self.width))))

    @property
    def mixed(self) -> list[int]:
        """The positions of the columns that call for Gower's coefficient."""
        return [k for k, column in self.special.items() if not column.is_interval]

    def named(self, positions: Iterable[SupportsInt]) -> str:
        """List some columns for a message."""
        return listing([place(k, self.labels) for k in positions])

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
    """Validated data. Nothing that takes one looks at dtypes, headings or indexes again."""

    values: Any  # doubles, sparse only on request. They may be the caller's: never write to them
    names: Names
    schema: Schema
    first_row: int | None = None  # see `first_row_of`

    @property
    def n(self) -> int:
        return int(self.values.shape[0])

    @property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values.data if is_sparse(self.values) else self.values).any())

    def dense(self) -> "Table":
        return self._replace(values=as_dense(self.values)) if is_sparse(self.values) else self

    def sparse(self) -> "Table":
        return self if is_sparse(self.values) else self._replace(values=as_csr(self.values))

    def column(self, k: int) -> Doubles:
        return self.values[:, [k]].toarray()[:, 0] if is_sparse(self.values) else self.values[:, k]

    def take_rows(self, rows: Indices) -> "Table":
        """Return some rows, in that order. Unnamed ones keep their numbers as names."""
        first, listed = self.first_row or 0, rows.tolist()
        names = tuple(self.names[i] if self.names else str(first + i) for i in listed)
        return self._replace(values=self.values[rows], names=names)

    def take_columns(self, positions: Sequence[int]) -> "Table":
        old = self.schema
        labels = tuple(old.labels[k] if old.labels else k for k in positions)
        special = {at: old.special[k] for at, k in enumerate(positions) if k in old.special}
        declared = {at: old.declared[k] for at, k in enumerate(positions) if k in old.declared}
        values = np.ascontiguousarray(self.values[:, positions])
        return self._replace(values=values, schema=Schema(len(labels), labels, special, declared))


def as_input(
    data: Any, types: Types | None = None, precomputed: bool = False, sparse: bool = False
) -> Any:
    """Return the `Table` or `Dissimilarity` that an object holds.

    With `precomputed`, any other vector or matrix stays as it is, to be read in place. With
    `sparse`, a sparse table of plain numbers stays sparse.
    """
    if isinstance(data, Table):
        return data if sparse else data.dense()
    if precomputed and is_sparse(data):
        raise ValueError(
            "Dissimilarities cannot be sparse, as each absent one would count as 0. Pass the data "
            "and its metric; or, if they are 0, make the matrix dense with .toarray()."
        )
    native = as_native(data, sparse and not types)
    if isinstance(native, Dissimilarity) or precomputed:
        return native
    table = _two_dimensional(native, type(data).__name__)
    n, p = table.shape
    if n < 2:
        raise ValueError(f"The data has {counted(n, 'row')}, but at least 2 rows are needed.")
    if p == 0:
        raise ValueError(f"The data has {n} rows but no columns. Give it at least one.")
    is_frame = is_pandas(table, "DataFrame")
    names = index_names(table.index) if is_frame else None
    schema = Schema(p, tuple(table.columns.tolist()) if is_frame else None, {})
    declared = {} if types is None else _declared_kinds(types, schema)
    if declared or not _all_numbers(table):
        columns = _columns(table)
        special = {
            k: describe(series, declared.get(k), place(k, schema.labels), names)
            for k, series in enumerate(columns)
            if k in declared or series.dtype.kind not in "iuf"
        }
        schema = Schema(p, schema.labels, special, declared)
        table = _converted(columns, schema, names)
    return Table(_finite(table, schema, names), names, schema, first_row_of(data))


def as_table(data: Any, types: Types | None = None, sparse: bool = False) -> Table:
    """Read a table of at least two rows, where dissimilarities will not do."""
    if isinstance(table := as_input(data, types, sparse=sparse), Table):
        return table
    raise ValueError("The input is dissimilarities, which have no columns. Pass the table itself.")


def as_table_like(data: Any, schema: Schema) -> Table:
    """Read other rows in a known schema. Columns that have labels are matched by label."""
    table, names = _two_dimensional(as_native(data, not schema.special), type(data).__name__), None
    if is_pandas(table, "DataFrame"):
        names, labels = index_names(table.index), tuple(table.columns.tolist())
        if schema.labels not in (None, labels):
            expected = schema.labels or ()
            lacking = [label for label in expected if label not in labels]
            extra = [label for label in labels if label not in expected]
            if lacking or extra:
                raise ValueError(
                    f"The new rows lack the columns [{listing(lacking)}] and add "
                    f"[{listing(extra)}]. Give them the columns of the fitted data."
                )
            table = table[list(expected)]
    if table.shape[1] != schema.width:
        raise ValueError(
            f"The new rows have {table.shape[1]} columns, but the fitted data had {schema.width}."
        )
    if schema.special or not _all_numbers(table):
        table = _converted(_columns(table), schema, names)
    return Table(_finite(table, schema, names), names, schema, first_row_of(data))


def _as_frame(data: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(data)


def _two_dimensional(native: Any, given: str) -> Any:
    """Return a numeric matrix or a DataFrame."""
    if is_pandas(native, "DataFrame", "Series"):
        return native if native.ndim == 2 else native.to_frame()
    ndim = getattr(native, "ndim", 0)
    if ndim == 1 and native.size > 1 and is_condensed_length(native.size):
        raise ValueError(
            f"A vector of {native.size:,} values could be one column of data or condensed "
            "distances. For data pass x.reshape(-1, 1); for distances, metric='precomputed'."
        )
    if ndim not in (1, 2):
        given = f"array of shape {native.shape}" if ndim else given
        raise ValueError(
            f"The data must be a table of rows and columns, but this is a {given}. "
            "Pass an array or a DataFrame; pydiana.read_table reads one from a file."
        )
    matrix = native if ndim == 2 else native[:, None]
    return matrix if matrix.dtype.kind in "biuf" else _as_frame(matrix).infer_objects()


def _declared_kinds(types: Types, schema: Schema) -> dict[int, str]:
    if not isinstance(types, Mapping):
        raise ValueError(f"types is {types!r}. Give a mapping, as in {{'asymm': ['a', 'b']}}.")
    declared: dict[int, str] = {}
    for kind, columns in types.items():
        if kind not in KINDS:
            raise ValueError(
                f"Unknown column type {kind!r}. types maps one of {', '.join(KINDS)} to columns, "
                "as in {'asymm': ['a', 'b']}."
            )
        for column in [columns] if isinstance(columns, str | numbers.Number) else columns:
            if declared.setdefault(k := schema.position(column, "types"), kind) != kind:
                raise ValueError(f"Column {column!r} is both {declared[k]} and {kind}. Choose one.")
    return declared


def _all_numbers(data: Any) -> bool:
    return not is_pandas(data, "DataFrame") or all(
        dtype.kind in "iuf" for dtype in data.dtypes.values
    )


def _columns(data: Any) -> list[Any]:
    return columns_of(_as_frame(data) if isinstance(data, np.ndarray) else data)


def _converted(columns: list[Any], schema: Schema, names: Names) -> Doubles:
    values = np.empty((len(columns[0]), len(columns)))
    for k, series in enumerate(columns):
        values[:, k] = to_numbers(series, schema.column(k), place(k, schema.labels), names)
    return values


def _finite(data: Any, schema: Schema, names: Names) -> Doubles:
    if is_pandas(data, "DataFrame"):
        data = data.to_numpy(dtype=np.float64, na_value=np.nan)
    values: Any = data if is_sparse(data) else np.ascontiguousarray(data, dtype=np.float64)
    if np.isinf(values.data if is_sparse(data) else values).any():
        i, k = np.transpose((abs(values) == np.inf).nonzero())[0]
        raise ValueError(
            f"Row {place(i, names)}, column {place(k, schema.labels)} is {values[i, k]}. "
            "Replace it with a finite value, or mark it as missing."
        )
    return values
