"""What the result objects share: they cannot be changed, and they print as tables."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pydiana._runtime import display

Section = display.Section


@dataclass(frozen=True, eq=False, repr=False)
class Result(display.Tabular):
    """A value that owns its arrays and makes them read-only, after unpickling too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


def number(value: float) -> str:
    """Write a measurement with four significant digits, or with all its whole ones."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def percent(share: float) -> str:
    """Write a share, keeping 0% and 100% for none and all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
