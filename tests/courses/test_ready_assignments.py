"""The ready assignments, done in real R on each student's own data."""

import json
from importlib.resources import files
from pathlib import Path

import pytest

from courses.test_marking import runner
from running_r import in_r
from wilks_readers.spreadsheets import table_csv

STUDENTS = 3


@pytest.mark.parametrize("file", sorted(files("wilks_courses").joinpath("examples").iterdir()), ids=lambda f: f.name)
def test_rs_answers_earn_full_marks_and_a_neighbours_do_not(file, tmp_path):
    fields = json.loads(file.read_bytes())
    assignment = runner(*fields.pop("questions"), **fields, seed=1)
    assert "lenient_question" not in {notice.code for notice in assignment.key().warnings}
    seats = [assignment.personalised(f"student-{number}") for number in range(STUDENTS)]
    downloads = [tmp_path / f"{number}.csv" for number in range(STUDENTS)]
    for download, (own, _) in zip(downloads, seats, strict=True):
        download.write_text(table_csv(own.table))
    work = in_r(Path(__file__).with_name("ready_students.R"), file.name[0], *downloads)
    wrongly_marked = []
    for number, (own, key) in enumerate(seats):
        marks = own.grade(key, work[number], None).questions
        wrongly_marked += [(number, mark.name, work[number][mark.name]) for mark in marks if mark.status != "correct"]
        assert own.grade(key, work[number - 1], None).score < key.max_score
    assert wrongly_marked == []
