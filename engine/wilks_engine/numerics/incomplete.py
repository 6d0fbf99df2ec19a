"""The logs of the incomplete beta and gamma functions, which do not underflow, and which take jets."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Values
from wilks_engine.compiled.tracing import is_traced, recordable
from wilks_engine.numerics.jets import Terms, chained, has_jets, value_of
from wilks_engine.numerics.saddle_point import HALF_LOG_2PI, log_ratio, stirling_error

_NEAR_ONE = 1e-3
"""Within this of 1, x has lost digits that 1 − x holds. SciPy's complement is slow, so it is kept for there."""
_UNDERFLOWING = 1e-280
_VAST = 2.0**140
"""A beta with this as one shape is a gamma to every digit."""


@recordable
def log_pbeta(a: Values, b: Values, odds: Values) -> Values:
    """R's `pbeta(x, a, b, log.p = TRUE)` for x = odds / (1 + odds). The upper tail is `log_pbeta(b, a, 1 / odds)`."""
    first, second, ratio = map(value_of, (a, b, odds))
    x, rest = 1 / (1 + 1 / ratio), 1 / (1 + ratio)
    near = rest < _NEAR_ONE
    chance = np.where(
        near,
        special.betaincc(second, first, np.where(near, rest, np.nan)),
        special.betainc(first, second, np.where(near, np.nan, x)),
    )
    return _log_tail(chance, a, b, odds)


@recordable
def log_pgamma(shape: Values, x: Values) -> Values:
    """R's `pgamma(x, shape, log.p = TRUE)`."""
    return _log_tail(special.gammainc(value_of(shape), value_of(x)), shape, _VAST, x / _VAST)


@recordable
def log_pgamma_above(shape: Values, x: Values) -> Values:
    """The same with `lower.tail = FALSE`."""
    return _log_tail(special.gammaincc(value_of(shape), value_of(x)), _VAST, shape, _VAST / x)


def _log_tail(chance: Values, first: Values, second: Values, ratio: Values) -> Values:
    """From SciPy's value. The continued fraction takes over where that underflows, and serves the shapes."""
    (a, b, odds), value = map(value_of, (first, second, ratio)), np.log(chance)
    lost = (chance < _UNDERFLOWING) & (odds > 0)
    if not (has_jets(first, second, ratio) or is_traced(lost) or np.any(lost)):
        return value
    # Imported here so that reading a formula does not load numba.
    from wilks_engine.compiled.beta_fraction import log_fraction

    kernel = _log_kernel(a, b, odds)
    fraction = log_fraction(0)(a, b, np.where(lost, odds, np.nan))
    value = np.where(lost, kernel.value - fraction, value)
    score: list[Values] = [0.0, 0.0]
    hessian: list[list[Values]] = [[0.0], [0.0, 0.0]]
    if shapes := [at for at, shape in enumerate((first, second)) if has_jets(shape)]:
        # The fraction is of the other tail unless `direct`, and this one is 1 minus that.
        direct = odds * (b + 1) < a + 1
        other = np.exp(kernel.value - log_fraction(0)(a, b, np.where(direct, np.nan, odds)) - value)
        factor, own = (
            np.where(direct, 1.0, -other),
            {i: kernel.score[i] - log_fraction(1 + i)(a, b, odds) for i in shapes},
        )
        for i in shapes:
            score[i] = factor * own[i]
            for j in (j for j in shapes if j <= i):
                curvature = kernel.hessian[i][j] - log_fraction(3 + i + j)(a, b, odds)
                hessian[i][j] = factor * (curvature + (1 - factor) * own[i] * own[j])
    # The kernel is the density of log odds.
    slope = np.exp(np.where(lost, fraction, kernel.value - value))
    crossed = [slope * (by_kernel - by_tail) for by_kernel, by_tail in zip(kernel.score, [*score, slope], strict=True)]
    logged = np.log(ratio) if has_jets(ratio) else 0.0
    return chained(Terms(value, [*score, slope], [*hessian, crossed]), [first, second, logged])


def _log_kernel(a: Values, b: Values, odds: Values) -> Terms:
    """log(xᵃ (1 − x)ᵇ / B(a, b)), with its slopes in a, b and log odds, and its curvature in a and b."""
    x, rest, total = 1 / (1 + 1 / odds), 1 / (1 + odds), a + b
    residual = x * b - rest * a
    up, down = log_ratio(x * total, a, residual), log_ratio(rest * total, b, -residual)
    of_a, of_b, of_total = map(stirling_error, (a, b, total))
    value = a * up + b * down + 0.5 * np.log(a * (b / total)) - HALF_LOG_2PI + of_total[0] - of_a[0] - of_b[0]
    by_a, by_b, inverse = b / total / a, a / total / b, 1 / total
    return Terms(
        value,
        [up + 0.5 * by_a + of_total[1] - of_a[1], down + 0.5 * by_b + of_total[1] - of_b[1], -residual],
        [
            [of_total[2] - of_a[2] - by_a * (1 + 0.5 * (1 / a + inverse))],
            [inverse * (1 + 0.5 * inverse) + of_total[2], of_total[2] - of_b[2] - by_b * (1 + 0.5 * (1 / b + inverse))],
        ],
    )
