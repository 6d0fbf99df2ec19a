"""Writes CSV in which text stays text, even in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import date, timedelta

import numpy as np

from wilks_engine.table import Column, Table

_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[+-][0-9.]+")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def table_csv(table: Table) -> str:
    """With every digit, so that reading it back gives the same table."""
    return csv_text([table.columns, *zip(*map(_cells, table.columns.values()), strict=True)])


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _cells(column: Column) -> list[object]:
    def cell(value: float) -> object:
        if np.isnan(value):
            return "NA"
        if column.kind == "text":
            return column.levels[int(value)]
        if column.kind == "logical":
            return "TRUE" if value else "FALSE"
        if column.kind == "date":
            return date(1970, 1, 1) + timedelta(days=value)
        return int(value) if value.is_integer() and abs(value) < 1e15 else value

    return [cell(value) for value in column.values.tolist()]
