"""Which rows are censored, and between what: R's `Surv`, or the conditions `right_censored` and `left_censored`."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.functions import check_functions, match_arguments
from wilks_engine.formula.tree import Constant, Tree, is_call, spell, unwrapped
from wilks_engine.model.faulty_rows import faulty_rows
from wilks_engine.phrases import suggestion
from wilks_schemas.problems import within

_TYPES = {"right": 2, "left": 2, "interval2": 2, "interval": 3, "counting": 3}
"""With the number of arguments of each."""


class Censoring(NamedTuple):
    """The columns that say how the response was censored."""

    kind: str
    """`conditions`, or one of R's types."""
    trees: dict[str, Tree]
    """By the name of a condition's field; or as `event`, `upper` and `entry`."""

    def field(self, name: str) -> str:
        """Where one of them was written."""
        return name if self.kind == "conditions" else "formula"


def read_censoring(left: Tree) -> tuple[Tree, Censoring | None]:
    """The time of a response that may be a call of `Surv`, and the rest of that call."""
    if not is_call(tree := unwrapped(left), "Surv"):
        return left, None
    given = match_arguments(tree, ("time", "time2", "event", "type"), 1)
    written = given.pop("type", Constant("counting" if len(given) == 3 else "right"))
    if (kind := spell(written).strip('"')) not in _TYPES:
        raise written.span.refusal("invalid_model", f"`Surv` has no type `{kind}`.", *suggestion(kind, _TYPES))
    parts = [given[name] for name in ("time", "time2", "event") if name in given]
    if len(parts) == 1 and kind == "right":
        return parts[0], None
    if len(parts) != _TYPES[kind]:
        hint = 'Write `Surv(time, event)`, `Surv(entry, exit, event)` or `Surv(lo, hi, type = "interval2")`.'
        raise tree.span.refusal("invalid_model", f"`Surv` of the type `{kind}` takes {_TYPES[kind]} columns.", hint)
    for part in parts:
        check_functions(part)
    if kind == "counting":
        return parts[1], Censoring("right", {"entry": parts[0], "event": parts[2]})
    return parts[0], Censoring(
        kind, dict(zip(("upper", "event")[kind in ("right", "left") :], parts[1:], strict=False))
    )


def rows_without_response(censoring: Censoring, time: Tree, data: Evaluator) -> Array:
    """Those that say nothing of it. A missing end of an interval is open."""
    if censoring.kind == "interval2":
        return np.asarray(~np.isfinite(_column(time, data)) & ~np.isfinite(_column(censoring.trees["upper"], data)))
    if censoring.kind == "interval":
        return np.asarray(
            data.missing(time) | data.missing(censoring.trees["upper"]) & (_column(censoring.trees["event"], data) == 3)
        )
    return data.missing(time)


def bind_ends(
    censoring: Censoring, time: Tree, y: Array | None, distribution: Distribution, data: Evaluator, rows: Array
) -> tuple[Array, Array]:
    """As in `Observed`. `y` holds the times, unless they are the ends of intervals."""
    if y is None:
        lower, upper = (_column(tree, data)[rows] for tree in (time, censoring.trees["upper"]))
        if censoring.kind == "interval":
            event = _events(censoring, (0, 1, 2, 3), data, rows)
            lower, upper = np.where(event == 2, -np.inf, lower), np.choose(event, [np.inf, lower, lower, upper])
        lower, upper = np.where(np.isfinite(lower), lower, -np.inf), np.where(np.isfinite(upper), upper, np.inf)
        if not (valid := lower <= upper).all():
            with within("formula"):
                demand = f"`{spell(time)}` must be at most `{spell(censoring.trees['upper'])}`"
                raise faulty_rows("invalid_values", demand, "The lower end comes first.", lower, valid, rows)
        return lower, upper
    if censoring.kind == "conditions":
        sides = _sides(censoring, data, rows)
        return np.select([sides > 0, sides < 0], [distribution.before(y), -np.inf], y), np.where(sides > 0, np.inf, y)
    seen = _events(censoring, (0, 1), data, rows) == 1
    return np.where(seen | (censoring.kind == "right"), y, -np.inf), np.where(
        seen | (censoring.kind == "left"), y, np.inf
    )


def _column(tree: Tree, data: Evaluator) -> Array:
    with within("formula"):
        return data.as_numbers(data.variable(tree), tree)


def _events(censoring: Censoring, codes: tuple[int, ...], data: Evaluator, rows: Array) -> Array:
    """As in R, a column whose largest value is 2 has 1 for a censored row and 2 for an event."""
    tree = censoring.trees["event"]
    with within("formula"):
        if (column := data.variable(tree)).kind == "text":
            hint = f'Say which level is the event: `{spell(tree)} == "{column.levels[-1]}"`.'
            raise tree.span.refusal("invalid_model", f"`{spell(tree)}` is text.", hint)
        values, key = data.as_numbers(column, tree), f"first code of {spell(tree)}"
        first = data.learned.setdefault(key, int(len(codes) == 2 and np.nanmax(values) == 2 and np.nanmin(values) > 0))
        if not (valid := np.isin(values[rows] - first, codes)).all():
            demand = f"`{spell(tree)}` codes censoring, so it must hold {first} to {codes[-1] + first}"
            hint = f"Write a condition that holds for an event, such as `{spell(tree)} == 1`."
            raise faulty_rows("invalid_values", demand, hint, values[rows], valid, rows)
    return np.asarray(values[rows] - first, np.intp)


def _sides(censoring: Censoring, data: Evaluator, rows: Array) -> Array:
    sides = np.zeros(len(rows))
    for field, condition in censoring.trees.items():
        with within(field):
            holds = data.condition(condition)[rows]
            if not (valid := ~np.isnan(holds) & (holds * sides == 0)).all():
                demand = "Each row must be known to be censored on one side at most"
                raise faulty_rows("invalid_values", demand, "Check the conditions.", holds, valid, rows)
        sides += holds if field == "right_censored" else -holds
    return sides
