"""Censored rows, which contribute the probability of a range in place of a density."""

from collections.abc import Hashable, Sequence

import numpy as np

from wilks_engine.arrays import Values
from wilks_engine.distributions.base import Composed, Density, Distribution
from wilks_engine.distributions.observed import EXACT, INTERVAL, LEFT, RIGHT, Observed
from wilks_engine.distributions.repeated_visits import BySite, RepeatedVisits


class Censored(Composed):
    """log P(lower < Y ≤ upper) for a censored row, and the log density for an exact one."""

    def __init__(self, distribution: Distribution, kinds: frozenset[int]) -> None:
        """Only the `kinds` of censoring that occur are computed."""
        self.distribution, self.kinds, self.arguments = distribution, kinds, distribution.arguments
        self.traceable = distribution.traceable and distribution.tails_traceable

    def parts(self) -> tuple[Hashable, ...]:
        return self.distribution, self.kinds

    def constant(self, observed: Observed) -> Values:
        return np.where(observed.lower == observed.upper, self.distribution.constant(observed), 0.0)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return self.distribution.information(observed, args)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        distribution, trials = self.distribution, observed.trials
        lower: Values = observed.lower
        upper: Values = observed.upper
        found = distribution.log_term(observed, args) if EXACT in self.kinds else 0.0
        if INTERVAL in self.kinds:
            rows = lower < upper
            lower, upper = (np.where(rows, end, np.nan) for end in (lower, upper))
            return np.where(rows, distribution.log_between(lower, upper, trials, args), found)
        if RIGHT in self.kinds:
            rows = upper == np.inf
            found = np.where(rows, distribution.log_tail(np.where(rows, lower, np.nan), trials, args, True), found)
        if LEFT in self.kinds:
            rows = (lower == -np.inf) & (upper < np.inf)
            found = np.where(rows, distribution.log_tail(np.where(rows, upper, np.nan), trials, args, False), found)
        return found


def density_for(distribution: Distribution, observed: Observed) -> Density:
    """The density of these observations: the distribution itself, unless some are censored or share a site."""
    if isinstance(distribution, RepeatedVisits) and observed.sites:
        return BySite(distribution)
    if observed.censoring is None:
        return distribution
    return Censored(distribution, frozenset(np.unique(observed.censoring).tolist()))
