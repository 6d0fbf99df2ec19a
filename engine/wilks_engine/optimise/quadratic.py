"""The quadratic model of an objective at a point, on which Newton's steps and standard errors both rest."""

import sys
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined, kernel
from wilks_engine.optimise.conjugate import (
    ALONE,
    MIXED,
    Axes,
    Scratch,
    add_moves,
    diagonalise,
    member_axes,
    scratch_for,
)
from wilks_engine.optimise.objective import Expansion, Objective
from wilks_engine.optimise.space import is_active, units_of
from wilks_engine.tolerances import ACCURATE, EPSILON, LEAST_CURVATURE, TINY


class Quadratic(NamedTuple):
    """f(θ + A z) ≈ value + slopesᵀz + ½ Σ curvatures z², where the columns of A are the `axes`, for each member."""

    theta: Array
    value: Array
    gradient: Array
    root_diagonal: Array
    """√|H| of each coefficient: 1 over its standard error if the others were known."""
    noise: Array
    """What rounding the coefficients amounts to, in standard errors. The value is uncertain by about as much."""
    axes: Axes
    """Conjugate with respect to H."""
    exact: Array
    """Whether H is the Hessian, and not the expected information."""

    @classmethod
    def blank(cls, members: int, size: int) -> "Quadratic":
        """Room for kernels to fill."""
        theta, gradient, root, slopes, curvatures = np.empty((5, members, size))
        value, noise, vectors = np.zeros(members), np.empty(members), np.empty((members, size, size))
        axes = Axes(np.empty((members, size), np.int8), vectors, slopes, curvatures)
        return cls(theta, value, gradient, root, noise, axes, np.empty(members, bool))

    def decrement(self) -> Array:
        """The Newton decrement gᵀH⁻¹g, which is twice the gain that a step promises."""
        return np.asarray((self.axes.slopes**2 / self._sizes()).sum(axis=1))

    def step(self) -> Array:
        """−H⁻¹g, with any negative curvature made positive."""
        return _steps(self.axes)

    def covariance_root(self) -> Array:
        """S such that SSᵀ = H⁻¹. It has a row and a column of zeros for each coefficient that is held."""
        return _written_out(self.axes, self._sizes() ** -0.5).swapaxes(1, 2)

    def least_curvature(self) -> Array:
        """Of the scaled H, and at most 1."""
        return np.asarray(np.ascontiguousarray(self.axes.curvatures.T).min(axis=0, initial=1.0))

    def is_accurate(self, free: Array) -> Array:
        """Whether H is so far from singular, in all the `free` coefficients, that forming it lost few digits."""
        return np.asarray((self.least_curvature() > ACCURATE) & np.all(~free | (self.root_diagonal**2 > TINY), axis=1))

    def _sizes(self) -> Array:
        return np.asarray(np.maximum(np.abs(self.axes.curvatures), LEAST_CURVATURE))


def expanded_model(
    objective: Objective, theta: Array, free: Array, exact: Array, spectral: Array, whitening: Array | None = None
) -> Quadratic:
    """From the objective's `derivatives`, in the `free` coefficients that no bound holds, each on its own scale.

    H is formed in any `whitening` basis. For `spectral` members the axes are eigenvectors, which damped steps want.
    """
    model, units = Quadratic.blank(*theta.shape), units_of(theta)
    model.theta[:], model.exact[:] = theta, exact
    expansion = objective.derivatives(theta, exact if whitening is None else exact & False, units, free)
    model.value[:], model.gradient[:], curvature = expansion
    movable, log_terms, basis, slopes = np.array(free, order="C"), np.empty(theta.shape), units, model.gradient
    _scale_all(
        model, np.ones(theta.shape) if units is None else units, curvature, objective.space.box, movable, log_terms
    )
    if whitening is not None:
        basis, logged = whitening, log_terms.any(axis=0)
        refined, slopes, curvature = objective.derivatives(theta, exact, basis)
        model.value[:], movable = np.maximum(model.value, refined), np.ascontiguousarray(basis.any(axis=1))
        in_units = (basis if units is None else basis / units[..., None])[:, logged]
        curvature += in_units.swapaxes(1, 2) @ (log_terms[:, logged, None] * in_units)
        log_terms[:] = 0.0
    _diagonalise_all(model, curvature, log_terms, slopes, movable, float(objective.n), np.array(spectral))
    if basis is not None:
        rows = _written_out(model.axes, np.ones(theta.shape))
        model.axes.vectors[:] = rows * basis[:, None] if whitening is None else rows @ basis.swapaxes(1, 2)
        model.axes.kinds[model.axes.kinds == ALONE] = MIXED
    if units is not None:
        model.gradient[:], model.root_diagonal[:] = model.gradient / units, model.root_diagonal / units
        # A coefficient that has begun to underflow has lost digits, as surely as one that has overflowed.
        model.value[np.any(free & (theta != 0) & (np.abs(theta) < sys.float_info.min), axis=1)] = np.inf
    return model


