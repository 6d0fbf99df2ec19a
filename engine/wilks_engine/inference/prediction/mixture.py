"""Means, errors and intervals of a weighted mixture of forecasts. One forecast is a mixture too."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.optimize import elementwise

from wilks_engine.arrays import Array
from wilks_engine.effort import OverBudget, metered
from wilks_engine.inference.prediction.forecast import Forecast
from wilks_engine.tolerances import TINY


def summarise(
    forecasts: list[Forecast], weights: Array, level: float, band_effort: float = math.inf
) -> dict[str, Array]:
    """The SE is √Σ w (se² + (mean − average)²). The interval averages tail areas, as Turek and Fletcher's does.

    The limits for a new observation take most of the time. They are NaN if they would take more than `band_effort`.
    """
    means = np.array([part.mean for part in forecasts])
    mean = weights @ means
    se, sd = (
        np.sqrt(weights @ (np.array([getattr(f, name) for f in forecasts]) ** 2 + (means - mean) ** 2))
        for name in ("se", "sd")
    )
    columns = {"mean": mean, "se": se, "sd": sd}

    def of_mean(value: Array, rows: Array) -> Array:
        return np.asarray(weights @ [part.mean_chance(value, rows) for part in forecasts])

    def of_observation(value: Array, rows: Array) -> Array:
        return np.asarray(weights @ [part.chance(value, rows) for part in forecasts])

    # A t with too few degrees of freedom has quantiles but no mean.
    centre = np.where(np.isnan(mean) & ~np.isnan(forecasts[0].sd), forecasts[0].nodes[0].mean(axis=0), mean)
    width = np.where(np.isfinite(sd) & (sd > 0), sd, 1.0 + np.abs(centre))
    chances = {"lower": (1 - level) / 2, "upper": (1 + level) / 2}
    for name, chance in chances.items():
        own = np.array([part.mean_limit(chance) for part in forecasts])
        columns[name] = own.min(axis=0)
        if len(apart := np.flatnonzero(np.isfinite(own).all(axis=0) & (np.ptp(own, axis=0) > 1e-12 * np.abs(own[0])))):
            columns[name][apart] = _root(of_mean, chance, own.min(axis=0)[apart], own.max(axis=0)[apart], apart)
    find = _count_quantile if forecasts[0].distribution.discrete else _quantile
    if any(part.distribution.has_atom for part in forecasts):
        find = _quantile_with_atom
    rows, limits = np.flatnonzero(np.isfinite(centre)), np.full((2, len(mean)), np.nan)
    with suppress(OverBudget), metered(band_effort):
        if len(rows) and band_effort:
            limits[:, rows] = [
                find(of_observation, chance, centre[rows], width[rows], rows) for chance in chances.values()
            ]
    if any(part.group_means is not None for part in forecasts):
        columns["group_lower"], columns["group_upper"] = _group_limits(forecasts, weights, list(chances.values()))
    return columns | {"prediction_lower": limits[0], "prediction_upper": limits[1]}


def _group_limits(forecasts: list[Forecast], weights: Array, chances: list[float]) -> Array:
    """Quantiles of a new group's mean. A model with no groups has only the error of its mean to add."""
    count = max(len(part.group_means) for part in forecasts if part.group_means is not None)
    even = (np.arange(count)[:, None] + 0.5) / count
    means = np.concatenate(
        [part.mean_limit(even) if part.group_means is None else part.group_means for part in forecasts]
    )
    shares, limits = np.repeat(weights / count, count), np.full((len(chances), means.shape[1]), np.nan)
    for row in np.flatnonzero(np.isfinite(means).all(axis=0)):
        order = np.argsort(means[:, row], kind="stable")
        limits[:, row] = np.interp(
            chances, np.cumsum(shares[order]) - shares[order] / 2, means[order, row], np.nan, np.nan
        )
    return limits


Chances = Callable[[Array, Array], Array]


def _root(chances: Chances, chance: float, low: Array, high: Array, rows: Array) -> Array:
    found = elementwise.find_root(
        lambda x, at: chances(x, at.astype(int)) - chance, (low, high), args=(rows,), tolerances={"xrtol": 1e-10}
    )
    # Rounding can leave the root a hair outside the bracket.
    return np.where(
        found.success, found.x, np.where(np.abs(found.f_bracket[0]) < np.abs(found.f_bracket[1]), low, high)
    )


def _bracket(chances: Chances, chance: float, centre: Array, width: Array, rows: Array, whole: bool) -> list[Array]:
    ends = []
    for way in (-1, 1):
        end, reach, going = centre.copy(), 2 * width, np.arange(len(rows))
        while len(going) and np.isfinite(reach).all():
            end[going] = centre[going] + way * reach[going]
            end[going] = np.maximum(np.ceil(end[going]), -1) if whole else end[going]
            below = chances(end[going], rows[going]) < chance
            going, reach = going[below if way > 0 else ~below], 3 * reach
        end[going] = np.nan
        ends.append(end)
    return ends


def _quantile(chances: Chances, chance: float, centre: Array, width: Array, rows: Array) -> Array:
    low, high = _bracket(chances, chance, centre, width, rows, whole=False)
    return _root(chances, chance, low, high, rows)


def _quantile_with_atom(chances: Chances, chance: float, centre: Array, width: Array, rows: Array) -> Array:
    found = np.zeros(len(rows))
    if (rest := (chances(found, rows) < chance) | (chances(found - TINY, rows) >= chance)).any():
        found[rest] = _quantile(chances, chance, centre[rest], width[rest], rows[rest])
    return found


def _count_quantile(chances: Chances, chance: float, centre: Array, width: Array, rows: Array) -> Array:
    """The least count that at least `chance` of observations do not exceed."""
    low, high = _bracket(chances, chance, centre, width, rows, whole=True)
    while len(going := np.flatnonzero(high - low > np.maximum(1, 1e-12 * high))):
        middle = np.floor((low[going] + high[going]) / 2)
        enough = chances(middle, rows[going]) >= chance
        high[going[enough]], low[going[~enough]] = middle[enough], middle[~enough]
    return np.where(np.isnan(low), np.nan, high)
