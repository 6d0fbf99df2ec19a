"""How much of the variation in the response a fit explains."""

from collections.abc import Callable

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.categories import Categorical, Multinomial, Ordinal
from wilks_engine.distributions.links import LINKS, link_for
from wilks_engine.distributions.real import Normal
from wilks_engine.inference.fit import Fit
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.mixed.effects import arguments_with_effects
from wilks_engine.tolerances import CONVERGED, TINY
from wilks_schemas.models import LinkName

_NULL_STEPS = 100
_SHIFT = 1e-6
"""Of a difference along a random effect, in its SDs."""


def deviance_explained(fit: Fit) -> float:
    """1 − deviance / null deviance, as from R's `glm` and `glm.nb`. NaN where a deviance is not defined.

    The null model has one mean and any offset. All else, such as an SD or a negative binomial's size, stays as fitted.
    """
    model, likelihood, observed = fit.model, fit.model.likelihood, fit.model.likelihood.observed
    distribution, frequencies = model.distribution, likelihood.units.frequencies
    if model.mixed or observed.censoring is not None or not fit.reached_supremum:
        return np.nan
    weights = np.ones(likelihood.rows) if frequencies is None else frequencies
    if isinstance(distribution, Categorical):
        counts = np.bincount(observed.y.astype(np.intp), weights)[1:]
        return float(1 - fit.loglik / (counts @ np.log(counts / counts.sum())))
    enters = model.structure.enters[: len(distribution.arguments)]
    # Where the scatter follows the mean, as in nbinom1, no other mean can go with the fitted scatter.
    if not distribution.has_deviance or np.any(enters[0] & enters[1:]):
        return np.nan
    others = likelihood.arguments(fit.theta[None])[1 : len(distribution.arguments)]
    others = [values[0] if np.ptp(values) else values[0, 0] for values in others]

    def at(location: Values) -> list[Values]:
        return [location, *others, *[1 - location] * distribution.has_trials]

    own, sizes = distribution.modelled(observed.y), weights
    if observed.trials is not None:
        own, sizes = own / np.maximum(observed.trials, TINY), weights * observed.trials
    null = sizes @ own / sizes.sum()
    link, offset = _link_and_offset(model)
    if np.ndim(offset) or any(map(np.ndim, others)) or not distribution.location_is_mean:
        null = _null_mean(model, at, weights, link, LINKS[link].forward(null) + offset - np.mean(offset))
    ends = (own + TINY * distribution.has_atom, null)
    best, least = (float(weights @ distribution.log_density(observed, at(location))) for location in ends)
    return float(1 - np.divide(best - fit.loglik, best - least))


def mixed_r_squared(fit: Fit) -> tuple[float, float]:
    """The marginal and the conditional R² of Nakagawa and Schielzeth (2013), with Johnson's (2014) random slopes.

    On the link's scale, they are fixed / total and (fixed + random) / total, where the total has one observation's
    variance too. An effect for each row is part of that.
    """
    model, likelihood, distribution = fit.model, fit.model.mixed, fit.model.distribution
    statement = model.spec.statement
    undefined = statement.site or statement.densities or isinstance(distribution, Multinomial)
    if likelihood is None or not model.random or undefined or not fit.reached_supremum:
        return np.nan, np.nan
    if np.isinf(fit.limits[: model.structure.enters.shape[1]][model.structure.enters[0]]).any():
        return np.nan, np.nan  # The variance of the fixed effects would show only where the search stopped.
    trials, frequencies = likelihood.observed.trials, likelihood.units.frequencies
    weights = np.full(likelihood.rows, 1.0) if frequencies is None else frequencies
    args, (own_link, offset) = arguments_with_effects(likelihood, fit.theta, _SHIFT), _link_and_offset(model)
    link: LinkName
    if isinstance(distribution, Normal):
        link, values, residual = "identity", args[0], weights @ args[1][0] ** 2 / likelihood.n
    elif isinstance(distribution, Ordinal) and model.spec.glm:
        link, values, residual = "identity", args[0], LINKS[model.spec.glm.link].latent_variance
    else:
        link = link_for(distribution.mean_range)
        link = own_link if distribution.has_trials and LINKS[own_link].latent_variance > 0 else link
        values = LINKS[link].forward(distribution.mean(args, trials) / (1.0 if trials is None else trials))
        residual = _linked_variance(fit, link, weights)
    values = values - offset * (link == own_link)
    fixed = weights @ np.square(values[0] - weights @ values[0] / likelihood.n) / (likelihood.n - 1)
    random = np.square((values[1:] - values[0]) / _SHIFT) @ weights / likelihood.n
    shared = np.array([each.grouping.count < likelihood.n for each in model.random])
    total = fixed + random.sum() + residual
    return float(fixed / total), float((fixed + random @ shared) / total)


def _link_and_offset(model: BoundModel) -> tuple[LinkName, Array | float]:
    """Those of the distribution's first argument."""
    if (layout := model.submodel_of(model.spec.statement.arguments[0])) is None or layout.design is None:
        return "identity", 0.0
    return layout.unknown.link, layout.design.offset(model.data, model.rows)


def _null_mean(
    model: BoundModel, at: Callable[[Values], list[Values]], weights: Array, name: LinkName, linear: Values
) -> Array:
    """The first argument, once Fisher scoring has found the best constant to add to its `linear` predictor."""
    distribution, observed, link = model.distribution, model.likelihood.observed, LINKS[name]
    linear, reach = linear + np.zeros(len(weights)), np.inf if name == "identity" else 1.0
    for _ in range(_NULL_STEPS):
        args, slope = at(link.invert(linear)), link.slope(linear)
        score = weights @ (distribution.terms(observed, args, True).score[0] * slope)
        step = score / (weights @ (distribution.information(observed, args)[0] * slope**2))
        linear = linear + np.clip(step, -reach, reach)
        if not score * step > CONVERGED:
            break
    return link.invert(linear)


def _linked_variance(fit: Fit, link: LinkName, weights: Array) -> float:
    """That of an average row's response: log(1 + CV²) on the log scale, and otherwise by the delta method.

    A single trial has the variance of the link's own distribution, and a proportion less, as in MuMIn.
    """
    likelihood, distribution = fit.model.likelihood, fit.model.distribution
    args = [values @ weights / likelihood.n for values in likelihood.arguments(fit.theta[None])]
    trials = None if likelihood.observed.trials is None else likelihood.observed.trials @ weights / likelihood.n
    mean, variance = distribution.mean(args, trials), distribution.variance(args, trials)
    if trials is not None:
        return float(np.ravel(LINKS[link].latent_variance * variance / (mean * (trials - mean)))[0])
    by_delta = float(np.ravel(variance / LINKS[link].slope(LINKS[link].forward(mean)) ** 2)[0])
    return float(np.log1p(by_delta)) if link == "log" else by_delta
