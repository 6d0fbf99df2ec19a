"""Hands jobs to the workers, wakes the callers who wait for them, and recovers those that were dropped."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from pathlib import Path

import redis.asyncio
from starlette.concurrency import run_in_threadpool

from wilks_schemas.problems import within
from wilks_service.validation import parse_request
from wilks_worker.analyses import ANALYSES
from wilks_worker.broker import FINISHED_CHANNEL, Broker
from wilks_worker.store.database import connect
from wilks_worker.store.datasets import DatasetStore
from wilks_worker.store.jobs import JobStore, Record, new_id

_REAPING_SECONDS = 0.5
_RECHECK_SECONDS = 2.0
"""A waiter reads the record this often too, in case Redis was down when its job finished."""

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, home: Path, broker_url: str) -> None:
        engine = connect(home)
        self.jobs, self.datasets, self.broker = JobStore(engine), DatasetStore(engine), Broker(broker_url)
        self._broker_url = broker_url
        self._waiting: dict[str, asyncio.Event] = {}
        self._code = _code_digest()

    async def submit(self, analysis: str, body: bytes, patience: float, *, share: bool) -> Record:
        """Records and sends a job, and gives it as it stands when it finishes or after `patience` seconds."""
        job_id, clock = new_id(), asyncio.get_running_loop().time
        finished = self._waiting[job_id] = asyncio.Event()
        try:
            queued = await run_in_threadpool(self._enqueue, job_id, analysis, body, share)
            deadline = clock() + patience
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(deadline - clock(), _RECHECK_SECONDS) if queued else 0):
                        await finished.wait()
                finished.clear()
                record = self.jobs.get(job_id)  # A reader never waits for a writer, so this needs no thread.
                if record.finished or clock() >= deadline:
                    return record
        finally:
            del self._waiting[job_id]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._keep_reaping())]
        yield
        for task in tasks:
            task.cancel()

    def _enqueue(self, job_id: str, analysis: str, body: bytes, share: bool) -> bool:
        request = parse_request(ANALYSES[analysis].request, body)
        for field, data in request.datasets().items():
            if isinstance(data, str):
                with within(field):
                    self.datasets.get(data)
        fingerprint = hashlib.sha256(self._code + analysis.encode() + body).hexdigest()
        if queued := self.jobs.add(job_id, analysis, body.decode(), fingerprint, share=share):
            self.broker.send(job_id, ANALYSES[analysis].queue)
        return queued

    async def _listen(self) -> None:
        while True:
            with suppress(redis.RedisError, OSError):
                async with (
                    redis.asyncio.Redis.from_url(self._broker_url, socket_timeout=None) as client,
                    client.pubsub() as channel,
                ):
                    await channel.subscribe(FINISHED_CHANNEL)
                    async for message in channel.listen():
                        if message["type"] == "message" and (waiter := self._waiting.get(message["data"].decode())):
                            waiter.set()
            await asyncio.sleep(0.1)

    async def _keep_reaping(self) -> None:
        while True:
            await asyncio.sleep(_REAPING_SECONDS)
            try:
                await run_in_threadpool(self._reap)
            except Exception:
                logger.exception("Dropped jobs could not be recovered this time.")

    def _reap(self) -> None:
        for job_id in self.jobs.reap():
            self.broker.announce_finished(job_id)
        # While the queue holds messages, a waiting job's may be among them. A second copy would do no harm.
        overdue = [(job_id, ANALYSES[analysis].queue) for job_id, analysis in self.jobs.overdue()]
        drained = {queue for queue in {queue for _, queue in overdue} if self.broker.is_drained(queue)}
        for job_id, queue in overdue:
            if queue in drained:
                self.broker.send(job_id, queue)


def _code_digest() -> bytes:
    """Results are shared only between requests that the same code would compute."""
    digest = hashlib.sha256()
    for package in ("wilks_schemas", "wilks_engine", "wilks_stan", "wilks_worker"):
        for path in sorted(Path(str(files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()
