"""Tails, moments and draws of a distribution that has no formulas for them, by summing or integrating its density."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values, blocks_of
from wilks_engine.distributions.base import FRACTION, POSITIVE, REAL, Distribution, Domain
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.blockwise import blockwise, distinct_cells
from wilks_engine.numerics.integration import Function, Rule, rule_for
from wilks_engine.numerics.jets import Jet, has_jets, log_total, value_of

_BREADTH = 100
"""About how many nodes of one integral are in hand at a time."""
_RANGES = {REAL: (-1e100, 1e100), POSITIVE: (-700.0, 700.0), FRACTION: (-700.0, 36.0)}
"""Of each link, as far as its inverse can be told from the end of the support."""
_LARGEST_COUNT = 2.0**52


class Integrand(NamedTuple):
    """A density for each of some cells, on the scale of the link that maps its support onto the whole line."""

    distribution: Distribution
    trials: Array
    args: Sequence[Values]

    @property
    def scale(self) -> Domain:
        """Counts stay as they are."""
        if self.distribution.discrete or self.distribution.lowest < 0:
            return REAL
        return FRACTION if self.distribution.highest == 1 else POSITIVE

    def rule(self, lower: Array, upper: Array, instead: Function | None = None) -> Rule:
        """For lower < Y ≤ upper, without any atom. Another function may stand `instead` of the log density."""
        distribution, plain = self.distribution, self._replace(args=list(map(value_of, self.args)))
        peaks = np.broadcast_arrays(lower, *distribution.peaks(plain.args, self.trials))
        landmarks = np.nan_to_num(self.scale.link(np.array(peaks[1:]).reshape(-1, len(lower)).T))
        if distribution.discrete:
            top = np.minimum(self.trials if distribution.has_trials else distribution.highest, _LARGEST_COUNT)
            low, high = np.maximum(np.floor(lower) + 1, distribution.lowest), np.minimum(np.floor(upper), top)
        else:
            ends = (np.clip(end, self.scale.lower, self.scale.upper) for end in (lower, upper))
            low, high = (np.clip(self.scale.link(end), *_RANGES[self.scale]) for end in ends)
        empty = ~(low <= high)

        def function(points: Array, owners: Array) -> Array:
            return np.where(empty[owners, None], -np.inf, (instead or plain.at)(points, owners))

        low = np.nan_to_num(np.minimum(low, _LARGEST_COUNT) if distribution.discrete else low)
        return rule_for(function, low, np.where(empty, low, high), landmarks, whole=distribution.discrete)

    def at(self, points: Array, owners: Array) -> Values:
        """The log density there, as a jet if any argument is one."""
        y = self.scale.inverse(points)
        y = np.where(y == 0, 1e-300, y) if self.distribution.has_atom else y
        args = [Jet(x.value[owners, None], x.first, {}) if isinstance(x, Jet) else x[owners, None] for x in self.args]
        found = self.distribution.log_density(Observed(y, self.trials[owners, None]), args)
        return found if self.scale is REAL else found - np.log(self.scale.link_slope(y))

    def is_cut_short(self, rule: Rule) -> Array:
        """Whether an integral over the whole support still has mass where the numbers end."""
        ends = (-1.0, _LARGEST_COUNT) if self.distribution.discrete else _RANGES[self.scale]
        outermost = (rule.ends[:, :1] <= ends[0]) | (rule.ends[:, 1:] >= ends[1])
        return np.asarray(rule.add(rule.shares * outermost) > 1e-6)

    def log_total(self, rule: Rule) -> Values:
        """With derivatives under the integral sign."""
        terms = self.at(rule.nodes, rule.owners) if has_jets(*self.args) else None
        return log_total(terms, rule.log_totals, rule.shares, rule.add, rule.spread)


def log_integral(
    distribution: Distribution, lower: Values, upper: Values, trials: Values, args: Sequence[Values]
) -> Values:
    """The log of the density's sum or integral over lower < Y ≤ upper. It takes jets."""

    def of_block(low: Array, high: Array, sizes: Array, *own: Values) -> Values:
        integrand = Integrand(distribution, sizes, own)
        return integrand.log_total(integrand.rule(low, high))

    return blockwise(of_block, _BREADTH, lower, upper, _known(trials), *args)


def moment(
    distribution: Distribution, lower: Values, upper: Values, trials: Values, args: Sequence[Values], *, central: bool
) -> Values:
    """The mean over that range, with its first derivatives if given jets; or the variance if `central`.

    Either is NaN where it does not exist. An atom is left out.
    """

    def of_block(low: Array, high: Array, sizes: Array, *own: Values) -> Values:
        rule = (integrand := Integrand(distribution, sizes, own)).rule(low, high)
        mean = rule.mean(y := integrand.scale.inverse(rule.nodes))
        apart = y - rule.spread(mean)
        if central or not has_jets(*own):
            return rule.mean(apart * apart) if central else mean
        scores = integrand.at(rule.nodes, rule.owners).first
        return Jet(
            mean,
            {j: rule.add(np.where(rule.shares > 0, rule.shares * apart * score, 0.0)) for j, score in scores.items()},
            {},
        )

    return blockwise(of_block, _BREADTH, lower, upper, _known(trials), *args)


def draws(
    distribution: Distribution,
    lower: Values,
    upper: Values,
    trials: Values,
    args: Sequence[Array],
    rng: np.random.Generator,
) -> Array:
    """One value from that range for each cell, by inverting the integral."""
    flat, shape, whole = distinct_cells([lower, upper, _known(trials), *args])
    cells = np.broadcast_to(np.arange(len(flat[0])).reshape(shape), whole).ravel()
    order, found = np.argsort(cells, kind="stable"), np.empty(len(cells))
    each = len(cells) // max(len(flat[0]), 1)
    for block in blocks_of(len(flat[0]), 2 * _BREADTH):
        low, high, sizes, *own = (part[block] for part in flat)
        rule = (integrand := Integrand(distribution, sizes, own)).rule(low, high)
        wanted = order[block.start * each : block.stop * each]
        for places in (wanted[part] for part in blocks_of(len(wanted), 40)):
            found[places] = integrand.scale.inverse(
                rule.quantiles(cells[places] - block.start, rng.random(len(places)))
            )
    return (np.rint(found) if distribution.discrete else found).reshape(whole)


def _known(trials: Values) -> Values:
    return 0.0 if trials is None else trials
