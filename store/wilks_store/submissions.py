"""Submissions. Each is committed together with the job that grades it, whose result is its grade until a regrade."""

import json
import time
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from wilks_engine.phrases import counted
from wilks_schemas import limits
from wilks_schemas.assignments import Rules
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import EarlierGrade, Grade
from wilks_store.callers import Caller, Owner
from wilks_store.course_tables import assignments, extensions, regrades, submissions
from wilks_store.database import Store, transaction
from wilks_store.extensions import extended
from wilks_store.jobs import Order
from wilks_store.quota import free_slot
from wilks_store.tables import jobs


def regrade_of(table: sa.FromClause, revision: object) -> sa.ColumnElement[bool]:
    """Joins a submission to its grade under a revision."""
    own = (table.c.assignment == submissions.c.assignment) & (table.c.owner == submissions.c.owner)
    return own & (table.c.submission == submissions.c.id) & (table.c.revision == revision)


FREE = ("failed", "cancelled")
"""The statuses of a grading job that cost the student no attempt."""
_JOINED = submissions.join(jobs, jobs.c.id == submissions.c.id)
_OTHER, _ITS_JOB = submissions.alias(), jobs.alias()
_USED = (
    sa.select(sa.func.count())
    .select_from(_OTHER.join(_ITS_JOB, _ITS_JOB.c.id == _OTHER.c.id))
    .where(_OTHER.c.assignment == submissions.c.assignment, _OTHER.c.owner == submissions.c.owner)
    .where(_ITS_JOB.c.status.not_in(FREE))
    .scalar_subquery()
)
_EXTENSION = (extensions.c.assignment == submissions.c.assignment) & (extensions.c.owner == submissions.c.owner)
_EXCUSED = sa.func.coalesce(submissions.c.created_at <= extensions.c.due_at, False)
_CURRENT = regrade_of(regrades, assignments.c.revision)
_RESULT = sa.func.coalesce(regrades.c.result, jobs.c.result)
_ALL = sa.select(
    *(column for column in submissions.c if column.name not in ("late", "answers")),
    (submissions.c.late & ~_EXCUSED).label("late"),
    *jobs.c["status", "error"],
    _RESULT.label("result"),
    *assignments.c["counts", "due_at"],
    extended("attempts").label("allowed"),
).select_from(
    _JOINED.join(assignments, assignments.c.id == submissions.c.assignment)
    .outerjoin(extensions, _EXTENSION)
    .outerjoin(regrades, _CURRENT)
)
"""`late` is false for work that an extension excuses, whenever that was granted. `due_at` is the class's."""


def late_credit(rules: Rules, now: float) -> float | None:
    """The share that work handed in now keeps; None if it is on time."""
    if rules.due_at is None or now <= rules.due_at.timestamp():
        return None
    if rules.late_credit is None:
        detail = f"This assignment was due at {rules.due_at:%Y-%m-%d %H:%M %Z}."
        raise Refusal("past_due", detail, "Ask your instructor for an extension.")
    return rules.late_credit


def require_attempt(rules: Rules, used: int) -> None:
    if used >= (rules.attempts or limits.SUBMISSIONS):
        detail = f"You have used the {counted(used, 'attempt')} that this assignment allows."
        raise Refusal("no_attempts_left", detail, "Your earlier submissions stand. Your instructor can allow more.")


def grade_of(row: Any, result: str | None = None) -> Grade:
    """A submission's grade, or another `result` of it, without a late penalty that an extension has since excused."""
    grade = Grade.model_validate_json(result or row.result)
    if grade.late and not row.late:
        return grade.model_copy(update={"late": False, "score": round(sum(q.score for q in grade.questions), 6)})
    return grade


