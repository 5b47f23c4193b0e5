"""The numba options that every compiled function shares."""

import contextlib
import functools
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit, types

# fastmath would reorder sums, and a callee inherits it unless it says otherwise.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_INTERNAL: dict[str, Any] = {**_OPTIONS, "_nrt": False, "no_cpython_wrapper": True}
_COMPILED = re.compile(rb"numba|@kernel|@subroutine|@inlined|class Workspace")
_PACKAGE = Path(__file__).parents[1]


@functools.cache
def _stamp(folder: Path) -> int:
    """Checksum the files whose code may be compiled into a kernel that lives in `folder`."""
    folders = (folder, _PACKAGE / "_runtime", _PACKAGE / "_dissimilarity")
    texts = (path.read_bytes() for each in folders for path in sorted(each.glob("*.py")))
    return zlib.crc32(b"".join(text for text in texts if _COMPILED.search(text)))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # numba's cache misses edits to a callee in another file, so the name carries their checksum.
    function.__qualname__ += f"_{_stamp(Path(function.__code__.co_filename).parent):08x}"
    compiled = njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # nowhere is writable: compile in each process
        compiled.enable_caching()
    save = compiled._cache.save_overload

    def save_if_possible(*args: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk is no reason to lose the result
            save(*args)

    compiled._cache.save_overload = save_if_possible
    return compiled


def subroutine(function: Callable[..., Any], inline: bool = False) -> Any:
    """Compile a function that only compiled code calls. It may not allocate arrays.

    Without allocation numba need not count references, which costs more than the arithmetic
    in short calls and makes threads contend.
    """
    compiled = njit(**_INTERNAL, forceinline=inline)(function)
    # numba would otherwise compile it once more for every constant that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: resolve(tuple(map(types.unliteral, args)), kws)
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a `subroutine` into each of its callers."""
    return subroutine(function, inline=True)
