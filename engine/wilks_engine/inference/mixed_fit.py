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
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.tolerances import IMPROVEMENT, NO_CHANGE, SAME_OPTIMUM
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
    laplace = replace(model, likelihood=likelihood.with_order(1)) if likelihood.by_quadrature else model
    fit = _searched(laplace, pooled, known)
    return (
        _by_quadrature(fit, likelihood.integrand.order)
        if likelihood.by_quadrature and fit.status != "perfect_fit"
        else fit
    )


def _searched(model: BoundModel, pooled: Fit, known: Array) -> Fit:
    likelihood, rng = cast(Marginal, model.likelihood), np.random.default_rng(SEED)
    betas = [pooled.theta, *(other.theta for other in (*pooled.equal, *pooled.others[:2]))]
    if not pooled.regular.all():
        # An estimate on a plateau would never leave it, though with the groups it may be finite.
        betas = [np.where(pooled.regular, pooled.theta, likelihood.pooled.starts(1, rng)[0]), *betas]
    starts = np.vstack([likelihood.starts_at(np.array(betas)), known])
    if any(options.start is not None for options in model.spec.parameters.values()):
        starts = np.vstack([starts, likelihood.starts(1, rng, own=True)])
    fit = _judged(model, multistart(likelihood, Start(starts[:, None])), rng)
    size = len(pooled.theta)
    sds = np.flatnonzero(likelihood.space.lower[size:] >= 0) + size
    clear = fit.regular.all() and (len(sds) == 1 or np.all(fit.theta[sds] > _CLEAR * fit.se[sds]))
    if (fit.value < pooled.value + NO_CHANGE or model.spec.reml) and (
        clear or (fit.reached_supremum and likelihood.rows > _FEW_ROWS)
    ):
        return fit
    others = likelihood.starts(1 + _RANDOM_STARTS, rng)
    others[:, :size] = betas[0]
    scaled = np.tile(starts[0], (len(_SCALINGS), 1))
    scaled[:, sds] *= np.array(_SCALINGS)[:, None]
    others = np.vstack([others, likelihood.space.clip(scaled)])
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
