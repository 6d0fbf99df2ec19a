"""Answers that are typed but not handed in. The server keeps them, since an LMS's frame may have no storage."""

import json
import time
from typing import Any

import sqlalchemy as sa

from wilks_store.callers import Owner
from wilks_store.course_tables import drafts
from wilks_store.database import Store


class DraftStore(Store):
    def get(self, assignment_id: str, member: Owner) -> tuple[dict[str, Any], float | None]:
        """The answers, and when they were saved."""
        for row in self.rows(sa.select(drafts).filter_by(assignment=assignment_id, owner=member.owner)):
            return json.loads(row.answers), row.saved_at
        return {}, None

    def save(self, assignment_id: str, member: Owner, answers: dict[str, Any]) -> float:
        own, now = {"assignment": assignment_id, "owner": member.owner}, time.time()
        self.put(drafts, own, answers=json.dumps(answers), saved_at=now)
        return now
