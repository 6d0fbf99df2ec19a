"""Writes CSV in which text stays text, even in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

import numpy as np

from wilks_engine.table import Column, Table

_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_WORD = r"[^\W\d][\w .%°]*"
_PLAIN_LABEL = re.compile(rf"[+-][\w .%°]*|(?:[+-] ?{_WORD}/?)+|[+/-]+")
"""Such as `-5`, `+N`, `+N-P` and `+/-`. With no call, link or sum of numbers, it gives a spreadsheet nothing to run."""


def csv_text(rows: Iterable[Iterable[object]], *, quote_text: bool = False) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL)
    writer.writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def table_csv(table: Table) -> str:
    """With every digit, so that reading it back gives the same table."""
    name, first = next(iter(table.columns.items()))
    like_comments = any(label.startswith("#") for label in (name, *first.levels))
    return csv_text([table.columns, *zip(*map(_cells, table.columns.values()), strict=True)], quote_text=like_comments)


def inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_LABEL.fullmatch(text) else text


def _cells(column: Column) -> list[object]:
    def cell(value: float) -> object:
        if np.isnan(value):
            return "NA"
        if column.kind == "text":
            return column.levels[int(value)]
        if column.kind == "logical":
            return "TRUE" if value else "FALSE"
        if column.kind == "date":
            return str(np.datetime64(round(value * 86_400_000), "ms")).removesuffix(".000").removesuffix("T00:00:00")
        return int(value) if value.is_integer() and abs(value) < 1e15 else value

    return [cell(value) for value in column.values.tolist()]
