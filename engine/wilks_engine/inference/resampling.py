"""Simulates datasets from a fit, and refits models to them in batches."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import BLOCK_CELLS, Array, blocks_of
from wilks_engine.distributions.observed import Observed
from wilks_engine.inference.batches import fit_batch
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.search import SCOUTING, promising
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.batch import Batch
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.optimise.newton import quadratic_model
from wilks_engine.seeds import stream
from wilks_engine.tolerances import CONVERGED, SAME_OPTIMUM
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal

_STARTS = 8
_SCOUTING_STEPS = 20
_MOST_RESCUES = 20
"""In each batch, this many replicates that the quick refit failed on get the full search."""


@dataclass
class Refits(Batch):
    """The fits of one model to each response of a batch."""

    theta: Array
    limits: Array
    """As `theta`, but ±∞ or 0 where an estimate only tends to that."""
    loglik: Array
    succeeded: Array


def failure_notices(failed: int, replicates: int) -> list[Notice]:
    """The warning for replicates that were left out."""
    message = f"{failed:,} of {replicates:,} replicates could not be refitted and are left out."
    return [Notice(code="refits_failed", message=message)] if failed else []


def observation_places(likelihood: Likelihood) -> Array:
    """Each row's place, repeated for every observation that its frequency weight stands for."""
    if likelihood.n > limits.ROWS:
        detail = f"The weights stand for {likelihood.n:,} observations; up to {limits.ROWS:,} can be taken one by one."
        raise Refusal("limit_exceeded", detail, "With so many, the chi-square approximations and AIC are accurate.")
    places = np.arange(likelihood.rows)
    return (
        places if likelihood.units.frequencies is None else np.repeat(places, likelihood.units.frequencies.astype(int))
    )


def unrolled(likelihood: Likelihood) -> Likelihood:
    """With one row for each observation, since those that a frequency weight stands for vary independently."""
    if likelihood.units.frequencies is None:
        return likelihood
    return likelihood.take(observation_places(likelihood)).with_frequencies(None)


