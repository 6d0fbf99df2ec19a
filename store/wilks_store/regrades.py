"""Keys and grades under each revision of an assignment's questions.

A regrade stores its grades one member at a time, beside those that count, so it can stop and go on, and can use a
preview's work. One transaction then makes them all count. That commits only if every graded submission has its new
grade, and a submission commits only if the revision that it was marked by still holds. So none is missed.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wilks_store.assignments import lock_revision
from wilks_store.course_tables import assignments, overrides, regrades, student_keys, submissions
from wilks_store.database import Store, transaction
from wilks_store.jobs import Order, Outdated
from wilks_store.scores import rescore
from wilks_store.submissions import regrade_of
from wilks_store.tables import jobs

REGRADE, PREVIEW = "regrade", "regrade-preview"


@dataclass(frozen=True)
class Revision:
    """A change of an assignment's questions, from `base` to `id`."""

    assignment: str
    base: str
    id: str
    keeps_draws: bool
    """Whether members have data of their own, which stays as it is."""

    @property
    def unmarked(self) -> sa.Select[Any]:
        """The graded submissions that have no grade under it."""
        joined = submissions.join(jobs, jobs.c.id == submissions.c.id).outerjoin(
            regrades, regrade_of(regrades, self.id)
        )
        lacking = (
            submissions.c.assignment == self.assignment,
            jobs.c.status == "succeeded",
            regrades.c.result.is_(None),
        )
        return sa.select(submissions.c.owner).select_from(joined).where(*lacking)

    def outstanding(self, connection: sa.Connection, owner: str | None = None) -> set[str]:
        """The members, or the one member, who still lack a grade or a key."""

        def among(query: sa.Select[Any], table: sa.Table) -> set[str]:
            return set(connection.scalars(query if owner is None else query.where(table.c.owner == owner)))

        keyed = sa.select(student_keys.c.owner).filter_by(assignment=self.assignment)
        before, after = (among(keyed.filter_by(revision=each), student_keys) for each in (self.base, self.id))
        return among(self.unmarked, submissions) | (before - after if self.keeps_draws else set())

    def apply(self, connection: sa.Connection, request: str, key: str, max_score: float) -> None:
        lock_revision(connection, self.assignment, self.base)
        if self.outstanding(connection):
            raise Outdated
        now, this = time.time(), {"assignment": self.assignment}
        definition = {"request": request, "result": key, "size": len(request) + len(key)}
        connection.execute(jobs.update().filter_by(id=self.assignment).values(definition))
        connection.execute(assignments.update().filter_by(id=self.assignment).values(revision=self.id, mended_at=now))
        connection.execute(regrades.update().filter_by(**this, revision=self.id).values(applied_at=now))
        connection.execute(overrides.update().filter_by(**this).values(max_score=max_score))
        connection.execute(rescore(self.assignment))
        _discard_all_but(connection, self.assignment, self.id)


def keep_student_key(connection: sa.Connection, assignment_id: str, revision: str, owner: str, key: str) -> None:
    """The assignment must be locked. An equal key that another job has stored meanwhile stays."""
    own = {"assignment": assignment_id, "owner": owner, "revision": revision}
    if not connection.scalar(sa.select(student_keys.c.owner).filter_by(**own)):
        connection.execute(student_keys.insert().values(**own, key=key))


def _discard_all_but(connection: sa.Connection, assignment_id: str, *revisions: str) -> None:
    """Removes previews, and keys and grades that will never count."""
    connection.execute(jobs.delete().filter_by(fingerprint=assignment_id, analysis=PREVIEW))
    unapplied = regrades.delete().filter_by(assignment=assignment_id, applied_at=None)
    connection.execute(unapplied.where(regrades.c.revision.not_in(revisions)))
    keys = student_keys.delete().filter_by(assignment=assignment_id)
    connection.execute(keys.where(student_keys.c.revision.not_in(revisions)))


class RegradeStore(Store):
    def add(self, order: Order, revision: Revision) -> None:
        """Records a regrade's job, which takes the place of any preview."""
        with transaction(self.engine) as connection:
            lock_revision(connection, revision.assignment, revision.base)
            _discard_all_but(connection, revision.assignment, revision.base, revision.id)
            connection.execute(jobs.insert(), order.row())

    def under_way(self, assignment_ids: Collection[str]) -> dict[str, str]:
        """For each assignment that is being regraded, the id of that job."""
        query = sa.select(jobs.c.fingerprint, jobs.c.id).filter_by(analysis=REGRADE, finished_at=None)
        return {row.fingerprint: row.id for row in self.rows(query.where(jobs.c.fingerprint.in_(assignment_ids)))}

    def student_key(self, assignment_id: str, owner: str, revision: str | None = None) -> str | None:
        """The key to a member's own data, under the revision that now holds unless another is given."""
        current = sa.select(assignments.c.revision).filter_by(id=assignment_id).scalar_subquery()
        query = sa.select(student_keys.c.key).filter_by(assignment=assignment_id, owner=owner)
        return next((row.key for row in self.rows(query.filter_by(revision=revision or current))), None)

    def outstanding(self, revision: Revision) -> list[str]:
        with self.engine.connect() as connection:
            return sorted(revision.outstanding(connection))

    def unmarked(self, revision: Revision, owner: str) -> Sequence[Any]:
        """Each with its `id`, its `student`, the `request` by which it was first graded, and its present `result`."""
        present = regrades.alias()
        query = revision.unmarked.outerjoin(present, regrade_of(present, revision.base)).add_columns(
            *submissions.c["id", "student"],
            jobs.c.request,
            sa.func.coalesce(present.c.result, jobs.c.result).label("result"),
        )
        return self.rows(query.where(submissions.c.owner == owner))

    def save(self, revision: Revision, owner: str, key: str | None, grades: dict[str, str]) -> None:
        """Stores what is still wanted of one member's key and grades. They may have been erased meanwhile."""
        with transaction(self.engine) as connection:
            lock_revision(connection, revision.assignment, revision.base)
            if key and revision.outstanding(connection, owner):
                keep_student_key(connection, revision.assignment, revision.id, owner, key)
            wanted = revision.unmarked.with_only_columns(submissions.c.id).where(submissions.c.owner == owner)
            own = {"assignment": revision.assignment, "owner": owner, "revision": revision.id}
            for submission in grades.keys() & set(connection.scalars(wanted)):
                connection.execute(regrades.insert(), own | {"submission": submission, "result": grades[submission]})
