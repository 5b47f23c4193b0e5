"""The CSV of name,cluster, and the escape that keeps a name from acting as a formula."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pydiana._input import tidy

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # full-width signs start formulas too
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]')


def _needs_escape(name: str) -> bool:
    """Whether a spreadsheet would compute this name, or our reader would alter it."""
    bare = name.lstrip("'")
    return not bare or bare.startswith(_FORMULA_STARTS) or bare != tidy(bare)


def name_in(cell: str) -> str:
    """Return the name that a cell stands for."""
    return cell[1:] if cell.startswith("'") and _needs_escape(cell) else tidy(cell)


def _cell(name: str) -> str:
    cell = f"'{name}" if _needs_escape(name) else name
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def labels_csv(names: Sequence[str] | None, clusters: ArrayLike) -> str:
    """Return the text of a labels file. `clusters` are written as given; unnamed rows count from 1.

    A name that a spreadsheet would run as a formula gets an apostrophe, which `read_table` removes.
    """
    numbers = np.asarray(clusters).tolist()
    cells = range(1, len(numbers) + 1) if names is None else map(_cell, names)
    rows = [f"{cell},{number}\n" for cell, number in zip(cells, numbers, strict=True)]
    return "name,cluster\n" + "".join(rows)
