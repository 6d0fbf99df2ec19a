"""Reads a model's text, which needs no data. The gateway uses this to refuse a bad model before queueing it."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from wilks_engine.distributions.families import FAMILIES
from wilks_engine.distributions.notation import NOTATIONS, Statement, read_statement
from wilks_engine.formula.functions import FUNCTIONS, check_functions
from wilks_engine.formula.parser import parse_expression, parse_formula
from wilks_engine.formula.tree import Call, Constant, Name, Tree, unwrapped, walk
from wilks_engine.phrases import suggestion
from wilks_schemas.models import FamilyName, LinkName, Model, Parameter
from wilks_schemas.problems import Refusal, within

LINEAR_PREDICTOR = "`"
"""The symbol of a GLM's mean. A GLM's symbols begin with a backquote, which no name in a formula can hold."""
_MOST_REMEMBERED = 2_000


@dataclass(frozen=True)
class Glm:
    """What a formula such as `y ~ x + g` was written with."""

    family: FamilyName
    link: LinkName
    terms: Tree


@dataclass(frozen=True)
class Specification:
    """A model as parsed, before it meets any data."""

    name: str
    response: Tree
    statement: Statement
    glm: Glm | None
    parameters: dict[str, Parameter]
    submodels: dict[str, Tree]
    frequencies: Tree | None
    frequencies_field: str
    """The name that the request gave them."""
    precisions: Tree | None
    censoring: dict[str, Tree]
    """The conditions, by the name of the field that gave each."""
    reml: bool


def read_model(model: Model, name: str | None = None) -> Specification:
    """Parses every formula of a model, and checks all that needs no data. A short model is read only once."""
    text = model.model_dump_json(exclude_unset=True)
    return _read_again(text, name) if len(text) <= _MOST_REMEMBERED else _read(model, name)


@lru_cache(maxsize=512)
def _read_again(text: str, name: str | None) -> Specification:
    return _read(Model.model_validate_json(text), name)


def _read(model: Model, name: str | None) -> Specification:
    with within("formula"):
        response, right = parse_formula(model.formula)
        if response is None:
            raise right.span.refusal("syntax_error", "The formula has no response.", "Write `response ~ model`.")
        check_functions(response)
    statement, glm = _right_side(model, right)
    parameters = {unicodedata.normalize("NFC", key): value for key, value in model.parameters.items()}
    submodels = {}
    for key, parameter in parameters.items():
        if parameter.formula is not None or parameter.link is not None:
            with within(f"parameters.{key}.formula"):
                submodels[key] = _submodel(parameter.formula or "~ 1", key)
    conditions = {"right_censored": model.right_censored, "left_censored": model.left_censored}
    censoring = {field: read_expression(text, field) for field, text in conditions.items() if text is not None}
    return Specification(
        name or model.name or model.formula,
        response,
        statement,
        glm,
        parameters,
        submodels,
        _frequencies(model, glm),
        "frequencies" if model.weights is None else "weights",
        _precisions(model, statement),
        censoring,
        model.reml,
    )


def read_models(models: dict[str, Model]) -> dict[str, Specification]:
    """Specifications with distinct names, by the field that holds each model."""
    plain = [model.name or model.formula for model in models.values()]
    read: dict[str, Specification] = {}
    for position, (field, model) in enumerate(models.items()):
        name = plain[position]
        if model.name is None and plain.count(name) > 1:
            alike = [other for other in models.values() if (other.formula, other.family) == (name, model.family)]
            name += f" ({model.family if model.family and len(alike) == 1 else position + 1})"
        with within(field):
            if any(name == other.name for other in read.values()):
                raise Refusal("invalid_request", f"Two models are named `{name}`.", "Rename one.", field="name")
            read[field] = read_model(model, name)
    return read


def read_expression(text: str, field: str) -> Tree:
    """Parses one expression. A refusal names `field`."""
    with within(field):
        tree = parse_expression(text)
        check_functions(tree)
    return tree


def _frequencies(model: Model, glm: Glm | None) -> Name | None:
    if model.weights is not None and model.frequencies is not None:
        raise Refusal("invalid_model", "`weights` and `frequencies` are one option.", "Remove one.", field="weights")
    if model.weights is not None and glm and glm.family in ("gaussian", "lognormal", "gamma"):
        raise Refusal(
            "ambiguous_argument",
            f"On a {glm.family} GLM, `weights` could be precisions, as in R, or counts of like rows.",
            "Write `precisions` for the weights of `lm` and `glm`, or `frequencies` for how often each row was seen.",
            field="weights",
            choices=["precisions", "frequencies"],
        )
    column = model.frequencies if model.weights is None else model.weights
    return None if column is None else Name(unicodedata.normalize("NFC", column.strip("`")))


def _precisions(model: Model, statement: Statement) -> Tree | None:
    if model.precisions is None:
        return None
    if statement.distribution.precision_power is None:
        raise Refusal(
            "invalid_model",
            f"The {statement.distribution.name} distribution has no variance of its own for `precisions` to divide.",
            "They apply to normal, lognormal, t and gamma models. For how often a row was seen, write `frequencies`.",
            field="precisions",
        )
    return read_expression(model.precisions, "precisions")


def _submodel(text: str, parameter: str) -> Tree:
    left, right = parse_formula(text)
    if left is not None and left != Name(parameter):
        detail = f"The submodel of `{parameter}` has something else on its left."
        raise left.span.refusal("invalid_model", detail, 'Write `~ terms`, and give any transform as "link".')
    check_functions(right)
    return right


def _check_no_random_term(tree: Tree) -> None:
    """In an expression `(1 | site)` would be a logical `or`, which is always true."""
    for node in walk(tree):
        if isinstance(node, Call) and node.function in ("|", "||"):
            left = node.arguments[0]
            while isinstance(left, Call) and left.function == "+":
                left = left.arguments[0]
            if isinstance(left, Constant):
                hint = 'Give it to a parameter: "parameters": {"a": {"formula": "~ 1 + (1 | site)"}}.'
                raise node.span.refusal("invalid_model", "A random term cannot stand in an expression.", hint)


def _right_side(model: Model, written_side: Tree) -> tuple[Statement, Glm | None]:
    right = unwrapped(written_side)
    if isinstance(right, Call) and right.function in NOTATIONS:
        if model.family or model.link:
            raise Refusal(
                "invalid_model",
                f"The formula already names its distribution, `{right.function}`.",
                "Remove `family` and `link`. A parameter's own link goes under `parameters`.",
                field="family" if model.family else "link",
            )
        with within("formula"):
            for argument in right.arguments:
                check_functions(argument)
                _check_no_random_term(argument)
            return read_statement(right), None
    with within("formula"):
        if isinstance(right, Call) and right.function not in FUNCTIONS and right.function.lower().startswith("d"):
            hint, choices = suggestion(right.function, NOTATIONS)
            detail = f"There is no distribution `{right.function}`."
            raise right.span.refusal("unknown_distribution", detail, hint, choices)
        check_functions(right, NOTATIONS)
    name = model.family or "gaussian"
    family = FAMILIES[name]
    others = (Name(LINEAR_PREDICTOR + other) if isinstance(other, str) else Constant(other) for other in family.others)
    arguments: tuple[Tree, ...] = (Name(LINEAR_PREDICTOR), *others)
    domains = family.distribution.arguments
    written = {key: (argument, domains[key]) for key, argument in zip(domains, arguments, strict=True)}
    return Statement(family.distribution, arguments, None, written), Glm(name, model.link or family.link, written_side)
