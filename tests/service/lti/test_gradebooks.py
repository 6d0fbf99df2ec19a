"""What Canvas's and Moodle's gradebooks make of the scores that they are sent."""

from datetime import UTC, datetime, timedelta

import pytest

from service.lti.launching import delivery, launch, link, session
from service.lti.platforms import CanvasGradebook, StrictPlatform
from serving import eventually
from support.school import RIGHT, homework

PART = {"best": "no_wave"}


class Term:
    """One student, on one linked assignment."""

    def __init__(self, school, lms, **rules):
        self.lms, self.linked = lms, link(school, lms, homework(**rules))
        (self.instructor, self.path), self.student = self.linked, session(school, launch(lms))

    def submit(self, answers):
        self.student.post(f"{self.path}/submissions", json={"answers": answers}).raise_for_status()

    def resend(self):
        self.instructor.post(f"{self.path}/deliveries").raise_for_status()

    def settled(self, status="delivered"):
        def found():
            now = delivery(self.linked, self.student)
            return now["status"] == status and now["tries"] and now

        return eventually(found)


@pytest.fixture
def lms(school):
    with StrictPlatform(school) as platform:
        yield platform


def test_only_new_work_spends_an_attempt_or_replaces_the_teachers_grade(school, lms):
    term, lms.gradebook = Term(school, lms), (cell := CanvasGradebook(allowed_attempts=2))
    for answers, grade, attempts in [(PART, 1 / 3, 1), ({"aic": RIGHT["aic"]}, 2 / 3, 2)]:
        term.submit(answers)
        term.settled()
        assert (cell.grade, cell.attempts) == (grade, attempts)
    cell.entered, cell.allowed = 0.9, 5
    for step in (term.resend, lambda: term.submit(PART | {"aic": 1})):
        step()
        term.settled()
    assert (cell.grade, cell.attempts, cell.taken) == (0.9, 2, 4)
    cell.allowed = 2
    term.submit(RIGHT)
    term.settled()
    assert (cell.grade, cell.attempts) == (1, 2)


def test_lateness_is_deducted_once_and_an_extension_lifts_it(school, lms):
    due = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=30)
    term, lms.gradebook = (
        Term(school, lms, due_at=due.isoformat(), late_credit=0.5),
        (cell := CanvasGradebook(due_at=due)),
    )
    term.submit(RIGHT)
    name = term.settled()["student"]
    assert cell.grade == 0.5
    term.instructor.put(f"{term.path}/extension?student={name}", json={"due_at": "2400-01-01T00:00:00Z"})
    term.settled()
    assert (cell.grade, cell.attempts) == (1, 1)


def test_canvas_judges_lateness_where_wilks_has_no_deadline(school, lms):
    term, lms.gradebook = Term(school, lms), CanvasGradebook(due_at=datetime.now(UTC) - timedelta(hours=30))
    term.submit(RIGHT)
    term.settled()
    assert lms.gradebook.grade == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("place", "failure", "status", "cause"),
    [
        ("scores", (403, "", "Line item does not exist."), "refused", "403 Line item does not exist."),
        ("scores", (403, "403 Forbidden (Rate Limit Exceeded)"), "pending", "Rate Limit"),
        ("token", (400, '{"error": "invalid_client"}'), "pending", "invalid_client"),
    ],
)
def test_a_refusal_is_retried_only_if_it_can_pass_and_its_cause_is_kept(school, lms, place, failure, status, cause):
    term, lms.failures = Term(school, lms), {place: failure}
    term.submit(RIGHT)
    assert cause in term.settled(status)["error"]
    lms.failures = {}
    term.resend()
    term.settled()
    assert lms.given() == 3


def test_canvas_hears_of_a_regrade_that_changes_only_the_total(school, lms):
    term, lms.gradebook = Term(school, lms), (cell := CanvasGradebook())
    term.submit(PART)
    term.settled()
    questions = homework()["questions"]
    term.instructor.patch(
        term.path, json={"questions": [questions[0] | {"points": 3}, questions[1]]}
    ).raise_for_status()
    term.settled()
    assert (cell.grade, cell.attempts) == (1 / 4, 1)


def test_a_score_set_by_hand_arrives_with_its_comment_and_can_be_taken_back(school, lms):
    term = Term(school, lms)
    path = f"{term.path}/score?student={term.student.get('/v1/me').json()['name']}"
    term.instructor.put(path, json={"score": 2.5, "comment": "On paper."}).raise_for_status()
    term.settled()
    assert (lms.given(), lms.grades["student-1"]["comment"]) == (2.5, "On paper.")
    term.instructor.delete(path).raise_for_status()
    term.settled()
    assert lms.given() is None
