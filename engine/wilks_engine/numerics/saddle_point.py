"""Special functions arranged so that large counts and near-limits keep their digits."""

import math
from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.tracing import is_traced

HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)
SMALL = 1e-100
"""Takes the place of 0 in a divisor that is squared or multiplied, where `TINY` would underflow."""
_TABULATED = 10_000
_STIRLING = np.array([1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156])
"""B(2j) / (2j (2j − 1)), the coefficients of x^(1 − 2j) in Stirling's series. Seven terms are exact from x = 10."""
_SHIFT = 10
_POWERS = np.arange(1, 2 * len(_STIRLING), 2)
_SERIES = (_STIRLING, -_STIRLING * _POWERS, _STIRLING * _POWERS * (_POWERS + 1))


def stirling_error(x: Values) -> Sequence[Values]:
    """δ(x) = lgamma(x + 1) − (x + ½) log x + x − ½ log 2π, with δ′ and δ″.

    Differences of lgamma, digamma and trigamma cancel for large arguments. Written with δ, which tends to 0, they
    do not.
    """
    if is_traced(x):
        return _stirling(x)
    # Imported here so that reading a formula does not load numba.
    from wilks_engine.compiled.elementwise import interpreted

    return list(interpreted(_stirling, x))


def _stirling(x: Values) -> tuple[Values, Values, Values]:
    small = x < _SHIFT
    high = np.where(small, x + _SHIFT, x)
    top = 1 / high
    square = top * top
    value, slope, second = (reduce(lambda total, term: total * square + term, series[::-1]) for series in _SERIES)
    # Γ(x) = Γ(x + 10) / (x (x + 1) … (x + 9)) carries the series down to small x. The factors pair off, as
    # (x + i) (x + 9 − i) = x (x + 9) + i (9 − i).
    outermost, middle = x * (x + (_SHIFT - 1)), 2 * x + (_SHIFT - 1)
    inverses = [1 / (outermost + i * (_SHIFT - 1 - i)) for i in range(_SHIFT // 2)]
    total, first, gap = sum(inverses), 1 / x, np.log(high / x)
    squares = middle * middle * sum(inverse * inverse for inverse in inverses) - 2 * total
    fourth = np.square(high * high)
    product = math.prod(inverses, start=fourth * fourth * (high * high))
    return (
        value * top + np.where(small, (x - 0.5) * gap + np.log(product) - _SHIFT, 0.0),
        slope * square + np.where(small, gap + 0.5 * (first - top) - middle * total, 0.0),
        second * square * top + np.where(small, top - first + 0.5 * (square - first * first) + squares, 0.0),
    )


def log_ratio(top: Values, bottom: Values, difference: Values) -> Values:
    """log(top / bottom), given top − bottom without cancellation. Accurate for any ratio, near 1 or not."""
    return np.copysign(np.log1p(np.abs(difference) / np.minimum(top, bottom)), difference)


def times_log_ratio(count: Values, top: Values, bottom: Values, difference: Values) -> Values:
    """count × `log_ratio`, where `top` is 0 if the count is, and the result is then 0."""
    # The logarithm is kept finite there, since an infinite one is many times slower to compute.
    seen = count > 0
    return count * np.copysign(np.log1p(np.where(seen, np.abs(difference) / np.minimum(top, bottom), 0.0)), difference)


def poisson_at_own_mean(y: Values) -> Values:
    """log dpois(y, y), the part of a count's log density that holds no parameter."""
    if is_traced(y):
        return _at_own_mean(y)
    places = np.asarray(y).astype(np.intp)
    if not np.count_nonzero((places != y) | (places.view(np.uintp) >= _TABULATED)):
        return np.asarray(_at_own_mean_of_small_counts()[places])
    return _at_own_mean(y)


@cache
def _at_own_mean_of_small_counts() -> Array:
    return np.asarray(_at_own_mean(np.arange(float(_TABULATED))))


def _at_own_mean(y: Values) -> Values:
    positive = np.maximum(y, 1.0)
    return np.where(y > 0, -stirling_error(positive)[0] - 0.5 * np.log(positive) - HALF_LOG_2PI, 0.0)
