"""A SIMD value for kernels: one cache line of floats, added and multiplied lane by lane.

LLVM does not vectorise a loop across the short, uneven rows of a sparse matrix. So the kernels
give each lane a mass vector of its own and walk the matrix once for all of them.
"""

import operator
from collections.abc import Callable
from itertools import product
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import DTypeLike, NDArray

from ..._jit import INLINED

LINE_BYTES = 64
LANES = LINE_BYTES // 8
SINGLE_LANES = LINE_BYTES // 4


def lane_array(
    *shape: int, dtype: DTypeLike = np.float64, make: Callable[..., Any] = np.zeros
) -> NDArray[Any]:
    """Zeros with a last axis of lanes, aligned so that no load straddles two cache lines."""
    size = prod(shape) * LINE_BYTES
    spare = make(size + LINE_BYTES, np.uint8)
    lanes = LINE_BYTES // np.dtype(dtype).itemsize
    return np.ndarray((*shape, lanes), dtype, spare, -spare.ctypes.data % LINE_BYTES)


def padded_array(*shape: int) -> NDArray[np.float64]:
    """Aligned zeros whose last axis is rounded up to whole lines."""
    lines = -(-shape[-1] // LANES)
    return lane_array(*shape[:-1], lines).reshape(*shape[:-1], lines * LANES)


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.count = LINE_BYTES * 8 // dtype.bitwidth
        super().__init__(name=f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, row_type = signature.args[:2]
    data = context.make_array(array_type)(context, builder, arguments[0]).data
    vector = context.get_value_type(_Lanes(array_type.dtype))
    row = context.cast(builder, arguments[1], row_type, types.intp)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """Line number `row` of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, arguments), align=4)

    return _Lanes(array.dtype)(array, row), emit


@intrinsic
def load_from(_typing: Any, array: Any, first: Any) -> Any:
    """A line's worth of a contiguous array, from its element number `first` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        element = builder.gep(data, [context.cast(builder, arguments[1], first, types.intp)])
        vector = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(element, vector.as_pointer()), align=4)

    return _Lanes(array.dtype)(array, first), emit


@intrinsic
def store(_typing: Any, array: Any, row: Any, value: Any) -> Any:
    """Write line number `row` of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=4)

    return types.void(array, row, _Lanes(array.dtype)), emit


def _broadcast(context: Any, builder: Any, value: Any, given: Any, lanes: _Lanes) -> Any:
    if isinstance(given, _Lanes):
        return value
    vector = context.get_value_type(lanes)
    scalar = context.cast(builder, value, given, lanes.dtype)
    first = builder.insert_element(vector(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.count)(None))


@intrinsic
def splat(_typing: Any, like: Any, value: Any) -> Any:
    """`value` in every lane, in the precision of the array `like`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(context, builder, arguments[1], value, signature.return_type)

    return _Lanes(like.dtype)(like, value), emit


def _lanewise(operation: Callable[..., Any], *operands: Any) -> Any:
    """Type and emit an operation whose operands are lanes or, for every lane alike, numbers."""
    lanes = next(operand for operand in operands if isinstance(operand, _Lanes))

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, operands, strict=True)
        return operation(builder, *(_broadcast(context, builder, *pair, lanes) for pair in pairs))

    return lanes(*operands), emit


def _binary(operation: Callable[..., Any]) -> Any:
    return intrinsic(lambda _typing, left, right: _lanewise(operation, left, right))


def _overload_operator(python_operator: Any, operation: Callable[..., Any]) -> None:
    apply = _binary(operation)

    @overload(python_operator, jit_options=INLINED)
    def _select(left: Any, right: Any) -> Any:
        if not isinstance(left, _Lanes) and not isinstance(right, _Lanes):
            return None

        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        # Kernels compiled in different processes meet in one, where symbols go by name.
        implementation.__qualname__ += f"_{python_operator.__name__}"
        return implementation


_overload_operator(operator.add, ir.IRBuilder.fadd)
_overload_operator(operator.sub, ir.IRBuilder.fsub)
_overload_operator(operator.mul, ir.IRBuilder.fmul)
_overload_operator(operator.truediv, ir.IRBuilder.fdiv)

larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic
def multiply_add(_typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """`left * right + addend`, fused where the processor can."""

    def operation(builder: Any, a: Any, b: Any, c: Any) -> Any:
        return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])

    return _lanewise(operation, left, right, addend)


@intrinsic
def if_above(_typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where `left > right`, and `otherwise` in the rest."""

    def operation(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), c, d)

    return _lanewise(operation, left, right, then, otherwise)


@intrinsic
def any_above(_typing: Any, left: Any, right: Any) -> Any:
    """Whether `left > right` in some lane."""

    def operation(builder: Any, a: Any, b: Any) -> Any:
        bits = ir.IntType(a.type.count)
        mask = builder.bitcast(builder.fcmp_ordered(">", a, b), bits)
        return builder.icmp_unsigned("!=", mask, bits(0))

    return types.boolean(left, right), _lanewise(operation, left, right)[1]


@intrinsic
def total(_typing: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        element = context.get_value_type(value.dtype)
        name = f"llvm.vector.reduce.fadd.v{value.count}f{value.dtype.bitwidth}"
        function_type = ir.FunctionType(element, [element, arguments[0].type])
        reduce = cgutils.get_or_insert_function(builder.module, function_type, name)
        return builder.call(reduce, [element(-0.0), arguments[0]], fastmath=["reassoc"])

    return value.dtype(value), emit


@intrinsic
def transpose(_typing: Any, square: Any, out: Any) -> Any:
    """Write the transpose of 16 lines of single precision to 16 others."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        four, eight = (ir.VectorType(ir.FloatType(), count) for count in (4, 8))

        def at(which: int, row: int, column: int, vector: Any) -> Any:
            array = context.make_array(signature.args[which])(context, builder, arguments[which])
            element = builder.gep(array.data, [ir.IntType(64)(SINGLE_LANES * row + column)])
            return builder.bitcast(element, vector.as_pointer())

        def pick(left: Any, right: Any, *places: int) -> Any:
            return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), 8)(places))

        # Two blocks of 4 x 4 at a time, since shuffles within half a register are the cheap ones.
        for row, column in product(range(0, SINGLE_LANES, 8), range(0, SINGLE_LANES, 4)):
            parts = [builder.load(at(0, row + own, column, four), align=4) for own in range(8)]
            a, b, c, d = (pick(parts[own], parts[own + 4], *range(8)) for own in range(4))
            for half in (0, 2):
                zipped = [place + half for place in (0, 8, 1, 9, 4, 12, 5, 13)]
                upper, lower = pick(a, b, *zipped), pick(c, d, *zipped)
                for own in (0, 1):
                    pairs = [place + 2 * own for place in (0, 1, 8, 9, 4, 5, 12, 13)]
                    target = at(1, column + half + own, row, eight)
                    builder.store(pick(upper, lower, *pairs), target, align=4)

    return types.void(square, out), emit
