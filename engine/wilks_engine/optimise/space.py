"""Where the coefficients may go, and on what scale each moves."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.kernels import kernel, subroutine


@dataclass(frozen=True)
class Space:
    """Bounds and scales, by coefficient."""

    lower: Array
    upper: Array
    max_log_step: Array
    """Where positive, a coefficient keeps its sign and moves on the log scale, by at most this much a step."""
    barrier: float = 0.0
    """The weight of a log barrier on the objective's other constraints, for an optimum that lies on one."""
    least_sizes: Array | None = None
    """Where it is known, a move that is material for a coefficient even at 0; elsewhere 0."""
    matrices: tuple[Array, ...] = ()
    """The places of the correlations of each matrix of three rows or more, which bounds alone cannot keep valid."""

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return len(self.lower)

    @cached_property
    def log_scale(self) -> Array:
        """Which coefficients keep their sign, as an SD does, and a multiplier of something positive."""
        return np.asarray(self.max_log_step > 0)

    @cached_property
    def bounded(self) -> bool:
        """Whether a step can reach a bound. One on the log scale cannot reach 0."""
        reachable = (self.lower > -np.inf) & ((self.lower != 0) | ~self.log_scale)
        return bool(np.count_nonzero(reachable | (self.upper < np.inf)))

    @cached_property
    def box(self) -> Array:
        """For kernels: the lower and the upper bounds, or none if no step can reach them, and `max_log_step`."""
        box = np.array([self.lower, self.upper, self.max_log_step], float)
        if not self.bounded:
            box[0] = -np.inf
        return box

    def whole_matrices(self) -> tuple[Array, ...]:
        """Those `matrices` whose correlations have their own bounds, and no others."""
        return tuple(at for at in self.matrices if np.all((self.lower[at] == -1) & (self.upper[at] == 1)))

    def within(self, lower: Array, upper: Array) -> "Space":
        """The part of the space that is also within these bounds."""
        return replace(self, lower=np.maximum(self.lower, lower), upper=np.minimum(self.upper, upper))

    def contains(self, theta: Array) -> Array:
        """Whether each member is within the bounds."""
        return np.asarray(np.all((theta >= self.lower) & (theta <= self.upper), axis=-1))

    def clip(self, theta: Array) -> Array:
        """The nearest points within the bounds."""
        return np.asarray(np.minimum(np.maximum(theta, self.lower), self.upper))

    def on_log_scale(self, theta: Array) -> Array:
        """As `log_scale`, but false for a coefficient at 0, which has no log."""
        return np.asarray(self.log_scale & (theta != 0))

    def moved(self, theta: Array, step: Array) -> Array:
        """θ + step, or θ exp(step / θ) on the log scale; cut off at the bounds."""
        cells = np.empty((2, *np.broadcast(theta, step).shape))
        cells[0], cells[1] = theta, step
        _move(cells.reshape(2, -1), np.array([self.lower, self.upper, self.max_log_step], float))
        return np.asarray(cells[0])

    def active_bounds(self, theta: Array, gradient: Array) -> Array:
        """Which coefficients lie on a bound that the gradient would have them cross."""
        return np.asarray(_is_active(theta, gradient, self.lower, self.upper))


def _is_active(theta: Values, gradient: Values, lower: Values, upper: Values) -> Values:
    return ((theta <= lower) & (gradient >= 0)) | ((theta >= upper) & (gradient <= 0))


is_active = subroutine(_is_active)
"""`active_bounds` for one coefficient."""


@subroutine
def clipped(value: float, lower: float, upper: float) -> float:
    """The nearest number between the two. NaN stays NaN."""
    return lower if value < lower else upper if value > upper else value


@kernel
def _move(cells: Array, box: Array) -> None:
    lower, upper, max_log_step = box[0], box[1], box[2]
    for at in range(cells.shape[1]):
        j, theta, step = at % len(lower), cells[0, at], cells[1, at]
        trial = theta * np.exp(step / theta) if max_log_step[j] > 0 and theta != 0 else theta + step
        cells[0, at] = clipped(trial, lower[j], upper[j])


def units_of(theta: Array) -> Array | None:
    """For each coefficient a power of 2 near its size, in which its curvature stays in range; None if all are 1.

    They are 2²⁵⁶ apart, so those of ordinary coefficients are 1. Scaling by a power of 2 changes no digit.
    """
    units = np.empty(theta.shape)
    return units if _fill_units(np.array(theta, float, order="C").ravel(), units.ravel()) else None


@subroutine
def needs_unit(theta: float) -> bool:
    """Whether `units_of` gives this coefficient a unit other than 1."""
    return bool(2.0**128 < abs(theta) < np.inf or 0 < abs(theta) < 2.0**-128)


@kernel
def _fill_units(theta: Array, units: Array) -> bool:
    scaled = False
    for at in range(len(theta)):
        units[at] = 1.0
        if needs_unit(theta[at]):
            units[at], scaled = 2.0 ** (256 * min(max(np.rint(np.log2(abs(theta[at])) / 256), -3), 3)), True
    return scaled


def log_sizes(theta: Array) -> Array:
    """log |θ|, with 0 for a coefficient at 0."""
    return np.asarray(np.log(np.abs(np.where(theta == 0, 1.0, theta))))


def near_overflow(theta: Array) -> bool:
    """Whether a coefficient is most of the way, in its log, to the largest or the smallest number."""
    return bool(np.abs(log_sizes(theta)).max(initial=0.0) > 400)
