"""Distributions of counts with no upper limit.

Log densities are in saddle-point form: the log of a Poisson at its own mean, less a deviance. No term is then much
larger than the result, whatever the count.
"""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import NON_NEGATIVE, POSITIVE, Distribution, StanGlm
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.incomplete import log_pbeta, log_pgamma, log_pgamma_above
from wilks_engine.numerics.jets import Terms
from wilks_engine.numerics.saddle_point import SMALL, log_ratio, poisson_at_own_mean, stirling_error, times_log_ratio
from wilks_engine.tolerances import TINY

_LARGEST_DRAWN_MEAN = 1e18
"""NumPy draws Poisson counts as 64-bit integers."""


class Count(Distribution):
    """A distribution on 0, 1, 2, … whose first argument is its mean."""

    support = "whole numbers from 0 up"
    discrete = location_is_mean = has_deviance = True
    lowest = 0.0

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y >= 0) & (observed.y == np.rint(observed.y)))

    def constant(self, observed: Observed) -> Values:
        return poisson_at_own_mean(observed.y)

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(0.9 * observed.y + 0.1 * max(observed.y.mean(), 0.1))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]


class Poisson(Count):
    """R's `dpois(y, lambda)`: λ^y exp(−λ) / y!, with mean and variance λ."""

    name = "Poisson"
    arguments = {"lambda": NON_NEGATIVE}
    fixed_variance = True
    stan_density = """
        if (num_elements(counts)) return poisson_lpmf(counts | lambda);
        real total = -sum(lambda - y);
        for (i in 1 : rows(y))
          if (y[i] > 0) total += y[i] * log(lambda[i] / y[i]) + (y[i] * log(y[i]) - y[i] - lgamma(y[i] + 1));
        return total;
    """
    stan_row = "return (y > 0 ? y * log(lambda / y) + (y * log(y) - y - lgamma(y + 1)) : 0) + (y - lambda);"
    stan_glm = StanGlm("exp", "counts ~ poisson_log_glm(x, shift, beta);", "-sum(lgamma(y + 1))")

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        y, mu = observed.y, args[0]
        residual = y - mu
        value = residual - times_log_ratio(y, y, mu, residual)
        if not derivatives:
            return Terms(value)
        safe = np.maximum(mu, TINY)
        ratio = y / safe
        return Terms(value, [ratio - 1], [[-ratio / safe]])

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [1 / np.maximum(args[0], TINY)]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return (log_pgamma if upper else log_pgamma_above)(observed.y + 1, args[0] + SMALL)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(rng.poisson(np.minimum(args[0], _LARGEST_DRAWN_MEAN)), float)


class NegativeBinomial(Count):
    """R's `dnbinom(y, mu = mu, size = size)`, with variance mu + mu² / size."""

    name = "negative binomial"
    arguments = {"mu": NON_NEGATIVE, "size": POSITIVE}
    limit = Poisson
    stan_density = """
        // Stan's own takes no mean of 0.
        if (num_elements(counts) && min(mu) > 0)
          return second_varies ? neg_binomial_2_lpmf(counts | mu, size) : neg_binomial_2_lpmf(counts | mu, size[1]);
        real total = -dot_product(size, log1p(mu ./ size));
        for (i in 1 : rows(y))
          if (y[i] > 0) total -= y[i] * log1p(size[i] / mu[i]) + lbeta(y[i], size[i]) + log(y[i]);
        return total;
    """
    stan_row = "return -size * log1p(mu / size) - (y > 0 ? y * log1p(size / mu) + lbeta(y, size) + log(y) : 0);"
    stan_glm = StanGlm(
        "exp",
        """
        // For a large size the first loses its digits.
        if (second < 1e5) counts ~ neg_binomial_2_log_glm(x, shift, beta, second);
        else target += neg_binomial_2_lpmf(counts | exp(x * beta + shift), second) + sum(lgamma(y + 1));
        """,
        "-sum(lgamma(y + 1))",
    )

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        return negative_binomial_terms(observed.y, args[0], args[1], derivatives)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        mu, size = np.maximum(args[0], TINY), args[1]
        share = mu / (mu + size)
        return [size / (mu * (mu + size)), (share / size) ** 2 * (0.5 + 0.5 / (1 + 3 * size))]

    def rough_others(self, observed: Observed) -> list[float]:
        mean = observed.y.mean()
        return [float(np.clip(mean**2 / max(observed.y.var() - mean, TINY), 0.1, 10))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        mu, size, count = args[0] + SMALL, args[1], observed.y + 1
        return log_pbeta(count, size, mu / size) if upper else log_pbeta(size, count, size / mu)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] + args[0] ** 2 / args[1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return Poisson().draw([rng.gamma(args[1], args[0] / args[1])], None, rng)


def negative_binomial_terms(y: Values, mu: Values, size: Values, derivatives: bool) -> Terms:
    """log dnbinom(y, mu, size) − log dpois(y, y), with any derivatives in mu and size."""
    seen, expected, residual = y + size, mu + size, y - mu
    errors = [a - b for a, b in zip(stirling_error(seen), stirling_error(size), strict=True)]
    log_growth, relative = log_ratio(seen, expected, residual), y / size
    # Divided through by the size, which may be near the end of the range on its way to the Poisson.
    excess = times_log_ratio(y, y * (1 + mu / size), mu * (1 + relative), residual)
    value = size * log_growth + errors[0] - (excess + 0.5 * np.log1p(relative))
    if not derivatives:
        return Terms(value)
    safe, share = np.maximum(mu, TINY), size / expected
    ratio, growth, half_gap = y / safe, residual / expected, 0.5 * relative / seen
    by_size = errors[2] - half_gap * (1 / size + 1 / seen) + growth * growth / seen
    return Terms(
        value,
        [(ratio - 1) * share, errors[1] + half_gap + (log_growth - growth)],
        [[-share * (ratio / safe + (ratio - 1) / expected)], [growth / expected, by_size]],
    )
