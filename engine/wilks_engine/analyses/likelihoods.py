"""Each coefficient's likelihood and prior, which a plot draws beside its posterior."""

from contextlib import suppress

import numpy as np
from scipy.interpolate import PchipInterpolator

from wilks_engine.arrays import Array
from wilks_engine.bayes.fitted import prepare
from wilks_engine.effort import OverBudget, metered
from wilks_engine.inference.fit import Fit, require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.profile.intervals import profile_all
from wilks_engine.inference.profile.trace import Profile
from wilks_engine.linear_algebra import norms
from wilks_engine.model.binding import bind_request
from wilks_engine.model.quantities import coefficient
from wilks_engine.progress import Progress
from wilks_engine.table import Tables
from wilks_schemas.plotted import LikelihoodCurve, LikelihoodsRequest, LikelihoodsResult

_EFFORT = 3e9
"""About five seconds."""
_RISE = 6.0
"""A likelihood this far below its peak cannot be told from 0 in a plot."""
_PIECES, _STEPS = 6, 81


def run_likelihoods(request: LikelihoodsRequest, tables: Tables, progress: Progress) -> LikelihoodsResult:
    """With one coefficient it is the likelihood itself. With more, the others are at their best for each value."""
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    curves = []
    with suppress(OverBudget), metered(_EFFORT):
        prepared = prepare(model)
        fit = require_maximum(prepared.assignment.mle or maximise(prepared.model))
        tails = np.repeat([[0.005], [0.995]], len(prepared.posterior.priors), axis=1)
        places = [at for at, name in enumerate(model.names) if name in request.ranges]
        fit, profiles, _ = profile_all(fit, [coefficient(fit.model, at) for at in places], _RISE, _PIECES, progress)
        priors = prepared.posterior.theta(prepared.posterior.prior_quantiles(tails))
        for at, profile in zip(places, profiles, strict=True):
            x = _values(fit, at, profile, request.ranges[name := model.names[at]], priors[:, at])
            heights, prior = _relative_likelihood(fit, profile, x), prepared.posterior.prior_density(at, x)
            likelihood = heights / np.trapezoid(np.nan_to_num(heights), x)
            curves.append(
                LikelihoodCurve(name=name, x=x.tolist(), likelihood=likelihood.tolist(), prior=prior.tolist())
            )
    return LikelihoodsResult(curves=curves, warnings=notices)


def _values(fit: Fit, at: int, profile: Profile, posterior: tuple[float, float], prior: Array) -> Array:
    """Across the posterior, the likelihood's peak and a narrow prior. A long tail is cut, lest it hide them."""
    reach = 4 * norms(fit.covariance_root[at]) if fit.regular[at] else np.nan
    lower, upper = (end.limit for end in profile.ends)
    peak = np.fmax(fit.theta[at] - reach, lower), np.fmin(fit.theta[at] + reach, upper)
    ends = (min(posterior[0], peak[0]), max(posterior[1], peak[1])) if np.isfinite(reach) else posterior
    if np.ptp(every := [*ends, *prior]) < 3 * np.ptp(ends):
        ends = min(every), max(every)
    return np.unique(np.r_[np.linspace(*posterior, _STEPS), np.linspace(*ends, _STEPS)])


def _relative_likelihood(fit: Fit, profile: Profile, x: Array) -> Array:
    """Interpolated in the signed root of the deviance, which is nearly a straight line."""
    known, values = np.array([(point.x, point.value) for point in profile.points()]).reshape(-1, 2).T
    known, values = known[kept := np.isfinite(known + values)], values[kept]
    if len(known) < 2:
        return np.full(len(x), np.nan)
    roots = np.sign(known - profile.origin.x) * np.sqrt(np.maximum(values - fit.value, 0))
    heights = np.exp(-(PchipInterpolator(known, roots)(np.clip(x, known[0], known[-1])) ** 2))
    # An open side stays at its plateau.
    for end, beyond in zip(profile.ends, (x < known[0], x > known[-1]), strict=True):
        if end.status != "unbounded":
            heights[beyond] = np.nan if end.status == "failed" else 0.0
    return np.asarray(heights)
