"""Class lists as registrars export them and as people type them."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wilks_readers.class_lists import read_class_list
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

CLASS = [("Zoë O'Neil", "zoe@example.edu"), ("Bo Li", "bo@example.edu")]
TABLE = "name,email\nZoë O'Neil,zoe@example.edu\nBo Li,bo@example.edu\n"


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").replace("name", "Student Name").replace("email", "E-MAIL").encode(),
        f"Ecology 301, spring\n\n{TABLE},\n\n".encode(),
        TABLE.replace("Bo Li", "name,email\n  Bo Li ").replace("bo@", "Bo@").encode(),
        TABLE.partition("\n")[2].encode(),
        "1. Zoë O'Neil <zoe@example.edu>\n2. Bo Li (bo@example.edu)".encode(),
        "Surname,ID,First name,Email address\nO'Neil,s0001,Zoë,zoe@example.edu\nLi,s0002,Bo,bo@example.edu".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(data):
    assert read_class_list(data) == CLASS


def test_a_workbook_keeps_its_ids_whole():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["Ecology 301"], [], ["Student ID", "Name"], [20270001, "Bo Li"], ["00123", "Bo Li"]]:
        book.active.append(row)
    book.save(file)
    assert read_class_list(file.getvalue()) == [("Bo Li", "20270001"), ("Bo Li", "00123")]


def test_a_comma_in_a_name_and_a_number_before_it_are_not_ids():
    assert read_class_list(b"1,Li,Bo\n2,Lee,Ann") == [("Li, Bo", None), ("Lee, Ann", None)]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("Ann Lee, Bo Li, Cy Young", "ambiguous_data", "several people"),
        ("a@example.edu; b@example.edu", "ambiguous_data", "several people"),
        ('"Ann Lee\nBo Li', "unreadable_data", "quotation mark"),
        ("name,email\n", "unreadable_data", "nobody"),
        ("Ann\n" * (limits.CLASS_LIST_STUDENTS + 1), "limit_exceeded", "students"),
    ],
    ids=lambda value: value[:20],
)
def test_a_list_that_is_unclear_is_refused_with_the_cause(text, code, words):
    with pytest.raises(Refusal, match=words) as refused:
        read_class_list(text.encode())
    assert refused.value.problem.code == code


@given(st.lists(st.sampled_from(["name", "id", "last", "Ann", "a@b.c", "1234", *',;\t\n\r"<\0 #']), max_size=20))
def test_any_text_gives_printable_names_or_a_refusal(parts):
    try:
        people = read_class_list("".join(parts).encode())
    except Refusal:
        return
    assert people and all(person.name.strip() and person.name.isprintable() for person in people)
