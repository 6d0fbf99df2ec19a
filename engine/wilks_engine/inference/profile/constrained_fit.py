"""Maximises the likelihood with a quantity held at a value, for many values at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.inference.diagnosis import ordinary_values
from wilks_engine.inference.fit import Fit
from wilks_engine.model.quantities import Quantity
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.multistart import Start, keep_better, multistart
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.objective import Expansion, Objective, lowest_of
from wilks_engine.optimise.penalised import Penalised
from wilks_engine.optimise.recession import Ordinary, classify
from wilks_engine.tolerances import CONVERGED, NO_CHANGE

PENALTY_WEIGHT = 100.0
"""A penalty's weight, as a multiple of the profile's own curvature."""
_CLOSE = Settings(10 * CONVERGED, iterations=60, exact=True)
_AFRESH = Settings(10 * CONVERGED, iterations=120, project=True)
_REMOTE = 1e3
"""A coefficient that has not settled, at this many times its ordinary size, has run off."""
_RETURNS = np.outer([1, -1], np.logspace(0, 5, 11)).ravel()
"""The sizes at which it is tried again."""


class Point(NamedTuple):
    """A point of a profile. Its value is never below the profile's, and equals it if it is `trusted`."""

    x: float
    value: float
    slope: float
    theta: Array
    trusted: bool


def point_at(quantity: Quantity, theta: Array, value: float, *, trusted: bool = True) -> Point:
    """The point with these coefficients, and no slope."""
    return Point(float(quantity.value(theta[None])[0]), value, 0.0, theta, trusted)


class Target(NamedTuple):
    """A request for the profile of a quantity at `x`."""

    quantity: Quantity
    x: float
    guess: Array
    valid: Array
    """A point nearby at which the likelihood is known to be defined."""
    free: Array
    reach: float
    """About how far `x` must move for the log-likelihood to change by 1."""
    cutoff: float = np.nan
    """The value that the profile will be compared with."""


@dataclass(frozen=True)
class QuadraticPenalty:
    """½ weight (quantity − target)². Wherever the sum is least is exactly a point of the quantity's profile."""

    quantities: list[Quantity]
    targets: Array
    weights: Array

    def select(self, members: Array) -> "QuadraticPenalty":
        return QuadraticPenalty([self.quantities[at] for at in members], self.targets[members], self.weights[members])

    def values(self, theta: Array) -> Array:
        """Each member's quantity."""
        found = np.empty(len(theta))
        for quantity, members in self._groups.items():
            found[members] = quantity.value(theta[members])
        return found

    def value(self, theta: Array) -> Array:
        return np.asarray(0.5 * self.weights * (self.values(theta) - self.targets) ** 2)

    def derivatives(self, theta: Array, exact: Array) -> Expansion:
        gap, slope, hessian = np.empty(len(theta)), np.empty(theta.shape), np.empty((*theta.shape, theta.shape[1]))
        for quantity, members in self._groups.items():
            gap[members], slope[members], hessian[members] = quantity.derivatives(theta[members])
        gap -= self.targets
        multiplier = self.weights * gap
        curvature = self.weights[:, None, None] * slope[:, :, None] * slope[:, None, :]
        curvature[exact] += (multiplier[:, None, None] * hessian)[exact]
        return Expansion(0.5 * multiplier * gap, multiplier[:, None] * slope, curvature)

    @cached_property
    def _groups(self) -> dict[Quantity, list[int]]:
        groups: dict[Quantity, list[int]] = {}
        for at, quantity in enumerate(self.quantities):
            groups.setdefault(quantity, []).append(at)
        return groups


