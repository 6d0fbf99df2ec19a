"""Mending questions after work is in. The key asks for the BIC by mistake, and the mend makes that the AIC."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
from scipy import stats

from serving import eventually
from support.school import FUTURE, PAST, School, code, gradebook, question, submit

MEAN = {"model": "y ~ dpois(rate)"}
COUNTS = [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7, 9, 12, 13, 15, 18, 21, 22, 30]
DATA = {"columns": {"y": COUNTS}}
RATE = question("rate", "coefficients[rate].estimate", request=MEAN)
MISTAKEN, MENDED = (
    [question("aic", path, request=MEAN, points=2, tolerance={"digits": 5}), RATE] for path in ("bic", "aic")
)
OWN = {"method": "resample"}


def worked(counts=COUNTS, penalty=2.0):
    return {"aic": penalty - 2 * stats.poisson.logpmf(counts, np.mean(counts)).sum(), "rate": np.mean(counts)}


def with_bic(counts=COUNTS):
    return worked(counts, np.log(len(counts)))


def downloaded(client, path, **whose):
    return pandas.read_csv(
        io.StringIO(client.get(f"{path}/data/data", params=whose).raise_for_status().text)
    ).y.tolist()


def scores(course, path):
    return {name: float(row["score"]) for name, row in gradebook(course, path).items() if row["score"]}


def mend(course, path, questions=MENDED, **more):
    return course.instructor.patch(path, json={"questions": questions, **more})


def test_a_preview_changes_nothing_and_the_mend_does_what_it_showed(course):
    ann, bo, cy = map(course.member, ["ann", "bo", "cy"])
    path = course.assign(data=DATA, questions=MISTAKEN, personal=OWN, attempts=3)
    data = [downloaded(student, path) for student in (ann, bo, cy)]
    for student, answers in [(ann, {"aic": 1}), (ann, worked(data[0])), (bo, with_bic(data[1]))]:
        submit(student, path, answers).raise_for_status()
    before = [course.instructor.get(path + part).json() for part in ("", "/key", "/class", "/submissions")]

    shown = course.instructor.post(f"{path}/regrade-previews", json={"questions": MENDED, "title": "New"}).json()
    assert [(found["student"], found["before"], found["after"]) for found in shown["changes"]] == [
        ("ann", 1, 3),
        ("bo", 3, 1),
    ]
    assert [course.instructor.get(path + part).json() for part in ("", "/key", "/class", "/submissions")] == before

    submit(cy, path, worked(data[2])).raise_for_status()
    assert mend(course, path, title="New").json()["title"] == "New"
    assert scores(course, path) == {"ann": 3, "bo": 1, "cy": 3}
    assert [downloaded(student, path) for student in (ann, bo, cy)] == data
    last, first = ann.get(f"{path}/submissions").json()
    assert (last["attempt"], last["attempts_left"], first["earlier_grades"]) == (2, 1, [])
    assert [grade["score"] for grade in last["earlier_grades"]] == [1]

    mend(course, path, MISTAKEN).raise_for_status()
    assert scores(course, path) == {"ann": 1, "bo": 3, "cy": 1}
    assert [grade["score"] for grade in ann.get(f"{path}/submissions").json()[0]["earlier_grades"]] == [1, 3]


def test_penalties_extensions_and_scores_set_by_hand_outlast_a_regrade(course):
    path = course.assign(data=DATA, questions=MISTAKEN, due_at=PAST, late_credit=0.5)
    for name in ("late", "excused", "by hand"):
        submit(course.instructor, path, worked(), student=name).raise_for_status()
    course.instructor.put(f"{path}/score?student=by hand", json={"score": 2.5}).raise_for_status()
    mend(course, path, late_credit=0.1).raise_for_status()
    course.instructor.put(f"{path}/extension?student=excused", json={"due_at": FUTURE})
    assert scores(course, path) == {"late": 1.5, "excused": 3, "by hand": 2.5}
    mend(course, path, MENDED[:1]).raise_for_status()
    assert scores(course, path) == {"late": 1, "excused": 2, "by hand": 2}
    assert code(course.instructor.put(f"{path}/score?student=late", json={"score": 2.5})) == (422, "invalid_request")


def test_answers_follow_their_questions_by_name(course):
    student, path = course.member(), course.assign(data=DATA, questions=MENDED)
    submit(student, path, worked()).raise_for_status()
    interval = question("aic", "coefficients[rate]", request=MEAN)
    mend(course, path, [question("n", "n", request=MEAN), RATE | {"points": 4}, interval]).raise_for_status()
    [graded] = student.get(f"{path}/submissions").json()
    assert [found["status"] for found in graded["questions"]] == ["unanswered", "correct", "incorrect"]
    assert (graded["score"], graded["max_score"]) == (4, 6)


def test_work_that_is_handed_in_during_a_regrade_is_regraded_too(course):
    path = course.assign(data=DATA, questions=MISTAKEN, personal=OWN)
    names = [f"student-{number}" for number in range(24)]
    answers = {name: worked(downloaded(course.instructor, path, student=name)) for name in names}

    def step(name):
        if name in (names[4], names[10], names[16]):
            mend(course, path, MISTAKEN if name == names[10] else MENDED, title=name)
        return submit(course.instructor, path, answers[name], student=name).json()["score"]

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(step, names)) <= {1, 3}
    final = course.instructor.get(f"{path}/key").json()["definition"]["questions"][0]["answer"]
    assert scores(course, path) == dict.fromkeys(names, 3 if final == "aic" else 1)


def test_a_regrade_that_is_longer_than_the_time_limit_goes_on_where_it_paused(tmp_path):
    slow = question("slow", "intervals[rate].percentile_upper", "bootstraps", MEAN | {"replicates": 20_000})
    with School(tmp_path / "home", workers=1, time_limit=3, log_format="json") as school:
        course, names = school.course(), [f"student-{number}" for number in range(60)]
        path = course.assign(data=DATA, questions=MISTAKEN, personal=OWN)
        for name in names:
            answers = worked(downloaded(course.instructor, path, student=name))
            submit(course.instructor, path, answers, student=name).raise_for_status()
        mend(course, path, [*MENDED, slow]).raise_for_status()
        assert school.events("job", analysis="regrade", outcome="stopped")
        assert scores(course, path) == dict.fromkeys(names, 3)
        assert {len(each["earlier_grades"]) for each in course.instructor.get(f"{path}/submissions").json()} == {1}


def test_a_mend_that_fails_changes_nothing(course):
    student, path = course.member(), course.assign(data=DATA, questions=MISTAKEN)
    submit(student, path, worked()).raise_for_status()
    read = course.instructor.get(path).json()
    assert code(mend(course, path, [question("aic", "nothing", request=MEAN)], title="New")) == (422, "broken_question")
    for change in ({"personal": OWN}, {"data": {"columns": {"y": [1, 2]}}}):
        assert code(course.instructor.patch(path, json=change | {"published": False})) == (409, "conflict")
    assert (course.instructor.get(path).json(), scores(course, path)) == (read, {"student-1": 1})
    mend(course, path, revision=read["revision"]).raise_for_status()
    assert code(mend(course, path, [RATE], revision=read["revision"])) == (409, "conflict")
    assert scores(course, path) == {"student-1": 3}


def test_a_mend_that_a_students_data_cannot_answer_names_them(school, course):
    data = {"columns": {"y": COUNTS, "site": ["rare"] + ["common"] * 19}}
    path = course.assign(data=data, questions=MISTAKEN, personal=OWN, seed=1)
    files = {name: course.instructor.get(f"{path}/data/data?student={name}").text for name in "abcdefgh"}
    by_site = question("site", "coefficients[siterare].estimate", request={"model": "y ~ site"})
    refused = mend(course, path, [by_site])
    assert code(refused) == (422, "broken_question")
    named = re.match(r"On the data of (\S+):", refused.json()["detail"])[1]
    assert "rare" not in files[named]
    course.instructor.delete(f"/v1/students/{named}").raise_for_status()
    assert not any(f"On the data of {named}".encode() in file.read_bytes() for file in school.home.glob("*.sqlite*"))
    assert len(course.instructor.get(path).json()["questions"]) == 2


def test_a_mend_needs_neither_the_uploaded_data_nor_its_author(course):
    dataset = course.instructor.post("/v1/datasets", json=DATA).json()["id"]
    path = course.assign(data=dataset, questions=MISTAKEN)
    submit(course.member(), path, worked()).raise_for_status()
    course.instructor.delete(f"/v1/datasets/{dataset}").raise_for_status()
    course.member("colleague", "instructor").patch(path, json={"questions": MENDED}).raise_for_status()
    assert scores(course, path) == {"student-1": 3}


def test_data_can_change_until_it_is_published(course):
    student, path = course.member(), course.assign(data=DATA, questions=MENDED, personal=OWN, published=False)
    assert set(downloaded(course.instructor, path, student="student-1")) <= set(COUNTS)
    larger = [count + 100 for count in COUNTS]
    course.instructor.patch(path, json={"data": {"columns": {"y": larger}}, "published": True}).raise_for_status()
    assert set(own := downloaded(student, path)) <= set(larger)
    assert submit(student, path, worked(own)).json()["score"] == 3


def test_a_regrade_can_be_followed_without_waiting(course):
    path = course.assign(data=DATA, questions=MISTAKEN)
    submit(course.member(), path, worked()).raise_for_status()
    begun = course.instructor.patch(path, json={"questions": MENDED}, headers={"Prefer": "respond-async"})
    eventually(lambda: course.instructor.get(begun.headers["Location"]).json()["status"] == "succeeded")
    assert course.instructor.get(path).json()["regrade"] is None
    assert scores(course, path) == {"student-1": pytest.approx(3)}


def test_a_mend_that_is_sent_twice_at_once_keeps_its_new_data(course):
    path = course.assign(data=DATA, questions=MISTAKEN)
    more = question("other", "model", request=MEAN | {"data": {"columns": {"y": [7, 8, 9]}}})
    with ThreadPoolExecutor(2) as pool:
        assert any(reply.is_success for reply in list(pool.map(lambda _: mend(course, path, [*MENDED, more]), "ab")))
    assert course.instructor.get(f"{path}/data/data-2").text.split() == ["y", "7", "8", "9"]


def test_a_preview_does_not_speak_for_work_that_came_after_it(course):
    student, path = course.member(), course.assign(data=DATA, questions=MISTAKEN)
    preview = course.instructor.post(f"{path}/regrade-previews", json={"questions": MENDED}).headers["Location"]
    submit(student, path, worked()).raise_for_status()
    shown = course.instructor.get(preview).json()
    assert ([(found["before"], found["after"]) for found in shown["changes"]], shown["unchanged"]) == ([(1, None)], 0)


def test_partial_credit_follows_the_points_and_the_rule(course):
    interval = question("rate", "coefficients[rate]", request=MEAN)
    path, mean = course.assign(data=DATA, questions=[interval, MENDED[0]]), np.mean(COUNTS)
    submit(course.member(), path, {"rate": [mean - 1.96 * np.sqrt(mean / len(COUNTS)), 99]}).raise_for_status()
    found = []
    for change in ({"points": 5}, {"points": 0}, {"points": 3}, {"partial_credit": False}, {}):
        mend(course, path, [interval | change, MENDED[0]]).raise_for_status()
        found.append(scores(course, path)["student-1"])
    assert found == [2.5, 0, 1.5, 0, 0.5]
