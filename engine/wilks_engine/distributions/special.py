"""Special functions arranged so that large counts and near-limits keep their digits."""

import math

import numpy as np

from wilks_engine.arrays import Array, Values

HALF_LOG_2PI = 0.5 * math.log(2 * math.pi)
TINY = 1e-300

# B(2j) / (2j (2j − 1)), the coefficients of x^(1 − 2j) in Stirling's series. Seven terms are exact from x = 10.
_SERIES = np.array([1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156])
_POWERS = 1.0 - 2 * np.arange(1, 8)
_WITH_DERIVATIVES = np.array([_SERIES, _SERIES * _POWERS, _SERIES * _POWERS * (_POWERS - 1)])
_SHIFT = 10
_STEPS = np.arange(float(_SHIFT))[:, None]


def stirling_error(x: Values, derivatives: bool = False) -> Array:
    """δ(x) = lgamma(x + 1) − (x + ½) log x + x − ½ log 2π; with `derivatives`, δ, δ′ and δ″ along a new first axis.

    Differences of lgamma, digamma and trigamma cancel for large arguments. Written with δ, which tends to 0, they
    do not.
    """
    flat = np.ravel(x)
    small = np.flatnonzero(flat < _SHIFT)
    low = flat[small]
    inverse = 1 / flat
    inverse[small] = 1 / (low + _SHIFT)
    powers = np.empty((len(_SERIES), len(flat)))
    powers[0] = inverse
    square = inverse * inverse
    for term in range(1, len(_SERIES)):
        np.multiply(powers[term - 1], square, out=powers[term])
    errors = _WITH_DERIVATIVES[: 3 if derivatives else 1] @ powers
    if derivatives:
        errors[1] *= inverse
        errors[2] *= square
    if len(low):
        # Γ(x) = Γ(x + 10) / (x (x + 1) … (x + 9)) carries the series down to small x.
        high, steps, top = low + _SHIFT, 1 / (low + _STEPS), inverse[small]
        gap = np.log(high * steps[0])
        errors[0, small] += (low - 0.5) * gap + np.log((steps * high).prod(axis=0)) - _SHIFT
        if derivatives:
            errors[1, small] += gap + 0.5 * (steps[0] - top) - steps.sum(axis=0)
            errors[2, small] += top - steps[0] + 0.5 * (top * top - steps[0] * steps[0]) + (steps * steps).sum(axis=0)
    return np.asarray(errors.reshape((3, *np.shape(x)) if derivatives else np.shape(x)))


def log_ratio(top: Values, bottom: Values, difference: Values) -> Values:
    """log(top / bottom), given top − bottom without cancellation. Accurate for any ratio, near 1 or not."""
    return np.copysign(np.log1p(np.abs(difference) / np.minimum(top, bottom)), difference)


def times(count: Values, logarithm: Values) -> Values:
    """count × logarithm, where a count of 0 gives 0 even if the logarithm is infinite."""
    return np.where(count > 0, count * logarithm, 0.0)


def poisson_at_own_mean(y: Array) -> Array:
    """log dpois(y, y), the part of a count's log density that holds no parameter."""
    positive = np.maximum(y, 1.0)
    return np.where(y > 0, -stirling_error(positive) - 0.5 * np.log(positive) - HALF_LOG_2PI, 0.0)
