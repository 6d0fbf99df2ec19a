"""Randomised quantile residuals (Dunn and Smyth), which are standard normal under any model that is right."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Distribution, Observed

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
    at = np.exp(distribution.log_density(observed, args)) if distribution.discrete else 0.0
    above = np.exp(distribution.tail(observed, args, True))
    below = 1 - above - at
    # Far into the lower tail that difference has lost its digits.
    if (low := below < 1e-4).any():
        y, *chosen = (np.broadcast_to(values, low.shape)[low] for values in (observed.y, *args))
        trials = None if observed.trials is None else np.broadcast_to(observed.trials, low.shape)[low]
        before = Observed(y - distribution.discrete, trials)
        below[low] = np.where(distribution.discrete & (y == 0), 0.0, np.exp(distribution.tail(before, chosen, False)))
    if observed.censoring is not None:
        right, left = observed.censoring > 0, observed.censoring < 0
        at, above, below = at + right * above + left * below, above * ~right, below * ~left
    share = rng.random(above.shape)
    lower, upper = below + share * at, above + (1 - share) * at
    return np.asarray(np.copysign(np.maximum(special.ndtri(np.minimum(lower, upper)), -_FURTHEST), lower - upper))
