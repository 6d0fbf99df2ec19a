"""Second derivatives of the integral, in x = (β, the entries of Σ): a quick stand-in, and the Hessian."""

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.model.mixed.covariances import Entries
from wilks_engine.model.mixed.integral import FirstOrder, Integrand, first_order, profiled
from wilks_engine.model.mixed.modes import Modes
from wilks_engine.model.mixed.products import sums
from wilks_engine.model.mixed.random_design import RandomDesign
from wilks_engine.tolerances import LEAST_CURVATURE, RANK, TINY

_STEP = 1e-4
"""Of a difference in β, in standard errors; and ten times that of one in Σ, as a share of its scale."""
_LONGEST = 1e-3
"""The most that such a step changes a linear predictor, as a share of its size. Under separation an SE is vast."""
_MOST_DISPERSIONS = 10
"""So many coefficients of a normal model's SD take part in the average information."""


def gradient_of(first: FirstOrder, entries: Entries) -> Array:
    """With respect to x."""
    by_entry = first.by_covariance[:, entries.rows, entries.columns] * entries.multiplicity
    return np.concatenate([first.by_beta, by_entry], axis=1)


def covariance_variates(design: RandomDesign, entries: Entries, scores: Array) -> Array:
    """Z dΣ a for a unit change in each entry of Σ, from effects a: (entries, members, rows)."""
    own = scores[:, design.sparsity.pattern.effects].swapaxes(0, 1)
    z, rows, columns = design.values[:, None], entries.rows, entries.columns
    return np.asarray((z[rows] * own[columns] + z[columns] * own[rows]) * (entries.multiplicity[:, None, None] / 2))


def covariance_products(design: RandomDesign, entries: Entries, probes: Array) -> Array:
    """Z dΣ Zᵀ × the probes of its own parameter, for a unit of each entry: (entries, vectors, rows)."""
    return covariance_variates(design, entries, sums(design.sparsity.pattern, design.values[None], probes))


def information(
    integrand: Integrand, entries: Entries, beta: Array, modes: Modes, first: FirstOrder, *, observed: bool
) -> Array:
    """The `profiled` curvature for β, and the average information for Σ (Gilmour, Thompson and Cullis, 1995).

    That is ½ (dV V⁻¹r)ᵀ V⁻¹ (dV V⁻¹r), which needs one solve for each entry. A normal model's SD is part of V too.
    """
    design, (members, size) = integrand.design, beta.shape
    fixed, _, weights, precision = profiled(integrand, beta, modes, observed=observed)
    scores = design.turned(modes.scaling.inverse.swapaxes(1, 2), modes.u + modes.remaining)
    variates, owners = covariance_variates(design, entries, scores), design.owners[entries.rows]
    places = size + np.arange(len(owners))
    if integrand.linear is not None and len(weights) == 1:
        dispersions, extra = _dispersion_variates(integrand, first.mixed[0] / (weights[0] + TINY))
        variates, places = np.concatenate([variates, *extra]), np.array([*places, *dispersions])
        owners = np.zeros(len(places), int)
    weighted = weights[:, owners] * variates
    crossed = sums(precision.pattern, modes.z, weighted.reshape(len(weights), -1, variates.shape[2]))
    crossed = crossed.reshape(len(owners), members, -1).swapaxes(0, 1)
    average = -crossed @ precision.solve(crossed).swapaxes(1, 2)
    for owner, own in enumerate(weighted):
        average += (owners == owner)[:, None] * (variates.swapaxes(0, 1) @ own.transpose(1, 2, 0))
    found = np.zeros((members, size + len(entries.rows), size + len(entries.rows)))
    found[:, :size, :size] = fixed
    found[:, places[:, None], places] = average / 2
    return found


def _dispersion_variates(integrand: Integrand, by_block: Array) -> tuple[list[int], list[Array]]:
    """The coefficients that enter a normal model's SD alone, with their variates."""
    rows, places, variates = integrand.conditional.rows, list[int](), []
    of_mean, of_sd = rows.structure.enters
    if np.count_nonzero(of_sd) <= _MOST_DISPERSIONS and not np.any(of_mean & of_sd):
        for (columns, design), values in zip(rows.predictor.blocks, by_block, strict=True):
            if of_sd[columns].any():
                places += range(columns.start, columns.stop)
                variates.append(values[None] if design is None else design.to_array()[:, None] * values)
    return places, variates


