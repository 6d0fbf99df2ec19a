"""Data frames as Wilks's tables. A column keeps its type, and a category the order of its levels."""

import hashlib
import json
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import narwhals.stable.v2 as nw
import numpy as np

from wilks.messages import refusals_as_errors
from wilks_engine.formula.conversions import label_of
from wilks_engine.table import Column, Table, sorted_levels
from wilks_schemas.datasets import InlineData
from wilks_schemas.problems import Refusal

if TYPE_CHECKING:
    import pandas

Data = Any
"""A pandas or polars frame; a dict of columns; the path of a file; or the id of a dataset on the server."""
Source = Table | Path | str


def source_of(data: Data) -> Source:
    if isinstance(data, str | PathLike):
        return Path(data) if isinstance(data, PathLike) or not data.isalnum() else data
    if isinstance(data, Mapping | np.ndarray):
        import pandas

        lone = isinstance(data, Mapping) and all(map(np.isscalar, data.values()))
        data = pandas.DataFrame(data, index=[0] if lone else None)
    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        hint = "Give a pandas or polars frame, a dict of columns, or the path of a file."
        raise Refusal("invalid_request", f"A {type(data).__name__} is no table.", hint)
    return Table({str(name): _column(frame.get_column(name)) for name in frame.columns}, len(frame))


def _column(series: nw.Series[Any]) -> Column:
    kind, missing = series.dtype, series.is_null().to_numpy()
    present, values = series.drop_nulls(), np.full(len(series), np.nan)
    if kind.is_numeric() or kind == nw.Boolean:
        values[~missing] = present.cast(nw.Float64).to_numpy()
        return Column("logical" if kind == nw.Boolean else "numeric", values)
    if kind == nw.Duration:
        values[~missing] = present.dt.total_microseconds().to_numpy() / 86_400e6
        return Column("numeric", values)
    if kind in (nw.Date, nw.Datetime):
        # By the clock of its own zone, as it is shown, so that midnight stays on its day.
        present = present.dt.replace_time_zone(None) if getattr(kind, "time_zone", None) else present
        values[~missing] = present.dt.timestamp("us").to_numpy() / 86_400e6
        return Column("date", values)
    cells = present.to_list()
    types = {str} if kind in (nw.Categorical, nw.Enum) else {*map(type, cells)}
    if types == {date}:
        values[~missing] = np.array(cells, "datetime64[D]").astype(float)
        return Column("date", values)
    if types and all(issubclass(each, Real | Decimal) for each in types):
        values[~missing] = cells
        return Column("logical" if types == {bool} else "numeric", values)
    if not all(issubclass(each, str) for each in types):
        detail = f"`{series.name}` has no one type: numbers, text, dates, or true and false."
        raise Refusal("unreadable_data", detail, "Convert the column, or leave it out.")
    # polars gives a Categorical no order of its own, as it does an Enum.
    ordered = kind == nw.Enum or (kind == nw.Categorical and not series.implementation.is_polars())
    labels = {cell: _label(cell) for cell in (series.cat.get_categories().to_list() if ordered else set(cells))}
    written = dict.fromkeys(filter(None, labels.values()))
    levels = tuple(written if ordered else sorted_levels(written))
    places = {level: at for at, level in enumerate(levels)}
    values[~missing] = [places.get(labels[cell], np.nan) for cell in cells]
    return Column("text", values, levels)


def _label(cell: object) -> str:
    """As in a file, stray spaces are no part of it, and a blank is missing."""
    from wilks_readers.cells import tidy

    return tidy(label_of(cell) if isinstance(cell, str | bool | float) else str(cell))


def digest_of(table: Table) -> bytes:
    """The same for equal tables."""
    digest = hashlib.sha256(repr([(name, own.kind, own.levels) for name, own in table.columns.items()]).encode())
    for column in table.columns.values():
        digest.update(column.values.data)
    return digest.digest()


def upload_of(table: Table) -> bytes:
    """The table as a file that a server reads back the same."""
    from wilks_readers.records import inline_columns

    return json.dumps(inline_columns(table)).encode()


def frame_of(table: Table) -> "pandas.DataFrame":
    """With text as categories, in the order of their levels."""
    import pandas

    def series(column: Column) -> Any:
        if column.kind == "text":
            return pandas.Categorical.from_codes(np.nan_to_num(column.values, nan=-1).astype(int), column.levels)
        if column.kind == "date":
            return pandas.to_datetime(column.values, unit="D")
        return pandas.array(column.values, "boolean") if column.kind == "logical" else column.values

    return pandas.DataFrame({name: series(column) for name, column in table.columns.items()})


def example(name: str) -> "pandas.DataFrame":
    """One of Wilks's example datasets, such as `fir`."""
    from wilks_readers.sources import read_inline

    with refusals_as_errors():
        return frame_of(read_inline(InlineData(example=name)).table)
