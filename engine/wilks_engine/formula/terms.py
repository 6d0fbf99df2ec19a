"""Expands the right side of a GLM formula into terms, as R's `terms` does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from wilks_engine.formula.functions import match_arguments
from wilks_engine.formula.tree import Call, Constant, Name, Tree, spell
from wilks_schemas import limits

Term = frozenset[int]
"""The variables that a term crosses, by position."""


@dataclass(frozen=True)
class Terms:
    """The right side of a GLM formula with every `*`, `/` and `^` multiplied out, as R's `terms` object."""

    variables: tuple[Tree, ...]
    """In order of first appearance, which fixes the order of names within an interaction."""
    terms: tuple[Term, ...]
    """Main effects first, then interactions by degree."""
    intercept: bool
    offsets: tuple[Tree, ...]
    idle_powers: tuple[str, ...]
    """Each `x^2` outside `I()`. It crosses `x` with itself and so means just `x`, which is seldom what was meant."""

    def used(self) -> list[Tree]:
        """The expressions whose values the design needs."""
        return [*(self.variables[index] for index in sorted(frozenset().union(*self.terms))), *self.offsets]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each variable's name as R writes it."""
        return tuple(map(spell, self.variables))

    def label(self, term: Term) -> str:
        """A term's name as R writes it, such as `a:log(b)`."""
        return ":".join([self.labels[index] for index in sorted(term)])


def expand_terms(tree: Tree, dot: Sequence[str]) -> Terms:
    """The terms of a formula's right side, as R's `terms` gives them. `dot` lists the columns that `.` stands for."""
    expansion = _Expansion(dot)
    terms = expansion.expand(tree, adding=True)
    return Terms(
        tuple(expansion.variables),
        tuple(sorted(terms, key=len)),
        expansion.intercept,
        tuple(expansion.offsets.values()),
        tuple(expansion.idle_powers),
    )


class _Expansion:
    def __init__(self, dot: Sequence[str]) -> None:
        self.dot = dot
        self.variables: list[Tree] = []
        self.positions: dict[str, int] = {}
        self.offsets: dict[str, Tree] = {}
        self.intercept = True
        self.idle_powers: list[str] = []

    def expand(self, tree: Tree, adding: bool) -> list[Term]:
        if isinstance(tree, Constant):
            if isinstance(tree.value, str) or tree.value not in (0, 1):
                hint = "Only 0 and 1 can be terms. For arithmetic, write `I(...)`; for a column's name, backquotes."
                raise tree.span.refusal("invalid_model", f"`{spell(tree)}` is not a term.", hint)
            self.intercept = bool(tree.value) == adding
            return []
        if isinstance(tree, Name):
            return _distinct(map(self.variable, map(Name, self.dot) if tree.name == "." else [tree]), tree)
        if tree.function == "offset":
            if not adding:
                raise tree.span.refusal("invalid_model", "An offset cannot be subtracted.", "Write `+ offset(-x)`.")
            self.offsets[spell(tree)] = match_arguments(tree, ("object",), 1)["object"]
            return []
        if tree.function == "|":
            hint = "Enter the grouping column as a fixed factor. For a logical `or`, write `I(a | b)`."
            raise tree.span.refusal("invalid_model", "Wilks does not fit random effects.", hint)
        if tree.function not in ("(", "+", "-", ":", "*", "/", "^", "%in%"):
            return [self.variable(tree)]
        if len(tree.arguments) == 1:
            inner = self.expand(tree.arguments[0], adding != (tree.function == "-"))
            return [] if tree.function == "-" else inner
        left = self.expand(tree.arguments[0], adding)
        if tree.function == "^":
            return self.power(left, tree)
        right = self.expand(tree.arguments[1], adding != (tree.function == "-"))
        if tree.function not in ("+", "-") and not (left and right):
            hint = "Constants and offsets cannot be crossed. For arithmetic, write `I(...)`."
            raise tree.span.refusal("invalid_model", f"`{tree.function}` needs terms on both sides.", hint)
        return _combine(left, right, tree)

    def variable(self, tree: Tree) -> Term:
        position = self.positions.setdefault(spell(tree), len(self.variables))
        if position == len(self.variables):
            self.variables.append(tree)
        return frozenset([position])

    def power(self, terms: list[Term], tree: Call) -> list[Term]:
        power = tree.arguments[1]
        if not (isinstance(power, Constant) and isinstance(power.value, float) and power.value.is_integer()) or (
            power.value < 1
        ):
            detail = "Among terms, `^` crosses them up to a whole-number degree."
            raise tree.span.refusal("invalid_model", detail, "For arithmetic, write `I(...)`.")
        if len(terms) == 1 and power.value > 1:
            self.idle_powers.append(spell(tree))
        crossed = terms
        for _ in range(min(int(power.value), len(terms)) - 1):
            crossed = _distinct((a | b for a in terms for b in crossed), tree)
        return crossed


def _combine(left: list[Term], right: list[Term], tree: Call) -> list[Term]:
    crossed = (a | b for a in left for b in right)
    match tree.function:
        case "+":
            return _distinct([*left, *right], tree)
        case "-":
            removed = set(right)
            return [term for term in left if term not in removed]
        case ":":
            return _distinct(crossed, tree)
        case "*":
            return _distinct([*left, *right, *_distinct(crossed, tree)], tree)
        case "/":
            return _distinct([*left, *(term.union(*left) for term in right)], tree)
        case _:
            return _distinct((term.union(*right) for term in left), tree)


def _distinct(terms: Iterable[Term], tree: Tree) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > limits.TERMS:
            detail = f"The formula expands to more than {limits.TERMS:,} terms."
            raise tree.span.refusal("limit_exceeded", detail, "Leave out some columns or interactions.")
    return list(found)
