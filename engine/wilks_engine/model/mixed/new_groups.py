"""The random effects of rows that a model has not seen, in fitted groups or in new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.gauss_hermite import product_rule
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.model.likelihood import Moments, within_domains
from wilks_engine.model.mixed.layout import RandomLayout
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.predictor import Predictor

_NODES = (60, 20, 9, 5, 3)
"""For each direction, in a mean over the effects of 1, 2, 3, 4 and more parameters."""


@dataclass(frozen=True)
class NewGroups:
    """Shifts are by (parameter, members, rows), and their covariances by (members, rows, parameter, parameter)."""

    likelihood: Marginal
    """Of the fitted rows."""
    predictor: Predictor
    """Of the new ones."""
    values: Array
    """The new rows of Z."""
    effects: Array
    """The fitted effect that each of those multiplies, or −1 in a new group."""

    @property
    def is_new(self) -> Array:
        """Whether each row is in a new group of any grouping."""
        return np.asarray((self.effects < 0).any(axis=0))

    def fitted_shifts(self, theta: Array) -> Array:
        """From the conditional modes of the fitted groups."""
        if np.all(self.effects < 0):
            return np.zeros((len(self._owners), len(theta), self.predictor.rows))
        parts = (part.modes(own)[1] for part, own in self.likelihood.parts(theta))
        design = self.likelihood.integrand.design
        effects = np.concatenate([design.turned(modes.scaling.factor, modes.u)[:, self.effects] for modes in parts])
        return np.asarray(self._owners @ (effects * self.values * (self.effects >= 0))).swapaxes(0, 1)

    def fitted_covariance(self, theta: Array) -> Array:
        """What is still unknown of those at one point: ZCZᵀ."""
        count, found = len(self._owners), np.zeros((1, self.predictor.rows, len(self._owners), len(self._owners)))
        if len(known := np.flatnonzero((self.effects >= 0).any(axis=0))):
            modes, design = self.likelihood.modes(theta)[1], self.likelihood.integrand.design
            z = modes.scaling.factor[0].T @ (self.values * (self.effects >= 0))
            for rows in (known[block] for block in blocks_of(len(known), count * design.size)):
                sides = np.zeros((len(rows), count, design.size))
                for owner, effects, values in zip(design.owners, self.effects, z, strict=True):
                    sides[np.arange(len(rows)), owner, effects[rows]] += values[rows]
                found[0, rows] = sides @ modes.precision.solve(sides[None])[0].swapaxes(1, 2)
        return found

    def new_covariance(self, theta: Array) -> Array:
        """That of the effects of new groups: ZΣZᵀ."""
        covariance = self.likelihood.covariances.entries.matrix(self.likelihood.point(theta)[1])
        z = self.values * (self.effects < 0)
        variances = self._owners @ (z * (covariance @ z))
        return np.asarray(variances.swapaxes(1, 2)[..., None] * np.eye(len(self._owners)))

    def arguments(self, theta: Array, shifts: Array) -> list[Array]:
        """The predictor's outputs, with as many members as `theta` or `shifts` has."""
        given = dict(zip(self.likelihood.integrand.conditional.shifted, shifts, strict=True))
        theta = np.broadcast_to(theta, (max(len(theta), shifts.shape[1]), theta.shape[1]))
        return replace(self.predictor, shifts=given).arguments(theta)

    def moments(
        self, distribution: Distribution, theta: Array, shifts: Array, trials: Array | None, *, average: bool
    ) -> Moments:
        """Of the response: over the effects of new groups if `average`, and otherwise with those at 0."""
        sds = np.sqrt(self.new_covariance(theta).diagonal(axis1=2, axis2=3)).transpose(2, 0, 1) * average
        varying = np.flatnonzero(sds.any(axis=(1, 2)))
        orders = [_NODES[min(len(varying), len(_NODES)) - 1]] * len(varying)
        nodes, log_weights = product_rule(*orders or [1])
        totals, centre = np.zeros((2, *shifts.shape[1:])), None
        for part in blocks_of(len(nodes), 8 * shifts[0].size):
            moved = np.repeat(shifts[:, None], len(nodes[part]), axis=1)
            moved[varying] += nodes[part].T[: len(varying), :, None, None] * sds[varying, None]
            args = self.arguments(np.tile(theta, (moved.shape[1], 1)), moved.reshape(len(moved), -1, moved.shape[3]))
            args = within_domains(distribution, args) if len(varying) else args
            means, variances = (
                f(args, trials).reshape(moved.shape[1:]) for f in (distribution.mean, distribution.variance)
            )
            centre = distribution.mean(self.arguments(theta, shifts), trials) if centre is None else centre
            totals += np.tensordot(
                np.exp(log_weights[part]), [means - centre, variances + (means - centre) ** 2], ([0], [1])
            )
        return Moments(centre + totals[0], totals[1] - totals[0] ** 2)

    @cached_property
    def _owners(self) -> Array:
        integrand = self.likelihood.integrand
        return np.asarray(np.arange(len(integrand.conditional.shifted))[:, None] == integrand.design.owners, float)


def new_groups_of(
    likelihood: Marginal, random: Sequence[RandomLayout], predictor: Predictor, data: Evaluator, rows: Array
) -> NewGroups:
    """A row that lacks a grouping column, or has a level that the fit never saw, is in a new group."""
    values = np.concatenate([each.values(data, rows) for each in random])
    found = (each.grouping.find(data, rows) for each in random)
    places = likelihood.integrand.design.sparsity.places
    effects = np.concatenate([np.where(codes < 0, -1, own[:, codes]) for codes, own in zip(found, places, strict=True)])
    return NewGroups(
        likelihood, predictor, np.linalg.solve(likelihood.covariances.entries.whitening.T, values), effects
    )
