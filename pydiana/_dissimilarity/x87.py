"""x86's long double, sixteen at a time, computed in ordinary doubles on any processor.

Each operation rounds its exact result to 64 significant bits, halves to even.
"""

from typing import TypeAlias

import numpy as np

from pydiana._runtime import Lanes, absolute, inlined, lanes, subroutine, where

Extended: TypeAlias = tuple[Lanes, Lanes]  # the nearest double, and what is left

ROUNDOFF = 2.0**-64  # the largest relative error of one operation


@inlined
def sum_and_error(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Return a + b as a double, and exactly what its rounding lost (Knuth's two-sum)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@inlined
def difference(a: Lanes, b: Lanes) -> Extended:
    """Subtract two doubles."""
    high, low = sum_and_error(a, 0.0 - b)
    return _normalised(high, _to_step(low, _half_step(high, low)))


@inlined
def add(a: Extended, b: Extended) -> Extended:
    high, carry = sum_and_error(a[0], b[0])
    low, lost = sum_and_error(a[1], b[1])
    middle, also_lost = sum_and_error(carry, low)
    return _rounded(high, middle, lost + also_lost)


@inlined
def multiply(a: Extended, b: Extended) -> Extended:
    high, middle, low = _product(a, b)
    return _rounded(high, middle, low)


@subroutine
def divide(a: Extended, b: Extended) -> Extended:
    """Divide by a number that is not negative."""
    high = a[0] / b[0]
    low = (lanes.fused(0.0 - high, b[0], a[0]) + a[1] - high * b[1]) / b[0]
    return _rounded_solution(a, b, high, low, False)


@subroutine
def square_root(a: Extended) -> Extended:
    """Return the root of a positive number, or else NaN."""
    high = lanes.sqrt(a[0])
    low = (lanes.fused(0.0 - high, high, a[0]) + a[1]) / (high + high)
    return _rounded_solution(a, a, high, low, True)


@inlined
def _product(a: Extended, b: Extended) -> tuple[Lanes, Lanes, Lanes]:
    """Return three doubles whose sum is exactly a times b."""
    high, one, other = a[0] * b[0], a[0] * b[1], a[1] * b[0]
    crossed, lost = sum_and_error(one, other)
    middle, also_lost = sum_and_error(lanes.fused(a[0], b[0], 0.0 - high), crossed)
    low = lanes.fused(a[0], b[1], 0.0 - one) + lanes.fused(a[1], b[0], 0.0 - other)
    return high, middle, low + a[1] * b[1] + lost + also_lost


@inlined
def _half_step(high: Lanes, low: Lanes) -> Lanes:
    """Return half the spacing of extended numbers at high + low."""
    # The spacing halves just below a power of two.
    inwards = where(high > 0.0, 0.0 - low, low) > 0.0
    inner = where(inwards, high * (1 - 2.0**-53), high)
    return lanes.bit_and(inner, np.inf) * ROUNDOFF  # infinity's bits are those of the exponent


@inlined
def _to_step(low: Lanes, half_step: Lanes) -> Lanes:
    """Round to a whole number of steps, by adding a double whose last bit is one step."""
    shift = half_step * (3 * 2.0**52)
    return (low + shift) - shift


@inlined
def _normalised(high: Lanes, low: Lanes) -> Extended:
    nearest = high + low
    return nearest, low - (nearest - high)


@inlined
def _rounded(high: Lanes, middle: Lanes, low: Lanes) -> Extended:
    """Round the exact sum of three doubles, the last of which is far smaller than that sum."""
    high, middle = sum_and_error(high, middle)
    if not lanes.as_bits(absolute(low) > 0.0):  # as in most sums
        return _normalised(high, _to_step(middle, _half_step(high, middle)))
    middle, low = sum_and_error(middle, low)
    half_step = _half_step(high, middle)
    kept = _to_step(middle, half_step)
    dropped = middle - kept
    # What looks like a half is more than that if the lowest bits lie on the same side.
    beyond = (absolute(dropped) >= half_step) & (where(dropped > 0.0, low, 0.0 - low) > 0.0)
    return _normalised(high, where(beyond, middle + dropped, kept))


@subroutine
def _rounded_solution(a: Extended, b: Extended, high: Lanes, low: Lanes, root: bool) -> Extended:
    """Round the x for which x * b, or x * x, is a. It lies very near high + low.

    Multiplying back tells exactly on which side of the nearest halfway point it lies.
    """
    high, low = _normalised(high, low)
    half_step = _half_step(high, low)
    halfway = _to_step(low - half_step, half_step) + half_step
    back = _product((high, halfway), (high, halfway) if root else b)
    above = ((a[0] - back[0]) + a[1]) - back[1] > back[2]
    return _normalised(high, where(above, halfway + half_step, halfway - half_step))
