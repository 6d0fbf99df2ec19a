"""The numbers that R's `lm`, `glm` and `glm.nb` print, where those are not the maximum likelihood ones."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.normal_models import common_sd
from wilks_engine.linear_algebra import norms
from wilks_engine.model.response import bind_precisions
from wilks_engine.optimise.information import information_subspaces

_FAMILIES = ("gaussian", "lognormal", "poisson", "binomial", "negbin", "gamma")


@dataclass(frozen=True)
class AsInR:
    """What `summary` of the same model shows in R."""

    covariance_root: Array
    """S, with SSᵀ the covariance: from the expected information, with Pearson's estimate of any dispersion."""
    held: Array | None = None
    """For a GLM, where `glm` holds sigma, the shape or theta while it tests and profiles; NaN for the other places."""
    df: float = np.inf
    """n − p, where a dispersion is estimated."""
    dispersion: float = 1.0
    sigma: float = np.nan
    """Of any normal model, the SD's coefficient with divisor n − p."""
    gamma_aic: float = np.nan

    @property
    def se(self) -> Array:
        """The standard errors; NaN where R gives none."""
        return np.where(self.covariance_root.any(axis=1), norms(self.covariance_root), np.nan)


def as_in_r(fit: Fit) -> AsInR:
    """A GLM's covariance is φ (XᵀWX)⁻¹, with φ Pearson's statistic over n − p where the family has a dispersion."""
    model, likelihood, sd = fit.model, fit.model.likelihood, common_sd(fit)
    sigma = float(sd.coefficient_at(np.array([sd.inflation]))[0]) if sd else np.nan
    glm, p = model.spec.glm, len(own.estimated) if (own := model.layouts.get(LINEAR_PREDICTOR)) else 0
    spread = np.zeros((len(fit.theta), p))
    plain = (
        not (model.mixed or model.spec.submodels or model.spec.censoring)
        and fit.regular[:p].all()
        and 0 < p < likelihood.n
    )
    if not (glm and plain and glm.family in _FAMILIES):
        return AsInR(spread, sigma=sigma)
    spread = information_subspaces(likelihood, fit.theta[None], np.arange(len(spread)) < p).inverse_root[0]
    held, df = np.r_[np.full(p, np.nan), fit.theta[p:]], likelihood.n - p
    if sd:
        return AsInR(spread * sd.inflation, np.r_[held[:p], sigma], df, sigma**2, sigma)
    if glm.family != "gamma" or len(held) == p:
        return AsInR(spread, held)
    y, mean = likelihood.observed.y, likelihood.moments(fit.theta[None]).mean
    precisions = bind_precisions(model.spec, model.data, model.rows)
    weights = (np.ones(len(y)) if likelihood.units.frequencies is None else likelihood.units.frequencies) * (
        1.0 if precisions is None else precisions
    )
    pearson = float(np.sum(weights * (y / mean - 1) ** 2) / df)
    deviance = -2 * np.sum(weights * (np.log(y / mean) - (y - mean) / mean))
    loglik = np.sum(weights * model.distribution.log_density(likelihood.observed, [mean, weights.sum() / deviance]))
    return AsInR(
        spread * np.sqrt(pearson * fit.theta[p]),
        np.r_[held[:p], 1 / pearson],
        df,
        pearson,
        gamma_aic=-2 * loglik + 2 * (p + 1),
    )
