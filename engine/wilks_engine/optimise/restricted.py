"""Minima of one quadratic with various coefficients held, as in least squares on subsets of a design's columns."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import kernel
from wilks_engine.optimise.conjugate import ALONE, HELD, MIXED, Axes, add_moves, diagonalise, least_of, scratch_for
from wilks_engine.tolerances import ACCURATE, LEAST_CURVATURE


class Restricted(NamedTuple):
    """For each member, with H and g those of its free coefficients."""

    step: Array
    """−H⁻¹g."""
    variances: Array
    """The diagonal of H⁻¹."""
    accurate: Array
    """Whether H is so far from singular that these have ten digits."""


def restricted_minima(gradient: Array, curvature: Array, free: Array, matrices: Array | None = None) -> Restricted:
    """`curvature` is one matrix for all, or one for each member, or several of which `matrices` picks each member's."""
    found = Restricted(np.zeros(free.shape), np.zeros(free.shape), np.empty(len(free), bool))
    curvature = np.array(curvature, order="C", ndmin=3, copy=None)
    matrices = np.arange(len(free)) % len(curvature) if matrices is None else matrices
    _solve_all(np.array(gradient, order="C"), curvature, matrices, np.array(free, order="C"), found)
    return found


@kernel
def _solve_all(gradient: Array, curvature: Array, matrices: Array, free: Array, found: Restricted) -> None:
    size = gradient.shape[1]
    scratch, zeros = scratch_for(size), np.zeros(size)
    axes = Axes(np.empty(size, np.int8), np.empty((size, size)), np.empty(size), np.empty(size))
    for m in range(len(free)):
        matrix, variances = curvature[matrices[m]], found.variances[m]
        defined = diagonalise(matrix, zeros, gradient[m], free[m], np.inf, m < 0, scratch, axes)
        found.accurate[m] = defined and least_of(axes.curvatures)[1] > ACCURATE
        for j in range(size):
            found.accurate[m] &= axes.kinds[j] != HELD or not free[m, j]
            inverse = 1 / max(abs(axes.curvatures[j]), LEAST_CURVATURE)
            axes.slopes[j] *= -inverse
            for k in range(size if axes.kinds[j] == MIXED else 0):
                variances[k] += axes.vectors[j, k] * inverse * axes.vectors[j, k]
            if axes.kinds[j] == ALONE:
                variances[j] += axes.vectors[j, j] * inverse * axes.vectors[j, j]
        add_moves(axes, axes.slopes, found.step[m])
