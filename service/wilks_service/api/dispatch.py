"""Hands jobs to the workers, wakes the callers who wait for them, and recovers those that were dropped."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator, Callable, Container, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

import redis.asyncio
from anyio import CancelScope
from starlette.concurrency import run_in_threadpool

from wilks_engine.validation import parse_request
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.models import Request
from wilks_schemas.problems import Refusal, within
from wilks_service.api.throttling import Throttle
from wilks_store.assignments import AssignmentStore
from wilks_store.broker import FINISHED_CHANNEL, Broker
from wilks_store.callers import Caller, Owner
from wilks_store.database import OUTAGES, connect, outage_cause
from wilks_store.datasets import DatasetStore
from wilks_store.installation import code_digest
from wilks_store.jobs import IN_PASSING, JobStore, Order, Record, new_id
from wilks_store.quota import check_storage
from wilks_store.routing import Router
from wilks_store.settings import Settings
from wilks_store.turns import TurnStore

_MOST_CHECKED = 4000
"""The most characters of formulas that the gateway parses. More would hold it up, and the job finds the same faults."""
_REAPING_SECONDS = 0.5
_RECLAIMING_SECONDS = 5.0
_EXPIRY_SECONDS = 3600.0
_RECHECK_SECONDS = 2.0
"""A waiter reads the record this often too, in case Redis was down when its job finished."""

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, database: Path | str, broker_url: str) -> None:
        self.engine = engine = connect(database)
        self.jobs, self.datasets, self.broker = JobStore(engine), DatasetStore(engine), Broker(broker_url)
        self.router, self._broker_url = Router(TurnStore(engine), self.broker), broker_url
        self._waiting: dict[str, set[asyncio.Event]] = {}
        # Results are shared only between requests that the same code would compute.
        self._code, self.throttle = code_digest(), Throttle()

    async def submit(self, analysis: str, body: bytes, caller: Caller, wait_seconds: float, *, share: bool) -> Record:
        """Records and sends a job, and gives it as it stands when it finishes or after `wait_seconds` seconds."""
        with self._watching(job_id := new_id()) as finished:
            enqueue = partial(self._enqueue, job_id, analysis, body, caller, share, wait_seconds > 0)
            if not await self.throttle.run(enqueue, caller, len(body)):
                finished.set()
            return await self._outcome(job_id, caller, finished, wait_seconds)

    async def compute_in_passing(self, analysis: str, body: str, caller: Caller, wait_seconds: float) -> Record:
        """Runs a job for a plot or a trial, outside the caller's limits.

        The job is removed, and so stopped, when this call ends.
        """
        order = Order(new_id(), caller.sealed, analysis, body, IN_PASSING)

        def begin() -> None:
            self.jobs.add(order, share=False)
            self.router.send(order.id)

        try:
            await run_in_threadpool(begin)
            return await self.wait(order.id, order.owner, wait_seconds)
        finally:
            with CancelScope(shield=True):
                await run_in_threadpool(self.jobs.delete, order.id, order.owner)

    async def wait(self, job_id: str, owner: Owner, wait_seconds: float) -> Record:
        """Gives a job that is already recorded, when it finishes or after `wait_seconds` seconds."""
        with self._watching(job_id) as finished:
            finished.set()
            return await self._outcome(job_id, owner, finished, wait_seconds)

    def check_access(self, request: Request, caller: Caller, held: Container[object] = ()) -> None:
        """`held` is data that an assignment has its own copy of."""
        if request.needs_instructor():
            if caller.role != "instructor":
                raise Refusal("forbidden", "Only an instructor can run Stan code.", "Write the model as a formula.")
            caller.require_operators_key("run Stan code")
        for field, data in request.datasets().items():
            if isinstance(data, str) and data not in held:
                with within(field):
                    self.datasets.require(data, caller)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loops = [self._listen(), _repeat(self._reap, _REAPING_SECONDS)]
        loops.append(_repeat(self.jobs.finish_reclaiming, _RECLAIMING_SECONDS))
        if days := Settings().retention_days:
            loops.append(_repeat(partial(self.jobs.expire, days), _EXPIRY_SECONDS))
        await run_in_threadpool(self.jobs.reclaim)
        tasks = [asyncio.create_task(action) for action in loops]
        yield
        for task in tasks:
            task.cancel()

    @contextmanager
    def _watching(self, job_id: str) -> Iterator[asyncio.Event]:
        waiters = self._waiting.setdefault(job_id, set())
        waiters.add(finished := asyncio.Event())
        try:
            yield finished
        finally:
            waiters.remove(finished)
            if not waiters:
                del self._waiting[job_id]

    async def _outcome(self, job_id: str, owner: Owner, finished: asyncio.Event, wait_seconds: float) -> Record:
        clock = asyncio.get_running_loop().time
        deadline = clock() + wait_seconds
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(deadline - clock(), _RECHECK_SECONDS)):
                    await finished.wait()
            finished.clear()
            # SQLite's readers never wait for a writer or a network, so they need no thread.
            local = self.engine.dialect.name == "sqlite"
            record = self.jobs.get(job_id, owner) if local else await run_in_threadpool(self.jobs.get, job_id, owner)
            if record.finished or clock() >= deadline:
                return record

    def _enqueue(self, job_id: str, analysis: str, body: bytes, caller: Caller, share: bool, awaited: bool) -> bool:
        if title := AssignmentStore(self.engine).closing_workbench(caller):
            detail = f"Your instructor has closed the workbench during “{title}”."
            raise Refusal("workbench_closed", detail, "It opens again when that assignment closes.")
        self.check_access(request := parse_request(ANALYSES[analysis].request, body, _MOST_CHECKED), caller)
        check_storage(self.jobs, caller, caller.limits.storage_mb, len(body))
        fingerprint = hashlib.sha256(self._code + f"{caller.owner}{analysis}".encode() + body).hexdigest()
        queue = "medium" if request.resamples() else ANALYSES[analysis].queue
        order = Order(job_id, caller, analysis, body.decode(), fingerprint, queue, caller.limits.storage_mb)
        if queued := self.jobs.add(order, share=share, most=caller.limits.jobs):
            self.router.send(job_id, awaited=awaited)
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
                        if message["type"] == "message":
                            for waiter in self._waiting.get(message["data"].decode(), ()):
                                waiter.set()
            await asyncio.sleep(0.1)

    def _reap(self) -> None:
        for job_id in self.jobs.reap():
            self.broker.announce_finished(job_id)
        self.router.refresh()


async def _repeat(action: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            await run_in_threadpool(action)
        except OUTAGES as error:
            logger.warning("Jobs cannot be looked after, since the database failed: %s", outage_cause(error))
        except Exception:
            logger.exception("Jobs could not be looked after this time.")
        await asyncio.sleep(seconds)
