"""The outline of a joint region, cut in slices so that it can bend as far as a banana does."""

from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter, Point, Target
from wilks_engine.inference.profile.direction import plan_directions
from wilks_engine.inference.profile.trace import Profile, trace, trace_together
from wilks_engine.model.quantities import Quantity
from wilks_engine.progress import Progress

_SLICES = 40


@dataclass(frozen=True)
class Outline:
    """The boundary of a joint confidence region. It is not `closed` if the region goes on beyond it."""

    polygon: Array
    closed: bool


def window(profile: Profile, rise: float) -> tuple[float, float]:
    """The limits; on an open side, a value far enough out to show that the profile has levelled off."""
    points, ends = profile.points(), [end.limit for end in profile.ends]
    for side, way in enumerate((-1, 1)):
        if not np.isfinite(ends[side]):
            outward = [point for point in points[::way] if way * (point.x - profile.origin.x) >= 0] or [profile.origin]
            level = next(point for point in outward if abs(point.value - outward[-1].value) < 0.05 * rise)
            ends[side] = level.x
            if level is outward[0] and np.isfinite(ends[1 - side]):
                # The estimate itself is on the plateau, so look along the other side for where that begins.
                inward = [point for point in points[::-way] if point.value > level.value + 0.02 * rise]
                ends[side] = ends[1 - side] + 2 * (inward[0].x - ends[1 - side]) if inward else level.x
            if ends[side] == ends[1 - side] or (level is outward[0] and not np.isfinite(ends[1 - side])):
                ends[side] += way * (abs(ends[side]) or 1.0)
    return ends[0], ends[1]


def profile_at(
    fitter: ConstrainedFitter, quantity: Quantity, profile: Profile, values: Array, reach: float | None = None
) -> list[Point]:
    """The profile at each of `values`, started from the points of it that are already known."""
    known = profile.points() or [profile.origin]
    xs, thetas = np.array([point.x for point in known]), np.array([point.theta for point in known])
    guesses = np.array([np.interp(values, xs, column) for column in thetas.T]).T
    free, reach = np.ones(thetas.shape[1], bool), reach or float(np.ptp(values)) / 100
    nearest = np.abs(values[:, None] - xs).argmin(axis=1)
    return fitter.solve(
        [Target(quantity, *parts, free, reach) for parts in zip(values, guesses, thetas[nearest], strict=True)]
    )


def trace_outline(
    fitter: ConstrainedFitter, pair: list[Quantity], profiles: list[Profile], rise: float, progress: Progress
) -> Outline:
    """Where the profile log-likelihood of two coefficients lies `rise` below the maximum."""
    (left, right), (bottom, top) = (window(profile, rise) for profile in profiles)
    first, second = (quantity.used[0] for quantity in pair)
    # Slices crowd towards the two ends, where the outline turns.
    values = left + (right - left) * (1 - np.cos(np.linspace(0, np.pi, _SLICES + 1))) / 2
    values[[0, -1]] += np.array([1, -1]) * 1e-9 * (right - left)
    centres = [point for point in profile_at(fitter, pair[0], profiles[0], values) if point.value < np.inf]
    cutoff, free = fitter.fit.value + rise, np.arange(len(fitter.fit.theta)) != first
    inner = [point for point in centres if point.value < cutoff - 1e-4]
    traces = []
    for centre in inner:
        origin = Point(float(centre.theta[second]), centre.value, 0.0, centre.theta, centre.trusted)
        traces += [
            trace(
                replace(
                    direction, floor=centre.value, tangent=0 * direction.tangent, free=free, unit=direction.unit / 4
                ),
                origin,
            )
            for direction in plan_directions(fitter, pair[1], origin, rise, 1)
        ]
    ends = trace_together(fitter, traces, progress)
    sides = [
        [
            (centre.x, end.limit if np.isfinite(end.limit) else edge)
            for centre, end in zip(inner, ends[side::2], strict=True)
            if end.status != "failed"
        ]
        for side, edge in enumerate((bottom, top))
    ]
    tips = [[(end.limit, end.last.theta[second])] * (end.status == "found") for end in profiles[0].ends]
    polygon = np.array([*tips[0], *sides[0], *tips[1], *sides[1][::-1]]).reshape(-1, 2)
    if not np.isfinite([end.limit for end in profiles[1].ends]).all():
        polygon[:, 1] = np.clip(polygon[:, 1], bottom, top)
    closed = all(end.status in ("found", "at_bound") for end in (*ends, *profiles[0].ends, *profiles[1].ends))
    return Outline(np.vstack([polygon, polygon[:1]]), closed)
