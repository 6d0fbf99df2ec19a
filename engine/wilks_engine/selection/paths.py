"""Solves an elastic net along a path of lambdas, and scores each fold on the way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks_engine.arrays import BLOCK_CELLS, Array, blocks_of
from wilks_engine.progress import Progress, portion
from wilks_engine.selection.elastic_net import ElasticNet
from wilks_engine.selection.fold_solver import FoldSolver
from wilks_schemas.problems import Refusal

_COUNT = 100
_MOST_MEMBERS = 12
"""With many rows, only so many folds are solved at once, which bounds memory."""
_LEAST_ALPHA = 1e-3
"""No finite lambda makes a ridge coefficient 0, so glmnet starts its path as if alpha were this."""
_LEAST_RATIO = 0.8
"""Where a lambda is less than this share of the last, others are solved on the way, so that few coefficients enter."""
_LEAST_TOP = 1e-12
"""The first lambda, in SDs of the response, when no column has any slope. A geometric sequence cannot start at 0."""


@dataclass(frozen=True)
class Path:
    """The solutions at a falling sequence of lambdas, as a `glmnet` object holds them."""

    lambdas: Array
    coefficients: Array
    """(lambdas, coefficients), on the problem's own scale."""
    explained: Array
    """The share of the null deviance."""
    held_out: Array
    """(lambdas, rows): each row's deviance under the fit without its fold."""
    converged: bool
    """False if the path stops early at a lambda that has no finite solution."""


@dataclass(frozen=True)
class CrossValidatedPath:
    """A path with the mean held-out deviance at each lambda and its SE: `cvm` and `cvsd` in `cv.glmnet`."""

    alpha: float
    path: Path
    means: Array
    errors: Array

    @cached_property
    def least(self) -> int:
        """The position of `lambda.min`, where the mean held-out deviance is least."""
        return int(np.argmin(self.means))

    @cached_property
    def within_1se(self) -> int:
        """The position of `lambda.1se`, the largest lambda whose mean is within one SE of the least."""
        return int(np.argmax(self.means <= self.means[self.least] + self.errors[self.least]))


def cross_validate_path(
    problem: ElasticNet, alpha: float, lambdas: Array | None, of_unit: Array, progress: Progress
) -> CrossValidatedPath:
    """Solves and scores a path as `cv.glmnet` does. SEs are among the folds' means, or among rows if folds average
    under 3.
    """
    path = solve_path(problem, alpha, lambdas, of_unit, progress)
    if not len(path.lambdas):
        detail = "Even the largest lambda has no finite solution, for the whole data or for some fold."
        hint = "The unpenalised terms may separate the response. Penalise them, or raise the lambdas."
        raise Refusal("no_estimates", detail, hint, field="model")
    values, weights = path.held_out, problem.weights
    if len(of_unit) >= 3 * (of_unit.max() + 1):
        weights = np.bincount(of_unit, problem.weights)
        values = np.nan_to_num([np.bincount(of_unit, row * problem.weights) / weights for row in values], posinf=np.inf)
    means = np.average(values, axis=1, weights=weights)
    errors = np.hypot.reduce((values - means[:, None]) * np.sqrt(weights / weights.sum() / (len(weights) - 1)), axis=1)
    return CrossValidatedPath(alpha, path, np.nan_to_num(means, nan=np.inf, posinf=np.inf), errors)


def solve_path(problem: ElasticNet, alpha: float, lambdas: Array | None, of_unit: Array, progress: Progress) -> Path:
    """Solves for the whole data and without each fold, starting each lambda from the solutions before it.

    Without `lambdas` the sequence is glmnet's: 100 values, even in log, from the least that keeps every penalised
    coefficient at 0 down to 1e-4 of that (1e-2 with more columns than rows). It ends once the deviance stops falling.
    """
    folds = np.arange(-1, of_unit.max() + 1)
    groups = blocks_of(len(folds), max(problem.design.size**2 // 200, len(problem.y) // 4, BLOCK_CELLS // 64), 2)
    size = min(groups[0].stop, _MOST_MEMBERS) if len(problem.y) > 1000 else groups[0].stop
    first = portion(progress, 0.0, min(size / len(folds), 1))
    path = _trace(FoldSolver(problem, of_unit, folds[:size]), alpha, lambdas, first)
    for start in range(size, len(folds), size):
        more = _trace(FoldSolver(problem, of_unit, folds[start : start + size]), alpha, path.lambdas, lambda _: None)
        count = len(more.lambdas)
        parts = (path.coefficients[:count], path.explained[:count], path.held_out[:count] + more.held_out)
        path = Path(more.lambdas, *parts, path.converged and more.converged)
        progress(min((start + size) / len(folds), 1.0))
    return path


def _trace(solver: FoldSolver, alpha: float, lambdas: Array | None, progress: Progress) -> Path:
    problem, automatic, size = solver.problem, lambdas is None, solver.problem.design.size
    least, none = solver.weights[0] @ problem.saturated, np.zeros(size, bool)
    solver.solve(0.0, 0.0, 0.0, np.arange(size) >= problem.has_intercept)
    null = solver.loss - least
    converged = solver.solve(0.0, 0.0, 0.0, problem.factors > 0)
    top = np.where(solver.l1[0] > 0, np.abs(solver.slopes()) / solver.l1[0], 0.0).max() / max(alpha, _LEAST_ALPHA)
    top = max(top, _LEAST_TOP * solver.unit[0])
    if lambdas is None:
        lambdas = top * np.geomspace(1, 1e-2 if len(problem.y) < size - problem.has_intercept else 1e-4, _COUNT)
    solutions, explained, visited = np.empty((len(lambdas), *solver.b.shape)), list[float](), [max(top, lambdas[0])]
    for at, wanted in enumerate(lambdas.tolist() if converged else ()):
        reached = False
        while converged and not reached:
            reached = wanted >= _LEAST_RATIO * visited[-1] or visited[-1] < _LEAST_TOP**0.5 * top
            value = wanted if reached else _LEAST_RATIO * visited[-1]
            onward = min((visited[-1] - value) / (visited[-2] - visited[-1]), 1.0) if len(visited) > 2 else 0.0
            converged = solver.solve(value * alpha, value * (1 - alpha), onward, none)
            visited.append(value)
        if not converged:
            break
        solutions[at] = solver.b
        explained.append(1 - (solver.loss - least) / null)
        progress((at + 1) / len(lambdas))
        if automatic and _has_levelled(problem.family, explained):
            break
    solutions, eta = solutions[: len(explained)], np.zeros((len(explained), len(problem.y)))
    for member, fold in enumerate(solver.folds):
        rows, used = np.flatnonzero(solver.of_unit == fold), np.flatnonzero(solutions[:, member].any(axis=0))
        eta[:, rows] = solutions[:, member, used] @ problem.design.take(rows).select(used)
    deviances = np.where(np.isin(solver.of_unit, solver.folds), problem.held_out_deviance(eta + problem.offset), 0.0)
    return Path(lambdas[: len(explained)], solutions[:, 0].copy(), np.array(explained), deviances, converged)


def _has_levelled(family: str, explained: list[float]) -> bool:
    """glmnet's rules for ending a path: over 99.9% of the deviance is explained, or the last gain was negligible."""
    if len(explained) < 5:
        return False
    now = explained[-1]
    gain = now - explained[-5 if family == "poisson" else -2]
    return now > 0.999 or gain < {"gaussian": 1e-5 * now, "binomial": 1e-5, "poisson": 1e-4 * now}[family]
