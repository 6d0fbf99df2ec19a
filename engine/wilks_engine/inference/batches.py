"""Many fits of one model that start near their optima: subsets, folds and simulated datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.inference.diagnosis import ordinary_values
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.batch import Batch
from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.recession import REGULAR, classify
from wilks_engine.tolerances import NO_CHANGE

NEAR = Settings(exact=True, iterations=30)
"""One that needs more steps than this from a near start is in a valley, which `classify` follows faster."""


@dataclass
class BatchFits(Batch):
    """What `Classified` says of each member, without its covariance matrix."""

    theta: Array
    value: Array
    converged: Array
    regular: Array
    at_limit: Array
    flat: Array
    kinds: Array
    limits: Array
    mirrored: Array
    variances: Array
    """From the observed information: 0 for a coefficient that is held, and NaN for one that has none."""


def fit_batch(
    likelihood: Likelihood, start: Array, free: Array, afresh: Callable[[], Array] | None = None
) -> BatchFits:
    """Each member's maximum from its `start`, with its kind. One that is not regular is also started `afresh`."""
    ordinary = cache(lambda: ordinary_values(likelihood.select(np.zeros(1, int))))

    def fit(own: Likelihood, start: Array, free: Array) -> BatchFits:
        found = classify(own, minimise(own, start, free, NEAR), free, ordinary)
        if afresh is not None and len(rest := np.flatnonzero(~found.regular())):
            part = own.select(rest)
            end = multistart(part, Start(found.theta[rest], NEAR), [Start(afresh(), always=True)], free[rest])
            if len(better := np.flatnonzero(end.value < found.value[rest] - NO_CHANGE)):
                found.put(rest[better], classify(part.select(better), end.select(better), free[rest[better]], ordinary))
        root = found.covariance_root
        variances = np.where(found.kinds == REGULAR, np.vecdot(root, root), np.nan)
        verdicts = found.converged, found.regular(), found.at_limit, found.flat, found.kinds
        return BatchFits(found.theta, found.value, *verdicts, found.limits, found.mirrored, variances)

    if len(blocks := blocks_of(len(start), start.shape[1] ** 2)) <= 1:
        return fit(likelihood, start, free)
    members = np.arange(len(start))
    return BatchFits.joined([fit(likelihood.select(members[at]), start[at], free[at]) for at in blocks])
