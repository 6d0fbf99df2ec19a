"""Weights for averaging models' predictions, from their pointwise leave-one-out scores (Yao and others)."""

import numpy as np
from scipy import optimize, special

from wilks_engine.arrays import Array, blocks_of

_BOOTSTRAPS = 1000


def stacking_weights(pointwise: Array) -> Array:
    """Those that maximise the score of the mixture. Unscaled, they sum to 1 at the optimum by themselves."""
    densities = np.exp(pointwise - pointwise.max(axis=0))

    def loss(weights: Array) -> tuple[float, Array]:
        mixture = weights @ densities + 1e-300
        return weights.sum() - np.log(mixture).mean(), 1 - (densities / mixture).mean(axis=1)

    start, options = np.full(len(pointwise), 1 / len(pointwise)), {"ftol": 1e-15, "gtol": 1e-10}
    found = optimize.minimize(loss, start, jac=True, bounds=[(1e-14, None)] * len(start), options=options).x
    return np.asarray(found / found.sum())


def pseudo_bma_weights(pointwise: Array, rng: np.random.Generator) -> Array:
    """exp(elpd), scaled to sum to 1 and averaged over a Bayesian bootstrap of the rows."""
    n = pointwise.shape[1]
    counts = (len(range(_BOOTSTRAPS)[block]) for block in blocks_of(_BOOTSTRAPS, n))
    totals = np.vstack([n * rng.dirichlet(np.ones(n), count) @ pointwise.T for count in counts])
    return np.asarray(special.softmax(totals, axis=1).mean(axis=0))
