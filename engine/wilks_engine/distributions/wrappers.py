"""What all distributions share that change another one, as truncation and zero inflation do."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Composed, Distribution, Domain
from wilks_engine.distributions.observed import Observed


def joined(*groups: dict[str, Values]) -> dict[str, Values]:
    """Named things in order. A name that is taken gains a prime."""
    found: dict[str, Values] = {}
    for name, value in (item for group in groups for item in group.items()):
        while name in found:
            name += "'"
        found[name] = value
    return found


def special_cases_within(inner: Distribution, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
    """A lognormal is a normal of the log only if nothing else is done to either."""
    probe = np.array([2.0])
    return inner.special_cases(other, args) if inner.modelled(probe) == other.modelled(probe) else []


class Wrapper(Composed, Distribution):
    """Its arguments are those of `base`, then its own, then any complement of a probability."""

    def __init__(self, base: Distribution, kind: str, own: dict[str, Domain]) -> None:
        self.base, self.name, self.arguments = base, f"{kind} {base.name}", joined(base.arguments, own)
        self.support, self.lowest, self.highest = base.support, base.lowest, base.highest
        self.discrete, self.has_atom, self.has_trials = base.discrete, base.has_atom, base.has_trials
        self.has_location, self.redundant, self.multimodal = base.has_location, base.redundant, base.multimodal
        self.has_like_components = base.has_like_components
        self.traceable, self.tails_traceable = base.traceable, base.tails_traceable and base.traceable

    def parts(self) -> tuple[Hashable, ...]:
        return (self.base,)

    def split(self, args: Sequence[Values]) -> tuple[list[Values], list[Values]]:
        """The base's arguments, and its own."""
        first, last = len(self.base.arguments), len(self.arguments)
        return [*args[:first], *args[last:]], list(args[first:last])

    def rough_own(self, observed: Observed) -> list[float]:
        """As `rough_others`, for its own arguments."""
        return [np.nan] * (len(self.arguments) - len(self.base.arguments))

    def from_base(self, observed: Observed) -> Observed:
        """The response, as it might be if the base had given it all."""
        return observed

    def constant(self, observed: Observed) -> Values:
        return self.base.constant(observed)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner, own = self.split(args)
        return [*self.base.information(observed, inner), *[1.0] * len(own)]

    def supports(self, observed: Observed) -> Array:
        return self.base.supports(observed)

    def rough_location(self, observed: Observed) -> Array:
        return self.base.rough_location(self.from_base(observed))

    def rough_others(self, observed: Observed) -> list[float]:
        return [*self.base.rough_others(self.from_base(observed)), *self.rough_own(observed)]

    def scattered(self, observed: Observed, count: int, rng: np.random.Generator) -> list[Array] | None:
        inner = self.base.scattered(self.from_base(observed), count, rng)
        return inner and [*inner, *(np.full(count, value) for value in self.rough_own(observed))]

    @property
    def mean_range(self) -> Domain:
        return self.base.mean_range

    def spread(self, args: Sequence[Values]) -> Values:
        return self.base.spread(self.split(args)[0])

    def peaks(self, args: Sequence[Values], trials: Values) -> list[Values]:
        return self.base.peaks(self.split(args)[0], trials)

    def check(self, observed: Observed, args: Sequence[Array]) -> None:
        self.base.check(observed, self.split(args)[0])

    def with_leaves(
        self, change: Callable[[Distribution, Sequence[Values]], Distribution], args: Sequence[Values]
    ) -> Distribution:
        return type(self)(self.base.with_leaves(change, self.split(args)[0]), *self.parts()[1:])  # type: ignore[arg-type]

    def in_order(self, args: Sequence[Array], trials: Values, like: Sequence[Array] | None) -> list[Array]:
        inner, own = self.split(args)
        return [*self.base.in_order(inner, trials, like and self.split(like)[0]), *own]

    def components(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        inner = self.split(args)[0]
        if not (parts := self.base.components(observed, inner)):
            return []
        change = self.log_density(observed, args) - self.base.log_density(observed, inner)
        return [part + change for part in parts]

    def special_cases(self, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
        if not isinstance(other, Wrapper) or (type(other), other.parts()[1:]) != (type(self), self.parts()[1:]):
            return []
        inner, own = other.split(args)
        return [[*found, *own] for found in special_cases_within(self.base, other.base, inner)]
