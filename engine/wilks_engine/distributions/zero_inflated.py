"""Extra zeros mixed into a distribution of counts."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import PROBABILITY, Distribution, Observed, Terms
from wilks_engine.distributions.special import SMALL
from wilks_engine.tolerances import EPSILON


class ZeroInflated(Distribution):
    """With probability `zprob` the response is 0; otherwise it comes from `base`. As emdbook's `dzinbinom`."""

    discrete = True
    multimodal = True

    def __init__(self, base: Distribution) -> None:
        self.base = base
        self.name = f"zero-inflated {base.name}"
        self.support = base.support
        self.arguments = {**base.arguments, "zprob": PROBABILITY}
        self.has_trials = base.has_trials

    def split(self, args: Sequence[Values]) -> tuple[list[Values], Values]:
        """The base's arguments, and `zprob`."""
        at = len(self.base.arguments)
        return [*args[:at], *args[at + 1 :]], args[at]

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        inner, zprob = self.split(args)
        return self.mixed(self.base.terms(observed, inner, derivatives), zprob, observed.y == 0)

    @staticmethod
    def mixed(base: Terms, zprob: Values, takes_zeros: Array) -> Terms:
        """log(zprob × takes_zeros + (1 − zprob) f) and its derivatives, where `base` is log f with its own.

        `takes_zeros` says whether an extra zero would give the row's event, as it does y = 0 or any lower tail.
        """
        from_base = np.log1p(-zprob) + base.value
        value = np.where(takes_zeros, np.logaddexp(np.log(zprob), from_base), from_base)
        if not base.score:
            return Terms(value)
        share = np.where(takes_zeros, np.exp(from_base - value), 1.0)
        by_zprob = np.where(takes_zeros, -np.expm1(base.value) * np.exp(-value), -1 / (1 - zprob))
        crossed = np.where(takes_zeros, -np.exp(base.value - 2 * value), 0.0)
        hessian = [
            [share * (second + (1 - share) * base.score[i] * base.score[j]) for j, second in enumerate(row)]
            for i, row in enumerate(base.hessian)
        ]
        hessian.append([*(crossed * score for score in base.score), -by_zprob * by_zprob])
        return Terms(value, [*(share * score for score in base.score), by_zprob], hessian)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner, zprob = self.split(args)
        base_zero = np.exp(self.base.terms(Observed(0.0 * observed.y, observed.trials), inner, False).value)
        rest = np.maximum(1 - zprob, EPSILON)
        by_zprob = (1 - base_zero) / (rest * np.maximum(zprob + rest * base_zero, SMALL))
        return [*(rest * weight for weight in self.base.information(observed, inner)), by_zprob]

    def as_special_case(self, other: Distribution, args: Sequence[Array]) -> list[Array | None] | None:
        base, inner, zprob = (
            (other.base, *other.split(args)) if isinstance(other, ZeroInflated) else (other, args, None)
        )
        found = self.base.as_special_case(base, inner)
        return None if found is None else [*found, zprob]

    def constant(self, observed: Observed) -> Values:
        return self.base.constant(observed)

    def supports(self, observed: Observed) -> Array:
        return self.base.supports(observed)

    def rough_location(self, observed: Observed) -> Array:
        location = self.base.rough_location(observed)
        return np.where(observed.y > 0, location, location[observed.y >= min(observed.y.max(), 1)].mean())

    def rough_others(self, observed: Observed) -> list[float]:
        return [*self.base.rough_others(observed), float(np.clip(0.5 * np.mean(observed.y == 0), 0.02, 0.5))]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        inner, zprob = self.split(args)
        return self.mixed(Terms(self.base.tail(observed, inner, upper)), zprob, np.array(not upper)).value

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        inner, zprob = self.split(args)
        return (1 - zprob) * self.base.mean(inner, trials)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        inner, zprob = self.split(args)
        return (1 - zprob) * (self.base.variance(inner, trials) + zprob * self.base.mean(inner, trials) ** 2)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        inner, zprob = self.split(args)
        return np.where(rng.random(zprob.shape) < zprob, 0.0, self.base.draw(inner, trials, rng))
