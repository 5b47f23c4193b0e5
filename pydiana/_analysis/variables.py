"""A table's columns in their original units, and conditions on them in words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity import Distances
from pydiana._input import Dissimilarity, Types, as_table
from pydiana._runtime import Doubles, listing, place

# These types change how a column is compared, and would hide its units.
_RESCALING_TYPES = ("logratio", "ordratio", "ordered")


class Variables(NamedTuple):
    values: Doubles  # measurements, or positions in a column's levels; NaN if missing
    names: tuple[str, ...]
    levels: Mapping[int, tuple[str, ...]]  # by position, for each column of categories
    nominal: frozenset[int]  # those of them whose levels have no order


def as_variables(data: Any, types: Types | None) -> Variables:
    if isinstance(data, Dissimilarity | Distances):
        raise ValueError("Dissimilarities have no columns to explain. Pass the table itself.")
    kept = {
        kind: columns for kind, columns in (types or {}).items() if kind not in _RESCALING_TYPES
    }
    values, _, schema, _ = as_table(data, kept)
    names = schema.labels or [f"column {place(k, None)}" for k in range(schema.width)]
    levels = {
        k: tuple(map(str, column.levels or (False, True)))
        for k, column in schema.special.items()
        if column.levels or column.kind == "logical"
    }
    nominal = frozenset(k for k in levels if schema.special[k].kind != "ordered")
    return Variables(values, tuple(map(str, names)), levels, nominal)


def roundest_between(low: float, high: float) -> float:
    """Return a number with few digits, as central as may be, from `low` up to below `high`."""
    middle, coarsest = low / 2 + high / 2, math.floor(math.log10(max(abs(low), abs(high)))) + 1
    rounded = (round(middle, digits) + 0.0 for digits in range(-min(coarsest, 307), 18 - coarsest))
    return next((each for each in rounded if low <= each < high), low)


def in_range(variables: Variables, k: int, above: float, up_to: float) -> str:
    """Word the condition ``above < column k <= up_to``. One of the ends may be infinite."""
    name = variables.names[k]
    if k in variables.levels:
        levels = variables.levels[k]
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
