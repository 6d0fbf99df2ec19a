"""QR factors, and the one decision on the rank of a matrix."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.tolerances import EPSILON, RANK, TINY

_FEW = 1000
"""With more numbers than this, it is quicker to square them and then look for the trouble."""
_SAFE = 1e-140
"""In a longer vector, no square that underflows matters."""


def qr_factor(blocks: Iterable[Array]) -> Array:
    """The square R with RᵀR = XᵀX, where X is the blocks of rows, each (..., rows, columns), stacked in order."""
    factor: Array | None = None
    for block in blocks:
        if factor is None:
            factor = np.zeros((*block.shape[:-2], block.shape[-1], block.shape[-1]))
        factor = np.asarray(np.linalg.qr(np.concatenate([factor, block], axis=-2), mode="r"))
    assert factor is not None
    return factor


def norms(matrix: Array, axis: int = -1) -> Array:
    """Euclidean lengths along one of the last two axes, right even where the squares would overflow or underflow."""
    moved = np.asarray(matrix, float).swapaxes(axis, -1)
    if moved.size < _FEW:
        return np.asarray(np.hypot.reduce(moved, axis=-1, initial=0.0))
    with np.errstate(all="ignore"):
        lengths = np.asarray(np.sqrt(np.vecdot(moved, moved)))
    if (doubtful := ~((lengths > _SAFE) & (lengths < np.inf))).any():
        lengths[doubtful] = np.hypot.reduce(moved[doubtful], axis=-1, initial=0.0)
    return lengths


def column_norms(matrix: Array) -> Array:
    """The length of each column, with 1 for a column of zeros so that it can divide."""
    lengths = norms(matrix, -2)
    return np.where(lengths > 0, lengths, 1.0)


def square_root(matrix: Array) -> Array:
    """R with RᵀR the positive semidefinite part of each symmetric matrix, whatever the units of its columns."""
    matrix = np.nan_to_num(matrix, posinf=0.0, neginf=0.0)
    scale = np.sqrt(np.maximum(matrix.diagonal(axis1=1, axis2=2), 0.0))[:, None, :]
    # Beside a diagonal that is rounding error, the rest of a row can be of any size.
    divisor = np.where(scale > np.sqrt(TINY), scale, np.inf)
    sizes, vectors = np.linalg.eigh(np.clip(matrix / divisor / divisor.mT, -1, 1))
    return np.asarray(np.sqrt(np.where(sizes > RANK, sizes, 0.0))[..., None] * vectors.swapaxes(1, 2) * scale)


class Subspaces(NamedTuple):
    """A matrix X, or a stack of them, split into the directions that it stretches and those that it sends to 0."""

    inverse_root: Array
    """S such that SSᵀ is a generalised inverse of XᵀX. It has a column of zeros for each null direction."""
    null: Array
    """Orthonormal null directions of X / `scale` as columns, among any number of columns of zeros."""
    scale: Array
    """The lengths of the columns of X."""
    rank: Array

    def shares(self) -> Array:
        """For each column of X, the length of its projection on the null space: 0 if X determines it, at most 1."""
        return np.asarray(np.linalg.norm(self.null, axis=-1))


def null_space(matrix: Array, rows: int, scale: Array | None = None) -> Subspaces:
    """By the SVD of a QR factor of `rows` rows, with its columns scaled to length 1 so that units do not matter.

    Rounding error grows with the rows, as NumPy's `matrix_rank` allows for. Where the columns are what is left of
    longer ones, the lengths of those are the `scale`.
    """
    matrix = np.nan_to_num(matrix, posinf=0.0, neginf=0.0)
    scale = column_norms(matrix) if scale is None else scale
    _, singular, transposed = np.linalg.svd(matrix / scale[..., None, :], full_matrices=False)
    vectors, kept = transposed.swapaxes(-1, -2), singular[..., None, :] > max(RANK, EPSILON * rows)
    root = vectors / np.where(kept, singular[..., None, :], np.inf) / scale[..., None]
    return Subspaces(root * np.expand_dims(matrix.any(axis=-2), -1), vectors * ~kept, scale, kept.sum(axis=(-1, -2)))
