"""An objective plus a term in the coefficients: a penalty, or the negative log of a prior."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import qr_factor, square_root
from wilks_engine.optimise.objective import Expansion, Objective, in_basis
from wilks_engine.optimise.space import Space


class Term(Protocol):
    """A function of the coefficients alone. Its methods mean what those of `Objective` do."""

    def value(self, theta: Array) -> Array:
        """One number for each member."""

    def derivatives(self, theta: Array, exact: Array) -> Expansion:
        """For members that are not `exact`, the curvature must be positive semidefinite."""

    def select(self, members: Array) -> Self:
        """The term of these members of a batch."""


@dataclass(frozen=True)
class Penalised:
    """The `Objective` that is the sum of another and a term."""

    objective: Objective
    term: Term

    @property
    def space(self) -> Space:
        return self.objective.space

    @property
    def n(self) -> int:
        return self.objective.n

    @property
    def rows(self) -> int:
        return self.objective.rows

    def value(self, theta: Array) -> Array:
        total = self.objective.value(theta) + self.term.value(theta)
        return np.where(np.isfinite(total), total, np.inf)

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        own = in_basis(self.term.derivatives(theta, exact), basis)
        total = Expansion(*map(np.add, self.objective.derivatives(theta, exact, basis, free), own))
        total.void_invalid()
        return total

    def information_factor(self, theta: Array, basis: Array | None = None) -> Array:
        curvature = self.term.derivatives(theta, np.zeros(len(theta), bool)).curvature
        root = square_root(curvature)
        return qr_factor([self.objective.information_factor(theta, basis), root if basis is None else root @ basis])

    def compiled(self, *, projected: bool = False) -> None:
        """The term is computed in NumPy."""

    def rounding(self, theta: Array) -> Array:
        return self.objective.rounding(theta)

    def project(self, theta: Array, free: Array) -> Array:
        """The term spoils any closed form."""
        return theta

    def near_constraint(self, theta: Array) -> Array:
        return self.objective.near_constraint(theta)

    def select(self, members: Array) -> Self:
        return replace(self, objective=self.objective.select(members), term=self.term.select(members))

    def with_space(self, space: Space) -> Self:
        return replace(self, objective=self.objective.with_space(space))
