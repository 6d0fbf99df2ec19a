"""Follows a profile over a range that the caller chooses, which may reach far beyond its interval."""

from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter
from wilks_engine.inference.profile.outline import profile_at
from wilks_engine.inference.profile.trace import Profile
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.quantities import Quantity
from wilks_engine.phrases import suggestion
from wilks_engine.progress import Progress
from wilks_engine.tolerances import NO_CHANGE
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal
from wilks_schemas.profiles import Ranges

_STEPS = 41


def read_ranges(model: BoundModel, quantities: list[Quantity], ranges: Ranges) -> Ranges:
    """Each range, cut to the values that its coefficient may take."""
    known, space, found = {quantity.name: quantity for quantity in quantities}, model.likelihood.space, {}
    for name, (low, high) in ranges.items():
        if name not in known:
            hint, choices = suggestion(name, known)
            detail = f"`{name}` is not among those that are profiled."
            raise Refusal("unknown_parameter", detail, hint, field="ranges", value=name, choices=choices)
        if (index := known[name].index) is not None:
            low, high = max(low, float(space.lower[index])), min(high, float(space.upper[index]))
            if low >= high:
                hint = f"Its own is {space.lower[index]:g} to {space.upper[index]:g}."
                raise Refusal("invalid_values", f"`{name}` cannot lie in that range.", hint, field=f"ranges.{name}")
        found[name] = low, high
    return found


def spanning(
    fitter: ConstrainedFitter, quantity: Quantity, profile: Profile, ends: tuple[float, float], progress: Progress
) -> Profile:
    """With points across a range. They are fitted from the estimate outwards, so each starts beside a known one."""
    values: Array = np.linspace(*ends, _STEPS)
    outwards = values[np.argsort(np.abs(values - profile.origin.x))]
    for done, batch in enumerate(rounds := np.array_split(outwards, _STEPS // 2), 1):
        points = profile_at(fitter, quantity, profile, batch, reach=(ends[1] - ends[0]) / 1000)
        lower, upper = profile.ends
        lower = replace(lower, points=[*lower.points, *(point for point in points if point.value < np.inf)])
        profile = replace(profile, ends=[lower, upper])
        progress(done / len(rounds))
    return profile


def other_peak_notices(quantity: Quantity, before: Profile, after: Profile, cutoff: float) -> list[Notice]:
    """Of values in a range that are under the cutoff, though the search for the limits did not reach them."""
    lower, upper = (end.limit for end in before.ends)
    beyond = [p for p in after.points() if (p.x < lower or p.x > upper) and p.value < cutoff - 1e3 * NO_CHANGE]
    if not beyond:
        return []
    message = (
        f"The profile of `{quantity.name}` is under the cutoff again near {min(beyond, key=lambda p: p.value).x:.4g}, "
        "beyond its limits. The likelihood has another peak there, which the interval leaves out."
    )
    return [Notice(code="multiple_optima", message=message)]
