"""Finds the conditional modes: the effects that are most probable given the data and the coefficients."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.mixed.conditional import Conditional
from wilks_engine.model.mixed.precision import Precision, precision_of
from wilks_engine.model.mixed.products import sums, times, totals_by
from wilks_engine.model.mixed.random_design import RandomDesign

_MOST_STEPS = 100
_AT_MODE = 1e-19
"""On a cluster's Newton decrement. The log determinant is off by about its root, so it must be very small."""
_ROUNDING = 1e-11
"""A decrement below this that has stopped falling is rounding error."""
_LEAST_VARIANCE, _LEAST_SHARE = 1e-80, 1e-15
"""An eigenvalue of Σ is raised to the first, and to the second times the largest, so that Λ can be inverted."""
_FURTHEST = 50.0
"""An earlier mode that is now more SDs from 0 than this is no place to start."""


class Scaling(NamedTuple):
    """Λ with ΛΛᵀ = Σ, so that the effects are Λu with u standard normal. Each is (members, columns, columns)."""

    factor: Array
    inverse: Array


class Modes(NamedTuple):
    """Where Σφ + ½|u|² is least, for each member."""

    scaling: Scaling
    z: Array
    """The values of ZΛ."""
    u: Array
    shifts: Array
    """ZΛu."""
    terms: Array
    """Each row's φ."""
    weights: Array
    """Its second derivatives W."""
    precision: Precision
    remaining: Array
    """One more Newton step."""
    values: Array
    """Laplace's approximation for each cluster, Σφ + ½|u|² + ½ log |P|; +∞ where no mode was found."""


def scaling_of(design: RandomDesign, covariance: Array) -> Scaling:
    """From the eigenvectors of each block, so that what is small lies in columns of its own and keeps its digits."""
    factor, inverse = np.zeros((2, *covariance.shape))
    for block in design.blocks:
        own = covariance[:, block, block]
        sizes, vectors = np.linalg.eigh(own) if own.shape[1] > 1 else (own[:, 0], 1.0)
        roots = np.sqrt(np.maximum(sizes, _LEAST_SHARE * sizes[:, -1:] + _LEAST_VARIANCE))[:, None]
        factor[:, block, block], inverse[:, block, block] = vectors * roots, (vectors / roots).swapaxes(1, 2)
    return Scaling(factor, inverse)


def find_modes(
    conditional: Conditional, design: RandomDesign, beta: Array, scaling: Scaling, near: Array | None
) -> Modes:
    """By Newton's method from the effects `near`. With None for those, φ must be quadratic, and one step is exact.

    Each cluster shortens its own step where that overshoots, and takes Fisher's where P is not positive definite.
    """
    sparsity, count, members = design.sparsity, len(conditional.shifted), len(beta)
    pattern, owner, z = sparsity.pattern, sparsity.effect_clusters, scaling.factor.swapaxes(1, 2) @ design.values
    accepted = np.zeros((members, design.size))
    u = accepted if near is None else np.where(np.abs(u := design.turned(scaling.inverse, near)) < _FURTHEST, u, 0.0)
    least, decrement = np.full((2, members, sparsity.clusters), np.inf)
    for steps in range(_MOST_STEPS):
        shifts = times(pattern, z, u, count)
        rows = conditional.run("newton", beta, shifts)[0]
        weights = rows[1 + count :].reshape(count, count, members, -1)
        if near is not None or not steps:
            precision = descent = precision_of(sparsity, z, weights)
            indefinite = np.isnan(precision.log_determinants)
        if near is not None and indefinite.any():
            expected = conditional.run("scoring", beta, shifts)[0][1 + count :].reshape(weights.shape)
            descent = precision_of(sparsity, z, np.where(indefinite[:, sparsity.row_clusters], expected, weights))
        gradient = sums(pattern, z, rows[1 : 1 + count]) + u
        step = -descent.solve(gradient)
        if near is None and not steps:
            u = step
            continue
        merit = totals_by(sparsity.row_clusters, rows[0], sparsity.clusters)
        merit += totals_by(owner, u * u / 2, sparsity.clusters)
        if near is None:
            done = merit < np.inf
            break
        before, decrement = decrement, -totals_by(owner, step * gradient, sparsity.clusters)
        # So near the mode a step is sound, and rounding can make it seem to lead uphill.
        better = ((merit <= least) | (before < np.sqrt(_ROUNDING))) & np.isfinite(merit + decrement)
        done = better & ((decrement < _AT_MODE) | ((decrement < _ROUNDING) & (decrement > before / 2)))
        if better.all():
            if done.all():
                break
            accepted, least, u = u, merit, u + step
        else:
            # A cluster that is undefined where it starts goes to 0, and if it is undefined there too, is given up.
            lost = ~better & (least == np.inf) & (steps > 0)
            if (done | lost.any(axis=1, keepdims=True)).all():
                break
            moved, back = better[:, owner], accepted + (u - accepted) / 4 * (least < np.inf)[:, owner]
            accepted, u = np.where(moved, u, accepted), np.where(moved, u + step, back)
            least, decrement = np.where(better, merit, least), np.where(better, decrement, before)
        if 0 < 4 * len(slow := np.flatnonzero(~done.all(axis=1))) <= members:
            # The few that need more steps take them alone.
            part, own = conditional.select(slow), Scaling(*(m[slow] for m in scaling))
            alone = find_modes(part, design, beta[slow], own, design.turned(own.factor, u[slow]))
            u[slow] = np.where(np.isfinite(alone.values)[:, owner], alone.u, np.nan)
            accepted[slow], least[slow], decrement[slow] = u[slow], np.inf, _ROUNDING
    values = np.where(done & ~indefinite, merit + precision.log_determinants / 2, np.inf)
    return Modes(scaling, z, u, shifts, rows[0], weights, precision, step, values)
