"""Censors simulated values as the study would have censored them."""

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.observed import EXACT, INTERVAL, LEFT, RIGHT, Observed
from wilks_engine.tolerances import TINY

_MOST_INTERVALS = 200
"""Of the study's, from which a simulated value takes its own."""


def censored(distribution: Distribution, lower: Array, upper: Array, trials: Array | None) -> Observed:
    """The observations lower < Y ≤ upper, or lower = Y = upper, each with a plausible value to stand for it."""
    if np.array_equal(lower, upper):
        return Observed(lower, trials)
    is_open = upper == np.inf
    y = np.where(is_open, lower + distribution.discrete, np.where(lower == -np.inf, upper, lower / 2 + upper / 2))
    y = np.where(y == -TINY, 0.0, y)
    y = np.where(lower == upper, lower, np.ceil(y) if distribution.discrete else y)
    # Being beyond 0, or beyond −∞, may say nothing, and may be no value that a positive distribution has.
    informative = ~is_open | (y > 0)
    least = y[informative].min(initial=np.inf)
    vacuous = is_open & ((y == -np.inf) | ((y <= 0) & (least > 0) & (not distribution.is_mass(0.0))))
    return Observed(np.where(vacuous, least if least < np.inf else 1.0, y), trials, lower, upper)


def censored_alike(distribution: Distribution, y: Array, study: Observed, rng: np.random.Generator) -> Observed:
    """`y` is (members, rows). Where no row is exact and none is an interval, each was inspected just once."""
    assert study.lower is not None and study.upper is not None and study.censoring is not None
    if INTERVAL in study.censoring:
        lower, upper = _borrowed_intervals(y, study.lower, study.upper, rng)
    elif EXACT not in study.censoring:
        when = np.where(study.censoring == RIGHT, study.lower, study.upper)
        lower, upper = np.where(y > when, when, -np.inf), np.where(y > when, np.inf, when)
    else:
        above = _limits(
            np.where(study.censoring == RIGHT, study.lower, distribution.before(study.y)),
            study.censoring == RIGHT,
            y.shape,
            rng,
        )
        below = -_limits(-study.y, study.censoring == LEFT, y.shape, rng)
        right, left = y > above, (y <= below) & (y <= above)
        lower, upper = np.select([right, left], [above, -np.inf], y), np.select([right, left], [np.inf, below], y)
    return censored(distribution, lower, upper, study.trials)


def _limits(recorded: Array, is_limit: Array, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Upper limits of observation, by the conditional bootstrap of Davison and Hinkley.

    A censored row keeps its limit. Any other has one beyond its recorded value, drawn from the Kaplan–Meier estimate
    of the limits' distribution.
    """
    if not is_limit.any():
        return np.full(shape, np.inf)
    cuts, events = np.unique(recorded[is_limit], return_counts=True)
    at_risk = len(recorded) - np.searchsorted(np.sort(recorded), cuts, side="right") + events
    surviving = np.r_[1.0, np.cumprod(1 - events / at_risk)]
    chance = surviving[np.searchsorted(cuts, recorded)] * rng.random(shape)
    return np.where(is_limit, recorded, np.r_[cuts, np.inf][np.searchsorted(-surviving[1:], -chance)])


def _borrowed_intervals(y: Array, lower: Array, upper: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each value takes one of the study's intervals that holds it, on the assumption of coarsening at random.

    An interval is then on offer with the chance (its share of the rows) / P(Y lies in it). What those chances leave
    is that of being seen exactly, if any row was.
    """
    rows, ordered = np.flatnonzero(lower < upper), np.sort(y.ravel())
    ends, counts = np.unique(np.c_[lower[rows], upper[rows]], axis=0, return_counts=True)
    if len(ends) > _MOST_INTERVALS:
        chosen, counts = np.unique(rng.choice(len(ends), _MOST_INTERVALS, p=counts / len(rows)), return_counts=True)
        ends = ends[chosen]
    inside = np.diff(np.searchsorted(ordered, ends, side="right"))[:, 0] / len(ordered)
    chances = counts / counts.sum() * len(rows) / len(lower) / np.maximum(inside, 1 / len(lower))
    # A value in none of them falls between the nearest inspections.
    visits = np.r_[-np.inf, np.unique(ends[np.isfinite(ends)]), np.inf]
    found, values = np.empty((y.size, 2)), y.ravel()
    for block in blocks_of(y.size, len(ends)):
        own = values[block, None]
        offered = np.cumsum(chances * ((ends[:, 0] < own) & (own <= ends[:, 1])), axis=1)
        reach = np.maximum(offered[:, -1:], len(rows) < len(lower)) * rng.random(own.shape)
        taken = (offered <= reach).sum(axis=1)
        cell = visits[np.searchsorted(visits, own).clip(1, len(visits) - 1) - np.array([1, 0])]
        otherwise = own if len(rows) < len(lower) else cell
        found[block] = np.where(taken[:, None] < len(ends), ends[np.minimum(taken, len(ends) - 1)], otherwise)
    return found[:, 0].reshape(y.shape), found[:, 1].reshape(y.shape)
