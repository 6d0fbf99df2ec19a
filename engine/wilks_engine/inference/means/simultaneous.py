"""The largest |t| of a family of contrasts, which gives Tukey's and Dunnett's p-values and intervals.

Its tail is that of one t times a factor between 1 and the number of contrasts. That factor is tabulated for a known
variance and then averaged over the variance's error, so a small p-value keeps its digits. SciPy's `studentized_range`
takes some milliseconds for each value, and as 1 − CDF it loses them.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.inference.reference import t_p_values, t_quantile
from wilks_engine.tolerances import TINY

_Z = np.linspace(0, 12, 97)
"""Where the factor is tabulated. Further out it has all but stopped rising."""
_LOG_SDS = np.linspace(-25, 7, 257)
"""Nodes for the log of the estimated SD, in its standard errors. Its left tail is long."""
_MOST_DF = 1e10
_MOST_LOADING = 0.995
_LOADING_STEPS = 40


class Family:
    """Contrasts that are tested together. `tail` is P(max |z| > each of `_Z`)."""

    def __init__(self, count: int, tail: Callable[[], Array]) -> None:
        from scipy.interpolate import CubicSpline

        self._count = count
        self._log_factor = CubicSpline(_Z, np.log(tail() / 2) - special.log_ndtr(-_Z)) if count > 1 else None

    def p_values(self, statistics: Array, df: Array) -> Array:
        """The chance that some contrast has a |t| as large, if all are truly 0."""
        found = t_p_values(statistics, df)
        for rows in blocks_of(len(found), len(_LOG_SDS)) if self._log_factor else ():
            size, own = np.abs(statistics[rows, None]), np.minimum(df[rows, None], _MOST_DF)
            logs = _LOG_SDS / np.sqrt(2 * own) - np.log1p(size**2 / own) / 2
            weights = special.log_ndtr(-(z := size * np.exp(logs))) + own * (logs - np.expm1(2 * logs) / 2)
            weights = special.softmax(weights, axis=1)
            found[rows] *= np.vecdot(weights, np.exp(self._log_factor(np.minimum(z, _Z[-1]))))  # type: ignore[misc]
        return np.asarray(np.minimum(found, 1.0))

    def quantiles(self, level: float, df: Array) -> Array:
        """How many standard errors the intervals reach that all hold at once."""
        from scipy.optimize import brentq

        def solved(df: float) -> float:
            def gap(t: float) -> float:
                return float(np.log(self.p_values(np.array([t]), np.array([df]))[0] / (1 - level)))

            alone, bonferroni = t_quantile(level, df), t_quantile(1 - (1 - level) / self._count, df)
            solvable = self._count > 1 and np.isfinite(bonferroni)
            return float(brentq(gap, 0.9 * alone, 1.1 * bonferroni, xtol=1e-8) if solvable else alone)

        distinct, places = np.unique(df.astype(np.float32), return_inverse=True)
        return np.array(list(map(solved, distinct.tolist())))[places]


@lru_cache(maxsize=64)
def tukey(means: float) -> Family:
    """All pairs of so many means, by the studentised range: R's `ptukey(√2 |t|, means, df)`.

    Where the means' errors differ this is the Tukey–Kramer method, which errs a little on the safe side.
    """

    def tail() -> Array:
        highest = np.arange(-8.0, 18.0, 0.125)
        below = special.log_ndtr(highest)
        beyond = np.exp(special.log_ndtr(highest - np.sqrt(2) * _Z[:, None]) - below)
        density = np.exp((means - 1) * below - highest**2 / 2)
        return np.asarray(-np.expm1(special.xlog1py(means - 1, -beyond)) @ density / density.sum())

    return Family(round(means * (means - 1) / 2), tail)


def dunnett(errors: Array) -> Family:
    """Contrasts with one control, whose covariance is `errors` × its transpose.

    Given the control's error they are independent, if the means are. Otherwise the nearest correlations of that form
    are used (Hsu, 1992).
    """

    def tail() -> Array:
        loadings, counts = np.unique(np.abs(_loadings(errors)).round(6), return_counts=True)
        own = np.sqrt(1 - loadings**2)
        common = np.arange(step := min(own.min(), 0.5) / 4, _Z[-1] + 7, 2 * step)
        inside = np.zeros((len(_Z), len(common)))
        for loading, sd, count in zip(loadings, own, counts, strict=True):
            outside = sum(special.ndtr((side * loading * common - _Z[:, None]) / sd) for side in (1, -1))
            inside += special.xlog1py(count, -np.minimum(outside, 1.0))
        density = np.exp(-(common**2) / 2)
        return np.asarray(-np.expm1(inside) @ density / density.sum())

    return Family(len(errors), tail)


def _loadings(errors: Array) -> Array:
    """The λ for which λᵢλⱼ is nearest to each correlation, by least squares."""
    units = errors / np.linalg.norm(errors, axis=1, keepdims=True)
    loadings = np.full(len(units), np.sqrt(0.5))
    for _ in range(_LOADING_STEPS):
        best = (units @ (loadings @ units) - loadings) / np.maximum(loadings @ loadings - loadings**2, TINY)
        loadings = np.clip((loadings + best) / 2, -_MOST_LOADING, _MOST_LOADING)
    return loadings
