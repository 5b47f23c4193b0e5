"""Values as R code. Users' text only ever appears as escaped strings."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pydiana._dissimilarity import Distances
from pydiana._input import Column, Table, unique_names
from pydiana._recipe.transformation import is_factor_in_r, numbers_in_r
from pydiana._robjects import encode_object
from pydiana._runtime import Doubles, decimals_shown
from pydiana._rvalues import RValue

_LONGEST_TEXT = 500  # R limits the length of a string that holds Unicode escapes


def r_text(text: str) -> str:
    """Quote text in plain ASCII, which reads the same in every locale."""

    def escaped(character: str) -> str:
        if " " <= character <= "~":
            return "\\" * (character in '"\\') + character
        code = ord(character)  # R's strings hold neither NUL nor lone surrogates
        return f"\\U{{{0xFFFD if code == 0 or 0xD800 <= code < 0xE000 else code:x}}}"

    return '"' + "".join(map(escaped, text[:_LONGEST_TEXT])) + '"'


def r_numbers(values: Iterable[float] | Doubles) -> str:
    """Write doubles so that R reads every bit back, which it does not do for all decimals."""
    doubles = np.ravel(np.asarray(values, np.float64))
    decimals = decimals_shown(doubles)
    if decimals is None or (np.abs(doubles) >= 2**53 / 10**decimals).any():
        return r_vector("NA" if value != value else value.hex() for value in doubles.tolist())
    wholes = np.rint(doubles * 10**decimals).tolist()
    vector = r_vector("NA" if value != value else str(int(value)) for value in wholes)
    return vector + f" / {10**decimals}" * (decimals > 0)


def r_vector(items: Iterable[str]) -> str:
    """Join items into R's c(...), in lines of about a hundred characters."""
    lines: list[list[str]] = [[]]
    width = 0
    for item in items:
        if width + len(item) > 92 and lines[-1]:
            lines.append([])
            width = 0
        lines[-1].append(item)
        width += len(item) + 2
    if len(lines) == 1:
        return f"c({', '.join(lines[0])})"
    return "c(\n    " + ",\n    ".join(map(", ".join, lines)) + "\n  )"


def r_texts(texts: Iterable[str]) -> str:
    return r_vector(map(r_text, texts))


def r_positions(positions: Sequence[int]) -> str:
    """Write positions from 0 as R's, from 1."""
    if len(positions) > 1 and list(positions) == list(range(positions[0], positions[-1] + 1)):
        return f"{positions[0] + 1}:{positions[-1] + 1}"
    return r_vector(str(position + 1) for position in positions)


def _r_column(value: RValue) -> str:
    numbers = r_numbers(value.floats())
    if not value.classes:
        return f"as.{value.kind}({numbers})"
    levels, classes = r_texts(value.attribute("levels").data), r_texts(value.classes)
    return f"structure(as.integer({numbers}), levels = {levels}, class = {classes})"


def frame_in_r(table: Table) -> RValue:
    """Return a table as the data frame that R would hold after reading its file."""
    import pandas as pd

    def held(values: Doubles, column: Column) -> Any:
        if column.kind == "logical":
            return pd.array(values, "boolean")
        if not is_factor_in_r(column):
            return numbers_in_r(values, column)
        levels = unique_names(str(level)[: _LONGEST_TEXT - 10] for level in column.levels or ())
        codes = np.nan_to_num(values, nan=-1).astype(np.intp)
        return pd.Categorical.from_codes(codes, levels, ordered=column.kind != "factor")

    columns = enumerate(table.values.T)
    frame = pd.DataFrame({f"v{k + 1}": held(each, table.schema.column(k)) for k, each in columns})
    return encode_object(frame)


def r_data(data: Table | Distances) -> str:
    """Write a table as a data frame, or distances as a square matrix."""
    if isinstance(data, Distances):
        values = r_numbers(data.condensed())
        return f'as.matrix(structure({values}, Size = {data.n}, class = "dist"))'
    pairs = zip(data.schema.headings, frame_in_r(data).data, strict=True)
    columns = (
        f"  # {r_text(heading)}\n  v{k + 1} = {_r_column(column)}"
        for k, (heading, column) in enumerate(pairs)
    )
    return "data.frame(\n" + ",\n".join(columns) + "\n)"
