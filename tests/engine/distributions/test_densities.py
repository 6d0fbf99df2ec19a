"""Densities, derivatives, tails and moments against textbook formulas in 60-digit arithmetic."""

import mpmath as mp
import numpy as np
import pytest

from wilks_engine.distributions.censored import density_for
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.distributions.observed import Observed

G = mp.loggamma


@pytest.fixture(autouse=True)
def precise():
    with mp.workdps(60), np.errstate(all="ignore"):
        yield


def log_beta(a, b):
    return G(a) + G(b) - G(a + b)


def log_choose(n, y):
    return G(n + 1) - G(y + 1) - G(n - y + 1)


def inflated(name):
    return lambda y, n, *args: mp.log(args[-1] * (y == 0) + (1 - args[-1]) * mp.exp(EXACT[name](y, n, *args[:-1])))


def compound(m, phi, p, of_amounts):
    """Σ over the number of gamma amounts, from 1, of its chance times a function of their total shape and scale."""
    rate, shape, scale = m ** (2 - p) / (phi * (2 - p)), (2 - p) / (p - 1), phi * (p - 1) * m ** (p - 1)
    terms = (mp.exp(EXACT["dpois"](j, None, rate)) * of_amounts(j * shape, scale) for j in range(1, 60 + int(3 * rate)))
    return mp.exp(-rate), mp.fsum(terms)


def tweedie(y, n, *args):
    atom, density = compound(*args, lambda k, s: y and mp.exp(EXACT["dgamma"](y, None, k * s, k)))
    return mp.log(density if y else atom)


EXACT = {
    "dnorm": lambda y, n, m, s: mp.log(mp.npdf(y, m, s)),
    "dlnorm": lambda y, n, m, s: mp.log(mp.npdf(mp.log(y), m, s) / y),
    "dt": lambda y, n, m, s, v: (
        -log_beta(0.5, v / 2) - mp.log(s * mp.sqrt(v)) - (v + 1) / 2 * mp.log(1 + ((y - m) / s) ** 2 / v)
    ),
    "dexp": lambda y, n, m: -mp.log(m) - y / m,
    "dgamma": lambda y, n, m, k: k * mp.log(k * y / m) - k * y / m - mp.log(y) - G(k),
    "dweibull": lambda y, n, s, k: mp.log(k / y) + k * mp.log(y / s) - (y / s) ** k,
    "dbeta": lambda y, n, p, t: (p * t - 1) * mp.log(y) + (t - p * t - 1) * mp.log(1 - y) - log_beta(p * t, t - p * t),
    "dpois": lambda y, n, m: y * mp.log(m) - m - G(y + 1),
    "dnbinom": lambda y, n, m, k: log_choose(y + k - 1, y) + k * mp.log(k / (k + m)) + y * mp.log(m / (k + m)),
    "dbinom": lambda y, n, p: log_choose(n, y) + y * mp.log(p) + (n - y) * mp.log(1 - p),
    "dbetabinom": lambda y, n, p, t: (
        log_choose(n, y) + log_beta(y + p * t, n - y + t - p * t) - log_beta(p * t, t - p * t)
    ),
    "dinvgauss": lambda y, n, m, k: mp.log(k / (2 * mp.pi * y**3)) / 2 - k * (y - m) ** 2 / (2 * m * m * y),
    "dtweedie": tweedie,
    "doccu": lambda y, n, psi, p: mp.log(psi * p if y else 1 - psi * p),
    "dnmix": lambda y, n, m, p: EXACT["dpois"](y, n, m * p),
    "dzipois": inflated("dpois"),
    "dzinbinom": inflated("dnbinom"),
    "dzibinom": inflated("dbinom"),
}
# (name, y, trials, the distribution's own arguments)
ORDINARY = [
    ("dnorm", 0.3, None, (1.0, 2.0)),
    ("dlnorm", 3.0, None, (0.2, 0.5)),
    ("dt", 3.0, None, (1.0, 0.8, 9.5)),
    ("dexp", 0.7, None, (2.0,)),
    ("dgamma", 0.7, None, (2.0, 3.5)),
    ("dweibull", 3.0, None, (2.0, 1.7)),
    ("dbeta", 0.6, None, (0.3, 5.0)),
    ("dinvgauss", 0.7, None, (2.0, 3.5)),
    ("dtweedie", 3.0, None, (2.0, 1.2, 1.4)),
    ("doccu", 1, None, (0.6, 0.3)),
    ("dnmix", 3, None, (6.0, 0.3)),
    ("dpois", 5, None, (3.2,)),
    ("dnbinom", 5, None, (3.2, 1.7)),
    ("dbinom", 5, 9, (0.3,)),
    ("dbetabinom", 5, 9, (0.3, 2.5)),
    ("dzipois", 2, None, (3.2, 0.25)),
    ("dzinbinom", 2, None, (3.2, 1.7, 0.25)),
    ("dzibinom", 2, 9, (0.3, 0.25)),
]
ZEROS = [(name, 0, trials, args) for name, y, trials, args in ORDINARY if isinstance(y, int)]
EXTREME = [
    ("dpois", 1e13 + 4e6, None, (1e13,)),
    ("dpois", 3, None, (1e-30,)),
    ("dnbinom", 1e13 + 4e6, None, (1e13, 1e14)),
    ("dnbinom", 3e13, None, (1e13, 2.0)),
    ("dzinbinom", 3e13, None, (1e13, 2.0, 0.25)),
    ("dbetabinom", 4e12, 1e13, (0.25, 6.0)),
    ("dnbinom", 9, None, (3.2, 1e6)),
    ("dnbinom", 9, None, (3.2, 1e-6)),
    ("dbinom", 2.5e12 + 2e6, 1e13, (0.25,)),
    ("dbinom", 9, 9, (0.3,)),
    ("dbetabinom", 5, 9, (0.3, 1e5)),
    ("dgamma", 2.00003, None, (2.0, 1e10)),
    ("dgamma", 1e-40, None, (2.0, 0.01)),
    ("dbeta", 0.2501, None, (0.25, 1e8)),
    ("dtweedie", 0.0, None, (2.0, 1.2, 1.4)),
    ("dtweedie", 30.5, None, (30.0, 0.02, 1.5)),
    ("dtweedie", 1e-6, None, (2.0, 1.2, 1.9)),
    ("dtweedie", 3.0, None, (2.0, 1.2, 1.02)),
    ("dt", 3.0, None, (1.0, 0.8, 1e5)),
    ("dt", 1e12, None, (1.0, 0.8, 0.5)),
]


