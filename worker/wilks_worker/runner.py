"""Runs one job in a worker process, under its lease and its time limit."""

import logging
import os
import signal
import threading
import time
from functools import partial
from types import FrameType

from wilks_engine.table import Reading, Table
from wilks_schemas.datasets import InlineData
from wilks_schemas.problems import Problem, Refusal
from wilks_worker.analyses import ANALYSES
from wilks_worker.broker import Broker
from wilks_worker.coursework import COURSEWORK, Desk, Done
from wilks_worker.settings import Settings
from wilks_worker.sources import read_inline
from wilks_worker.store.callers import Owner
from wilks_worker.store.database import connect
from wilks_worker.store.datasets import DatasetStore
from wilks_worker.store.jobs import Claim, JobStore

_RENEWAL_SECONDS = 0.5
_GRACE_SECONDS = 3.0

logger = logging.getLogger(__name__)


class _Interrupted(BaseException):
    """The job is no longer this worker's to finish."""


class Runner:
    def __init__(self, settings: Settings, broker: Broker) -> None:
        engine = connect(settings.home)
        self.jobs, self.datasets, self.broker = JobStore(engine), DatasetStore(engine), broker
        self.time_limit = settings.time_limit
        self._progress = 0.0
        self._interruptible = False
        signal.signal(signal.SIGALRM, self._interrupt)

    def run(self, job_id: str) -> None:
        if (claim := self.jobs.claim(job_id)) is None:
            return
        self._progress, done = 0.0, threading.Event()
        watchdog = threading.Thread(target=self._watch, args=(claim, done), daemon=True)
        try:
            self._interruptible = True
            watchdog.start()
            outcome = self._outcome(claim)
            self._interruptible = False
            if isinstance(outcome, Problem):
                self.jobs.fail(claim, outcome)
            else:
                result, also = outcome
                self.jobs.succeed(claim, result.model_dump_json(), getattr(result, "draws_csv", None), also)
            self.broker.announce_finished(job_id)
        except _Interrupted:
            logger.info("Job %s was stopped.", job_id)
        finally:
            self._interruptible = False
            done.set()
            watchdog.join()

    def _outcome(self, claim: Claim) -> Done | Problem:
        keep = partial(self._keep, claim)
        try:
            if claim.analysis in COURSEWORK:
                return COURSEWORK[claim.analysis](Desk(claim, self.jobs, self.datasets, self._report, keep))
            analysis = ANALYSES[claim.analysis]
            request = analysis.request.model_validate_json(claim.request)
            load = partial(self._load, claim.owner)
            return analysis.run(request, load, self._report, lambda table, name: keep(table, name, claim.owner)), []
        except Refusal as refusal:
            problem = refusal.problem
            return problem if problem.code == "stan_unavailable" else problem.model_copy(update={"status": 422})
        except MemoryError:
            return Refusal("limit_exceeded", "The job ran out of memory.", "Try fewer rows or a smaller model.").problem
        except Exception:
            logger.exception("Job %s failed.", claim.id)
            return Refusal("internal_error", "The job met a fault in Wilks.", "The server's log has the cause.").problem

    def _load(self, reader: Owner, data: str | InlineData) -> Reading:
        return self.datasets.load(data, reader) if isinstance(data, str) else read_inline(data)

    def _keep(self, claim: Claim, table: Table, name: str, owner: Owner) -> str:
        # A job that was cancelled, or whose owner was erased, must leave nothing behind.
        if not self.jobs.renew(claim, self._progress):
            raise _Interrupted
        return self.datasets.add(Reading(table, []), name, owner)[0].id

    def _report(self, done: float) -> None:
        self._progress = done

    def _interrupt(self, _signal: int, _frame: FrameType | None) -> None:
        if self._interruptible:
            raise _Interrupted

    def _watch(self, claim: Claim, done: threading.Event) -> None:
        deadline = time.monotonic() + self.time_limit
        while not done.wait(_RENEWAL_SECONDS):
            if time.monotonic() > deadline:
                detail = f"The job ran for more than {self.time_limit:g} seconds."
                hint = "Ask for less at a time, or raise WILKS_TIME_LIMIT on the server."
                self.jobs.fail(claim, Refusal("time_limit", detail, hint).problem)
                self.broker.announce_finished(claim.id)
            if not self.jobs.renew(claim, self._progress):
                signal.raise_signal(signal.SIGALRM)
                # A signal waits for compiled code to return. If none does, the pool replaces this process.
                if not done.wait(_GRACE_SECONDS):
                    os._exit(1)
