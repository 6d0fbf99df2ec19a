"""What a report holds, in whichever format."""

import json
import platform
import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

from wilks_engine.model.specification import read_models
from wilks_engine.model.text.printing import lines_of
from wilks_schemas.base import Notice
from wilks_service.reports.context import ReportContext
from wilks_service.reports.text.layouts import LAYOUTS, sections, sentences
from wilks_service.reports.text.sections import Section, printable

_LONGEST_FIELD = 20_000
_CODE = re.compile(r"`((?:`[\w%][^`]*`|[^`])+)`")
"""A formula in backquotes may hold a name in its own."""


@dataclass(frozen=True)
class Contents:
    title: str
    sentences: list[str]
    warnings: list[Notice]
    sections: list[Section]
    inputs: list[Section]
    """The models and the data."""
    repeating: str
    request: str


def contents_of(context: ReportContext) -> Contents:
    request = context.request.model_dump(mode="json", exclude_unset=True)
    repeating = (
        f"Post this request to `/v1/{context.analysis}`, or give it to `wilks run --analysis {context.analysis}`."
    )
    if (seed := getattr(context.result, "seed", None)) is not None:
        request["seed"] = seed
        repeating += f" The seed is {seed}."
    for field in context.request.datasets():
        if len(json.dumps(request[field])) > _LONGEST_FIELD:
            request[field] = "…"
            repeating += f" Its `{field}` is too long to print."
    return Contents(
        LAYOUTS[context.analysis].title,
        sentences(context.result),
        context.result.warnings,
        sections(context.result, detailed=True),
        [part for part in (_models(context.request), _data(context)) if part.rows],
        f"{repeating} This report is from {_versions()}.",
        _compact(request),
    )


def spans(sentence: str) -> list[tuple[str, bool]]:
    """The pieces of a message, each with whether it was in backquotes."""
    return [(piece, at % 2 == 1) for at, piece in enumerate(_CODE.split(printable(sentence)))]


def _models(request: Any) -> Section:
    rows, specs = [], read_models(request.located_models())
    for field, model in (request.entries() if hasattr(request, "entries") else request.located_models()).items():
        text = "; ".join(lines_of(model, priors=request.uses_priors)) if field in specs else "A Stan program"
        name = specs[field].name if field in specs else model.name
        repeats = (text, text.partition("; ")[0], getattr(model, "formula", ""))
        family = specs[field].statement.distribution.name if field in specs else ""
        rows.append([name if name and name not in repeats else "", text, family])
    return _with_used_columns("Models", ["name", "model", "distribution"], rows)


def _data(context: ReportContext) -> Section:
    if (data := context.request.datasets().get("data")) is None:
        return _with_used_columns("Data", [], [])
    if isinstance(data, str):
        source = context.name_of(data)
    else:
        source = f"The example {data.example}" if data.example else "Given in the request"
    n = getattr(context.result, "n", None)
    row = [source, context.request.subset or "", "" if n is None else f"{n:,}"]
    return _with_used_columns("Data", ["source", "subset", "n"], [row])


def _with_used_columns(title: str, columns: list[str], rows: list[list[str]]) -> Section:
    used = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    return Section(title, [columns[at] for at in used], [[row[at] for at in used] for row in rows], [True] * len(used))


def _compact(request: dict[str, Any]) -> str:
    """JSON with a line for each field and each model."""

    def line(value: object) -> str:
        text = json.dumps(value, ensure_ascii=False)
        return text if text.isprintable() else json.dumps(value)

    def field(name: str, value: Any) -> str:
        listed = name == "models" and value
        return f'  "{name}": ' + ("[\n    " + ",\n    ".join(map(line, value)) + "\n  ]" if listed else line(value))

    return "{\n" + ",\n".join(field(name, value) for name, value in request.items()) + "\n}"


@cache
def _versions() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "Numba", "CmdStanPy"))
    return f"Wilks {version('wilks')}, with Python {platform.python_version()}, {libraries}"
