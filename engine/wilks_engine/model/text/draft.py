"""A model as it is being read: all that its fields and its lines have said so far."""

import unicodedata
from collections import defaultdict
from typing import Any

from wilks_engine.formula.definitions import Definitions
from wilks_engine.formula.functions import check_functions
from wilks_engine.formula.parser import parse_expression, parse_formula
from wilks_engine.formula.tree import Name, Span, Tree
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal, within

COLUMN_OPTIONS = ("frequencies", "weights")
EXPRESSION_OPTIONS = ("precisions", "right_censored", "left_censored")
_PHRASES = {"formula": "a submodel", "lower": "a lower bound", "upper": "an upper bound", "fixed": "a fixed value"}


class Draft:
    """Each thing may be said once, in a field or in a line."""

    def __init__(self, model: Model, definitions: Definitions) -> None:
        """It starts with the JSON fields."""
        self.definitions = definitions
        self.name: str | None = None
        self.formula: tuple[Tree, Tree] | None = None
        self.options: dict[str, Any] = model.model_dump(include={"family", "link", "reml"}, exclude_defaults=True)
        """Those of `Model`; `inflated`, for extra zeros in any family; and `trials`, the weights of a binomial."""
        self.parameters: dict[str, dict[str, Any]] = defaultdict(dict)
        """The fields of each `Parameter`, with its `formula` as a tree."""
        self.priors = {_normal(name): prior for name, prior in model.priors.items()}
        self.places: dict[str, Span] = {}
        """For each field that a line gave, where."""
        for option in COLUMN_OPTIONS:
            if (column := getattr(model, option)) is not None:
                self.options[option] = Name(_normal(column.strip("`")))
        for option in EXPRESSION_OPTIONS:
            if (text := getattr(model, option)) is not None:
                self.options[option] = read_expression(text, option)
        for name, parameter in model.parameters.items():
            self.parameters[name := _normal(name)] = parameter.model_dump(exclude_none=True)
            if parameter.formula is not None:
                with within(f"parameters.{name}.formula"):
                    self.parameters[name]["formula"] = _submodel(parameter.formula, name)

    def set_option(self, option: str, value: Any, span: Span) -> None:
        """One of `options`."""
        self._claim(option, option in self.options, f"The model is given `{option}`", span)
        self.options[option] = value

    def set_parameter(self, name: str, option: str, value: Any, span: Span) -> None:
        """One field of a `Parameter`."""
        what = f"`{name}` is given {_PHRASES.get(option, f'a {option}')}"
        self._claim(f"parameters.{name}.{option}", option in self.parameters[name], what, span)
        self.declare(name, span)[option] = value

    def declare(self, name: str, span: Span) -> dict[str, Any]:
        """Says that a name is a parameter's, and gives its fields."""
        self.places.setdefault(f"parameters.{name}", span)
        return self.parameters[name]

    def set_prior(self, name: str, prior: str, span: Span) -> None:
        """As it would stand in `priors`."""
        self._claim(f"priors.{name}", name in self.priors, f"`{name}` is given a prior", span)
        self.priors[name] = prior

    def _claim(self, field: str, taken: bool, what: str, span: Span) -> None:
        if taken:
            where = "twice" if field in self.places else f"both here and in the field `{field}`"
            raise span.refusal("invalid_model", f"{what} {where}.", "Remove one.")
        self.places[field] = span


class pointing_at:  # noqa: N801
    """Turns a refusal of a field that was written as a line into one of that line."""

    def __init__(self, places: dict[str, Span]) -> None:
        self.places = places

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Refusal) and (span := self.places.get((problem := error.problem).field or "")):
            if problem.position is None or problem.position.text != span.text:
                there = span.refusal(problem.code, problem.detail, None).problem
                problem = problem.model_copy(update={"detail": there.detail, "position": there.position})
            error.problem = problem.model_copy(update={"field": "formula"})


def read_expression(text: str, field: str) -> Tree:
    """Parses one expression. A refusal names `field`."""
    with within(field):
        tree = parse_expression(text)
        check_functions(tree)
    return tree


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _submodel(text: str, parameter: str) -> Tree:
    left, right = parse_formula(text)
    if left is not None and left != Name(parameter):
        detail = f"The submodel of `{parameter}` has something else on its left."
        raise left.span.refusal("invalid_model", detail, 'Write `~ terms`, and give any transform as "link".')
    return right
