"""Functions of whole columns: factors, summaries, `scale`, `cut`, polynomials and splines."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.conversions import as_factor, as_numbers, label_of
from wilks_engine.formula.functions import SUMMARIES, constants_listed, match_arguments
from wilks_engine.formula.splines import b_splines, natural_splines
from wilks_engine.formula.tree import Call, Constant, Name, Tree, spell, unwrapped
from wilks_engine.phrases import suggestion
from wilks_engine.table import Column, Table, sorted_levels
from wilks_schemas import limits

_HIGHEST_DEGREE = 20
_MOST_PIECES = 200


class Scope(Protocol):
    """Where a function's arguments are evaluated: the part of `Evaluator` that these functions use."""

    table: Table
    learned: dict[str, Any]
    is_new_data: bool

    def column(self, tree: Tree, *, despite_doubt: bool = False) -> Column:
        """An expression's values."""

    def numbers(self, tree: Tree) -> Array:
        """An expression's values, which must be one column of numbers."""

    def as_numbers(self, column: Column, tree: Tree) -> Array:
        """The same, of an expression that is already evaluated."""


def apply(data: Scope, tree: Call) -> Column:
    """Evaluates a call of one of `COLUMN_FUNCTIONS`, as R would."""
    if tree.function in SUMMARIES:
        return _summary(data, tree)
    return _FUNCTIONS[tree.function](data, tree)


def scaling(data: Scope, tree: Call) -> tuple[Tree, float, float]:
    """For R's `scale(x)`, which is (x − centre) / scale: x, and the centre and scale of the fitted data."""
    given = match_arguments(tree, ("x", "center", "scale"), 1)
    centre, scale = _option(given, "center", True), _option(given, "scale", True)
    if isinstance(centre, str) or isinstance(scale, str):
        raise tree.span.refusal("invalid_model", "`center` and `scale` are TRUE, FALSE or numbers.", None)

    def learn() -> tuple[float, float]:
        values = _present(data, given["x"])
        middle = values.mean() if centre is True else float(centre)
        natural = np.sqrt(np.sum((values - middle) ** 2) / max(len(values) - 1, 1))
        return middle, natural if scale is True else 1.0 if scale is False else scale

    subtracted, divisor = _learned(data, tree, learn)
    return given["x"], subtracted, divisor


def _learned(data: Scope, tree: Call, learn: Callable[[], Any]) -> Any:
    key = spell(tree)
    if key not in data.learned:
        with np.errstate(all="ignore"):
            data.learned[key] = learn()
    return data.learned[key]


def _present(data: Scope, tree: Tree) -> Array:
    values = np.atleast_1d(data.numbers(tree))
    if np.isnan(values).all():
        raise tree.span.refusal("no_rows", f"`{spell(tree)}` is missing in every row.", None)
    return np.asarray(values[~np.isnan(values)])


def _option(given: dict[str, Tree], name: str, default: float | bool) -> float | str | bool:
    tree = given.get(name, Constant(default))
    if isinstance(tree, Name) and tree.name in ("T", "F"):
        return tree.name == "T"
    values = constants_listed(tree)
    if len(values) != 1:
        raise tree.span.refusal("invalid_model", f"`{name}` takes one value.", None)
    return values[0]


def _summary(data: Scope, tree: Call) -> Column:
    if tree.function in ("min", "max") and tree.keywords.count(None) > 1:
        hint = f"To compare values row by row, write `p{tree.function}`."
        raise tree.span.refusal("invalid_model", f"`{tree.function}` summarises one column.", hint)
    x = match_arguments(tree, ("x", "na.rm"), 1)["x"]

    def learn() -> float:
        values = _present(data, x)
        if tree.function in ("sd", "var"):
            variance = np.sum((values - values.mean()) ** 2) / (len(values) - 1)
            return float(variance if tree.function == "var" else np.sqrt(variance))
        return float(getattr(np, tree.function)(values))

    return Column("numeric", np.array(_learned(data, tree, learn)))


