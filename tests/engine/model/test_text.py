"""A model as lines of text: each statement against its JSON equal, its errors, its printed form and its name."""

import random

import pytest

from analysing import by_name, refusal, run, warned
from wilks_engine.model.specification import read_models
from wilks_engine.model.text.printing import lines_of
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal

CONES = "cones ~ dnbinom(mu = a * dbh^b, size = k)"


def given(**parameters):
    return {"formula": CONES, "parameters": parameters}


EQUALS = {
    f"{CONES}\na ~ wave": given(a={"formula": "~ wave"}),
    f"{CONES}; log(a) ~ wave; sqrt(k) ~ 1": given(a={"formula": "~ wave", "link": "log"}, k={"link": "sqrt"}),
    f"{CONES}; k <- 3 / 2": given(k={"fixed": 1.5}),
    f"{CONES}\n-1 < b <= 2\nk > 1.6": given(b={"lower": -1, "upper": 2}, k={"lower": 1.6}),
    f"top = 2 # a comment; with ~ in it\r\n{CONES}\r\ntop >= b": given(b={"upper": 2}),
    f"{CONES}; a ~ wave; a.wavew <- 0.1; start(b = 2)": given(
        a={"formula": "~ wave"}, b={"start": 2}, **{"a.wavew": {"fixed": 0.1}}
    ),
    "mu <- a *\n  size\n  + 0\n\ncones ~ d;; size <- dbh^b\nd <- dnbinom(mu = mu,\n size = k)": {"formula": CONES},
    "cones ~ z\n + wave\nz <- dbh^2; sigma ~ wave": {
        "formula": "cones ~ I(dbh^2) + wave",
        "parameters": {"sigma": {"formula": "~ wave"}},
    },
    "cones ~ dbh + I(dbh^2); dbh <- 0.5": {"formula": "cones ~ dbh + I(dbh^2)", "parameters": {"dbh": {"fixed": 0.5}}},
    "cones ~ dbinom(n, p); n <- 400": {"formula": "cones ~ dbinom(400, p)"},
    "cones ~ dbh; options(precisions = 1 / dbh, right_censored = cones > 150)": {
        "formula": "cones ~ dbh",
        "precisions": "1 / dbh",
        "right_censored": "cones > 150",
    },
    "m <- MASS::glm.nb(cones ~ dbh, data = fir, link = sqrt)": {
        "formula": "cones ~ dbh",
        "family": "negbin",
        "link": "sqrt",
    },
    "glm(cones ~ dbh | wave, family = zinegbin)": {
        "formula": "cones ~ dbh",
        "family": "zinegbin",
        "parameters": {"zprob": {"formula": "~ wave"}},
    },
    f"mle2({CONES}, start = list(a = 1), parameters = list(a ~ wave), data = fir)": given(a={"formula": "~ wave"}),
    "nls(cones ~ a * dbh^b, fir, list(a = 1, b = 2))": {"formula": "cones ~ dnorm(a * dbh^b, sigma)"},
}


def numbers(model):
    fit = run("fits", "fir", model=model)
    return {"loglik": fit.loglik, "k": fit.k} | {row.name: row.estimate for row in fit.coefficients}


@pytest.mark.parametrize("text", EQUALS)
def test_a_statement_is_its_json_equal_and_each_prints_as_text_that_reads_back(text):
    expected = pytest.approx(numbers(EQUALS[text]), rel=1e-5)
    assert numbers(text) == expected
    for model in (Model(formula=text), Model(**EQUALS[text])):
        assert numbers("\n".join(lines_of(model))) == expected


def test_priors_are_lines_too():
    lines = "a.(Intercept) ~ normal(0, s); sd_(Intercept)|wave ~ exponential(2); s <- 3"
    lines += "; slopes ~ horseshoe; k ~ gamma(2, 1)"
    (spec,) = read_models({"model": Model(formula=f"{CONES}; {lines}")}).values()
    assert spec.priors == {
        "a.(Intercept)": "normal(0, 3)",
        "sd_(Intercept)|wave": "exponential(2)",
        "slopes": "horseshoe",
        "k": "gamma(2, 1)",
    }
    assert "priors_unused" in warned(run("fits", "fir", model=f"{CONES}; b ~ normal(0, 1)"))


def test_every_prior_is_known_to_the_reader():
    from wilks_engine.bayes.prior_families import FAMILIES
    from wilks_engine.bayes.priors import HORSESHOES
    from wilks_engine.model.text.lines import PRIORS

    assert {*FAMILIES, *HORSESHOES} <= set(PRIORS)


