"""The deviance explained, and a mixed model's R²."""

import numpy as np
import pytest

from analysing import by_name, columns, run
from r_effects import COLUMNS, IN_R, STUDY


@pytest.mark.parametrize("model", IN_R["explained"])
def test_the_deviance_explained_is_that_of_r(model):
    assert run("fits", STUDY, model=model).deviance_explained == pytest.approx(IN_R["explained"][model], rel=1e-5)


def test_a_curve_explains_its_share_of_the_sum_of_squares():
    fit, (x, y) = run("fits", STUDY, model="y ~ dnorm(p * x^q, s)"), (COLUMNS["x"], COLUMNS["y"])
    p, q, _ = (row.estimate for row in fit.coefficients)
    assert fit.deviance_explained == pytest.approx(1 - np.mean((y - p * x**q) ** 2) / y.var())


def test_a_lognormal_is_explained_on_the_log_scale():
    lognormal, logged = (run("fits", STUDY, model=model) for model in ("glm(y ~ x, lognormal)", "log(y) ~ x"))
    assert lognormal.deviance_explained == pytest.approx(logged.deviance_explained)


@pytest.mark.parametrize("model", ["clm(rank ~ {})", "multinom(kind ~ {})"])
def test_categories_get_mcfaddens_share(model):
    fit, null = (run("fits", STUDY, model=model.format(terms)) for terms in ("a + x", "1"))
    assert fit.deviance_explained == pytest.approx(1 - fit.loglik / null.loglik)


@pytest.mark.parametrize("family", ["gaussian", "poisson", "negbin", "tweedie", "geometric"])
def test_a_constant_explains_nothing(family):
    assert run("fits", STUDY, model=f"glm(count ~ 1, {family})").deviance_explained == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("model", IN_R["r_squared"])
def test_a_mixed_models_r_squared_is_mumins(model):
    fit = run("fits", STUDY, model=model, integration="laplace")
    assert [fit.r2_marginal, fit.r2_conditional] == pytest.approx(IN_R["r_squared"][model], abs=3e-4)
    assert fit.deviance_explained is None


def test_counts_get_the_lognormal_variance_and_an_effect_of_each_row_is_residual():
    data = {"columns": STUDY["columns"] | {"row": list(range(len(COLUMNS["x"])))}}
    fit = run("fits", data, model="glmer(count ~ x + offset(log(area)) + (1 | site) + (1 | row), family = poisson)")
    _, slope, site, row = (each.estimate for each in fit.coefficients)
    fixed = np.var(slope * COLUMNS["x"], ddof=1)
    total = fixed + site**2 + row**2 + np.log1p(1 / COLUMNS["count"].mean())
    assert [fit.r2_marginal, fit.r2_conditional] == pytest.approx([fixed / total, (fixed + site**2) / total], rel=0.01)


def test_a_mixed_curve_is_explained_as_the_line_that_it_equals():
    line, curve = (
        run("fits", STUDY, model=model)
        for model in ("y ~ x + (1 | site)", "y ~ dnorm(p + exp(q) * x, s); p ~ (1 | site)")
    )
    assert by_name(curve.coefficients)["q"].status == "estimated"
    assert [curve.r2_marginal, curve.r2_conditional] == pytest.approx([line.r2_marginal, line.r2_conditional], rel=1e-4)


@pytest.mark.parametrize("family", ["weibull", "gamma", "lognormal"])
def test_a_constant_explains_nothing_of_an_amount(family):
    assert run("fits", STUDY, model=f"glm(y ~ 1, {family})").deviance_explained == pytest.approx(0, abs=1e-8)


def test_there_is_no_figure_where_the_scatter_follows_the_mean_or_an_effect_is_infinite():
    assert run("fits", STUDY, model="glm(count ~ a, nbinom1)").deviance_explained is None
    data = columns(**COLUMNS | {"count": COLUMNS["count"] * (COLUMNS["a"] != "a1")})
    assert run("fits", data, model="glm(count ~ a + (1 | site), poisson)").r2_marginal is None
