"""A supremum at infinity is a `limit`, with the likelihood of the simpler model that is reached there."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, run, warned

ERRORS = {
    "y ~ dnorm({}, s)": lambda rng, mean: rng.normal(mean, 0.01 * np.ptp(mean)),
    "y ~ dlnorm(log({}), s)": lambda rng, mean: rng.lognormal(np.log(mean), 0.03),
    "y ~ dpois({})": lambda rng, mean: rng.poisson(20 * mean),
}


def accelerating(x):
    return 5 * np.exp(0.25 * x + 0.006 * x**2)


# The curve, its limit, a truth that lies beyond that limit, and a coefficient that runs away.
VALLEYS = {
    "logistic": ("K / (1 + exp(-r * (x - m)))", "a * exp(r * x)", accelerating, "m"),
    "Gompertz": ("a * exp(-b * exp(-c * x))", "a * exp(r * x)", accelerating, "a"),
    "Hill": ("a * x^h / (k^h + x^h)", "a * x^h", lambda x: 3 * x**1.5 * np.exp(0.05 * x), "k"),
    "Hassell": ("r * x / (1 + a * x)^b", "r * x * exp(-b * x)", lambda x: 40 * x * np.exp(-0.1 * x - 0.02 * x**2), "b"),
    "Richards": (
        "a / (1 + exp(b - c * x))^(1 / d)",
        "a * exp(-exp(b - c * x))",
        lambda x: 100 * (1 - np.exp(-0.4 * x)) ** 3,
        "b",
    ),
}


def assert_limit(result, loglik):
    assert (result.status, result.converged) == ("limit", False)
    assert result.loglik == pytest.approx(loglik, abs=1e-4)
    assert "infinite_estimate" in warned(result)


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("name", VALLEYS)
def test_along_a_curved_valley(name, error):
    (curve, simpler, truth, runaway), rng = VALLEYS[name], np.random.default_rng(3)
    x = np.linspace(0.5, 12, 36)
    data = columns(x=x, y=ERRORS[error](rng, truth(x)))
    # Without a bound these two pass through their limits, to a finite optimum with the other signs.
    bounds = {"b": {"lower": 0}} if name in ("Gompertz", "Hassell") else {}
    result = run("fits", data, model={"formula": error.format(curve), "parameters": bounds})
    assert_limit(result, run("fits", data, model=error.format(simpler)).loglik)
    assert by_name(result.coefficients)[runaway].status.endswith("infinity")


def test_a_limit_that_overflow_hides_is_extrapolated():
    """Here `a` passes 1e308 while the Gompertz curve is still several log-likelihood units short of the exponential."""
    x = np.linspace(0.5, 12, 36)
    data = columns(x=x, y=np.random.default_rng(3).poisson(200 * accelerating(x)))
    model = {"formula": "y ~ dpois(a * exp(-b * exp(-c * x)))", "parameters": {"b": {"lower": 0}}}
    assert_limit(run("fits", data, model=model), run("fits", data, model="y ~ dpois(a * exp(r * x))").loglik)


def test_a_rate_that_the_limit_keeps_has_the_estimate_and_error_of_the_regression():
    x = np.linspace(0.5, 12, 36)
    y = np.random.default_rng(1).lognormal(np.log(accelerating(x)), 0.05)
    result = run("fits", columns(x=x, y=y), model="y ~ dlnorm(log(K / (1 + exp(-r * (x - m)))), s)")
    line, rate = stats.linregress(x, np.log(y)), by_name(result.coefficients)["r"]
    assert rate.estimate == pytest.approx(line.slope, rel=1e-5)
    assert rate.se == pytest.approx(line.stderr, rel=0.05)


@pytest.mark.parametrize("levels", [("fed", "wild"), ("penned", "free")])
@pytest.mark.parametrize("option", [{"link": "log"}, {"lower": 0}])
def test_in_one_group_only(levels, option):
    rng, x, g = np.random.default_rng(2), np.tile(np.linspace(0.5, 12, 25), 2), np.repeat(levels, 25)
    y = rng.lognormal(np.log(np.where(g == levels[0], 80 * special.expit(0.7 * (x - 5)), accelerating(x))), 0.05)
    curve = "y ~ dlnorm(log(K / (1 + exp(-r * (x - m)))), 0.05)"
    model = {"formula": curve, "parameters": {"K": {"formula": "~ g", **option}}}
    model["parameters"] |= {name: {"formula": "~ g"} for name in "rm"}
    fed, wild = (columns(x=x[g == level], y=y[g == level]) for level in levels)
    parts = run("fits", fed, model=curve), run("fits", wild, model="y ~ dlnorm(a + r * x, 0.05)")
    assert_limit(run("fits", columns(x=x, y=y, g=g), model=model), sum(part.loglik for part in parts))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("y ~ dnbinom(size = k, prob = p)", "k"),
        ({"formula": "y ~ 1", "family": "negbin"}, "theta"),
        ({"formula": "y ~ 1", "family": "zinegbin"}, "theta"),
    ],
)
def test_underdispersed_counts_are_poisson(model, name):
    y = np.random.default_rng(4).binomial(8, 0.5, 120)
    result = run("fits", columns(y=y), model=model)
    assert_limit(result, stats.poisson.logpmf(y, y.mean()).sum())
    assert by_name(result.coefficients)[name].status == "plus_infinity"


@pytest.mark.parametrize("seed", range(3))
def test_a_zero_part_that_becomes_a_step(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=90)
    y = np.where(x < -1, 0, 1 + rng.poisson(np.exp(1 + 0.3 * x)))
    model = {"formula": "y ~ x", "family": "zipoisson", "parameters": {"zprob": {"formula": "~ x"}}}
    rest = run("fits", columns(x=x[x >= -1], y=y[x >= -1]), model={"formula": "y ~ x", "family": "poisson"})
    result = run("fits", columns(x=x, y=y), model=model)
    assert_limit(result, rest.loglik)
    assert by_name(result.coefficients)["x"].estimate == pytest.approx(rest.coefficients[1].estimate, abs=1e-4)


@pytest.mark.parametrize("seed", [2, 7, 13])
def test_a_profile_passes_through_an_infinite_asymptote_as_it_does_through_its_zero_reciprocal(seed):
    x = np.linspace(1, 10, 16)
    data = columns(x=x, y=np.random.default_rng(seed).normal(np.exp(0.3 * x), 1))
    usual, reciprocal = (
        run("profiles", data, model=f"y ~ dnorm({curve}, s)", parameters=["n0", "r"]).intervals
        for curve in ("K / (1 + (K / n0 - 1) * exp(-r * x))", "1 / (u + (1 / n0 - u) * exp(-r * x))")
    )
    for ours, theirs in zip(usual, reciprocal, strict=True):
        assert (ours.lower, ours.upper) == pytest.approx((theirs.lower, theirs.upper), rel=1e-4)


def test_a_profile_leaves_a_limit_for_its_finite_end():
    x = np.linspace(0.5, 12, 36)
    data = columns(x=x, y=np.random.default_rng(5).lognormal(np.log(accelerating(x)), 0.2))
    curve = "y ~ dlnorm(log(K / (1 + exp(-r * (x - m)))), s)"
    result = run("profiles", data, model=curve, parameters=["K"], inference="asymptotic")
    (interval,) = result.intervals
    assert (interval.lower_status, interval.upper_status) == ("found", "unbounded")
    held = run("fits", data, model={"formula": curve, "parameters": {"K": {"fixed": interval.lower}}})
    assert result.loglik - held.loglik == pytest.approx(stats.chi2.ppf(0.95, 1) / 2, abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_each_groups_size_is_infinite_where_all_are_less_variable_than_a_poisson(seed):
    rng = np.random.default_rng(seed)
    data = columns(y=rng.binomial(6, 0.5, 60), x=rng.normal(size=60), g=["a", "b", "c"] * 20)
    model = {"formula": "y ~ x + g", "family": "negbin", "parameters": {"theta": {"formula": "~ 0 + g"}}}
    fit = run("fits", data, model=model)
    assert [row.status for row in fit.coefficients] == ["estimated"] * 4 + ["plus_infinity"] * 3
