"""A monotone function of a simpler quantity takes that one's profile, which is exact even at infinity."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.progress import Progress
from wilks_engine.uncertainty.profiling import profile_all
from wilks_engine.uncertainty.quantities import Quantity, coefficient
from wilks_engine.uncertainty.walking import End, Profile
from wilks_schemas.base import Notice
from wilks_schemas.profiles import LimitStatus


def profile_by_cores(
    fit: Fit, quantities: list[Quantity], rise: float, pieces: int, progress: Progress
) -> tuple[Fit, list[Profile], list[Notice]]:
    """As `profile_all`, by way of each quantity's core where that can be done."""
    splits = [quantity.split() for quantity in quantities]
    cores = {core if core.tape else core.used: core for core, _ in splits}
    # The walks of its coefficients show a derived quantity any branch that its own walk would miss.
    cores |= {(index,): coefficient(fit.model, index) for core, _ in splits for index in core.used}
    fit, found, notices = profile_all(fit, list(cores.values()), rise, pieces, progress)
    by_core, profiles = dict(zip(cores, found, strict=True)), {}
    for quantity, (core, outer) in zip(quantities, splits, strict=True):
        profile = by_core[core if core.tape else core.used]
        if mapped := profile if outer is np.positive else _mapped(profile, outer):
            profiles[quantity] = mapped
    if rest := [quantity for quantity in quantities if quantity not in profiles]:
        profiles |= zip(rest, profile_all(fit, rest, rise, pieces, progress)[1], strict=True)
    return fit, [profiles[quantity] for quantity in quantities], notices


def _mapped(core: Profile, outer: Callable[[Array], Array]) -> Profile | None:
    """None unless `outer` is monotone between the core's limits."""
    lower, upper = (end.limit for end in core.ends)
    inner = [point.x for point in core.points() if lower < point.x < upper]
    known = [x for x in (lower, *inner, upper) if np.isfinite(x)] or [core.origin.x]
    between = np.interp(np.linspace(0, len(known) - 1, 40 * len(known)), np.arange(len(known)), known)
    values = outer(np.r_[lower, between, upper])
    rising = bool(values[-1] > values[0])
    ordered = values if rising else values[::-1]
    if not np.all(ordered[1:] >= ordered[:-1]) or values[0] == values[-1]:
        return None
    ends = []
    for end, limit, side in zip(core.ends, values[[0, -1]].tolist(), (-1, 1) if rising else (1, -1), strict=True):
        images = outer(np.array([point.x for point in end.points])).tolist()
        # A point beyond the limit may also lie beyond a pole.
        points = [
            point._replace(x=x)
            for point, x in zip(end.points, images, strict=True)
            if lower <= point.x <= upper or side * (x - limit) > 0
        ]
        status: LimitStatus = "unbounded" if np.isinf(limit) else "found" if end.status == "found" else "at_bound"
        ends.append(End(status, limit, end.last, points))
    return replace(core, ends=ends if rising else ends[::-1])
