"""Information criteria, and the dispersion that the quasi ones need."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.fitting.diagnosis import Fit
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import Criterion


def all_criteria(loglik: Array, k: Array, n: int, c_hat: float) -> dict[Criterion, Array]:
    """AIC = −2ℓ + 2k; AICc = AIC + 2k(k + 1) / (n − k − 1), undefined unless n > k + 1; BIC = −2ℓ + k log n.

    The quasi ones divide ℓ by c-hat, or by 1 if that is larger, and count c-hat in k. As MuMIn's `QAIC` and `QAICc`.
    """

    def correction(k: Array) -> Array:
        return np.where(n > k + 1, 2 * k * (k + 1) / (n - k - 1), np.nan)

    aic, qaic = -2 * loglik + 2 * k, -2 * loglik / np.maximum(c_hat, 1.0) + 2 * (k + 1)
    bic = -2 * loglik + k * np.log(n)
    return {"aic": aic, "aicc": aic + correction(k), "bic": bic, "qaic": qaic, "qaicc": qaic + correction(k + 1)}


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


def overdispersion_notices(fit: Fit, found: Dispersion | None, *, allowed_for: bool = False) -> list[Notice]:
    distribution = fit.model.distribution
    if found is None or not distribution.fixed_variance or not found.is_excessive:
        return []
    advice = (
        "The ranking and the tests allow for that, but the standard errors are still too small."
        if allowed_for
        else "Its standard errors are too small, and tests and AIC among such models favour terms that are noise. "
        f"Prefer a {'beta-binomial' if distribution.has_trials else 'negative binomial'}, or compare with "
        '"criterion": "qaicc".'
    )
    message = (
        f"The data vary {found.c_hat:.3g} times as much as the {distribution.name} model `{fit.model.name}` allows "
        f"(Pearson's c-hat). {advice}"
    )
    return [Notice(code="overdispersion", message=message)]
