"""Conditions on a table's columns, in words."""

import math
from collections.abc import Sequence

import numpy as np

from pydiana._input import Table
from pydiana._runtime import listing


def roundest_between(low: float, high: float) -> float:
    """Return a number with few digits, as central as may be, from `low` up to below `high`."""
    middle, coarsest = low / 2 + high / 2, math.floor(math.log10(max(abs(low), abs(high)))) + 1
    rounded = (round(middle, digits) + 0.0 for digits in range(-min(coarsest, 307), 18 - coarsest))
    return next((each for each in rounded if low <= each < high), low)


def in_range(table: Table, k: int, above: float, up_to: float) -> str:
    """Word the condition ``above < column k <= up_to``. One of the ends may be infinite."""
    name = table.schema.headings[k]
    if k in table.schema.categories:
        levels = table.schema.categories[k]
        return among(name, [level for code, level in enumerate(levels) if above < code <= up_to])
    low, high = (repr(float(end)).removesuffix(".0") for end in (above, up_to))
    if np.isinf(up_to):
        return f"{name} > {low}"
    return f"{name} ≤ {high}" if np.isinf(above) else f"{low} < {name} ≤ {high}"


def among(name: str, levels: Sequence[str], negated: bool = False) -> str:
    """Word the condition that a column holds one of `levels`, or none of them."""
    if len(levels) == 1:
        return f"{name} is {'not ' * negated}{levels[0]}"
    return f"{name} is {'none' if negated else 'one'} of {listing(levels, len(levels))}"