@pytest.mark.parametrize("name", NOTATIONS)
def test_every_distribution_is_held_to_a_textbook_density(name):
    distribution = NOTATIONS[name].distribution
    tested = {NOTATIONS[case].distribution.name for case, *_ in ORDINARY if case in EXACT}
    assert distribution.name in tested, f"Add `{name}` to EXACT and ORDINARY, and if it is continuous to `exact_tail`."


def prepared(name, y, trials, args, side=None):
    distribution = NOTATIONS[name].distribution
    y, trials = (None if part is None else np.array([float(part)]) for part in (y, trials))
    ends = {None: (), 1: (distribution.before(y), y + np.inf), -1: (y - np.inf, y)}[side]
    values = [np.array([[value]]) for value in args]
    return distribution, Observed(y, trials, *ends), values + [1 - values[0]] * distribution.has_trials


def assert_derivatives(terms, exact, args, **tolerance):
    unit, point = np.eye(len(args), dtype=int), tuple(map(mp.mpf, args))
    for i, row in enumerate(terms.hessian):
        for found, order in [(terms.score[i], unit[i]), *((row[j], unit[i] + unit[j]) for j in range(i + 1))]:
            # Steps are relative to each argument, so that one rule serves 1e-30 and 1e14.
            slope = mp.diff(lambda *u: exact(*np.multiply(u, point)), [1] * len(args), order.tolist(), h=1e-15)
            scaled = np.ravel(found)[0] * np.prod(np.power(args, order))
            assert scaled == pytest.approx(float(slope), **tolerance)


