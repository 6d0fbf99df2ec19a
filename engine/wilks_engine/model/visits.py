"""The likelihood of repeated visits to sites, whose rows depend on each other through the site's unseen state."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.repeated_visits import BySite, RepeatedVisits, sites_of
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.likelihood import Units, within_domains
from wilks_engine.model.predictor import per_coefficient
from wilks_engine.optimise.objective import Expansion


@dataclass(frozen=True)
class Visits(IndependentRows):
    """Its units are sites. Any weight must be the same for all of a site's rows."""

    @property
    def units(self) -> Units:
        sites = sites_of(self.observed)
        return Units(sites.count, self.weights, sites.of_row)

    def pointwise(self, theta: Array) -> Array:
        shares = self.density.log_term(self.observed, self.predictor.outputs(theta)) + self.density.constant(
            self.observed
        )
        return np.asarray(
            np.fmax(
                sites_of(self.observed).add(
                    np.broadcast_to(
                        shares if self.weights is None else np.where(self.weights > 0, shares * self.weights, 0.0),
                        (len(theta), self.rows),
                    )
                ),
                -np.inf,
            )
        )

    def simulate(self, theta: Array, rng: np.random.Generator) -> Observed:
        args, sites = within_domains(self.distribution, self.arguments(theta)), sites_of(self.observed)
        return Observed(cast(RepeatedVisits, self.distribution).draw_at(sites, args, rng), sites=sites)

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        sites = sites_of(self.observed)
        some = replace(self, observed=Observed(np.arange(self.rows)))
        chosen = np.unique(sites.of_row[IndependentRows.sample(some, size * sites.count // self.rows, rng).observed.y])
        return self.take(np.flatnonzero(np.isin(sites.of_row, chosen)))

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        found = super().derivatives(theta, exact, basis, free)
        if len(at := np.flatnonzero(exact & (found.value < np.inf))):
            own = None if basis is None else basis[at] if basis.ndim == 3 else basis[at, None] * np.eye(basis.shape[1])
            found.curvature[at] += self.select(at).coupled_curvature(theta[at], own)
            found.void_invalid()
        return found

    def coupled_curvature(self, theta: Array, basis: Array | None = None) -> Array:
        """The part of the Hessian that joins different visits to one site."""
        size = theta.shape[1] if basis is None else basis.shape[2]
        total = np.zeros((len(theta), size, size))
        for part in self.parts(len(theta)):
            (outputs, jacobians), sites = part.predictor.jacobians(theta, basis), sites_of(part.observed)
            slopes, curvature = cast(BySite, part.density).with_coupling(part.observed, outputs)[1]
            sums = {j: sites.add(jacobians[j] * per_coefficient(slopes[j])) for j in jacobians.keys() & {0, 1}}
            weights = 1.0 if part.weights is None else sites.first(part.weights)
            for j, left in sums.items():
                for k, right in sums.items():
                    total -= (left * per_coefficient(curvature[max(j, k)][min(j, k)] * weights)) @ right.swapaxes(1, 2)
        return total
