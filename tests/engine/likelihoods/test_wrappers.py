"""Censoring, truncation, hurdles, zero inflation and mixtures around every distribution, against SciPy."""

import numpy as np
import pytest
from scipy import integrate, stats

from analysing import by_name, columns, refusal, run, warned
from wilks_engine.distributions.observed import Observed
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.model.specification import read_model
from wilks_engine.table import Table
from wilks_schemas.models import Model

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
BASES = {
    "dnorm(3, 2)": stats.norm(3, 2),
    "dt(df = 5, mu = 3, sigma = 2)": stats.t(5, 3, 2),
    "dlnorm(1, 0.5)": stats.lognorm(0.5, scale=np.e),
    "dexp(0.3)": stats.expon(scale=1 / 0.3),
    "dgamma(2.5, 0.8)": stats.gamma(2.5, scale=1.25),
    "dweibull(1.5, 4)": stats.weibull_min(1.5, scale=4),
    "dinvgauss(3, 6)": stats.invgauss(0.5, scale=6),
    "custom(-(y - 3) / 2 - exp(-(y - 3) / 2) - log(2), 'real')": stats.gumbel_r(3, 2),
    "dpois(3)": stats.poisson(3),
    "dnbinom(2.5, 0.4)": stats.nbinom(2.5, 0.4),
    "dbinom(9, 0.3)": stats.binom(9, 0.3),
    "dbetabinom(0.25, 9, 8)": stats.betabinom(9, 2, 6),
    "custom(y * log(3) - lfactorial(y), 'counts', normalise = TRUE)": stats.poisson(3),
}


def wrapped(base, wrapper):
    """The text, and the mass or density and the distribution function that it should have."""
    exact, counts = BASES[base], hasattr(BASES[base], "pmf")
    f, below = exact.pmf if counts else exact.pdf, exact.cdf
    if wrapper == "truncated":
        low, kept = below(2 - counts), below(6) - below(2 - counts)
        return (
            f"truncated({base}, 2, 6)",
            lambda y: f(y) * ((y >= 2) & (y <= 6)) / kept,
            lambda y: np.clip((below(y) - low) / kept, 0, 1),
        )
    if wrapper == "mixture":
        text, other = (
            ("dbinom(9, 0.7)", stats.binom(9, 0.7))
            if "9" in base
            else ("dgeom(0.2)", stats.geom(0.2, loc=-1))
            if counts
            else ("dnorm(9, 0.5)", stats.norm(9, 0.5))
        )
        g = other.pmf if counts else other.pdf
        return (
            f"mixture({base}, {text}, weights = 0.3)",
            lambda y: 0.3 * f(y) + 0.7 * g(y),
            lambda y: 0.3 * below(y) + 0.7 * other.cdf(y),
        )
    lost = f(0) * counts * (wrapper == "hurdle")
    share = 0.8 / (1 - lost)
    zero = 0.2 - share * lost
    return (
        f"{wrapper}({base}, 0.2)",
        lambda y: np.where(y == 0, zero + share * f(0) * counts, share * f(y)),
        lambda y: share * below(y) + zero * (y >= 0),
    )


def unbound(text):
    statement = read_model(Model(formula=f"y ~ {text}")).statement
    args = [np.reshape(Evaluator(Table({}, 1)).numbers(tree), (1, 1)) for tree in statement.arguments]
    distribution = statement.distribution
    return (
        distribution,
        args + [1 - args[0]] * distribution.has_trials,
        np.full(1, 9.0) if distribution.has_trials else None,
    )


