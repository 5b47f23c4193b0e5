"""Sixteen doubles as one value in compiled code.

Kernels put one point in each lane, so every distance keeps R's order of operations while
sixteen are computed at once. LLVM maps the lanes to whatever registers the processor has. No
operation here is fused or reordered, except in `fused` and `sum_in_any_order`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
# NUMBA_CPU_NAME and the like make numba compile for a processor other than this one.
_FOR_HOST = config.CPU_NAME is None and config.CPU_FEATURES is None and config.ENABLE_AVX
AVX_512 = bool(_FOR_HOST and binding.get_host_cpu_features().get("avx512f"))
Lanes: TypeAlias = Any
LaneMask: TypeAlias = Any  # one truth value for each lane

_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_TRUTHS = ir.VectorType(ir.IntType(1), WIDTH)
_INT32 = ir.IntType(32)
_SUFFIX = f"v{WIDTH}f64"


class _Vector(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, _DOUBLES if vector == _LANES else _TRUTHS)


_LANES, _MASK = _Vector("pydiana.Lanes"), _Vector("pydiana.LaneMask")
TYPE = _LANES


def _broadcast(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, WIDTH), ir.Undefined)
    first = builder.insert_element(empty, scalar, _INT32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, WIDTH), None))


def _call(builder: Any, name: str, result: Any, *args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args, **options)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Make a code generator that copies each plain number to all lanes and calls `emit`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = (
            value
            if isinstance(kind, _Vector)
            else _broadcast(builder, context.cast(builder, value, kind, types.float64))
            for kind, value in zip(signature.args, args, strict=True)
        )
        return emit(builder, *vectors)

    return generate


def _define(symbol: Any, operand: _Vector, result: _Vector, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if operand in (a, b) else None)
    for pair in ((operand, operand), (operand, types.Number), (types.Number, operand)):
        lower_builtin(symbol, *pair)(_lanewise(emit))


_define(operator.add, _LANES, _LANES, lambda builder, a, b: builder.fadd(a, b))
_define(operator.iadd, _LANES, _LANES, lambda builder, a, b: builder.fadd(a, b))
_define(operator.sub, _LANES, _LANES, lambda builder, a, b: builder.fsub(a, b))
_define(operator.mul, _LANES, _LANES, lambda builder, a, b: builder.fmul(a, b))
_define(operator.truediv, _LANES, _LANES, lambda builder, a, b: builder.fdiv(a, b))
_define(operator.gt, _LANES, _MASK, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define(operator.ge, _LANES, _MASK, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))
_define(operator.ne, _LANES, _MASK, lambda builder, a, b: builder.fcmp_unordered("!=", a, b))
_define(operator.and_, _MASK, _MASK, lambda builder, a, b: builder.and_(a, b))


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    """Copy a number to every lane."""
    return _LANES(value), _lanewise(lambda builder, lanes: lanes)


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    return _LANES(mask, a, b), _lanewise(lambda builder, *args: builder.select(*args))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """Take the larger in each lane, or `b` where either is NaN."""
    return _LANES(a, b), _lanewise(_larger)


def _function(name: str) -> Callable[..., Any]:
    return _lanewise(lambda builder, *args: _call(builder, f"{name}.{_SUFFIX}", _DOUBLES, *args))


@intrinsic
def sqrt(_: Any, lanes: Any) -> Any:
    return _LANES(lanes), _function("llvm.sqrt")


@intrinsic
def rough_inverse_root(_: Any, lanes: Any) -> Any:
    """Return 1 / sqrt to within 2⁻¹⁴ of itself. Only code for `AVX_512` may call it."""

    def emit(builder: Any, lanes: Any) -> Any:
        def numbers(start: int, stop: int) -> Any:
            return ir.Constant(ir.VectorType(_INT32, stop - start), list(range(start, stop)))

        name, every = "llvm.x86.avx512.rsqrt14.pd.512", ir.IntType(8)(-1)
        halves = (builder.shuffle_vector(lanes, lanes, numbers(at, at + 8)) for at in (0, 8))
        found = [_call(builder, name, half.type, half, half, every) for half in halves]
        return builder.shuffle_vector(*found, numbers(0, WIDTH))

    return _LANES(lanes), _lanewise(emit)


@intrinsic
def absolute(_: Any, lanes: Any) -> Any:
    return _LANES(lanes), _function("llvm.fabs")


@intrinsic
def power(_: Any, lanes: Any, exponent: Any) -> Any:
    """Call the C library's pow, as R does, in each lane."""
    return _LANES(lanes, exponent), _function("llvm.pow")


