"""Quasi-likelihoods, which state a mean and a variance and no distribution (Wedderburn, 1974)."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import POSITIVE, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.wrappers import Wrapper


class Quasi(Wrapper):
    """R's `quasipoisson` and `quasibinomial`: the base's mean, with its variance multiplied by a dispersion.

    The log term is −deviance / (2 × dispersion). Only its differences at one dispersion mean anything, so the solver
    takes that as known, and `inference/quasi.py` estimates it. The response need not be whole.
    """

    is_quasi = location_is_mean = has_deviance = True
    precision_power = -1.0

    def __init__(self, base: Distribution) -> None:
        super().__init__(base, "quasi", {"dispersion": POSITIVE})
        self.name = f"quasi-{base.name}"
        self.support = "numbers from 0 to the number of trials" if base.has_trials else "numbers from 0 up"

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y >= 0) & (observed.y <= (np.inf if observed.trials is None else observed.trials)))

    def rough_location(self, observed: Observed) -> Array:
        y = observed.y
        return self.base.rough_location(observed) if self.has_trials else np.asarray(0.9 * y + 0.1 * (y.mean() or 1.0))

    def constant(self, observed: Observed) -> Values:
        return 0.0

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        inner, (dispersion,) = self.split(args)
        return self.base.log_term(observed, inner) / dispersion

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner, (dispersion,) = self.split(args)
        return [self.base.information(observed, inner)[0] / dispersion, 1.0]

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return self.base.mean(self.split(args)[0], trials)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        inner, (dispersion,) = self.split(args)
        return self.base.variance(inner, trials) * dispersion

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        raise TypeError("A quasi-likelihood has no probabilities.")

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        raise TypeError("A quasi-likelihood cannot be drawn from.")
