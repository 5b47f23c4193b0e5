"""Wording that errors and warnings share."""

import sys
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import SupportsInt


def place(index: SupportsInt, names: Sequence[object] | None) -> str:
    """Return a row's or column's name, quoted unless it is a number; or its position from 0."""
    name = str(int(index) if names is None else names[int(index)])
    return name if name.isdecimal() else repr(name)


def listing(items: Sequence[object], limit: int = 5) -> str:
    """Join the first few items with commas, and count the rest."""
    shown = ", ".join(map(str, items[:limit]))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun: 1 row, 2,000 rows."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def warn(message: str) -> None:
    """Warn at the first caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("pydiana"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)
