"""Information criteria, and the dispersion that the quasi ones need."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.fitting.diagnosis import Fit
from wilks_schemas.base import Notice


def aic(loglik: float, k: int) -> float:
    """−2ℓ + 2k."""
    return -2 * loglik + 2 * k


def aicc(loglik: float, k: int, n: int) -> float:
    """AIC + 2k(k + 1) / (n − k − 1), undefined unless n > k + 1."""
    return aic(loglik, k) + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else np.nan


def bic(loglik: float, k: int, n: int) -> float:
    """−2ℓ + k log n."""
    return -2 * loglik + k * float(np.log(n))


def deltas_and_weights(values: Array) -> tuple[Array, Array]:
    """Differences from the best, and exp(−Δ/2) scaled to sum to 1, among the values that are defined."""
    defined = np.isfinite(values)
    deltas = np.where(defined, values - values.min(where=defined, initial=np.inf), np.nan)
    odds = np.exp(-deltas / 2)
    return deltas, odds / (np.nansum(odds) or 1.0)


@dataclass(frozen=True)
class Dispersion:
    """Pearson's statistic, Σ (y − mean)² / variance, on its degrees of freedom."""

    statistic: float
    df: int

    @property
    def c_hat(self) -> float:
        return self.statistic / self.df

    @property
    def is_excessive(self) -> bool:
        """More than chance would give, and by enough to matter."""
        return self.c_hat > 1.2 and bool(special.chdtrc(self.df, self.statistic) < 0.01)


def dispersion(fit: Fit) -> Dispersion | None:
    """None where it says nothing: for continuous, censored or 0/1 responses, or with no degrees of freedom left."""
    likelihood, distribution = fit.model.likelihood, fit.model.distribution
    observed = likelihood.observed
    binary = observed.trials is not None and observed.trials.max() <= 1
    if not distribution.discrete or binary or observed.censoring is not None or not fit.reached_supremum:
        return None
    outputs = likelihood.predictor.outputs(fit.theta[None])
    variance = distribution.variance(outputs, observed.trials)
    squares = np.where(variance > 0, (observed.y - distribution.mean(outputs, observed.trials)) ** 2 / variance, 0.0)
    weights = np.ones(len(observed.y)) if likelihood.weights is None else likelihood.weights
    df = int(weights.sum() if observed.trials is None else weights @ (observed.trials > 0)) - fit.k
    return Dispersion(float(np.sum(squares * weights)), df) if df > 0 else None


def overdispersion_notices(fit: Fit, found: Dispersion | None) -> list[Notice]:
    distribution = fit.model.distribution
    if found is None or not distribution.fixed_variance or not found.is_excessive:
        return []
    message = (
        f"The data vary {found.c_hat:.3g} times as much as the {distribution.name} model `{fit.model.name}` allows "
        "(Pearson's c-hat). Its standard errors are too small, and tests and AIC among such models favour terms "
        f"that are noise. Fit a {'beta-binomial' if distribution.has_trials else 'negative binomial'}, or compare "
        'with "criterion": "qaicc".'
    )
    return [Notice(code="overdispersion", message=message)]
