"""Celery's tasks. Each process of a pool imports this, and so works whether it was forked or spawned."""

import gc
import logging
import os
from typing import TYPE_CHECKING

from billiard import get_start_method
from billiard.process import current_process
from billiard.util import get_logger
from celery import current_app, shared_task, signals

from wilks_store.broker import HELP, RUN, Broker
from wilks_store.logs import request_id, start_logging
from wilks_store.settings import Settings

if TYPE_CHECKING:
    from wilks_worker.runner import Runner

_NICENESS = {"quick": 0, "medium": 5, "long": 10, "stan": 10}
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""So many that a short job meets none. Its garbage is collected once its result has been sent."""
_runners: list["Runner"] = []


@signals.setup_logging.connect
def _set_up_logging(**_: object) -> None:
    """With a receiver here, Celery leaves logging as it is."""
    start_logging(Settings())
    get_logger().handlers = logging.root.handlers


def load_engine() -> None:
    from wilks_worker.warm_up import warm_up

    warm_up()
    # What is imported by now lives as long as the process, so the collector need not walk it during a job.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@signals.worker_process_init.connect
def _start_process(**_: object) -> None:
    from wilks_worker.runner import Runner

    settings, (queue, slots) = Settings(), current_app.conf["wilks_pool"]
    assert settings.broker_url is not None
    if get_start_method() != "fork":
        _set_up_logging()
        load_engine()
    os.nice(_NICENESS[queue])
    index = current_process().index  # type: ignore[attr-defined]
    _runners.append(Runner(settings, Broker(settings.broker_url), queue, slots, index))
    gc.freeze()


@shared_task(name=RUN)
def run(request: str | None, job_id: str) -> None:
    request_id.set(request)
    _runners[-1].run(job_id)
    gc.collect(1)


@shared_task(name=HELP)
def help_with(request: str | None, job_id: str, attempt: int, call: int) -> None:
    request_id.set(request)
    _runners[-1].help_with(job_id, attempt, call)
    gc.collect(1)
