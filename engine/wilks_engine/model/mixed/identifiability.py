"""Which SDs and correlations no data could tell from each other, or from a normal model's own SD."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.real import Normal
from wilks_engine.linear_algebra import Subspaces, norms, null_space, qr_factor
from wilks_engine.model.mixed.curvature import covariance_products
from wilks_engine.model.mixed.integrated import Integrated
from wilks_engine.tolerances import INVOLVED

_PROBES = 3
"""A change in the rows' covariance that sends so many random vectors to 0 is no change at all."""


def covariance_changes(objective: Integrated, theta: Array, probes: Array) -> Array:
    """dV × probes for a unit of each entry of Σ, where V is the covariance that the effects give to the arguments.

    That is to first order, at one point. `probes` is (arguments, vectors, rows), and the result has a leading axis
    for the entries.
    """
    conditional, design, entries = (
        objective.integrand.conditional,
        objective.integrand.design,
        objective.covariances.entries,
    )
    slopes = conditional.argument_slopes(conditional.whitened(theta))[:, : len(probes)]
    variates = covariance_products(design, entries, np.einsum("sar,avr->svr", slopes, probes))
    return np.asarray(slopes[design.owners[entries.rows], :, None] * variates[:, None])


def covariance_null_space(objective: Integrated, theta: Array, free: Array) -> tuple[Array, int]:
    """The `free` coefficients that can move together and leave V as it is, and in how many directions."""
    places, found = _subspaces(objective, theta, free)
    involved = np.zeros(len(free), bool)
    involved[places] = found.shares() > INVOLVED
    return involved, int(len(places) - found.rank)


def redundant(objective: Integrated, theta: Array, free: Array) -> Array:
    """As many of Σ's coefficients as there are such directions. With those held, the rest are determined."""
    places, found = _subspaces(objective, theta, free)
    held, of_covariance = np.zeros(len(free), bool), np.isin(places, objective.covariances.entries.places)
    directions = found.null / found.scale[:, None] * (of_covariance & (found.shares() > INVOLVED))[:, None]
    for _ in range(len(places) - found.rank if directions.any() else 0):
        row, column = np.unravel_index(np.argmax(np.abs(directions)), directions.shape)
        held[places[row]] = True
        directions = np.nan_to_num(
            directions - np.outer(directions[:, column] / directions[row, column], directions[row])
        )
    return held


def _subspaces(objective: Integrated, theta: Array, free: Array) -> tuple[Array, Subspaces]:
    conditional, entries = objective.integrand.conditional, objective.covariances.entries
    rows, values = conditional.rows, entries.values(theta)
    probes = np.random.default_rng(0).standard_normal((len(rows.distribution.arguments), _PROBES, objective.rows))
    probes *= 1.0 if rows.weights is None else np.atleast_2d(rows.weights)[0] > 0
    changes = covariance_changes(objective, theta, probes).reshape(len(entries.rows), -1)
    jacobian, lengths = objective.covariances.derivatives(values, 0 * values)[0][0].T, norms(changes[entries.diagonal])
    # Two columns that no group has together give a change of 0, but for rounding, so it is set against theirs.
    scales = list((np.abs(jacobian) @ np.sqrt(lengths[entries.rows] * lengths[entries.columns]))[entries.estimated])
    columns = list((jacobian @ changes)[entries.estimated])
    places = entries.places[entries.estimated].tolist()
    if isinstance(rows.distribution, Normal) and len(
        of_sd := np.flatnonzero(rows.structure.enters[1] & ~rows.structure.enters[0])
    ):
        outputs, jacobians = rows.jacobians(conditional.whitened(theta), np.eye(rows.space.size)[None, :, of_sd])
        # Rows that were seen several times tell their own scatter from their group's.
        repeats = 0.0 if rows.weights is None else np.atleast_2d(rows.weights)[0] > 1
        for place, slope in zip(of_sd.tolist(), jacobians[1][0] * outputs[1], strict=True):
            columns.append(np.array([slope * probes[0], slope * probes[1] * repeats]).ravel())
            places.append(place)
            scales.append(norms(columns[-1]))
    if not (chosen := free[places]).any():
        return np.empty(0, int), null_space(np.empty((0, 0)), 0)
    factor, scale = qr_factor([np.nan_to_num(np.array(columns)[chosen].T)]), np.nan_to_num(scales)[chosen]
    return np.array(places)[chosen], null_space(factor, probes.size, np.where(scale > 0, scale, 1.0))
