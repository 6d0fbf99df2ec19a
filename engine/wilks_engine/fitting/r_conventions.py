"""The numbers that R's `lm`, `glm` and `glm.nb` print, where those are not the maximum likelihood ones."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array, column_lengths
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.likelihood.specification import LINEAR_PREDICTOR


@dataclass(frozen=True)
class AsInR:
    se: Array
    """From the expected information, with Pearson's estimate of any dispersion on n − p degrees of freedom."""
    sigma: float = np.nan
    gamma_aic: float = np.nan


def as_in_r(fit: Fit) -> AsInR:
    model, likelihood = fit.model, fit.model.likelihood
    se = np.full(len(fit.theta), np.nan)
    glm, p = model.spec.glm, len(model.layouts[LINEAR_PREDICTOR].estimated) if model.spec.glm else 0
    plain = not (model.spec.submodels or model.spec.censoring) and fit.regular.all() and 0 < p < likelihood.n
    if not (glm and plain and glm.family in ("gaussian", "poisson", "binomial", "negbin", "gamma")):
        return AsInR(se)
    factor = likelihood.information_factor(fit.theta[None])[0, :p, :p]
    lengths = column_lengths(factor)
    se[:p] = np.linalg.norm(np.linalg.pinv(factor / lengths), axis=1) / lengths
    if glm.family not in ("gaussian", "gamma"):
        return AsInR(se)
    y, outputs = likelihood.observed.y, likelihood.predictor.outputs(fit.theta[None])
    mean, second = outputs[0], float(np.mean(outputs[1]))
    weights = 1.0 if likelihood.weights is None else likelihood.weights
    pearson = np.sum(weights * (y - mean) ** 2 / model.distribution.variance(outputs, None)) / (likelihood.n - p)
    if glm.family == "gaussian":
        return AsInR(se * np.sqrt(pearson), sigma=second * np.sqrt(pearson))
    deviance = -2 * np.sum(weights * (np.log(y / mean) - (y - mean) / mean))
    loglik = np.sum(weights * model.distribution.log_density(likelihood.observed, [mean, likelihood.n / deviance]))
    return AsInR(se * np.sqrt(pearson), gamma_aic=-2 * loglik + 2 * (p + 1))
