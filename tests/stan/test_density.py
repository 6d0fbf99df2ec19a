"""Stan's log density equals the engine's, constants and all, for every distribution, prior and operation."""

import cmdstanpy
import numpy as np
import pytest
from scipy import stats

from analysing import CACHE, columns
from kinds import DATA as STUDY
from kinds import KINDS
from wilks_engine.bayes.fitted import prepare, ready_to_sample
from wilks_engine.bayes.laplace import LaplaceApproximation
from wilks_engine.bayes.prior_families import FAMILIES
from wilks_engine.bayes.priors import HORSESHOES
from wilks_engine.distributions.families import FAMILIES as GLM_FAMILIES
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.model.binding import bind_request
from wilks_engine.model.mixed.joint import effects_of, given_effects
from wilks_engine.model.mixed.marginal import Marginal
from wilks_readers.sources import read_inline
from wilks_schemas.fits import FitRequest
from wilks_stan.model_data import stan_data
from wilks_stan.source import SCALAR_OPERATIONS, VECTOR_OPERATIONS
from wilks_stan.toolchain import cmdstan_toolchain

RNG = np.random.default_rng(1)
COUNTS = RNG.integers(0, 9, 30)
DATA = columns(
    x=np.linspace(0.1, 0.9, 30),
    count=COUNTS,
    rest=9 - COUNTS,
    huge=COUNTS * 10**9,
    amount=RNG.uniform(0.1, 0.9, 30),
    w=RNG.integers(1, 4, 30),
    side=RNG.integers(-1, 2, 30),
    plot=[f"p{row % 10}" for row in range(30)],
)


def log_density(posterior, points, u):
    """Stan samples any random effects, so their integral gives way to the density at `u`."""
    total, likelihood, theta = posterior.log_density(points), posterior.likelihood, posterior.coefficients(points)
    if len(u):
        rows = given_effects(likelihood, theta, effects_of(likelihood, theta, np.tile(u, (len(theta), 1))), slice(None))
        total += likelihood.pooled.weighted(rows).sum(axis=1) + stats.norm.logpdf(u).sum()
        total -= likelihood.loglik_of(likelihood.value(theta))
    return total


@pytest.fixture(scope="module")
def agree():
    program = cmdstanpy.CmdStanModel(exe_file=cmdstan_toolchain(CACHE).own_program())

    @np.errstate(all="ignore")
    def check(model, tolerance=1e-8, data=DATA):
        request = FitRequest(data=data, model=model)
        prepared = prepare(bind_request(request, read_inline(request.data).table)[0][0])
        prepared, laplace = ready_to_sample(prepared)
        posterior = prepared.posterior
        laplace, z = LaplaceApproximation(laplace.centre, 0.05 * laplace.root), np.cos(np.arange(len(laplace.centre)))
        mixed = isinstance(posterior.likelihood, Marginal)
        u = np.sin(np.arange(posterior.likelihood.integrand.design.size if mixed else 0))
        theirs = program.log_prob({"z": z, "effects": u}, stan_data(posterior, laplace), sig_figs=17).to_numpy()[0]
        steps = 1e-4 * np.eye(len(z))
        here, up, down = (
            log_density(posterior, laplace.centre + at @ laplace.root.T, u) for at in (z[None], z + steps, z - steps)
        )
        assert theirs[0] == pytest.approx(here[0], abs=tolerance)
        assert theirs[1 : 1 + len(z)] == pytest.approx((up - down) / 2e-4, abs=1e4 * tolerance, rel=1e-4)

    return check


@pytest.mark.parametrize("awkward", [False, True], ids=["plain", "weighted and censored"])
@pytest.mark.parametrize("family", [name for name in GLM_FAMILIES if not name.startswith("quasi")])
def test_every_distribution(agree, family, awkward):
    distribution = GLM_FAMILIES[family].statement.distribution
    response = "cbind(count, rest)" if distribution.has_trials else "count" if distribution.discrete else "amount"
    response = "I(amount * (w > 1))" if distribution.has_atom else "w" if family.startswith("truncated") else response
    more = {"frequencies": "w", "right_censored": "side > 0", "left_censored": "side < 0"} if awkward else {}
    if family in ("ordinal", "multinomial"):
        response, more = "I(count %/% 2)", {"frequencies": "w"} if awkward else {}
    agree({"formula": f"{response} ~ x + offset(x / 9)", "family": family, **more})


