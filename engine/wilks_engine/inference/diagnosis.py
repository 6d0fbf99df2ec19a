"""Turns the end of a search into a `Fit`, with a status for the whole and for each coefficient."""

from collections.abc import Callable
from functools import cache

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Composed
from wilks_engine.distributions.observed import EXACT
from wilks_engine.inference.fit import Fit
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.information import information_subspaces
from wilks_engine.optimise.minimise import Minimum
from wilks_engine.optimise.objective import Objective
from wilks_engine.optimise.recession import INFINITE, ON_BOUND, REGULAR, UNDETERMINED, Ordinary, classify
from wilks_schemas.fits import CoefficientStatus, FitStatus

_STATES: dict[int, CoefficientStatus] = {REGULAR: "estimated", ON_BOUND: "on_bound", UNDETERMINED: "not_identifiable"}
_COLLAPSED = 1e-8
"""An SD below this share of the response is rounding error, since the residuals have lost half their digits."""


def diagnose(model: BoundModel, end: Minimum, unsmooth: Array, objective: Objective | None = None) -> Fit:
    """`end` has one member, and minimises `objective`, which is the likelihood unless given.

    The `unsmooth` coefficients lie at a corner or a jump, and are treated as known.
    """
    likelihood, theta, size = model.likelihood, end.theta[0], len(unsmooth)
    if not size:
        return Fit(model, theta, float(end.value[0]), "optimum", (), 0, np.empty((0, 0)), theta)
    if is_perfect(likelihood, end):
        vanishing = likelihood.space.log_scale & ~likelihood.structure.enters[0] & (np.abs(theta) < 100 * _COLLAPSED)
        collapsed: list[CoefficientStatus] = ["on_bound" if at_zero else "not_converged" for at_zero in vanishing]
        limits = np.where(vanishing, 0.0, theta)
        return Fit(
            model, theta, float(end.value[0]), "perfect_fit", tuple(collapsed), size, np.zeros((size, 0)), limits
        )
    ridge = cache(lambda: likelihood.generic_null_space(_scattered(likelihood)[:8], ~unsmooth))
    found = classify(objective or likelihood, end, ~unsmooth, lambda: ordinary_values(likelihood, lambda: ridge()[0]))
    theta, value, limits, kinds = found.theta[0], float(found.value[0]), found.limits[0], found.kinds[0]
    k = size - (ridge()[1] if UNDETERMINED in kinds else 0)
    if not found.converged[0]:
        lost: CoefficientStatus = "not_converged"
        theta, value = (theta, value) if value < end.value[0] else (end.theta[0], float(end.value[0]))
        return Fit(model, theta, value, "not_converged", (lost,) * size, k, np.zeros((size, 0)), theta)
    states = [_state(*each) for each in zip(unsmooth.tolist(), kinds.tolist(), limits.tolist(), strict=True)]
    status: FitStatus = "limit" if found.at_limit[0] else "optimum"
    return Fit(
        model,
        theta,
        value,
        status,
        tuple(states),
        k,
        found.covariance_root[0],
        limits,
        found.mirrored[0] if found.at_limit[0] else None,
    )


def ordinary_values(likelihood: Likelihood, ridge: Callable[[], Array] | None = None) -> Ordinary:
    """The median and spread of random starts. Where most start at one value, one observation's worth of error."""
    starts = np.nan_to_num(_scattered(likelihood))
    centre = np.sort(np.where(likelihood.space.log_scale, np.abs(starts), starts), axis=0)[len(starts) // 2]
    scale = np.sort(np.abs(starts - centre), axis=0)[len(starts) // 2]
    if not scale.all():
        error = np.sqrt(likelihood.n) / information_subspaces(likelihood.select(np.zeros(1, int)), starts[:1]).scale[0]
        scale = np.where(scale > 0, scale, error)
    everything = np.ones(len(centre), bool)
    return Ordinary(centre, scale, ridge or cache(lambda: likelihood.generic_null_space(starts[:8], everything)[0]))


def is_perfect(likelihood: Likelihood, end: Minimum) -> bool:
    """Whether a density has collapsed onto its data, so that the likelihood has no upper limit."""
    distribution, observed = likelihood.distribution, likelihood.observed
    if distribution.discrete:
        return False
    size = np.abs(distribution.rough_location(observed)).mean()
    if isinstance(distribution, Composed) or observed.censoring is not None:
        # A spike can pass for converged, and a narrow density is no spike if it lies under no exact value.
        if not has_spike(likelihood, end.theta):
            return False
    elif end.converged[0] and size > 0 and end.noise[0] ** 2 <= likelihood.n / 20:
        return False
    spread = np.min(distribution.spread(likelihood.arguments(end.theta)))
    return bool(spread <= _COLLAPSED * size + 1e-90)


def has_spike(likelihood: Likelihood, theta: Array) -> bool:
    """Whether the density of some exact value is as high as only a peak that has all but collapsed can make it."""
    distribution, observed = likelihood.distribution, likelihood.observed
    size = np.abs(distribution.rough_location(observed)).mean()
    exact = True if observed.censoring is None else observed.censoring == EXACT
    highest = np.max(distribution.log_density(observed, likelihood.arguments(theta)), where=exact, initial=-np.inf)
    return not distribution.discrete and bool(highest > -np.log(1e3 * _COLLAPSED * (size or 1.0)))


def _state(unsmooth: bool, kind: int, limit: float) -> CoefficientStatus:
    if unsmooth:
        return "not_smooth"
    return _STATES[kind] if kind != INFINITE else "plus_infinity" if limit > 0 else "minus_infinity"


def _scattered(likelihood: Likelihood) -> Array:
    return likelihood.starts(15, np.random.default_rng(0))
