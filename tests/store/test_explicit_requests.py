"""How migration 0004 restates the models of stored requests."""

import pytest

from wilks_store.migrations.versions.v0004_explicit_requests import _explicit_model, _restate


@pytest.mark.parametrize(
    ("stored", "restated"),
    [
        ("y ~ dnbinom(mu, prob = p)", "y ~ dnbinom(size = mu, prob = p)"),
        ("y ~ (dgamma(exp(a + f(b, c)), `Scale`))", "y ~ (dgamma(exp(a + f(b, c)), rate = `Scale`))"),
        ("y ~ dnorm(sd, # mean, sd)\n mean)", "y ~ dnorm(mean = sd, # mean, sd)\n sd = mean)"),
        ("y ~ dt(sigma, df = 4, sd = s)", "y ~ dt(location = sigma, df = 4, sd = s)"),
        ('y ~ dnorm(g == "a,b", mean)', 'y ~ dnorm(g == "a,b", sd = mean)'),
    ],
)
def test_a_name_in_anothers_place_is_labelled(stored, restated):
    assert _explicit_model(stored, stored) == {"formula": restated, "name": stored}


@pytest.mark.parametrize("stored", ["y ~ dnorm(mean, sd)", "y ~ dnorm((sd), mean + 1)", "y ~ dnorm + sd"])
def test_other_formulas_stay(stored):
    assert _explicit_model(stored, stored) == stored


@pytest.mark.parametrize(("formula", "link"), [("y ~ x", "identity"), ("y ~ dnorm(m, sigma)", None)])
def test_only_a_glms_submodels_are_given_their_link(formula, link):
    model = _explicit_model({"formula": formula, "weights": "n", "parameters": {"sigma": {"formula": "~ x"}}}, None)
    assert (model["frequencies"], model["parameters"]["sigma"].get("link")) == ("n", link)


def test_unnamed_models_of_one_formula_keep_the_names_that_their_results_hold():
    variants = [{"family": "poisson"}, {"family": "negbin"}, {"family": "negbin", "link": "sqrt"}]
    request = {"models": [*({"formula": "y ~ x"} | each for each in variants), "y ~ 1"]}
    _restate("comparisons", "request", request)
    assert [model["name"] for model in request["models"][:3]] == ["y ~ x (poisson)", "y ~ x (2)", "y ~ x (3)"]
    assert request["models"][3] == "y ~ 1"
