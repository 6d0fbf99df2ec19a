"""Linear mixed models against the multivariate normal that they imply, and the closed forms of balanced designs."""

import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run, warned

from .studies import (
    DATA,
    DESIGN,
    EACH,
    GROUPS,
    ROWS,
    SD,
    VALUES,
    G,
    H,
    W,
    X,
    Y,
    estimates,
    generalised_least_squares,
    greatest,
    shared,
    slopes_covariance,
)

COVARIANCES = {
    "(1 | g)": lambda s: s[0] ** 2 * shared(G),
    "(0 + x | g)": lambda s: slopes_covariance(0, s[0], 0),
    "(x || g)": lambda s: slopes_covariance(*s, 0),
    "(x | g)": lambda s: slopes_covariance(*s),
    "(1 | g:h)": lambda s: s[0] ** 2 * shared(G) * shared(H),
    "(1 | g) + (1 | h)": lambda s: s[0] ** 2 * shared(G) + s[1] ** 2 * shared(H),
    "(x | g) + (1 | h)": lambda s: slopes_covariance(*s[:3]) + s[3] ** 2 * shared(H),
    "(1 | h) + (1 | g:h)": lambda s: shared(H) * (s[0] ** 2 + s[1] ** 2 * shared(G)),
}


@pytest.mark.parametrize(("reml", "precisions"), [(False, None), (True, None), (True, "w")])
@pytest.mark.parametrize("terms", COVARIANCES)
def test_a_fit_is_the_maximum_of_the_dense_likelihood(terms, reml, precisions):
    fit = run("fits", DATA, model={"formula": f"y ~ x + {terms}", "reml": reml, "precisions": precisions})

    def dense(spreads):
        scatter = spreads[0] ** 2 * np.eye(ROWS) / (W if precisions else 1)
        return generalised_least_squares(scatter + COVARIANCES[terms](spreads[1:]), reml=reml)

    loglik, beta, vcov = dense(estimates(fit)[2:])
    assert (fit.integration, fit.converged, fit.k) == ("exact", True, len(fit.coefficients))
    assert fit.loglik == pytest.approx(loglik, abs=1e-7)
    assert greatest(lambda spreads: dense(spreads)[0], estimates(fit)[2:]) < fit.loglik + 1e-6
    assert estimates(fit)[:2] == pytest.approx(beta, abs=1e-5)
    assert [row.se for row in fit.coefficients[:2]] == pytest.approx(np.sqrt(vcov.diagonal()), rel=1e-3)


def test_reml_gives_the_analysis_of_variance_of_a_balanced_design():
    fit, table = run("fits", DATA, model={"formula": "y ~ (1 | g)", "reml": True}), Y.reshape(GROUPS, EACH)
    within, between = table.var(axis=1, ddof=1).mean(), EACH * table.mean(axis=1).var(ddof=1)
    assert estimates(fit) == pytest.approx([Y.mean(), within**0.5, ((between - within) / EACH) ** 0.5], rel=1e-5)
    (effects,), shrinkage = fit.random_effects, 1 - within / between
    assert fit.groups == {"g": GROUPS} and effects.levels == [str(group) for group in range(GROUPS)]
    assert effects.effects == pytest.approx(shrinkage * (table.mean(axis=1) - Y.mean()), abs=1e-5)
    assert effects.sds == pytest.approx([np.sqrt(shrinkage * within / EACH)] * GROUPS, rel=1e-4)


@pytest.mark.parametrize("link", ["identity", "log"])
def test_a_scatter_that_differs_among_rows_keeps_the_integral_exact(link):
    model = {"formula": "y ~ x + (1 | g)", "reml": True, "parameters": {"sigma": {"formula": "~ w", "link": link}}}
    fit = run("fits", DATA, model=model)
    *_, a, b, sd = estimates(fit)
    sigma = np.exp(a + b * W) if link == "log" else a + b * W
    dense = generalised_least_squares(np.diag(sigma**2) + sd**2 * shared(G), reml=True)[0]
    assert fit.integration == "exact" and fit.loglik == pytest.approx(dense, abs=1e-7)


