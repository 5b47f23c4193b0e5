"""`read_claim_file`: a claimed clustering from a file, whatever form it takes."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pydiana._files.cells import as_names
from pydiana._files.frames import interpret
from pydiana._files.grid import Grid
from pydiana._files.options import Options
from pydiana._files.rds import parse_rds
from pydiana._files.source import format_of, naming, parsing, read_bytes, unpack
from pydiana._files.spellings import is_number
from pydiana._files.table import open_content
from pydiana._input import Dissimilarity
from pydiana._runtime import StrPath, sha256
from pydiana._rvalues import as_text
from pydiana._tree import Tree

_FIGURE_LINE = re.compile(r'(?i)\s*"?(k|sizes|dc|silhouette)"?\s*[:=,;\s]\s*"?(.*?)"?\s*')
_LINKAGE_HEADINGS = ["first", "second", "height", "size"]


def read_claim_file(path: StrPath, n: int, options: Options) -> tuple[Any, str, list[str]]:
    """Return a claim about `n` rows, its file's hash, and notes on how it was read.

    The claim is a Tree, a dict, a linkage matrix, or a DataFrame of the cells as written.
    """
    from pydiana._files.typed import grid_of

    with naming(path):
        stored = read_bytes(path)
        content = unpack(stored)
        file_format = format_of(content)
        if file_format == "rds":
            claim = _saved_object(content)
            claim = grid_of(claim, "rds") if isinstance(claim, pd.DataFrame) else claim
        elif file_format != "text" or (claim := _figures(content)) is None:
            claim = _grid(content, file_format, n)
        if not isinstance(claim, Grid):
            return claim, sha256(stored), []
        notes = [*claim.notes, *claim.warnings]
        if (linkage := _linkage(claim)) is not None:
            return linkage, sha256(stored), notes
    texts = [as_names(each, escaped=claim.file_rows is not None) for each in claim.columns]
    frame = pd.DataFrame(dict(enumerate(texts)), claim.names)
    return frame.set_axis(claim.headings, axis=1), sha256(stored), notes


def _saved_object(content: bytes) -> Any:
    from pydiana._files.serialization import unserialize

    with parsing("an .rds file that can be read without R"):
        value = unserialize(content)
        is_vector = value.kind in ("integer", "double", "character", "logical")
        if is_vector and not value.attribute("dim") and value.classes in ([], ["factor"]):
            return pd.DataFrame({"": as_text(value)}, as_text(value.attribute("names")))
    saved = parse_rds(content)
    if isinstance(saved, Dissimilarity):
        raise ValueError("It holds distances, not a clustering. Give those as the data.")
    if isinstance(saved, Tree) and value["dc"].kind == "double" and len(value["dc"].data) == 1:
        dc = float(value["dc"].floats()[0])
        if abs(dc - saved.dc) > 1e-9:
            return {"tree": saved, "dc": f"{dc:.10f}"}
    return saved


def _figures(content: bytes) -> dict[str, Any] | None:
    """Read JSON, or lines such as ``dc = 0.850``. Numbers keep their printed digits."""
    text = content.decode(json.detect_encoding(content), "replace").strip()
    if text.startswith(("{", "[")):
        with parsing("JSON"):
            found = json.loads(text, parse_float=Decimal)
        found = found if isinstance(found, dict) else {"labels": found}
        for key, value in found.items():
            if key.lower() in ("labels", "tree") and not isinstance(value, list | dict):
                raise ValueError(
                    f"Its {key!r} is {value!r}. Give the values themselves, as a list."
                )
        return found
    if not _FIGURE_LINE.fullmatch(text.partition("\n")[0]):
        return None
    lines = [_FIGURE_LINE.fullmatch(line) for line in text.splitlines() if line.strip(" \t,;")]
    pairs = [(line[1].lower(), line[2].rstrip(",; \t")) for line in lines if line]
    return dict(pairs) if len(dict(pairs)) == len(lines) else None


def _grid(content: bytes, file_format: str, n: int) -> Grid:
    grid = open_content(content, file_format, Options())
    assert isinstance(grid, Grid)
    headed = bool(grid.facts.get("header_row"))
    if headed and grid.n == n - 1:  # where labels are words, one that repeats is no heading
        misjudged = grid.headings[-1] in as_names(grid.columns[-1], escaped=True)
    else:  # pandas heads a Series that has no name like this
        first = [as_names(column[:1], escaped=False) for column in grid.columns[:3]]
        misjudged = not headed and first == [[""], ["0"]]
    if misjudged:
        grid = open_content(content, file_format, Options(header=not headed))
        assert isinstance(grid, Grid)
    return grid


def _linkage(grid: Grid) -> np.ndarray | None:
    """Return the matrix if this is a linkage, whose last merge holds every leaf."""
    counted = len(grid.columns) == 5 and not grid.headings[0]
    if len(grid.columns) - counted != 4:
        return None
    last = [as_names(column[-1:], escaped=False)[0].strip() for column in grid.columns[-4:]]
    leaves = pd.to_numeric(last[-1].replace(",", "."), errors="coerce")
    if leaves != grid.n + 1 or not all(map(is_number, last)):
        return None
    merges = replace(grid, headings=_LINKAGE_HEADINGS, columns=grid.columns[-4:])
    options = Options(kind="data", names=False, keep=_LINKAGE_HEADINGS, footer=0)
    return np.asarray(interpret(merges, options), np.float64)
