"""Tolerances and feedback, with answers worked out independently in SciPy and statsmodels."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from analysing import example, run
from support.school import FIR, MODELS, question
from wilks_courses.assignments import AssignmentRunner
from wilks_engine.inference import maximise
from wilks_readers.sources import read_inline
from wilks_schemas.assignments import AssignmentRequest
from wilks_schemas.problems import Refusal
from wilks_worker.sampler import STAN

TREES = example("fir")


def runner(*questions, data="fir", **options):
    fields = {"title": "t", "data": {"example": data} if isinstance(data, str) else data, "questions": questions}
    return AssignmentRunner(AssignmentRequest.model_validate_json(json.dumps(fields | options)), read_inline, STAN)


def marker(*asked, data="fir", **options):
    """Marks answers to one question."""
    own = runner(question("q", *asked, **options), data=data)
    key = own.key()
    return lambda answer: own.grade(key, {"q": answer}, None).questions[0]


def rounded(value):
    return float(f"{value:.3g}")


def fir_nll(theta):
    a, b, k = theta
    mu = a * TREES["dbh"] ** b
    return -stats.nbinom.logpmf(TREES["cones"], k, k / (k + mu)).sum() if min(a, k) > 0 else np.inf


@pytest.fixture(scope="module")
def loose():
    """Nelder–Mead, stopped ten times sooner than R's `optim` stops."""
    return optimize.minimize(fir_nll, [1, 1, 1], method="Nelder-Mead", options={"fatol": 2e-4, "xatol": np.inf})


def test_loosely_converged_and_rounded_answers_pass_and_nearby_ones_do_not(loose):
    found = {f"coefficients[{name}].estimate": value for name, value in zip("abk", loose.x, strict=True)}
    for path, value in (found | {"-loglik": loose.fun, "aic": 2 * loose.fun + 6}).items():
        mark = marker(path)
        assert [mark(answer).status for answer in (value, rounded(value), str(value), [value])] == ["correct"] * 4
        assert mark(value * 1.03).status == mark(value * 0.97).status == "incorrect"


def test_rounding_is_allowed_only_as_far_as_the_answer_is_rounded():
    mark = marker("table[no_wave].aic", "comparisons", {"models": MODELS})
    assert [mark(answer).score for answer in (2278.03, 2278, 2280, 2279, 2278.1, 2300)] == [1, 1, 1, 0, 0, 0]


def test_a_rivals_aic_fails_even_when_it_is_close():
    models = ["creepers ~ big_trees", "creepers ~ big_trees + insects", "creepers ~ insects"]
    rows = run("comparisons", "stations", models=models).table
    for row in rows:
        mark = marker(f"table[{row.name}].aic", "comparisons", {"models": models}, data="stations")
        assert [mark(round(other.aic, 2)).slips for other in rows] == [[] if o is row else ["other_row"] for o in rows]


@pytest.mark.parametrize(
    ("path", "slipped", "slip"),
    [
        ("loglik", lambda nll: nll, "sign"),
        ("-loglik", lambda nll: -nll, "sign"),
        ("aic", lambda nll: nll + 6, "factor_two"),
        ("aic", lambda nll: 2 * nll + 4, "miscounted_k"),
        ("bic", lambda nll: 2 * nll + 2 * np.log(242), "miscounted_k"),
        ("aic", lambda nll: 2 * nll + 3 * np.log(242), "other_criterion"),
        ("k", lambda _: 2, "miscounted_k"),
    ],
)
def test_slips_are_named_without_any_number(loose, path, slipped, slip):
    found = marker(path)(round(slipped(loose.fun), 2))
    assert (found.score, found.slips) == (0, [slip])
    assert not set(found.feedback.replace("factor 2", "")) & set("0123456789")


def test_half_a_deviance_is_named_and_can_earn_part_credit():
    models = [{"name": "poisson", "formula": "cones ~ dpois(a * dbh^b)"}, MODELS[0]]
    mark = marker("tests[0].deviance", "comparisons", {"models": models}, slip_credit=0.5, points=4)
    deviance = (6327.66 - 4) - (2278.03 - 6)
    assert (mark(deviance).score, mark(deviance / 2).score, mark(deviance / 2).slips) == (4, 2, ["factor_two"])


