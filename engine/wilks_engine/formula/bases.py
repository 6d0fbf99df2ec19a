"""Functions that expand a number into several columns or levels: `poly`, `ns`, `bs` and `cut`."""

from itertools import pairwise

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.column_scope import Scope, constant_option, learned_once, present_values
from wilks_engine.formula.conversions import label_of
from wilks_engine.formula.functions import constants_listed, match_arguments
from wilks_engine.formula.splines import b_splines, natural_splines
from wilks_engine.formula.tree import Call, Constant, Tree, spell
from wilks_engine.table import Column
from wilks_schemas import limits

_HIGHEST_DEGREE = 20
_MOST_PIECES = 200


def polynomial_basis(data: Scope, tree: Call) -> Column:
    """R's orthonormal polynomials, from the three-term recurrence that also carries them to new rows."""
    given = match_arguments(tree, ("x", "degree", "raw"), 1)
    degree = constant_option(given, "degree", 1.0)
    if not isinstance(degree, float) or not degree.is_integer() or not 1 <= degree <= _HIGHEST_DEGREE:
        raise tree.span.refusal("invalid_model", f"The degree must be a whole number up to {_HIGHEST_DEGREE}.", None)
    x = np.broadcast_to(data.numbers(given["x"]), data.table.rows)

    def learn() -> list[tuple[float, float, float]]:
        values = present_values(data, given["x"])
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
        if constant_option(given, "raw", False):
            return Column("numeric", x[:, None] ** np.arange(1, degree + 1))
        (constant, _, _), *steps = learned_once(data, tree, learn)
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
    value = constant_option(given, name, float(default))
    if not isinstance(value, float) or not value.is_integer() or not least <= value <= most:
        raise given[name].span.refusal(
            "invalid_model", f"`{name}` must be a whole number from {least} to {most}.", None
        )
    return int(value)


def spline_basis(data: Scope, tree: Call) -> Column:
    """Unless given, the knots are at even quantiles, and the boundary knots at the extremes."""
    natural = tree.function == "ns"
    given = match_arguments(tree, ("x", "df", "knots", *["degree"] * (not natural), "intercept", "Boundary.knots"), 1)
    degree, intercept = _whole(given, "degree", 3, 1, _HIGHEST_DEGREE), bool(constant_option(given, "intercept", False))
    least = (1 if natural else degree) + intercept

    def learn() -> tuple[Array, Array]:
        values = present_values(data, given["x"])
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

    x, (knots, ends) = np.broadcast_to(data.numbers(given["x"]), data.table.rows), learned_once(data, tree, learn)
    if len(x) * (len(knots) + degree) > limits.DESIGN_CELLS:
        raise tree.span.refusal("limit_exceeded", f"This basis has over {limits.DESIGN_CELLS:,} cells.", "Lower `df`.")
    with np.errstate(all="ignore"):
        basis = (
            natural_splines(x, knots, ends, intercept)
            if natural
            else b_splines(x, knots, ends, degree)[:, 1 - intercept :]
        )
    return Column("numeric", basis)


def cut_into_bins(data: Scope, tree: Call) -> Column:
    """A value in no interval is missing, as in R."""
    given = match_arguments(tree, ("x", "breaks", "labels", "include.lowest", "right", "dig.lab"), 2)
    right, closed = bool(constant_option(given, "right", True)), bool(constant_option(given, "include.lowest", False))

    def learn() -> Array:
        if len(listed := _numbers_listed(given["breaks"])) != 1:
            return np.sort(listed)
        values = present_values(data, given["x"])
        breaks = np.linspace(values.min(), values.max(), _whole(given, "breaks", 2, 2, _MOST_PIECES) + 1)
        breaks[[0, -1]] += np.ptp(values) * np.array([-1e-3, 1e-3])
        return breaks

    breaks, x = learned_once(data, tree, learn), data.numbers(given["x"])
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
