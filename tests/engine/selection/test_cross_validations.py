import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from analysing import by_name, columns, refusal, run, warned


def poisson(formula):
    return {"name": formula, "formula": formula, "family": "poisson"}


def test_leave_one_out_matches_its_closed_form(rng):
    y = rng.normal(size=30)
    rest = [np.delete(y, at) for at in range(30)]
    exact = np.array(
        [stats.norm.logpdf(value, others.mean(), others.std()) for value, others in zip(y, rest, strict=True)]
    )
    result = run("cross-validations", columns(y=y), models=["y ~ 1", "y ~ dnorm(0, 1)"], folds="loo")
    fitted, known = by_name(result.table)["y ~ 1"], stats.norm.logpdf(y)
    assert fitted.pointwise == pytest.approx(exact) and fitted.se_elpd == pytest.approx(np.sqrt(30) * exact.std(ddof=1))
    assert result.table[1].elpd_diff == pytest.approx(-abs((exact - known).sum()))
    assert result.table[1].se_diff == pytest.approx(np.sqrt(30) * (exact - known).std(ddof=1))


def test_a_linear_model_by_hat_values_equals_its_refits_even_at_a_far_row(rng):
    x, w = np.r_[rng.normal(size=19), 300], rng.uniform(0.5, 2, 20)
    y, exact = x + rng.normal(size=20), []
    for row, rest in enumerate(~np.eye(20, dtype=bool)):
        fit = sm.WLS(y[rest], sm.add_constant(x[rest]), w[rest]).fit()
        exact.append(stats.norm.logpdf(y[row], fit.params @ [1, x[row]], np.sqrt(fit.ssr / 19 / w[row])))
    model = {"formula": "y ~ x", "precisions": "w"}
    result = run("cross-validations", columns(x=x, y=y, w=w), models=[model], folds="loo")
    assert result.table[0].pointwise == pytest.approx(exact, rel=1e-6)


def test_drawn_folds_are_even_repeatable_and_match_statsmodels(rng):
    x = rng.normal(size=43)
    y = rng.poisson(np.exp(x))
    models = [poisson("y ~ x"), "y ~ dpois(exp(a + b * x + 0 * sin(b)))"]
    result = run("cross-validations", columns(x=x, y=y), models=models, folds=4)
    assert run("cross-validations", columns(x=x, y=y), models=models, folds=4, seed=result.seed) == result
    folds, design = np.array(result.folds), np.vander(x, 2)
    assert sorted(np.unique(folds, return_counts=True)[1]) == [10, 11, 11, 11]
    for held in folds == np.unique(folds)[:, None]:
        means = sm.GLM(y[~held], design[~held], sm.families.Poisson()).fit(tol=1e-13).predict(design[held])
        for row in result.table:
            assert np.array(row.pointwise)[held] == pytest.approx(stats.poisson.logpmf(y[held], means))


def test_groups_stay_together_and_strata_are_spread(rng):
    site, kind = rng.integers(12, size=90), np.arange(90) % 3
    data = columns(y=rng.normal(size=90), site=site, kind=kind)
    grouped = run("cross-validations", data, models=["y ~ 1"], folds=4, groups="site", seed=1)
    assert len(set(zip(site, grouped.folds, strict=True))) == 12 and len(set(grouped.folds)) == 4
    spread = run("cross-validations", data, models=["y ~ 1"], folds=5, stratify="kind", seed=1)
    assert set(np.unique(np.c_[kind, np.array(spread.folds, int)], axis=0, return_counts=True)[1]) == {6}
    assert (
        run("cross-validations", data, models=["y ~ 1"], folds="loo", groups="site").folds == site.astype(str).tolist()
    )


@pytest.mark.parametrize(
    ("response", "how", "folds"),
    [
        ("y", {}, "323113221223231123211133"),
        ("hit", {}, "232133132222132311213131"),
        ("y", {"stratify": True}, "322331332122132231112113"),
        ("y", {"stratify": "kind"}, "231222221111313113333322"),
        ("y", {"groups": "site"}, "321222222111333331111133"),
        ("hit", {"groups": "site"}, "223111111333333332222211"),
    ],
)
def test_a_seed_gives_the_folds_that_stored_answer_keys_rest_on(response, how, folds):
    """With other folds, a student's run of a question's own request would be marked wrong."""
    row = np.arange(24)
    data = columns(y=row * 7 % 11, hit=(row % 4 == 0) * 1, kind=row % 5, site=np.sqrt(row * 3).astype(int))
    result = run("cross-validations", data, models=[f"{response} ~ 1"], folds=3, seed=1, **how)
    assert "".join(result.folds) == folds


