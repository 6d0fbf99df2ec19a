"""Quadrature against a fine grid of SciPy's densities, and Laplace's approximation against its dense formula."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from analysing import by_name, columns, refusal, run, warned
from wilks_schemas import limits

from .studies import (
    COUNT,
    DATA,
    DESIGN,
    ETA,
    GRID,
    GROUPS,
    LOG_MASS,
    ROWS,
    SD,
    VALUES,
    G,
    H,
    W,
    X,
    Y,
    by_group,
    estimates,
    greatest,
    poisson,
    poisson_rows,
)

RNG = np.random.default_rng(5)
U, CHANCE, MEAN = GRID[:, None], special.expit(ETA), np.exp(ETA)
CLUMPED, AMOUNT = RNG.negative_binomial(2, 2 / (2 + 3 * MEAN)), RNG.gamma(4, MEAN / 4)
HITS, SHARE = RNG.binomial(9, RNG.beta(4 * CHANCE, 4 - 4 * CHANCE)), RNG.beta(20 * CHANCE, 20 - 20 * CHANCE)
YES, CUT, HEAVY = RNG.random(ROWS) < CHANCE, RNG.random(ROWS) < 0.2, ETA + RNG.standard_t(4, ROWS)
GAPPY = RNG.poisson(8, ROWS) * (RNG.random(ROWS) < special.expit(np.linspace(-2, 4, GROUPS))[G])
SPREAD, OFFERED = RNG.normal(X, np.exp(np.linspace(-1, 1, GROUPS))[G]), 10 * W**2
ATTACK = special.expit(np.linspace(-1, 2, GROUPS))[G]
EATEN = RNG.binomial(OFFERED, ATTACK / (1 + ATTACK * 0.03 * OFFERED))
WIDE = columns(
    **VALUES,
    clumped=CLUMPED,
    amount=AMOUNT,
    hits=HITS,
    share=SHARE,
    yes=YES,
    cut=CUT,
    heavy=HEAVY,
    gappy=GAPPY,
    spread=SPREAD,
    offered=OFFERED,
    eaten=EATEN,
)


def glmm(response, family, **more):
    return {"formula": f"{response} ~ x + (1 | g)", "family": family, **more}


def varying(formula, parameter, link):
    return {"formula": formula, "parameters": {parameter: {"formula": "~ 1 + (1 | g)", "link": link}}}


def eta(theta):
    return theta[0] + theta[1] * X + theta[-1] * U


def of(named, parameter):
    return named[f"{parameter}.(Intercept)"] + named[f"{parameter}.{SD}"] * U


def shapes(theta):
    return theta[2] * special.expit(eta(theta)), theta[2] * special.expit(-eta(theta))


GLMMS = {
    "poisson": (glmm("count", "poisson"), poisson_rows),
    "frequencies": (glmm("count", "poisson", frequencies="w"), lambda t: W * poisson_rows(t)),
    "offset": (poisson("x + offset(log(w)) + (1 | g)"), lambda t: stats.poisson.logpmf(COUNT, W * np.exp(eta(t)))),
    "binary": (glmm("yes", "binomial"), lambda t: stats.bernoulli.logpmf(YES, special.expit(eta(t)))),
    "probit": (glmm("yes", "binomial", link="probit"), lambda t: special.log_ndtr(np.where(YES, 1, -1) * eta(t))),
    "negbin": (glmm("clumped", "negbin"), lambda t: stats.nbinom.logpmf(CLUMPED, t[2], t[2] / (t[2] + np.exp(eta(t))))),
    "gamma": (
        glmm("amount", "gamma", link="log"),
        lambda t: stats.gamma.logpdf(AMOUNT, t[2], 0, np.exp(eta(t)) / t[2]),
    ),
    "beta": (glmm("share", "beta"), lambda t: stats.beta.logpdf(SHARE, *shapes(t))),
    "betabinomial": (
        glmm("cbind(hits, 9 - hits)", "betabinomial"),
        lambda t: stats.betabinom.logpmf(HITS, 9, *shapes(t)),
    ),
    "censored": (
        glmm("y", "gaussian", right_censored="cut"),
        lambda t: np.where(CUT, stats.norm.logsf(Y, eta(t), t[2]), stats.norm.logpdf(Y, eta(t), t[2])),
    ),
}
WRITTEN_OUT = {
    "an attack rate": (
        varying("eaten ~ dbinom(size = offered, prob = a / (1 + a * b * offered))", "a", "logit"),
        lambda t: stats.binom.logpmf(EATEN, OFFERED, 1 / (1 / special.expit(of(t, "a")) + t["b"] * OFFERED)),
    ),
    "an SD": (
        varying("spread ~ dnorm(b * x, s)", "s", "log"),
        lambda t: stats.norm.logpdf(SPREAD, t["b"] * X, np.exp(of(t, "s"))),
    ),
    "a chance of zero": (
        varying("gappy ~ dzipois(m, p)", "p", "logit"),
        lambda t: np.log(
            special.expit(of(t, "p")) * (GAPPY == 0) + special.expit(-of(t, "p")) * stats.poisson.pmf(GAPPY, t["m"])
        ),
    ),
    "the centre of a t": (
        varying("heavy ~ dt(df = 4, mu = a + b * x, sigma = s)", "a", "identity"),
        lambda t: stats.t.logpdf(HEAVY, 4, of(t, "a") + t["b"] * X, t["s"]),
    ),
}


def assert_is_the_maximum(fit, loglik):
    assert fit.status == "optimum" and fit.loglik == pytest.approx(loglik(estimates(fit)), abs=2e-4)
    for step in 0.02 * np.linalg.cholesky(fit.vcov).T:
        up, here, down = (loglik(estimates(fit) + way * step) for way in (1, 0, -1))
        assert (up - down) / 0.04 == pytest.approx(0, abs=0.01), "The estimates are off by so many SEs."
        assert (2 * here - up - down) / 0.02**2 == pytest.approx(1, abs=0.01), "The covariance is wrong."


@pytest.mark.parametrize("name", GLMMS)
def test_a_glmm_is_the_maximum_of_the_true_integral(name):
    model, rows = GLMMS[name]
    fit = run("fits", WIDE, model=model)
    assert fit.integration == "quadrature"
    assert_is_the_maximum(fit, lambda theta: by_group(rows(theta)).sum())


@pytest.mark.parametrize("name", WRITTEN_OUT)
def test_any_parameter_can_vary_among_groups(name):
    model, rows = WRITTEN_OUT[name]
    fit = run("fits", WIDE, model=model)
    assert_is_the_maximum(fit, lambda t: by_group(rows(dict(zip(by_name(fit.coefficients), t, strict=True)))).sum())


def test_quadrature_in_two_dimensions():
    coarse, log_mass = GRID[150:-150:4], LOG_MASS[150:-150:4] + np.log(4)
    u, v = (each.reshape(-1, 1) for each in np.meshgrid(coarse, coarse))

    def loglik(t):
        linear = t[0] + t[2] * u + X * (t[1] + t[3] * (t[4] * u + np.sqrt(1 - t[4] ** 2) * v))
        groups = stats.poisson.logpmf(COUNT, np.exp(linear)).reshape(len(u), GROUPS, -1).sum(axis=2)
        return special.logsumexp(groups + np.add.outer(log_mass, log_mass).reshape(-1, 1), axis=0).sum()

    assert_is_the_maximum(run("fits", DATA, model=poisson("x + (x | g)")), loglik)


def laplace(theta, *groupings):
    """Of a Poisson model with an intercept for each grouping: the log-likelihood, the effects and their SDs."""
    scales = np.concatenate([np.full(codes.max() + 1, sd) for codes, sd in zip(groupings, theta[2:], strict=True)])
    z = np.hstack([np.eye(codes.max() + 1)[codes] for codes in groupings]) * scales

    def mean(u):
        return np.exp(DESIGN @ theta[:2] + z @ u)

    def curvature(u):
        return z.T * mean(u) @ z + np.eye(len(u))

    u = optimize.root(lambda u: z.T @ (mean(u) - COUNT) + u, np.zeros(len(scales)), jac=curvature, tol=1e-13).x
    loglik = stats.poisson.logpmf(COUNT, mean(u)).sum() - (u @ u + np.linalg.slogdet(curvature(u))[1]) / 2
    return loglik, scales * u, scales * np.sqrt(np.linalg.inv(curvature(u)).diagonal())


def test_crossed_groups_take_laplaces_approximation():
    fit = run("fits", DATA, model=poisson("x + (1 | g) + (1 | h)"))
    assert fit.integration == "laplace" and fit.r_laplace_loglik is None
    assert_is_the_maximum(fit, lambda theta: laplace(theta, G, H)[0])
    _, effects, sds = laplace(estimates(fit), G, H)
    assert np.concatenate([term.effects for term in fit.random_effects]) == pytest.approx(effects, abs=1e-5)
    assert np.concatenate([term.sds for term in fit.random_effects]) == pytest.approx(sds, abs=1e-5)


def test_the_laplace_fit_stands_beside_the_accurate_one():
    accurate, rough = (run("fits", DATA, model=poisson("x + (1 | g)"), integration=way) for way in ("auto", "laplace"))
    assert rough.loglik == pytest.approx(greatest(lambda theta: laplace(theta, G)[0], [0.5, 0.5, 1]), abs=1e-6)
    assert accurate.r_laplace_loglik == pytest.approx(rough.loglik, abs=1e-5) != accurate.loglik
    assert [row.r_laplace_estimate for row in accurate.coefficients] == pytest.approx(estimates(rough), abs=1e-3)


def peaks(seed, each):
    """A fit to groups whose peaks lie far apart for their width, and the true log-likelihood."""
    rng, g = np.random.default_rng(seed), np.arange(15).repeat(each)
    x = rng.uniform(0.3, 10, len(g))
    y = 10 * np.exp(-(((x - 5 - 1.5 * rng.normal(size=15)[g]) / 1.5) ** 2)) + 0.4 * rng.normal(size=len(g))
    fine = np.linspace(-6, 6, 4001)[:, None]

    def loglik(a, b, s, sd):
        rows = stats.norm.logpdf(y, 10 * np.exp(-(((x - a - sd * fine) / b) ** 2)), s).reshape(len(fine), 15, -1)
        return special.logsumexp(rows.sum(axis=2) + stats.norm.logpdf(fine) + np.log(0.003), axis=0).sum()

    model = varying("y ~ dnorm(10 * exp(-(x - a)^2 / b^2), s)", "a", "identity")
    return run("fits", columns(y=y, x=x, g=g), model=model), loglik


@pytest.mark.parametrize("seed", [1, 7, 19])
def test_each_groups_peak_is_found_however_far_from_the_average(seed):
    fit, loglik = peaks(seed, 10)
    assert fit.loglik == pytest.approx(loglik(*estimates(fit)), abs=1e-3) and not fit.warnings
    assert fit.loglik > loglik(5, 1.5, 0.4, 1.5)


def test_a_peak_that_could_lie_on_either_side_of_a_groups_rows_is_warned_of():
    fit, loglik = peaks(2, 4)
    (notice,) = fit.warnings
    assert notice.code == "rough_integral" and f"{loglik(*estimates(fit)) - fit.loglik:.2g}" in notice.message


def test_a_model_with_nothing_to_estimate_still_takes_quadrature():
    fixed = {name: {"fixed": value} for name, value in (("(Intercept)", 0.5), ("x", 0.4), (SD, 2))}
    fit = run("fits", DATA, model=poisson("x + (1 | g)", parameters=fixed))
    assert fit.loglik == pytest.approx(by_group(poisson_rows([0.5, 0.4, 2])).sum(), abs=1e-4)


def test_groups_of_nothing_but_successes_or_failures_have_no_aic():
    fit = run("fits", columns(y=G % 3 == 0, g=G), model={"formula": "y ~ (1 | g)", "family": "binomial"})
    assert (fit.converged, fit.aic, warned(fit)) == (False, None, {"infinite_estimate"})


def test_separation_is_named():
    fit = run(
        "fits",
        columns(y=YES | (X > 0.5), high=X > 0.5, g=G),
        model={"formula": "y ~ high + (1 | g)", "family": "binomial"},
    )
    assert "infinite_estimate" in warned(fit) and fit.coefficients[1].se is None


def test_groups_of_one_binary_row_are_not_identified():
    fit = run("fits", columns(y=YES, x=X, g=range(ROWS)), model={"formula": "y ~ x + (1 | g)", "family": "binomial"})
    assert "not_identifiable" in warned(fit)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("y ~ dnorm(a + b * x + (1 | g), s)", "a line of its own"),
        ("y ~ x + (0 | g)", "(0 | g)"),
        ("y ~ x + (1 | nowhere)", "nowhere"),
        ("y ~ x * (1 | g)", "only be added"),
        ("y ~ x | g", "in brackets"),
        (varying("y ~ dnorm(a + b * pmax(x - c, 0), s)", "c", "identity"), "`c`"),
        ("y ~ x + (factor(g):factor(h) | block)", str(limits.RANDOM_COLUMNS)),
    ],
)
def test_terms_without_a_meaning_are_refused(model, said):
    problem = refusal("fits", DATA, model=model)
    assert problem.status < 500 and said in problem.detail + problem.hint


def test_too_many_crossed_groups_are_refused():
    rng = np.random.default_rng(0)
    a, b = rng.integers(limits.CROSSED_EFFECTS + 500, size=(2, 8 * limits.CROSSED_EFFECTS))
    problem = refusal("fits", columns(y=rng.normal(size=len(a)), a=a, b=b), model="y ~ 1 + (1 | a) + (1 | b)")
    assert f"{limits.CROSSED_EFFECTS:,}" in problem.detail


@pytest.mark.parametrize("seed", [27, 54])
def test_a_level_with_only_zeros_leaves_the_fit_of_the_other_rows(seed):
    rng = np.random.default_rng(seed)
    a, g = (rng.integers(0, count, size) for size in [rng.integers(60, 160)] for count in (3, 12))
    x = rng.normal(size=len(a))
    data = columns(y=rng.poisson(np.exp(1.5 + rng.normal(0, 0.7, 12)[g] + x / 2)) * (a > 0), a=a, g=g)
    model = "glmer(y ~ factor(a) + (1 | g), family = poisson)"
    every, others = run("fits", data, model=model), run("fits", data, model=model, subset="a > 0")
    assert every.status == "limit" and every.loglik == pytest.approx(others.loglik, abs=1e-3)
