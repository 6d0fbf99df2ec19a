"""Named quantities, such as `mu <- a * dbh^b`, which are written out wherever they are used."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.functions import check_functions
from wilks_engine.formula.statements import Definition
from wilks_engine.formula.terms import TERM_OPERATORS
from wilks_engine.formula.tree import Call, Constant, Name, Tree, is_call, is_operation, names_in, replaced, spell, walk
from wilks_engine.table import Table
from wilks_schemas import limits


class _Size(NamedTuple):
    nodes: int
    height: int


class Definitions:
    """In any order. One that is just a number is a fixed value, which stays a parameter wherever one can stand."""

    def __init__(self, lines: Iterable[Definition]) -> None:
        self.lines: dict[str, Definition] = {}
        for line in lines:
            if self.lines.setdefault(line.name.name, line) is not line:
                raise line.name.span.refusal("invalid_model", f"`{line.name.name}` is defined twice.", "Remove one.")
        self.values: dict[str, float] = {}
        self.used: set[str] = set()
        self._trees: dict[str, Tree] = {}
        self._sizes: dict[str, _Size] = {}
        for name in self._in_order():
            tree = self.lines[name].value
            self._sizes[name] = self._size(tree)
            self._trees[name] = replaced(tree, self._expansion)
            if self.is_number(tree):
                self.values[name] = self.number(tree)
        self.used.clear()

    def expanded(self, tree: Tree) -> Tree:
        """An expression of parameters, with each named quantity written out but for the fixed values."""
        if not self.lines:
            return tree
        self._size(tree)
        self._use(tree)
        return replaced(tree, self._expansion)

    def known(self, tree: Tree) -> Tree:
        """An expression of columns, with the fixed values written out too."""
        return replaced(self.expanded(tree), self._value) if self.lines else tree

    def terms(self, tree: Tree) -> Tree:
        """The terms of a formula, in which arithmetic needs `I`."""
        if is_call(tree, *TERM_OPERATORS):
            return Call(tree.function, tuple(map(self.terms, tree.arguments)), (), tree.span) if self.lines else tree
        found = self.known(tree)
        return Call("I", found.arguments, (None,), tree.span) if is_call(found, "(") else found

    def forget(self, name: str) -> None:
        """From now on the name stands for itself."""
        del self.lines[name], self.values[name], self._trees[name]

    def is_number(self, tree: Tree) -> bool:
        """Whether it holds no column, no parameter, no text and no distribution."""
        plain = not any(isinstance(node, Constant) and isinstance(node.value, str) for node in walk(tree))
        calls = isinstance(tree, Call) and (tree.function == "c" or tree.function.startswith("d"))
        return plain and not calls and names_in(tree).keys() <= {"pi", *self.values}

    def number(self, tree: Tree) -> float:
        """The value of such an expression."""
        check_functions(known := self.known(tree))
        if np.isnan(value := float(np.ravel(Evaluator(Table({}, 1)).numbers(known))[0])):
            raise tree.span.refusal("invalid_values", f"`{spell(tree)}` is undefined.", None)
        return value

    def _in_order(self) -> list[str]:
        needs = {name: [n for n in names_in(line.value) if n in self.lines] for name, line in self.lines.items()}
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            detail = f"`{circle[0]}` is defined by itself" + (
                f": {' needs '.join(f'`{name}`' for name in circle[:9])}." if len(circle) > 2 else "."
            )
            hint = "Give the new quantity a name of its own."
            raise self.lines[circle[0]].name.span.refusal("invalid_model", detail, hint) from None

    def _use(self, tree: Tree) -> None:
        pending = [tree]
        while pending:
            fresh = (names_in(pending.pop()).keys() & self.lines.keys()) - self.used
            self.used |= fresh
            pending += [self.lines[name].value for name in fresh]

    def _size(self, tree: Tree) -> _Size:
        """What it comes to when written out. Each definition may use the one before twice, so that must be limited."""
        if isinstance(tree, Name) and tree.name in self._sizes and tree.name not in self.values:
            return _Size(self._sizes[tree.name].nodes + 1, self._sizes[tree.name].height + 1)
        parts = [self._size(part) for part in tree.arguments] if isinstance(tree, Call) else []
        size = _Size(1 + sum(part.nodes for part in parts), max((part.height + 1 for part in parts), default=0))
        if size.nodes > limits.FORMULA_NODES or size.height > limits.FORMULA_CHAIN + limits.FORMULA_NESTING:
            detail = (
                f"With its definitions written out, this has over {limits.FORMULA_NODES:,} parts, or chains over "
                f"{limits.FORMULA_CHAIN} operations."
            )
            raise tree.span.refusal("limit_exceeded", detail, "Simplify it.")
        return size

    def _expansion(self, tree: Tree) -> Tree | None:
        if not isinstance(tree, Name) or tree.name not in self._trees or tree.name in self.values:
            return None
        body = self._trees[tree.name]
        return Call("(", (body,), (), tree.span) if is_operation(body) else body

    def _value(self, tree: Tree) -> Tree | None:
        if not isinstance(tree, Name) or tree.name not in self.values:
            return None
        number = Constant(self.values[tree.name], tree.span)
        return Call("(", (number,), (), tree.span) if self.values[tree.name] < 0 else number
