"""Tests of terms, against R's car and lmerTest, and against comparisons of the models written out."""

import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run, warned
from kinds import DATA, KINDS
from r_effects import COLUMNS, IN_R, STUDY, figures


def terms(model, data=STUDY, **more):
    return by_name(run("terms", data, model=model, **more).terms)


def compared(reduced, full, data=STUDY, **more):
    found = run("comparisons", data, models=[{"name": "0", "formula": reduced}, {"name": "1", "formula": full}], **more)
    return found.tests[0], by_name(found.table)["0"].aic - by_name(found.table)["1"].aic


@pytest.mark.parametrize("in_r", IN_R["terms"], ids=lambda case: case["model"])
def test_they_are_cars_type_two_tests(in_r):
    found = terms(in_r["model"])
    assert list(found) == in_r["names"]
    expected = np.array([in_r["df"], in_r["statistic"], in_r["p"]]).T
    assert figures(found.values(), "df", "statistic", "p_value") == pytest.approx(expected, rel=1e-5)
    for name, change in dict(in_r["aic"]).items():
        assert found[name].delta_aic == pytest.approx(change, abs=1e-5)
    assert {row.method for row in found.values()} == {"f" if in_r["model"][0] == "l" or not in_r["aic"] else "chisq"}


@pytest.mark.parametrize("in_r", IN_R["mixed"], ids=lambda case: case["model"])
def test_a_linear_mixed_model_gets_lmertests_figures(in_r):
    found, fit = terms(in_r["model"]), run("fits", STUDY, model=in_r["model"])
    expected = np.array([in_r["df"], in_r["statistic"], in_r["residual_df"]]).T
    assert figures(map(found.get, in_r["names"]), "df", "statistic", "residual_df") == pytest.approx(expected, rel=2e-3)
    for name, deviance in in_r["random"].items():
        assert (found[name].statistic, found[name].method) == (pytest.approx(deviance, abs=1e-4), "boundary")
    rows = [row for row in fit.coefficients if row.status == "estimated"][: len(in_r["coefficients"])]
    assert figures(rows, "estimate", "se", "df", "statistic") == pytest.approx(
        np.array(in_r["coefficients"])[:, :4], 2e-3
    )
    assert rows[1].p_value == pytest.approx(in_r["coefficients"][1][4], rel=2e-3)


def test_a_balanced_split_plot_gets_its_exact_f_tests():
    rng, (block, a, b) = np.random.default_rng(3), np.indices((4, 3, 2))
    y = rng.normal(0, 3, (4, 1, 1)) + rng.normal(0, 2, (4, 3, 1)) + rng.normal(a + b, 1)

    def squares(*axes):
        """Of the effect that crosses these axes."""
        part = y.mean(axis=tuple({0, 1, 2} - {*axes}), keepdims=True)
        for axis in axes:
            part = part - part.mean(axis=axis, keepdims=True)
        return np.sum(np.broadcast_to(part, y.shape) ** 2)

    whole, split = squares(0, 1) / 6, (squares(0, 2) + squares(0, 1, 2)) / 9
    exact = np.array([[2, squares(1) / 2 / whole, 6], [1, squares(2) / split, 9], [2, squares(1, 2) / 2 / split, 9]])
    data = columns(y=y.ravel(), block=block.ravel(), a=np.char.add("a", a.ravel().astype(str)), b=b.ravel() == 1)
    found = run("terms", data, model="y ~ a * b + (1 | block/a)")
    assert figures(found.terms[:3], "df", "statistic", "residual_df") == pytest.approx(exact, rel=1e-3)
    assert [row.p_value for row in found.terms[:3]] == pytest.approx(stats.f.sf(*exact.T[[1, 0, 2]]), rel=2e-3)
    assert (found.reml, warned(found), [row.name for row in found.terms[3:]]) == (
        True,
        {"few_groups"},
        ["(1 | block)", "(1 | a:block)"],
    )
    assert "small_sample" in warned(run("terms", data, model="lmer(y ~ a * b + (1 | block/a), REML = FALSE)"))


