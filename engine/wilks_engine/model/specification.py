"""Reads a model, which needs no data. The gateway uses this to refuse a bad model before queueing it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from pydantic import ValidationError

from wilks_engine.distributions.categories import CUMULATIVE_LINKS, Categorical
from wilks_engine.distributions.families import FAMILIES, inflated
from wilks_engine.distributions.notation import Statement
from wilks_engine.distributions.statement import DISTRIBUTIONS, is_distribution, read_statement, truncated
from wilks_engine.formula.functions import FUNCTIONS, check_functions
from wilks_engine.formula.terms import outermost_terms
from wilks_engine.formula.tree import Call, Constant, Name, Span, Tree, call, is_call, names_in, spell, unwrapped
from wilks_engine.model.censoring import Censoring, read_censoring
from wilks_engine.model.text.draft import Draft, pointing_at
from wilks_engine.model.text.lines import read_draft
from wilks_engine.model.text.printing import distinct_names, plain_name
from wilks_schemas.models import FamilyName, LinkName, Model, Parameter
from wilks_schemas.problems import Refusal, within

_MOST_REMEMBERED = 2_000
_WITH_DISPERSION = ("gaussian", "lognormal", "gamma", "inverse_gaussian", "tweedie")


@dataclass(frozen=True)
class Glm:
    """What a formula such as `y ~ x + g` was written with."""

    family: FamilyName
    link: LinkName
    terms: Tree


@dataclass(frozen=True)
class Specification:
    """A model as parsed, before it meets any data. Its definitions have been written out."""

    name: str
    response: Tree
    """For `Surv`, the time."""
    statement: Statement
    glm: Glm | None
    parameters: dict[str, Parameter]
    submodels: dict[str, Tree]
    frequencies: Tree | None
    frequencies_field: str
    """The name that the request gave them."""
    precisions: Tree | None
    censoring: Censoring | None
    reml: bool
    states_method: bool
    """Whether the user said which of REML and maximum likelihood to use."""
    priors: dict[str, str]
    definitions: dict[Name, Tree]
    """Each named quantity that is no parameter."""
    places: dict[str, Span] = field(compare=False)
    """For each field that was written as a line of the text, where."""
    dispersion: float | None = None
    """That of a quasi family, once it has been estimated."""


def read_model(model: Model, name: str | None = None) -> Specification:
    """Parses all of a model, and checks all that needs no data. A short model is read only once."""
    text = model.model_dump_json(exclude_unset=True)
    spec = _read_again(text) if len(text) <= _MOST_REMEMBERED else _read(model)
    return spec if name in (None, spec.name) else replace(spec, name=str(name))


def read_models(models: dict[str, Model]) -> dict[str, Specification]:
    """Specifications with distinct names, by the field that holds each model."""
    read: dict[str, Specification] = {}
    for place, model in models.items():
        with within(place):
            read[place] = read_model(model)
    if len({spec.name for spec in read.values()}) == len(read):
        return read
    names = distinct_names(list(models.values()))
    for at, place in enumerate(models):
        if names[at] in names[:at]:
            raise Refusal(
                "invalid_request", f"Two models are named `{names[at]}`.", "Rename one.", field=f"{place}.name"
            )
    return {place: replace(spec, name=name) for (place, spec), name in zip(read.items(), names, strict=True)}


@lru_cache(maxsize=512)
def _read_again(text: str) -> Specification:
    return _read(Model.model_validate_json(text))


def _read(model: Model) -> Specification:
    draft = read_draft(model)
    assert draft.formula
    definitions, options, (left, right) = draft.definitions, draft.options, draft.formula
    with pointing_at(draft.places):
        with within("formula"):
            coefficients = _fixed_coefficients(draft, right)
            response, survival = read_censoring(definitions.known(left))
            check_functions(response := _without_ordering(response))
        statement, glm = _right_side(draft, response, right)
        known = {name: _known(draft, name) for name, value in options.items() if isinstance(value, Tree)}
        censoring = _censoring(survival, known, statement)
        if censoring and (entry := censoring.trees.get("entry")):
            statement = truncated(
                statement, call("+", call("floor", entry), 1) if statement.distribution.discrete else entry
            )
        if (trials := known.pop("trials", None)) and is_call(unwrapped(response), "cbind"):
            known["precisions" if statement.distribution.is_quasi else "frequencies"] = trials
        elif trials:
            response = call("cbind", call("*", trials, response), call("-", trials, call("*", trials, response)))
        submodels = dict(_submodels(draft))
        with within("formula"):
            coefficients |= _fixed_parameters(draft, statement, glm)
        return Specification(
            plain_name(model),
            response,
            statement,
            glm,
            {name: _parameter(draft, name) for name in draft.parameters},
            submodels,
            _frequencies(known, statement, glm),
            "weights" if "weights" in known else "frequencies",
            _precisions(known, statement),
            censoring,
            bool(options.get("reml")),
            "reml" in options,
            draft.priors,
            {
                line.name: definitions.known(line.name)
                for name, line in definitions.lines.items()
                if name not in coefficients
            },
            draft.places,
        )


def _known(draft: Draft, option: str) -> Tree:
    with within(option):
        check_functions(tree := draft.definitions.known(draft.options[option]))
    return tree


def _without_ordering(response: Tree) -> Tree:
    """R's ordinal models need an ordered factor, which here is any factor."""
    if not is_call(response, "ordered", "as.ordered", "factor"):
        return response
    kept = [(key, part) for key, part in zip(response.keywords, response.arguments, strict=True) if key != "ordered"]
    return Call("factor", tuple(part for _, part in kept), tuple(key for key, _ in kept), response.span)