def exact_tail(name, y, trials, args, upper):
    """The log probability of at least, or of at most, `y`."""
    if NOTATIONS[name].distribution.discrete:
        below = mp.fsum(mp.exp(EXACT[name](count, trials, *args)) for count in range(y + (not upper)))
        return mp.log(1 - below if upper else below)
    m, s, v = (*args, None, None)[:3]
    below = {
        "dnorm": lambda: mp.ncdf(y, m, s),
        "dlnorm": lambda: mp.ncdf(mp.log(y), m, s),
        "dt": lambda: 1 - mp.betainc(v / 2, 0.5, 0, v / (v + ((y - m) / s) ** 2), regularized=True) / 2,
        "dexp": lambda: 1 - mp.exp(-y / m),
        "dgamma": lambda: mp.gammainc(s, 0, y * s / m, regularized=True),
        "dinvgauss": lambda: (
            mp.ncdf(mp.sqrt(s / y) * (y / m - 1)) + mp.exp(2 * s / m) * mp.ncdf(-mp.sqrt(s / y) * (y / m + 1))
        ),
        "dtweedie": lambda: sum(compound(m, s, v, lambda k, scale: mp.gammainc(k, 0, y / scale, regularized=True))),
        "dweibull": lambda: 1 - mp.exp(-((y / m) ** s)),
        "dbeta": lambda: mp.betainc(m * s, s - m * s, 0, y, regularized=True),
    }[name]()
    return mp.log(1 - below if upper else below)


@pytest.mark.parametrize(("name", "y", "trials", "args"), ORDINARY + ZEROS + EXTREME)
def test_log_density_score_and_hessian(name, y, trials, args):
    def exact(*at):
        return EXACT[name](mp.mpf(y), trials and mp.mpf(trials), *map(mp.mpf, at))

    distribution, observed, values = prepared(name, y, trials, args)
    assert distribution.log_density(observed, values).item() == pytest.approx(float(exact(*args)), rel=1e-9)
    terms = distribution.terms(observed, values, True)
    assert (terms.value + distribution.constant(observed)).item() == pytest.approx(float(exact(*args)), rel=1e-9)
    assert_derivatives(terms, exact, args, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("size", [1e8, 1e12, 1e18, 1e100])
def test_the_negative_binomial_tends_to_the_poisson(size):
    distribution, observed, values = prepared("dnbinom", 9, None, (3.2, size))
    expected = float(EXACT["dpois"](9, None, mp.mpf(3.2))) + ((9 - 3.2) ** 2 - 9) / (2 * size)
    assert distribution.log_density(observed, values).item() == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("name", "y", "trials", "args"), ORDINARY + ZEROS)
def test_censored_rows(name, y, trials, args, side):
    def exact(*at):
        return exact_tail(name, y, trials, list(map(mp.mpf, at)), side == 1)

    distribution, observed, values = prepared(name, y, trials, args, side)
    terms = density_for(distribution, observed).terms(observed, values, True)
    assert terms.value.item() == pytest.approx(float(exact(*args)), rel=1e-12)
    assert_derivatives(terms, exact, args, rel=1e-10, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "y", "trials", "args", "upper"),
    [
        ("dnorm", 14.0, None, (0.0, 1.0), True),
        ("dgamma", 60.0, None, (2.0, 3.5), True),
        ("dgamma", 1e-20, None, (2.0, 3.5), False),
        ("dweibull", 1e-20, None, (2.0, 1.7), False),
        ("dt", 1e4, None, (1.0, 0.8, 9.5), True),
        ("dpois", 40, None, (3.2,), True),
        ("dnbinom", 40, None, (3.2, 1e12), True),
        ("dbinom", 2, 200, (0.3,), False),
        ("dbetabinom", 190, 200, (0.3, 80.0), True),
    ],
)
def test_far_tails(name, y, trials, args, upper):
    distribution, observed, values = prepared(name, y, trials, args, 1 if upper else -1)
    expected = float(exact_tail(name, y, trials, list(map(mp.mpf, args)), upper))
    assert density_for(distribution, observed).terms(observed, values, False).value.item() == pytest.approx(
        expected, rel=1e-10
    )