class ConstrainedFitter:
    """A coefficient is held exactly. A derived quantity is penalised, as is a coefficient that has no valid start."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.likelihood, self.structure = fit, fit.model.likelihood, fit.model.structure

    @cached_property
    def plain_guess(self) -> Array:
        """The start that a fit would begin from."""
        return np.asarray(self.likelihood.starts(1, np.random.default_rng(0))[0])

    @cached_property
    def ordinary(self) -> Ordinary:
        """The usual sizes of the coefficients."""
        return ordinary_values(self.likelihood)

    def solve(self, targets: list[Target]) -> list[Point]:
        """The profile at each target, or for a derived quantity near it: min −ℓ(θ) subject to quantity(θ) = x."""
        points: dict[int, Point] = {}
        if exact := [at for at, target in enumerate(targets) if target.quantity.index is not None]:
            points |= zip(exact, self._held([targets[at] for at in exact]), strict=True)
        if penalised := [at for at in range(len(targets)) if at not in points or points[at].value == np.inf]:
            points |= zip(penalised, self._penalised([targets[at] for at in penalised]), strict=True)
        return [points[at] for at in range(len(targets))]

    def best(self, objective: Objective, guess: Array, valid: Array, free: Array, cutoff: Values = np.nan) -> Minimum:
        """The minimum from `guess`, or where that fails from other starts. What is not `free` stays as in `guess`."""
        penalised, structure = objective is not self.likelihood, self.structure
        if penalised or not structure.generalised_linear:
            # A guess that overshoots can land in another basin, where the solver would converge all the same.
            starts = [guess, np.where(free, valid, guess)]
            if not penalised and structure.linear.any():
                starts += [self.likelihood.guess_linear(start, free) for start in starts]
            guess = np.array(starts)[np.argmin([objective.value(start) for start in starts], axis=0), range(len(guess))]

        def others() -> Iterator[Start]:
            # A coefficient at infinity or at 0 feels no slope, and would not come back when it should.
            if np.any(free & (stuck := ~self.fit.regular & ~structure.kinked)):
                yield Start(
                    np.where(stuck, self.plain_guess, guess), _AFRESH, always=penalised or not structure.concave
                )
                if penalised:
                    yield Start(self._shrink_diverging(valid, stuck), _AFRESH, always=True)
            yield Start(valid, _AFRESH)
            yield Start(self.plain_guess, _AFRESH)

        found = multistart(objective, Start(guess, _CLOSE), others(), free, enough=lambda end: end.converged)
        if len(unsettled := np.flatnonzero(~found.settled() & (found.value < np.inf))):
            self._return_from_infinity(objective, found, unsettled, free)
        if structure.kinked.any() and len(stalled := np.flatnonzero(~found.converged)):
            smooth = free[stalled] & ~structure.kinked
            keep_better(found, stalled, minimise(objective.select(stalled), found.theta[stalled], smooth, _AFRESH))
        # Following a valley is slow, and is worth it only where that could decide on which side of the cutoff it ends.
        if len(stalled := np.flatnonzero(~found.converged & (np.abs(found.value - cutoff - 0.4) < 0.6))):
            part, smooth, again = objective.select(stalled), free[stalled] & ~structure.kinked, found.select(stalled)
            followed = classify(part, again, smooth, lambda: self.ordinary)
            again.theta, again.value, again.converged = followed.theta, followed.value, followed.converged
            again.gradient = part.derivatives(again.theta, np.zeros(len(stalled), bool)).gradient
            keep_better(found, stalled, again)
        return found

    def _return_from_infinity(self, objective: Objective, found: Minimum, members: Array, free: Array) -> None:
        """Looks for a lower minimum on the way back from where coefficients have run off to, and with their other sign.

        A curve is smooth in 1 / K as that passes through 0, so a descent that ends at K = +∞ may go on from −∞.
        """
        theta = found.theta[members]
        sizes = np.where(free[members], np.abs(theta) / (np.abs(self.ordinary.centre) + self.ordinary.scale), 0.0)
        if not (far := (sizes > _REMOTE).any(axis=1)).any():
            return
        members, theta, sizes = members[far], theta[far], sizes[far]
        factors = _RETURNS[:, None, None] / sizes.max(axis=1, keepdims=True)
        tries = objective.space.clip(np.where(sizes > _REMOTE, factors * theta, theta))
        starts, values = lowest_of(objective.select(members), tries)
        if (lower := values < found.value[members] - NO_CHANGE).any():
            at = members[lower]
            keep_better(found, at, minimise(objective.select(at), starts[lower], free[at], _AFRESH))

    def _shrink_diverging(self, theta: Array, stuck: Array) -> Array:
        """Halves the diverging estimates together, which keeps their ratios, until the likelihood has a slope again."""
        for _ in range(60):
            if not (flat := self.likelihood.value(theta) < self.fit.value + 1).any():
                break
            theta = np.where(flat[:, None] & stuck, theta / 2, theta)
        return self.likelihood.space.clip(theta)

    def _held(self, targets: list[Target]) -> list[Point]:
        members, held = np.arange(len(targets)), [target.quantity.used[0] for target in targets]
        guess, valid, free = _stacked(targets)
        guess[members, held], free[members, held] = [target.x for target in targets], False
        found = self.best(self.likelihood, guess, valid, free, np.array([target.cutoff for target in targets]))
        columns = found.value.tolist(), found.gradient[members, held].tolist(), found.theta, found.converged.tolist()
        return [Point(target.x, *rest) for target, *rest in zip(targets, *columns, strict=True)]

    def _penalised(self, targets: list[Target]) -> list[Point]:
        wanted, reaches = np.array([(target.x, target.reach) for target in targets]).T
        penalty = QuadraticPenalty([target.quantity for target in targets], wanted, PENALTY_WEIGHT / reaches**2)
        found = self.best(Penalised(self.likelihood, penalty), *_stacked(targets))
        x = penalty.values(found.theta)
        value = np.where(found.value < np.inf, self.likelihood.value(found.theta), np.inf)
        columns = x.tolist(), value.tolist(), (penalty.weights * (wanted - x)).tolist(), found.theta, found.converged
        return [Point(*parts) for parts in zip(*columns, strict=True)]


def _stacked(targets: list[Target]) -> tuple[Array, Array, Array]:
    guess, valid, free = (
        np.array(column) for column in zip(*((t.guess, t.valid, t.free) for t in targets), strict=True)
    )
    return guess, valid, free
