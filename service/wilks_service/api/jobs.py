"""One route for each analysis, and the routes that read and end jobs."""

import re
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_schemas import limits
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.datasets import Page
from wilks_schemas.jobs import Job, JobSummary
from wilks_schemas.problems import Problem, Refusal
from wilks_service.api.access import Member, member
from wilks_service.api.bodies import json_body
from wilks_service.api.disconnection import while_connected
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.downloads import AS_CSV
from wilks_service.api.replies import chosen, document_reply, job_reply, offered, problem_reply
from wilks_service.reports.plots.renderer import Picture
from wilks_service.reports.reporter import Reporter
from wilks_service.reports.text.formats import Format
from wilks_store.jobs import Record

_USUAL_WAIT = 30
_FORMATS: dict[Format, str] = {
    "json": "application/json",
    "text": "text/plain",
    "csv": "text/csv",
    "markdown": "text/markdown",
    "html": "text/html",
}
_PICTURES: dict[Picture | Literal["json", "vega-lite"], str] = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "json": "application/json",
    "vega-lite": "application/vnd.vegalite+json",
}
FormatName = Annotated[
    str | None, Query(alias="format", description="In place of Accept: json, text, csv, markdown or html.")
]
PictureName = Annotated[str | None, Query(alias="format", description="In place of Accept: svg, png or json.")]
TableName = Annotated[
    str | None,
    Query(alias="table", description="For CSV, a field of the result, `summary`, or a table's number in the report."),
]


def job_routes(dispatcher: Dispatcher, reporter: Reporter) -> APIRouter:
    router = APIRouter(prefix="/v1")
    for name, analysis in ANALYSES.items():
        job: Any = Job[analysis.result]  # type: ignore[name-defined]
        router.add_api_route(
            f"/{name}",
            _submitter(dispatcher, reporter, name),
            methods=["POST"],
            name=name,
            summary=analysis.summary,
            tags=["Analyses"],
            response_model=job,
            responses={
                200: offered(_FORMATS),
                202: {"model": job, "description": "Not finished yet. Read `Location`."},
            },
        )

    @router.get("/jobs", tags=["Jobs"])
    def list_jobs(caller: Member, page: Annotated[Page, Query()]) -> list[JobSummary]:
        """The caller's own, newest first."""
        return dispatcher.jobs.newest(caller, page.limit, page.offset)

    @router.get("/jobs/{job_id}", tags=["Jobs"], response_model=Job[dict[str, Any]], responses={200: offered(_FORMATS)})
    async def read_job(
        job_id: str,
        caller: Member,
        request: Request,
        _: FormatName = None,
        _table: TableName = None,
        plots: Annotated[bool, Query(description="False leaves the plots out of an HTML report.")] = True,
        details: Annotated[bool, Query(description="True adds to text all else that a report says.")] = False,
        wait: Annotated[float, Query(ge=0, le=limits.WAIT_SECONDS, description="Seconds to wait for its end.")] = 0,
    ) -> Response:
        form, record = chosen(request, _FORMATS), await dispatcher.wait(job_id, caller, wait)
        return await _reply(reporter, request, record, form, 200, plots=plots, details=details)

    @router.get("/jobs/{job_id}/request", tags=["Jobs"], response_model=dict[str, Any])
    def read_request(job_id: str, caller: Member) -> Response:
        """What was posted to make an analysis's job."""
        if dispatcher.jobs.get(job_id, caller).summary.analysis not in ANALYSES:
            raise Refusal("not_found", "A job of coursework has no request to give.")
        return document_reply(dispatcher.jobs.request_of(job_id, caller), "application/json")

    @router.get(
        "/jobs/{job_id}/plots/{name}",
        tags=["Jobs"],
        response_model=dict[str, Any],
        responses={200: offered(_PICTURES)},
    )
    async def read_plot(job_id: str, name: str, caller: Member, request: Request, _: PictureName = None) -> Response:
        """One of the job's `plots`, as SVG, PNG or a Vega-Lite spec."""
        form, record = chosen(request, _PICTURES), await run_in_threadpool(dispatcher.jobs.get, job_id, caller)
        picture = form if form == "svg" or form == "png" else None
        return document_reply(
            await while_connected(request, reporter.plot(record, caller, name, picture)), _PICTURES[form]
        )

    @router.get("/jobs/{job_id}/draws", tags=["Jobs"], response_class=Response, responses={200: AS_CSV})
    def read_draws(job_id: str, caller: Member) -> Response:
        """A posterior's draws, as R's posterior and ArviZ read them."""
        if (draws := dispatcher.jobs.draws_of(job_id, caller)) is None:
            raise Refusal("not_found", "This job has no draws.", "A job of /v1/posteriors has them once it succeeds.")
        return Response(draws, media_type="text/csv", headers={"X-Content-Type-Options": "nosniff"})

    @router.delete(
        "/jobs/{job_id}", tags=["Jobs"], response_model=Job[None], responses={204: {"description": "Removed."}}
    )
    def end_job(job_id: str, caller: Member) -> Response:
        """Cancels a job that is queued or running, and removes one that has finished."""
        if dispatcher.jobs.cancel(job_id, caller):
            dispatcher.broker.announce_finished(job_id)
        elif dispatcher.jobs.delete(job_id, caller):
            dispatcher.jobs.reclaim()
            return Response(status_code=204)
        return job_reply(dispatcher.jobs.get(job_id, caller))

    return router


def _submitter(dispatcher: Dispatcher, reporter: Reporter, analysis: str) -> Callable[[Request], Awaitable[Response]]:
    async def submit(request: Request) -> Response:
        headers, form = request.headers, chosen(request, _FORMATS)
        share = not re.search("no-cache|no-store", ",".join(headers.getlist("cache-control")), re.IGNORECASE)
        caller, body = await member(request), await json_body(request)
        record = await dispatcher.submit(analysis, body, caller, preferred_wait(request), share=share)
        if record.error is not None:
            path = f"/v1/jobs/{record.summary.id}"
            problem = Problem.model_validate_json(record.error).model_copy(update={"instance": path})
            return problem_reply(problem, {"Location": path})
        status = 200 if record.finished else 202
        return await _reply(reporter, request, record, form, status, plots=True)

    return submit


async def _reply(
    reporter: Reporter,
    request: Request,
    record: Record,
    form: Format,
    status: int,
    *,
    plots: bool,
    details: bool = False,
) -> Response:
    if form == "json":
        return job_reply(record, status)
    caller, table = await member(request), request.query_params.get("table")
    text = await while_connected(request, reporter.report(record, caller, form, table, plots=plots, details=details))
    return document_reply(text, _FORMATS[form], status, f"/v1/jobs/{record.summary.id}")


def preferred_wait(request: Request) -> float:
    """The seconds to wait for a job, from RFC 7240's `Prefer`: `wait` gives them, and `respond-async` alone means 0."""
    prefer = ",".join(request.headers.getlist("prefer")).lower()
    if wait := re.search(r'\bwait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', prefer):
        return min(float(wait[1]), limits.WAIT_SECONDS)
    return 0 if "respond-async" in prefer else _USUAL_WAIT
