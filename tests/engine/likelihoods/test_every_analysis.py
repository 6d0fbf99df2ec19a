"""Every analysis on every kind of likelihood, each held to what the fit says or to what must be so."""

from functools import cache

import pytest
from scipy import stats

from analysing import by_name, refusal, run, warned
from kinds import COLUMNS, DATA, KINDS
from wilks_schemas.analyses import ANALYSES

AT = {"columns": {"x": [-0.5, 0.5], "visit": [0, 0]}}


@pytest.fixture(params=KINDS)
def name(request):
    return request.param


@cache
def fit(name, terms="x"):
    found = run("fits", DATA, model=KINDS[name].model(terms))
    assert found.converged
    return found


def slope(name, rows=None):
    return by_name(fit(name).coefficients if rows is None else rows)[KINDS[name].slope]


def with_priors(name):
    slopes = [row.name for row in fit(name).coefficients if row.name.endswith(("x", "visit"))]
    return "; ".join([KINDS[name].model(), *(f"{each} ~ normal(0, 3)" for each in slopes)])


def test_fits(name):
    assert slope(name).estimate > 0
    held = f"{KINDS[name].model()}; `{KINDS[name].slope}` <- {slope(name).estimate + 0.05 * slope(name).se!r}"
    assert fit(name).loglik - run("fits", DATA, model=held).loglik == pytest.approx(0.05**2 / 2, rel=0.1)


def test_regularizations(name):
    """A path is for three families. Any model takes a penalty."""
    assert "penalty" in refusal("regularizations", DATA, model=KINDS[name].model()).hint
    shrunk = run("fits", DATA, model=KINDS[name].model(), penalty={"price": 0.3, "on": [KINDS[name].slope]})
    assert slope(name).estimate - slope(name, shrunk.coefficients).estimate == pytest.approx(
        0.3 * slope(name).se ** 2, rel=0.15
    )


def test_comparisons(name):
    found = run("comparisons", DATA, models=[KINDS[name].model("1"), KINDS[name].model()])
    (test,) = found.tests
    assert (test.method, test.df) == ("chisq", fit(name).k - fit(name, "1").k)
    assert test.p_value == pytest.approx(
        stats.chi2.sf(2 * (fit(name).loglik - fit(name, "1").loglik), test.df), rel=1e-4
    )


def test_profiles(name):
    (interval,) = run("profiles", DATA, model=KINDS[name].model(), parameters=[KINDS[name].slope]).intervals
    for end in (interval.lower, interval.upper):
        held = run("fits", DATA, model=f"{KINDS[name].model()}; `{KINDS[name].slope}` <- {end!r}")
        assert fit(name).loglik - held.loglik == pytest.approx(stats.chi2.ppf(0.95, 1) / 2, abs=1e-3)


def test_regions(name):
    other = next(row.name for row in fit(name).coefficients if row.name != KINDS[name].slope)
    point = {KINDS[name].slope: slope(name).estimate}
    found = run(
        "regions", DATA, model=KINDS[name].model(), parameters=[KINDS[name].slope, other], grid=0, points=[point]
    )
    assert found.points[0].delta == pytest.approx(0, abs=1e-5)


def test_predictions(name):
    low, high = run("predictions", DATA, model=KINDS[name].model(), at=AT).predictions
    if low.probabilities:
        assert sum(each.probability for each in low.probabilities) == pytest.approx(1)
        assert all(0 < each.lower < each.probability < each.upper < 1 for each in low.probabilities)
        assert (high.probabilities[-1].probability > low.probabilities[-1].probability) == (name == "ordinal")
    else:
        assert low.lower < low.mean < high.mean < high.upper
        assert high.prediction_lower < high.mean < high.prediction_upper


def test_bootstraps(name):
    found = run("bootstraps", DATA, model=KINDS[name].model(), replicates=39, seed=1)
    assert not found.failed
    row = slope(name, found.intervals)
    assert (
        row.percentile_lower < slope(name).estimate - slope(name).se
        and row.percentile_upper > row.estimate + slope(name).se
    )


