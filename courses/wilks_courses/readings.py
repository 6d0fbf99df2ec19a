"""Shows a student how their answers are read, so that none is misread at the cost of an attempt.

It uses only what they typed and what they are shown of each question.
"""

import math
from collections.abc import Collection
from typing import Any

from wilks_courses.answers import each_answer
from wilks_courses.fields import label_of
from wilks_courses.names import paired_names, same_name, with_columns_named
from wilks_courses.questions import AnswerKey
from wilks_courses.targets import Below
from wilks_engine.model.preview import previews
from wilks_engine.phrases import listed
from wilks_schemas.assignments import AskedQuestion
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import AnswerReading


def readings(key: AnswerKey, answers: dict[str, Any], columns: Collection[str]) -> dict[str, AnswerReading]:
    asked = {question.name: (question, own.any_names) for question, own in zip(key.questions, key.keys, strict=True)}
    return {
        name: _reading(*asked[name], found, columns) for name, found in each_answer(key.questions, key.keys, answers)
    }


def _reading(question: AskedQuestion, any_names: bool, found: Any, columns: Collection[str]) -> AnswerReading:
    if isinstance(found, Refusal):
        return AnswerReading(problem=found.problem)
    match question.kind:
        case "number":
            text = _written(found[""]["value"])
        case "interval":
            text = f"the interval from {_written(found['']['lower'])} to {_written(found['']['upper'])}"
        case "name":
            if question.choices and not any(same_name(found, choice) for choice in question.choices):
                return AnswerReading(text=f"`{found}`, which is not one of the choices", doubtful=True)
            text = f"`{found}`"
        case "terms":
            text = listed(sorted(f"`{term}`" for term in found), len(found)) or "no terms"
        case "model":
            return _model(found, columns)
        case "table":
            return _table(question, any_names, found)
    return AnswerReading(text=text)


def _model(model: Model, columns: Collection[str]) -> AnswerReading:
    [preview] = previews([with_columns_named(model, columns)], columns)
    if fault := preview.problem:
        text = f"a model that cannot be fitted. {fault.detail} {fault.hint or ''}".strip()
        return AnswerReading(text=text, doubtful=True)
    parameters = listed((f"`{name}`" for name in preview.parameters), len(preview.parameters))
    named = f" with the parameters {parameters}" if parameters else ""
    return AnswerReading(text=f"a `{preview.distribution}` model{named}")


def _table(question: AskedQuestion, any_names: bool, rows: dict[str, dict[str, float]]) -> AnswerReading:
    columns, wanted = question.columns or [], question.rows or []
    filled = {name: cells for name, cells in rows.items() if cells}
    table = [[name, *(_written(cells[c]) if c in cells else "" for c in columns)] for name, cells in filled.items()]
    # Rows that may go by any name are paired by their values, which must not be given away.
    named = paired_names(wanted, filled)
    lacking = [] if any_names and len(filled) >= len(wanted) else [name for name in wanted if name not in named]
    text = f"a table with nothing for {listed(f'`{name}`' for name in lacking)}" if lacking else "a table"
    return AnswerReading(text=text, table=[["", *map(label_of, columns)], *table], doubtful=bool(lacking))


def _written(number: float) -> str:
    if math.isinf(number):
        return "no limit"
    return f"{'less than ' * isinstance(number, Below)}{number:.15g}"
