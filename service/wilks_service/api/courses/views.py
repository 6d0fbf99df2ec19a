"""Assignments, submissions and a class's progress, as their readers may see them."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from wilks_courses.fields import label_of
from wilks_courses.slip_words import SLIPS
from wilks_courses.targets import QuestionKey
from wilks_schemas.assignments import AskedQuestion, Assignment
from wilks_schemas.courses import Student
from wilks_schemas.gradebooks import ClassProgress, QuestionProgress, SlipCount, StudentProgress
from wilks_schemas.problems import Problem
from wilks_schemas.submissions import Submission, Verdict
from wilks_service.api.courses.coursework import Coursework, key_of
from wilks_store.assignments import Posted, state_of
from wilks_store.callers import Caller, owner_of
from wilks_store.extensions import ExtensionStore
from wilks_store.scores import ScoreStore
from wilks_store.standings import Work
from wilks_store.submissions import grade_of

_WORST_LAST = ("no_score", "delivered", "pending", "refused")


def shown_assignments(coursework: Coursework, listed: Sequence[Posted], caller: Caller) -> list[Assignment]:
    ids, is_student, is_instructor = [each.id for each in listed], caller.role == "student", caller.role == "instructor"
    work = coursework.standings.work(ids if is_student else [], caller.owner)
    submitters = {} if is_student else coursework.submissions.submitters(ids)
    regrades = coursework.regrades.under_way(ids) if is_instructor else {}

    def shown(posted: Posted) -> Assignment:
        key, path = key_of(posted) if posted.key else None, f"/v1/assignments/{posted.id}"
        return Assignment(
            **dict(posted.rules),
            id=posted.id,
            status=posted.status,
            error=Problem.model_validate_json(posted.error) if posted.error else None,
            state=state_of(posted.rules),
            personal=bool(key and key.personal),
            max_score=key.max_score if key else 0,
            questions=list(map(_described, key.questions, key.keys)) if key else [],
            datasets={name: f"{path}/data/{name}" for name in (key.datasets if key else ())},
            warnings=key.warnings if key and is_instructor else [],
            revision=posted.revision,
            mended_at=posted.mended_at,
            regrade=f"{path}/regrades/{regrades[posted.id]}" if posted.id in regrades else None,
            submitted=None if is_student else submitters.get(posted.id, 0),
            standing=work[posted.id, caller.owner].standing(posted.rules.attempts) if is_student else None,
        )

    return list(map(shown, listed))


def _described(question: AskedQuestion, key: QuestionKey) -> AskedQuestion:
    labels = question.columns and list(map(label_of, question.columns))
    return question.model_copy(update={"column_labels": labels, "digits": key.digits})


def shown_submissions(coursework: Coursework, rows: Sequence[Any], posted: Posted) -> list[Submission]:
    earlier = coursework.submissions.earlier_grades(rows) if posted.mended_at else {}

    def shown(row: Any) -> Submission:
        grade = grade_of(row) if row.result else None
        recorded = ("id", "assignment", "student", "status", "created_at", "attempt", "late")
        return Submission(
            **{name: row._mapping[name] for name in recorded},
            error=Problem.model_validate_json(row.error) if row.error else None,
            attempts_left=max(row.allowed - row.used, 0) if row.allowed and row.student else None,
            answers=json.loads(row.answers),
            score=grade.score if grade else None,
            max_score=grade.max_score if grade else key_of(posted).max_score,
            questions=grade.questions if grade else [],
            earlier_grades=earlier.get(row.id, []),
        )

    return list(map(shown, rows))


def class_work(coursework: Coursework, posted: Posted, proposed: str | None = None) -> list[tuple[Student, Work]]:
    """Every student of the course, with their work. `proposed` is a revision that is not applied yet."""
    work = coursework.standings.work([posted.id], proposed=proposed)
    return [
        (student, work[posted.id, owner_of(posted.course, "student", student.name).owner])
        for student in coursework.students.listed(posted.course)
    ]


def class_progress(coursework: Coursework, posted: Posted, caller: Caller) -> ClassProgress:
    engine, rules, everyone = coursework.dispatcher.engine, posted.rules, class_work(coursework, posted)
    extensions = {found.student: found for found in ExtensionStore(engine).listed(posted.id, posted.course)}
    sent = ScoreStore(engine).deliveries(posted.id) if caller.role == "instructor" else []
    deliveries = {found.student: found for found in sorted(sent, key=lambda found: _WORST_LAST.index(found.status))}

    def extended(student: Student, rule: str) -> Any:
        usual, own = getattr(rules, rule), getattr(extensions.get(student.name), rule, None)
        return usual and max(usual, own or usual)

    students = [
        StudentProgress(
            **dict(work.standing(extended(student, "attempts"))),
            student=student.name,
            display_name=student.display_name,
            due_at=extended(student, "due_at"),
            extended=student.name in extensions,
            questions=work.counting[1].questions if work.counting else [],
            delivery=deliveries.get(student.name),
        )
        for student, work in everyone
    ]
    graded = [(student, work) for student, work in everyone if work.graded]
    return ClassProgress(
        students=students, questions=[_question(asked.name, graded) for asked in key_of(posted).questions]
    )


def _question(name: str, graded: list[tuple[Student, Work]]) -> QuestionProgress:
    verdicts, at_first, slips = Counter[Verdict](), 0, dict[str, list[str]]()
    for student, work in graded:
        marks = {row.id: mark for row, grade in work.graded for mark in grade.questions if mark.name == name}
        if work.counting and marks:
            verdicts[marks[work.counting[0].id].status] += 1
            at_first += next(iter(marks.values())).status == "correct"
        for code in {code for mark in marks.values() for code in mark.slips}:
            slips.setdefault(code, []).append(student.name)
    commonest = sorted(slips, key=lambda code: (-len(slips[code]), code))
    return QuestionProgress(
        name=name,
        verdicts={verdict: verdicts[verdict] for verdict in get_args(Verdict)},
        correct_at_first=at_first,
        slips=[SlipCount(code=code, label=SLIPS[code].label, students=slips[code]) for code in commonest],
    )