def test_classes_with_fewer_rows_than_folds_are_spread(rng):
    kind = np.arange(30) % 6
    data = columns(y=rng.normal(size=30), kind=kind)
    folds = run("cross-validations", data, models=["y ~ 1"], stratify="kind", seed=1).folds
    assert len(set(zip(kind, folds, strict=True))) == 30 and set(np.unique(folds, return_counts=True)[1]) == {3}


def test_weights_are_left_out_one_observation_at_a_time():
    weighted = run(
        "cross-validations",
        columns(y=[0, 1, 3], w=[4, 2, 1]),
        models=[poisson("y ~ 1") | {"weights": "w"}],
        folds="loo",
    )
    repeated = run("cross-validations", columns(y=[0, 0, 0, 0, 1, 1, 3]), models=[poisson("y ~ 1")], folds="loo")
    assert weighted.table[0].pointwise == pytest.approx(repeated.table[0].pointwise)


def test_a_transformed_response_is_scored_on_the_columns_scale(rng):
    models = ["log(y) ~ 1", {"formula": "y ~ 1", "family": "lognormal"}]
    data, new = columns(y=rng.lognormal(size=20)), columns(y=rng.lognormal(size=5))
    for how in ({"folds": 4}, {"validation": new}):
        first, second = run("cross-validations", data, models=models, **how).table
        assert first.pointwise == pytest.approx(second.pointwise)


def test_validation_rows_keep_the_fitted_success_level_and_scaling():
    data = columns(y=list("nynyynyy"), x=[1, 2, 3, 4, 5, 6, 7, 8])
    model = {"formula": "y ~ scale(x)", "family": "binomial"}
    result = run("cross-validations", data, models=[model], validation=columns(y=["n", "n", "n"], x=[2, np.nan, 9]))
    peer = sm.GLM([0, 1, 0, 1, 1, 0, 1, 1], np.vander(np.arange(1, 9), 2), sm.families.Binomial()).fit(tol=1e-13)
    assert result.table[0].pointwise == pytest.approx(np.log1p(-peer.predict(np.vander([2, 9], 2))))
    assert result.rows == [1, 3] and "rows_dropped" in warned(result)


def test_a_fold_that_cannot_be_scored_is_named():
    data = columns(y=[1, 3, 2, 5, 4, 2, 6], g=list("aaabbbc"), z=[0, 0, 0, 0, 0, 0, 1])
    result = run("cross-validations", data, models=[poisson("y ~ g"), poisson("y ~ 1")], folds="loo")
    lost = by_name(result.table)["y ~ g"]
    assert (result.best, lost.elpd, lost.failed_folds) == ("y ~ 1", None, ["row 7"]) and "fold_failed" in warned(result)
    problem = refusal("cross-validations", data, models=[{"formula": "z ~ 1", "family": "binomial"}], folds="g")
    assert (problem.code, problem.value) == ("degenerate_fold", "c")


def test_a_size_at_infinity_still_scores():
    models = [poisson("y ~ 1"), {"formula": "y ~ 1", "family": "negbin"}]
    first, second = run("cross-validations", columns(y=[4, 5, 4, 3, 5, 4, 4, 5]), models=models, folds=4).table
    assert first.pointwise == pytest.approx(second.pointwise, abs=1e-6)


def test_a_diagram_bars_the_model_that_predicts_best():
    causal = {"dag": "big_trees -> insects <- creepers", "exposure": "big_trees", "outcome": "creepers"}
    models = ["creepers ~ big_trees + insects", "creepers ~ big_trees"]
    result = run("cross-validations", "stations", models=models, causal=causal, folds="loo")
    assert result.best == models[1] and result.table[1].elpd_diff > 0 and not result.table[1].eligible
    assert list(result.table[0].exposure) == ["big_trees"]


def test_two_designs_with_frequencies_score_as_their_rows_written_out(rng):
    (x, y), counts = rng.normal(size=(2, 30)), rng.integers(1, 3, 30)
    model, data = {"formula": "y ~ x", "parameters": {"sigma": {"formula": "~ x"}}}, {"x": x, "y": y}
    counted = run("cross-validations", columns(**data, w=counts), models=[model | {"frequencies": "w"}], folds="loo")
    written = columns(**{name: values.repeat(counts) for name, values in data.items()})
    assert counted.table[0].elpd == pytest.approx(
        run("cross-validations", written, models=[model], folds="loo").table[0].elpd
    )
