"""The syntax tree of an expression, and its spelling as R would print it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeGuard

import numpy as np

from wilks_schemas.problems import Code, Position, Refusal


class Span(NamedTuple):
    """The place of a token in the text that it came from, so that a message can point at it."""

    text: str
    start: int
    end: int

    @property
    def line(self) -> int:
        """Counted from 1."""
        return self.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        """The place within its line, counted from 1."""
        return self.start - self.text.rfind("\n", 0, self.start)

    def refusal(self, code: Code, detail: str, hint: str | None, choices: Sequence[str] | None = None) -> Refusal:
        """A refusal that points at this token."""
        position = Position(text=self.text, start=self.start, end=self.end, line=self.line) if self.text else None
        detail = f"Line {self.line}: {detail}" if "\n" in self.text.strip() else detail
        token = self.text[self.start : self.end] or None
        return Refusal(code, detail, hint, value=token, position=position, choices=choices)


NOWHERE = Span("", 0, 0)


@dataclass(frozen=True)
class Constant:
    """A literal number, text, `TRUE` or `FALSE`."""

    value: float | str | bool
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Name:
    """A symbol, which stands for a column or a parameter."""

    name: str
    span: Span = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Call:
    """A function or an operator with its arguments. Parentheses are a call of `(`, as in R."""

    function: str
    arguments: tuple["Tree", ...]
    keywords: tuple[str | None, ...] = ()
    """The name given to each argument; empty for an operator."""
    span: Span = field(default=NOWHERE, compare=False)


Tree = Constant | Name | Call


def call(function: str, *arguments: Tree | float) -> Call:
    """A call that is built by the program and has no place in any text. Numbers become constants."""
    return Call(function, tuple(a if isinstance(a, Tree) else Constant(float(a)) for a in arguments))


def walk(tree: Tree) -> Iterator[Tree]:
    """Every node, from left to right."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending.extend(reversed(node.arguments))


def names_in(tree: Tree) -> dict[str, Name]:
    """The first use of each name."""
    if isinstance(tree, Name):
        return {tree.name: tree}
    found: dict[str, Name] = {}
    for node in walk(tree):
        if isinstance(node, Name):
            found.setdefault(node.name, node)
    return found


def replaced(tree: Tree, change: Callable[[Tree], Tree | None]) -> Tree:
    """The tree with each outermost part for which `change` gives another in its place."""
    if (other := change(tree)) is not None:
        return other
    if not isinstance(tree, Call):
        return tree
    return Call(tree.function, tuple([replaced(part, change) for part in tree.arguments]), tree.keywords, tree.span)


def is_call(tree: Tree | None, *functions: str) -> TypeGuard[Call]:
    """Whether it is a call of one of these."""
    return isinstance(tree, Call) and tree.function in functions


def is_operation(tree: Tree) -> bool:
    """Whether it is a call of an operator, which needs brackets to stand inside another."""
    return isinstance(tree, Call) and tree.function in _BINDING


def unwrapped(tree: Tree) -> Tree:
    """The tree inside any parentheses."""
    while isinstance(tree, Call) and tree.function == "(":
        tree = tree.arguments[0]
    return tree


_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_TIGHT_OPERATORS = {"^", "/", ":", "%%", "%/%"}
_RESERVED = ("TRUE", "FALSE", "Inf")
_LEVELS = ("| ||", "&", "!", "== != < > <= >=", "+ -", "* /", "%% %/% %in%", ":", "sign", "^")
_BINDING = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}


def spell_number(value: float) -> str:
    """Up to 15 digits, in the shorter of fixed and scientific notation, as R prints a level or a constant."""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if abs(value) < 1e15 and value == (whole := int(value)) and whole % 10_000:
        return str(whole)
    fixed = np.format_float_positional(value + 0.0, 15, fractional=False, trim="-")
    scientific = np.format_float_scientific(value, 14, trim="-").replace(".e", "e")
    return fixed if len(fixed) <= len(scientific) else scientific


def spell(tree: Tree) -> str:
    """R's `deparse`, which fixes the names of coefficients: `I(x^2)`, `log(x + 1)`."""
    if isinstance(tree, Name):
        return _spell_name(tree.name)
    if isinstance(tree, Constant):
        if isinstance(tree.value, bool):
            return str(tree.value).upper()
        if isinstance(tree.value, str):
            return '"' + tree.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        return spell_number(tree.value)
    parts = list(map(spell, tree.arguments))
    if tree.function == "(":
        return f"({parts[0]})"
    if _PLAIN_NAME.fullmatch(tree.function):
        keywords = tree.keywords or (None,) * len(parts)
        named = [
            f"{_spell_name(keyword)} = {part}" if keyword else part
            for keyword, part in zip(keywords, parts, strict=True)
        ]
        return f"{tree.function}({', '.join(named)})"
    if tree.span is NOWHERE:
        parts = [f"({part})" if _needs_parentheses(tree, at) else part for at, part in enumerate(parts)]
    if len(parts) == 1:
        return tree.function + parts[0]
    return (tree.function if tree.function in _TIGHT_OPERATORS else f" {tree.function} ").join(parts)


@lru_cache(maxsize=4096)
def _spell_name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) and name not in _RESERVED else f"`{name}`"


def _needs_parentheses(tree: Call, at: int) -> bool:
    """A parsed tree holds its own, but one that Wilks wrote does not, and spellings are the keys of cached columns."""
    inner = tree.arguments[at]
    if not isinstance(inner, Call) or inner.function not in _BINDING:
        return False
    outer_level, inner_level = (
        _BINDING["sign" if len(node.arguments) == 1 and node.function != "!" else node.function]
        for node in (tree, inner)
    )
    if inner_level != outer_level:
        return inner_level < outer_level
    return outer_level == _BINDING["=="] or at != (tree.function == "^")
