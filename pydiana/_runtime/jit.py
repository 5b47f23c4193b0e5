"""The numba options that every compiled function shares."""

import functools
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import cfunc, config, njit
from numba.extending import register_jitable

# fastmath would reorder sums, and a callee inherits it unless it says otherwise.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_INTERNAL: dict[str, Any] = {**_OPTIONS, "_nrt": False, "no_cpython_wrapper": True}
_COMPILED = re.compile(rb"numba|@kernel|@subroutine|@inlined|@pasted|class Workspace")
_PACKAGE = Path(__file__).parents[1]


@functools.cache
def _stamp(folder: Path) -> int:
    """Checksum the files whose code may be compiled into a kernel that lives in `folder`."""
    folders = (folder, _PACKAGE / "_runtime", _PACKAGE / "_dissimilarity")
    texts = (path.read_bytes() for each in folders for path in sorted(each.glob("*.py")))
    return zlib.crc32(b"".join(text for text in texts if _COMPILED.search(text)))


def _stamped(function: Callable[..., Any]) -> Callable[..., Any]:
    """numba's cache misses edits to a callee in another file, so names carry their checksum."""
    folder = Path(function.__code__.co_filename).parent
    function.__qualname__ = f"{function.__name__}_{_stamp(folder):08x}"
    return function


def _require_compiler(*_: Any) -> None:
    if config.DISABLE_JIT:
        raise RuntimeError(
            "pydiana cannot run while NUMBA_DISABLE_JIT is set: its kernels use vector and atomic "
            "instructions that exist only in compiled code. Unset NUMBA_DISABLE_JIT."
        )


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a function that Python calls, and keep the machine code on disk if possible."""
    if config.DISABLE_JIT:
        return _require_compiler
    options |= _OPTIONS
    try:
        compiled = njit(**options, cache=True)(_stamped(function))
    except RuntimeError:  # nowhere is writable: compile in each process
        return njit(**options)(function)

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        nonlocal compiled
        # An OSError comes from the cache, before anything has run, and must not lose a result.
        try:
            return compiled(*args)
        except OSError:  # as on a full disk; the machine code is in memory all the same
            try:
                return compiled(*args)
            except OSError:  # the cache cannot even be read
                compiled = njit(**options)(function)
        return compiled(*args)

    return call


def kernel_in_place(function: Callable[..., Any]) -> Any:
    """Compile a `kernel` that, like a `subroutine`, allocates nothing and counts no references."""
    return kernel(function, _nrt=False)


def callback(function: Callable[..., Any], signature: Any, allocates: bool) -> Any:
    """Compile a function that has a C address, and keep the machine code on disk if possible."""
    _require_compiler()
    options = {"fastmath": False, "error_model": "numpy", "_nrt": allocates}
    try:
        return cfunc(signature, cache=True, **options)(_stamped(function))
    except (OSError, RuntimeError):
        return cfunc(signature, **options)(function)


def subroutine(function: Callable[..., Any], inline: bool = False) -> Any:
    """Compile a function that only compiled code calls. It may not allocate arrays.

    Without allocation numba need not count references, which costs more than the arithmetic
    in short calls and makes threads contend. `_nrt` is private to numba, so pyproject.toml
    bounds numba's version and a test checks the effect.
    """
    return njit(**_INTERNAL, forceinline=inline)(function)


def allocating(function: Callable[..., Any]) -> Any:
    """Compile a `subroutine` that does so much work in each call that it may allocate."""
    return njit(**_OPTIONS, _nrt=True, no_cpython_wrapper=True)(function)


def pasted(function: Callable[..., Any]) -> Any:
    """Paste a `subroutine` into its caller before either is compiled.

    numba optimises all callees anew for each function, and for each constant passed to it. So
    this shortens the first call where a brief function leads to much code.
    """
    return njit(**_INTERNAL, inline="always")(function)


def in_both(function: Callable[..., Any]) -> Any:
    """Leave a brief function to Python, and let compiled code take it in, with its own options."""
    return register_jitable(forceinline=True)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a `subroutine` into each of its callers."""
    return subroutine(function, inline=True)