@intrinsic
def fused(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a * b + c, rounded once."""
    return _LANES(a, b, c), _function("llvm.fma")


def _and(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(builder.bitcast(a, _INTEGERS), builder.bitcast(b, _INTEGERS))


@intrinsic
def bit_and(_: Any, a: Any, b: Any) -> Any:
    """Keep the bits that are set in both doubles."""
    return _LANES(a, b), _lanewise(
        lambda builder, *ab: builder.bitcast(_and(builder, *ab), _DOUBLES)
    )


@intrinsic
def common_bits(_: Any, a: Any, b: Any) -> Any:
    """Count the bits that are set in both doubles."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        both = _and(builder, a, b)
        return builder.sitofp(_call(builder, f"llvm.ctpop.v{WIDTH}i64", _INTEGERS, both), _DOUBLES)

    return _LANES(a, b), _lanewise(emit)


@intrinsic
def first_lanes(_: Any, count: Any) -> Any:
    """Mask the first `count` lanes, or all of them if `count` is larger."""
    numbers = ir.Constant(_DOUBLES, [float(lane) for lane in range(WIDTH)])
    return _MASK(count), _lanewise(lambda builder, end: builder.fcmp_ordered("<", numbers, end))


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """Return an integer whose bit k says whether lane k is true."""

    def emit(builder: Any, mask: Any) -> Any:
        return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(mask), _lanewise(emit)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """Return the number of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@intrinsic
def pick(_: Any, lanes: Any, lane: Any) -> Any:
    return types.float64(lanes, types.intp), lambda _, builder, __, args: builder.extract_element(
        *args
    )


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    """Return the largest lane. None may be NaN."""
    name = f"llvm.vector.reduce.fmax.{_SUFFIX}"
    return types.float64(lanes), _lanewise(
        lambda builder, lanes: _call(builder, name, ir.DoubleType(), lanes, fastmath=("nnan",))
    )


def _sum(*flags: str) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.{_SUFFIX}"
        return _call(builder, name, ir.DoubleType(), *args, fastmath=flags)

    return generate


@intrinsic
def sum_in_order(_: Any, start: Any, lanes: Any) -> Any:
    """Add the lanes to `start` one at a time, from the first to the last."""
    return types.float64(types.float64, lanes), _sum()


@intrinsic
def sum_in_any_order(_: Any, start: Any, lanes: Any) -> Any:
    return types.float64(types.float64, lanes), _sum("reassoc")


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, args[0])
    cell = cgutils.get_item_pointer(context, builder, kind, array, args[1:3])
    return builder.bitcast(cell, _DOUBLES.as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Read ``table[row, column : column + WIDTH]``, unchecked: tables end in padding."""
    return _LANES(table, types.intp, types.intp), lambda context, builder, *call: builder.load(
        _address(context, builder, *call), align=8
    )


@intrinsic
def prefetch(_: Any, table: Any, row: Any, column: Any) -> Any:
    """Start to fetch a cell's cache line. The cell need not exist."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        to_read, second_level, data = map(_INT32, (0, 2, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, second_level, data)
        return context.get_dummy_value()

    return types.none(table, types.intp, types.intp), generate


def _first(builder: Any, count: Any) -> Any:
    numbers = ir.Constant(_INTEGERS, list(range(WIDTH)))
    return builder.icmp_signed("<", numbers, _broadcast(builder, count))


@intrinsic
def load_first(_: Any, table: Any, row: Any, column: Any, count: Any) -> Any:
    """Read at most `count` lanes from a table without padding. The other lanes are 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, mask = _address(context, builder, signature, args), _first(builder, args[3])
        name = f"llvm.masked.load.{_SUFFIX}.p0"
        return _call(builder, name, _DOUBLES, address, _INT32(8), mask, _DOUBLES(None))

    return _LANES(table, types.intp, types.intp, types.intp), generate


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any, count: Any) -> Any:
    """Write at most `count` lanes from ``table[row, column]`` on; later cells are not touched."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, lanes, count = _address(context, builder, signature, args), args[3], args[4]
        with builder.if_else(builder.icmp_signed(">=", count, count.type(WIDTH))) as (full, part):
            with full:
                builder.store(lanes, address, align=8)
            with part:
                name, mask = f"llvm.masked.store.{_SUFFIX}.p0", _first(builder, count)
                _call(builder, name, ir.VoidType(), lanes, address, _INT32(8), mask)
        return context.get_dummy_value()

    return types.none(table, types.intp, types.intp, lanes, types.intp), generate


@intrinsic
def gather(_: Any, vector: Any, indices: Any) -> Any:
    """Read ``vector[index]`` for the whole number in each lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(vector)(context, builder, args[0]).data
        offsets, lanes = builder.fptosi(args[1], _INTEGERS), ir.Constant(_DOUBLES, ir.Undefined)
        for lane in map(_INT32, range(WIDTH)):
            value = builder.load(builder.gep(data, [builder.extract_element(offsets, lane)]))
            lanes = builder.insert_element(lanes, value, lane)
        return lanes

    return _LANES(vector, indices), generate
