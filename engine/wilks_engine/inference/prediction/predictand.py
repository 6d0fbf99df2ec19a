"""What is to be predicted: the response's mean, a parameter, a named quantity or the chance of a category."""

from dataclasses import dataclass, replace
from functools import cached_property

from wilks_engine.distributions.base import POSITIVE, PROBABILITY, REAL, Distribution, Domain
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.distributions.links import LINKS
from wilks_engine.distributions.notation import Statement
from wilks_engine.distributions.point_mass import PointMass
from wilks_engine.formula.functions import check_functions
from wilks_engine.formula.tree import Name, Tree, is_call, names_in, spell, unwrapped
from wilks_engine.inference.prediction.events import events_of
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.coefficients import Layout
from wilks_engine.model.new_rows import columns_read
from wilks_engine.phrases import suggestion
from wilks_schemas.problems import Refusal


@dataclass(frozen=True)
class Predictand:
    """A quantity as the mean of `distribution`, whose arguments `model` gives in any rows."""

    name: str
    model: BoundModel
    """It has the fitted model's coefficients, but perhaps another statement."""
    distribution: Distribution

    @cached_property
    def layouts(self) -> list[Layout]:
        """Those of the parameters that it depends on."""
        return [self.model.layouts[name] for name in self._names if name in self.model.layouts]

    @cached_property
    def columns(self) -> list[str]:
        """Those that it depends on."""
        trees = [tree for layout in self.layouts if layout.unknown.terms for tree in layout.unknown.terms.used()]
        trees += filter(None, [self.model.spec.statement.trials])
        read = {*self._names, *(name for tree in trees for name in names_in(tree))}
        return [name for name in columns_read([self.model]) if name in read]

    @cached_property
    def _names(self) -> dict[str, None]:
        return {name: None for tree in self.model.spec.statement.arguments for name in names_in(tree)}


def predictand(model: BoundModel, name: str | None) -> Predictand:
    """With no name, it is the mean of the response."""
    if name is None:
        return Predictand(response_name(model), model, model.distribution)
    if name in model.spec.statement.levels:
        return Predictand(name, model, events_of(model, ())[name])
    if (tree := (known := _quantities(model)).get(name)) is None:
        hint, choices = suggestion(name, [*known, *model.spec.statement.levels])
        detail = f"`{model.name}` has no parameter or named quantity `{name}`."
        raise Refusal("unknown_parameter", detail, hint, value=name, choices=choices)
    check_functions(tree)
    if strange := names_in(tree).keys() - {*model.layouts, *columns_read([model]), "pi"}:
        detail = f"`{name}` depends on `{min(strange)}`, which is no predictor."
        raise Refusal("invalid_request", detail, "Name a quantity that the predictors determine.", value=name)
    return expression(model, name, tree, _range_of(model, unwrapped(tree)))


def expression(model: BoundModel, name: str, tree: Tree, domain: Domain) -> Predictand:
    """An expression of the model's parameters and columns, whose values lie in `domain`."""
    statement = Statement(distribution := PointMass(domain), (tree,), None, {name: (tree, domain)})
    spec = replace(model.spec, statement=statement, precisions=None, censoring=None, dispersion=None)
    return Predictand(name, replace(model, spec=spec), distribution)


def response_name(model: BoundModel) -> str:
    """As a table's heading has it."""
    spec = model.spec
    upper = spec.censoring and spec.censoring.trees.get("upper")
    return f"Between {spell(spec.response)} and {spell(upper)}" if upper else spell(spec.response)


def _quantities(model: BoundModel) -> dict[str, Tree]:
    """The distribution's arguments, the named quantities and the parameters. Of two with one name, the later counts."""
    statement = model.spec.statement
    found = {} if statement.levels or statement.densities else {n: tree for n, (tree, _) in statement.written.items()}
    found |= {name.name: tree for name, tree in model.spec.definitions.items()}
    for symbol, layout in model.layouts.items():
        if not layout.unknown.of_formula:
            found[layout.unknown.name] = found[symbol.removeprefix(LINEAR_PREDICTOR)] = Name(symbol)
    return found


def _range_of(model: BoundModel, tree: Tree) -> Domain:
    """As narrow a one as its link, its place in the distribution or its outermost function shows."""
    layout, statement = model.submodel_of(tree), model.spec.statement
    ranges = [LINKS[layout.unknown.link].range] if layout else []
    ranges += [domain for written, domain in statement.written.values() if unwrapped(written) == tree]
    ranges += [PROBABILITY if is_call(tree, "plogis", "pnorm") else POSITIVE if is_call(tree, "exp") else REAL]
    return min(ranges, key=lambda domain: (domain.upper, -domain.lower))
