"""A member's answers before they are handed in, and how each of them reads."""

from typing import Any

from fastapi import APIRouter, Request

from wilks_courses.readings import readings
from wilks_schemas.submissions import Draft, DraftRequest
from wilks_service.api.access import Member
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.coursework import given_answers, key_of
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.openapi import takes
from wilks_store.assignments import AssignmentStore, Posted, storage_owner
from wilks_store.drafts import DraftStore


def draft_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/assignments/{assignment_id}/draft", tags=["Assignments"])
    assignments, drafts = AssignmentStore(dispatcher.engine), DraftStore(dispatcher.engine)

    def shown(posted: Posted, answers: dict[str, Any], saved_at: float | None) -> Draft:
        key, holder = key_of(posted), storage_owner(posted.course, posted.id)
        tables = [dispatcher.datasets.get(own, holder) for own in key.datasets.values()]
        columns = list(dict.fromkeys(column.name for table in tables for column in table.columns))
        return Draft(answers=answers, saved_at=saved_at, readings=readings(key, answers, columns), columns=columns)

    @router.get("")
    def read_draft(assignment_id: str, caller: Member) -> Draft:
        """The caller's own."""
        return shown(assignments.get(assignment_id, caller), *drafts.get(assignment_id, caller))

    @router.put("", openapi_extra=takes(DraftRequest, {"answers": {"b": "[1] 2.32"}}))
    async def save_draft(assignment_id: str, caller: Member, request: Request) -> Draft:
        """Keeps the answers, and says how each would be read. It marks nothing, and costs no attempt."""
        draft = await typed_body(request, DraftRequest)

        def save() -> Draft:
            posted, answers = assignments.get(assignment_id, caller), given_answers(draft.answers)
            return shown(posted, answers, drafts.save(posted.id, caller, answers))

        return await dispatcher.throttle.run(save, caller, len(draft.model_dump_json()))

    return router
