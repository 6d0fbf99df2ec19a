"""Runs an assignment's questions for its key, and grades answers. Workers and `wilks grade` both use this."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wilks_courses.answers import each_answer, read_answers
from wilks_courses.conventions import InR
from wilks_courses.jobs import Edition
from wilks_courses.keys import question_key
from wilks_courses.levels import reference_levels
from wilks_courses.likelihoods import model_difference
from wilks_courses.margins import ReferenceResults
from wilks_courses.marking import mark
from wilks_courses.mending import asks_the_same
from wilks_courses.questions import AnswerKey, all_or_refuse, dataset_names, question_request
from wilks_courses.slip_words import SLIPS
from wilks_courses.targets import QuestionKey
from wilks_courses.variants import variants
from wilks_engine.analyses.running import Load, run_analysis
from wilks_engine.bayes.sampling import Sampler
from wilks_engine.model.specification import read_models
from wilks_engine.progress import Progress
from wilks_engine.table import Reading, Table, Tables
from wilks_readers.spreadsheets import escaped_for_spreadsheet
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.assignments import AskedQuestion, AssignmentRequest, Question
from wilks_schemas.base import Notice
from wilks_schemas.datasets import InlineData
from wilks_schemas.fits import FitRequest
from wilks_schemas.models import Model, Request
from wilks_schemas.problems import Refusal, within
from wilks_schemas.submissions import Feedback, Grade

_DRAWS = 10
_RERUNS = {"quick": 7}
_SLOW_RERUNS = 3


class _Keyed(NamedTuple):
    key: QuestionKey
    reference_levels: dict[str, str]
    notices: list[Notice]


class _NoTimeBudget(Tables):
    """Sets no time budget, since a key must not depend on how busy the machine is."""

    spare_seconds = math.inf


class AssignmentRunner:
    """Computes an assignment's key and grades answers.

    `table` is a student's own data, in place of the assignment's.
    """

    def __init__(self, assignment: AssignmentRequest, load: Load, sampler: Sampler, table: Table | None = None) -> None:
        self._sampler = sampler
        self.assignment, self.table, self._load_given = assignment, table, load
        self.requests = {question.name: question_request(assignment, question) for question in assignment.questions}
        self._results: dict[tuple[str, str], dict[str, Any]] = {}
        self._in_r: dict[tuple[str, str], InR] = {}
        self._differences: dict[tuple[int, str, str], str | None] = {}
        self._asks_of_tests = any(question.answer.strip(" -.").startswith("tests") for question in assignment.questions)

    def key(self, progress: Progress = lambda _: None, earlier: Edition | None = None) -> AnswerKey:
        """A question that an `earlier` edition has on the same data keeps its key, so a mend changes no other marks."""
        questions, sources = self.assignment.questions, dataset_names(self.assignment, self.requests.values())

        def keyed(question: Question) -> _Keyed:
            progress(questions.index(question) / len(questions))
            return (earlier and _kept(question, earlier)) or self._keyed(question)

        with np.errstate(all="ignore"):
            found = all_or_refuse(questions, keyed)
        asked = [
            AskedQuestion(
                **question.model_dump(include={"name", "prompt", "points", "rows", "choices"}),
                kind=own.key.kind,
                columns=own.key.columns,
                datasets=[name for name, data in sources.items() if data in request.datasets().values()],
                reference_levels=own.reference_levels,
            )
            for question, own, request in zip(questions, found, self.requests.values(), strict=True)
        ]
        return AnswerKey(
            questions=asked,
            keys=[own.key for own in found],
            personal=self.assignment.personal is not None,
            warnings=[notice for own in found for notice in own.notices],
        )

    def on(self, table: Table) -> "AssignmentRunner":
        """A runner on a student's own data."""
        return AssignmentRunner(self.assignment, self._load_given, self._sampler, table)

    def personalised(self, student: str) -> tuple["AssignmentRunner", AnswerKey]:
        """A runner on the student's own data, and its key.

        The data is their first draw on which every question has an answer.
        """
        data, personal = self.assignment.data, self.assignment.personal
        assert data is not None and personal is not None
        with within("personal"), np.errstate(all="ignore"):
            for table in islice(
                variants(self._load_given(data).table, personal, self.assignment.seed or 0, student), _DRAWS
            ):
                own = self.on(table)
                try:
                    return own, own.key()
                except Refusal:
                    continue
            detail = f"In {_DRAWS} draws of a student's own data, some question never had an answer."
            raise Refusal("broken_question", detail, "The instructor can resample within `strata`, or use more rows.")

    def grade(self, key: AnswerKey, answers: dict[str, Any], late_credit: float | None) -> Grade:
        """`late_credit` is None for work that is on time."""
        return self._marked(key, read_answers(key.questions, key.keys, answers), late_credit, {})

    def regrade(
        self,
        key: AnswerKey,
        answers: dict[str, Any],
        late_credit: float | None,
        kept: dict[str, Feedback] | None = None,
    ) -> Grade:
        """Grades answers that were accepted for other questions, and so cannot be refused. The `kept` marks stand."""
        kept = kept or {}
        unmarked = {name: answer for name, answer in answers.items() if name not in kept}
        return self._marked(key, dict(each_answer(key.questions, key.keys, unmarked)), late_credit, kept)

    def _marked(
        self, key: AnswerKey, read: dict[str, Any], late_credit: float | None, kept: dict[str, Feedback]
    ) -> Grade:
        with np.errstate(all="ignore"):
            marks = [
                kept.get(question.name)
                or mark(question, own, read.get(question.name), partial(self._difference, self.requests[question.name]))
                for question, own in zip(self.assignment.questions, key.keys, strict=True)
            ]
        score = sum(found.score for found in marks) * (1 if late_credit is None else late_credit)
        return Grade(score=round(score, 6), max_score=key.max_score, late=late_credit is not None, questions=marks)

    def load(self, data: str | InlineData) -> Reading:
        return Reading(self.table, []) if self.table and data == self.assignment.data else self._load_given(data)

    def _difference(self, request: Request, answer: Model, key: Model) -> str | None:
        """Many of a class give the same model, and each is fitted once."""
        if (known := (id(request), answer.model_dump_json(), key.model_dump_json())) not in self._differences:
            table = self.load(request.datasets()["data"]).table
            self._differences[known] = model_difference(answer, key, table, request.subset)
        return self._differences[known]

    def _run(self, analysis: str, request: Request) -> dict[str, Any]:
        """The result of a request, as JSON values. Questions often share a request, so each runs only once."""
        if (known := (analysis, request.model_dump_json())) not in self._results:
            tables = _NoTimeBudget if self._asks_of_tests else Tables
            result = run_analysis(analysis, request, self.load, sampler=self._sampler, tables=tables)
            self._results[known] = json.loads(result.model_dump_json())
        return self._results[known]

    def _keyed(self, question: Question) -> _Keyed:
        key = self._question_key(question)
        levels = self._reference_levels(question.analysis, self.requests[question.name])
        return _Keyed(key, levels, self._notices(question, key))

    def _question_key(self, question: Question) -> QuestionKey:
        request = self.requests[question.name]
        with within("request"):
            result = self._run(question.analysis, request)
        reference = ReferenceResults(
            result,
            self._conventions(question.analysis, request),
            partial(self._other_methods, question.analysis, request),
            self._reruns(question.analysis, request, result),
        )
        if question.answer != "model" and question.kind != "model":
            return question_key(question, reference)
        named = question.model_copy(update={"kind": "name"})
        name = None if question.answer == "model" else question_key(named, reference).names[0][0]
        if self._fit(request, name) is None:
            hint = "Use `model` if the request has one model, or `best` if it compares several."
            raise Refusal("broken_question", "The answer names no model that can be fitted.", hint, field="answer")
        return QuestionKey(kind="model", model=_model_named(request, name))

    def _conventions(self, analysis: str, request: Request) -> InR:
        if (known := (analysis, request.model_dump_json(exclude_unset=True))) not in self._in_r:
            tables = {field: self.load(data).table for field, data in request.datasets().items()}
            self._in_r[known] = InR(request, tables, self._run(analysis, request))
        return self._in_r[known]

    def _other_methods(self, analysis: str, request: Request) -> list[dict[str, Any]]:
        results = []
        for other in self._conventions(analysis, request).other_requests():
            with suppress(Refusal):
                results.append(self._run(analysis, other))
        return results

    def _reference_levels(self, analysis: str, request: Request) -> dict[str, str]:
        """Each factor's reference level, spelt as in the file that students download."""
        levels = reference_levels(list(self._conventions(analysis, request).models.values()))
        return {escaped_for_spreadsheet(name): escaped_for_spreadsheet(level) for name, level in levels.items()}

    def _fit(self, request: Request, name: str | None) -> dict[str, Any] | None:
        model, data = _model_named(request, name), request.datasets().get("data")
        if model is None or data is None:
            return None
        try:
            return self._run("fits", FitRequest(data=data, model=model, subset=request.subset))
        except Refusal:
            return None

    def _reruns(self, analysis: str, request: Request, result: dict[str, Any]) -> Callable[[], list[dict[str, Any]]]:
        seed = result.get("seed") if "seed" in type(request).model_fields else None
        count = _RERUNS.get(ANALYSES[analysis].queue, _SLOW_RERUNS)
        seeds = [] if seed is None else [(seed + step + 1) % 2**31 for step in range(count)]
        return cache(lambda: [self._run(analysis, request.model_copy(update={"seed": other})) for other in seeds])

    def _notices(self, question: Question, key: QuestionKey) -> list[Notice]:
        notices = [Notice(**found) for found in self._run(question.analysis, self.requests[question.name])["warnings"]]
        targets = [target for row in key.cells.values() for target in row.values()]
        if slips := sorted({slip for target in targets for slip in target.slips_that_pass()}):
            mistake = f"A common mistake can pass once it is rounded: {SLIPS[slips[0]].label} (`{slips[0]}`)."
            message = f"{mistake} To refuse it, ask for more significant digits, or set a margin."
            notices.append(Notice(code="lenient_question", message=message))
        return [n.model_copy(update={"message": _heading(question) + n.message}) for n in notices]


def _heading(question: Question) -> str:
    return f"Question `{question.name}`: "


def _kept(question: Question, earlier: Edition) -> _Keyed | None:
    for old, asked, key in zip(earlier.assignment.questions, earlier.key.questions, earlier.key.keys, strict=True):
        if asks_the_same(old, question):
            notices = [notice for notice in earlier.key.warnings if notice.message.startswith(_heading(question))]
            return _Keyed(key, asked.reference_levels, notices)
    return None


def _model_named(request: Request, name: str | None) -> Model | None:
    """The request's model of that name, or its only model, without any priors."""
    models = request.located_models()
    for field, spec in read_models(models).items():
        if len(models) == 1 or spec.name == name:
            return Model(**models[field].model_dump(include=Model.model_fields.keys() - {"priors"}))
    return None