@pytest.mark.parametrize(
    ("name", "y", "trials", "args", "upper", "exact"),
    [
        ("dnorm", 900.0, None, (0.5, 1.0), True, lambda y, m, s: mp.ncdf(-(y - m) / s)),
        ("dweibull", 1e-200, None, (2.0, 1.7), False, lambda y, s, k: -mp.expm1(-((y / s) ** k))),
        ("dgamma", 900.0, None, (2.0, 3.5), True, lambda y, m, k: mp.gammainc(k, y * k / m, regularized=True)),
        ("dgamma", 1e-3, None, (2.0, 150.5), False, lambda y, m, k: mp.gammainc(k, 0, y * k / m, regularized=True)),
        ("dgamma", 2.01, None, (2.0, 1e4), True, lambda y, m, k: mp.gammainc(k, y * k / m, regularized=True)),
        ("dgamma", 0.7, None, (2.0, 0.003), True, lambda y, m, k: mp.gammainc(k, y * k / m, regularized=True)),
        ("dpois", 900, None, (3.2,), True, lambda y, m: mp.gammainc(y, 0, m, regularized=True)),
        ("dnbinom", 3000, None, (3.2, 2.0), True, lambda y, m, k: mp.betainc(y, k, 0, m / (m + k), regularized=True)),
        ("dnbinom", 5, None, (3.2, 1e7), True, lambda y, m, k: mp.betainc(y, k, 0, m / (m + k), regularized=True)),
        ("dbinom", 2, 9000, (0.3,), False, lambda y, p: mp.fsum(mp.exp(EXACT["dbinom"](k, 9000, p)) for k in range(3))),
        (
            "dbeta",
            0.001,
            None,
            (0.6, 400.0),
            False,
            lambda y, p, t: mp.betainc(p * t, t - p * t, 0, y, regularized=True),
        ),
        (
            "dt",
            1e9,
            None,
            (1.0, 0.8, 50.0),
            True,
            lambda y, m, s, v: mp.betainc(v / 2, 0.5, 0, v / (v + ((y - m) / s) ** 2), regularized=True) / 2,
        ),
    ],
)
def test_tails_that_would_underflow_or_cancel_keep_their_derivatives(name, y, trials, args, upper, exact):
    distribution, observed, values = prepared(name, y, trials, args, 1 if upper else -1)
    terms = density_for(distribution, observed).terms(observed, values, True)
    assert terms.value.item() == pytest.approx(float(mp.log(exact(mp.mpf(y), *map(mp.mpf, args)))), rel=1e-11)
    assert_derivatives(terms, lambda *at: mp.log(exact(mp.mpf(y), *at)), args, rel=1e-7, abs=1e-10)


@pytest.mark.parametrize(("name", "y", "trials", "args"), ORDINARY)
def test_moments_and_draws(name, y, trials, args):
    distribution, observed, values = prepared(name, y, trials, args)

    def moment(power):
        def weighted(value):
            return value**power * mp.exp(EXACT[name](value, trials, *args))

        if distribution.discrete:
            return float(mp.fsum(map(weighted, range(int(min(trials or 120, distribution.highest)) + 1))))
        negative, large = distribution.supports(Observed(np.array([-1.0, 2.0])))
        ends = [-mp.inf, 0, mp.inf] if negative else [0, 2, 20, 80 if name == "dtweedie" else 500] if large else [0, 1]
        return float(mp.quad(weighted, ends))

    with mp.workdps(15):
        mean, variance = moment(1), moment(2) - moment(1) ** 2
    assert distribution.mean(values, observed.trials).item() == pytest.approx(mean, rel=1e-9)
    assert distribution.variance(values, observed.trials).item() == pytest.approx(variance, rel=1e-9)

    count = 50_000
    spread = [np.broadcast_to(value, (count, 1)) for value in values]
    draws = distribution.draw(spread, observed.trials, np.random.default_rng(1)).ravel()
    for sample, expected in [
        (draws, mean),
        ((draws - mean) ** 2, variance),
        (draws <= y, float(mp.exp(exact_tail(name, y, trials, args, False)))),
    ]:
        assert sample.mean() == pytest.approx(expected, abs=4 * sample.std() / np.sqrt(count))


@pytest.mark.parametrize("shape", [10.0, 3e3, 4e3, 1e9])
def test_the_variance_of_a_sharp_weibull(shape):
    expected = mp.gamma(1 + 2 / mp.mpf(shape)) - mp.gamma(1 + 1 / mp.mpf(shape)) ** 2
    found = NOTATIONS["dweibull"].distribution.variance([1.0, np.float64(shape)], None)
    assert found == pytest.approx(float(expected), rel=1e-8, abs=0)
