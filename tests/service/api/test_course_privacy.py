"""Who can call each route of a course. Every such route must be in the table, so a new one cannot be forgotten."""

import pytest
import sqlalchemy as sa

from support.school import FIR, MODELS, RIGHT, code, homework, question, submit
from wilks_store.callers import owner_of
from wilks_store.database import connect
from wilks_store.tables import metadata

MEMBERS, STAFF, INSTRUCTORS = {"student", "grader", "instructor"}, {"grader", "instructor"}, {"instructor"}
OF_ASSIGNMENT = {
    "GET ": MEMBERS,
    "PATCH ": INSTRUCTORS,
    "POST /copies": INSTRUCTORS,
    "GET /export": INSTRUCTORS,
    "GET /data/{name}": MEMBERS,
    "GET /data/{name}?student=ann": STAFF,
    "GET /data/{name}?original=true": INSTRUCTORS,
    "POST /data/{name}": MEMBERS,
    "POST /data/{name}?student=ann": STAFF,
    "POST /data/{name}?original=true": INSTRUCTORS,
    "GET /key": INSTRUCTORS,
    "GET /key?own=true": INSTRUCTORS,
    "GET /key?student=ann": INSTRUCTORS,
    "POST /trials": STAFF,
    "GET /class": STAFF,
    "GET /gradebook": STAFF,
    "PUT /score?student=ann": INSTRUCTORS,
    "DELETE /score?student=ann": INSTRUCTORS,
    "GET /regrades/{regrade_id}": INSTRUCTORS,
    "POST /regrade-previews": INSTRUCTORS,
    "GET /draft": MEMBERS,
    "PUT /draft": MEMBERS,
    "POST /submissions": STAFF,
    "GET /submissions": MEMBERS,
    "GET /submissions?student=ann": STAFF,
    "GET /submissions/{submission_id}": STAFF,
    "DELETE /submissions/{submission_id}": STAFF,
    "PUT /extension?student=ann": INSTRUCTORS,
    "GET /extension?student=ann": STAFF,
    "GET /extensions": STAFF,
    "DELETE /extension?student=ann": INSTRUCTORS,
    "GET /deliveries": INSTRUCTORS,
    "POST /deliveries": INSTRUCTORS,
    "DELETE ": INSTRUCTORS,
}
OF_COURSE = {
    "GET /v1/example-assignments": INSTRUCTORS,
    "GET /v1/earlier-assignments": INSTRUCTORS,
    "POST /v1/previews/class-list": INSTRUCTORS,
    "POST /v1/students": INSTRUCTORS,
    "GET /v1/students": STAFF,
    "POST /v1/courses": INSTRUCTORS,
    "POST /v1/lti/students": STAFF,
}
ASSIGNMENT = "/v1/assignments/{assignment_id}"
SECRET = "only-ann-wrote-this"


@pytest.fixture
def anns_work(course):
    """The ids of an assignment and of its parts, after Ann has left a record of every kind."""
    ann, path = course.member("ann"), course.assign(personal={"method": "resample"})
    submission = submit(ann, path, {"best": SECRET}).json()["id"]
    ann.put(f"{path}/draft", json={"answers": {"best": f"{SECRET} again"}}).raise_for_status()
    course.instructor.put(f"{path}/score?student=ann", json={"score": 1, "comment": SECRET}).raise_for_status()
    course.instructor.put(f"{path}/extension?student=ann", json={"attempts": 9}).raise_for_status()
    mended, proposed = ({"questions": [question("best", answer)]} for answer in ("bic", "aic"))
    course.instructor.patch(path, json=mended).raise_for_status()
    preview = course.instructor.post(f"{path}/regrade-previews", json=proposed).json()["id"]
    return {
        "assignment_id": path.rpartition("/")[2],
        "submission_id": submission,
        "regrade_id": preview,
        "name": "data",
    }


