"""Distributions of counts with no upper limit.

Log densities are in saddle-point form: the log of a Poisson at its own mean, less a deviance. No term is then much
larger than the result, whatever the count.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import NON_NEGATIVE, POSITIVE, Distribution, Observed, Terms
from wilks_engine.distributions.special import TINY, log_ratio, negative_binomial_in_place, poisson_at_own_mean, times

_LARGEST_DRAWN_MEAN = 1e18


class Count(Distribution):
    support = "whole numbers from 0 up"
    discrete = True

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y >= 0) & (observed.y == np.rint(observed.y)))

    def constant(self, observed: Observed) -> Values:
        return poisson_at_own_mean(observed.y)

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(0.9 * observed.y + 0.1 * max(observed.y.mean(), 0.1))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]


class Poisson(Count):
    """R's `dpois(y, lambda)`."""

    name = "Poisson"
    arguments = {"lambda": NON_NEGATIVE}
    fixed_variance = True

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        y, mu = observed.y, args[0]
        residual = y - mu
        value = residual - times(y, log_ratio(y, mu, residual))
        if not derivatives:
            return Terms(value)
        safe = np.maximum(mu, TINY)
        ratio = y / safe
        return Terms(value, [ratio - 1], [[-ratio / safe]])

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [1 / np.maximum(args[0], TINY)]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return np.log((special.gammainc if upper else special.gammaincc)(observed.y + 1, args[0]))

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(rng.poisson(np.minimum(args[0], _LARGEST_DRAWN_MEAN)), float)


class NegativeBinomial(Count):
    """R's `dnbinom(y, mu = mu, size = size)`, with variance mu + mu² / size."""

    name = "negative binomial"
    arguments = {"mu": NON_NEGATIVE, "size": POSITIVE}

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
        mu, size, count = args[0], args[1], observed.y + 1
        # The incomplete beta function is given whichever of p and 1 − p is small, since the other has lost digits.
        by_mean = (special.betainc if upper else special.betaincc)(count, size, mu / (mu + size))
        by_size = (special.betaincc if upper else special.betainc)(size, count, size / (mu + size))
        return np.log(np.where(mu < size, by_mean, by_size))

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] + args[0] ** 2 / args[1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return Poisson().draw([rng.gamma(args[1], args[0] / args[1])], None, rng)


def negative_binomial_terms(y: Values, mu: Values, size: Values, derivatives: bool) -> Terms:
    cells = np.empty((6 if derivatives else 3, *np.broadcast(y, mu, size).shape))
    cells[0], cells[1], cells[2] = y, mu, size
    negative_binomial_in_place(cells.reshape(len(cells), -1))
    return Terms(cells[0], [cells[1], cells[2]], [[cells[3]], [cells[4], cells[5]]]) if derivatives else Terms(cells[0])
