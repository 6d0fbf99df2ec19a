"""A dataset in memory."""

import secrets
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from wilks_engine.arrays import Array, Rows
from wilks_engine.progress import Progress
from wilks_schemas.base import Notice


@dataclass(frozen=True)
class Doubt:
    """Why a column cannot be used as it stands: a stray word among numbers, say."""

    detail: str
    hint: str
    rows: tuple[int, ...]
    value: str


@dataclass(frozen=True)
class Column:
    """Floats with NaN for missing. Text holds positions in `levels`, a date holds days since 1970."""

    kind: Literal["numeric", "text", "logical", "date"]
    values: Array
    levels: tuple[str, ...] = ()
    doubt: Doubt | None = None

    def take(self, rows: Rows) -> "Column":
        """The column in these rows, which may repeat. It keeps all its levels."""
        return replace(self, values=self.values[rows])

    def relabelled(self, labels: Iterable[str], levels: Iterable[str]) -> "Column":
        """Text whose old levels now read as `labels`, coded by `levels`. Any other label becomes missing."""
        order = tuple(levels)
        position = {level: float(index) for index, level in enumerate(order)}
        return Column("text", self.look_up([position.get(label, np.nan) for label in labels]), order)

    def look_up(self, by_level: list[float]) -> Array:
        """One number for each row, from one for each level."""
        return np.array([*by_level, np.nan])[np.nan_to_num(self.values, nan=-1).astype(np.intp)]


@dataclass(frozen=True)
class Table:
    """Named columns of one length, as R's data frame."""

    columns: dict[str, Column]
    rows: int

    def take(self, rows: Rows) -> "Table":
        """These of its rows."""
        return Table(
            {name: column.take(rows) for name, column in self.columns.items()}, len(np.arange(self.rows)[rows])
        )


@dataclass(frozen=True)
class Reading:
    """A table, with what its reader had to say of the file."""

    table: Table
    notices: list[Notice]


Keep = Callable[[Table, str], str]
"""Stores a table under a name, and gives what a later request can use as `data`."""
Work = Callable[[int], dict[str, Array]]
"""Does one part of a long analysis. Its outcome depends on the request, the seed and the part's number alone."""


class Tables(dict[str, Table]):
    """A request's datasets, by the field that names each; and what else an analysis needs of whoever runs it."""

    spare_seconds = 3.0
    """What an analysis may spend on work that was not asked for."""

    def __init__(self, tables: Mapping[str, Table], keep: Keep) -> None:
        super().__init__(tables)
        self.keep = keep

    def seed(self, given: int | None) -> int:
        """The request's own seed, or else a fresh one for the result to report."""
        return secrets.randbelow(2**31) if given is None else given

    def share(self, work: Work, count: int, progress: Progress) -> list[dict[str, Array]]:
        """The outcome of each part, in order. Other workers may do some of them."""
        parts = []
        for part in range(count):
            parts.append(work(part))
            progress((part + 1) / count)
        return parts


def sorted_levels(labels: Iterable[str]) -> list[str]:
    """Distinct labels in dictionary order: case and accents only break ties, lower case first."""

    def key(label: str) -> tuple[str, str]:
        if label.isascii():
            return label.lower(), label.swapcase()
        letters = unicodedata.normalize("NFD", label.casefold())
        return "".join(letter for letter in letters if not unicodedata.combining(letter)), label.swapcase()

    return sorted(set(labels), key=key)
