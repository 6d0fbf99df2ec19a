"""Submodels, fixed values, weights and rows, each against an equivalent model that does without."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, example, refusal, run, warned

FIR = example("fir")
RNG = np.random.default_rng(2)
X, GROUP, WEIGHTS = RNG.uniform(1, 5, 45), np.array(list("abc") * 15), RNG.integers(0, 4, 45)
TABLE = {
    "x": X,
    "g": GROUP,
    "w": WEIGHTS,
    "y": RNG.gamma(6, X / (2 + X)),
    "n": RNG.negative_binomial(2, 2 / (2 + 3 * X)),
    "lost": RNG.binomial(1, 0.2, 45),
}
DATA = columns(**TABLE)
MODELS = [
    {"formula": "y ~ x + g"},
    {"formula": "y ~ x", "family": "gamma", "link": "log"},
    {"formula": "y ~ x", "family": "weibull", "right_censored": "lost == 1"},
    {"formula": "n ~ x", "family": "poisson"},
    {"formula": "n ~ dnbinom(mu = a * x^b, size = k)"},
    {"formula": "y ~ dnorm(a * x / (b + x), s)"},
]


def listed(result, *fields):
    return np.array([[getattr(row, field) for field in fields] for row in result.coefficients], float)


def assert_same(result, expected):
    assert (result.n, result.k, result.converged) == (expected.n, expected.k, True)
    fields = ("loglik", "aicc", "bic", "c_hat", "r_lm_sigma", "r_glm_aic")
    np.testing.assert_allclose(*(np.array([getattr(r, f) for f in fields], float) for r in (result, expected)), 1e-7)
    np.testing.assert_allclose(*(listed(r, "estimate", "se", "r_glm_se") for r in (result, expected)), rtol=1e-5)


def rows_of(rows):
    return columns(**{name: values[rows] for name, values in TABLE.items()})


@pytest.mark.parametrize("model", MODELS)
def test_weights_equal_repeated_rows(model):
    repeated = rows_of(np.repeat(np.arange(45), WEIGHTS))
    assert_same(run("fits", DATA, model=model | {"frequencies": "w"}), run("fits", repeated, model=model))


@pytest.mark.parametrize("model", MODELS)
def test_a_subset_equals_its_rows_in_any_order(model):
    rows = np.random.default_rng(0).permutation(np.flatnonzero(X > 1.5))
    assert_same(run("fits", DATA, model=model, subset="x > 1.5"), run("fits", rows_of(rows), model=model))


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-9, 1e9), (1e12, 1e-12)])
@pytest.mark.parametrize("model", [model for model in MODELS if model["formula"][0] == "y"])
def test_units_change_only_the_jacobian(model, x_unit, y_unit):
    plain = run("fits", DATA, model=model)
    scaled = run("fits", columns(**TABLE | {"x": X * x_unit, "y": TABLE["y"] * y_unit}), model=model)
    exact_rows = 45 - TABLE["lost"].sum() * ("right_censored" in model)
    assert (scaled.converged, scaled.warnings) == (True, [])
    assert scaled.loglik == pytest.approx(plain.loglik - exact_rows * np.log(y_unit), abs=1e-7)
    np.testing.assert_allclose(*(np.divide(*listed(r, "estimate", "se")[1:].T) for r in (scaled, plain)), rtol=1e-5)


@pytest.mark.parametrize("link", ["identity", "log", "inverse", "sqrt"])
def test_submodels_on_a_factor_equal_separate_fits(link):
    formula = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
    parameters = {name: {"formula": "~ wave", "link": link} for name in "abk"}
    joint = run("fits", "fir", model={"formula": formula, "parameters": parameters})
    apart = [run("fits", "fir", model=formula, subset=f'wave == "{level}"') for level in "nw"]
    assert (joint.converged, joint.warnings, joint.reference_levels) == (True, [], {"wave": "n"})
    assert joint.loglik == pytest.approx(sum(part.loglik for part in apart), abs=1e-7)
    assert [row.name for row in joint.coefficients[:2]] == ["a.(Intercept)", "a.wavew"]
    on_link = {"identity": np.positive, "log": np.log, "inverse": np.reciprocal, "sqrt": np.sqrt}[link]
    first, second = (on_link(listed(part, "estimate")) for part in apart)
    np.testing.assert_allclose(listed(joint, "estimate").reshape(3, 2), np.hstack([first, second - first]), atol=1e-4)


def test_a_logit_submodel_gives_the_observed_proportions():
    model = {"formula": "lost ~ dbinom(1, p)", "parameters": {"p": {"formula": "~ 0 + g", "link": "logit"}}}
    shares = [TABLE["lost"][level == GROUP].mean() for level in "abc"]
    np.testing.assert_allclose(special.expit(listed(run("fits", DATA, model=model), "estimate")[:, 0]), shares)


@pytest.mark.parametrize(
    ("model", "name", "written"),
    [
        ({"formula": "n ~ dpois(a * x^b)"}, "b", {"formula": "n ~ dpois(a * x^2)"}),
        ({"formula": "y ~ x + lost"}, "x", {"formula": "y ~ offset(2 * x) + lost"}),
        ({"formula": "y ~ x"}, "sigma", {"formula": "y ~ dnorm(a + b * x, 2)"}),
    ],
)
def test_a_fixed_value_equals_a_constant(model, name, written):
    result = run("fits", DATA, model=model | {"parameters": {name: {"fixed": 2}}})
    expected, held = run("fits", DATA, model=written), by_name(result.coefficients)[name]
    assert (result.k, result.aic) == (expected.k, pytest.approx(expected.aic, abs=1e-8))
    assert (held.status, held.estimate, held.se) == ("fixed", 2, None)


@pytest.mark.parametrize("terms", ["~ g", "~ 0 + g"])
def test_a_bound_on_a_submodel_holds_in_every_row(terms):
    y = TABLE["y"] + 3 * (GROUP == "b")
    model = {"formula": "y ~ dnorm(m, s)", "parameters": {"m": {"formula": terms, "upper": 5}}}
    result = run("fits", columns(y=y, g=GROUP), model=model)
    residuals = y - [min(y[level == GROUP].mean(), 5) for level in GROUP]
    assert (result.converged, warned(result)) == (True, {"estimate_on_bound"})
    assert result.loglik == pytest.approx(stats.norm.logpdf(residuals, 0, np.mean(residuals**2) ** 0.5).sum(), abs=1e-6)


def test_censoring_on_both_sides():
    y = np.clip(TABLE["y"], 2, 5)
    model = {"formula": "y ~ dgamma(a, b)", "left_censored": "y <= 2", "right_censored": "y >= 5"}
    result = run("fits", columns(y=y), model=model)
    seen = stats.CensoredData(y[(y > 2) & (y < 5)], left=y[y <= 2], right=y[y >= 5])
    shape, _, scale = stats.gamma.fit(seen, floc=0)
    np.testing.assert_allclose(listed(result, "estimate")[:, 0], [shape, 1 / scale], rtol=1e-4)


def test_only_gaps_in_columns_that_are_used_drop_rows():
    gaps = np.where(np.isin(np.arange(45), [3, 7]), np.nan, 1)
    result = run("fits", columns(**TABLE | {"x": X * gaps, "n": np.roll(gaps, 1)}), model="y ~ x")
    assert_same(result, run("fits", rows_of(~np.isnan(gaps)), model="y ~ x"))
    assert warned(result) == {"rows_dropped"}
    assert "4 and 8" in result.warnings[0].message


def test_a_level_outside_the_subset_is_dropped_and_the_reference_moves():
    result = run("fits", DATA, model="y ~ g", subset='g != "a"')
    assert (warned(result), result.reference_levels) == ({"level_dropped"}, {"g": "b"})
    assert_same(result, run("fits", rows_of(GROUP != "a"), model="y ~ g"))


def test_the_second_level_of_a_text_response_is_a_success():
    result = run("fits", "fir", model="wave ~ dbinom(1, p)")
    assert result.success_level == "w"
    assert result.coefficients[0].estimate == pytest.approx(np.mean(FIR["wave"] == "w"))


@pytest.mark.parametrize(("formula", "code"), [("y ~ dnorm(m)", "default_argument"), ("y ~ x + x^2", "idle_power")])
def test_what_r_does_silently_gets_a_warning(formula, code):
    assert warned(run("fits", DATA, model=formula)) == {code}


@pytest.mark.parametrize(
    ("model", "code", "field"),
    [
        ({"formula": "y ~ x", "frequencies": "x"}, "invalid_values", "frequencies"),
        ({"formula": "y ~ x", "right_censored": "x"}, "invalid_model", "right_censored"),
        ({"formula": "y ~ x", "right_censored": "x > 2", "left_censored": "x < 3"}, "invalid_values", "left_censored"),
        ({"formula": "y ~ dnorm(m, s)", "parameters": {"q": {}}}, "unknown_parameter", "parameters.q"),
        ({"formula": "y ~ dnorm(x, s)", "parameters": {"x": {}}}, "invalid_model", "parameters.x"),
        ({"formula": "y ~ dnorm(m, s)", "parameters": {"s": {"upper": -1}}}, "invalid_model", "formula"),
        ({"formula": "y ~ dnorm(m, s)", "family": "gaussian"}, "invalid_model", "family"),
        ({"formula": "g ~ x", "family": "binomial"}, "response_outside_support", "formula"),
        ({"formula": "cbind(n, 3 - n) ~ x", "family": "binomial"}, "response_outside_support", "formula"),
    ],
)
def test_a_faulty_model_is_refused_at_its_field(model, code, field):
    problem = refusal("fits", DATA, model=model)
    assert (problem.code, problem.field) == (code, f"model.{field}")


def test_a_declared_name_may_resemble_a_column():
    model = {"formula": "cones ~ dpois(DBH)", "parameters": {"DBH": {}}}
    assert run("fits", "fir", model=model).coefficients[0].estimate == pytest.approx(FIR["cones"].mean())


def test_an_empty_subset_is_refused():
    assert refusal("fits", DATA, model="y ~ x", subset="x > 100").code == "no_rows"


def test_one_formula_on_other_data_keeps_nothing_of_the_first():
    for seed in range(3):
        x, noise = np.random.default_rng(seed).uniform(1, 2, (2, 10 + seed))
        y, shifted = 3 * x + noise, x - x.mean() + seed
        fit = run("fits", columns(x=x, y=y, c=np.full(len(x), seed)), model="y ~ dnorm(b * (x - mean(x) + c), s)")
        assert fit.coefficients[0].estimate == pytest.approx(shifted @ y / (shifted @ shifted))


def test_a_row_of_frequency_zero_does_not_hold_a_mean_in_range():
    data = {"x": [1, 2, 3, 4, 50], "y": [9, 6, 5, 2, 1], "w": [1, 1, 1, 1, 0]}
    model = {"formula": "y ~ dpois(a + b * x)", "frequencies": "w"}
    whole, rest = (run("fits", columns(**data), model=model, **more) for more in ({}, {"subset": "x < 50"}))
    assert (whole.status, whole.loglik) == ("optimum", pytest.approx(rest.loglik))
