"""Reads answers as students write them: by hand, with R's jsonlite, or pasted from R's console.

What cannot be read is refused, which costs no attempt. Nothing here looks at a key's values, so none is given away.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from wilks_courses import printed
from wilks_courses.names import normalised, paired_names, split_terms, term_set
from wilks_courses.printed import Cells
from wilks_courses.printed_means import means_rows
from wilks_courses.targets import Below, QuestionKey
from wilks_engine.model.specification import read_model
from wilks_engine.phrases import quoted, suggestion
from wilks_schemas import limits
from wilks_schemas.assignments import AskedQuestion
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal, within

_LOOSEST_P, _LOOSEST_WEIGHT = 1e-15, 0.01
"""The bounds below which R, or Wilks, prints no figure. An answer such as `< 0.05` says too little."""
_ENDS = ("lower", "upper")


def read_answers(
    questions: Sequence[AskedQuestion], keys: Sequence[QuestionKey], answers: dict[str, Any]
) -> dict[str, Any]:
    """Parses each answer that is not blank into the form of its question's kind: a number, an interval, a table and so
    on.
    """
    names, read = [question.name for question in questions], {}
    for name in (name[:200] for name in answers if name not in names):
        hint, choices = suggestion(name, names)
        raise Refusal(
            "invalid_request", f"There is no question `{name}`.", hint, field=f"answers.{name}", choices=choices
        )
    for name, found in each_answer(questions, keys, answers):
        if isinstance(found, Refusal):
            raise found
        read[name] = found
    return read


def each_answer(
    questions: Sequence[AskedQuestion], keys: Sequence[QuestionKey], answers: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    """Each answered question's name, with its parsed answer or else the refusal of it."""
    # How a pasted table is read would tell which row is asked about, and that may be the answer to another question.
    # So would guarding only the right name, and so every name that could be right is guarded.
    asks_name = any(question.kind == "name" for question in questions)
    choices = {choice for question in questions if question.kind == "name" for choice in question.choices or ()}
    for question, key in zip(questions, keys, strict=True):
        if not is_blank(value := answers.get(question.name)):
            could_answer = (asks_name and key.any_names) or key.row in choices
            is_secret = could_answer and normalised(key.row or "") not in normalised(question.prompt or "")
            try:
                with within(f"answers.{question.name}"):
                    found = _read(key.model_copy(update={"row": None}) if is_secret else key, _joined(value))
            except Refusal as refusal:
                found = refusal
            yield question.name, found


def is_blank(answer: Any) -> bool:
    return answer is None or (isinstance(answer, str) and not answer.strip())


def _joined(value: Any) -> Any:
    """R's `capture.output` gives a list of lines. A list of short texts is something else, such as two limits."""
    lines = isinstance(value, list) and len(value) > 1 and all(isinstance(line, str) for line in value)
    if lines and any(re.search(r"^ +\S|\S  +\S|^\[1\] ", line) for line in value):
        return "\n".join(value)
    return value


def _read(key: QuestionKey, value: Any) -> Any:
    if isinstance(value, str) and len(value) > limits.ANSWER_CHARACTERS:
        raise _unreadable(value, "short enough", f"Keep it to {limits.ANSWER_CHARACTERS:,} characters.")
    if isinstance(text := _unboxed(value), str) and re.search(r"^(?:## |#> )?Error(?: in |:)", text, re.MULTILINE):
        raise _unreadable(value, "an answer, but one of R's errors", "Mend the call, and run it again.")
    match key.kind:
        case "number":
            return {"": {"value": _single_number(_unboxed(value), key)}}
        case "interval":
            return {"": _interval(_unboxed(value), key)}
        case "table":
            return _table(value, key)
        case "model":
            return _model(_unboxed(value))
        case "name":
            if not isinstance(name := _unboxed(value), str | int):
                raise _unreadable(value, "one name", 'Write it as text, such as "full".')
            return printed.plain_text(str(name))
    return _terms(value)


