"""The negative log of the integral over the random effects, and its exact gradient in β and Σ.

Laplace's approximation is Σφ + ½|u|² + ½ log |P| at the modes, on the observed Hessian as in TMB. It is exact where φ
is quadratic in the effects. Quadrature and REML each add a term to it. The gradient is found in reverse: first with
respect to each row's η and W, and then through the modes, which move with β and Σ.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.mixed.conditional import Conditional
from wilks_engine.model.mixed.modes import Modes, find_modes, scaling_of
from wilks_engine.model.mixed.precision import Precision, precision_of
from wilks_engine.model.mixed.products import design_sums, sandwich, sums, times
from wilks_engine.model.mixed.quadrature import correction
from wilks_engine.model.mixed.random_design import RandomDesign
from wilks_engine.tolerances import RANK, TINY

_STEP = 1e-4
"""Of the differences for third derivatives, in conditional SDs."""


@dataclass(frozen=True)
class Integrand:
    """A likelihood given its random effects, with the way in which those are to be integrated out."""

    conditional: Conditional
    design: RandomDesign
    linear: Array | None
    """If φ is quadratic in the effects, the coefficients that it is quadratic in too; otherwise None."""
    curved: bool
    """Whether the effects enter through a curve, and not on some link's scale, so that they can have several modes."""
    restricted: bool = False
    """Whether the `linear` coefficients are integrated out as well, which is REML."""
    order: int = 1
    """The nodes for each of a group's effects. One node is Laplace's approximation."""

    def select(self, members: Array) -> "Integrand":
        """That of these members of a batch."""
        return self.with_rows(self.conditional.rows.select(members))

    def with_rows(self, rows: IndependentRows) -> "Integrand":
        """With another response, say, in the same rows."""
        return self if rows is self.conditional.rows else replace(self, conditional=self.conditional.with_rows(rows))

    def modes(self, beta: Array, covariance: Array, near: Array) -> Modes:
        """`near` holds effects to start from."""
        scaling = scaling_of(self.design, covariance)
        return find_modes(self.conditional, self.design, beta, scaling, near if self.linear is None else None)

    def by_cluster(self, beta: Array, modes: Modes) -> Array:
        """Each cluster's value, without REML's term."""
        if self.order == 1:
            return modes.values
        found = correction(self.conditional, self.design, beta, modes, self.order, derivatives=False)
        return _defined(modes.values + found.values)

    def value(self, beta: Array, modes: Modes) -> Array:
        """+∞ where it is undefined."""
        value = self.by_cluster(beta, modes).sum(axis=1)
        return _defined(value + _restriction(self, beta, modes).value if self.restricted else value)


class FirstOrder(NamedTuple):
    """The value and the gradient of an integral."""

    value: Array
    by_beta: Array
    remainder: Array
    """The part of that which is not the gradient of Σφ + ½|u|²."""
    by_covariance: Array
    """Symmetric G, such that the value changes by tr(G dΣ)."""
    mixed: Array
    """Each row's second derivatives: (shifted parameters, blocks, members, rows)."""


def first_order(integrand: Integrand, beta: Array, modes: Modes) -> FirstOrder:
    """At modes that were found for `beta`."""
    conditional, design, z, precision = integrand.conditional, integrand.design, modes.z, modes.precision
    pattern, shifted, u = precision.pattern, list(conditional.shifted), modes.u + modes.remaining
    count, members = len(shifted), len(beta)
    variances, traces = sandwich(pattern, z, precision.inverse(), modes.weights)
    value, by_weights, in_u = modes.values.sum(axis=1), variances / 2, traces / 2
    added = None
    if integrand.order > 1:
        added = correction(conditional, design, beta, modes, integrand.order, derivatives=True)
        value, by_weights = value + added.values.sum(axis=1), by_weights + added.by_weights
    if integrand.restricted:
        restriction = _restriction(integrand, beta, modes)
        value, in_u = value + restriction.value, in_u + restriction.in_u
        by_weights = by_weights + restriction.by_weights
        variances = 2 * by_weights
    # A quadratic's differences are exact at any step.
    share = 1.0 if integrand.linear is not None else _STEP
    steps = share * np.sqrt(variances.reshape(count * count, members, -1)[:: count + 1] + TINY)
    given = np.concatenate([modes.shifts, steps, by_weights.reshape(count * count, members, -1)])
    rows, blocks = conditional.run("third", beta, given)[0], len(conditional.rows.predictor.blocks)
    slopes, adjoint, mixed = (
        rows[:blocks],
        rows[blocks : 2 * blocks],
        rows[2 * blocks :].reshape(count, blocks, members, -1),
    )
    if added:
        adjoint += added.by_predictor - _through(mixed, added.mean_shifts)
    pulled = precision.solve(sums(pattern, z, adjoint[shifted]))
    adjoint -= _through(mixed, times(pattern, z, pulled, count))
    slopes += _through(mixed, times(pattern, z, modes.remaining, count))
    in_u = in_u + design.outer_sums(pulled - u / 2, u)
    by_covariance = modes.scaling.inverse.swapaxes(1, 2) @ (in_u + in_u.swapaxes(1, 2)) @ modes.scaling.inverse / 2
    remainder = conditional.cross(adjoint)
    by_covariance += added.by_covariance if added else 0.0
    return FirstOrder(_defined(value), conditional.cross(slopes) + remainder, remainder, by_covariance, mixed)


