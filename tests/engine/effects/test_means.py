"""Marginal means and contrasts, against R's emmeans, closed forms and predictions."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, refusal, run, warned
from kinds import DATA, KINDS
from r_effects import COLUMNS, IN_R, STUDY, figures


def means(model, of, data=STUDY, **more):
    return run("means", data, model=model, of=of, **more)


def as_array(rows):
    return np.array([[np.nan if cell in ("Inf", None) else cell for cell in row] for row in rows], float)


@pytest.mark.parametrize("in_r", IN_R["means"], ids=lambda case: " ".join(map(str, case["request"].values())))
def test_they_are_those_of_emmeans(in_r):
    found, rough = run("means", STUDY, **in_r["request"]), in_r["request"]["model"].startswith(("lmer", "multinom"))
    close = {"rel": 2e-3 if rough else 2e-5, "abs": 1e-4 if rough else 1e-6, "nan_ok": True}
    assert figures(found.means, "estimate", "se", "df", "lower", "upper") == pytest.approx(
        as_array(in_r["means"]), **close
    )
    contrasts, limits = as_array(in_r["contrasts"]), as_array(in_r["limits"])
    assert figures(found.contrasts, "estimate", "se", "df", "statistic") == pytest.approx(contrasts[:, :4], **close)
    # R's multivariate t is a Monte Carlo integral, and its `qtukey` has four digits.
    close |= {"abs": 3e-3 if found.adjustment == "dunnett" else 3e-4}
    assert figures(found.contrasts, "p_value", "lower", "upper") == pytest.approx(
        np.c_[contrasts[:, 4], limits], **close
    )


def test_rows_are_named_for_their_levels():
    found = means("y ~ a * b + x", "a", by="b")
    assert [row.name for row in (*found.means[2:4], found.contrasts[3])] == ["a3 | b1", "a1 | b2", "a1 - a2 | b2"]
    assert (found.means[3].at, found.held) == ({"a": "a1", "b": "b2"}, {"x": pytest.approx(COLUMNS["x"].mean())})
    assert found.means == means("y ~ a * b + x", "~ a | b").means
    assert means("y ~ factor(area)", "factor(area)", control=3).contrasts[0].name == "1 - 3"
    assert [row.name for row in means("y ~ a", "a", at={"a": ["A3", "a1"]}).contrasts] == ["a3 - a1"]


def test_a_log_or_a_logit_gives_ratios():
    counts, odds = means("glm(count ~ b, negbin)", "b"), means("glm(cbind(hits, size - hits) ~ b, binomial)", "b")
    first, second = (COLUMNS["b"] == level for level in ("b1", "b2"))
    hits, misses, y = COLUMNS["hits"], COLUMNS["size"] - COLUMNS["hits"], COLUMNS["y"]
    assert counts.contrasts[0].ratio == pytest.approx(COLUMNS["count"][first].mean() / COLUMNS["count"][second].mean())
    assert odds.contrasts[0].ratio == pytest.approx(
        (hits @ first) / (misses @ first) / (hits @ second) * (misses @ second)
    )
    (logged,) = means("log(y) ~ b", "b").contrasts
    assert [logged.ratio, logged.ratio_upper] == pytest.approx(
        [stats.gmean(y[first]) / stats.gmean(y[second]), np.exp(logged.upper)]
    )
    assert (counts.ratios_of, odds.ratios_of, means("y ~ b", "b").contrasts[0].ratio) == ("means", "odds", None)


@pytest.mark.parametrize(
    ("glm", "written"),
    [
        ("glm(count ~ a + b + log(x), negbin)", "count ~ dnbinom(mu = p * x^q, size = k); log(p) ~ a + b"),
        ("glm(cbind(hits, size - hits) ~ a + b, binomial)", "hits ~ dbinom(size, plogis(eta)); eta ~ a + b"),
        ("y ~ a + b + x + (1 | site)", "y ~ dnorm(p + q * x, s); p ~ a + b + (1 | site)"),
    ],
)
def test_a_written_out_model_has_the_means_of_its_glm(glm, written):
    ours, theirs = (means(model, "a") for model in (written, glm))
    for rows in ("means", "contrasts"):
        found, wanted = (figures(getattr(each, rows), "estimate", "lower", "upper", "df") for each in (ours, theirs))
        assert found == pytest.approx(wanted, rel=1e-4, nan_ok=True)


def test_a_parameter_has_means_of_its_own():
    model = "y ~ dnorm(steep * x / (1 + x / half), s); steep <- top / half; log(top) ~ b; half ~ sex"
    rows, found = by_name(run("fits", STUDY, model=model).coefficients), means(model, "b", parameter="top")
    start, step = rows["top.(Intercept)"], rows["top.bb2"]
    assert [row.estimate for row in found.means] == pytest.approx(np.exp(start.estimate + np.array([0, step.estimate])))
    assert [found.contrasts[0].se, found.contrasts[0].p_value] == pytest.approx([step.se, step.p_value])
    assert (found.held, found.averaged_over) == ({}, [])
    halves = rows["half.(Intercept)"].estimate + np.array([0, rows["half.sex"].estimate])
    steep = means(model, "b", parameter="steep").means[0].estimate
    assert steep == pytest.approx(np.mean(np.exp(start.estimate) / halves))


def test_a_familys_own_parameters_have_means():
    model = "glm(count ~ a, zipoisson); zprob ~ b"
    data = columns(count=COLUMNS["count"] * (np.arange(110) % 4 > 0), a=COLUMNS["a"], b=COLUMNS["b"])
    rows = by_name(run("fits", data, model=model).coefficients)
    zeros = special.expit(rows["zprob.(Intercept)"].estimate + np.array([0, rows["zprob.bb2"].estimate]))
    assert [row.estimate for row in means(model, "b", data, parameter="zprob").means] == pytest.approx(zeros)
    counts, overall = (means(model, "a", data, **more).means[0].estimate for more in ({"parameter": "lambda"}, {}))
    assert [counts, overall] == pytest.approx(
        np.exp(rows["(Intercept)"].estimate) * np.array([1, stats.gmean(1 - zeros)])
    )


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_likelihood_has_the_means_that_it_predicts(name):
    model, at = KINDS[name].model(), {"x": [-0.5, 0.5], "visit": [0.2] * 2}
    given = at if "visit" in model else {"x": at["x"]}
    found = means(model, "x", DATA, at=given, **{"parameter": "2"} if name == "ordinal" else {})
    predicted = run("predictions", DATA, model=model, at={"columns": at}).predictions
    wanted = figures(predicted, "mean", "se")
    if chances := [figures(row.probabilities, "probability", "se") for row in predicted if row.probabilities]:
        wanted = np.array(chances)[:, 1] if name == "ordinal" else np.concatenate(np.swapaxes(chances, 0, 1))
    assert figures(found.means, "estimate", "se") == pytest.approx(wanted, rel=1e-5)
    assert min(row.p_value for row in found.contrasts) < 0.7


def test_a_curves_slopes_are_its_derivatives():
    model = "y ~ dnorm(p * x^q, s); p ~ b"
    start, step, power, _ = (row.estimate for row in run("fits", STUDY, model=model).coefficients)
    found = means(model, "b", slope="x", by="x", at={"x": [1, 4]})
    wanted = np.outer(power * np.array([1, 4]) ** (power - 1), [start, start + step]).ravel()
    assert [row.estimate for row in found.means] == pytest.approx(wanted, rel=1e-6)
    (overall,), slope = (
        run("means", STUDY, model="y ~ a + x", slope="x").means,
        run("fits", STUDY, model="y ~ a + x").coefficients[3],
    )
    assert [overall.estimate, overall.p_value] == pytest.approx([slope.estimate, slope.p_value], rel=1e-6)


def test_empty_cells_and_hidden_interactions_are_warned_of():
    assert warned(means("y ~ a * gap", "gap")) == {"aliased_columns", "not_estimable", "interaction_averaged"}
    assert means("y ~ a * gap", "gap", at={"a": ["a1", "a2"]}).means[3].estimate is not None
    assert warned(means("y ~ a * x", "a")) == {"interaction_averaged"}
    assert warned(means("y ~ a * x + b * x", "a", slope="x")) == {"interaction_averaged"}
    assert warned(means("y ~ a * x", "a", slope="x")) == warned(means("y ~ a * b + c * x", "a", by="b")) == set()
    assert warned(means("y ~ region + site", "region")) == {"aliased_columns", "nested_factors"}
    assert warned(means("y ~ a + x", "a", at={"x": 9})) == {"extrapolation"}
    curve = means("y ~ dnorm(m * x^q, s); m ~ a * gap", "gap")
    assert [row.estimate is None for row in curve.means] == [False, False, False, True]


def test_a_group_of_zeros_has_a_mean_of_zero_and_no_contrasts():
    data = columns(y=[0, 0, 0, 0, 3, 9, 1, 2, 12, 4, 20, 9], g=np.repeat(["a", "b", "c"], 4), h=["u", "v"] * 6)
    found = means("glm(y ~ g + h, poisson)", "g", data)
    assert (found.means[0].estimate, found.means[0].upper) == (pytest.approx(0, abs=1e-7), None)
    assert [row.estimate for row in found.contrasts] == [None, None, pytest.approx(np.log(15 / 45))]
    assert found.contrasts[2].p_value == pytest.approx(
        2 * stats.norm.cdf(np.log(1 / 3) / np.sqrt(1 / 15 + 1 / 45)), 1e-4
    )
    assert means("glm(y ~ g + h, poisson)", "h", data).contrasts[0].ratio == pytest.approx(36 / 24)


def test_an_interval_on_an_inverse_link_does_not_cross_its_pole():
    data = columns(y=[0.1, 9.0, 0.02, 5.0, 0.3, 30.0], g=["a", "a", "b", "b", "b", "c"])
    rows = means("glm(y ~ g, Gamma)", "g", data, level=0.99).means
    assert all(0 < row.lower < row.estimate for row in rows) and rows[2].upper is None


def test_frequencies_are_repeated_rows():
    repeated = columns(**{name: np.repeat(COLUMNS[name], COLUMNS["area"]) for name in "yax"})
    counted = means("y ~ a + x; options(frequencies = area)", "a").means
    assert figures(counted, "estimate", "upper") == pytest.approx(
        figures(means("y ~ a + x", "a", repeated).means, "estimate", "upper")
    )


def test_many_factors_need_no_grid_of_all_their_combinations():
    rng = np.random.default_rng(1)
    data = columns(y=rng.normal(9, 1, 400), **{f"f{at}": rng.choice(list("abcde"), 400) for at in range(20)})
    estimates = [row.estimate for row in run("fits", data, model="y ~ .").coefficients]
    assert means("y ~ .", "f0", data).means[0].estimate == pytest.approx(estimates[0] + sum(estimates[5:-1]) / 5)
    assert refusal("means", data, model="y ~ dnorm(m^2, s); m ~ .", of="f0").code == "limit_exceeded"
    assert refusal("means", data, model="y ~ .", of=["f0", "f1", "f2", "f3"]).field == "contrasts"


@pytest.mark.parametrize(
    ("asked", "code", "field"),
    [
        ({"of": "A"}, "unknown_column", "of"),
        ({"of": "c"}, "unknown_column", "of"),
        ({"of": "site"}, "unknown_column", "of"),
        ({"of": "b"}, "unknown_column", "of"),
        ({"of": "a )"}, "unknown_column", "of"),
        ({"of": "x"}, "invalid_request", "at"),
        ({"of": "a", "by": "a"}, "invalid_request", "by"),
        ({"of": "a", "slope": "a"}, "invalid_request", "slope"),
        ({"of": "a", "control": "a9"}, "unknown_level", "control"),
        ({"of": "a", "at": {"a": "a9"}}, "unknown_level", "at.a"),
        ({"of": "a", "at": {"x": "two"}}, "invalid_values", "at.x"),
        ({"of": "a", "at": {"x": -1}}, "invalid_values", "at"),
        ({"of": "a", "at": {"z": 1}}, "unknown_column", "at"),
        ({"of": "a", "parameter": "sigm"}, "unknown_parameter", "parameter"),
    ],
)
def test_bad_questions_are_refused(asked, code, field):
    problem = refusal("means", STUDY, model="y ~ a + log(x) + (1 | site); sigma ~ b", **asked)
    assert (problem.code, problem.field) == (code, field)


@pytest.mark.parametrize(
    ("model", "more"),
    [
        ("glm(y ~ a + x, lognormal)", {"of": "a"}),
        ("y ~ a + x", {"of": "x", "at": {"x": [1, 2, 4]}}),
    ],
)
def test_slopes_that_the_model_makes_equal_do_not_differ_by_rounding(model, more):
    found = run("means", STUDY, model=model, slope="x", **more)
    assert {(row.estimate, row.p_value) for row in found.contrasts} == {(0, None)}
    assert "test_unavailable" in warned(found)


def test_a_slope_is_right_over_seven_orders_of_magnitude_and_missing_at_a_jump():
    area, at = np.geomspace(0.01, 1e5, 60), np.array([0.02, 0.5, 1, 1e4])
    data = columns(area=area, y=2 * np.log(area) + np.random.default_rng(0).normal(size=60))
    power = np.polyfit(np.log(area), data["columns"]["y"], 1)[0]
    found = means("y ~ log(area)", "area", data, slope="area", at={"area": at.tolist()})
    assert [row.estimate for row in found.means] == pytest.approx(power / at, rel=1e-6)
    stepped = means("y ~ area + I(area > 3)", "area", data, slope="area", at={"area": [3, 4]})
    assert [row.estimate is None for row in stepped.means] == [True, False]


def test_a_number_with_one_row_for_each_value_is_not_a_nested_factor():
    data = columns(**COLUMNS, day=np.arange(len(COLUMNS["y"])), twice=2 * COLUMNS["x"])
    model = "y ~ x + twice + b * day"
    on, off = (means(model, "b", data, by="day", at={"day": [10 + shift, 50]}) for shift in (0, 1e-9))
    assert figures(on.means, "estimate", "se") == pytest.approx(figures(off.means, "estimate", "se"))
    assert len(on.means) == 4 and "nested_factors" not in warned(on)
