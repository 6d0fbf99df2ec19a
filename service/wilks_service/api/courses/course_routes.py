"""Enrolling a class, and starting a new term."""

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_courses.enrolment import listed_students
from wilks_readers.class_lists import read_class_list
from wilks_readers.spreadsheets import csv_text
from wilks_schemas import limits
from wilks_schemas.courses import (
    CourseRequest,
    Enrolled,
    Enrolment,
    EnrolmentRequest,
    KeyRequest,
    ListedStudent,
    NewCourse,
)
from wilks_schemas.problems import Refusal
from wilks_service.api.access import Instructor
from wilks_service.api.bodies import typed_body, uploaded_file
from wilks_service.api.courses.authoring import Authoring
from wilks_service.api.courses.coursework import key_of
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.openapi import takes, takes_file
from wilks_service.api.public_address import with_link
from wilks_store.callers import LOCAL, Caller, owner_of
from wilks_store.courses import CourseStore
from wilks_store.keys import KeyStore
from wilks_store.students import StudentStore

_ENROLMENT = {"students": [{"name": "student-1@example.edu", "display_name": "Student One"}]}
_MOST_COPIED = 1000


def course_routes(dispatcher: Dispatcher) -> APIRouter:
    router, engine = APIRouter(prefix="/v1", tags=["Courses"]), dispatcher.engine
    keys, students, authoring = KeyStore(engine), StudentStore(engine), Authoring(dispatcher)

    @router.post("/previews/class-list", openapi_extra=takes_file("name,email\nStudent One,student-1@example.edu\n"))
    async def preview_class_list(caller: Instructor, request: Request) -> list[ListedStudent]:
        """Who is in a list of names, a CSV file or a workbook, and who of them is new. Nobody is enrolled."""
        data, _ = await uploaded_file(request, limits.CLASS_LIST_BYTES, "Send only the names, and emails or ids.")

        def read() -> list[ListedStudent]:
            return listed_students(read_class_list(data), students.listed(caller.course))

        return await dispatcher.throttle.run(read, caller, len(data))

    @router.post("/students", status_code=201, openapi_extra=takes(EnrolmentRequest, _ENROLMENT))
    async def enrol_students(caller: Instructor, request: Request, reply: Response) -> Enrolment:
        """Enrols all of them or none, and gives each a sign-in link, which is shown this once."""
        _require_key(caller)
        reply.headers["Cache-Control"] = "no-store"
        asked = await typed_body(request, EnrolmentRequest, limits.CLASS_LIST_BYTES)
        called = {each.name: each.display_name for each in asked.students}
        if len(called) < len(asked.students):
            raise Refusal("conflict", "Two of the students have one `name`.", "Give each their own.", field="students")
        wanted = [KeyRequest(name=name, replace=asked.replace) for name in called]
        made = await run_in_threadpool(keys.create, caller.course, wanted, caller, called)
        rows = [
            Enrolled(name=key.name, display_name=called[key.name], link=with_link(key, request).link) for key in made
        ]
        lines = [[row.display_name or row.name, row.name, row.link] for row in rows]
        return Enrolment(students=rows, csv=csv_text([["name", "email_or_id", "link"], *lines]))

    def new_term(asked: CourseRequest, caller: Caller, request: Request) -> NewCourse:
        store = authoring.assignments
        if asked.assignments is None:
            sources = [posted for posted in reversed(store.newest(caller, _MOST_COPIED, 0)) if posted.key]
        else:
            sources = [store.get(assignment_id, caller) for assignment_id in asked.assignments]
        for posted in sources:
            key_of(posted)
        course = CourseStore(engine).create(asked.title)
        own = KeyRequest(name=caller.name, role="instructor", expires_at=caller.expires_at)
        for posted in sources:
            authoring.copy(posted, caller, owner_of(course.id, "instructor", caller.name))
        return NewCourse(**dict(course), instructor=with_link(keys.create(course.id, [own])[0], request))

    @router.post("/courses", status_code=201, openapi_extra=takes(CourseRequest, {"title": "Ecology, next spring"}))
    async def create_course(caller: Instructor, request: Request, reply: Response) -> NewCourse:
        """A new term: a course with unpublished copies of these assignments, no students, and a key for the caller."""
        _require_key(caller)
        caller.require_operators_key("make a course, which its LMS does")
        reply.headers["Cache-Control"] = "no-store"
        return await run_in_threadpool(new_term, await typed_body(request, CourseRequest), caller, request)

    return router


def _require_key(caller: Caller) -> None:
    if caller is LOCAL:
        detail = "From the first key on, every call needs one, and you have none yet."
        raise Refusal("forbidden", detail, "Make yours first: `wilks keys create instructor --role instructor`.")
