import numpy as np
import pytest
from scipy import optimize, special, stats

from analysing import by_name, columns, example, refusal, run, warned
from wilks_engine.analyses import profiles
from wilks_engine.inference.diagnosis import diagnose
from wilks_engine.optimise.minimise import minimise

RISE = stats.chi2.ppf(0.95, 1) / 2
TADPOLES = "Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))"
FIR = "cones ~ dnbinom(mu = a * dbh^b, size = k)"


def intervals(data, model, **more):
    return by_name(run("profiles", data, model=model, **more).intervals)


def ends(row):
    return row.lower, row.upper


def statuses(row):
    return row.lower_status, row.upper_status


def test_a_poisson_mean_matches_its_closed_form():
    y = example("horse")["deaths"]
    result = run("profiles", "horse", model="deaths ~ dpois(lambda)")

    def excess(rate):
        return stats.poisson.logpmf(y, y.mean()).sum() - stats.poisson.logpmf(y, rate).sum()

    row, half = result.intervals[0], stats.norm.ppf(0.975) * np.sqrt(y.mean() / len(y))
    assert ends(row) == pytest.approx([optimize.brentq(lambda r: excess(r) - RISE, 0.7, far) for far in (0.1, 2)])
    assert (row.wald_lower, row.wald_upper) == pytest.approx((0.7 - half, 0.7 + half))
    assert result.cutoff == pytest.approx(RISE - stats.poisson.logpmf(y, 0.7).sum())
    curve = result.curves[0].points
    assert len(curve) > 8 and curve[0].value < row.lower and curve[-1].value > row.upper
    assert [point.delta for point in curve] == pytest.approx([excess(point.value) for point in curve], abs=1e-8)
    assert [point.quadratic for point in curve] == pytest.approx([200 * (point.value - 0.7) ** 2 for point in curve])


@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
def test_a_normal_mean_matches_its_closed_form(level):
    y = np.random.default_rng(1).normal(5e6, 2, 7)
    half = stats.t.ppf((1 + level) / 2, 6) * stats.sem(y)
    row = intervals(columns(y=y), "y ~ dnorm(m, s)", level=level)["m"]
    assert (row.lower - y.mean(), row.upper - y.mean()) == pytest.approx((-half, half), rel=1e-6)


def test_refitting_with_a_coefficient_fixed_at_its_limit_meets_the_cutoff():
    submodels = {name: {"formula": "~ wave"} for name in "abk"}
    result = run("profiles", "fir", model={"formula": FIR, "parameters": submodels})
    assert len(result.intervals) == 6
    for row in result.intervals:
        for limit in ends(row):
            fixed = {"formula": FIR, "parameters": submodels | {row.name: {"fixed": limit}}}
            assert -run("fits", "fir", model=fixed).loglik == pytest.approx(result.cutoff, abs=1e-6)


@pytest.mark.parametrize(
    ("expression", "rewritten"),
    [
        ("1 / h", "a / (1 + a / q * Initial)"),
        ("1 / (a * h)", "a / (1 + Initial / q)"),
        ("a / (1 + a * h * 50)", "q * (1 + 50 / c) / (1 + Initial / c)"),
    ],
)
def test_a_derived_quantity_has_the_interval_of_the_same_parameter_written_directly(expression, rewritten):
    derived = intervals("reedfrog", TADPOLES, derived={"q": expression}, parameters=[])
    direct = intervals("reedfrog", f"Killed ~ dbinom(size = Initial, prob = {rewritten})")["q"]
    assert list(derived) == ["q"]
    assert (*ends(derived["q"]), derived["q"].se) == pytest.approx((*ends(direct), direct.se), rel=1e-5)


