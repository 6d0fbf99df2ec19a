"""The record of jobs. It alone says who may run a job and who may finish it; a queue message only names one.

`due_at` is when the reaper should next look at a job: the end of its lease while it runs, and the time to send it
again while it is queued.
"""

import secrets
import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wilks_schemas.jobs import JobSummary
from wilks_schemas.problems import Problem, Refusal
from wilks_worker.store.tables import jobs

LEASE_SECONDS = 5.0
RESEND_SECONDS = 2.0
MOST_ATTEMPTS = 3

_SUMMARY = [jobs.c[name] for name in JobSummary.model_fields]
_THIS = jobs.c.id == sa.bindparam("job")
_READ = sa.select(*_SUMMARY, jobs.c.result, jobs.c.error).where(_THIS)
_INSERT = jobs.insert()
_CLAIM = (
    jobs.update()
    .where(_THIS, jobs.c.status == "queued")
    .values(attempt=jobs.c.attempt + 1)
    .returning(jobs.c.attempt, jobs.c.analysis, jobs.c.request)
)
_WHILE_OWNED = jobs.update().where(_THIS, jobs.c.status == "running", jobs.c.attempt == sa.bindparam("own_attempt"))
_SHARED = (
    sa.select(jobs.c.result, jobs.c.draws)
    .where(jobs.c.fingerprint == sa.bindparam("key"), jobs.c.result.is_not(None))
    .limit(1)
)


@dataclass(frozen=True)
class Record:
    summary: JobSummary
    result: str | None
    """As JSON, and so is `error`."""
    error: str | None

    @property
    def finished(self) -> bool:
        return self.summary.status not in ("queued", "running")


@dataclass(frozen=True)
class Claim:
    id: str
    attempt: int
    analysis: str
    request: str


def new_id() -> str:
    return secrets.token_hex(16)


class JobStore:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    def add(self, job_id: str, analysis: str, request: str, fingerprint: str, *, share: bool) -> bool:
        """Records a job, and says whether it still needs a worker. With `share`, it may copy an equal job's result."""
        now = time.time()
        row = {"id": job_id, "analysis": analysis, "request": request, "fingerprint": fingerprint, "created_at": now}
        row |= {"status": "queued", "progress": 0.0, "attempt": 0, "due_at": now + RESEND_SECONDS}
        with self.engine.connect() as connection:
            equal = connection.execute(_SHARED, {"key": fingerprint}).first() if share else None
            if equal is not None:
                row |= {
                    "status": "succeeded",
                    "progress": 1.0,
                    "started_at": now,
                    "finished_at": now,
                    **equal._asdict(),
                }
            connection.execute(_INSERT, row)
        return equal is None

    def get(self, job_id: str) -> Record:
        with self.engine.connect() as connection:
            row = connection.execute(_READ, {"job": job_id}).first()
        if row is None:
            raise Refusal("not_found", f"There is no job `{job_id[:100]}`.", "It may have been deleted.", value=job_id)
        return Record(JobSummary.model_validate(row._asdict()), row.result, row.error)

    def request_of(self, job_id: str) -> str:
        with self.engine.connect() as connection:
            return str(connection.scalar(sa.select(jobs.c.request).where(jobs.c.id == job_id)))

    def draws_of(self, job_id: str) -> str | None:
        with self.engine.connect() as connection:
            draws: str | None = connection.scalar(sa.select(jobs.c.draws).where(jobs.c.id == job_id))
        return draws

    def newest(self, limit: int, offset: int) -> list[JobSummary]:
        query = sa.select(*_SUMMARY).order_by(jobs.c.created_at.desc()).limit(limit).offset(offset)
        with self.engine.connect() as connection:
            return [JobSummary.model_validate(row._asdict()) for row in connection.execute(query)]

    def cancel(self, job_id: str) -> bool:
        """Whether the job was still unfinished."""
        unfinished = jobs.update().where(jobs.c.id == job_id, jobs.c.status.in_(["queued", "running"]))
        return self._changed(unfinished, {"status": "cancelled", "finished_at": time.time()})

    def delete(self, job_id: str) -> bool:
        return self._changed(jobs.delete().where(jobs.c.id == job_id), {})

    def claim(self, job_id: str) -> Claim | None:
        now = time.time()
        changes = {"job": job_id, "status": "running", "started_at": now, "due_at": now + LEASE_SECONDS}
        with self.engine.connect() as connection:
            rows = connection.execute(_CLAIM, changes).all()
        return Claim(job_id, *rows[0]) if rows else None

    def renew(self, claim: Claim, progress: float) -> bool:
        """Whether the job is still the claimant's."""
        return self._while_owned(claim, progress=progress, due_at=time.time() + LEASE_SECONDS)

    def succeed(self, claim: Claim, result: str, draws: str | None = None) -> bool:
        return self._while_owned(
            claim, status="succeeded", progress=1.0, result=result, draws=draws, finished_at=time.time()
        )

    def fail(self, claim: Claim, problem: Problem) -> bool:
        return self._while_owned(claim, status="failed", error=problem.model_dump_json(), finished_at=time.time())

    def reap(self) -> list[str]:
        """Puts jobs whose lease has run out back in the queue. Fails, and returns, those that keep losing workers."""
        now = time.time()
        expired = sa.select(jobs.c.id, jobs.c.attempt).where(jobs.c.status == "running", jobs.c.due_at < now)
        detail = f"The job's worker stopped {MOST_ATTEMPTS} times while running it, perhaps for lack of memory."
        lost = Refusal("worker_lost", detail, "Try fewer rows or a smaller model.").problem
        with self.engine.connect() as connection:
            claims = [Claim(row.id, row.attempt, "", "") for row in connection.execute(expired)]
        for claim in claims:
            if claim.attempt < MOST_ATTEMPTS:
                self._while_owned(claim, status="queued", progress=0.0)
        return [claim.id for claim in claims if claim.attempt >= MOST_ATTEMPTS and self.fail(claim, lost)]

    def overdue(self) -> list[tuple[str, str]]:
        """The id and the analysis of queued jobs whose message may have been lost, oldest first."""
        query = sa.select(jobs.c.id, jobs.c.analysis).where(jobs.c.status == "queued", jobs.c.due_at < time.time())
        with self.engine.connect() as connection:
            return [(row.id, row.analysis) for row in connection.execute(query.order_by(jobs.c.created_at).limit(1000))]

    def _while_owned(self, claim: Claim, **changes: object) -> bool:
        return self._changed(_WHILE_OWNED, {"job": claim.id, "own_attempt": claim.attempt, **changes})

    def _changed(self, statement: sa.Executable, values: dict[str, Any]) -> bool:
        with self.engine.connect() as connection:
            return bool(connection.execute(statement, values).rowcount)
