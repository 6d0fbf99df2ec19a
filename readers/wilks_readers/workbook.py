"""Reads the values of one sheet of an xlsx workbook."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from wilks_engine.phrases import quoted, suggestion
from wilks_readers.archive import CheckedArchive, too_much_unpacked
from wilks_readers.cells import Cells, check_size
from wilks_readers.grid import gather
from wilks_readers.header import Row, is_number
from wilks_readers.records import spell_cell
from wilks_schemas import limits
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal

_ROWS_GLANCED_AT = 60


def workbook_cells(data: bytes, options: ReadOptions) -> Cells:
    with sheet_rows(data, options.sheet) as rows:
        return gather((row for row in islice(rows, options.skip, None) if not _is_comment(row)), "absent", options)


@contextmanager
def sheet_rows(data: bytes, sheet: str | None) -> Iterator[Iterator[Row]]:
    from openpyxl.reader.excel import ExcelReader

    try:
        with CheckedArchive(data) as archive, warnings.catch_warnings(action="ignore"):
            reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            reader.archive = archive
            reader.read()
            yield _rows(_chosen(reader.wb.worksheets, sheet))
    except (Refusal, MemoryError):
        raise
    except Exception:  # openpyxl reports a damaged file with whatever error its parsers meet.
        detail = "The file is a zip archive, but not an xlsx workbook that can be read."
        raise Refusal("unreadable_data", detail, "Save it again as xlsx, or as CSV.") from None


def _is_comment(row: Row) -> bool:
    return bool(row) and row[0].startswith("# ") and not any(row[1:])


def _chosen(sheets: list[Any], name: str | None) -> Any:
    titles = [sheet.title for sheet in sheets]
    if name is not None:
        if name not in titles:
            hint, choices = suggestion(name, titles)
            raise Refusal("invalid_request", f"There is no sheet `{name}`.", hint, field="sheet", choices=choices)
        return sheets[titles.index(name)]
    glances = {
        sheet: [row for row in islice(_rows(sheet), _ROWS_GLANCED_AT) if any(row)]
        for sheet in sheets
        if sheet.sheet_state == "visible"
    }
    filled = [sheet for sheet, rows in glances.items() if rows]
    tables = [sheet for sheet in filled if sum(any(map(is_number, row)) for row in glances[sheet]) > 1] or filled
    if len(tables) > 1:
        titles = [sheet.title for sheet in tables]
        detail = f"Several sheets hold tables: {quoted(titles)}."
        raise Refusal("ambiguous_data", detail, f"Name one, as in `?sheet={titles[0]}`.", choices=titles)
    return (tables or sheets)[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write wrong ones, and rows beyond them would be lost.
    cells = characters = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        check_size(number - _ROWS_GLANCED_AT, 1)
        if len(row) > limits.COLUMNS and row[limits.COLUMNS :].count(None) < len(row) - limits.COLUMNS:
            check_size(0, len(row))
        spelt = ["" if cell is None else spell_cell(cell) for cell in row[: limits.COLUMNS]]
        # The file leaves out empty cells and stores repeated text once, so its size bounds neither.
        cells, characters = cells + len(spelt), characters + sum(map(len, spelt))
        if cells > limits.CELLS or characters > limits.UNPACKED_BYTES:
            raise too_much_unpacked()
        yield spelt
