"""Where each student stands on an assignment, and what a regrade would do to that."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wilks_schemas.base import Input, Notice, Output
from wilks_schemas.courses import Delivery
from wilks_schemas.jobs import Status
from wilks_schemas.problems import Problem
from wilks_schemas.submissions import Feedback, Verdict


class Override(Input):
    """A score that an instructor sets. It counts in place of any submission's, until it is removed."""

    score: float = Field(ge=0)
    comment: str = Field(default="", max_length=2000, pattern=r"^[^\x00]*$")
    """The student sees it, and so does the LMS."""


class Standing(Output):
    progress: Literal["not_started", "started", "marking", "graded"]
    """`started` has a draft, and nothing that is graded."""
    attempts_used: int
    attempts_left: int | None
    score: float | None
    """The one that counts."""
    submission: str | None
    """The id of the best or the last, which gives the score unless `override` does."""
    submitted_at: datetime | None
    late: bool
    override: Override | None


class StudentProgress(Standing):
    student: str
    display_name: str | None
    due_at: datetime | None
    """With their extension."""
    extended: bool
    questions: list[Feedback]
    """The marks of `submission`."""
    delivery: Delivery | None
    """For instructors. Of several columns in an LMS, the one that has fared worst."""


class SlipCount(Output):
    code: str
    label: str
    students: list[str]
    """Those who made it in any attempt."""


class QuestionProgress(Output):
    name: str
    verdicts: dict[Verdict, int]
    """Of the submissions that count."""
    correct_at_first: int
    slips: list[SlipCount]


class ClassProgress(Output):
    students: list[StudentProgress]
    questions: list[QuestionProgress]


class ScoreChange(Output):
    student: str
    display_name: str | None
    before: float
    after: float | None
    """Null if they have handed in more work since the preview."""


class Regrade(Output):
    """The job that marks all work against changed questions."""

    id: str
    preview: bool
    """Whether it only shows what would change."""
    status: Status
    progress: float
    error: Problem | None
    max_score: float | None
    """Under the new questions."""
    warnings: list[Notice]
    changes: list[ScoreChange] | None
    """For a preview that has succeeded, each score that counts and would change."""
    unchanged: int | None