def _fix(draft: Draft, name: str) -> None:
    draft.set_parameter(name, "fixed", draft.definitions.values[name], draft.definitions.lines[name].name.span)


def _fixed_coefficients(draft: Draft, right: Tree) -> set[str]:
    """Beside `y ~ x`, the line `x <- 0.5` fixes the coefficient of `x`, and leaves the column as it is."""
    names = {part.name for part in outermost_terms(right) if isinstance(part, Name)} & draft.definitions.values.keys()
    for name in names:
        _fix(draft, name)
        draft.definitions.forget(name)
    return names


def _fixed_parameters(draft: Draft, statement: Statement, glm: Glm | None) -> set[str]:
    """Fixes each parameter that is defined as a number, and refuses any other definition that is not used."""
    definitions, found = draft.definitions, set()
    symbols = {name for tree, _ in statement.written.values() for name in names_in(tree)}
    for name, line in definitions.lines.items():
        unused = name not in definitions.used
        # The name of a coefficient is known only once the data are.
        if name in definitions.values and (name in symbols or (unused and (glm or not name.isidentifier()))):
            _fix(draft, name)
            found.add(name)
        elif unused:
            hint = "Use it in the likelihood, check its spelling there, or remove it."
            raise line.name.span.refusal("invalid_model", f"`{name}` is defined, but never used.", hint)
        elif name in draft.parameters or name in draft.priors:
            detail = f"`{name}` is defined by other quantities, so it can have no submodel, bound or prior."
            raise line.name.span.refusal("invalid_model", detail, "Give those to the parameters that it is made of.")
    return found


def _parameter(draft: Draft, name: str) -> Parameter:
    given = draft.parameters[name]
    try:
        return Parameter(**given | ({"formula": f"~ {spell(given['formula'])}"} if "formula" in given else {}))
    except ValidationError as error:
        detail = f"For `{name}`, {error.errors()[0]['msg'].removeprefix('Value error, ').lower()}."
        raise Refusal("invalid_model", detail, None, field=f"parameters.{name}") from None


def _submodels(draft: Draft) -> Iterator[tuple[str, Tree]]:
    for name, given in draft.parameters.items():
        if "formula" in given or "link" in given:
            with within(f"parameters.{name}.formula"):
                yield name, _terms(draft, given.get("formula", Constant(1.0)))


def _terms(draft: Draft, tree: Tree) -> Tree:
    terms = draft.definitions.terms(tree)
    if stray := next(filter(is_distribution, outermost_terms(terms)), None):
        hint = "Put it alone on the right of `~`, and give its parameters terms on further lines: `a ~ x + (1 | site)`."
        raise stray.span.refusal("invalid_model", "A distribution cannot be one of several terms.", hint)
    check_functions(terms, DISTRIBUTIONS)
    return terms


