"""Which distributions are special cases, or limits, of which."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution, Domain
from wilks_engine.model.binding import BoundModel

_SAME_VALUE = 1e-13
"""The relative difference that rounding can leave between two ways of writing one response."""
_VANISHED, _UNBOUNDED = 1e-12, 1e11
"""A probability below the first, or a size above the second, changes no log-likelihood by a reportable amount."""


def same_variable(small: BoundModel, large: BoundModel) -> bool:
    """Whether both describe the same values. A lognormal is a normal on the log of its response."""
    trials, other_trials = small.likelihood.observed.trials, large.likelihood.observed.trials
    if trials is not None and other_trials is not None and not np.array_equal(trials, other_trials):
        return False
    ours, theirs = (model.distribution.modelled(model.likelihood.observed.y) for model in (small, large))
    return not np.count_nonzero(ours != theirs) or bool(np.all(np.abs(ours - theirs) <= _SAME_VALUE * np.abs(ours)))


def special_cases(small: Distribution, args: list[Array], large: Distribution) -> list[list[Array | None]]:
    """`Distribution.special_cases`, from a model's outputs, of which the first are the arguments of `small`."""
    return large.special_cases(small, args[: len(small.arguments)])


def near_limit(domain: Domain, distance: float) -> float:
    """A value at this distance from an argument's limit, which is 0 for a probability and otherwise infinity."""
    return distance if domain.upper < np.inf else 1 / distance


def at_limit(domain: Domain, values: Array) -> Array:
    """For each member, whether an argument has as good as reached that limit in every row."""
    reached = (values >= 0) & (values < _VANISHED) if domain.upper < np.inf else values > _UNBOUNDED
    return np.asarray(np.all(reached, axis=-1))
