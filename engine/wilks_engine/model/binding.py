"""Binds models to data."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.censored import density_for
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.real import Normal
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.terms import Terms
from wilks_engine.formula.tree import Name, Tree, spell, unwrapped
from wilks_engine.model.aliasing import aliased_columns
from wilks_engine.model.coefficients import Designs, Layout, Slot, check_names, lay_out, option_array
from wilks_engine.model.implied_ranges import implied_constraints, implied_space
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.model.lowering import Lowered, form, lower, lower_alike
from wilks_engine.model.mixed.binding import marginal_of
from wilks_engine.model.mixed.layout import RandomLayout, lay_out_random, random_notices
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.response import bind_response, check_support, fitted_to, level_notices
from wilks_engine.model.rows import RowChoice
from wilks_engine.model.site_checks import check_sites
from wilks_engine.model.specification import Specification, read_models
from wilks_engine.model.starts import GivenStarts
from wilks_engine.model.structure import Structure
from wilks_engine.model.structure_analysis import analyse
from wilks_engine.model.text.draft import pointing_at
from wilks_engine.model.unknowns import Unknown, find_unknowns
from wilks_engine.model.visits import Visits
from wilks_engine.table import Table
from wilks_schemas.base import Integration, IntegrationUsed, Notice
from wilks_schemas.models import FittingRequest, Parameter
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class BoundModel:
    """A model on chosen rows of a table: what the user wrote, the names of its coefficients, and its likelihood."""

    field: str
    spec: Specification
    data: Evaluator
    rows: Array
    layouts: dict[str, Layout]
    likelihood: Likelihood
    success_level: str | None
    notices: tuple[Notice, ...]
    random: tuple[RandomLayout, ...] = ()
    subset: str | None = None
    """What gives it these rows without the request's other models."""

    @property
    def name(self) -> str:
        """As results show it."""
        return self.spec.name

    @property
    def distribution(self) -> Distribution:
        """That of the response."""
        return self.spec.statement.distribution

    @property
    def unknowns(self) -> dict[str, Unknown]:
        """Each parameter by its symbol."""
        return {symbol: layout.unknown for symbol, layout in self.layouts.items()}

    @cached_property
    def slots(self) -> list[Slot]:
        """Every coefficient that results list, the fixed and aliased ones too."""
        return [
            slot
            for slots in (*(each.slots for each in self.layouts.values()), *(each.slots for each in self.random))
            for slot in slots
        ]

    @cached_property
    def names(self) -> list[str]:
        """Of the estimated coefficients, in their order."""
        return [slot.name for slot in self.slots if slot.index is not None]

    @property
    def structure(self) -> Structure:
        """That of its likelihood."""
        return self.likelihood.structure

    @property
    def mixed(self) -> Marginal | None:
        """Its likelihood, if that integrates out random effects, or under REML the mean."""
        return self.likelihood if isinstance(self.likelihood, Marginal) else None

    @cached_property
    def pooled(self) -> "BoundModel":
        """The model without its random terms."""
        return replace(self, likelihood=self.mixed.pooled, random=()) if self.mixed else self

    def submodel_of(self, tree: Tree) -> Layout | None:
        """If an expression is just a parameter that has terms, that one's layout."""
        layout = self.layouts.get(bare.name) if isinstance(bare := unwrapped(tree), Name) else None
        return layout if layout and layout.design else None

    def with_response(self, observed: Observed) -> "BoundModel":
        """The same model for simulated values of the same rows."""
        return replace(self, likelihood=self.likelihood.with_response(observed))

    def reference_levels(self) -> dict[str, str]:
        """The level of each factor that its coefficients are contrasts with."""
        designs = [layout.design for layout in self.layouts.values() if layout.design]
        return {spell(d.terms.variables[index]): levels[0] for d in designs for index, levels in d.levels.items()}


def bind_request(
    request: FittingRequest, table: Table, *, keep_aliased: bool = False, keep_impossible: bool = False
) -> tuple[list[BoundModel], list[Notice]]:
    """A request's models, all on the rows that every one of them can use."""
    specs = read_models(request.located_models())
    aliased_in = specs if keep_aliased else ()
    return bind_models(
        specs,
        Evaluator(table),
        request.subset,
        request.integration,
        aliased_in=aliased_in,
        keep_impossible=keep_impossible,
        needs_likelihood=request.needs_likelihood(),
    )


