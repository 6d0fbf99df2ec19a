"""The rows that predictions are for: a grid when the caller gives none."""

from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.tree import Call, Name, names_in, unwrapped, walk
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.new_rows import columns_read, group_columns, trees_read
from wilks_engine.phrases import suggestion
from wilks_engine.table import Table
from wilks_schemas.problems import Refusal

_MOST_GROUPS = 12
_MOST_LEVELS = 1_000
_GROUPING = ("factor", "as.factor", "relevel", "interaction", "==", "!=", "%in%")


def automatic_grid(models: list[BoundModel], along: str | None, steps: int) -> tuple[Table, str | None]:
    """One column runs over its range, in each group that the data holds. Other numbers stay at their medians."""
    rows, names, groups_asked = models[0].rows, columns_read(models), {along} & {*group_columns(models)}
    names = list(dict.fromkeys([*names, *filter(None, groups_asked)]))
    columns = {name: models[0].data.table.columns[name].take(rows) for name in names}
    grouped = _grouping(models) | groups_asked
    factors = [
        n
        for n, c in columns.items()
        if c.kind in ("text", "logical") or n in grouped or np.isin(c.values, (0, 1)).all()
    ]
    if along is not None and along not in columns:
        hint, choices = suggestion(along, columns)
        raise Refusal("unknown_column", f"No model reads a column `{along}`.", hint, field="along", choices=choices)
    along = along or next((name for name in names if name not in factors), None)
    if along in factors:
        factors, along = [along, *(name for name in factors if name != along)], None
    groups = _groups([columns[name].values for name in factors], _MOST_GROUPS if along else _MOST_LEVELS)
    sizes = {name for model in models if (size := model.spec.statement.trials) for name in names_in(size)}
    line = np.zeros(1)
    if along:
        line = np.linspace(np.nanmin(columns[along].values), np.nanmax(columns[along].values), steps)
        line = np.unique(line.round() if along in sizes else line)
    values = {name: np.repeat(group, len(line)) for name, group in zip(factors, groups.T, strict=True)}
    count = len(groups) * len(line)
    for name, column in columns.items():
        if name == along:
            values[name] = np.tile(line, len(groups))
        elif name not in factors:
            values[name] = np.full(
                count, np.nanquantile(column.values, 0.5, method="lower" if name in sizes else "linear")
            )
    return Table({name: replace(column, values=values[name]) for name, column in columns.items()}, count), along


def _grouping(models: list[BoundModel]) -> set[str]:
    """Columns that a model treats as labels, whatever they hold."""
    calls = [node for model in models for tree in trees_read(model) for node in walk(tree) if isinstance(node, Call)]
    arguments = [unwrapped(argument) for call in calls if call.function in _GROUPING for argument in call.arguments]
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
