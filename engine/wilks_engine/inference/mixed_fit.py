"""Finds the maximum likelihood of a model with random effects, from the fit without them."""

from bisect import bisect_left
from dataclasses import replace
from typing import cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.breakpoints import refine_at_kinks
from wilks_engine.inference.diagnosis import diagnose
from wilks_engine.inference.fit import Fit, better_of
from wilks_engine.inference.search import SCOUTING, SEED, promising
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.mixed.quadrature import NODE_COUNTS
from wilks_engine.model.mixed.scan import beyond_reach
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.tolerances import IMPROVEMENT, NO_CHANGE, RANK, SAME_OPTIMUM
from wilks_schemas.fits import CoefficientStatus
from wilks_schemas.problems import Refusal

SETTLED = 1e-4
"""Nodes are added until the log-likelihood changes by less than this."""
_CLEAR = 3.5
"""Of 4,000 simulated designs, 11 had a higher optimum than the first. Each had an SD within 3 standard errors of 0."""
_FEW_ROWS = 20_000
"""With more, other starts are slow, and a second optimum needs groups so few or so small that one is unlikely."""
_SCALINGS = (0.1, 4.0, 30.0)
_RANDOM_STARTS = 4
_SCOUTING = replace(SCOUTING, tolerance=10 * IMPROVEMENT, iterations=25)


def maximise_mixed(model: BoundModel, likelihood: Marginal, pooled: Fit, known: Array) -> Fit:
    """By Laplace's approximation, which is quick; and from there by quadrature, where the model allows it."""
    typical = pooled.theta
    if not pooled.regular.all():
        # An estimate on a plateau would never leave it, though with the groups it may be finite.
        typical = np.where(pooled.regular, typical, likelihood.pooled.starts(1, np.random.default_rng(SEED))[0])
    likelihood = replace(likelihood, typical=typical)
    laplace = replace(model, likelihood=likelihood.with_order(1) if likelihood.by_quadrature else likelihood)
    fit = _searched(laplace, pooled, known) if model.names else _evaluated(laplace)
    if separated_groupings(model) or (fit.reached_supremum and _has_lost_its_digits(fit)):
        lost: CoefficientStatus = "not_converged"
        size = len(fit.theta)
        return replace(
            fit, model=model, status="not_converged", states=(lost,) * size, covariance_root=np.zeros((size, 0))
        )
    if not likelihood.by_quadrature or fit.status == "perfect_fit":
        return fit
    return _by_quadrature(fit, likelihood.integrand.order)


def separated_groupings(model: BoundModel) -> list[str]:
    """Those whose every group has only successes or only failures, with an intercept whose SD is free to grow.

    The likelihood then rises towards an infinite SD, where neither way to integrate it is accurate.
    """
    observed, found = model.likelihood.observed, []
    if observed.trials is None or not model.mixed:
        return []
    design = model.mixed.integrand.design
    for each, grouping in zip(model.random, design.groupings, strict=False):
        free = each.slots[0].index is not None and each.slots[0].options.upper is None
        counted = 1.0 if (weights := model.likelihood.units.frequencies) is None else weights
        hits, trials = (np.bincount(design.codes[grouping], counted * part) for part in (observed.y, observed.trials))
        mixed = np.any((hits > 0) & (hits < trials))
        if free and each.names[0] == "(Intercept)" and not mixed and trials.max() > 1 and 0 < hits.sum() < trials.sum():
            found.append(each.grouping.name)
    return found


def _has_lost_its_digits(fit: Fit) -> bool:
    """The information in β is a difference, of terms that exceed it as Σ exceeds a group's sampling variance."""
    modes = cast(Marginal, fit.model.likelihood).modes(fit.theta[None])[1]
    return bool(modes.precision.log_determinants.sum() > -np.log(RANK) * modes.u.size)


def _evaluated(model: BoundModel) -> Fit:
    return diagnose(model, minimise(model.likelihood, np.empty((1, 0))), model.structure.kinked)


