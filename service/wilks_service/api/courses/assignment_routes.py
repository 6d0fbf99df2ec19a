"""Setting, reading, changing, copying and exporting assignments."""

import json
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from wilks_schemas import limits
from wilks_schemas.assignments import Assignment, AssignmentChange, AssignmentRequest, EarlierAssignment
from wilks_schemas.datasets import Page
from wilks_schemas.problems import Problem
from wilks_service.api.access import Instructor, Member
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.authoring import Authoring
from wilks_service.api.courses.coursework import Coursework
from wilks_service.api.courses.views import shown_assignments
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.jobs import preferred_wait
from wilks_service.api.openapi import NOT_YET, WAITING, headed, takes
from wilks_service.api.replies import document_reply, problem_reply
from wilks_store.callers import Caller
from wilks_store.jobs import Order

_QUESTION = {"name": "b", "analysis": "fits", "answer": "coefficients[b].estimate"}
_EXAMPLE = {
    "title": "Fir cones",
    "data": {"example": "fir"},
    "questions": [_QUESTION | {"request": {"model": "cones ~ dnbinom(mu = a * dbh^b, size = k)"}}],
}
_AWAITED: dict[str, Any] = {"response_model": Assignment, "responses": NOT_YET}


def assignment_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Assignments"])
    coursework, authoring = Coursework(dispatcher), Authoring(dispatcher)
    store = coursework.assignments

    async def created(order: Order, caller: Caller, request: Request, reply: Response) -> Assignment | Response:
        record = await dispatcher.wait(order.id, order.owner, preferred_wait(request))
        if record.error is not None:
            await run_in_threadpool(store.delete, order.id, caller.course)
            return problem_reply(Problem.model_validate_json(record.error))
        reply.status_code, reply.headers["Location"] = 200 if record.finished else 202, f"/v1/assignments/{order.id}"
        return await run_in_threadpool(read_assignment, order.id, caller)

    @router.post("/assignments", openapi_extra=takes(AssignmentRequest, _EXAMPLE, WAITING), **_AWAITED)
    async def create_assignment(caller: Instructor, request: Request, reply: Response) -> Assignment | Response:
        """Runs every question, and refuses the assignment if any is broken."""
        assignment = await typed_body(request, AssignmentRequest, limits.REQUEST_BYTES)
        return await created(await run_in_threadpool(authoring.post, assignment, caller), caller, request, reply)

    @router.get("/assignments")
    def list_assignments(caller: Member, page: Annotated[Page, Query()]) -> list[Assignment]:
        """Those of the caller's course, newest first."""
        return shown_assignments(coursework, store.newest(caller, page.limit, page.offset), caller)

    @router.get("/assignments/{assignment_id}")
    def read_assignment(assignment_id: str, caller: Member) -> Assignment:
        return shown_assignments(coursework, [store.get(assignment_id, caller)], caller)[0]

    @router.patch(
        "/assignments/{assignment_id}", openapi_extra=takes(AssignmentChange, {"attempts": 3}, WAITING), **_AWAITED
    )
    async def change_assignment(
        assignment_id: str, caller: Instructor, request: Request, reply: Response
    ) -> Assignment | Response:
        """Changes what is given. New `questions` regrade all work, and nothing changes until that has succeeded."""
        posted = await run_in_threadpool(store.get, assignment_id, caller)
        change = await typed_body(request, AssignmentChange, limits.REQUEST_BYTES)
        if order := await run_in_threadpool(partial(authoring.change, posted, change, caller, preview=False)):
            record = await dispatcher.wait(order.id, order.owner, preferred_wait(request))
            if record.error is not None:
                return problem_reply(Problem.model_validate_json(record.error))
            reply.status_code = 200 if record.finished else 202
            reply.headers["Location"] = f"/v1/assignments/{posted.id}/regrades/{order.id}"
        return await run_in_threadpool(read_assignment, assignment_id, caller)

    @router.delete("/assignments/{assignment_id}", status_code=204)
    def delete_assignment(assignment_id: str, caller: Instructor) -> None:
        """With its submissions."""
        work = coursework.standings.work([store.get(assignment_id, caller).id]).values()
        if any(own.attempts or own.override for own in work):
            caller.require_operators_key("delete an assignment that has students' work, though it can archive one")
        store.delete(assignment_id, caller.course)

    @router.post("/assignments/{assignment_id}/copies", openapi_extra=headed(WAITING), **_AWAITED)
    async def copy_assignment(
        assignment_id: str, caller: Instructor, request: Request, reply: Response
    ) -> Assignment | Response:
        """Of one in this course, or of an earlier one. The copy is unpublished, and has no dates and no work."""

        def copy() -> Order:
            course = next((each.course.id for each in store.earlier(caller) if each.id == assignment_id), caller.course)
            return authoring.copy(store.get(assignment_id, replace(caller, course=course)), caller)

        return await created(await run_in_threadpool(copy), caller, request, reply)

    @router.get("/assignments/{assignment_id}/export", response_model=dict[str, Any])
    async def export_assignment(assignment_id: str, caller: Instructor) -> Response:
        """What a POST needs to set it again anywhere, with its data and its seed. It holds the answers."""
        posted = await run_in_threadpool(store.get, assignment_id, caller)

        def written() -> str:
            return to_json(authoring.exported(posted), inf_nan_mode="strings").decode()

        return document_reply(await dispatcher.throttle.run(written, caller, limits.REQUEST_BYTES), "application/json")

    @router.get("/earlier-assignments")
    def list_earlier_assignments(caller: Instructor) -> list[EarlierAssignment]:
        """Those that the caller set in other courses of their LMS."""
        return store.earlier(caller)

    @router.get("/example-assignments")
    def list_example_assignments(_: Instructor) -> list[dict[str, Any]]:
        """Ready assignments on the example data. Each is the body of a POST."""
        found = sorted(files("wilks_courses").joinpath("examples").iterdir(), key=lambda file: file.name)
        return [json.loads(file.read_bytes()) for file in found]

    return router
