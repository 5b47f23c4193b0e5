"""The kinds of array that every layer passes around."""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def read_only(array: Doubles) -> Doubles:
    """Return a view that cannot be written. numba compiles anew for each kind of array."""
    view = array.view()
    view.flags.writeable = False
    return view