@pytest.mark.parametrize(
    ("more", "code", "token", "words"),
    [
        ("a ~ wave +* dbh", "syntax_error", "*", "character 11"),
        ("a ~ wove", "unknown_column", "wove", "`wave`"),
        ("c ~ wave", "unknown_parameter", "c", "no parameter `c`"),
        ("mu <- 2 * a", "invalid_model", "mu", "never used"),
        ("kk <- 2", "invalid_model", "kk", "never used"),
        ("a <- u + 1; u <- v; v <- a", "invalid_model", "a", "`a` needs `u` needs `v` needs `a`"),
        ("k <- k + 1", "invalid_model", "k", "defined by itself"),
        ("dbh <- 2 * cones", "invalid_model", "dbh", "is a column"),
        ("a ~ c * dbh^d", "unknown_column", "c", "`a <- c * dbh^d`"),
        ("b ~ dnorm(0, 5)", "invalid_model", "dnorm", "`b ~ normal("),
        ("a < b", "invalid_model", "a", "b <- a + gap"),
        ("2 < b < 1", "invalid_model", "b", "below upper"),
        ("exp(a) ~ wave", "invalid_model", "exp", "`logit`"),
        ("a ~ wave; a ~ dbh", "invalid_model", "a", "twice"),
        ("a <- 2 * c; a ~ wave", "invalid_model", "a", "can have no submodel"),
        ("summary(m)", "syntax_error", "summary", "says nothing"),
        ("glm(cones ~ 1)", "invalid_model", "glm", "second model"),
    ],
)
def test_an_error_points_at_its_line_and_token(more, code, token, words):
    problem = refusal("fits", "fir", model=f"# Cones\n{CONES}\n{more}")
    at = problem.position
    assert (problem.code, problem.field, at.line, at.text[at.start : at.end]) == (code, "model.formula", 3, token)
    assert problem.detail.startswith("Line 3: ") and words in f"{problem.detail} {problem.hint}"


def test_a_fault_in_a_prior_points_at_its_line():
    problem = refusal("posteriors", "fir", model=f"{CONES}\nb ~ normal(0, -1)")
    assert (problem.code, problem.field, problem.position.line) == ("invalid_prior", "model.formula", 2)


@pytest.mark.parametrize(
    "model",
    [
        given(a={"formula": "~ wave"}) | {"formula": f"{CONES}; a ~ wave"},
        given(b={"lower": 0}) | {"formula": f"{CONES}; b > 0"},
        {"formula": f"{CONES}; b ~ normal(0, 1)", "priors": {"b": "normal(0, 1)"}},
        {"formula": "glm(cones ~ dbh, poisson)", "family": "poisson"},
        {"formula": "cones ~ dbh | wave; zprob ~ 1", "family": "zipoisson"},
    ],
)
def test_nothing_is_given_twice(model):
    assert "Remove one" in refusal("fits", "fir", model=model).hint


def test_hints_fit_what_was_typed():
    assert "cones ~ dnorm(mean = a * dbh^b, sd = sigma)" in refusal("fits", "fir", model="cones ~ a * dbh^b").hint
    problem = refusal("profiles", "fir", model="cones ~ wave * dbh", derived={"slope": "dbh + wavew:dbh"})
    assert "backquotes" in problem.hint and "`wavew:dbh`" in problem.hint


def test_a_definition_serves_in_derived():
    found = run("profiles", "fir", model=f"{CONES}; k <- 1 / c", derived={"size": "k"}, parameters=[])
    assert found.intervals[0].estimate == pytest.approx(
        by_name(run("fits", "fir", model=CONES).coefficients)["k"].estimate, rel=1e-5
    )


@pytest.mark.parametrize(
    ("models", "names"),
    [
        (
            [CONES, f"{CONES}; a ~ wave", given(a={"formula": "~wave"}, b={"fixed": 2})],
            [CONES, "a ~ wave", "a ~ wave; b <- 2"],
        ),
        (["y ~ dpois(m); m <- a * x; a > 0", "y ~ dpois(m); m <- a * x^b; a > 0"], ["m <- a * x", "m <- a * x^b"]),
        (["y ~ 1", "y ~ x", "y ~ x; sigma ~ x"], ["y ~ 1", "y ~ x", "y ~ x (sigma ~ x)"]),
        ([{"formula": "y ~ x", "family": "poisson"}, "y ~ x"], ["y ~ x (poisson)", "y ~ x"]),
        (["y ~ x", "y ~ x", "m1 <- lm(y ~ x)"], ["y ~ x (1)", "y ~ x (2)", "m1"]),
    ],
)
def test_an_unnamed_model_is_named_by_what_sets_it_apart(models, names):
    read = read_models(
        {str(at): Model(**each) if isinstance(each, dict) else Model(formula=each) for at, each in enumerate(models)}
    )
    assert [spec.name for spec in read.values()] == names


