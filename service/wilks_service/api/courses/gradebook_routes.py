"""Where the class stands: its progress, the gradebook, scores set by hand, and what a regrade would change."""

from datetime import UTC, datetime
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_courses.jobs import RegradeJob
from wilks_courses.questions import AnswerKey
from wilks_readers.spreadsheets import csv_text
from wilks_schemas import limits
from wilks_schemas.assignments import AssignmentChange
from wilks_schemas.courses import Name
from wilks_schemas.gradebooks import ClassProgress, Override, Regrade, ScoreChange
from wilks_schemas.problems import Problem, Refusal
from wilks_service.api.access import Instructor, Staff
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.authoring import Authoring
from wilks_service.api.courses.coursework import Coursework, key_of
from wilks_service.api.courses.views import class_progress, class_work
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.downloads import AS_CSV, csv_reply
from wilks_service.api.jobs import preferred_wait
from wilks_service.api.openapi import NOT_YET, WAITING, takes
from wilks_service.api.replies import problem_reply
from wilks_store.assignments import Posted, storage_owner
from wilks_store.callers import Caller
from wilks_store.regrades import PREVIEW, REGRADE


def gradebook_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/assignments/{assignment_id}", tags=["Assignments"])
    coursework, authoring = Coursework(dispatcher), Authoring(dispatcher)
    store = coursework.assignments

    @router.get("/class")
    def read_class(assignment_id: str, caller: Staff) -> ClassProgress:
        """Each student's standing, and how each question has gone."""
        return class_progress(coursework, store.get(assignment_id, caller), caller)

    @router.get("/gradebook", response_class=Response, responses={200: AS_CSV})
    def download_gradebook(assignment_id: str, caller: Staff) -> Response:
        """A row for each student of the course, with the score that counts."""
        posted = store.get(assignment_id, caller)
        key, everyone = key_of(posted), class_work(coursework, posted)
        heading = ["student", "display_name", "lms_user", "score", "max_score", "attempts", "late", "submitted_at"]
        by_hand = any(work.override for _, work in everyone)
        rows: list[list[Any]] = [[*heading, *(question.name for question in key.questions), *["set_by_hand"] * by_hand]]
        for student, work in everyone:
            marks: list[Any] = [None] * (2 + len(key.questions))
            if work.counting:
                row, grade = work.counting
                when = datetime.fromtimestamp(row.created_at, UTC).isoformat(timespec="seconds")
                marks = [row.late, when, *(question.score for question in grade.questions)]
            comment = [work.override and (work.override.comment or "No comment")] * by_hand
            who = [student.name, student.display_name, student.lms_user]
            rows.append([*who, work.score, key.max_score, len(work.graded), *marks, *comment])
        return csv_reply(csv_text(rows), "gradebook")

    def set_override(assignment_id: str, student: str, caller: Caller, override: Override | None) -> None:
        most = key_of(store.get(assignment_id, caller)).max_score
        if override and override.score > most:
            raise Refusal("invalid_request", f"The assignment has only {most:g} points.", field="score")
        coursework.standings.set_override(
            assignment_id, coursework.students.find(caller.course, student)[1], override, most
        )

    @router.put("/score", status_code=204, openapi_extra=takes(Override, {"score": 1, "comment": "Agreed in class."}))
    async def set_score(assignment_id: str, student: Name, caller: Instructor, request: Request) -> None:
        await run_in_threadpool(set_override, assignment_id, student, caller, await typed_body(request, Override))

    @router.delete("/score", status_code=204)
    def remove_score(assignment_id: str, student: Name, caller: Instructor) -> None:
        """The student's submissions count again."""
        set_override(assignment_id, student, caller, None)

    @router.post(
        "/regrade-previews",
        openapi_extra=takes(AssignmentChange, {"counts": "last"}, WAITING),
        response_model=Regrade,
        responses=NOT_YET,
    )
    async def preview_regrade(
        assignment_id: str, caller: Instructor, request: Request, reply: Response
    ) -> Regrade | Response:
        """Whose scores a PATCH with this body would change. It changes nothing, and that PATCH reuses its work."""
        posted = await run_in_threadpool(store.get, assignment_id, caller)
        change = await typed_body(request, AssignmentChange, limits.REQUEST_BYTES)
        order = await run_in_threadpool(partial(authoring.change, posted, change, caller, preview=True))
        assert order is not None
        try:
            record = await dispatcher.wait(order.id, order.owner, preferred_wait(request))
            shown = await run_in_threadpool(read_regrade, assignment_id, order.id, caller)
        except Refusal as refusal:
            if refusal.problem.code != "not_found":
                raise
            raise Refusal("conflict", "Another change has taken the place of this preview.", "Try again.") from None
        if shown.error:
            return problem_reply(shown.error)
        reply.status_code = 200 if record.finished else 202
        reply.headers["Location"] = f"/v1/assignments/{posted.id}/regrades/{order.id}"
        return shown

    @router.get("/regrades/{regrade_id}")
    def read_regrade(assignment_id: str, regrade_id: str, caller: Instructor) -> Regrade:
        """A regrade, or the latest preview of one."""
        posted, holder = store.get(assignment_id, caller), storage_owner(caller.course, assignment_id)
        record = dispatcher.jobs.get(regrade_id, holder)
        if record.summary.analysis not in (REGRADE, PREVIEW):
            raise Refusal("not_found", "There is no such regrade.")
        key, pairs = AnswerKey.model_validate_json(record.result) if record.result else None, None
        if key and record.summary.analysis == PREVIEW:
            job = RegradeJob.model_validate_json(dispatcher.jobs.request_of(regrade_id, holder))
            pairs = _before_and_after(coursework, posted, job, key.max_score)
        return Regrade(
            **record.summary.model_dump(include={"id", "status", "progress"}),
            preview=record.summary.analysis == PREVIEW,
            error=Problem.model_validate_json(record.error) if record.error else None,
            max_score=key.max_score if key else None,
            warnings=key.warnings if key else [],
            changes=None if pairs is None else [pair for pair in pairs if pair.before != pair.after],
            unchanged=None if pairs is None else sum(pair.before == pair.after for pair in pairs),
        )

    return router


def _before_and_after(coursework: Coursework, posted: Posted, job: RegradeJob, max_score: float) -> list[ScoreChange]:
    return [
        ScoreChange(
            student=student.name,
            display_name=student.display_name,
            before=work.score,
            after=work.proposed_score(job.assignment.counts, max_score),
        )
        for student, work in class_work(coursework, posted, job.revision)
        if work.score is not None
    ]
