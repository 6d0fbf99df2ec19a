"""Solves an elastic net along a path of lambdas, for the whole data and for folds of it at once."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.progress import Progress
from wilks_engine.selection.descent import minimise_quadratic
from wilks_engine.selection.nets import Net

_COUNT = 100
_MOST_STEPS = 100
_TOLERANCES = (1e-9, 1e-5)
"""On the last step of a standardised coefficient, for the whole data and for a fold. glmnet's is about 3e-4."""
_MOST_MEMBERS = 12


@dataclass(frozen=True)
class Path:
    lambdas: Array
    coefficients: Array
    """(lambdas, coefficients), on the net's own scale."""
    explained: Array
    """The share of the null deviance."""
    held_out: Array
    """(lambdas, rows): each row's deviance under the fit without its fold."""
    converged: bool
    """False if the path stops early at a lambda that has no finite solution."""


class _Solver:
    """Proximal Newton for members that differ in their row weights. A Hessian serves for as long as it works well."""

    def __init__(self, net: Net, alpha: float, of_row: Array, folds: Array) -> None:
        """Each member leaves out one of `folds`; −1 leaves out none."""
        self.net, self.alpha, self.of_row, self.folds = net, alpha, of_row, folds
        weights = net.weights * (of_row != folds[:, None])
        self.totals = weights.sum(axis=1)
        self.weights = weights / self.totals[:, None]
        spreads, self.unit = net.spreads(self.weights), net.response_spread(self.weights)
        barred = (spreads == 0) | np.isinf(net.factors)
        barred[:, 0] &= not net.has_intercept
        spreads = spreads if net.standardised else 1 / net.scales
        self.l1 = np.where(barred, 0.0, net.factors * spreads)
        self.l2 = np.where(barred, np.inf, net.factors * spreads**2 / self.unit[:, None])
        self.tolerances = self.unit * np.where(folds < 0, *_TOLERANCES)
        self.b = np.zeros(self.l1.shape)
        if net.has_intercept:
            mean, exposure = self.weights @ net.y, self.weights @ np.exp(net.offset)
            self.b[:, 0] = {"poisson": np.log(mean / exposure), "binomial": special.logit(mean)}.get(net.family, mean)
        self.means, self.losses, self.gradient = np.empty(weights.shape), np.empty(len(folds)), np.empty(self.b.shape)
        self._look(np.arange(len(folds)), self.b)
        self._factors, self._wasted = self._shared_factors(), 0

    def solve(self, l1: Array, l2: Array, guess: Array) -> Array:
        """Moves every member to its optimum, and says which reached it."""
        going, last, steps = np.arange(len(guess)), np.full(len(guess), np.inf), 0
        # New Hessians cost about as much as a pass over the data for every 25 columns.
        if self._wasted > len(self.net.design) / 25 and self.net.family != "gaussian":
            self._factors, self._wasted = self._shared_factors(), 0
        before, earlier = self._objective(going, l1, l2), self.b.copy()
        self._look(going, guess)
        if len(worse := np.flatnonzero(~(self._objective(going, l1, l2) <= before))):
            self._look(worse, earlier[worse])
        while len(going) and steps < _MOST_STEPS:
            start, before, steps = self.b[going], self._objective(going, l1, l2), steps + 1
            ahead = np.array(
                [
                    minimise_quadratic(self._factors[m], self.gradient[m], self.b[m], l1[m], l2[m], self.tolerances[m])
                    for m in going
                ]
            )
            sizes = np.abs(ahead - start).max(axis=1)
            done = (sizes < self.tolerances[going]) | (
                (sizes * sizes / last[going] < self.tolerances[going] / 4) & (steps > 1)
            )
            self.b[going[done]] = ahead[done]
            slow, last[going] = sizes > 0.3 * last[going], sizes
            going, start, ahead, before, slow = (part[~done] for part in (going, start, ahead, before, slow))
            failing = np.arange(len(going))
            for _ in range(40):
                if not len(failing):
                    break
                self._look(going[failing], ahead[failing])
                failing = failing[
                    ~(
                        self._objective(going[failing], l1, l2)
                        <= before[failing] + 1e-13 * (1 + np.abs(before[failing]))
                    )
                ]
                ahead[failing], slow[failing] = (ahead[failing] + start[failing]) / 2, True
                last[going[failing]] *= 1e-3
            for member in going[slow] if self.net.family != "gaussian" else ():
                self._factors[member] = _factor(
                    self.net.design, self.weights[member] * self.net.curvature(self.means[member])
                )
        self._wasted += max(steps - 3, 0)
        return np.asarray(~np.isin(np.arange(len(guess)), going))

    def _look(self, members: Array, b: Array) -> None:
        design, weights = self.net.design, self.weights[members]
        used = np.flatnonzero(b.any(axis=0))
        eta = (b[:, used] @ design[used] if 3 * len(used) < len(design) else b @ design) + self.net.offset
        losses, means = self.net.loss(eta)
        self.b[members], self.means[members] = b, means
        self.losses[members] = np.einsum("mr,mr->m", weights, losses)
        self.gradient[members] = (design @ (weights * (means - self.net.y)).T).T

    def _objective(self, members: Array, l1: Array, l2: Array) -> Array:
        b = self.b[members]
        penalty = np.where(b == 0, 0.0, l1[members] * np.abs(b) + 0.5 * l2[members] * b * b)
        return np.asarray(self.losses[members] + penalty.sum(axis=1))

    def _shared_factors(self) -> list[Array]:
        """With more rows than columns, each fold's matrix is the whole data's less that of its own rows."""
        net, design = self.net, self.net.design
        if 2 * len(design) > design.shape[1]:
            return [_factor(design, w * net.curvature(mean)) for w, mean in zip(self.weights, self.means, strict=True)]
        weights = net.weights * net.curvature(self.means[0])
        own = {
            fold: _gram(design[:, rows], weights[rows]) for fold in self.folds if (rows := self.of_row == fold).any()
        }
        rest = ~np.isin(self.of_row, self.folds)
        whole = sum(own.values(), _gram(design[:, rest], weights[rest]))
        return [
            _root((whole - own.get(fold, 0.0)) / total) for fold, total in zip(self.folds, self.totals, strict=True)
        ]


