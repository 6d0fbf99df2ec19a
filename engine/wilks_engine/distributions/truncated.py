"""Any distribution, given that its value lies between known limits."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions import numerical
from wilks_engine.distributions.base import LIMIT, NON_NEGATIVE, POSITIVE, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.wrappers import Wrapper
from wilks_engine.numerics.jets import log1m_exp, log_difference, value_of

_TRIES = 12
"""Draws from the base that fall outside are repeated so many times, and the rest are then found by inversion."""


class Truncated(Wrapper):
    """f(y) / P(lower ≤ Y ≤ upper) between the limits, which are its last arguments."""

    def __init__(self, base: Distribution, has_lower: bool, has_upper: bool) -> None:
        limits = {"lower": has_lower, "upper": has_upper}
        super().__init__(base, "truncated", {name: LIMIT for name, given in limits.items() if given})
        self.fixed_variance = base.fixed_variance
        self.has_lower, self.has_upper, self.traceable = has_lower, has_upper, self.tails_traceable

    def parts(self) -> tuple[Hashable, ...]:
        return self.base, self.has_lower, self.has_upper

    def range_of(self, args: Sequence[Values]) -> tuple[list[Values], Values, Values]:
        """The base's arguments, and the ends of the event low < Y ≤ high."""
        inner, own = self.split(args)
        low = self.base.before(value_of(own[0])) if self.has_lower else -np.inf
        return inner, low, value_of(own[-1]) if self.has_upper else np.inf

    def log_kept(self, trials: Values, args: Sequence[Values]) -> Values:
        """The log of the base's probability of that event."""
        inner, low, high = self.range_of(args)
        if self.has_lower and self.has_upper:
            return self.base.log_between(low, high, trials, inner)
        return self.base.log_tail(low if self.has_lower else high, trials, inner, self.has_lower)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        inner, low, high = self.range_of(args)
        inside = (self.base.before(observed.y) >= low) & (observed.y <= high)
        return np.where(inside, self.base.log_term(observed, inner) - self.log_kept(observed.trials, args), -np.inf)

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        (inner, low, high), y, trials = self.range_of(args), observed.y, observed.trials
        if self.has_upper if upper else self.has_lower:
            part = self.base.log_between(*((y, high) if upper else (low, y)), trials, inner)
        else:
            part = self.base.log_tail(y, trials, inner, upper)
        beyond = np.where(y <= low, *((0.0, -np.inf) if upper else (-np.inf, 0.0)))
        top = np.floor(high) if self.discrete else high
        return np.where((y > low) & (y < top), part - self.log_kept(trials, args), beyond)

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        inner, low, high = self.range_of(args)
        return (1 - self._atom(args, trials)) * numerical.moment(self.base, low, high, trials, inner, central=False)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        (inner, low, high), atom = self.range_of(args), self._atom(args, trials)
        variance = numerical.moment(self.base, low, high, trials, inner, central=True)
        return (1 - atom) * variance + atom / (1 - atom) * self.mean(args, trials) ** 2 if self.has_atom else variance

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        inner, *ends = self.range_of(args)
        shape = args[0].shape
        low, high, sizes, *inner = (
            np.broadcast_to(x, shape).ravel() for x in (*ends, 0.0 if trials is None else trials, *inner)
        )
        found, left = np.empty(len(low)), np.arange(len(low))
        for _ in range(_TRIES):
            found[left] = y = self.base.draw([values[left] for values in inner], sizes[left], rng)
            if not len(left := left[(y <= low[left]) | (y > high[left])]):
                return found.reshape(shape)
        found[left] = numerical.draws(self.base, low[left], high[left], sizes[left], [x[left] for x in inner], rng)
        atoms = np.broadcast_to(self._atom(args, trials), shape).ravel()[left]
        found[left[rng.random(len(left)) < atoms]] = 0.0
        return found.reshape(shape)

    def _atom(self, args: Sequence[Values], trials: Values) -> Values:
        """The probability that an integral leaves out."""
        return np.exp(self.log_term(Observed(0.0, trials), args)) if self.has_atom else 0.0


class ZeroTruncated(Truncated):
    """Given that it is not 0. That needs no tail, and so has closed forms wherever the base has."""

    def __init__(self, base: Distribution) -> None:
        super().__init__(base, False, False)
        self.name, self.traceable, self.has_atom = f"zero-truncated {base.name}", base.traceable, False
        self.support = base.support.replace("from 0", "from 1") if base.discrete else "numbers other than 0"
        # With a mean of 0 there would be nothing left.
        self.arguments = {
            name: POSITIVE if domain is NON_NEGATIVE else domain for name, domain in base.arguments.items()
        }

    def parts(self) -> tuple[Hashable, ...]:
        return (self.base,)

    def range_of(self, args: Sequence[Values]) -> tuple[list[Values], Values, Values]:
        return list(args), 0.0, np.inf

    def log_kept(self, trials: Values, args: Sequence[Values]) -> Values:
        return log1m_exp(self.base.log_term(Observed(0.0, trials), args))

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return np.where(
            observed.y == 0, -np.inf, self.base.log_term(observed, args) - self.log_kept(observed.trials, args)
        )

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        y, trials = observed.y, observed.trials
        above = np.where(y > 0, self.base.log_tail(y, trials, args, True) - self.log_kept(trials, args), 0.0)
        if upper:
            return above
        zero, up_to = self.base.log_term(Observed(0.0, trials), args), self.base.log_tail(y, trials, args, False)
        below = np.where(zero < -1, log_difference(up_to, zero) - self.log_kept(trials, args), log1m_exp(above))
        return np.where(y > 0, below, -np.inf)

    def supports(self, observed: Observed) -> Array:
        return np.asarray(self.base.supports(observed) & (observed.y != 0))

    def from_base(self, observed: Observed) -> Observed:
        return replace(observed, y=observed.y - 0.5 * (observed.y == 1)) if self.discrete else observed

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return self.base.mean(args, trials) * np.exp(-self.log_kept(trials, args))

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        log_kept, mean = self.log_kept(trials, args), self.mean(args, trials)
        return np.maximum(self.base.variance(args, trials) * np.exp(-log_kept) + np.expm1(log_kept) * mean**2, 0.0)
