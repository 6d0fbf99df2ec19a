"""The values that each column takes in a reference grid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wilks_engine.formula.conversions import as_factor, days, label_of
from wilks_engine.formula.tree import Constant, is_call, names_in, walk
from wilks_engine.inference.prediction.grid import FACTOR_FUNCTIONS
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.new_rows import trees_read
from wilks_engine.phrases import suggestion
from wilks_engine.table import Column
from wilks_schemas.means import Value
from wilks_schemas.problems import Refusal


def used_as_factor(model: BoundModel, name: str) -> bool:
    """Whether a column is text, or the model makes a factor of it."""
    calls = (node for tree in trees_read(model) for node in walk(tree) if is_call(node, *FACTOR_FUNCTIONS))
    return model.data.table.columns[name].kind in ("text", "logical") or any(name in names_in(c) for c in calls)


def has_levels(model: BoundModel, name: str) -> bool:
    """As in emmeans, a number with just two values counts as a factor."""
    values = model.data.table.columns[name].values[model.rows]
    return used_as_factor(model, name) or not np.any((values > np.nanmin(values)) & (values < np.nanmax(values)))


def usual_levels(model: BoundModel, name: str, *, as_number: bool = False) -> Column:
    """A factor's levels, or a number's mean."""
    column, weights = model.data.table.columns[name].take(model.rows), model.likelihood.units.frequencies
    known = ~np.isnan(column.values)
    values = column.values[known]
    if not as_number and has_levels(model, name):
        return replace(column, values=np.unique(values))
    mean = np.average(values, weights=None if weights is None else weights[known], keepdims=True)
    # A column that was centred and then saved with fewer digits has a mean of 0.
    return replace(column, values=np.where(np.abs(mean) < 1e-9 * np.ptp(values), 0.0, mean))


def given_levels(model: BoundModel, name: str, values: Sequence[Value]) -> Column:
    """The values that a request gives, in its order."""
    column = model.data.table.columns[name]
    if used_as_factor(model, name):
        levels = usual_levels(model, name)
        factor = as_factor(levels)
        codes = {factor.levels[int(code)]: value for code, value in zip(factor.values, levels.values, strict=True)}
        found = [codes[level_named(value, list(codes), name)] for value in values]
    else:
        found = [_number(value, name, dated=column.kind == "date") for value in values]
    return replace(column, values=np.array(list(dict.fromkeys(found))))


def level_named(value: Value, labels: list[str], column: str) -> str:
    """The label that a request means: itself, or else the one that differs only in letter case."""
    label = label_of(value)
    alike = [label] if label in labels else [other for other in labels if other.casefold() == label.casefold()]
    if len(alike) != 1:
        hint, choices = suggestion(label, labels)
        raise Refusal("unknown_level", f'`{column}` has no level "{label}" here.', hint, value=label, choices=choices)
    return alike[0]


def _number(value: Value, name: str, *, dated: bool) -> float:
    if isinstance(value, str) and not dated:
        raise Refusal("invalid_values", f'`{name}` holds numbers, and "{value}" is text.', "Leave the quotes out.")
    return days(value, Constant(value)) if isinstance(value, str) else float(value)
