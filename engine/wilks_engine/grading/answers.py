"""Reads answers as students write them, by hand or with R's jsonlite. This needs no key, so it gives none away."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from pydantic import ValidationError

from wilks_engine.likelihood.specification import read_model
from wilks_engine.phrases import suggestion
from wilks_schemas import limits
from wilks_schemas.assignments import AskedQuestion
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal, within

_MOST_CROSSED = 4
_NO_TERM = {"", "1", "(intercept)", "none", "{}"}


def read_answers(questions: Sequence[AskedQuestion], answers: dict[str, Any]) -> dict[str, Any]:
    """Each answer that is not blank, in the form of its kind."""
    asked, read = {question.name: question for question in questions}, {}
    for name, value in answers.items():
        with within(f"answers.{name[:200]}"):
            if name not in asked:
                hint, choices = suggestion(name[:200], asked)
                raise Refusal("invalid_request", f"There is no question `{name[:200]}`.", hint, choices=choices)
            if value is not None and value != "":
                read[name] = _read(asked[name], value)
    return read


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


def _read(question: AskedQuestion, value: Any) -> Any:
    match question.kind:
        case "number":
            return {"": {"value": _number(value)}}
        case "interval":
            return {"": _interval(_unboxed(value))}
        case "table":
            return _table(value, question.columns or [])
        case "model":
            return _model(_unboxed(value))
        case "name":
            if not isinstance(name := _unboxed(value), str | int):
                raise _unreadable(value, "one name", 'Write it as text, such as "full".')
            return str(name)
    if isinstance(value, str | list) and len(str(value)) > limits.FORMULA_CHARACTERS:
        raise _unreadable(value, "short enough", f"Keep it to {limits.FORMULA_CHARACTERS:,} characters.")
    terms = split_terms(value) if isinstance(value, str) else value
    if not (isinstance(terms, list) and len(terms) <= limits.ANSWER_CELLS and all(isinstance(t, str) for t in terms)):
        raise _unreadable(value, "a set of terms", 'Write ["a", "b"] or "a + b", and "none" for no terms.')
    return term_set(terms)


def _unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _number(value: Any) -> float:
    value = _unboxed(value)
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if math.isnan(number) or isinstance(value, bool):
        raise _unreadable(value, "a number", "Write digits with a decimal point and no commas, such as -1136.02.")
    return number


def _interval(value: Any) -> dict[str, float]:
    ends = re.split(r"\s*[,;]\s*|\s+to\s+|\s+", value.strip("[]() ")) if isinstance(value, str) else value
    if isinstance(ends, dict) and ends.keys() == {"lower", "upper"}:
        ends = [ends["lower"], ends["upper"]]
    if not (isinstance(ends, list) and len(ends) == 2):
        raise _unreadable(value, "an interval", 'Write [lower, upper], with "Inf" for a limit that does not exist.')
    numbers = [
        side * math.inf if end in (None, "NA") else _number(end) for end, side in zip(ends, (-1, 1), strict=True)
    ]
    return {"lower": min(numbers), "upper": max(numbers)}


def _table(value: Any, columns: list[str]) -> dict[str, dict[str, float]]:
    hint = f'Write a row for each name, as in [{{"name": "a", {", ".join(f"{json.dumps(c)}: 1.5" for c in columns)}}}].'
    rows = value
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        rows = {str(row.get("name", row.get("_row", number))): row for number, row in enumerate(value, 1)}
    elif isinstance(value, list):
        rows = {str(number): row for number, row in enumerate(value, 1)}
    if not isinstance(rows, dict) or len(rows) > limits.ANSWER_CELLS:
        raise _unreadable(value, "a table", hint)
    table = {}
    for name, row in rows.items():
        cells = row if isinstance(row, list) else [row]
        if isinstance(row, dict):
            by_column = {plain(column): cell for column, cell in row.items()}
            if by_column.keys().isdisjoint(map(plain, columns)):
                raise _unreadable(row, "a row of this table", hint)
            cells = [by_column.get(plain(column)) for column in columns]
        if len(cells) != len(columns):
            raise _unreadable(row, "a row of this table", hint)
        table[name] = {c: _number(cell) for c, cell in zip(columns, cells, strict=True) if cell not in (None, "", "NA")}
    return table


def _model(value: Any) -> Model:
    try:
        model = Model.model_validate({"formula": value} if isinstance(value, str) else value)
    except ValidationError:
        raise _unreadable(value, "a model", 'Write a formula, or {"formula": …, "family": …}.') from None
    read_model(model)
    return model


def _unreadable(value: Any, wanted: str, hint: str) -> Refusal:
    shown = value if isinstance(value, str) else json.dumps(value)
    return Refusal("invalid_request", f"The answer `{shown[:60]}` is not {wanted}.", hint, value=shown)