def _searched(model: BoundModel, pooled: Fit, known: Array) -> Fit:
    likelihood, rng = cast(Marginal, model.likelihood), np.random.default_rng(SEED)
    betas = [likelihood.typical, *[pooled.theta] * (not pooled.regular.all())]
    betas += [other.theta for other in (*pooled.equal, *pooled.others[:2])]
    starts = np.vstack([likelihood.starts_at(np.array(betas)), known])
    if any(options.start is not None for options in model.spec.parameters.values()):
        starts = np.vstack([starts, likelihood.starts(1, rng, own=True)])
    fit = _judged(model, multistart(likelihood, Start(starts[:, None])), rng)
    size = len(pooled.theta)
    sds = np.flatnonzero(likelihood.space.lower[size:] >= 0) + size
    clear = bool(fit.regular.all()) and (len(sds) == 1 or all(fit.theta[sds] > _CLEAR * fit.se[sds]))
    large = fit.reached_supremum and likelihood.rows > _FEW_ROWS
    single = not likelihood.integrand.curved and (large or (clear and not _restricts_correlations(model)))
    if single and (fit.value < pooled.value + NO_CHANGE or model.spec.reml):
        return fit
    others = likelihood.starts(1 + _RANDOM_STARTS, rng)
    others[:, :size] = betas[0]
    scaled = np.tile(starts[0], (len(_SCALINGS), 1))
    scaled[:, sds] *= np.array(_SCALINGS)[:, None]
    others = np.vstack([others, likelihood.space.clip(scaled), likelihood.starts_from(starts[:1], rng)])
    if not model.structure.generalised_linear:
        others = np.vstack(
            [others, promising(likelihood, likelihood.starts(8 * _RANDOM_STARTS, rng), _RANDOM_STARTS, rng)]
        )
    found = multistart(likelihood, Start(others[:, None], _SCOUTING))
    if found.value[0] < fit.value - SAME_OPTIMUM or not fit.reached_supremum:
        fit = better_of(fit, _judged(model, minimise(likelihood, found.theta), rng))
    if fit.value == np.inf:
        raise Refusal(
            "no_valid_start",
            "The integral over the random effects is undefined at every value of the parameters that was tried.",
            "Give each parameter that has random terms a link which keeps it in range, such as `log`.",
            field=f"{model.field}.formula",
        )
    return fit


def _restricts_correlations(model: BoundModel) -> bool:
    """The covariances that are then allowed need not be a convex set."""
    options = (slot.options for each in model.random for slot in each.slots[len(each.columns) :])
    return any((own.fixed, own.lower, own.upper) != (None, None, None) for own in options)


def _judged(model: BoundModel, end: Minimum, rng: np.random.Generator) -> Fit:
    if model.structure.kinked.any() and end.value[0] < np.inf:
        return diagnose(model, *refine_at_kinks(model, end.theta[0], rng))
    return diagnose(model, end, model.structure.kinked)


def _by_quadrature(laplace: Fit, order: int) -> Fit:
    """The nodes must do at the estimate, and nearly as well as far out as a profile will take the SDs."""
    likelihood, fit = cast(Marginal, laplace.model.likelihood), laplace
    unsmooth = np.array([state == "not_smooth" for state in laplace.states], bool)
    while True:
        needed, error = _order_needed(likelihood, fit.theta, order)
        if fit is not laplace and needed <= order:
            if likelihood.integrand.curved:
                missed = beyond_reach(likelihood.integrand, *likelihood.modes(fit.theta[None]))
                error += missed * (missed > SETTLED)
            return replace(fit, laplace=laplace, integration_error=error)
        order, likelihood = needed, likelihood.with_order(needed)
        end = minimise(likelihood, fit.theta[None], ~unsmooth)
        fit = diagnose(replace(laplace.model, likelihood=likelihood), end, unsmooth)


def _order_needed(likelihood: Marginal, theta: Array, least: int) -> tuple[int, float]:
    """The first order from `least` up that agrees with the next; or else the last, with how far that one moved."""
    every = NODE_COUNTS[len(likelihood.integrand.design.values) - 1]
    orders = every[min(bisect_left(every, least), len(every) - 2) :]
    values = likelihood.by_order(theta, orders)
    before, change = next(values), np.zeros(2)
    for order, after in zip(orders, values, strict=False):
        change, before = np.nan_to_num(np.abs(after - before), nan=0.0, posinf=0.0), after
        if change[0] < SETTLED / 2 and change[1] < 10 * SETTLED:
            return order, 0.0
    return orders[-1], float(change[0]) * (change[0] > SETTLED)