def test_a_mixed_models_aic_and_asymptotic_tests_are_by_maximum_likelihood():
    test, change = compared("y ~ b + (1 | site)", "y ~ a + b + (1 | site)")
    for model in ("y ~ a + b + (1 | site)", "lmer(y ~ a + b + (1 | site))"):
        assert terms(model)["a"].delta_aic == pytest.approx(change, abs=1e-5)
        row = terms(model, inference="asymptotic")["a"]
        assert (row.method, row.p_value) == ("chisq", pytest.approx(test.p_value, rel=1e-4))


def test_random_terms_are_tested_on_their_boundaries():
    model = "glmer(hits/size ~ x + {}, family = binomial, weights = size)".format
    found = terms(model("(x | site)"))
    assert list(found) == ["x", "(1 | site)", "x in (x | site)"]
    pairs = {"(1 | site)": ("x", "(1 | site)"), "x in (x | site)": ("(1 | site)", "(x | site)")}
    for name, (reduced, full) in pairs.items():
        test, change = compared(model(reduced), model(full))
        assert (found[name].df, found[name].method) == (test.df, "boundary")
        assert [found[name].p_value, found[name].delta_aic] == pytest.approx([test.p_value, change], rel=2e-3)


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_likelihood_gives_the_test_of_its_two_models(name):
    kind = KINDS[name]
    test, change = compared(kind.model("1"), kind.model("x"), DATA)
    row = terms(kind.model(), DATA)[kind.slope.removeprefix("fen.")]
    assert [row.df, row.statistic, row.delta_aic] == pytest.approx([test.df, test.deviance, change], abs=1e-4)


def test_the_terms_of_a_curves_submodels_get_f_tests():
    curve = "y ~ dnorm(p * x^q, s); p ~ {}; q ~ {}".format
    found = terms(curve("a + b", "b"))
    assert list(found) == ["p.a", "p.b", "q.b"]
    test, _ = compared(curve("a + b", "1"), curve("a + b", "b"))
    assert [found["q.b"].statistic, found["q.b"].residual_df] == pytest.approx([test.statistic, test.residual_df], 1e-5)


def test_a_dispersions_terms_get_likelihood_ratios():
    found = terms("y ~ a + (1 | site); sigma ~ b")
    assert {name: row.method for name, row in found.items()} == {"a": "f", "sigma.b": "chisq", "(1 | site)": "boundary"}
    assert found["sigma.b"].statistic == pytest.approx(
        compared("y ~ a + (1 | site)", "y ~ a + (1 | site); sigma ~ b")[0].deviance, abs=1e-4
    )


def test_every_test_has_the_same_rows():
    gaps = columns(y=COLUMNS["y"], a=COLUMNS["a"], x=np.where(np.arange(110) < 20, np.nan, COLUMNS["x"]))
    whole = columns(**{name: COLUMNS[name][20:] for name in "yax"})
    assert terms("y ~ a + x", gaps)["x"].statistic == pytest.approx(terms("y ~ a + x", whole)["x"].statistic)


@pytest.mark.parametrize("model", ["y ~ {}", "y ~ {} + (1 | site)", "glm(count ~ {}, negbin)"])
def test_coding_and_centring_change_no_test(model):
    plain = figures(terms(model.format("a * x + b")).values(), "df", "statistic", "delta_aic")
    recoded = terms(model.format('relevel(a, "a3") * I(x - 1000) + b'))
    assert figures(recoded.values(), "df", "statistic", "delta_aic") == pytest.approx(plain, rel=1e-4, abs=1e-5)


def test_a_term_that_the_others_account_for_has_no_test():
    found = run("terms", STUDY, model="y ~ region + site")
    assert (found.terms[0].df, found.terms[0].p_value, found.terms[1].df) == (0, None, 11)
    assert {"aliased_columns", "test_unavailable"} <= warned(found)


