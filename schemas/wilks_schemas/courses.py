"""Courses, the keys of their members, and what is kept about a student."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Field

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


class Course(Output):
    id: str
    title: str


class Identity(Output):
    course: Course
    name: str
    role: Role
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
    """As an LMS gave it, and so is `lms_user`."""
    lms_user: str | None


class StudentRecords(Student):
    """Everything that is kept about a student."""

    keys: list[Key]
    datasets: list[dict[str, Any]]
    jobs: list[dict[str, Any]]
    submissions: list[dict[str, Any]]
    extensions: list[dict[str, Any]]
    scores: list[dict[str, Any]]


class Delivery(Output):
    """A student's score on its way to an LMS."""

    student: str
    status: Literal["no_score", "pending", "delivered", "refused"]
    tries: int
    error: str | None
    sent_at: datetime | None
