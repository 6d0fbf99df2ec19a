"""Formats whose cells have types of their own."""

import json
import sys
from datetime import date

import pytest

ROWS = [["site", "mass", "alive"], ["Åre", 1.234, True], ["Lund", None, False], ["Åre", 0.1 + 0.2, True]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
COLUMNS = {name: [record[name] for record in RECORDS] for name in ROWS[0]}
SHAPES = {
    "records": json.dumps(RECORDS, indent=2),
    "columns": json.dumps(COLUMNS),
    "rows": json.dumps(ROWS),
    "lines": "".join(json.dumps(record) + "\r\n" for record in RECORDS),
    "wrapped": json.dumps({"count": 3, "results": RECORDS}),
    "absent keys": json.dumps([{k: v for k, v in record.items() if v is not None} for record in RECORDS]),
    "jsonlite": json.dumps([record | {"_row": str(at)} for at, record in enumerate(RECORDS)]),
    "pandas": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "pandas split": json.dumps({"columns": ROWS[0], "index": [0, 1, 2], "data": ROWS[1:]}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_json(read, shape):
    assert read.values(SHAPES[shape]) == COLUMNS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"x": 1},\n]', "line 2, column 1" if sys.version_info < (3, 13) else "line 1, column 10"),
        ('// exported today\n[{"x": 1}]', "`// exported today`"),
        ('```json\n[{"x": 1}]\n```', "code fence"),
        ("{'x': [1]}", "double quotes"),
        ('{"x": 1}\n\n{"x": 2}\n{"x" 3}\n', "line 4"),
        ("[1, 2, 3]", "does not hold one table"),
        ('{"csv": "g\\na\\nb", "levels": {"g": ["b", "a"]}}', "does not hold one table"),
        ('{"x": [1, 2], "y": [1]}', "`y` has 1 value"),
        ('[{"x": {"a": 1}}]', "`x` is itself"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_json(read, text, cause):
    problem = read.refusal(text)
    assert problem.code == "unreadable_data"
    assert cause in f"{problem.detail} {problem.hint}"


def test_few_whole_numbers_in_quotes_may_be_groups(read):
    assert "factor(x)" in read.doubt('{"x": ["1", "2", "1"]}', "x").hint
    assert read.values('{"x": ["1.5", "2"]}') == {"x": [1.5, 2]}


def test_a_workbook_with_a_title_an_offset_and_dates(read, workbook):
    rows = [["Field season"], [], [None, "day", "mass"], [None, date(1970, 1, 3), 1.234], [None, None, "2.5"]]
    assert read.values(workbook(Data=rows)) == {"day": [2, None], "mass": [1.234, 2.5]}


def test_a_spreadsheet_error_is_named(read, workbook):
    assert read.doubt(workbook(Data=[["x"], [1], ["#DIV/0!"], [3]]), "x").rows == (2,)


def test_stored_numbers_do_not_settle_how_text_was_typed(read, workbook):
    file = workbook(Data=[["x", "y"], ["1,234", 0.5], ["2,500", 1.234]])
    assert "decimal=comma" in read.doubt(file, "x").hint
    assert read.values(file, decimal="comma") == {"x": [1.234, 2.5], "y": [0.5, 1.234]}
    assert read.values(workbook(Data=[["x", "y", "z"], ["1.500", "0,5", 1.234]])) == {
        "x": [1500],
        "y": [0.5],
        "z": [1.234],
    }


def test_the_one_sheet_with_a_table_is_chosen(read, workbook):
    file = workbook(Notes=[["Collected by Ann"]], Empty=[], Data=[["x"], [1], [2]])
    assert read.values(file) == {"x": [1, 2]}


def test_several_tables_need_a_sheet_name(read, workbook):
    file = workbook(Spring=[["x"], [1], [2]], Autumn=[["x"], [3], [4]])
    assert read.refusal(file).choices == ["Spring", "Autumn"]
    assert read.values(file, sheet="Autumn") == {"x": [3, 4]}
    assert read.refusal(file, sheet="Autum").choices == ["Autumn"]


def test_a_damaged_workbook(read, workbook):
    assert read.refusal(workbook(Data=ROWS)[:-200]).code == "unreadable_data"