def test_reml_with_no_random_term_is_on_the_same_scale():
    fit = run("fits", DATA, model={"formula": "y ~ x", "reml": True})
    variance = np.linalg.lstsq(DESIGN, Y)[1][0] / (ROWS - 2)
    assert estimates(fit)[2] == pytest.approx(variance**0.5, rel=1e-5)
    assert fit.loglik == pytest.approx(generalised_least_squares(variance * np.eye(ROWS), reml=True)[0], abs=1e-7)


@pytest.mark.parametrize(
    "model", [{"formula": "y ~ x + (x | g)"}, {"formula": "count ~ x + (x | g)", "family": "poisson"}]
)
@pytest.mark.parametrize(("shift", "unit"), [(2000, 1), (0, 1e-6), (-3e8, 1e4)])
def test_the_origin_and_unit_of_a_column_do_not_matter(model, shift, unit):
    plain, moved = (run("fits", data, model=model) for data in (DATA, columns(**VALUES | {"x": shift + unit * X})))
    assert (moved.status, moved.k, warned(moved)) == (plain.status, plain.k, warned(plain))
    assert moved.loglik == pytest.approx(plain.loglik, abs=1e-4)
    for name in ("x", "sd_x|g"):
        ours, theirs = by_name(moved.coefficients)[name], by_name(plain.coefficients)[name]
        assert (unit * ours.estimate, unit * ours.se) == pytest.approx((theirs.estimate, theirs.se), rel=5e-3)


def test_the_order_of_rows_and_the_spelling_of_groups_do_not_matter():
    order = np.random.default_rng(0).permutation(ROWS)
    values = {name: column[order] for name, column in VALUES.items()} | {"g": [f"site {99 - g}" for g in G[order]]}
    fits = [run("fits", data, model="y ~ x + (x | g) + (1 | h)") for data in (DATA, columns(**values))]
    assert estimates(fits[1]) == pytest.approx(estimates(fits[0]), abs=1e-5)


def test_a_slash_nests_groups_whose_labels_repeat():
    nested = run("fits", columns(**VALUES | {"plot": G % 2}), model="y ~ x + (1 | block/plot)")
    assert nested.groups == {"block": 6, "plot:block": 12}
    assert nested.loglik == pytest.approx(run("fits", DATA, model="y ~ x + (1 | block) + (1 | g)").loglik, abs=1e-7)


def test_a_row_with_no_group_is_left_out_and_a_dot_skips_groups():
    fit = run("fits", columns(y=Y, x=X, g=np.where(np.arange(ROWS) < 3, np.nan, G)), model="y ~ . + (1 | g)")
    assert fit.n == ROWS - 3 and list(by_name(fit.coefficients)) == ["(Intercept)", "x", "sigma", SD]


def test_an_sd_of_zero_is_an_optimum_that_keeps_its_aic():
    y = Y - Y.reshape(GROUPS, EACH).mean(axis=1)[G]
    fit = run("fits", columns(y=y, g=G), model="y ~ 1 + (1 | g)")
    assert fit.converged and by_name(fit.coefficients)[SD].estimate == 0 and warned(fit) == {"estimate_on_bound"}
    assert fit.aic == pytest.approx(6 - 2 * stats.norm.logpdf(y, 0, y.std()).sum())


