"""Cuts the text of a model into statements, and parses each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wilks_engine.formula.parser import INEQUALITIES, Parser
from wilks_engine.formula.tokens import Token, tokenise
from wilks_engine.formula.tree import Call, Name, Span, Tree, spell


class Formula(NamedTuple):
    """`left ~ right`: a likelihood, a submodel or a prior."""

    left: Tree
    right: Tree

    def __str__(self) -> str:
        return f"{spell(self.left)} ~ {spell(self.right)}"


class Definition(NamedTuple):
    """`name <- value`."""

    name: Name
    value: Tree

    def __str__(self) -> str:
        return f"{spell(self.name)} <- {spell(self.value)}"


class Inequalities(NamedTuple):
    """`0 < b <= 2`, with one more side than signs."""

    sides: tuple[Tree, ...]
    signs: tuple[str, ...]

    def __str__(self) -> str:
        return spell(self.sides[0]) + "".join(
            f" {sign} {spell(side)}" for sign, side in zip(self.signs, self.sides[1:], strict=True)
        )


class Command(NamedTuple):
    """A call that stands alone, such as `glm(y ~ x)`."""

    call: Call

    def __str__(self) -> str:
        return spell(self.call)


Line = Formula | Definition | Inequalities | Command
_KINDS = "A line reads `y ~ model`, `mu <- a * x`, `a ~ group`, `0 < b < 5` or `b ~ normal(0, 1)`."


@lru_cache(maxsize=256)
def parse_statements(text: str) -> tuple[Line, ...]:
    """Statements are parted by `;`, or by a new line unless R would read on or the next begins with an operator."""
    return tuple(map(_statement, _parted(tokenise(text))))


def _parted(tokens: list[Token]) -> Iterator[list[Token]]:
    current: list[Token] = []
    for line in _lines(tokens):
        if current and not _continues(current[-1], line):
            yield current
            current = []
        current += line
        if current[-1][:2] == ("operator", ";"):
            yield from [current[:-1]] * (len(current) > 1)
            current = []
    yield from [current] * bool(current)


def _lines(tokens: list[Token]) -> Iterator[list[Token]]:
    """Runs of tokens that end at a `;` or a new line, outside any brackets."""
    start = depth = 0
    for at, (token, following) in enumerate(pairwise(tokens), 1):
        depth += _opens(token)
        gap = token.span.text[token.span.end : following.span.start]
        if following.kind == "end" or (depth <= 0 and ("\n" in gap or token[:2] == ("operator", ";"))):
            yield tokens[start:at]
            start = at


def _continues(last: Token, line: list[Token]) -> bool:
    if last.kind == "operator" and last.text != ")":
        return True
    # `-1 < b < 1` begins with an operator too, but no formula goes on like that.
    is_bound = line[0].text in "+-" and any(sign in INEQUALITIES for sign in _outermost(line))
    return line[0].kind == "operator" and line[0].text != "(" and not is_bound


def _opens(token: Token) -> int:
    return (token[:2] == ("operator", "(")) - (token[:2] == ("operator", ")"))


def _outermost(tokens: Sequence[Token]) -> Iterator[str]:
    """The operators that no brackets enclose."""
    depth = 0
    for token in tokens:
        depth += _opens(token)
        if not depth and token.kind == "operator":
            yield token.text


def _statement(tokens: list[Token]) -> Line:
    first, last, operators = tokens[0], tokens[-1].span, list(_outermost(tokens))
    parser = Parser([*tokens, Token("end", "", Span(last.text, last.end, last.end))])
    if "~" not in operators and first.kind in ("name", "backquoted") and (length := _assignment(tokens[1:3])):
        parser.at = 1 + length
        return Definition(Name(first.text, first.span), parser.whole())
    if "~" in operators:
        if _assignment(tokens[1:3]) == 2:
            raise tokens[1].span.refusal(
                "syntax_error", "A formula needs no name.", "Begin the line with its left side."
            )
        left, right = parser.formula()
        if left is None:
            raise right.span.refusal("syntax_error", "The formula has no response.", "Write `response ~ model`.")
        return Formula(left, right)
    if any(operator in INEQUALITIES for operator in operators):
        sides, signs = parser.inequalities()
        return Inequalities(tuple(sides), tuple(sign.text for sign in signs))
    if isinstance(tree := parser.whole(), Call) and tree.span is first.span and first.kind == "name":
        return Command(tree)
    raise parser.unexpected("`~` or `<-`", _KINDS)


def _assignment(tokens: list[Token]) -> int:
    """How many of these tokens spell `=` or `<-`. As in R, `b < -1` is a bound and `b <-1` is not."""
    spelt = "".join(token.text if token.kind == "operator" else " " for token in tokens)
    return 1 if spelt[:1] == "=" else 2 * (spelt == "<-" and tokens[0].span.end == tokens[1].span.start)
