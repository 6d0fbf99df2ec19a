"""Runs an elementwise NumPy function of many steps through the interpreter, with no temporary arrays."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.assembly import Program, assemble
from wilks_engine.compiled.design_products import side_by_side
from wilks_engine.compiled.interpreter import SOURCES, RowSum
from wilks_engine.compiled.tracing import Trace

Elementwise = Callable[..., Sequence[Values]]


def interpreted(function: Elementwise, *arrays: Values) -> Array:
    """What `function` gives for these arrays, as (results, *their common shape)."""
    program, count = _program(function, len(arrays))
    given = np.empty((len(arrays), *np.broadcast(*arrays).shape))
    for at, array in enumerate(arrays):
        given[at] = array
    flat = given.reshape(len(arrays), 1, -1)
    rows = RowSum(program, side_by_side((), flat.shape[2]), (flat,) * SOURCES, 0)
    return rows.run(np.empty((1, 0)), np.zeros(1), stored=count)[3].reshape(count, *given.shape[1:])


@lru_cache(maxsize=256)
def _program(function: Elementwise, count: int) -> tuple[Program, int]:
    trace = Trace()
    results = function(*(trace.record("load", details=(0, at), by_row=True) for at in range(count)))
    stores = [trace.record("store", result, details=(at,), by_row=True) for at, result in enumerate(results)]
    return assemble(trace, [stores]), len(stores)
