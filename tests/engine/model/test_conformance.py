"""The laws that every `Objective` and every `Likelihood` obeys. A new one needs only a row in a table here."""

import json
from functools import cache

import numpy as np
import pytest

from analysing import columns
from kinds import DATA as STUDY
from kinds import KINDS
from wilks_engine.bayes.laplace import PriorTerm
from wilks_engine.bayes.priors import Prior
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.inference.maximise import maximise
from wilks_engine.model.binding import bind_request
from wilks_engine.model.likelihood import programmable, row_wise
from wilks_engine.optimise.minimise import minimise, with_barrier
from wilks_engine.optimise.penalised import Penalised
from wilks_engine.selection.penalties import Penalty
from wilks_engine.validation import parse_request
from wilks_readers.sources import read_inline
from wilks_schemas.fits import FitRequest
from wilks_schemas.problems import Refusal

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
ROWS, MEMBERS = 120, 3
RNG = np.random.default_rng(14)
X = RNG.uniform(0.5, 3, ROWS)
CHANCE = RNG.beta(2 + X, 4)
PRESENT = RNG.random(ROWS) > 0.3
GROUP, EFFECTS = RNG.integers(3, size=ROWS), np.tile(np.random.default_rng(0).normal(size=(2, 10)), ROWS // 10)
DATA = columns(
    x=X,
    g=np.array(list("abc"))[GROUP],
    w=RNG.integers(1, 4, ROWS),
    cut=RNG.random(ROWS) < 0.2,
    real=1 + 2 * X + RNG.standard_t(4, ROWS),
    amount=RNG.gamma(3, X),
    share=CHANCE,
    count=RNG.negative_binomial(3, 3 / (3 + 4 * X)) * PRESENT,
    hits=RNG.binomial(12, CHANCE) * PRESENT,
    plot=[f"p{row % 10}" for row in range(ROWS)],
    grouped=RNG.normal(EFFECTS[0] + X * EFFECTS[1], 0.3),
    tally=RNG.poisson(np.exp(2 + EFFECTS[0] / 2) * X * np.exp(GROUP - 1.0)),
)
MODELS = {
    "normal GLM": "real ~ x + g",
    "normal curve": "real ~ dnorm(a * x^b, s)",
    "sd submodel": {"formula": "real ~ dnorm(a + b * x, s)", "parameters": {"s": {"formula": "~ x", "link": "log"}}},
    "lognormal": "amount ~ dlnorm(log(a * x / (h + x) + 1), s)",
    "t": "real ~ dt(df = v, mu = a + b * x, sigma = s)",
    "exponential": "amount ~ dexp(1 / (a * x^b))",
    "gamma": "amount ~ dgamma(k, scale = a * x^b)",
    "weibull": "amount ~ dweibull(k, a * x^b)",
    "beta": "share ~ dbeta(a + b * x, c)",
    "poisson GLM": {"formula": "count ~ x + offset(log(w))", "family": "poisson"},
    "negative binomial": {
        "formula": "count ~ dnbinom(mu = a * x^b, size = k)",
        "parameters": {"a": {"formula": "~ g"}},
    },
    "many levels": {"formula": "count ~ x + plot", "family": "poisson"},
    "geometric": "count ~ dgeom(plogis(a + b * x))",
    "binomial": "hits ~ dbinom(12, p * x^b / (1 + x))",
    "beta-binomial": "hits ~ dbetabinom(plogis(a + b * x), 12, theta)",
    "zero-inflated poisson": "count ~ dzipois(exp(a + b * x), z)",
    "zero-inflated negative binomial": "count ~ dzinbinom(a * x^b, k, z)",
    "zero-inflated binomial": "hits ~ dzibinom(plogis(a + b * x), 12, z)",
    "frequencies": {"formula": "count ~ dpois(a * x^b)", "frequencies": "w"},
    "precisions": {"formula": "real ~ x", "precisions": "w"},
    "by condition": {"formula": "amount ~ dweibull(k, a * x^b)", "right_censored": "cut"},
    "left-censored": {"formula": "real ~ dnorm(a + b * x, s)", "left_censored": "cut"},
}
MODELS |= {name: kind.model() for name, kind in KINDS.items()}
MIXED = {
    "linear mixed": "grouped ~ x + (x | plot)",
    **{f"grouped {name}": KINDS[name].model("x + (1 | region)") for name in ("ordinal", "N-mixture")},
    "crossed": {"formula": "tally ~ x + (1 | plot) + (1 | g)", "family": "poisson"},
    "quadrature": {
        "formula": "tally ~ dpois(a * x^b)",
        "parameters": {"a": {"formula": "~ (1 | plot)", "link": "log"}},
    },
}


@cache
def fitted(name):
    request = parse_request(
        FitRequest,
        json.dumps(
            {"data": STUDY if name.removeprefix("grouped ") in KINDS else DATA, "model": (MODELS | MIXED)[name]}
        ).encode(),
    )
    (model,), _ = bind_request(request, read_inline(request.data).table)
    fit = maximise(model)
    assert fit.regular.all()
    return fit


def near(name):
    """A likelihood, and a batch of points within about a standard error of its maximum."""
    fit = fitted(name)
    steps = np.random.default_rng(0).uniform(-0.1, 0.1, (MEMBERS, len(fit.theta)))
    return fit.model.likelihood, fit.theta + steps @ fit.covariance_root.T


def own_frequencies(likelihood):
    counts, sites = (
        np.random.default_rng(1).integers(3, size=(MEMBERS, likelihood.rows)) * 1.0,
        likelihood.observed.site_of_row,
    )
    return likelihood.with_frequencies(counts if sites is None else counts[:, sites])


def own_responses(likelihood, theta):
    return likelihood.with_response(likelihood.simulate(theta, np.random.default_rng(2)))


def prior(likelihood):
    size = likelihood.space.size
    return PriorTerm([Prior("normal", (1.0, 0.5))] * size, counted=np.eye(MEMBERS, size, dtype=bool))


LIKELIHOODS = [*MODELS, *MIXED]
WRAPPERS = {
    "own frequencies": lambda likelihood, theta: own_frequencies(likelihood),
    "own responses": own_responses,
    "barrier": lambda likelihood, theta: with_barrier(likelihood, 0.1),
    "prior": lambda likelihood, theta: Penalised(own_frequencies(likelihood), prior(likelihood)),
    "elastic net": lambda likelihood, theta: Penalised(
        own_responses(likelihood, theta), Penalty(np.ones(theta.shape[1], bool), 0.5, 2.0, 0.3, 1.0, np.sign(theta[0]))
    ),
}
OBJECTIVES = [(name, None) for name in LIKELIHOODS]
OBJECTIVES += [(name, wrapper) for name in ("binomial", "right-censored", "linear mixed") for wrapper in WRAPPERS]
OBJECTIVES += [("many levels", wrapper) for wrapper in ("own frequencies", "own responses", "prior")]


@pytest.fixture(params=OBJECTIVES, ids=lambda pair: ", ".join(filter(None, pair)))
def objective_at(request):
    name, wrapper = request.param
    likelihood, theta = near(name)
    return (WRAPPERS[wrapper](likelihood, theta) if wrapper else likelihood), theta


@pytest.fixture(params=LIKELIHOODS)
def likelihood_at(request):
    return near(request.param)


EXACT, EXPECTED = np.ones(MEMBERS, bool), np.zeros(MEMBERS, bool)


def assert_close(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * np.abs(expected).max())


@pytest.fixture
def assert_derivatives_close(request):
    """Those of a mixed model are found in part by differences, and so have fewer digits."""
    differenced = any(name in request.node.name for name in MIXED)
    return lambda actual, expected, tolerance=1e-9: assert_close(actual, expected, 3e-4 if differenced else tolerance)


def test_every_distribution_is_covered():
    covered = {fitted(name).model.distribution.name for name in MODELS}
    assert covered >= {row.distribution.name for row in NOTATIONS.values()}, "Add a model of it to MODELS."


def test_derivatives_are_those_of_the_value(objective_at, assert_derivatives_close):
    objective, theta = objective_at
    value, gradient, hessian = objective.derivatives(theta, EXACT)
    assert_close(value, objective.value(theta))
    for j, step in enumerate(1e-3 * np.diag(np.abs(hessian[0].diagonal()) ** -0.5)):
        above, below = (objective.derivatives(theta + way * step, EXACT) for way in (1, -1))
        assert gradient[:, j] * step[j] == pytest.approx((above.value - below.value) / 2, abs=1e-8)
        assert_derivatives_close(hessian[:, j] * step[j], (above.gradient - below.gradient) / 2, 1e-5)


def test_the_information_is_positive_and_has_its_factor(objective_at, assert_derivatives_close):
    objective, theta = objective_at
    scoring, factor = objective.derivatives(theta, EXPECTED), objective.information_factor(theta)
    assert_derivatives_close(scoring.gradient, objective.derivatives(theta, EXACT).gradient)
    assert np.all(np.linalg.eigvalsh(scoring.curvature) > 0)
    assert_close(factor.swapaxes(1, 2) @ factor, scoring.curvature)


def test_derivatives_along_a_basis_follow_the_chain_rule(objective_at, assert_derivatives_close):
    objective, theta = objective_at
    mixed = np.array([True, False, True])
    _, gradient, curvature = objective.derivatives(theta, mixed)
    basis = np.random.default_rng(3).normal(size=curvature.shape)
    for given, full in ((basis, basis), (basis[:, 0], basis[:, :1] * np.eye(theta.shape[1]))):
        along = objective.derivatives(theta, mixed, given)
        assert_derivatives_close(along.gradient, (gradient[:, None] @ full)[:, 0])
        assert_derivatives_close(along.curvature, full.swapaxes(1, 2) @ curvature @ full)


@pytest.mark.parametrize("members", [[1], [2, 0], [2, 2, 1, 0]])
def test_members_keep_their_own_data_when_selected(objective_at, members, assert_derivatives_close):
    objective, theta = objective_at
    members, mixed = np.array(members), np.array([True, False, True])
    part = objective.select(members).derivatives(theta[members], mixed[members])
    for chosen, whole in zip(part, objective.derivatives(theta, mixed), strict=True):
        assert_derivatives_close(chosen, whole[members])


def test_an_undefined_member_is_infinite_and_spares_the_rest(objective_at):
    objective, theta = objective_at
    spoilt = np.where(np.arange(MEMBERS)[:, None] == 1, np.nan, theta)
    for value in (objective.value(spoilt), objective.derivatives(spoilt, EXACT).value):
        assert value[1] == np.inf
        assert_close(value[[0, 2]], objective.value(theta)[[0, 2]])


def test_projection_never_harms_and_moves_only_free_coefficients(objective_at):
    objective, theta = objective_at
    free = np.broadcast_to(np.arange(theta.shape[1]) != 1, theta.shape)
    projected = objective.project(theta, free)
    assert np.all(objective.value(projected) <= objective.value(theta) + 1e-9)
    assert np.array_equal(projected[:, 1], theta[:, 1])


def test_an_ordinary_point_is_interior_and_free_of_rounding(objective_at):
    objective, theta = objective_at
    assert np.all(objective.rounding(theta) < 1e-9)
    assert not objective.near_constraint(theta).any()


def test_a_batch_is_minimised_as_its_members_are_alone(objective_at):
    objective, theta = objective_at
    together = minimise(objective, theta)
    alone = [minimise(objective.select(np.array([at])), theta[[at]]).value[0] for at in range(MEMBERS)]
    assert together.value == pytest.approx(alone, abs=1e-6)


def test_the_log_likelihood_is_a_sum_over_units(likelihood_at):
    likelihood, theta = likelihood_at
    for each in (likelihood, own_frequencies(likelihood), own_responses(likelihood, theta)):
        pointwise, frequencies = each.pointwise(theta), each.units.frequencies if each.units.of_row is None else None
        assert pointwise.shape == (MEMBERS, each.units.count)
        total = (pointwise * (1 if frequencies is None else frequencies)).sum(axis=1)
        assert_close(each.loglik_of(each.value(theta)), total)


def test_taking_a_row_twice_is_counting_it_twice(likelihood_at, assert_derivatives_close):
    likelihood, theta = likelihood_at
    count, once = likelihood.rows, likelihood.with_frequencies(None)
    rows = np.random.default_rng(4).integers(count, size=count)
    if (sites := once.observed.site_of_row) is not None:  # A visit that is taken twice is a further visit.
        rows = np.flatnonzero(np.isin(sites, rows))
    taken, counted = once.take(rows), once.with_frequencies(np.bincount(rows, minlength=count) * 1.0)
    assert_close(
        taken.pointwise(theta),
        once.pointwise(theta)[:, rows]
        if once.units.of_row is None
        else counted.pointwise(theta)[:, np.unique(once.units.of_row[rows])],
    )
    assert taken.n == counted.n
    for ours, theirs in zip(taken.derivatives(theta, EXACT), counted.derivatives(theta, EXACT), strict=True):
        assert_derivatives_close(ours, theirs)


@pytest.mark.parametrize("name", LIKELIHOODS)
def test_simulated_data_have_the_stated_moments_and_obey_bartletts_identities(name):
    likelihood, theta = near(name)
    likelihood, draws = likelihood.with_frequencies(None), 1500
    theta = np.repeat(theta[:1], draws, axis=0)
    simulated = own_responses(likelihood, theta)
    mean, variance = likelihood.moments(theta[:1])
    standard = (simulated.observed.y - mean) / np.sqrt(variance)
    # The moments of a mixed model are those of the fitted groups.
    if name not in MIXED and likelihood.observed.censoring is None:
        assert abs(standard.mean()) < 4 / np.sqrt(draws * likelihood.n)
        assert standard.var() == pytest.approx(1, abs=0.1)
    _, score, hessian = simulated.derivatives(theta, np.ones(draws, bool))
    white = np.linalg.solve(np.linalg.cholesky(hessian.mean(axis=0)), score.T)
    assert np.abs(white.mean(axis=1)).max() < 4 / np.sqrt(draws)
    assert np.cov(white) == pytest.approx(np.eye(len(white)), abs=0.15)


def test_starts_repeat_keep_to_the_space_and_include_valid_ones(likelihood_at):
    likelihood, theta = likelihood_at
    starts = likelihood.starts(32, np.random.default_rng(5))
    assert np.array_equal(starts, likelihood.starts(32, np.random.default_rng(5)), equal_nan=True)
    assert starts.shape == (32, theta.shape[1])
    valid = likelihood.value(starts) < np.inf
    assert valid.any()
    assert likelihood.space.contains(starts[valid]).all()
    assert likelihood.in_range(starts[valid]).all()


def test_a_capability_that_is_lacking_is_refused():
    sites, rows = fitted("crossed"), fitted("gamma")
    for capability in (row_wise, programmable):
        assert capability(rows.model.likelihood, "This") is rows.model.likelihood
        with pytest.raises(Refusal):
            capability(sites.model.likelihood, "This")
