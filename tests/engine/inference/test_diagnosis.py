"""Fits that have no ordinary optimum say so, and give the log-likelihood of the simpler model that they reach."""

import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, run, warned

RNG = np.random.default_rng(1)
X, GROUP, NOISE = np.linspace(1, 10, 40), np.array(list("abcd") * 10), RNG.normal(size=40)
COUNTS, COINS = RNG.binomial(8, 0.5, 40) + 1, RNG.binomial(1, 0.6, 40)
"""The counts vary less than a Poisson's, and hold no zeros."""
LINE = 2 + 3 * X + NOISE


def fit(y, formula, subset=None, **model):
    data = columns(y=y, x=X, g=GROUP, z=NOISE)
    return run("fits", data, model={"formula": formula, **model}, subset=subset, inference="asymptotic")


def unusual(result):
    return {row.name: row.status for row in result.coefficients if row.status != "estimated"}


def assert_limit(result, loglik):
    assert (result.status, result.converged) == ("limit", False)
    assert "infinite_estimate" in warned(result)
    assert result.loglik == pytest.approx(loglik, abs=1e-6)
    assert all(row.estimate is None and row.se is None for row in result.coefficients if "infinity" in row.status)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog", "cauchit"])
@pytest.mark.parametrize("term", ["x", "I(x + 2000)", "I(x / 1e6)"])
def test_complete_separation(link, term):
    result = fit(1 * (X > 5), f"y ~ {term}", family="binomial", link=link)
    assert_limit(result, 0.0)
    assert unusual(result) == {"(Intercept)": "minus_infinity", term.replace(" / 1e6", "/1e+06"): "plus_infinity"}
    assert "separation" in result.warnings[0].message


def test_quasi_separation_keeps_the_likelihood_of_the_tied_rows():
    data = columns(x=[1, 2, 3, 3, 3, 4, 5], y=[0, 0, 0, 1, 1, 1, 1])
    assert_limit(run("fits", data, model={"formula": "y ~ x", "family": "binomial"}), np.log(4 / 27))


@pytest.mark.parametrize("empty", ["a", "b"])
@pytest.mark.parametrize(("family", "y"), [("binomial", COINS), ("poisson", COUNTS), ("negbin", COUNTS)])
def test_a_group_of_zeros_leaves_other_estimates_as_they_are_without_it(family, y, empty):
    result = fit(y * (empty != GROUP), "y ~ g + z", family=family)
    without = fit(y, "y ~ g + z", f'g != "{empty}"', family=family.replace("negbin", "poisson"))
    assert_limit(result, without.loglik)
    found, expected = by_name(result.coefficients)["z"], by_name(without.coefficients)["z"]
    assert (found.estimate, found.se) == pytest.approx((expected.estimate, expected.se), rel=1e-5)
    assert unusual(result)["(Intercept)" if empty == "a" else "gb"] == "minus_infinity"


@pytest.mark.parametrize(
    ("y", "formula", "bounded", "simpler", "name", "status"),
    [
        (COUNTS, "dnbinom(mu = m, size = k)", None, "dpois(m)", "k", "plus_infinity"),
        (COUNTS, "dnbinom(mu = m, size = exp(k))", None, "dpois(m)", "k", "plus_infinity"),
        (COUNTS, "dzipois(m, plogis(q))", None, "dpois(m)", "q", "minus_infinity"),
        (COUNTS, "dbetabinom(p, 20, theta)", None, "dbinom(20, p)", "theta", "plus_infinity"),
        (X, "dt(df = nu, location = m, scale = s)", None, "dnorm(m, s)", "nu", "plus_infinity"),
        (-LINE, "dnorm(a + exp(b) * x, s)", None, "dnorm(a, s)", "b", "minus_infinity"),
        (X**1.2, "dnorm(a * x / (b + x), s)", "b", "dnorm(a * x, s)", "b", "plus_infinity"),
        (X**1.1, "dnorm(L * (1 - exp(-k * x)), s)", "k", "dnorm(a * x, s)", "L", "plus_infinity"),
        (np.exp(X**2 / 50), "dnorm(K / (1 + exp(r * (m - x))), s)", None, "dnorm(a * b^x, s)", "K", "plus_infinity"),
    ],
)
def test_an_estimate_at_infinity(y, formula, bounded, simpler, name, status):
    result = fit(y, f"y ~ {formula}", parameters={bounded: {"lower": 0}} if bounded else {})
    assert_limit(result, fit(y, f"y ~ {simpler}").loglik)
    assert unusual(result)[name] == status


