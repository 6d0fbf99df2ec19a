"""An assignment's data and its key, which may be each student's own; and what a result offers to ask about."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from wilks_courses.acceptance import acceptance
from wilks_courses.askables import askables
from wilks_engine.phrases import suggestion
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.authoring import Askables, ShownKey
from wilks_schemas.base import Input
from wilks_schemas.courses import Name, OwnedDataset
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import Grade, SubmissionRequest
from wilks_service.api.access import Instructor, Member, Staff
from wilks_service.api.bodies import typed_body
from wilks_service.api.courses.authoring import Authoring
from wilks_service.api.courses.coursework import Coursework, key_of, submitter_for
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.downloads import AS_CSV, csv_reply, dataset_csv
from wilks_service.api.jobs import preferred_wait
from wilks_service.api.openapi import NOT_YET, takes
from wilks_store.assignments import Posted, storage_owner, variant_holder
from wilks_store.callers import Caller, Owner


class Whose(Input):
    student: Name | None = None
    """For an instructor or a grader, the student in question."""


class WhoseData(Whose):
    original: bool = False
    """For an instructor, true gives the data from which students' own versions are drawn."""


class WhoseKey(Whose):
    own: bool = False
    """True gives the key to the caller's own version of the data, which is what they download."""


def key_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Assignments"])
    coursework, authoring, datasets = Coursework(dispatcher), Authoring(dispatcher), dispatcher.datasets

    async def located(
        posted: Posted, name: str, caller: Caller, request: Request, whose: WhoseData
    ) -> tuple[str, Owner] | None:
        """The id and the holder of the data; None while a student's own is being drawn."""
        submitter, key = submitter_for(caller, whose.student), key_of(posted)
        if name not in key.datasets:
            raise Refusal(
                "not_found", f"The assignment has no data `{name[:100]}`.", suggestion(name[:100], key.datasets)[0]
            )
        if whose.original and caller.role != "instructor":
            raise Refusal("forbidden", "Only an instructor can have the original data.", "Leave `original` out.")
        if whose.original or not (key.personal and name == "data"):
            return key.datasets[name], storage_owner(caller.course, posted.id)
        own = await coursework.own_key(posted, submitter, preferred_wait(request))
        return (own.datasets[name], variant_holder(posted.id, submitter)) if own else None

    @router.get("/assignments/{assignment_id}/data/{name}", response_class=Response, responses={200: AS_CSV, **NOT_YET})
    async def download_data(
        assignment_id: str, name: str, caller: Member, request: Request, whose: Annotated[WhoseData, Query()]
    ) -> Response:
        """The student's own version, if the assignment gives each one."""
        posted = await run_in_threadpool(coursework.assignments.get, assignment_id, caller)
        if not (place := await located(posted, name, caller, request, whose)):
            return _ask_again(request)
        return csv_reply(await dataset_csv(datasets, dispatcher.throttle, *place, caller), name)

    @router.post("/assignments/{assignment_id}/data/{name}", response_model=OwnedDataset, responses=NOT_YET)
    async def take_data(
        assignment_id: str, name: str, caller: Member, request: Request, whose: Annotated[WhoseData, Query()]
    ) -> OwnedDataset | Response:
        """Adds the same data to the caller's datasets, with the order of its levels, which a CSV file would lose."""
        posted = await run_in_threadpool(coursework.assignments.get, assignment_id, caller)
        if not (place := await located(posted, name, caller, request, whose)):
            return _ask_again(request)
        label, size = f"{posted.rules.title[:180]}: {name}", await run_in_threadpool(datasets.get, *place)

        def take() -> OwnedDataset:
            return datasets.add(datasets.fetch(*place), label, caller, caller.limits.storage_mb)[0]

        return await dispatcher.throttle.run(take, caller, size.rows * len(size.columns))

    @router.get("/assignments/{assignment_id}/key", response_model=ShownKey, responses=NOT_YET)
    async def read_key(
        assignment_id: str, caller: Instructor, request: Request, whose: Annotated[WhoseKey, Query()]
    ) -> ShownKey | Response:
        """The `definition` with its seed, and what each question accepts, of that `student` if one is named."""
        posted = await run_in_threadpool(coursework.assignments.get, assignment_id, caller)
        edition = await run_in_threadpool(authoring.edition, posted)
        key, about = edition.key, "This is every student's key."
        if key.personal and (whose.student or whose.own):
            member = await run_in_threadpool(coursework.member, caller, whose.student)
            own = await coursework.own_key(posted, member, preferred_wait(request))
            # A regrade may have ended meanwhile, and the key would then be of other questions.
            now = await run_in_threadpool(coursework.assignments.get, assignment_id, caller)
            if own is None or now.revision != edition.revision:
                return _ask_again(request)
            key, about = own, f"This is the key to {'this student’s' if whose.student else 'your'} own data."
        elif key.personal:
            about = "This is the key to the original data, and no student's. Each has data and a key of their own."
        pairs = list(zip(edition.assignment.questions, key.keys, strict=True))
        return ShownKey(
            about=about,
            student=whose.student,
            definition=edition.assignment.model_dump(mode="json", exclude_defaults=True),
            revision=edition.revision,
            datasets=edition.key.datasets,
            accepts={question.name: acceptance(question, own) for question, own in pairs},
            keys={question.name: own.model_dump(mode="json") for question, own in pairs},
        )

    @router.post(
        "/assignments/{assignment_id}/trials", openapi_extra=takes(SubmissionRequest, {"answers": {"b": 2.32}})
    )
    async def try_answers(assignment_id: str, caller: Staff, request: Request) -> Grade:
        """The marks that these answers would get from that `student`. Nothing is recorded."""
        posted = await run_in_threadpool(coursework.assignments.get, assignment_id, caller)
        return await coursework.trial(posted, await typed_body(request, SubmissionRequest), caller)

    @router.get("/jobs/{job_id}/askables")
    def list_askables(job_id: str, caller: Instructor) -> Askables:
        """What a question could ask about this job's result."""
        record = dispatcher.jobs.get(job_id, caller)
        if record.result is None:
            raise Refusal("conflict", f"The job has no result, since it is {record.summary.status}.")
        analysis, asked = record.summary.analysis, dispatcher.jobs.request_of(job_id, caller)
        return askables(analysis, ANALYSES[analysis].request.model_validate_json(asked), json.loads(record.result))

    return router


def _ask_again(request: Request) -> Response:
    again = f"{request.url.path}?{request.query_params}".rstrip("?")
    return Response(status_code=202, headers={"Location": again, "Retry-After": "2"})