def _censoring(survival: Censoring | None, known: dict[str, Tree], statement: Statement) -> Censoring | None:
    conditions: dict[str, Tree] = {
        option: known[option] for option in ("right_censored", "left_censored") if option in known
    }
    place, distribution = next(iter(conditions), "formula"), statement.distribution
    if survival and conditions:
        raise Refusal("invalid_model", "`Surv` already says which rows are censored.", "Remove one.", field=place)
    if (survival or conditions) and (statement.site or distribution.is_quasi or isinstance(distribution, Categorical)):
        detail = f"The response of the {distribution.name} model cannot be censored."
        raise Refusal("invalid_model", detail, None, field=place)
    return survival or (Censoring("conditions", conditions) if conditions else None)


def _frequencies(known: dict[str, Tree], statement: Statement, glm: Glm | None) -> Tree | None:
    if "weights" in known and "frequencies" in known:
        raise Refusal("invalid_model", "`weights` and `frequencies` are one option.", "Remove one.", field="weights")
    if "weights" in known and glm and (glm.family in _WITH_DISPERSION or statement.distribution.is_quasi):
        raise Refusal(
            "ambiguous_argument",
            f"On a {glm.family} GLM, `weights` could be precisions, as in R, or counts of like rows.",
            "Write `precisions` for the weights of `lm` and `glm`, or `frequencies` for how often each row was seen.",
            field="weights",
            choices=["precisions", "frequencies"],
        )
    if (found := known.get("weights") or known.get("frequencies")) and statement.site:
        detail, hint = "Repeated visits can have no frequencies.", "Give each site its own rows."
        raise Refusal("invalid_model", detail, hint, field="weights" if "weights" in known else "frequencies")
    return found


def _precisions(known: dict[str, Tree], statement: Statement) -> Tree | None:
    if "precisions" in known and statement.distribution.precision_power is None:
        raise Refusal(
            "invalid_model",
            f"The {statement.distribution.name} distribution has no variance of its own for `precisions` to divide.",
            "They apply to normal, lognormal, t, gamma, inverse Gaussian, Tweedie and quasi models. For how often a "
            "row was seen, write `frequencies`.",
            field="precisions",
        )
    return known.get("precisions")


def _right_side(draft: Draft, response: Tree, written: Tree) -> tuple[Statement, Glm | None]:
    options, right = draft.options, unwrapped(written)
    if isinstance(right, Name) and right.name in draft.definitions.lines:
        right = unwrapped(draft.definitions.expanded(right))
    if isinstance(right, Call) and (
        is_distribution(right) or (right.function[0] in "dD" and right.function not in FUNCTIONS)
    ):
        if (option := "family" if "family" in options else "link") in options and right.function in DISTRIBUTIONS:
            detail = f"The formula already names its distribution, `{right.function}`."
            hint = "Remove `family` and `link`. A parameter's own link goes on its line: `log(a) ~ 1`."
            raise Refusal("invalid_model", detail, hint, field=option)
        with within("formula"):
            return read_statement(draft.definitions.expanded(right), response, draft.definitions.known), None
    name: FamilyName = options.get("family", "gaussian")
    family, link = FAMILIES[name], options.get("link", FAMILIES[name].link)
    if isinstance(family.statement.distribution, Categorical):
        links = CUMULATIVE_LINKS if name == "ordinal" else ["logit"]
        if link not in links or options.get("inflated"):
            raise Refusal(
                "invalid_model", f"The {name} family takes only the links {', '.join(links)}.", None, field="link"
            )
    if family.statement.distribution.is_quasi and options.get("inflated"):
        raise Refusal(
            "invalid_model", f"The {name} family has no probability of a zero to inflate.", None, field="family"
        )
    with within("formula"):
        if is_call(written, "|") and "zprob" in family.others:
            draft.set_parameter("zprob", "formula", written.arguments[1], written.span)
            written = written.arguments[0]
        terms = _terms(draft, written)
    return inflated(family.statement) if options.get("inflated") else family.statement, Glm(name, link, terms)
