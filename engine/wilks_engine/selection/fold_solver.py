"""An elastic net's solutions for the whole data and for folds of it, carried along a path together."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.selection.active_set import FACTORED, ActiveSet
from wilks_engine.selection.elastic_net import ElasticNet
from wilks_engine.selection.glm_rows import columns_of, family_of, irls_weights
from wilks_engine.selection.proximal_newton import (
    DIRECT,
    FIRST_LOSS,
    LOSS,
    OWN_HESSIAN,
    SLOPE_UNIT,
    TOLERANCE,
    WASTED,
    Data,
    Members,
    solve_all,
)

_TOLERANCES = (1e-9, 1e-5)
"""On the last step of a standardised coefficient, for the whole data and for a fold. glmnet's is about 3e-4."""


class FoldSolver:
    """The members differ in their row `weights`, and `b` holds their coefficients.

    `l1` holds the lasso's multipliers at λ = 1, and `unit` each member's `response_sd`.
    """

    def __init__(self, problem: ElasticNet, of_unit: Array, folds: Array) -> None:
        """Each member leaves out one of `folds`; −1 leaves out none."""
        self.problem, self.of_unit, self.folds = problem, of_unit, folds
        weights = problem.weights * (of_unit != folds[:, None])
        self._totals = weights.sum(axis=1)
        self.weights = weights / self._totals[:, None]
        (sds, norms), self.unit = problem.column_spreads(self.weights), problem.response_sd(self.weights)
        excluded = (sds == 0) | np.isinf(problem.factors)
        excluded[:, 0] &= not problem.has_intercept
        sds = sds if problem.standardised else 1 / problem.scales
        self.l1 = np.ascontiguousarray(np.where(excluded, 0.0, problem.factors * sds))
        fits = self._at_intercept(np.where(excluded, np.inf, problem.factors * sds**2 / self.unit[:, None]))
        self.b, state = fits.b, np.zeros((len(folds), DIRECT + 1))
        state[:, TOLERANCE], state[:, OWN_HESSIAN] = self.unit * np.where(folds < 0, *_TOLERANCES), True
        losses, means = problem.losses_and_means(self.b[:, :1] + problem.offset)
        state[:, SLOPE_UNIT] = means.mean(axis=1) if problem.family == "poisson" else self.unit
        first = np.zeros((len(folds), 2, problem.design.size))
        if problem.family == "gaussian" and fits.gram.size:
            first[:, 0], first[:, 1] = self.b, problem.design.cross(self.weights * (means - problem.y))
            state[:, FIRST_LOSS] = np.vecdot(self.weights, losses)
        norms, bounds = np.ascontiguousarray(norms), np.full(norms.shape, np.inf)
        self._members = Members(fits, self.weights, means, self.b.copy(), first, norms, bounds, state)
        y, offset = np.array(problem.y, float), np.array(problem.offset, float)
        self._data = Data(family_of(problem.family), columns_of(problem.design), columns_of(problem.squares), y, offset)
        if fits.gram.size:
            self._share_hessians()

    @property
    def loss(self) -> float:
        """That of the first member."""
        return float(self._members.state[0, LOSS])

    def solve(self, lasso: float, ridge: float, onward: float, barred: Array) -> bool:
        """As `solve_all`."""
        # New Hessians cost about as much as a pass over the data for every 50 columns.
        due = self._members.state[:, WASTED].mean() > 1 + self.b.shape[1] / 50
        if due and self._members.fits.gram.size and self.problem.family != "gaussian":
            self._share_hessians()
        return solve_all(self._data, self._members, float(lasso), float(ridge), float(onward), barred)

    def slopes(self) -> Array:
        """The gradient of the first member's loss, in every column."""
        problem = self.problem
        _, means = problem.losses_and_means(self.b[:1] @ problem.design + problem.offset)
        return np.asarray(problem.design.cross(self.weights[:1] * (means - problem.y))[0])

    def _at_intercept(self, l2: Array) -> ActiveSet:
        problem, (count, size) = self.problem, l2.shape
        b, gradient, signs = np.zeros((3, count, size))
        order, counts = np.zeros((count, size), np.uint32), np.zeros((count, 2), np.intp)
        if problem.has_intercept:
            mean, exposure = self.weights @ problem.y, self.weights @ np.exp(problem.offset)
            links = {
                "gaussian": mean - self.weights @ problem.offset,
                "poisson": np.log(mean / exposure),
                "binomial": special.logit(mean),
            }
            b[:, 0], signs[:, 0], counts[:, 0] = links[problem.family], 1.0, 1
        # Each member has a whole Hessian only if that is no larger than the design.
        gram = np.empty((count, size * (size * size <= problem.design.values.size), size))
        factor, ridge, weights = (
            np.empty((count, size * (size + 1) // 2)),
            np.zeros((count, 1)),
            np.empty(self.weights.shape),
        )
        return ActiveSet(
            b, gradient, self.l1, np.ascontiguousarray(l2), signs, order, counts, factor, ridge, weights, gram
        )

    def _share_hessians(self) -> None:
        """Each fold's matrix is the whole data's less that of its own rows, all at the first member's means."""
        fits, state, problem = self._members.fits, self._members.state, self.problem
        weights = irls_weights(self._data.family, np.array(problem.weights, float), self._members.means[0])

        def gram(rows: Array) -> Array:
            part = problem.design.take(np.flatnonzero(rows))
            return part.with_values(part.values * np.sqrt(weights[rows])).gram()

        for own, fold in zip(fits.gram, self.folds, strict=True):
            own[:] = gram(self.of_unit == fold) if fold >= 0 else 0.0
        whole = fits.gram.sum(axis=0) + gram(~np.isin(self.of_unit, self.folds))
        fits.gram[:] = (whole - fits.gram) / self._totals[:, None, None]
        fits.counts[:, FACTORED], state[:, WASTED], state[:, OWN_HESSIAN] = 0, 0, False
