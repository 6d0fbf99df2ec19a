"""The probability of a category, or of exceeding a value, as a mean, so that it is predicted as any mean is."""

from collections.abc import Callable, Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import PROBABILITY, Distribution, Domain
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.wrappers import Wrapper
from wilks_engine.formula.tree import spell_number
from wilks_engine.model.binding import BoundModel
from wilks_engine.numerics.jets import log1m_exp, value_of


class Event(Wrapper):
    """1 if the event happens and 0 if not. Only its moments are asked for."""

    def __init__(self, base: Distribution, log_chance: Callable[[Sequence[Values], Values], Values]) -> None:
        super().__init__(base, "event of a", {})
        self.log_chance = log_chance

    @property
    def mean_range(self) -> Domain:
        return PROBABILITY

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return np.exp(self.log_chance(args, trials)) + 0 * value_of(args[0])

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return (chance := self.mean(args, trials)) * (1 - chance)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return np.where(observed.y > 0, chance := self.log_chance(args, observed.trials), log1m_exp(chance))

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return self.log_term(Observed(float(upper), observed.trials), args)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(rng.random(args[0].shape) < self.mean(args, trials), float)


def events_of(model: BoundModel, above: Sequence[float]) -> dict[str, Event]:
    """By name: each category, if the response has them; or else exceeding each of these values."""
    base = model.distribution

    def category(code: int) -> Event:
        return Event(base, lambda args, _: base.log_term(Observed(float(code)), args))

    def exceeding(value: float) -> Event:
        return Event(base, lambda args, trials: base.log_tail(np.full(1, value), trials, args, True))

    levels = model.spec.statement.levels
    return {level: category(code) for code, level in enumerate(levels, 1)} or {
        f"> {spell_number(x)}": exceeding(x) for x in above
    }
