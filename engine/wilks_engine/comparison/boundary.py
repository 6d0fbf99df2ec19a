"""Tells where in a larger model a smaller one lies, which decides the reference distribution of their test."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.matching import SETTINGS, classified, is_match, match_in_limit
from wilks_engine.comparison.special_cases import at_limit
from wilks_engine.inference.fit import Fit
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import row_wise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.optimise.objective import Objective
from wilks_engine.optimise.recession import REGULAR, Classified
from wilks_engine.tolerances import INVOLVED, NO_CHANGE

Place = Literal["interior", "edge", "corner", "singular"]
"""Where the smaller model lies: inside the larger, on one boundary, on several, or where parameters lose meaning."""

_STARTS = 6
FAR = 1e14
"""As good as infinite."""
_EXTREMES = np.array([FAR, -FAR, 1 / FAR, 32.0, -32.0])[:, None]
"""Values that take a parameter to a limit, with or without a link."""


@dataclass(frozen=True)
class Embedding:
    """A smaller model as a point of a larger one."""

    theta: Array
    """The larger model's coefficients."""
    place: Place


def located(
    large: Fit, small: BoundModel, objective: Objective, theta: Array, limits: list[int], home: Array
) -> Embedding | None:
    """The place of the match at `theta`. None if the arguments at `limits` cannot reach theirs by themselves.

    The match is classified as a fit would be. If a coefficient has lost its meaning there, Wilks's theorem fails
    (Davies' problem), wherever the other coefficients lie. `home` is an ordinary point of `large`.
    """
    model, space = large.model, objective.space
    exact = objective.value(theta[None])[0] < NO_CHANGE**3
    limiting, running = np.zeros((2, len(theta)), bool)
    for j in limits:
        if (reached := _to_limit(model, theta, j)) is None:
            return None
        theta, limiting = reached[0], limiting | reached[1]
    size = np.maximum(np.abs(home), np.nan_to_num(large.se))
    bounded = ~limiting & (np.minimum(theta - space.lower, space.upper - theta) <= INVOLVED * size)
    if model.structure.kinked.sum() > small.structure.kinked.sum():
        return Embedding(theta, "singular")
    free = ~limiting & ~bounded & ~model.structure.kinked
    if (
        not model.structure.generalised_linear
        and large.k - len(small.names) > 1
        and _has_idle_coefficient(model, objective, theta, ~limiting, home)
    ):
        return Embedding(theta, "singular")
    # An exact match by a generalised linear model is a finite point, at which every coefficient keeps its meaning.
    if free.any() and not (model.structure.generalised_linear and exact):
        found = classified(model, objective, theta[None], free)
        if found.flat[0]:
            return Embedding(theta, "singular")
        if found.at_limit[0] or np.any(found.limits[0] != found.theta[0]):
            theta, running = found.theta[0], found.kinds[0] != REGULAR
    if running.any() and large.k - len(small.names) == 1:
        return Embedding(theta, "interior" if _passes_through(model, objective, found, running) else "edge")
    near, usually = objective.near_constraint(theta[None])[0], objective.near_constraint(home[None])[0]
    edges = np.count_nonzero(limiting | bounded | running) or int(near and not usually)
    return Embedding(theta, "corner" if edges > 1 else "edge" if edges else "interior")


def _has_idle_coefficient(model: BoundModel, objective: Objective, theta: Array, free: Array, home: Array) -> bool:
    """Whether the match can be made with some coefficient held at an arbitrary value, by any route.

    In `x / (1 + b * x)^c` the line has b = 0 or c = 0, and the first match that is found may have both.
    """
    starts = np.vstack([theta, home, model.likelihood.starts(_STARTS, np.random.default_rng(3))])
    held = np.flatnonzero(free & ~model.likelihood.generic_null_space(starts[1:], free)[0])
    each = free & (np.arange(len(theta)) != held[:, None])
    tries, members = np.where(each, starts[:, None], np.where(free, home, theta)), np.zeros(len(held), np.intp)
    found = multistart(objective.select(members), Start(tries, SETTINGS), free=each) if len(held) else None
    return found is not None and bool(
        is_match(found).any() or classified(model, objective, found.theta, each).value.min() < NO_CHANGE
    )


def _passes_through(model: BoundModel, objective: Objective, found: Classified, running: Array) -> bool:
    """As 1 / K passes through 0, K leaves by +∞ and returns from −∞: no boundary, unless a bound forbids it."""
    theta, mirrored = found.theta[0], found.mirrored[0]
    match = match_in_limit(model, objective, mirrored[None]) if objective.space.contains(mirrored) else None
    return match is not None and bool(np.all((match * theta < 0)[running]))


def _to_limit(model: BoundModel, theta: Array, argument: int) -> tuple[Array, Array] | None:
    """Takes one argument to its limit by a parameter that no other uses. Also gives all such coefficients."""
    likelihood, enters = row_wise(model.likelihood, "A likelihood ratio test"), model.structure.enters
    involved = enters[argument] & (enters.sum(axis=0) == 1)
    own = [block for block in model.structure.blocks if involved[block.columns.start]]
    for moved in [[block] for block in own] + [own] * (len(own) > 1):
        trials = np.tile(theta, (len(_EXTREMES), 1))
        for block in moved:
            trials[:, block.columns] = block.coefficients_for(_EXTREMES)
        values = likelihood.arguments(trials := likelihood.space.clip(trials))[argument]
        reached = at_limit([*model.distribution.arguments.values()][argument], values) & np.isfinite(values).all(axis=1)
        if reached.any():
            return trials[np.argmax(reached)], involved
    return None
