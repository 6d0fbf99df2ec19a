"""Minimises a quadratic plus the elastic net's penalty, which is each Newton step of a penalised path."""

import numpy as np
from scipy import linalg

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import kernel
from wilks_engine.linear_algebra import null_space
from wilks_engine.tolerances import EPSILON, RANK, TINY

_SWEEPS = 25
_MOST_ROUNDS = 200
_TIE = 1e-10
"""A slope must beat its penalty by this share to enter, or rounding would let in a copy of an active column."""
_SWEEP_ACCURACY = 0.02
"""Sweeps stop when this share of the step is left to go, since the next Newton step corrects it."""


def minimise_quadratic(
    factor: Array, gradient: Array, start: Array, l1: Array, l2: Array, tolerance: float, *, thorough: bool
) -> Array:
    """The b that minimises gᵀd + ½ |Fᵀd|² + Σ l1 |b| + ½ Σ l2 b², with d = b − start. `factor` is F, a row for each b.

    Coordinate descent finds the active set, the coefficients that are not 0. Where collinear columns slow it, a linear
    system gives their values. If `thorough` it always does, since descent can stall and look converged. An infinite
    `l2` holds a coefficient at 0.
    """
    b, moved = start.copy(), np.zeros(factor.shape[1])
    for solved in range(_MOST_ROUNDS):
        if _sweep(factor, gradient, b, moved, l1, l2, tolerance) and (solved or not thorough):
            break
        share = 0.0
        while share < 1:
            active = np.flatnonzero((b != 0) | ((l1 == 0) & (l2 < np.inf)))
            rows, signs = factor[active], np.sign(b[active])
            slopes = gradient[active] + rows @ moved + l1[active] * signs + l2[active] * b[active]
            step = -_solve_ridge(rows, l2[active], slopes)
            # The step holds only until the first coefficient reaches 0. The rest are then solved for without it.
            reach = np.where((l1[active] > 0) & (step * signs < 0), -b[active] / step, np.inf)
            share = min(reach.min(initial=np.inf), 1.0)
            step = np.where(reach <= share, -b[active], share * step)
            b[active], moved = b[active] + step, moved + step @ rows
    return b


def _solve_ridge(rows: Array, ridge: Array, slopes: Array) -> Array:
    """(rows rowsᵀ + diag(ridge))⁻¹ slopes, by way of whichever of the two square matrices is smaller."""
    if len(rows) > 2 * rows.shape[1] and np.count_nonzero(ridge == 0) < rows.shape[1]:
        # Woodbury's identity for the penalised coefficients, and a Schur complement for the few that are not.
        free, inverse = ridge == 0, np.where(ridge > 0, 1 / ridge, 0.0)
        root = np.linalg.cholesky(np.eye(rows.shape[1]) + rows.T @ (inverse[:, None] * rows))
        whitened = linalg.solve_triangular(root, np.c_[(inverse * slopes) @ rows, rows[free].T], lower=True)
        fitted, border = whitened[:, 0], whitened[:, 1:]
        schur = null_space(border, len(border)).inverse_root
        own = schur @ schur.T @ (slopes[free] - fitted @ border)
        solution = inverse * (slopes - rows @ linalg.solve_triangular(root.T, fitted + border @ own))
        solution[free] = own
        return np.asarray(solution)
    matrix = rows @ rows.T
    # Not a generalised inverse: among aliased columns the step must follow the null space until one of them drops out.
    matrix[np.diag_indices(len(rows))] = matrix.diagonal() * (1 + RANK) + ridge + TINY
    return np.asarray(linalg.cho_solve(linalg.cho_factor(matrix, check_finite=False), slopes, check_finite=False))


@kernel
def _sweep(factor: Array, gradient: Array, b: Array, moved: Array, l1: Array, l2: Array, tolerance: float) -> bool:
    """Soft-thresholds each coefficient in turn, updating `b` and `moved`, which is Fᵀd. True if that converged."""
    sizes, first, last = np.zeros(len(b)), 0.0, np.inf
    for sweep in range(_SWEEPS):
        largest = 0.0
        for j in range(len(b)):
            if l2[j] == np.inf or (sweep == 0 and b[j] == 0 and abs(gradient[j]) < 0.5 * l1[j]):
                continue
            slope = gradient[j]
            for k in range(len(moved)):
                slope += factor[j, k] * moved[k]
            if b[j] == 0 and abs(slope) <= l1[j] * (1 + _TIE):
                continue
            if sizes[j] == 0:
                for k in range(len(moved)):
                    sizes[j] += factor[j, k] * factor[j, k]
            unshrunk = sizes[j] * b[j] - slope
            new = np.sign(unshrunk) * max(abs(unshrunk) - l1[j], 0.0) / (sizes[j] + l2[j] + TINY)
            change, b[j] = new - b[j], new
            for k in range(len(moved)):
                moved[k] += change * factor[j, k]
            largest = max(largest, abs(change) * np.sqrt(sizes[j] + l2[j]))
        first = max(first, largest)
        # Changes that shrink by a ratio r leave r / (1 − r) times the last one still to come.
        if (
            sweep > 0
            and largest * largest <= (last - largest) * _SWEEP_ACCURACY * max(first, tolerance) + 20 * EPSILON**2
        ):
            return True
        last = largest
    return False
