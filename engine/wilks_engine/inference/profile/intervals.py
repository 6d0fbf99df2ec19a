"""Profiles several quantities of a fit, and starts again if that turns up a better optimum."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.profile.branches import search_other_branches
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter, Point, point_at
from wilks_engine.inference.profile.direction import Direction, plan_directions
from wilks_engine.inference.profile.trace import End, Profile, Trace, trace, trace_together
from wilks_engine.model.quantities import Quantity, coefficient
from wilks_engine.progress import Progress, portion
from wilks_engine.tolerances import IMPROVEMENT
from wilks_schemas.base import Notice

_MOST_RESTARTS = 5


def profile_all(
    fit: Fit, quantities: list[Quantity], rise: float, pieces: int, progress: Progress
) -> tuple[Fit, list[Profile], list[Notice]]:
    """The profiles up to `rise` above the best value. A better optimum met on the way replaces the fit."""
    first, profiles = fit, None
    for _ in range(_MOST_RESTARTS):
        if not fit.reached_supremum:
            profiles = None
            break
        profiles = _profiles(ConstrainedFitter(fit), quantities, rise, pieces, progress)
        best = min((end.last for p in profiles for end in p.ends), key=lambda point: point.value, default=None)
        if best is None or best.value > fit.value - IMPROVEMENT:
            break
        again = maximise(fit.model, [best.theta[None]])
        if not again.reached_supremum or again.value > fit.value - IMPROVEMENT:
            break
        fit, profiles = again, None
    message = (
        f"Profiling met a point better than the first fit, so the fit was restarted there and gained "
        f"{first.value - fit.value:.4g} in log-likelihood. All figures here are from the new optimum."
    )
    notices = [] if fit is first else [Notice(code="fit_restarted", message=message)]
    return fit, profiles or [_failed(point_at(quantity, fit.theta, fit.value)) for quantity in quantities], notices


def _failed(origin: Point) -> Profile:
    return Profile(origin, [End("failed", np.nan, origin), End("failed", np.nan, origin)])


def _profiles(
    fitter: ConstrainedFitter, quantities: list[Quantity], rise: float, pieces: int, progress: Progress
) -> list[Profile]:
    origins = [_origin(fitter, quantity, rise) for quantity in quantities]
    usable = [at for at, origin in enumerate(origins) if np.isfinite(origin.x)]
    plans = [
        (at, direction)
        for at in usable
        for direction in plan_directions(fitter, quantities[at], origins[at], rise, pieces)
    ]
    ends = trace_together(
        fitter, [_side(fitter, direction, origins[at]) for at, direction in plans], portion(progress, 0.0, 0.8)
    )
    profiles = [_failed(origin) for origin in origins]
    for (at, direction), end in zip(plans, ends, strict=True):
        profiles[at].ends[direction.side > 0] = end
    search_other_branches(fitter, [(direction, profiles[at]) for at, direction in plans], rise)
    return profiles


def _side(fitter: ConstrainedFitter, direction: Direction, origin: Point) -> Trace[End]:
    """An estimate at infinity needs no trace to show that the interval is open on that side."""
    index, towards = direction.quantity.index, "plus_infinity" if direction.side > 0 else "minus_infinity"
    if index is not None and fitter.fit.states[index] == towards and np.isinf(direction.bound):
        return End("unbounded", direction.bound, origin, [origin])
    return (yield from trace(direction, origin))


def _origin(fitter: ConstrainedFitter, quantity: Quantity, rise: float) -> Point:
    """The estimate; or, if a derived quantity is undefined or has no slope there, a point a little way off."""
    fit = fitter.fit
    irregular = [index for index in quantity.used if not fit.regular[index] and not fitter.structure.kinked[index]]
    origin = point_at(quantity, fit.theta, fit.value)
    if quantity.index is not None or (not irregular and _has_slope(quantity, fit.theta)):
        return origin
    traces = []
    for index in irregular or quantity.used:
        start = point_at(other := coefficient(fit.model, index), fit.theta, fit.value)
        traces += [_side(fitter, direction, start) for direction in plan_directions(fitter, other, start, rise / 4, 1)]
    for end in trace_together(fitter, traces):
        if end.status == "found" and _has_slope(quantity, end.last.theta):
            return point_at(quantity, end.last.theta, end.last.value, trusted=False)
    return origin


def _has_slope(quantity: Quantity, theta: Array) -> bool:
    value, gradient = quantity.value(theta[None]), quantity.gradient(theta[None])
    return bool(np.isfinite(value + gradient.sum())[0] and gradient.any())
