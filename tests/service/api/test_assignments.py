"""Assignments and submissions over HTTP."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from serving import bootstrap, eventually
from support.school import FIR, PAST, RIGHT, School, code, gradebook, homework, question, submit


def test_one_person_sets_and_grades_with_no_key(server):
    assignment = server.client.post("/v1/assignments", json=homework()).json()
    graded = submit(
        server.client, f"/v1/assignments/{assignment['id']}", RIGHT | {"best": "full"}, student="student-1"
    ).json()
    assert (graded["score"], graded["max_score"]) == (2, 3)
    assert [found["status"] for found in graded["questions"]] == ["correct", "incorrect"]


def test_students_see_prompts_but_no_request_seed_or_unpublished_work(course):
    student, assignment = course.member(), course.assign(published=False, seed=987654321)
    assert student.get("/v1/assignments").json() == [] and submit(student, assignment).status_code == 404
    course.instructor.patch(assignment, json={"published": True}).raise_for_status()
    seen = (
        student.get(assignment).text
        + student.get("/v1/assignments").text
        + submit(student, assignment, {"aic": 1}).text
    )
    assert "What is the AIC?" in seen and "Fir cones" in seen
    assert [secret for secret in ("2278", "no_wave", "dnbinom", "987654321") if secret in seen] == []
    assert course.instructor.get(f"{assignment}/key").json()["definition"]["seed"] == 987654321


@pytest.mark.parametrize(
    ("broken", "field"),
    [
        (question("q", "aic", "fit"), "questions[1].analysis"),
        (question("q", "coefficients[a"), "questions[1].answer"),
        (question("q", "aic", request={"model": "cones ~ ~"}), "questions[1].request.model.formula"),
        (question("q", "aic", request={"model": "cones ~ height"}), "questions[1].request.model.formula"),
        (question("q", "coefficients"), "questions[1].answer"),
    ],
)
def test_a_broken_question_is_reported_and_nothing_is_kept(course, broken, field):
    reply = course.instructor.post("/v1/assignments", json=homework(questions=[question("fine", "aic"), broken]))
    assert (*code(reply), reply.json()["field"]) == (422, "broken_question", field)
    assert course.instructor.get("/v1/assignments").json() == []


def test_an_assignment_keeps_its_data_and_takes_its_submissions_with_it(course):
    dataset = course.instructor.post("/v1/datasets", content="y\n1\n2\n6\n").json()["id"]
    asked = [question("model", "model", request={"model": "y ~ dpois(rate)"})]
    student, assignment = course.member(), course.assign(data=dataset, questions=asked)
    course.instructor.delete(f"/v1/datasets/{dataset}").raise_for_status()
    assert student.get(student.get(assignment).json()["datasets"]["data"]).text.split() == ["y", "1", "2", "6"]
    assert submit(student, assignment, {"model": "y ~ dpois(exp(b))"}).json()["score"] == 1
    assert course.instructor.delete(assignment).status_code == 204
    assert student.get(assignment).status_code == 404
    assert course.instructor.get("/v1/students/student-1").json()["submissions"] == []


def test_faulty_answers_and_retries_cost_no_attempt(course):
    student, assignment = course.member(), course.assign(attempts=2)
    for answers in [{}, {"aicc": 1}, {"aic": "lots"}, {"aic": True}, {"aic": 10**400}, {"aic": "nan"}, {"best": [[]]}]:
        assert code(submit(student, assignment, answers)) == (422, "invalid_request")
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: submit(student, assignment, {"aic": 1}, "first").json(), range(6)))
    assert {(reply["id"], reply["attempt"], reply["attempts_left"]) for reply in replies} == {(replies[0]["id"], 1, 1)}
    assert code(submit(student, assignment, RIGHT, "first")) == (409, "conflict")
    last = submit(student, assignment, RIGHT, "second").json()
    assert code(submit(student, assignment, {"aic": 2})) == (409, "no_attempts_left")
    assert submit(student, assignment, RIGHT, "second").json() == last
    course.instructor.put(f"{assignment}/extension?student=student-1", json={"attempts": 3}).raise_for_status()
    assert submit(student, assignment, {"aic": 2}).json()["attempt"] == 3


def test_the_same_answers_cost_nothing_unless_they_could_gain(course):
    student, assignment = course.member(), course.assign(attempts=9)

    def attempt(answers, **rules):
        course.instructor.patch(assignment, json=rules).raise_for_status()
        return submit(student, assignment, answers, token=secrets.token_hex()).raise_for_status().json()["attempt"]

    assert [attempt(answers) for answers in (RIGHT, {"aic": 1}, {"best": " ", "aic": 1}, RIGHT)] == [1, 2, 2, 1]
    assert [attempt(RIGHT, counts="last"), attempt(RIGHT), attempt(RIGHT, due_at=PAST, attempts=3)] == [3, 3, 3]
    late = [attempt({"aic": 2278}, attempts=9, late_credit=credit) for credit in (0.5, 0.5, 0.4, 0.8)]
    assert [*late, attempt({"aic": 2278}, due_at=None)] == [4, 4, 4, 5, 6]


def test_submissions_at_once_cannot_pass_the_limit(course):
    grader, assignment = course.member("grader-1", "grader"), course.assign(attempts=3)
    with ThreadPoolExecutor(10) as pool:
        replies = list(pool.map(lambda aic: submit(grader, assignment, {"aic": aic}, student="student-1"), range(10)))
    assert sorted(reply.json()["attempt"] for reply in replies if reply.is_success) == [1, 2, 3]
    assert [code(reply) for reply in replies if not reply.is_success] == [(409, "no_attempts_left")] * 7


def test_late_work_is_refused_reduced_or_excused(course):
    student, assignment = course.member(), course.assign(due_at=PAST)
    assert code(submit(student, assignment)) == (409, "past_due")
    course.instructor.patch(assignment, json={"late_credit": 0.5}).raise_for_status()
    assert [submit(student, assignment).json()[field] for field in ("score", "late")] == [1.5, True]
    course.instructor.put(f"{assignment}/extension?student=student-1", json={"due_at": "2499-01-01T00:00:00Z"})
    assert submit(student, assignment).json()["score"] == 3
    assert submit(course.member("student-2"), assignment).json()["score"] == 1.5


def test_the_gradebook_has_every_student_no_trial_and_no_formula(course):
    student, assignment = course.member(), course.assign()
    course.member("=SUM(A1:A2)")
    for client, answers in [(student, RIGHT), (student, {"aic": 2278}), (course.instructor, RIGHT)]:
        submit(client, assignment, answers).raise_for_status()
    rows = gradebook(course, assignment)
    assert {name: (row["score"], row["attempts"]) for name, row in rows.items()} == {
        "student-1": ("3.0", "2"),
        "'=SUM(A1:A2)": ("", "0"),
    }
    course.instructor.patch(assignment, json={"counts": "last"}).raise_for_status()
    assert [gradebook(course, assignment)["student-1"][column] for column in ("score", "aic", "best")] == [
        "2.0",
        "2.0",
        "0.0",
    ]
    assert len(course.member("grader-1", "grader").get(f"{assignment}/submissions").json()) == 2


def test_each_student_is_graded_on_the_data_that_they_download(course):
    assignment = course.assign(personal={"method": "simulate", "model": FIR})
    first, second = course.member("student-1"), course.member("student-2")
    data = first.get(f"{assignment}/data/data").text
    assert data == course.instructor.get(f"{assignment}/data/data?student=student-1").text
    aic = first.post("/v1/fits", json={"data": {"csv": data}, "model": FIR}).json()["result"]["aic"]
    assert [submit(client, assignment, {"aic": aic}).json()["score"] for client in (first, second)] == [2, 0]
    assert second.get(f"{assignment}/data/data").text != data


def test_a_submission_comes_back_in_an_autograders_form(course):
    grader, assignment = course.member("grader-1", "grader"), course.assign()

    def results(shape, answers):
        return grader.post(
            f"{assignment}/submissions?format={shape}", json={"student": "student-1", "answers": answers}
        )

    reply = results("gradescope", {"aic": 2278})
    assert (reply.json()["score"], [test["status"] for test in reply.json()["tests"]]) == (2, ["passed", "failed"])
    assert grader.get(reply.headers["Location"]).json() == reply.json()
    assert results("prairielearn", {"aic": 2278}).json()["score"] == pytest.approx(2 / 3)
    assert results("prairielearn", {"aic": "lots"}).json()["gradable"] is False


def test_an_accepted_submission_outlives_a_kill_of_everything(tmp_path):
    with School(tmp_path / "home", workers=1) as first:
        course = first.course()
        assignment, headers = course.assign(attempts=1), {"Prefer": "respond-async", "Idempotency-Key": "once"}
        slow = course.instructor.post("/v1/comparisons", json=bootstrap(), headers=headers).headers["Location"]
        body = {"student": "student-1", "answers": RIGHT}
        eventually(lambda: course.instructor.get(slow).json()["status"] == "running")
        accepted = course.instructor.post(f"{assignment}/submissions", json=body, headers=headers)
        assert accepted.status_code == 202
        for process in [first.process, *first.descendants()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    with School(tmp_path / "home", workers=1) as second:
        instructor = second.holding(course.key)
        instructor.delete(slow).raise_for_status()
        retried = submit(instructor, assignment, token="once", student="student-1").json()
        assert (retried["id"], retried["score"]) == (accepted.json()["id"], 3)
        assert instructor.get(f"{assignment}/submissions").json() == [retried]


def test_rows_in_another_order_are_other_answers(course):
    asked = question("means", "predictions[*].mean", "predictions", {"model": FIR, "at": {"columns": {"dbh": [5, 10]}}})
    student, path = course.member(), course.assign(questions=[asked])
    rows = [("large", 63.406), ("small", 12.6996)]
    assert [submit(student, path, {"means": dict(order)}).json()["score"] for order in (rows, rows[::-1])] == [0, 1]