def hessian(
    integrand: Integrand, entries: Entries, beta: Array, covariance: Array, modes: Modes, first: FirstOrder
) -> tuple[Array, Array]:
    """The Hessian, and a matrix that turns a change in x into numbers of the steps that it was found with.

    The curvature of Σφ + ½|u|² in β is exact. The rest would take fourth derivatives of the density, and comes from
    differences of the exact gradient, along directions in which it is well conditioned.
    """
    (members, size), count = beta.shape, len(entries.rows)
    found, steps, metric = np.zeros((3, members, size + count, size + count))
    found[:, :size, :size] = profiled(integrand, beta, modes, observed=True).curvature
    linear = np.zeros(size, bool) if integrand.linear is None else integrand.linear
    sensitivity, curved = _sensitivities(integrand, beta), np.flatnonzero(~linear)
    for some in filter(len, (np.flatnonzero(linear), curved)):
        block = (slice(None), some[:, None], some)
        steps[block], metric[block], lengths = _beta_steps(found[block], sensitivity[:, some])
    steps[:, size:, size:] = _covariance_steps(integrand.design, entries, modes) * (_STEP / 10)
    metric[:, size:, size:] = np.linalg.inv(steps[:, size:, size:])
    taken = np.r_[curved, size + np.flatnonzero(entries.moving)]
    changes = np.zeros(steps.shape)
    near, base = integrand.design.turned(modes.scaling.factor, modes.u), gradient_of(first, entries)
    of_member, along = np.repeat(np.arange(members), len(taken)), np.tile(taken, members)
    for part in blocks_of(len(along), cells_of(integrand)):
        at, column = of_member[part], along[part]
        own, moves = integrand.select(at), steps[at, :, column]
        moved = beta[at] + moves[:, :size]
        there = first_order(own, moved, own.modes(moved, covariance[at] + entries.matrix(moves[:, size:]), near[at]))
        change = gradient_of(there, entries) - base[at]
        change[column < size, :size] = (there.remainder - first.remainder[at])[column < size]
        changes[at, :, column] = np.where(there.value[:, None] < np.inf, change, 0.0)
    by_covariance = changes[:, :, size:] @ metric[:, size:, size:]
    found[:, :, size:] = by_covariance
    found[:, size:, :size] = by_covariance[:, :size].swapaxes(1, 2)
    found[:, size:, size:] = (by_covariance[:, size:] + by_covariance[:, size:].swapaxes(1, 2)) / 2
    if len(curved):
        block = (slice(None), curved[:, None], curved)
        # Of the two estimates of each entry, that from the longer step has less rounding error.
        shares = lengths[:, None] ** 2 / (lengths[:, None] ** 2 + lengths[..., None] ** 2)
        half = metric[block].swapaxes(1, 2) @ (steps[block].swapaxes(1, 2) @ changes[block] * shares) @ metric[block]
        found[block] += half + half.swapaxes(1, 2)
    return found, metric


def cells_of(integrand: Integrand) -> int:
    """About how many numbers the work on one member holds, in the units of `blocks_of`."""
    design = integrand.design
    return int(2 * design.values.size + design.sparsity.pattern.dense_starts[-1])


def _sensitivities(integrand: Integrand, beta: Array) -> Array:
    """The most that a unit of each coefficient changes its linear predictor, as a share of that one's size."""
    rows, found = integrand.conditional.rows, np.empty(beta.shape)
    for columns, design in rows.predictor.blocks:
        if design is None:
            keeps_sign = rows.space.on_log_scale(beta)[:, columns]
            found[:, columns] = 1 / np.maximum(np.abs(beta[:, columns]), ~keeps_sign)
        elif design.size:
            reach = np.abs(design.extremes).max(axis=0)
            found[:, columns] = reach / np.maximum(np.abs(beta[:, columns] * reach).max(axis=1, keepdims=True), 1.0)
    return found


def _beta_steps(curvature: Array, sensitivity: Array) -> tuple[Array, Array, Array]:
    """Conjugate steps as columns; the inverse of that matrix; and their lengths in standard errors."""
    curvature = np.where(np.isfinite(curvature), curvature, 0.0)
    scale = np.sqrt(np.maximum(np.abs(curvature.diagonal(axis1=1, axis2=2)), RANK**4 * sensitivity**2 + TINY))[
        ..., None
    ]
    sizes, vectors = np.linalg.eigh(np.nan_to_num(curvature / scale / scale.mT, posinf=0.0, neginf=0.0))
    roots = np.sqrt(np.maximum(np.abs(sizes), LEAST_CURVATURE))
    lengths = np.minimum(_STEP, _LONGEST * roots / np.abs(vectors / scale * sensitivity[..., None]).max(axis=1))
    factors = (lengths / roots)[:, None]
    return vectors / scale * factors, (vectors * scale / factors).swapaxes(1, 2), lengths


def natural_factor(design: RandomDesign, modes: Modes) -> Array:
    """A factor of Σ plus a typical group's sampling variance, which is the scale on which the integral changes."""
    owners, factor = design.owners, modes.scaling.factor
    totals = np.abs(modes.weights[owners, owners]).sum(axis=2).T
    variances = np.square(factor).sum(axis=1)
    sampling = np.where((totals > TINY) & (totals < np.inf), design.group_counts / totals, 1.0)
    return np.asarray(factor * np.sqrt(1 + sampling / variances)[:, None])


def _covariance_steps(design: RandomDesign, entries: Entries, modes: Modes) -> Array:
    """Each is vvᵀ for some v, so it leads from a singular Σ to one that is still positive semidefinite."""
    factor = natural_factor(design, modes)
    vectors = (factor[:, :, entries.rows] + factor[:, :, entries.columns]) / 2
    return np.asarray(vectors[:, entries.rows] * vectors[:, entries.columns])
