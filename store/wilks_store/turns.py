"""Where each waiting job stands among its owner's."""

from typing import NamedTuple

import sqlalchemy as sa

from wilks_schemas.analyses import Queue
from wilks_store.callers import SEAL
from wilks_store.clock import NOW
from wilks_store.database import Store
from wilks_store.tables import jobs


class Turn(NamedTuple):
    id: str
    queue: Queue
    turn: int
    """How many of its account's jobs in that queue are running, or have waited longer."""
    is_next: bool
    """Whether it is its account's longest-waiting job in that queue."""
    overdue: bool
    """Whether it has waited so long that its message may have been lost."""
    unfinished: int
    """How many jobs the whole service has queued or running."""
    account: str
    sealed: bool
    """Whether it is coursework or a plot, and not an analysis."""


_UNSEALED = sa.func.ltrim(jobs.c.owner, SEAL)
_OF_ASSIGNMENT = sa.or_(*(jobs.c.analysis == name for name in ("assignment", "regrade", "regrade-preview")))
ACCOUNT = sa.case((_OF_ASSIGNMENT, jobs.c.course), else_=_UNSEALED).label("account")
"""Whose share a job uses. Each assignment is an owner to itself, so those of a course count as one."""
_MOST_LISTED = 1000

_QUEUED, _LINE = jobs.c.status == "queued", [jobs.c.queue, ACCOUNT.element]
_ARRIVAL = [jobs.c.due_at, jobs.c.created_at]
"""A waiting job's `due_at` tells when it joined its queue."""
_UNFINISHED = (
    sa.select(
        jobs.c.id,
        jobs.c.queue,
        (sa.func.row_number().over(partition_by=_LINE, order_by=[_QUEUED, *_ARRIVAL]) - 1).label("turn"),
        (sa.func.row_number().over(partition_by=[*_LINE, jobs.c.status], order_by=_ARRIVAL) == 1).label("is_next"),
        (jobs.c.due_at < NOW).label("overdue"),
        sa.func.count().over().label("unfinished"),
        ACCOUNT,
        (jobs.c.owner != _UNSEALED).label("sealed"),
        jobs.c.status,
        jobs.c.created_at,
    )
    .where(_QUEUED | (jobs.c.status == "running"))
    .subquery()
)
_WAITING = sa.select(*_UNFINISHED.c[Turn._fields]).where(_UNFINISHED.c.status == "queued")
_ONE = _WAITING.where(_UNFINISHED.c.id == sa.bindparam("job"))
_IN_ORDER = _WAITING.order_by(_UNFINISHED.c.turn, _UNFINISHED.c.created_at).limit(_MOST_LISTED)


class TurnStore(Store):
    def of_job(self, job_id: str) -> list[Turn]:
        """The job's place in its queue; empty unless it is waiting."""
        return [Turn(*row) for row in self.rows(_ONE, {"job": job_id})]

    def waiting(self) -> list[Turn]:
        """The waiting jobs, in the order in which they should start."""
        return [Turn(*row) for row in self.rows(_IN_ORDER)]
