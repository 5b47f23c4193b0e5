"""Refuse work that cannot fit in memory before it starts."""

import numpy as np
from numpy.typing import NDArray

_ALWAYS_FITS = 2**24  # doubles


def allocate(count: int, what: str, remedy: str) -> NDArray[np.float64]:
    """Return `count` unset doubles, or raise MemoryError with the size and the way out."""
    if count <= _ALWAYS_FITS:
        return np.empty(count)
    import psutil

    need, free = 8 * count, psutil.virtual_memory().available
    size = f"{what} would take {need / 1e9:,.1f} GB"
    # The system grants more than it has, and kills the process when the pages are touched.
    if need > free:
        raise MemoryError(f"{size}, but only {free / 1e9:,.1f} GB of memory is free. {remedy}")
    try:
        return np.empty(count)
    except MemoryError:
        raise MemoryError(f"{size}, which is more than this process may use. {remedy}") from None
