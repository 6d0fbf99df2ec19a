"""A fitted model's predictor on rows that it has not seen."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.conversions import as_factor
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Tree, names_in
from wilks_engine.model.aliasing import Departures, departures
from wilks_engine.model.binding import BoundModel, rebound_to
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.likelihood import Arguments
from wilks_engine.model.lowering import lower
from wilks_engine.model.mixed.new_groups import NewGroups, new_groups_of
from wilks_engine.model.predictor import Predictor
from wilks_engine.model.response import bind_response, bind_trials, check_support
from wilks_engine.model.rows import predictors_read
from wilks_engine.phrases import counted
from wilks_engine.table import Table
from wilks_schemas.problems import Refusal


@dataclass(frozen=True)
class NewRows:
    """A fitted model on rows that it has not seen."""

    curve: Arguments
    trials: Array | None
    departures: Departures
    groups: NewGroups | None = None
    """Their random effects, which `curve` leaves at 0."""

    @property
    def estimable(self) -> Array:
        """False for a row that needs a column which the fit dropped as aliased."""
        return self.departures.estimable


def trees_read(model: BoundModel) -> list[Tree]:
    """The expressions of columns on the model's right side."""
    return [tree for _, tree in predictors_read(model.spec, model.unknowns)]


def group_columns(models: list[BoundModel]) -> list[str]:
    """The columns that make the groups of the models' random terms."""
    trees = (tree for model in models for each in model.random for tree in each.grouping.factors)
    return list(dict.fromkeys(name for tree in trees for name in names_in(tree)))


def columns_read(models: list[BoundModel]) -> list[str]:
    """The columns on the models' right sides, in the order written."""
    names = (name for model in models for tree in trees_read(model) for name in names_in(tree))
    return [name for name in dict.fromkeys(names) if name in models[0].data.table.columns]


@contextmanager
def blamed_on(field: str) -> Iterator[None]:
    """The model has been fitted, so whatever is refused inside is the fault of the data in `field`."""
    try:
        yield
    except Refusal as refusal:
        refusal.problem = refusal.problem.model_copy(update={"field": field, "position": None})
        raise


def bind_new_rows(model: BoundModel, data: Evaluator, rows: Array) -> NewRows:
    """`data` must have learned from the model's own, as `new_evaluator` arranges."""
    for tree in trees_read(model):
        if len(gaps := rows[data.missing(tree)[rows]] + 1):
            name = next(iter(names_in(tree)))
            detail = f"`{name}` is missing in {counted(len(gaps), 'row')} (first: row {gaps[0]})."
            raise Refusal("invalid_values", detail, "Fill in the gaps, or leave those rows out.", rows=gaps.tolist())
    matrices = {symbol: lay.design.matrix(data, rows) for symbol, lay in model.layouts.items() if lay.design}
    parts = [Departures(*np.empty((2, len(rows), 0)))]
    used = {name for tree in model.spec.statement.arguments for name in names_in(tree)}
    for symbol, layout in model.layouts.items():
        if symbol in used and layout.aliased and layout.design:
            fitted = layout.design.matrix(model.data, model.rows)
            parts.append(departures(fitted, matrices[symbol], layout.estimated, layout.aliased))
    trials = bind_trials(model.spec, data, rows) if model.distribution.has_trials else None
    predictor = lower(model.spec, model.layouts, matrices, data, rows, {each.symbol for each in model.random}).predictor
    groups = new_groups_of(model.mixed, model.random, predictor, data, rows) if model.mixed and model.random else None
    return NewRows(predictor, trials, Departures(*map(np.hstack, zip(*parts, strict=True))), groups)


def new_evaluator(model: BoundModel, table: Table) -> Evaluator:
    """For a new table, with the factor levels, centres and polynomial bases of the model's own data."""
    return Evaluator(table, model.data.learned)


def on_new_rows(model: BoundModel, data: Evaluator, rows: Array) -> BoundModel:
    """The model with other observations in the place of its own, to be scored and not fitted.

    A model with random effects is given without them. `with_more_rows` keeps them.
    """
    model = model.pooled
    response, new = bind_response(model.spec, data, rows), bind_new_rows(model, data, rows)
    check_support(model.spec, response.observed, data, rows)
    if not new.estimable.all():
        detail = f"`{model.name}` dropped an aliased column that row {rows[~new.estimable][0] + 1} needs."
        raise Refusal("invalid_values", detail, "Leave that term, or that row, out.")
    assert isinstance(model.likelihood, IndependentRows) and isinstance(new.curve, Predictor)
    likelihood = replace(model.likelihood, predictor=new.curve, weights=response.weights)
    return replace(model, data=data, rows=rows, likelihood=likelihood.with_response(response.observed))


def with_more_rows(model: BoundModel, data: Evaluator, rows: Array) -> BoundModel:
    """The model on its own rows and then these, so that those of one group share its effects."""
    for each in model.random:
        each.values(data, rows)  # This refuses a level that has no SD.
    columns = {}
    for name in model.data.table.columns.keys() & data.table.columns.keys():
        parts = [model.data.table.columns[name].take(model.rows), data.table.columns[name].take(rows)]
        if parts[0].kind != parts[1].kind or parts[0].kind == "text":
            parts = list(map(as_factor, parts))
            parts = [part.relabelled(part.levels, dict.fromkeys(parts[0].levels + parts[1].levels)) for part in parts]
        columns[name] = replace(parts[0], values=np.concatenate([part.values for part in parts]))
    return rebound_to(model, new_evaluator(model, Table(columns, len(model.rows) + len(rows))))