def given_model(expansion: Expansion, free: Array) -> Quadratic:
    """The model with these very derivatives, in each member's `free` coefficients, around 0."""
    model, zeros = Quadratic.blank(*free.shape), np.zeros(free.shape)
    model.theta[:], model.noise[:], model.exact[:] = 0.0, 0.0, False
    model.value[:], model.gradient[:], curvature = expansion
    model.root_diagonal[:] = np.sqrt(np.abs(curvature.diagonal(axis1=1, axis2=2)))
    _diagonalise_all(model, curvature, zeros, model.gradient, np.array(free, order="C"), np.inf, model.exact)
    return model


@inlined
def scale_member(
    model: Quadratic, m: int, units: Array, lower: Array, box: Array, movable: Array, log_terms: Array
) -> None:
    """Sets one member's √|H| and noise, and takes those that a bound holds out of `movable`.

    `log_terms` becomes the g / θ that the chain rule adds to the Hessian's diagonal on the log scale.
    """
    theta, gradient, root, noise = model.theta[m], model.gradient[m], model.root_diagonal[m], 0.0
    for j in range(len(theta)):
        movable[j] &= not is_active(theta[j], gradient[j], box[0, j], box[1, j])
        root[j], size = np.sqrt(abs(lower[j, j])), theta[j] / units[j]
        noise += (size * root[j]) ** 2 if movable[j] else 0.0
        log_terms[j] = gradient[j] / size if model.exact[m] and box[2, j] > 0 and size != 0 else 0.0
    model.noise[m] = 4 * EPSILON * np.sqrt(noise)


@inlined
def diagonalise_member(
    model: Quadratic,
    m: int,
    derivatives: tuple[Array, Array, Array],
    movable: Array,
    n: float,
    spectral: bool,
    scratch: Scratch,
) -> bool:
    """Sets one member's axes from its curvature, what its diagonal gains, and its gradient. False if undefined."""
    lower, added, gradient = derivatives
    found = member_axes(model.axes, m)
    return diagonalise(lower, added, gradient, movable, n + abs(model.value[m]), spectral, scratch, found)


@inlined
def _add_step(axes: Axes, m: int, moves: Array, step: Array) -> None:
    for j in range(len(moves)):
        moves[j] = -axes.slopes[m, j] / max(abs(axes.curvatures[m, j]), LEAST_CURVATURE)
    add_moves(member_axes(axes, m), moves, step)


@kernel
def _steps(axes: Axes) -> Array:
    steps, moves = np.zeros(axes.slopes.shape), np.empty(axes.slopes.shape[1])
    for m in range(len(steps)):
        _add_step(axes, m, moves, steps[m])
    return steps


@kernel
def _written_out(axes: Axes, lengths: Array) -> Array:
    """Each axis times its length, as a full row."""
    rows: Array = np.zeros(axes.vectors.shape)
    for m in range(len(rows)):
        for j in range(rows.shape[1]):
            for k in range(rows.shape[1] if axes.kinds[m, j] == MIXED else 0):
                rows[m, j, k] = axes.vectors[m, j, k] * lengths[m, j]
            if axes.kinds[m, j] == ALONE:
                rows[m, j, j] = axes.vectors[m, j, j] * lengths[m, j]
    return rows


@kernel
def _scale_all(model: Quadratic, units: Array, curvature: Array, box: Array, movable: Array, log_terms: Array) -> None:
    for m in range(len(units)):
        scale_member(model, m, units[m], curvature[m], box, movable[m], log_terms[m])


@kernel
def _diagonalise_all(
    model: Quadratic, curvature: Array, added: Array, gradient: Array, movable: Array, n: float, spectral: Array
) -> None:
    scratch = scratch_for(gradient.shape[1])
    for m in range(len(gradient)):
        if not diagonalise_member(model, m, (curvature[m], added[m], gradient[m]), movable[m], n, spectral[m], scratch):
            model.value[m] = np.inf
