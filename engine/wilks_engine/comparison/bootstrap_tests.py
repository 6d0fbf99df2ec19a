"""The parametric bootstrap of a likelihood ratio test."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from wilks_engine.comparison.nesting import Embedding
from wilks_engine.distributions.base import Observed
from wilks_engine.distributions.real import LogNormal
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.progress import Progress
from wilks_engine.uncertainty.resampling import Simulator, refit, usual_starts

NO_GAIN = 1e-6
"""A deviance below this is the solver's rounding."""
_FIRST_BATCHES = (8, 48)
"""Where the first part is cut, so that a bootstrap that proves slow can be stopped soon."""


def bootstrap_p(
    reduced: Fit, full: Fit, embedding: Embedding, deviance: float, replicates: int, seed: int, progress: Progress
) -> tuple[float, int]:
    """(1 + replicates with a deviance at least as large) / (1 + replicates), simulating from the reduced model.

    Also gives the number of replicates that could be refitted. `progress` is called between refits too.
    """
    logged = [isinstance(fit.model.distribution, LogNormal) for fit in (reduced, full)]
    starts = usual_starts(full)
    if embedding.place == "interior" and not full.model.structure.generalised_linear:
        starts.append(embedding.theta)
    search = embedding.place == "singular" or bool(full.others)
    as_large = used = done = 0
    progress(0.0)
    for observed in _batches(Simulator(reduced, replicates, seed)):
        pause = partial(progress, done / replicates)
        small = refit(reduced.model, observed, usual_starts(reduced), search=bool(reduced.others), between=pause)
        shift = 0.0
        if logged[0] != logged[1]:
            # One is lognormal and the other is normal on the log of the response.
            logs = np.log(observed.y) if logged[0] else observed.y
            exact = logs if observed.censoring is None else logs * (observed.censoring == 0)
            shift = exact.sum(axis=1) * (-1 if logged[0] else 1)
            observed = replace(observed, y=logs if logged[0] else np.exp(logs))
        large = refit(full.model, observed, starts, search=search, between=pause)
        valid = small.succeeded & large.succeeded
        deviances = np.maximum(2 * (large.loglik + shift - small.loglik), 0.0)
        as_large += int(np.sum(valid & (deviances >= deviance - NO_GAIN)))
        used, done = used + int(valid.sum()), done + len(valid)
    return (1 + as_large) / (1 + used) if used else np.nan, used


def _batches(simulator: Simulator) -> Iterator[Observed]:
    for part, size in enumerate(simulator.sizes):
        observed = simulator.draw(part)
        yield from map(observed.of_members, filter(len, np.split(np.arange(size), () if part else _FIRST_BATCHES)))