class SubmissionStore(Store):
    def add(
        self,
        order: Callable[[float | None], Order],
        submitter: Owner,
        student: str | None,
        answers: dict[str, Any],
        rules: Rules,
        most: int | None,
    ) -> tuple[str, bool]:
        """The submission's id, and whether it is new and needs grading. `order` takes the credit for lateness."""
        # The order of questions means nothing, but that of a table's rows can.
        now, written, known = time.time(), json.dumps(dict(sorted(answers.items()))), order(None)
        own = {"assignment": known.fingerprint, "owner": submitter.owner}
        query = _ALL.add_columns((submissions.c.answers == written).label("same")).order_by(submissions.c.number)
        while True:
            earlier = self.rows(query.where(*(submissions.c[name] == value for name, value in own.items())))
            for retried in (row for row in earlier if row.id == known.id):
                if retried.same:
                    return known.id, False
                detail = "This `Idempotency-Key` was already used with other answers."
                raise Refusal("conflict", detail, "Use a new one for each attempt, and the same one only to retry.")
            spent = [row for row in earlier if row.status not in FREE]
            if repeated := self._repeated(spent, rules, now):
                return repeated, False
            if rules.archived:
                raise Refusal("conflict", "This assignment is archived, and takes no more work.")
            used, credit = len(spent), late_credit(rules, now)
            require_attempt(rules, len(earlier) if len(earlier) >= limits.SUBMISSIONS else used)
            job, slot = order(credit), free_slot(self, known.owner, most)
            row = {"id": job.id, "student": student, "late": credit is not None, "created_at": now, "answers": written}
            try:
                with transaction(self.engine) as connection:
                    # Two that counted the same earlier ones take the same number, so one fails and counts again.
                    connection.execute(submissions.insert(), own | row | {"number": len(earlier), "attempt": used + 1})
                    connection.execute(jobs.insert(), job.row() | {"slot": slot})
            except IntegrityError:
                continue
            return job.id, True

    def _repeated(self, spent: Sequence[Any], rules: Rules, now: float) -> str | None:
        """The id of an attempt with the same answers, unless handing them in again could raise the score."""
        is_late = rules.due_at is not None and now > rules.due_at.timestamp()
        offered = (rules.late_credit or 0.0) if is_late else 1.0
        for row in filter(lambda row: row.same, spent[-1:] if rules.counts == "last" else spent):
            request = self.rows(sa.select(jobs.c.request).filter_by(id=row.id))[0].request
            if not row.late or json.loads(request)["late_credit"] >= offered:
                return str(row.id)
        return None

    def listed(
        self,
        assignment_id: str,
        reader: Caller,
        owner: Owner | None,
        submission_id: str | None = None,
        limit: int = 1,
        offset: int = 0,
    ) -> Sequence[Any]:
        """Newest first, each with the attempts that its student is `allowed` and has `used`."""
        query = _ALL.add_columns(submissions.c.answers, _USED.label("used")).where(
            submissions.c.assignment == assignment_id
        )
        if reader.role != "instructor":
            # An instructor's trials are likely to hold the answers.
            others = submissions.c.student.is_not(None) if reader.role == "grader" else sa.false()
            query = query.where(others | (submissions.c.owner == reader.owner))
        if owner is not None:
            query = query.where(submissions.c.owner == owner.owner)
        if submission_id is not None:
            query = query.where(submissions.c.id == submission_id)
        return self.rows(query.order_by(submissions.c.created_at.desc()).limit(limit).offset(offset))

    def of_student(self, student: Owner) -> Sequence[Any]:
        query = _ALL.add_columns(submissions.c.answers).where(submissions.c.owner == student.owner)
        return self.rows(query.order_by(submissions.c.created_at))

    def attempts(
        self, assignment_ids: Collection[str], owner: str | None = None, proposed: str | None = None
    ) -> Sequence[Any]:
        """Students' submissions that cost an attempt, oldest first. Each has its `proposed` grade too, by revision."""
        other = regrades.alias()
        query = _ALL.outerjoin(other, regrade_of(other, proposed or "")).add_columns(other.c.result.label("proposed"))
        query = query.where(submissions.c.assignment.in_(assignment_ids), jobs.c.status.not_in(FREE))
        query = query.where(submissions.c.student.is_not(None) if owner is None else submissions.c.owner == owner)
        return self.rows(query.order_by(submissions.c.number))

    def submitters(self, assignment_ids: Collection[str]) -> dict[str, int]:
        """For each assignment that has any, the number of students who have made a submission."""
        query = sa.select(submissions.c.assignment, sa.func.count(submissions.c.student.distinct()))
        query = query.where(submissions.c.assignment.in_(assignment_ids)).group_by(submissions.c.assignment)
        return {assignment: count for assignment, count in self.rows(query) if count}

    def earlier_grades(self, rows: Sequence[Any]) -> dict[str, list[EarlierGrade]]:
        """For each of these submissions, its grades that a regrade changed."""
        history: dict[str, list[tuple[float, str]]] = {}
        applied = sa.select(*regrades.c["submission", "applied_at", "result"], jobs.c.result.label("first"))
        applied = applied.join(jobs, jobs.c.id == regrades.c.submission).where(
            regrades.c.assignment.in_({row.assignment for row in rows}),
            regrades.c.submission.in_([row.id for row in rows]),
            regrades.c.applied_at.is_not(None),
        )
        for found in self.rows(applied.order_by(regrades.c.applied_at)):
            history.setdefault(found.submission, [(0.0, found.first)]).append((found.applied_at, found.result))
        return {
            row.id: [
                EarlierGrade(**dict(grade_of(row, before)), replaced_at=moment)
                for (_, before), (moment, after) in pairwise(history.get(row.id, ()))
                if grade_of(row, before) != grade_of(row, after)
            ]
            for row in rows
        }
