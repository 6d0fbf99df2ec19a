"""Thresholds and break points, where slopes mislead, are searched on grids."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.fitting.minimise import Minimum, minimise
from wilks_engine.fitting.newton import Settings, newton
from wilks_engine.fitting.starts import scatter
from wilks_engine.likelihood.likelihood import Likelihood
from wilks_engine.likelihood.model import BoundModel
from wilks_engine.likelihood.structure import Structure

_ZOOMS = 9
_MOST_SWEEPS = 4
_GRID_STEPS = Settings(iterations=12)


def refine_at_kinks(model: BoundModel, theta: Array, rng: np.random.Generator) -> tuple[Minimum, Array]:
    """The best point near and far along each kinked coefficient, and which coefficients have no curvature there."""
    likelihood, structure = model.likelihood, model.structure
    points = int(np.clip(2_000_000 // likelihood.predictor.rows, 16, 256))
    pool = scatter(model, likelihood, points, rng)
    value = likelihood.value(theta[None])[0]
    settled = False
    for _ in range(_MOST_SWEEPS):
        before = value
        for index in np.flatnonzero(structure.kinked).tolist():
            theta, value = _scan(likelihood, theta, value, index, pool[:, index], structure)
        if settled := bool(before - value < 1e-7):
            break
    smooth = minimise(likelihood, theta[None], ~structure.stepped)
    if smooth.converged[0]:
        return smooth, structure.stepped
    cornered = minimise(likelihood, smooth.theta, ~structure.kinked)
    cornered.converged &= settled
    return cornered, structure.kinked


def _scan(
    likelihood: Likelihood, theta: Array, value: float, index: int, pool: Array, structure: Structure
) -> tuple[Array, float]:
    """Profiles one coefficient over `pool`, then over ever finer grids around the best point."""
    free = ~structure.stepped & (np.arange(len(theta)) != index)
    grid = np.unique(np.r_[pool[np.isfinite(pool)], theta[index]])
    for _ in range(_ZOOMS):
        starts = np.tile(theta, (len(grid), 1))
        starts[:, index] = grid
        end = newton(likelihood, starts, np.broadcast_to(free, starts.shape), _GRID_STEPS).end
        level = np.flatnonzero(end.value < end.value.min() + 1e-9 * structure.stepped[index] + 1e-300)
        # A threshold fits equally well anywhere between two observations, and the middle is the fairest.
        best = level[len(level) // 2] if len(level) else np.argmin(end.value)
        if end.value[best] <= value + 1e-9:
            theta, value = end.theta[best], end.value[best]
        at = int(np.searchsorted(grid, theta[index]))
        low, high = grid[max(at - 2, 0)], grid[min(at + 2, len(grid) - 1)]
        grid = np.unique(np.r_[np.linspace(low, high, min(len(pool), 33)), theta[index]])
    return theta, value
