"""Continuous distributions of proportions."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import FRACTION, POSITIVE, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.incomplete import log_pbeta
from wilks_engine.numerics.jets import Terms
from wilks_engine.numerics.saddle_point import HALF_LOG_2PI, log_ratio, stirling_error
from wilks_engine.tolerances import EPSILON, TINY


class Beta(Distribution):
    """R's `dbeta(y, mean × precision, (1 − mean) × precision)`, with variance mean (1 − mean) / (precision + 1)."""

    name = "beta"
    location_is_mean = True
    arguments = {"mean": FRACTION, "precision": POSITIVE}
    support = "numbers strictly between 0 and 1"
    lowest, highest = 0.0, 1.0
    stan_density = "return beta_lpdf(y | mean .* precision, (1 - mean) .* precision);"
    stan_row = "return beta_lpdf(y | mean * precision, (1 - mean) * precision);"

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        y, p, precision = observed.y, args[0], args[1]
        q = 1 - p
        low, high = log_ratio(y, p, y - p), log_ratio(1 - y, q, p - y)
        first, second, total = (stirling_error(precision * part) for part in (p, q, 1.0))
        value = precision * (p * low + q * high) + 0.5 * np.log(precision * p * q) - HALF_LOG_2PI
        value = value + total[0] - first[0] - second[0]
        if not derivatives:
            return Terms(value)
        contrast = low - high - first[1] + second[1]
        return Terms(
            value,
            [
                precision * contrast + 0.5 * (1 / p - 1 / q),
                p * (low - first[1]) + q * (high - second[1]) + total[1] + 0.5 / precision,
            ],
            [
                [-precision / (p * q) - precision**2 * (first[2] + second[2]) - 0.5 * (1 / (p * p) + 1 / (q * q))],
                [
                    contrast - precision * (p * first[2] - q * second[2]),
                    total[2] - p * p * first[2] - q * q * second[2] - 0.5 / precision**2,
                ],
            ],
        )

    def constant(self, observed: Observed) -> Values:
        return -np.log(observed.y) - np.log1p(-observed.y)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        p, precision = args[0], args[1]
        return [precision / (p * (1 - p)) + 1 / (p * p) + 1 / (1 - p) ** 2, 0.7 / (precision * precision)]

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y > 0) & (observed.y < 1))

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(0.9 * observed.y + 0.1 * observed.y.mean())

    def rough_others(self, observed: Observed) -> list[float]:
        mean = observed.y.mean()
        return [float(np.clip(mean * (1 - mean) / max(observed.y.var(), TINY) - 1, 0.1, 1e6))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        a, b, y = args[0] * args[1], (1 - args[0]) * args[1], observed.y
        return log_pbeta(b, a, (1 - y) / y) if upper else log_pbeta(a, b, y / (1 - y))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] * (1 - args[0]) / (args[1] + 1)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(np.clip(rng.beta(args[0] * args[1], (1 - args[0]) * args[1]), TINY, 1 - EPSILON))
