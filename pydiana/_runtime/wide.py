"""Signed integers of 256 bits, as values in compiled code. They mix with ordinary integers."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Wide: TypeAlias = Any

_BITS, _HALF, _WORD = ir.IntType(256), ir.IntType(128), ir.IntType(64)


class _Integer(types.Type):
    def __init__(self) -> None:
        super().__init__("pydiana.Wide")


@register_model(_Integer)
class _IntegerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Integer) -> None:
        super().__init__(manager, kind, _BITS)


_WIDE = _Integer()


def _widening(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(builder.sext(value, _BITS) for value in args))

    return generate


def _define(symbol: Any, result: Any, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if a == _WIDE else None)
    for other in (_WIDE, types.Integer):
        lower_builtin(symbol, _WIDE, other)(_widening(emit))


def _product(builder: Any, a: Any, b: Any) -> Any:
    """Multiply two numbers from 0 to 2**128 word by word, which needs no library."""

    def word(value: Any, shift: int) -> Any:
        return builder.zext(builder.trunc(builder.lshr(value, _BITS(shift)), _WORD), _HALF)

    total = _BITS(0)
    for one, other in ((0, 0), (0, 64), (64, 0), (64, 64)):
        part = builder.zext(builder.mul(word(a, one), word(b, other)), _BITS)
        total = builder.add(total, builder.shl(part, _BITS(one + other)))
    return total


_define(operator.add, _WIDE, lambda builder, a, b: builder.add(a, b))
_define(operator.sub, _WIDE, lambda builder, a, b: builder.sub(a, b))
_define(operator.mul, _WIDE, _product)
_define(operator.lshift, _WIDE, lambda builder, a, b: builder.shl(a, b))
_define(operator.rshift, _WIDE, lambda builder, a, b: builder.ashr(a, b))
_define(operator.gt, types.boolean, lambda builder, a, b: builder.icmp_signed(">", a, b))
_define(operator.lt, types.boolean, lambda builder, a, b: builder.icmp_signed("<", a, b))


@intrinsic
def widen(_: Any, value: Any) -> Any:
    return _WIDE(types.int64), _widening(lambda builder, value: value)


@intrinsic
def narrow(_: Any, value: Any) -> Any:
    """Keep the lowest 64 bits."""
    return types.int64(_WIDE), _widening(lambda builder, value: builder.trunc(value, _WORD))


@intrinsic
def bit_length(_: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return builder.sub(_WORD(256), builder.trunc(builder.ctlz(value, cgutils.false_bit), _WORD))

    return types.int64(_WIDE), _widening(emit)
