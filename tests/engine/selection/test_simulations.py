import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run

X = np.arange(1.0, 8)


def test_a_line_is_biased_and_a_curve_through_every_point_varies():
    truth, at = "y ~ dnorm(2 * sqrt(x), 0.5)", np.array([1.5, 4, 6.5])
    models = ["y ~ x", "y ~ poly(x, 6)"]
    result = run("simulations", columns(x=X), truth=truth, models=models, at=columns(x=at), replicates=4000, seed=1)
    assert [row.name for row in result.models] == models
    for row, degree in zip(result.models, (1, 6), strict=True):
        smoother = np.vander(at, degree + 1) @ np.linalg.pinv(np.vander(X, degree + 1))
        variances = 0.25 * (smoother**2).sum(axis=1)
        assert [point.variance for point in row.predictions] == pytest.approx(variances, rel=0.08)
        errors = np.array([point.bias for point in row.predictions]) - (smoother @ (2 * np.sqrt(X)) - 2 * np.sqrt(at))
        assert np.all(np.abs(errors) < 4 * np.sqrt(variances / 4000)) and row.failed == 0
        assert row.mse == pytest.approx(row.squared_bias + row.variance)
    assert result.models[0].squared_bias > result.models[1].squared_bias


def test_power_and_the_choice_of_model_follow_the_noncentral_chi_square():
    models = ["y ~ dnorm(0, 1)", "y ~ dnorm(m, 1)"]
    result = run("simulations", columns(x=[1]), truth="y ~ dnorm(0.4, 1)", models=models, n=25, replicates=5000, seed=1)
    free = by_name(result.models)[models[1]]
    rates = (result.tests[0].power, free.chosen_by_aic, free.chosen_by_bic)
    assert rates == pytest.approx(stats.ncx2.sf([stats.chi2.ppf(0.95, 1), 2, np.log(25)], 1, 4), abs=0.025)
    assert (free.coefficients[0].mean, free.coefficients[0].variance) == pytest.approx((0.4, 0.04), rel=0.06)


def test_criteria_pick_the_true_terms_as_often_as_theory_says(rng):
    data = columns(**{name: rng.normal(size=200) for name in "abcd"})
    fixed = {"(Intercept)": 1, "a": 1, "b": 0, "sigma": 1}
    truth = {"formula": "y ~ a + b", "parameters": {name: {"fixed": value} for name, value in fixed.items()}}
    result = run("simulations", data, truth=truth, select="y ~ .", replicates=100, seed=1)
    found = by_name(result.selection)
    assert result.true_terms == ["a"] and {row.all_true for row in result.selection} == {1}
    assert found["aic"].exact == pytest.approx(stats.chi2.cdf(2, 1) ** 3, abs=0.15)
    assert found["bic"].exact == pytest.approx(stats.chi2.cdf(np.log(200), 1) ** 3, abs=0.08)
    assert found["lasso_min"].false_terms > found["lasso_1se"].false_terms


def test_a_fit_can_be_the_truth():
    model = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
    result = run("simulations", "fir", truth=model, models=[model], replicates=600, seed=1)
    b, simulated = run("fits", "fir", model=model).coefficients[1], result.models[0].coefficients[1]
    assert simulated.truth == pytest.approx(b.estimate) and np.sqrt(simulated.variance) == pytest.approx(b.se, rel=0.12)


def test_saved_datasets_can_be_fitted(server):
    truth = "y ~ dpois(exp(0.3 * x))"
    request = {"data": columns(x=X), "truth": truth, "models": ["y ~ dpois(m)"], "replicates": 2, "save": 2, "seed": 1}
    result = server.result("simulations", **request)
    for dataset, example in zip(result["datasets"], result["models"][0]["examples"], strict=True):
        fit = server.result("fits", data=dataset, model="y ~ dpois(m)")
        assert (fit["n"], fit["coefficients"][0]["estimate"]) == (7, pytest.approx(example[0]))


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ({"truth": "y ~ dnorm(a * x, 1)"}, "invalid_model"),
        ({"truth": "y ~ dpois(3 - x)"}, "invalid_values"),
        ({"models": ["log(y) ~ x"]}, "incomparable_models"),
        ({"models": [{"formula": "y ~ x", "family": "poisson"}]}, "response_outside_support"),
    ],
)
def test_bad_studies_are_refused(more, code):
    assert refusal("simulations", columns(x=X), **{"truth": "y ~ dnorm(x, 1)"} | more).code == code