def test_each_route_is_open_to_its_roles_alone_and_to_no_other_course(school, course, anns_work):
    paths = school.client.get("/openapi.json").json()["paths"]
    routes = {route.replace(" ", f" {ASSIGNMENT}"): roles for route, roles in OF_ASSIGNMENT.items()}
    described = {f"{method.upper()} {path}" for path in paths if path.startswith(ASSIGNMENT) for method in paths[path]}
    assert {route.partition("?")[0] for route in routes} == described
    elsewhere = school.course()
    here = {role: course.member(f"another {role}", role, requests_per_minute=9999) for role in ("student", "grader")}
    strangers = [
        elsewhere.instructor,
        elsewhere.member("ann", requests_per_minute=9999),
        elsewhere.member("g", "grader"),
    ]

    def call(client, route):
        method, path = route.split()
        content = paths[path.partition("?")[0]][method.lower()].get("requestBody", {}).get("content", {})
        body = content.get("application/json", {}).get("example")
        if body and "answers" in body:
            body = {"answers": {"best": 1}} | ({} if "draft" in path else {"student": "ann"})
        return client.request(method, path.format(**anns_work), json=body)

    records = course.instructor.get("/v1/students/ann").json()
    for route, roles in (OF_COURSE | routes).items():
        closed = [client for role, client in here.items() if role not in roles] + strangers * (route in routes)
        for client in closed:
            assert code(call(client, route)) in ((403, "forbidden"), (404, "not_found")), route
        assert code(call(school.client, route)) == (401, "unauthorized"), route
    assert course.instructor.get("/v1/students/ann").json() == records

    for route, roles in (OF_COURSE | routes).items():
        for role, client in (here | {"instructor": course.instructor}).items():
            if role in roles:
                reply = call(client, route)
                assert reply.status_code not in (401, 403, 404, 500), (route, role, reply.text)
                assert f"{SECRET} again" not in reply.text and (role != "student" or SECRET not in reply.text), route


def test_ids_from_another_course_or_assignment_lead_nowhere(school, course, anns_work):
    other, job = school.course(), course.instructor.post("/v1/fits", json={"data": {"example": "fir"}, "model": FIR})
    for client, path in [(other.instructor, other.assign()), (course.instructor, course.assign())]:
        for part in ("regrades/{regrade_id}", "regrades/{assignment_id}", "submissions/{submission_id}"):
            assert code(client.get(f"{path}/{part.format(**anns_work)}")) == (404, "not_found")
        for sealed in ("regrade_id", "assignment_id", "submission_id"):
            assert code(client.get(f"/v1/jobs/{anns_work[sealed]}/askables")) == (404, "not_found")
    assert code(other.instructor.get(f"{job.headers['Location']}/askables")) == (404, "not_found")
    assert code(course.member().get(f"{job.headers['Location']}/askables")) == (403, "forbidden")
    copying = {"title": "Mine", "assignments": [anns_work["assignment_id"]]}
    assert code(other.instructor.post("/v1/courses", json=copying)) == (404, "not_found")
    original = course.instructor.get(f"/v1/assignments/{anns_work['assignment_id']}/key").json()["datasets"]["data"]
    assert code(other.instructor.post("/v1/assignments", json=homework(data=original))) == (404, "not_found")
    assert other.instructor.get("/v1/earlier-assignments").json() == other.instructor.get("/v1/students").json() == []


def test_how_a_draft_reads_says_nothing_of_the_key(course):
    student = course.member()
    paths = [course.assign(questions=[question("q", answer)]) for answer in ("aic", "coefficients[b].estimate")]
    drafts = [student.put(f"{path}/draft", json={"answers": {"q": RIGHT["aic"]}}).json() for path in paths]
    assert drafts[0]["readings"] == drafts[1]["readings"] and drafts[0]["readings"]["q"]["text"] == "2278.03"


@pytest.mark.parametrize("removed", ["student", "assignment"])
def test_what_is_removed_leaves_no_row_behind(school, course, anns_work, removed):
    if removed == "student":
        path, marks = "/v1/students/ann", [owner_of(course.id, "student", "ann").owner]
    else:
        path, marks = f"/v1/assignments/{anns_work['assignment_id']}", [anns_work["assignment_id"]]

    def tables_with_a_trace():
        with connect(school.home).connect() as connection:
            rows = {table.name: repr(connection.execute(sa.select(table)).all()) for table in metadata.sorted_tables}
        return {name for name, text in rows.items() if any(mark in text for mark in marks)}

    assert tables_with_a_trace() >= {"drafts", "overrides", "regrades", "student_keys", "submissions", "jobs"}
    course.instructor.delete(path).raise_for_status()
    assert tables_with_a_trace() == set()


def test_how_a_made_up_table_reads_does_not_tell_the_best_model(course):
    asked = [question(name, f"table[{name}].aic", "comparisons", {"models": MODELS}) for name in ("no_wave", "full")]
    student, path = course.member(), course.assign(questions=[homework()["questions"][1], *asked])
    table = "        df AIC\nno_wave  3 111\nfull     5 222"
    read = student.put(f"{path}/draft", json={"answers": {"no_wave": table, "full": table}}).json()["readings"]
    assert read["no_wave"]["problem"]["detail"] == read["full"]["problem"]["detail"]


def test_a_mistyped_name_gets_no_key_and_joins_no_class(course):
    path = course.assign(personal={"method": "resample"})
    assert code(course.instructor.get(f"{path}/key?student=nobody")) == (404, "not_found")
    trial = course.instructor.post(f"{path}/trials", json={"student": "nobody", "answers": RIGHT})
    assert (code(trial), course.instructor.get("/v1/students").json()) == ((404, "not_found"), [])
