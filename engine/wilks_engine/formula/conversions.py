"""Columns and constants as factors, numbers, labels and dates."""

from dataclasses import replace

import numpy as np

from wilks_engine.formula.tree import Constant, Tree, spell, spell_number
from wilks_engine.table import Column


def label_of(value: float | str | bool) -> str:
    """A constant as the label of a factor's level, as R's `as.character` gives it."""
    return value if isinstance(value, str) else spell(Constant(value))


def days(text: str, tree: Tree) -> float:
    """A written date as days since 1970. `tree` is where to point if it is no date."""
    try:
        return float(np.datetime64(text, "s").astype(float)) / 86400
    except ValueError:
        raise tree.span.refusal("invalid_model", f'"{text}" is not a date.', 'Write it as "2024-03-31".') from None


def as_factor(column: Column) -> Column:
    """R's `factor`: any column as text, with numbers and dates as levels in their own order."""
    if column.kind == "text":
        return replace(column, doubt=None)
    if column.kind == "logical":
        return Column("text", column.values, ("FALSE", "TRUE"))
    present = np.unique(column.values[~np.isnan(column.values)])
    if column.kind == "date":
        labels = [str(np.datetime64(round(day * 86400), "s")).removesuffix("T00:00:00") for day in present]
    else:
        labels = [spell_number(value) for value in present.tolist()]
    codes = np.where(np.isnan(column.values), np.nan, np.searchsorted(present, column.values))
    factor, distinct = Column("text", codes, tuple(labels)), dict.fromkeys(labels)
    return factor if len(distinct) == len(labels) else factor.relabelled(labels, distinct)


def as_numbers(column: Column) -> Column:
    """A column as numbers. Text is read by its labels, and is missing where a label is no number."""

    def number(label: str) -> float:
        try:
            return float(label) if np.isfinite(float(label)) else np.nan
        except ValueError:
            return np.nan

    if column.kind != "text":
        return Column("numeric", column.values)
    return Column("numeric", column.look_up([number(level) for level in column.levels]))