@pytest.mark.parametrize("name", "abk")
def test_a_wald_interval_is_told_from_a_profile_interval(name):
    row = next(row for row in run("profiles", "fir", model=FIR).intervals if row.name == name)
    mark = marker(f"intervals[{name}]", "profiles")
    assert mark([rounded(row.lower), rounded(row.upper)]).score == mark(f"({row.lower}, {row.upper})").score == 1
    wald = mark([round(row.wald_lower, 4), round(row.wald_upper, 4)])
    assert wald.score < 1 and wald.slips == ["wald_for_profile"]
    assert mark([row.lower, 99]).score == 0.5


def test_a_limit_that_does_not_exist_is_answered_with_infinity():
    request = {"model": "y ~ dnbinom(mu = m, size = k)"}
    data = {"columns": {"y": [0, 1, 2, 2, 3, 4, 6, 1]}}
    lower = run("profiles", data, **request).intervals[1].lower
    mark = marker("intervals[k]", "profiles", request, data=data)
    assert [mark([lower, upper]).score for upper in ("Inf", None, 1e6)] == [1, 1, 0.5]


def test_what_lm_prints_passes():
    x, y = np.arange(8.0), np.array([1.2, 1.9, 3.4, 3.1, 5.6, 5.2, 7.7, 7.1])
    lm, data, request = (
        sm.OLS(y, sm.add_constant(x)).fit(),
        {"columns": {"x": list(x), "y": list(y)}},
        {"model": "y ~ x"},
    )
    se = marker("coefficients[x].se", "fits", request, data=data)
    assert [se(rounded(lm.bse[1] * factor)).score for factor in (1, np.sqrt(6 / 8), 0.93, 1.07)] == [1, 1, 0, 0]
    assert marker("coefficients[sigma].estimate", "fits", request, data=data)(np.sqrt(lm.scale)).score == 1
    for path, analysis in [("coefficients[x]", "fits"), ("intervals[x]", "profiles")]:
        assert marker(path, analysis, request, data=data)(lm.conf_int()[1].tolist()).score == 1
    assert (
        marker("extent[x]", "regions", request | {"parameters": ["(Intercept)", "x"]}, data=data)(
            lm.conf_int()[1].tolist()
        ).score
        == 0
    )


def test_the_gamma_aic_that_glm_prints_passes():
    y = np.array([0.1, 0.2, 0.4, 0.9, 2.5, 6.0, 14.0, 0.05])
    scale = -2 * np.sum(np.log(y / y.mean())) / len(y)
    in_r = -2 * stats.gamma.logpdf(y, 1 / scale, scale=y.mean() * scale).sum() + 4
    request, data = {"model": {"formula": "y ~ 1", "family": "gamma"}}, {"columns": {"y": y.tolist()}}
    assert abs(run("fits", data, **request).aic - in_r) > 0.2
    assert marker("aic", "fits", request, data=data)(in_r).score == 1


def test_another_bootstrap_passes_and_a_wrong_limit_does_not():
    request, data = {"model": "y ~ dpois(rate)"}, {"columns": {"y": [3, 9, 4, 7, 12, 5, 8, 6] * 4}}
    mark = marker("intervals[rate].percentile_upper", "bootstraps", request, data=data)
    rng = np.random.default_rng(1)
    assert {mark(np.quantile(rng.poisson(216, 1000) / 32, 0.975)).score for _ in range(30)} == {1}
    assert mark(6.75 + np.sqrt(6.75 / 32)).score == 0


def test_lambda_min_is_told_from_lambda_1se():
    terms = " + ".join(name for name in example("creepers") if name != "creepers")
    request = {
        "model": {"formula": f"creepers ~ {terms}", "family": "poisson"},
        "folds": [n % 5 + 1 for n in range(50)],
    }
    result = run("regularizations", "creepers", **request)
    mark = marker("lambda_1se", "regularizations", request, data="creepers")
    assert (mark(rounded(result.lambda_1se)).score, mark(rounded(result.lambda_min)).slips) == (1, ["other_lambda"])
    kept = marker("coefficients[*].at_1se", "regularizations", request, data="creepers", kind="terms")
    assert kept([row.name for row in result.coefficients if row.at_1se]).score == 1
    assert kept([row.name for row in result.coefficients if row.at_min]).slips == ["other_lambda"]


