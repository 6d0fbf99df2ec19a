"""Courses, the keys of their members, and what is kept about a student."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from wilks_schemas import limits
from wilks_schemas.base import Input, Output
from wilks_schemas.datasets import Dataset

Role = Literal["instructor", "grader", "student"]


def _printable(text: str) -> str:
    if not text.isprintable() or text != text.strip():
        raise ValueError("should be one line, with no space at either end")
    return text


def _plausible(moment: datetime) -> datetime:
    # From the year 2603, pydantic would read the stored seconds back as milliseconds.
    if not 1971 <= moment.year <= 2500:
        raise ValueError("should be in a year from 1971 to 2500")
    return moment


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_printable)]
Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]


class Allowance(Input):
    """What a key may use. A limit that is not given is the usual one for its role."""

    requests_per_minute: int | None = Field(default=None, ge=1, le=10**7)
    jobs: int | None = Field(default=None, ge=1, le=1000)
    """Queued or running at once."""
    storage_mb: float | None = Field(default=None, gt=0, le=10**7)


class KeyRequest(Input):
    name: Name
    """Whose key it is. It must be new to the course's members of that role, in any letter case."""
    role: Role = "student"
    replace: bool = False
    """For a name in use: the new key opens that member's records, and their earlier keys are revoked."""
    expires_at: Moment | None = None
    limits: Allowance = Allowance()


class Key(Output):
    id: str
    course: str
    name: str
    role: Role
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    from_launch: bool
    """Whether it stems from an LMS's launch, and so cannot run Stan code or destroy grades."""
    limits: Allowance


class NewKey(Key):
    key: str
    """Shown this once. Send it as `Authorization: Bearer KEY`."""


class LinkedKey(NewKey):
    link: str
    """The same key as an address that signs its holder in."""


class Session(Output):
    token: str
    """Send it as a key."""
    expires_at: datetime


class Course(Output):
    id: str
    title: str


class CourseRequest(Input):
    title: Name
    assignments: list[Name] | None = Field(default=None, max_length=1000)
    """The ids of those to copy into it: all of the caller's course, unless given."""


class NewCourse(Course):
    instructor: LinkedKey


class Identity(Output):
    course: Course
    name: str
    display_name: str | None
    role: Role
    from_launch: bool
    linking: bool
    """Whether an LMS is waiting for this session to choose an assignment."""
    workbench_closed_by: str | None
    """The title of an assignment during which the caller can run no analysis."""
    limits: Allowance
    """All null on a server with no keys."""
    stored_mb: float


class OwnedDataset(Dataset):
    own: bool
    """False for one that an instructor has shared with the caller."""
    shared: bool


class Student(Output):
    name: str
    display_name: str | None
    """As a class list or an LMS gave it."""
    lms_user: str | None


class Entrant(Input):
    name: Name
    """Their name in the course, such as an email. No two may differ only in case."""
    display_name: Name | None = None


class EnrolmentRequest(Input):
    students: list[Entrant] = Field(min_length=1, max_length=limits.CLASS_LIST_STUDENTS)
    replace: bool = False
    """For students who are enrolled already: each gets a new link, and their earlier ones stop working."""


class Enrolled(Output):
    name: str
    display_name: str | None
    link: str


class Enrolment(Output):
    students: list[Enrolled]
    csv: str
    """The same, for a mail merge."""


class ListedStudent(Output):
    """One line of a class list."""

    name: str
    """A name that is free in the course: their email or id if the list has one, and else their own, numbered."""
    display_name: str
    new: bool
    """Whether they seem to be a student who is not yet enrolled."""
    note: str | None


class StudentRecords(Student):
    """Everything that is kept about a student."""

    keys: list[Key]
    datasets: list[dict[str, Any]]
    jobs: list[dict[str, Any]]
    submissions: list[dict[str, Any]]
    extensions: list[dict[str, Any]]
    scores: list[dict[str, Any]]
    overrides: list[dict[str, Any]]
    drafts: list[dict[str, Any]]


class Delivery(Output):
    """A student's score on its way to an LMS."""

    student: str
    status: Literal["no_score", "pending", "delivered", "refused"]
    tries: int
    error: str | None
    sent_at: datetime | None
