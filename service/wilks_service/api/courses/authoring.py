"""Checks new, copied and changed assignments, records them, and hands their keys and regrades to the workers."""

import json
import secrets
from typing import Any

from wilks_courses.jobs import AssignmentJob, Edition, RegradeJob
from wilks_courses.paths import steps_of
from wilks_courses.questions import all_or_refuse, named_data, question_body, question_request, queue_for
from wilks_engine.validation import parse_request, parsed
from wilks_readers.records import inline_columns
from wilks_schemas.assignments import AssignmentChange, AssignmentRequest, Question, Rules
from wilks_schemas.models import Request
from wilks_schemas.problems import Refusal, within
from wilks_service.api.courses.coursework import key_of
from wilks_service.api.dispatch import Dispatcher
from wilks_store.assignments import AssignmentStore, Posted, storage_owner
from wilks_store.callers import Caller, Owner, derived_id
from wilks_store.jobs import Order, Outdated, new_id
from wilks_store.quota import check_storage
from wilks_store.regrades import PREVIEW, REGRADE, RegradeStore, Revision
from wilks_store.submissions import SubmissionStore

_CONTENT = {"questions", "data", "personal"}
_FRESH = {"published": False, "archived": False, "opens_at": None, "due_at": None}


def checked_requests(assignment: AssignmentRequest) -> list[Request]:
    """Refuses whatever is wrong with the questions that needs no data to see."""

    def checked(question: Question) -> Request:
        steps_of(question.answer)
        kind, body = question_body(assignment, question)
        with within("request"):
            return parse_request(kind, body)

    return all_or_refuse(assignment.questions, checked)


