"""Densities of the user's own, against the same ones in SciPy."""

import numpy as np
import pytest
from scipy import stats

from analysing import by_name, columns, refusal, run

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
NORMAL = "-log(s) - ((y - m) / s)^2 / 2"
CASES = {
    "logistic, far from 0": (
        "-z - log(s) - 2 * log1p(exp(-z)), 'real'); z <- (y - m) / s",
        stats.logistic(5e4, 30),
        {},
    ),
    "tiny normal": ("dnorm(y, m, s, log = TRUE), 'real')", stats.norm(3e-7, 1e-8), {}),
    "Cauchy": ("-log(pi * s * (1 + ((y - m) / s)^2)), 'real')", stats.cauchy(3, 2), {}),
    "Laplace": ("-log(2 * s) - abs(y - m) / s, 'real')", stats.laplace(3, 2), {}),
    "GEV": (
        "-log(s) - (1 + 1 / k) * log(t) - t^(-1 / k), 'real'); t <- 1 + k * (y - m) / s",
        stats.genextreme(-0.2, 40, 6),
        {},
    ),
    "log-logistic": (
        "log(k / y) + k * log(y / s) - 2 * log1p((y / s)^k), 'positive')",
        stats.fisk(3, scale=200),
        {"floc": 0},
    ),
    "Rayleigh": ("log(y) - y^2 / (2 * s^2), 'positive', normalise = TRUE)", stats.rayleigh(scale=70), {"floc": 0}),
    "U-shaped beta": ("dbeta(y, a, b, log = TRUE), 'unit')", stats.beta(0.4, 0.5), {"floc": 0, "fscale": 1}),
    "beta, normalised": (
        "a * log(y) + b * log1p(-y), 'unit', normalise = TRUE)",
        stats.beta(3, 5),
        {"floc": 0, "fscale": 1},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_maximum_the_mean_and_the_tails_with_no_starts(name):
    text, truth, fixed = CASES[name]
    y = truth.rvs(150, random_state=np.random.default_rng(2))
    shapes = truth.args[: truth.dist.numargs]
    theirs = truth.dist(*truth.dist.fit(y, *shapes, **fixed or {"loc": truth.args[-2], "scale": truth.args[-1]}))
    fit = run("fits", columns(y=y), model=f"y ~ custom({text}")
    assert theirs.logpdf(y).sum() - 1e-6 < fit.loglik < theirs.logpdf(y).sum() + 1e-3
    (row,) = run("predictions", columns(y=y), model=f"y ~ custom({text}", above=[theirs.ppf(0.9)]).predictions
    assert row.probabilities[0].probability == pytest.approx(0.1, abs=2e-3)
    if name == "Cauchy":
        assert (row.mean, row.sd) == (None, None)
    else:
        assert ((row.mean - theirs.mean()) / theirs.std(), row.sd / theirs.std()) == pytest.approx((0, 1), abs=5e-3)
    assert theirs.cdf([row.prediction_lower, row.prediction_upper]) == pytest.approx([0.025, 0.975], abs=0.006)


@pytest.mark.parametrize(
    ("text", "y", "log_mass"),
    [
        ("-s * log(y + 1)", stats.zipf(2.2).rvs(200, random_state=1) - 1, lambda y, s: stats.zipf.logpmf(y + 1, s)),
        (
            "y * a - lfactorial(y)",
            stats.poisson(3e5).rvs(50, random_state=1),
            lambda y, a: stats.poisson.logpmf(y, np.exp(a)),
        ),
    ],
    ids=["power law", "large counts"],
)
def test_sums_of_very_many_terms(text, y, log_mass):
    fit = run("fits", columns(y=y), model=f"y ~ custom({text}, 'counts', normalise = TRUE)")
    assert fit.converged and fit.loglik == pytest.approx(log_mass(y, fit.coefficients[0].estimate).sum(), abs=1e-5)


def test_it_is_the_named_distribution_in_every_number():
    rng = np.random.default_rng(0)
    data = columns(x=(x := rng.uniform(0, 9, 60)), y=rng.normal(2 + x), seen=rng.random(60) < 0.8)
    fits = [
        run("fits", data, model=f"Surv(y, seen) ~ {right}; m <- a + b * x")
        for right in (
            "dnorm(m, s)",
            f"custom({NORMAL} - log(2 * pi) / 2, 'real')",
            f"custom({NORMAL}, 'real', normalise = TRUE)",
        )
    ]
    for fit in fits[1:]:
        assert (fit.loglik, fit.k) == (pytest.approx(fits[0].loglik, abs=1e-7), 3)
        for name, row in by_name(fits[0].coefficients).items():
            assert (by_name(fit.coefficients)[name].estimate, by_name(fit.coefficients)[name].se) == pytest.approx(
                (row.estimate, row.se), rel=1e-5
            )


@pytest.mark.parametrize("analysis", ["fits", "profiles", "posteriors"])
@pytest.mark.parametrize(
    "text",
    [
        f"{NORMAL}, 'real'",
        "-((y - m) / s)^2 / 2 - 0.91894, 'real'",
        f"{NORMAL} - 0.91894, 'positive'",
        "y * log(m) - m, 'counts'",
    ],
    ids=["constant", "scale", "support", "factorial"],
)
def test_a_density_that_does_not_total_one_is_refused(analysis, text):
    assert refusal(analysis, columns(y=[1, 2, 2, 3, 7, 1]), model=f"y ~ custom({text})").code == "not_normalised"


def test_parameters_that_only_their_sum_shows_are_counted_once():
    fit = run(
        "fits",
        columns(y=[1, 2, 2, 3, 7, 1]),
        model="y ~ custom(y * a + y * b - lfactorial(y), 'counts', normalise = TRUE)",
    )
    assert fit.k == 1 and {row.status for row in fit.coefficients} == {"not_identifiable"}


@pytest.mark.parametrize("text", ["-m, 'real'", "-y * m, 'integers'", "-(y - mean(y))^2, 'real'", "-y * m"])
def test_what_is_no_density_is_refused(text):
    assert refusal("fits", columns(y=[1, 2]), model=f"y ~ custom({text})").code == "invalid_model"
