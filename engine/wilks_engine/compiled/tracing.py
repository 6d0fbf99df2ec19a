"""Records what elementwise NumPy code does, by running it on symbols in the place of arrays.

So a density or a chain rule is written once, in NumPy, and also runs inside a kernel. The code may use ufuncs,
operators and `np.where`, and may not branch on a value.
"""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import special

from wilks_engine.arrays import Values


class Step(NamedTuple):
    """One operation of a trace."""

    operation: str | np.ufunc
    operands: tuple[int, ...]
    """Earlier steps."""
    details: tuple[Any, ...] = ()
    """What else it needs, such as which column to load."""


class Trace:
    """A list of steps, in which none is repeated. A condition is a number, 0 or 1."""

    def __init__(self, known: Collection[str] = ()) -> None:
        """`known` names the ufuncs and `recordable` functions that whatever runs the trace has for itself."""
        self.known = known
        self.steps: list[Step] = []
        self.by_row: list[bool] = []
        """Whether each step gives a number for each row, and not one for all."""
        self._known: dict[Hashable, Symbol] = {}

    def record(self, operation: str | np.ufunc, *operands: Values, details: Any = (), by_row: bool = False) -> "Symbol":
        """The result of an operation on symbols and numbers. It is by row if any operand is."""
        step = Step(operation, tuple(self._symbol(operand).step for operand in operands), details)
        if step not in self._known:
            self._known[step] = Symbol(self, len(self.steps))
            self.steps.append(step)
            self.by_row.append(by_row or any(self.by_row[at] for at in step.operands))
        return self._known[step]

    def _symbol(self, value: Values) -> "Symbol":
        return value if isinstance(value, Symbol) else self.record("literal", details=(float(value),))


class Symbol(NDArrayOperatorsMixin):
    """Stands for the result of one step."""

    def __init__(self, trace: Trace, step: int) -> None:
        self.trace, self.step = trace, step

    def __bool__(self) -> bool:
        raise TypeError("Traced code cannot branch on a value. Use np.where.")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Values, **options: Any) -> Values:
        if method != "__call__" or options.get("out", (None,))[0] is not None or _any_wraps(operands):
            return NotImplemented
        if ufunc in _REWRITTEN and ufunc.__name__ not in self.trace.known:
            return _REWRITTEN[ufunc](*operands)
        known = [None if isinstance(operand, Symbol) else operand for operand in operands]
        if ufunc is np.power and known[1] == 2:
            return np.square(operands[0])
        if ufunc in _NEUTRAL and _NEUTRAL[ufunc] in known:
            return operands[1 - known.index(_NEUTRAL[ufunc])]
        return self.trace.record(ufunc, *operands)

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Values:
        if _any_wraps(operands):
            return NotImplemented
        if function is np.where and not isinstance(operands[0], Symbol):
            return operands[1] if operands[0] else operands[2]
        if function is np.where:
            return self.trace.record("where", *operands)
        return 1.0 if function is np.ones_like else NotImplemented


def is_traced(*values: Values) -> bool:
    """Whether any of these is a symbol."""
    return any(isinstance(value, Symbol) for value in values)


def recordable(function: Callable[..., Values]) -> Callable[..., Values]:
    """Lets a trace that knows the function by name record a call of it as one step."""

    @wraps(function)
    def call(*operands: Values) -> Values:
        trace = next((operand.trace for operand in operands if isinstance(operand, Symbol)), None)
        whole = trace is not None and function.__name__ in trace.known
        return trace.record(function.__name__, *operands) if trace and whole else function(*operands)

    return call


def _any_wraps(operands: Iterable[Values]) -> bool:
    """Whether one holds symbols, as a number with its derivatives may, and so must do the operation itself."""
    return any(hasattr(operand, "wraps_symbols") for operand in operands)


_NEUTRAL: dict[np.ufunc, float] = {np.add: 0.0, np.multiply: 1.0}
_REWRITTEN: dict[np.ufunc, Callable[..., Values]] = {
    np.positive: lambda x: x,
    np.negative: lambda x: -1.0 * x,
    np.square: lambda x: x * x,
    np.greater: lambda a, b: np.less(b, a),
    np.greater_equal: lambda a, b: np.less_equal(b, a),
    np.not_equal: lambda a, b: 1.0 - np.equal(a, b),
    np.isnan: lambda x: x != x,
    np.isfinite: lambda x: np.abs(x) < np.inf,
    np.bitwise_and: np.multiply,
    np.bitwise_or: np.maximum,
    np.logical_not: lambda x: 1.0 - x,
    # The libraries compute these two one number at a time, but exp and log1p with vector instructions.
    special.expit: lambda x: 1 / (1 + np.exp(-x)),
    np.logaddexp: lambda a, b: np.maximum(a, b) + np.log1p(np.exp(np.where(a == b, 0.0, -np.abs(a - b)))),
}
