"""Decides what kind of point the solver ended at, and which coefficients have a standard error there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, column_lengths, triangle
from wilks_engine.fitting.minimise import BARRIERS, WELL_CONDITIONED, Minimum
from wilks_engine.fitting.newton import Local, examine, whitening
from wilks_engine.likelihood.likelihood import Likelihood
from wilks_engine.likelihood.model import BoundModel
from wilks_schemas.fits import CoefficientStatus, FitStatus

_INVOLVED = 1e-6
"""The least share that a coefficient has in a direction which involves it."""
_EXACT = np.ones(1, bool)


@dataclass(frozen=True)
class Fit:
    model: BoundModel
    theta: Array
    """Finite throughout: an infinite estimate stands at a value where the likelihood has stopped rising."""
    value: float
    status: FitStatus
    states: tuple[CoefficientStatus, ...]
    k: int
    spread: Array
    """S, with SSᵀ the covariance. It holds for any function of the coefficients that the data determine."""
    others: tuple[tuple[float, Array], ...] = ()
    """The log-likelihood and the coefficients at each lesser optimum that was found."""

    @cached_property
    def loglik(self) -> float:
        if self.status == "perfect_fit":
            return np.inf
        return float(self.model.likelihood.loglik_of(np.array(self.value)))

    @property
    def reached_supremum(self) -> bool:
        return self.status in ("optimum", "limit")

    @cached_property
    def regular(self) -> Array:
        return np.array([state == "estimated" for state in self.states], bool)

    @cached_property
    def se(self) -> Array:
        return np.where(self.regular, np.linalg.norm(self.spread, axis=1), np.nan)

    def having(self, *states: CoefficientStatus) -> list[str]:
        return [name for name, state in zip(self.model.names, self.states, strict=True) if state in states]


def diagnose(model: BoundModel, end: Minimum, unsmooth: Array, generic: Callable[[], Array]) -> Fit:
    """`end` has one member. `generic` gives scattered points, at which to tell a ridge from a passing flat spot.

    At a true optimum, one more Newton step changes nothing. On the way to infinity each step gains ever less, but
    still multiplies the variance of the coefficients involved. That test needs no threshold on their size.
    """
    likelihood = replace(model.likelihood, barrier=BARRIERS[-1]) if end.on_wall[0] else model.likelihood
    theta, size, free = end.theta[0], end.theta.shape[1], ~unsmooth[None]
    if not size:
        return Fit(model, theta, float(end.value[0]), "optimum", (), 0, np.empty((0, 0)))
    states: list[CoefficientStatus] = ["not_smooth" if held else "estimated" for held in unsmooth]
    here = examine(likelihood, end.theta, free, _EXACT)
    if _is_perfect(model, here, bool(end.converged[0])):
        dispersion = _in_dispersion(model)
        states = ["on_bound" if dispersion[j] and _vanishes(model, theta, j) else "not_converged" for j in range(size)]
        return Fit(model, theta, float(end.value[0]), "perfect_fit", tuple(states), size, np.zeros((size, 0)))
    if _is_plainly_regular(likelihood, here, end, unsmooth):
        return Fit(model, theta, float(here.value[0]), "optimum", tuple(states), size, here.spread()[0])

    value = float(model.likelihood.value(end.theta)[0])
    here = examine(likelihood, end.theta, free, _EXACT, careful=True)
    space = likelihood.space
    pressed = space.pressed(end.theta, here.gradient)[0] & ~unsmooth
    unseen = whitening(likelihood, end.theta, free & ~pressed)[1][0] > _INVOLVED
    ridge, lost = _ridge(likelihood, generic(), free[0]) if unseen.any() else (unseen, 0)
    if not end.converged[0]:
        return Fit(model, theta, value, "not_converged", ("not_converged",) * size, size - lost, np.zeros((size, 0)))
    step = here.step()
    beyond = examine(likelihood, space.moved(end.theta, step), free, _EXACT, careful=True)
    change = np.log(_relative_variance(likelihood, beyond) / _relative_variance(likelihood, here))
    drifting = (np.abs(change) > 0.1) & ~pressed & (not end.on_wall[0] or ~_on_wall(model, here))
    outward = (drifting & (step[0] / theta > 1e-3)) | _flat_outward(likelihood, theta, unseen & ~ridge & ~pressed.any())
    vanishing = drifting & (space.strides > 0) & (step[0] / theta < -1e-3) & ~outward.any()
    walled = _on_wall(model, here) if end.on_wall[0] else pressed & False
    for j in np.flatnonzero(~unsmooth):
        if ridge[j]:
            states[j] = "not_identifiable"
        elif pressed[j] or vanishing[j] or walled[j]:
            states[j] = "on_bound"
        elif outward[j]:
            states[j] = "plus_infinity" if theta[j] > 0 else "minus_infinity"
        elif drifting[j] or unseen[j] or not here.spread()[0, j].any():
            states[j] = "not_identifiable"
    at_limit = outward.any() or ((drifting & ~vanishing & ~walled).any() and not vanishing.any())
    return Fit(model, theta, value, "limit" if at_limit else "optimum", tuple(states), size - lost, here.spread()[0])


def _is_plainly_regular(likelihood: Likelihood, here: Local, end: Minimum, unsmooth: Array) -> bool:
    """The usual case, settled without a further pass over the data: the last step left the curvature as it was."""
    least, before = here.curvatures[0, 0], end.least_curvature[0]
    return bool(
        end.converged[0]
        and least > 10 * WELL_CONDITIONED
        and abs(least - before) < 0.02 * least
        and np.all(unsmooth | (np.abs(here.diagonal - end.diagonal) < 0.01 * here.diagonal))
        and not (likelihood.space.bounded and likelihood.space.pressed(here.theta, here.gradient).any())
    )


def _is_perfect(model: BoundModel, here: Local, converged: bool) -> bool:
    """Whether a density has collapsed onto its data, so that the likelihood has no upper limit."""
    likelihood = model.likelihood
    if model.distribution.discrete:
        return False
    if converged:
        return bool(here.rounding()[0] ** 2 > 0.05 * likelihood.n)
    variance = model.distribution.variance(likelihood.predictor.outputs(here.theta), None)
    return bool(np.sqrt(np.min(variance)) <= 1e-8 * np.abs(likelihood.observed.y).mean() + 1e-90)


def _in_dispersion(model: BoundModel) -> Array:
    predictor = model.likelihood.predictor
    involved = np.ones(predictor.size, bool)
    for j, index, _ in predictor.tape.first:
        involved[predictor.blocks[index].columns] &= j != 0
    return involved


def _vanishes(model: BoundModel, theta: Array, index: int) -> bool:
    return bool(model.likelihood.space.strides[index] > 0 and abs(theta[index]) < 1e-6)


def _relative_variance(likelihood: Likelihood, at: Local) -> Array:
    """Each coefficient's variance, on the scale on which it moves."""
    variance = np.sum(at.spread() ** 2, axis=2)
    return np.asarray(np.where(likelihood.space.logged(at.theta), variance / at.theta**2, variance)[0])


