"""The parametric bootstrap of a likelihood ratio test."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.nesting import Embedding
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.real import LogNormal
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.resampling import Simulator, refit
from wilks_engine.progress import Progress

NO_GAIN = 1e-6
"""A deviance below this is the solver's rounding."""
_FIRST_BATCHES = (9, 49, 99, 199)
"""Where the first part is cut, so that a bootstrap that proves slow can be stopped with little lost."""


@dataclass
class Tally:
    """Counts of the replicates of a parametric bootstrap test."""

    done: int = 0
    used: int = 0
    """Those of the replicates done that could be refitted."""
    as_large: int = 0

    @property
    def p_value(self) -> float:
        """(1 + those with a deviance as large as the data's) / (1 + those used), which is never 0."""
        return (1 + self.as_large) / (1 + self.used) if self.used else np.nan


class _OutOfTime(Exception):
    pass


def bootstrap(
    pair: tuple[Fit, Fit],
    embedding: Embedding,
    deviance: float,
    simulator: Simulator,
    deadline: float,
    progress: Progress,
) -> Tally:
    """Counts the simulated deviances that are at least as large, until `deadline` on the monotonic clock."""
    tally, replicates = Tally(), sum(simulator.sizes)

    def pause() -> None:
        progress(tally.done / replicates)
        if time.monotonic() > deadline:
            raise _OutOfTime

    with suppress(_OutOfTime):
        for observed in _batches(simulator):
            deviances = _deviances(*pair, embedding, observed, pause)
            tally.as_large += int(np.sum(deviances >= deviance - NO_GAIN))
            tally.used, tally.done = tally.used + int(np.sum(~np.isnan(deviances))), tally.done + len(deviances)
    return tally


def _deviances(reduced: Fit, full: Fit, embedding: Embedding, observed: Observed, pause: Callable[[], None]) -> Array:
    """NaN where a refit failed."""
    logged = [isinstance(fit.model.distribution, LogNormal) for fit in (reduced, full)]
    starts = [embedding.theta] * (embedding.place == "interior" and not full.model.structure.generalised_linear)
    search = embedding.place == "singular" or bool(full.others)
    refitted = partial(refit, past_infinity=True, between=pause)
    small, shift = refitted(reduced, observed, search=bool(reduced.others)), 0.0
    if logged[0] != logged[1] and not np.array_equal(*(fit.model.likelihood.observed.y for fit in (reduced, full))):
        # One is lognormal and the other is normal on the log of the response.
        logs = np.log(observed.y) if logged[0] else observed.y
        exact = logs if observed.censoring is None else logs * (observed.censoring == 0)
        shift = exact.sum(axis=1) * (-1 if logged[0] else 1)
        change = (lambda x: np.log(np.maximum(x, 0))) if logged[0] else np.exp
        ends = {end: change(getattr(observed, end)) for end in ("lower", "upper") if observed.lower is not None}
        observed = replace(observed, y=change(observed.y), **ends)
    large = refitted(full, observed, starts, search=search)
    return np.where(small.succeeded & large.succeeded, np.maximum(2 * (large.loglik + shift - small.loglik), 0), np.nan)


def _batches(simulator: Simulator) -> Iterator[Observed]:
    for part, size in enumerate(simulator.sizes):
        observed = simulator.draw(part)
        yield from map(observed.select, filter(len, np.split(np.arange(size), () if part else _FIRST_BATCHES)))
