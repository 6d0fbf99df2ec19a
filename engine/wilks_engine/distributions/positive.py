"""Continuous distributions of positive amounts."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import POSITIVE, Composed, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.incomplete import log_pgamma, log_pgamma_above
from wilks_engine.numerics.jets import Terms, log1m_exp, log_difference, through
from wilks_engine.numerics.saddle_point import HALF_LOG_2PI, log_ratio, stirling_error
from wilks_engine.tolerances import TINY

_SERIES_BELOW = 3e-4
"""The 1 / shape of a Weibull at which three terms of the series and the log gammas are equally accurate."""


class Amount(Distribution):
    """A continuous distribution on the positive numbers, whose first argument is its mean or its scale."""

    support = "positive numbers"
    lowest = 0.0
    location_is_mean = has_deviance = True
    exponential_at: ClassVar[tuple[float, ...] | None] = None
    """The values of the later arguments, if any, at which it is the exponential whose mean is the first."""

    def as_special_case(self, other: Distribution, args: Sequence[Array]) -> list[Array | None] | None:
        theirs = other.exponential_at if isinstance(other, Amount) and type(other) is not type(self) else None
        if self.exponential_at is None or theirs is None or any(map(np.any, map(np.not_equal, args[1:], theirs))):
            return super().as_special_case(other, args)
        return [args[0], *(np.full_like(args[0], value) for value in self.exponential_at)]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(observed.y > 0)

    def constant(self, observed: Observed) -> Values:
        return -np.log(observed.y)

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(0.9 * observed.y + 0.1 * (observed.y.mean() or 1.0))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]


class Exponential(Amount):
    """R's `dexp(y, rate = 1 / mean)`: exp(−y / mean) / mean."""

    name = "exponential"
    arguments = {"mean": POSITIVE}
    support = "numbers from 0 up"
    exponential_at = ()
    stan_density = "return -sum(log(mean) + y ./ mean);"

    def supports(self, observed: Observed) -> Array:
        return np.asarray(observed.y >= 0)

    def constant(self, observed: Observed) -> Values:
        return 0.0

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        rate = 1 / args[0]
        ratio = observed.y * rate
        return Terms(
            np.log(rate) - ratio, *([(ratio - 1) * rate], [[(1 - 2 * ratio) * rate**2]]) if derivatives else ()
        )

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [1 / (args[0] * args[0])]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return Weibull().tail(observed, [args[0], 1.0], upper)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] ** 2

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return rng.exponential(args[0])


