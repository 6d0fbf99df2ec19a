"""Draws from a posterior by way of a sampler that is handed in, and judges whether the draws can be trusted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.laplace import LaplaceApproximation
from wilks_engine.bayes.modes import move_between_modes, substantial_modes
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.model.mixed.joint import effects_of
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.progress import Progress, portion
from wilks_engine.seeds import stream
from wilks_schemas.base import Notice
from wilks_schemas.posteriors import Sampling

CHAINS = 4
_MOST_RHAT = 1.01
_LEAST_ESS = 100 * CHAINS
"""Both are the limits that Vehtari and others (2021) recommend."""
_ALL_BUT_NORMAL = 100
"""With so many rows for each coefficient of a GLM, longer steps are safe, and give up to twice the ESS for the work."""
_RIDGE, _SHRINKAGE = 1e-3, 0.9999
"""The covariance of stuck chains is singular, so it gets a share of the Laplace's, and its correlations shrink."""


@dataclass(frozen=True)
class Tuning:
    """The settings of one run of NUTS. `acceptance` is Stan's `adapt_delta`, and `depth` its `max_treedepth`."""

    draws: int
    seed: int
    warmup: int
    metric: str
    """`unit_e` trusts the approximation, and adapts only the step size."""
    acceptance: float
    depth: int = 10


@dataclass(frozen=True)
class Chains:
    """The draws of one run, and how many of its transitions diverged."""

    values: Array
    """(chains, draws, variables)."""
    divergences: int
    names: tuple[str, ...] = ()
    log_lik: Array | None = None
    """Of a user's program: (all draws, observations)."""
    as_sampled: "Chains | None" = None
    """Stan's own draws, if `values` have since been moved between modes."""

    @cached_property
    def mixing(self) -> Array:
        """Each variable's rank-normalised R-hat, bulk and tail ESS, and the Monte Carlo error of its mean.

        Each is the worse of these draws' and Stan's own, since moving draws can hide chains that never met.
        """
        from arviz_stats.base import array_stats as stats

        found, values = np.full((4, self.values.shape[2]), np.nan), np.moveaxis(self.values, 2, 0)
        if (varying := np.ptp(values, axis=(1, 2)) > 0).any():
            values = values[varying]
            tail = stats.ess(values, method="tail", prob=(0.05, 0.95))
            found[:, varying] = stats.rhat(values), stats.ess(values), tail, stats.mcse(values)
        if self.as_sampled:
            own, more_is_worse = self.as_sampled.mixing, np.array([[True], [False], [False], [True]])
            found = np.where(more_is_worse, np.fmax(found, own), np.fmin(found, own))
        return found

    def report(self, *, careful: bool) -> Sampling:
        """The worst diagnostics, and whether they pass: no divergence, R-hat at most 1.01, and an ESS of 400.

        With fewer than 4,000 draws the last two are eased in proportion.
        """
        rhat, ess = np.fmax.reduce(self.mixing[0], initial=1.0), np.fmin.reduce(self.mixing[1:3], None, initial=np.inf)
        total = self.values.shape[0] * self.values.shape[1]
        return Sampling(
            chains=CHAINS,
            draws=total,
            divergences=self.divergences,
            max_rhat=rhat,
            min_ess=ess,
            careful=careful,
            trustworthy=bool(
                not self.divergences
                and rhat <= 1 + (_MOST_RHAT - 1) * max(1, 4000 / total)
                and ess >= min(_LEAST_ESS, total / 10)
            ),
        )


class Sampler(Protocol):
    """What runs Stan. The engine does no I/O, so it is handed one."""

    def sample(
        self, posterior: Posterior, laplace: LaplaceApproximation, inits: Array, tuning: Tuning, progress: Progress
    ) -> Chains:
        """Draws of z, where u = laplace.centre + laplace.root z, from one row of `inits` for each chain.

        Any random effects follow z in both, standardised.
        """

    def inputs_of(self, source: str) -> dict[str, Any]:
        """The data variables of a user's program, which is refused unless it is valid and has a `log_lik`."""

    def sample_program(self, source: str, data: dict[str, Any], tuning: Tuning, progress: Progress) -> Chains:
        """Draws of a user's program, with its `log_lik`."""


@dataclass(frozen=True)
class Draws:
    """A posterior's draws, as unconstrained values and as coefficients."""

    u: Array
    """(all draws, parameters), chain after chain."""
    theta: Array
    shown: Chains
    """The coefficients, then the named scales."""
    report: Sampling
    effects: Array = field(default_factory=lambda: np.empty((0, 0)))
    """Any random effects, as `effects_of` gives them."""


