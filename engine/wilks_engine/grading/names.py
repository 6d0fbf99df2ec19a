"""When two names are the same: of terms, of coefficients, and of models that go by their formulas."""

import re
from collections.abc import Collection, Hashable, Iterable
from itertools import combinations

_MOST_CROSSED = 4
_NO_TERM = {"", "1", "(intercept)", "none", "{}"}


def plain(name: str) -> str:
    """A name without its spaces, quotes and case."""
    return re.sub(r"[\s`\"']", "", name).casefold()


def split_terms(text: str) -> list[str]:
    """The terms of `y ~ a + poly(b, 2)`, or of `a, b`."""
    terms, depth = [""], 0
    for letter in text.rpartition("~")[2].strip().strip("{}"):
        depth += (letter == "(") - (letter == ")")
        if letter in "+,;\n" and not depth:
            terms.append("")
        else:
            terms[-1] += letter
    return [term.strip() for term in terms]


def term_set(terms: Iterable[str]) -> set[str]:
    """`b:a` is `a:b`, `a * b` is `a + b + a:b`, and the intercept is no term."""
    found = set()
    for term in map(plain, terms):
        factors = re.split(r"\*(?![^(]*\))", term, maxsplit=_MOST_CROSSED - 1)
        for size in range(1, len(factors) + 1):
            found |= {":".join(sorted(":".join(some).split(":"))) for some in combinations(factors, size)}
    return found - _NO_TERM


def same_name(answer: str, right: str) -> bool:
    """A model that is named by its formula may have its terms in any order, and may go without its response."""
    responses = [plain(name.rpartition("~")[0]) for name in (answer, right)]
    if {"~", "+", ":"} & set(right) and (not all(responses) or responses[0] == responses[1]):
        return _unordered(answer) == _unordered(right)
    return plain(right) in (plain(answer), {"yes": "true", "no": "false"}.get(plain(answer)))


def paired_names(wanted: Collection[str], given: Collection[str]) -> dict[str, str]:
    """For each wanted name, the given one that means it. An exact match comes first, since `k` and `K` can differ."""
    pairs: dict[str, str] = {}
    for form in (str, plain, _crossed, _with_response, _unordered):
        taken = set(pairs.values())
        spare = {form(name): name for name in given if name not in taken}
        for name in wanted:
            if (
                name not in pairs
                and form(name) in spare
                and (form is not _unordered or same_name(spare[form(name)], name))
            ):
                pairs[name] = spare.pop(form(name))
    return pairs


def _crossed(name: str) -> Hashable:
    """`x:soil+N` is `soil+N:x`. The plus is part of a level, and parts no terms."""
    return tuple(sorted(plain(name).split(":")))


def _with_response(name: str) -> Hashable:
    return plain(name.rpartition("~")[0]), _unordered(name)


def _unordered(name: str) -> Hashable:
    """The terms of each model that a name holds, with any mark that tells like formulas apart, as in `y ~ x (2)`."""
    parts = (re.fullmatch(r"(.*?)( \(\w+\))?", part.strip(), re.DOTALL) for part in name.split(" vs "))
    return tuple((frozenset(term_set(split_terms(part[1]))), part[2]) for part in parts if part)
