"""Assignments and their rules. The questions are the request of an assignment's job, and the key is its result."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from wilks_schemas.assignments import EarlierAssignment, Extension, Rules, State
from wilks_schemas.courses import Course
from wilks_schemas.jobs import Status
from wilks_schemas.problems import Refusal
from wilks_store.callers import LAUNCH_PREFIX, Caller, Owner, derived_id, owner_of
from wilks_store.course_tables import COURSEWORK, assignments, courses, extensions, student_keys
from wilks_store.database import Store, transaction
from wilks_store.extensions import extended
from wilks_store.jobs import Order, Outdated
from wilks_store.scores import rescore
from wilks_store.tables import datasets, jobs

_JOINED = assignments.join(jobs, jobs.c.id == assignments.c.id)
_RESTRICTING = sa.select(assignments.c.id).where(assignments.c.course == sa.bindparam("own"), ~assignments.c.workbench)


@dataclass(frozen=True)
class Posted:
    id: str
    course: str
    rules: Rules
    status: Status
    key: str | None
    """The answer key as JSON. `error` is JSON too."""
    error: str | None
    revision: str
    origin: str
    mended_at: float | None


def storage_owner(course: str, job_id: str) -> Owner:
    """The sealed owner under which a job of coursework stores its data. It also owns an assignment's own job."""
    return Owner(course, job_id).sealed


def variant_holder(assignment_id: str, member: Owner) -> Owner:
    """The sealed owner of a member's own version of an assignment's data."""
    return storage_owner(member.course, derived_id("variant", assignment_id, member.owner))


def state_of(rules: Rules) -> State:
    now = time.time()
    if rules.archived or not rules.published:
        return "archived" if rules.archived else "unpublished"
    if rules.opens_at and now < rules.opens_at.timestamp():
        return "scheduled"
    if rules.due_at is None or now <= rules.due_at.timestamp():
        return "open"
    return "closed" if rules.late_credit is None else "late"


def lock_revision(connection: sa.Connection, assignment_id: str, revision: str) -> None:
    """Keeps the questions as they are until the transaction ends, and raises `Outdated` if they are not those."""
    if connection.scalar(sa.select(assignments.c.revision).filter_by(id=assignment_id).with_for_update()) != revision:
        raise Outdated


def change_rules(connection: sa.Connection, assignment_id: str, rules: Rules) -> None:
    """Changes the rules that were given, and no others."""
    if changes := _columns(rules, rules.model_fields_set & Rules.model_fields.keys()):
        connection.execute(assignments.update().filter_by(id=assignment_id).values(changes))
    if "counts" in changes:
        connection.execute(rescore(assignment_id))


