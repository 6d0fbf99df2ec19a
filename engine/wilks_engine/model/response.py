"""The observed side of a model: response, trials, censoring, frequencies and precisions, each checked."""

from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.categories import Categorical, Ordinal
from wilks_engine.distributions.custom import Custom
from wilks_engine.distributions.families import with_levels
from wilks_engine.distributions.notation import Statement
from wilks_engine.distributions.observed import Observed, Sites
from wilks_engine.distributions.real import LogNormal
from wilks_engine.distributions.recensoring import censored
from wilks_engine.distributions.truncated import Truncated
from wilks_engine.formula.conversions import as_factor
from wilks_engine.formula.design import finite_numbers
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Call, Name, Tree, call, is_call, names_in, spell, unwrapped
from wilks_engine.model.censoring import bind_ends
from wilks_engine.model.faulty_rows import faulty_rows
from wilks_engine.model.specification import Specification
from wilks_engine.phrases import counted, quoted
from wilks_engine.table import Column, sorted_levels
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.problems import Code, Refusal, within

_LARGEST_COUNT = 2.0**53


@dataclass(frozen=True)
class Response:
    """The observed values, their frequencies, and the level that counts as a success if they are text."""

    observed: Observed
    weights: Array | None
    success_level: str | None


def response_parts(spec: Specification) -> tuple[Tree, ...]:
    """The response, or the successes and the failures of `cbind`."""
    tree = unwrapped(spec.response)
    if not (isinstance(tree, Call) and tree.function == "cbind"):
        return (tree,)
    if len(tree.arguments) != 2 or spec.glm is None or not spec.statement.distribution.has_trials:
        hint = "Write `glm(cbind(successes, failures) ~ terms, family = binomial)`."
        raise tree.span.refusal("invalid_model", "`cbind` is the response of a binomial GLM.", hint)
    return tree.arguments


def bind_response(spec: Specification, data: Evaluator, rows: Array) -> Response:
    """Reads the response, with any trials, censoring and frequencies, from the chosen rows."""
    distribution = spec.statement.distribution
    with within("formula"):
        first, *failures = response_parts(spec)
        success_level = None
        y: Array | None = None
        if spec.statement.levels:
            y = _categories(first, spec.statement.levels, data, rows)
        elif data.variable(first).kind == "text" and not spec.censoring:
            y, success_level = _successes(first, data, rows, distribution)
        elif not (spec.censoring and "upper" in spec.censoring.trees):
            y = finite_numbers(first, data, rows)
            y = _snapped(y) if distribution.discrete and not distribution.is_quasi else y
        trials = None
        if failures and distribution.is_quasi:
            trials = y + finite_numbers(failures[0], data, rows)
        elif failures:
            trials = y + whole_numbers(failures[0], data, rows, "response_outside_support")
        elif distribution.has_trials:
            trials = bind_trials(spec, data, rows)
        site = spec.statement.site and call("factor", spec.statement.site)
        observed = Observed(y, trials, sites=Sites(data.variable(site).values[rows]) if site else None)
    if spec.censoring:
        observed = censored(distribution, *bind_ends(spec.censoring, first, y, distribution, data, rows), trials)
    with within(spec.frequencies_field):
        weights = whole_numbers(spec.frequencies, data, rows, "invalid_values") if spec.frequencies else None
    return Response(observed, weights, success_level)


def bind_precisions(spec: Specification, data: Evaluator, rows: Array) -> Array | None:
    """None if the model has none. New rows that do not state theirs get those of `assumed_precision`."""
    if (tree := spec.precisions) is None:
        return None
    if data.is_new_data and (assumed := assumed_precision(spec, data)):
        return np.full(len(rows), assumed)
    with within("precisions"):
        values = finite_numbers(tree, data, rows)
        if not (valid := values > 0).all():
            demand = f"`{spell(tree)}` is a precision, so it must hold positive numbers"
            raise faulty_rows("invalid_values", demand, "Check those rows in the data.", values, valid, rows)
    if not data.is_new_data:
        data.learned[f"median of {spell(tree)}"] = float(np.median(values))
    return values


