"""Occupancy and N-mixture models, against sums over the unseen state."""

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import expit, logsumexp

from analysing import by_name, columns, refusal, run, warned
from kinds import COLUMNS, DATA, KINDS, REGION, SITE, VISIT, X


def by_brute_force(name, beta, shift=0.0, kept=slice(None), y=None):
    """Each site's log-likelihood."""
    state, p = (beta[0] + beta[1] * X + shift)[kept], expit(beta[2] + beta[3] * VISIT)[kept]
    y = (COLUMNS["seen" if name == "occupancy" else "birds"] if y is None else y)[kept]
    there = np.arange(2 if name == "occupancy" else 3 * y.max() + 150)[:, None]
    prior = (
        stats.bernoulli.logpmf(there, expit(state))
        if name == "occupancy"
        else stats.poisson.logpmf(there, np.exp(state))
    )
    visits = stats.binom.logpmf(y, there, p)
    return np.array(
        [
            logsumexp(prior[:, own][:, 0] + visits[:, own].sum(axis=1))
            for own in SITE[kept] == np.unique(SITE[kept])[:, None]
        ]
    )


@pytest.mark.parametrize("name", ["occupancy", "N-mixture"])
def test_missing_visits_in_any_order(name):
    rng = np.random.default_rng(0)
    kept, order = rng.random(120) < 0.7, rng.permutation(120)
    response = "seen" if name == "occupancy" else "birds"
    data = columns(
        **{key: np.asarray(COLUMNS[key])[order] for key in ("x", "visit", "site")},
        **{response: np.where(kept, COLUMNS[response], np.nan)[order]},
    )
    fit = run("fits", data, model=KINDS[name].model())
    beta, steps = np.array([row.estimate for row in fit.coefficients]), 1e-4 * np.eye(4)

    def loglik(at):
        return by_brute_force(name, at, kept=kept).sum()

    assert (fit.n, fit.loglik) == (len(set(SITE[kept])), pytest.approx(loglik(beta), abs=1e-7))
    hessian = [
        [loglik(beta + a + b) - loglik(beta + a - b) - loglik(beta - a + b) + loglik(beta - a - b) for a in steps]
        for b in steps
    ]
    assert np.array(fit.vcov) == pytest.approx(np.linalg.inv(-np.array(hessian) / 4e-8), rel=1e-3, abs=1e-5)


def test_large_counts_need_no_upper_limit():
    rng = np.random.default_rng(1)
    y = rng.binomial(rng.poisson(np.exp(6 + X[::4]))[SITE], expit(VISIT))
    fit = run("fits", columns(birds=y, x=X, visit=VISIT, site=SITE), model=KINDS["N-mixture"].model())
    assert fit.converged and fit.loglik == pytest.approx(
        by_brute_force("N-mixture", [row.estimate for row in fit.coefficients], y=y).sum(), abs=1e-6
    )


def test_a_random_region_is_integrated_out():
    fit = run("fits", DATA, model=KINDS["N-mixture"].model("x + (1 | region)"))
    *beta, sd = (row.estimate for row in fit.coefficients)
    u = np.linspace(-6, 6, 61)
    by_region = np.array([np.bincount(REGION[::4], by_brute_force("N-mixture", beta, sd * each)) for each in u])
    exact = np.log(integrate.trapezoid(np.exp(by_region) * stats.norm.pdf(u)[:, None], u, axis=0)).sum()
    assert sd > 0.1 and (fit.n, fit.loglik) == (30, pytest.approx(exact, abs=2e-4))


def test_counts_that_are_no_more_alike_within_a_site_do_not_identify_abundance():
    y = np.tile([0, 3, 1, 2, 2, 0, 4, 1], 15)
    fit = run("fits", columns(y=y, site=SITE), model="y ~ dnmix(lambda, p, site)")
    assert fit.status == "limit" and by_name(fit.coefficients)["lambda"].estimate is None
    assert fit.loglik == pytest.approx(stats.poisson.logpmf(y, y.mean()).sum(), abs=1e-4)
    assert any("Abundance is not identified" in notice.message for notice in fit.warnings)


@pytest.mark.parametrize("model", ["seen ~ doccu(psi, p, site = visit)", "birds ~ dnmix(lambda, p, site = visit)"])
def test_single_visits_show_only_a_product(model):
    fit = run("fits", DATA, model=model)
    assert fit.k == 1 and "not_identifiable" in warned(fit)


@pytest.mark.parametrize(
    ("history", "estimates"), [([1, 0, 1, 0, 0, 1, 0, 0], (1, 3 / 8)), ([1, 1, 1, 1, 0, 0, 0, 0], (0.5, 1))]
)
def test_an_estimate_of_one_is_reached(history, estimates):
    fit = run("fits", columns(y=np.tile(history, 15), site=SITE), model="y ~ doccu(psi, p, site)")
    assert [row.estimate for row in fit.coefficients] == pytest.approx(
        estimates, abs=1e-6
    ) and "estimate_on_bound" in warned(fit)


def test_whatever_would_part_a_site_is_refused():
    model = KINDS["occupancy"].model()
    assert "only affect `p`" in refusal("fits", DATA, model=KINDS["occupancy"].model("visit")).hint
    assert "whole sites" in refusal("fits", DATA, model=f"{model} + (1 | rating)").hint
    assert refusal("cross-validations", DATA, models=[model], folds="rating").field == "folds"
    assert refusal("comparisons", DATA, models=[model, "glm(seen ~ x, binomial)"]).code == "incomparable_models"
    found = run("cross-validations", DATA, models=[model], folds=5, seed=1)
    assert all(len(set(found.folds[at : at + 4])) == 1 for at in range(0, 120, 4))
