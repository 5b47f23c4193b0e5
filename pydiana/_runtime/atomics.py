"""What threads need to cooperate in compiled code: atomic cells of an integer table."""

import sys
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# Call it while waiting for another thread, which may need this very core to finish.
give_way = types.ExternalFunction(
    "SwitchToThread" if sys.platform == "win32" else "sched_yield", types.intc()
)


def _on_cell(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = signature.args[0]
        array = context.make_array(kind)(context, builder, args[0])
        cell = cgutils.get_item_pointer(context, builder, kind, array, args[1:3])
        return emit(builder, cell, *args[3:])

    return generate


@intrinsic
def read(_: Any, table: Any, row: Any, column: Any) -> Any:
    return types.int64(table, types.intp, types.intp), _on_cell(
        lambda builder, cell: builder.load_atomic(cell, "seq_cst", 8)
    )


@intrinsic
def exchange(_: Any, table: Any, row: Any, column: Any, value: Any) -> Any:
    """Set the cell and return what it held."""
    return types.int64(table, types.intp, types.intp, types.int64), _on_cell(
        lambda builder, cell, value: builder.atomic_rmw("xchg", cell, value, "seq_cst")
    )


@intrinsic
def add(_: Any, table: Any, row: Any, column: Any, value: Any) -> Any:
    """Add to the cell and return what it held."""
    return types.int64(table, types.intp, types.intp, types.int64), _on_cell(
        lambda builder, cell, value: builder.atomic_rmw("add", cell, value, "seq_cst")
    )
