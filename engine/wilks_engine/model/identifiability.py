"""Structural identifiability: directions in which the coefficients can move, anywhere, and change no distribution."""

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import REAL, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.linear_algebra import null_space, qr_factor
from wilks_engine.model.predictor import per_coefficient
from wilks_engine.model.row_objective import RowObjective
from wilks_engine.tolerances import INVOLVED, RANK, TINY


def _probes(distribution: Distribution, observed: Observed) -> list[Values]:
    """Where the arguments say more than a distribution shows, responses whose scores span what it does show.

    One trial shows its chance of success, and one visit to each site shows only its mean.
    """
    single = observed.trials is not None and len(distribution.arguments) > 1 and observed.trials.max() <= 1
    if single or (observed.sites is not None and observed.sites.visits.max() == 1):
        return [1.0]
    y = np.atleast_2d(observed.y)[0]
    count = 2 * len(distribution.arguments) * distribution.redundant
    return [*np.quantile(y, np.linspace(0, 1, count), method="lower"), y] if count else []


def generic_null_space(
    objective: RowObjective, distribution: Distribution, points: Array, free: Array
) -> tuple[Array, int]:
    """The coefficients in the null space of the arguments' Jacobian where its rank is greatest, and its dimension.

    The rank is the same at almost every point, and can only fall at a special one, so random `points` show it.
    """
    factor = np.zeros((len(points), len(free), len(free)))
    for part in objective.parts(len(points)):
        for jacobian in _observable_jacobians(part, distribution, points):
            rows = np.nan_to_num(jacobian, posinf=0.0, neginf=0.0).swapaxes(1, 2) * free
            # Scaled to the coefficients and then row by row, so that no row outweighs the rest.
            rows *= np.where(points == 0, 1.0, np.abs(points))[:, None, :]
            factor = qr_factor([factor, rows / np.maximum(np.abs(rows).max(axis=2, keepdims=True), TINY)])
    found = null_space(factor, objective.rows)
    shares = found.shares()[found.rank == found.rank.max()]
    return (np.median(shares, axis=0) > INVOLVED) & free, int(free.sum() - found.rank.max())


def _observable_jacobians(part: RowObjective, distribution: Distribution, points: Array) -> list[Values]:
    outputs, jacobians = part.predictor.jacobians(points)
    if not (probes := _probes(distribution, part.observed)) or not jacobians:
        return list(jacobians.values())
    found, domains = [], distribution.arguments.values()
    for y in probes:
        observed = Observed(y, part.observed.trials)
        scores = distribution.terms(observed, outputs, True).score
        # A score that is 0 comes out as rounding error, which shows on the scale of its argument's link.
        sizes = [
            domain.link_slope(value * 1.0) * (domain is not REAL)
            for domain, value in zip(domains, outputs, strict=False)
        ]
        scores = [np.where(np.abs(score) > RANK * size, score, 0.0) for score, size in zip(scores, sizes, strict=True)]
        found.append(sum(jacobians[j] * per_coefficient(scores[j]) for j in jacobians.keys() & range(len(scores))))
    return found