@pytest.mark.parametrize("wrapper", ["truncated", "hurdle", "zero_inflated", "mixture"])
@pytest.mark.parametrize("base", BASES)
def test_densities_tails_moments_and_draws(base, wrapper):
    text, density, below = wrapped(base, wrapper)
    distribution, args, trials = unbound(text)
    y = np.arange(0.0, 10) if distribution.discrete else np.array([0.0, 0.4, 2, 3.3, 6, 8.5])
    y = y[distribution.supports(Observed(y, trials))]
    assert np.exp(distribution.log_density(Observed(y, trials), args))[0] == pytest.approx(density(y), rel=1e-8)
    for upper in (True, False):
        found = np.exp(distribution.log_tail(y := np.r_[-1, y, 2.5], trials, args, upper))[0]
        assert found == pytest.approx(1 - below(y) if upper else below(y), abs=1e-8)

    def total(power):
        if distribution.discrete:
            counts = np.arange(10.0 if distribution.has_trials else 200)
            return np.exp(distribution.log_density(Observed(counts, trials), args))[0] @ counts**power
        pieces = [(-np.inf, 0), (0, 2), (2, 6), (6, 12), (12, np.inf)]
        whole = sum(integrate.quad(lambda x: density(x) * x**power, *ends)[0] for ends in pieces)
        return whole + 0.2 * (distribution.has_atom and not power)

    mean, variance = total(1), total(2) - total(1) ** 2
    assert total(0) == pytest.approx(1, abs=1e-8)
    assert (distribution.mean(args, trials).item(), distribution.variance(args, trials).item()) == pytest.approx(
        (mean, variance), rel=1e-6
    )
    draws = distribution.draw([np.broadcast_to(each, (20_000, 1)) for each in args], trials, np.random.default_rng(0))
    for point in (0, 2.5, 5):
        assert np.mean(draws <= point) == pytest.approx(below(point), abs=0.012)


@pytest.mark.parametrize("base", BASES)
def test_each_type_of_surv_is_rs(base):
    exact, counts = BASES[base], hasattr(BASES[base], "pmf")
    at = exact.logpmf if counts else exact.logpdf
    data = columns(
        y=[1, 2, np.nan, 4, 0],
        hi=[3, 2, 5, np.nan, 2],
        t=[1, 2, 5, 4, 2],
        dead=[0, 1, 1, 0, 1],
        code=[3, 1, 2, 0, 1],
        entry=[0, 1, 2, 1, 0],
    )
    t, dead, entry = (np.array(data["columns"][key]) for key in ("t", "dead", "entry"))
    first = np.log(exact.cdf(3) - exact.cdf(1)) + at(2) + exact.logcdf(5) + exact.logsf(4)
    expected = {
        "Surv(t, dead)": np.where(dead, at(t), exact.logsf(t)).sum(),
        "Surv(t, dead + 1)": np.where(dead, at(t), exact.logsf(t)).sum(),
        "Surv(t, dead, type = 'left')": np.where(dead, at(t), exact.logcdf(t)).sum(),
        "Surv(entry, t, dead)": (np.where(dead, at(t), exact.logsf(t)) - exact.logsf(entry)).sum(),
        "Surv(t, hi, code, type = 'interval')": first + at(2),
        "Surv(y, hi, type = 'interval2')": first + np.log(exact.cdf(2) - exact.cdf(0)),
    }
    for response, loglik in expected.items():
        text = base if "interval2" in response else base.replace("(y", "(t").replace("-(y", "-(t")
        found = run("fits", data, model=f"{response} ~ {text}")
        assert (found.n, found.loglik) == (5, pytest.approx(loglik, rel=1e-8)), response


def test_a_truncation_far_in_the_tail_and_by_a_column():
    rng = np.random.default_rng(0)
    limit = rng.uniform(40, 50, 300)
    y = stats.truncnorm.rvs(limit, np.inf, random_state=rng)
    model = "y ~ truncated(dnorm(0, s), lower = limit)"
    fit = run("fits", columns(y=y, limit=limit), model=model)
    s = fit.coefficients[0].estimate
    assert fit.loglik == pytest.approx(stats.truncnorm.logpdf(y, limit / s, np.inf, scale=s).sum(), rel=1e-9)
    (row,) = run("predictions", columns(y=y, limit=limit), model=model, at={"columns": {"limit": [45]}}).predictions
    assert row.mean == pytest.approx(stats.truncnorm.mean(45 / s, np.inf, scale=s), rel=1e-9)
    assert 45 < row.prediction_lower < row.prediction_upper < 45.2


def test_delayed_entry_predicts_from_the_start():
    rng = np.random.default_rng(1)
    entry = rng.uniform(0, 5, 200)
    time = entry + rng.exponential(2, 200)
    data = columns(entry=entry, time=time, dead=np.ones(200))
    (row,) = run("predictions", data, model="Surv(entry, time, dead) ~ dexp(rate)", above=[3]).predictions
    assert row.mean == pytest.approx(mean := np.mean(time - entry), rel=1e-7)
    assert (row.se, row.probabilities[0].probability) == pytest.approx((mean / 200**0.5, np.exp(-3 / mean)), rel=1e-6)


