"""Tells a model's parameters from the data's columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from wilks_engine.distributions.families import FAMILIES
from wilks_engine.formula.terms import Terms, expand_terms
from wilks_engine.formula.tree import Name, Tree, names_in
from wilks_engine.model.specification import LINEAR_PREDICTOR, Specification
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


def find_unknowns(spec: Specification, columns: Collection[str]) -> dict[str, Unknown]:
    """Each parameter by its symbol, in the order written."""
    # Precisions such as `1 / x` are worked out from a column that may well be a predictor too.
    precisions = spec.precisions if isinstance(spec.precisions, Name) else None
    described = (spec.response, spec.frequencies, precisions, *spec.censoring.values())
    spoken_for = {name for tree in described if tree for name in names_in(tree)}
    dot = [column for column in columns if column not in spoken_for]
    written = sorted((tree for tree, _ in spec.statement.written.values()), key=lambda tree: tree.span.start)
    used = {name: node for tree in written for name, node in names_in(tree).items()}
    unknowns = {}
    for symbol, node in used.items():
        name = symbol.removeprefix(LINEAR_PREDICTOR)
        if spec.glm is None and (name in columns or name == "pi"):
            _check_undeclared(spec, name)
        elif spec.glm and not name:
            with within("formula"):
                unknowns[symbol] = Unknown("", NO_OPTIONS, expand_terms(spec.glm.terms, dot), spec.glm.link, "formula")
        else:
            if spec.glm is None and name not in spec.parameters:
                with within("formula"):
                    _check_typo(node, columns, used, spec)
            elif spec.glm and name in columns:
                name = f"({name})"
            unknowns[symbol] = _unknown(spec, name, dot)
    if len(unknowns) > limits.PARAMETERS:
        detail = f"The formula has {len(unknowns)} parameters; the limit is {limits.PARAMETERS}."
        raise Refusal("limit_exceeded", detail, "A submodel or a GLM formula can hold many more.", field="formula")
    return unknowns


def _unknown(spec: Specification, name: str, dot: list[str]) -> Unknown:
    options, field = spec.parameters.get(name, NO_OPTIONS), f"parameters.{name}.formula"
    with within(field):
        terms = expand_terms(spec.submodels[name], dot) if name in spec.submodels else None
    natural: LinkName = (
        FAMILIES[spec.glm.family].natural_link(name.strip("()")) if spec.glm and terms is not None else "identity"
    )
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
                f'Write `{column}`. If it is a parameter, declare it: "parameters": {{"{node.name}": {{}}}}.',
                [column],
            )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
