"""The continued fraction of the incomplete beta function (DiDonato and Morris, 1992), with derivatives in its shapes.

With x = odds / (1 + odds), one tail of a beta distribution is xᵃ (1 − x)ᵇ / (B(a, b) f): the lower one if
odds × (b + 1) < a + 1, and otherwise the upper. A number with its derivatives is a tuple (value, a, b, aa, ab, bb).
"""

from functools import cache

import numba
import numpy as np

from wilks_engine.compiled.kernels import subroutine

Number = tuple[float, float, float, float, float, float]
_MOST_TERMS = 100_000
"""Enough for shapes up to about 1e12, since near the mean the number grows as their cube root."""


@cache
def log_fraction(part: int) -> np.ufunc:
    """A ufunc of (a, b, odds) for one part of log f, which the interpreter can call. It is quick where odds is NaN."""

    def of_part(a: float, b: float, odds: float) -> float:
        return _log_fraction(a, b, odds)[part]

    of_part.__qualname__ += f"_{part}"
    found: np.ufunc = numba.vectorize(["f8(f8, f8, f8)"], cache=True)(of_part).ufunc  # type: ignore[no-untyped-call]
    return found


@subroutine
def _sum(u: Number, v: Number) -> Number:
    return u[0] + v[0], u[1] + v[1], u[2] + v[2], u[3] + v[3], u[4] + v[4], u[5] + v[5]


@subroutine
def _line(u: Number, slope: float, shift: float) -> Number:
    return slope * u[0] + shift, slope * u[1], slope * u[2], slope * u[3], slope * u[4], slope * u[5]


@subroutine
def _product(u: Number, v: Number) -> Number:
    return (
        u[0] * v[0],
        u[1] * v[0] + u[0] * v[1],
        u[2] * v[0] + u[0] * v[2],
        u[3] * v[0] + 2 * u[1] * v[1] + u[0] * v[3],
        u[4] * v[0] + u[1] * v[2] + u[2] * v[1] + u[0] * v[4],
        u[5] * v[0] + 2 * u[2] * v[2] + u[0] * v[5],
    )


@subroutine
def _function(u: Number, value: float, slope: float, second: float) -> Number:
    return (
        value,
        slope * u[1],
        slope * u[2],
        slope * u[3] + second * u[1] * u[1],
        slope * u[4] + second * u[1] * u[2],
        slope * u[5] + second * u[2] * u[2],
    )


@subroutine
def _inverse(u: Number) -> Number:
    r = 1 / u[0]
    return _function(u, r, -r * r, 2 * r * r * r)


@subroutine
def _shifted_ratio(a: Number, top: float, bottom: float) -> Number:
    """(a + top) / (a + bottom), whose derivatives keep their digits however large a is."""
    r = 1 / (a[0] + bottom)
    return _function(a, (a[0] + top) * r, (bottom - top) * r * r, 2 * (top - bottom) * r * r * r)


@subroutine
def _log_fraction(first: float, second: float, odds: float) -> Number:
    """By Lentz's method. At a whole-number shape the fraction ends, but its derivatives go on."""
    undefined = (np.nan, np.nan, np.nan, np.nan, np.nan, np.nan)
    if not (0 < odds < np.inf and 0 < first < np.inf and 0 < second < np.inf):
        return undefined
    a, b, x, y = (first, 1.0, 0.0, 0.0, 0.0, 0.0), (second, 0.0, 1.0, 0.0, 0.0, 0.0), odds / (1 + odds), 1 / (1 + odds)
    if odds * (second + 1) >= first + 1:
        a, b, x, y = b, a, y, x
    gap, total = _sum(_line(a, y, 1.0), _line(b, -x, 0.0)), _line(_sum(a, b), x, 0.0)
    f = c = _product(_shifted_ratio(a, 0.0, 1.0), gap)
    d, units, settled = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0), (min(first, first**0.5), min(second, second**0.5)), 0
    for m in range(1, _MOST_TERMS):
        shared = _product(_line(b, m * x, -m * m * x), _inverse(_line(a, 1.0, 2.0 * m - 1)))
        top = _product(_product(shared, _shifted_ratio(a, m - 1.0, 2.0 * m - 1)), _line(total, 1.0, (m - 1) * x))
        bottom = _sum(
            _line(shared, 1.0, 1.0 * m), _product(_shifted_ratio(a, 1.0 * m, 2.0 * m + 1), _line(gap, 1.0, m * (1 + y)))
        )
        d, c = _inverse(_sum(bottom, _product(top, d))), _sum(bottom, _product(top, _inverse(c)))
        change = _product(c, d)
        f = _product(f, change)
        if abs(change[0] - 1) < 2e-15:
            settled += 1
            moving = abs(change[1]) * units[0] + abs(change[2]) * units[1]
            if moving + abs(change[3]) * units[0] ** 2 + abs(change[5]) * units[1] ** 2 < 1e-13 or settled > 100:
                return _function(f, np.log(f[0]), 1 / f[0], -1 / (f[0] * f[0]))
    return undefined
