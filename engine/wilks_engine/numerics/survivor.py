"""Estimates of P(Y > t) from censored values that assume no distribution."""

import numpy as np

from wilks_engine.arrays import Array

_STEPS = 500


def survivor_curve(lower: Array, upper: Array, entry: Array | None, weights: Array) -> tuple[Array, Array]:
    """Times, and the estimate from each on. A row has lower < Y ≤ upper, or both equal to Y.

    It is Kaplan and Meier's, allowing for any late `entry`; or Turnbull's, if any upper end is finite.
    """
    exact = lower == upper
    if not np.all(exact | (upper == np.inf)):
        return _turnbull(lower, upper, weights)
    times, places = np.unique(lower[exact], return_inverse=True)

    def earlier(values: Array) -> Array:
        return np.cumsum(np.bincount(np.searchsorted(times, values, "right"), weights, len(times) + 1))[:-1]

    at_risk = (weights.sum() if entry is None else earlier(entry)) - earlier(lower)
    return times, np.cumprod(1 - np.minimum(np.bincount(places, weights[exact], len(times)) / at_risk, 1.0))


def _turnbull(lower: Array, upper: Array, weights: Array) -> tuple[Array, Array]:
    """By the EM algorithm, with each mass at the upper end of its interval."""
    times = np.unique(upper)
    first, last = np.searchsorted(times, lower, "right") - (lower == upper), np.searchsorted(times, upper, "right")
    masses = np.full(len(times), 1 / len(times))
    for _ in range(_STEPS):
        passed = np.r_[0.0, np.cumsum(masses)]
        ratios = weights / (passed[last] - passed[first]) / weights.sum()
        masses *= np.cumsum(np.bincount(first, ratios, len(times) + 1) - np.bincount(last, ratios, len(times) + 1))[:-1]
    return times[times < np.inf], np.maximum(1 - np.cumsum(masses), 0.0)[times < np.inf]
