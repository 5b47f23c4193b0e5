"""`read_claim_file`: a claimed clustering from a file, whatever form it takes."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pydiana._files.cells import Cells, as_written, is_text
from pydiana._files.content import format_of, name_of, naming, parsing, read_bytes, unpack
from pydiana._files.delimited import decode
from pydiana._files.head import UnclearHeaderError
from pydiana._files.options import Options
from pydiana._files.parse_column import decimal_mark, parse_column
from pydiana._files.printed_claim import parse_printed
from pydiana._files.rds import saved_object
from pydiana._files.read_table import read_cells
from pydiana._files.reading import Reading
from pydiana._input import Dissimilarity
from pydiana._runtime import StrPath, sha256
from pydiana._rvalues import as_text
from pydiana._tree import Tree

_FIGURE_LINE = re.compile(
    r'(?i)\s*"?(k|sizes|dc|silhouette|cophenetic|height|min_size)"?\s*[:=,;\s]\s*"?(.*?)"?\s*'
)
_DC_NOISE = 1e-9
_MOST_PRINTED = 2**21  # characters; R prints at most 99,999 values


def read_claim_file(path: StrPath, n: int, options: Options) -> tuple[Any, str, list[str]]:
    """Return a claim about `n` rows, its file's hash, and notes on how it was read.

    The claim is a Tree, a dict, a linkage matrix, or a DataFrame of the cells as written.
    """
    options = Options(kind="data", command_line=options.command_line)
    reading, claim = Reading(source=name_of(path)), None
    with naming(path):
        stored = read_bytes(path)
        data = unpack(stored)
        reading.format = format_of(data)
        if reading.format == "rds":
            claim = _saved_claim(data, options, reading)
        elif reading.format == "text":
            claim = _figures(decode(data, options, replace(reading)))
        if claim is None:
            claim, reading = _cells(data, n, options, reading)
        if isinstance(claim, Cells):
            claim = _as_frame(claim) if (linkage := _linkage(claim)) is None else linkage
    return claim, sha256(stored), [*reading.notes, *reading.warnings]


def _saved_claim(data: bytes, options: Options, reading: Reading) -> Any:
    from pydiana._files.serialization import unserialize

    value = unserialize(data)
    is_vector = value.kind in ("integer", "double", "character", "logical")
    if is_vector and not value.attribute("dim") and value.classes in ([], ["factor"]):
        with parsing("a vector of labels"):  # as cutree returns them
            return pd.DataFrame({"": as_text(value)}, as_text(value.attribute("names")))
    saved = saved_object(value)
    if isinstance(saved, Dissimilarity):
        raise ValueError("It holds distances, not a clustering. Give those as the data.")
    if not isinstance(saved, Tree):
        return Cells.of(saved, options, reading)
    if value["dc"].kind == "double" and len(value["dc"].data) == 1:
        # A tree's dc follows from its heights, so an edited one would otherwise go unseen.
        dc = float(value["dc"].floats()[0])
        if abs(dc - saved.dc) > _DC_NOISE:
            return {"tree": saved, "dc": f"{dc:.10f}"}  # not printed, so every digit counts
    return saved


def _figures(text: str) -> dict[str, Any] | None:
    """Read JSON, lines such as ``dc = 0.850``, or printed output. Numbers keep their digits."""
    if text.lstrip().startswith(("{", "[")) and not re.match(r"\s*\[(\d+\] |,1\])", text):
        with parsing("JSON"):
            found = json.loads(text, parse_float=Decimal)
        found = found if isinstance(found, dict) else {"labels": found}
        for key, value in found.items():
            if key.lower() in ("labels", "tree") and not isinstance(value, list | dict):
                raise ValueError(
                    f"Its {key!r} is {value!r}. Give the values themselves, as a list."
                )
        return found
    if len(text) > _MOST_PRINTED:
        return None
    lines = [_FIGURE_LINE.fullmatch(line) for line in text.splitlines() if line.strip(" \t,;")]
    pairs = [(line[1].lower(), line[2].rstrip(",; \t")) for line in lines if line]
    plain = len(dict(pairs)) == len(lines) and all(
        re.fullmatch(r"\S*|[\d ,;]*", v) for _, v in pairs
    )
    return dict(pairs) if pairs and plain else parse_printed(text)


def _cells(data: bytes, n: int, options: Options, reading: Reading) -> tuple[Any, Reading]:
    """Read a table, where the number of rows in the data settles any doubt about the header."""

    def read(header: bool | None) -> Any:
        return read_cells(data, replace(options, header=header), replace(reading))

    try:
        cells = read(None)
    except UnclearHeaderError:
        cells = read(False)
        cells = read(True) if cells.n == n + 1 else cells
    if cells.reading.header_row and cells.n == n - 1:  # a word that recurs is no heading
        cells = read(False) if cells.headings[-1] in cells.texts(-1) else cells
    elif not cells.reading.header_row and cells.file_rows is not None:
        # pandas heads a Series that has no name like this.
        first = [as_written(column[:1]) for column in cells.columns[:3]]
        cells = read(True) if first == [[""], ["0"]] else cells
    return cells, cells.reading


def _linkage(cells: Cells) -> np.ndarray | None:
    """Return the matrix if this is a linkage, whose last merge holds every leaf."""
    first = len(cells.columns) - 4
    if first != 0 and (first != 1 or cells.headings[0]):
        return None
    texts = list(filter(is_text, cells.columns[first:]))
    cells.reading.decimal = cells.reading.decimal or decimal_mark(texts, cells.reading.separator)
    titles = enumerate(("first", "second", "height", "size"), first)
    columns = [parse_column(cells, j, title, None) for j, title in titles]
    if columns[-1].kind != "numeric" or columns[-1].values[-1] != cells.n + 1:
        return None
    if problem := next((column.problem for column in columns if column.problem), None):
        raise ValueError(problem)
    if any(column.kind != "numeric" for column in columns):
        return None
    return np.column_stack([column.values for column in columns]).astype(np.float64)


def _as_frame(cells: Cells) -> pd.DataFrame:
    texts = {j: cells.texts(j).array for j in range(len(cells.columns))}
    index = None if cells.names is None else list(cells.names)
    return pd.DataFrame(texts, index).set_axis(cells.headings, axis=1)
