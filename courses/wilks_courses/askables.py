"""Lists what a question could ask about a result, each with its path, so that an instructor need write none."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from wilks_courses.fields import FIELDS
from wilks_courses.paths import Entry, follow, name_of
from wilks_engine.model.text.printing import lines_of
from wilks_engine.phrases import listed
from wilks_schemas import limits
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.assignments import Kind
from wilks_schemas.authoring import Askable, AskableRow, Askables, AskableTable
from wilks_schemas.models import Request
from wilks_schemas.problems import Refusal

_TITLES = {"table": "Models", "extent": "Limits", "averaged": "Averaged coefficients", "inclusion": "Terms"}
_TITLES |= {"conditional": "Coefficients averaged where present", "points": "Tested points"}
_MOST_DETAILED = 12
_MOST_CHOICES = 200


def askables(analysis: str, request: Request, result: dict[str, Any]) -> Askables:
    overall = _row("", "The whole result", "", result)
    tables = [AskableTable(title="Overall figures", answer=None, columns={}, rows=[overall], row_names=[])]
    tables += [_table(_TITLES.get(field, field.replace("_", " ").capitalize()), field, result) for field in result]
    for model in _named_rows(result.get("table"))[:_MOST_DETAILED]:
        if "coefficients" in model and (path := _path_to("table", model, result)):
            tables.append(_table(f"Coefficients of {model['name']}", f"{path}.coefficients", result))
    filled = [table for table in tables if any(row.numbers for row in table.rows)]
    return Askables(tables=filled, others=list(_others(analysis, request, result)))


def _named_rows(value: Any) -> list[dict[str, Any]]:
    return value[: limits.ANSWER_CELLS] if isinstance(value, list) and all(map(name_of, value)) else []


def _at(result: dict[str, Any], path: str) -> Any:
    with suppress(Refusal):
        if isinstance(found := follow(result, path), Entry):
            return found.value
    return None


def _path_to(table: str, row: dict[str, Any], result: dict[str, Any]) -> str | None:
    """A row goes by its name, since its place may differ on a student's own data. A path cannot hold every name."""
    path = f"{table}[{row['name']}]"
    return path if not set("[]*\"'") & set(row["name"]) or _at(result, path) is row else None


def _table(title: str, path: str, result: dict[str, Any]) -> AskableTable:
    given = _named_rows(_at(result, path))
    rows = [_row(row["name"], row["name"], at, row) for row in given if (at := _path_to(path, row, result))]
    names = [row["name"] for row in given if _figures(row) and len(row["name"]) <= 200]
    if path == "table" and given and given[0]["name"] == result.get("best"):
        rows.insert(0, _row("", "The best model, whichever it is", "table[0]", given[0]))
    present = {field for row in given for field in _figures(row)}
    return AskableTable(
        title=title,
        answer=path,
        columns={field: label for field, label in FIELDS.items() if field in present},
        rows=[row for row in rows if row.numbers],
        row_names=sorted(names) if path in ("table", "importance", "inclusion") else names,
    )


def _figures(row: dict[str, Any]) -> dict[str, float]:
    return {field: row[field] for field in FIELDS if type(row.get(field)) in (int, float)}


def _row(name: str, label: str, path: str, row: dict[str, Any]) -> AskableRow:
    figures, numbers = _figures(row), []
    for field, value in figures.items():
        answer = f"{path}.{field}" if path else field
        numbers.append(Askable(label=FIELDS[field], answer=answer, kind="number", value=f"{value:.6g}"))
        if field == "loglik":
            numbers.append(
                Askable(label="Negative log-likelihood", answer=f"-{answer}", kind="number", value=f"{-value:.6g}")
            )
    prefix, interval = "" if "lower" in row else "wald_", None
    ends = [prefix + end for end in ("lower", "upper")]
    if path and all(end in figures or row.get(f"{end}_status") == "unbounded" for end in ends):
        shown = " to ".join(f"{figures[end]:.6g}" if end in figures else "no limit" for end in ends)
        interval = Askable(label="Wald interval" if prefix else "Interval", answer=path, kind="interval", value=shown)
    return AskableRow(name=name, label=label, numbers=numbers, interval=interval)


def _others(analysis: str, request: Request, result: dict[str, Any]) -> Iterator[Askable]:
    def offer(label: str, answer: str, kind: Kind, value: str, among: list[str] | None = None) -> Askable:
        is_short = among and 1 < len(among) <= _MOST_CHOICES and max(map(len, among)) <= 200
        return Askable(
            label=label, answer=answer, kind=kind, value=value or "none", choices=among if is_short else None
        )

    models, ranked = request.located_models(), _named_rows(result.get("table"))
    if ranked and "terms" in ranked[0]:
        terms = [row["name"] for row in result.get("importance") or result.get("inclusion") or ()]
        yield offer(
            "The terms of the best model", "table[0].terms", "terms", " + ".join(ranked[0]["terms"]), sorted(terms)
        )
    elif best := result.get("best"):
        yield offer("Which model is best", "best", "name", best, sorted(row["name"] for row in ranked))
        if len(models) == len(ranked):
            yield offer("The best model, written out", "best", "model", best)
    elif len(models) == 1 and "model" in models and not ANALYSES[analysis].selects and request.datasets().get("data"):
        yield offer("The model itself", "model", "model", "; ".join(lines_of(models["model"])))
    coefficients = [row for row in _named_rows(result.get("coefficients")) if row["name"] != "(Intercept)"]
    for field, choice in (("at_min", "lambda.min"), ("at_1se", "lambda.1se")):
        if coefficients and field in coefficients[0]:
            kept, every = [row["name"] for row in coefficients if row[field]], [row["name"] for row in coefficients]
            yield offer(f"The terms kept at {choice}", f"coefficients[*].{field}", "terms", " + ".join(kept), every)
    if order := result.get("entry_order"):
        yield offer("The first term to enter", "entry_order[0]", "name", order[0], sorted(order))
    if sets := result.get("adjustment_sets"):
        shown = listed(" + ".join(own) or "none" for own in sets)
        yield offer("A set to adjust for", "adjustment_sets", "terms", shown)
    if isinstance(passed := result.get("passed"), bool):
        yield offer("Whether the model passes its checks", "passed", "name", "yes" if passed else "no")
