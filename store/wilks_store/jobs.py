"""The record of jobs. It alone says who may run a job and who may finish it; a queue message only names one.

`due_at` is when the reaper should next look at a job: the end of its lease while it runs, and the time to send it
again while it is queued. An unfinished job of an owner with a limit holds one of that owner's numbered `slot`s, and a
unique index keeps the limit however many gateways are adding jobs. A job that shares a result names its `source`.
"""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from wilks_schemas.analyses import Queue
from wilks_schemas.jobs import JobSummary
from wilks_schemas.problems import Problem, Refusal
from wilks_store.broker import BY_LENGTH
from wilks_store.callers import SEAL, Owner
from wilks_store.clock import NOW
from wilks_store.database import Store, transaction
from wilks_store.quota import free_slot
from wilks_store.shared_results import DRAWS, RESULT, add_sharer, remove_job
from wilks_store.tables import RESEND_SECONDS, jobs
from wilks_store.turns import ACCOUNT

LEASE_SECONDS = 5.0
MOST_CRASHES = 3
IN_PASSING = "plot"
"""The fingerprint of a job for a plot or a trial, which is removed once it has been read."""
_EXPIRED_AT_ONCE = 200

_SUMMARY = [jobs.c[name] for name in JobSummary.model_fields]
_THIS = jobs.c.id == sa.bindparam("job")
_READ = sa.select(*_SUMMARY, RESULT, jobs.c.error).where(_THIS, jobs.c.owner == sa.bindparam("reader"))
_INSERT = jobs.insert()
_CLAIMED = [*jobs.c["id", "attempt", "analysis", "request", "course", "owner", "created_at", "storage_mb"], ACCOUNT]
_CLAIMS = {
    pool: jobs.update()
    .where(_THIS, jobs.c.status == "queued", sa.or_(*(jobs.c.queue == queue for queue in queues)))
    .values(queue=pool, attempt=jobs.c.attempt + 1, due_at=NOW + LEASE_SECONDS)
    .returning(*_CLAIMED)
    for pool, queues in {"quick": ["quick"], "medium": ["medium"], "long": BY_LENGTH, "stan": ["stan"]}.items()
}
_OWNED = _THIS & (jobs.c.status == "running") & (jobs.c.attempt == sa.bindparam("own_attempt"))
_EXPIRED = (jobs.c.status == "running") & (jobs.c.due_at < NOW)
_WHILE_OWNED = jobs.update().where(_OWNED)
_RENEW = _WHILE_OWNED.values(due_at=NOW + LEASE_SECONDS)
_SUCCEED = _WHILE_OWNED.values(size=jobs.c.size + sa.bindparam("more"))


Commit = Callable[[sa.Connection], object]
"""Makes the changes that must be stored together with a job's result."""


class Outdated(Exception):
    """Raised by a `Commit` if what the job read has changed since. The job is then computed again."""


@dataclass(frozen=True)
class Record:
    summary: JobSummary
    result: str | None
    """The result as JSON. `error` is JSON too."""
    error: str | None

    @property
    def finished(self) -> bool:
        return self.summary.status not in ("queued", "running")


@dataclass(frozen=True)
class Lease:
    """One attempt at a job."""

    id: str
    attempt: int


@dataclass(frozen=True)
class Claim(Lease):
    analysis: str
    request: str
    owner: Owner
    created_at: float
    storage_mb: float | None
    account: str


@dataclass(frozen=True)
class Order:
    """A job to be recorded."""

    id: str
    owner: Owner
    analysis: str
    request: str
    fingerprint: str
    """What equal jobs of one owner have in common. For coursework, which is never shared, its assignment's id."""
    queue: Queue = "quick"
    storage_mb: float | None = None
    """The owner's allowance, which holds for what the job stores."""

    def row(self) -> dict[str, Any]:
        row = {**vars(self), "owner": self.owner.owner, "course": self.owner.course, "size": len(self.request)}
        return row | {"status": "queued", "progress": 0.0, "attempt": 0, "created_at": time.time()}


def new_id() -> str:
    return secrets.token_hex(16)


