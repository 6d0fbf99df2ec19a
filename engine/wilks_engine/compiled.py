"""Compiles the few loops in which NumPy's cost for each call, or for each temporary, would be most of the work."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiled on first use and cached on disk. It divides by zero as NumPy does, and lets other threads run."""
    return cast(Function, numba.njit(cache=True, error_model="numpy", nogil=True)(function))


def summing_kernel(function: Function) -> Function:
    """A kernel that may add in any order, so that its sums use vector instructions."""
    options = {"cache": True, "error_model": "numpy", "nogil": True, "fastmath": {"reassoc", "contract"}}
    return cast(Function, numba.njit(**options)(function))  # type: ignore[call-overload]
