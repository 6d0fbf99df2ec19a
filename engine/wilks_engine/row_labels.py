"""A table's rows as plain values, each with a label such as `dbh = 5, wave = w`."""

import numpy as np

from wilks_engine.formula.conversions import as_factor
from wilks_engine.table import Column, Table
from wilks_schemas.base import Cell


def labelled_rows(table: Table, names: list[str]) -> list[tuple[str, dict[str, Cell]]]:
    """A name for each row, and its values of the named columns."""
    columns = {name: _cells(table.columns[name]) for name in names}
    rows = [{name: cells[row] for name, cells in columns.items()} for row in range(table.rows)]
    return [(_label(row), row) for row in rows]


def _cells(column: Column) -> list[Cell]:
    if column.kind in ("text", "date"):
        factor = as_factor(column)
        return [None if np.isnan(code) else factor.levels[int(code)] for code in factor.values]
    return [None if np.isnan(v) else bool(v) if column.kind == "logical" else v for v in column.values.tolist()]


def word(value: Cell) -> str:
    """A value as a label shows it."""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def settings(at: dict[str, Cell]) -> list[str]:
    """`dbh = 5` for each column."""
    return [f"{name} = {word(value)}" for name, value in at.items()]


def _label(at: dict[str, Cell]) -> str:
    parts = settings(at)
    return ", ".join(parts[:4] + ["…"] * (len(parts) > 4)) or "any row"
