"""The functions that users may call, with R's argument names, each rewritten as primitive operations."""

import math
from collections.abc import Callable, Iterable, Sequence

from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.probabilities import FORMULAS, filled
from wilks_engine.formula.tree import Call, Constant, Tree, call, is_call, spell, walk
from wilks_engine.phrases import quoted, suggestion

SUMMARIES = ("mean", "median", "sd", "var", "sum", "min", "max")
COLUMN_FUNCTIONS = (
    *SUMMARIES,
    *("factor", "as.factor", "relevel", "interaction", "tolower", "toupper", "as.numeric", "is.na", "scale", "poly"),
    *("ns", "bs", "cut"),
)
"""Functions of data alone. No parameter may stand inside one."""


def match_arguments(tree: Call, names: Sequence[str], required: int = 0) -> dict[str, Tree]:
    """A call's arguments by name, matched as in R: named ones first, then the rest in order."""
    keywords = tree.keywords or (None,) * len(tree.arguments)
    matched: dict[str, Tree] = {}
    for keyword, argument in zip(keywords, tree.arguments, strict=True):
        if keyword in matched:
            raise tree.span.refusal("invalid_model", f"`{tree.function}` gets `{keyword}` twice.", "Remove one.")
        if keyword in names:
            matched[str(keyword)] = argument
        elif keyword is not None:
            detail = f"`{tree.function}` has no argument `{keyword}`."
            raise tree.span.refusal("invalid_model", detail, f"It takes {quoted(names)}.", names)
    unnamed = [argument for keyword, argument in zip(keywords, tree.arguments, strict=True) if keyword is None]
    unfilled = [name for name in names if name not in matched]
    if len(unnamed) > len(unfilled):
        detail = f"`{tree.function}` gets too many arguments."
        raise tree.span.refusal("invalid_model", detail, f"It takes {quoted(names)}.")
    matched |= zip(unfilled, unnamed, strict=False)
    if missing := [name for name in names[:required] if name not in matched]:
        detail = f"`{tree.function}` needs {quoted(missing)}."
        raise tree.span.refusal("invalid_model", detail, f"It takes {quoted(names)}.")
    return matched


def flag(tree: Tree) -> bool:
    """TRUE or FALSE, however R spells it."""
    if spell(tree) not in ("TRUE", "FALSE", "T", "F"):
        raise tree.span.refusal("invalid_model", f"`{spell(tree)}` must be TRUE or FALSE.", None)
    return spell(tree)[0] == "T"


def _standardised(x: Tree, centre: Tree | None, scale: Tree | None) -> Tree:
    centred = x if centre is None else call("-", x, centre)
    return centred if scale is None else call("/", centred, scale)


def _restored(z: Tree, centre: Tree | None, scale: Tree | None) -> Tree:
    scaled = z if scale is None else call("*", z, scale)
    return scaled if centre is None else call("+", scaled, centre)


def _rounded(x: Tree, digits: Tree | None) -> Tree:
    if digits is None:
        return call("round", x)
    places = constants_listed(digits)
    if len(places) != 1 or not isinstance(places[0], float) or abs(places[0]) > 300:
        raise digits.span.refusal("invalid_model", "`digits` must be one number.", None)
    return call("/", call("round", call("*", x, 10 ** places[0])), 10 ** places[0])


