"""Ordinal and multinomial models, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel

from analysing import by_name, columns, refusal, run, warned
from kinds import COLUMNS, DATA

X = np.c_[COLUMNS["x"], COLUMNS["visit"]]
AT = {"columns": {"x": [0.3], "visit": [-0.2]}}


@pytest.mark.parametrize(
    ("link", "latent"), [("logit", "logistic"), ("probit", "norm"), ("cloglog", "gumbel_l"), ("cauchit", "cauchy")]
)
def test_ordinal(link, latent):
    from scipy import stats

    model = OrderedModel(COLUMNS["rating"], X, distr=getattr(stats, latent))
    theirs = model.fit(method="bfgs", gtol=1e-8, disp=False)
    text = f"clm(ordered(rating) ~ x + visit, link = '{link}')"
    fit = run("fits", DATA, model=text)
    assert [row.name for row in fit.coefficients] == ["x", "visit", "1|2", "2|3", "3|4"]
    assert fit.loglik == pytest.approx(theirs.llf, abs=1e-6)
    expected = [*theirs.params[:2], *model.transform_threshold_params(theirs.params)[1:-1]]
    assert [row.estimate for row in fit.coefficients] == pytest.approx(expected, abs=1e-4)
    assert [row.se for row in fit.coefficients[:3]] == pytest.approx(theirs.bse[:3], rel=1e-3)
    (row,) = run("predictions", DATA, model=text, at=AT).predictions
    assert [each.probability for each in row.probabilities] == pytest.approx(theirs.predict([[0.3, -0.2]])[0], abs=1e-5)
    assert row.mean is None


def test_multinomial():
    theirs = sm.MNLogit(np.unique(COLUMNS["habitat"], return_inverse=True)[1], sm.add_constant(X)).fit(disp=False)
    fit = run("fits", DATA, model="multinom(habitat ~ x + visit)")
    assert [row.name for row in fit.coefficients][:4] == ["fen.(Intercept)", "fen.x", "fen.visit", "heath.(Intercept)"]
    assert fit.loglik == pytest.approx(theirs.llf)
    assert [row.estimate for row in fit.coefficients] == pytest.approx(theirs.params.T.ravel(), rel=1e-6)
    assert [row.se for row in fit.coefficients] == pytest.approx(theirs.bse.T.ravel(), rel=1e-6)
    subsets = run("subsets", DATA, model="multinom(habitat ~ x + visit)")
    assert {row.name for row in subsets.importance} == {"x", "visit"}


def test_two_levels_are_a_logistic_regression():
    binomial, *others = (
        run("predictions", DATA, model=f"glm(seen ~ x, family = {family})", at=AT).predictions[0]
        for family in ("binomial", "ordinal", "multinomial")
    )
    for row in (each.probabilities[1] for each in others):
        assert (row.probability, row.se, row.lower) == pytest.approx(
            (binomial.mean, binomial.se, binomial.lower), rel=1e-6
        )


def test_the_order_of_text_levels_is_the_users_or_is_warned_of():
    words = np.array(["none", "low", "some", "high"])[COLUMNS["rating"] - 1]
    data, expected = columns(x=COLUMNS["x"], y=words), run("fits", DATA, model="clm(rating ~ x)")
    assert "level_order" in warned(run("fits", data, model="clm(y ~ x)"))
    for fit in (
        run("fits", data, model="polr(factor(y, levels = c('none', 'low', 'some', 'high'), ordered = TRUE) ~ x)"),
        run("fits", data | {"levels": {"y": ["none", "low", "some", "high"]}}, model="clm(y ~ x)"),
    ):
        assert (
            not fit.warnings
            and fit.loglik == pytest.approx(expected.loglik)
            and "low|some" in by_name(fit.coefficients)
        )


def test_thresholds_that_vary_stay_in_order_and_contain_proportional_odds():
    free = "clm(rating ~ x); `1|2` ~ visit"
    (test,) = run("comparisons", DATA, models=["clm(rating ~ x)", free]).tests
    assert (test.method, test.df) == ("chisq", 1)


@pytest.mark.parametrize("family", ["ordinal", "multinomial"])
def test_separation_and_levels_that_no_row_holds(family):
    data = columns(y=list("aaabbbccabcc"), g=list("uuuuuuwwuuuu"))
    fit = run("fits", data, model={"formula": "y ~ g", "family": family})
    assert fit.status == "limit" and fit.loglik == pytest.approx(8 * np.log(0.4) + 2 * np.log(0.2), abs=1e-5)
    assert (
        refusal("fits", data, model={"formula": "y ~ 1", "family": family}, subset="y == 'a'").code
        == "response_outside_support"
    )
