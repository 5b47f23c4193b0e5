"""How many digits numbers were written with, and what is left of them with fewer."""

import numpy as np

from pydiana._runtime.arrays import Doubles

_MOST_DECIMALS = 8


@np.errstate(all="ignore")
def decimals_shown(values: Doubles) -> int | None:
    """Return the fewest decimals that write every value exactly, or None if it takes many."""
    for decimals in range(_MOST_DECIMALS + 1):
        if all(
            np.array_equal(np.rint(part * 10**decimals) / 10**decimals, part, equal_nan=True)
            for part in (values[:16], values)  # most long columns fail on their first few
        ):
            return decimals
    return None


@np.errstate(all="ignore")
def last_place(values: Doubles, digits: int) -> Doubles:
    """Return the power of ten of each value's last significant digit; 0 for zero or NaN."""
    return np.nan_to_num(np.floor(np.log10(np.abs(values))) + 1 - digits, neginf=0)


@np.errstate(all="ignore")
def to_significant(values: Doubles, digits: int) -> Doubles:
    """Round to significant digits. Whole powers of ten are exact, and their inverses are not."""
    place = last_place(values, digits)
    power = (10.0 ** np.arange(301))[np.minimum(np.abs(place), 300).astype(np.intp)]
    return np.where(place < 0, np.rint(values * power) / power, np.rint(values / power) * power)


def printed_rounding(values: Doubles) -> Doubles:
    """Return half a unit of the last digit that the values were printed to; 0 if in full.

    Short numbers such as 2.5 may be exact, so at least 2 decimals or 4 digits are assumed.
    """
    decimals, rounding = decimals_shown(values), np.zeros(len(values))
    if decimals is not None:
        rounding += 0.5 / 10 ** max(2, decimals)
    for digits in range(4, _MOST_DECIMALS + 1):
        if np.array_equal(to_significant(values, digits), values):
            return np.maximum(rounding, (values != 0) * 0.5 * 10 ** last_place(values, digits))
    return rounding
