"""The likelihood on a grid of two coefficients, and at points that the caller gives, with the rest profiled out."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.tree import spell_number
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter
from wilks_engine.inference.profile.outline import profile_at, window
from wilks_engine.inference.profile.trace import Profile
from wilks_engine.inference.reference import Reference
from wilks_engine.model.binding import BoundModel, with_fixed
from wilks_engine.model.quantities import Quantity, coefficient_index
from wilks_engine.progress import Progress
from wilks_schemas.problems import Refusal, within
from wilks_schemas.regions import Evaluation, Grid

_MARGIN = 0.15
_MOST_SEARCHES = 50


def grid_of(
    fitter: ConstrainedFitter, pair: list[Quantity], profile: Profile, x: Array, y: Array, progress: Progress
) -> Grid:
    """Each column starts on the first coefficient's `profile`, and is continued up and down from there."""
    likelihood, size, (first, second) = fitter.likelihood, len(x), (quantity.used[0] for quantity in pair)
    centres = np.array([point.theta for point in profile_at(fitter, pair[0], profile, x)])
    centres[:, first] = x
    middle = np.abs(centres[:, [second]] - y).argmin(axis=1)
    columns, ways = np.tile(np.arange(size), 2), np.repeat([1, -1], size)
    rows, theta, values = np.r_[middle, middle - 1], centres[columns], np.full((size, size), np.nan)
    free = ~np.isin(np.arange(theta.shape[1]), (first, second))
    while (going := (rows >= 0) & (rows < size)).any():
        columns, ways, rows, theta = columns[going], ways[going], rows[going], theta[going]
        guess = theta.copy()
        guess[:, second] = y[rows]
        if free.any():
            found = fitter.best(likelihood, guess, centres[columns], np.tile(free, (len(guess), 1)))
            theta = np.where(found.converged[:, None], found.theta, theta)
            values[columns, rows] = np.where(found.converged, found.value, np.nan)
        else:
            values[columns, rows] = likelihood.value(guess)
        rows = rows + ways
        progress(1 - float(np.where(ways > 0, size - rows, rows + 1).sum()) / size**2)
    return Grid(x=x.tolist(), y=y.tolist(), nll=(-likelihood.loglik_of(values)).tolist())


def usual_range(fitter: ConstrainedFitter, quantity: Quantity, profile: Profile, rise: float) -> tuple[float, float]:
    """A little more than the region spans."""
    (low, high), space, index = window(profile, rise), fitter.likelihood.space, quantity.used[0]
    margin = _MARGIN * (high - low)
    start = max(low - margin, low / 2) if space.log_scale[index] and low > 0 else low - margin
    return max(start, space.lower[index]), min(high + margin, space.upper[index])


def read_points(model: BoundModel, points: list[dict[str, float]]) -> Array:
    """One row for each point, with NaN for the coefficients that it leaves out."""
    given, space = np.full((len(points), len(model.names)), np.nan), model.likelihood.space
    for at, point in enumerate(points):
        for name, value in point.items():
            with within(f"points[{at}].{name}"):
                index = coefficient_index(model, name)
                if not space.lower[index] <= value <= space.upper[index]:
                    hint = f"Its range is {space.lower[index]:g} to {space.upper[index]:g}."
                    raise Refusal("invalid_values", f"`{name}` cannot be {spell_number(value)}.", hint)
            given[at, index] = value
    return given


def evaluations(fitter: ConstrainedFitter, reference: Reference, given: Array, level: float) -> list[Evaluation]:
    """The log-likelihood at each row of `given`, maximised over the coefficients that are NaN there."""
    fit, likelihood, free = fitter.fit, fitter.likelihood, np.isnan(given)
    theta = np.where(free, fit.theta, given)
    values = likelihood.value(theta) if len(theta) else np.empty(0)
    if len(partial := np.flatnonzero(free.any(axis=1))):
        found = fitter.best(likelihood, theta[partial], theta[partial], free[partial])
        theta[partial], values[partial] = found.theta, np.where(found.converged, found.value, np.nan)
        # Far from the estimate the rest may have their best values in another basin, which only a search finds.
        for at in partial[~found.converged | (not fitter.structure.generalised_linear)][:_MOST_SEARCHES]:
            theta[at], values[at] = _searched(fit.model, given[at], theta[at], values[at])
    rows = []
    for point, value, left_out in zip(theta, values.tolist(), free, strict=True):
        held, delta = np.flatnonzero(~left_out).tolist(), value - fit.value if fit.reached_supremum else np.nan
        if reference.sd and held == [reference.sd.index]:
            p = reference.sd.p_value(float(reference.sd.ratios(point[None])[0]))
        else:
            p = reference.tail(max(delta, 0.0), held) if np.isfinite(delta) else float(np.exp(-delta))
        known = dict(
            zip(fit.model.names, np.where(left_out & ~np.isfinite(value), np.nan, point).tolist(), strict=True)
        )
        loglik = float(likelihood.loglik_of(np.array(value)))
        label = ", ".join(f"{name} = {known[name]:g}" for name, out in zip(known, left_out, strict=True) if not out)
        inside = None if np.isnan(p) else p >= 1 - level
        rows.append(
            Evaluation(
                name=label,
                nll=-loglik,
                loglik=loglik,
                delta=delta,
                df=len(held),
                p_value=p,
                inside=inside,
                coefficients=known,
            )
        )
    return rows


def _searched(model: BoundModel, given: Array, theta: Array, value: float) -> tuple[Array, float]:
    free = np.isnan(given)
    try:
        fit = maximise(with_fixed(model, given), [theta[None, free]])
    except Refusal:
        return theta, np.inf if np.isnan(value) else value
    if not fit.reached_supremum or fit.value >= value:
        return theta, value
    best = given.copy()
    best[free] = fit.theta
    return best, fit.value
