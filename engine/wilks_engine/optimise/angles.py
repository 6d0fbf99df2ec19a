"""An objective with its correlation matrices as angles, which have no constraint.

Each partial correlation is a cosine (Pinheiro and Bates, 1996). A singular matrix is then no wall to stall against.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import qr_factor, square_root
from wilks_engine.optimise.correlations import from_partial, side_of, to_partial
from wilks_engine.optimise.objective import Expansion, Objective, in_basis
from wilks_engine.optimise.space import Space

_INSIDE, _JUST_INSIDE = 1 - 1e-3, 1 - 1e-14
"""A free cosine starts within the first, since at ±1 it has no slope. One that is held is within the second."""
_STEP = 1e-6


@dataclass(frozen=True)
class InAngles:
    """`matrices` lists the places of each one's correlations, ordered so that any held ones are in its first column."""

    objective: Objective
    matrices: tuple[Array, ...]
    space: Space

    @property
    def n(self) -> int:
        return self.objective.n

    @property
    def rows(self) -> int:
        return self.objective.rows

    def angles(self, theta: Array, free: Array) -> Array:
        """The nearest valid point, in this objective's coefficients."""
        found = theta.copy()
        for at in self.matrices:
            edge = np.where(free[:, at], _INSIDE, _JUST_INSIDE)
            found[:, at] = np.arccos(
                np.clip(np.nan_to_num(to_partial(np.clip(theta[:, at], -edge, edge))), -edge, edge)
            )
        return found

    def correlations(self, theta: Array) -> Array:
        """The original's coefficients."""
        found = theta.copy()
        for at in self.matrices:
            found[:, at] = np.clip(_from_angles(theta[:, at]), -1, 1)
        return found

    def value(self, theta: Array) -> Array:
        return self.objective.value(self.correlations(theta))

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        inner = self.objective.derivatives(self.correlations(theta), exact)
        found = in_basis(inner, self._jacobian(theta))
        for at in self.matrices:
            nudged = (theta[:, None, at] + _STEP * np.eye(len(at))).reshape(-1, len(at))
            slopes = np.vecmat(inner.gradient[:, None, at], _slopes(nudged).reshape(len(theta), *[len(at)] * 3))
            second = (slopes - found.gradient[:, None, at]) / _STEP
            second = np.where(exact[:, None, None], (second + second.mT) / 2, np.abs(second) * np.eye(len(at)))
            found.curvature[:, at[:, None], at] += second
        return in_basis(found, basis)

    def information_factor(self, theta: Array, basis: Array | None = None) -> Array:
        return qr_factor([square_root(self.derivatives(theta, np.zeros(len(theta), bool), basis).curvature)])

    def compiled(self, *, projected: bool = False) -> None:
        """The angles are computed in NumPy."""

    def rounding(self, theta: Array) -> Array:
        return self.objective.rounding(self.correlations(theta))

    def project(self, theta: Array, free: Array) -> Array:
        return theta

    def near_constraint(self, theta: Array) -> Array:
        """A matrix that is in angles does not count."""
        inside = self.correlations(theta)
        for at in self.matrices:
            inside[:, at] = 0.0
        return self.objective.near_constraint(inside)

    def select(self, members: Array) -> Self:
        return replace(self, objective=self.objective.select(members))

    def with_space(self, space: Space) -> Self:
        return replace(
            self, objective=self.objective.with_space(replace(self.objective.space, barrier=space.barrier)), space=space
        )

    def _jacobian(self, theta: Array) -> Array:
        found = np.tile(np.eye(theta.shape[1]), (len(theta), 1, 1))
        for at in self.matrices:
            found[:, at[:, None], at] = _slopes(theta[:, at])
        return found


def in_angles(objective: Objective, free: Array) -> Iterator[tuple[Array, InAngles]]:
    """The objective for each set of members that can order their matrices alike.

    A matrix stays as it is where none of its correlations is free, or where those that are held share no row.
    """
    space, orders = objective.space, defaultdict(list)
    for member, own in enumerate(free):
        orders[tuple(_order(at, own) for at in space.whole_matrices())].append(member)
    for order, members in orders.items():
        matrices, lower, upper = tuple(np.array(at) for at in order if at), space.lower.copy(), space.upper.copy()
        for at in matrices:
            lower[at], upper[at] = -np.inf, np.inf
        own_space = replace(space, lower=lower, upper=upper, matrices=())
        yield np.array(members), InAngles(objective.select(np.array(members)), matrices, own_space)


def _order(places: Array, free: Array) -> tuple[int, ...]:
    size = side_of(len(places))
    columns, rows = np.triu_indices(size, 1)
    table = np.zeros((size, size), int)
    table[rows, columns] = table[columns, rows] = places
    for first in range(size) if free[places].any() else ():
        order = np.roll(np.arange(size), -first)
        if free[(ordered := table[order[rows], order[columns]])[columns > 0]].all():
            return tuple(ordered.tolist())
    return ()


def _from_angles(angles: Array) -> Array:
    return from_partial(np.cos(angles), np.sin(angles))


def _slopes(angles: Array) -> Array:
    """By a complex step: (points, correlations, angles)."""
    count = angles.shape[1]
    moved = _from_angles((angles[:, None] + 1e-100j * np.eye(count)).reshape(-1, count))
    return np.asarray(moved.imag.reshape(-1, count, count).mT * 1e100)
