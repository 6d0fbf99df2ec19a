"""Information criteria and their weights."""

import numpy as np

from wilks_engine.arrays import Array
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
    deltas = np.where(np.isfinite(values), values, np.nan)
    deltas -= np.fmin.reduce(deltas, initial=np.inf)
    odds = np.exp(-deltas / 2)
    return deltas, odds / (np.fmax(odds, 0.0).sum() or 1.0)
