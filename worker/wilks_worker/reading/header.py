"""Finds the header among a file's first rows, which may hold a title, notes and units as well."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wilks_schemas.problems import Refusal

Row = list[str]

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,' \u00a0\u202f]*([eE][-+]?\d+)?")
_MISSING = re.compile(r"|na|n/a|nan|#n/a|null|\.", re.IGNORECASE)
_UNIT = re.compile(
    r"|-|[(\[].*[)\]]|%|°[CF]?|units?|text|code|counts?|number|days?|years?|yr|min|ha|ppm"
    r"|[kcmµμu]?[mglLs][23²³]?(/\w{1,3})?"
)
_LONGEST_PREAMBLE = 50


@dataclass(frozen=True)
class Header:
    position: int
    names: Row
    """One for each column, empty where the header has none."""
    has_units_row: bool
    is_short: bool
    """Whether it lacks a cell for the first column, as when R writes row names."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def extent(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at].strip()), 0)


def find_header(rows: list[Row]) -> Header:
    """`rows` are the first of the file, with their cells stripped and the empty ones kept."""
    filled = [row for row in rows if any(row)]
    if not filled:
        raise Refusal("unreadable_data", "The file is empty.", "With curl, send it as `--data-binary @data.csv`.")
    body = filled[len(filled) // 2 :]
    width = Counter(map(extent, body)).most_common(1)[0][0]
    numeric = [at for at in range(width) if 2 * sum(is_number(_cell(row, at)) for row in body) > len(body)]
    used = sum(any(_cell(row, at) for row in body) for at in range(width))

    def is_record(row: Row) -> bool:
        cells = [_cell(row, at) for at in numeric]
        plain = all(is_number(cell) or _MISSING.fullmatch(cell) for cell in cells)
        return plain and any(map(is_number, cells)) and _count(row) >= min(used, 3) and not row[0].startswith("#")

    start = _after_preamble(rows, [is_record(row) for row in rows[: _LONGEST_PREAMBLE + 2]], used)
    first_record = next((at for at in range(start, len(rows)) if is_record(rows[at])), len(rows))
    lead = [at for at in range(start, min(first_record, start + _LONGEST_PREAMBLE)) if any(rows[at])]
    if first_record < len(rows) and _has_numbered_names(rows[first_record]):
        lead.append(first_record)
    if not lead:
        shown = ", ".join(rows[first_record][:5])[:100]
        detail = f"The first row holds values ({shown}), not column names."
        raise Refusal("unreadable_data", detail, "Add a header row that names each column.")
    plain = [at for at in lead if not _is_remark(rows[at])] or lead
    if len(plain) > 1 and len(numeric) > 1 and _is_split_title(rows[plain[-2]], rows[plain[-1]], width):
        plain = plain[-1:]
    has_row_names = any(row[0] for row in body)
    # A title above a single column is as full as its header, and so the last such row is the header.
    position = max(
        plain,
        key=lambda at: (
            min(_count(rows[at]) + (has_row_names and not rows[at][0]), used),
            at if used == 1 and numeric and " " in rows[plain[0]][0] else -at,
        ),
    )
    # A `#` is a comment's mark only if the rows have no cell, even an empty one, to go under it.
    is_comment = rows[position][0] == "#" and extent(rows[position]) > max(map(len, body))
    names = rows[position][is_comment:]
    names = names[: extent(names) + 1]
    is_short = extent(names) == width - 1 and len(names) < width and width > 1
    following = rows[position + 1] if position + 1 < first_record < len(rows) else []
    has_units = _count(following) > 0 and all(_UNIT.fullmatch(_cell(following, at)) for at in numeric)
    # Dashes alone could as well be a row of missing values, unless the row's other cells are empty too.
    has_units &= any(_cell(following, at) not in ("", "-") for at in numeric) or set(following) == {"", "-"}
    names = [""] * is_short + [names[0].removeprefix("# "), *names[1:]]
    return Header(position, names + [""] * (width - len(names)), has_units, is_short)


def _cell(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def _count(row: Row) -> int:
    return sum(map(bool, row))


def _is_remark(row: Row) -> bool:
    return row[0].startswith(("# ", "//", "```")) or row[0].endswith(":")


def _is_split_title(row: Row, below: Row, width: int) -> bool:
    """Whether `row` is prose that happens to hold the separator, as in `Firs, Maine, 2024`, above the real names."""
    names = below[:width]
    if len(set(names)) < width or any(is_number(name) or _MISSING.fullmatch(name) for name in names):
        return False
    units = [name for name in names if _UNIT.fullmatch(name)]
    if len(units) > 1 or any(len(unit) == 2 for unit in units):
        return False
    wordier = any(" " in cell or is_number(cell) for cell in row) and not any(" " in name for name in names)
    return wordier or extent(row) > len(below)


def _after_preamble(rows: list[Row], records: list[bool], used: int) -> int:
    """Where the table starts, if a gap sets it off from lines such as `Year,2024` that could pass for its rows."""
    for at in range(1, len(records) - 1):
        if any(rows[at]) and not any(rows[at - 1]) and records[at + 1] and _count(rows[at]) >= used > 1:
            before = [row for row in rows[:at] if any(row)]
            labels = not any(is_number(cell) or _MISSING.fullmatch(cell) for cell in rows[at] if cell)
            keys = [row[0] for row in before]
            # Rows of data would share their kind of first cell with the rows after the gap.
            like_data = sum(records[:at]) > 2 or rows[at + 1][0] in keys or any(map(is_number, keys))
            if labels and not like_data and (not any(records[:at]) or rows[at][0] not in keys):
                return at
    return 0


def _has_numbered_names(row: Row) -> bool:
    """A header such as `site, 2019, 2020, 2021`."""
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 9]
    steps = {b - a for a, b in pairwise(numbers)}
    years = len(numbers) > 1 and all(1800 < number < 2200 for number in numbers)
    return (
        not is_number(row[0])
        and len(numbers) == sum(map(is_number, row))
        and (years or (len(numbers) > 3 and steps == {1}))
    )