class Gamma(Amount):
    """R's `dgamma(y, shape, scale = mean / shape)`, with variance mean² / shape."""

    name = "gamma"
    precision_power = 1.0
    arguments = {"mean": POSITIVE, "shape": POSITIVE}
    exponential_at = (1.0,)
    stan_density = "return gamma_lpdf(y | shape, shape ./ mean);"
    stan_row = "return gamma_lpdf(y | shape, shape / mean);"

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        mean, shape = args[0], args[1]
        residual = observed.y - mean
        relative = residual / mean
        misfit = log_ratio(observed.y, mean, residual) - relative
        error = stirling_error(shape)
        value = 0.5 * np.log(shape) - HALF_LOG_2PI + shape * misfit
        if not derivatives:
            return Terms(value - error[0])
        return Terms(
            value - error[0],
            [shape * relative / mean, 0.5 / shape - error[1] + misfit],
            [[-shape * (1 + 2 * relative) / (mean * mean)], [relative / mean, -0.5 / (shape * shape) - error[2]]],
        )

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        shape = args[1]
        return [shape / (args[0] * args[0]), (0.5 + 0.5 / (1 + 3 * shape)) / (shape * shape)]

    def rough_others(self, observed: Observed) -> list[float]:
        return [float(np.clip(1 / max(np.var(observed.y / observed.y.mean()), TINY), 0.05, 1e6))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return (log_pgamma_above if upper else log_pgamma)(args[1], observed.y * args[1] / args[0])

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] ** 2 / args[1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.maximum(rng.gamma(args[1], args[0] / args[1]), TINY)


class Weibull(Amount):
    """R's `dweibull(y, shape, scale)`, for which P(Y > y) = exp(−(y / scale)^shape)."""

    name = "Weibull"
    location_is_mean = False
    arguments = {"scale": POSITIVE, "shape": POSITIVE}
    exponential_at = (1.0,)
    stan_density = "return weibull_lpdf(y | shape, scale);"

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        scale, shape = args[0], args[1]
        age = np.log(observed.y / scale)
        hazard = np.exp(shape * age)
        value = np.log(shape) + shape * age - hazard
        if not derivatives:
            return Terms(value)
        excess = hazard - 1
        return Terms(
            value,
            [shape * excess / scale, 1 / shape - age * excess],
            [
                [-shape * (excess + shape * hazard) / (scale * scale)],
                [(excess + shape * age * hazard) / scale, -1 / (shape * shape) - age * age * hazard],
            ],
        )

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [(args[1] / args[0]) ** 2, (np.pi**2 / 6 + (1 - np.euler_gamma) ** 2) / (args[1] * args[1])]

    def rough_others(self, observed: Observed) -> list[float]:
        return [1.2 / (float(np.log(observed.y).std()) or 1.0)]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return extreme_value_tail(args[1] * (np.log(observed.y) - np.log(args[0])), upper)

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        """scale Γ(1 + 1 / shape)."""
        return args[0] * np.exp(special.gammaln(1 + 1 / args[1]))

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        """scale² Γ(1 + 2 / shape) − mean²."""
        t = 1 / args[1]
        # For a large shape the two log gammas cancel, and their series does not.
        series = t * t * (special.zeta(2) - t * (2 * special.zeta(3) - 3.5 * t * special.zeta(4)))
        spread = np.where(t < _SERIES_BELOW, series, special.gammaln(1 + 2 * t) - 2 * special.gammaln(1 + t))
        return self.mean(args, trials) ** 2 * np.expm1(spread)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.maximum(args[0] * rng.weibull(args[1]), TINY)


def extreme_value_tail(log_hazard: Values, upper: bool) -> Values:
    """The log of exp(−H) if `upper`, and otherwise of 1 − exp(−H), from the log of the cumulative hazard H."""
    if upper:
        return -np.exp(log_hazard)
    inside = through(lambda x: log1m_exp(-np.exp(x)), log_hazard)
    return np.where(log_hazard < -40, log_hazard, np.where(log_hazard > 7, 0.0, inside))


class InverseGaussian(Composed, Amount):
    """statmod's `dinvgauss(y, mean, shape)`, with variance mean³ / shape."""

    name = "inverse Gaussian"
    arguments = {"mean": POSITIVE, "shape": POSITIVE}
    precision_power = 1.0

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        relative = (observed.y - args[0]) / args[0]
        return 0.5 * (np.log(args[1]) - args[1] * (relative * relative) / observed.y)

    def constant(self, observed: Observed) -> Values:
        return -HALF_LOG_2PI - 1.5 * np.log(observed.y)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [args[1] / (args[0] * args[0] * args[0]), 0.5 / (args[1] * args[1])]

    def rough_others(self, observed: Observed) -> list[float]:
        mean = observed.y.mean()
        return [float(mean / max(np.mean(mean / observed.y) - 1, 1e-6))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        root, ratio = np.sqrt(args[1] / observed.y), observed.y / args[0]
        reflected = 2 * args[1] / args[0] + special.log_ndtr(-root * (ratio + 1))
        if upper:
            return log_difference(special.log_ndtr(root * (1 - ratio)), reflected)
        return np.logaddexp(special.log_ndtr(root * (ratio - 1)), reflected)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] ** 3 / args[1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.maximum(rng.wald(args[0], args[1]), TINY)
