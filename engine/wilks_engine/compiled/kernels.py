"""Compiles the loops in which NumPy's cost for each call, or for each temporary, would be most of the work."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list[Any] = []
"""All that have been defined. Each is meant for one list of types, since another would be compiled during a request."""
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_COMMON, "no_cpython_wrapper": True, "fastmath": False}
as_index = cast(Callable[[int], int], np.intp)
"""For a constant argument, for which numba would otherwise compile a copy of the subroutine."""


def kernel(function: Function) -> Function:
    """Compiled on first use and cached on disk. It divides by zero as NumPy does, and lets other threads run."""
    # Numba would notice a change in the kernel's own file, but not in the others whose code is built into it.
    function.__qualname__ += f"_{_fingerprint(function.__module__)[:12]}"
    KERNELS.append(numba.njit(cache=True, nogil=True, **_COMMON)(function))  # type: ignore[call-overload]
    return cast(Function, KERNELS[-1])


def subroutine(function: Function) -> Function:
    """For kernels to call. It cannot allocate, and so spends no time on counting references to its arrays.

    One that returns an array is for other subroutines alone, since a kernel would release that array once too often.
    """
    return cast(Function, numba.njit(_nrt=False, **_INNER)(function))  # type: ignore[call-overload]


def inlined(function: Function) -> Function:
    """A subroutine that is built into its callers, since handing it its many arrays would cost as much as its work."""
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **_INNER)(function))  # type: ignore[call-overload]


def allocating_subroutine(function: Function) -> Function:
    """A subroutine that may make arrays of its own, and so may call NumPy's linear algebra."""
    return cast(Function, numba.njit(_nrt=True, **_INNER)(function))  # type: ignore[call-overload]


def summing_subroutine(function: Function) -> Function:
    """A subroutine that may add in any order, so that its sums use vector instructions."""
    options = _INNER | {"fastmath": {"reassoc", "contract"}}
    return cast(Function, numba.njit(_nrt=False, **options)(function))  # type: ignore[call-overload]


@cache
def _fingerprint(name: str) -> str:
    """Of a module's source, the numbers that it imports, and likewise the engine's modules that it imports from."""
    module = sys.modules[name]
    parts = [inspect.getsource(module)]
    for value in vars(module).values():
        home = getattr(value, "__module__", None) or ""
        if isinstance(value, int | float):
            parts.append(repr(value))
        elif home.startswith("wilks_engine") and home != name:
            parts.append(_fingerprint(home))
    return hashlib.sha256("".join(parts).encode()).hexdigest()
