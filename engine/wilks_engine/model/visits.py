"""The likelihood of repeated visits to sites, whose rows depend on each other through the site's unseen state."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.repeated_visits import BySite, RepeatedVisits, sites_of
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.likelihood import Units, within_domains
from wilks_engine.model.predictor import per_coefficient
from wilks_engine.numerics.jets import Terms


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

    def parts(self, members: int, directions: int | None = None) -> Iterator[Self]:
        """Its Hessian always needs the whole Jacobian."""
        return super().parts(members, directions or None)

    def coupled_curvature(self, theta: Array, basis: Array | None = None) -> Array:
        """The part of the Hessian that joins different visits to one site."""
        return np.asarray(sum(part._coupled(theta, basis)[2] for part in self.parts(len(theta))))

    def _terms(self, theta: Array, exact: Array | None) -> tuple[Array, Array | None]:
        if exact is None or not exact.any():
            return super()._terms(theta, exact)
        units = self.predictor.in_units(theta)[1]
        outputs, terms, coupled = self._coupled(
            theta, None if units is None else units[:, None] * np.eye(theta.shape[1])
        )
        return self._stacked(terms, outputs, len(theta)), np.where(exact[:, None, None], coupled, 0.0)

    def _along(self, theta: Array, exact: bool, basis: Array, absorbing: bool) -> Array:
        return np.asarray(
            super()._along(theta, exact, basis, absorbing) + (self._coupled(theta, basis)[2] if exact else 0.0)
        )

    def _coupled(self, theta: Array, basis: Array | None) -> tuple[list[Values], Terms, Array]:
        (outputs, jacobians), sites = self.predictor.jacobians(theta, basis), sites_of(self.observed)
        terms, (slopes, curvature) = cast(BySite, self.density).with_coupling(self.observed, outputs)
        size, weights = (
            theta.shape[1] if basis is None else basis.shape[2],
            1.0 if self.weights is None else sites.first(self.weights),
        )
        # The state's argument is the same on all of a site's visits.
        sums = {0: sites.first(jacobians[0])} if 0 in jacobians else {}
        sums |= {1: sites.add(jacobians[1] * per_coefficient(slopes[1]))} if 1 in jacobians else {}
        total = np.zeros((len(theta), size, size))
        for j, left in sums.items():
            pulled = sum(
                right * per_coefficient(curvature[max(j, k)][min(j, k)] * weights) for k, right in sums.items()
            )
            total -= left @ np.swapaxes(pulled, 1, 2)
        return outputs, terms, total
