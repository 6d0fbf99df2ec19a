"""How one side of a profile is to be followed: on what scale, how far at first, and what limits it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter, Point, Target
from wilks_engine.linear_algebra import norms
from wilks_engine.model.quantities import Quantity
from wilks_engine.optimise.information import information_subspaces
from wilks_engine.optimise.space import Space

_LONGEST_UNIT, _FAR = 2.0, 60.0
"""On the log scale, the greatest first step, and the distance beyond which a level profile stays level."""


@dataclass(frozen=True)
class Direction:
    """Positions `u` grow in the direction of travel."""

    quantity: Quantity
    side: float
    """−1 for the lower limit, and 1 for the upper."""
    sign: float
    """Of a coefficient that keeps its sign, for which u is log |x|; otherwise 0."""
    scale: float
    """For an infinite estimate, u is asinh(x / scale), so that the way back takes few steps; otherwise 0."""
    bound: float
    floor: float
    cutoff: float
    """The least value of the objective, and the value at the limit."""
    unit: float
    """About one standard error."""
    far: float
    """A distance beyond which a level profile is taken to stay level."""
    tangent: Array
    """How the coefficients move with the quantity at the start."""
    free: Array
    space: Space
    jumps: bool
    """Whether the profile is a step function."""
    pieces: int
    """How many steps to take up to the cutoff. Several give a curve that is worth drawing."""

    def u(self, x: float) -> float:
        """The position of a value of the quantity."""
        if self.sign:
            return self.side * self.sign * float(np.log(max(self.sign * x, 0.0)))
        return self.side * (math.asinh(x / self.scale) if self.scale else x)

    def x(self, u: float) -> float:
        """The value of the quantity at a position."""
        if self.sign:
            return self.sign * float(np.exp(self.sign * self.side * u))
        return self.side * (self.scale * float(np.sinh(u)) if self.scale else u)

    @property
    def is_logarithmic(self) -> bool:
        """Whether equal steps multiply the quantity."""
        return bool(self.sign or self.scale)

    def z(self, value: float) -> float:
        """The root of the deviance, which is near a straight line in `u`."""
        return math.sqrt(2 * max(value - self.floor, 0.0))

    def rate(self, point: Point) -> float:
        """dz/du."""
        return self.side * point.slope * self._stretch(point.x) / max(self.z(point.value), 1e-3)

    def target(self, u: float, last: Point, before: Point | None, reach: float) -> Target:
        """The start continues the path through the last two points."""
        theta, ahead = last.theta, u - self.u(last.x)
        if before is None or (behind := self.u(last.x) - self.u(before.x)) == 0:
            step = self.tangent * (self.side * ahead * self._stretch(last.x))
        else:
            ratio, share = theta / before.theta, ahead / behind
            step = (
                np.where(self.space.on_log_scale(theta) & (ratio > 0), theta * np.log(ratio), theta - before.theta)
                * share
            )
            if self.scale:
                step = np.where(self.space.on_log_scale(theta) | ~(ratio > 0), step, theta * (ratio**share - 1))
        x = self.bound if u >= self.u(self.bound) else self.x(u)
        guess = self.space.moved(theta, np.where(self.free, step, 0.0))
        return Target(self.quantity, x, guess, theta, self.free, reach * self._stretch(last.x), self.cutoff)

    def on_log_scale(self, x: float) -> "Direction":
        """The same side, for a coefficient that keeps the sign of x."""
        return replace(self, sign=float(np.sign(x)), scale=0.0, unit=min(self.unit / abs(x), _LONGEST_UNIT), far=_FAR)

    def _stretch(self, x: float) -> float:
        return math.hypot(x, self.scale) if self.is_logarithmic else 1.0


def plan_directions(
    fitter: ConstrainedFitter, quantity: Quantity, origin: Point, rise: float, pieces: int
) -> list[Direction]:
    """Downward and upward from `origin`, to where the objective is `rise` above the fit's."""
    fit, space, index, x = fitter.fit, fitter.likelihood.space, quantity.index, origin.x
    gradient = np.nan_to_num(quantity.gradient(origin.theta[None])[0], posinf=0.0, neginf=0.0)
    loadings = gradient @ fit.covariance_root
    se, tangent = float(norms(loadings)), np.zeros(len(gradient))
    if fit.regular[list(quantity.used)].all() and se > 0:
        tangent = np.where(fit.regular, fit.covariance_root @ (loadings / se) / se, 0.0)
    else:
        sizes = np.maximum(np.abs(origin.theta), np.abs(fitter.plain_guess))
        sizes[sizes == 0] = 1.0
        alone = 1 / information_subspaces(fitter.likelihood, origin.theta[None]).scale[0]
        se = float(norms(gradient * np.clip(alone, 1e-3 * sizes, sizes / 4))) or 0.01 * abs(x) or 1.0
    sign = float(np.sign(x)) if index is not None and space.log_scale[index] else 0.0
    scale = 0.0
    if index is not None and not sign and "infinity" in fit.states[index]:
        scale = min(float(np.hypot(fitter.ordinary.centre[index], fitter.ordinary.scale[index])), abs(x) / 20)
    unit, far = (min(se / abs(x), _LONGEST_UNIT), _FAR) if sign or scale else (se, 1e3 * max(se, abs(x)))
    bounds = (-np.inf, np.inf) if index is None else (float(space.lower[index]), float(space.upper[index]))
    jumps, free = bool(fitter.structure.stepped[list(quantity.used)].any()), np.ones(len(gradient), bool)
    return [
        Direction(
            quantity,
            way,
            sign,
            scale,
            bound,
            fit.value,
            fit.value + rise,
            unit,
            far,
            tangent,
            free,
            space,
            jumps,
            pieces,
        )
        for way, bound in zip((-1.0, 1.0), bounds, strict=True)
    ]
