"""Columns whose levels the caller declares."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl

from wilks_engine.formula.conversions import label_of
from wilks_engine.phrases import counted, quoted, suggestion
from wilks_engine.table import Column
from wilks_readers.cells import Cells, Levels, tidy
from wilks_readers.missing import without
from wilks_readers.records import spell_cell
from wilks_schemas.problems import Refusal

_PADDED = re.compile(r"^(-?\d+)\.0$|^(-?\d+\.\d+)e0$")


def check_declared(levels: Levels, cells: Cells) -> None:
    for name in levels:
        if name not in cells.columns:
            hint, choices = suggestion(name[:100], cells.columns)
            detail = f"`levels` names `{name[:100]}`, which is not a column."
            raise Refusal("unknown_column", detail, hint, field="levels", value=name, choices=choices)


def declared_factor(name: str, text: pl.Series, levels: Sequence[Any], missing: list[str]) -> Column:
    """As R's `factor(x, levels)`, but a value that is not listed is refused and not made missing."""
    if not levels or not all(isinstance(level, str | int | float) for level in levels):
        raise Refusal("invalid_request", f"The levels of `{name}` must be a list of labels or numbers.", field="levels")
    labels = [tidy(spell_cell(level)) if isinstance(level, str) else label_of(level) for level in levels]
    if twice := [label for label, count in Counter(map(_key, labels)).items() if count > 1]:
        hint = "Merge or remove one. Labels that differ only in their spaces are the same."
        raise Refusal("invalid_request", f"`{name}` has the level `{twice[0]}` twice.", hint, field="levels")
    place = {_key(label): float(at) for at, label in enumerate(labels)}
    by_value = {level: float(at) for at, level in enumerate(levels) if not isinstance(level, str)}
    text = without(text, [code for code in missing if _key(code) not in place])
    spellings = text.drop_nulls().unique()
    read = zip(spellings, spellings.str.strip_chars().cast(pl.Float64, strict=False), strict=True)
    codes = pl.Series([place.get(_key(tidy(word)), by_value.get(number)) for word, number in read], dtype=pl.Float64)
    values = text.replace_strict(spellings, codes, default=None, return_dtype=pl.Float64)
    if len(rows := (values.is_null() & text.is_not_null()).arg_true()):
        value = str(text[rows[0]])[:100]
        raise Refusal(
            "unknown_level",
            f'`{name}` is none of its `levels` in {counted(len(rows), "row")} (first: row {rows[0] + 1}, "{value}").',
            f"The levels are {quoted(labels)}. Add it to them, or correct the cell.",
            field="levels",
            value=value,
            rows=(rows + 1).to_list(),
        )
    return Column("text", values.to_numpy(), tuple(labels))


def _key(label: str) -> str:
    """One spelling for what JSON may write in several ways: 2 and 2.0, true and TRUE."""
    return {"True": "TRUE", "False": "FALSE"}.get(label, _PADDED.sub(r"\1\2", label))
