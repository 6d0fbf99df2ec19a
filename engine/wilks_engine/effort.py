"""A count of the arithmetic that likelihoods do. A budget in these units ends at the same point on any machine."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_CALL_CELLS = 1000
"""Starting an operation on arrays costs about as much as so many of their cells."""


class OverBudget(Exception):
    pass


@dataclass
class Meter:
    budget: float
    spent: float = 0.0


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(budget: float = math.inf) -> Iterator[Meter]:
    """Within it, a likelihood that would pass the budget raises `OverBudget`."""
    token = _meter.set(meter := Meter(budget))
    try:
        yield meter
    finally:
        _meter.reset(token)


def spend(operations: int, cells: int) -> None:
    if (meter := _meter.get()) is not None:
        meter.spent += operations * (cells + _CALL_CELLS)
        if meter.spent > meter.budget:
            raise OverBudget
