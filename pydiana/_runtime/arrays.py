"""The kinds of array that every layer passes around."""

from typing import Any

import numpy as np
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
EPSILON = float(np.finfo(np.float64).eps)


def read_only(array: Doubles) -> Doubles:
    """Return a view that cannot be written. numba compiles anew for each kind of array."""
    view = array.view()
    view.flags.writeable = False
    return view


@intrinsic
def frozen(_: Any, array: Any) -> Any:
    """Do as `read_only` does, in compiled code."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return impl_ret_borrowed(context, builder, signature.return_type, args[0])

    return array.copy(readonly=True)(array), generate