def _single(data: Scope, tree: Tree) -> Column:
    """An argument that must be one column. A doubtful one is allowed, since the function says how to read it."""
    column = data.column(tree, despite_doubt=True)
    if column.values.ndim > 1:
        data.as_numbers(column, tree)
    return column


def _only_argument(data: Scope, tree: Call) -> Column:
    return _single(data, match_arguments(tree, ("x",), 1)["x"])


def _known_level(data: Scope, label: str, factor: Column, tree: Tree) -> str:
    if label not in factor.levels and not data.is_new_data:
        hint, choices = suggestion(label, factor.levels)
        raise tree.span.refusal("unknown_level", f'There is no level "{label}".', hint, choices)
    return label


def _factor(data: Scope, tree: Call) -> Column:
    given = match_arguments(tree, ("x", "levels"), 1)
    factor = as_factor(_single(data, given["x"]))
    if "levels" not in given or data.is_new_data:
        return factor
    levels = [_known_level(data, label_of(v), factor, given["levels"]) for v in constants_listed(given["levels"])]
    return factor.relabelled(factor.levels, dict.fromkeys(levels))


def _relevel(data: Scope, tree: Call) -> Column:
    given = match_arguments(tree, ("x", "ref"), 2)
    factor = data.column(given["x"])
    if factor.kind != "text":
        hint = f"Write `relevel(factor({spell(given['x'])}), ...)`."
        raise tree.span.refusal("invalid_model", "`relevel` needs a factor.", hint)
    if data.is_new_data:
        return factor
    reference = _option(given, "ref", 1.0)
    # As in R, a number is the position of a level, not its label.
    if isinstance(reference, float) and reference.is_integer() and 1 <= reference <= len(factor.levels):
        reference = factor.levels[int(reference) - 1]
    first = _known_level(data, label_of(reference), factor, given["ref"])
    return factor.relabelled(factor.levels, dict.fromkeys([first, *factor.levels]))


def _interaction(data: Scope, tree: Call) -> Column:
    if any(tree.keywords) or not tree.arguments:
        raise tree.span.refusal("invalid_model", "`interaction` takes unnamed columns only.", None)
    joint, *others = (as_factor(_single(data, argument)) for argument in tree.arguments)
    for other in others:
        if len(joint.levels) * len(other.levels) > limits.COEFFICIENTS:
            detail = f"`{spell(tree)}` has more than {limits.COEFFICIENTS:,} levels."
            raise tree.span.refusal("limit_exceeded", detail, None)
        levels = tuple(f"{first}.{second}" for second in other.levels for first in joint.levels)
        joint = Column("text", joint.values + len(joint.levels) * other.values, levels)
    return joint


def _change_case(data: Scope, tree: Call) -> Column:
    factor = as_factor(_only_argument(data, tree))
    labels = [level.lower() if tree.function == "tolower" else level.upper() for level in factor.levels]
    return factor.relabelled(labels, sorted_levels(labels))


def _as_numeric(data: Scope, tree: Call) -> Column:
    column = _only_argument(data, tree)
    inner = unwrapped(tree.arguments[0])
    if isinstance(inner, Call) and inner.function in ("factor", "as.factor", "relevel"):
        detail = f"In R, `{spell(tree)}` gives the positions of the levels, not their values."
        raise tree.span.refusal("invalid_model", detail, "Use the column itself, or add a column of ranks to the data.")
    numbers = as_numbers(column)
    if column.kind == "text" and np.isnan(numbers.values).all():
        # The column may be dates that are in doubt, which is then the cause to give.
        data.column(tree.arguments[0])
        hint = 'For 0 and 1, compare it with a level: `wave == "w"`.'
        raise tree.span.refusal("invalid_model", f"`{spell(tree.arguments[0])}` holds no plain numbers.", hint)
    return numbers