def _on_wall(model: BoundModel, here: Local) -> Array:
    """The coefficients that a wall holds back: without the barrier, the likelihood still pulls on them."""
    pull = np.abs(model.likelihood.expand(here.theta, _EXACT).gradient - here.gradient)[0]
    return np.asarray(pull * np.maximum(np.abs(here.theta[0]), 0.1) > 1e-4)


def _flat_outward(likelihood: Likelihood, theta: Array, suspects: Array) -> Array:
    """Of coefficients that the data cannot see here, those that have run so far out that further changes nothing."""
    if not suspects.any():
        return suspects
    here, further, back = likelihood.value(np.where(suspects, theta * np.array([[1.0], [2.0], [1e-16]]), theta))
    return np.asarray(suspects & (further < here + 1e-6) & (back > here + 1e-6))


def _ridge(likelihood: Likelihood, points: Array, free: Array) -> tuple[Array, int]:
    """The coefficients that cannot be told apart at any of `points`, and how many directions that costs."""

    def blocks() -> list[Array]:
        found = [np.zeros((len(points), 0, len(free)))]
        for part in likelihood.parts(len(points)):
            for jacobian in part.predictor.jacobians(points)[1].values():
                rows = np.nan_to_num(jacobian, posinf=0.0, neginf=0.0).swapaxes(1, 2) * free
                # Scaled to the coefficients and then row by row, so that no row outweighs the rest.
                rows *= np.where(points == 0, 1.0, np.abs(points))[:, None, :]
                found = [triangle([*found, rows / np.maximum(np.abs(rows).max(axis=2, keepdims=True), 1e-300)])]
        return found

    factor = triangle(blocks())
    _, singular, rows = np.linalg.svd(factor / column_lengths(factor)[:, None, :])
    unseen = singular < 1e-13
    fullest = np.flatnonzero(unseen.sum(axis=1) == unseen.sum(axis=1).min())
    shares = np.linalg.norm(rows[fullest] * unseen[fullest, :, None], axis=1)
    return (np.median(shares, axis=0) > _INVOLVED) & free, int(unseen[fullest[0]].sum() - np.count_nonzero(~free))
