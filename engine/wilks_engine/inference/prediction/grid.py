"""The rows that predictions are for: a grid when the caller gives none, and typical values for what is left out."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import LIMIT
from wilks_engine.formula.tree import Call, Name, Tree, names_in, unwrapped, walk
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.new_rows import columns_read, group_columns, trees_read
from wilks_engine.phrases import nearest, suggestion
from wilks_engine.table import Column, Table
from wilks_schemas.problems import Refusal

FACTOR_FUNCTIONS = ("factor", "as.factor", "relevel", "interaction")
_MOST_GROUPS = 12
_MOST_LEVELS = 1_000


def automatic_grid(
    models: list[BoundModel], along: str | None, steps: int, names: list[str] | None = None
) -> tuple[Table, str | None]:
    """One predictor runs over its range, in each group that the data holds. Other numbers stay at their medians.

    The grid has the columns that the models read, or just these `names`.
    """
    groups_asked = {along} & {*group_columns(models)}
    names = list(dict.fromkeys([*(columns_read(models) if names is None else names), *filter(None, groups_asked)]))
    columns, labels = _fitted(models, names), _labels(models) | groups_asked
    if along is not None and along not in columns:
        hint, choices = suggestion(along, columns)
        raise Refusal("unknown_column", f"No model reads a column `{along}`.", hint, field="along", choices=choices)
    predictors, sizes = [name for name in _predictors(models) if name in columns], _sizes(models)
    factors = [n for n, column in columns.items() if n in (*predictors, along) and _is_factor(column, n in labels)]
    along = along or next((name for name in predictors or sizes if name in columns and name not in factors), None)
    if along in factors:
        factors, along = [along, *(name for name in factors if name != along)], None
    groups = _groups([columns[name].values for name in factors], _MOST_GROUPS if along else _MOST_LEVELS)
    line = np.zeros(1)
    if along:
        line = np.linspace(np.nanmin(columns[along].values), np.nanmax(columns[along].values), steps)
        line = np.unique(line.round() if along in sizes else line)
    values = {name: np.repeat(group, len(line)) for name, group in zip(factors, groups.T, strict=True)}
    values |= {along: np.tile(line, len(groups))} if along else {}
    varied = {name: replace(columns[name], values=own) for name, own in values.items()}
    table = completed(models, Table(varied, len(groups) * len(line)), names)
    return Table({name: table.columns[name] for name in names}, table.rows), along


def completed(models: list[BoundModel], table: Table, names: Collection[str]) -> Table:
    """With each of these columns that it lacks at a typical value: a number's median, or the commonest level."""
    columns, absent = dict(table.columns), [name for name in names if name not in table.columns]
    labels, sizes = (_labels(models), _sizes(models)) if absent else (set(), [])
    for name, column in _fitted(models, absent).items():
        values, weights = column.values, models[0].likelihood.units.frequencies
        weights, values = None if weights is None else weights[~np.isnan(values)], values[~np.isnan(values)]
        if _is_factor(column, name in labels):
            levels, codes = np.unique(values, return_inverse=True)
            typical = levels[np.argmax(np.bincount(codes, weights))]
        elif name in sizes or weights is not None:
            typical = np.quantile(values, 0.5, method="inverted_cdf", weights=weights)
        else:
            typical = np.median(values)
        columns[name] = replace(column, values=np.full(table.rows, typical))
    return Table(columns, table.rows)


def check_spelling(models: list[BoundModel], table: Table, names: Collection[str]) -> None:
    """Refuses a column that the data lacks in place of one that is wanted, which would be held at a typical value."""
    absent = [name for name in names if name not in table.columns]
    for given in (name for name in table.columns if absent and name not in models[0].data.table.columns):
        if near := nearest(given, absent) or absent * (len(absent) == len(names)):
            detail = f"The new rows have `{given}`, which the data has not, and lack `{near[0]}`."
            raise Refusal("unknown_column", detail, "Name each column as the data does.", value=given, choices=near)


def _fitted(models: list[BoundModel], names: Collection[str]) -> dict[str, Column]:
    return {name: models[0].data.table.columns[name].take(models[0].rows) for name in names}


def _predictors(models: list[BoundModel]) -> list[str]:
    """Names in the order of the distribution's arguments. An offset, a `size` or a truncation's limit is none."""
    trees: list[Tree] = []
    for model in models:
        arguments = zip(model.spec.statement.arguments, model.distribution.arguments.values(), strict=False)
        for argument in (tree for tree, domain in arguments if domain is not LIMIT):
            unknowns = (model.layouts[name].unknown for name in names_in(argument) if name in model.layouts)
            trees += [argument, *(t for u in unknowns if u.terms for t in replace(u.terms, offsets=()).used())]
    return list(dict.fromkeys(name for tree in trees for name in names_in(tree)))


def _sizes(models: list[BoundModel]) -> list[str]:
    return [name for model in models if (size := model.spec.statement.trials) for name in names_in(size)]


def _is_factor(column: Column, used_as_label: bool) -> bool:
    return column.kind in ("text", "logical") or used_as_label or bool(np.isin(column.values, (0, 1)).all())


def _labels(models: list[BoundModel]) -> set[str]:
    """Columns that a model treats as labels, whatever they hold."""
    calls = [node for model in models for tree in trees_read(model) for node in walk(tree) if isinstance(node, Call)]
    labelling = (call for call in calls if call.function in (*FACTOR_FUNCTIONS, "==", "!=", "%in%"))
    arguments = [unwrapped(argument) for call in labelling for argument in call.arguments]
    return {argument.name for argument in arguments if isinstance(argument, Name)}


def _groups(codes: list[Array], most: int) -> Array:
    """The combinations that occur. If they are too many, later factors stay at their commonest combination."""
    if not codes:
        return np.empty((1, 0))
    found, counts = np.unique(np.array(codes).T, axis=0, return_counts=True)
    commonest = found[np.argmax(counts)]
    for varied in range(len(codes), 0, -1):
        groups = found[np.all(found[:, varied:] == commonest[varied:], axis=1)]
        if len(groups) <= most:
            break
    return np.asarray(groups[:most])