def _scale(data: Scope, tree: Call) -> Column:
    x, centre, scale = scaling(data, tree)
    with np.errstate(all="ignore"):
        return Column("numeric", np.asarray((data.numbers(x) - centre) / scale))


def _poly(data: Scope, tree: Call) -> Column:
    """R's orthonormal polynomials, from the three-term recurrence that also carries them to new rows."""
    given = match_arguments(tree, ("x", "degree", "raw"), 1)
    degree = _option(given, "degree", 1.0)
    if not isinstance(degree, float) or not degree.is_integer() or not 1 <= degree <= _HIGHEST_DEGREE:
        raise tree.span.refusal("invalid_model", f"The degree must be a whole number up to {_HIGHEST_DEGREE}.", None)
    x = np.broadcast_to(data.numbers(given["x"]), data.table.rows)

    def learn() -> list[tuple[float, float, float]]:
        values = _present(data, given["x"])
        if len(np.unique(values)) <= degree:
            detail = f"`{spell(given['x'])}` needs more than {degree:g} distinct values for that degree."
            raise tree.span.refusal("invalid_model", detail, "Lower the degree.")
        steps = []
        before, now, length = np.zeros_like(values), np.full_like(values, len(values) ** -0.5), 0.0
        for _ in range(int(degree)):
            centre = np.sum(values * now**2)
            following = (values - centre) * now - length * before
            steps.append((centre, length, length := float(np.linalg.norm(following))))
            before, now = now, following / length
        return [(len(values) ** -0.5, 0.0, 0.0), *steps]

    with np.errstate(all="ignore"):
        if _option(given, "raw", False):
            return Column("numeric", x[:, None] ** np.arange(1, degree + 1))
        (constant, _, _), *steps = _learned(data, tree, learn)
        basis = [np.zeros_like(x), np.full_like(x, constant)]
        for centre, previous_length, length in steps:
            basis.append(((x - centre) * basis[-1] - previous_length * basis[-2]) / length)
    return Column("numeric", np.column_stack(basis[2:]))


def _numbers_listed(tree: Tree) -> Array:
    values = constants_listed(tree)
    if not all(isinstance(value, float) for value in values) or len(values) > _MOST_PIECES:
        raise tree.span.refusal("invalid_model", f"This must list up to {_MOST_PIECES} numbers.", "Write `c(2, 5)`.")
    return np.array(values, float)


def _whole(given: dict[str, Tree], name: str, default: int, least: int, most: int) -> int:
    value = _option(given, name, float(default))
    if not isinstance(value, float) or not value.is_integer() or not least <= value <= most:
        raise given[name].span.refusal(
            "invalid_model", f"`{name}` must be a whole number from {least} to {most}.", None
        )
    return int(value)


