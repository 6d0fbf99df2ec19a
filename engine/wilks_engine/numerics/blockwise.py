"""Runs a function that makes many numbers of each cell, as a sum over a latent count does, in bounded memory."""

from collections.abc import Callable, Sequence

import numpy as np

from wilks_engine.arrays import Array, Values, blocks_of
from wilks_engine.effort import spend
from wilks_engine.numerics.jets import Jet, chained, has_jets, terms_of, unflattened, value_of

_COST_OF_TERM = 30
"""In operations on a cell."""


def distinct_cells(operands: Sequence[Values]) -> tuple[list[Array], tuple[int, ...], tuple[int, ...]]:
    """The operands flattened, less any axis along which all are constant; their shape then; and their whole shape."""
    arrays = np.broadcast_arrays(*(np.asarray(value_of(operand), float) for operand in operands))
    shape = arrays[0].shape
    for axis in range(len(shape)):
        first = [array[(slice(None),) * axis + (slice(1),)] for array in arrays]
        if all(not array.strides[axis] or np.all(array == own) for array, own in zip(arrays, first, strict=True)):
            arrays = tuple(first)
    return [array.ravel() for array in arrays], arrays[0].shape, shape


def blockwise(function: Callable[..., Values], breadth: int, *operands: Values) -> Values:
    """function(*operands), given flat blocks of them, as jets where they are. A cell with a NaN is NaN.

    `breadth` is about how many numbers it makes of each cell.
    """
    flat, shape, whole = distinct_cells(operands)
    size = len(operands) * has_jets(*operands)
    found = np.full(((size + 1) * (size + 2) // 2, len(flat[0])), np.nan)
    cells = np.flatnonzero(~np.isnan(flat).any(axis=0))
    for block in (cells[part] for part in blocks_of(len(cells), breadth * (2 + size))):
        spend(_COST_OF_TERM * (1 + size), breadth * len(block))
        own = [Jet(x[block], {at: 1.0}, {}) if has_jets(operands[at]) else x[block] for at, x in enumerate(flat)]
        for row, part in zip(found, terms_of(function(*own), size).flattened(), strict=True):
            row[block] = part
    return chained(unflattened([np.broadcast_to(row.reshape(shape), whole) for row in found], size), operands)
