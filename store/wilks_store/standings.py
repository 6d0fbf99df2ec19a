"""The score that counts: an instructor's override if there is one, and else that of the best or the last attempt."""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from wilks_schemas.gradebooks import Override, Standing
from wilks_schemas.submissions import Grade
from wilks_store.callers import Owner
from wilks_store.course_tables import assignments, drafts, overrides
from wilks_store.database import Store, transaction
from wilks_store.scores import rescore
from wilks_store.submissions import SubmissionStore, grade_of


@dataclass
class Work:
    """All that one student has done on one assignment."""

    attempts: list[Any] = field(default_factory=list)
    override: Any = None
    has_draft: bool = False

    @cached_property
    def graded(self) -> list[tuple[Any, Grade]]:
        return [(row, grade_of(row)) for row in self.attempts if row.result]

    @property
    def counting(self) -> tuple[Any, Grade] | None:
        return _chosen(self.graded, self.graded[0][0].counts) if self.graded else None

    @property
    def score(self) -> float | None:
        if self.override:
            return float(min(self.override.score, self.override.max_score))
        return self.counting[1].score if self.counting else None

    @property
    def max_score(self) -> float | None:
        return (
            float(self.override.max_score) if self.override else self.counting[1].max_score if self.counting else None
        )

    def proposed_score(self, counts: str, max_score: float) -> float | None:
        """The score under the revision that the attempts were read with; None if one has no grade under that."""
        if self.override:
            return float(min(self.override.score, max_score))
        if not all(row.proposed for row, _ in self.graded):
            return None
        return _chosen([(row, grade_of(row, row.proposed)) for row, _ in self.graded], counts)[1].score

    def standing(self, allowed: int | None) -> Standing:
        row, score = self.counting[0] if self.counting else None, self.score
        waiting = len(self.graded) < len(self.attempts)
        return Standing(
            progress="marking" if waiting else "graded" if row else "started" if self.has_draft else "not_started",
            attempts_used=len(self.attempts),
            attempts_left=allowed and max(allowed - len(self.attempts), 0),
            score=score,
            submission=row and row.id,
            submitted_at=row and row.created_at,
            late=bool(row and row.late),
            override=self.override and Override(score=score, comment=self.override.comment),
        )


def _chosen(graded: list[tuple[Any, Grade]], counts: str) -> tuple[Any, Grade]:
    return graded[-1] if counts == "last" else max(graded, key=lambda pair: pair[1].score)


class StandingStore(Store):
    def work(
        self, assignment_ids: Collection[str], owner: str | None = None, proposed: str | None = None
    ) -> defaultdict[tuple[str, str], Work]:
        """By assignment and owner, for one student or for all. `proposed` is a revision that is not applied yet."""
        found = defaultdict[tuple[str, str], Work](Work)

        def own(query: sa.Select[Any], table: sa.Table) -> Any:
            query = query.where(table.c.assignment.in_(assignment_ids))
            return self.rows(query if owner is None else query.where(table.c.owner == owner))

        for row in SubmissionStore(self.engine).attempts(assignment_ids, owner, proposed):
            found[row.assignment, row.owner].attempts.append(row)
        for row in own(sa.select(overrides), overrides):
            found[row.assignment, row.owner].override = row
        for row in own(sa.select(*drafts.c["assignment", "owner"]), drafts):
            found[row.assignment, row.owner].has_draft = True
        return found

    def set_override(self, assignment_id: str, student: Owner, override: Override | None, max_score: float) -> None:
        own = {"assignment": assignment_id, "owner": student.owner}
        with transaction(self.engine) as connection:
            connection.execute(sa.select(assignments.c.id).filter_by(id=assignment_id).with_for_update())
            connection.execute(overrides.delete().filter_by(**own))
            if override:
                connection.execute(
                    overrides.insert().values(**own, **dict(override), max_score=max_score, set_at=time.time())
                )
            connection.execute(rescore(assignment_id, student.owner))