@pytest.mark.parametrize("sign", [1, -1])
def test_a_correlation_of_one_is_an_optimum_that_keeps_its_aic(sign):
    x, rng = np.tile([-1.0, 1, 1, -1], ROWS // 4), np.random.default_rng(1)
    scatter = np.tile([1, 1, -1, -1], ROWS // 4) * rng.normal(size=ROWS // 4).repeat(4)
    y = rng.normal(size=GROUPS)[G] * (2 + sign * x) + scatter
    fit = run("fits", columns(y=y, x=x, g=G), model="y ~ x + (x | g)")
    assert fit.converged and estimates(fit)[-1] == sign and "estimate_on_bound" in warned(fit)
    assert fit.aic == pytest.approx(12 - 2 * fit.loglik)


def test_a_held_correlation_of_zero_is_the_double_bar():
    held = {"formula": "y ~ x + (x | g)", "parameters": {"cor_x.(Intercept)|g": {"fixed": 0}}}
    first, second = (run("fits", DATA, model=model) for model in (held, "y ~ x + (x || g)"))
    assert (first.k, first.loglik) == (second.k, pytest.approx(second.loglik, abs=1e-7))


def test_one_row_in_each_group_cannot_be_told_from_the_scatter():
    fit, plain = (run("fits", columns(y=Y, x=X, g=range(ROWS)), model=f"y ~ x{more}") for more in (" + (1 | g)", ""))
    assert "not_identifiable" in warned(fit) and (fit.k, fit.loglik) == (plain.k, pytest.approx(plain.loglik))


def test_few_groups_are_named():
    fit = run("fits", columns(y=Y, year=G // 4), model="y ~ 1 + (1 | year)")
    assert "`year`" in next(notice.message for notice in fit.warnings if notice.code == "few_groups")


def test_reml_is_only_for_linear_normal_models():
    problem = refusal("fits", DATA, model={"formula": "count ~ x + (1 | g)", "family": "poisson", "reml": True})
    assert problem.status == 422 and "REML" in problem.detail


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize(("terms", "lost"), [("f | g", 2), ("0 + f | g", 1)])
def test_a_slope_on_what_is_constant_in_each_group_has_a_ridge(family, terms, lost):
    data = columns(**VALUES, f=np.where(G % 2, "a", "b"))
    fit, same = (
        run("fits", data, model={"formula": f"count ~ f + ({t})", "family": family}) for t in (terms, "0 + f || g")
    )
    assert (fit.status, fit.k, fit.loglik) == ("optimum", same.k, pytest.approx(same.loglik, abs=2e-4))
    assert [row.status for row in fit.coefficients[-3:]] == ["estimated"] * (3 - lost) + ["not_identifiable"] * lost
    ours, theirs = fit.coefficients[-3], same.coefficients[-2]
    assert (ours.estimate, ours.se) == pytest.approx((theirs.estimate, theirs.se), rel=2e-3)


@pytest.mark.parametrize("seed", range(12))
def test_two_rows_in_each_group_cannot_tell_slopes_from_the_scatter(seed):
    rng, g, x = np.random.default_rng(seed), np.arange(20).repeat(2), np.tile([0, 1], 20)
    y = rng.normal(x + 2 * rng.normal(size=20)[g])
    fit, pairs = run("fits", columns(y=y, x=x, g=g), model="y ~ x + (x | g)"), y.reshape(-1, 2)
    saturated = stats.multivariate_normal.logpdf(pairs, pairs.mean(axis=0), np.cov(pairs.T, ddof=0)).sum()
    assert (fit.k, fit.loglik) == (5, pytest.approx(saturated, abs=1e-6)) and "not_identifiable" in warned(fit)


def test_an_sd_that_is_fixed_at_zero_takes_its_correlation_with_it():
    held = {"formula": "y ~ x + (x | g)", "parameters": {"sd_x|g": {"fixed": 0}}}
    first, second = (run("fits", DATA, model=model) for model in (held, "y ~ x + (1 | g)"))
    assert (first.k, first.loglik) == (second.k, pytest.approx(second.loglik, abs=1e-7))


def test_scatter_too_small_for_the_arithmetic_gives_no_standard_errors():
    y = X + np.cos(G) + X * np.sin(3 * G) + 1e-7 * VALUES["z"]
    assert not run("fits", columns(y=y, x=X, g=G), model="y ~ x + (x | g)").converged


def test_a_factor_of_three_levels_that_no_group_shares_counts_three_variances():
    assert run("fits", columns(y=Y, g=G, f=G % 3), model="y ~ (factor(f) | g)").k == 5