class Authoring:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher, self.assignments = dispatcher, AssignmentStore(dispatcher.engine)

    def edition(self, posted: Posted) -> Edition:
        """The assignment with the rules that it now has."""
        key_of(posted)
        stored = Edition.of(self.assignments.edition(posted.id))
        return Edition(stored.revision, stored.assignment.model_copy(update=dict(posted.rules)), stored.key)

    def post(self, assignment: AssignmentRequest, caller: Caller) -> Order:
        _check_dates(assignment)
        self._check_access(assignment, caller, None)
        return self._add(assignment, caller)

    def copy(self, posted: Posted, caller: Caller, author: Owner | None = None) -> Order:
        """An unpublished copy with no dates and a new seed, in the course of `author` or else of the caller."""
        edition, author = self.edition(posted), author or caller
        title = f"Copy of {posted.rules.title}"[:200].strip() if author.course == posted.course else posted.rules.title
        copy = edition.assignment.model_copy(update=_FRESH | {"title": title, "seed": None})
        return self._add(copy, caller, author, posted, edition.copies_for(copy))

    def change(self, posted: Posted, change: AssignmentChange, caller: Caller, *, preview: bool) -> Order | None:
        """Gives the job that regrades, or None if only rules changed. With a job, the rules change when it succeeds."""
        given = change.model_dump(mode="json", include=change.model_fields_set - {"revision"})
        rules = {name: value for name, value in given.items() if name not in _CONTENT}
        _check_dates(posted.rules.model_copy(update={name: getattr(change, name) for name in rules}))
        if preview or given.keys() & _CONTENT:
            edition = self.edition(posted)
            fields = edition.assignment.model_dump(mode="json") | given
            changed = parsed(AssignmentRequest, json.dumps(fields).encode())
            if change.revision not in (None, edition.revision):
                raise _changed_meanwhile()
            if preview or changed.model_dump(include=_CONTENT) != edition.assignment.model_dump(include=_CONTENT):
                return self._regrade(posted, edition, changed, rules, caller, PREVIEW if preview else REGRADE)
        self.assignments.change(posted.id, change)
        return None

    def exported(self, posted: Posted) -> dict[str, Any]:
        """The assignment with its data inside it, so that it can be set in any course or graded offline."""
        edition, holder = self.edition(posted), storage_owner(posted.course, posted.id)
        copies = {
            data: edition.key.datasets[name]
            for name, data in named_data(edition.assignment).items()
            if isinstance(data, str)
        }
        inline = {
            data: inline_columns(self.dispatcher.datasets.fetch(own, holder).table) for data, own in copies.items()
        }
        fields = edition.assignment.model_dump(mode="json", exclude_defaults=True)
        places = [(fields, "data")]
        for question, written in zip(edition.assignment.questions, fields["questions"], strict=True):
            places += [
                (written["request"], field) for field in question_request(edition.assignment, question).datasets()
            ]
        for part, field in places:
            if isinstance(part.get(field), str):
                part[field] = inline[part[field]]
        return fields

    def _add(
        self,
        assignment: AssignmentRequest,
        caller: Caller,
        author: Owner | None = None,
        source: Posted | None = None,
        copies: dict[str, str] | None = None,
    ) -> Order:
        author, copies, job_id = author or caller, copies or {}, new_id()
        if assignment.seed is None:
            assignment = assignment.model_copy(update={"seed": secrets.randbelow(2**53)})
        job = AssignmentJob(author=author.owner, assignment=assignment, copies=copies).model_dump_json()
        check_storage(self.assignments, caller, caller.limits.storage_mb, len(job))
        order = Order(job_id, storage_owner(author.course, job_id), "assignment", job, job_id, queue_for(assignment))
        self.assignments.add(order, assignment, author, source, set(copies.values()))
        self.dispatcher.router.send(order.id)
        return order

    def _regrade(
        self,
        posted: Posted,
        edition: Edition,
        changed: AssignmentRequest,
        rules: dict[str, Any],
        caller: Caller,
        analysis: str,
    ) -> Order:
        engine, same_data = self.dispatcher.engine, edition.has_data_of(changed)
        if not same_data and (posted.rules.published or SubmissionStore(engine).submitters([posted.id])):
            detail = "The data cannot change while the assignment is published, or once a student has handed in work."
            raise Refusal("conflict", detail, "Withdraw it first, or change a copy of it.", field="personal")
        self._check_access(changed, caller, edition.assignment)
        name = derived_id(
            edition.revision, json.dumps(changed.model_dump(mode="json", include=_CONTENT), sort_keys=True)
        )
        job = RegradeJob(
            author=caller.owner,
            assignment=changed,
            copies=edition.copies_for(changed),
            assignment_id=posted.id,
            base=edition.revision,
            revision=name,
            rules=rules,
        ).model_dump_json()
        check_storage(self.assignments, caller, caller.limits.storage_mb, len(job))
        order = Order(new_id(), storage_owner(posted.course, posted.id), analysis, job, posted.id, queue_for(changed))
        try:
            RegradeStore(engine).add(order, Revision(posted.id, edition.revision, name, same_data))
        except Outdated:
            raise _changed_meanwhile() from None
        self.dispatcher.router.send(order.id)
        return order

    def _check_access(self, assignment: AssignmentRequest, caller: Caller, earlier: AssignmentRequest | None) -> None:
        """The data and the requests that the assignment had `earlier` were allowed then."""
        held = list(named_data(earlier).values()) if earlier else []
        allowed = [(question.analysis, question.request) for question in earlier.questions] if earlier else []
        if isinstance(assignment.data, str) and assignment.data not in held:
            with within("data"):
                self.dispatcher.datasets.require(assignment.data, caller)
        for index, (question, request) in enumerate(
            zip(assignment.questions, checked_requests(assignment), strict=True)
        ):
            if (question.analysis, question.request) not in allowed:
                with within(f"questions[{index}].request"):
                    self.dispatcher.check_access(request, caller, held)


def _check_dates(rules: Rules) -> None:
    if rules.opens_at and rules.due_at and rules.due_at <= rules.opens_at:
        raise Refusal("invalid_request", "It would be due before it opens.", "Change one of the dates.", field="due_at")


def _changed_meanwhile() -> Refusal:
    return Refusal("conflict", "The questions have been changed since you read them.", "Start from the new ones.")
