"""Expands the right side of a GLM formula into terms, as R's `terms` does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from wilks_engine.formula.functions import match_arguments
from wilks_engine.formula.tree import Call, Constant, Name, Tree, call, is_call, names_in, spell, walk
from wilks_schemas import limits

Term = frozenset[int]
"""The variables that a term crosses, by position."""
_OPERATORS, _BARS = ("(", "+", "-", ":", "*", "/", "^", "%in%"), ("|", "||")
TERM_OPERATORS = (*_OPERATORS, *_BARS)


@dataclass(frozen=True)
class RandomTerm:
    """lme4's `(x | g)`: coefficients that vary among groups, as draws from one normal distribution."""

    columns: "Terms"
    factors: tuple[Tree, ...]
    """Each combination of their values is a group."""
    correlated: bool
    """False for `(x || g)`."""

    @property
    def group(self) -> str:
        """The grouping's name, such as `cask:batch`."""
        return ":".join(map(spell, self.factors))

    @property
    def labelling(self) -> list[Tree]:
        """The `factors` as labels, whatever they hold."""
        return [call("factor", tree) for tree in self.factors]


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
    random: tuple[RandomTerm, ...] = ()

    def used(self) -> list[Tree]:
        """The expressions whose values the designs need, but for the groups of random terms."""
        fixed = [self.variables[index] for index in sorted(frozenset().union(*self.terms))]
        return [*fixed, *self.offsets, *(tree for term in self.random for tree in term.columns.used())]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each variable's name as R writes it."""
        return tuple(map(spell, self.variables))

    def label(self, term: Term) -> str:
        """A term's name as R writes it, such as `a:log(b)`."""
        return ":".join([self.labels[index] for index in sorted(term)])


def expand_terms(tree: Tree, dot: Sequence[str]) -> Terms:
    """The terms of a formula's right side, as R's `terms` gives them. `dot` lists the columns that `.` stands for."""
    bars = [node for node in walk(tree) if isinstance(node, Call) and node.function in _BARS]
    expansion = _Expansion([name for name in dot if not any(name in names_in(bar.arguments[1]) for bar in bars)])
    terms = expansion.expand(tree, adding=True)
    return Terms(
        tuple(expansion.variables),
        tuple(sorted(terms, key=len)),
        expansion.intercept,
        tuple(expansion.offsets.values()),
        tuple(expansion.idle_powers),
        tuple(expansion.random),
    )


def outermost_terms(tree: Tree) -> Iterator[Tree]:
    """The names, numbers and calls that the operators of a formula join."""
    pending = [tree]
    while pending:
        if is_call(part := pending.pop(), *TERM_OPERATORS):
            pending += reversed(part.arguments)
        else:
            yield part


def _random_terms(bar: Call) -> list[RandomTerm]:
    """One for each grouping on the right of the bar: `a/b` gives `a` and `b:a`."""
    columns, groups = (expand_terms(side, ()) for side in bar.arguments)
    if columns.random or columns.offsets or groups.random or groups.offsets or not groups.terms:
        hint = "Write terms, a bar and a grouping column, as in `(1 + x | site)`."
        raise bar.span.refusal("invalid_model", f"`({spell(bar)})` is not a random term.", hint)
    if not (columns.intercept or columns.terms):
        raise bar.span.refusal("invalid_model", f"`({spell(bar)})` lets nothing vary.", "An intercept is `1`.")
    nested = any(isinstance(node, Call) and node.function == "/" for node in walk(bar.arguments[1]))
    return [
        RandomTerm(columns, tuple(groups.variables[at] for at in sorted(term, reverse=nested)), bar.function == "|")
        for term in groups.terms
    ]


class _Expansion:
    def __init__(self, dot: Sequence[str]) -> None:
        self.dot = dot
        self.variables: list[Tree] = []
        self.positions: dict[str, int] = {}
        self.offsets: dict[str, Tree] = {}
        self.intercept = True
        self.idle_powers: list[str] = []
        self.random: dict[RandomTerm, None] = {}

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
        if tree.function in _BARS:
            hint = (
                "Put a random term in brackets, as in `y ~ x + (1 | site)`. For a logical `or`, write `I(a | b)`. "
                "Two parts need a zero-inflated or a hurdle family."
            )
            raise tree.span.refusal("invalid_model", f"`{tree.function}` cannot stand here.", hint)
        if tree.function == "(" and isinstance(bar := tree.arguments[0], Call) and bar.function in _BARS:
            if not adding:
                raise bar.span.refusal("invalid_model", "A random term cannot be subtracted.", "Leave it out.")
            self.random |= dict.fromkeys(_random_terms(bar))
            return []
        if tree.function not in _OPERATORS:
            return [self.variable(tree)]
        if len(tree.arguments) == 1:
            inner = self.expand(tree.arguments[0], adding != (tree.function == "-"))
            return [] if tree.function == "-" else inner
        if tree.function not in ("+", "-") and (crossed := _bar_among(tree)):
            raise crossed.span.refusal("invalid_model", "A random term can only be added.", "Cross terms inside it.")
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


def _bar_among(tree: Tree) -> Call | None:
    """A random term among these terms, not counting any `|` inside a function."""
    if not isinstance(tree, Call) or tree.function not in (*_OPERATORS, *_BARS):
        return None
    return tree if tree.function in _BARS else next(filter(None, map(_bar_among, tree.arguments)), None)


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