def bind_models(
    specs: dict[str, Specification],
    data: Evaluator,
    subset: str | None,
    integration: Integration = "auto",
    *,
    aliased_in: Collection[str] = (),
    only: int | None = None,
    keep_impossible: bool = False,
    needs_likelihood: bool = True,
) -> tuple[list[BoundModel], list[Notice]]:
    """The models in `aliased_in` keep their aliased columns. With `only`, later ones just help to choose the rows.

    With `keep_impossible`, the caller must `check_support` of each model before fitting it.
    """
    choice, unknowns = RowChoice(data, subset), {}
    for field, spec in specs.items():
        with within(field), pointing_at(spec.places):
            unknowns[field] = find_unknowns(spec, data.table.columns)
            choice.require(spec, unknowns[field])
            if spec.statement.distribution.is_quasi:
                _check_quasi(spec.statement.distribution, unknowns[field], needs_likelihood)
    rows, notices = choice.rows(next(iter(specs.values())).frequencies)
    shared = choice.subset()
    models, lowerings = [], dict[Hashable, Lowered]()
    designs = [Designs(data, rows, keep_aliased=keep) for keep in (False, True)]
    for field, spec in list(specs.items())[:only]:
        with within(field), pointing_at(spec.places):
            if (spec := fitted_to(spec, data, rows)).statement.levels:
                unknowns[field] = find_unknowns(spec, data.table.columns)
            bound = _bind(field, spec, unknowns[field], designs[field in aliased_in], lowerings)
            models.append(replace(bound, subset=shared) if shared else bound)
            if not keep_impossible:
                check_support(spec, models[-1].likelihood.observed, data, rows)
    # Approximations differ by more than most models do, so all that need one take the same.
    if integration == "laplace" or any(model.mixed and model.mixed.integration == "laplace" for model in models):
        models = [_by_laplace(model) for model in models]
    return models, notices


def _check_quasi(distribution: Distribution, unknowns: dict[str, Unknown], needs_likelihood: bool) -> None:
    plain, dispersed = ("binomial", "betabinomial") if distribution.has_trials else ("poisson", "negbin")
    if any(unknown.terms and unknown.terms.random for unknown in unknowns.values()):
        detail = f"Random effects need a likelihood to integrate, and a {distribution.name} model has none."
        raise Refusal("invalid_model", detail, f"Use the family `{dispersed}`.", field="family")
    if needs_likelihood:
        hint = (
            f"It has fits, profiles, terms, means, and predictions of one model's mean. Here, use the family "
            f'`{dispersed}`; or to rank models, `{plain}` with `criterion = "qaic"`.'
        )
        detail = f"A {distribution.name} model states a mean and a variance, but this needs a likelihood."
        raise Refusal("invalid_model", detail, hint, field="family")


def require_ml(model: BoundModel, purpose: str) -> None:
    """Refuses REML for a method that weighs one set of coefficients of the mean against another."""
    if model.spec.reml:
        detail = f"{purpose} needs the likelihood of the mean's coefficients, which REML integrates out."
        raise Refusal(
            "invalid_model",
            detail,
            "Leave `reml` out, or give `lmer` the argument `REML = FALSE`.",
            field=f"{model.field}.reml",
        )


def integration_of(*models: BoundModel) -> IntegrationUsed | None:
    """The least exact method that any of them uses; None if none has random effects."""
    used = {model.mixed.integration for model in models if model.mixed}
    return "laplace" if "laplace" in used else "quadrature" if "quadrature" in used else "exact" if used else None


def rebound_to(model: BoundModel, data: Evaluator) -> BoundModel:
    """The model on all the rows of another table, which must give it the same coefficients."""
    return _rebound(model, model.spec, model.unknowns, Designs(data, np.arange(data.table.rows)))


def restated(model: BoundModel, *, keep_aliased: bool = False, **changes: Any) -> BoundModel:
    """The model on the same rows, with other values for some fields of its specification."""
    designs = Designs(model.data, model.rows, keep_aliased=keep_aliased)
    return _rebound(model, replace(model.spec, **changes), model.unknowns, designs)


def without_aliased(model: BoundModel) -> BoundModel:
    """A model that was bound with its aliased columns, less those."""
    designs = [block.design for block in model.structure.blocks if block.design]
    return restated(model) if any(map(aliased_columns, designs)) else model


def _by_laplace(model: BoundModel) -> BoundModel:
    return replace(model, likelihood=replace(model.mixed, by_quadrature=False)) if model.mixed else model


