"""Checks submissions, records them, and hands them and the drawing of students' data to the workers."""

import json
from dataclasses import dataclass
from typing import Any

from starlette.concurrency import run_in_threadpool

from wilks_courses.answers import is_blank, read_answers
from wilks_courses.jobs import StudentJob
from wilks_courses.questions import AnswerKey
from wilks_schemas import limits
from wilks_schemas.assignments import Rules
from wilks_schemas.problems import Problem, Refusal
from wilks_schemas.submissions import Grade, SubmissionRequest
from wilks_service.api.dispatch import Dispatcher
from wilks_store.assignments import AssignmentStore, Posted
from wilks_store.callers import Caller, Owner, derived_id, owner_of
from wilks_store.jobs import Order, new_id
from wilks_store.regrades import RegradeStore
from wilks_store.standings import StandingStore
from wilks_store.students import StudentStore
from wilks_store.submissions import SubmissionStore

_GRADINGS_AT_ONCE = 2
"""A student's limit. It is apart from that on analyses, so that a long analysis never blocks a submission."""


@dataclass(frozen=True)
class Submitter(Owner):
    """The member whose submission it is, who may not be the caller."""

    name: str
    is_student: bool


def submitter_for(caller: Caller, student: str | None) -> Submitter:
    if student is None:
        return Submitter(caller.course, caller.owner, caller.name, caller.role == "student")
    if caller.role == "student" and student != caller.name:
        raise Refusal("forbidden", "A student can act only as themselves.", "Leave `student` out.", field="student")
    return Submitter(caller.course, owner_of(caller.course, "student", student).owner, student, True)


def key_of(posted: Posted) -> AnswerKey:
    if posted.key is None:
        raise Refusal("conflict", f"The assignment has no key, since its job is {posted.status}.", "Read it for why.")
    return AnswerKey.model_validate_json(posted.key)


def given_answers(answers: dict[str, Any]) -> dict[str, Any]:
    """Those that are not blank, with any infinity as text, which JSON can hold."""
    given = {name: answer for name, answer in answers.items() if not is_blank(answer)}
    return dict(json.loads(json.dumps(given), parse_constant=str))


class Coursework:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher, engine = dispatcher, dispatcher.engine
        self.assignments, self.submissions = AssignmentStore(engine), SubmissionStore(engine)
        self.students, self.standings, self.regrades = StudentStore(engine), StandingStore(engine), RegradeStore(engine)

    def member(self, caller: Caller, student: str | None) -> Submitter:
        """One who is in the course already. A mistyped name would otherwise get a key that is nobody's."""
        submitter = submitter_for(caller, student)
        if student is not None:
            self.students.find(caller.course, student)
        return submitter

    async def own_key(self, posted: Posted, submitter: Submitter, wait_seconds: float) -> AnswerKey | None:
        """The key to a member's own data; None while that is being drawn, which happens only once."""
        if drawn := await run_in_threadpool(self._drawn, posted, submitter):
            return drawn
        job_id = await run_in_threadpool(self._draw, posted, submitter)
        if error := (await self.dispatcher.wait(job_id, submitter.sealed, wait_seconds)).error:
            await run_in_threadpool(self.dispatcher.jobs.delete, job_id, submitter.sealed)
            raise Refusal.of(Problem.model_validate_json(error))
        return await run_in_threadpool(self._drawn, posted, submitter)

    def submit(
        self, assignment_id: str, request: SubmissionRequest, caller: Caller, token: str | None
    ) -> tuple[str, Owner]:
        """Records a submission, and gives the id and the owner of its job. `token` is an idempotency key."""
        submitter = submitter_for(caller, request.student)
        posted = self.assignments.get(assignment_id, caller, submitter)
        key = key_of(posted)
        if not read_answers(key.questions, key.keys, request.answers):
            raise Refusal("invalid_request", "No question is answered.", "Answer at least one.", field="answers")
        answers = given_answers(request.answers)
        job_id = derived_id(posted.id, submitter.owner, token) if token else new_id()

        # Only drawing a student's key can need Stan.
        queue = key.queue if key.personal and not self.regrades.student_key(posted.id, submitter.owner) else "quick"

        def order(late_credit: float | None) -> Order:
            student_job = StudentJob(
                assignment=posted.id,
                owner=submitter.owner,
                name=submitter.name,
                answers=answers,
                late_credit=late_credit,
            )
            return Order(job_id, submitter.sealed, "submission", student_job.model_dump_json(), posted.id, queue)

        student, rules = (submitter.name, posted.rules) if submitter.is_student else (None, Rules())
        most = _GRADINGS_AT_ONCE if caller.role == "student" else None
        self._enrol(submitter)
        submission_id, is_new = self.submissions.add(order, submitter, student, answers, rules, most)
        if is_new:
            self.dispatcher.router.send(submission_id)
        return submission_id, submitter.sealed

    async def trial(self, posted: Posted, request: SubmissionRequest, caller: Caller) -> Grade:
        """Marks answers by a member's key, and keeps nothing."""
        submitter, key = await run_in_threadpool(self.member, caller, request.student), key_of(posted)
        size = len(request.model_dump_json())
        await self.dispatcher.throttle.run(lambda: read_answers(key.questions, key.keys, request.answers), caller, size)
        job = StudentJob(
            assignment=posted.id, owner=submitter.owner, name=submitter.name, answers=given_answers(request.answers)
        )
        if not key.personal or await self.own_key(posted, submitter, limits.WAIT_SECONDS):
            record = await self.dispatcher.compute_in_passing(
                "trial", job.model_dump_json(), caller, limits.WAIT_SECONDS
            )
            if record.error:
                raise Refusal.of(Problem.model_validate_json(record.error))
            if record.result:
                return Grade.model_validate_json(record.result)
        raise Refusal("not_ready", "No worker was free to mark the answers.", "Try again later.")

    def _drawn(self, posted: Posted, submitter: Submitter) -> AnswerKey | None:
        stored = self.regrades.student_key(posted.id, submitter.owner)
        return AnswerKey.model_validate_json(stored) if stored else None

    def _draw(self, posted: Posted, submitter: Submitter) -> str:
        job_id = derived_id("variant", posted.revision, submitter.owner)
        student_job = StudentJob(assignment=posted.id, owner=submitter.owner, name=submitter.name).model_dump_json()
        order = Order(job_id, submitter.sealed, "variant", student_job, posted.id, key_of(posted).queue)
        self._enrol(submitter)
        if self.dispatcher.jobs.add(order, share=False):
            self.dispatcher.router.send(job_id)
        return job_id

    def _enrol(self, submitter: Submitter) -> None:
        if submitter.is_student:
            self.students.enrol(submitter.course, submitter.name)
