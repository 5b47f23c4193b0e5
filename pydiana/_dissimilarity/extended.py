"""R's long double on each platform, sixteen at a time, without the hardware's own.

A number is a tuple of one, two or three doubles, for 53, 64 or 113 significant bits, and the first
is the nearest double. numba knows a tuple's length, so it compiles a caller once for each precision
that is used, with the other branches gone. `like` is any tuple of the wanted length.

The range of exponents is a double's, so callers scale their values by a power of two first.
"""

from typing import Any, TypeAlias

from pydiana._dissimilarity import quad, x87
from pydiana._runtime import Lanes, inlined, lanes, where

Extended: TypeAlias = Any
Like: TypeAlias = tuple[Any, ...]

LIKE = {53: (0.0,), 64: (0.0, 0.0), 113: (0.0, 0.0, 0.0)}
_DOUBLE, _X87 = 1, 2


@inlined
def roundoff(like: Like) -> float:
    """Return the largest relative error of one operation."""
    return 2.0**-53 if len(like) == _DOUBLE else 2.0**-64 if len(like) == _X87 else 2.0**-113


@inlined
def extend(value: Lanes, like: Like) -> Extended:
    if len(like) == _DOUBLE:
        return (value,)
    if len(like) == _X87:
        return value, lanes.repeat(0.0)
    return value, lanes.repeat(0.0), lanes.repeat(0.0)


@inlined
def to_double(a: Extended) -> Lanes:
    return a[0]


@inlined
def negate(a: Extended) -> Extended:
    if len(a) == _DOUBLE:
        return (0.0 - a[0],)
    if len(a) == _X87:
        return 0.0 - a[0], 0.0 - a[1]
    return 0.0 - a[0], a[1], a[2]


@inlined
def zero_unless(mask: Lanes, a: Extended) -> Extended:
    if len(a) == _DOUBLE:
        return (where(mask, a[0], 0.0),)
    if len(a) == _X87:
        return where(mask, a[0], 0.0), where(mask, a[1], 0.0)
    return where(mask, a[0], 0.0), where(mask, a[1], 0.0), where(mask, a[2], 0.0)


@inlined
def difference(a: Lanes, b: Lanes, like: Like) -> Extended:
    """Subtract two doubles."""
    if len(like) == _X87:
        return x87.difference(a, b)
    return add(extend(a, like), extend(0.0 - b, like))


@inlined
def add(a: Extended, b: Extended) -> Extended:
    if len(a) == _DOUBLE:
        return (a[0] + b[0],)
    if len(a) == _X87:
        return x87.add(a, b)
    return quad.apply(quad.ADD, a, b)


@inlined
def multiply(a: Extended, b: Extended) -> Extended:
    if len(a) == _DOUBLE:
        return (a[0] * b[0],)
    if len(a) == _X87:
        return x87.multiply(a, b)
    return quad.apply(quad.MULTIPLY, a, b)


@inlined
def add_product(total: Extended, a: Extended, b: Extended) -> Extended:
    """Only doubles have an instruction that fuses the two roundings."""
    if len(a) == _DOUBLE:
        return (lanes.fused(a[0], b[0], total[0]),)
    return add(total, multiply(a, b))


@inlined
def divide(a: Extended, b: Extended) -> Extended:
    """Divide by a number that is not negative."""
    if len(a) == _DOUBLE:
        return (a[0] / b[0],)
    if len(a) == _X87:
        return x87.divide(a, b)
    return quad.apply(quad.DIVIDE, a, b)


@inlined
def square_root(a: Extended) -> Extended:
    """Return the root of a positive number. That of 0 may be 0 or NaN."""
    if len(a) == _DOUBLE:
        return (lanes.sqrt(a[0]),)
    if len(a) == _X87:
        return x87.square_root(a)
    return quad.apply(quad.SQUARE_ROOT, a, a)
