"""The requests of the jobs that assignments make, which the gateway writes and a worker reads."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field

from wilks_courses.questions import AnswerKey, named_data
from wilks_schemas.assignments import AssignmentRequest
from wilks_schemas.base import Output


class AssignmentJob(Output):
    """The request of a job that computes an assignment's key."""

    author: str
    assignment: AssignmentRequest
    copies: dict[str, str] = Field(default_factory=dict)
    """The ids of the data that the assignment holds already, by name. The rest is the author's."""


class RegradeJob(AssignmentJob):
    """The request of a job that also marks all work by that key."""

    assignment_id: str
    base: str
    revision: str
    rules: dict[str, Any]
    """Those that change with the questions."""


class StudentJob(Output):
    """The request of a job for one student: to draw their data, or to grade their answers."""

    assignment: str
    owner: str
    name: str
    answers: dict[str, Any] | None = None
    late_credit: float | None = None


@dataclass(frozen=True)
class Edition:
    """An assignment's questions with their key."""

    revision: str
    assignment: AssignmentRequest
    key: AnswerKey

    @classmethod
    def of(cls, row: Any) -> Self:
        assignment = AssignmentJob.model_validate_json(row.request).assignment
        return cls(row.revision, assignment, AnswerKey.model_validate_json(row.result))

    def copies_for(self, other: AssignmentRequest) -> dict[str, str]:
        """The stored data that another assignment uses too, by that one's names."""
        held, wanted = named_data(self.assignment).items(), named_data(other).items()
        return {name: self.key.datasets[own] for name, data in wanted for own, same in held if same == data}

    def has_data_of(self, other: AssignmentRequest) -> bool:
        return (self.assignment.data, self.assignment.personal) == (other.data, other.personal)
