"""Differences between marginal means, with p-values and intervals that hold together."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.means.estimates import Estimates
from wilks_engine.inference.means.simultaneous import dunnett, tukey
from wilks_schemas import limits
from wilks_schemas.means import Adjustment
from wilks_schemas.problems import Refusal


def pairs_within(families: Array, controls: Array | None) -> tuple[Array, Array]:
    """The means to subtract, within each family: every pair in order, or each mean and the one marked as control."""
    members = np.split(np.arange(len(families)), np.flatnonzero(np.diff(families)) + 1)
    found: list[tuple[Array, ...]]
    if controls is not None:
        found = [np.meshgrid(own[~controls[own]], own[controls[own]]) for own in members]
    elif (count := sum(len(own) * (len(own) - 1) // 2 for own in members)) > limits.POINTS:
        detail = f"That is {count:,} pairs; the limit is {limits.POINTS:,}."
        raise Refusal("limit_exceeded", detail, 'Name a `control`, or give `contrasts = "none"`.', field="contrasts")
    else:
        found = [tuple(own[side] for side in np.triu_indices(len(own), 1)) for own in members]
    first, second = (np.concatenate([np.ravel(pair[side]) for pair in found]) for side in (0, 1))
    return first, second


def adjusted(
    found: Estimates, pairs: tuple[Array, Array], families: Array, adjustment: Adjustment, level: float
) -> tuple[Array, Array]:
    """The p-value of each contrast, and how far its interval reaches. One with no SE is no part of its family."""
    p_values, reach = np.full((2, len(found.se)), np.nan)
    tested = np.flatnonzero(found.se > 0)
    for own in filter(len, np.split(tested, np.flatnonzero(np.diff(families[pairs[0][tested]])) + 1)):
        compared = len(np.union1d(pairs[0][own], pairs[1][own]))
        family = tukey(compared) if adjustment == "tukey" else dunnett(found.errors[own])
        p_values[own] = family.p_values(found.values[own] / found.se[own], found.df[own])
        reach[own] = family.quantiles(level, found.df[own]) * found.se[own]
    return p_values, reach