@pytest.mark.parametrize(
    ("model", "code"),
    [
        ("y ~ truncated(dpois(m), lower = 1)", "response_outside_support"),
        ("y ~ truncated(dnorm(m, s), upper = 3)", "response_outside_support"),
        ("y ~ truncated(dnorm(m, s), lower = m)", "invalid_model"),
        ("y ~ truncated(dnorm(m, s))", "invalid_model"),
        ("y ~ hurdle(dpoisson(m), z)", "unknown_distribution"),
        ("y ~ mixture(dpois(a), dnorm(m, s), weights = p)", "invalid_model"),
        ("y ~ mixture(dpois(a), dpois(b), weights = c(p, q))", "invalid_model"),
        ("y ~ zero_inflated(doccu(psi, p, y), z)", "invalid_model"),
        ("Surv(y, y) ~ dexp(r)", "invalid_values"),
        ("Surv(y + 1, y, type = 'interval2') ~ dexp(r)", "invalid_values"),
        ("Surv(y, y > 1) ~ dexp(r); options(right_censored = y > 1)", "invalid_model"),
    ],
)
def test_what_has_no_meaning_is_refused(model, code):
    assert refusal("fits", columns(y=[0, 1, 2, 5]), model=model).code == code


def test_a_mass_at_zero_is_not_compared_with_a_density():
    data = columns(y=[0, 0, 1.5, 2.2, 5.1, 0.3])
    assert refusal("comparisons", data, models=["y ~ 1", "glm(y ~ 1, family = tweedie)"]).code == "incomparable_models"


def test_nesting_knows_each_boundary():
    rng = np.random.default_rng(3)
    data = columns(y=rng.negative_binomial(4, 0.5, 150) * (rng.random(150) > 0.1), x=rng.normal(size=150))
    families = ("poisson", "nbinom1", "hurdle_poisson", "hurdle_negbin")
    models = [{"name": family, "formula": "y ~ 1", "family": family} for family in families]
    models += [{"name": f"{family} x", "formula": "y ~ x | x", "family": family} for family in families[2:]]
    expected = {
        ("poisson", "nbinom1"): "boundary",
        ("hurdle_poisson x", "hurdle_negbin x"): "boundary",
        ("poisson", "hurdle_poisson"): "chisq",
        ("nbinom1", "hurdle_negbin"): "chisq",
    }
    tests = run("comparisons", data, models=models, tests=list(expected)).tests
    assert {(test.reduced, test.full): test.method for test in tests} == expected


TWO = "y ~ mixture(dnorm(m1, s1), dnorm(m2, s2), weights = p)"


@pytest.mark.parametrize("seed", range(4))
def test_components_come_in_the_order_of_their_means_everywhere(seed):
    rng = np.random.default_rng(seed)
    means, shares = np.array([-4.0, 1, 7]), rng.permutation([0.2, 0.3, 0.5])
    data = columns(y=rng.normal(rng.choice(means, 300, p=shares)))
    model = "y ~ mixture(dnorm(a, s), dnorm(b, s), dnorm(c, s), weights = c(p, q)); start(a = 7, c = -4)"
    fit = run("fits", data, model=model)
    found = by_name(fit.coefficients)
    assert [found[key].estimate for key in "abc"] == pytest.approx(means, abs=0.4)
    assert [found[key].estimate for key in "pq"] == pytest.approx(shares[:2], abs=0.09)
    assert not any("equally well" in notice.message for notice in fit.warnings)
    for kind, more in (("profiles", {}), ("bootstraps", {"replicates": 39, "seed": 1})):
        for row in run(kind, data, model=model, parameters=["a", "b"], **more).intervals:
            assert row.upper - row.lower < 1


def test_one_component_against_two_is_a_bootstrap():
    rng = np.random.default_rng(5)
    data = columns(y=np.r_[rng.normal(0, 1, 40), rng.normal(5, 1, 30)])
    (test,) = run(
        "comparisons", data, models=["y ~ dnorm(m, s)", TWO], replicates=99, seed=1, test_method="bootstrap"
    ).tests
    assert (test.method, test.df) == ("bootstrap", 3) and "no meaning" in test.note and test.p_value < 0.02


@pytest.mark.parametrize("seed", range(6))
def test_a_spike_on_one_point_is_no_estimate(seed):
    rng = np.random.default_rng(seed)
    y = np.r_[rng.normal(0, 1, 30).round(1), 6.0]
    fit = run("fits", columns(y=y), model=TWO)
    if fit.status == "perfect_fit":
        assert fit.aic is None and "perfect_fit" in warned(fit)
    else:
        assert min(by_name(fit.coefficients)[key].estimate for key in ("s1", "s2")) > 0.01
