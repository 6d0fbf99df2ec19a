"""Each analysis of a mixed model, against dense normal theory or a grid."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, refusal, run

from .studies import (
    DATA,
    DESIGN,
    EACH,
    GRID,
    GROUPS,
    LOG_MASS,
    ROWS,
    SD,
    VALUES,
    G,
    H,
    X,
    Y,
    by_group,
    estimates,
    generalised_least_squares,
    greatest,
    poisson,
    poisson_rows,
    shared,
    slopes_covariance,
)

LINEAR, COUNTS, HALF_CUTOFF = "y ~ x + (1 | g)", poisson("x + (1 | g)"), stats.chi2.ppf(0.95, 1) / 2


def intercepts_covariance(sigma, sd):
    return sigma**2 * np.eye(ROWS) + sd**2 * shared(G)


@pytest.mark.parametrize(
    ("reduced", "full", "method", "mixture"),
    [
        ("x", "x + (1 | g)", "boundary", (0, 1)),
        ("x + (1 | g)", "x + (x || g)", "boundary", (0, 1)),
        ("x + (1 | g)", "x + (x | g)", "boundary", (1, 2)),
        ("x + (1 | g)", "x + (1 | h) + (1 | g)", "boundary", (0, 1)),
        ("x + (x || g)", "x + (x | g)", "chisq", (1, 1)),
        ("x + (1 | g)", "x + z + (1 | g)", "chisq", (1, 1)),
    ],
)
def test_nesting_is_worked_out_with_its_null_distribution(reduced, full, method, mixture):
    (test,) = run("comparisons", DATA, models=[f"y ~ {full}", f"y ~ {reduced}"]).tests
    assert (test.reduced, test.method) == (f"y ~ {reduced}", method)
    assert test.p_value == pytest.approx(sum(stats.chi2.sf(test.deviance, df) for df in mixture if df) / 2)


def test_several_variances_take_the_bootstrap_and_other_groups_no_test():
    (test,) = run("comparisons", DATA, models=["z ~ x", "z ~ x + (1 | g) + (1 | h)"], replicates=199, seed=1).tests
    independent = 0.25 * (test.deviance == 0) + stats.chi2.sf(test.deviance, [1, 2]) @ [0.5, 0.25]
    assert test.method == "bootstrap" and test.p_value == pytest.approx(independent, abs=0.2)
    assert not run("comparisons", DATA, models=["y ~ x + (1 | h)", "y ~ x + z + (1 | g)"]).tests


def test_compared_models_share_one_approximation():
    table = run("comparisons", DATA, models=[COUNTS, poisson("x + (1 | g) + (1 | h)")]).table
    alone = run("fits", DATA, model=COUNTS, integration="laplace")
    assert by_name(table)[COUNTS["formula"]].loglik == pytest.approx(alone.loglik, abs=1e-6)


def test_reml_compares_only_the_same_fixed_effects():
    first, *others = ({"formula": f"y ~ {terms}", "reml": True} for terms in ("x + (1 | g)", "x", "z + (1 | g)"))
    assert run("comparisons", DATA, models=[first, others[0]]).tests[0].method == "boundary"
    for other in (others[1], "y ~ x + (x | g)"):
        assert refusal("comparisons", DATA, models=[first, other]).code == "incomparable_models"


def test_profile_limits_of_sds_and_a_correlation_lie_at_the_cutoff():
    y = Y + X * np.resize([1, -1, 0.3], GROUPS)[G]
    result = run("profiles", columns(y=y, x=X, g=G), model="y ~ x + (x | g)")
    spreads = result.intervals[2:]
    for at, interval in enumerate(spreads):
        for limit in (interval.lower, interval.upper):

            def held(others, at=at, limit=limit):
                sigma, *rest = np.insert(others, at, limit)
                return generalised_least_squares(sigma**2 * np.eye(ROWS) + slopes_covariance(*rest), y)[0]

            best = greatest(held, np.delete([each.estimate for each in spreads], at))
            assert result.loglik - best == pytest.approx(HALF_CUTOFF, abs=1e-3)


@pytest.mark.parametrize("terms", ["x", "x + z"])
def test_where_an_sd_can_be_zero_its_correlations_can_be_anything(terms):
    rng, x = np.random.default_rng(4), np.resize([8, 10, 12, 14], ROWS)
    y = rng.normal(0, 0.2, GROUPS)[G] * (x - 5) + rng.normal(size=GROUPS)[G] + rng.normal(size=ROWS)
    data, model, name = columns(**VALUES | {"y": y, "x": x}), f"y ~ x + ({terms} | g)", "cor_x.(Intercept)|g"
    intervals = by_name(run("profiles", data, model=model, parameters=[SD, name]).intervals)
    assert (intervals[SD].lower, intervals[name].lower, intervals[name].upper) == (0, -1, 1)
    held, none = (
        run("fits", data, model={"formula": model, "parameters": {key: {"fixed": value}}})
        for key, value in ((name, -0.99), (SD, 0))
    )
    assert held.loglik > none.loglik - 1e-6


def test_the_profile_of_repeatability():
    result = run("profiles", DATA, model=LINEAR, derived={"r": f"`{SD}`^2 / (`{SD}`^2 + sigma^2)"})
    interval = by_name(result.intervals)["r"]
    for share in (interval.lower, interval.upper):
        shape = intercepts_covariance((1 - share) ** 0.5, share**0.5)
        best = greatest(lambda log, shape=shape: generalised_least_squares(np.exp(log) * shape)[0], [0.0])
        assert result.loglik - best == pytest.approx(HALF_CUTOFF, abs=1e-3)


def test_a_profile_by_quadrature():
    result = run("profiles", DATA, model=COUNTS, parameters=[SD])
    for sd in (result.intervals[0].lower, result.intervals[0].upper):
        best = greatest(lambda beta, sd=sd: by_group(poisson_rows([*beta, sd])).sum(), [0.5, 0.5])
        assert result.loglik - best == pytest.approx(HALF_CUTOFF, abs=2e-3)


def test_a_regions_outline_lies_at_the_cutoff():
    result = run("regions", DATA, model=LINEAR, parameters=["sigma", SD], grid=11)
    drops = [result.loglik - generalised_least_squares(intercepts_covariance(*at))[0] for at in result.outline[::7]]
    assert drops == pytest.approx([stats.chi2.ppf(0.95, 2) / 2] * len(drops), abs=0.01)


def test_the_bootstrap_draws_new_groups():
    drawn, fit = run("bootstraps", DATA, model=LINEAR, replicates=400, seed=1), run("fits", DATA, model=LINEAR)
    assert drawn.intervals[0].se == pytest.approx(fit.coefficients[0].se, rel=0.12)


def test_checks_pass_the_true_model_and_fail_one_without_its_groups():
    count = np.random.default_rng(2).poisson(np.exp(1 + np.linspace(-1.5, 1.5, GROUPS)[G]))
    right, wrong = (
        run("diagnostics", columns(count=count, g=G), model=poisson(terms), replicates=199, seed=1)
        for terms in ("1 + (1 | g)", "1")
    )
    assert min(check.p_value for check in wrong.checks) <= 0.01 < min(check.p_value for check in right.checks)


def test_predictions_for_a_fitted_a_typical_and_an_average_group():
    fit, at = run("fits", DATA, model=COUNTS), {"columns": {"x": [1, 1, 1], "g": [4, None, 99]}}
    a, b, sd = estimates(fit)
    average, typical = (run("predictions", DATA, model=COUNTS, at=at, group=way) for way in ("average", "typical"))
    own, unnamed, new = average.predictions
    assert own.mean == pytest.approx(np.exp(a + b + fit.random_effects[0].effects[4]), rel=1e-5)
    assert unnamed.mean == new.mean == pytest.approx(np.exp(a + b + sd**2 / 2), rel=1e-5) and average.warnings
    assert typical.predictions[1].mean == pytest.approx(np.exp(a + b), rel=1e-5)
    spread = np.hypot(sd, np.sqrt(np.sum(np.array(fit.vcov)[:2, :2])))
    assert np.log([new.group_lower, new.group_upper]) == pytest.approx(
        stats.norm.interval(0.95, a + b, spread), abs=0.04
    )
    slopes = np.array([1, 1, sd]) * new.mean
    assert new.se == pytest.approx(np.sqrt(slopes @ fit.vcov @ slopes), rel=1e-3)
    chances = np.exp(LOG_MASS) @ stats.poisson.cdf(np.arange(99), np.exp(a + b + spread * GRID[:, None]))
    assert new.prediction_upper == pytest.approx(np.searchsorted(chances, 0.975), abs=1)


def test_a_fitted_groups_error_is_hendersons():
    _, _, sigma, sd = estimates(run("fits", DATA, model=LINEAR))
    (found,) = run("predictions", DATA, model=LINEAR, at={"columns": {"x": [2], "g": [3]}}).predictions
    both, wanted = np.c_[DESIGN, np.eye(GROUPS)[G]], np.r_[1, 2, np.eye(GROUPS)[3]]
    vcov = np.linalg.inv(both.T @ both / sigma**2 + np.diag([0, 0] + [sd**-2] * GROUPS))
    assert found.mean == pytest.approx(wanted @ vcov @ both.T @ Y / sigma**2, abs=1e-5)
    assert found.se == pytest.approx(np.sqrt(wanted @ vcov @ wanted), rel=0.02)


def test_subsets_keep_the_random_terms():
    table = run("subsets", DATA, model=poisson("x + z + (1 | g)")).table
    alone = [run("fits", DATA, model=poisson(" + ".join([*row.terms, "(1 | g)"]))) for row in table]
    assert len(table) == 4
    assert [(row.k, row.loglik) for row in table] == [(fit.k, pytest.approx(fit.loglik, abs=2e-4)) for fit in alone]


def trained_on(rows, model):
    return estimates(run("fits", columns(**{name: column[rows] for name, column in VALUES.items()}), model=model))


def test_a_held_out_row_is_predicted_from_the_rest_of_its_groups():
    model, folds = "y ~ x + (1 | g) + (1 | h)", np.arange(ROWS) % 4
    result = run("cross-validations", columns(**VALUES, fold=folds), models=[model], folds="fold")
    held = folds == 0
    a, b, sigma, sd_g, sd_h = trained_on(~held, model)
    covariance, residuals = intercepts_covariance(sigma, sd_g) + sd_h**2 * shared(H), Y - a - b * X
    weights = np.linalg.solve(covariance[~held][:, ~held], covariance[~held][:, held])
    variances = (covariance[held][:, held] - covariance[held][:, ~held] @ weights).diagonal()
    expected = stats.norm.logpdf(residuals[held], residuals[~held] @ weights, np.sqrt(variances))
    assert np.array(result.table[0].pointwise)[held] == pytest.approx(expected, abs=1e-4)
    assert result.new_groups == {"g": 0, "h": 0}


def test_a_held_out_group_is_new():
    result = run("cross-validations", DATA, models=[COUNTS], groups="g", folds=GROUPS, seed=1)
    expected = by_group(poisson_rows(trained_on(G != 0, COUNTS)))[0]
    assert sum(result.table[0].pointwise[:EACH]) == pytest.approx(expected, abs=2e-3)
    assert result.new_groups == {"g": 1} and "new" in result.question


def test_folds_of_a_binary_response():
    model = {"formula": "I(y > 0.5) ~ x + (1 | g)", "family": "binomial"}
    (row,) = run("cross-validations", DATA, models=[model], folds=3, seed=1).table
    assert not row.failed_folds and row.elpd > ROWS * np.log(0.5)


def test_a_validation_row_is_integrated_over_what_is_known_of_its_group():
    rows = poisson_rows(estimates(run("fits", DATA, model=COUNTS)))
    new = columns(count=VALUES["count"][[0, 0]], x=X[[0, 0]], g=[0, 99])
    given = special.log_softmax(LOG_MASS + rows[:, :EACH].sum(axis=1))
    found = run("cross-validations", DATA, models=[COUNTS], validation=new).table[0].pointwise
    assert found == pytest.approx([special.logsumexp(prior + rows[:, 0]) for prior in (given, LOG_MASS)], abs=1e-3)


@pytest.mark.parametrize(("extend", "groups"), [([], GROUPS), (["g"], 3 * GROUPS)])
def test_a_larger_simulated_study_has_more_rows_or_more_groups(extend, groups):
    truth = {"formula": "y ~ 1 + (1 | g)", "parameters": {"sigma": {"fixed": 1}, SD: {"fixed": 2}}}
    result = run(
        "simulations", DATA, truth=truth, models=["y ~ 1 + (1 | g)"], n=3 * ROWS, extend=extend, replicates=400, seed=1
    )
    assert result.models[0].coefficients[0].variance == pytest.approx(4 / groups + 1 / (3 * ROWS), rel=0.2)


def test_a_diagram_counts_a_grouping_as_adjusted_for():
    causal = {"dag": "g -> x -> y <- g; x -> h <- y", "exposure": "x", "outcome": "y"}
    table = run("comparisons", DATA, models=["y ~ x", LINEAR, "y ~ x + (1 | g) + (1 | h)"], causal=causal).table
    assert [row.name for row in table if row.eligible] == [LINEAR]


def test_a_penalty_spares_the_variances_and_a_path_is_refused():
    fit = run("fits", DATA, model=LINEAR, penalty={"price": 1e4})
    assert np.delete(estimates(fit), 1) == pytest.approx(
        estimates(run("fits", DATA, model="y ~ 1 + (1 | g)")), abs=1e-4
    )
    assert "random" in refusal("regularizations", DATA, model="y ~ x + z + (1 | g)").detail


@pytest.mark.parametrize("among", [0, 1])
@pytest.mark.parametrize(("treated", "lenient"), [(G // 2 % 2, True), (np.arange(ROWS) % 2, False)])
def test_a_test_between_few_groups_is_warned_of_however_little_they_differ(treated, lenient, among):
    scatter = Y - Y.reshape(GROUPS, EACH).mean(axis=1)[G]
    y = scatter + (0.5 + among) * treated + among * np.array([0.4, -0.3, 0, 0.5, -0.6, 0])[G // 2]
    data = columns(y=y, g=G // 2, h=H, treated=treated)
    result = run("comparisons", data, models=["y ~ (1 | h) + (1 | g)", "y ~ treated + (1 | h) + (1 | g)"])
    assert ["6 groups of `g`" in each.message for each in result.warnings if each.code == "small_sample"] == [
        True
    ] * lenient


@pytest.mark.parametrize("analysis", ["fits", "profiles"])
def test_an_interval_that_rests_on_few_groups_says_how_often_it_covers(analysis):
    data = columns(y=Y, x=X, g=G // 2, treated=G // 2 % 2)
    (notice,) = run(analysis, data, model="y ~ treated + x + (1 | g)").warnings
    exact = stats.f.cdf(4 * np.expm1(2 * HALF_CUTOFF / 6), 1, 4)
    assert f"{exact:.0%}" in notice.message and "`treated`" in notice.message and "`x`" not in notice.message
    assert not run(analysis, data, model="y ~ x + (1 | g)").warnings