def test_bounds_and_fixed_values_are_respected():
    plain = terms("glm(count ~ x + sex, negbin)")["sex"]
    assert terms("glm(count ~ x + sex, negbin); sex >= 0")["sex"].p_value == pytest.approx(plain.p_value / 2, rel=1e-4)
    assert terms("glm(count ~ x + sex, negbin); -9 < sex < 9")["sex"].p_value == pytest.approx(plain.p_value, rel=1e-4)
    assert terms("glm(count ~ x + sex, negbin); sex >= 0.01")["sex"].p_value is None
    assert list(terms("y ~ x + sex; x <- 0.2")) == ["sex"]


def test_without_an_intercept_the_last_term_is_tested_against_nothing():
    y, x = COLUMNS["y"], COLUMNS["x"]
    residual = np.sum((y - x * (x @ y) / (x @ x)) ** 2)
    for model in ("y ~ 0 + x", "y ~ dnorm(m, s); m ~ 0 + x"):
        (row,) = terms(model).values()
        assert row.statistic == pytest.approx((y @ y - residual) / (residual / 109))


def test_the_bootstrap_agrees_with_an_exact_test_and_repeats_with_its_seed():
    asked = {"model": "y ~ sex + c + x", "test_method": "bootstrap", "replicates": 1999, "seed": 4}
    found, exact = run("terms", STUDY, **asked), terms(asked["model"])
    assert [row.p_value for row in found.terms] == pytest.approx([row.p_value for row in exact.values()], abs=0.03)
    assert ({row.method for row in found.terms}, found.seed, found) == ({"bootstrap"}, 4, run("terms", STUDY, **asked))


def test_lenient_tests_are_marked():
    found = run("terms", STUDY, model="glm(count ~ a + x, poisson)")
    assert "overdispersion" in warned(found) and all(row.lenient for row in found.terms)
    few = columns(y=[1.0, 1.6, 2.9, 3.1, 6.0, 7.5], x=np.arange(6) % 5)
    assert run("terms", few, model="glm(y ~ I(x > 1.5 | y > 7), Gamma)").terms[0].lenient


def test_many_terms_are_tested_up_to_a_limit():
    rng = np.random.default_rng(0)
    wide = {f"x{at}": rng.normal(size=300) for at in range(201)}
    data = columns(y=rng.normal(size=300), **dict(list(wide.items())[:80]))
    slopes = run("fits", data, model="y ~ .").coefficients[1:-1]
    assert [row.statistic for row in terms("y ~ .", data).values()] == pytest.approx(
        [row.statistic**2 for row in slopes], abs=1e-7
    )
    assert refusal("terms", columns(y=rng.normal(size=300), **wide), model="y ~ .").code == "limit_exceeded"
    assert refusal("terms", STUDY, model="y ~ dnorm(p * x^q, s)").code == "invalid_model"


def test_a_diagram_says_which_terms_are_effects():
    dag = "a -> x -> y; a -> y; y -> sex; u [latent]; u -> b; u -> y"

    def effects(formula, **more):
        return {name: row.effect for name, row in terms(formula, causal={"dag": dag, **more}).items()}

    assert effects("y ~ a * x + b") == {"a": "direct", "x": "total", "b": None, "a:x": "direct"}
    assert effects("y ~ a * x", exposure="x")["a:x"] == "total"
    assert effects("y ~ a + x", effect="direct") == {"a": "direct", "x": "direct"}
    assert effects("y ~ x") == {"x": None}
    assert effects("y ~ a + sex") == {"a": None, "sex": None}
    found = run("terms", STUDY, model="y ~ a", causal={"dag": dag, "exposure": "x"}, subset="sex == 1")
    assert found.causal.adjustment_sets == [["a"]] and "selection_bias" in warned(found)


def test_a_test_that_does_not_adjust_for_the_confounder_shows_no_effect():
    causal = {"dag": "a -> x -> y; a -> y"}
    found = [terms(model, causal=causal)["x"].effect for model in ("y ~ x + a", "y ~ x + x:a", "y ~ x; sigma ~ a")]
    assert found == ["total", None, None]


def test_a_term_without_which_there_is_no_model_has_no_test():
    found = run("terms", STUDY, model="glm(y ~ 0 + a, Gamma)")
    assert found.terms[0].p_value is None and "test_unavailable" in warned(found)
