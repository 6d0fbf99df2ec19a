"""When two names are the same: of terms, of coefficients, and of models that go by their formulas."""

import re
from collections.abc import Collection, Hashable, Iterable
from itertools import combinations, pairwise

from wilks_engine.formula.tokens import tokenise
from wilks_schemas.models import Model

_MOST_CROSSED = 4
_NO_TERM = {"", "1", "intercept", "none"}


def normalised(name: str) -> str:
    """A name without its spaces, quotes and case."""
    return re.sub(r"[\s`\"']", "", name).casefold()


def _syntactic(name: str) -> str:
    """A spelling that a column shares with `read.csv`'s name for it: `mass (g)` and `mass..g.`, `2019` and `X2019`."""
    name = re.sub(r"`([^`]*)`", lambda found: "x" * (not found[1][:1].isalpha()) + re.sub(r"\W", "", found[1]), name)
    return re.sub(r"(?<!\d)\.|\.(?!\d)|[(){}]", "", normalised(name))


def with_columns_named(model: Model, columns: Collection[str]) -> Model:
    """Puts each column back in the place of `read.csv`'s name for it: `mass (g)` for `mass..g.`."""
    respelt = {re.sub(r"^(?![^\W\d_]|\.(?!\d))", "X", name): name for name in columns if "`" not in name}
    respelt = {re.sub(r"[^\w.]", ".", name): column for name, column in respelt.items()}
    *tokens, end = tokenise(model.formula)
    text = end.span.text
    for kind, name, span in reversed(tokens):
        if kind == "name" and name in respelt and name not in columns:
            text = f"{text[: span.start]}`{respelt[name]}`{text[span.end :]}"
    return model.model_copy(update={"formula": text})


def split_terms(text: str) -> list[str]:
    """The terms of `y ~ a + poly(b, 2)`, or of `a, b`."""
    return _outer_split(text.rpartition("~")[2].strip().strip("{}"), "+,;\n", len(text))


def _outer_split(text: str, marks: str, most: int) -> list[str]:
    """Splits the text into at most `most` parts, at those of `marks` that stand outside brackets."""
    cuts, depth = list[int](), 0
    for at, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if letter in marks and not depth and len(cuts) + 1 < most:
            cuts.append(at)
    return [text[start + 1 : stop].strip() for start, stop in pairwise([-1, *cuts, len(text)])]


def term_set(terms: Iterable[str]) -> set[str]:
    """A formula's expanded terms, without the intercept. `b:a` is `a:b`; `a * b` and `(a + b)^2` are `a + b + a:b`."""
    found = set()
    for term in terms:
        factors, most = _outer_split(term, "*", _MOST_CROSSED), _MOST_CROSSED
        if power := re.fullmatch(r"\((.*)\) ?\^ ?(\d)", term.strip()):
            factors, most = _outer_split(power[1], "+", 2 * _MOST_CROSSED), int(power[2])
        for size in range(1, most + 1):
            found |= {_crossed(":".join(some)) for some in combinations(factors, size)}
    return found - _NO_TERM


def same_name(answer: str, right: str) -> bool:
    """Whether two names match.

    A model named by its formula may have its terms in any order, and may omit its response.
    """
    responses = [_syntactic(name.rpartition("~")[0]) for name in (answer, right)]
    if {"~", "+", ":"} & set(right) and (not all(responses) or responses[0] == responses[1]):
        return _unordered(answer) == _unordered(right)
    return normalised(right) in (normalised(answer), {"yes": "true", "no": "false"}.get(normalised(answer)))


def paired_names(wanted: Collection[str], given: Collection[str]) -> dict[str, str]:
    """For each wanted name, the given one that means it. An exact match comes first, since `k` and `K` can differ.

    A row that R numbered 1 is neither the intercept nor the model of it.
    """
    pairs: dict[str, str] = {}
    for form in (str, normalised, _crossed, _with_response, _unordered, _contrasted):
        taken = set(pairs.values())
        spare = {
            form(name): name for name in given if name not in taken and (form is str or not name.strip().isdigit())
        }
        for name in wanted:
            if (
                name not in pairs
                and form(name) in spare
                and (form is not _unordered or same_name(spare[form(name)], name))
            ):
                pairs[name] = spare.pop(form(name))
    return pairs


def _crossed(name: str) -> str:
    """A coefficient's name with its factors in any order: `x:soil+N` is `soil+N:x`. Here `+` is part of a level."""
    return ":".join(sorted(_syntactic(name).split(":")))


def _contrasted(name: str) -> str:
    """A contrast's name by its levels alone. emmeans writes `dbh5 - dbh10`, and in a data frame has no bar."""
    return _syntactic(re.sub(r"(?<![\w.])[A-Za-z_.]+(?=-?\d[\d.]*(?![\w.]))|\|", "", name)) if " - " in name else name


def _with_response(name: str) -> Hashable:
    return _syntactic(name.rpartition("~")[0]), _unordered(name)


def _unordered(name: str) -> Hashable:
    """The terms of each model that a name holds, with any mark that tells like formulas apart, as in `y ~ x (2)`."""
    parts = (re.fullmatch(r"(.*?)( \(\w+\))?", part.strip(), re.DOTALL) for part in name.split(" vs "))
    return tuple((frozenset(term_set(split_terms(part[1]))), part[2]) for part in parts if part)
