"""Runs jobs in one process of a worker's pool, which the watchdog watches through its slot."""

import logging
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import TypeVar

from wilks_engine.analyses.running import run_analysis
from wilks_engine.table import Keep, Reading, Table, Tables
from wilks_readers.sources import read_inline
from wilks_schemas.analyses import ANALYSES, FOR_PLOTS, Queue
from wilks_schemas.base import Result
from wilks_schemas.datasets import Dataset, InlineData
from wilks_schemas.problems import Problem, Refusal
from wilks_store.broker import Broker
from wilks_store.callers import Owner
from wilks_store.database import OUTAGES, connect, outage_cause
from wilks_store.datasets import DatasetStore
from wilks_store.jobs import Claim, Commit, JobStore, Lease, Outdated
from wilks_store.logs import log_event
from wilks_store.quota import check_result
from wilks_store.regrades import PREVIEW, REGRADE
from wilks_store.settings import Settings
from wilks_worker.coursework import Done, JobContext, compute_key, draw_or_grade
from wilks_worker.parallel import HelperFinished, HelperTables, OwnerTables, PartQueue
from wilks_worker.regrading import regrade
from wilks_worker.sampler import STAN
from wilks_worker.slots import Slot

Value = TypeVar("Value")
_RETRY_SECONDS = 1.0
_ANALYSES = ANALYSES | FOR_PLOTS
_COURSEWORK = {
    "assignment": compute_key,
    "variant": draw_or_grade,
    "submission": draw_or_grade,
    "trial": draw_or_grade,
    REGRADE: regrade,
    PREVIEW: regrade,
}
_OWN_STATUS = ("conflict", "stan_unavailable", "storage_full")
"""The refusals that keep their own HTTP status. Any other is a fault of the job's input, and gets 422."""

logger = logging.getLogger(__name__)


class _Interrupted(BaseException):
    """The work is no longer this process's to finish."""


