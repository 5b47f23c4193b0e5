"""The C library's logarithms and powers, which R calls. NumPy's own differ in the last bit."""

import math

import numpy as np

from pydiana._runtime.arrays import Doubles, read_only
from pydiana._runtime.jit import kernel
from pydiana._runtime.memory import allocate

_FUNCTIONS = ("log", "log1p", "log2", "log10", "sqrt", "power")
_LOG, _LOG1P, _LOG2, _LOG10, _SQRT, _POWER = range(6)


def elementwise(function: str, values: Doubles, exponent: float = 1.0) -> Doubles:
    """Return a new array with `function` of each value."""
    out = allocate(values.size, f"The {function} of {values.size:,} values", "Use fewer rows.")
    _apply(_FUNCTIONS.index(function), read_only(values.ravel()), exponent, out)
    return out.reshape(values.shape)


@kernel
def _apply(function: int, values: Doubles, exponent: float, out: Doubles) -> None:
    for at, value in enumerate(values):
        if function == _LOG:
            out[at] = math.log(value)
        elif function == _LOG1P:
            out[at] = math.log1p(value)
        elif function == _LOG2:
            out[at] = np.log2(value)
        elif function == _LOG10:
            out[at] = math.log10(value)
        elif function == _SQRT:
            out[at] = math.sqrt(value)
        else:  # R squares by multiplying
            out[at] = value * value if exponent == 2 else math.pow(value, exponent)
