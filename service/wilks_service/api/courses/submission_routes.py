"""Handing answers in, and reading their grades."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool

from wilks_schemas.base import Input
from wilks_schemas.courses import Name
from wilks_schemas.datasets import Page
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import Grade, Submission, SubmissionRequest
from wilks_service.api.access import Member
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.autograders import Format, refused_results, results
from wilks_service.api.courses.coursework import Coursework, submitter_for
from wilks_service.api.courses.views import shown_submissions
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.jobs import preferred_wait
from wilks_service.api.openapi import WAITING, takes
from wilks_service.api.replies import problem_reply
from wilks_store.assignments import Posted
from wilks_store.callers import Caller, Owner

_HEADERS = WAITING | {"Idempotency-Key": "Any text. A retry with the same one gets the same submission."}
_NOT_YET: dict[int | str, dict[str, Any]] = {202: {"model": Submission, "description": "Not graded yet."}}
_SHAPED = Submission | dict[str, Any]
"""The second is an autograder's results.json."""
_STUDENTS_FAULT = ("past_due", "no_attempts_left")


class Shape(Input):
    format: Format = "json"
    """`gradescope` and `prairielearn` give that autograder's results.json."""


class SubmissionPage(Page):
    student: Name | None = None


def submission_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/assignments/{assignment_id}/submissions", tags=["Assignments"])
    coursework = Coursework(dispatcher)

    def stored(assignment_id: str, submission_id: str, caller: Caller) -> tuple[Any, Posted]:
        posted = coursework.assignments.get(assignment_id, caller)
        for row in coursework.submissions.listed(posted.id, caller, None, submission_id):
            return row, posted
        raise Refusal("not_found", f"There is no submission `{submission_id[:100]}`.", value=submission_id)

    def found(assignment_id: str, submission_id: str, caller: Caller) -> Submission:
        row, posted = stored(assignment_id, submission_id, caller)
        return shown_submissions(coursework, [row], posted)[0]

    example = {"student": "student-1", "answers": {"b": 2.32}}

    @router.post(
        "", openapi_extra=takes(SubmissionRequest, example, _HEADERS), response_model=_SHAPED, responses=_NOT_YET
    )
    async def submit_answers(
        assignment_id: str, caller: Member, request: Request, shape: Annotated[Shape, Query()]
    ) -> Response:
        """One that is refused costs no attempt. Nor do the same answers again, which give the earlier submission."""
        answers, token = await typed_body(request, SubmissionRequest), request.headers.get("idempotency-key")
        try:
            submit = partial(coursework.submit, assignment_id, answers, caller, token)
            submission_id, holder = await dispatcher.throttle.run(submit, caller, len(answers.model_dump_json()))
        except Refusal as refusal:
            problem = refusal.problem
            if shape.format != "json" and (
                problem.code in _STUDENTS_FAULT or (problem.field or "").startswith("answers")
            ):
                return JSONResponse(refused_results(problem, shape.format))
            raise
        await dispatcher.wait(submission_id, holder, preferred_wait(request))
        submission = await run_in_threadpool(found, assignment_id, submission_id, caller)
        return problem_reply(submission.error) if submission.error else _reply(submission, shape.format, 202)

    @router.get("")
    def list_submissions(
        assignment_id: str, caller: Member, page: Annotated[SubmissionPage, Query()]
    ) -> list[Submission]:
        """Newest first. A student sees their own."""
        posted = coursework.assignments.get(assignment_id, caller)
        whose = submitter_for(caller, page.student) if page.student else None
        rows = coursework.submissions.listed(posted.id, caller, whose, None, page.limit, page.offset)
        return shown_submissions(coursework, rows, posted)

    @router.get("/{submission_id}", response_model=_SHAPED, responses=_NOT_YET)
    def read_submission(
        assignment_id: str, submission_id: str, caller: Member, shape: Annotated[Shape, Query()]
    ) -> Response:
        submission = found(assignment_id, submission_id, caller)
        if submission.error and shape.format != "json":
            return problem_reply(submission.error)
        return _reply(submission, shape.format, 200 if shape.format == "json" else 202)

    @router.delete("/{submission_id}")
    def cancel_submission(assignment_id: str, submission_id: str, caller: Member) -> Submission:
        """Withdraws one that is not graded yet. It then costs no attempt."""
        row, _ = stored(assignment_id, submission_id, caller)
        if not dispatcher.jobs.cancel(submission_id, Owner(caller.course, row.owner).sealed):
            raise Refusal("conflict", "Only a submission that is waiting for its grade can be cancelled.")
        dispatcher.broker.announce_finished(submission_id)
        return found(assignment_id, submission_id, caller)

    return router


def _reply(submission: Submission, shape: Format, status_until_graded: int) -> Response:
    path = f"/v1/assignments/{submission.assignment}/submissions/{submission.id}"
    headers = {"Location": path if shape == "json" else f"{path}?format={shape}"}
    if submission.score is None or shape == "json":
        status = status_until_graded if submission.status in ("queued", "running") else 200
        return Response(submission.model_dump_json(), status, headers, "application/json")
    return JSONResponse(results(Grade.model_validate(dict(submission)), shape), headers=headers)
