"""Thresholds and break points, where slopes mislead, are searched on grids."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.newton import Settings

_ZOOMS = 9
_MOST_SWEEPS = 4
_GRID_STEPS = Settings(iterations=12, remedies=False)
_GRID_WORK = 2_000_000
"""Rows × points of one grid."""


def refine_at_kinks(model: BoundModel, theta: Array, rng: np.random.Generator) -> tuple[Minimum, Array]:
    """The best point near and far along each kinked coefficient, and which coefficients have no curvature there."""
    likelihood, structure = model.likelihood, model.structure
    points = int(np.clip(_GRID_WORK // likelihood.rows, 16, 512))
    pool = likelihood.starts(min(points, 256), rng)
    value = likelihood.value(theta[None])[0]
    settled = False
    for _ in range(_MOST_SWEEPS):
        before = value
        for index in np.flatnonzero(structure.kinked).tolist():
            theta, value = _scan(model, theta, value, index, pool[:, index], points)
        if settled := bool(before - value < 1e-7):
            break
    smooth = minimise(likelihood, theta[None], ~structure.stepped)
    if smooth.converged[0]:
        return smooth, structure.stepped
    cornered = minimise(likelihood, smooth.theta, ~structure.kinked)
    cornered.converged &= settled
    return cornered, structure.kinked


def _scan(model: BoundModel, theta: Array, value: float, index: int, pool: Array, points: int) -> tuple[Array, float]:
    """Profiles one coefficient among the data, or else over `pool`, then over ever finer grids around the best."""
    stepped = model.structure.stepped[index]
    if len(places := _places(model.likelihood, index, stepped)):
        pool = _most_promising(model, theta, index, places, points)
    # A threshold fits equally well anywhere between two observations, and the middle is the fairest.
    exhaustive = stepped and len(places) > 0
    grid = pool if exhaustive else np.unique(np.r_[pool[np.isfinite(pool)], theta[index]])
    for _ in range(1 if exhaustive else _ZOOMS):
        end = _profile(model, theta, index, grid)
        level = np.flatnonzero(end.value <= end.value.min() + 1e-9 * stepped)
        best = level[len(level) // 2]
        if end.value[best] <= value + 1e-9:
            theta, value = end.theta[best], end.value[best]
        at = int(np.searchsorted(grid, theta[index]))
        low, high = grid[max(at - 2, 0)], grid[min(at + 2, len(grid) - 1)]
        grid = np.unique(np.r_[np.linspace(low, high, min(points, 33)), theta[index]])
    return theta, value


def _profile(model: BoundModel, theta: Array, index: int, grid: Array) -> Minimum:
    starts = np.tile(theta, (len(grid), 1))
    starts[:, index] = grid
    free = ~model.structure.stepped & (np.arange(len(theta)) != index)
    return minimise(model.likelihood, starts, free, _GRID_STEPS)


def _places(likelihood: Likelihood, index: int, stepped: bool) -> Array:
    """If a parameter is set against a column, as in `x < c`: the middle of each gap, and for a corner each value."""
    values = likelihood.structure.locations.get(index, np.empty(0))
    places = np.r_[(values[1:] + values[:-1]) / 2, [] if stepped else values]
    return np.unique(np.clip(places, likelihood.space.lower[index], likelihood.space.upper[index]))


def _most_promising(model: BoundModel, theta: Array, index: int, places: Array, points: int) -> Array:
    """All `places` if one grid can hold them. Otherwise thinned grids narrow them to those around the best few.

    The profile is jagged, with a local optimum in nearly every gap, so the best point of a thinned grid is not enough.
    """
    while len(places) > points:
        stride = -(-len(places) // points)
        tried = np.arange(stride // 2, len(places), stride)
        best = tried[np.argsort(_profile(model, theta, index, places[tried]).value)[: max(len(tried) // 8, 2)]]
        places = places[np.unique(np.clip(best[:, None] + np.arange(-stride, stride + 1), 0, len(places) - 1))]
    return places
