"""What leave-one-out leaves out in turn, a row or a whole group, and the log-likelihood of each under the draws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.sampling import Draws
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.model.mixed.joint import given_effects
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.mixed.products import totals_by


@dataclass(frozen=True)
class LeftOut:
    """Random effects that belong to one group alone are integrated out. Any others are as they were drawn."""

    likelihood: Likelihood
    groups: Array | None
    """Each row's group, from 0; None to leave out rows."""

    @property
    def count(self) -> int:
        """Of the units."""
        return self.likelihood.rows if self.groups is None else int(self.groups.max()) + 1

    @cached_property
    def is_marginal(self) -> bool:
        """Whether the units are independent given the coefficients alone."""
        if (clusters := self.likelihood.units.of_row) is None:
            return True
        if self.groups is None:
            return self.likelihood.units.count == self.count and self.likelihood.units.frequencies is None
        return len(np.unique(clusters * self.count + self.groups)) == self.likelihood.units.count

    def pointwise(self, draws: Draws, units: slice) -> Array:
        """(draws, units)."""
        likelihood, (first, stop, _) = self.likelihood, units.indices(self.count)
        groups = np.arange(likelihood.rows) if self.groups is None else self.groups
        rows = np.flatnonzero((groups >= first) & (groups < stop))
        owners, part = groups[rows] - first, likelihood.take(rows) if self.is_marginal else None
        if part is not None and (clusters := part.units.of_row) is not None:
            of_cluster = np.empty(part.units.count, np.intp)
            of_cluster[clusters] = owners
            return totals_by(of_cluster, part.pointwise(draws.theta), stop - first)
        found, frequencies = np.zeros((len(draws.theta), stop - first)), likelihood.units.frequencies
        for block in likelihood.observed.take(rows).blocks(len(draws.theta)):
            if isinstance(likelihood, Marginal):
                values = given_effects(likelihood, draws.theta, draws.effects, rows[block])
            else:
                values = likelihood.take(rows[block]).pointwise(draws.theta)
            if self.groups is not None and frequencies is not None:
                values = values * frequencies[rows[block]]
            found += totals_by(owners[block], values, stop - first)
        return found

    def frequencies_without(self, unit: int) -> Array:
        """Of the rows, less one sighting of a row, or less a whole group."""
        frequencies = self.likelihood.units.frequencies
        found = np.ones(self.likelihood.rows) if frequencies is None else frequencies.copy()
        if self.groups is None:
            found[unit] -= 1
        return found if self.groups is None else found * (self.groups != unit)