def test_diagnostics(name):
    found = run("diagnostics", DATA, model=KINDS[name].model(), replicates=199, seed=1)
    assert found.failed < 3
    assert stats.kstest([row.residual for row in found.residuals], "norm").pvalue > 0.01


def test_terms(name):
    (row,) = (row for row in run("terms", DATA, model=KINDS[name].model()).terms if row.name.endswith("x"))
    assert row.df == fit(name).k - fit(name, "1").k
    assert row.statistic == pytest.approx(2 * (fit(name).loglik - fit(name, "1").loglik), abs=1e-3)


def test_means(name):
    """With no random effect and no other predictor, a mean is the prediction at its place."""
    predicted = run("predictions", DATA, model=KINDS[name].model(), at=AT).predictions
    at = {column: sorted(set(values)) for column, values in AT["columns"].items() if column in KINDS[name].model()}
    request = {"model": KINDS[name].model(), "of": "x", "at": at}
    found = [row.estimate for row in run("means", DATA, **request).means]
    if name == "ordinal":
        assert found[1] - found[0] == pytest.approx(slope(name).estimate)
    elif name == "multinomial":
        chances = [each.probability for row in predicted for each in row.probabilities]
        assert sorted(found) == pytest.approx(sorted(chances), rel=1e-5)
    else:
        assert found == pytest.approx([row.mean for row in predicted], rel=1e-5)


def test_subsets(name):
    logliks = [row.loglik for row in run("subsets", DATA, model=KINDS[name].model()).table]
    for terms in ("1", "x"):
        assert min(abs(loglik - fit(name, terms).loglik) for loglik in logliks) < 1e-4


def test_cross_validations(name):
    """Two copies of the data, each held out in turn, score the maximum twice."""
    twice = {key: [*values, *values] for key, values in DATA["columns"].items()}
    twice |= {"site": [*COLUMNS["site"], *(f"{site} again" for site in COLUMNS["site"])], "fold": [1] * 120 + [2] * 120}
    (row,) = run("cross-validations", {"columns": twice}, models=[KINDS[name].model()], folds="fold").table
    assert row.elpd == pytest.approx(2 * fit(name).loglik, abs=1e-3)


def test_simulations(name):
    found = run(
        "simulations",
        DATA,
        truth=KINDS[name].model(),
        models=[KINDS[name].model()],
        n=2 * fit(name).n,
        replicates=10,
        at=AT,
        seed=1,
    )
    estimates = slope(name, found.models[0].coefficients)
    assert (found.n, estimates.truth) == (2 * fit(name).n, pytest.approx(slope(name).estimate))
    assert abs(estimates.bias) < slope(name).se


def test_random_effects(name):
    mixed = run("fits", DATA, model=KINDS[name].model("x + (1 | region)"), integration="laplace")
    assert mixed.converged and mixed.k > fit(name).k and mixed.loglik > fit(name).loglik - 1e-6


def test_posteriors_and_bayesian_comparisons(name):
    found = run("bayesian-comparisons", DATA, models=[with_priors(name)], draws=150, seed=1, refit=False)
    (row,) = found.table
    assert found.n == fit(name).n and "priors_unused" not in warned(found)
    assert row.elpd_loo == pytest.approx(-fit(name).aic / 2, abs=2.5)
    assert slope(name, row.coefficients).median == pytest.approx(slope(name).estimate, abs=0.6 * slope(name).se)


def test_model_probabilities(name):
    """Its sums over subsets need one optimum in each."""
    if name in ("zero-inflated", "mixture", "custom", "occupancy", "N-mixture"):
        assert "bayesian-comparisons" in refusal("model-probabilities", DATA, model=with_priors(name)).hint
        return
    found = run("model-probabilities", DATA, model=with_priors(name), seed=1)
    gain = fit(name).loglik - fit(name, "1").loglik
    assert (found.inclusion[0].probability > 0.5) == (gain > 3) or 1.5 < gain < 5


def test_no_analysis_of_models_is_left_out():
    covered = "".join(key for key in globals() if key.startswith("test_"))
    assert {key for key in ANALYSES if key.replace("-", "_") not in covered} == {"dags", "loo"}
