"""Lets a kernel call the inner loop of any ufunc of NumPy or SciPy, and so share its accuracy and its speed."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic


class _Ufunc(ctypes.Structure):
    """The first fields of `PyUFuncObject`, in NumPy's C interface."""

    _fields_ = (
        ("header", ctypes.c_byte * object.__basicsize__),
        *((name, ctypes.c_int) for name in ("nin", "nout", "nargs", "identity")),
        ("functions", ctypes.POINTER(ctypes.c_void_p)),
        ("data", ctypes.POINTER(ctypes.c_void_p)),
    )


@cache
def loop_of(ufunc: np.ufunc) -> tuple[int, int]:
    """The address of the ufunc's loop over floats, and that of the data which the loop is to be given."""
    at, fields = ufunc.types.index("d" * ufunc.nin + "->d"), _Ufunc.from_address(id(ufunc))
    assert (fields.nin, fields.nout) == (ufunc.nin, 1)
    return fields.functions[at], (fields.data[at] or 0) if fields.data else 0


def _call_loop(context: Any, loop: Any, operands: Any, length: Any, strides: Any, data: Any) -> Any:
    """Calls `loop(operands, length, strides, data)`. All five are given as addresses."""

    def generate(context: Any, builder: Any, signature: Any, addresses: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        function = builder.inttoptr(addresses[0], ir.FunctionType(ir.VoidType(), [pointer] * 4).as_pointer())
        builder.call(function, [builder.inttoptr(address, pointer) for address in addresses[1:]])

    return types.void(*[types.intp] * 5), generate


call_loop: Any = intrinsic(_call_loop)
