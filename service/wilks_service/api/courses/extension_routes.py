"""Granting, reading and removing extensions."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from wilks_schemas.assignments import Extension, GrantedExtension
from wilks_schemas.courses import Name
from wilks_service.api.access import Instructor, Member, Staff
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.coursework import Coursework
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.openapi import takes
from wilks_store.callers import Caller
from wilks_store.extensions import ExtensionStore


def extension_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1/assignments/{assignment_id}", tags=["Assignments"])
    coursework, extensions = Coursework(dispatcher), ExtensionStore(dispatcher.engine)
    assignments, students = coursework.assignments, coursework.students

    def grant(assignment_id: str, student: str, caller: Caller, extension: Extension) -> None:
        extensions.grant(assignments.get(assignment_id, caller).id, students.find(caller.course, student)[1], extension)

    @router.get("/extensions")
    def list_extensions(assignment_id: str, caller: Staff) -> list[GrantedExtension]:
        return extensions.listed(assignments.get(assignment_id, caller).id, caller.course)

    @router.get("/extension")
    def read_extension(assignment_id: str, student: Name, caller: Member) -> GrantedExtension:
        """Its fields are null if the student has none. A student can read only their own."""
        granted = extensions.listed(assignments.get(assignment_id, caller).id, caller.course)
        coursework.member(caller, student)
        none = GrantedExtension(student=student, attempts=None, due_at=None)
        return next((found for found in granted if found.student == student), none)

    @router.put("/extension", status_code=204, openapi_extra=takes(Extension, {"attempts": 5}))
    async def grant_extension(assignment_id: str, student: Name, caller: Instructor, request: Request) -> None:
        """Sets the fields that are given, and leaves the other as it is. Null takes one back."""
        await run_in_threadpool(grant, assignment_id, student, caller, await typed_body(request, Extension))

    @router.delete("/extension", status_code=204)
    def remove_extension(assignment_id: str, student: Name, caller: Instructor) -> None:
        """Work that was on time when it was handed in stays so."""
        grant(assignment_id, student, caller, Extension(attempts=None, due_at=None))

    return router
