"""Cheaper loops over the short rows of a sparse matrix, whose set-up can cost more than they do."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def span(_typing: Any, array: Any, first: Any, last: Any) -> Any:
    """`array[first:last]` of a contiguous vector, for bounds known to lie in it and in order."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        whole = context.make_array(array)(context, builder, arguments[0])
        begin = context.cast(builder, arguments[1], first, types.intp)
        end = context.cast(builder, arguments[2], last, types.intp)
        size = context.get_constant(types.intp, array.dtype.bitwidth // 8)
        part = context.make_array(array)(context, builder)
        data, shape = builder.gep(whole.data, [begin]), [builder.sub(end, begin)]
        context.populate_array(
            part, data=data, shape=shape, strides=[size], itemsize=size, meminfo=whole.meminfo
        )
        if context.enable_nrt:
            context.nrt.incref(builder, array, part._getvalue())
        return part._getvalue()

    return array(array, first, last), emit


@intrinsic
def rolled(_typing: Any, index: Any) -> Any:
    """`index`, by way of an empty assembly block. LLVM does not unroll a loop that holds one."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = context.cast(builder, arguments[0], index, types.uint64)
        same = builder.asm(ir.FunctionType(wide.type, [wide.type]), "", "=r,0", [wide], False)
        same.attributes.add("readnone")
        same.attributes.add("nounwind")
        return same

    return types.uint64(index), emit
