"""The queue of scores for LMSs: one row for each student and gradebook column.

A row's sender reads the grade that counts at that moment, so an old one cannot overtake a new one.
`version` rises with each new grade, and a row is delivered only if it has not risen since the sender claimed it.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from wilks_schemas.courses import Delivery
from wilks_store.callers import Caller, derived_id
from wilks_store.clock import NOW
from wilks_store.course_tables import scores
from wilks_store.database import Store

LEASE_SECONDS = 45.0
_GAP_SECONDS = 1.0
"""Moodle takes a score only if it is later than the last in whole seconds."""


def rescore(assignment_id: str, owner: str | None = None) -> sa.Update:
    """Marks a student's score, or everyone's, as needing to be sent."""
    statement = scores.update().filter_by(assignment=assignment_id, **({"owner": owner} if owner else {}))
    return statement.values(status="pending", version=scores.c.version + 1, tries=0, due_at=0.0)


class ScoreStore(Store):
    def link(self, student: Caller, assignment_id: str, platform: str, line_item: str, lms_user: str) -> None:
        """Notes where a launch says that the score goes. Work that is already graded is then sent there."""
        row_id = derived_id(platform, line_item, lms_user)
        subject = {"assignment": assignment_id, "owner": student.owner, "student": student.name}
        address = {"platform": platform, "line_item": line_item, "lms_user": lms_user}
        fresh = {"status": "pending", "tries": 0, "due_at": 0.0}
        if not self.insert_new(scores, id=row_id, version=0, leased_until=0.0, **subject, **address, **fresh):
            moved = (scores.c.assignment != assignment_id) | (scores.c.owner != student.owner)
            this = scores.update().filter_by(id=row_id).values(version=scores.c.version + 1, **subject, **fresh)
            self.changed(this.where(moved).values(sent_submission=None, sent_score=None))
            self.changed(this.filter_by(status="refused"))

    def claim(self, most: int) -> list[Any]:
        due = (scores.c.status == "pending", scores.c.due_at <= NOW, scores.c.leased_until < NOW)
        claimed: list[Any] = []
        for row in self.rows(sa.select(scores.c.id).where(*due).order_by(scores.c.due_at).limit(most)):
            taking = scores.update().where(scores.c.id == row.id, *due).values(leased_until=NOW + LEASE_SECONDS)
            claimed += self.rows(taking.returning(scores))
        return claimed

    def settle(self, claim: Any, status: str, error: str | None = None, wait: float = 0.0, **sent: object) -> None:
        """`sent` holds the `sent_submission`, `sent_score` and `sent_maximum` that the LMS has now taken."""
        held = scores.update().filter_by(id=claim.id, leased_until=claim.leased_until)
        outcome = {
            "status": status,
            "error": error,
            "tries": claim.tries + (status != "no_score"),
            "due_at": NOW + wait,
        }
        self.changed(held.filter_by(version=claim.version).values(outcome))
        sent |= {"sent_at": NOW} if status == "delivered" else {}
        self.changed(held.values(leased_until=NOW + (status != "no_score") * _GAP_SECONDS, **sent))

    def status_counts(self) -> Sequence[tuple[str, int]]:
        return self.rows(sa.select(scores.c.status, sa.func.count()).group_by(scores.c.status))

    def deliveries(self, assignment_id: str) -> list[Delivery]:
        rows: Sequence[Any] = self.rows(
            sa.select(scores).filter_by(assignment=assignment_id).order_by(scores.c.student)
        )
        return [Delivery.model_validate(row._asdict()) for row in rows]
