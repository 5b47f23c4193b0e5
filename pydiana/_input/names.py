"""The names of rows."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np

Names = tuple[str, ...] | None


def index_names(index: Any) -> tuple[str, ...] | None:
    """Return an index as names. Counting from 0 is no naming, like R's automatic row names."""
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return None
    return tuple(map(str, index.tolist()))


def row_numbers(n: int, first: int = 1) -> tuple[str, ...]:
    """Name rows by their numbers: from 1 for R, the command line and reports."""
    return tuple(map(str, range(first, first + n)))


def own_names(names: Names) -> Names:
    """Return the names, unless they only count the rows from 1, as R's automatic ones do."""
    counted = names and names[0] == "1" and names == row_numbers(len(names))
    return None if counted else names


def tidy(text: str) -> str:
    """Drop the differences that nobody can see: outer spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", text.strip())


def unique_names(names: Iterable[str]) -> list[str]:
    """Tell repeated names apart as R's ``make.unique`` does: a, a.1, a.2."""
    result = list(names)
    taken = set(result)
    if len(taken) == len(result):
        return result
    counts: dict[str, int] = {}
    for position, name in enumerate(result):
        if name not in counts:
            counts[name] = 0
            continue
        while result[position] in taken:
            counts[name] += 1
            result[position] = f"{name}.{counts[name]}"
        taken.add(result[position])
    return result
