"""The quasi families, against R's `glm`."""

import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run
from r_effects import COLUMNS, IN_R, STUDY, figures

MODEL = "glm(count ~ a + x, quasipoisson)"


@pytest.mark.parametrize("in_r", IN_R["fits"], ids=lambda case: case["model"])
def test_fits_profiles_and_predictions_are_those_of_r(in_r):
    fit = run("fits", STUDY, model=in_r["model"])
    table = figures(fit.coefficients, "estimate", "se", "statistic", "p_value")
    assert table == pytest.approx(np.array(in_r["table"]), rel=1e-4)
    assert (fit.c_hat, fit.coefficients[0].df) == (pytest.approx(in_r["dispersion"], rel=1e-6), in_r["df"])
    assert (fit.loglik, fit.aic, fit.aicc, fit.bic, fit.warnings) == (None, None, None, None, [])
    profiles = run("profiles", STUDY, model=in_r["model"], inference="asymptotic")
    # R interpolates its limits from a few points.
    assert figures(profiles.intervals, "lower", "upper") == pytest.approx(np.array(in_r["limits"]), abs=3e-4)
    assert profiles.loglik is None
    at = columns(**{name: values[:3] for name, values in COLUMNS.items()})
    rows = run("predictions", STUDY, model=in_r["model"], at=at).predictions
    assert [row.se for row in rows] == pytest.approx(in_r["se_fit"], rel=1e-5)
    assert rows[0].prediction_lower is None


def test_a_profile_ends_where_the_f_test_of_the_deviance_rejects():
    y, fit = COLUMNS["count"], run("fits", STUDY, model="glm(count ~ 1, quasipoisson)")
    (row,) = run("profiles", STUDY, model="glm(count ~ 1, quasipoisson)").intervals
    for mean in np.exp([row.lower, row.upper]):
        deviance = 2 * len(y) * (mean - y.mean() + y.mean() * np.log(y.mean() / mean))
        assert deviance / fit.c_hat == pytest.approx(stats.f.ppf(0.95, 1, len(y) - 1), rel=1e-4)


def test_a_prediction_has_the_quasi_variance_and_a_t_interval():
    fit = run("fits", STUDY, model=MODEL)
    (row,) = run("predictions", STUDY, model=MODEL, at=columns(a=["a2"], x=[3])).predictions
    assert row.sd == pytest.approx(np.sqrt(fit.c_hat * row.mean))
    assert np.log(row.upper / row.mean) == pytest.approx(stats.t.ppf(0.975, fit.n - 4) * row.se / row.mean)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_response_may_be_in_any_unit(unit):
    scaled = f"glm(I(count * {unit}) ~ a + x, quasipoisson)"
    for route, rows, fields in [("profiles", "intervals", ("lower", "upper")), ("terms", "terms", ("statistic",))]:
        plain, other = (
            figures(getattr(run(route, STUDY, model=model), rows)[1:], *fields) for model in (MODEL, scaled)
        )
        assert other == pytest.approx(plain, rel=1e-5)


def test_frequencies_are_repeated_rows():
    repeated = columns(**{name: np.repeat(COLUMNS[name], COLUMNS["area"]) for name in ("count", "a", "x")})
    counted = run("fits", STUDY, model=f"{MODEL}; options(frequencies = area)").coefficients
    assert figures(counted, "se", "df") == pytest.approx(
        figures(run("fits", repeated, model=MODEL).coefficients, "se", "df")
    )


def test_a_group_of_zeros_leaves_the_others_their_errors():
    data = columns(y=[0, 0, 0, 3, 9, 1, 12, 4, 20], g=np.repeat(["c", "b", "a"], 3))
    fit = run("fits", data, model="glm(y ~ g, quasipoisson)")
    pearson = sum(np.var(part) * 3 / np.mean(part) for part in ([3, 9, 1], [12, 4, 20])) / 6
    assert (fit.status, fit.c_hat) == ("limit", pytest.approx(pearson, rel=1e-5))
    assert by_name(fit.coefficients)["(Intercept)"].se == pytest.approx(np.sqrt(pearson / 36), rel=1e-4)


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("comparisons", {"models": [MODEL, "glm(count ~ 1, poisson)"]}),
        ("predictions", {"models": [MODEL, "glm(count ~ 1, quasipoisson)"]}),
        ("predictions", {"model": MODEL, "above": [3]}),
        ("simulations", {"truth": MODEL, "models": ["count ~ x"]}),
        ("fits", {"model": MODEL, "penalty": {"price": 1}}),
        ("fits", {"model": "glm(count ~ x + (1 | site), quasipoisson)"}),
        ("fits", {"model": "glmmTMB(count ~ x, ziformula = ~ 1, family = quasipoisson)"}),
        ("fits", {"model": "glm(Surv(count, sex) ~ x, quasipoisson)"}),
        ("terms", {"model": MODEL, "test_method": "bootstrap"}),
        *((route, {"model": MODEL}) for route in ("bootstraps", "diagnostics", "subsets", "regions", "posteriors")),
    ],
)
def test_what_needs_a_likelihood_refuses_them(route, asked):
    assert refusal(route, STUDY, **asked).code == "invalid_model"


def test_what_leaves_the_dispersion_unknown_is_refused():
    assert refusal("fits", STUDY, model={"formula": MODEL, "weights": "area"}).code == "ambiguous_argument"
    assert refusal("fits", columns(y=[2, 5], x=[0, 1]), model="glm(y ~ x, quasipoisson)").code == "no_estimates"
    assert refusal("fits", columns(y=[2, 2, 2]), model="glm(y ~ 1, quasipoisson)").code == "no_estimates"
    assert refusal("fits", STUDY, model="glm(y ~ x, quasibinomial)").code == "response_outside_support"
