"""Machine instructions that kernels may call, leaving out the first argument."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types

intrinsic: Any = numba.extending.intrinsic


@intrinsic
def popcount(context: Any, word: Any) -> Any:
    """The number of ones in a word. LLVM vectorises it."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def prefetch(context: Any, array: Any, index: Any) -> Any:
    """Ask the processor to fetch an entry of an array into its cache, and go on without waiting."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        entry = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(entry, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, types.int64), generate


@intrinsic
def fetch_add(context: Any, array: Any, index: Any, value: Any) -> Any:
    """Add to an entry of an array in one step that no other thread can split, and return its old value."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [args[1]]), args[2], "monotonic")

    return array.dtype(array, array.dtype, array.dtype), generate
