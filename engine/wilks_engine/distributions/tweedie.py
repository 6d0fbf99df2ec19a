"""The Tweedie distribution with a power between 1 and 2: the sum of a Poisson number of gamma amounts."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import POSITIVE, Composed, Domain
from wilks_engine.distributions.counts import Poisson
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.positive import Amount
from wilks_engine.numerics.blockwise import blockwise
from wilks_engine.numerics.incomplete import log_pgamma, log_pgamma_above
from wilks_engine.numerics.jets import log1m_exp, log_total, value_of

POWER = Domain(
    1.0, 2.0, False, lambda p: special.logit(p - 1), lambda x: 1 + special.expit(x), lambda p: 1 / ((p - 1) * (2 - p))
)
_REACH = 9.0
"""In SDs of the number of amounts."""
_MOST_TERMS = 400
_BREADTH = 40
_STAN_PARTS = """
        real rate = pow(mu, 2 - power) / (phi * (2 - power)), shape = (2 - power) / (power - 1);
        real scale = phi * (power - 1) * pow(mu, power - 1), peak = pow(y, 2 - power) / (phi * (2 - power));
"""


class Tweedie(Composed, Amount):
    """The tweedie package's `dtweedie(y, mu = mu, phi = phi, power = power)`, with variance phi × mu^power.

    The density is the series of Dunn and Smyth (2005).
    """

    name = "Tweedie"
    arguments = {"mu": POSITIVE, "phi": POSITIVE, "power": POWER}
    support = "numbers from 0 up"
    has_atom = True
    traceable = tails_traceable = False
    precision_power = -1.0
    stan_row = (
        _STAN_PARTS
        + """
        if (y == 0) return -rate;
        real reach = 9 * sqrt(peak / (1 + shape)) + 5, stride = fmax(1, floor(reach / 20));
        real count = fmax(1, floor(peak - reach)), total = negative_infinity(), z = log(rate) + shape * log(y / scale);
        while (count < peak + reach + 5) {
          total = log_sum_exp(total, count * z - lgamma(count + 1) - lgamma(count * shape));
          count += stride;
        }
        return total + log(stride / y) - rate - y / scale;
    """
    )
    stan_tail = (
        _STAN_PARTS
        + """
        if (y == 0) return above ? log1m_exp(-rate) : -rate;
        real count = fmax(1, floor(fmin(peak, rate) - 9 * sqrt(rate))), total = above ? negative_infinity() : 0;
        while (count < fmax(peak, rate) + 9 * sqrt(fmax(peak, rate)) + 10) {
          real chance = above ? gamma_q(count * shape, y / scale) : gamma_p(count * shape, y / scale);
          if (chance > 0) total = log_sum_exp(total, count * log(rate) - lgamma(count + 1) + log(chance));
          count += 1;
        }
        return total - rate;
    """
    )

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        (rate, shape, scale), y = _parts(args), np.where(observed.y > 0, observed.y, np.nan)
        series = blockwise(_log_series, _BREADTH, np.log(rate) + shape * (np.log(y) - np.log(scale)), shape)
        return np.where(observed.y == 0, -rate, series - y / scale - rate)

    def constant(self, observed: Observed) -> Values:
        return np.where(observed.y > 0, -np.log(observed.y), 0.0)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        mu, phi, power = args[:3]
        by_power = 0.5 * np.log(mu) ** 2 + 1 / ((power - 1) * (2 - power))
        return [1 / (phi * mu**power), 0.7 / (phi * phi), by_power]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(observed.y >= 0)

    def rough_others(self, observed: Observed) -> list[float]:
        mean = observed.y.mean() or 1.0
        return [float(max(observed.y.var(), 1e-6 * mean**2) / mean**1.5), 1.5]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        (rate, shape, scale), y = _parts(args), np.where(observed.y > 0, observed.y, np.nan)
        beyond = y > args[0]
        smaller = blockwise(_log_smaller_tail, 2 * _BREADTH, rate, shape, y / scale, beyond)
        found = np.where(beyond == upper, smaller, log1m_exp(smaller))
        return np.where(observed.y == 0, log1m_exp(-rate) if upper else -rate, found)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[1] * args[0] ** args[2]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        rate, shape, scale = _parts(args)
        return np.asarray(rng.gamma(Poisson().draw([rate], None, rng) * shape, scale))


def _parts(args: Sequence[Values]) -> tuple[Values, Values, Values]:
    """The Poisson's mean, and the shape and the scale of one amount."""
    mu, phi, power = args[:3]
    raised = np.exp((power - 1) * np.log(mu)) * phi
    return mu / (raised * (2 - power)), (2 - power) / (power - 1), raised * (power - 1)


def _counts(low: Array, high: Array, width: Array) -> tuple[Array, Array]:
    """Numbers of amounts (terms, cells), and their stride. Terms that vary smoothly over `width` can be thinned."""
    low = np.maximum(np.floor(low), 1.0)
    stride = np.where(low > 1, np.maximum(np.floor(width / 1.5), 1.0), 1.0)
    terms = int(np.nan_to_num((high - low) / stride, posinf=0.0).clip(0, _MOST_TERMS).max()) + 2
    stride = np.where(low + stride * terms < high, np.nan, stride)
    return low + stride * np.arange(terms)[:, None], stride


def _log_sum(terms: Values, stride: Array) -> Values:
    top = value_of(terms).max(axis=0)
    weights = np.exp(value_of(terms) - top)
    total = weights.sum(axis=0)
    return log_total(terms, top + np.log(total * stride), weights / total, lambda x: x.sum(axis=0), lambda x: x)


def _log_series(z: Values, shape: Values) -> Values:
    """log Σ exp(j z) / (j! Γ(j shape)), over j from 1."""
    alpha = value_of(shape)
    peak = np.exp((value_of(z) - alpha * np.log(alpha)) / (1 + alpha))
    width = np.sqrt(peak / (1 + alpha))
    counts, stride = _counts(peak - _REACH * width - 1, peak + _REACH * width + 10 / (1 + alpha) + 1, width)
    return _log_sum(counts * z - special.gammaln(counts + 1) - special.gammaln(counts * shape), stride)


def _log_smaller_tail(rate: Values, shape: Values, x: Values, upper: Array) -> Values:
    """Σ P(j amounts) P(their sum is beyond x scales), over j; with the atom at 0 in a lower tail."""
    mean, alpha = value_of(rate), value_of(shape)
    peak = np.exp((np.log(mean) + alpha * np.log(value_of(x) / alpha)) / (1 + alpha))
    reach = _REACH * np.sqrt(peak)
    counts, stride = _counts(peak - reach - 1, peak + reach + 10, np.sqrt(peak / (1 + alpha)))
    above, below = (np.where(upper == side, x, np.nan) for side in (1, 0))
    tails = np.where(upper > 0, log_pgamma_above(counts * shape, above), log_pgamma(counts * shape, below))
    total = _log_sum(counts * np.log(rate) - special.gammaln(counts + 1) + tails, stride)
    return np.where(upper > 0, total, np.logaddexp(total, 0.0)) - rate
