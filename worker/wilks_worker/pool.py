"""A Celery worker with its pool of processes: `python -m wilks_worker.pool [QUEUE]`."""

import gc
import os
import sys
import threading
import time
import warnings

from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning

from wilks_worker.broker import TASK, Broker
from wilks_worker.runner import Runner
from wilks_worker.settings import Settings
from wilks_worker.warm_up import warm_up


def main(queue: str = "quick") -> None:
    settings = Settings()
    if settings.broker_url is None:
        raise SystemExit("Set WILKS_BROKER_URL, or start everything with `wilks serve`.")
    broker = Broker(settings.broker_url)
    runners: list[Runner] = []

    @signals.worker_process_init.connect(weak=False)
    def start_process(**_: object) -> None:
        runners.append(Runner(settings, broker))

    @broker.celery.task(name=TASK)
    def run(job_id: str) -> None:
        runners[-1].run(job_id)

    def keep_announcing() -> None:
        while True:
            broker.announce_alive()
            time.sleep(1)

    @signals.worker_ready.connect(weak=False)
    def start_announcing(**_: object) -> None:
        if queue == "quick":
            threading.Thread(target=keep_announcing, daemon=True).start()

    # Celery warns against root because a pickled message can run code. Ours are JSON, and containers are often root.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # On losing Redis it also warns about late acknowledgement, which Wilks does not use.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
    if queue == "quick":
        warm_up()
    else:
        os.nice(10)
    # What is imported by now lives as long as the process, so the collector need not walk it during a job.
    gc.freeze()
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    count = settings.workers if queue == "quick" else settings.stan_workers
    broker.celery.worker_main(["--quiet", "worker", f"--queues=wilks.{queue}", f"--concurrency={count}", *options])


if __name__ == "__main__":
    main(*sys.argv[1:])
