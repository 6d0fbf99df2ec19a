"""What a fit with random effects says of new rows: in a fitted group, in a typical one, or on average over groups."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.base import Distribution
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.prediction.forecast import (
    Forecast,
    determined,
    mean_scale,
    plausible,
    valid_rows,
    with_errors,
)
from wilks_engine.inference.reference import Reference
from wilks_engine.linear_algebra import norms, square_root
from wilks_engine.model.likelihood import within_domains
from wilks_engine.model.mixed.new_groups import NewGroups
from wilks_engine.model.new_rows import NewRows
from wilks_engine.optimise.information import information_subspaces

_DRAWS = 1024
"""Quasi-random points stand for the distribution of the effects. They place a 95% limit to about 1% of its width."""
_STEP = 1e-4
"""Of a central difference, in standard errors."""


def grouped_forecast(
    reference: Reference, new: NewRows, groups: NewGroups, distribution: Distribution, *, average: bool
) -> Forecast:
    """A fitted group's mean is at its conditional modes, as in lme4. Its SE allows for their error, as glmmTMB's does.

    The limits for one observation allow for a new group's own effects, unless the group is taken to be typical.
    """
    fit, rows, theta = reference.fit, new.curve.rows, reference.fit.theta[None]
    size = len(fit.theta)
    domains, shifts = list(distribution.arguments.values()), groups.fitted_shifts(theta)

    def figures(at: Array, moved: Array) -> Array:
        """The mean, and each argument on its link's scale."""
        linked = (domain.link(values) for domain, values in zip(domains, groups.arguments(at, moved), strict=False))
        return np.array([groups.moments(distribution, at, moved, new.trials, average=average).mean, *linked])

    steps, known = _steps(fit), square_root(groups.fitted_covariance(theta)[0]).transpose(2, 1, 0)
    slopes = np.zeros((1 + len(domains), size, rows))
    for block in blocks_of(len(moving := np.flatnonzero(steps)), 16 * rows):
        ends = [theta + way * np.diag(steps)[moving[block]] for way in (1, -1)]
        up, down = (figures(at, groups.fitted_shifts(at)) for at in ends)
        slopes[:, moving[block]] = (up - down) / (2 * steps[moving[block], None])
    up, down = (figures(np.repeat(theta, len(known), axis=0), shifts + way * _STEP * known) for way in (1, -1))
    slopes = np.nan_to_num(slopes, posinf=0.0, neginf=0.0).swapaxes(1, 2)
    errors = np.concatenate([slopes @ reference.covariance_root, (up - down).swapaxes(1, 2) / (2 * _STEP)], axis=2)
    (mean,), (variance,) = groups.moments(distribution, theta, shifts, new.trials, average=average)
    args = [values[0] for values in groups.arguments(theta, shifts)]
    valid, se, (unit, scale) = valid_rows(fit, new, distribution, args), norms(errors[0]), mean_scale(distribution, new)
    if not fit.regular.all():
        valid, se = determined(fit, distribution, slopes[0], mean / unit, se / unit, valid, se)
    if distribution.redundant:
        points = np.random.default_rng(0).standard_normal((_DRAWS, reference.covariance_root.shape[1] + len(known)))
        moved = shifts + np.einsum("dk,skr->sdr", points[:, -len(known) :], known)
        drawn = plausible(reference, points[:, : -len(known)])
        nodes, of_groups = _spread(distribution, groups, theta, moved, 0 * errors[1:], new.trials, average, drawn)
    else:
        nodes, of_groups = _spread(distribution, groups, theta, shifts, errors[1:], new.trials, average, theta)
    mean, se, sd = (np.where(valid, values, np.nan) for values in (mean, se, np.sqrt(variance * reference.c_hat)))
    weights = np.full(len(nodes[0]), 1 / len(nodes[0]))
    of_groups = np.where(valid & groups.is_new, of_groups, np.nan)
    return Forecast(distribution, new.trials, mean, se, sd, scale, unit, np.inf, nodes, weights, of_groups)


def _steps(fit: Fit) -> Array:
    """For each coefficient; 0 for one that is held on a bound."""
    space, alone = fit.model.likelihood.space, 1 / information_subspaces(fit.model.likelihood, fit.theta[None]).scale[0]
    steps = _STEP * np.where(fit.regular, alone, np.abs(fit.theta))
    return np.asarray(
        np.minimum(steps, np.minimum(fit.theta - space.lower, space.upper - fit.theta) / 2)
        * ~fit.model.structure.kinked
    )


def _spread(
    distribution: Distribution,
    groups: NewGroups,
    theta: Array,
    shifts: Array,
    errors: Array,
    trials: Array | None,
    average: bool,
    drawn: Array,
) -> tuple[list[Array], Array]:
    """Arguments whose equal mixture is the distribution of one observation; and the quantiles of a new group's mean.

    The estimates' error is in `errors` of the arguments, or else in the coefficients that are `drawn`.
    """
    count = len(shifts)
    sds = np.sqrt(groups.new_covariance(theta).diagonal(axis1=2, axis2=3)).transpose(2, 0, 1)
    if groups.likelihood.integration == "exact" and len(distribution.arguments) > 1:
        location, sd = groups.arguments(theta, shifts)[:2]
        moved = groups.arguments(theta, shifts + sds * np.eye(count)[..., None])[0]
        among, error = norms((moved - location).T), norms(errors[0])
        locations = location + special.ndtri((np.arange(_DRAWS)[:, None] + 0.5) / _DRAWS) * np.hypot(among, error)
        return [location, np.hypot(np.hypot(sd, error), among * average)], distribution.mean([locations, sd], trials)
    from scipy.stats import qmc

    points = special.ndtri(qmc.Sobol(count + len(errors), rng=0).random(_DRAWS).T + 2.0**-32)
    nodes = []
    for effects in (points[:count, :, None] * sds, *[0 * sds] * (not average)):
        args = within_domains(distribution, groups.arguments(drawn, shifts + effects))
        nodes.append(with_errors(distribution, args, errors, points[count:]))
    return nodes[-1], np.sort(distribution.mean(nodes[0], trials), axis=0)
