"""A Cholesky factor that gains and loses one row at a time. Its rows are packed one after another in a vector."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined, subroutine
from wilks_engine.compiled.vectors import add_multiple, dot


@inlined
def row_of(i: int) -> slice:
    """Where row i lies, as far as the diagonal."""
    return slice(i * (i + 1) // 2, (i + 1) * (i + 2) // 2)


@subroutine
def solve_lower(factor: Array, x: Array) -> None:
    """Replaces x by L⁻¹x, for as many rows as x has."""
    for i in range(len(x)):
        row = factor[row_of(i)]
        x[i] = (x[i] - dot(row[:i], x)) * (1 / row[i])


@subroutine
def solve_upper(factor: Array, x: Array) -> None:
    """Replaces x by L⁻ᵀx."""
    for i in range(len(x) - 1, -1, -1):
        row = factor[row_of(i)]
        x[i] *= 1 / row[i]
        add_multiple(x[:i], -x[i], row)


@subroutine
def remove(factor: Array, at: int, count: int, cosines: Array, sines: Array) -> None:
    """Makes it the factor of the matrix without one of its `count` rows and columns, by Givens rotations."""
    for i in range(at, count - 1):
        old, new = factor[row_of(i + 1)], factor[row_of(i)]
        carried = old[at]
        for j in range(at):
            new[j] = old[j]
        for j in range(at, i):
            following = old[j + 1]
            new[j], carried = cosines[j] * carried + sines[j] * following, cosines[j] * following - sines[j] * carried
        last = old[i + 1]
        new[i] = np.sqrt(carried * carried + last * last)
        cosines[i], sines[i] = carried / new[i], last / new[i]
