"""The jobs that key an assignment, draw a student's data and grade their answers.

Their results hold answers, so their owners are sealed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import sqlalchemy as sa

from wilks_courses.assignments import AssignmentRunner
from wilks_courses.jobs import AssignmentJob, Edition, StudentJob
from wilks_courses.questions import AnswerKey, named_data, queue_for
from wilks_engine.progress import Progress
from wilks_engine.table import Reading, Table
from wilks_readers.sources import read_inline
from wilks_schemas.assignments import AssignmentRequest
from wilks_schemas.base import Output
from wilks_schemas.datasets import Dataset, InlineData
from wilks_schemas.problems import within
from wilks_store.assignments import AssignmentStore, lock_revision, storage_owner, variant_holder
from wilks_store.callers import Owner
from wilks_store.datasets import DatasetStore
from wilks_store.jobs import Claim, Commit
from wilks_store.regrades import RegradeStore, keep_student_key
from wilks_store.scores import rescore
from wilks_worker.sampler import STAN

Done = tuple[Output, Commit | None]
"""A result, and what must be committed with it."""


@dataclass(frozen=True)
class JobContext:
    claim: Claim
    datasets: DatasetStore
    progress: Progress
    keep: Callable[[Table, str, Owner], Dataset]
    pause_if_due: Callable[[], None]
    """Puts the job back in its queue if it is near its time limit. It is for work that can go on where it stopped."""

    @property
    def course(self) -> str:
        return self.claim.owner.course

    def edition(self, assignment_id: str) -> Edition:
        return Edition.of(AssignmentStore(self.datasets.engine).edition(assignment_id))

    def runner(
        self, assignment_id: str, assignment: AssignmentRequest, copies: dict[str, str], author: str = ""
    ) -> AssignmentRunner:
        """It loads the stored `copies`, so that data stays as it was first read, and the rest from the author's."""
        given = named_data(assignment)

        def load(data: str | InlineData) -> Reading:
            for name in (name for name in copies if given[name] == data):
                return self.datasets.load(copies[name], storage_owner(self.course, assignment_id))
            return self.datasets.load(data, Owner(self.course, author)) if isinstance(data, str) else read_inline(data)

        return AssignmentRunner(assignment, load, STAN)

    def keyed(self, runner: AssignmentRunner, copies: dict[str, str], earlier: Edition | None = None) -> AnswerKey:
        """The key, with a copy of each dataset, which outlives its original."""
        key = runner.key(self.progress, earlier)
        if personal := runner.assignment.personal:
            _, drawn = runner.personalised("")
            if personal.method == "simulate":
                # A fault of the original data, such as overdispersion, is not in what students get.
                key = key.model_copy(update={"warnings": drawn.warnings})
        with within("data"):
            stored = {
                name: copies.get(name) or self.keep(runner.load(data).table, name, self.claim.owner).id
                for name, data in named_data(runner.assignment).items()
            }
        return key.model_copy(update={"datasets": stored, "queue": queue_for(runner.assignment)})

    def own_edition(self, student: StudentJob, edition: Edition) -> tuple[AssignmentRunner, Edition]:
        """The edition on a member's own data, which is drawn now if it never was."""
        runner = self.runner(student.assignment, edition.assignment, edition.key.datasets)
        if not edition.key.personal:
            return runner, edition
        holder = variant_holder(student.assignment, Owner(self.course, student.owner))
        if stored := RegradeStore(self.datasets.engine).student_key(
            student.assignment, student.owner, edition.revision
        ):
            key = AnswerKey.model_validate_json(stored)
            return runner.on(self.datasets.load(key.datasets["data"], holder).table), replace(edition, key=key)
        own, key = runner.personalised(student.name)
        assert own.table is not None
        key = key.model_copy(update={"datasets": {"data": self.keep(own.table, "data", holder).id}})
        return own, replace(edition, key=key)


def compute_key(context: JobContext) -> Done:
    job = AssignmentJob.model_validate_json(context.claim.request)
    return context.keyed(context.runner(context.claim.id, job.assignment, job.copies, job.author), job.copies), None


def draw_or_grade(context: JobContext) -> Done:
    """A job with no answers only draws the student's data."""
    student = StudentJob.model_validate_json(context.claim.request)
    runner, edition = context.own_edition(student, context.edition(student.assignment))

    def commit(connection: sa.Connection) -> None:
        lock_revision(connection, student.assignment, edition.revision)
        if edition.key.personal:
            key = edition.key.model_dump_json()
            keep_student_key(connection, student.assignment, edition.revision, student.owner, key)
        if context.claim.analysis == "submission":
            connection.execute(rescore(student.assignment, student.owner))

    if student.answers is None:
        return Output(), commit
    return runner.regrade(edition.key, student.answers, student.late_credit), commit