def test_other_random_folds_pass():
    request = {"models": [{"name": "m", "formula": "creepers ~ big_trees"}], "folds": 5}
    mark = marker("table[m].elpd", "cross-validations", request, data="stations")
    runs = [run("cross-validations", "stations", **request, seed=seed).table[0].elpd for seed in range(100, 110)]
    assert [mark(elpd).score for elpd in [*runs, 1.5 * runs[0]]] == [1] * 10 + [0]


def test_an_instructors_tolerance_replaces_the_default():
    assert [marker("aic", tolerance={"absolute": 0.5})(answer).score for answer in (2278.4, 2280)] == [1, 0]
    assert [marker("aic", tolerance={"digits": 5})(answer).score for answer in (2278.0, 2280)] == [1, 0]
    assert marker("aic", tolerance={"relative": 0.1})(2400).score == 1
    assert "lenient_question" in [notice.code for notice in runner(question("q", "aic")).key().warnings]
    assert not runner(question("q", "aic", tolerance={"digits": 6})).key().warnings


def test_terms_are_a_set_and_any_minimal_adjustment_will_do():
    terms = marker(
        "coefficients[*].name",
        "fits",
        {"model": {"formula": "creepers ~ big_trees * insects", "family": "poisson"}},
        data="stations",
    )
    assert [terms(a).score for a in ("insects:big_trees + insects + big_trees", ["insects"], "none")] == pytest.approx(
        [1, 1 / 3, 0], abs=1e-6
    )
    assert terms("creepers ~ insects * big_trees").score == 1
    adjust = marker("adjustment_sets", "dags", {"dag": "x -> y; x <- a -> b -> y", "exposure": "x", "outcome": "y"})
    assert [adjust(answer).score for answer in (["a"], "b", "a, b", [])] == [1, 1, 0.5, 0]


def test_a_table_is_marked_by_cell_in_any_order():
    asked = (
        "table",
        "comparisons",
        {"models": [MODELS[0], {"name": "poisson", "formula": "cones ~ dpois(a * dbh^b)"}]},
    )
    mark = marker(*asked, columns=["k", "aic"])
    assert mark([{"name": "poisson", "k": 2, "AIC": 6327.66}, {"name": "no_wave", "k": 3, "aic": 2278}]).score == 1
    partly = {"no_wave": [3, 2278.03], "poisson": {"k": 3}}
    assert (mark(partly).score, mark(partly).slips) == (0.5, ["miscounted_k"])
    assert marker(*asked, columns=["k", "aic"], partial_credit=False)(partly).score == 0


@pytest.mark.parametrize(
    ("answer", "remark"),
    [
        ("cones ~ dnbinom(mu = exp(c + d * log(dbh)), size = 1 / phi)", "Correct"),
        ("cones ~ dnbinom(size = k, prob = k / (k + a * dbh^b))", "Correct"),
        ({"formula": "cones ~ log(dbh)", "family": "negbin"}, "Correct"),
        ("cones ~ dnbinom(mu = mu, size = k)\nmu <- a * dbh^b\n0 < b < 5", "Correct"),
        ("> m <- MASS::glm.nb(cones ~ log(dbh),\n+   data = fir)", "Correct"),
        ({"formula": "cones ~ dbh", "family": "negbin"}, "another likelihood"),
        ("cones ~ dnbinom(mu = a * dbh^2.319, size = k)", "fewer parameters"),
        ({"formula": "cones ~ log(dbh) + wave", "family": "negbin"}, "more parameters"),
        ({"formula": "cones ~ log(dbh)", "family": "zipoisson"}, "its distribution"),
        ("cones ~ dbh", "not of the same observations"),
        ("cone ~ dbh", "cannot be fitted"),
    ],
)
def test_a_model_is_graded_as_a_likelihood(answer, remark):
    found = marker("model")(answer)
    assert remark in found.feedback and found.score == (remark == "Correct")
    assert "dnbinom" not in found.feedback


def test_a_transformed_response_can_be_the_same_likelihood():
    mark = marker("model", "fits", {"model": "dbh ~ dlnorm(m, s)"})
    assert [mark(answer).score for answer in ("log(dbh) ~ 1", "dbh ~ 1", "sqrt(dbh) ~ 1")] == [1, 0, 0]