class Simulator:
    """`count` responses drawn from a fit, in parts that each have their own random stream."""

    def __init__(self, fit: Fit, count: int, seed: int, most_in_part: int = 250) -> None:
        self._likelihood, self._theta, self._seed = unrolled(fit.model.likelihood), fit.theta, seed
        blocks = blocks_of(count, max(2 * self._likelihood.rows, BLOCK_CELLS // most_in_part))
        self.sizes = [len(range(count)[block]) for block in blocks]

    def draw(self, part: int) -> Observed:
        """The responses of one part, which depend only on the seed and its number."""
        return self._likelihood.simulate(np.tile(self._theta, (self.sizes[part], 1)), stream(self._seed, 1, part))


def refit(
    fit: Fit,
    observed: Observed,
    also_from: Sequence[Array] = (),
    *,
    search: bool,
    past_infinity: bool = False,
    between: Callable[[], None] = lambda: None,
) -> Refits:
    """Fits a model again to each response of a batch, from its estimates; with `search`, from scattered starts too.

    With `past_infinity`, an estimate that runs to +∞ may return from −∞, as it would in a fit of its own. A response
    with a value that the distribution cannot give has failed. `between` is called before each search, and may raise to
    stop the work.
    """
    possible, starts = np.asarray(fit.model.distribution.supports(observed).all(axis=1)), [*_starts(fit), *also_from]
    if possible.all():
        return _refit(fit, observed, starts, search, past_infinity, between)
    theta, limits = np.full((2, len(possible), len(fit.theta)), np.nan)
    whole = Refits(theta, limits, np.full(len(possible), np.nan), possible.copy())
    if possible.any():
        some = _refit(fit, observed.select(np.flatnonzero(possible)), starts, search, past_infinity, between)
        whole.put(possible, some)
    return whole


def _refit(
    original: Fit,
    observed: Observed,
    starts: list[Array],
    search: bool,
    past_infinity: bool,
    between: Callable[[], None],
) -> Refits:
    model = original.model
    base, count, structure = unrolled(model.likelihood), len(observed.y), model.structure
    likelihood, theta = base.with_response(observed), np.tile(starts[0], (count, 1))
    found, free = Refits(theta, theta.copy(), np.full(count, np.nan), np.zeros(count, bool)), np.ones(theta.shape, bool)
    if (solved := _by_least_squares(likelihood, theta)) is not None:
        return Refits(solved, solved.copy(), likelihood.loglik_of(likelihood.value(solved)), np.ones(count, bool))
    if not (kinked := structure.kinked.any()):
        between()
        rng, begin = np.random.default_rng(0), likelihood.project(theta, free) if theta.size else theta
        others = [*starts[1:], *(promising(base, base.starts(8 * _STARTS, rng), _STARTS, rng) if search else ())]
        if others:
            tries = np.array(np.broadcast_arrays(begin, *others))
            begin = multistart(likelihood, Start(tries, replace(SCOUTING, iterations=_SCOUTING_STEPS))).theta
            between()
        fits = fit_batch(likelihood, begin, free)
        if past_infinity and not structure.generalised_linear and len(lost := np.flatnonzero(fits.at_limit)):
            between()
            beyond = fit_batch(likelihood.select(lost), base.space.clip(fits.mirrored[lost]), free[lost])
            better = beyond.converged & (beyond.value < fits.value[lost] - SAME_OPTIMUM)
            fits.put(lost[better], beyond.select(better))
        found = Refits(fits.theta, fits.limits, likelihood.loglik_of(fits.value), fits.converged)
    for member in np.flatnonzero(~found.succeeded)[: count if kinked else _MOST_RESCUES]:
        between()
        with suppress(Refusal):
            alone = replace(model, likelihood=base.with_response(observed.select(member)))
            fit = maximise(alone, [found.theta[[member]]])
            found.theta[member], found.limits[member] = fit.theta, fit.limiting_estimates
            found.loglik[member], found.succeeded[member] = fit.loglik, fit.reached_supremum
    ordered = likelihood.in_order(found.theta, original.theta)
    if len(moved := np.flatnonzero(np.any(ordered != found.theta, axis=1) & found.succeeded)):
        fits = fit_batch(likelihood.select(moved), ordered[moved], free[moved])
        found.put(moved, Refits(fits.theta, fits.limits, found.loglik[moved], fits.converged))
    return found


def _by_least_squares(likelihood: Likelihood, theta: Array) -> Array | None:
    """The refits of a linear model, which all share one XᵀX. None for any other, or unless all reach the optimum."""
    structure, (count, size) = likelihood.structure, theta.shape
    if (
        not (structure.separable and structure.linear.sum() == size - 1)
        or structure.constrained
        or likelihood.space.bounded
    ):
        return None
    scoring, free = np.zeros(count, bool), np.ones((1, size), bool)
    shared = quadratic_model(likelihood.select(np.zeros(1, int)), theta[:1], free, exact=False)
    root = shared.covariance_root()[0]

    def slopes(at: Array) -> Array:
        return np.asarray(likelihood.derivatives(at, scoring, None, ~free).gradient @ root)

    moved = theta - (slopes(theta) @ root.T) * structure.linear
    moved = likelihood.project(moved, np.broadcast_to(~structure.linear, theta.shape))
    settled = shared.is_accurate(free)[0] and np.all(np.square(slopes(moved)).sum(axis=1) < CONVERGED)
    return moved if settled and np.isfinite(likelihood.value(moved)).all() else None


def _starts(fit: Fit) -> list[Array]:
    """The estimates; and the plain guess too if they lie on a plateau or a bound, which a refit might never leave.

    The mean of a generalised linear model has one optimum, so one start will do, with the guess for just those values.
    """
    if fit.regular.all():
        return [fit.theta]
    structure, guess = fit.model.structure, fit.model.likelihood.starts(1, np.random.default_rng(0))[0]
    only_in_mean = not structure.enters[1:, ~fit.regular].any()
    if structure.generalised_linear and not structure.constrained and only_in_mean:
        return [np.where(fit.regular, fit.theta, guess)]
    return [guess, fit.theta]
