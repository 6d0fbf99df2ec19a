"""The analysis behind `/v1/posteriors`."""

import numpy as np

from wilks_engine.bayes.entries import read_entries
from wilks_engine.bayes.fitted import Prepared
from wilks_engine.bayes.predictive import datasets_wanted, predictive_checks
from wilks_engine.bayes.sampling import Draws, Sampler
from wilks_engine.progress import Progress, portion
from wilks_engine.seeds import stream
from wilks_engine.table import Tables
from wilks_schemas.posteriors import PosteriorRequest, PosteriorResult, PriorCurve

_CURVES = 12


def run_posterior(sampler: Sampler, request: PosteriorRequest, tables: Tables, progress: Progress) -> PosteriorResult:
    """Samples one model's posterior, and gives its summary, its draws, and prior and posterior predictive checks."""
    entries, seed = read_entries(request, tables), tables.seed(request.seed)
    sampled, rng = entries.sample(sampler, "model", seed, portion(progress, 0.05, 0.9)), stream(seed, 6)
    before, after, curves = [], [], []
    n = None if sampled.chains.log_lik is None else sampled.chains.log_lik.shape[1]
    if sampled.own:
        prepared, _, draws = sampled.own
        model, posterior, count = prepared.model, prepared.posterior, datasets_wanted(prepared.model)
        theta = posterior.theta(posterior.prior_quantiles(rng.random((count, len(posterior.priors)))))
        before = predictive_checks(
            model, theta[posterior.likelihood.in_range(theta)] if count else theta, request.level, rng
        )
        after = predictive_checks(model, rng.permutation(draws.theta)[:count], request.level, rng)
        n, curves = model.likelihood.n, _prior_curves(prepared, draws)
    return PosteriorResult(
        name=sampled.name,
        n=n,
        level=request.level,
        seed=seed,
        coefficients=sampled.table(request.level),
        sampling=sampled.report,
        prior_checks=before,
        posterior_checks=after,
        prior_curves=curves,
        random_effects=sampled.group_effects(),
        draws_csv=sampled.draws_csv(),
        warnings=entries.notices + sampled.notices(),
    )


def _prior_curves(prepared: Prepared, draws: Draws) -> list[PriorCurve]:
    posterior, curves = prepared.posterior, []
    for at in np.flatnonzero(posterior.scales[:, 0] < 0)[:_CURVES]:
        low, high = np.quantile(draws.theta[:, at], [0.001, 0.999])
        ends = np.clip([low - (high - low) / 2, high + (high - low) / 2], posterior.lower[at], posterior.upper[at])
        x = np.linspace(ends[0], ends[1], 61)
        density = posterior.prior_density(at, x)
        curves.append(PriorCurve(name=prepared.model.names[at], x=x.tolist(), density=density.tolist()))
    return curves
