"""Randomised quantile residuals (Dunn and Smyth), which are standard normal under any model that is right."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.observed import EXACT, Observed

_MOST_LISTED = 50_000
_FURTHEST = 38.0
"""Beyond this a tail probability underflows."""


def listed_places(n: int) -> Array:
    """The observations whose residuals are reported: all n, or an even sample."""
    return np.unique(np.linspace(0, n - 1, min(n, _MOST_LISTED)).round().astype(int))


def quantile_residuals(
    distribution: Distribution, observed: Observed, args: Sequence[Values], rng: np.random.Generator
) -> Array:
    """Φ⁻¹(U), with U uniform over the probability that a count, or a censored value, spans. As statmod's `qresid`."""
    y, trials, censored = observed.y, observed.trials, observed.censoring is not None and observed.censoring != EXACT
    above = np.exp(distribution.log_tail(y if observed.upper is None else observed.upper, trials, args, True))
    at = np.zeros(above.shape)
    if distribution.discrete or distribution.has_atom:
        at += np.where(distribution.is_mass(y), np.exp(distribution.log_density(observed, args)), 0.0)
    below, start = 1 - above - at, distribution.before(y)

    def among(rows: Array, *values: Values) -> list[Values]:
        return [None if part is None else np.broadcast_to(part, rows.shape)[rows] for part in values]

    if (rows := np.broadcast_to(censored, above.shape)).any():
        start, (lower, upper, sizes, *own) = (
            np.where(rows, observed.lower, start),
            among(rows, observed.lower, observed.upper, trials, *args),
        )
        at[rows] = np.exp(distribution.log_between(lower, upper, sizes, own))
    # Far into the lower tail that difference has lost its digits.
    if (rows := (below < 1e-4) | censored).any():
        lower, sizes, *own = among(rows, start, trials, *args)
        below[rows] = np.exp(distribution.log_tail(lower, sizes, own, False))
    share = rng.random(above.shape)
    lower, upper = below + share * at, above + (1 - share) * at
    return np.asarray(np.copysign(np.maximum(special.ndtri(np.minimum(lower, upper)), -_FURTHEST), lower - upper))
