"""Each way to write a distribution, from the formula to its likelihood, against SciPy."""

import numpy as np
import pytest
from scipy import stats

from analysing import columns, refusal, run
from wilks_engine.distributions.notation import NOTATIONS

AMOUNTS, SHARES, COUNTS = [0.2, 1.3, 4.0], [0.05, 0.4, 0.9], [0, 2, 7]


def inflated(base, zprob):
    support = np.arange(400)
    return stats.rv_discrete(values=(support, zprob * (support == 0) + (1 - zprob) * base.pmf(support)))


NOT_IN_SCIPY = {"dtweedie", "doccu", "dnmix"}
"""test_densities.py and tests/engine/likelihoods hold these to sums of their own."""
CASES = {
    "dnorm(1, 2)": (stats.norm(1, 2), AMOUNTS),
    "dnorm(sd = 2, 1)": (stats.norm(1, 2), AMOUNTS),
    "dnorm()": (stats.norm(), AMOUNTS),
    "dlnorm(0.5, 2)": (stats.lognorm(2, scale=np.exp(0.5)), AMOUNTS),
    "dt(3)": (stats.t(3), AMOUNTS),
    "dt(df = 3, location = 1, scale = 2)": (stats.t(3, 1, 2), AMOUNTS),
    "dt(df = 3, mu = 1, sigma = 2)": (stats.t(3, 1, 2), AMOUNTS),
    "dexp(2)": (stats.expon(scale=0.5), AMOUNTS),
    "dgamma(3)": (stats.gamma(3), AMOUNTS),
    "dgamma(3, 2)": (stats.gamma(3, scale=0.5), AMOUNTS),
    "dgamma(0.3, scale = 2)": (stats.gamma(0.3, scale=2), AMOUNTS),
    "dweibull(1.5, 2)": (stats.weibull_min(1.5, scale=2), AMOUNTS),
    "dinvgauss(2, 3)": (stats.invgauss(2 / 3, scale=3), AMOUNTS),
    "dbeta(2, 0.7)": (stats.beta(2, 0.7), SHARES),
    "dpois(3)": (stats.poisson(3), COUNTS),
    "dnbinom(2.5, 0.4)": (stats.nbinom(2.5, 0.4), COUNTS),
    "dnbinom(mu = 3, size = 2)": (stats.nbinom(2, 0.4), COUNTS),
    "dgeom(0.3)": (stats.geom(0.3, loc=-1), COUNTS),
    "dbinom(7, 0.3)": (stats.binom(7, 0.3), COUNTS),
    "dbetabinom(0.25, 7, 8)": (stats.betabinom(7, 2, 6), COUNTS),
    "dbetabinom(size = 9, shape1 = 2, shape2 = 0.5)": (stats.betabinom(9, 2, 0.5), COUNTS),
    "dzipois(3, 0.2)": (inflated(stats.poisson(3), 0.2), COUNTS),
    "dzinbinom(3, 2, 0.2)": (inflated(stats.nbinom(2, 0.4), 0.2), COUNTS),
    "dzibinom(0.3, 7, 0.2)": (inflated(stats.binom(7, 0.3), 0.2), COUNTS),
}


def test_every_notation_has_a_case():
    assert {text.split("(")[0] for text in CASES} == NOTATIONS.keys() - NOT_IN_SCIPY, (
        "Add a call and its SciPy equal to CASES."
    )


@pytest.mark.parametrize("side", [None, "right_censored", "left_censored"])
@pytest.mark.parametrize("text", CASES)
def test_log_likelihood(text, side):
    exact, y = CASES[text]
    discrete = y is COUNTS
    expected = {
        None: exact.logpmf(y) if discrete else exact.logpdf(y),
        "right_censored": exact.logsf(np.subtract(y, discrete)),
        "left_censored": exact.logcdf(y),
    }
    model = {"formula": f"y ~ {text}"} | ({side: "TRUE"} if side else {})
    assert run("fits", columns(y=y), model=model).loglik == pytest.approx(expected[side].sum(), rel=1e-11)


@pytest.mark.parametrize(
    ("text", "y", "code"),
    [
        ("dgamma(a, rate = b, scale = c)", AMOUNTS, "invalid_model"),
        ("dnbinom(mu = m)", COUNTS, "invalid_model"),
        ("dnbinom(k, p, m)", COUNTS, "invalid_model"),
        ("dnorm(m, s, log = TRUE)", AMOUNTS, "invalid_model"),
        ("dt(3, m)", AMOUNTS, "invalid_model"),
        ("dbinom(n, p)", COUNTS, "unknown_column"),
        ("dnorm(m, -1)", AMOUNTS, "invalid_values"),
        ("dbinom(7, 1.2)", COUNTS, "invalid_values"),
        ("dbinom(7.5, p)", COUNTS, "invalid_values"),
        ("dpois(m)", AMOUNTS, "response_outside_support"),
        ("dpois(m)", [-1, 2], "response_outside_support"),
        ("dbinom(5, p)", COUNTS, "response_outside_support"),
        ("dlnorm(m, s)", COUNTS, "response_outside_support"),
        ("dbeta(a, b)", [0.5, 1], "response_outside_support"),
        ("dpois(0)", COUNTS, "no_valid_start"),
    ],
)
def test_impossible_arguments_and_responses_are_refused(text, y, code):
    assert refusal("fits", columns(y=y), model=f"y ~ {text}").code == code
