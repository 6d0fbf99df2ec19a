"""Makes reports and plots of stored jobs, on request and away from the event loop. Cancelling a call stops its work."""

import asyncio
import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from anyio import CancelScope, CapacityLimiter, create_task_group, from_thread, to_thread
from anyio.lowlevel import checkpoint_if_cancelled

from wilks_engine.phrases import suggestion
from wilks_engine.table import Reading
from wilks_schemas.analyses import ANALYSES, FOR_PLOTS
from wilks_schemas.base import Result
from wilks_schemas.causal import Causal
from wilks_schemas.datasets import InlineData
from wilks_schemas.problems import Problem, Refusal
from wilks_service.api.dispatch import Dispatcher
from wilks_service.reports.context import ReportContext, loader
from wilks_service.reports.plots.catalogue import PLOTS, figure_of, is_drawn, plots_of, spec_of
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.renderer import Picture, Renderer
from wilks_service.reports.text.formats import Format, written, written_without_result
from wilks_service.reports.text.html import Figure
from wilks_store.callers import Caller
from wilks_store.jobs import Record

Made = TypeVar("Made")
_AT_ONCE = 32
_KEPT_SPECS = 64
_WAIT_SECONDS = 120


class Reporter:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._renderer = dispatcher, Renderer()
        # These threads wait for jobs, so they must not use up the ones that submit jobs.
        self._threads = CapacityLimiter(_AT_ONCE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._rendering = asyncio.Lock()
        self._specs: dict[tuple[str, str], Spec] = {}

    async def report(
        self, record: Record, caller: Caller, form: Format, table: str | None, *, plots: bool, details: bool
    ) -> str:
        job = record.summary
        if record.result is None:
            return written_without_result(
                job, Problem.model_validate_json(record.error) if record.error else None, form
            )
        if job.analysis not in ANALYSES:
            raise Refusal("invalid_request", "A job of coursework is given only as JSON.", "Ask for application/json.")
        if form != "html" or not plots:
            return await self._in_thread(
                lambda: written(self._context(record, caller), form, table=table, details=details)
            )
        figures: dict[str, Figure | None] = dict.fromkeys(plots_of(job.analysis, record.result))

        async def illustrate(name: str) -> None:
            spec = await self._spec(record, context, name)
            svg = await self._rendered(spec, "svg") if is_drawn(spec) else b""
            figures[name] = figure_of(name, spec, lambda _: svg)

        async with self._turn_of(caller):
            context = await self._in_thread(partial(self._context, record, caller))
            try:
                async with create_task_group() as drawing:
                    for name in figures:
                        drawing.start_soon(illustrate, name)
            except ExceptionGroup as faults:
                raise faults.exceptions[0] from None
            return await self._in_thread(lambda: written(context, form, list(filter(None, figures.values()))))

    async def plot(self, record: Record, caller: Caller, name: str, picture: Picture | None) -> bytes:
        """A plot as a picture, or as its Vega-Lite spec if `picture` is None."""
        if name not in (names := plots_of(record.summary.analysis, record.result)):
            hint, choices = suggestion(name[:100], names)
            raise Refusal("not_found", "The job has no such plot.", hint, value=name, choices=choices)
        async with self._turn_of(caller):
            spec = await self._spec(record, await self._in_thread(partial(self._context, record, caller)), name)
            return await self._rendered(spec, picture) if picture else json.dumps(spec).encode()

    async def diagram(self, causal: Causal, caller: Caller) -> bytes:
        """The picture of a diagram that belongs to no job."""

        def spec() -> Spec:
            result = self._follow(caller, "dags", causal.model_dump())
            context = ReportContext("dags", causal, result, self._loader(caller), str, follow, lambda: None)
            return spec_of(context, PLOTS["dags"]["diagram"])

        follow = partial(self._follow, caller)
        async with self._turn_of(caller):
            return await self._rendered(await self._in_thread(spec), "svg")

    def _loader(self, caller: Caller) -> Callable[[str | InlineData], Reading]:
        return loader(partial(self._dispatcher.datasets.fetch, reader=caller))

    def _turn_of(self, caller: Caller) -> asyncio.Lock:
        """A caller's reports go one at a time, since no other limit holds the jobs that they need."""
        return self._turns.setdefault(caller.owner, asyncio.Lock())

    async def _in_thread(self, make: Callable[[], Made]) -> Made:
        return await to_thread.run_sync(make, limiter=self._threads)

    async def _rendered(self, spec: Spec, picture: Picture) -> bytes:
        async with self._rendering:
            return await self._in_thread(partial(self._renderer.render, spec, picture))

    async def _spec(self, record: Record, context: ReportContext, name: str) -> Spec:
        """Recent specs are kept, so that another format of one plot needs no further job."""
        if (spec := self._specs.get(key := (record.summary.id, name))) is None:
            spec = await self._in_thread(partial(spec_of, context, plots_of(context.analysis, record.result)[name]))
            if is_drawn(spec):
                self._specs = dict([*self._specs.items(), (key, spec)][-_KEPT_SPECS:])
        return spec

    def _context(self, record: Record, caller: Caller) -> ReportContext:
        job, jobs, analysis = record.summary, self._dispatcher.jobs, ANALYSES[record.summary.analysis]
        request = analysis.request.model_validate_json(jobs.request_of(job.id, caller))
        result = analysis.result.model_validate_json(record.result or "")
        draws = cache(lambda: jobs.draws_of(job.id, caller))
        name_of, follow = partial(self._name_of, caller), partial(self._follow, caller)
        return ReportContext(job.analysis, request, result, self._loader(caller), name_of, follow, draws)

    def _name_of(self, caller: Caller, dataset_id: str) -> str:
        try:
            name = self._dispatcher.datasets.get(dataset_id, caller).name
        except Refusal:
            name = "A deleted dataset"
        return f"{name or 'An upload'} (id {dataset_id})"

    def _follow(self, caller: Caller, analysis: str, request: dict[str, Any]) -> Result:
        async def compute() -> Record:
            # A task from a thread misses a cancellation that came before it, and would spin for ever at its first lock.
            # Leaving a scope has AnyIO deliver that again.
            with CancelScope():
                pass
            await checkpoint_if_cancelled()
            return await self._dispatcher.compute_in_passing(analysis, json.dumps(request), caller, _WAIT_SECONDS)

        record = from_thread.run(compute)
        if record.result is not None:
            return FOR_PLOTS[analysis].result.model_validate_json(record.result)
        if record.error is not None:
            problem = Problem.model_validate_json(record.error)
            raise Refusal.of(problem) if problem.status == 422 else Refusal("no_estimates", problem.detail)
        detail = f"The workers did not finish a plot in {_WAIT_SECONDS} seconds."
        raise Refusal("not_ready", detail, "Try later, or ask for the report with `plots=false`.")