def test_a_ratio_has_fiellers_interval():
    rng = np.random.default_rng(2)
    u, v = rng.normal(4, 1, 12), rng.normal(1, 1, 12)
    data = columns(y=np.r_[u, v], first=np.repeat([1, 0], 12))
    row = intervals(data, "y ~ dnorm(ifelse(first == 1, a, b), 1)", derived={"r": "a / b"})["r"]
    c = 2 * RISE / 12
    roots = np.roots([v.mean() ** 2 - c, -2 * u.mean() * v.mean(), u.mean() ** 2 - c])
    assert ends(row) == pytest.approx(sorted(roots), rel=1e-6)


def test_a_reciprocal_is_open_where_its_divisor_can_be_zero():
    found = intervals(columns(y=[0.9, 0.1]), "y ~ dnorm(m, 1)", derived={"r": "1 / m", "square": "m^2"})
    assert statuses(found["r"]) == ("found", "unbounded")
    assert found["r"].lower == pytest.approx(1 / found["m"].upper, rel=1e-6)
    assert ends(found["square"]) == pytest.approx((0, found["m"].upper ** 2), abs=1e-5)
    assert found["square"].lower_status == "at_bound"


def test_an_empty_group_has_one_limit():
    data = columns(y=[3, 5, 4, 0, 0, 0], g=list("aaabbb"))
    result = run("profiles", data, model={"formula": "y ~ g", "family": "poisson"}, derived={"ratio": "exp(gb)"})
    found, limit = by_name(result.intervals), np.expm1(RISE / 12)
    assert statuses(found["gb"]) == ("unbounded", "found")
    assert ends(found["gb"]) == (None, pytest.approx(np.log(limit)))
    assert statuses(found["ratio"]) == ("at_bound", "found")
    assert (found["ratio"].estimate, *ends(found["ratio"])) == pytest.approx((0, 0, limit))
    assert {"open_interval", "infinite_estimate"} <= warned(result)


def test_a_probability_with_no_successes_starts_at_its_bound():
    row = intervals(columns(y=[0] * 10), "y ~ dbinom(size = 1, prob = p)")["p"]
    assert statuses(row) == ("at_bound", "found")
    assert ends(row) == pytest.approx((0, -np.expm1(-RISE / 10)))


def test_a_users_bound_cuts_an_interval_short():
    row = intervals("horse", {"formula": "deaths ~ dpois(l)", "parameters": {"l": {"upper": 0.75}}})["l"]
    assert (row.upper, statuses(row)) == (0.75, ("found", "at_bound"))


def test_a_size_at_infinity_comes_back_as_the_mean_is_moved():
    y = np.array([2, 5, 3, 6, 1, 4, 4, 7])
    found = intervals(columns(y=y), "y ~ dnbinom(mu = m, size = k)")

    def loglik(m, k):
        return stats.nbinom.logpmf(y, k, k / (k + m)).sum()

    cutoff = stats.poisson.logpmf(y, 4).sum() - RISE
    best = optimize.minimize_scalar(lambda u: -loglik(found["m"].upper, np.exp(u)), bounds=(0, 12))
    assert -best.fun == pytest.approx(cutoff, abs=1e-6)
    assert loglik(4, found["k"].lower) == pytest.approx(cutoff, abs=1e-6)
    assert found["k"].upper_status == "unbounded"


def test_a_curve_that_never_bends_leaves_its_plateau_open():
    x = np.arange(1.0, 11)
    y = 0.3 * x + 0.002 * x**2 + np.random.default_rng(3).normal(0, 0.1, 10)
    bounds = {"V": {"lower": 0}, "K": {"lower": 0}}
    result = run(
        "profiles", columns(x=x, y=y), model={"formula": "y ~ dnorm(V * x / (K + x), s)", "parameters": bounds}
    )
    row = by_name(result.intervals)["K"]
    squares = np.linalg.lstsq((x / (row.lower + x))[:, None], y)[1][0]
    assert statuses(row) == ("found", "unbounded")
    assert 5 * np.log(2 * np.pi * np.e * squares / 10) == pytest.approx(result.cutoff, abs=1e-6)


