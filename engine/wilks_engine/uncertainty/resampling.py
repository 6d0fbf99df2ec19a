"""Simulates datasets from a fit, and refits models to them in batches."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.base import Observed
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.fitting.maximise import maximise
from wilks_engine.fitting.minimise import minimise
from wilks_engine.fitting.newton import Settings, examine
from wilks_engine.fitting.projection import Projection
from wilks_engine.fitting.starts import scatter
from wilks_engine.likelihood.likelihood import Likelihood
from wilks_engine.likelihood.model import BoundModel
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal

SEARCH_STARTS = 8
_MOST_RESCUES = 20
"""In each batch, this many replicates that the quick refit failed on get the full search."""


@dataclass(frozen=True)
class Refits:
    theta: Array
    loglik: Array
    succeeded: Array


def chosen_seed(seed: int | None) -> int:
    return secrets.randbelow(2**31) if seed is None else seed


def require_maximum(fit: Fit) -> Fit:
    if not fit.reached_supremum:
        cause = "passes exactly through the data" if fit.status == "perfect_fit" else "did not converge"
        detail = f"`{fit.model.name}` {cause}, so there are no estimates to work from."
        raise Refusal("no_estimates", detail, "/v1/fits shows where it stopped.", field=fit.model.field)
    return fit


def failure_notices(failed: int, replicates: int) -> list[Notice]:
    message = f"{failed:,} of {replicates:,} replicates could not be refitted and are left out."
    return [Notice(code="refits_failed", message=message)] if failed else []


def unrolled(likelihood: Likelihood) -> Likelihood:
    """With one row for each observation, since those that a frequency weight stands for vary independently."""
    if likelihood.weights is None:
        return likelihood
    if likelihood.n > limits.ROWS:
        detail = f"The weights stand for {likelihood.n:,} observations; up to {limits.ROWS:,} can be simulated."
        raise Refusal("limit_exceeded", detail, "With so many, the chi-square approximations are accurate.")
    return replace(
        likelihood.take(np.repeat(np.arange(len(likelihood.weights)), likelihood.weights.astype(int))), weights=None
    )


def simulations(fit: Fit, count: int, seed: int) -> Iterator[Observed]:
    """`count` responses drawn from a fit, in batches that each have their own random stream."""
    likelihood = unrolled(fit.model.likelihood)
    observed, args = likelihood.observed, likelihood.predictor.arguments(fit.theta[None])
    for number, part in enumerate(blocks_of(count, max(2 * likelihood.n, 1600))):
        rng = np.random.default_rng([seed, number])
        shape = (len(range(count)[part]), likelihood.n)
        y = fit.model.distribution.draw([np.broadcast_to(values, shape) for values in args], observed.trials, rng)
        yield Observed(y, observed.trials) if observed.censoring is None else _censored_alike(y, observed, rng)


def refit(model: BoundModel, observed: Observed, starts: list[Array], *, search: bool) -> Refits:
    """Fits `model` to each response of a batch, from each of `starts`; with `search`, from scattered ones too."""
    base = unrolled(model.likelihood)
    likelihood, count = replace(base, observed=observed), len(observed.y)
    theta, value, succeeded = np.tile(starts[0], (count, 1)), np.full(count, np.inf), np.zeros(count, bool)
    if not model.structure.kinked.any():
        projection = Projection(model.distribution, model.structure.linear)
        settings = Settings(1e-7, settle=projection if search and projection.is_exact_for(base) else None)
        if search:
            candidates = scatter(model, base, 8 * SEARCH_STARTS, np.random.default_rng(0))
            starts = [*starts, *candidates[np.argsort(base.value(candidates))[: 4 * SEARCH_STARTS : 4]]]
        for start in starts:
            found = minimise(likelihood, np.tile(start, (count, 1)), settings=settings)
            better = found.value < value - np.where(found.converged & ~succeeded, -1e-5, 1e-5)
            theta[better], value[better] = found.theta[better], found.value[better]
            succeeded[better] = found.converged[better]
    for member in np.flatnonzero(~succeeded)[: count if model.structure.kinked.any() else _MOST_RESCUES]:
        own = observed.of_members(member)
        fit = maximise(replace(model, likelihood=replace(base, observed=own)), [theta[[member]]])
        theta[member], value[member], succeeded[member] = fit.theta, fit.value, fit.reached_supremum
    return Refits(theta, likelihood.loglik_of(value), succeeded)


def limiting_values(model: BoundModel, observed: Observed, theta: Array) -> Array:
    """Refitted estimates, with ±∞ or 0 for each that only tends there: one more step still multiplies its variance."""
    likelihood = replace(unrolled(model.likelihood), observed=observed)
    space, exact, free = (
        likelihood.space,
        np.ones(len(theta), bool),
        np.broadcast_to(~model.structure.kinked, theta.shape),
    )
    here = examine(likelihood, theta, free, exact)
    beyond = examine(likelihood, space.moved(theta, step := here.step()), free, exact)
    before, after = (
        np.sum(at.spread() ** 2, axis=2) / np.where(space.logged(theta), at.theta**2, 1) for at in (here, beyond)
    )
    drifting = (after > 1.1 * before) & (np.abs(step / theta) > 1e-3)
    vanishing = drifting & (step / theta < 0) & (space.strides > 0)
    return np.where(drifting & (step / theta > 0), np.copysign(np.inf, theta), np.where(vanishing, 0.0, theta))


def usual_starts(fit: Fit) -> list[Array]:
    """The estimates; and the plain guess too if they lie on a plateau or a bound, which a refit might never leave."""
    if fit.regular.all():
        return [fit.theta]
    return [scatter(fit.model, fit.model.likelihood, 1, np.random.default_rng(0))[0], fit.theta]


def _censored_alike(y: Array, observed: Observed, rng: np.random.Generator) -> Observed:
    """Censors simulated values as the study would have: the conditional bootstrap of Davison and Hinkley.

    A censored row keeps its limit. Any other has a limit beyond its recorded value, drawn from the Kaplan–Meier
    estimate of the limits' distribution.
    """
    assert observed.censoring is not None
    sides = np.zeros(y.shape)
    for side in (1.0, -1.0):
        recorded, censored = side * observed.y, observed.censoring == side
        if not censored.any():
            continue
        cuts, events = np.unique(recorded[censored], return_counts=True)
        at_risk = len(recorded) - np.searchsorted(np.sort(recorded), cuts, side="right") + events
        surviving = np.r_[1.0, np.cumprod(1 - events / at_risk)]
        chance = surviving[np.searchsorted(cuts, recorded)] * rng.random(y.shape)
        drawn = np.r_[cuts, np.inf][np.searchsorted(-surviving[1:], -chance)]
        cut = np.where(censored, recorded, drawn)
        beyond = (side * y >= cut) & (sides == 0)
        y, sides = np.where(beyond, side * cut, y), np.where(beyond, side, sides)
    return Observed(y, observed.trials, sides)
