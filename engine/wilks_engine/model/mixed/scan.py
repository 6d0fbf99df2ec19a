"""Finds the right basin for each group's effects, where a curve gives them several.

A group whose peak lies far from the average one has a mode there, and another where the curve is flat.
"""

from itertools import product

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.gauss_hermite import product_rule
from wilks_engine.model.mixed.conditional import Conditional
from wilks_engine.model.mixed.integral import Integrand
from wilks_engine.model.mixed.modes import Modes, Scaling, find_modes
from wilks_engine.model.mixed.products import times, totals_by
from wilks_engine.model.mixed.random_design import RandomDesign

_GRID, _OTHER_STARTS = np.linspace(-4, 4, 25), (-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0)
"""In SDs."""


def scanned(conditional: Conditional, design: RandomDesign, beta: Array, scaling: Scaling, near: Array) -> Array:
    """The effects `near`, with each one in turn moved to any point of a grid where its group's Σφ + ½u² is lower."""
    pattern, count, members = design.sparsity.pattern, len(conditional.shifted), len(beta)
    z, u = scaling.factor.mT @ design.values, design.turned(scaling.inverse, near)
    for places, own in zip(pattern.effects.astype(np.intp), _effects_by_column(design), strict=True):
        tried = np.concatenate([u[None], np.where(own, _GRID[:, None, None], u)])
        merits = tried**2 / 2
        for part in blocks_of(len(tried), 4 * members * z.shape[2]):
            taken = np.tile(np.arange(members), len(tried[part]))
            shifts = times(pattern, z[taken], tried[part].reshape(len(taken), -1), count)
            terms = conditional.select(taken).run("value", beta[taken], shifts)[0][0]
            merits[part] += totals_by(places, terms, design.size).reshape(-1, *u.shape)
        u = np.take_along_axis(tried, np.argmin(np.fmin(merits, np.inf), axis=0)[None], axis=0)[0]
    return design.turned(scaling.factor, u)


def beyond_reach(integrand: Integrand, beta: Array, best: Modes) -> float:
    """What the log-likelihood would gain from each group's second mode, where the nodes around its `best` miss that."""
    design, sparsity = integrand.design, integrand.design.sparsity
    reach, gains = np.abs(product_rule(integrand.order)[0]).max(), np.zeros(sparsity.clusters)
    for own, start in product(_effects_by_column(design), _OTHER_STARTS):
        near = design.turned(best.scaling.factor, np.where(own, start, best.u))
        other = find_modes(integrand.conditional, design, beta, best.scaling, near)
        moved = other.shifts - best.shifts
        distances = totals_by(
            sparsity.row_clusters, np.einsum("amr,abmr,bmr->mr", moved, best.weights, moved), len(gains)
        )
        distances += totals_by(sparsity.effect_clusters, (other.u - best.u) ** 2, len(gains))
        gains = np.fmax(gains, np.logaddexp(0, best.values - other.values)[0] * (distances[0] > reach**2))
    return float(gains.sum())


def _effects_by_column(design: RandomDesign) -> list[Array]:
    return [np.bincount(places, minlength=design.size) > 0 for places in design.sparsity.pattern.effects]
