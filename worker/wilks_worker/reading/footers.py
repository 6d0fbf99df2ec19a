"""Leaves out the rows below a header that are not data: rules, comments, repeated headers, totals and notes."""

import re
from collections.abc import Iterator

import numpy as np

from wilks_engine.phrases import counted
from wilks_engine.table import Table
from wilks_worker.reading.cells import tidy
from wilks_worker.reading.header import Header, Row, extent, is_number

_LONGEST_FOOTER = 20
_RULE = re.compile(r"(:?-{3,}:?|={3,}|```\w*)+")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|mittelwert|median):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(s\.?[de]\.?m?|st(andar)?d?\.? ?(dev(iation)?|err(or)?)?\.?|var(iance)?|cv|n|count|min(imum)?|max(imum)?):?",
    re.IGNORECASE,
)
"""These could be codes for places, so they count only below another row of a footer."""


def records(rows: Iterator[Row], header: Header, notes: list[str]) -> Iterator[Row]:
    """The rows of data. One that may belong to a footer is held back until another row of data follows it."""
    width, names = len(header.names), header.names[header.is_short :]
    first_name = next(filter(None, names), "")
    held: list[Row] = []
    seen_labels: set[str] = set()
    repeats = 0
    for row in rows:
        joined = "".join(row).strip()
        if not joined or (
            joined[0] in "-:=`" and _RULE.fullmatch(joined.replace(" ", "")) and (width > 1 or "`" in joined)
        ):
            continue
        first = row[0].strip() or next(cell.strip() for cell in row if cell.strip())
        if first == first_name and [tidy(cell) for cell in row[: extent(row)]] == names[: extent(names)]:
            repeats += 1
        elif first[0] == "#" and first == joined and " " in first and (width > 1 or first[1] == " "):
            continue
        elif len(held) < _LONGEST_FOOTER and _may_be_footer(first, joined, row, width, seen_labels, bool(held)):
            held.append(row)
        else:
            if held:
                seen_labels.update(cell.strip() for kept in held for cell in kept[:2])
                yield from held
                held.clear()
            yield row
    if repeats:
        notes.append(f"{counted(repeats, 'repeat')} of the header left out.")
    if held:
        opening = " ".join(held[0])[:60].strip()
        notes.append(f'{counted(len(held), "line")} of totals or notes at the end left out, starting "{opening}".')


def _may_be_footer(first: str, joined: str, row: Row, width: int, seen_labels: set[str], follows_one: bool) -> bool:
    if first[0].isdigit() or first in seen_labels:
        return False
    if follows_one and _STATISTIC.fullmatch(first):
        return True
    if _TOTAL.fullmatch(first):
        return width > 1
    return (
        first == joined
        and width > 1
        and not is_number(first)
        and (len(row) == 1 or first.count(" ") > 1 or ":" in first)
    )


def ends_with_sums(table: Table) -> bool:
    """Whether a last row with no label holds the exact sum of every column of numbers, of which there are several."""
    numbers = [column.values for column in table.columns.values() if column.kind == "numeric"]
    labels = [column.values for column in table.columns.values() if column.kind != "numeric"]
    if table.rows < 5 or not all(np.isnan(values[-1]) for values in labels):
        return False
    filled = [values for values in numbers if not np.isnan(values[-1])]
    telling = [values for values in filled if np.count_nonzero(values[:-1] > 0) > 3]
    return len(telling) > 1 and all(
        np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0) for values in filled
    )
