"""Reads the right side of a likelihood: a named distribution, one of the user's own, or one that is made of others."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wilks_engine.distributions.base import PROBABILITY, REAL, Distribution
from wilks_engine.distributions.custom import SUPPORTS, VARIABLE, Custom
from wilks_engine.distributions.custom_kernel import split_density
from wilks_engine.distributions.mixtures import Mixture
from wilks_engine.distributions.notation import NOTATIONS, Statement, read_notation
from wilks_engine.distributions.truncated import Truncated, ZeroTruncated
from wilks_engine.distributions.wrappers import joined
from wilks_engine.distributions.zeros import hurdle, zero_inflated
from wilks_engine.formula.functions import check_functions, flag, match_arguments
from wilks_engine.formula.tree import (
    Call,
    Constant,
    Name,
    Tree,
    call,
    is_call,
    names_in,
    replaced,
    spell,
    unwrapped,
    walk,
)
from wilks_engine.phrases import counted, quoted, suggestion
from wilks_schemas import limits

DISTRIBUTIONS = (*NOTATIONS, "truncated", "hurdle", "zero_inflated", "mixture", "custom")
_MOST_ARGUMENTS = 60


def is_distribution(tree: Tree) -> bool:
    """Whether it is a call of one."""
    return is_call(tree, *DISTRIBUTIONS)


def read_statement(tree: Tree, response: Tree, known: Callable[[Tree], Tree]) -> Statement:
    """`known` writes out the fixed values in a part that can hold no parameter."""
    if not is_call(tree := unwrapped(tree), *DISTRIBUTIONS):
        hint, choices = suggestion(tree.function if isinstance(tree, Call) else spell(tree), DISTRIBUTIONS)
        detail = f"There is no distribution `{tree.function if isinstance(tree, Call) else spell(tree)}`."
        raise tree.span.refusal("unknown_distribution", detail, hint, choices)

    def inner(part: Tree) -> Statement:
        if (found := read_statement(part, response, known)).site is not None:
            detail = f"`{tree.function}` cannot hold a model of repeated visits, whose rows are not independent."
            raise part.span.refusal("invalid_model", detail, None)
        return found

    if tree.function in NOTATIONS:
        found = read_notation(replace(tree, arguments=tuple(map(_checked, tree.arguments))))
        return replace(found, trials=found.trials and known(found.trials))
    if tree.function == "custom":
        found = _custom(tree, response)
    elif tree.function == "mixture":
        found = _mixture(
            tree, [inner(part) for part, key in zip(tree.arguments, tree.keywords, strict=True) if not key]
        )
    elif tree.function == "truncated":
        given = match_arguments(tree, ("d", "lower", "upper"), 1)
        if len(given) == 1:
            raise tree.span.refusal("invalid_model", "`truncated` needs a limit.", "Give `lower`, `upper` or both.")
        found = truncated(inner(given.pop("d")), **{end: known(_checked(limit)) for end, limit in given.items()})
    else:
        given = match_arguments(tree, ("d", "zprob"), 2)
        found = with_zeros(
            inner(given["d"]), _checked(given["zprob"]), hurdle if tree.function == "hurdle" else zero_inflated
        )
    if len(found.arguments) > _MOST_ARGUMENTS:
        detail = f"This distribution has {len(found.arguments)} arguments; the limit is {_MOST_ARGUMENTS}."
        raise tree.span.refusal("limit_exceeded", detail, "Simplify it.")
    return found


def truncated(base: Statement, lower: Tree | None = None, upper: Tree | None = None) -> Statement:
    """Between limits that are included."""
    ends = {
        "lower": None if lower == call("-", np.inf) else lower,
        "upper": None if upper == Constant(np.inf) else upper,
    }
    given = tuple((end, limit) for end, limit in ends.items() if limit is not None)
    if given == (("lower", Constant(1.0)),) and base.distribution.discrete:
        return replace(base, distribution=ZeroTruncated(base.distribution))
    if not given:
        return base
    distribution = Truncated(base.distribution, ends["lower"] is not None, ends["upper"] is not None)
    arguments = (*base.arguments, *(limit for _, limit in given))
    return replace(base, distribution=distribution, arguments=arguments, limits=(*given, *base.limits))


def with_zeros(base: Statement, zprob: Tree, wrap: Callable[[Distribution], Distribution]) -> Statement:
    """`wrap` is `hurdle` or `zero_inflated`."""
    written = joined(base.written, {"zprob": (zprob, PROBABILITY)})
    return replace(base, distribution=wrap(base.distribution), arguments=(*base.arguments, zprob), written=written)


def _checked(tree: Tree) -> Tree:
    """In an expression `(1 | site)` would be a logical `or`, which is always true."""
    check_functions(tree)
    for node in walk(tree):
        if is_call(node, "|", "||"):
            left = node.arguments[0]
            while is_call(left, "+"):
                left = left.arguments[0]
            if isinstance(left, Constant):
                hint = "Give it to a parameter, on a line of its own: `a ~ 1 + (1 | site)`."
                raise node.span.refusal("invalid_model", "A random term cannot stand in an expression.", hint)
    return tree


def _mixture(tree: Call, parts: list[Statement]) -> Statement:
    named = [(key, part) for key, part in zip(tree.keywords, tree.arguments, strict=True) if key]
    given = match_arguments(
        replace(tree, arguments=tuple(p for _, p in named), keywords=tuple(k for k, _ in named)), ("weights",)
    )
    listed = given.get("weights", Call("c", ()))
    weights = [_checked(weight) for weight in (listed.arguments if is_call(listed, "c") else [listed])]
    if not 2 <= len(parts) <= limits.COMPONENTS:
        code = "invalid_model" if len(parts) < 2 else "limit_exceeded"
        raise tree.span.refusal(code, f"A mixture has from 2 to {limits.COMPONENTS} components.", None)  # type: ignore[arg-type]
    if len(weights) != len(parts) - 1:
        names = "p" if len(parts) == 2 else f"c({', '.join(f'p{k}' for k in range(1, len(parts)))})"
        detail = f"{len(parts)} components need {counted(len(parts) - 1, 'weight')}, since the last has what is left."
        raise tree.span.refusal("invalid_model", detail, f"Write `weights = {names}`.")
    if len({part.distribution.discrete for part in parts}) > 1 or len({part.trials for part in parts}) > 1:
        detail = "The components must be all continuous, all counts, or all successes out of one `size`."
        raise tree.span.refusal("invalid_model", detail, "For a mass at 0, write `zero_inflated`.")
    shares: list[Tree] = weights[:1]
    left: Tree = Constant(1.0)
    for taken, weight in pairwise(weights):
        shares.append(call("/", weight, left := call("-", left, taken)))
    return Statement(
        Mixture(*(part.distribution for part in parts)),
        (*(argument for part in parts for argument in part.arguments), *shares),
        parts[0].trials,
        joined(*(part.written for part in parts), *({"weights": (weight, PROBABILITY)} for weight in weights)),
        {name: value for part in parts for name, value in part.defaults.items()},
        tuple(limit for part in parts for limit in part.limits),
        densities=tuple(density for part in parts for density in part.densities),
    )


def _custom(tree: Call, response: Tree) -> Statement:
    given = match_arguments(
        replace(tree, keywords=tuple(k and k.replace("lize", "lise") for k in tree.keywords)),
        ("log_density", "support", "normalise"),
        2,
    )
    if (support := spell(given["support"]).strip('"').lower()) not in SUPPORTS:
        raise given["support"].span.refusal(
            "invalid_model", f"There is no support `{support}`.", *suggestion(support, SUPPORTS)
        )
    response = unwrapped(response)
    density = replaced(
        _checked(given["log_density"]), lambda part: Name(VARIABLE, part.span) if part == response else None
    )
    names = names_in(density)
    if (stray := names.keys() & names_in(response)) or VARIABLE not in names:
        detail = f"The log density must be an expression in the response, `{spell(response)}`."
        hint = f"Write that wherever the density has its variable{f', and not {quoted(stray)} alone' if stray else ''}."
        raise given["log_density"].span.refusal("invalid_model", detail, hint)
    kernel, arguments = split_density(density)
    distribution = Custom(kernel, support, flag(given.get("normalise", Constant(False))))
    written = {name: (argument, REAL) for name, argument in zip(distribution.arguments, arguments, strict=True)}
    return Statement(distribution, tuple(arguments), None, written, densities=(density,))
