"""Chooses among optima that are equally good, which a symmetry of the curve gives."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.coefficients import option_array
from wilks_engine.model.structure import Structure
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.tolerances import NO_CHANGE, SMALL_STEP, TINY


def by_preference(structure: Structure, theta: Array, usual: Array) -> Array:
    """The order in which to report equal optima: first those whose locations lie within the range of the data, then
    those with the fewest negative coefficients, then those nearest to the `usual` values.
    """
    distance = np.abs(np.arcsinh((theta - usual) / np.where(usual == 0, 1.0, usual))).sum(axis=1)
    return np.lexsort(
        [distance.round(2), np.count_nonzero(theta < 0, axis=1), outside_data(structure, theta).sum(axis=1).round(2)]
    )


def outside_data(structure: Structure, theta: Array) -> Array:
    """For each coefficient that is set against a column, how many of the column's ranges it lies beyond it."""
    beyond = np.zeros(theta.shape)
    for index, values in structure.locations.items():
        beyond[:, index] = np.abs(theta[:, index] - np.clip(theta[:, index], values[0], values[-1])) / (
            np.ptp(values) or 1.0
        )
    return beyond


def is_rearrangement(theta: Array, other: Array) -> Array:
    """Whether each member holds the same numbers as `other`, but for their signs and their order."""
    ours, theirs = np.sort(np.abs(theta)), np.sort(np.abs(other))
    return np.asarray(np.all(np.abs(ours - theirs) <= 10 * SMALL_STEP * (ours + theirs) + NO_CHANGE, axis=1))


def relabelled(model: BoundModel, end: Minimum) -> Minimum:
    """Undoes label switching: like terms go nearest to their `start`, or else rise in their first nonlinear one.

    A mixture's like components rise in their means.
    """
    theta, starts = model.likelihood.in_order(end.theta)[0].copy(), option_array(model.slots, "start", np.nan)
    for places in model.structure.exchangeable:
        values, wanted = theta[places], starts[places]
        if np.isnan(wanted).all():
            theta[places] = values[np.argsort(values[:, np.argmin(model.structure.linear[places[0]])])]
        else:
            from scipy.optimize import linear_sum_assignment

            theta[places] = values[linear_sum_assignment(_distance(wanted[:, None], values[None]))[1]]
    if np.array_equal(theta, end.theta[0]) or not model.likelihood.space.contains(theta):
        return end
    # The terms may share their parameters with another argument, and then the order does matter.
    other = minimise(model.likelihood, theta[None])
    alike = abs(other.value[0] - end.value[0]) < NO_CHANGE + 5 * end.noise[0] and other.converged[0] >= end.converged[0]
    return other if alike else end


def _distance(wanted: Array, values: Array) -> Array:
    ratio = np.log(np.abs(values) + TINY) - np.log(np.abs(wanted) + TINY)
    return np.asarray(np.nansum(np.where(wanted == 0, 0.0, ratio**2 + 10 * (values * wanted < 0)), axis=-1))
