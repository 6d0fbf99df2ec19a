"""Parameters that must be positive, or probabilities, and have a submodel with the identity link."""

import itertools

import numpy as np
import pytest
from scipy import special, stats

from analysing import columns, run
from wilks_engine.bayes.fitted import prepare, ready_to_sample
from wilks_engine.model.binding import bind_request
from wilks_readers.sources import read_inline
from wilks_schemas.fits import FitRequest

RNG = np.random.default_rng(3)
F, G = np.repeat(np.arange(4), 24), np.tile(np.arange(3), 32)
X, LEVEL = RNG.uniform(2, 12, 96), np.array([0.3, 0.6, 1.5, 0.2])[F] + np.array([0, 0.1, 0.4])[G]
DATA = columns(
    f=np.array(list("abcd"))[F],
    g=np.array(list("uvw"))[G],
    x=X,
    count=RNG.negative_binomial(2, 2 / (2 + LEVEL * X**1.5)),
    rare=RNG.poisson(LEVEL / 2),
    amount=RNG.gamma(3 * LEVEL, 1.0),
    share=RNG.beta(3 * LEVEL, 2),
    eaten=RNG.binomial(20, LEVEL / 2.2 / (1 + 0.05 * LEVEL * X)),
    alive=RNG.binomial(2, LEVEL / 2),
)


def model(formula, **submodels):
    return {"formula": formula, "parameters": {name: {"formula": terms} for name, terms in submodels.items()}}


MODELS = {
    "four levels": model("count ~ dnbinom(mu = a * x^b, size = k)", a="~ f", b="~ f", k="~ f"),
    "two factors": model("count ~ dnbinom(mu = a * x^b, size = k)", a="~ f + g", k="~ g"),
    "interaction": model("rare ~ dpois(m)", m="~ f * g"),
    "rare counts": model("rare ~ dpois(m)", m="~ f + g"),
    "covariate": model("rare ~ dpois(m)", m="~ f + x"),
    "identity link": {"formula": "rare ~ f + g", "family": "poisson", "link": "identity"},
    "probability": model("alive ~ dbinom(size = 2, prob = p)", p="~ f"),
    "additive probability": model("alive ~ dbinom(size = 2, prob = p)", p="~ f + g"),
    "extra zeros": model("count ~ dzinbinom(mu = a * x^b, size = k, zprob = z)", a="~ f", z="~ g"),
    "sd": model("amount ~ dnorm(m, s)", m="~ f", s="~ f + g"),
    "gamma": model("amount ~ dgamma(shape = s, rate = r)", s="~ f", r="~ f"),
    "beta": model("share ~ dbeta(a, b)", a="~ f", b="~ f"),
    "saturating": model("eaten ~ dbinom(size = 20, prob = a / (1 + a * h * x))", a="~ f"),
}


@np.errstate(all="ignore")
def posteriors(written):
    """In the coordinates of the coefficients, and in those that Stan samples, with the Laplace approximation."""
    request = FitRequest(data=DATA, model=written)
    before = prepare(bind_request(request, read_inline(request.data).table, keep_aliased=True)[0][0])
    after, laplace = ready_to_sample(before)
    return before.posterior, after.posterior, laplace


@pytest.mark.parametrize("seed", range(1, 11))
def test_the_fir_model_by_wave_samples_cleanly(seed):
    written = model("cones ~ dnbinom(mu = a * dbh^b, size = k)", a="~ wave", b="~ wave", k="~ wave")
    assert run("posteriors", "fir", model=written, seed=seed).sampling.trustworthy


@pytest.mark.parametrize("name", MODELS)
def test_each_kind_samples_cleanly(name):
    assert run("posteriors", DATA, model=MODELS[name], seed=1).sampling.trustworthy