class JobStore(Store):
    """The table of jobs. A job of another owner is refused exactly as one that does not exist."""

    def add(self, order: Order, *, share: bool, most: int | None = None) -> bool:
        """Records a job, and says whether it still needs a worker. With `share`, an equal job's result may do."""
        row = order.row()
        if share and add_sharer(self, row):
            return False
        while True:
            try:
                self.changed(_INSERT, row | {"slot": free_slot(self, order.owner, most)})
                return True
            except IntegrityError:
                # Unless it is this very job, another took the slot first.
                if self.rows(_READ, {"job": order.id, "reader": order.owner.owner}):
                    return False
                if most is None:
                    raise

    def get(self, job_id: str, reader: Owner) -> Record:
        row = self._row(_READ, job_id, reader)
        return Record(JobSummary.model_validate(row._asdict()), row.result, row.error)

    def request_of(self, job_id: str, reader: Owner) -> str:
        return str(self._row(_READ.with_only_columns(jobs.c.request), job_id, reader).request)

    def draws_of(self, job_id: str, reader: Owner) -> str | None:
        draws: str | None = self._row(_READ.with_only_columns(DRAWS), job_id, reader).draws
        return draws

    def newest(self, reader: Owner, limit: int, offset: int) -> list[JobSummary]:
        query = sa.select(*_SUMMARY).where(jobs.c.owner == reader.owner).order_by(jobs.c.created_at.desc())
        return [JobSummary.model_validate(row._asdict()) for row in self.rows(query.limit(limit).offset(offset))]

    def cancel(self, job_id: str, owner: Owner) -> bool:
        """Cancels a job, and says whether it was still unfinished."""
        unfinished = jobs.update().filter_by(id=job_id, owner=owner.owner).where(jobs.c.finished_at.is_(None))
        return self.changed(unfinished, {"status": "cancelled", **_ending()})

    def delete(self, job_id: str, owner: Owner) -> bool:
        return remove_job(self, (jobs.c.id == job_id) & (jobs.c.owner == owner.owner))

    def claim(self, job_id: str, pool: Queue) -> Claim | None:
        return _claimed(self.rows(_CLAIMS[pool], {"job": job_id, "status": "running", "started_at": time.time()}))

    def running(self, lease: Lease) -> Claim | None:
        """The job, if that attempt at it is still going on."""
        return _claimed(self.rows(sa.select(*_CLAIMED).where(_OWNED), _naming(lease)))

    def renew(self, lease: Lease, progress: float) -> bool:
        """Extends a job's lease, and says whether the claimant still holds it."""
        return self.changed(_RENEW, _naming(lease) | {"progress": progress})

    def put_back(self, lease: Lease, queue: Queue) -> bool:
        """Returns a running job to a queue, through no fault of its own."""
        waiting = _WHILE_OWNED.values(status="queued", progress=0.0, queue=queue, due_at=NOW + RESEND_SECONDS)
        return self.changed(waiting, _naming(lease))

    def abandon(self, lease: Lease) -> None:
        """Gives up the lease of a job whose process has crashed. That counts as one of the job's crashes."""
        self.changed(_WHILE_OWNED, _naming(lease) | {"due_at": 0.0})

    def succeed(self, lease: Lease, result: str, draws: str | None = None, also: Commit | None = None) -> bool:
        """Stores a job's result. What `also` does is committed with it, or not at all."""
        values = _naming(lease) | {"more": len(result) + len(draws or "")}
        values |= {"status": "succeeded", "progress": 1.0, "result": result, "draws": draws, **_ending()}
        with transaction(self.engine) if also else self.engine.connect() as connection:
            if (owned := bool(connection.execute(_SUCCEED, values).rowcount)) and also:
                also(connection)
        return owned

    def fail(self, lease: Lease, problem: Problem) -> bool:
        return self.changed(_WHILE_OWNED, _naming(lease) | _failure(problem))

    def reap(self) -> list[str]:
        """Puts jobs whose lease has run out back in the queue. Fails, and returns, those that keep losing workers."""
        # Reading first spares SQLite a write lock twice a second.
        if not self.rows(sa.select(jobs.c.id).where(_EXPIRED).limit(1)):
            return []
        detail = f"The job's worker crashed {MOST_CRASHES} times while running it, perhaps for lack of memory."
        lost = Refusal("worker_lost", detail, "Try fewer rows or a smaller model.").problem
        expired, spent = jobs.update().where(_EXPIRED), jobs.c.crashes + 1 >= MOST_CRASHES
        self.changed(expired.where(~spent).values(status="queued", progress=0.0, crashes=jobs.c.crashes + 1))
        return [row.id for row in self.rows(expired.where(spent).values(_failure(lost)).returning(jobs.c.id))]

    def expire(self, days: float) -> None:
        """Removes analyses that finished more than `days` ago. Coursework has sealed owners, and stays."""
        coursework = jobs.c.owner.startswith(SEAL) & (jobs.c.fingerprint != IN_PASSING)
        old = sa.select(jobs.c.id).where(jobs.c.finished_at < NOW - days * 86_400, ~coursework)
        # Newest first, so that a result is not handed on to a job that is about to go as well.
        while batch := self.rows(old.order_by(jobs.c.finished_at.desc()).limit(_EXPIRED_AT_ONCE)):
            for row in batch:
                remove_job(self, jobs.c.id == row.id)
            self.reclaim()

    def status_counts(self) -> Sequence[tuple[Queue, str, int, float]]:
        """For each queue and status, the number of jobs and the age of the oldest."""
        groups = jobs.c["queue", "status"]
        return self.rows(sa.select(*groups, sa.func.count(), NOW - sa.func.min(jobs.c.created_at)).group_by(*groups))

    def _row(self, query: sa.Executable, job_id: str, reader: Owner) -> Any:
        if rows := self.rows(query, {"job": job_id, "reader": reader.owner}):
            return rows[0]
        raise Refusal("not_found", f"There is no job `{job_id[:100]}`.", "It may have been deleted.", value=job_id)


def _claimed(rows: Sequence[Any]) -> Claim | None:
    for job_id, attempt, analysis, request, course, owner, *rest in rows:
        return Claim(job_id, attempt, analysis, request, Owner(course, owner), *rest)
    return None


def _naming(lease: Lease) -> dict[str, Any]:
    return {"job": lease.id, "own_attempt": lease.attempt}


def _failure(problem: Problem) -> dict[str, Any]:
    return {"status": "failed", "error": problem.model_dump_json(), **_ending()}


def _ending() -> dict[str, Any]:
    return {"finished_at": time.time(), "slot": None}
