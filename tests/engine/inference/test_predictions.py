import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

from analysing import by_name, columns, example, refusal, run, warned

FIR = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
RNG = np.random.default_rng(1)
X, NEW = RNG.uniform(0, 10, 25), np.array([0.5, 4.0, 12.0])


def column(rows, *names):
    return np.array([[getattr(row, name) for row in rows] for name in names], float).squeeze()


def test_a_linear_model_has_the_exact_t_intervals_even_through_poly_and_scale():
    y = X + np.random.default_rng(2).normal(size=25)
    frame = sm.OLS(y, np.vander(X, 3)).fit().get_prediction(np.vander(NEW, 3)).summary_frame(0.1)
    for formula in ("y ~ poly(x, 2)", "y ~ scale(x) + I((x - mean(x))^2)", "y ~ dnorm(a + b * x + c * x^2, s)"):
        result = run("predictions", columns(x=X, y=y), model=formula, at=columns(x=NEW), level=0.9)
        ours = column(result.predictions, "mean", "lower", "upper", "prediction_lower", "prediction_upper")
        assert pytest.approx(frame.drop(columns="mean_se").to_numpy()) == ours.T
        assert column(result.predictions, "se") == pytest.approx(frame.mean_se)
        assert warned(result) == {"extrapolation"}


@pytest.mark.parametrize(("family", "peer"), [("poisson", sm.families.Poisson()), ("binomial", sm.families.Binomial())])
def test_a_glm_interval_is_symmetric_on_its_link(family, peer):
    y = np.random.default_rng(3).binomial(1 if family == "binomial" else 30, special.expit(X / 3 - 2))
    frame = sm.GLM(y, np.vander(X, 2), peer).fit(tol=1e-13).get_prediction(np.vander(NEW, 2)).summary_frame()
    result = run("predictions", columns(x=X, y=y), model={"formula": "y ~ x", "family": family}, at=columns(x=NEW))
    assert pytest.approx(frame.to_numpy(), rel=1e-5) == column(result.predictions, "mean", "se", "lower", "upper").T


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("y ~ dgamma(shape = a, scale = b)", lambda a, b: stats.gamma(a, scale=b)),
        ("y ~ dweibull(shape = a, scale = b)", lambda a, b: stats.weibull_min(a, scale=b)),
        ("y ~ dlnorm(a, b)", lambda a, b: stats.lognorm(b, scale=np.exp(a))),
        ("y ~ dbeta(a, b)", stats.beta),
        ("y ~ dt(df = 5, location = a, scale = b)", lambda a, b: stats.t(5, a, b)),
        ("y ~ dnbinom(mu = a, size = b)", lambda a, b: stats.nbinom(b, b / (a + b))),
        ("y ~ dbetabinom(size = 40, shape1 = a, shape2 = b)", lambda a, b: stats.betabinom(40, a, b)),
    ],
)
def test_with_much_data_the_figures_are_those_of_the_fitted_distribution(formula, truth):
    data = columns(y=truth(3, 1.5).rvs(20_000, random_state=1))
    fit, (row,) = run("fits", data, model=formula), run("predictions", data, model=formula).predictions
    estimates = column(fit.coefficients, "estimate")
    fitted = truth(*estimates)
    slopes = (
        np.array([truth(*(estimates + h)).mean() - truth(*(estimates - h)).mean() for h in 1e-6 * np.eye(2)]) / 2e-6
    )
    assert (row.mean, row.sd, row.se) == pytest.approx(
        (fitted.mean(), fitted.std(), np.sqrt(slopes @ fit.vcov @ slopes))
    )
    assert (row.prediction_lower, row.prediction_upper) == pytest.approx(fitted.interval(0.95), rel=3e-3)


def test_a_prediction_interval_allows_for_the_error_of_the_estimate():
    (row,) = run("predictions", columns(y=[400]), model="y ~ dpois(l)").predictions
    assert row.prediction_upper - row.prediction_lower == pytest.approx(2 * 1.96 * np.sqrt(800), abs=2)


def test_the_two_fir_variance_models_have_alike_means_and_different_sds():
    models = [{"name": "negbin", "formula": FIR}, {"name": "poisson", "formula": "cones ~ dpois(a * dbh^b)"}]
    result = run("predictions", "fir", models=models, at=columns(dbh=[10]))
    wide, narrow = (by_name(result.models)[name].predictions[0] for name in ("negbin", "poisson"))
    assert wide.mean == pytest.approx(narrow.mean, rel=0.02)
    assert narrow.sd == pytest.approx(np.sqrt(narrow.mean)) and wide.sd > 6 * narrow.sd
    assert result.predictions[0] == wide


