"""Keep BLAS and OpenMP to one thread during a fit.

The work is split between Python threads or is too thin to share. One thread also makes sums
round the same on any number of cores, and GNU OpenMP hangs in a forked child with more.
"""

import functools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_blas_limits: list[Any] = []  # one for each running fit; the first knows the original setting

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@functools.cache
def _libraries(api: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=api)


@contextmanager
def one_native_thread() -> Iterator[None]:
    """Limit both. The BLAS setting is the whole process's, so the last fit to end restores it."""
    with _lock:
        _blas_limits.append(_libraries("blas").limit(limits=1))
    try:
        with _libraries("openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _blas_limits.pop().restore_original_limits()
