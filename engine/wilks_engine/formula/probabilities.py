"""R's `d…` and `p…` functions as expressions, so that they can stand in a curve or in a density of the user's own."""

import math
from functools import cache
from typing import NamedTuple

from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.tree import Call, Name, Tree, call, replaced


class Formulas(NamedTuple):
    """Logs, as expressions of `x` and the arguments. `P(u)` is u kept above 0, and `S(u)` is −∞ if u is below 0."""

    arguments: dict[str, float | None]
    """In R's order, with R's defaults."""
    density: str
    below: str | None = None
    above: str | None = None
    others: tuple[tuple[str, str, str], ...] = ()
    """Each further argument that R takes, the one whose place it takes, and the value of that."""


_Z, _ROOT = "((x - location) / scale)", 0.5 * math.log(2 * math.pi)
_WEIBULL, _COUNT = "(P(x) / scale)^shape", "P(floor(x) + 1)"
_OUTER = f"log_pbeta(df / 2, 0.5, df / P({_Z}^2)) - log(2)"
_ODDS = "P(prob) / P(1 - prob)"
_NEGBIN = (
    "lgamma(P(x) + size) - lgamma(size) - lfactorial(P(x)) - size * log1p(mu / size) + x * log(P(mu) / (mu + size))"
    " + S(x) + S(mu) + S(size)"
)
_BINOMIAL = "lchoose(size, x) + x * log(P(prob)) + (size - x) * log(P(1 - prob)) + S(prob) + S(1 - prob)"
_SIDES = "sqrt(shape / P(x)) * (x / mean - 1)", "2 * shape / mean + log_pnorm(-sqrt(shape / P(x)) * (x / mean + 1))"
_POISSON = Formulas(
    {"lambda": None},
    "x * log(P(lambda)) - lambda - lfactorial(P(x)) + S(x) + S(lambda)",
    f"log_pgamma_above({_COUNT}, P(lambda)) + S(x)",
    f"log_pgamma({_COUNT}, P(lambda))",
)
_NEGATIVE_BINOMIAL = Formulas(
    {"size": None, "mu": None},
    _NEGBIN,
    f"log_pbeta(size, {_COUNT}, size / P(mu)) + S(x)",
    f"log_pbeta({_COUNT}, size, P(mu) / size)",
    (("prob", "mu", "size * (1 - prob) / prob"),),
)
_BINOM = Formulas(
    {"size": None, "prob": None},
    _BINOMIAL,
    f"log_pbeta(P(size - floor(x)), {_COUNT}, 1 / ({_ODDS})) + S(x)",
    f"log_pbeta({_COUNT}, P(size - floor(x)), {_ODDS}) + S(size - floor(x) - 1)",
)


def _inflated(base: Formulas, *order: str) -> Formulas:
    return Formulas(
        dict.fromkeys([*order, "zprob"]),
        f"ifelse(x == 0, log(zprob + (1 - zprob) * exp({base.density})), log1p(-zprob) + {base.density})",
        f"log(zprob + (1 - zprob) * exp({base.below})) + S(x)",
        f"ifelse(x < 0, 0, log1p(-zprob) + {base.above})",
    )


