"""Components of a mixture that rest on too few observations to be estimated."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.likelihood import Likelihood

_FEW = 3.5
"""A continuous component on up to three values can be as narrow as chance puts them together."""


def small_components(likelihood: Likelihood, theta: Array) -> list[tuple[int, float]]:
    """Each one's number, from 1, and how many observations are expected to be its own; if that is few, but not none."""
    distribution, observed = likelihood.distribution, likelihood.observed
    if distribution.discrete or distribution.has_location:
        return []
    if not (parts := distribution.components(observed, likelihood.arguments(theta[None]))):
        return []
    shares = np.nan_to_num(np.exp(np.array(parts)[:, 0] - np.logaddexp.reduce(parts)[0]))
    frequencies = likelihood.units.frequencies
    counts = shares.sum(axis=1) if frequencies is None else shares @ frequencies
    return [(k, count) for k, count in enumerate(counts.tolist(), 1) if 0.5 < count < _FEW]