def _probability(tree: Call) -> Tree:
    """A `d…` or `p…` function."""
    formulas, is_density = FORMULAS[tree.function[1:]], tree.function[0] == "d"
    order = [*formulas.arguments, *(name for name, *_ in formulas.others)]
    order = ["size", "prob", "mu"] if tree.function[1:] == "nbinom" else order
    flags = ["log"] if is_density else ["lower.tail", "log.p"]
    if tree.function[1:] == "t" and tree.keywords.count(None) > 2:
        raise tree.span.refusal(
            "invalid_model",
            f"In R the third argument of `{tree.function}` is the non-centrality.",
            "Name `location` and `scale`.",
        )
    given = match_arguments(tree, [first := "x" if is_density else "q", *order, *flags], 1)
    lower, logged = flag(given.pop("lower.tail", Constant(True))), flag(given.pop(flags[-1], Constant(False)))
    if tree.function in OPERATIONS and not logged:
        z = _standardised(given[first], *map(given.get, order))
        return call(tree.function, z if lower else call("negate", z))
    given["x"] = given.pop(first)
    for name, place, value in (other for other in formulas.others if other[0] in given):
        if place in given or not formulas.arguments.keys() - {place} <= given.keys():
            raise tree.span.refusal(
                "invalid_model", f"`{tree.function}` takes `{order[0]}`, and `{name}` or `{place}`.", None
            )
        given[place] = filled(value, given)
    given = {name: Constant(float(value)) for name, value in formulas.arguments.items() if value is not None} | given
    if missing := [name for name in formulas.arguments if name not in given]:
        raise tree.span.refusal(
            "invalid_model", f"`{tree.function}` needs {quoted(missing)}.", f"It takes {quoted([first, *order])}."
        )
    found = filled(str(formulas.density if is_density else formulas.below if lower else formulas.above), given)
    return found if logged else call("exp", found)


_LCHOOSE = "lfactorial(n) - lfactorial(P(k)) - lfactorial(P(n - k)) + S(k) + S(n - k)"
_PROBABILITIES = (*(f"d{name}" for name in FORMULAS), *(f"p{name}" for name, each in FORMULAS.items() if each.below))
_REPEATING = {*_PROBABILITIES, "lbeta", "beta", "lchoose", "choose"}
_MOST_REPEATED = 2
"""Those rewritings use their arguments many times, so calls that are nested in each other multiply the work."""
# name: (R's argument names, how many are required, the rewriting).
_REWRITTEN: dict[str, tuple[tuple[str, ...], int, Callable[..., Tree]]] = {
    "log": (("x", "base"), 1, lambda x, base: _standardised(call("log", x), None, base and call("log", base))),
    "log2": (("x",), 1, lambda x: call("/", call("log", x), math.log(2))),
    "log10": (("x",), 1, lambda x: call("/", call("log", x), math.log(10))),
    "qlogis": (("p", "location", "scale"), 1, lambda p, *given: _restored(call("qlogis", p), *given)),
    "qnorm": (("p", "mean", "sd"), 1, lambda p, *given: _restored(call("qnorm", p), *given)),
    "factorial": (("x",), 1, lambda x: call("gamma", call("+", x, 1))),
    "lfactorial": (("x",), 1, lambda x: call("lgamma", call("+", x, 1))),
    "lbeta": (
        ("a", "b"),
        2,
        lambda a, b: filled("lgamma(a) + lgamma(b) - lgamma(a + b) + S(a) + S(b)", {"a": a, "b": b}),
    ),
    "beta": (("a", "b"), 2, lambda a, b: filled("exp(lbeta(a, b))", {"a": a, "b": b})),
    "lchoose": (("n", "k"), 2, lambda n, k: filled(_LCHOOSE, {"n": n, "k": k})),
    "choose": (("n", "k"), 2, lambda n, k: filled("exp(lchoose(n, k))", {"n": n, "k": k})),
    "round": (("x", "digits"), 1, _rounded),
    "ifelse": (("test", "yes", "no"), 3, lambda *given: call("ifelse", *given)),
    "I": (("x",), 1, lambda x: x),
    "(": (("x",), 1, lambda x: x),
    "!": (("x",), 1, lambda x: call("==", x, 0)),
    "%/%": (("x", "y"), 2, lambda x, y: call("floor", call("/", x, y))),
}
_INTERNAL = ("negate", "softplus", "tetragamma", "pentagamma")
FUNCTIONS = tuple(
    sorted(
        name
        for name in {*OPERATIONS, *_REWRITTEN, *_PROBABILITIES, *COLUMN_FUNCTIONS, "offset", "cbind", "c"}
        if name[0].isalpha() and name not in _INTERNAL and "_" not in name
    )
)


