"""`Linked`: compiled code that kernels reach through a pointer, and that compiles on demand.

numba optimises a callee again in each of its callers. Large functions, and formulas that few fits
use, would thus double the first call of every fit.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pydiana._runtime.jit import callback


class Linked:
    """Wraps a function of a fixed signature, which returns a double or lanes.

    Compiled code writes ``call((first, second, ...))``. That gives NaN until `load` has run in
    this process.
    """

    def __init__(
        self, function: Callable[..., Any], signature: Any, allocates: bool = True
    ) -> None:
        self._recipe, self._address = (function, signature, allocates), ctypes.c_void_p()
        self._compiled: Any = None
        symbol = f"pydiana_{function.__name__}"
        binding.add_symbol(symbol, ctypes.addressof(self._address))
        self.call = _caller(symbol, signature)

    def load(self) -> None:
        if not self._address:
            # A compiled function must outlive its callers, also if two threads both made one.
            self._compiled = (compiled := callback(*self._recipe)), self._compiled
            self._address.value = compiled.address


def _caller(symbol: str, linked: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[0])
        given = [
            context.cast(builder, *each)
            for each in zip(values, signature.args[0], linked.args, strict=True)
        ]
        result, nan = context.get_value_type(linked.return_type), float("nan")
        unloaded = result(nan if linked.return_type == types.float64 else [nan] * result.count)
        out = cgutils.alloca_once_value(builder, unloaded)
        kind = ir.FunctionType(result, [each.type for each in given]).as_pointer()
        cell = builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, kind, symbol)
        address = builder.load(cell)
        with builder.if_then(cgutils.is_not_null(builder, address), likely=True):
            builder.store(builder.call(address, given), out)
        return builder.load(out)

    @intrinsic
    def call(_: Any, arguments: Any) -> Any:
        return linked.return_type(arguments), generate

    return call