@pytest.mark.parametrize(
    ("truth", "select", "true"),
    [
        ("y ~ dnorm(1 + 2 * x, 1)", "y ~ x + I(x^2) + I(x^3)", ["x"]),
        ("y ~ dnorm(x + u, 1)", "y ~ x * u", ["x", "u"]),
        ("y ~ dnorm(1e-6 * x, 1e-6)", "y ~ x + u", ["x"]),
        ("y ~ dzipois(exp(x), plogis(u))", {"formula": "y ~ x + u", "family": "poisson"}, ["x", "u"]),
        (
            "y ~ dbinom(size = u + 9, prob = 0.3)",
            {"formula": "y ~ x + log(u + 9)", "family": "poisson"},
            ["log(u + 9)"],
        ),
        ("y ~ dnorm(x + 0 * u, 1)", "y ~ x + u", ["x"]),
        ("y ~ dnorm(log(x), exp(u / 5))", "y ~ x + u", ["x"]),
        ("y ~ dpois(2 * x^0.5)", {"formula": "y ~ x + log(x) + u", "family": "poisson"}, ["log(x)"]),
    ],
)
def test_the_true_terms_are_those_that_the_mean_needs(truth, select, true):
    data = columns(x=np.linspace(1, 4, 30), u=np.arange(30) % 4)
    assert run("simulations", data, truth=truth, select=select, replicates=1, seed=1).true_terms == true


def test_a_coefficient_that_is_coded_otherwise_has_no_truth():
    fixed = {name: {"fixed": value} for name, value in {"(Intercept)": 1, "gb": 0.5, "sigma": 1}.items()}
    models = [{"name": "same", "formula": "y ~ g"}, {"name": "cells", "formula": "y ~ 0 + g"}]
    truth = {"formula": "y ~ g", "parameters": fixed}
    found = by_name(run("simulations", columns(g=["a", "b"] * 9), truth=truth, models=models, replicates=5).models)
    assert [by_name(found[name].coefficients)["gb"].truth for name in ("same", "cells")] == [0.5, None]


@pytest.mark.parametrize(
    "truth", ["y ~ dbinom(size = n, prob = p)", {"formula": "cbind(y, n - y) ~ 1", "family": "binomial"}]
)
def test_a_binomial_is_the_same_with_cbind_and_with_size(truth):
    models = ["y ~ dbinom(size = n, prob = p)", {"formula": "cbind(y, n - y) ~ 1", "family": "binomial"}]
    one, other = run("simulations", columns(n=[10] * 5, y=[3] * 5), truth=truth, models=models, seed=1).models
    scale = 10 if isinstance(truth, str) else 1
    assert one.mse == pytest.approx(other.mse) and one.variance == pytest.approx(scale**2 * 0.21 / 50, rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_values_that_a_candidate_cannot_take_are_failures_under_any_seed(seed):
    models = [{"formula": "y ~ 1", "family": "lognormal"}]
    result = run("simulations", columns(x=X), truth="y ~ dnorm(1.3, 1)", models=models, replicates=400, seed=seed)
    assert result.models[0].failed / 400 == pytest.approx(1 - stats.norm.cdf(1.3) ** 7, abs=0.09)


def test_a_smaller_study_draws_on_the_whole_of_a_sorted_table():
    data = columns(g=["a"] * 50 + ["b"] * 50)
    assert run("simulations", data, truth="y ~ dnorm(g == 'a', 1)", models=["y ~ g"], n=20, seed=1).n == 20


@pytest.mark.parametrize("n", [5, 28])
def test_orthogonal_polynomials_keep_their_basis_in_a_study_of_another_size(n):
    data, model = columns(x=X, y=X**2 + np.cos(3 * X) / 10), "y ~ poly(x, 2)"
    (row,) = run("simulations", data, truth=model, models=[model], n=n, seed=1).models
    assert [found.bias for found in row.coefficients[:3]] == pytest.approx([0, 0, 0], abs=0.03)


def test_a_model_with_no_aic_is_not_said_to_lose_by_it():
    request = {"truth": "y ~ dnorm(x, 1)", "models": ["y ~ x", "y ~ poly(x, 4)", "y ~ poly(x, 6)"], "replicates": 20}
    rows = by_name(run("simulations", columns(x=np.arange(7)), **request, seed=1).models)
    assert [rows[name].chosen_by_aic is None for name in request["models"]] == [False, False, True]
    assert [rows[name].chosen_by_aicc for name in request["models"]] == [1, None, None]


def test_power_does_not_depend_on_whether_a_curve_passes_through_infinity():
    ours, theirs = (
        run("simulations", columns(x=X), truth="y ~ dnorm(2 * x, 1)", models=["y ~ x - 1", curve], seed=1)
        .tests[0]
        .power
        for curve in ("y ~ dnorm(a * x / (b + x), s)", "y ~ dnorm(a * x / (1 + c * x), s)")
    )
    assert ours == pytest.approx(theirs, abs=0.002) and ours == pytest.approx(0.05, abs=0.02)


def test_precisions_cannot_read_the_response_that_is_simulated():
    models = [{"formula": "y ~ 1", "precisions": "1 / y^2"}]
    assert refusal("simulations", columns(x=X), truth="y ~ dnorm(5, 1)", models=models).field == "models[0].precisions"
