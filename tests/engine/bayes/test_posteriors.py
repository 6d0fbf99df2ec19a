import csv
import io

import numpy as np
import pytest
from scipy import integrate, stats

from analysing import by_name, columns, example, run, warned

CREEPERS = {"formula": "creepers ~ .", "family": "poisson"}


def test_a_conjugate_posterior_and_its_draws():
    request = {"model": {"formula": "y ~ dpois(rate)", "priors": {"rate": "gamma(2, 1)"}}, "level": 0.8, "draws": 4000}
    result, exact = run("posteriors", columns(y=[0, 3, 1]), **request, seed=1), stats.gamma(6, scale=1 / 4)
    (row,) = result.coefficients
    assert row.mode == pytest.approx(5 / 4) and abs(row.mean - exact.mean()) < 4 * row.mcse
    assert (row.median, row.sd, row.lower, row.upper) == pytest.approx(
        (exact.median(), exact.std(), *exact.interval(0.8)), rel=0.04
    )
    assert result.sampling.trustworthy and not result.warnings
    draws = list(csv.DictReader(io.StringIO(result.draws_csv)))
    assert [draws[-1][name] for name in (".chain", ".iteration", ".draw")] == ["4", "4000", "16000"]
    assert np.mean([float(draw["rate"]) for draw in draws]) == pytest.approx(row.mean)
    assert run("posteriors", columns(y=[0, 3, 1]), **request, seed=1) == result
    assert result.prior_curves[0].density == pytest.approx(stats.gamma(2).pdf(result.prior_curves[0].x))


@pytest.mark.parametrize(
    ("prior", "penalty"), [("normal(0, 0.5)", {"price": 2, "alpha": 0}), ("double_exponential(0, 0.125)", {"price": 8})]
)
def test_the_mode_is_the_penalised_estimate(prior, penalty):
    priors = {"slopes": prior, "intercept": "uniform(-50, 50)"}
    modes = [
        row.mode for row in run("posteriors", "creepers", model=CREEPERS | {"priors": priors}, seed=1).coefficients
    ]
    fit = run("fits", "creepers", model=CREEPERS, penalty=penalty)
    assert modes == pytest.approx([row.estimate for row in fit.coefficients], abs=1e-7)


@pytest.mark.parametrize("unit", [1e-4, 1e6])
@pytest.mark.parametrize("formula", ["y ~ year", "y ~ dnorm(a + b * year, s)"])
def test_default_priors_are_stated_and_weak_in_any_units(formula, unit):
    year = np.arange(1980.0, 2020)
    data = columns(year=year, y=unit * (0.1 * (year - 1900) + np.random.default_rng(1).normal(size=40)))
    result = run("posteriors", data, model=formula, seed=1)
    for row, plain in zip(result.coefficients[:2], run("fits", data, model=formula).coefficients, strict=False):
        assert row.default_prior and row.prior in result.warnings[0].message
        assert abs(row.mean - plain.estimate) < 0.15 * plain.se and 1 < row.sd / plain.se < 1.15


def test_default_priors_of_submodels_leave_the_fit_where_the_data_put_it():
    model = {"formula": "cones ~ dnbinom(mu = a * dbh^b, size = k)", "parameters": {"a": {"formula": "~ wave"}}}
    result = run("posteriors", "fir", model=model, seed=1)
    for row, plain in zip(result.coefficients, run("fits", "fir", model=model).coefficients, strict=True):
        assert abs(row.mode - plain.estimate) < 0.2 * plain.se


def test_a_shared_scale_matches_quadrature():
    y = np.array([2.5, -1.0, 0.3, 1.8, -2.2, 0.9])
    priors = {"m": "normal(0, tau)", "tau": "exponential(1)"}
    model = {"formula": "y ~ dnorm(m, 1)", "parameters": {"m": {"formula": "~ 0 + g"}}, "priors": priors}
    found = by_name(run("posteriors", columns(y=y, g=list("abcdef")), model=model, seed=1).coefficients)
    tau = np.linspace(0, 15, 3000)
    density = np.exp(-tau) * stats.norm.pdf(y[:, None], 0, np.hypot(1, tau)).prod(axis=0)
    for row, values in ((found["tau"], tau), (found["m.ga"], 2.5 * tau**2 / (1 + tau**2))):
        assert abs(row.mean - integrate.trapezoid(values * density) / integrate.trapezoid(density)) < 4 * row.mcse


