"""Criteria, weights, common rows and common responses."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

from analysing import by_name, columns, refusal, run, warned
from wilks_engine.comparison import bootstrap_tests
from wilks_engine.table import Tables

RNG = np.random.default_rng(4)
X, Z, LOST = RNG.uniform(1, 5, 30), RNG.normal(size=30), RNG.binomial(1, 0.3, 30)
T, N = RNG.lognormal(X / 2, 0.4), RNG.negative_binomial(2, 2 / (2 + 4 * X))
TABLE = {"x": X, "z": Z, "t": T, "n": N, "lost": LOST, "w": RNG.integers(1, 4, 30)}
DATA = columns(**TABLE)
POISSONS = [{"name": side, "formula": f"n ~ {side}", "family": "poisson"} for side in ("1", "x", "x + z")]


def test_the_fir_table_equals_bbmle():
    request = json.loads((Path(__file__).parents[3] / "examples" / "fir.json").read_text())
    result = run("comparisons", "fir", models=request["models"])
    expected = {"no_wave": 2278.03, "const_ak": 2279.52, "const_b": 2280.27, "full": 2282.02, "poisson": 6327.66}
    assert [row.name for row in result.table] == list(expected)
    assert [row.aic for row in result.table] == pytest.approx(list(expected.values()), abs=0.005)
    assert (result.best, result.n, [row.k for row in result.table]) == ("no_wave", 242, [3, 4, 5, 6, 2])
    tests = by_name(result.tests)
    assert (tests["no_wave vs full"].deviance, tests["no_wave vs full"].df) == (pytest.approx(2.01, abs=0.005), 3)
    assert tests["no_wave vs full"].p_value == pytest.approx(0.570, abs=0.0005)
    assert tests["poisson vs no_wave"].method == "boundary"
    assert "const_ak vs const_b" not in tests


@pytest.mark.parametrize("criterion", ["aic", "aicc", "bic", "qaic", "qaicc"])
def test_each_criterion_from_its_definition(criterion):
    design = np.column_stack([np.ones(30), X, Z])
    fits = [sm.GLM(N, design[:, :p], sm.families.Poisson()).fit(tol=1e-13) for p in (1, 2, 3)]
    c_hat, quasi = fits[-1].pearson_chi2 / 27, criterion[0] == "q"
    scale, k = (c_hat if quasi else 1), np.arange(1, 4) + quasi
    price = np.log(30) if criterion == "bic" else 2 * 30 / (30 - k - 1) if criterion.endswith("cc") else 2
    expected = -2 * np.array([fit.llf for fit in fits]) / scale + price * k

    result = run("comparisons", DATA, models=POISSONS, criterion=criterion)
    rows = [by_name(result.table)[model["name"]] for model in POISSONS]
    np.testing.assert_allclose([getattr(row, criterion) for row in rows], expected, rtol=1e-8)
    np.testing.assert_allclose([row.delta for row in rows], expected - expected.min(), atol=1e-6)
    np.testing.assert_allclose([row.weight for row in rows], special.softmax(-expected / 2), rtol=1e-6)
    assert (result.best, result.c_hat) == (POISSONS[np.argmin(expected)]["name"], pytest.approx(c_hat))
    assert "overdispersion" in warned(result)
    p = stats.chi2.sf(2 * (fits[2].llf - fits[1].llf) / scale, 1)
    assert by_name(result.tests)["x vs x + z"].p_value == pytest.approx(p)


def test_counts_that_are_poisson_get_no_warning_of_overdispersion():
    data = columns(x=X, z=Z, n=np.random.default_rng(0).poisson(np.exp(X / 2)))
    assert warned(run("comparisons", data, models=POISSONS[:2])) == set()


def test_qaic_is_refused_for_a_continuous_response():
    assert refusal("comparisons", DATA, models=["t ~ 1", "t ~ x"], criterion="qaic").field == "criterion"


def test_a_model_with_too_few_rows_for_aicc_has_no_rank():
    data = columns(t=T[:5], x=X[:5], z=Z[:5])
    result = run("comparisons", data, models=["t ~ x + z", "t ~ 1"], criterion="aicc")
    assert [(row.name, row.eligible, row.weight) for row in result.table] == [
        ("t ~ 1", True, 1.0),
        ("t ~ x + z", False, None),
    ]
    assert "criterion_undefined" in warned(result)


def test_a_perfect_fit_has_no_rank_and_no_test():
    result = run("comparisons", DATA, models=["x ~ I(2 * x)", "x ~ 1"])
    assert (result.best, result.table[1].eligible, result.tests[0].p_value) == ("x ~ 1", False, None)


def test_only_a_parameter_that_does_not_pay_is_called_uninformative():
    result = run("comparisons", DATA, models=["log(t) ~ 1", "log(t) ~ x", "log(t) ~ x + w"])
    assert 0 < by_name(result.table)["log(t) ~ x + w"].delta < 2
    assert [(notice.code, notice.model) for notice in result.warnings] == [
        ("uninformative_parameter", "log(t) ~ x + w")
    ]


def test_all_models_use_the_rows_that_every_one_can():
    data = columns(**TABLE | {"z": np.where(np.arange(30) < 4, np.nan, Z)})
    result = run("comparisons", data, models=["t ~ x", "t ~ z"])
    assert (result.n, warned(result)) == (26, {"rows_dropped"})
    assert by_name(result.table)["t ~ x"].loglik == pytest.approx(sm.OLS(T[4:], sm.add_constant(X[4:])).fit().llf)


@pytest.mark.parametrize("more", [{}, {"frequencies": "w"}, {"right_censored": "lost"}, {"left_censored": "lost"}])
@pytest.mark.parametrize("response", ["log(t)", "log10(t)", "scale(log(t))"])
def test_a_normal_of_the_log_equals_the_lognormal(response, more):
    models = [{"formula": f"{response} ~ x", **more}, {"formula": "t ~ x", "family": "lognormal", **more}]
    result = run("comparisons", DATA, models=models)
    assert [row.loglik for row in result.table] == pytest.approx([run("fits", DATA, model=models[1]).loglik] * 2)
    assert warned(result) == {"response_transformed"}


def test_a_decreasing_transform_swaps_the_side_of_censoring():
    lognormal = {"formula": "t ~ x", "family": "lognormal", "right_censored": "lost"}
    result = run("comparisons", DATA, models=[lognormal, {"formula": "-log(t) ~ x", "left_censored": "lost"}])
    assert result.table[1].delta == pytest.approx(0, abs=1e-7)
    unswapped = [lognormal, {"formula": "-log(t) ~ x", "right_censored": "lost"}]
    assert refusal("comparisons", DATA, models=unswapped).code == "incomparable_models"


def test_the_jacobian_of_a_square_root():
    row = by_name(run("comparisons", DATA, models=["t ~ x", "sqrt(t) ~ x"]).table)["sqrt(t) ~ x"]
    assert row.log_jacobian == pytest.approx(-np.log(2 * np.sqrt(T)).sum())
    assert row.loglik == pytest.approx(sm.OLS(np.sqrt(T), sm.add_constant(X)).fit().llf + row.log_jacobian)


@pytest.mark.parametrize(
    "models",
    [
        ["t ~ x", "z ~ x"],
        ["z ~ x", "I(z^2) ~ x"],
        ["z ~ x", "I(1 / z) ~ x"],
        ["t ~ x", "I(t / x) ~ x"],
        ["t ~ x", "round(t) ~ x"],
        ["n ~ dnorm(m, s)", "n ~ dpois(m)"],
        ["n ~ dpois(m)", "n > 5 ~ dbinom(1, p)"],
        ["t ~ x", {"formula": "t ~ z", "frequencies": "w"}],
        ["t ~ x", {"formula": "t ~ z", "right_censored": "lost"}],
        [{"formula": f"cbind(n, {failures}) ~ x", "family": "binomial"} for failures in ("w", "lost")],
    ],
)
def test_models_of_different_observations_are_refused(models):
    assert refusal("comparisons", DATA, models=models).code == "incomparable_models"


@pytest.mark.parametrize(("rows", "doubtful"), [(8, True), (200, False)])
def test_a_chi_square_test_on_few_rows_is_set_beside_the_f_test(rows, doubtful):
    x = np.linspace(0, 1, rows)
    noise = sm.OLS(np.random.default_rng(1).normal(size=rows), sm.add_constant(x)).fit().resid
    y = 2.2 * x / x.std() / np.sqrt(rows - 2) + noise / noise.std()
    result = run("comparisons", columns(x=x, y=y), models=["y ~ 1", "y ~ x"], inference="asymptotic")
    exact = sm.OLS(y, sm.add_constant(x)).fit().f_pvalue
    said = [f"would give {exact:.2g}." in notice.message for notice in result.warnings if notice.code == "small_sample"]
    assert result.tests[0].p_value < 0.05 and said == [True] * doubtful


@pytest.mark.parametrize(
    ("impossible", "cause"),
    [("cones ~ dpois(a * (dbh > 8))", "likelihood 0"), ("cones ~ dbinom(20, p)", "must hold")],
)
def test_an_impossible_model_gets_a_row_with_its_reason(impossible, cause):
    models = [impossible, "cones ~ dpois(a)", "cones ~ dpois(a * dbh^b)"]
    result = run("comparisons", "fir", models=models, tests=[models[:2], models[1:]])
    alone, last = run("comparisons", "fir", models=models[1:]), result.table[-1]
    assert (result.table[:2], result.tests) == (alone.table, alone.tests)
    assert (last.name, last.status, last.eligible, last.aic) == (impossible, "impossible", False, None)
    assert cause in last.reason and {"impossible_model", "test_unavailable"} <= warned(result)
    assert refusal("comparisons", "fir", models=[impossible]).code in ("no_valid_start", "response_outside_support")


def test_only_a_bootstrap_that_nobody_asked_for_can_run_out_of_time(monkeypatch):
    monkeypatch.setattr(Tables, "spare_seconds", 0.0)
    data, models = columns(n=[0, 0, 1, 3, 2, 0, 5, 1, 2, 4]), ["n ~ dpois(m)", "n ~ dzinbinom(m, k, q)"]
    unasked = run("comparisons", data, models=models, seed=1)
    assert len(unasked.table) == 2 and unasked.tests[0].p_value is None and "test_unavailable" in warned(unasked)
    assert run("comparisons", data, models=models, tests=[models], replicates=19, seed=1).tests[0].p_value > 0


def test_a_bootstrap_that_is_stopped_gives_the_p_value_of_what_it_finished(monkeypatch):
    data, models = columns(n=[0, 0, 1, 3, 2, 0, 5, 1, 2, 4]), ["n ~ dpois(m)", "n ~ dzinbinom(m, k, q)"]
    shorter = run("comparisons", data, models=models, tests=[models], replicates=99, seed=1).tests[0]
    batches = bootstrap_tests._batches

    def slow_after_99(simulator):
        done = 0
        for batch in batches(simulator):
            if done >= 99:
                monkeypatch.setattr(bootstrap_tests, "time", SimpleNamespace(monotonic=lambda: np.inf))
            done += len(batch.y)
            yield batch

    monkeypatch.setattr(Tables, "spare_seconds", 1e6)
    monkeypatch.setattr(bootstrap_tests, "_batches", slow_after_99)
    (test,) = run("comparisons", data, models=models, seed=1).tests
    assert (test.replicates, test.p_value) == (shorter.replicates, shorter.p_value) and "stopped at 99" in test.note
