"""Functions of whole columns: factors, summaries, `scale`, `cut`, polynomials and splines."""

from collections.abc import Callable

import numpy as np

from wilks_engine.formula.bases import cut_into_bins, polynomial_basis, spline_basis
from wilks_engine.formula.column_scope import Scope, constant_option, learned_once, present_values, single_column
from wilks_engine.formula.conversions import as_factor, as_numbers, label_of
from wilks_engine.formula.functions import SUMMARIES, constants_listed, match_arguments
from wilks_engine.formula.tree import Call, Tree, spell, unwrapped
from wilks_engine.phrases import suggestion
from wilks_engine.table import Column, sorted_levels
from wilks_schemas import limits


def apply(data: Scope, tree: Call) -> Column:
    """Evaluates a call of one of `COLUMN_FUNCTIONS`, as R would."""
    if tree.function in SUMMARIES:
        return _summary(data, tree)
    return _FUNCTIONS[tree.function](data, tree)


def scaling(data: Scope, tree: Call) -> tuple[Tree, float, float]:
    """For R's `scale(x)`, which is (x − centre) / scale: x, and the centre and scale of the fitted data."""
    given = match_arguments(tree, ("x", "center", "scale"), 1)
    centre, scale = constant_option(given, "center", True), constant_option(given, "scale", True)
    if isinstance(centre, str) or isinstance(scale, str):
        raise tree.span.refusal("invalid_model", "`center` and `scale` are TRUE, FALSE or numbers.", None)

    def learn() -> tuple[float, float]:
        values = present_values(data, given["x"])
        middle = values.mean() if centre is True else float(centre)
        natural = np.sqrt(np.sum((values - middle) ** 2) / max(len(values) - 1, 1))
        return middle, natural if scale is True else 1.0 if scale is False else scale

    subtracted, divisor = learned_once(data, tree, learn)
    return given["x"], subtracted, divisor


def _summary(data: Scope, tree: Call) -> Column:
    if tree.function in ("min", "max") and tree.keywords.count(None) > 1:
        hint = f"To compare values row by row, write `p{tree.function}`."
        raise tree.span.refusal("invalid_model", f"`{tree.function}` summarises one column.", hint)
    x = match_arguments(tree, ("x", "na.rm"), 1)["x"]

    def learn() -> float:
        values = present_values(data, x)
        if tree.function in ("sd", "var"):
            variance = np.sum((values - values.mean()) ** 2) / (len(values) - 1)
            return float(variance if tree.function == "var" else np.sqrt(variance))
        return float(getattr(np, tree.function)(values))

    return Column("numeric", np.array(learned_once(data, tree, learn)))


def _only_argument(data: Scope, tree: Call) -> Column:
    return single_column(data, match_arguments(tree, ("x",), 1)["x"])


def _known_level(data: Scope, label: str, factor: Column, tree: Tree) -> str:
    if label not in factor.levels and not data.is_new_data:
        hint, choices = suggestion(label, factor.levels)
        raise tree.span.refusal("unknown_level", f'There is no level "{label}".', hint, choices)
    return label


def _factor(data: Scope, tree: Call) -> Column:
    given = match_arguments(tree, ("x", "levels"), 1)
    factor = as_factor(single_column(data, given["x"]))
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
    reference = constant_option(given, "ref", 1.0)
    # As in R, a number is the position of a level, not its label.
    if isinstance(reference, float) and reference.is_integer() and 1 <= reference <= len(factor.levels):
        reference = factor.levels[int(reference) - 1]
    first = _known_level(data, label_of(reference), factor, given["ref"])
    return factor.relabelled(factor.levels, dict.fromkeys([first, *factor.levels]))


def _interaction(data: Scope, tree: Call) -> Column:
    if any(tree.keywords) or not tree.arguments:
        raise tree.span.refusal("invalid_model", "`interaction` takes unnamed columns only.", None)
    joint, *others = (as_factor(single_column(data, argument)) for argument in tree.arguments)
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


def _is_na(data: Scope, tree: Call) -> Column:
    """Of a basis, such as a polynomial's, whether its row is missing."""
    missing = np.isnan(data.column(match_arguments(tree, ("x",), 1)["x"]).values)
    return Column("logical", (missing.any(axis=1) if missing.ndim > 1 else missing).astype(float))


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


_FUNCTIONS: dict[str, Callable[[Scope, Call], Column]] = {
    "factor": _factor,
    "as.factor": _factor,
    "relevel": _relevel,
    "interaction": _interaction,
    "tolower": _change_case,
    "toupper": _change_case,
    "as.numeric": _as_numeric,
    "is.na": _is_na,
    "scale": _scale,
    "poly": polynomial_basis,
    "ns": spline_basis,
    "bs": spline_basis,
    "cut": cut_into_bins,
}