def draw(
    sampler: Sampler, posterior: Posterior, laplace: LaplaceApproximation, count: int, seed: int, progress: Progress
) -> Draws:
    """Samples in coordinates where the Laplace approximation is standard normal, with a short warm-up.

    If the diagnostics are poor, it samples again in coordinates from those draws, with full adaptation and small steps.
    """

    mixed = posterior.likelihood if isinstance(posterior.likelihood, Marginal) else None
    latent = mixed.integrand.design.size if mixed else 0

    def described(u: Array, divergences: int, as_sampled: Chains | None = None) -> tuple[Array, Chains]:
        theta = posterior.theta(x := posterior.transform.constrained(u)[0])
        values = np.c_[theta, x[:, list(posterior.named_scales.values())]].reshape(CHAINS, count, -1)
        return theta, Chains(values, divergences, as_sampled=as_sampled)

    def run(scaling: LaplaceApproximation, starts: Array, tuning: Tuning, report: Progress) -> Draws:
        inits = np.linalg.solve(scaling.root, (starts - scaling.centre).T).T
        chains = sampler.sample(posterior, scaling, np.c_[inits, np.zeros((CHAINS, latent))], tuning, report)
        z, effects = np.hsplit(chains.values.reshape(CHAINS * tuning.draws, -1), [len(scaling.centre)])
        u = scaling.centre + z @ scaling.root.T
        theta, shown = described(u, chains.divergences)
        if mixed:
            effects = effects_of(mixed, theta, effects)
        elif laplace.other_modes:
            u = move_between_modes(posterior, laplace, u, stream(tuning.seed, 12))
            theta, shown = described(u, chains.divergences, shown)
        return Draws(u, theta, shown, shown.report(careful=tuning.warmup >= 1000), effects)

    starts = _starts(posterior, laplace, stream(seed, 5))
    quick = Tuning(count, seed, 150, "unit_e", 0.8)
    if posterior.is_hierarchical or mixed:
        quick = Tuning(count, seed, 500, "diag_e", 0.95)
    elif posterior.likelihood.structure.generalised_linear and posterior.likelihood.n >= _ALL_BUT_NORMAL * len(
        laplace.centre
    ):
        quick = Tuning(count, seed, 100, "unit_e", 0.7)
    first = run(laplace, starts, quick, portion(progress, 0.0, 0.7))
    if first.report.trustworthy:
        return first
    size = len(laplace.centre)
    dense = size <= 50 and not posterior.is_hierarchical
    covariance = np.atleast_2d(np.cov(first.u.T)) + _RIDGE * laplace.root @ laplace.root.T
    root = np.linalg.cholesky(covariance * np.where(np.eye(size), 1.0, _SHRINKAGE * dense))
    careful = Tuning(count, seed + 1, 1000, "dense_e" if dense and not mixed else "diag_e", 0.99, 12)
    return run(LaplaceApproximation(np.median(first.u, axis=0), root), starts, careful, portion(progress, 0.7, 1.0))


def draw_program(
    sample: Callable[[Tuning, Progress], Chains], count: int, seed: int, progress: Progress
) -> tuple[Chains, Sampling]:
    """A run with Stan's defaults; and if its diagnostics are poor, one with a longer warm-up and small steps."""
    chains = sample(Tuning(count, seed, 1000, "diag_e", 0.8), portion(progress, 0.0, 0.7))
    if (report := chains.report(careful=False)).trustworthy:
        return chains, report
    chains = sample(Tuning(count, seed + 1, 2000, "diag_e", 0.99, 12), portion(progress, 0.7, 1.0))
    return chains, chains.report(careful=True)


def sampling_notices(report: Sampling, *, multimodal: bool) -> list[Notice]:
    """The warning `poor_sampling`, with advice, unless the draws can be trusted."""
    advice = (
        "Stan's chains do not cross between the posterior's modes, so the share of each rests on Metropolis jumps "
        "alone. Bound a parameter, or move its prior, to study one mode at a time."
        if multimodal
        else "Try firmer priors, a link for each bounded parameter, centred predictors, or more `draws`."
    )
    message = (
        f"Even a second, more careful run sampled poorly: {report.divergences:,} divergences, R-hat up to "
        f"{report.max_rhat or 1:.3f}, and an effective sample size down to {report.min_ess or 0:.0f}. Do not rely on "
        f"these figures. {advice}"
    )
    return [] if report.trustworthy else [Notice(code="poor_sampling", message=message)]


def _starts(posterior: Posterior, laplace: LaplaceApproximation, rng: np.random.Generator) -> Array:
    """Scattered about the mode, but with a chain at each other mode that matters, so that R-hat shows it."""
    starts = np.tile(laplace.centre, (CHAINS, 1))
    top = posterior.log_density(starts[:1])[0]
    for shrink in (0.01, 0.3, 1.0):
        trials = laplace.centre + shrink * rng.standard_normal(starts.shape) @ laplace.root.T
        usable = posterior.log_density(trials) > top - 10 - 2 * len(laplace.centre)
        starts[usable] = trials[usable]
    for chain, mode in enumerate(substantial_modes(posterior, laplace)[:2], 1):
        starts[chain] = mode.centre
    return starts
