"""What an editor asks of the server, and what a client reads of a job."""

import csv
import io
import re

from serving import bootstrap
from support.samples import EXAMPLES, FIR, words
from support.school import code
from wilks_schemas import limits


def previews(server, models, **more):
    return server.client.post("/v1/previews/models", json={"models": models, **more}).raise_for_status().json()


def test_each_model_is_read_or_has_its_fault_marked(server):
    by_wave = {"formula": FIR, "parameters": {"a": {"formula": "~ wave", "link": "log"}}}
    plain, waves, *faulty = previews(
        server, [FIR, by_wave, "cones ~ dhb", "cones ~ dpois(a * DBH)", "y ~ ("], columns=["cones", "dbh", "wave"]
    )
    assert (plain["distribution"], plain["parameters"], plain["problem"]) == (
        "negative binomial",
        ["a", "b", "k"],
        None,
    )
    assert waves["text"] == f"{FIR}\nlog(a) ~ wave"
    found = [(each["problem"]["code"], each["problem"]["position"]) for each in faulty]
    marked = [(kind, at["text"][at["start"] : at["end"]]) for kind, at in found]
    assert marked[:2] == [("unknown_column", "dhb"), ("likely_typo", "DBH")] and marked[2][0] == "syntax_error"


def test_models_get_the_names_that_a_comparison_gives_them(server):
    models = [FIR, f"{FIR}; a ~ wave", "m <- glm(cones ~ dbh, poisson)"]
    table = server.client.post("/v1/comparisons", json={"data": {"example": "fir"}, "models": models}).json()["result"]
    assert {each["name"] for each in previews(server, models)} == {row["name"] for row in table["table"]}


def test_every_distribution_of_the_vocabulary_reads_with_its_usual_arguments(server):
    known = server.client.get("/v1/vocabulary").json()["distributions"]
    models = [
        f"y ~ {name}({', '.join(f'{a} = x{at}' for at, a in enumerate(own))})" for name, own in known.items() if own
    ]
    assert len(models) > 15 and not [each["problem"] for each in previews(server, models) if each["problem"]]


def test_a_diagram_is_drawn_and_leaves_no_job(course):
    student = course.member(jobs=1)
    busy = student.post("/v1/comparisons", json=bootstrap(), headers={"Prefer": "respond-async"}).json()["id"]
    assert "confounder" in words(student.post("/v1/previews/diagram", json=EXAMPLES["dags"]).text)
    assert code(student.post("/v1/previews/diagram", json={"dag": "a -> b -> a"})) == (422, "cyclic_graph")
    assert [job["id"] for job in student.get("/v1/jobs").json()] == [busy]
    assert student.get(f"/v1/jobs/{busy}?wait=0.05").json()["status"] in ("queued", "running")
    student.delete(f"/v1/jobs/{busy}")


def test_previews_need_a_key_and_have_a_limit(course):
    for path in ("models", "diagram"):
        assert course.school.client.post(f"/v1/previews/{path}", json={}).status_code == 401
        assert (
            course.instructor.post(f"/v1/previews/{path}", content=b" " * (limits.PREVIEW_BYTES + 1)).status_code == 413
        )


def test_only_its_owner_reads_a_jobs_request(course):
    student = course.member()
    path = student.post("/v1/fits", json=EXAMPLES["fits"], headers={"Prefer": "respond-async"}).headers["Location"]
    assert student.get(f"{path}?wait=60").json()["status"] == "succeeded"
    assert student.get(f"{path}/request").json() == EXAMPLES["fits"]
    assert {other.get(f"{path}/request").status_code for other in (course.member("student-2"), course.instructor)} == {
        404
    }
    course.assign()
    coursework = [job for job in course.instructor.get("/v1/jobs").json() if job["analysis"] != "fits"]
    assert all(course.instructor.get(f"/v1/jobs/{job['id']}/request").status_code == 404 for job in coursework)


def test_each_table_of_a_report_is_a_csv_with_every_digit(server):
    job = server.client.post("/v1/comparisons", json=EXAMPLES["comparisons"]).json()
    path = f"/v1/jobs/{job['id']}"
    numbers = re.findall(r'data-table="(\d+)"', server.client.get(f"{path}?format=html&plots=false").text)
    tables = [
        list(csv.DictReader(io.StringIO(server.client.get(f"{path}?format=csv&table={n}").text))) for n in numbers
    ]
    assert [float(row["estimate"]) for row in tables[2]] == [
        c["estimate"] for c in job["result"]["table"][0]["coefficients"]
    ]
    assert "lowest AIC" in server.client.get(f"{path}?format=text&details=true").text