def test_a_horseshoe_spares_large_slopes_and_shrinks_the_rest():
    priors = {"intercept": "normal(0, 5)", "slopes": "regularized_horseshoe(0.1)"}
    result = run("posteriors", "creepers", model=CREEPERS | {"priors": priors}, seed=1)
    found, plain = by_name(result.coefficients), by_name(run("fits", "creepers", model=CREEPERS).coefficients)
    assert found["big_trees"].mean > 0.8 * plain["big_trees"].estimate and found["slopes.global_scale"].lower > 0
    assert found["canopy"].sd < 0.7 * plain["canopy"].se and result.sampling.max_rhat < 1.02


def test_predictive_checks_expose_the_poisson_fir_model():
    model = {"formula": "cones ~ dpois(exp(a) * dbh^b)", "priors": {"a": "normal(0, 2)", "b": "normal(0, 2)"}}
    result, cones = run("posteriors", "fir", model=model, seed=1), example("fir")["cones"]
    after = by_name(result.posterior_checks)
    assert after["sd"].observed == pytest.approx(cones.std(ddof=1))
    assert after["sd"].p_value == after["zeros"].p_value == 0 and 0.4 < after["mean"].p_value < 0.6
    assert result.prior_checks[0].upper > 100 * cones.mean()


def test_separate_modes_get_their_shares_of_the_draws():
    y, grid = np.array([-10, -10.1, -9.9, -10, 10, 10.1, 9.95, 10]), np.linspace(-12, 12, 48_001)
    density = stats.norm.pdf(grid, 0, 50) * stats.t.pdf(y[:, None], 2, grid, 0.1).prod(axis=0)
    model = {"formula": "y ~ dt(df = 2, location = m, scale = 0.1)", "priors": {"m": "normal(0, 50)"}}
    result = run("posteriors", columns(y=y), model=model, seed=1)
    assert result.coefficients[0].mean == pytest.approx(np.average(grid, weights=density), abs=0.5)
    # Stan's chains never cross between the modes, and moving their draws must not hide that.
    assert result.coefficients[0].rhat == result.sampling.max_rhat > 1.5 and not result.sampling.trustworthy
    assert warned(result) == {"multiple_optima", "poor_sampling"}


def test_a_thin_curved_ridge_gets_a_careful_run_and_a_warning():
    priors = {"a": "normal(0, 100)", "b": "normal(0, 100)"}
    model = {"formula": "y ~ dnorm(a * b, 0.001)", "priors": priors}
    result = run("posteriors", columns(y=[1.0, 1.001]), model=model, seed=1, draws=200)
    assert result.sampling.careful and "poor_sampling" in warned(result)


def test_a_prior_makes_separation_finite():
    x = np.arange(-3.5, 4)
    model = {"formula": "y ~ 0 + x", "family": "binomial", "priors": {"slopes": "normal(0, 2)"}}
    (row,), b = run("posteriors", columns(x=x, y=x > 0), model=model, seed=1).coefficients, np.linspace(-5, 15, 2000)
    density = stats.norm.pdf(b, 0, 2) * stats.logistic.cdf(np.outer(np.abs(x), b)).prod(axis=0)
    assert abs(row.mean - b @ density / density.sum()) < 4 * row.mcse


@pytest.mark.parametrize("seed", range(2))
def test_a_short_period_is_found_within_a_wide_prior(seed):
    rng = np.random.default_rng(seed)
    t = rng.uniform(0, 200, 60)
    model = {
        "formula": "y ~ dnorm(a * sin(2 * pi * t / P) + b * cos(2 * pi * t / P), 1)",
        "priors": {"a": "normal(0, 2)", "b": "normal(0, 2)", "P": "uniform(2, 100)"},
    }
    data = columns(t=t, y=2 * np.sin(2 * np.pi * t / 3.5 + 1) + rng.normal(size=60))
    period = by_name(run("posteriors", data, model=model, seed=1).coefficients)["P"]
    assert (period.lower, period.upper) == pytest.approx((3.5, 3.5), abs=0.02)
