"""A course's students, and all that is kept about each."""

import json
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from wilks_readers.spreadsheets import table_csv
from wilks_schemas.courses import Student, StudentRecords
from wilks_schemas.problems import Refusal
from wilks_store.assignments import variant_holder
from wilks_store.callers import Owner, owner_of
from wilks_store.course_tables import COURSEWORK, assignments, drafts, extensions, keys, overrides, scores, students
from wilks_store.database import Store, transaction
from wilks_store.datasets import DatasetStore
from wilks_store.keys import KeyStore
from wilks_store.names import Names
from wilks_store.regrades import PREVIEW, REGRADE
from wilks_store.shared_results import DRAWS, RESULT
from wilks_store.submissions import SubmissionStore, grade_of
from wilks_store.tables import datasets, jobs

_AS_JSON = ("request", "result", "error", "answers")
_OF_SUBMISSION = ("id", "assignment", "attempt", "late", "created_at", "answers")


class StudentStore(Store):
    def enrol(self, course: str, name: str) -> None:
        if self.listed(course, name):
            return
        with transaction(self.engine) as connection:
            if Names(connection, course, "student").claim(name, "student"):
                connection.execute(students.insert().values(course=course, name=name))

    def enrol_from_lms(self, course: str, name: str, display_name: str | None, lms_user: str) -> None:
        """An LMS that withholds a name in one place may have given it in another, and that is kept."""
        called = {"display_name": display_name} if display_name else {}
        self.put(students, {"course": course, "name": name}, lms_user=lms_user, **called)

    def listed(self, course: str, name: str | None = None) -> list[Student]:
        query = sa.select(students).filter_by(course=course, **({} if name is None else {"name": name}))
        return [Student.model_validate(row._asdict()) for row in self.rows(query.order_by(students.c.name))]

    def export(self, course: str, name: str) -> StudentRecords:
        """All of a student's records. They may be given to the student, so they hold no answer key."""
        student, owner = self.find(course, name)
        tables = DatasetStore(self.engine)
        own_jobs = sa.select(*jobs.c["id", "analysis", "status", "created_at", "request", "error"], RESULT, DRAWS)
        sent = sa.select(*scores.c["assignment", "line_item", "lms_user", "status", "sent_at"])
        submissions = SubmissionStore(self.engine)
        earlier = submissions.earlier_grades(own := submissions.of_student(owner))
        return StudentRecords(
            **dict(student),
            keys=[key for key in KeyStore(self.engine).listed(course) if (key.role, key.name) == ("student", name)],
            datasets=[
                json.loads(row.summary) | {"csv": table_csv(tables.fetch(row.id, Owner(course, row.owner)).table)}
                for row in self.rows(sa.select(*datasets.c["id", "owner", "summary"]).where(self._data_of(owner)))
            ],
            jobs=self._records(own_jobs, jobs, owner),
            submissions=[
                {name: _readable(name, getattr(row, name)) for name in _OF_SUBMISSION}
                | {"result": row.result and grade_of(row).model_dump(mode="json")}
                | {"earlier_grades": [grade.model_dump(mode="json") for grade in earlier[row.id]]}
                for row in own
            ],
            extensions=self._records(sa.select(*extensions.c["assignment", "attempts", "due_at"]), extensions, owner),
            scores=self._records(sent, scores, owner),
            overrides=self._records(
                sa.select(*overrides.c["assignment", "score", "comment", "set_at"]), overrides, owner
            ),
            drafts=self._records(sa.select(*drafts.c["assignment", "answers", "saved_at"]), drafts, owner),
        )

    def erase(self, course: str, name: str) -> None:
        _, owner = self.find(course, name)
        own_data = self._data_of(owner)
        with transaction(self.engine) as connection:
            connection.execute(keys.delete().filter_by(course=course, role="student", name=name))
            connection.execute(students.delete().filter_by(course=course, name=name))
            connection.execute(datasets.delete().where(own_data))
            for table in (jobs, *COURSEWORK):
                connection.execute(table.delete().where(table.c.owner.in_([owner.owner, owner.sealed.owner])))
            # The refusal of a mend can name a student.
            posted = jobs.c.fingerprint.in_(sa.select(assignments.c.id).filter_by(course=course))
            connection.execute(
                jobs.delete().filter_by(status="failed").where(posted, jobs.c.analysis.in_([REGRADE, PREVIEW]))
            )
        self.reclaim()

    def find(self, course: str, name: str) -> tuple[Student, Owner]:
        for student in self.listed(course, name):
            return student, owner_of(course, "student", name)
        raise Refusal("not_found", f"Your course has no student `{name[:200]}`.", "GET /v1/students lists them.")

    def _records(self, query: sa.Select[Any], table: sa.Table, owner: Owner) -> list[dict[str, Any]]:
        rows = self.rows(query.where(table.c.owner == owner.owner))
        return [{name: _readable(name, value) for name, value in row._asdict().items()} for row in rows]

    def _data_of(self, student: Owner) -> sa.ColumnElement[bool]:
        posted = self.rows(sa.select(assignments.c.id).filter_by(course=student.course))
        return datasets.c.owner.in_([student.owner, *(variant_holder(row.id, student).owner for row in posted)])


def _readable(name: str, value: Any) -> Any:
    if value is not None and name.endswith("_at"):
        return datetime.fromtimestamp(value, UTC)
    return json.loads(value) if value is not None and name in _AS_JSON else value
