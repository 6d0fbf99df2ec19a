"""Censored rows, which contribute a tail probability in place of a density."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Density, Distribution, Observed, Terms
from wilks_engine.distributions.special import SMALL
from wilks_engine.distributions.zero_inflated import ZeroInflated

_STEP = 4e-3
"""In units of an argument's scale. It balances rounding against the truncation error of five-point differences."""
_OFFSETS = np.array([-2.0, -1.0, 1.0, 2.0])
_FIRST = np.array([1.0, -8.0, 8.0, -1.0]) / 12
_SECOND = np.array([-1.0, 16.0, 16.0, -1.0]) / 12


class Censored(Density):
    """log P(Y ≥ y) for right-censored rows, log P(Y ≤ y) for left-censored ones, the log density for the rest."""

    traceable = False

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution
        self.arguments = distribution.arguments

    def constant(self, observed: Observed) -> Values:
        return np.where(observed.censoring == 0, self.distribution.constant(observed), 0.0)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return self.distribution.information(observed, args)

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        exact = self.distribution.terms(observed, args, derivatives)
        shape = np.broadcast_shapes(np.shape(exact.value), *map(np.shape, args))
        parts = [np.broadcast_to(part, shape).copy() for part in _flattened(exact)]
        for upper in (True, False):
            rows = np.broadcast_to(observed.censoring == (1 if upper else -1), shape)
            if not rows.any():
                continue
            y, *chosen = (np.broadcast_to(values, shape)[rows] for values in (observed.y, *args))
            trials = None if observed.trials is None else np.broadcast_to(observed.trials, shape)[rows]
            limit = y - (upper and self.distribution.discrete)
            tails = _tail_terms(self.distribution, Observed(limit, trials), chosen, upper, derivatives)
            for part, tail in zip(parts, _flattened(tails), strict=True):
                # At least 0 of something is certain, and a tail that starts below 0 has no formula.
                part[rows] = np.where(limit < 0, 0.0, tail) if self.distribution.discrete else tail
        rest = iter(parts[1:])
        return Terms(parts[0], [next(rest) for _ in exact.score], [[next(rest) for _ in row] for row in exact.hessian])


_censored = cache(Censored)


def density_for(distribution: Distribution, observed: Observed) -> Density:
    """The density of these observations: the distribution itself, unless some are censored."""
    return distribution if observed.censoring is None else _censored(distribution)


def _flattened(terms: Terms) -> list[Values]:
    return [terms.value, *terms.score, *(entry for row in terms.hessian for entry in row)]


def _tail_terms(
    distribution: Distribution, observed: Observed, args: list[Array], upper: bool, derivatives: bool
) -> Terms:
    """A log tail probability, and its derivatives by fourth-order central differences.

    The incomplete gamma and beta functions have no closed-form derivative with respect to their shapes. Steps are a
    small fraction of each argument's natural scale, which leaves an error near 1e-9.
    """
    if isinstance(distribution, ZeroInflated):
        inner, zprob = distribution.split(args)
        base = _tail_terms(distribution.base, observed, inner, upper, derivatives)
        return distribution.mixed(base, zprob, np.array(not upper))
    value = distribution.tail(observed, args, upper)
    if not derivatives:
        return Terms(value)
    weights = distribution.information(observed, args)
    steps = [
        _STEP * np.maximum(np.minimum(weight**-0.5, np.minimum(arg - domain.lower, domain.upper - arg)), SMALL)
        for arg, weight, domain in zip(args, weights, distribution.arguments.values(), strict=False)
    ]

    def along(*moved: int) -> tuple[Array, Array]:
        shifted = list(args)
        for index in moved:
            shifted[index] = args[index] + _OFFSETS[:, None] * steps[index]
        if distribution.has_trials and 0 in moved:
            shifted[-1] = args[-1] - _OFFSETS[:, None] * steps[0]
        changes = np.nan_to_num(distribution.tail(observed, shifted, upper) - value)
        return _FIRST @ changes, _SECOND @ changes

    slopes, seconds = zip(*map(along, range(len(steps))), strict=True)
    hessian = [
        [*((along(i, j)[1] - seconds[i] - seconds[j]) / (2 * step * steps[j]) for j in range(i)), seconds[i] / step**2]
        for i, step in enumerate(steps)
    ]
    return Terms(value, [slope / step for slope, step in zip(slopes, steps, strict=True)], hessian)


def censored_alike(y: Array, observed: Observed, rng: np.random.Generator) -> Observed:
    """Censors simulated values as the study would have: the conditional bootstrap of Davison and Hinkley.

    A censored row keeps its limit. Any other has a limit beyond its recorded value, drawn from the Kaplan–Meier
    estimate of the limits' distribution.
    """
    assert observed.censoring is not None
    sides = np.zeros(y.shape)
    for side in (1.0, -1.0):
        recorded, censored = side * observed.y, observed.censoring == side
        if not censored.any():
            continue
        cuts, events = np.unique(recorded[censored], return_counts=True)
        at_risk = len(recorded) - np.searchsorted(np.sort(recorded), cuts, side="right") + events
        surviving = np.r_[1.0, np.cumprod(1 - events / at_risk)]
        chance = surviving[np.searchsorted(cuts, recorded)] * rng.random(y.shape)
        drawn = np.r_[cuts, np.inf][np.searchsorted(-surviving[1:], -chance)]
        cut = np.where(censored, recorded, drawn)
        beyond = (side * y >= cut) & (sides == 0)
        y, sides = np.where(beyond, side * cut, y), np.where(beyond, side, sides)
    return Observed(y, observed.trials, sides)