def check_functions(tree: Tree, also_suggest: Iterable[str] = ()) -> None:
    """Refuses a call of anything outside the fixed list, and names the near matches."""
    for node in walk(tree):
        if is_call(node, "~"):
            raise node.span.refusal("syntax_error", "`~` cannot stand here.", "Give each formula a line of its own.")
        if isinstance(node, Call) and node.function[0] not in "+-*/^:<>=!&|%(" and node.function not in FUNCTIONS:
            hint, choices = suggestion(node.function, [*FUNCTIONS, *also_suggest])
            raise node.span.refusal("unknown_function", f"There is no function `{node.function}`.", hint, choices)
    _check_repeats(tree, 0)


def _check_repeats(tree: Tree, depth: int) -> None:
    if isinstance(tree, Call):
        depth += tree.function in _REPEATING and (
            tree.function not in OPERATIONS or "log.p" in tree.keywords or len(tree.arguments) > 4
        )
        if depth > _MOST_REPEATED:
            detail = f"Functions such as `{tree.function}` can be nested in each other {_MOST_REPEATED} deep."
            raise tree.span.refusal("limit_exceeded", detail, "Simplify it.")
        for argument in tree.arguments:
            _check_repeats(argument, depth)


def primitive(tree: Tree) -> Tree:
    """Rewrites the outermost call until it is one of `OPERATIONS`, a column function, a name or a constant."""
    while isinstance(tree, Call) and (tree.keywords or not tree.arguments or tree.function in _SPELT_AS_OPERATORS):
        if tree.function in COLUMN_FUNCTIONS:
            break
        tree = _rewritten(tree)
    if isinstance(tree, Call) and tree.function in ("+", "-") and len(tree.arguments) == 1:
        return call("negate", tree.arguments[0]) if tree.function == "-" else primitive(tree.arguments[0])
    return tree


_SPELT_AS_OPERATORS = ("(", "!", "%/%", ":", "||")


def _rewritten(tree: Call) -> Tree:
    if tree.function in _PROBABILITIES:
        return _probability(tree)
    if tree.function in _REWRITTEN:
        names, required, rewrite = _REWRITTEN[tree.function]
        given = match_arguments(tree, names, required)
        return rewrite(*(given.get(name) for name in names))
    if tree.function in ("pmin", "pmax"):
        if any(tree.keywords) or not tree.arguments:
            raise tree.span.refusal("invalid_model", f"`{tree.function}` takes unnamed values only.", None)
        return _paired(tree.function, tree.arguments)
    if tree.function in OPERATIONS:
        return call(tree.function, match_arguments(tree, ("x",), 1)["x"])
    places = {
        "offset": "It is a term of a GLM formula. In an expression, add or multiply the column itself.",
        "cbind": "It is the response of a binomial model.",
        "||": "It makes a random term, as in `(x || site)`. For a logical `or`, write a single `|`.",
        "c": "It lists values after `%in%`, the `levels` of `factor`, knots, breaks or a mixture's `weights`.",
        ":": "It crosses terms in a GLM formula. To multiply, write `*`.",
    }
    raise tree.span.refusal("invalid_model", f"`{tree.function}` cannot stand here.", places.get(tree.function))


def _paired(function: str, values: Sequence[Tree]) -> Tree:
    half = len(values) // 2
    return call(function, _paired(function, values[:half]), _paired(function, values[half:])) if half else values[0]


def constants_listed(tree: Tree) -> list[float | str | bool]:
    """The values of `c(1, -2)`, `c("a", "b")`, `1:3` or a single constant."""
    if isinstance(tree, Constant):
        return [tree.value]
    if isinstance(tree, Call) and tree.function in ("c", "(", "-", ":"):
        values = [value for argument in tree.arguments for value in constants_listed(argument)]
        numbers = [value for value in values if isinstance(value, float)]
        if tree.function in ("c", "("):
            return values
        if tree.function == "-" and len(tree.arguments) == 1 and numbers == values:
            return [-number for number in numbers]
        if tree.function == ":" and len(numbers) == len(values) == 2 and 0 <= numbers[1] - numbers[0] <= 1000:
            return [numbers[0] + step for step in range(int(numbers[1] - numbers[0]) + 1)]
    raise tree.span.refusal("invalid_model", "Only constants can stand here.", 'Write `2`, `"a"` or `c("a", "b")`.')
