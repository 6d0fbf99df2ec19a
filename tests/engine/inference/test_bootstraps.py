import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run, warned


def test_a_normal_sd_gets_its_exact_interval_and_its_known_bias():
    y = np.random.default_rng(1).normal(size=20)
    result = run("bootstraps", columns(y=y), model="y ~ dnorm(m, s)", replicates=40_000, seed=1, level=0.9)
    mean, sd = result.intervals
    assert mean.se == pytest.approx(y.std() / np.sqrt(20), rel=0.02)
    assert sd.bias == pytest.approx(y.std() * (stats.chi.mean(19) / np.sqrt(20) - 1), rel=0.1)
    assert (sd.lower, sd.upper) == pytest.approx(y.std() * np.sqrt(20 / stats.chi2.ppf([0.95, 0.05], 19)), rel=0.02)
    percentiles = y.std() * np.sqrt(stats.chi2.ppf([0.05, 0.95], 19) / 20)
    assert (sd.percentile_lower, sd.percentile_upper) == pytest.approx(percentiles, rel=0.01)
    assert (result.replicates, result.failed) == (40_000, 0)


def test_a_seed_repeats_a_run_and_an_unseeded_run_reports_its_own():
    request = {"model": "deaths ~ dpois(l)", "derived": {"none": "exp(-l)"}, "replicates": 199}
    first = run("bootstraps", "horse", **request)
    assert run("bootstraps", "horse", **request, seed=first.seed) == first
    rate, none = first.intervals
    assert none.percentile_upper == pytest.approx(np.exp(-rate.percentile_lower))


def test_weights_stand_for_independent_rows():
    weighted = run(
        "bootstraps", columns(y=[0, 1, 2], w=[50, 30, 20]), model={"formula": "y ~ dpois(l)", "weights": "w"}, seed=1
    )
    assert weighted.intervals[0].se == pytest.approx(np.sqrt(0.7 / 100), rel=0.05)


def test_infinite_replicates_open_the_interval():
    data = columns(y=[15, 14, 16, 1, 0, 0], g=list("aaabbb"))
    result = run("bootstraps", data, model={"formula": "y ~ g", "family": "poisson"}, seed=2)
    row = by_name(result.intervals)["gb"]
    assert row.infinite / 1999 == pytest.approx(np.exp(-1), abs=0.04)
    assert (row.lower_status, row.percentile_lower, row.se) == ("unbounded", None, None)
    assert by_name(result.intervals)["(Intercept)"].infinite == 0


def test_an_estimate_on_a_bound_has_no_interval():
    result = run("bootstraps", columns(y=[0] * 9), model="y ~ dbinom(size = 1, prob = p)", replicates=99)
    assert result.intervals[0].upper is None and "profile_failed" in warned(result)


def test_a_fit_with_no_maximum_is_refused():
    assert refusal("bootstraps", columns(x=[1, 2], y=[1, 3]), model="y ~ x").code == "no_estimates"


def test_a_linear_models_refits_in_closed_form_equal_those_by_newtons_method():
    x, noise = np.random.default_rng(2).normal(size=(2, 25))
    closed, bounded = (
        run("bootstraps", columns(x=x, y=x + noise), model={"formula": "y ~ x", **more}, replicates=199, seed=1)
        for more in ({}, {"parameters": {"x": {"lower": -1e6}}})
    )
    for ours, theirs in zip(closed.intervals, bounded.intervals, strict=True):
        assert (ours.se, ours.bias, ours.lower) == pytest.approx((theirs.se, theirs.bias, theirs.lower), abs=1e-6)
