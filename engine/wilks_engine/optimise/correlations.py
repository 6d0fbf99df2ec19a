"""Correlation matrices from partial correlations, which may each lie anywhere between −1 and 1.

This is the C-vine of Lewandowski, Kurowicka and Joe (2009). Both kinds are listed column by column below the diagonal.
"""

import math

import numpy as np
from scipy import special

from wilks_engine.arrays import Array


def side_of(count: int) -> int:
    """The number of rows of a matrix with so many correlations."""
    return (1 + math.isqrt(1 + 8 * count)) // 2


def from_partial(partial: Array, complements: Array) -> Array:
    """The correlations of each point. `complements` are ±√(1 − partial²)."""
    size = side_of(partial.shape[1])
    columns, rows = np.triu_indices(size, 1)
    factor, left = (
        np.tile(np.eye(size, dtype=partial.dtype), (len(partial), 1, 1)),
        np.ones((len(partial), size, size), partial.dtype),
    )
    factor[:, rows, columns], left[:, rows, columns + 1] = partial, complements
    factor *= np.cumprod(left, axis=2)
    return np.asarray((factor @ factor.mT)[:, rows, columns])


def log_volume(partial: Array) -> Array:
    """The log determinant of the derivatives of `from_partial`."""
    size = side_of(partial.shape[1])
    return np.asarray(special.xlog1py((size - np.triu_indices(size, 1)[0] - 2) / 2, -(partial**2)).sum(axis=1))


def to_partial(correlations: Array) -> Array:
    """The inverse of `from_partial`. It gives NaN where they make no correlation matrix."""
    size = side_of(correlations.shape[1])
    columns, rows = np.triu_indices(size, 1)
    matrix, found = (
        np.tile(np.eye(size, dtype=correlations.dtype), (len(correlations), 1, 1)),
        np.empty_like(correlations),
    )
    matrix[:, rows, columns] = matrix[:, columns, rows] = correlations
    for k in range(size - 1):
        found[:, columns == k] = matrix[:, k + 1 :, k]
        own = matrix[:, :, [k]] * (np.arange(size) > k)[:, None]
        matrix = (matrix - own * own.mT) / np.sqrt((1 - own**2) * (1 - own.mT**2))
    return found