def _terms(value: Any) -> set[str]:
    if isinstance(value, str | list) and len(str(value)) > limits.FORMULA_CHARACTERS:
        raise _unreadable(value, "short enough", f"Keep it to {limits.FORMULA_CHARACTERS:,} characters.")
    terms = value
    if isinstance(only := _unboxed(value), str):
        text = "\n".join(printed.lines_of(only)).strip()
        if text.count("{") > 1:
            raise _unreadable(value, "one set", "Give just one of the sets.")
        terms = (
            re.findall(r'"([^"]*)"', text) if text.startswith('"') else split_terms(text.removeprefix("character(0)"))
        )
    if not (isinstance(terms, list) and len(terms) <= limits.ANSWER_CELLS and all(isinstance(t, str) for t in terms)):
        raise _unreadable(value, "a set of terms", 'Write ["a", "b"] or "a + b", and "none" for no terms.')
    return term_set(terms)


def _unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _number(value: Any, column: str | None, key: QuestionKey) -> float:
    """One number, with any marks that R prints around it."""
    value, number = _unboxed(value), None
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, str):
            number = printed.number_in(" ".join(printed.lines_of(value)))
        elif not isinstance(value, bool):
            number = value if isinstance(value, Below) else float(value)
    if number is None or math.isnan(number):
        raise _unreadable(value, "a number", "Write digits with a decimal point and no commas, such as -1136.02.")
    loosest = _LOOSEST_WEIGHT if "weight" in (column or "") else key.loosest_p or _LOOSEST_P
    if isinstance(number, Below) and not 0 < number <= loosest:
        raise _unreadable(f"< {number:g}", "a number", "Give the figure itself.")
    return number


def _single_number(value: Any, key: QuestionKey) -> float:
    if isinstance(value, str):
        lines, column = printed.lines_of(value), key.field or ""
        if key.row in ("theta", "sigma") and column == "estimate" and (own := printed.labelled_number(lines, key.row)):
            value = own
        elif (cells := _asked_row(value, [column], key)) is not None:
            value = cells[column]
        elif (labelled := printed.labelled_number(lines, column)) is not None:
            value = labelled
        elif named := printed.named_numbers(lines):
            value = named[_chosen(value, list(named), key.row, any_name=True)]
        elif found := re.fullmatch(r"[^\d:=<\n]+[:=](.*)|p-value (<.*)", "\n".join(lines).strip()):
            value = found[1] or found[2]
    return _number(value, key.field, key)


def _asked_row(text: str, columns: Sequence[str], key: QuestionKey) -> Cells | None:
    """The row that the question is about, if the text holds a table with these columns."""
    rows = {name: cells for name, cells in _printed_table(text, columns).items() if len(cells) == len(columns)}
    return rows[_chosen(text, list(rows), key.row, any_name=key.any_names)] if rows else None


def _chosen(text: str, names: list[str], wanted: str | None, *, any_name: bool) -> str:
    if wanted is not None and (pairs := paired_names([wanted], names)):
        return pairs[wanted]
    if len(names) == 1 and (any_name or wanted is None or not names[0]):
        return names[0]
    raise _unreadable(text, "clear about which row is meant", "Give only the figures that are asked for.")


def _interval(value: Any, key: QuestionKey) -> dict[str, float]:
    ends = value
    if isinstance(value, str) and (cells := _asked_row(value, _ENDS, key)):
        ends = [cells[end] for end in _ENDS]
    elif isinstance(value, str):
        ends = re.split(r"\s*[,;]\s*|\s+to\s+|\s+", " ".join(printed.lines_of(value)).strip("[]() "))
    elif isinstance(value, dict) and len(places := printed.places_among(list(value), _ENDS)) == 2:
        ends = [list(value.values())[places[end]] for end in _ENDS]
    if not (isinstance(ends, list) and len(ends) == 2):
        raise _unreadable(value, "an interval", 'Write [lower, upper], with "Inf" for a limit that does not exist.')
    numbers = [
        side * math.inf if end in (None, "NA") else _number(end, None, key)
        for end, side in zip(ends, (-1, 1), strict=True)
    ]
    return {"lower": min(numbers), "upper": max(numbers)}


