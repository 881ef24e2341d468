"""A number by which one thread tells another that some data are ready, with no lock.

A thread that acquires the number also sees all that was written before it was released.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, index = signature.args[:2]
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(data, [context.cast(builder, arguments[1], index, types.intp)])


@intrinsic
def acquire(_typing: Any, array: Any, index: Any) -> Any:
    """`array[index]` of a contiguous vector of int64."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_pointer(context, builder, signature, arguments), "acquire", 8)

    return types.int64(array, index), emit


@intrinsic
def release(_typing: Any, array: Any, index: Any, _value: Any) -> Any:
    """Set `array[index]` of such a vector."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments)
        builder.store_atomic(arguments[2], pointer, "release", 8)

    return types.void(array, index, types.int64), emit
