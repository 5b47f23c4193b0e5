"""Open a claim's file, whatever it holds."""

import hashlib
import json
import re
from decimal import Decimal
from typing import Any

import pandas as pd

from pydiana._audit.figures import FIGURES, NOISE
from pydiana._files import (
    Grid,
    Options,
    as_names,
    format_of,
    naming,
    open_content,
    parse_rds,
    parsing,
    read_bytes,
    unpack,
    unserialize,
)
from pydiana._input import Dissimilarity
from pydiana._runtime import StrPath
from pydiana._rvalues import as_text
from pydiana._tree import Tree

_FIGURE_LINE = re.compile(rf'\s*"?({"|".join(FIGURES)})"?\s*[:=,;\s]\s*"?(.*?)"?\s*', re.IGNORECASE)


def open_claim(path: StrPath, n: int) -> tuple[Any, str]:
    """Return a file's claim as a caller in Python might give it, or as a grid, and its hash."""
    with naming(path):
        stored = read_bytes(path)
        content = unpack(stored)
        file_format = format_of(content)
        if file_format == "rds":
            claim = _saved_object(content)
        elif file_format != "text" or (claim := _figures(content)) is None:
            claim = _grid(content, file_format, n)
    return claim, hashlib.sha256(stored).hexdigest()


def _saved_object(content: bytes) -> Any:
    with parsing("an .rds file that can be read without R"):
        value = unserialize(content)
        is_vector = value.kind in ("integer", "double", "character", "logical")
        if is_vector and not value.attribute("dim") and value.classes in ([], ["factor"]):
            cells = as_text(value)  # as cutree returns them
            return pd.Series(cells, as_text(value.attribute("names")))
    saved = parse_rds(content)
    if isinstance(saved, Dissimilarity):
        raise ValueError("It holds distances, not a clustering. Give those as the data.")
    if isinstance(saved, Tree) and value["dc"].kind == "double" and len(value["dc"].data) == 1:
        # A tree's dc follows from its heights, so an edited one would otherwise go unseen.
        dc = float(value["dc"].floats()[0])
        if abs(dc - saved.dc) > NOISE:
            return {"tree": saved, "dc": f"{dc:.10f}"}  # not printed, so every digit counts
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
