"""The long double of Linux on ARM, with 113 significant bits, computed in whole numbers.

A number is held as its nearest double, and two doubles that count how many units its magnitude
lies beyond that double's. A unit is 2**-61 of the double's last bit.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.extending import intrinsic

from pydiana._runtime import WIDTH, Lanes, inlined, lanes, subroutine, where, wide

Wide: TypeAlias = wide.Wide
Quad: TypeAlias = tuple[Lanes, Lanes, Lanes]

ADD, MULTIPLY, DIVIDE, SQUARE_ROOT = range(4)
_BITS, _DOUBLE_BITS, _UNIT_BITS = 113, 53, 61
_ROOM = 130  # bits; a number that is smaller by more cannot change the rounding of a sum


@intrinsic
def _at(_: Any, values: Any, lane: Any) -> Any:
    return types.float64(values, types.intp), lambda _, builder, __, args: builder.extract_element(
        *args
    )


@inlined
def apply(operation: int, a: Quad, b: Quad) -> Quad:
    return _apply(np.intp(operation), a, b)  # each constant would compile it anew


@subroutine
def _apply(operation: int, a: Quad, b: Quad) -> Quad:
    """Round the exact result in each lane, halves to even. A square root ignores `b`."""
    high = upper = lower = lanes.repeat(0.0)
    for lane in range(WIDTH - 1, -1, -1):
        one, other = _at(a[0], lane), _at(b[0], lane)
        x, x_exponent = _unpacked(a, lane)
        y, y_exponent = _unpacked(b, lane)
        if operation == ADD:
            rough = one + other
            x, y = _signed(x, one < 0), _signed(y, other < 0)
            if x_exponent < y_exponent:
                x, y, x_exponent, y_exponent = y, x, y_exponent, x_exponent
            shift = min(x_exponent - y_exponent, _ROOM)
            exact, exponent = (x << shift) + y, x_exponent - shift
            negative = exact < 0
            exact = _signed(exact, negative)
        elif operation == MULTIPLY:
            rough = one * other
            exact, exponent, negative = x * y, x_exponent + y_exponent, rough < 0
        elif operation == DIVIDE:
            rough = one / other
            exact, exponent = _quotient(x, y), x_exponent - y_exponent - _ROOM
            negative = rough < 0
        else:
            rough, shift, negative = math.sqrt(one), _ROOM + x_exponent % 2, False
            exact, exponent = _root(x << shift), (x_exponent - shift) // 2 - 1
        nearest, rest = rough, 0
        if abs(rough) < np.inf and (rough != 0 or operation == ADD):
            nearest, rest = _packed(exact, exponent)
            nearest = -nearest if negative else nearest
        so_far = lanes.first_lanes(lane + 1)
        high, upper = where(so_far, nearest, high), where(so_far, rest >> 32, upper)
        lower = where(so_far, rest & 0xFFFFFFFF, lower)
    return high, upper, lower


@inlined
def _signed(value: Wide, negative: bool) -> Wide:
    return wide.widen(0) - value if negative else value


@inlined
def _in_units(value: float) -> tuple[Wide, int]:
    """Return a double's magnitude as a whole number of units, and the exponent of a unit."""
    bits: Any = np.float64(abs(value)).view(np.int64)
    field = max(bits >> 52, 1)
    return wide.widen(bits - ((field - 1) << 52)) << _UNIT_BITS, field - 1075 - _UNIT_BITS


@inlined
def _unpacked(a: Quad, lane: int) -> tuple[Wide, int]:
    units, exponent = _in_units(_at(a[0], lane))
    return units + ((int(_at(a[1], lane)) << 32) + int(_at(a[2], lane))), exponent


@inlined
def _packed(magnitude: Wide, exponent: int) -> tuple[float, int]:
    magnitude, exponent = _rounded(magnitude, exponent, np.intp(_BITS))
    top, top_exponent = _rounded(magnitude, exponent, np.intp(_DOUBLE_BITS))
    nearest = math.ldexp(float(wide.narrow(top)), top_exponent)
    if nearest < 2.0**-1022:
        return nearest, 0
    units, unit_exponent = _in_units(nearest)
    return nearest, wide.narrow((magnitude << exponent - unit_exponent) - units)


@subroutine
def _rounded(magnitude: Wide, exponent: int, bits: int) -> tuple[Wide, int]:
    excess = wide.bit_length(magnitude) - bits
    if excess <= 0:
        return magnitude << -excess, exponent + excess
    is_odd = wide.narrow(magnitude >> excess) & 1
    nearly_half = (wide.widen(1) << excess - 1) - 1
    return magnitude + nearly_half + is_odd >> excess, exponent + excess


@inlined
def _quotient(dividend: Wide, divisor: Wide) -> Wide:
    """Return the quotient times 2**_ROOM. Its last bit says whether anything remains."""
    quotient, divisor = wide.widen(0), divisor << 2  # now the larger of the two
    for _ in range(2 + _ROOM - 1):
        dividend, quotient = dividend << 1, quotient << 1
        if not dividend < divisor:
            dividend, quotient = dividend - divisor, quotient + 1
    return (quotient << 1) + int(dividend > 0)


@inlined
def _root(square: Wide) -> Wide:
    """Return twice the root, digit by digit. Its last bit says whether anything remains."""
    root = wide.widen(0)
    for place in range((wide.bit_length(square) - 1) // 2 * 2, -1, -2):
        trial, root = root + (wide.widen(1) << place), root >> 1
        if not square < trial:
            square, root = square - trial, root + (wide.widen(1) << place)
    return (root << 1) + int(square > 0)