def assumed_precision(spec: Specification, new: Evaluator) -> float | None:
    """For new rows that lack the columns: 1, as in `predict.lm`. None if they need no precision, or state it.

    The mean of a lognormal depends on it, and must not depend on its unit, so there it is the fitted rows' median.
    """
    if (tree := spec.precisions) is None or names_in(tree).keys() <= new.table.columns.keys():
        return None
    return new.learned[f"median of {spell(tree)}"] if isinstance(spec.statement.distribution, LogNormal) else 1.0


def bind_trials(spec: Specification, data: Evaluator, rows: Array) -> Array:
    """The `size` of a binomial that is written out; one trial a row for a GLM."""
    size = spec.statement.trials
    return np.ones(len(rows)) if size is None else whole_numbers(size, data, rows, "invalid_values")


def whole_numbers(tree: Tree, data: Evaluator, rows: Array, code: Code) -> Array:
    """An expression's values, which are refused unless they are counts."""
    values = _snapped(finite_numbers(tree, data, rows))
    valid = (values >= 0) & (values == np.rint(values)) & (values <= _LARGEST_COUNT)
    if not valid.all():
        detail = f"`{spell(tree)}` is a count, so it must hold whole numbers from 0 up"
        raise faulty_rows(code, detail, "Check those rows in the data.", values, valid, rows)
    return values


def _snapped(values: Array) -> Array:
    """Counts computed from proportions, such as 0.29 × 100, miss a whole number by a rounding error."""
    whole = np.rint(values)
    return np.where(np.abs(values - whole) < 1e-7, whole, values)


def fitted_to(spec: Specification, data: Evaluator, rows: Array) -> Specification:
    """The specification with what its distribution must learn from the response: its levels, or where it lies."""
    statement, distribution = spec.statement, spec.statement.distribution
    if isinstance(distribution, Categorical) and spec.glm and not statement.levels:
        with within("formula"):
            statement = with_levels(distribution, _levels(spec.response, data, rows), spec.glm.link)
    elif statement.densities:
        y = bind_response(spec, data, rows).observed.y
        located = distribution.with_leaves(
            lambda leaf, _: leaf.near(y) if isinstance(leaf, Custom) else leaf, [0.0] * len(statement.arguments)
        )
        statement = replace(statement, distribution=located)
    return spec if statement is spec.statement else replace(spec, statement=statement)


def _levels(tree: Tree, data: Evaluator, rows: Array) -> tuple[str, ...]:
    factor = as_factor(data.variable(tree))
    levels = tuple(factor.levels[int(code)] for code in np.unique(factor.values[rows]) if not np.isnan(code))
    if not 2 <= len(levels) <= limits.PARAMETERS:
        detail = (
            f"`{spell(tree)}` has {counted(len(levels), 'level')}, and this family takes from 2 to {limits.PARAMETERS}."
        )
        raise tree.span.refusal("response_outside_support" if len(levels) < 2 else "limit_exceeded", detail, None)
    return levels


def _categories(tree: Tree, levels: tuple[str, ...], data: Evaluator, rows: Array) -> Array:
    factor = as_factor(data.variable(tree).take(rows))
    if np.isnan(codes := factor.relabelled(factor.levels, levels).values).any():
        raise Refusal("unknown_level", f"`{spell(tree)}` has a value that is none of {quoted(levels)}.", None)
    return np.asarray(codes + 1)


def level_notices(spec: Specification, data: Evaluator) -> list[Notice]:
    """Levels that nobody put in order are in the alphabet's, which is seldom theirs."""
    levels = spec.statement.levels
    ordered = isinstance(spec.statement.distribution, Ordinal) and data.variable(spec.response).kind == "text"
    if (
        not ordered
        or len(levels) < 3
        or (
            is_call(spec.response, "factor", "as.factor")
            and (len(spec.response.arguments) > 1 or data.variable(spec.response.arguments[0]).kind != "text")
        )
        or list(levels) != sorted_levels(levels)
    ):
        return []
    message = (
        f"The levels of `{spell(spec.response)}` are taken in alphabetical order: {' < '.join(levels)}. If that is not "
        f"their order, the fit means nothing. To set it, write `factor({spell(spec.response)}, levels = c(…))`."
    )
    return [Notice(code="level_order", message=message)]


