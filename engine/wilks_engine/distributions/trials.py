"""Distributions of the successes in a known number of trials.

Each is a ratio of count distributions: successes times failures, over their total. They inherit the accuracy of those.
"""

import math
from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values, blocks_of
from wilks_engine.distributions.base import FRACTION, POSITIVE, PROBABILITY, Distribution, StanGlm
from wilks_engine.distributions.counts import negative_binomial_terms
from wilks_engine.distributions.numerical import log_integral
from wilks_engine.distributions.observed import Observed
from wilks_engine.effort import spend
from wilks_engine.numerics.incomplete import log_pbeta
from wilks_engine.numerics.jets import Terms, chained, has_jets
from wilks_engine.numerics.saddle_point import SMALL, poisson_at_own_mean, times_log_ratio
from wilks_engine.tolerances import TINY

_COST_OF_MASS = 20
"""In operations on a cell."""
_MOST_TRIALS_SUMMED = 2_000
"""Up to this many, running through every count is quicker than finding those that matter."""
_LEAST_VARIANCE = 1e-280
"""Of one trial. Any number of trials can be divided by it without overflow."""


class Successes(Distribution):
    """A distribution on 0 to n whose first argument is the probability p of a success. `args[-1]` is 1 − p."""

    support = "whole numbers from 0 to the number of trials"
    discrete = location_is_mean = True
    lowest = 0.0
    has_trials = True

    def supports(self, observed: Observed) -> Array:
        y = observed.y
        return np.asarray((y >= 0) & (y <= trials_of(observed)) & (y == np.rint(y)))

    def constant(self, observed: Observed) -> Values:
        y, trials = observed.y, trials_of(observed)
        return poisson_at_own_mean(y) + poisson_at_own_mean(trials - y) - poisson_at_own_mean(trials)

    def rough_location(self, observed: Observed) -> Array:
        trials = trials_of(observed)
        overall = (observed.y.sum() + 0.5) / (trials.sum() + 1)
        return np.asarray((observed.y + overall) / (trials + 1))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return trials * args[0]


def trials_of(observed: Observed) -> Array:
    """The number of trials in each row, of a response that has them."""
    assert observed.trials is not None
    return observed.trials


class Binomial(Successes):
    """R's `dbinom(y, size, prob)`."""

    name = "binomial"
    has_deviance = True
    arguments = {"prob": PROBABILITY}
    fixed_variance = True
    stan_density = """
        if (num_elements(counts)) return binomial_lpmf(counts | trials, prob);
        return sum(lchoose(n, y) + lmultiply(y, prob) + lmultiply(n - y, 1 - prob));
    """
    stan_row = "return lchoose(n, y) + (y > 0 ? y * log(prob) : 0) + (y < n ? (n - y) * log1m(prob) : 0);"
    stan_glm = StanGlm(
        "plogis",
        """
        if (min(trials) == 1 && max(trials) == 1) counts ~ bernoulli_logit_glm(x, shift, beta);
        else counts ~ binomial_logit_glm(trials, x, shift, beta);
        """,
        "sum(lchoose(n, y))",
    )

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        y, trials, p, q = observed.y, trials_of(observed), args[0], args[-1]
        failures = trials - y
        residual = y * q - failures * p
        value = -times_log_ratio(y, y, trials * p, residual) - times_log_ratio(
            failures, failures, trials * q, -residual
        )
        if not derivatives:
            return Terms(value)
        p, q = np.maximum(p, TINY), np.maximum(q, TINY)
        up, down = y / p, failures / q
        return Terms(value, [up - down], [[-up / p - down / q]])

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [trials_of(observed) / np.maximum(args[0] * args[-1], _LEAST_VARIANCE)]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        y, left = observed.y, trials_of(observed) - observed.y
        p, q = args[0] + SMALL, chained(Terms(args[-1] + SMALL, [-1.0]), args[:1])
        return log_pbeta(y + 1, left, p / q) if upper else log_pbeta(left, y + 1, q / p)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return trials * args[0] * args[-1]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(rng.binomial(trials.astype(np.int64), args[0]), float)