FORMULAS = {
    "norm": Formulas(
        {"mean": 0, "sd": 1},
        f"-((x - mean) / sd)^2 / 2 - log(sd) - {_ROOT}",
        "log_pnorm((x - mean) / sd)",
        "log_pnorm((mean - x) / sd)",
    ),
    "logis": Formulas(
        {"location": 0, "scale": 1},
        f"-softplus({_Z}) - softplus(-{_Z}) - log(scale)",
        f"-softplus(-{_Z})",
        f"-softplus({_Z})",
    ),
    "lnorm": Formulas(
        {"meanlog": 0, "sdlog": 1},
        f"-((log(P(x)) - meanlog) / sdlog)^2 / 2 - log(sdlog * P(x)) - {_ROOT} + S(x)",
        "log_pnorm((log(P(x)) - meanlog) / sdlog)",
        "log_pnorm((meanlog - log(P(x))) / sdlog)",
    ),
    "t": Formulas(
        {"df": None, "location": 0, "scale": 1},
        f"-lbeta(df / 2, 0.5) - log(df) / 2 - log(scale) - (df + 1) / 2 * log1p({_Z}^2 / df)",
        f"ifelse(S({_Z}), {_OUTER}, log(-expm1({_OUTER})))",
        f"ifelse(S(-{_Z}), {_OUTER}, log(-expm1({_OUTER})))",
    ),
    "exp": Formulas({"rate": 1}, "log(rate) - rate * x + S(x)", "log(-expm1(-rate * P(x)))", "-rate * P(x)"),
    "gamma": Formulas(
        {"shape": None, "rate": 1},
        "shape * log(rate) + (shape - 1) * log(P(x)) - rate * x - lgamma(shape) + S(shape) + S(x)",
        "log_pgamma(shape, P(x) * rate) + S(x)",
        "log_pgamma_above(shape, P(x) * rate)",
        (("scale", "rate", "1 / scale"),),
    ),
    "weibull": Formulas(
        {"shape": None, "scale": 1},
        f"log(shape / scale) + (shape - 1) * log(P(x) / scale) - {_WEIBULL} + S(x)",
        f"log(P(-expm1(-{_WEIBULL}))) + S(x)",
        f"-{_WEIBULL}",
    ),
    "invgauss": Formulas(
        {"mean": 1, "shape": 1},
        f"(log(shape) - 3 * log(P(x)) - shape * (x / mean - 1)^2 / P(x)) / 2 - {_ROOT} + S(x)",
        f"log_pnorm({_SIDES[0]}) + softplus({_SIDES[1]} - log_pnorm({_SIDES[0]})) + S(x)",
        f"ifelse(S(x), 0, log_pnorm(-{_SIDES[0]}) + log(-expm1({_SIDES[1]} - log_pnorm(-{_SIDES[0]}))))",
    ),
    "beta": Formulas(
        {"shape1": None, "shape2": None},
        "(shape1 - 1) * log(P(x)) + (shape2 - 1) * log(P(1 - x)) - lbeta(shape1, shape2) + S(x) + S(1 - x)",
        "log_pbeta(shape1, shape2, P(x) / P(1 - x)) + S(x)",
        "log_pbeta(shape2, shape1, P(1 - x) / P(x)) + S(1 - x)",
    ),
    "pois": _POISSON,
    "nbinom": _NEGATIVE_BINOMIAL,
    "geom": Formulas(
        {"prob": None},
        "log(prob) + x * log(P(1 - prob)) + S(x) + S(1 - prob)",
        f"log(-expm1({_COUNT} * log1p(-prob))) + S(x)",
        f"{_COUNT} * log1p(-prob)",
    ),
    "binom": _BINOM,
    "betabinom": Formulas(
        {"prob": None, "size": None, "theta": None},
        "lchoose(size, x) + lbeta(P(x) + theta * prob, P(size - x) + theta * (1 - prob))"
        " - lbeta(theta * prob, theta * (1 - prob))",
    ),
    "zipois": _inflated(_POISSON, "lambda"),
    "zinbinom": _inflated(_NEGATIVE_BINOMIAL, "mu", "size"),
    "zibinom": _inflated(_BINOM, "prob", "size"),
}
"""By the name that follows `d` or `p`."""
_SHORT = {"P": "positive_part", "S": "log_step"}


def filled(formula: str, values: dict[str, Tree]) -> Tree:
    """One of our own expressions, with a tree in the place of each name."""
    return replaced(_parsed(formula), lambda part: values[part.name] if isinstance(part, Name) else None)


@cache
def _parsed(formula: str) -> Tree:
    """As if the program had built it, so that its spelling gains whatever brackets it needs."""

    def built(tree: Tree) -> Tree | None:
        if not isinstance(tree, Call):
            return None
        parts = tuple(replaced(part, built) for part in tree.arguments)
        return (
            call(_SHORT[tree.function], *parts)
            if tree.function in _SHORT
            else Call(tree.function, parts, tree.keywords * (not tree.function.startswith("log_p")))
        )

    return replaced(parse_expression(formula), built)
