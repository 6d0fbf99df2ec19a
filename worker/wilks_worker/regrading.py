"""The job that marks all of an assignment's work against changed questions, or previews that."""

import json
from dataclasses import replace

import sqlalchemy as sa

from wilks_courses.assignments import AssignmentRunner
from wilks_courses.jobs import Edition, RegradeJob, StudentJob
from wilks_courses.mending import kept_marks, unchanged_questions
from wilks_courses.questions import AnswerKey
from wilks_schemas.assignments import Rules
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import Grade
from wilks_store.assignments import change_rules
from wilks_store.callers import owner_of
from wilks_store.regrades import PREVIEW, RegradeStore, Revision
from wilks_store.students import StudentStore
from wilks_worker.coursework import Done, JobContext


def regrade(context: JobContext) -> Done:
    job, store = RegradeJob.model_validate_json(context.claim.request), RegradeStore(context.datasets.engine)
    if (current := context.edition(job.assignment_id)).revision != job.base:
        raise Refusal("conflict", "The questions were changed meanwhile.", "Read the assignment again.")
    same_data = current.has_data_of(job.assignment)
    revision = Revision(job.assignment_id, job.base, job.revision, same_data and current.key.personal)
    runner = context.runner(job.assignment_id, job.assignment, job.copies, job.author)
    quiet = replace(context, progress=lambda _: None)
    key = quiet.keyed(runner, job.copies, current if same_data else None)
    unchanged = unchanged_questions(current.assignment, job.assignment) if same_data else []
    class_size = len(StudentStore(store.engine).listed(context.course))
    # Work that comes in meanwhile is taken in a further round.
    while owners := store.outstanding(revision):
        for done, owner in enumerate(owners, 1):
            rows = store.unmarked(revision, owner)
            if not same_data and any(row.student for row in rows):
                raise Refusal("conflict", "A student has handed in work meanwhile, so the data must stay as it is.")
            attempts = {row.id: StudentJob.model_validate_json(row.request) for row in rows}
            member = next(iter(attempts.values()), StudentJob(assignment=job.assignment_id, owner=owner, name=""))
            own, own_key = _on_own_data(context, member, revision, current, runner, key)
            grades = {}
            for row in rows:
                attempt, kept = attempts[row.id], kept_marks(Grade.model_validate_json(row.result), unchanged)
                grade = own.regrade(own_key, attempt.answers or {}, attempt.late_credit, kept)
                grades[row.id] = grade.model_dump_json()
            store.save(revision, owner, own_key.model_dump_json() if key.personal else None, grades)
            context.progress(1 - (len(owners) - done) / max(len(owners), class_size))
            context.pause_if_due()

    def commit(connection: sa.Connection) -> None:
        revision.apply(connection, context.claim.request, key.model_dump_json(), key.max_score)
        change_rules(connection, job.assignment_id, Rules.model_validate_json(json.dumps(job.rules)))

    return key, None if context.claim.analysis == PREVIEW else commit


def _on_own_data(
    context: JobContext,
    member: StudentJob,
    revision: Revision,
    current: Edition,
    runner: AssignmentRunner,
    key: AnswerKey,
) -> tuple[AssignmentRunner, AnswerKey]:
    """The new questions and their key on a member's data. That is kept, as new questions might draw other data."""
    if not key.personal:
        return runner, key
    stored = RegradeStore(context.datasets.engine).student_key(revision.assignment, member.owner, revision.id)
    if stored or not revision.keeps_draws:
        own, edition = context.own_edition(member, Edition(revision.id, runner.assignment, key))
        return own, edition.key
    before, earlier = context.own_edition(member, current)
    assert before.table is not None
    try:
        own = runner.on(before.table)
        return own, own.key(earlier=earlier).model_copy(update={"datasets": earlier.key.datasets})
    except Refusal as refusal:
        detail = f"On the data of {_called(context, member.owner)}: {refusal.problem.detail}"
        hint = "Their data stays as it is, so ask something that it can answer."
        raise Refusal("broken_question", detail, hint, field=refusal.problem.field) from None


def _called(context: JobContext, owner: str) -> str:
    listed = StudentStore(context.datasets.engine).listed(context.course)
    named = (each for each in listed if owner_of(context.course, "student", each.name).owner == owner)
    return next((each.display_name or each.name for each in named), "an instructor's trial")
