"""Lets a kernel call the inner loop of any ufunc of NumPy or SciPy, and so share its accuracy and its speed."""

import ctypes
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined, subroutine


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


_call: Any = intrinsic(_call_loop)


@inlined
def call_loop(loop: int, data: int, call: Array) -> None:
    """`call` holds the addresses of at most 4 operands, the result last, then their four strides, then their length."""
    address = np.intp(call.ctypes.data)
    _call(loop, address, address + 8 * call.itemsize, address + 4 * call.itemsize, data)


@subroutine
def apply_loop(loop: tuple[int, int], x: Array, result: Array, call: Array) -> None:
    """result = f(x), for the `loop_of` a ufunc f. `call` is room for nine integers."""
    call[0], call[1], call[4], call[5], call[8] = x.ctypes.data, result.ctypes.data, x.itemsize, x.itemsize, len(x)
    call_loop(loop[0], loop[1], call)