def _successes(tree: Tree, data: Evaluator, rows: Array, distribution: Distribution) -> tuple[Array, str]:
    factor = as_factor(data.variable(tree))
    present = np.unique(factor.values[rows]).astype(int)
    levels = factor.levels if len(factor.levels) == 2 else [factor.levels[code] for code in present]
    # New rows may hold only one of the two levels, and must count the same one as a success.
    levels = data.learned.get(key := f"levels of {spell(tree)}", levels)
    if unseen := [factor.levels[code] for code in present if factor.levels[code] not in levels]:
        raise Refusal("unknown_level", f'`{spell(tree)}` is "{unseen[0]}", a level that the fit never saw.', None)
    if len(levels) != 2 or not (distribution.has_trials or (distribution.discrete and distribution.highest == 1)):
        detail = f"The response `{spell(tree)}` is text, with {counted(len(levels), 'level')}: {quoted(levels)}."
        hint = (
            f'A binomial model takes two levels, or a condition such as `{spell(tree)} == "{levels[-1]}"`. For more, '
            "the families are `ordinal` and `multinomial`."
        )
        raise tree.span.refusal("response_outside_support", detail, hint)
    data.learned[key] = levels
    return factor.look_up([float(level == levels[1]) for level in factor.levels])[rows], levels[1]


def check_support(spec: Specification, observed: Observed, data: Evaluator, rows: Array) -> None:
    """Refuses a response that the model's distribution can never give."""
    y, label, distribution = observed.y, spell(response_parts(spec)[0]), spec.statement.distribution
    valid = distribution.supports(observed) & (np.abs(y) <= (_LARGEST_COUNT if distribution.discrete else 1e100))
    if valid.all():
        return _check_limits(spec.statement, observed, label, data, rows)
    hint = "Check those rows, or choose a distribution that allows such values."
    if distribution.has_trials and np.all(observed.trials == 1):
        hint = "For counts or proportions of several trials, write `cbind(successes, failures)`, or give `size`."
    elif distribution.discrete and not distribution.is_quasi and np.any(y != np.rint(y)):
        hint = f"If they are averages, write `round({label})`."
    elif np.all(y[~valid] == 0):
        hint = (
            "If zeros can occur, write `hurdle(…, zprob)` around the distribution. If not, leave them out by `subset`."
        )
    elif np.any(np.abs(y) > _LARGEST_COUNT):
        hint = "Values so large cannot be computed with. Change the units."
    demand = f"`{label}` must hold {distribution.support} for the {distribution.name} distribution"
    with within("formula"):
        raise faulty_rows("response_outside_support", demand, hint, y, valid, rows)


def _check_limits(statement: Statement, observed: Observed, label: str, data: Evaluator, rows: Array) -> None:
    """Those of a truncation that nothing else wraps."""
    distribution = statement.distribution
    while type(distribution) is Truncated:
        own, distribution = len(distribution.arguments) - len(distribution.base.arguments), distribution.base
        for end, tree in statement.limits[:own]:
            limit, ends = (
                data.as_numbers(data.variable(tree), tree)[rows],
                observed.upper if end == "lower" else observed.lower,
            )
            values = observed.y if ends is None else ends
            if not (valid := values >= limit if end == "lower" else values <= limit).all():
                demand = (
                    f"`{label}` is truncated, so it must be at {'least' if end == 'lower' else 'most'} `{spell(tree)}`"
                )
                with within("formula"):
                    raise faulty_rows(
                        "response_outside_support", demand, "Leave the others out by `subset`.", observed.y, valid, rows
                    )
        statement = replace(statement, limits=statement.limits[own:])


def censoring_columns(spec: Specification, observed: Observed) -> dict[str, Column]:
    """The columns of `Surv` that would give these observations; none unless those are plain columns."""
    assert spec.censoring
    kind, trees = (
        spec.censoring.kind,
        [spec.response, *(tree for key, tree in spec.censoring.trees.items() if key != "entry")],
    )
    names = [tree.name for tree in trees if isinstance(tree, Name)]
    lower, upper = (observed.y if end is None else end for end in (observed.lower, observed.upper))
    values = {
        "right": (lower, lower == upper),
        "left": (upper, lower == upper),
        "interval2": tuple(np.where(np.isfinite(end), end, np.nan) for end in (lower, upper)),
    }.get(kind, ())
    writable = len(names) == len(trees) == len(values)
    return {name: Column("numeric", own * 1.0) for name, own in zip(names, values, strict=True)} if writable else {}