def _gram(design: Array, weights: Array) -> Array:
    scaled = design * np.sqrt(weights)
    return np.asarray(scaled @ scaled.T)


def _root(matrix: Array) -> Array:
    return np.linalg.cholesky(matrix + 1e-11 * matrix.diagonal().max() * np.eye(len(matrix)))


def _factor(design: Array, weights: Array) -> Array:
    """F with FFᵀ = X W Xᵀ, and as few columns as may be."""
    if 2 * len(design) > design.shape[1]:
        return np.ascontiguousarray(design * np.sqrt(weights))
    return _root(_gram(design, weights))


def solve_path(net: Net, alpha: float, lambdas: Array | None, of_row: Array, progress: Progress) -> Path:
    """Without `lambdas`, glmnet's own sequence, which ends when the deviance stops falling."""
    folds = np.arange(-1, of_row.max() + 1)
    groups = blocks_of(len(folds), max(len(net.design) ** 2 // 100, len(net.y) // 4, 400_000 // 64), 2)
    size = min(groups[0].stop, _MOST_MEMBERS) if len(net.y) > 1000 else groups[0].stop
    path = _follow(
        _Solver(net, alpha, of_row, folds[:size]), lambdas, lambda done: progress(done * min(size / len(folds), 1))
    )
    for start in range(size, len(folds), size):
        more = _follow(_Solver(net, alpha, of_row, folds[start : start + size]), path.lambdas, lambda _: None)
        count = len(more.lambdas)
        parts = (path.coefficients[:count], path.explained[:count], path.held_out[:count] + more.held_out)
        path = Path(more.lambdas, *parts, path.converged and more.converged)
        progress(min((start + size) / len(folds), 1.0))
    return path


def _follow(solver: _Solver, lambdas: Array | None, progress: Progress) -> Path:
    net, alpha, automatic = solver.net, solver.alpha, lambdas is None
    penalised, least = (solver.l1 > 0) | np.isinf(solver.l2), solver.weights[0] @ net.saturated
    solver.solve(
        0 * solver.l1,
        np.where(np.arange(len(net.design)) < net.has_intercept, 0.0, np.inf) + 0 * solver.l1,
        solver.b.copy(),
    )
    null = solver.losses[0] - least
    converged = bool(solver.solve(0 * solver.l1, np.where(penalised, np.inf, 0.0), solver.b.copy()).all())
    if lambdas is None:
        top = np.where(solver.l1[0] > 0, np.abs(solver.gradient[0]) / solver.l1[0], 0.0).max() / max(alpha, 1e-3)
        ratio = 1e-2 if len(net.y) < len(net.design) - net.has_intercept else 1e-4
        lambdas = max(top, 1e-12 * solver.unit[0]) * np.geomspace(1, ratio, _COUNT)
    history, explained, held_out = [solver.b.copy()] * 2, list[float](), []
    held, whole = solver.of_row == solver.folds[:, None], []
    for at, value in enumerate(lambdas if converged else ()):
        earlier, last = history[-2:]
        share = min((lambdas[at - 1] - value) / (lambdas[at - 2] - lambdas[at - 1]), 1.0) if at > 1 else 0.0
        guess = last + share * (last - earlier)
        guess = np.where(penalised & (guess * last <= 0), 0.0, guess)
        l2 = np.where(np.isinf(solver.l2), np.inf, value * (1 - alpha) * solver.l2)
        if not (converged := bool(solver.solve(value * alpha * solver.l1, l2, guess).all())):
            break
        history = [last, solver.b.copy()]
        whole.append(history[1][0])
        explained.append(1 - (solver.losses[0] - least) / null)
        eta = np.where(held, solver.b @ net.design, 0.0).sum(axis=0) + net.offset
        held_out.append(np.where(held.any(axis=0), net.held_out_deviance(eta), 0.0))
        progress((at + 1) / len(lambdas))
        if automatic and _has_levelled(net.family, explained):
            break
    count = len(whole)
    return Path(
        lambdas[:count], np.array(whole), np.array(explained), np.reshape(held_out, (count, len(net.y))), converged
    )


def _has_levelled(family: str, explained: list[float]) -> bool:
    """glmnet's rules, which differ by family."""
    if len(explained) < 5:
        return False
    now = explained[-1]
    gain = now - explained[-5 if family == "poisson" else -2]
    return now > 0.999 or gain < {"gaussian": 1e-5 * now, "binomial": 1e-5, "poisson": 1e-4 * now}[family]
