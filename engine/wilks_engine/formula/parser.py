"""Reads R's expression grammar by precedence climbing."""

from collections.abc import Sequence
from functools import lru_cache

from wilks_engine.formula.tokens import Token, tokenise
from wilks_engine.formula.tree import Call, Constant, Name, Span, Tree
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

INEQUALITIES = ("<", "<=", ">", ">=")
_COMPARISON = 4
_BINARY = {
    **dict.fromkeys(["|", "||"], 1),
    "&": 2,
    **dict.fromkeys(["==", "!=", "<", ">", "<=", ">="], _COMPARISON),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/"], 6),
    **dict.fromkeys(["%%", "%/%", "%in%"], 7),
    ":": 8,
    "^": 10,
}
_UNARY = {"!": 3, "+": 9, "-": 9}
_WORDS: dict[str, float | bool] = {"TRUE": True, "FALSE": False, "Inf": float("inf")}


def parse_expression(text: str) -> Tree:
    """The syntax tree of an R expression with no `~`. Nothing in it is evaluated."""
    return Parser(tokenise(text)).whole()


@lru_cache(maxsize=64)
def parse_formula(text: str) -> tuple[Tree | None, Tree]:
    """The two sides of `~`. The left one may be missing. A request is read more than once, so trees are cached."""
    return Parser(tokenise(text)).formula()


class Parser:
    """Each rule returns a tree and its height, which is capped so that no later pass can overflow the stack."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        """The last token is `end`."""
        self.tokens = tokens
        self.at = 0

    def whole(self) -> Tree:
        """All that is left, as one expression."""
        tree, _ = self.expression(0, 0)
        self.expect_end()
        return tree

    def formula(self) -> tuple[Tree | None, Tree]:
        """All that is left, as the two sides of `~`."""
        left = None
        if not self.take("~"):
            left, _ = self.expression(0, 0)
            if not self.take("~"):
                raise self.unexpected("`~`", "A formula reads `response ~ model`; a submodel reads `~ terms`.")
        return left, self.whole()

    def inequalities(self) -> tuple[list[Tree], list[Token]]:
        """All that is left, as a chain such as `0 < b <= 2`: its expressions, and the signs between them."""
        sides, signs = [self.expression(_COMPARISON, 0)[0]], []
        while self.next.kind == "operator" and self.next.text in INEQUALITIES:
            signs.append(self.next)
            self.at += 1
            sides.append(self.expression(_COMPARISON, 0)[0])
        self.expect_end()
        return sides, signs

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self, operator: str) -> bool:
        found = self.next.kind == "operator" and self.next.text == operator
        self.at += found
        return found

    def expression(self, tighter_than: int, nesting: int) -> tuple[Tree, int]:
        if nesting > limits.FORMULA_NESTING:
            detail = f"The formula nests more than {limits.FORMULA_NESTING} levels deep."
            raise self.next.span.refusal("limit_exceeded", detail, "Simplify it.")
        left, height = self.operand(nesting)
        compared = False
        while self.next.kind == "operator" and (power := _BINARY.get(self.next.text, 0)) > tighter_than:
            operator = self.next
            if compared and power == _COMPARISON:
                raise self.unexpected("`&` or `|`", "Write `a < x & x < b`, not `a < x < b`.")
            compared = power == _COMPARISON
            self.at += 1
            right, right_height = self.expression(power - (operator.text == "^"), nesting + 1)
            left, height = Call(operator.text, (left, right), (), operator.span), max(height, right_height) + 1
            if height > limits.FORMULA_CHAIN:
                raise operator.span.refusal(
                    "limit_exceeded",
                    f"The formula chains more than {limits.FORMULA_CHAIN} operations.",
                    "In a GLM formula, `.` stands for all other columns.",
                )
        return left, height

    def operand(self, nesting: int) -> tuple[Tree, int]:
        token = self.next
        if self.take("("):
            inner, height = self.expression(0, nesting + 1)
            self.close(token.span)
            return Call("(", (inner,), (), token.span), height + 1
        if token.kind == "end" or (token.kind == "operator" and token.text not in _UNARY):
            raise self.unexpected("a number, a name or `(`")
        self.at += 1
        if token.kind == "operator":
            inner, height = self.expression(_UNARY[token.text], nesting + 1)
            return Call(token.text, (inner,), (), token.span), height + 1
        if token.kind == "number":
            return Constant(float(token.text.removesuffix("L")), token.span), 0
        if token.kind == "text":
            return Constant(token.text, token.span), 0
        if token.kind == "name" and token.text in _WORDS:
            return Constant(_WORDS[token.text], token.span), 0
        opening = self.next.span
        if token.kind == "name" and self.take("("):
            return self.call(token, opening, nesting)
        return Name(token.text, token.span), 0

    def call(self, function: Token, opening: Span, nesting: int) -> tuple[Tree, int]:
        arguments: list[Tree] = []
        keywords: list[str | None] = []
        tallest = 0
        if not self.take(")"):
            while not arguments or self.take(","):
                named = self.next.kind in ("name", "backquoted") and self.tokens[self.at + 1][:2] == ("operator", "=")
                keywords.append(self.next.text if named else None)
                self.at += 2 * named
                argument, height = self.argument(nesting + 1)
                arguments.append(argument)
                tallest = max(tallest, height)
            self.close(opening)
        return Call(function.text, tuple(arguments), tuple(keywords), function.span), tallest + 1

    def argument(self, nesting: int) -> tuple[Tree, int]:
        """An expression, or a formula as R's model functions take one."""
        sides = [] if self.next[:2] == ("operator", "~") else [self.expression(0, nesting)]
        tilde = self.next
        if not self.take("~"):
            return sides[0]
        trees, heights = zip(*sides, self.expression(0, nesting), strict=True)
        return Call("~", trees, (), tilde.span), max(heights) + 1

    def close(self, opening: Span) -> None:
        if self.next.kind == "end":
            raise opening.refusal(
                "syntax_error", f"The `(` at character {opening.column} is never closed.", "Add the missing `)`."
            )
        if not self.take(")"):
            raise self.unexpected("an operator, `,` or `)`")

    def expect_end(self) -> None:
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end")

    def unexpected(self, wanted: str, hint: str | None = None) -> Refusal:
        token = self.next
        if token.kind == "end":
            return token.span.refusal("syntax_error", f"The formula ends where {wanted} should follow.", hint)
        if token.text == "=":
            hint = hint or "To compare two values, write `==`."
        elif token.text in ("&", "|"):
            hint = f"Write a single `{token.text}`."
        elif token.kind != "operator" or token.text == "(":
            hint = "Write `*` to multiply, and put a name that holds spaces in backquotes."
        found = token.span.text[token.span.start : token.span.end]
        detail = f"Unexpected `{found}` at character {token.span.column}, where {wanted} should follow."
        return token.span.refusal("syntax_error", detail, hint)