class AssignmentStore(Store):
    def add(
        self, order: Order, rules: Rules, author: Owner, source: Posted | None = None, data: Collection[str] = ()
    ) -> None:
        """A copy of `source` gets that one's stored `data`. In another course it has the same origin too."""
        course = order.owner.course
        origin = source.origin if source and source.course != course else order.id
        row = {"id": order.id, "course": course, "created_at": time.time(), "author": author.owner}
        row |= {"revision": order.id, "origin": origin}
        with transaction(self.engine) as connection:
            connection.execute(jobs.insert(), order.row())
            connection.execute(assignments.insert(), row | _columns(rules, set(Rules.model_fields)))
            if source:
                rest = [column for column in datasets.c if column.name != "owner"]
                held = (datasets.c.owner == storage_owner(source.course, source.id).owner, datasets.c.id.in_(data))
                copied = sa.select(sa.literal(order.owner.owner), *rest).where(*held)
                connection.execute(datasets.insert().from_select([datasets.c.owner, *rest], copied))

    def get(self, assignment_id: str, caller: Caller, submitter: Owner | None = None) -> Posted:
        """The assignment, with the extension of `submitter` applied. That is the caller unless given."""
        for row in self.rows(_visible(caller, submitter or caller).where(assignments.c.id == assignment_id)):
            return _posted(row)
        raise _not_found(assignment_id)

    def linked(self, assignment_id: str, caller: Caller) -> Posted | None:
        """What an LMS's link leads to. One that was copied with its course leads to this course's copy."""
        origin = sa.select(assignments.c.origin).filter_by(id=assignment_id).correlate(None).scalar_subquery()
        query = _visible(caller, caller).where(assignments.c.origin == sa.func.coalesce(origin, assignment_id))
        # A course that has the very assignment never uses another in its place.
        if self.rows(sa.select(assignments.c.id).filter_by(id=assignment_id, course=caller.course)):
            query = query.where(assignments.c.id == assignment_id)
        return next(map(_posted, self.rows(query.order_by(assignments.c.created_at).limit(1))), None)

    def newest(self, caller: Caller, limit: int, offset: int) -> list[Posted]:
        query = _visible(caller, caller).order_by(assignments.c.created_at.desc()).limit(limit).offset(offset)
        return [_posted(row) for row in self.rows(query)]

    def edition(self, assignment_id: str) -> Any:
        """The `revision` with its `request` and `result`, all as of one moment."""
        query = sa.select(*assignments.c["id", "course", "revision"], *jobs.c["request", "result"]).select_from(_JOINED)
        for row in self.rows(query.where(assignments.c.id == assignment_id)):
            return row
        raise _not_found(assignment_id)

    def earlier(self, caller: Caller) -> list[EarlierAssignment]:
        """Those that the caller set in other courses. Only an LMS vouches that a name is one person in all of them."""
        if not caller.name.startswith(LAUNCH_PREFIX):
            return []
        columns = [*assignments.c["id", "title", "course", "author", "origin"], courses.c.title.label("course_title")]
        query = sa.select(*columns).select_from(_JOINED.join(courses, courses.c.id == assignments.c.course))
        rows = self.rows(query.where(jobs.c.status != "failed").order_by(assignments.c.created_at))
        here = {row.origin for row in rows if row.course == caller.course}
        return [
            EarlierAssignment(
                id=row.id,
                title=row.title,
                course=Course(id=row.course, title=row.course_title),
                copied=row.origin in here,
            )
            for row in rows
            if row.course != caller.course and row.author == owner_of(row.course, "instructor", caller.name).owner
        ]

    def closing_workbench(self, caller: Caller) -> str | None:
        """The title of an assignment that keeps the caller from running analyses."""
        if caller.role == "student" and self.rows(_RESTRICTING, {"own": caller.course}):
            for posted in map(_posted, self.rows(_visible(caller, caller).where(~assignments.c.workbench))):
                if state_of(posted.rules) in ("open", "late"):
                    return posted.rules.title
        return None

    def change(self, assignment_id: str, rules: Rules) -> None:
        with transaction(self.engine) as connection:
            change_rules(connection, assignment_id, rules)

    def delete(self, assignment_id: str, course: str) -> None:
        working = sa.select(jobs.c.owner).filter_by(fingerprint=assignment_id)
        drawn = sa.select(student_keys.c.owner).filter_by(assignment=assignment_id)
        members = {Owner(course, row.owner).unsealed for row in self.rows(sa.union(working, drawn))}
        holders = [storage_owner(course, assignment_id), *(variant_holder(assignment_id, each) for each in members)]
        with transaction(self.engine) as connection:
            connection.execute(datasets.delete().where(datasets.c.owner.in_([each.owner for each in holders])))
            connection.execute(jobs.delete().filter_by(fingerprint=assignment_id))
            for table in COURSEWORK:
                connection.execute(table.delete().filter_by(assignment=assignment_id))
            connection.execute(assignments.delete().filter_by(id=assignment_id))
        self.reclaim()


def _visible(caller: Caller, submitter: Owner) -> sa.Select[Any]:
    own = (extensions.c.assignment == assignments.c.id) & (extensions.c.owner == submitter.owner)
    own_rules = [extended(name).label(name) for name in Extension.model_fields]
    others = [column for column in assignments.c if column.name not in Extension.model_fields]
    query = (
        sa.select(*others, *own_rules, jobs.c.status, jobs.c.result, jobs.c.error)
        .select_from(_JOINED.outerjoin(extensions, own))
        .where(assignments.c.course == caller.course)
    )
    if caller.role == "instructor":
        return query
    opened = sa.func.coalesce(assignments.c.opens_at, 0.0) <= time.time()
    return query.where(assignments.c.published, opened, jobs.c.status == "succeeded")


def _posted(row: Any) -> Posted:
    rules = Rules.model_validate({name: row._mapping[name] for name in Rules.model_fields})
    return Posted(row.id, row.course, rules, row.status, row.result, row.error, row.revision, row.origin, row.mended_at)


def _columns(rules: Rules, names: set[str]) -> dict[str, Any]:
    values = rules.model_dump(include=names)
    return {name: value.timestamp() if isinstance(value, datetime) else value for name, value in values.items()}


def _not_found(assignment_id: str) -> Refusal:
    detail = f"There is no assignment `{assignment_id[:100]}` in your course."
    return Refusal("not_found", detail, "GET /v1/assignments lists them.", value=assignment_id)