@pytest.mark.parametrize(
    "written",
    [
        *(written for name, written in MODELS.items() if name != "saturating"),
        model("rare ~ dpois(m)", m="~ f + I(f == 'b')"),
        model("rare ~ dpois(-m)", m="~ f + offset(x / 100)"),
        model("amount ~ dnorm(3 / (1 + (x / half)^h), s)", half="~ f"),
        model("rare ~ dpois(m)", m="~ f + g") | {"priors": {"m.gw": "uniform(-0.2, 0.5)", "m.fc": "gamma(2, 2)"}},
    ],
)
@np.errstate(all="ignore")
def test_every_point_is_valid_and_the_density_gains_only_the_jacobian(written):
    before, after, laplace = posteriors(written)
    u = laplace.centre + np.random.default_rng(0).normal(0, 2, (200, len(laplace.centre))) @ laplace.root.T
    x = after.transform.constrained(u)[0]
    assert np.isfinite(after.log_density(u)).all() and after.transform.unconstrained(x) == pytest.approx(u, abs=1e-6)
    steps = 1e-5 * np.eye(len(laplace.centre))
    slopes = (after.coefficients(u[0] + steps) - after.coefficients(u[0] - steps)).T / 2e-5
    assert after.transform.jacobian(x[0]) @ slopes == pytest.approx(np.eye(len(slopes)), abs=1e-4)
    plain = before.transform.unconstrained(x[:1])
    of_x = before.log_density(plain)[0] - before.transform.constrained(plain)[1].sum()
    assert after.log_density(u[:1])[0] == pytest.approx(of_x + np.linalg.slogdet(slopes)[1], abs=1e-4)


@pytest.mark.parametrize("mean", ["m^2", "m * m", "m * (1 - exp(-m * x))", "ifelse(m > 0, sqrt(m), 0.1)"])
def test_a_parameter_that_may_change_sign_is_left_free(mean):
    assert not len(posteriors(model(f"rare ~ dpois({mean})", m="~ f"))[1].transform.mixed)


@pytest.mark.parametrize("formula", ["y ~ dpois(m)", "y ~ dbinom(size = 4, prob = m)"])
@pytest.mark.parametrize("terms", ["~ f", "~ f + g"])
def test_the_posterior_its_marginal_likelihood_and_loo_match_quadrature(formula, terms):
    f, g, y = np.tile([0, 0, 1, 1], 2), np.tile([0, 1], 4), np.array([0, 1, 0, 3, 1, 0, 1, 2])
    design, counts = np.c_[np.ones(8), f, g][:, : 2 + ("g" in terms)], "dpois" in formula
    # The midpoint rule, on the cells' values. No midpoint lies on an edge of the region, or it would be biased.
    widths = (4.5 if counts else 1.0) / np.array([90, 91, 93])[: design.shape[1]]
    cells = np.array(list(itertools.product(*(np.arange(w / 2, 4.5 if counts else 1.0, w) for w in widths))))
    theta = cells - cells[:, :1] * (np.arange(design.shape[1]) > 0)
    theta = theta[np.all((theta @ design.T > 0) & (counts | (theta @ design.T < 1)), axis=1)]
    prior = stats.norm.pdf(theta, 0, 0.8).prod(axis=1)
    rows = stats.poisson.pmf(y, theta @ design.T) if counts else stats.binom.pmf(y, 4, theta @ design.T)
    weights = prior * rows.prod(axis=1)
    written = model(formula, m=terms) | {"priors": {"m": "normal(0, 0.8)"}}
    data = columns(y=y, f=np.array(["a", "b"])[f], g=np.array(["u", "v"])[g])
    (found,) = run("bayesian-comparisons", data, models=[written], bayes_factors=True, draws=2000, seed=1).table
    means = np.average(theta, axis=0, weights=weights)
    sds = np.sqrt(np.average((theta - means) ** 2, axis=0, weights=weights))
    assert found.sampling.trustworthy
    for row, mean, sd in zip(found.coefficients, means, sds, strict=True):
        assert abs(row.mean - mean) < 4 * row.mcse and row.sd == pytest.approx(sd, rel=0.05)
    assert found.log_marginal == pytest.approx(np.log(weights.sum() / prior.sum()), abs=0.03)
    exact = np.log(weights.sum()) - special.logsumexp(np.log(weights)[:, None] - np.log(rows), axis=0)
    assert found.pointwise == pytest.approx(exact, abs=0.1)
