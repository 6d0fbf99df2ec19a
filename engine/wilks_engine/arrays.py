"""Array types, and the factorisation that designs and Jacobians share."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Values: TypeAlias = Any
"""A number, or an array that broadcasts against (members of a batch, rows)."""
Rows: TypeAlias = slice | Array

EPSILON = float(np.finfo(float).eps)
BLOCK_CELLS = 400_000
"""Work on many rows is done in blocks of about this many numbers, which bounds memory and stays in cache."""


def blocks_of(count: int, width: int, least: int = 1) -> list[slice]:
    """Consecutive slices of `count` items of `width` numbers each: about BLOCK_CELLS numbers, or `least` items."""
    size = max(BLOCK_CELLS // max(width, 1), least, 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def out_of_range(theta: Array) -> Array:
    """Which coefficients are so large or small that a curvature, which goes by their square, is about to overflow."""
    return np.asarray((np.abs(theta) > 1e145) | ((np.abs(theta) < 1e-145) & (theta != 0)))


def triangle(blocks: Iterable[Array]) -> Array:
    """The square R of a QR factorisation of blocks of rows, each (..., rows, columns), stacked in order."""
    factor: Array | None = None
    for block in blocks:
        if factor is None:
            factor = np.zeros((*block.shape[:-2], block.shape[-1], block.shape[-1]))
        factor = np.asarray(np.linalg.qr(np.concatenate([factor, block], axis=-2), mode="r"))
    assert factor is not None
    return factor


def column_lengths(matrix: Array) -> Array:
    """The Euclidean length of each column, with 1 for an empty column so that it can divide."""
    lengths = np.sqrt(np.einsum("...ij,...ij->...j", matrix, matrix))
    return np.where(lengths > 0, lengths, 1.0)