def test_only_the_product_on_a_ridge_has_an_interval():
    data = columns(x=[1, 2, 3, 4], y=[2.1, 3.9, 6.2, 7.8])
    found = intervals(data, "y ~ dnorm(a * b * x, s)", derived={"slope": "a * b"})
    plain = intervals(data, "y ~ 0 + x")["x"]
    assert statuses(found["a"]) == ("unbounded", "unbounded")
    assert (found["slope"].estimate, *ends(found["slope"])) == pytest.approx((plain.estimate, *ends(plain)))


def test_a_threshold_reaches_the_outermost_gap_under_the_cutoff():
    x = np.arange(30.0)
    y = 1.5 * (x > 14) + np.random.default_rng(4).normal(size=30)
    result = run("profiles", columns(x=x, y=y), model="y ~ dnorm(ifelse(x < c, a, b), s)")
    nll = np.array([15 * np.log(y[:at].var() * at + y[at:].var() * (30 - at)) for at in range(1, 30)])
    inside = np.flatnonzero(nll < nll.min() + RISE)
    assert ends(by_name(result.intervals)["c"]) == pytest.approx((inside[0], inside[-1] + 1), abs=1e-5)


def test_two_optima_under_the_cutoff_give_the_outer_limits_and_say_so():
    y = np.array([-10.2, -9.9, 10.0, 10.1])
    result = run("profiles", columns(y=y), model="y ~ dt(df = 1, location = m, scale = 1)")
    row = result.intervals[0]
    assert row.lower < -10 and row.upper > 10 and "interval_has_gaps" in warned(result)
    assert [-stats.cauchy.logpdf(y, limit).sum() for limit in ends(row)] == pytest.approx([result.cutoff] * 2)


def test_a_better_optimum_restarts_the_fit(monkeypatch):
    def stop_at_the_lesser_optimum(model):
        return diagnose(model, minimise(model.likelihood, np.array([[-1.7]])), np.zeros(1, bool))

    monkeypatch.setattr(profiles, "maximise", stop_at_the_lesser_optimum)
    y = np.array([-2.0, -2.0, -2.0, 3.0, 3.0, 3.0, 3.1])
    result = run("profiles", columns(y=y), model="y ~ dt(df = 1, location = m, scale = 1)", level=0.999)
    best = optimize.minimize_scalar(lambda m: -stats.cauchy.logpdf(y, m).sum(), bounds=(1, 4))
    assert result.restarted and "fit_restarted" in warned(result)
    assert result.loglik == pytest.approx(-best.fun)


def test_a_fit_with_no_maximum_has_no_limits():
    result = run("profiles", columns(x=[1, 2], y=[1, 3]), model="y ~ x")
    assert {statuses(row) for row in result.intervals} == {("failed", "failed")}
    assert result.cutoff is None


def test_a_linked_parameter_and_an_intercept_can_be_named_plainly():
    linked = {"formula": "deaths ~ dpois(l)", "parameters": {"l": {"link": "log"}}}
    glm = {"formula": "deaths ~ 1", "family": "poisson"}
    expected = pytest.approx(ends(intervals("horse", "deaths ~ dpois(l)")["l"]))
    assert ends(intervals("horse", linked, derived={"rate": "l"})["rate"]) == expected
    assert ends(intervals("horse", glm, derived={"rate": "exp((Intercept))"})["rate"]) == expected


def test_complete_separation_bounds_the_slope_from_below():
    x = np.arange(8.0)
    result = run("profiles", columns(x=x, y=x > 3.5), model={"formula": "y ~ x", "family": "binomial"})
    row = by_name(result.intervals)["x"]
    assert statuses(row) == ("found", "unbounded")
    assert -special.log_expit(row.lower * np.abs(x - 3.5)).sum() == pytest.approx(RISE, abs=1e-6)


