"""Reads an assignment's questions as requests, which needs no data."""

import json
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from wilks_courses.targets import QuestionKey
from wilks_engine.phrases import counted, suggestion
from wilks_schemas.analyses import ANALYSES, Queue
from wilks_schemas.assignments import AskedQuestion, AssignmentRequest, Question
from wilks_schemas.base import Notice, Output
from wilks_schemas.datasets import InlineData
from wilks_schemas.models import Request
from wilks_schemas.problems import Refusal, within

Value = TypeVar("Value")


class AnswerKey(Output):
    questions: list[AskedQuestion]
    keys: list[QuestionKey]
    personal: bool
    warnings: list[Notice]
    datasets: dict[str, str] = Field(default_factory=dict)
    """On a server, the ids of its copies of the data, by name."""
    queue: Queue = "quick"

    @property
    def max_score(self) -> float:
        return round(sum(question.points for question in self.questions), 6)


def question_body(assignment: AssignmentRequest, question: Question) -> tuple[type[Request], bytes]:
    """The question's request, with the assignment's data and a fixed seed where it has none of its own."""
    if question.analysis not in ANALYSES:
        hint, choices = suggestion(question.analysis, ANALYSES)
        detail = f"There is no analysis `{question.analysis}`."
        raise Refusal("invalid_request", detail, hint, field="analysis", choices=choices)
    kind, fields = ANALYSES[question.analysis].request, dict(question.request)
    if assignment.data is not None and "data" not in fields and _needs_data(kind, fields):
        fields["data"] = assignment.model_dump(include={"data"}, exclude_none=True)["data"]
    if "seed" in kind.model_fields and fields.get("seed") is None:
        fields["seed"] = (assignment.seed or 0) % 2**31
    return kind, json.dumps(fields).encode()


def _needs_data(kind: type[Request], fields: dict[str, Any]) -> bool:
    """Whether the request is invalid without data. Data is optional in some requests, unless they have a formula."""
    try:
        kind.model_validate_json(json.dumps(fields))
    except ValidationError:
        return "data" in kind.model_fields
    return False


def question_request(assignment: AssignmentRequest, question: Question) -> Request:
    kind, body = question_body(assignment, question)
    return kind.model_validate_json(body)


def queue_for(assignment: AssignmentRequest) -> Queue:
    queues = [ANALYSES[question.analysis].queue for question in assignment.questions]
    return next((queue for queue in queues if queue != "quick"), "quick")


def dataset_names(assignment: AssignmentRequest, requests: Iterable[Request]) -> dict[str, str | InlineData]:
    """Each distinct dataset. The assignment's own comes first, as `data`."""
    distinct = [] if assignment.data is None else [assignment.data]
    for data in (data for request in requests for data in request.datasets().values()):
        distinct += [] if data in distinct else [data]
    return {f"data-{number}" if number > 1 else "data": data for number, data in enumerate(distinct, 1)}


def named_data(assignment: AssignmentRequest) -> dict[str, str | InlineData]:
    return dataset_names(assignment, (question_request(assignment, question) for question in assignment.questions))


def all_or_refuse(questions: list[Question], work: Callable[[Question], Value]) -> list[Value]:
    """Applies `work` to each question. It goes on past a broken one, so that one refusal names them all."""
    values, broken = [], {}
    for index, question in enumerate(questions):
        try:
            with within(f"questions[{index}]"):
                values.append(work(question))
        except Refusal as refusal:
            broken[question.name] = refusal.problem
    if not broken:
        return values
    first = next(iter(broken.values()))
    causes = [f"`{name}` ({found.field}): {found.detail} {found.hint or ''}".strip() for name, found in broken.items()]
    detail = "\n".join([f"{counted(len(broken), 'question')} cannot be answered.", *causes])
    raise Refusal("broken_question", detail, "Mend each, and try again.", field=first.field, choices=first.choices)
