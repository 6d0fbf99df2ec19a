"""The `d…` and `p…` functions and `lambertW`, against SciPy."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import columns, run
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.probabilities import FORMULAS
from wilks_engine.table import Column, Table

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def inflated(base):
    counts = np.arange(300)
    return stats.rv_discrete(values=(counts, 0.2 * (counts == 0) + 0.8 * base.pmf(counts)))


CASES = {
    "norm(x, 1, 2": stats.norm(1, 2),
    "logis(x, scale = 2": stats.logistic(0, 2),
    "lnorm(x, 0.5, 2": stats.lognorm(2, scale=np.exp(0.5)),
    "t(x, 3": stats.t(3),
    "t(x, 3, location = 1, scale = 2": stats.t(3, 1, 2),
    "exp(x, 2": stats.expon(scale=0.5),
    "gamma(x, 3, 2": stats.gamma(3, scale=0.5),
    "gamma(x, 3, scale = 2": stats.gamma(3, scale=2),
    "weibull(x, 1.5, 2": stats.weibull_min(1.5, scale=2),
    "invgauss(x, 2, 3": stats.invgauss(2 / 3, scale=3),
    "beta(x, 2, 1.7": stats.beta(2, 1.7),
    "pois(x, 3": stats.poisson(3),
    "nbinom(x, 2.5, 0.4": stats.nbinom(2.5, 0.4),
    "nbinom(x, mu = 3, size = 2": stats.nbinom(2, 0.4),
    "geom(x, 0.3": stats.geom(0.3, loc=-1),
    "binom(x, 7, 0.3": stats.binom(7, 0.3),
    "betabinom(x, 0.25, 7, 8": stats.betabinom(7, 2, 6),
    "zipois(x, 3, 0.2": inflated(stats.poisson(3)),
    "zinbinom(x, 3, 2, 0.2": inflated(stats.nbinom(2, 0.4)),
    "zibinom(x, 0.3, 7, 0.2": inflated(stats.binom(7, 0.3)),
}


def value(text, x):
    return Evaluator(Table({"x": Column("numeric", x)}, len(x))).numbers(parse_expression(text))


@pytest.mark.parametrize("call", CASES)
def test_inside_and_outside_the_support(call):
    assert {each.split("(")[0] for each in CASES} == set(FORMULAS)
    exact, counts = CASES[call], hasattr(CASES[call], "pmf")
    x = np.array([-2.0, 0, 1, 3, 7, 9] if counts else [-2, 0, 0.3, 0.9, 1, 4])
    assert value(f"d{call})", x) == pytest.approx(exact.pmf(x) if counts else exact.pdf(x), rel=1e-10, abs=1e-40)
    assert value(f"d{call}, log = TRUE)", x[2:4]) == pytest.approx(
        exact.logpmf(x[2:4]) if counts else exact.logpdf(x[2:4])
    )
    if FORMULAS[call.split("(")[0]].below:
        x = np.r_[x, 2.5]
        assert value(f"p{call})", x) == pytest.approx(exact.cdf(x), rel=1e-10, abs=1e-14)
        assert np.exp(value(f"p{call}, lower.tail = FALSE, log.p = TRUE)", x)) == pytest.approx(
            exact.sf(x), rel=1e-9, abs=1e-14
        )


def test_lambert_w():
    x = np.r_[-np.exp(-1) + np.geomspace(1e-9, 0.36, 40), 0, np.geomspace(1e-300, 1e300, 200), np.linspace(0.1, 30, 50)]
    assert value("lambertW(x)", x) == pytest.approx(special.lambertw(x).real, rel=1e-11, abs=0)
    assert np.isnan(value("lambertW(x)", np.array([-0.4])))


@pytest.mark.parametrize(
    ("curve", "exact"),
    [
        ("pgamma(x, a, b)", lambda x, a, b: stats.gamma.cdf(x, a, scale=1 / b)),
        ("pbeta(x / 4, a, b)", lambda x, a, b: stats.beta.cdf(x / 4, a, b)),
        ("pt(b * (x - 1), a)", lambda x, a, b: stats.t.cdf(b * (x - 1), a)),
        ("dweibull(x, a, b)", lambda x, a, b: stats.weibull_min.pdf(x, a, scale=b)),
    ],
)
def test_a_curve_of_them_has_least_squares_estimates_and_errors(curve, exact):
    from scipy.optimize import curve_fit

    x = np.linspace(0, 3.9, 60)
    y = np.random.default_rng(0).normal(exact(x, 3, 2), 0.01)
    fit, (theirs, covariance) = (
        run("fits", columns(x=x, y=y), model=f"y ~ dnorm({curve}, s)"),
        curve_fit(exact, x, y, [3, 2]),
    )
    found = sorted(fit.coefficients, key=lambda row: row.name)[:2]
    assert [row.estimate for row in found] == pytest.approx(theirs, rel=1e-5)
    assert [row.se for row in found] == pytest.approx(np.sqrt(covariance.diagonal()), rel=0.03)
