"""Minima of one quadratic with various coefficients held, as in least squares on subsets of a design's columns."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import kernel
from wilks_engine.optimise.conjugate import diagonalise, scratch_for
from wilks_engine.tolerances import ACCURATE, LEAST_CURVATURE


class Restricted(NamedTuple):
    """For each member, with H and g those of its free coefficients."""

    step: Array
    """−H⁻¹g."""
    variances: Array
    """The diagonal of H⁻¹."""
    accurate: Array
    """Whether H is so far from singular that these have ten digits."""


def restricted_minima(gradient: Array, curvature: Array, free: Array) -> Restricted:
    """`curvature` is one matrix for all, or one for each member."""
    found = Restricted(np.zeros(free.shape), np.zeros(free.shape), np.empty(len(free), bool))
    matrices = np.array(curvature, order="C", ndmin=3, copy=None)
    _solve_all(np.array(gradient, order="C"), matrices, np.array(free, order="C"), found)
    return found


@kernel
def _solve_all(gradient: Array, curvature: Array, free: Array, found: Restricted) -> None:
    size = gradient.shape[1]
    scratch, zeros = scratch_for(size), np.zeros(size)
    axes, slopes, curvatures = np.empty((size, size)), np.empty(size), np.empty(size)
    for m in range(len(free)):
        matrix = curvature[m % len(curvature)]
        defined = diagonalise(matrix, zeros, gradient[m], free[m], np.inf, m < 0, scratch, (axes, slopes, curvatures))
        found.accurate[m], count = defined and (size == 0 or curvatures[0] > ACCURATE), 0
        for k in range(size):
            count += free[m, k]
            curvatures[k] = 1 / max(abs(curvatures[k]), LEAST_CURVATURE)
        for j in range(size):
            if free[m, j]:
                step = variance = 0.0
                for k in range(count):
                    step -= axes[j, k] * curvatures[k] * slopes[k]
                    variance += axes[j, k] * curvatures[k] * axes[j, k]
                found.step[m, j], found.variances[m, j] = step, variance
                found.accurate[m] &= variance > 0
