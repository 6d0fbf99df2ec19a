"""Reads JSON: a list of records, an object of columns, a list of rows, or one record a line. Writes columns."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from wilks_engine.table import Column, Table
from wilks_readers.cells import Cells, Levels, check_size, named, tidy
from wilks_readers.grid import gather
from wilks_schemas import limits
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal

_SHAPES = 'Give a list of records, `[{"x": 1}, {"x": 2}]`, or an object of columns, `{"x": [1, 2]}`.'


def json_cells(text: str) -> tuple[Cells, Levels | None]:
    # The parser cannot be stopped part way, and each record costs it many times its text.
    check_size(text.count("{") + text.count("[") - limits.COLUMNS - 1, 1)
    try:
        value = _parsed(text)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        detail = f"The JSON cannot be read at line {error.lineno}, column {error.colno}, "
        detail += f"where it has `{found}`." if found else "where the line ends."
        hint = "JSON needs double quotes, and allows no comments, no code fence and no comma before `]` or `}`."
        raise Refusal("unreadable_data", detail, hint) from None
    except (ValueError, RecursionError):
        detail = "The JSON is nested too deeply, or has a number of thousands of digits."
        raise Refusal("unreadable_data", detail, _SHAPES) from None
    inline = isinstance(value, dict) and value.keys() in ({"levels", "columns"}, {"levels", "records"})
    levels = value.pop("levels") if inline and _is_columns(value["levels"]) else None
    return _table_cells(value), levels


def _table_cells(value: Any) -> Cells:
    if isinstance(value, dict) and _all_are(value.get("data"), list) and isinstance(value.get("columns"), list):
        value = [value["columns"], *value["data"]]
    if isinstance(value, dict):
        parts = (part for name, part in value.items() if name != "levels")
        tables = [part for part in parts if _all_are(part, dict) or _is_columns(part)]
        value = tables[0] if len(tables) == 1 else value
    if _all_are(value, dict):
        return record_cells(value)
    if _all_are(value, list):
        return gather(([_spelt(cell, "a row") or "" for cell in row] for row in value), "kept", ReadOptions())
    if isinstance(value, dict) and _all_are(list(value.values()), dict):
        labels = list(dict.fromkeys(label for column in value.values() for label in column))
        check_size(len(labels), len(value))
        value = {name: [column.get(label) for label in labels] for name, column in value.items()}
    if not _is_columns(value):
        raise Refusal("unreadable_data", "The JSON does not hold one table.", _SHAPES)
    return column_cells(value)


def record_cells(records: Sequence[Mapping[str, Any]]) -> Cells:
    names = dict.fromkeys(name for record in records for name in record)
    names.pop("_row", None)  # R's jsonlite writes row names under this key.
    check_size(len(records), len(names))
    return column_cells({name: [record.get(name) for record in records] for name in names})


def column_cells(columns: Mapping[str, Sequence[Any]]) -> Cells:
    first = next(iter(columns), "")
    for name, cells in columns.items():
        check_size(len(cells), len(columns))
        if len(cells) != len(columns[first]):
            detail = f"`{name}` has {len(cells):,} values, but `{first}` has {len(columns[first]):,}."
            raise Refusal("unreadable_data", detail, "Give each column one value a row, with null where it is missing.")
    names = [tidy(_encodable(name)) or f"X{at + 1}" for at, name in enumerate(columns)]
    series = [
        pl.Series([_spelt(cell, f"`{name}`") for cell in cells], dtype=pl.String)
        for name, cells in zip(names, columns.values(), strict=True)
    ]
    in_quotes = (all(cell is None or isinstance(cell, str) for cell in cells) for cells in columns.values())
    return Cells(
        named(names, series), declared_text={name for name, text in zip(names, in_quotes, strict=True) if text}
    )


def _parsed(text: str) -> Any:
    lines = text.strip().split("\n", 2)
    if len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[1].lstrip()[:1] in "{\r":
        text = "[" + re.sub(r"\}(?=[ \r]*\n\s*\{)", "},", text) + "]"
    return json.loads(text)


def _all_are(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(part, kind) for part in value)


def _is_columns(value: Any) -> bool:
    return isinstance(value, dict) and _all_are(list(value.values()), list)


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no encoding holds."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _spelt(cell: Any, where: str) -> str | None:
    if isinstance(cell, list | dict):
        raise Refusal("unreadable_data", f"A value in {where} is itself a list or an object.", _SHAPES)
    return None if cell is None else spell_cell(cell)


def spell_cell(cell: object) -> str:
    """A typed value as text that reads back the same. The exponent keeps 1.234 from being taken for 1,234."""
    if isinstance(cell, float) and not cell.is_integer():
        text = repr(cell)
        return f"{text}e0" if text[-4:-3] == "." and "e" not in text else text
    return repr(cell) if isinstance(cell, float) else _encodable(str(cell))


def inline_columns(table: Table) -> dict[str, Any]:
    """The table as `columns` and `levels`, which read back the same."""
    levels = {name: column.levels for name, column in table.columns.items() if column.levels and not column.doubt}
    return {"columns": {name: _values(column) for name, column in table.columns.items()}, "levels": levels}


def _values(column: Column) -> list[Any]:
    missing, known = np.isnan(column.values), np.nan_to_num(column.values, posinf=np.inf, neginf=-np.inf)
    if column.kind == "text":
        known = np.array([*column.levels, ""], object)[known.astype(int)]
    elif column.kind == "date":
        known = np.datetime_as_string((known * 86_400e3).round().astype("datetime64[ms]"))
    cells: list[Any] = np.where(missing, None, known.astype(bool if column.kind == "logical" else object)).tolist()  # type: ignore[call-overload]
    return cells
