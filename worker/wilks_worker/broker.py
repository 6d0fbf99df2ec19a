"""What passes through Redis: the ids of jobs to run, word that they have finished, and signs of life from workers."""

import logging
from contextlib import suppress
from typing import Literal

import redis
from celery import Celery
from kombu.exceptions import OperationalError
from redis.backoff import NoBackoff
from redis.retry import Retry

from wilks_worker.logs import request_id

RUN, HELP = "wilks.run", "wilks.help"
Queue = Literal["quick", "stan"]
"""Stan's jobs have workers of their own, so that they never hold up a fit."""
FINISHED_CHANNEL = "wilks.finished"
_ALIVE_SECONDS = 3

logger = logging.getLogger(__name__)


class Broker:
    """Nothing here is the record of a job, so a failure of Redis delays work but loses none."""

    def __init__(self, url: str) -> None:
        self.redis = redis.Redis.from_url(url, socket_timeout=5, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1))
        self.celery = Celery("wilks", broker=url.replace("unix://", "redis+socket://"), set_as_current=False)
        self.celery.conf.update(
            accept_content=["json"],
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_disable_prefetch=True,
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            # The database knows which jobs are unfinished, so Redis need not track what has been delivered.
            broker_transport_options={
                "ack_emulation": False,
                "max_retries": 0,
                "socket_connect_timeout": 2,
                "socket_timeout": 5,
            },
        )

    def send(self, job_id: str, queue: Queue) -> None:
        if not self._publish(RUN, queue, job_id):
            logger.warning("Redis cannot be reached. Job %s will be sent when it can.", job_id)

    def invite(self, job_id: str, attempt: int, call: int) -> None:
        """Asks an idle process to help with a job's parts."""
        self._publish(HELP, "parts", job_id, attempt, call)

    def waiting(self, queue: Queue | Literal["parts"]) -> int | None:
        """How many messages the queue holds; None if Redis cannot be reached."""
        with suppress(redis.RedisError):
            return self.redis.llen(f"wilks.{queue}")
        return None

    def announce_finished(self, job_id: str) -> None:
        with suppress(redis.RedisError):
            self.redis.publish(FINISHED_CHANNEL, job_id)

    def announce_alive(self, queue: str) -> bool:
        with suppress(redis.RedisError):
            return bool(self.redis.set(f"wilks.worker.{queue}", 1, ex=_ALIVE_SECONDS))
        return False

    def has_worker(self, queue: Queue = "quick") -> bool:
        with suppress(redis.RedisError):
            return bool(self.redis.exists(f"wilks.worker.{queue}"))
        return False

    def _publish(self, task: str, queue: str, *arguments: str | int) -> bool:
        try:
            self.celery.send_task(task, [request_id.get(), *arguments], queue=f"wilks.{queue}", ignore_result=True)
        except (OperationalError, redis.RedisError, OSError):
            return False
        return True
