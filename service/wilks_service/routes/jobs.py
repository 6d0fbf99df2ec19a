"""One route for each analysis, and the routes that read and end jobs."""

import re
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from wilks_schemas import limits
from wilks_schemas.datasets import Page
from wilks_schemas.jobs import Job, JobSummary
from wilks_schemas.problems import Problem, Refusal
from wilks_service.access import Member, member
from wilks_service.bodies import json_body
from wilks_service.dispatch import Dispatcher
from wilks_service.downloads import AS_CSV
from wilks_service.replies import job_reply, problem_reply
from wilks_worker.analyses import ANALYSES

_USUAL_WAIT = 30
_AS_TEXT = {"content": {"text/plain": {"schema": {"type": "string"}}}}


def job_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1")
    for name, analysis in ANALYSES.items():
        job: Any = Job[analysis.result]  # type: ignore[name-defined]
        router.add_api_route(
            f"/{name}",
            _submitter(dispatcher, name),
            methods=["POST"],
            name=name,
            summary=analysis.summary,
            tags=["Analyses"],
            response_model=job,
            responses={200: _AS_TEXT, 202: {"model": job, "description": "Not finished yet. Read `Location`."}},
        )

    @router.get("/jobs", tags=["Jobs"])
    def list_jobs(caller: Member, page: Annotated[Page, Query()]) -> list[JobSummary]:
        """The caller's own, newest first."""
        return dispatcher.jobs.newest(caller, page.limit, page.offset)

    @router.get("/jobs/{job_id}", tags=["Jobs"], response_model=Job[dict[str, Any]], responses={200: _AS_TEXT})
    def read_job(job_id: str, caller: Member, request: Request) -> Response:
        return job_reply(dispatcher.jobs.get(job_id, caller), request.headers.get("accept", ""))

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
            return Response(status_code=204)
        return job_reply(dispatcher.jobs.get(job_id, caller), "")

    return router


def _submitter(dispatcher: Dispatcher, analysis: str) -> Callable[[Request], Awaitable[Response]]:
    async def submit(request: Request) -> Response:
        headers = request.headers
        share = not re.search("no-cache|no-store", ",".join(headers.getlist("cache-control")), re.IGNORECASE)
        caller, body = await member(request), await json_body(request)
        record = await dispatcher.submit(analysis, body, caller, patience_of(request), share=share)
        if record.error is not None:
            path = f"/v1/jobs/{record.summary.id}"
            problem = Problem.model_validate_json(record.error).model_copy(update={"instance": path})
            return problem_reply(problem, {"Location": path})
        return job_reply(record, headers.get("accept", ""), 200 if record.finished else 202)

    return submit


def patience_of(request: Request) -> float:
    """RFC 7240: `wait` says how long, and `respond-async` alone means no wait at all."""
    prefer = ",".join(request.headers.getlist("prefer")).lower()
    if wait := re.search(r'\bwait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', prefer):
        return min(float(wait[1]), limits.WAIT_SECONDS)
    return 0 if "respond-async" in prefer else _USUAL_WAIT
