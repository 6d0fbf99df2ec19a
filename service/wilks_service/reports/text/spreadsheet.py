"""One of a result's tables as CSV, with the columns and the digits of its JSON."""

from typing import Any, get_args, get_origin

from pydantic import BaseModel

from wilks_engine.phrases import suggestion
from wilks_readers.spreadsheets import csv_text
from wilks_schemas.base import Result
from wilks_schemas.problems import Refusal
from wilks_service.reports.text.layouts import layout_of, sections


def result_csv(result: Result, table: str | None = None) -> str:
    """`table` is as for `result_rows`, or the number of one of the report's, from 1."""
    parts = sections(result, detailed=True) if table and table.isdigit() else []
    numbered = {str(at): part for at, part in enumerate(parts, 1)}
    columns, rows = (
        (part.columns, part.values or part.rows) if (part := numbered.get(table or "")) else result_rows(result, table)
    )
    return csv_text([columns, *([_as_in_r(cell) for cell in row] for row in rows)])


def result_rows(result: Result, table: str | None = None) -> tuple[list[str], list[list[object]]]:
    """The columns and rows of any field that lists rows. `summary` is one row of the result's own numbers."""
    fields, kinds = result.model_dump(), _row_kinds(type(result))
    if table is None:
        # A simulation of selection alone, say, leaves the usual table empty.
        usual = layout_of(result).main_table
        table = next((name for name in (usual, *kinds) if name != "warnings" and fields.get(name, True)), usual)
    if table != "summary" and table not in kinds:
        hint, choices = suggestion(table[:100], [*kinds, "summary"])
        raise Refusal(
            "invalid_request", "The result has no such table.", hint, field="table", value=table, choices=choices
        )
    rows = [_cells(row) for row in ([fields] if table == "summary" else fields[table])]
    columns = list(dict.fromkeys(name for row in rows for name in row)) or list(kinds[table].model_fields)
    return columns, [[row.get(name) for name in columns] for row in rows]


def _as_in_r(value: object) -> object:
    return "NA" if value is None else str(value).upper() if isinstance(value, bool) else value


def _row_kinds(kind: type[Result]) -> dict[str, type[BaseModel]]:
    lists = {n: get_args(f.annotation)[0] for n, f in kind.model_fields.items() if get_origin(f.annotation) is list}
    return {name: row for name, row in lists.items() if isinstance(row, type) and issubclass(row, BaseModel)}


def _cells(row: dict[str, Any], prefix: str = "") -> dict[str, object]:
    """Lists have no place in a cell, and are left to the JSON."""
    cells: dict[str, object] = {}
    for name, value in row.items():
        if isinstance(value, dict):
            cells |= _cells(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            cells[prefix + name] = value
    return cells
