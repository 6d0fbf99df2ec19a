"""What an instructor does with an LMS: linking an assignment, and watching its scores arrive."""

import secrets

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_schemas.courses import Delivery, Name, Student
from wilks_schemas.lti import CLAIM, SPEC, JoinRequest, Link, LinkRequest
from wilks_schemas.problems import Refusal
from wilks_service.api.access import Instructor, Staff
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.coursework import key_of, submitter_for
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.openapi import takes
from wilks_service.api.public_address import public_url
from wilks_service.lti.members import MemberFetcher
from wilks_service.lti.sessions import Linking
from wilks_service.lti.signing import Signer
from wilks_store.assignments import AssignmentStore
from wilks_store.callers import Caller
from wilks_store.keys import KeyStore
from wilks_store.platforms import PlatformStore
from wilks_store.scores import ScoreStore, rescore
from wilks_store.students import StudentStore


def linking_routes(dispatcher: Dispatcher) -> APIRouter:
    router, engine = APIRouter(prefix="/v1", tags=["LTI"]), dispatcher.engine
    assignments, platforms, scores = AssignmentStore(engine), PlatformStore(engine), ScoreStore(engine)
    members = MemberFetcher(engine)

    def linked(caller: Caller, assignment_id: str, base: str) -> Link:
        linking, posted = _linking(caller), assignments.get(assignment_id, caller)
        platform, title = platforms.get(linking.platform), posted.rules.title
        item = {
            "type": "ltiResourceLink",
            "title": title,
            "url": f"{base}/lti/launch",
            "custom": {"assignment": posted.id},
            "lineItem": {"scoreMaximum": key_of(posted).max_score, "label": title, "resourceId": posted.id},
            **({"submission": {"endDateTime": posted.rules.due_at.isoformat()}} if posted.rules.due_at else {}),
        }
        claims = {
            "iss": platform.client_id,
            "aud": platform.issuer,
            "nonce": secrets.token_urlsafe(16),
            f"{CLAIM}deployment_id": linking.deployment,
            f"{CLAIM}message_type": "LtiDeepLinkingResponse",
            f"{CLAIM}version": "1.3.0",
            f"{SPEC}lti-dl/claim/content_items": [item],
            **({} if linking.settings.data is None else {f"{SPEC}lti-dl/claim/data": linking.settings.data}),
        }
        return Link(url=linking.settings.deep_link_return_url, jwt=Signer(engine).sign(claims))

    def joined(caller: Caller, key: str) -> str:
        linking, holder = _linking(caller), KeyStore(engine).holder(key.strip())
        if holder is None or holder.role != "instructor":
            raise Refusal(
                "forbidden", "That is not a live instructor's key.", "Check it for a missing end.", field="key"
            )
        if holder.course != caller.course and assignments.newest(caller, 1, 0):
            raise Refusal("conflict", "This course already has assignments of its own.", "Delete them first.")
        platforms.join(linking.context, holder.course)
        return KeyStore(engine).begin_session(holder.course, caller.name, "instructor", linking.platform, caller.launch)

    @router.post("/lti/links", openapi_extra=takes(LinkRequest, {"assignment": "0" * 32}))
    async def link_assignment(caller: Instructor, request: Request) -> Link:
        """Signs the answer to the Deep Linking launch that began this session."""
        chosen = await typed_body(request, LinkRequest)
        return await run_in_threadpool(linked, caller, chosen.assignment, public_url(request))

    @router.put("/lti/course", openapi_extra=takes(JoinRequest, {"key": "wilks_…"}))
    async def join_course(caller: Instructor, request: Request, reply: Response) -> dict[str, str]:
        """Makes this session's LMS course use an existing course, and gives the `token` of a session in it."""
        reply.headers["Cache-Control"] = "no-store"
        return {"token": await run_in_threadpool(joined, caller, (await typed_body(request, JoinRequest)).key)}

    @router.post("/lti/students")
    def fetch_class_list(caller: Staff) -> list[Student]:
        """Enrols the students whom the course's LMS lists, and gives the whole class."""
        members.enrol(caller.course)
        return StudentStore(engine).listed(caller.course)

    @router.get("/assignments/{assignment_id}/deliveries")
    def list_deliveries(assignment_id: str, caller: Instructor) -> list[Delivery]:
        """Where each student's score stands with the LMS."""
        return scores.deliveries(assignments.get(assignment_id, caller).id)

    @router.post("/assignments/{assignment_id}/deliveries", status_code=204)
    def resend_scores(assignment_id: str, caller: Instructor, student: Name | None = None) -> None:
        """Everyone's, or one student's."""
        scores.changed(
            rescore(assignments.get(assignment_id, caller).id, student and submitter_for(caller, student).owner)
        )

    return router


def _linking(caller: Caller) -> Linking:
    if caller.launch is None:
        raise Refusal("forbidden", "This needs a session that began by choosing content in an LMS.", "Start there.")
    return Linking.model_validate_json(caller.launch)
