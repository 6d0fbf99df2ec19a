"""Finds the `#` comment lines of a text file, before anything is split or unquoted."""

import re

from wilks_engine.phrases import counted
from wilks_schemas.problems import Refusal

_BLANK = r"[ \t,;]*(?:\r\n?|\n)"
_MARKED = r"[ \t]*#[^\r\n]*(?:\r\n?|\n|\Z)"
_OPENING = re.compile(rf"(?:(?:{_BLANK})*+({_MARKED}))*+")
_PLAIN_OPENING = re.compile(rf"(?:(?:{_BLANK})*+(?=[ \t]*#\s)({_MARKED}))*+")
_SURELY = re.compile(r"[ \t]*#(?:[\s#!*=-]|$)")
_SPREADSHEET_ERROR = re.compile(r"[ \t]*#(?:N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_NUMBER_FIRST = re.compile(r'\s*"?[-+]?[.\d]')
_UNMARKED_LINE = re.compile(r"(?:^|(?<=[\r\n]))[ \t]*[^\s#]")


def opening_comments(text: str, start: int) -> tuple[int, int]:
    """Where the last of the comments that open the text starts, and where it ends. It may prove to be the header."""
    found = _OPENING.match(text, start)
    assert found
    if not _UNMARKED_LINE.search(text, found.end()):
        # Every row starts with `#`, as colours and ticket numbers do. Only the plainest comments are comments.
        found = _PLAIN_OPENING.match(text, start)
        assert found
    return max(found.start(1), start), found.end()


def without_comments(sample: str) -> str:
    return "".join(line for line in sample.splitlines(keepends=True) if not _SURELY.match(line))


class Comments:
    """Judges each line that begins a row of a table. `#1` may be a label, or a row that was commented out."""

    def __init__(self, text: str, separator: str) -> None:
        first = _UNMARKED_LINE.search(text)
        self._rows_are_marked = not (first and _UNMARKED_LINE.search(text, first.end()))
        self._separator, self._last_row = separator, ""
        self._left_out: list[str] = []

    def hides(self, line: str) -> bool:
        """Whether the line is a comment."""
        if "#" not in line or not line.lstrip(" \t").startswith("#"):
            self._last_row = line if len(line) > 2 or line.strip() else self._last_row
            return False
        if not self._last_row or _SPREADSHEET_ERROR.match(line) or (self._rows_are_marked and not _SURELY.match(line)):
            self._last_row = line
            return False
        full = line.count(self._separator) == self._last_row.count(self._separator)
        if full and not _SURELY.match(line) and self._separator != " " and not _NUMBER_FIRST.match(self._last_row):
            raise Refusal(
                "ambiguous_data",
                f'"{line.strip()[:60]}" could be a comment, or a row whose label starts with `#`.',
                "For a comment, put a space after the `#`. For a row, put its first cell in quotes.",
            )
        if (full and self._separator in line) or not _SURELY.match(line):
            self._left_out.append(line.strip()[:60])
        return True

    def notes(self) -> list[str]:
        """Of the comments that may once have been rows."""
        if not self._left_out:
            return []
        return [f'{counted(len(self._left_out), "line")} marked with `#` left out, starting "{self._left_out[0]}".']