class Profiled(NamedTuple):
    """The curvature in β of Σφ + ½|u|², as u follows it: XᵀWX − XᵀWZ P⁻¹ ZᵀWX. If φ is normal, that is XᵀV⁻¹X."""

    curvature: Array
    responses: Array
    """−du/dβ: (members, coefficients, effects)."""
    weights: Array
    precision: Precision


def profiled(integrand: Integrand, beta: Array, modes: Modes, *, observed: bool) -> Profiled:
    """From the second derivatives if `observed`, and otherwise from the expected information."""
    conditional, sparsity, (members, size) = integrand.conditional, integrand.design.sparsity, beta.shape
    mixed, curvature = conditional.run("hessian" if observed else "information", beta, modes.shifts)
    mixed = mixed.reshape(len(conditional.shifted), -1, members, modes.z.shape[2])
    weights, precision = modes.weights, modes.precision
    if not observed and integrand.linear is None:
        weights = np.ascontiguousarray(mixed[:, list(conditional.shifted)])
        if not np.all(np.abs(weights - modes.weights) <= RANK * np.abs(weights)):
            precision = precision_of(sparsity, modes.z, weights)
    crossed = design_sums(sparsity.pattern, modes.z, mixed, conditional.rows.predictor.designs, size)
    responses = precision.solve(crossed) if size else crossed
    return Profiled(
        curvature.reshape(members, size, size) - crossed @ responses.swapaxes(1, 2), responses, weights, precision
    )


class _Restriction(NamedTuple):
    value: Array
    by_weights: Array
    in_u: Array


def _restriction(integrand: Integrand, beta: Array, modes: Modes) -> _Restriction:
    """REML's term ½ log |XᵀV⁻¹X / 2π|, with its derivatives in each row's W and in Λ⁻¹ΣΛ⁻ᵀ."""
    assert integrand.linear is not None
    conditional, design, linear = integrand.conditional, integrand.design, np.flatnonzero(integrand.linear)
    curvature, responses, *_ = profiled(integrand, beta, modes, observed=False)
    curvature = curvature[:, linear[:, None], linear]
    scale = np.sqrt(curvature.diagonal(axis1=1, axis2=2))
    sizes, vectors = np.linalg.eigh(
        np.nan_to_num(curvature / scale[:, None] / scale[..., None], posinf=0.0, neginf=0.0)
    )
    value = np.log(scale * np.sqrt(sizes / (2 * np.pi))).sum(axis=1)
    if conditional.whitening is not None:
        value += np.log(np.abs(conditional.whitening.diagonal()[linear])).sum()
    by_weights, in_u = np.zeros(modes.weights.shape), np.zeros(modes.scaling.factor.shape)
    for column in (vectors / scale[..., None] / np.sqrt(sizes)[:, None]).transpose(2, 0, 1):
        direction = np.zeros(beta.shape)
        direction[:, linear] = column
        moved = np.vecmat(direction, responses)
        left = conditional.shifted_predictors(direction) - times(
            modes.precision.pattern, modes.z, moved, len(modes.shifts)
        )
        by_weights += left[:, None] * left / 2
        in_u -= design.outer_sums(moved, moved) / 2
    return _Restriction(value, by_weights, in_u)


def _through(mixed: Array, shifts: Array) -> Array:
    """How each row's slopes change with these shifts."""
    return np.asarray(mixed[0] * shifts[0] if len(shifts) == 1 else np.einsum("abmr,amr->bmr", mixed, shifts))


def _defined(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.inf)
