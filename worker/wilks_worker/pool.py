"""A Celery worker with its pool of processes and its warden: `python -m wilks_worker.pool QUEUE`."""

import gc
import logging
import multiprocessing
import os
import sys
import threading
import time
import warnings
from contextlib import suppress
from typing import Any

from billiard.process import current_process
from billiard.util import get_logger
from celery import signals
from celery.concurrency.asynpool import AsynPool
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from wilks_worker.broker import HELP, RUN, Broker
from wilks_worker.logs import log_event, request_id, start_logging
from wilks_worker.runner import Runner
from wilks_worker.settings import Settings
from wilks_worker.slots import Slot, shared_slots
from wilks_worker.warden import Warden
from wilks_worker.warm_up import warm_up


class _Eager(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses grow to half a minute, for which work would wait after Redis came back."""
        return conn.ensure_connection(interval_start=0.25, interval_step=0, callback=maybe_shutdown)


def main(queue: str) -> None:
    settings = Settings()
    assert settings.broker_url is not None
    start_logging(settings)
    broker, quick = Broker(settings.broker_url), queue == "quick"
    slots = shared_slots(settings.workers if quick else settings.stan_workers)
    _start_warden(settings, broker, slots)
    _add_tasks(settings, broker, slots)

    @signals.worker_ready.connect(weak=False)
    def start_announcing(**_: object) -> None:
        log_event("worker ready", queue=queue, processes=len(slots))
        threading.Thread(target=_keep_announcing, args=(settings, broker, queue), daemon=True).start()

    if quick:
        warm_up()
    else:
        os.nice(10)
    # What is imported by now lives as long as the process, so the collector need not walk it during a job.
    gc.freeze()
    _adjust_celery(settings, broker)
    queues = "wilks.quick,wilks.parts" if quick else f"wilks.{queue}"
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    broker.celery.worker_main(["--quiet", "worker", f"--queues={queues}", f"--concurrency={len(slots)}", *options])


def _adjust_celery(settings: Settings, broker: Broker) -> None:
    # A process that has reached half its limit (in kB) is replaced, so that what it keeps cannot fail a later job.
    broker.celery.conf.update(worker_consumer=_Eager, worker_max_memory_per_child=settings.memory_limit_mb * 500)
    # The pool often misses the death of a process until its next round, and no setting shortens that from 5 s.
    AsynPool.timers = property(lambda pool: {pool.maintain_pool: 0.25})  # type: ignore[assignment, method-assign]
    # With a receiver here, Celery leaves logging as it is.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    get_logger().handlers = logging.root.handlers
    # Celery warns against root because a pickled message can run code. Ours are JSON, and containers are often root.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # On losing Redis it also warns about late acknowledgement, which Wilks does not use.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)


def _start_warden(settings: Settings, broker: Broker, slots: list[Slot]) -> None:
    """Only forked processes open the database, since a connection must not cross a fork."""
    worker = os.getpid()
    warden = multiprocessing.get_context("fork").Process(
        target=lambda: Warden(settings, broker).keep_watch(slots, worker), daemon=True
    )
    warden.start()

    def end_with_warden() -> None:
        warden.join()
        os._exit(1)

    threading.Thread(target=end_with_warden, daemon=True).start()


def _add_tasks(settings: Settings, broker: Broker, slots: list[Slot]) -> None:
    runners: list[Runner] = []

    @signals.worker_process_init.connect(weak=False)
    def start_process(**_: object) -> None:
        runners.append(Runner(settings, broker, slots[current_process().index]))  # type: ignore[attr-defined]

    @broker.celery.task(name=RUN)
    def run(request: str | None, job_id: str) -> None:
        request_id.set(request)
        runners[-1].run(job_id)

    @broker.celery.task(name=HELP)
    def help_with(request: str | None, job_id: str, attempt: int, call: int) -> None:
        request_id.set(request)
        runners[-1].help_with(job_id, attempt, call)


def _keep_announcing(settings: Settings, broker: Broker, queue: str) -> None:
    """To the gateways through Redis, and to a container's health check through a file."""
    while True:
        if broker.announce_alive(queue):
            with suppress(OSError):
                (settings.home / f"{queue}.alive").touch()
        time.sleep(1)


if __name__ == "__main__":
    main(sys.argv[1])
