"""The likelihood of a model with random effects."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wilks_engine.arrays import Array, Rows
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.linear_algebra import norms
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.likelihood import Moments, RowWise, Units
from wilks_engine.model.mixed import cholesky_coordinates, variance_starts
from wilks_engine.model.mixed.curvature import natural_factor
from wilks_engine.model.mixed.identifiability import covariance_null_space
from wilks_engine.model.mixed.integrated import Integrated, Memory
from wilks_engine.model.mixed.modes import scaling_of
from wilks_engine.model.mixed.products import times, totals_by
from wilks_engine.model.structure import Structure
from wilks_engine.optimise.minimise import Minimum
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.objective import Objective
from wilks_engine.optimise.recession import UNDETERMINED, Classified, Ordinary
from wilks_engine.tolerances import INVOLVED, TINY
from wilks_schemas.base import IntegrationUsed


@dataclass(frozen=True)
class Marginal(Integrated):
    """A `Likelihood` whose units are clusters of rows that share effects. `model/likelihood.py` has the methods."""

    pooled: IndependentRows
    """The same rows with every effect at 0. Its coefficients are the first of this one's."""
    structure: Structure
    unitless: Array
    """Which columns of Z are on a log or logit scale."""
    given: Array
    """The user's `start` for each SD and correlation, or NaN."""
    by_quadrature: bool
    """Whether a fit is to add nodes until the integral settles."""
    typical: Array | None = None
    """An estimate of `pooled`. Only near one does a curve show the scale of its effects."""

    @property
    def integration(self) -> IntegrationUsed:
        """The method that it uses as it stands."""
        return "exact" if self.integrand.linear is not None else "quadrature" if self.by_quadrature else "laplace"

    @property
    def linear_mean(self) -> Array | None:
        """For a linear mixed model, which coefficients are those of the mean; None for any other."""
        of_mean = self.pooled.structure.enters[0]
        if self.integrand.linear is None or not np.array_equal(self.integrand.linear, of_mean):
            return None
        return np.pad(of_mean, (0, self.space.size - len(of_mean)))

    @property
    def units(self) -> Units:
        sparsity = self.integrand.design.sparsity
        return Units(sparsity.clusters, self.pooled.weights, sparsity.row_clusters)

    @property
    def observed(self) -> Observed:
        return self.pooled.observed

    @property
    def distribution(self) -> Distribution:
        return self.pooled.distribution

    def with_order(self, order: int) -> Self:
        """With so many nodes for each of a group's effects."""
        return replace(self, integrand=replace(self.integrand, order=order), memory=Memory(self.memory.effects))

    def by_order(self, theta: Array, orders: Iterable[int]) -> Iterator[Array]:
        """The values with each number of nodes in turn: at `theta`, and with each variance three SEs larger."""
        (beta, modes), design = self.modes(theta[None]), self.integrand.design
        factor, natural = modes.scaling.factor, natural_factor(design, modes)
        wider = factor @ factor.mT + natural * (3 * np.sqrt(2 / design.group_counts)) @ natural.mT
        further = self.integrand.modes(beta, wider, design.turned(factor, modes.u))
        for order in orders:
            yield np.concatenate([replace(self.integrand, order=order).value(beta, at) for at in (modes, further)])

    def minimum(self, start: Array, free: Array, settings: Settings) -> Minimum:
        """For `minimise`."""
        return cholesky_coordinates.minimum(self, start, free, settings)

    def classified(self, end: Minimum, free: Array, ordinary: Callable[[], Ordinary]) -> Classified:
        """For `classify`. A linear model's mean gets lme4's covariance, (XᵀV⁻¹X)⁻¹, which takes V as known."""
        found = cholesky_coordinates.classified(self, end, free, ordinary)
        if (mean := self.linear_mean) is not None:
            root = np.nan_to_num(found.covariance_root, posinf=0.0, neginf=0.0)
            others = root[:, ~mean] * (found.kinds != UNDETERMINED)[:, ~mean, None]
            others /= np.maximum(norms(others), TINY)[..., None]
            found.covariance_root[:, mean] -= root[:, mean] @ np.linalg.pinv(others, INVOLVED) @ others
        return found

    def loglik_of(self, value: Array) -> Array:
        return self.pooled.loglik_of(value)

    def pointwise(self, theta: Array) -> Array:
        """With each row counted as often as it was seen, and without REML's term."""
        values = np.concatenate([part.integrand.by_cluster(*part.modes(own)) for part, own in self.parts(theta)])
        constants = self.pooled.weighted(self.pooled.density.constant(self.observed) + np.zeros(self.observed.y.shape))
        sparsity = self.integrand.design.sparsity
        return np.asarray(totals_by(sparsity.row_clusters, np.atleast_2d(constants), sparsity.clusters) - values)

    def arguments(self, theta: Array) -> list[Array]:
        return list(
            map(np.concatenate, zip(*(rows.arguments(beta) for rows, beta in self._at_modes(theta)), strict=True))
        )

    def moments(self, theta: Array) -> Moments:
        args, trials = self.arguments(theta), self.observed.trials
        return Moments(self.distribution.mean(args, trials), self.distribution.variance(args, trials))

    def simulate(self, theta: Array, rng: np.random.Generator) -> Observed:
        rows, beta = self.with_effects(theta, rng.standard_normal((len(theta), self.integrand.design.size)))
        return rows.simulate(beta, rng)

    def with_effects(self, theta: Array, u: Array) -> tuple[RowWise, Array]:
        """The likelihood given the effects Λu, and its coefficients."""
        (beta, entries), design, conditional = self.point(theta), self.integrand.design, self.integrand.conditional
        factor = scaling_of(design, self.covariances.entries.matrix(entries)).factor
        shifts = times(design.sparsity.pattern, design.values[None], design.turned(factor, u), len(conditional.shifted))
        return conditional.given(shifts), beta

    def in_range(self, theta: Array) -> Array:
        valid = self.covariances.slack(self.covariances.entries.values(theta)) >= 0
        return np.asarray(valid & self.pooled.in_range(self.fixed_part(theta)))

    def fixed_part(self, theta: Array) -> Array:
        """The coefficients of `pooled`."""
        return theta[..., : self.pooled.space.size]

    def select(self, members: Array) -> Self:
        return self if self.datasets is None else replace(super().select(members), pooled=self.pooled.select(members))

    def take(self, rows: Rows) -> Self:
        changed = self._changed(lambda likelihood: likelihood.take(rows))
        return replace(changed, integrand=replace(changed.integrand, design=self.integrand.design.take(rows)))

    def with_frequencies(self, frequencies: Array | None) -> Self:
        return self._changed(lambda likelihood: likelihood.with_frequencies(frequencies))

    def with_response(self, observed: Observed) -> Self:
        return self._changed(lambda likelihood: likelihood.with_response(observed))

    def starts(self, count: int, rng: np.random.Generator, *, own: bool = False) -> Array:
        beta = self.pooled.starts(count, rng, own=own)
        starts = variance_starts.scattered(self, beta, self._typical(beta), self.unitless, rng)
        if own:
            starts[:, self.space.size - len(self.given) :][:, ~np.isnan(self.given)] = self.given[~np.isnan(self.given)]
        return starts

    def starts_at(self, beta: Array) -> Array:
        """Each of these estimates of the pooled model, with the covariances that suit it."""
        return variance_starts.by_moments(self, beta, self.unitless)

    def starts_from(self, theta: Array, rng: np.random.Generator) -> Array:
        """Each point with each SD at 0 in turn. There a correlation that is held or bounded costs nothing."""
        entries = self.covariances.entries
        sds = entries.places[entries.diagonal & (entries.places >= 0) & (entries.same_block.sum(axis=1) > 1)]
        return self.space.clip(
            (theta[:, None] * (np.arange(theta.shape[1]) != sds[:, None])).reshape(-1, theta.shape[1])
        )

    def guess_linear(self, theta: Array, free: Array) -> Array:
        beta = self.pooled.guess_linear(self.fixed_part(theta), self.fixed_part(free))
        return self.space.clip(np.c_[beta, theta[:, beta.shape[1] :]])

    def in_order(self, theta: Array, like: Array | None = None) -> Array:
        """Its search begins from a pooled fit that is in order."""
        return theta

    def least_squares(self) -> Objective:
        return self

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        of_row, order = self.integrand.design.sparsity.row_clusters, rng.permutation(self.units.count)
        enough = np.searchsorted(np.cumsum(np.bincount(of_row)[order]), size)
        return self.take(np.flatnonzero(np.isin(of_row, order[: enough + 1])))

    def generic_null_space(self, points: Array, free: Array) -> tuple[Array, int]:
        first = self.select(np.zeros(1, int))
        beta, own = self.fixed_part(points), self.fixed_part(free)
        ridge, lost = first.pooled.generic_null_space(beta, own) if own.any() else (own, 0)
        involved, more = covariance_null_space(
            first,
            np.c_[self._typical(beta), points[:1, beta.shape[1] :]],
            free & ~np.isin(range(len(free)), np.flatnonzero(ridge)),
        )
        involved[: len(ridge)] |= ridge
        return involved, lost + more

    def has_pole(self, theta: Array) -> Array:
        return self.pooled.has_pole(self.fixed_part(theta))

    def _typical(self, beta: Array) -> Array:
        return beta[:1] if self.typical is None else self.typical[None]

    def _changed(self, change: Callable[[IndependentRows], IndependentRows]) -> Self:
        pooled, rows = change(self.pooled), self.integrand.conditional.rows
        batches = [len(each) for each in (pooled.observed.y, pooled.weights) if each is not None and each.ndim == 2]
        return replace(
            self,
            pooled=pooled,
            integrand=self.integrand.with_rows(pooled if rows is self.pooled else change(rows)),
            memory=Memory(),
            datasets=np.arange(batches[0]) if batches else None,
        )