def _rebound(model: BoundModel, spec: Specification, unknowns: dict[str, Unknown], designs: Designs) -> BoundModel:
    found = _bind(model.field, spec, unknowns, designs, {})
    if not (model.mixed and found.mixed):
        return found
    likelihood = found.mixed.with_order(model.mixed.integrand.order)
    return replace(found, likelihood=replace(likelihood, by_quadrature=model.mixed.by_quadrature))


def with_fixed(model: BoundModel, values: Array) -> BoundModel:
    """The model with each coefficient fixed at its entry in `values`, unless that is NaN."""
    fixed = {name: value for name, value in zip(model.names, values.tolist(), strict=True) if not np.isnan(value)}
    # An aliased column must not take the place of one that is now fixed.
    fixed |= {slot.name: 0.0 for slot in model.slots if slot.index is None and slot.options.fixed is None}
    options = model.spec.parameters | {name: Parameter(fixed=value) for name, value in fixed.items()}
    unknowns = {
        symbol: replace(layout.unknown, options=options.get(layout.unknown.name, layout.unknown.options))
        for symbol, layout in model.layouts.items()
    }
    return _rebound(model, replace(model.spec, parameters=options), unknowns, Designs(model.data, model.rows))


def with_terms(model: BoundModel, terms: dict[str, Terms]) -> BoundModel:
    """The model on the same rows, with other terms for some of its parameters."""
    unknowns = {s: replace(lay.unknown, terms=terms.get(s, lay.unknown.terms)) for s, lay in model.layouts.items()}
    designs = Designs(model.data, model.rows)
    if options := model.spec.parameters:
        plain = lay_out(bare := replace(model.spec, parameters={}), unknowns, designs)[0]
        left: tuple[Layout | RandomLayout, ...] = (
            *plain.values(),
            *lay_out_random(bare, plain, model.data, model.rows),
        )
        gone = {slot.name for slot in model.slots} - {slot.name for part in left for slot in part.slots}
        options = {name: option for name, option in options.items() if name not in gone}
    return _rebound(model, replace(model.spec, parameters=options), unknowns, designs)


def _bind(
    field: str, spec: Specification, unknowns: dict[str, Unknown], designs: Designs, lowerings: dict[Hashable, Lowered]
) -> BoundModel:
    data, rows = designs.data, designs.rows
    response = bind_response(spec, data, rows)
    layouts, matrices, notices = lay_out(spec, unknowns, designs)
    random = lay_out_random(spec, layouts, data, rows)
    check_names(spec, layouts, [slot for each in random for slot in each.slots])
    if earlier := lowerings.get(key := form(spec, layouts)):
        lowered = lower_alike(earlier, layouts, matrices)
    else:
        lowered = lowerings[key] = lower(spec, layouts, matrices, data, rows, y=response.observed.y)
    distribution, observed = spec.statement.distribution, response.observed
    density = density_for(distribution, observed)
    with within("formula"):
        space, constraints = implied_space(spec, layouts, lowered), implied_constraints(spec, layouts, lowered)
    structure = analyse(
        lowered.predictor, distribution, separable=isinstance(density, Normal), constrained=bool(constraints)
    )
    given = GivenStarts(
        {
            lowered.parameters[symbol]: layout.unknown.options.start
            for symbol, layout in layouts.items()
            if layout.unknown.options.start is not None
        },
        option_array([slot for layout in layouts.values() for slot in layout.slots], "start", np.nan),
    )
    likelihood: Likelihood
    likelihood = pooled = (Visits if observed.sites else IndependentRows)(
        lowered.predictor, density, observed, response.weights, space, constraints, distribution, structure, given
    )
    if isinstance(pooled, Visits):
        check_sites(pooled, layouts, random, data, rows)
    notices += level_notices(spec, data)
    if random or spec.reml:
        predictor, shifted = lowered.predictor, {each.symbol for each in random}
        if not all(layouts[symbol].estimated for symbol in shifted):
            predictor = lower(spec, layouts, matrices, data, rows, shifted).predictor
        values = [each.values(data, rows) for each in random]
        likelihood = marginal_of(pooled, predictor, layouts, random, values, reml=spec.reml)
        notices += random_notices(random, layouts, observed)
    for name, value in spec.statement.defaults.items():
        message = (
            f"`{name}` was not given, so it is fixed at R's default of {value:g}. To estimate it, write `{name} = ...`."
        )
        notices.append(Notice(code="default_argument", message=message))
    return BoundModel(field, spec, data, rows, layouts, likelihood, response.success_level, tuple(notices), random)
