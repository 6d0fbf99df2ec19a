"""What students hand in, how it is read, and how it is marked."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Input, Output
from wilks_schemas.courses import Name
from wilks_schemas.jobs import Status
from wilks_schemas.problems import Problem

Verdict = Literal["correct", "partly_correct", "incorrect", "unanswered"]


class DraftRequest(Input):
    answers: dict[str, Any] = Field(max_length=limits.QUESTIONS)


class SubmissionRequest(DraftRequest):
    student: Name | None = None
    """For whom an instructor or a grader submits. Without it theirs is a trial, which no gradebook shows."""


class AnswerReading(Output):
    """How an answer is understood. It says nothing of whether the answer is right."""

    text: str = ""
    table: list[list[str]] = Field(default_factory=list)
    """The header and the rows of a table."""
    doubtful: bool = False
    """Whether it is plainly amiss, though it would be accepted and marked."""
    problem: Problem | None = None
    """Why it cannot be read. A submission with this answer would be refused."""


class Draft(Output):
    """Answers that are kept but not handed in."""

    answers: dict[str, Any]
    saved_at: datetime | None
    readings: dict[str, AnswerReading]
    """Of each answer that is not blank."""
    columns: list[str]
    """Those of the assignment's data, which a model can use."""


class Feedback(Output):
    name: str
    score: float
    max_score: float
    status: Verdict
    feedback: str
    slips: list[str] = Field(default_factory=list)
    """The codes of the slips that the feedback names."""


class Grade(Output):
    score: float
    max_score: float
    late: bool
    """If so, `score` is the questions' total times `late_credit`."""
    questions: list[Feedback]


class EarlierGrade(Grade):
    replaced_at: datetime


class Submission(Output):
    id: str
    assignment: str
    student: str | None
    status: Status
    error: Problem | None
    """Why it could not be graded, in which case it costs no attempt."""
    created_at: datetime
    attempt: int
    attempts_left: int | None
    late: bool
    answers: dict[str, Any]
    score: float | None
    max_score: float
    questions: list[Feedback]
    earlier_grades: list[EarlierGrade]
    """Those that regrades have changed, oldest first."""
