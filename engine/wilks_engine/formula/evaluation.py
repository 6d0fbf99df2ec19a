"""Evaluates expressions of columns, with R's rules for text and missing values."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula import column_functions
from wilks_engine.formula.conversions import as_numbers, days, label_of
from wilks_engine.formula.functions import COLUMN_FUNCTIONS, constants_listed, primitive
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tree import Call, Constant, Name, Tree, names_in, spell
from wilks_engine.phrases import suggestion
from wilks_engine.table import Column, Table, sorted_levels
from wilks_schemas.problems import Refusal


class Evaluator:
    """Expressions on one table.

    What an expression learns from the data (a mean, a polynomial basis) is kept in `learned`. An evaluator for
    new rows takes that over, so `scale(x)` means the same in a prediction as in the fit.
    """

    def __init__(self, table: Table, learned: dict[str, Any] | None = None) -> None:
        self.table = table
        self.learned = {} if learned is None else learned
        self.is_new_data = learned is not None
        self._variables: dict[str, Column] = {}

    def variable(self, tree: Tree) -> Column:
        """An expression's value in every row of the table, computed once. `poly` gives several in each row."""
        label = spell(tree)
        if label not in self._variables:
            column = self.column(tree)
            if column.values.ndim == 0:
                column = replace(column, values=np.full(self.table.rows, column.values))
            self._variables[label] = column
        return self._variables[label]

    def missing(self, tree: Tree) -> Array:
        """The rows where `tree` has no value because a column that it reads has none."""
        undefined = np.isnan(self.variable(tree).values)
        undefined = np.asarray(undefined.any(axis=1)) if undefined.ndim > 1 else undefined
        if isinstance(tree, Name) or not undefined.any():
            return np.asarray(undefined)
        # The log of a negative number is undefined too, but that is a fault to refuse, not a gap to drop.
        gaps = np.full(self.table.rows, self.variable(tree).kind == "text")
        for name in names_in(tree).keys() & self.table.columns.keys():
            column = self.table.columns[name]
            gaps |= np.isnan(as_numbers(column).values)
        return np.asarray(undefined & gaps)

    def condition(self, tree: Tree) -> Array:
        """1 where a condition holds, 0 where it does not, NaN where that is not known."""
        column = self.variable(tree)
        if column.kind == "text" or column.values.ndim > 1 or not np.isin(np.nan_to_num(column.values), (0, 1)).all():
            raise tree.span.refusal(
                "invalid_model", f"`{spell(tree)}` is not a condition.", "Compare it with a value, as in `cens == 0`."
            )
        return column.values

    def numbers(self, tree: Tree) -> Array:
        """An expression's values, which must be one column of numbers or a single number."""
        return self.as_numbers(self.column(tree), tree)

    def as_numbers(self, column: Column, tree: Tree) -> Array:
        """The values of `column`, which `tree` gave. Text, dates and several columns are refused."""
        label = spell(tree) if column.kind in ("text", "date") or column.values.ndim > 1 else ""
        if column.kind == "text":
            hint = f"Let a parameter vary with it, by a line such as `a ~ {label}`, or compare it with a level."
            raise tree.span.refusal("invalid_model", f"`{label}` is text, and arithmetic needs numbers.", hint)
        if column.kind == "date":
            hint = f"Write `as.numeric({label})` for days since 1970, or `factor({label})` for one level a date."
            raise tree.span.refusal("invalid_model", f"`{label}` holds dates.", hint)
        if column.values.ndim > 1:
            hint = "Use it as a term of a GLM formula or of a submodel."
            raise tree.span.refusal("invalid_model", f"`{label}` makes several columns.", hint)
        return column.values

    def column(self, tree: Tree, *, despite_doubt: bool = False) -> Column:
        """An expression's values, of any kind; a constant has just one.

        A column that its reader doubted, such as numbers with a stray word, is refused unless `despite_doubt`.
        """
        tree = primitive(tree)
        if isinstance(tree, Name):
            return self._named(tree, despite_doubt)
        if isinstance(tree, Constant):
            if isinstance(tree.value, str):
                return Column("text", np.array(0.0), (tree.value,))
            return Column("logical" if isinstance(tree.value, bool) else "numeric", np.array(float(tree.value)))
        if tree.function in COLUMN_FUNCTIONS:
            return column_functions.apply(self, tree)
        if tree.function == "%in%":
            return self._among(tree)
        columns = list(map(self.column, tree.arguments))
        operation = OPERATIONS[tree.function]
        if operation.logical and tree.function not in "&|" and any(c.kind == "text" for c in columns):
            values = self._comparable(tree, *columns)
        elif tree.function == "ifelse" and all(column.kind == "text" for column in columns[1:]):
            levels = sorted_levels(columns[1].levels + columns[2].levels)
            branches = [column.relabelled(column.levels, levels).values for column in columns[1:]]
            return Column("text", operation.compute(self.numbers(tree.arguments[0]), *branches), tuple(levels))
        else:
            values = list(map(self.as_numbers, columns, tree.arguments))
        logical = operation.logical or (tree.function == "ifelse" and all(c.kind == "logical" for c in columns[1:]))
        with np.errstate(all="ignore"):
            return Column("logical" if logical else "numeric", np.asarray(operation.compute(*values)))

    def _named(self, tree: Name, despite_doubt: bool) -> Column:
        column = self.table.columns.get(tree.name)
        if column is None:
            if tree.name == "pi":
                return Column("numeric", np.array(math.pi))
            hint, choices = suggestion(tree.name, self.table.columns)
            raise tree.span.refusal("unknown_column", f"The data has no column `{tree.name}`.", hint, choices)
        if (doubt := column.doubt) and not despite_doubt:
            raise Refusal("doubtful_column", doubt.detail, doubt.hint, rows=doubt.rows, value=doubt.value)
        return column

    def _comparable(self, tree: Call, left: Column, right: Column) -> list[Array]:
        """Two sides of a comparison, at least one of them text, as numbers that compare as they do."""
        for date, text, side in ((left, right, 1), (right, left, 0)):
            if date.kind == "date":
                dates = text.look_up([days(level, tree.arguments[side]) for level in text.levels])
                return [date.values, dates] if side else [dates, date.values]
        if left.kind != right.kind or tree.function not in ("==", "!="):
            hint = 'Compare text with quoted text, using `==`, `!=` or `%in%`: `wave == "w"`.'
            raise tree.span.refusal("invalid_model", f"`{spell(tree)}` cannot be worked out for text.", hint)
        for column, other, at in ((left, right, 1), (right, left, 0)):
            if other.values.ndim == 0 < column.values.ndim:
                self._check_level(other.levels[int(other.values)], column, tree.arguments[at])
        levels = sorted_levels(left.levels + right.levels)
        return [side.relabelled(side.levels, levels).values for side in (left, right)]

    def _among(self, tree: Call) -> Column:
        column = self.column(tree.arguments[0])
        wanted = constants_listed(tree.arguments[1])
        if column.kind == "text":
            labels = [label_of(value) for value in wanted]
            for label in labels:
                self._check_level(label, column, tree.arguments[1])
            return Column("logical", np.nan_to_num(column.look_up([float(v in labels) for v in column.levels])))
        if any(isinstance(value, str) for value in wanted):
            raise tree.span.refusal("invalid_model", f"`{spell(tree.arguments[0])}` is not text.", "Drop the quotes.")
        return Column("logical", np.isin(column.values, wanted).astype(float))

    def _check_level(self, label: str, column: Column, tree: Tree) -> None:
        """A level that never occurs makes a condition false everywhere, which is far more often a typo than meant."""
        if label not in column.levels and not self.is_new_data:
            hint, choices = suggestion(label, column.levels)
            raise tree.span.refusal("unknown_level", f'No row holds "{label}".', hint, choices)
