"""Makes reports and plots of stored jobs, on request and away from the event loop."""

import asyncio
import json
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, from_thread, to_thread

from wilks_engine.phrases import suggestion
from wilks_engine.table import Reading
from wilks_schemas.base import Result
from wilks_schemas.datasets import InlineData
from wilks_schemas.problems import Problem, Refusal
from wilks_service.dispatch import Dispatcher
from wilks_service.plots.catalogue import figure_of, plots_of, spec_of
from wilks_service.plots.grammar import Spec
from wilks_service.plots.painter import Painter, Picture
from wilks_service.rendering.formats import Format, written, written_without_result
from wilks_service.study import Study
from wilks_worker.analyses import ANALYSES
from wilks_worker.sources import read_inline
from wilks_worker.store.callers import Caller
from wilks_worker.store.jobs import Record

Made = TypeVar("Made")
_AT_ONCE = 8
_KEPT_SPECS = 64
_PATIENCE = 120


class Studio:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._painter = dispatcher, Painter()
        # These threads wait for jobs, so they must not use up the ones that submit jobs.
        self._threads = CapacityLimiter(_AT_ONCE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._specs: dict[tuple[str, str], Spec] = {}
        self._keeping = threading.Lock()

    async def report(self, record: Record, caller: Caller, form: Format, table: str | None, *, plots: bool) -> str:
        job = record.summary
        if record.result is None:
            return written_without_result(
                job, Problem.model_validate_json(record.error) if record.error else None, form
            )
        if job.analysis not in ANALYSES:
            raise Refusal("invalid_request", "A job of coursework is given only as JSON.", "Ask for application/json.")
        if form != "html" or not plots:
            return await to_thread.run_sync(lambda: written(self._study(record, caller), form, table=table))

        def illustrated() -> str:
            study, svg_of = self._study(record, caller), partial(self._painter.paint, picture="svg")
            names = plots_of(job.analysis, record.result)
            return written(study, form, [figure_of(name, self._spec(record, study, name), svg_of) for name in names])

        return await self._in_turn(caller, illustrated)

    async def plot(self, record: Record, caller: Caller, name: str, picture: Picture | None) -> bytes:
        """With no `picture`, its spec."""
        if name not in (names := plots_of(record.summary.analysis, record.result)):
            hint, choices = suggestion(name[:100], names)
            raise Refusal("not_found", "The job has no such plot.", hint, value=name, choices=choices)

        def drawn() -> bytes:
            spec = self._spec(record, self._study(record, caller), name)
            return self._painter.paint(spec, picture) if picture else json.dumps(spec).encode()

        return await self._in_turn(caller, drawn)

    async def _in_turn(self, caller: Caller, make: Callable[[], Made]) -> Made:
        """A caller's plots go one at a time, so that they hold one thread and need one place among their jobs."""
        async with self._turns.setdefault(caller.owner, asyncio.Lock()):
            return await to_thread.run_sync(make, limiter=self._threads)

    def _spec(self, record: Record, study: Study, name: str) -> Spec:
        """Recent specs are kept, so that another format of one plot needs no further job."""
        if (spec := self._specs.get(key := (record.summary.id, name))) is None:
            spec = spec_of(study, plots_of(study.analysis, record.result)[name])
            with self._keeping:
                self._specs = dict([*self._specs.items(), *[(key, spec)] * ("usermeta" not in spec)][-_KEPT_SPECS:])
        return spec

    def _study(self, record: Record, caller: Caller) -> Study:
        job, jobs, analysis = record.summary, self._dispatcher.jobs, ANALYSES[record.summary.analysis]
        request = analysis.request.model_validate_json(jobs.request_of(job.id, caller))
        result = analysis.result.model_validate_json(record.result or "")
        fetch = cache(lambda dataset_id: self._dispatcher.datasets.fetch(dataset_id, caller))

        def load(data: str | InlineData) -> Reading:
            return fetch(data) if isinstance(data, str) else read_inline(data)

        draws = cache(lambda: jobs.draws_of(job.id, caller))
        return Study(job.analysis, request, result, load, partial(self._follow, caller), draws)

    def _follow(self, caller: Caller, analysis: str, request: dict[str, Any]) -> Result:
        body = json.dumps(request).encode()
        record = from_thread.run(partial(self._dispatcher.submit, analysis, body, caller, _PATIENCE, share=True))
        if record.result is not None:
            return ANALYSES[analysis].result.model_validate_json(record.result)
        if record.error is not None:
            raise Refusal("no_estimates", Problem.model_validate_json(record.error).detail)
        self._dispatcher.jobs.cancel(record.summary.id, caller)
        detail = f"A plot needs a job of /v1/{analysis}, which did not finish in {_PATIENCE} seconds."
        raise Refusal("not_ready", detail, "Try later, or ask for the report with `plots=false`.")