class BetaBinomial(Successes):
    """emdbook's `dbetabinom(y, prob, size, theta)`: the chance of success is Beta(theta prob, theta (1 − prob))."""

    name = "beta-binomial"
    arguments = {"prob": FRACTION, "theta": POSITIVE}
    limit = Binomial
    stan_density = """
        vector[rows(y)] a = prob .* theta, b = (1 - prob) .* theta;
        return sum(lchoose(n, y) + lbeta(y + a, n - y + b) - lbeta(a, b));
    """
    stan_row = """
        real a = prob * theta, b = (1 - prob) * theta;
        return lchoose(n, y) + lbeta(y + a, n - y + b) - lbeta(a, b);
    """
    tails_traceable = False
    stan_tail = """
        real a = prob * theta, b = (1 - prob) * theta, total = negative_infinity(), count = above ? y + 1 : 0;
        while (count <= (above ? n : y)) {
          total = log_sum_exp(total, lchoose(n, count) + lbeta(count + a, n - count + b));
          count += 1;
        }
        return total - lbeta(a, b);
    """

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        y, n, p, theta, q = observed.y, trials_of(observed), np.maximum(args[0], SMALL), args[1], args[-1]
        q = np.maximum(q, SMALL)
        successes = negative_binomial_terms(y, n * p, theta * p, derivatives)
        failures = negative_binomial_terms(n - y, n * q, theta * q, derivatives)
        total = negative_binomial_terms(n, n, theta, derivatives)
        value = successes.value + failures.value - total.value
        if not derivatives:
            return Terms(value)

        def by_prob(part: Terms) -> tuple[Values, Values, Values]:
            """Derivatives of one part as its own probability grows: first, second, and crossed with the size."""
            (mu_mu,), (mu_size, size_size) = part.hessian
            crossed = n * mu_size + theta * size_size
            return (
                n * part.score[0] + theta * part.score[1],
                n * (n * mu_mu + theta * mu_size) + theta * crossed,
                crossed,
            )

        (first_s, second_s, crossed_s), (first_f, second_f, crossed_f) = by_prob(successes), by_prob(failures)
        return Terms(
            value,
            [first_s - first_f, p * successes.score[1] + q * failures.score[1] - total.score[1]],
            [
                [second_s + second_f],
                [
                    successes.score[1] + p * crossed_s - failures.score[1] - q * crossed_f,
                    p * p * successes.hessian[1][1] + q * q * failures.hessian[1][1] - total.hessian[1][1],
                ],
            ],
        )

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        n, theta = np.maximum(trials_of(observed), 1), args[1]
        inflation = (theta + n) / (theta + 1)
        by_theta = 0.5 * n * (n - 1) / ((theta + n) * (theta + 1)) ** 2 * (1 + 1 / theta)
        return [trials_of(observed) / np.maximum(args[0] * args[-1] * inflation, _LEAST_VARIANCE), by_theta]

    def rough_others(self, observed: Observed) -> list[float]:
        shares = self.rough_location(observed)
        return [float(np.clip(shares.mean() * (1 - shares.mean()) / max(shares.var(), TINY), 0.5, 20))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        """There is no closed form, so the masses are summed."""
        y, n = observed.y, trials_of(observed)
        if has_jets(*args) or n.max() > _MOST_TRIALS_SUMMED:
            return log_integral(self, y if upper else -np.inf, np.inf if upper else y, n, args)
        a, b = args[0] * args[1], args[-1] * args[1]
        mass = self.log_density(Observed(np.zeros_like(n), n), args)
        shape, most = np.broadcast_shapes(*map(np.shape, (mass, y, a, b))), int(n.max())
        spend(_COST_OF_MASS, (most + 1) * math.prod(shape))
        total: Values = -np.inf
        for block in blocks_of(most + 1, math.prod(shape)):
            count = np.arange(most + 1)[block].reshape(-1, *[1] * len(shape))
            left = np.maximum(n - count, 1)
            steps = np.log(left * (a + count) / ((count + 1) * (b + left - 1))) + np.zeros(shape)
            masses = np.cumsum(np.concatenate([np.broadcast_to(mass, (1, *shape)), steps]), axis=0)
            wanted = np.where(((count > y) == upper) & (count <= n), masses[:-1], -np.inf)
            total, mass = np.logaddexp(total, np.logaddexp.reduce(wanted, axis=0)), masses[-1]
        return np.minimum(total, 0.0)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        """n p (1 − p) (theta + n) / (theta + 1)."""
        return trials * args[0] * args[-1] * (args[1] + trials) / (args[1] + 1)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        shapes = np.maximum(args[0] * args[1], TINY), np.maximum(args[-1] * args[1], TINY)
        return Binomial().draw([rng.beta(*shapes)], trials, rng)
