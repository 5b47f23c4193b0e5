"""`Linked`: compiled code that kernels reach through a pointer, and that compiles on demand.

numba optimises a callee again in each of its callers. Large formulas that few fits use would
thus double the first call of every fit.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pydiana._runtime import lanes
from pydiana._runtime.jit import callback

_POINTER = types.CPointer(types.float64)
_SIGNATURE = types.void(_POINTER, _POINTER, _POINTER, *[types.intp] * 5)


class Linked:
    """Wraps ``function(out, row, table, width, length, formula, start, count)``.

    Compiled code writes ``call(points, i, table, formula, start, count)``, and gets the
    lanes that the function leaves at `out`. They are NaN until `load` has run in this process.
    """

    def __init__(self, function: Callable[..., None]) -> None:
        self._function, self._address = function, ctypes.c_void_p()
        self._compiled: Any = None
        symbol = f"pydiana_{function.__name__}"
        binding.add_symbol(symbol, ctypes.addressof(self._address))
        self.call = _caller(symbol)

    def load(self) -> None:
        if not self._address:
            # A compiled function must outlive its callers, also if two threads both made one.
            self._compiled = (compiled := callback(self._function, _SIGNATURE)), self._compiled
            self._address.value = compiled.address


def _caller(symbol: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        points, table = (
            context.make_array(signature.args[k])(context, builder, args[k]) for k in (0, 2)
        )
        width, length = (builder.extract_value(each.shape, 1) for each in (points, table))
        out = cgutils.alloca_once(builder, context.get_value_type(signature.return_type))
        builder.store(ir.Constant(out.allocated_type, [float("nan")] * lanes.WIDTH), out)
        row = builder.gep(points.data, [builder.mul(args[1], width)])
        given = [builder.bitcast(out, row.type), row, table.data, width, length, *args[3:]]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in given]).as_pointer()
        cell = builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, kind, symbol)
        address = builder.load(cell)
        with builder.if_then(cgutils.is_not_null(builder, address), likely=True):
            builder.call(address, given)
        return builder.load(out)

    @intrinsic
    def call(_: Any, points: Any, i: Any, table: Any, formula: Any, start: Any, count: Any) -> Any:
        return lanes.TYPE(points, types.intp, table, *[types.intp] * 3), generate

    return call
