"""Tells a model's parameters from the data's columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from wilks_engine.distributions.categories import Categorical, Ordinal
from wilks_engine.distributions.families import LINEAR_PREDICTOR, natural_link
from wilks_engine.formula.terms import Terms, expand_terms
from wilks_engine.formula.tree import Name, Tree, is_call, names_in, spell, walk
from wilks_engine.model.specification import Glm, Specification
from wilks_engine.phrases import nearest, suggestion
from wilks_schemas import limits
from wilks_schemas.models import LinkName, Parameter
from wilks_schemas.problems import Refusal, within

NO_OPTIONS = Parameter()


@dataclass(frozen=True)
class Unknown:
    """A parameter: one number, or a linear submodel."""

    name: str
    """As results and `parameters` spell it; empty for the linear predictor of a GLM."""
    options: Parameter
    terms: Terms | None
    link: LinkName
    field: str
    """Where its terms were written."""
    has_intercept: bool = True
    """False if other parameters take the place of the intercept of its terms, as an ordinal model's thresholds do."""

    @property
    def of_formula(self) -> bool:
        """Whether it is a linear predictor of a GLM formula."""
        return self.field == "formula"


def find_unknowns(spec: Specification, columns: Collection[str]) -> dict[str, Unknown]:
    """Each parameter by its symbol, in the order written."""
    # Precisions such as `1 / x` are worked out from a column that may well be a predictor too.
    precisions = spec.precisions if isinstance(spec.precisions, Name) else None
    described = (
        spec.response,
        spec.frequencies,
        precisions,
        *(spec.censoring.trees.values() if spec.censoring else ()),
    )
    spoken_for = {name for tree in described if tree for name in names_in(tree)}
    dot = [column for column in columns if column not in spoken_for]
    written = sorted((tree for tree, _ in spec.statement.written.values()), key=lambda tree: tree.span.start)
    used = {name: node for tree in written for name, node in names_in(tree).items()}
    unknowns = {}
    if taken := next((name for name in spec.definitions if name.name in columns), None):
        with within("formula"):
            detail = f"`{taken.name}` is a column of the data, so it cannot be defined."
            raise taken.span.refusal("invalid_model", detail, "Give the quantity another name.")
    for symbol, node in used.items():
        name = symbol.removeprefix(LINEAR_PREDICTOR)
        if spec.glm is None and (name in columns or name == "pi"):
            _check_undeclared(spec, name)
        elif spec.glm and (not name or name[0] == LINEAR_PREDICTOR):
            with within("formula"):
                unknowns[symbol] = _linear_predictor(spec, spec.glm, name[1:], dot, columns)
        else:
            if spec.glm is None and name not in spec.parameters:
                with within("formula"):
                    _check_typo(node, columns, used, spec)
            elif spec.glm and name in columns:
                name = f"({name})"
            unknowns[symbol] = _unknown(spec, symbol, name, dot, columns)
    if len(unknowns) > limits.PARAMETERS:
        detail = f"The formula has {len(unknowns)} parameters; the limit is {limits.PARAMETERS}."
        raise Refusal("limit_exceeded", detail, "A submodel or a GLM formula can hold many more.", field="formula")
    return unknowns


def _linear_predictor(spec: Specification, glm: Glm, level: str, dot: list[str], columns: Collection[str]) -> Unknown:
    hint = f"For a curve, write its likelihood: `{spell(spec.response)[:40]} ~ dnorm(mean = {{}}, sd = sigma)`."
    terms, distribution = _expanded(glm.terms, dot, columns, hint), spec.statement.distribution
    if isinstance(distribution, Ordinal):
        return Unknown("", NO_OPTIONS, replace(terms, intercept=True), "identity", "formula", has_intercept=False)
    link = "identity" if isinstance(distribution, Categorical) else glm.link
    return Unknown(level, NO_OPTIONS, terms, link, "formula")


def _expanded(tree: Tree, dot: list[str], columns: Collection[str], for_curves: str) -> Terms:
    """Terms that hold a name which is no column may have been meant as a curve. `for_curves` says how to write one."""
    strangers = [node for name, node in names_in(tree).items() if name not in (*columns, ".", "pi", "T", "F")]
    arithmetic = any(is_call(node, "*", "/", "^") for node in walk(tree)) or is_call(tree, "I")
    curve = for_curves.replace("{}", spell(tree.arguments[0] if is_call(tree, "I") and tree.arguments else tree)[:200])
    if arithmetic and (
        parameter := next((n for n in strangers if len(n.name) < 3 or not nearest(n.name, columns)), None)
    ):
        detail = f"The data has no column `{parameter.name}`, and terms can hold no parameter."
        hint, choices = suggestion(parameter.name, columns)
        raise parameter.span.refusal("unknown_column", detail, f"{curve} If it is a column: {hint}", choices)
    return expand_terms(tree, dot)


def _unknown(spec: Specification, symbol: str, name: str, dot: list[str], columns: Collection[str]) -> Unknown:
    options, field, terms = spec.parameters.get(name, NO_OPTIONS), f"parameters.{name}.formula", None
    if name in spec.submodels:
        with within(field):
            terms = _expanded(spec.submodels[name], dot, columns, f"For a curve, define it: `{name} <- {{}}`.")
    natural = natural_link(spec.statement, symbol) if spec.glm and terms is not None else "identity"
    return Unknown(name, options, terms, options.link or natural, field)


def _check_undeclared(spec: Specification, name: str) -> None:
    if name in spec.parameters:
        detail = f"`{name}` is {'a constant' if name == 'pi' else 'a column of the data'}, so it cannot be a parameter."
        raise Refusal("invalid_model", detail, "Give the parameter another name.", field=f"parameters.{name}")


def _check_typo(node: Name, columns: Collection[str], used: Collection[str], spec: Specification) -> None:
    """A misspelt column would quietly become a parameter, and the fit would look fine."""
    if sum(map(str.isalpha, node.name)) < 3:
        return
    name = _plain(node.name)
    argument: Tree | None = spec.statement.written.get(node.name, (None,))[0]
    for column in columns:
        other = _plain(column)
        # `shape = shape` beside a column `shade`, or `bage * age`, is no slip.
        meant = argument == node or (column in used and other in (name[1:], name[:-1]))
        slips = 0 if meant else 2 if len(name) >= 8 else 1
        if name == other or (len(other) >= 3 and OSA.distance(name, other, score_cutoff=slips) <= slips):
            raise node.span.refusal(
                "likely_typo",
                f"`{node.name}` is not a column, but `{column}` is.",
                f"Write `{column}`. If it is a parameter, say so with a bound, such as the line `-Inf < {node.name}`.",
                [column],
            )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
