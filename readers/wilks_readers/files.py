"""Tells what kind of file it is, and reads it as a table."""

import re
import string

import charset_normalizer
import numpy as np

from wilks_engine.table import Reading, Table
from wilks_readers.cells import Cells, Levels
from wilks_readers.columns import typed_columns
from wilks_readers.delimited import delimited_cells
from wilks_readers.footers import ends_with_sums
from wilks_readers.records import json_cells
from wilks_readers.workbook import workbook_cells
from wilks_schemas.base import Notice
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal

_SAVE_AS = "Save it as CSV (UTF-8) or as xlsx."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"\x1f\x8b": "compressed with gzip, as R's own files are",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "rich text",
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_JSON = re.compile(r"""(?:\s*(?://|```).*\n)*\s*(?:\{\s*["'}]|\[\s*[\[{\]]|\[[^\[\]]*\]\s*\Z)""")
_MARKUP = re.compile(r"\s*<(?:[!?]|(?:html|head|table)\b)", re.IGNORECASE)
_OPENING_CHARACTERS = 1000


def read_file(data: bytes, options: ReadOptions) -> Reading:
    if is_workbook(data):
        return read_cells(workbook_cells(data, options), options)
    return read_text(text_of(data), options)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def text_of(data: bytes) -> str:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal("unreadable_data", f"The file is {kind}.", _SAVE_AS)
    # With no sample to score as prose, which a table is not, the first encoding that fits the bytes is the answer.
    decoded = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded):
        detail = "The file holds bytes that are not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark."
        raise Refusal("unreadable_data", detail, _SAVE_AS)
    return str(decoded)


def read_text(text: str, options: ReadOptions, levels: Levels | None = None) -> Reading:
    text = text.removeprefix("\ufeff")
    # DOS ends a file with Ctrl-Z, and editors then add a line break.
    if (trimmed := text.rstrip()).endswith("\x1a"):
        text = trimmed.rstrip("\x1a" + string.whitespace) + "\n"
    if options.skip is None and options.separator is None:
        if _JSON.match(text, 0, _OPENING_CHARACTERS):
            cells, own_levels = json_cells(text)
            return read_cells(cells, options, levels or own_levels)
        if _MARKUP.match(text, 0, _OPENING_CHARACTERS):
            raise Refusal("unreadable_data", "The file is a web page or XML.", _SAVE_AS)
    labels = {level for own in (levels or {}).values() for level in own if isinstance(level, str)}
    return read_cells(delimited_cells(text, options, labels), options, levels)


def read_cells(cells: Cells, options: ReadOptions, levels: Levels | None = None) -> Reading:
    table = Table(columns := typed_columns(cells, options, levels or {}), cells.rows)
    if ends_with_sums(table):
        rows = np.arange(table.rows - 1)
        table = Table({name: column.take(rows) for name, column in columns.items()}, len(rows))
        cells.notes.append("The last row holds the sums of the columns, and was left out.")
    notices = [Notice(code="layout", message=note) for note in cells.notes]
    notices += [
        Notice(code="doubtful_column", message=f"{column.doubt.detail} {column.doubt.hint}")
        for column in columns.values()
        if column.doubt
    ]
    return Reading(table, notices)