@pytest.mark.parametrize(
    "lines",
    [
        [f"v{at} <- v{at + 1} * v{at + 1}" for at in range(60)],
        [f"v{at} <- v{at + 1} + 1" for at in range(500)],
        ["v0 <- " + "dgamma(" * 6 + "a" + ", 2)" * 6],
    ],
    ids=["doubling", "chain", "densities"],
)
def test_definitions_cannot_multiply_the_work(lines):
    assert refusal("fits", "fir", model="\n".join(["cones ~ dpois(v0)", *lines])).code == "limit_exceeded"


PIECES = [
    *[
        "cones",
        "dbh",
        "wave",
        "a",
        "b",
        "k",
        "mu",
        "0",
        "1",
        "2.5",
        "-1",
        "Inf",
        "TRUE",
        "'real'",
        "'counts'",
        "`a.wavew`",
        ".",
        ",",
        ",",
        "(",
        "(",
        ")",
        ")",
        "~",
        "~",
        "<-",
        "=",
        "<",
        "<=",
        ">",
        "|",
        "||",
        "+",
        "-",
        "*",
        "/",
        "^",
        ":",
        ";",
        "#",
        "\n",
        "\n",
    ],
    *(
        f"{name}("
        for name in [
            "dnorm",
            "dpois",
            "dgamma",
            "truncated",
            "hurdle",
            "zero_inflated",
            "mixture",
            "custom",
            "doccu",
            "dnmix",
            "Surv",
            "log",
            "c",
            "ns",
            "bs",
            "cut",
            "pgamma",
            "lambertW",
            "glm",
            "lmer",
            "glmmTMB",
            "zeroinfl",
            "clm",
            "multinom",
            "nls",
            "start",
            "options",
            "normal",
            "list",
        ]
    ),
    *(
        f"{name} ="
        for name in [
            "weights",
            "lower",
            "site",
            "family",
            "ziformula",
            "type",
            "support",
            "normalise",
            "df",
            "frequencies",
        ]
    ),
]
SEEDS = [
    "cones ~ dnbinom( mu = mu , size = k ) \n mu <- a * dbh ^ b \n log( a ) ~ wave \n 0 < b < 5 \n k ~ normal( 0 , 1 )",
    "m <- glmmTMB( cones ~ ns( dbh , df = 2 ) , family = poisson , ziformula = ~ wave , weights = 1 )",
    "Surv( dbh , cones > 0 ) ~ truncated( dgamma( a , b ) , lower = 1 ) ; start( a = 1 )",
    "cones ~ hurdle( mixture( dpois( a ) , dpois( b ) , weights = k ) , mu ) ; options( frequencies = 1 )",
    "dbh ~ custom( log( a ) - a * dbh , support = 'positive' ) ; a ~ bs( cones )",
    "zeroinfl( cones ~ dbh | wave ) ; dbh <- 0",
    "clm( cut( dbh , c( 0 , 6 , 9 , Inf ) ) ~ wave )",
    "cones ~ dnmix( a , b , site = dbh )",
]


@pytest.mark.parametrize("seed", range(len(SEEDS)))
def test_any_mutation_of_a_model_is_fitted_or_refused(seed):
    rng, fitted = random.Random(seed), 0
    for _ in range(150):
        words = SEEDS[seed].split(" ")
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            at = rng.randrange(len(words))
            words[at : at + rng.choice([0, 1, 1, 2])] = rng.choices(PIECES, k=rng.choice([0, 1, 1, 2]))
        try:
            run("fits", "fir", model=(text := " ".join(words)), subset="cones < 12")
        except Refusal as refused:
            at = refused.problem.position
            assert refused.problem.status == 422 and (at is None or at.text == text), text
        else:
            fitted += 1
            assert lines_of(Model(formula="\n".join(lines := lines_of(Model(formula=text))))) == lines
    assert fitted
