"""A quantity with no scatter, so that a parameter can be predicted as the mean of a response is."""

from collections.abc import Hashable, Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Composed, Distribution, Domain
from wilks_engine.distributions.observed import Observed


class PointMass(Composed, Distribution):
    """It always equals its one argument."""

    name = "point mass"
    support = "its own value"
    discrete = location_is_mean = True

    def __init__(self, domain: Domain) -> None:
        self.arguments = {"value": domain}

    def parts(self) -> tuple[Hashable, ...]:
        return (self.mean_range,)

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0]

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return 0 * args[0]

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return args[0]

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return np.log(observed.y == args[0])

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return np.log((args[0] > observed.y) == upper)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [np.inf]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(np.isfinite(observed.y))

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(observed.y)