@pytest.mark.parametrize(
    ("y", "formula", "parameters", "simpler", "name", "bound"),
    [
        (LINE, "dnorm(a + b * x, s)", {"b": {"upper": 2}}, "dnorm(a + 2 * x, s)", "b", 2),
        (LINE, "dnorm(a + b * x * 1e8, s)", {"b": {"lower": 4e-8}}, "dnorm(a + 4 * x, s)", "b", 4e-8),
        (X, "dnorm(a + b * x, s)", {"s": {"lower": 0.1}}, "dnorm(a + b * x, 0.1)", "s", 0.1),
        (COUNTS, "dzipois(m, q)", {}, "dpois(m)", "q", 0),
        (COUNTS, "dnbinom(mu = m, size = 1 / q)", {}, "dpois(m)", "q", 0),
        (0 * COUNTS, "dpois(m)", {}, "dpois(0)", "m", 0),
        (0 * COUNTS + 3, "dbinom(3, p)", {}, "dbinom(3, 1)", "p", 1),
    ],
)
def test_an_estimate_on_a_bound(y, formula, parameters, simpler, name, bound):
    result, held = fit(y, f"y ~ {formula}", parameters=parameters), fit(y, f"y ~ {simpler}")
    assert (result.converged, warned(result), unusual(result)) == (True, {"estimate_on_bound"}, {name: "on_bound"})
    assert result.loglik == pytest.approx(held.loglik, abs=1e-8)
    found = by_name(result.coefficients)
    assert (found[name].estimate, found[name].se) == (bound, None)
    assert [found[row.name].se for row in held.coefficients] == pytest.approx([r.se for r in held.coefficients], 1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_two_limits_at_once_are_both_named(seed):
    group = np.tile(GROUP, 25)
    y = np.random.default_rng(seed).binomial(9, 0.4, 1000) * (group != "a")
    states = unusual(run("fits", columns(y=y, g=group), model={"formula": "y ~ g", "family": "negbin"}))
    assert (states["(Intercept)"], states["theta"]) == ("minus_infinity", "plus_infinity")


def test_counts_that_are_all_zero_have_probability_one():
    result = fit(0 * COUNTS, "y ~ dnbinom(mu = m, size = k)")
    assert result.aic == pytest.approx(4)
    assert "estimated" not in {row.status for row in result.coefficients}


def test_an_identity_link_stops_where_a_mean_would_turn_negative():
    y = np.rint(np.maximum(X - 4, 0))
    result = fit(y, "y ~ x", family="poisson", link="identity")
    assert warned(result) == {"estimate_on_bound"}
    assert result.loglik == pytest.approx(stats.poisson.logpmf(y, (X - 1) * y.sum() / (X - 1).sum()).sum(), abs=1e-6)


@pytest.mark.parametrize(
    ("y", "formula", "simpler", "names"),
    [
        (LINE, "dnorm(c + a * b * x, s)", "dnorm(c + a * x, s)", "ab"),
        (LINE, "dnorm(a + b + c * x, s)", "dnorm(a + c * x, s)", "ab"),
        (LINE, "dnorm(a * exp(b + c * x), s)", "dnorm(a * exp(c * x), s)", "ab"),
        (LINE, "dnorm(a + c * x, sqrt(s^2 + t^2))", "dnorm(a + c * x, s)", "st"),
        (LINE, "dnorm(a + 0 * b + c * x, s)", "dnorm(a + c * x, s)", "b"),
        (COINS, "dbetabinom(p, 1, t)", "dbinom(1, p)", "t"),
        (COINS, "dzibinom(p, 1, q)", "dbinom(1, p)", "pq"),
    ],
)
def test_a_ridge_costs_no_parameter_and_spares_the_other_estimates(y, formula, simpler, names):
    result, expected = fit(y, f"y ~ {formula}"), fit(y, f"y ~ {simpler}")
    assert (unusual(result), warned(result)) == (dict.fromkeys(names, "not_identifiable"), {"not_identifiable"})
    assert (result.k, result.aic) == (expected.k, pytest.approx(expected.aic, abs=1e-7))
    found = by_name(result.coefficients)
    for row in expected.coefficients:
        if row.name not in names:
            assert (found[row.name].estimate, found[row.name].se) == pytest.approx((row.estimate, row.se), rel=1e-5)


def test_an_aliased_column_is_dropped():
    result = fit(COUNTS, "y ~ x + z + I(x - 2 * z)", family="poisson")
    assert (unusual(result), warned(result)) == ({"I(x - 2 * z)": "aliased"}, {"aliased_columns"})
    assert result.aic == pytest.approx(fit(COUNTS, "y ~ x + z", family="poisson").aic)


@pytest.mark.parametrize(
    ("y", "model"),
    [
        (2 + 3 * X, {"formula": "y ~ x"}),
        (2 * X / (3 + X), {"formula": "y ~ dnorm(a * x / (b + x), s)"}),
        (0 * X, {"formula": "y ~ 1"}),
        (0 * X, {"formula": "y ~ dexp(r)"}),
        *(
            (0 * X + 0.3, {"formula": "y ~ 1", "family": f})
            for f in ("gaussian", "gamma", "weibull", "beta", "student")
        ),
        (np.where(GROUP == "b", 1, NOISE), {"formula": "y ~ g", "parameters": {"sigma": {"formula": "~ g"}}}),
    ],
)
def test_a_perfect_fit_has_no_likelihood(y, model):
    result = fit(y, **model)
    assert (result.status, result.converged, result.loglik, result.aic) == ("perfect_fit", False, None, None)
    assert warned(result) == {"perfect_fit"}


def test_small_but_real_noise_is_no_perfect_fit():
    result = fit(1e6 + 3 * X + 1e-6 * NOISE, "y ~ x")
    assert (result.converged, result.warnings) == (True, [])
    assert result.r_lm_sigma == pytest.approx(1e-6 * fit(NOISE, "y ~ x").r_lm_sigma, rel=1e-4)


def test_an_optimum_with_an_infinite_slope_is_never_passed_off_as_regular():
    result = fit(-LINE, "y ~ dnorm(a + sqrt(b) * x, s)")
    assert unusual(result)["b"] in ("on_bound", "not_converged")
    assert result.loglik == pytest.approx(fit(-LINE, "y ~ 1").loglik, abs=1e-6)


@pytest.mark.parametrize("rate", [0.38, -0.4])
def test_a_multiplier_beyond_the_arithmetic_is_not_called_an_optimum(rate):
    year = np.arange(2005.0, 2017)
    data = columns(year=year, y=np.rint(80 * np.exp(rate * (year - 2010))))
    result = run("fits", data, model="y ~ dpois(a * exp(r * year))")
    assert result.status == "not_converged" and "centre the predictor" in result.warnings[0].message
    centred = run("fits", data, model="y ~ dpois(a * exp(r * (year - 2000)))")
    assert centred.coefficients[1].estimate == pytest.approx(rate, abs=0.003)


def test_a_curved_ridge_is_seen_wherever_the_search_stops_beside_it():
    for heads in range(8, 33):
        result = fit((np.arange(40) < heads) * 1, "y ~ dzibinom(p, 1, q)")
        assert unusual(result) == dict.fromkeys("pq", "not_identifiable"), heads
