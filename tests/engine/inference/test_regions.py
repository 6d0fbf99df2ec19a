import numpy as np
import pytest
from scipy import optimize, stats

from analysing import by_name, columns, example, refusal, run, warned

TADPOLES = "Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))"
FIR = "cones ~ dnbinom(mu = a * dbh^b, size = k)"


def tadpole_nll(a, h):
    frogs = example("reedfrog")
    return -stats.binom.logpmf(frogs["Killed"], frogs["Initial"], a / (1 + a * h * frogs["Initial"])).sum()


def fir_nll(a, b):
    fir = example("fir")
    mu = a * fir["dbh"] ** b
    profile = optimize.minimize_scalar(
        lambda k: -stats.nbinom.logpmf(fir["cones"], k, k / (k + mu)).sum(), bounds=(1e-3, 9)
    )
    return profile.fun


def area(polygon):
    x, y = np.transpose(polygon)
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def test_the_outline_and_the_grid_are_the_likelihood_itself():
    result = run("regions", "reedfrog", model=TADPOLES, grid=7)
    assert result.closed and result.outline[0] == result.outline[-1]
    assert result.cutoff == pytest.approx(stats.chi2.ppf(0.95, 2) / 2 - result.loglik)
    assert [tadpole_nll(*point) for point in result.outline] == pytest.approx([result.cutoff] * len(result.outline))
    assert np.array(result.grid.nll) == pytest.approx(
        np.array([[tadpole_nll(a, h) for h in result.grid.y] for a in result.grid.x])
    )
    for values, row in zip(np.transpose(result.outline), result.extent, strict=True):
        assert (values.min(), values.max()) == pytest.approx((row.lower, row.upper), rel=5e-3)


def test_a_bent_region_has_the_third_parameter_profiled_out():
    result = run("regions", "fir", model=FIR, parameters=["a", "b"], grid=5)
    assert [fir_nll(*point) for point in result.outline[::8]] == pytest.approx(
        [result.cutoff] * len(result.outline[::8])
    )
    assert result.grid.nll[1][3] == pytest.approx(fir_nll(result.grid.x[1], result.grid.y[3]))
    assert result.grid.nll[4][0] == pytest.approx(fir_nll(result.grid.x[4], result.grid.y[0]))


def test_with_a_quadratic_likelihood_the_outline_is_the_ellipse():
    x = np.array([1.0, 2, 4, 7])
    result = run("regions", columns(x=x, y=[1, 3, 2, 6]), model="y ~ dnorm(a + b * x, 1)", level=0.9)
    exact = np.pi * stats.chi2.ppf(0.9, 2) / np.sqrt(4 * x @ x - x.sum() ** 2)
    assert (area(result.outline), area(result.ellipse)) == pytest.approx((exact, exact), rel=2e-3)


def test_an_open_region_says_so():
    data = columns(y=[4, 5, 3, 6, 4, 4, 5, 3])
    result = run("regions", data, model="y ~ dnbinom(mu = m, size = k)", parameters=["k", "m"])
    assert result.closed is False and result.ellipse == []
    assert by_name(result.extent)["k"].upper_status == "unbounded"
    assert result.extent[0].lower < max(result.grid.x) < 1e4 and area(result.outline) > 0


def test_points_are_evaluated_as_given_or_profiled():
    fir = example("fir")
    mu = 0.3 * fir["dbh"] ** 2.3
    points = [{"a": 0.3, "b": 2.3, "k": 1.2}, {"b": 2, "a": 0.3}, {"a": 0.3, "b": 2.3, "k": 0}]
    result = run("regions", "fir", model=FIR, points=points)
    whole, partial, impossible = result.points
    assert whole.loglik == pytest.approx(stats.nbinom.logpmf(fir["cones"], 1.2, 1.2 / (1.2 + mu)).sum())
    assert partial.nll == pytest.approx(fir_nll(0.3, 2))
    assert partial.p_value == pytest.approx(stats.chi2.sf(2 * (partial.nll + result.loglik), 2))
    assert (whole.inside, partial.inside, impossible.nll) == (True, False, None)
    assert result.outline == [] and "profile_failed" in warned(result)


def test_a_far_point_gets_the_best_of_the_other_parameters():
    (point,) = run("regions", "reedfrog", model=TADPOLES, points=[{"a": 3}], grid=0).points
    assert point.nll == pytest.approx(
        optimize.minimize_scalar(lambda h: tadpole_nll(3, h), bounds=(0.14, 1), options={"xatol": 1e-10}).fun
    )


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({}, "parameters"),
        ({"parameters": ["a", "a"]}, "parameters"),
        ({"points": [{"c": 1}]}, "points[0].c"),
        ({"points": [{"k": -1}]}, "points[0].k"),
    ],
)
def test_bad_requests_name_their_field(more, field):
    assert refusal("regions", "fir", model=FIR, **more).field == field


def test_the_grid_spans_chosen_ranges():
    grid = run("regions", "fir", model=FIR, parameters=["a", "b"], ranges={"a": [0.05, 2], "b": [1, 3]}, grid=4).grid
    assert (grid.x, grid.y) == (pytest.approx([0.05, 0.7, 1.35, 2]), pytest.approx(np.linspace(1, 3, 4)))
    assert np.array(grid.nll) == pytest.approx(np.array([[fir_nll(a, b) for b in grid.y] for a in grid.x]), abs=1e-3)
