"""Answers as they are pasted or typed, and those that cannot be read."""

import pytest

from courses.school import FIR, MODELS, question
from courses.test_marking import examiner, marker
from wilks_schemas.problems import Refusal

POISSON = {"name": "poisson", "formula": "cones ~ dpois(a * dbh^b)"}
TWO = {"models": [MODELS[0], POISSON]}
LINE = {"model": "dbh ~ wave"}


def refused(mark, answer):
    with pytest.raises(Refusal) as caught:
        mark(answer)
    return caught.value.problem


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("aic", "[1] 2278.03"),
        ("aic", "> AIC(m)\n[1] 2278.03\n"),
        ("aic", "## [1] 2278.03"),
        ("aic", "AIC: 2278"),
        ("aic", "     Theta:  1.503 \n AIC: 2278\n\nNumber of Fisher Scoring iterations: 1"),
        ("loglik", "'log Lik.' −1136.015 (df=3)"),
        ("coefficients[b].estimate", ["       a        b        k ", "0.303600 2.319000 1.502900 "]),
        ("coefficients[b].p_value", "< 2.2e-16 ***"),
        ("coefficients[b].p_value", "p-value: <2e-16"),
    ],
)
def test_a_number_is_read_as_r_prints_it(path, answer):
    assert marker(path)(answer).score == 1


def test_a_bound_is_right_only_for_a_value_below_it():
    mark = marker("coefficients[a].p_value")
    assert mark("< 2.2e-16").score == 0
    assert "Give the figure" in refused(mark, "< 0.05").hint


@pytest.mark.parametrize(
    "answer", ["[1] 2278.03 2282.02", "2278,03", "about 2278", "   df  AIC\nm1  3 2278\nm2  2 6328"]
)
def test_what_is_not_one_number_is_refused(answer):
    assert refused(marker("aic"), answer).field == "answers.q"


@pytest.mark.parametrize(
    "answer",
    [
        "   df      AIC\nm1  2 6327.659\nm2  3 2278.031",
        "name,k,aic\npoisson,2,6327.66\nno_wave,3,2278.03",
        "no_wave 3 2278.03\npoisson, 2, 6327.66",
        [{"df": 3, "AIC": 2278.03, "_row": "m1"}, {"df": 2, "AIC": 6327.66, "_row": "m0"}],
    ],
)
def test_a_table_of_models_may_have_rs_names(answer):
    assert marker("table", "comparisons", TWO, columns=["k", "aic"])(answer).score == 1


def test_rows_under_the_keys_own_names_are_not_rearranged_and_guesses_do_not_pay():
    mark = marker("table[*].aic", "comparisons", TWO)
    assert mark({"poisson": 2278.03, "no_wave": 6327.66}).score == 0
    assert mark({"m1": 1, "m2": 2, "m3": 2278.03, "m4": 6327.66}).score == 0


@pytest.mark.parametrize(
    "answer",
    [
        [{"name": "no_wave", "k": 3, "aci": 2278.03}],
        "   df      BIC\nm1  2 6334.6\nm2  3 2288.5",
        "no_wave 3 2278,03",
        "no_wave 2278.03",
    ],
)
def test_a_mistyped_or_missing_column_is_refused(answer):
    assert refused(marker("table", "comparisons", TWO, columns=["k", "aic"]), answer).field == "answers.q"


def test_rows_named_by_formula_match_in_any_order_of_terms():
    models = ["creepers ~ big_trees + insects", "creepers ~ big_trees * insects"]
    key = examiner(question("q", "table[*].aic", "comparisons", {"models": models}), data="stations").key()
    additive, crossed = (key.keys[0].cells[name]["aic"].value for name in models)
    mark = marker("table[*].aic", "comparisons", {"models": models}, data="stations")
    assert mark({"creepers~insects+big_trees": additive, "insects * big_trees": crossed}).score == 1
    assert mark({"creepers~insects+big_trees": crossed, "insects * big_trees": additive}).score == 0


def test_sigma_is_marked_only_if_it_is_listed():
    def rows(request=LINE, **options):
        return list(examiner(question("q", "coefficients[*].estimate", "fits", request, **options)).key().keys[0].cells)

    assert rows() == rows({"model": {"formula": "cones ~ wave", "family": "negbin"}}) == ["(Intercept)", "wavew"]
    assert (rows({"model": "dbh ~ dnorm(m, s)"}), rows({"model": FIR})) == (["m"], ["a", "b", "k"])
    assert rows(rows=["wavew", "sigma"]) == ["wavew", "sigma"]
    assert marker("coefficients[*].name", "fits", LINE)('[1] "(Intercept)" "wavew"').score == 1


def test_students_are_told_each_reference_level_and_no_more():
    def told(model):
        return examiner(question("q", "model", "fits", {"model": model})).key().questions[0].reference_levels

    assert told("dbh ~ wave") == told("dbh ~ 1") == {"wave": "n"}
    assert told('dbh ~ relevel(wave, ref = "w")') == {"wave": "w"}