def test_an_average_uses_akaike_weights_and_tail_areas():
    models = [FIR, {"formula": FIR, "parameters": {"b": {"formula": "~ wave"}}}]
    result = run("predictions", "fir", models=models, at=columns(dbh=[12], wave=["w"]), criterion="AICc")
    weights = column(result.models, "weight")
    assert weights == pytest.approx(column(run("comparisons", "fir", models=models, criterion="aicc").table, "weight"))
    means, ses, sds = column([model.predictions[0] for model in result.models], "mean", "se", "sd")
    (row,) = result.predictions
    assert row.mean == pytest.approx(weights @ means)
    assert row.se**2 == pytest.approx(weights @ (ses**2 + (means - row.mean) ** 2))
    assert row.sd**2 == pytest.approx(weights @ (sds**2 + (means - row.mean) ** 2))
    assert weights @ stats.norm.cdf(np.log(row.upper / means) / (ses / means)) == pytest.approx(0.975)


def test_the_grid_runs_along_a_number_in_each_group():
    result = run("predictions", "fir", model={"formula": FIR, "parameters": {"a": {"formula": "~ wave"}}}, steps=3)
    dbh = example("fir")["dbh"]
    assert result.along == "dbh" and not result.warnings
    assert [row.at for row in result.predictions] == [
        {"dbh": pytest.approx(size), "wave": wave} for wave in "nw" for size in np.linspace(dbh.min(), dbh.max(), 3)
    ]


def test_a_binomial_grid_has_whole_trials_and_intervals_within_them():
    model = "Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))"
    for row in run("predictions", "reedfrog", model=model).predictions:
        assert row.at["Initial"].is_integer()
        assert (
            0 <= row.prediction_lower <= row.lower < row.mean < row.upper <= row.prediction_upper <= row.at["Initial"]
        )


def test_what_the_data_cannot_determine_is_null():
    aliased = columns(x=X, z=2 * X, y=X + np.sin(X))
    result = run("predictions", aliased, model="y ~ x + z", at=columns(x=[2, 2], z=[4, 5]))
    assert [row.mean is None for row in result.predictions] == [False, True]
    assert "undetermined_prediction" in warned(result)
    ridge = run("predictions", aliased, model="y ~ dnorm(a * x + b * z, s)", at=columns(x=[2, 2], z=[4, 5]))
    assert [row.mean is None for row in ridge.predictions] == [False, True]
    separated = columns(x=[1, 2, 3, 7, 8, 9], y=[0, 0, 0, 1, 1, 1])
    rows = run(
        "predictions", separated, model={"formula": "y ~ x", "family": "binomial"}, at=columns(x=[1, 4, 5, 9])
    ).predictions
    assert [row.mean for row in rows] == [pytest.approx(0, abs=1e-9), None, None, pytest.approx(1)]
    assert {row.se for row in rows} == {None}


def test_a_mean_outside_its_range_is_null():
    model = {"formula": "y ~ x", "family": "poisson", "link": "identity"}
    result = run("predictions", columns(x=[1, 2, 3], y=[9, 6, 4]), model=model, at=columns(x=[2, 30]))
    assert [row.mean is None for row in result.predictions] == [False, True]


@pytest.mark.parametrize(
    ("at", "code", "words"),
    [
        ({"dbh": [9], "wave": ["x"]}, "unknown_level", "never saw"),
        ({"dbh": [9], "Wave": ["w"]}, "unknown_column", "wave"),
        ({"dbh": [9, np.nan], "wave": ["w", "n"]}, "invalid_values", "row 2"),
        ({"dbh": ["big"], "wave": ["w"]}, "invalid_model", "text"),
    ],
)
def test_bad_new_rows_are_refused(at, code, words):
    problem = refusal("predictions", "fir", model="cones ~ log(dbh) + wave", at=columns(**at))
    assert (problem.code, problem.field) == (code, "at") and words in problem.detail


def test_responses_on_different_scales_are_not_averaged():
    assert refusal("predictions", "fir", models=["dbh ~ wave", "log(dbh) ~ wave"]).code == "incomparable_models"
