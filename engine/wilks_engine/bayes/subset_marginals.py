"""Marginal likelihoods of subsets of terms, by importance sampling from each one's Laplace approximation."""

from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.bridge import jittered_cholesky
from wilks_engine.bayes.fitted import Prepared
from wilks_engine.bayes.laplace import laplace_approximation, smoothed, starts_for
from wilks_engine.bayes.multivariate_t import draw_t, t_log_density
from wilks_engine.inference.batches import NEAR
from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.restricted import restricted_minima
from wilks_engine.selection.model_space import ModelSpace

_DF = 10.0
_NEAR_ENOUGH = replace(NEAR, tolerance=1e-3)
"""The last step then ends within about a thousandth of a standard error of the mode."""


@dataclass(frozen=True)
class Proposals:
    """The Laplace approximation of each subset: u ≈ centre + root z, and `log_volume` is log |root|."""

    free: Array
    centre: Array
    root: Array
    log_volume: Array
    laplace: Array
    """The Laplace approximation to the log marginal likelihood."""


class SubsetMarginals:
    """Estimates p(y | subset) for the subsets of one model's terms, each of which is given as a bit mask."""

    def __init__(self, prepared: Prepared, models: ModelSpace) -> None:
        self.posterior, self.models = prepared.posterior, models
        self.objective = smoothed(self.posterior)
        centre = laplace_approximation(self.posterior, starts_for(self.posterior, prepared.assignment)).centre
        self.mode = self.posterior.coefficients(centre[None])[0]
        self.curvature = self.objective.derivatives(self.mode[None], np.zeros(1, bool)).curvature

    def proposals(self, subsets: Array) -> Proposals:
        """Finds each subset's mode, starting from where the full model's quadratic approximation puts it."""
        posterior, free, identity = self.posterior, self.models.free(subsets), np.eye(len(self.mode))
        # The bounds of a coefficient that is left out must not hold it away from 0.
        space = self.objective.space
        loose = replace(space, lower=np.minimum(space.lower, 0.0), upper=np.maximum(space.upper, 0.0))
        objective = replace(self.objective.with_space(loose), term=replace(self.objective.term, counted=free))  # type: ignore[type-var]
        score = -(self.mode * ~free) @ self.curvature[0]
        start = space.moved(self.mode * free, restricted_minima(score, self.curvature, free).step) * free
        start = np.where(np.isfinite(objective.value(start))[:, None], start, self.mode * free)
        theta = minimise(objective, start, free, _NEAR_ENOUGH).theta
        value, _, curvature = objective.derivatives(theta, np.zeros(len(free), bool), None, free)
        centre = np.where(free, posterior.transform.unconstrained(theta), 0.0)
        slopes = np.exp(posterior.transform.constrained(centre)[1]) * free
        precision = (
            curvature * slopes[:, :, None] * slopes[:, None, :]
            + identity * ~(free & (value < np.inf)[:, None])[:, None, :]
        )
        # Only as many coefficients are factored as the largest subset has, with each subset's own first.
        own = np.argsort(~free, axis=1, stable=True)[:, : free.sum(axis=1).max()]
        cells, root = (np.arange(len(free))[:, None, None], own[:, :, None], own[:, None, :]), np.zeros(precision.shape)
        factor = jittered_cholesky(precision[cells])
        root[cells], volume = (
            np.linalg.inv(factor).swapaxes(1, 2),
            -np.log(factor.diagonal(axis1=1, axis2=2)).sum(axis=1),
        )
        laplace = self._log_density(centre[:, None], free)[:, 0] + volume + free.sum(axis=1) / 2 * np.log(2 * np.pi)
        return Proposals(free, centre, root, volume, laplace)

    def log_weights(self, proposals: Proposals, count: int, rng: np.random.Generator) -> Array:
        """Log importance weights of `count` draws from a t at each mode: (subsets, draws).

        The mean of the weights is an unbiased estimate of the marginal likelihood.
        """
        free, size = proposals.free, proposals.free.sum(axis=1, keepdims=True)
        z = draw_t((len(free), count, free.shape[1]), _DF, rng) * free[:, None]
        density = t_log_density((z * z).sum(axis=2), size, _DF) - proposals.log_volume[:, None]
        return np.asarray(
            self._log_density(proposals.centre[:, None] + z @ proposals.root.swapaxes(1, 2), free) - density
        )

    def _log_density(self, u: Array, free: Array) -> Array:
        included = np.repeat(free, u.shape[1], axis=0)
        return self.posterior.log_density(u.reshape(included.shape), included).reshape(u.shape[:2])
