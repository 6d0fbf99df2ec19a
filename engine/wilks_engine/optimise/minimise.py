"""The optimiser: Newton's method, whitened where it is ill-conditioned, and with a barrier at a constraint."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.compiled.kernels import kernel
from wilks_engine.linear_algebra import norms
from wilks_engine.optimise.angles import InAngles, in_angles
from wilks_engine.optimise.batch import Batch
from wilks_engine.optimise.newton import Settings, newton
from wilks_engine.optimise.objective import Objective, lowest_of
from wilks_engine.tolerances import CONVERGED, SAME_OPTIMUM, SMALL_STEP, WELL_CONDITIONED

BARRIERS = (1e-2, 1e-4, 1e-6, 1e-8)
"""The weights of the log barrier, in turn. The last is what each active row costs the value."""
_USUAL = Settings()
_NEARLY_FLAT = 1e-4
"""Along a direction with less scaled curvature, even a short step can leave the quadratic model."""


@dataclass
class Minimum(Batch):
    """Where the optimiser stopped. The derivatives are those of its last `Quadratic`."""

    theta: Array
    """If it converged, one last Newton step beyond that."""
    value: Array
    gradient: Array
    step: Array
    """That last step."""
    root_diagonal: Array
    noise: Array
    least_curvature: Array
    """Of the scaled Hessian; 0 if whitening or a barrier was needed."""
    converged: Array
    """Whether no step promises a gain. That is also true far out on the way to infinity."""
    on_constraint: Array

    def settled(self) -> Array:
        """Whether each converged where the steps have died away too, as they do only at a finite, isolated optimum."""
        short = np.abs(self.step) <= 10 * SMALL_STEP * np.abs(self.theta) + CONVERGED
        return np.asarray(self.converged & (self.least_curvature > WELL_CONDITIONED) & short.all(axis=1))


def minimise(
    objective: Objective, start: Array, free: Array | None = None, settings: Settings | None = None
) -> Minimum:
    """Minimises from each row of `start`, holding the coefficients that are not `free`.

    An objective that is better solved in other coordinates has a method `minimum`, which calls this in those.
    """
    free = np.full(start.shape, True if free is None else free)
    settings = settings or _USUAL
    parts = blocks_of(len(start), max(objective.rows, start.shape[1] ** 2))
    if len(parts) <= 1:
        return _minimise(objective, start, free, settings)
    batches = (np.arange(*part.indices(len(start))) for part in parts)
    return Minimum.joined([_minimise(objective.select(at), start[at], free[at], settings) for at in batches])


def with_barrier(objective: Objective, weight: float = BARRIERS[-1]) -> Objective:
    """The objective of which a `Minimum` that is `on_constraint` is a stationary point."""
    return objective.with_space(replace(objective.space, barrier=weight))


def _minimise(objective: Objective, start: Array, free: Array, settings: Settings) -> Minimum:
    if start.shape[1] and (own := getattr(objective, "minimum", None)):
        return cast(Minimum, own(start, free, settings))
    if objective.space.whole_matrices():
        return Minimum.in_order(
            [(at, _in_angles(own, start[at], free[at], settings)) for at, own in in_angles(objective, free)]
        )
    if not start.shape[1]:
        value, ones = objective.value(start), np.ones(len(start))
        return Minimum(start, value, start, start, start, 0 * ones, ones, value < np.inf, ones < 0)
    found = _by_newton(objective, start, free, settings)
    doubtful = (found.value < np.inf) & (~found.converged | (found.least_curvature < WELL_CONDITIONED))
    if not (settings.remedies and np.count_nonzero(doubtful)):
        return found
    whitened = replace(settings, whiten=True, project=False, damping=0.0, exact=False)
    near = doubtful & objective.near_constraint(found.theta)
    if len(again := np.flatnonzero(doubtful & (found.converged | ~near))):
        better = _by_newton(objective.select(again), found.theta[again], free[again], whitened)
        better.least_curvature[:] = 0.0
        found.put(again[better.value < np.inf], better.select(better.value < np.inf))
    if len(blocked := np.flatnonzero(near & ~found.converged)):
        better = _interior_point(objective.select(blocked), found.theta[blocked], free[blocked], whitened)
        no_worse = better.value < found.value[blocked] + SAME_OPTIMUM
        found.put(blocked[no_worse], better.select(no_worse))
    return found


def _in_angles(objective: InAngles, start: Array, free: Array, settings: Settings) -> Minimum:
    found = _minimise(objective, objective.angles(start, free), free, settings)
    for at in objective.matrices:
        # A profile wants the slope in a correlation that it holds.
        found.gradient[:, at] /= np.where(free[:, at], 1.0, -np.sin(found.theta[:, at]))
    found.theta = np.where(free, objective.correlations(found.theta), start)
    found.on_constraint |= objective.objective.near_constraint(found.theta) & ~objective.near_constraint(
        objective.angles(found.theta, free)
    )
    return found


def _interior_point(objective: Objective, stuck: Array, free: Array, settings: Settings) -> Minimum:
    """Minimises with a log barrier whose weight is let down by stages (Nocedal and Wright, chapter 19).

    It first backs away along the normal of the constraint, since from right against a curved one every step crosses it.
    """
    count, first = len(stuck), with_barrier(objective, BARRIERS[0])
    push = (
        first.derivatives(stuck, scoring := np.zeros(count, bool)).gradient
        - objective.derivatives(stuck, scoring).gradient
    )
    push *= (sizes := np.where(stuck == 0, 1.0, np.abs(stuck))) * free
    normal = np.nan_to_num(-push / norms(push)[:, None]) * sizes
    tries = objective.space.clip(stuck + np.r_[0.0, np.logspace(-9, 0, 19)][:, None, None] * normal)
    theta, _ = lowest_of(first, tries)
    for weight in BARRIERS:
        found = _by_newton(with_barrier(objective, weight), theta, free, replace(settings, tolerance=weight / 1000))
        theta = found.theta
    found.value = objective.value(theta)
    found.least_curvature[:], found.on_constraint[:] = 0.0, True
    return found


def _by_newton(objective: Objective, start: Array, free: Array, settings: Settings) -> Minimum:
    end, converged = newton(objective, start, free, settings)
    step, least = end.step(), end.least_curvature()
    value, risky, doubtful = _after_last_step(end.theta, end.value, end.gradient, step, least, converged)
    theta = objective.space.moved(end.theta, step)
    if len(at := risky):
        beyond = objective.select(at).value(theta[at])
        better = beyond <= end.value[at] + CONVERGED + end.noise[at]
        theta[at[~better]], value[at[better]] = end.theta[at[~better]], beyond[better]
    if len(at := doubtful):
        # Rounding must not pass for a better fit, so where it shows, the value is taken at its worst.
        rounding = objective.select(at).rounding(theta[at])
        value[at] += np.where(rounding > CONVERGED, rounding, 0.0)
    return Minimum(theta, value, end.gradient, step, end.root_diagonal, end.noise, least, converged, converged & False)


@kernel
def _after_last_step(
    theta: Array, before: Array, gradient: Array, step: Array, least: Array, converged: Array
) -> tuple[Array, Array, Array]:
    """The value that the step promises; the members for which that needs a look; and those in which rounding may show.

    A long last step, or any along a direction that is nearly flat, is not known to be safe. A member that has not
    converged gets a step of 0.
    """
    value, listed, counts = before.copy(), np.empty((2, len(theta)), np.intp), np.zeros(2, np.intp)
    for m in range(len(theta)):
        risky, gain = converged[m] and least[m] < _NEARLY_FLAT, 0.0
        for j in range(theta.shape[1]):
            step[m, j] = step[m, j] if converged[m] else 0.0
            risky |= abs(step[m, j]) > SMALL_STEP * abs(theta[m, j])
            # The slope in a coefficient that is all but 0 can overflow.
            gain += step[m, j] * gradient[m, j] if np.isfinite(step[m, j] * gradient[m, j]) else 0.0
        value[m] += 0.0 if risky else gain / 2
        for kind, holds in enumerate((risky, value[m] < np.inf and not (converged[m] and least[m] > WELL_CONDITIONED))):
            listed[kind, counts[kind]] = m
            counts[kind] += holds
    return value, listed[0, : counts[0]], listed[1, : counts[1]]
