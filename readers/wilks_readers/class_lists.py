"""Reads a list of people: one name to a line, or a table of names with emails or ids, as registrars export it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from wilks_readers.cells import tidy
from wilks_readers.files import is_workbook, text_of
from wilks_readers.header import Row
from wilks_readers.workbook import sheet_rows
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

_HEADERS = {
    "email": r"(student|primary|university)?e?mail(address)?",
    "id": r"(student|sisuser|sislogin|login|user|net|orgdefined)?(id|idnumber)|student(number|no)|username",
    "first": r"(first|given|fore)names?|first",
    "last": r"(last|family|sur)name|last",
    "name": r"(student|full|display|sortable)?names?|students?",
}
_EMAIL = re.compile(r"[^\s<>(),;:\"@]{1,64}@[\w.-]{1,190}\w")
_ID = re.compile(r"(?=\S*\d)\S{4,}")
"""A shorter number is the row's place in the list, which another list would give to someone else."""
_NUMBERING = re.compile(r"^(?:\d{1,4}[.)]|[-*•]) +")
_MOST_ROWS = 2 * limits.CLASS_LIST_STUDENTS
_ROWS_ABOVE_HEADER = 20
_ONE_TO_A_LINE = "Give one student to a line. In a table, head the columns `name`, and `email` or `id`."


class Person(NamedTuple):
    name: str
    identifier: str | None
    """Their email, or else their id."""


def read_class_list(data: bytes) -> list[Person]:
    if is_workbook(data):
        with sheet_rows(data, None) as cells:
            rows = _filled(cells)
    else:
        rows = _filled(_text_rows(text_of(data).removeprefix("\ufeff").replace("\x1a", "")))
    for at, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if columns := _columns(row):
            people = [_by_header(cells, columns) for cells in rows[at + 1 :] if cells != row]
            break
    else:
        people = [_by_content(row) for row in rows]
    if not (people := [person for person in people if person.name]):
        raise Refusal("unreadable_data", "The list names nobody.", _ONE_TO_A_LINE)
    if len(people) > limits.CLASS_LIST_STUDENTS:
        raise _too_many()
    for text in (text for person in people for text in person if text and len(text) > 190):
        raise Refusal("unreadable_data", f"`{text[:40]}…` is too long for a name.", _ONE_TO_A_LINE)
    return people


def _text_rows(text: str) -> Iterator[Row]:
    # A name may hold a comma, so any other separator comes first.
    declared = re.match(r'"?sep=(.)"?\s', text)
    separator = next((mark for mark in "\t;|" if 2 * text.count(mark) >= len(text.strip().splitlines())), ",")
    try:
        lines = io.StringIO(text[declared.end() :] if declared else text, newline="")
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    except csv.Error:
        hint = "Put a whole cell in quotes, or remove them."
        raise Refusal(
            "unreadable_data", "A quotation mark is never closed, or has text right after it.", hint
        ) from None


def _filled(rows: Iterable[Row]) -> list[Row]:
    kept = (row for row in rows if any(map(str.strip, row)) and not row[0].startswith(("# ", "```")))
    found = [["".join(filter(str.isprintable, tidy(cell))) for cell in row] for row in islice(kept, _MOST_ROWS + 1)]
    if len(found) > _MOST_ROWS:
        raise _too_many()
    return found


def _columns(row: Row) -> dict[str, int]:
    """The first column of each kind, if this row is a header."""
    columns: dict[str, int] = {}
    for at, cell in enumerate(row):
        letters = re.sub(r"[\W_]", "", cell.casefold())
        for kind in (kind for kind, pattern in _HEADERS.items() if re.fullmatch(pattern, letters)):
            columns.setdefault(kind, at)
    # A student may be called Last, but has no neighbour that is a heading too.
    return {} if columns.keys() <= {"first"} or columns.keys() <= {"last"} else columns


def _by_header(row: Row, columns: dict[str, int]) -> Person:
    cell = {kind: row[at] if at < len(row) else "" for kind, at in columns.items()}
    if columns.keys() == {"name"} and columns["name"] == 0:
        # Under this one heading, a comma that is not in quotes is part of the name.
        return _by_content(row) if len(row) == 2 else Person(cell["name"], None)
    name = cell.get("name") or cell.get("first") or ""
    if last := cell.get("last"):
        given = cell.get("first") or name
        name = given if last in given.split() and "first" not in cell else f"{given} {last}".strip()
    identifier = cell.get("email", "").lower() or cell.get("id") or None
    return Person(name or identifier or "", identifier)


def _by_content(row: Row) -> Person:
    emails = [email.lower() for cell in row for email in _EMAIL.findall(cell)]
    rest = [_NUMBERING.sub("", _EMAIL.sub("", cell)).strip(" <>()") for cell in row]
    ids = [cell for cell in rest if _ID.fullmatch(cell)]
    words = [cell for cell in rest if cell and cell not in ids and not cell.isdigit()]
    if len(set(emails)) > 1 or len(words) > 2:
        shown = ", ".join(filter(None, row))[:80]
        raise Refusal("ambiguous_data", f"The line `{shown}` could hold several people.", _ONE_TO_A_LINE)
    identifier = next(iter(emails + ids), None)
    return Person(", ".join(words) or identifier or "", identifier)


def _too_many() -> Refusal:
    return Refusal("limit_exceeded", f"The list has over {limits.CLASS_LIST_STUDENTS:,} students.", "Add it in parts.")