@pytest.mark.parametrize(
    ("more", "code", "field"),
    [
        ({"parameters": ["hh"]}, "unknown_parameter", "parameters[0]"),
        ({"derived": {"q": "1 / Initial"}}, "unknown_parameter", "derived.q"),
        ({"derived": {"q": "1 /"}}, "syntax_error", "derived.q"),
        ({"derived": {"q": "2"}}, "invalid_model", "derived.q"),
        ({"derived": {"h": "2 * a"}}, "invalid_request", "derived.h"),
        ({"derived": {"q": "mean(a)"}}, "invalid_model", "derived.q"),
        ({"parameters": []}, "invalid_request", None),
    ],
)
def test_bad_requests_name_their_field(more, code, field):
    problem = refusal("profiles", "reedfrog", model=TADPOLES, **more)
    assert (problem.code, problem.field) == (code, field)


@pytest.mark.parametrize("bounds", [{}, {"a": {"lower": 0}, "b": {"lower": 0}}])
def test_an_asymptote_that_returns_with_the_other_sign_is_named(bounds):
    x = np.arange(1.0, 11)
    data = columns(x=x, y=2 * x - 0.01 * x**2 + np.resize([1, -1, -1, 1], 10))
    result = run("profiles", data, model={"formula": "y ~ dnorm(a * x / (b + x), s)", "parameters": bounds})
    assert any("other sign" in notice.message for notice in result.warnings) == (not bounds)


def test_a_median_dose_under_separation_equals_that_of_the_model_written_with_it():
    data = columns(x=np.arange(18.0, 32), y=[0] * 7 + [1] * 7)
    glm = {"model": {"formula": "y ~ x", "family": "binomial"}, "derived": {"m": "-`(Intercept)` / x"}}
    found = by_name(run("profiles", data, **glm).intervals)["m"]
    own = by_name(run("profiles", data, model="y ~ dbinom(size = 1, prob = plogis(r * (x - m)))").intervals)["m"]
    assert (found.lower, found.upper) == pytest.approx((own.lower, own.upper), abs=1e-3) and found.lower < 23.9


def test_a_curve_spans_a_chosen_range_and_leaves_the_limits_as_they_were():
    frogs, more = example("reedfrog"), {"derived": {"most": "1 / h"}}
    found = run("profiles", "reedfrog", model=TADPOLES, ranges={"h": [0.001, 0.06], "most": [20, 300]}, **more)
    assert by_name(found.intervals) == intervals("reedfrog", TADPOLES, **more)

    def nll(a, h):
        return -stats.binom.logpmf(frogs["Killed"], frogs["Initial"], a / (1 + a * h * frogs["Initial"])).sum()

    for name, to_h, ends in (("h", float, [0.001, 0.06]), ("most", np.reciprocal, [20, 300])):
        points = by_name(found.curves)[name].points
        assert [points[0].value, points[-1].value] == pytest.approx(ends, rel=1e-3)
        least = [
            optimize.minimize_scalar(nll, bounds=(0.1, 1 / (1 - 5 * to_h(p.value))), args=(to_h(p.value),)).fun
            for p in points
        ]
        assert [point.nll for point in points] == pytest.approx(least, abs=1e-4)


def test_a_range_shows_up_a_second_peak():
    x = np.arange(30.0)
    data = columns(x=x, y=np.cos(x) + np.random.default_rng(0).normal(0, 0.5, 30))
    model = "y ~ dnorm(cos(x + shift), 0.5); start(shift = 0)"
    found = run("profiles", data, model=model, ranges={"shift": [-20, 20]})
    assert "another peak" in " ".join(notice.message for notice in found.warnings)


@pytest.mark.parametrize(
    ("ranges", "code"),
    [({"K": [1, 2]}, "unknown_parameter"), ({"k": [2, 1]}, "invalid_request"), ({"k": [-2, -1]}, "invalid_values")],
)
def test_a_range_that_cannot_be_followed_is_refused(ranges, code):
    assert refusal("profiles", "fir", model=FIR, ranges=ranges).code == code
