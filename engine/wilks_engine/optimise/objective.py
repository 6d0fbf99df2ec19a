"""What the optimiser needs of a function that it minimises."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.interpreter import RowSum
from wilks_engine.compiled.kernels import kernel
from wilks_engine.optimise.space import Space


class Expansion(NamedTuple):
    """The terms of a second-order Taylor expansion, for each member of a batch."""

    value: Array
    gradient: Array
    curvature: Array

    def void_invalid(self) -> bool:
        """Gives an infinite value to each member with any number undefined. Says whether some had a value before."""
        return _void_invalid(*self)


SCORING, EXACT, SQUARES, FROM_SD = range(4)
"""The sections of a compiled objective. The first two give its expansions, and `ClosedForm` describes the others."""


class ClosedForm(NamedTuple):
    """The coefficients that `Objective.project` solves for, described for the kernel."""

    linear: Array
    """Those in which the objective is quadratic, so that one scoring step finds them."""
    sd: int = -1
    """The one that sets a normal model's SD, if any. The section SQUARES gives the residual sum of squares, and
    FROM_SD turns an SD that stands in this coefficient's place into the coefficient."""
    least_sd: float = 0.0


class Compiled(NamedTuple):
    """An objective that Newton's method can minimise without leaving the kernel."""

    rows: RowSum
    closed_form: ClosedForm


class Objective(Protocol):
    """A function to minimise, on the scale of a negative log-likelihood.

    `theta` is always a batch, (members, coefficients), so that starts, profile points, folds and simulated datasets
    are solved together. Each member may have data of its own.
    """

    @property
    def space(self) -> Space:
        """Where the coefficients may go."""

    @property
    def n(self) -> int:
        """The number of observations, with which the rounding error of a value grows."""

    @property
    def rows(self) -> int:
        """The number of rows that are computed, with which time and memory grow."""

    def value(self, theta: Array) -> Array:
        """One number for each member: +∞ where the function is undefined, and never NaN."""

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        """The value, gradient and curvature: the Hessian for `exact` members, the expected information for others.

        With a `basis`, (members, coefficients, directions), derivatives are along its columns; a diagonal one is given
        as (members, coefficients). It is applied before any product is formed, which keeps digits and range.
        Off the diagonal, the curvature need be right only among each member's `free` coefficients.
        """

    def information_factor(self, theta: Array, basis: Array | None = None) -> Array:
        """R such that RᵀR is the expected information, along any full `basis`, by QR and without forming RᵀR."""

    def compiled(self, *, projected: bool = False) -> Compiled | None:
        """The same function for the kernel, with the closed forms of `project` if asked for; or None if it has none."""

    def rounding(self, theta: Array) -> Array:
        """About how large the rounding error of `value` is. Cancellation among vast terms can make it any size."""

    def project(self, theta: Array, free: Array) -> Array:
        """`theta`, with any `free` coefficients whose optimum given the others has a closed form set to that."""

    def near_constraint(self, theta: Array) -> Array:
        """Whether each member all but touches a constraint that is not a bound, such as a probability of 1."""

    def select(self, members: Array) -> Self:
        """The objective of these members of a batch, in this order."""

    def with_space(self, space: Space) -> Self:
        """The same function on another space."""


def lowest_of(objective: Objective, tries: Array) -> tuple[Array, Array]:
    """For each member the lowest of its `tries`, which are (tries, members, coefficients), and the value there."""
    members = np.arange(tries.shape[1])
    values = objective.select(np.tile(members, len(tries))).value(np.concatenate(tries)).reshape(len(tries), -1)
    return tries[values.argmin(axis=0), members], values.min(axis=0)


def in_basis(expansion: Expansion, basis: Array | None) -> Expansion:
    """Derivatives with respect to the coefficients, turned into those along a basis B: Bᵀg and BᵀHB."""
    value, gradient, curvature = expansion
    if basis is None:
        return expansion
    if basis.ndim == 2:
        return Expansion(value, gradient * basis, curvature * basis[:, :, None] * basis[:, None, :])
    return Expansion(value, (gradient[:, None] @ basis)[:, 0], basis.swapaxes(1, 2) @ curvature @ basis)


@kernel
def _void_invalid(value: Array, gradient: Array, curvature: Array) -> bool:
    had_value = False
    for m in range(len(value)):
        if not np.isfinite(value[m] + gradient[m].sum() + curvature[m].sum()):
            had_value |= np.isfinite(value[m])
            value[m], gradient[m], curvature[m] = np.inf, 0.0, 0.0
    return had_value
