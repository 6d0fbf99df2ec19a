"""Class lists, sign-in links and sessions."""

import csv

import pytest

from support.school import FUTURE, code
from wilks_store import keys
from wilks_store.database import connect


def enrol(course, text):
    listed = course.instructor.post("/v1/previews/class-list", content=text).raise_for_status().json()
    new = [{"name": each["name"], "display_name": each["display_name"]} for each in listed if each["new"]]
    return course.instructor.post("/v1/students", json={"students": new}).raise_for_status().json() if new else None


def key_in(link):
    return link.rpartition("/#/sign-in/")[2]


def session_of(school, client):
    return school.holding(client.post("/v1/session").raise_for_status().json()["token"])


def test_namesakes_stay_two_and_a_list_that_is_added_again_adds_only_the_new(school, course):
    first = enrol(course, "Ann Lee\nBo\nann lee")["students"]
    assert [each["name"] for each in first] == ["Ann Lee", "Bo", "ann lee (2)"]
    assert enrol(course, "BO\nAnn Lee\nAnn Lee") is None
    assert [each["name"] for each in enrol(course, "Ann Lee\nAnn Lee\nAnn Lee\nCy")["students"]] == [
        "Ann Lee (3)",
        "Cy",
    ]
    one, other = (school.holding(key_in(first[at]["link"])) for at in (0, 2))
    dataset = one.post("/v1/datasets", content="y\n1\n").headers["Location"]
    assert (other.get(dataset).status_code, other.get("/v1/me").json()["display_name"]) == (404, "ann lee")


def test_a_list_with_other_identifiers_doubles_nobody(course):
    enrol(course, "name,id,email\nJosé,00789,\nAnn,00123,ann@example.edu")
    assert enrol(course, "name,id,email\nJosé,00789,jose@example.edu\nAnn,00123,") is None
    assert [each["name"] for each in enrol(course, "Ann, other@example.edu")["students"]] == ["other@example.edu"]


def test_a_class_is_enrolled_whole_or_not_at_all(course):
    course.member("Bo")
    for names in (["Ann", "bo"], ["Ann", "Ann"], ["Ann", "ANN"]):
        reply = course.instructor.post("/v1/students", json={"students": [{"name": name} for name in names]})
        assert code(reply) == (409, "conflict")
    assert [each["name"] for each in course.instructor.get("/v1/students").json()] == ["Bo"]


def test_a_name_stays_text_in_the_file_of_links(course):
    [row] = csv.DictReader(enrol(course, "name,email\n=1+1,a@example.edu")["csv"].splitlines())
    assert (row["name"], row["email_or_id"]) == ("'=1+1", "a@example.edu")


@pytest.mark.parametrize("ending", ["signing out", "revoking", "replacing", "erasing"])
def test_a_session_ends(school, course, ending):
    student = course.member()
    session, other = session_of(school, student), session_of(school, student)
    assert session.get("/v1/me").json()["name"] == "student-1"
    assert code(session.post("/v1/session")) == (403, "forbidden")
    [key] = [key["id"] for key in course.instructor.get("/v1/keys").json() if key["role"] == "student"]
    {
        "signing out": lambda: session.delete("/v1/session"),
        "revoking": lambda: course.instructor.delete(f"/v1/keys/{key}"),
        "replacing": lambda: course.instructor.post("/v1/keys", json={"name": "student-1", "replace": True}),
        "erasing": lambda: course.instructor.delete("/v1/students/student-1"),
    }[ending]().raise_for_status()
    alive = [client.get("/v1/me").is_success for client in (session, other, student)]
    assert alive == [False, *[ending == "signing out"] * 2]
    assert session.headers["Authorization"].split()[1] not in school.log.read_text()


def test_a_session_runs_out_after_eight_hours(school, course, monkeypatch):
    token = course.member().post("/v1/session").json()["token"]
    store, now = keys.KeyStore(connect(school.home)), keys.time.time()
    for hours, lasts in [(7.9, True), (8.1, False)]:
        monkeypatch.setattr(keys.time, "time", lambda hours=hours: now + hours * 3600)
        assert bool(store.holder(token)) == lasts


def test_an_instructor_cannot_outlast_their_own_key(school, course):
    ending = {"name": "visitor", "role": "instructor", "expires_at": FUTURE}
    session = session_of(school, school.holding(course.instructor.post("/v1/keys", json=ending).json()["key"]))
    asked = [{"name": "student-1"}, {"name": "visitor", "role": "instructor", "replace": True}]
    assert [session.post("/v1/keys", json=body).json()["expires_at"] for body in asked] == [None, FUTURE]
