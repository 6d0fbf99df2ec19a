"""Who is in a course: the caller, keys and sessions, and students' records."""

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_schemas.courses import Identity, Key, KeyRequest, LinkedKey, Session, Student, StudentRecords
from wilks_service.api.access import Instructor, Member, Staff
from wilks_service.api.bodies import typed_body
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.openapi import takes
from wilks_service.api.public_address import with_link
from wilks_store.assignments import AssignmentStore
from wilks_store.courses import CourseStore
from wilks_store.keys import KeyStore
from wilks_store.quota import stored_mb
from wilks_store.students import StudentStore


def member_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Courses"])
    keys, students = KeyStore(dispatcher.engine), StudentStore(dispatcher.engine)

    @router.get("/me")
    def read_identity(caller: Member) -> Identity:
        own = students.listed(caller.course, caller.name) if caller.role == "student" else []
        return Identity(
            course=CourseStore(dispatcher.engine).get(caller.course),
            name=caller.name,
            display_name=own[0].display_name if own else None,
            role=caller.role,
            from_launch=caller.from_launch,
            linking=caller.launch is not None,
            workbench_closed_by=AssignmentStore(dispatcher.engine).closing_workbench(caller),
            limits=caller.limits,
            stored_mb=stored_mb(keys, caller),
        )

    @router.post("/session", status_code=201)
    def begin_session(caller: Member, reply: Response) -> Session:
        """Trades a key for a token that lasts 8 hours, so that a browser need not keep the key."""
        reply.headers["Cache-Control"] = "no-store"
        return keys.sign_in(caller)

    @router.delete("/session", status_code=204)
    def end_session(caller: Member) -> None:
        keys.sign_out(caller)

    @router.post("/keys", status_code=201, openapi_extra=takes(KeyRequest, {"name": "student-1"}))
    async def create_key(caller: Instructor, request: Request, reply: Response) -> LinkedKey:
        """A key to the caller's course. From the first one on, every call needs a key."""
        reply.headers["Cache-Control"] = "no-store"
        asked = await typed_body(request, KeyRequest)
        return with_link((await run_in_threadpool(keys.create, caller.course, [asked], caller))[0], request)

    @router.get("/keys")
    def list_keys(caller: Instructor) -> list[Key]:
        return keys.listed(caller.course)

    @router.delete("/keys/{key_id}", status_code=204)
    def revoke_key(key_id: str, caller: Instructor) -> None:
        """Its sessions end. Its holder's records stay."""
        if caller.from_launch and any(
            key.id == key_id and key.role == "instructor" and not key.from_launch for key in keys.listed(caller.course)
        ):
            caller.require_operators_key("revoke an instructor's key from the operator")
        keys.revoke(key_id, caller.course)

    @router.get("/students")
    def list_students(caller: Staff) -> list[Student]:
        return students.listed(caller.course)

    @router.get("/students/{student:path}")
    def export_student(student: str, caller: Instructor) -> StudentRecords:
        return students.export(caller.course, student)

    @router.delete("/students/{student:path}", status_code=204)
    def erase_student(student: str, caller: Instructor) -> None:
        """Removes their keys, datasets, jobs, submissions and scores. What an LMS was sent stays there."""
        caller.require_operators_key("erase a student")
        students.erase(caller.course, student)

    return router