def _spline(data: Scope, tree: Call) -> Column:
    """Unless given, the knots are at even quantiles, and the boundary knots at the extremes."""
    natural = tree.function == "ns"
    given = match_arguments(tree, ("x", "df", "knots", *["degree"] * (not natural), "intercept", "Boundary.knots"), 1)
    degree, intercept = _whole(given, "degree", 3, 1, _HIGHEST_DEGREE), bool(_option(given, "intercept", False))
    least = (1 if natural else degree) + intercept

    def learn() -> tuple[Array, Array]:
        values = _present(data, given["x"])
        ends = (
            np.sort(_numbers_listed(given["Boundary.knots"]))
            if "Boundary.knots" in given
            else np.array([values.min(), values.max()])
        )
        inside = values[(values >= ends.min(initial=np.inf)) & (values <= ends.max(initial=-np.inf))]
        chances = np.linspace(0, 1, _whole(given, "df", least, least, _MOST_PIECES) - least + 2)[1:-1]
        knots = (
            _numbers_listed(given["knots"])
            if "knots" in given
            else np.quantile(inside if len(inside) else values, chances)
        )
        if "knots" not in given and len(ends) == 2 and np.any((knots > ends[0]) & (knots < ends[1])):
            # As R does where many values are tied at an end.
            lowest, highest = knots[knots > ends[0]].min(), knots[knots < ends[1]].max()
            knots = np.select(
                [knots == ends[0], knots == ends[1]],
                [ends[0] + (lowest - ends[0]) / 8, ends[1] - (ends[1] - highest) / 8],
                knots,
            )
        if len(ends) != 2 or not (
            np.isfinite(ends).all() and ends[0] < ends[1] and np.all((knots > ends[0]) & (knots < ends[1]))
        ):
            detail = f"The knots of `{spell(tree)}` must lie between two different, finite boundary knots."
            raise tree.span.refusal(
                "invalid_model", detail, "Lower `df`, or give `knots` within the range of the data."
            )
        return knots, ends

    x, (knots, ends) = np.broadcast_to(data.numbers(given["x"]), data.table.rows), _learned(data, tree, learn)
    if len(x) * (len(knots) + degree) > limits.DESIGN_CELLS:
        raise tree.span.refusal("limit_exceeded", f"This basis has over {limits.DESIGN_CELLS:,} cells.", "Lower `df`.")
    with np.errstate(all="ignore"):
        basis = (
            natural_splines(x, knots, ends, intercept)
            if natural
            else b_splines(x, knots, ends, degree)[:, 1 - intercept :]
        )
    return Column("numeric", basis)


def _cut(data: Scope, tree: Call) -> Column:
    """A value in no interval is missing, as in R."""
    given = match_arguments(tree, ("x", "breaks", "labels", "include.lowest", "right", "dig.lab"), 2)
    right, closed = bool(_option(given, "right", True)), bool(_option(given, "include.lowest", False))

    def learn() -> Array:
        if len(listed := _numbers_listed(given["breaks"])) != 1:
            return np.sort(listed)
        values = _present(data, given["x"])
        breaks = np.linspace(values.min(), values.max(), _whole(given, "breaks", 2, 2, _MOST_PIECES) + 1)
        breaks[[0, -1]] += np.ptp(values) * np.array([-1e-3, 1e-3])
        return breaks

    breaks, x = _learned(data, tree, learn), data.numbers(given["x"])
    if len(breaks) < 2 or not np.all(np.diff(breaks) > 0):
        raise given["breaks"].span.refusal("invalid_model", "The `breaks` must be two or more different numbers.", None)
    for digits in range(_whole(given, "dig.lab", 3, 1, 17), 18):
        if len(
            set(words := [f"{end + 0.0:.{digits}g}".replace("-inf", "-Inf").replace("inf", " Inf") for end in breaks])
        ) == len(words):
            break
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(words)]
    codes = np.searchsorted(breaks, x, "left" if right else "right") - 1
    if closed:
        codes = np.where(x == breaks[0 if right else -1], 0 if right else len(labels) - 1, codes)
        labels[0 if right else -1] = f"[{labels[0 if right else -1][1:-1]}]"
    codes = np.where((codes >= 0) & (codes < len(labels)), codes, np.nan)
    if given.get("labels") == Constant(False):
        return Column("numeric", codes + 1)
    if "labels" in given and len(labels := list(map(label_of, constants_listed(given["labels"])))) != len(breaks) - 1:
        raise given["labels"].span.refusal("invalid_model", f"There must be {len(breaks) - 1} `labels`.", None)
    return Column("text", codes, tuple(labels)).relabelled(labels, dict.fromkeys(labels))


_FUNCTIONS: dict[str, Callable[[Scope, Call], Column]] = {
    "factor": _factor,
    "as.factor": _factor,
    "relevel": _relevel,
    "interaction": _interaction,
    "tolower": _change_case,
    "toupper": _change_case,
    "as.numeric": _as_numeric,
    "is.na": lambda data, tree: Column("logical", np.isnan(_only_argument(data, tree).values).astype(float)),
    "scale": _scale,
    "poly": _poly,
    "ns": _spline,
    "bs": _spline,
    "cut": _cut,
}
