"""What each line of a model's text means."""

import math

from wilks_engine.distributions.statement import is_distribution
from wilks_engine.formula.definitions import Definitions
from wilks_engine.formula.functions import flag, match_arguments
from wilks_engine.formula.statements import Command, Definition, Formula, Inequalities, Line, parse_statements
from wilks_engine.formula.tokens import tokenise
from wilks_engine.formula.tree import Call, Constant, Name, Span, Tree, is_call, spell, unwrapped
from wilks_engine.model.text.draft import COLUMN_OPTIONS, EXPRESSION_OPTIONS, Draft
from wilks_engine.model.text.r_calls import R_FUNCTIONS, read_r_call, read_starts, read_submodel
from wilks_engine.phrases import suggestion
from wilks_schemas.models import Model
from wilks_schemas.problems import within

PRIORS = (
    *("normal", "std_normal", "student_t", "cauchy", "double_exponential", "laplace", "exponential", "gamma"),
    *("lognormal", "beta", "uniform", "inv_gamma", "horseshoe", "regularized_horseshoe", "regularised_horseshoe"),
)
"""The names that make a line a prior, and not a submodel."""
_IN_STAN = {"dnorm": "normal", "dlnorm": "lognormal", "dexp": "exponential", "dt": "student_t", "dunif": "uniform"}


def read_draft(model: Model) -> Draft:
    """A model's fields and lines together. Its trees still hold the names of its definitions."""
    with within("formula"):
        lines = parse_statements(model.formula)
        main = main_line(lines, model.formula)
        definitions = Definitions(line for line in lines if isinstance(line, Definition) and line is not main)
    draft = Draft(model, definitions)
    with within("formula"):
        if isinstance(main, Formula):
            draft.formula = main
        elif isinstance(main, Command):
            read_r_call(draft, main.call)
        elif isinstance(main, Definition) and isinstance(main.value, Call):
            draft.name = main.name.name
            read_r_call(draft, main.value)
        for line in (line for line in lines if line is not main):
            if isinstance(line, Formula):
                _submodel_or_prior(draft, line)
            elif isinstance(line, Inequalities):
                _bounds(draft, line)
            elif isinstance(line, Command) or is_call(line.value, *R_FUNCTIONS):
                _command(draft, line[-1])  # type: ignore[arg-type]
    return draft


def main_line(lines: tuple[Line, ...], text: str) -> Line:
    """The first with a `~`: the likelihood, a GLM formula, or R's own call."""
    for line in lines:
        if isinstance(line, Formula):
            return line
        if isinstance(last := line[-1], Call) and (
            last.function in R_FUNCTIONS or any(is_call(argument, "~") for argument in last.arguments)
        ):
            return line
    detail, hint = "The model has no line with a `~`.", "Write `response ~ model`."
    if lines and isinstance(lines[0], Definition):
        sign = next(token for token in tokenise(text) if token.span.start >= lines[0].name.span.end)
        raise sign.span.refusal("syntax_error", detail, hint)
    raise Span(text, len(text.rstrip()), len(text.rstrip())).refusal("syntax_error", detail, hint)


def is_prior(right: Tree) -> bool:
    """Of one value, `gamma` is the function."""
    if isinstance(right, Name):
        return "horseshoe" in right.name and right.name in PRIORS
    return (
        isinstance(right, Call)
        and right.function.lower() in PRIORS
        and (right.function, len(right.arguments)) != ("gamma", 1)
    )


def _coefficient(tree: Tree) -> str:
    """A name as results spell it. `a.(Intercept)` and `sd_x|g` happen to parse, and so need no backquotes."""
    return tree.name if isinstance(tree, Name) else spell(tree).replace(" | ", "|")


def _submodel_or_prior(draft: Draft, line: Formula) -> None:
    left, right = line.left, unwrapped(line.right)
    if is_prior(right):
        draft.set_prior(_coefficient(left), spell(draft.definitions.known(right)), left.span)
    elif isinstance(right, Call) and (is_distribution(right) or right.function in _IN_STAN):
        stan = _IN_STAN.get(right.function, right.function.removeprefix("d"))
        hint = "Only the first `~` gives a likelihood."
        hint += f" For a prior, write `{spell(left)} ~ {stan}(…)`, with Stan's arguments." * (stan in PRIORS)
        raise right.span.refusal("invalid_model", f"`{right.function}` is a second likelihood.", hint)
    else:
        read_submodel(draft, left, line.right)


def _bounds(draft: Draft, line: Inequalities) -> None:
    sides, rising = line.sides, {sign[0] == "<" for sign in line.signs}
    free = [at for at, side in enumerate(sides) if not draft.definitions.is_number(side)]
    if len(free) != 1 or len(rising) > 1 or free[0] > 1 or len(sides) - free[0] > 2:
        hint = "Write `0 < b`, or `0 < b < 5`. To keep `b` above `a`, write `b <- a + gap` and `0 < gap`."
        raise sides[0].span.refusal("invalid_model", "A bound sets one parameter against numbers.", hint)
    name, below, above = sides[free[0]], sides[: free[0]], sides[free[0] + 1 :]
    draft.declare(_coefficient(name), name.span)
    for option, ends in zip(("lower", "upper"), (below, above) if True in rising else (above, below), strict=True):
        for value in map(draft.definitions.number, ends):
            if value != (-math.inf if option == "lower" else math.inf):
                draft.set_parameter(_coefficient(name), option, value, name.span)


def _command(draft: Draft, tree: Call) -> None:
    if tree.function == "start":
        read_starts(draft, tree)
    elif tree.function == "options" and all(tree.keywords):
        for option, value in match_arguments(tree, (*COLUMN_OPTIONS, *EXPRESSION_OPTIONS, "reml")).items():
            if option in COLUMN_OPTIONS and isinstance(value, Constant) and isinstance(value.value, str):
                value = Name(value.value, value.span)
            draft.set_option(option, flag(value) if option == "reml" else value, value.span)
    elif tree.function in R_FUNCTIONS:
        raise tree.span.refusal("invalid_model", "This is a second model.", "To compare models, send each by itself.")
    else:
        hint = "A call alone on a line is `start(a = 1)`, or `options(frequencies = count)`."
        choices = suggestion(tree.function, ("start", "options"))[1]
        raise tree.span.refusal("syntax_error", f"`{spell(tree)}` says nothing of the model.", hint, choices)