@pytest.mark.parametrize(
    ("mean", "remark"),
    [(" + ".join(f"sin(b{n % 9} * dbh * {n})" for n in range(1, 41)), "more parameters"), ("2 + a * dbh * 0", "fewer")],
)
def test_a_model_with_another_number_of_parameters_is_marked_without_a_search(mean, remark, monkeypatch):
    mark = marker("model", "fits", {"model": {"formula": "cones ~ log(dbh)", "family": "negbin"}})
    monkeypatch.delattr(maximise, "explore")
    assert remark in mark(f"cones ~ dnbinom(mu = exp({mean}), size = k)").feedback


def test_a_model_that_is_slow_to_fit_is_marked_within_its_budget():
    mark = marker("model", "fits", {"model": "cones ~ dbh"})
    sines = " + ".join(f"sin({n} * b * dbh)" for n in range(1, 161))
    found = mark(f"cones ~ dnorm(a + {sines}, s)")
    assert (found.score, "far harder to fit" in found.feedback) == (0, True)


def test_spare_parameters_are_seen_to_be_so_on_many_rows():
    rng = np.random.default_rng(0)
    x = rng.uniform(4, 17, 50_000)
    data = {"columns": {"x": x.tolist(), "y": rng.poisson(0.3 * x**2).tolist()}}
    mark = marker("model", "fits", {"model": {"formula": "y ~ log(x)", "family": "poisson"}}, data=data)
    assert mark("y ~ dpois(a * c * (x / d)^b)").score == 1


def test_unlike_models_that_meet_at_a_boundary_are_not_the_same():
    data = {"columns": {"y": [2, 3, 3, 4, 2, 3, 4, 3]}}
    mark = marker("model", "fits", {"model": "y ~ dnbinom(mu = m, size = k)"}, data=data)
    assert mark({"formula": "y ~ 1", "family": "negbin"}).score == 1
    assert mark({"formula": "y ~ 1", "family": "zipoisson"}).score == 0


def test_every_broken_question_is_named():
    questions = [
        question("typo", "aci"),
        question("fine", "aic"),
        question("null", "r_lm_sigma"),
        question("row", "coefficients[z].se"),
    ]
    with pytest.raises(Refusal) as caught:
        runner(*questions).key()
    problem = caught.value.problem
    assert (problem.code, problem.field) == ("broken_question", "questions[0].answer")
    assert [line.split()[0] for line in problem.detail.splitlines()[1:]] == ["`typo`", "`null`", "`row`"]


@pytest.mark.parametrize("personal", [{"method": "resample", "strata": "wave"}, {"method": "simulate", "model": FIR}])
def test_a_students_data_is_their_own_and_repeats(personal):
    def cones(student, seed=1):
        table = runner(question("q", "aic"), personal=personal, seed=seed).personalised(student)[0].table
        assert np.array_equal(table.columns["wave"].values, TREES["wave"] == "w")
        assert table.columns["cones"].values.mean() == pytest.approx(TREES["cones"].mean(), rel=0.35)
        return tuple(table.columns["cones"].values)

    assert cones("student-1") == cones("student-1")
    assert len({cones("student-1"), cones("student-2"), cones("student-1", 2), tuple(TREES["cones"])}) == 4


def test_a_model_of_the_failures_is_the_same_likelihood():
    mark = marker("model", "fits", {"model": {"formula": "wave ~ dbh", "family": "binomial"}})
    answers = [{"formula": "wave == 'n' ~ dbh", "family": "binomial", "link": link} for link in ("logit", "probit")]
    assert [mark(answer).score for answer in answers] == [1, 0]


def test_a_path_can_name_a_column_that_needs_backquotes():
    data = {"columns": {"y": [1, 3, 2, 6], "water temp": [1, 2, 3, 4]}}
    for name in ("`water temp`", "water temp"):
        assert (
            marker(f"coefficients[{name}].estimate", "fits", {"model": "y ~ `water temp`"}, data=data)(1.4).score == 1
        )


def test_a_model_can_use_the_names_that_read_csv_gives_columns():
    data = {"columns": {"2019 snails": [1, 4, 2, 9, 7, 12], "Algae (%)": [1, 2, 3, 4, 5, 6]}}
    mark = marker("model", "fits", {"model": "glm(`2019 snails` ~ `Algae (%)`, family = poisson)"}, data=data)
    assert mark("glm(X2019.snails ~ Algae...., family = poisson, data = d)").status == "correct"
    assert mark("X2019.snails ~ dpois(exp(a + b * Algae....))").status == "correct"
    assert mark("X2019.snails ~ Algae....").feedback.endswith("Check its distribution.")
