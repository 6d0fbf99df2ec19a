"""What a function of whole columns can ask of the data, and how it reads its arguments."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.functions import constants_listed
from wilks_engine.formula.tree import Call, Constant, Name, Tree, spell
from wilks_engine.table import Column, Table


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


def learned_once(data: Scope, tree: Call, learn: Callable[[], Any]) -> Any:
    key = spell(tree)
    if key not in data.learned:
        with np.errstate(all="ignore"):
            data.learned[key] = learn()
    return data.learned[key]


def present_values(data: Scope, tree: Tree) -> Array:
    values = np.atleast_1d(data.numbers(tree))
    if np.isnan(values).all():
        raise tree.span.refusal("no_rows", f"`{spell(tree)}` is missing in every row.", None)
    return np.asarray(values[~np.isnan(values)])


def constant_option(given: dict[str, Tree], name: str, default: float | bool) -> float | str | bool:
    tree = given.get(name, Constant(default))
    if isinstance(tree, Name) and tree.name in ("T", "F"):
        return tree.name == "T"
    values = constants_listed(tree)
    if len(values) != 1:
        raise tree.span.refusal("invalid_model", f"`{name}` takes one value.", None)
    return values[0]


def single_column(data: Scope, tree: Tree) -> Column:
    """An argument that must be one column. A doubtful one is allowed, since the function says how to read it."""
    column = data.column(tree, despite_doubt=True)
    if column.values.ndim > 1:
        data.as_numbers(column, tree)
    return column
