"""The primitive operations: how each is computed, differentiated and inverted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import special

from wilks_engine.arrays import Values
from wilks_engine.numerics.incomplete import log_pbeta, log_pgamma, log_pgamma_above
from wilks_engine.numerics.jets import terms_of, variables
from wilks_engine.numerics.lambert import lambert_w


@dataclass(frozen=True)
class Operation:
    """An elementwise function. It is not `smooth` if it has a corner or a jump, and `logical` if it gives 0 or 1."""

    compute: Callable[..., Values]
    slope: str | None = None
    """For a smooth function of one value, its derivative in R syntax: `x` is the argument, `f` the result."""
    inverse: Callable[[Values], Values] | None = None
    smooth: bool = True
    logical: bool = False
    partials: tuple[str, ...] = ()
    """For a function of several values, the operation that is its derivative in each."""


def _condition(test: Callable[..., Values]) -> Operation:
    """A comparison as 0 or 1, and missing where either side is."""
    return Operation(lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, test(a, b)), smooth=False, logical=True)


def _decided_by(decisive: bool) -> Operation:
    """`&` or `|` in R's three-valued logic, where one known side can settle the result."""

    def compute(a: Values, b: Values) -> Values:
        settled = (np.abs(np.sign(a)) == decisive) | (np.abs(np.sign(b)) == decisive)
        return np.where(settled, float(decisive), np.where(np.isnan(a) | np.isnan(b), np.nan, float(not decisive)))

    return Operation(compute, smooth=False, logical=True)


def _zeta(power: int, x: Values) -> Values:
    """SciPy's takes a step for each unit below 0, so far below it is left undefined."""
    return np.where(x > -1e3, special.zeta(power, np.maximum(x, -1e3)), np.nan)


def _with_partials(name: str, function: Callable[..., Values], size: int) -> dict[str, Operation]:
    """A function that takes jets, and its first and second derivatives. Those are `name.0`, `name.01` and so on."""

    def label(*places: int) -> str:
        return f"{name}.{''.join(map(str, sorted(places)))}"

    def derivative(places: tuple[int, ...], *values: Values) -> Values:
        jets = variables(values)
        terms = terms_of(function(*(jets[at] if at in places else x for at, x in enumerate(values))), size)
        return terms.score[places[0]] if len(places) == 1 else terms.hessian[max(places)][min(places)]

    found = {name: Operation(function, partials=tuple(map(label, range(size))))}
    for i in range(size):
        found[label(i)] = Operation(partial(derivative, (i,)), partials=tuple(label(i, j) for j in range(size)))
        found |= {label(i, j): Operation(partial(derivative, (i, j))) for j in range(i + 1)}
    return found


OPERATIONS: dict[str, Operation] = {
    "+": Operation(np.add),
    "-": Operation(np.subtract),
    "*": Operation(np.multiply),
    "/": Operation(np.divide),
    "^": Operation(np.power),
    "%%": Operation(np.mod, smooth=False),
    "negate": Operation(np.negative, "-1", np.negative),
    "exp": Operation(np.exp, "f", np.log),
    "expm1": Operation(np.expm1, "exp(x)", np.log1p),
    "log": Operation(np.log, "1 / x", np.exp),
    "log1p": Operation(np.log1p, "1 / (1 + x)", np.expm1),
    "softplus": Operation(lambda x: np.logaddexp(0.0, x), "plogis(x)", lambda y: np.log(np.expm1(y))),
    "sqrt": Operation(np.sqrt, "0.5 / f", np.square),
    "sin": Operation(np.sin, "cos(x)"),
    "cos": Operation(np.cos, "-sin(x)"),
    "tan": Operation(np.tan, "1 + f^2", np.arctan),
    "asin": Operation(np.arcsin, "1 / sqrt(1 - x^2)", np.sin),
    "acos": Operation(np.arccos, "-1 / sqrt(1 - x^2)", np.cos),
    "atan": Operation(np.arctan, "1 / (1 + x^2)", np.tan),
    "sinh": Operation(np.sinh, "cosh(x)", np.arcsinh),
    "cosh": Operation(np.cosh, "sinh(x)", np.arccosh),
    "tanh": Operation(np.tanh, "1 / cosh(x)^2", np.arctanh),
    "asinh": Operation(np.arcsinh, "1 / sqrt(x^2 + 1)", np.sinh),
    "acosh": Operation(np.arccosh, "1 / sqrt(x^2 - 1)", np.cosh),
    "atanh": Operation(np.arctanh, "1 / (1 - x^2)", np.tanh),
    "plogis": Operation(special.expit, "f * plogis(-x)", special.logit),
    "qlogis": Operation(special.logit, "1 / (x * (1 - x))", special.expit),
    "pnorm": Operation(special.ndtr, f"exp(-x^2 / 2) / {math.sqrt(2 * math.pi)}", special.ndtri),
    "qnorm": Operation(special.ndtri, f"exp(f^2 / 2) * {math.sqrt(2 * math.pi)}", special.ndtr),
    "log_pnorm": Operation(special.log_ndtr, f"exp(-x^2 / 2 - f) / {math.sqrt(2 * math.pi)}", special.ndtri_exp),
    **_with_partials("log_pgamma", log_pgamma, 2),
    **_with_partials("log_pgamma_above", log_pgamma_above, 2),
    **_with_partials("log_pbeta", log_pbeta, 3),
    # These two keep a density's formula within its support, and make no corner inside that.
    "positive_part": Operation(lambda x: np.maximum(x, 1e-150), "x > 0", np.positive),
    "log_step": Operation(lambda x: np.where(x < 0, -np.inf, 0 * x)),
    "lambertW": Operation(lambert_w, "exp(-f) / (1 + f)", lambda w: w * np.exp(w)),
    "gamma": Operation(special.gamma, "f * digamma(x)"),
    "lgamma": Operation(special.gammaln, "digamma(x)"),
    "digamma": Operation(special.digamma, "trigamma(x)"),
    "trigamma": Operation(lambda x: _zeta(2, x), "tetragamma(x)"),
    "tetragamma": Operation(lambda x: -2 * _zeta(3, x), "pentagamma(x)"),
    "pentagamma": Operation(lambda x: 6 * _zeta(4, x)),
    "abs": Operation(np.abs, "sign(x)", np.abs, smooth=False),
    "sign": Operation(np.sign, smooth=False),
    "floor": Operation(np.floor, smooth=False),
    "ceiling": Operation(np.ceil, smooth=False),
    "trunc": Operation(np.trunc, smooth=False),
    "round": Operation(np.rint, smooth=False),
    "pmin": Operation(np.minimum, smooth=False),
    "pmax": Operation(np.maximum, smooth=False),
    "ifelse": Operation(lambda test, yes, no: np.where(np.isnan(test), np.nan, np.where(test, yes, no))),
    "<": _condition(np.less),
    "<=": _condition(np.less_equal),
    ">": _condition(np.greater),
    ">=": _condition(np.greater_equal),
    "==": _condition(np.equal),
    "!=": _condition(np.not_equal),
    "&": _decided_by(False),
    "|": _decided_by(True),
}
