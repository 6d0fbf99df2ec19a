"""Adaptive Gauss–Hermite quadrature for one grouping, as a correction to Laplace's approximation.

With r(d) what a group's Σφ exceeds its own quadratic by, at a distance d from its mode, the integral is Laplace's
times E exp(−r(Rz)). There z is standard normal, and RRᵀ = C is the conditional covariance of the effects. The prior
cancels, so this holds for a singular Σ too.
"""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values, blocks_of
from wilks_engine.distributions.gauss_hermite import product_rule
from wilks_engine.model.mixed.conditional import Conditional
from wilks_engine.model.mixed.modes import Modes
from wilks_engine.model.mixed.products import gram, sandwich, sums, times, totals_by
from wilks_engine.model.mixed.random_design import RandomDesign

NODE_COUNTS = ((3, 5, 7, 10, 14, 20, 30, 45, 70, 100, 150, 220), (3, 5, 7, 10, 14, 20, 28, 40), (3, 5, 7, 9, 12, 16))
"""The numbers of nodes that are tried in turn, for a group of 1, 2 and 3 effects."""
_JITTER, _MOST_JITTER = 1e-11, 1e-5
"""C gains this share of a group's sampling variance, so that the slope in a variance of 0 can be computed."""


class Correction(NamedTuple):
    """What quadrature adds to Laplace's value, and the derivatives of that."""

    values: Array
    """(members, groups)."""
    by_predictor: Values = 0.0
    """With respect to each row's η, with the modes and W held: (blocks, members, rows)."""
    mean_shifts: Values = 0.0
    """E[Zd], which is still to be multiplied by the second derivatives and taken from that."""
    by_weights: Values = 0.0
    """With respect to each row's W."""
    by_covariance: Values = 0.0


def correction(
    conditional: Conditional, design: RandomDesign, beta: Array, modes: Modes, order: int, *, derivatives: bool
) -> Correction:
    """The derivatives are exactly those of the sum, whose nodes move with the mode and with C."""
    pattern, codes, (members, size, rows) = design.sparsity.pattern, design.sparsity.row_clusters, modes.z.shape
    groups, count = design.sparsity.clusters, len(conditional.shifted)
    z, factor = np.repeat(design.values[None], members, axis=0), modes.scaling.factor[:, None]
    information = _symmetric(gram(pattern, z, modes.weights).reshape(members, groups, size, size))
    spread = factor @ _symmetric(modes.precision.inverse().reshape(information.shape)) @ factor.swapaxes(2, 3)
    typical = np.abs(information.diagonal(axis1=2, axis2=3)).mean(axis=1)[:, None, None]
    root = _cholesky(spread + np.eye(size) * np.minimum(_JITTER / typical, _MOST_JITTER))
    at_mode = conditional.run("slopes", beta, modes.shifts)[0]
    score = sums(pattern, z, at_mode[1:][list(conditional.shifted)]).reshape(members, groups, size)
    base, linear = totals_by(codes, modes.terms, groups), np.vecmat(score, root)
    quadratic = (root.swapaxes(2, 3) @ information @ root).reshape(members, groups, -1) / 2
    # Each row's shift for a unit of each z.
    loadings = np.stack(
        [times(pattern, z, np.ascontiguousarray(root[..., k]).reshape(members, -1), count) for k in range(size)]
    )
    nodes, log_weights = product_rule(*[order] * size)
    powers = np.c_[np.ones(len(nodes)), nodes, (nodes[:, :, None] * nodes[:, None]).reshape(len(nodes), -1)]
    taylor = np.concatenate([base[..., None], linear, quadratic], axis=2).reshape(members * groups, -1).T
    moments = np.zeros((powers.shape[1], members * groups))
    slopes = np.zeros((len(at_mode) - 1, 1 + size, members * rows))
    for part in blocks_of(len(nodes), 4 * members * rows):
        some, taken = len(nodes[part]), np.tile(np.arange(members), len(nodes[part]))
        shifts = modes.shifts[:, None] + (nodes[part] @ loadings.swapaxes(0, 1).reshape(count, size, -1)).reshape(
            count, some, members, rows
        )
        found = conditional.select(taken).run(
            "slopes" if derivatives else "value", beta[taken], shifts.reshape(count, -1, rows)
        )[0]
        excess = totals_by(codes, found[0], groups).reshape(some, -1) - powers[part] @ taylor
        weights = np.exp(np.fmax(log_weights[part, None] - excess, -np.inf))
        moments += powers[part].T @ weights
        if derivatives:
            by_row = weights.reshape(-1, groups).take(codes, axis=1)
            weighted = found[1:] * by_row if weights.all() else np.where(by_row > 0, found[1:] * by_row, 0.0)
            slopes += powers[part, : 1 + size].T @ weighted.reshape(len(weighted), some, -1)
    total = moments[0].reshape(members, groups)
    if not derivatives:
        return Correction(-np.log(total))
    slopes = slopes.reshape(len(slopes), 1 + size, members, rows) / total[:, codes]
    moments = (moments / moments[0]).T.reshape(members, groups, -1)
    mean, square = moments[..., 1 : 1 + size], moments[..., 1 + size :].reshape(information.shape)
    by_root = np.stack([sums(pattern, z, slopes[list(conditional.shifted), 1 + k]) for k in range(size)], axis=2)
    by_root = by_root.reshape(root.shape) - score[..., None] * mean[:, :, None] - information @ root @ square
    by_spread = _cholesky_adjoint(root, by_root)
    # C = (Σ⁻¹ + A)⁻¹, so dC = −C dA C + K dΣ Kᵀ with K = I − CA.
    shrinkage = np.eye(size) - spread @ information
    by_information = -spread @ by_spread @ spread - root @ square @ root.swapaxes(2, 3) / 2
    return Correction(
        -np.log(total),
        slopes[:, 0] - at_mode[1:],
        times(pattern, z, np.matvec(root, mean).reshape(members, -1), count),
        sandwich(pattern, z, by_information.reshape(members, -1), modes.weights)[0],
        (shrinkage.swapaxes(2, 3) @ by_spread @ shrinkage).sum(axis=1),
    )


def _symmetric(lower: Array) -> Array:
    return lower if lower.shape[-1] == 1 else np.asarray(lower + np.tril(lower, -1).swapaxes(-1, -2))


def _cholesky(matrices: Array) -> Array:
    """Column by column, so that a matrix which has no factor gives NaN, and does not stop the rest."""
    root = np.zeros(matrices.shape)
    for j in range(matrices.shape[-1]):
        column = matrices[..., j:, j] - np.matvec(root[..., j:, :j], root[..., j, :j])
        root[..., j:, j] = column / np.sqrt(column[..., :1])
    return root


def _cholesky_adjoint(root: Array, by_root: Array) -> Array:
    """A derivative with respect to RRᵀ, from one with respect to R (Murray, 2016)."""
    size, inverse = root.shape[-1], np.zeros(root.shape)
    for j in range(size):
        inverse[..., j, :] = (np.eye(size)[j] - np.vecmat(root[..., j, :j], inverse[..., :j, :])) / root[
            ..., j, j, None
        ]
    found = inverse.swapaxes(2, 3) @ (root.swapaxes(2, 3) @ by_root * (np.tri(size) - np.eye(size) / 2)) @ inverse
    return np.asarray((found + found.swapaxes(2, 3)) / 2)
