"""A job: one analysis, from request to result."""

from datetime import datetime
from typing import Generic, Literal, TypeVar

from wilks_schemas.base import Output
from wilks_schemas.problems import Problem

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ResultType = TypeVar("ResultType")


class JobSummary(Output):
    id: str
    analysis: str
    status: Status
    progress: float
    """From 0 to 1."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Job(JobSummary, Generic[ResultType]):
    result: ResultType | None
    error: Problem | None
    plots: dict[str, str]
    """Paths of the result's plots, by name."""


class Health(Output):
    status: Literal["alive", "ready"]
    version: str
