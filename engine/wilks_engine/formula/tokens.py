"""Cuts the text of a formula into tokens."""

import re
import unicodedata
from typing import NamedTuple

from wilks_engine.formula.tree import Span
from wilks_schemas import limits
from wilks_schemas.problems import Refusal


class Token(NamedTuple):
    """A number, a name, a quoted text or an operator, with its place in the formula."""

    kind: str
    """number, name, backquoted, text, operator or end."""
    text: str
    span: Span


_TOKEN = re.compile(
    r"""(?P<space>\s+|\#[^\n]*)
      | (?P<package>[A-Za-z][\w.]*::(?=[^\W\d_][\w.]*\s*\())
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
      | (?P<name>(?:[^\W\d_]|\.)[\w.]*)
      | `(?P<backquoted>[^`]+)`
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<operator>\*\*|<=|>=|==|!=|\|\||%%|%/%|%in%|[-+*/^:~<>!&|(),=;])""",
    re.VERBOSE,
)
_HINTS = {
    "$": "Write the column's name alone: `dbh`, not `fir$dbh`.",
    "[": "To use some rows only, give the request a `subset`. To vary `a` by group, add the line `a ~ group`.",
    "{": "Write each statement on a line of its own, with no braces.",
    "←": "Type `<-` instead.",
    "≤": "Type `<=` instead.",
    "≥": "Type `>=` instead.",
    "∼": "Type `~` instead.",
    "`": "Close the name with a second backquote.",
    '"': "Close the text with a second quotation mark.",
    "'": "Close the text with a second quotation mark.",
    "−": "That is a typeset minus sign. Type `-` instead.",
    "–": "That is a dash. Type `-` instead.",
    "×": "Type `*` to multiply.",
    "“": "Type a straight quotation mark instead.",
    "‘": "Type a straight quotation mark instead.",
}


def tokenise(text: str) -> list[Token]:
    """The tokens of a formula, and then `end`. Spaces, comments and `MASS::` are dropped, and `**` is read as `^`."""
    if len(text) > limits.FORMULA_CHARACTERS:
        detail = f"The formula has {len(text):,} characters; the limit is {limits.FORMULA_CHARACTERS:,}."
        raise Refusal("limit_exceeded", detail, "In a GLM formula, `.` stands for all other columns.")
    text = unicodedata.normalize("NFC", text)
    tokens = []
    at = 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None or match.lastgroup is None:
            hint = _HINTS.get(text[at], "If it is part of a column's name, put the name in backquotes.")
            span = Span(text, at, at + 1)
            raise span.refusal("syntax_error", f"Unexpected `{text[at]}` at character {span.column}.", hint)
        if match.lastgroup not in ("space", "package"):
            word = match[match.lastgroup]
            if match.lastgroup == "text":
                word = re.sub(r"\\(.)", r"\1", word[1:-1])
            elif match.lastgroup == "operator" and word == "**":
                word = "^"
            tokens.append(Token(match.lastgroup, word, Span(text, at, match.end())))
        at = match.end()
    return [*tokens, Token("end", "", Span(text, at, at))]
