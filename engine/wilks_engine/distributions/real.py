"""Distributions on the whole line, and the lognormal, which is one of them on the log scale."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import POSITIVE, REAL, Distribution, Domain, StanGlm
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.incomplete import log_pbeta
from wilks_engine.numerics.jets import Terms, log1m_exp, log_share
from wilks_engine.numerics.saddle_point import HALF_LOG_2PI, stirling_error


class Normal(Distribution):
    """R's `dnorm(y, mean, sd)`."""

    name = "normal"
    location_is_mean = has_deviance = True
    arguments = {"mean": REAL, "sd": POSITIVE}
    stan_density = "return second_varies ? normal_lpdf(y | mean, sd) : normal_lpdf(y | mean, sd[1]);"
    stan_row = "return normal_lpdf(y | mean, sd);"
    stan_glm = StanGlm("", "y ~ normal_id_glm(x, shift, beta, second);", "-0.5 * rows(y) * log(2 * pi())")
    precision_power = -0.5
    support = "finite numbers"

    def rough_location(self, observed: Observed) -> Array:
        """Exactly the value that is normally distributed."""
        return self.modelled(observed.y)

    def as_special_case(self, other: Distribution, args: Sequence[Array]) -> list[Array | None] | None:
        return [*args] if isinstance(other, Normal) else None

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        precision = 1 / args[1]
        z = (self.rough_location(observed) - args[0]) * precision
        square = z * z
        value = np.log(precision) - 0.5 * square
        if not derivatives:
            return Terms(value)
        weight = precision * precision
        return Terms(
            value, [z * precision, (square - 1) * precision], [[-weight], [-2 * weight * z, (1 - 3 * square) * weight]]
        )

    def constant(self, observed: Observed) -> Values:
        return -HALF_LOG_2PI

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        weight = 1 / (args[1] * args[1])
        return [weight, 2 * weight]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(np.isfinite(observed.y))

    def rough_others(self, observed: Observed) -> list[float]:
        return [float(self.rough_location(observed).std()) or 1.0]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        z = (self.rough_location(observed) - args[0]) / args[1]
        return special.log_ndtr(-z if upper else z)

    def log_between(self, lower: Values, upper: Values, trials: Values, args: Sequence[Values]) -> Values:
        """By symmetry two tails are enough."""
        has_lower, has_upper = lower > self.lowest, upper < np.inf
        ends = (
            np.where(known, self.modelled(np.where(known, y, 1.0)), 0.0)
            for y, known in ((lower, has_lower), (upper, has_upper & (upper > self.lowest)))
        )
        low, high = ((end - args[0]) / args[1] for end in ends)
        found = log_share(lambda z, above: special.log_ndtr(np.where(above, -z, z)), low, high, has_lower, has_upper)
        return np.where(upper > self.lowest, np.where(has_lower | has_upper, found, 0.0), -np.inf)

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[1] ** 2

    def spread(self, args: Sequence[Values]) -> Values:
        return args[1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return rng.normal(args[0], args[1])


class LogNormal(Normal):
    """R's `dlnorm(y, meanlog, sdlog)`: log y is normal, and the mean of y is exp(meanlog + sdlog² / 2)."""

    name = "lognormal"
    location_is_mean = False
    arguments = {"meanlog": REAL, "sdlog": POSITIVE}
    stan_density = "return lognormal_lpdf(y | meanlog, sdlog);"
    stan_row = "return lognormal_lpdf(y | meanlog, sdlog);"
    stan_glm = StanGlm(
        "", "log(y) ~ normal_id_glm(x, shift, beta, second);", "-0.5 * rows(y) * log(2 * pi()) - sum(log(y))"
    )
    support = "positive numbers"
    lowest = 0.0

    @property
    def mean_range(self) -> Domain:
        return POSITIVE

    def modelled(self, y: Array) -> Array:
        logged: Array = np.log(y)
        return logged

    def constant(self, observed: Observed) -> Values:
        return -HALF_LOG_2PI - np.log(observed.y)

    def supports(self, observed: Observed) -> Array:
        return np.asarray(observed.y > 0)

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return np.exp(args[0] + args[1] ** 2 / 2)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return np.expm1(args[1] ** 2) * self.mean(args, trials) ** 2

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return rng.lognormal(args[0], args[1])


class StudentT(Distribution):
    """R's `dt((y − location) / scale, df) / scale`, with variance scale² df / (df − 2) if df > 2."""

    name = "Student t"
    location_is_mean = True
    arguments = {"location": REAL, "scale": POSITIVE, "df": POSITIVE}
    support = "finite numbers"
    multimodal = True
    precision_power = -0.5
    limit = Normal
    stan_density = "return student_t_lpdf(y | df, location, scale);"
    stan_row = "return student_t_lpdf(y | df, location, scale);"

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        scale, df = args[1], args[2]
        z = (observed.y - args[0]) / scale
        square = z * z
        spread, gap = np.log1p(square / df), np.log1p(1 / df)
        errors = [a - b for a, b in zip(stirling_error(df / 2 + 0.5), stirling_error(df / 2), strict=True)]
        value = 0.5 * (df * gap - 1 - (df + 1) * spread) - np.log(scale)
        if not derivatives:
            return Terms(value + errors[0])
        total = df + square
        weight = (df + 1) / total
        drift = (square - 1) / (total * total)  # the derivative of `weight` with respect to df
        by_df = 0.5 * (errors[1] + gap - 1 / (df + 1) - spread + weight * square / df)
        twice_by_df = 0.25 * errors[2] + 0.5 * (
            square * (df * (square - 2) - square) / (df * total) ** 2 - 1 / (df * (df + 1) ** 2)
        )
        factor = weight / (total * scale * scale)
        return Terms(
            value + errors[0],
            [weight * z / scale, (weight * square - 1) / scale, by_df],
            [
                [factor * (square - df)],
                [-2 * factor * df * z, 1 / (scale * scale) - factor * square * (3 * df + square)],
                [drift * z / scale, drift * square / scale, twice_by_df],
            ],
        )

    def constant(self, observed: Observed) -> Values:
        return -HALF_LOG_2PI

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        weight, df = 1 / (args[1] ** 2 * (args[2] + 3)), args[2]
        return [(df + 1) * weight, 2 * df * weight, 3.5 / (df * df * (df + 1) * (df + 3.5))]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(np.isfinite(observed.y))

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(observed.y)

    def rough_others(self, observed: Observed) -> list[float]:
        return [float(np.mean(np.abs(observed.y - np.median(observed.y)))) or 1.0, 4.0]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        z = (args[0] - observed.y if upper else observed.y - args[0]) / args[1]
        # At 0 the odds have no derivatives, though the tail has.
        z = z + np.where(z * z < 1e-22, 2e-11, 0.0)
        outer = log_pbeta(args[2] / 2, 0.5, args[2] / (z * z)) - np.log(2)
        return np.where(z < 0, outer, log1m_exp(outer))

    def spread(self, args: Sequence[Values]) -> Values:
        return args[1]

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return np.where(args[2] > 1, args[0], np.nan)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return np.where(args[2] > 2, args[1] ** 2 * args[2] / (args[2] - 2), np.inf)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(args[0] + args[1] * rng.standard_t(args[2]))
