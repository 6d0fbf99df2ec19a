"""Zeros that have a cause of their own: zero inflation and hurdles, of any distribution."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import PROBABILITY, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.truncated import ZeroTruncated
from wilks_engine.distributions.wrappers import Wrapper, special_cases_within
from wilks_engine.numerics.jets import log_mix
from wilks_engine.numerics.saddle_point import SMALL
from wilks_engine.tolerances import EPSILON


class ZeroInflated(Wrapper):
    """With probability `zprob` the response is 0; otherwise it comes from `base`. As emdbook's `dzinbinom`."""

    def __init__(self, base: Distribution) -> None:
        super().__init__(base, "zero-inflated", {"zprob": PROBABILITY})
        self.multimodal, self.has_atom, self.lowest = True, not base.discrete, min(base.lowest, 0.0)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        inner, (zprob,) = self.split(args)
        base = self.base.log_term(observed, inner)
        return np.where(observed.y == 0, log_mix(zprob, 0.0, base), np.log1p(-zprob) + base)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner, (zprob,) = self.split(args)
        base_zero = np.exp(self.base.log_term(Observed(0.0, observed.trials), inner)) if self.traceable else 0.0
        rest = np.maximum(1 - zprob, EPSILON)
        by_zprob = (1 - base_zero) / (rest * np.maximum(zprob + rest * base_zero, SMALL))
        return [*(rest * weight for weight in self.base.information(observed, inner)), by_zprob]

    def special_cases(self, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
        return super().special_cases(other, args) or [
            [*found, None] for found in special_cases_within(self.base, other, args)
        ]

    def rough_location(self, observed: Observed) -> Array:
        location = self.base.rough_location(observed)
        return np.where(observed.y > 0, location, location[observed.y >= min(observed.y.max(), 1)].mean())

    def rough_own(self, observed: Observed) -> list[float]:
        return [float(np.clip(0.5 * np.mean(observed.y == 0), 0.02, 0.5))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        inner, (zprob,) = self.split(args)
        base = self.base.log_tail(observed.y, observed.trials, inner, upper)
        return np.where(
            observed.y < 0 if upper else observed.y >= 0, log_mix(zprob, 0.0, base), np.log1p(-zprob) + base
        )

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        inner, (zprob,) = self.split(args)
        return (1 - zprob) * self.base.mean(inner, trials)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        inner, (zprob,) = self.split(args)
        return (1 - zprob) * (self.base.variance(inner, trials) + zprob * self.base.mean(inner, trials) ** 2)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        inner, (zprob,) = self.split(args)
        return np.where(rng.random(zprob.shape) < zprob, 0.0, self.base.draw(inner, trials, rng))


class Hurdle(ZeroInflated):
    """`zprob` is the probability of a zero, since the base gives none. As pscl's `hurdle`, which models 1 − zprob."""

    def __init__(self, base: Distribution) -> None:
        super().__init__(base)
        self.name, self.multimodal = f"hurdle {_whole(base).name}", base.multimodal
        self.support = _whole(base).support if base.discrete else f"0 or {base.support}"

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        inner, (zprob,) = self.split(args)
        return np.where(observed.y == 0, np.log(zprob), np.log1p(-zprob) + self.base.log_term(observed, inner))

    def constant(self, observed: Observed) -> Values:
        return np.where(observed.y == 0, 0.0, self.base.constant(observed))

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner, (zprob,) = self.split(args)
        weights = [np.where(observed.y == 0, 0.0, weight) for weight in self.base.information(observed, inner)]
        return [*weights, 1 / np.maximum(zprob * (1 - zprob), SMALL)]

    def special_cases(self, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
        """Any distribution of counts is its own hurdle model, with its own chance of a zero."""
        if (found := super().special_cases(other, args)) or not other.is_mass(0.0) or other.has_trials:
            return found
        core, inner = (other.base, other.split(args)[0]) if isinstance(other, ZeroInflated) else (other, args)
        zprob = np.exp(other.log_term(Observed(0.0), args))
        return [[*case, zprob] for case in special_cases_within(_whole(self.base), core, inner)]

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y == 0) | self.base.supports(observed))

    def from_base(self, observed: Observed) -> Observed:
        others = observed.y[observed.y != 0]
        filled = np.resize(others, observed.y.shape) if len(others) else 1.0 if self.discrete else 0.5
        filled = filled if observed.trials is None else np.minimum(filled, observed.trials)
        return replace(observed, y=np.where(observed.y == 0, filled, observed.y))

    def rough_location(self, observed: Observed) -> Array:
        location = Wrapper.rough_location(self, observed)
        return np.where(observed.y == 0, location.mean(), location)

    def rough_own(self, observed: Observed) -> list[float]:
        return [float(np.clip(np.mean(observed.y == 0), 0.01, 0.99))]


def hurdle(base: Distribution) -> Hurdle:
    """Of a distribution that may give zeros of its own."""
    return Hurdle(ZeroTruncated(base) if base.is_mass(0.0) else base)


def zero_inflated(base: Distribution) -> ZeroInflated:
    """With a base that never gives 0, that is a hurdle model."""
    return ZeroInflated(base) if base.is_mass(0.0) else Hurdle(base)


def _whole(base: Distribution) -> Distribution:
    return base.base if isinstance(base, ZeroTruncated) else base
