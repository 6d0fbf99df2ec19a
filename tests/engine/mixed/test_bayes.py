"""Posteriors, LOO and evidence of a model with an unknown mean and SD, for which a grid gives them exactly."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, run

from .studies import DATA, EACH, GROUPS, SD, Y, estimates

MODEL = {
    "formula": "y ~ 1 + (1 | g)",
    "parameters": {"sigma": {"fixed": 1}},
    "priors": {"(Intercept)": "normal(0, 3)", "sds": "exponential(1)"},
}
MEANS, SDS = np.meshgrid(np.arange(-2, 3, 0.02), np.arange(0.005, 4, 0.01))
LOG_PRIOR = stats.norm.logpdf(MEANS, 0, 3) - SDS + np.log(0.02 * 0.01)
TABLE = Y.reshape(GROUPS, EACH)


def loglik(y):
    """Of the rows of one group."""
    within = stats.norm.logpdf(y, y.mean()).sum() + np.log(2 * np.pi / len(y)) / 2
    return within + stats.norm.logpdf(y.mean(), MEANS, np.sqrt(SDS**2 + 1 / len(y)))


JOINT = LOG_PRIOR + sum(map(loglik, TABLE))
EVIDENCE = special.logsumexp(JOINT)


def test_the_posterior_of_an_sd_and_of_each_groups_effect():
    result, weights = run("posteriors", DATA, model=MODEL, draws=2000, seed=1), np.exp(JOINT - EVIDENCE)
    sd = by_name(result.coefficients)[SD]
    assert result.sampling.trustworthy and sd.mean == pytest.approx(np.sum(weights * SDS), abs=4 * sd.mcse)
    effects = [np.sum(weights * (y.mean() - MEANS) * SDS**2 / (SDS**2 + 1 / EACH)) for y in TABLE]
    assert result.random_effects[0].effects == pytest.approx(effects, abs=0.04)


def test_loo_by_row_and_the_evidence():
    (row,) = run("bayesian-comparisons", DATA, models=[MODEL], bayes_factors=True, draws=2000, seed=1).table
    exact = [EVIDENCE - special.logsumexp(JOINT - loglik(y) + loglik(np.delete(y, 0))) for y in TABLE]
    assert row.pointwise[::EACH] == pytest.approx(exact, abs=0.05)
    assert row.log_marginal == pytest.approx(EVIDENCE, abs=0.02)


def test_loo_by_group_integrates_its_effect_out():
    (row,) = run("bayesian-comparisons", DATA, models=[MODEL], groups="g", draws=2000, seed=1).table
    assert row.pointwise == pytest.approx([EVIDENCE - special.logsumexp(JOINT - loglik(y)) for y in TABLE], abs=0.08)


def test_every_subset_of_a_model_average_keeps_its_groups():
    model = MODEL | {"formula": "y ~ z + (1 | g)", "priors": MODEL["priors"] | {"z": "normal(0, 1)"}}
    empty = next(row for row in run("model-probabilities", DATA, model=model, seed=1).table if not row.terms)
    assert empty.log_marginal == pytest.approx(EVIDENCE, abs=0.05)


def test_default_priors_leave_the_data_to_speak():
    model = "y ~ x + (x + z | g) + (1 | h)"
    posterior, fit = run("posteriors", DATA, model=model, seed=1), run("fits", DATA, model=model)
    assert posterior.sampling.max_rhat < 1.02 and all(row.default_prior for row in posterior.coefficients)
    for row, estimate in zip(posterior.coefficients, estimates(fit), strict=True):
        assert "z" in row.name or abs(row.median - estimate) < row.sd
