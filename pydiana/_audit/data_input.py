"""Read the data of an audit. A file and a table in memory get the same treatment."""

import hashlib
import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pydiana._audit.study import Study, Variable
from pydiana._dissimilarity import Measure, Weights, as_distances, weight_vector
from pydiana._files import Options, Reading, grid_of, interpret, load
from pydiana._input import Column, Dissimilarity, Types, as_table, index_names

MOST_ROWS = 100_000
IN_MEMORY = "Python"  # as a `Reading.format`
_GOWER_KINDS = {"factor": "factor", "symm": "factor", "asymm": "asymm", "logical": "asymm"}


class Loaded(NamedTuple):
    data: pd.DataFrame | Dissimilarity
    reading: Reading

    def column(self, heading: str) -> pd.Series | None:
        """Return the column with this heading, be it clustered or set aside."""
        frames = (self.data, self.reading.aside)
        holders = (f for f in frames if isinstance(f, pd.DataFrame) and heading in f)
        return next((frame[heading] for frame in holders), None)

    @property
    def names(self) -> tuple[str, ...] | None:
        data = self.data
        return data.names if isinstance(data, Dissimilarity) else index_names(data.index)


def load_data(data: Any, precomputed: bool, types: Types | None) -> Loaded:
    """Read a path or take a table, and set aside the columns that only identify rows."""
    if isinstance(data, str | os.PathLike):
        kind = "distances" if precomputed else None
        data = Loaded(*load(data, Options(kind=kind, types=types or {})))  # type: ignore[arg-type]
    elif not isinstance(data, Loaded):
        data = (
            _distances(data)
            if precomputed or isinstance(data, Dissimilarity)
            else _table(data, types)
        )
    if (n := data.reading.rows) > MOST_ROWS:
        raise ValueError(
            f"The data has {n:,} rows, but an audit, which fits hundreds of trees, takes at most "
            f"{MOST_ROWS:,}. Fit the stated settings with pydiana.diana, and compare its cut."
        )
    return data


def _distances(data: Any) -> Loaded:
    checked = as_distances(data, Measure("precomputed"))
    given = Dissimilarity(checked.condensed(), checked.names, checked.metric)
    digest = hashlib.sha256(given.values.data).hexdigest()
    facts: dict[str, Any] = {"format": IN_MEMORY, "kind": "distances", "rows": given.n}
    return Loaded(given, Reading(source="the data", sha256=digest, **facts))


def _table(data: Any, types: Types | None) -> Loaded:
    if not isinstance(data, pd.DataFrame):
        as_table(data)  # refuses what is no table
        data = data.to_pandas() if hasattr(data, "to_pandas") else data
    frame = pd.DataFrame(data).infer_objects()
    if 0 in frame.shape:
        as_table(frame)
    if index_names(frame.index) is None:
        frame = frame.reset_index(drop=True)
    grid = grid_of(frame, IN_MEMORY)
    by_heading = {
        kind: [str(c) if c in frame and grid.headings[0] else c for c in np.ravel(columns).tolist()]
        for kind, columns in (types or {}).items()
    }
    table = interpret(grid, Options(kind="data", types=by_heading))
    reading = Reading(
        source="the data",
        sha256=hashlib.sha256(pd.util.hash_pandas_object(frame).to_numpy().tobytes()).hexdigest(),
        kind="data",
        rows=len(frame),
        notes=tuple(grid.notes),
        warnings=tuple(grid.warnings),
        **grid.facts,
    )
    return Loaded(table, reading)


def make_study(loaded: Loaded, without: str | None, weights: Weights | None) -> Study:
    """Turn the data into numbers, less the column that holds the claim."""
    data, reading = loaded
    if isinstance(data, Dissimilarity):
        as_distances(data, Measure(weights=weights))
        return Study(data.n, data.names, dissimilarity=data)
    frame = data.drop(columns=[without], errors="ignore")
    types = {kind: [c for c in columns if c != without] for kind, columns in reading.types.items()}
    table = as_table(frame, types)
    values, special = table.values, table.schema.special
    if not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
        raise ValueError("All rows of the data are alike, so it has no clusters. Check the file.")
    if hasattr(weights, "items"):
        weights = {column: w for column, w in weights.items() if column != without}  # type: ignore[union-attr]
    by_column = weight_vector(weights, table.schema)
    variables = tuple(
        _variable(str(name), values[:, k], special.get(k, Column("numeric")), float(by_column[k]))
        for k, name in enumerate(frame.columns)
    )
    identifiers, n = _identifiers(loaded, without), len(frame)
    counted = {"row_numbers": Variable("row numbers", np.arange(1.0, n + 1))}
    has_row_numbers = "row_numbers" in identifiers
    return Study(n, table.names, variables, None, counted | identifiers, has_row_numbers)


def _variable(name: str, values: np.ndarray, column: Column, weight: float) -> Variable:
    kind = _GOWER_KINDS.get(column.kind, "ordered" if column.kind == "ordered" else "numeric")
    if column.levels is not None and column.kind == "factor" and _all_numbers(column.levels):
        known = np.append(np.array(column.levels, np.float64), np.nan)
        values = known[np.nan_to_num(values, nan=-1).astype(np.intp)]  # the numbers as they were
    elif column.kind in ("factor", "ordered"):
        values = values + 1
    return Variable(name, np.array(values), kind, weight)


def _all_numbers(levels: tuple[Any, ...]) -> bool:
    return all(isinstance(level, int | float) for level in levels)


def _identifiers(loaded: Loaded, without: str | None) -> dict[str, Variable]:
    """Return the columns that the reader kept out of the data and the authors may have left in."""
    found: dict[str, Variable] = {}
    reading = loaded.reading
    for heading, reason in reading.set_aside.items():
        if reason in ("row numbers", "identifiers") and heading != without:
            values = reading.aside[heading].to_numpy(np.float64)
            found.setdefault(reason.replace(" ", "_"), Variable(heading, values))
    if names := loaded.names:
        values = pd.to_numeric(pd.Series(names), errors="coerce").to_numpy(np.float64)
        if not np.isfinite(values).all():  # R ranks text
            values = np.unique([name.casefold() for name in names], return_inverse=True)[1] + 1.0
        if not np.array_equal(values, np.arange(1, len(names) + 1)):
            found["row_names"] = Variable("row names", values)
    return found
