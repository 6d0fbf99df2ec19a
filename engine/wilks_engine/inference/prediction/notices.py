"""What the reader of predictions should know of their rows."""

import numpy as np

from wilks_engine.formula.tree import names_in, spell
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.new_rows import columns_read, group_columns, new_evaluator
from wilks_engine.model.response import assumed_precision
from wilks_engine.phrases import counted, listed, quoted
from wilks_engine.row_labels import settings
from wilks_engine.table import Table
from wilks_schemas.base import Cell, Notice
from wilks_schemas.predictions import Prediction


def held_columns(typical: dict[str, Cell]) -> list[Notice]:
    """Of the columns that the new rows left out."""
    message = (
        f"The new rows give no {quoted(typical)}, so these hold: {listed(settings(typical))}. A number is at its "
        "median, and a factor at its commonest level. For an average over a factor's levels, use /v1/means."
    )
    return [Notice(code="default_argument", message=message)] if typical else []


def assumed_precisions(models: list[BoundModel], table: Table) -> list[Notice]:
    """Of new rows that do not state their precisions."""
    return [
        Notice(
            code="default_argument",
            message=f"The new rows give no `{spell(tree)}`, so each is taken to have the precision {assumed:.4g}. "
            "The scatter of one observation depends on that; to choose it, put its columns in `at`.",
            model=model.name,
        )
        for model in models
        if (tree := model.spec.precisions) and (assumed := assumed_precision(model.spec, new_evaluator(model, table)))
    ]


def unseen_groups(models: list[BoundModel], table: Table, group: str) -> list[Notice]:
    """A misspelt level would otherwise pass for a new group without a word."""
    messages = []
    for grouping in {each.grouping.name: each.grouping for model in models for each in model.random}.values():
        if all(name in table.columns for tree in grouping.factors for name in names_in(tree)):
            data = new_evaluator(models[0], table)
            named = ~np.any([np.isnan(data.variable(tree).values) for tree in grouping.factors], axis=0)
            if rows := (np.flatnonzero(named & (grouping.find(data, np.arange(table.rows)) < 0)) + 1).tolist():
                messages.append(
                    f"The fit never saw the `{grouping.name}` of {counted(len(rows), 'row')} ({listed(rows)}), so that "
                    f"is taken as a new group, and the mean is the {group} one."
                )
    return [Notice(code="extrapolation", message=message) for message in messages]


def extrapolation(model: BoundModel, table: Table, names: list[str]) -> list[Notice]:
    """Of rows outside the fitted range of these columns."""
    beyond, groups = {}, {*group_columns([model])} - {*columns_read([model])}
    for name in (name for name in names if name not in groups):
        fitted, new = model.data.table.columns[name].take(model.rows), table.columns[name]
        if fitted.kind == new.kind == "numeric":
            low, high = np.nanmin(fitted.values), np.nanmax(fitted.values)
            if np.any((new.values < low) | (new.values > high)):
                beyond[name] = f"{low:g} to {high:g}"
    message = (
        f"Some rows lie outside the fitted range of {quoted(beyond)} ({listed(beyond.values())}). The intervals there "
        "assume that the model's form still holds."
    )
    return [Notice(code="extrapolation", message=message)] if beyond else []


def undetermined(predictions: list[Prediction], *, scatter: bool) -> list[Notice]:
    """Of rows that lack figures. Only a response has `scatter`."""
    rows = [
        at + 1
        for at, row in enumerate(predictions)
        if None in ([part.se for part in row.probabilities] or (row.mean, row.se, row.sd)[: 2 + scatter])
    ]
    message = (
        f"Some figures are null in {counted(len(rows), 'row')} ({listed(rows)}). There the model leaves its valid "
        "range, or they depend on an estimate that is infinite, aliased or not determined by the data."
    )
    return [Notice(code="undetermined_prediction", message=message)] if rows else []
