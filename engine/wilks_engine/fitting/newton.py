"""Damped Newton steps for a batch of problems at once."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from wilks_engine.arrays import EPSILON, Array, column_lengths
from wilks_engine.likelihood.likelihood import Likelihood

RANK_TOLERANCE = 1e-12
"""A direction whose singular value in the scaled Jacobian is below this is one that the data cannot see."""
_PATIENCE = 14
_NEGATIVE_CURVATURE = -1e-4

Settle = Callable[[Likelihood, Array, Array], Array]
"""Moves some free coefficients straight to their optimum given the rest: (likelihood, theta, free) → theta."""


@dataclass(frozen=True)
class Settings:
    tolerance: float = 1e-9
    """On the Newton decrement gᵀH⁻¹g, which is twice the log-likelihood still to gain, whatever the units."""
    relative: float = 0.0
    """Added to the tolerance, as a fraction of the value."""
    iterations: int = 200
    damping: float = 0.0
    exact: bool | None = False
    """Whether the first step uses the Hessian, not Fisher scoring; None if no step does."""
    careful: bool = False
    """Step in a basis from the Jacobian's QR factor. It takes three passes over the data, and halves lost digits."""
    settle: Settle | None = None


@dataclass
class Batch:
    """Arrays with one entry for each member."""

    def of_members(self, members: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[members] for field in fields(self)))

    def put(self, members: Array, part: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[members] = getattr(part, field.name)


@dataclass
class Local(Batch):
    """The quadratic model at a point, along directions in which it is diagonal."""

    theta: Array
    value: Array
    gradient: Array
    diagonal: Array
    """The curvature along each coefficient."""
    axes: Array
    """(members, coefficients, directions)."""
    slopes: Array
    curvatures: Array
    """Ascending, and scaled so that 1 is the curvature along one coefficient alone."""
    exact: Array

    @property
    def sizes(self) -> Array:
        return np.asarray(np.maximum(np.abs(self.curvatures), 1e-14))

    def decrement(self) -> Array:
        return np.asarray((self.slopes * self.slopes / self.sizes).sum(axis=1))

    def step(self) -> Array:
        return np.asarray((self.axes @ (-self.slopes / self.sizes)[..., None])[..., 0])

    def rounding(self) -> Array:
        """How many standard errors the coefficients' own rounding error amounts to."""
        return np.asarray(4 * EPSILON * np.sqrt((self.theta * self.theta * self.diagonal).sum(axis=1)))

    def spread(self) -> Array:
        """S such that SSᵀ is the inverse curvature."""
        return np.asarray(self.axes / np.sqrt(self.sizes)[:, None, :])


class Run(NamedTuple):
    end: Local
    converged: Array


def examine(likelihood: Likelihood, theta: Array, free: Array, exact: Array, careful: bool = False) -> Local:
    space = likelihood.space
    value, gradient, curvature = likelihood.expand(theta, exact & (not careful))
    movable = free & ~space.pressed(theta, gradient) if space.bounded else free
    # A step on the log scale curves, which adds gradient / theta to the Hessian.
    turning = np.where(space.logged(theta) & exact[:, None], gradient / theta, 0.0)
    along = np.arange(theta.shape[1])
    diagonal, slopes, basis = np.abs(curvature[:, along, along]), gradient * movable, None
    if careful:
        basis, _ = whitening(likelihood, theta, movable)
        refined, slopes, curvature = likelihood.expand(theta, exact, basis)
        value = np.maximum(value, refined)
        curvature += basis.swapaxes(1, 2) @ (turning[..., None] * basis)
        movable = np.asarray(basis.any(axis=1))
    else:
        curvature[:, along, along] += turning
    # Where the curvature vanishes but the slope does not, the slope sets the scale of a step.
    metric = np.maximum(np.abs(curvature[:, along, along]), slopes * slopes / (likelihood.n + np.abs(value[:, None])))
    scale = np.where(movable & (metric > 1e-290), 1 / np.sqrt(metric), 0.0)
    curvature *= scale[:, :, None]
    curvature *= scale[:, None, :]
    curvature[:, along, along] += scale == 0
    if not np.isfinite(curvature.sum()):
        broken = ~np.isfinite(curvature.sum(axis=(1, 2)))
        value[broken], curvature[broken], scale[broken] = np.inf, 0.0, 0.0
    curvatures, vectors = np.linalg.eigh(curvature)
    axes = scale[:, :, None] * vectors
    slopes = (slopes[:, None, :] @ axes)[:, 0]
    return Local(theta, value, gradient, diagonal, axes if basis is None else basis @ axes, slopes, curvatures, exact)


def whitening(likelihood: Likelihood, theta: Array, movable: Array) -> tuple[Array, Array]:
    """A basis in which Fisher scoring's matrix is the identity, and each coefficient's share in what it cannot see."""
    factor = np.nan_to_num(likelihood.information_factor(theta), posinf=0.0, neginf=0.0) * movable[:, None, :]
    lengths = column_lengths(factor)
    _, singular, rows = np.linalg.svd(factor / lengths[:, None, :])
    seen = singular > RANK_TOLERANCE
    vectors = rows.swapaxes(1, 2) * movable[:, :, None]
    basis = vectors * np.where(seen, 1 / singular, 0.0)[:, None, :] / lengths[:, :, None]
    return basis, np.linalg.norm(vectors * ~seen[:, None, :], axis=2)


def newton(likelihood: Likelihood, start: Array, free: Array, settings: Settings) -> Run:
    """Minimises from each row of `start` over its `free` coefficients.

    Far from an optimum it takes Fisher scoring steps, which need no second derivatives and always lead downhill.
    Levenberg–Marquardt damping grows when a step fails and fades when the quadratic model holds.
    """

    def visit(theta: Array, exact: Array) -> Local:
        theta = settings.settle(likelihood, theta, free) if settings.settle else theta
        return examine(likelihood, theta, free, exact, settings.careful)

    count = len(start)
    here = visit(np.array(start), np.full(count, bool(settings.exact)))
    run = Run(here, np.zeros(count, bool))
    members, damping = np.arange(count), np.full(count, settings.damping)
    failures, idle = np.zeros(count), np.zeros(count)
    for remaining in range(settings.iterations, -1, -1):
        decrement, rounding, downhill = here.decrement(), here.rounding(), here.curvatures[:, 0] < _NEGATIVE_CURVATURE
        tolerance = settings.tolerance + settings.relative * here.value + rounding * rounding
        # Once steps gain nothing, a decrement at the level of the arithmetic's noise is as good as it gets.
        flat = decrement <= np.where(idle >= _PATIENCE, np.maximum(tolerance, 1e-7), tolerance)
        valid = here.value < np.inf
        converged = flat & valid & ~downhill & (here.exact | (settings.exact is None))
        ended = converged | ~valid | (idle >= _PATIENCE) | (remaining == 0)
        if ended.any():
            if len(members) == count and ended.all():
                return Run(here, converged)
            run.end.put(members[ended], here.of_members(ended))
            run.converged[members[ended]] = converged[ended]
            going = np.flatnonzero(~ended)
            if not len(going):
                break
            here, likelihood = here.of_members(going), likelihood.of_members(going)
            state: list[Array] = [members, free, damping, failures, idle, decrement, rounding, downhill, flat]
            members, free, damping, failures, idle, decrement, rounding, downhill, flat = (a[going] for a in state)
        trial, predicted, stiffness = _propose(likelihood, here, damping, flat & downhill & (idle > 2))
        near = (decrement < 10 + 0.25 * likelihood.n) & (flat | ~downhill) & (settings.exact is not None)
        there = visit(trial, near)
        gain = here.value - there.value
        noise = rounding + 8 * EPSILON * (np.abs(here.value) + likelihood.n)
        accepted, agreement = gain >= -noise, (gain + noise) / predicted
        failures = np.where(accepted, 0, failures + 1)
        idle = np.where(gain > noise + 0.1 * settings.tolerance, 0, idle + 1)
        # Damping equal to the curvature along the last step halves the next one.
        damping = np.where(
            agreement > 0.25, damping * np.where(agreement > 0.75, 0.1, 0.5), damping + stiffness * (2**failures - 0.5)
        )
        if accepted.all():
            here = there
        else:
            here.put(accepted, there.of_members(accepted))
    return run


def _propose(likelihood: Likelihood, here: Local, damping: Array, on_saddle: Array) -> tuple[Array, Array, Array]:
    """The next point, the gain that the quadratic model predicts, and the damped curvature along the step."""
    sizes, slopes = here.sizes, here.slopes
    if on_saddle.any():
        slopes = slopes.copy()
        slopes[on_saddle, 0] = np.copysign(0.1 * np.sqrt(sizes[on_saddle, 0]), slopes[on_saddle, 0])
    damped = sizes + damping[:, None]
    moves = -slopes / damped
    step = (here.axes @ moves[..., None])[..., 0]
    space = likelihood.space
    overreach = np.where(space.logged(here.theta), np.abs(step / here.theta) / space.strides, 0.0)
    shrink = 1 / overreach.max(axis=1, initial=1.0)[:, None]
    moves *= shrink
    squares = moves * moves
    predicted = -(slopes * moves + 0.5 * sizes * squares).sum(axis=1)
    stiffness = (damped / shrink * squares).sum(axis=1) / np.maximum(squares.sum(axis=1), 1e-300)
    return space.moved(here.theta, step * shrink), np.maximum(predicted, 1e-300), stiffness
