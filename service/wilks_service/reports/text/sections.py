"""A titled table, and how its numbers are written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

MOST_DETAILED = 12
"""The models of a comparison whose estimates a report shows."""
_FIXED = {
    "loglik": 2,
    "r_laplace_loglik": 2,
    "nll": 4,
    "deviance": 2,
    "delta": 2,
    "delta_aic": 2,
    "weight": 3,
    "rhat": 3,
    "deviance_explained": 3,
    "r2_marginal": 3,
    "r2_conditional": 3,
    "ess_bulk": 0,
    "ess_tail": 0,
} | dict.fromkeys(["aic", "aicc", "bic", "qaic", "qaicc", "elpd_loo", "looic", "waic", "dic", "log_marginal"], 2)
"""Decimal places of the figures for which only differences matter. Others get five significant digits."""


@dataclass(frozen=True)
class Section:
    title: str
    columns: list[str]
    rows: list[list[str]]
    is_text: list[bool]
    """For each column, whether it holds words, which line up on the left."""
    is_prose: bool = False
    """Whether its rows are the lines of one paragraph."""
    values: Sequence[Sequence[object]] = ()
    """What `rows` shows, with every digit. Empty if it holds only words."""


def shown(name: str, value: object) -> str:
    if value is None:
        return "NA"
    if not isinstance(value, float):
        return str(value)
    if name in ("p_value", "p_adjusted"):
        return "<1e-15" if value < 1e-15 else f"{value:#.3g}"
    return f"{value:z.{_FIXED[name]}f}" if name in _FIXED and abs(value) < 1e12 else f"{value:.5g}"


def section(title: str, rows: Iterable[object], *columns: str) -> Section:
    """These fields of each row."""
    return tabulated(title, columns, [[getattr(row, column) for column in columns] for row in rows])


def tabulated(title: str, columns: Sequence[str], values: Sequence[Sequence[object]]) -> Section:
    cells = [list(map(shown, columns, row)) for row in values]
    is_text = [any(isinstance(row[at], str) for row in values) for at in range(len(columns))]
    return Section(title, list(columns), cells, is_text, values=values)


def filled(rows: Sequence[BaseModel], *columns: str) -> list[str]:
    """Those of the columns in which some row has a value."""
    return [column for column in columns if any(getattr(row, column) is not None for row in rows)]


def criterion_name(criterion: str) -> str:
    return criterion.upper().replace("CC", "Cc")


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def printable(text: str) -> str:
    """The text without characters that would move a terminal's cursor, end a line of Markdown or break XML."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