@pytest.mark.parametrize("more", [{}, {"frequencies": "w"}], ids=["plain", "weighted"])
@pytest.mark.parametrize("terms", ["x", "0 + x", "x + plot", "x:plot + offset(x)"])
@pytest.mark.parametrize(
    ("response", "family"),
    [("amount", "gaussian"), ("count", "poisson"), ("count", "negbin"), ("I(w > 1)", "binomial")],
)
def test_stans_glm_functions_and_factors_of_many_levels(agree, response, family, terms, more):
    agree({"formula": f"{response} ~ {terms}", "family": family, **more})


@pytest.mark.parametrize("name", [name for name, row in NOTATIONS.items() if "site" not in row.order])
def test_every_notation_with_censored_and_exact_rows(agree, name):
    """This also covers a distribution that is no GLM family."""
    row = NOTATIONS[name]
    written = row.forms[0].written if row.forms else row.distribution.arguments
    arguments = [f"{key} = p{at}" for at, key in enumerate(written)] + ["size = 8"] * row.distribution.has_trials
    formula = f"{'count' if row.distribution.discrete else 'amount'} ~ {name}({', '.join(arguments)})"
    agree({"formula": formula, "right_censored": "side > 0", "left_censored": "side < 0"})


@pytest.mark.parametrize("terms", ["x", "x + (1 | region)"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_likelihood(agree, kind, terms):
    agree(KINDS[kind].model(terms), data=STUDY, tolerance=1e-6 if kind == "normalised" else 1e-8)


@pytest.mark.parametrize(
    "model",
    [
        "amount ~ truncated(mixture(dnorm(a, s), dlnorm(b, s), weights = p), lower = x / 9, upper = 1)",
        "count ~ hurdle(mixture(dpois(a), dnbinom(mu = b, size = 2), weights = p), z)",
        "Surv(count - 1, count + w, type = 'interval2') ~ zero_inflated(dbetabinom(p, 12, theta), z)",
        "amount ~ custom(k * log(amount) - r * amount, 'unit', normalise = TRUE)",
        "Surv(amount, side > 0) ~ custom(log(r) - r * amount, 'positive')",
        "count ~ truncated(custom(count * log(m) - m - lfactorial(count), 'counts'), upper = 9)",
        *(f"clm(w ~ x, link = {link})" for link in ("probit", "cloglog", "cauchit")),
    ],
)
def test_wrappers_within_wrappers(agree, model):
    agree(model, tolerance=1e-6 if "custom" in model else 1e-8)


@pytest.mark.parametrize("terms", ["~ factor(w)", "~ factor(w) + factor(side)", "~ factor(w) + x"])
@pytest.mark.parametrize("formula", ["count ~ dnbinom(mu = a * x^b, size = k)", "count ~ dbinom(size = 9, prob = a)"])
def test_submodels_that_must_keep_to_a_range(agree, formula, terms):
    agree({"formula": formula, "parameters": {"a": {"formula": terms}}})


@pytest.mark.parametrize(
    "formula",
    [
        "huge ~ dnbinom(mu = a * x^b, size = k)",
        "count ~ dnbinom(mu = m, size = exp(a + b * x))",
        "amount ~ dnorm(a + x * (b + x), exp(c * x))",
        "count ~ dpois(a + b * x)",
        "count ~ dbinom(size = 9, prob = a / (1 + a * h * x))",
    ],
)
def test_models_that_are_written_out(agree, formula):
    agree({"formula": formula})


@pytest.mark.parametrize("family", ["gaussian", "lognormal", "gamma", "student"])
def test_precisions(agree, family):
    agree({"formula": "amount ~ x", "family": family, "precisions": "w + 0.5"})


@pytest.mark.parametrize("formula", ["I(3e9 + count) ~ dpois(m)", "I(3e9 + count) ~ dbinom(size = 9e9, prob = p)"])
def test_counts_beyond_stans_integers(agree, formula):
    agree({"formula": formula}, tolerance=1e-3)


@pytest.mark.parametrize(
    "model",
    [
        "amount ~ x + (x + w | plot)",
        {"formula": "count ~ x + (x || plot) + (1 | side)", "family": "negbin", "frequencies": "w"},
        {"formula": "amount ~ x + (1 | plot)", "right_censored": "side > 0"},
        {"formula": "amount ~ x + (x | plot)", "parameters": {"cor_x.(Intercept)|plot": {"fixed": 0.5}}},
        {
            "formula": "count ~ dzipois(a * x^b, p)",
            "parameters": {
                name: {"formula": "~ (1 | plot)", "link": link} for name, link in (("a", "log"), ("p", "logit"))
            },
        },
    ],
    ids=["three correlated", "crossed", "censored", "held correlation", "in two parameters"],
)
def test_random_effects(agree, model):
    agree(model)


PRIORS = {
    "normal": "normal(1, 2)",
    "student_t": "student_t(3, 1, 2)",
    "cauchy": "cauchy(1, 2)",
    "double_exponential": "double_exponential(1, 2)",
    "exponential": "exponential(2)",
    "gamma": "gamma(3, 2)",
    "lognormal": "lognormal(1, 2)",
    "beta": "beta(2, 3)",
    "uniform": "uniform(-1, 3)",
    "inv_gamma": "inv_gamma(3, 2)",
}


@pytest.mark.parametrize("family", FAMILIES)
def test_every_prior_whole_and_truncated(agree, family):
    parameters = {"b": {"upper": 0.8}, "c": {"lower": 0.1, "upper": 0.9}}
    assert family in PRIORS, f"Add an example of `{family}` to PRIORS."
    priors = dict.fromkeys("abcs", PRIORS[family])
    agree({"formula": "amount ~ dnorm(a + b * x + c * x^2, s)", "parameters": parameters, "priors": priors})


@pytest.mark.parametrize(
    "prior", [*HORSESHOES, "regularized_horseshoe(0.1, 3, 5)", "normal(0.5, tau)", "laplace(0, tau)"]
)
def test_estimated_scales(agree, prior):
    agree({"formula": "count ~ x + w + amount", "family": "poisson", "priors": {"slopes": prior}})


def test_every_operation(agree):
    in_stan = VECTOR_OPERATIONS | SCALAR_OPERATIONS
    # The others arise only in derivatives, which Stan finds for itself.
    derived = {"tetragamma", "pentagamma", *(name for name in OPERATIONS if "." in name)}
    assert set(in_stan) == OPERATIONS.keys() - derived, "Add it to a table in wilks_stan/source.py."
    special = {
        "softplus": "log1p(exp({}))",
        "negate": "-({})",
        "acosh": "acosh(1 + {})",
        "ifelse": "ifelse({0} > 0.3, {0}, 2)",
        "round": "round(7 * {})",
        "log_pnorm": "pnorm({}, log.p = TRUE)",
        "log_pgamma": "pgamma(0.4, {0}, 2 * {0})",
        "log_pgamma_above": "pgamma({0}, 3 * {0}, lower.tail = FALSE)",
        "log_pbeta": "pbeta({0}, 2 * {0}, 1 + {0})",
        "positive_part": "dexp({})",
        "log_step": "dlnorm({})",
    }
    special |= {name: f"{name}({{}}, 0.31)" for name in ("pmin", "pmax")}
    special |= {name: f"(({{0}} > 0.2) {name} ({{0}} < 0.4))" for name in "&|"}
    terms = []
    for at, name in enumerate(in_stan):
        form = special.get(name, f"{name}({{}})" if name[0].isalpha() else f"(({{}}) {name} 0.31)")
        terms.append(f"{1 + at / 100} * ({form.format('a * x')} + {form.format('a')})")
    for part in np.array_split(terms, 4):
        formula = f"amount ~ dnorm(a + 0.01 * ({' + '.join(part)}), 1)"
        agree({"formula": formula, "priors": {"a": "beta(500, 400)"}})
