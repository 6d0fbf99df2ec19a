"""Extensions add to the class's rules, and can be read and removed."""

import csv

from support.school import PAST, RIGHT, code

LATER, LATEST = "2300-01-01T00:00:00Z", "2400-01-01T00:00:00Z"


def rules(student, path):
    seen = student.get(path).json()
    return seen["attempts"], seen["due_at"]


def test_each_part_is_granted_read_and_removed_alone(course):
    student, other, path = course.member(), course.member("student-2"), course.assign(attempts=1, due_at=PAST)
    own = f"{path}/extension?student=student-1"
    for change, expected in [
        ({"due_at": LATER}, (1, LATER)),
        ({"attempts": 3}, (3, LATER)),
        ({"due_at": None}, (3, PAST)),
    ]:
        course.instructor.put(own, json=change).raise_for_status()
        assert (rules(student, path), rules(other, path)) == (expected, (1, PAST))
    granted = {"student": "student-1", "attempts": 3, "due_at": None}
    assert student.get(own).json() == granted and course.instructor.get(f"{path}/extensions").json() == [granted]
    assert code(other.get(own)) == code(student.delete(own)) == (403, "forbidden")
    assert course.instructor.delete(own).status_code == 204
    assert (rules(student, path), course.instructor.get(f"{path}/extensions").json()) == ((1, PAST), [])


def test_an_old_extension_takes_nothing_away(course):
    student, path = course.member(), course.assign(attempts=1, due_at=PAST)
    course.instructor.put(f"{path}/extension?student=student-1", json={"due_at": "2002-01-01T00:00:00Z", "attempts": 2})
    for change in ({"attempts": 5, "due_at": LATEST}, {"attempts": None, "due_at": None}):
        course.instructor.patch(path, json=change).raise_for_status()
        assert rules(student, path) == tuple(change.values())
        graded = student.post(f"{path}/submissions", json={"answers": RIGHT}).json()
        assert (graded["score"], graded["attempts_left"]) == (3, change["attempts"] and 4)


def test_an_extension_after_late_work_lifts_the_penalty_while_it_stands(course):
    student, path = course.member(), course.assign(due_at=PAST, late_credit=0.5)
    submission = student.post(f"{path}/submissions", json={"answers": RIGHT}).headers["Location"]

    def grades():
        seen, [row] = (
            student.get(submission).json(),
            csv.DictReader(course.instructor.get(f"{path}/gradebook").iter_lines()),
        )
        assert (float(row["score"]), row["late"].lower()) == (seen["score"], str(seen["late"]).lower())
        [kept] = course.instructor.get("/v1/students/student-1").json()["submissions"]
        assert (kept["result"]["score"], kept["late"]) == (seen["score"], seen["late"])
        return seen["score"], seen["late"]

    own = f"{path}/extension?student=student-1"
    for due, expected in [("2002-01-01T00:00:00Z", (1.5, True)), (LATER, (3, False)), (None, (1.5, True))]:
        course.instructor.put(own, json={"due_at": due}).raise_for_status()
        assert grades() == expected
