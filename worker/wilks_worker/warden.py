"""Renews the leases of a worker's jobs, and holds them to their limits.

It is a process of its own, so that a job which holds the GIL can neither lose its lease nor escape its limits.
"""

import logging
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from wilks_schemas.problems import Refusal
from wilks_worker.broker import Broker
from wilks_worker.logs import log_event
from wilks_worker.settings import Settings
from wilks_worker.slots import Slot
from wilks_worker.store.database import OUTAGES, connect
from wilks_worker.store.jobs import JobStore

_ROUND_SECONDS = 0.1
_RENEWAL_SECONDS = 0.5
_GRACE_SECONDS = 3.0

logger = logging.getLogger(__name__)


@dataclass
class _Watch:
    """Times count from the start of the work."""

    began: int
    renewed: float = 0.0
    asked_to_stop: float | None = None


class Warden:
    def __init__(self, settings: Settings, broker: Broker) -> None:
        self.settings, self.broker = settings, broker
        self.jobs = JobStore(connect(settings.database))

    def keep_watch(self, slots: list[Slot], worker: int) -> None:
        """Until the process `worker`, its parent, ends."""
        watches = [_Watch(0) for _ in slots]
        while os.getppid() == worker:
            time.sleep(_ROUND_SECONDS)
            for index, slot in enumerate(slots):
                seen = Slot.from_buffer_copy(slot)
                if not seen.began or seen.seconds < _ROUND_SECONDS or seen.began != slot.began:
                    continue
                if watches[index].began != seen.began:
                    watches[index] = _Watch(seen.began)
                # The job's own process reports an outage of the database.
                with suppress(psutil.NoSuchProcess, *OUTAGES):
                    self._inspect(slot, seen, watches[index])

    def _inspect(self, slot: Slot, seen: Slot, watch: _Watch) -> None:
        process = psutil.Process(seen.pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return
        if process.memory_info().rss > self.settings.memory_limit_mb * 1e6:
            self._end_for_memory(process, seen)
        elif watch.asked_to_stop is not None:
            # A signal waits for compiled code to return. If none does, the pool replaces the process.
            if seen.seconds > watch.asked_to_stop + _GRACE_SECONDS and slot.began == seen.began:
                process.kill()
        elif not self._is_wanted(seen, watch):
            slot.unwanted, watch.asked_to_stop = seen.began, seen.seconds
            process.send_signal(signal.SIGALRM)

    def _is_wanted(self, seen: Slot, watch: _Watch) -> bool:
        if seen.helping:
            return seen.seconds < self.settings.time_limit and not self.broker.waiting("quick")
        if seen.seconds > self.settings.time_limit:
            detail = f"The job ran for more than {self.settings.time_limit:g} seconds."
            hint = "Ask for less at a time, or raise WILKS_TIME_LIMIT on the server."
            self._fail(seen, Refusal("time_limit", detail, hint))
            return False
        if seen.seconds < watch.renewed + _RENEWAL_SECONDS:
            return True
        watch.renewed = seen.seconds
        return self.jobs.renew(seen.lease, seen.progress)

    def _end_for_memory(self, process: psutil.Process, seen: Slot) -> None:
        """The process is paused first, since it would go on growing while the failure is recorded."""
        detail = f"The job needed more than {self.settings.memory_limit_mb:,} MB of memory."
        hint = "Try fewer rows or a smaller model, or raise WILKS_MEMORY_LIMIT_MB on the server."
        process.suspend()
        try:
            if not seen.helping:
                self._fail(seen, Refusal("memory_limit", detail, hint))
        finally:
            process.kill()

    def _fail(self, seen: Slot, refusal: Refusal) -> None:
        if self.jobs.fail(seen.lease, refusal.problem):
            self.broker.announce_finished(seen.lease.id)
            log_event("job", job=seen.lease.id, attempt=seen.attempt, outcome=refusal.problem.code)