def _table(value: Any, key: QuestionKey) -> dict[str, dict[str, float]]:
    columns = key.columns or []
    row = ", ".join(f"{json.dumps(column)}: 1.5" for column in columns)
    hint = f'Paste R\'s table with its header, or write a row for each name, as in [{{"name": "a", {row}}}].'
    rows = value
    if isinstance(_unboxed(value), str):
        rows = _text_table(_unboxed(value), columns, hint)
    elif isinstance(value, list) and all(isinstance(row, dict) for row in value):
        rows = {_row_name(row) or str(number): row for number, row in enumerate(value, 1)}
    elif isinstance(value, list):
        rows = {str(number): row for number, row in enumerate(value, 1)}
    if not isinstance(rows, dict) or len(rows) > limits.ANSWER_CELLS:
        raise _unreadable(value, "a table", hint)
    if rows and all(map(str.isdigit, rows)) and not (key.any_names or all(map(str.isdigit, key.cells))):
        raise _unreadable(value, "a table with names for its rows", hint)
    table = {}
    for name, given in rows.items():
        cells = _cells(given, columns) if isinstance(given, dict) else given if isinstance(given, list) else [given]
        if len(cells) != len(columns):
            raise _unreadable(given, "a row of this table", hint)
        filled = [(column, cell) for column, cell in zip(columns, cells, strict=True) if cell not in (None, "", "NA")]
        table[name] = {column: _number(cell, column, key) for column, cell in filled}
    return table


def _row_name(row: dict[str, Any]) -> str | None:
    return next((str(cell) for header, cell in row.items() if normalised(header) in printed.NAME_HEADERS), None)


def _cells(row: dict[str, Any], columns: list[str]) -> list[Any]:
    """A row's numbers by column.

    A missing column is blank, unless the row has an unknown one that may be its misspelling.
    """
    headers = [header for header in row if normalised(header) not in printed.NAME_HEADERS]
    places = printed.places_among(headers, columns)
    unknown = [header for at, header in enumerate(headers) if at not in places.values()]
    if unknown and (lacking := [column for column in columns if column not in places]):
        detail = f"The table has no column `{unknown[0][:60]}`, and needs {quoted(lacking)}."
        raise Refusal("invalid_request", detail, suggestion(unknown[0][:60], lacking)[0], choices=lacking)
    return [row[headers[places[column]]] if column in places else None for column in columns]


def _printed_table(text: str, columns: Sequence[str]) -> dict[str, Cells]:
    rows: dict[str, Cells] = {}
    lines = printed.lines_of(text)
    found = list(means_rows(lines, columns)) or list(printed.table_rows(lines, columns))
    lacking = [column for column in columns if not any(column in cells for _, cells in found)]
    for name, cells in (*found, *printed.listed_rows(lines, lacking)):
        if cells.keys() & rows.setdefault(name, {}).keys():
            raise _unreadable(text, "one table", "Give only the table that is asked for, with a name for each row.")
        rows[name] |= cells
    return rows


def _text_table(text: str, columns: list[str], hint: str) -> dict[str, Any]:
    lines = printed.lines_of(text)
    if rows := _printed_table(text, columns):
        if lacking := [column for column in columns if not any(column in cells for cells in rows.values())]:
            raise _unreadable(text, f"a table with {quoted(lacking)}", hint)
        return rows
    if len(columns) == 1 and (named := printed.named_numbers(lines) or ("[1]" in text and printed.numbered(lines))):
        return named
    typed = [printed.typed_row(line, len(columns)) for line in lines if line]
    if not typed or None in typed:
        raise _unreadable(text, f"a table with {quoted(columns)}", hint)
    return {name or str(number): cells for number, (name, cells) in enumerate(filter(None, typed), 1)}


def _without_prompts(text: str) -> str:
    """R's own call as its console shows it: after `>`, with `+` before each further line."""
    if typed := re.search(r"^> *([^\n]*\w\([^\n]*~[^\n]*(?:\n\+[^\n]*)*)\s*\Z", text, re.MULTILINE):
        return typed[1].replace("\n+", "\n")
    return text.strip().removeprefix("Call:")


def _model(value: Any) -> Model:
    try:
        model = Model.model_validate({"formula": value} if isinstance(value, str) else value)
        model = model.model_copy(update={"formula": printed.plain_text(_without_prompts(model.formula))})
    except ValidationError:
        raise _unreadable(value, "a model", 'Write a formula, or {"formula": …, "family": …}.') from None
    read_model(model)
    return model


def _unreadable(value: Any, wanted: str, hint: str) -> Refusal:
    shown = value if isinstance(value, str) else json.dumps(value)
    return Refusal(
        "invalid_request", f"The answer `{' '.join(shown.split())[:60]}` is not {wanted}.", hint, value=shown
    )