class Runner:
    def __init__(self, settings: Settings, broker: Broker, queue: Queue, slots: Sequence[Slot], index: int) -> None:
        engine, slot = connect(settings.database), slots[index]
        self.jobs, self.datasets, self.broker, self.slot = JobStore(engine), DatasetStore(engine), broker, slot
        self._queue, self._slots, self._cores = queue, slots, settings.workers
        self._saved: list[str] = []
        self._pause_after = settings.time_limit / 2
        # A claim that a power cut undoes is only a job that runs again.
        self._claims = JobStore(connect(settings.database, durable=False))
        self._interruptible = False
        signal.signal(signal.SIGALRM, self._interrupt)
        # The process that had this slot may have died at work, and its job need not wait for the lease to run out.
        orphaned, slot.began, slot.pid = slot.holds_job, 0, os.getpid()
        if orphaned:
            with suppress(*OUTAGES):
                self.jobs.abandon(slot.lease)

    def run(self, job_id: str) -> None:
        try:
            claim = self._claims.claim(job_id, self._queue)
        except OUTAGES as error:
            logger.warning("Job %s stays queued, since the database failed: %s", job_id, outage_cause(error))
            return
        if claim is not None:
            began = time.monotonic()
            self._saved = []
            outcome = self._watched(claim, partial(self._finish, claim), helping=False) or "stopped"
            self.broker.announce_finished(job_id)
            seconds = round(time.monotonic() - began, 4)
            log_event(
                "job", job=job_id, analysis=claim.analysis, attempt=claim.attempt, outcome=outcome, seconds=seconds
            )

    def help_with(self, job_id: str, attempt: int, call: int) -> None:
        """Runs another process's job up to its parallel parts, and does some.

        Refusals are left for that process to report.
        """
        if sum(bool(slot.began) for slot in self._slots) >= self._cores:
            return
        part_queue = PartQueue(self.broker, Lease(job_id, attempt), call)
        with suppress(HelperFinished, Refusal, MemoryError, *OUTAGES):
            if part_queue.is_open() and (claim := self.jobs.running(part_queue.lease)):
                tables = partial(HelperTables, part_queue=part_queue)
                self._watched(claim, partial(self._analyse, claim, tables=tables), helping=True)

    def _watched(self, claim: Claim, work: Callable[[], Value], helping: bool) -> Value | None:
        """Runs `work` under the watchdog, and gives None if that stopped it.

        A process that must exit leaves its job in its slot, for the watchdog to requeue.
        """
        try:
            try:
                self._interruptible = True
                self.slot.begin(claim, helping)
                return work()
            finally:
                self._interruptible = False
        except _Interrupted:
            return None
        except Exception:
            if self._is_unwanted():
                return None
            raise
        finally:
            if not isinstance(sys.exception(), SystemExit):
                self.slot.began = 0

    def _is_unwanted(self) -> bool:
        """Whether the watchdog has asked for a stop. Compiled code passes that interruption on as a `SystemError`."""
        return bool(self.slot.unwanted == self.slot.began)

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        if self._interruptible and self._is_unwanted():
            # An import that is cut short leaves its modules broken for later jobs. The watchdog will ask again.
            files = [caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)]
            if "<frozen importlib._bootstrap>" not in files:
                self._interruptible = False
                raise _Interrupted

    def _finish(self, claim: Claim) -> str | None:
        """How the job ended; None if it was no longer ours by then."""
        while True:
            with suppress(Outdated):
                outcome = _retrying(partial(self._outcome, claim))
                if isinstance(outcome, Problem):
                    return outcome.code if _retrying(partial(self.jobs.fail, claim, outcome)) else None
                return "succeeded" if _retrying(partial(self.jobs.succeed, claim, *outcome)) else None

    def _outcome(self, claim: Claim) -> tuple[str, str | None, Commit | None] | Problem:
        """The result as JSON, its draws, and what must be committed with it."""
        try:
            result, also = self._compute(claim)
            text, draws = result.model_dump_json(), getattr(result, "draws_csv", None)
            check_result(len(text) + len(draws or ""), claim.storage_mb)
            return text, draws, also
        except Refusal as refusal:
            for dataset_id in self._saved:
                with suppress(Refusal):
                    self.datasets.delete(dataset_id, claim.owner)
            problem = refusal.problem
            return problem if problem.code in _OWN_STATUS else problem.model_copy(update={"status": 422})
        except MemoryError:
            return Refusal("memory_limit", "The job ran out of memory.", "Try fewer rows or a smaller model.").problem
        except (Outdated, *OUTAGES):
            raise
        except Exception:
            if self._is_unwanted():
                raise
            logger.exception("Job %s failed.", claim.id)
            return Refusal("internal_error", "The job met a fault in Wilks.", "The server's log has the cause.").problem

    def _compute(self, claim: Claim) -> Done:
        if work := _COURSEWORK.get(claim.analysis):
            keep, pause = partial(self._keep, claim), partial(self._pause_if_due, claim)
            return work(JobContext(claim, self.datasets, self._report, keep, pause))
        tables = partial(OwnerTables, broker=self.broker, lease=claim)
        return self._analyse(claim, tables, partial(self._save, claim)), None

    def _analyse(
        self, claim: Claim, tables: Callable[[dict[str, Table], Keep], Tables], keep: Keep = lambda _, name: name
    ) -> Result:
        request = _ANALYSES[claim.analysis].request.model_validate_json(claim.request)
        load = partial(self._load, claim.owner)
        return run_analysis(claim.analysis, request, load, self._report, sampler=STAN, keep=keep, tables=tables)

    def _load(self, owner: Owner, data: str | InlineData) -> Reading:
        return self.datasets.load(data, owner.unsealed) if isinstance(data, str) else read_inline(data)

    def _keep(self, claim: Claim, table: Table, name: str, owner: Owner) -> Dataset:
        # A job that was cancelled, or whose owner was erased, must leave nothing behind.
        if not self.jobs.renew(claim, self.slot.progress):
            raise _Interrupted
        return self.datasets.add(Reading(table, []), name, owner, claim.storage_mb)[0]

    def _save(self, claim: Claim, table: Table, name: str) -> str:
        """Keeps a dataset unless the analysis then fails. An assignment's data is shared by its jobs, and so stays."""
        dataset = self._keep(claim, table, name, claim.owner)
        # An earlier attempt at this job may have stored it.
        if dataset.created_at.timestamp() >= claim.created_at:
            self._saved.append(dataset.id)
        return dataset.id

    def _pause_if_due(self, claim: Claim) -> None:
        if self.slot.seconds > self._pause_after:
            self.jobs.put_back(claim, self._queue)
            raise _Interrupted

    def _report(self, done: float) -> None:
        self.slot.progress = done


def _retrying(step: Callable[[], Value]) -> Value:
    """Retries `step` until the database works, since a full disk or a restart is no fault of the job's."""
    while True:
        try:
            return step()
        except OUTAGES as error:
            logger.warning("A job is waiting, since the database failed: %s", outage_cause(error))
            time.sleep(_RETRY_SECONDS)
