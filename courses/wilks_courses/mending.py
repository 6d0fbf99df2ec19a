"""What a mend leaves as it was: the key and the marks of each question that still asks the same."""

from wilks_schemas.assignments import AssignmentRequest, Question
from wilks_schemas.submissions import Feedback, Grade

_CREDIT = {"partial_credit", "slip_credit"}
_NOT_OF_KEY = {"prompt", "points", *_CREDIT}


def asks_the_same(one: Question, other: Question) -> bool:
    """Whether they have one name, and differ in nothing that bears on which answers are right."""
    return one.name == other.name and one.model_dump(exclude=_NOT_OF_KEY) == other.model_dump(exclude=_NOT_OF_KEY)


def unchanged_questions(earlier: AssignmentRequest, mended: AssignmentRequest) -> list[tuple[Question, Question]]:
    """Each question that still asks the same, as it was and as it is."""
    return [(old, new) for new in mended.questions for old in earlier.questions if asks_the_same(old, new)]


def kept_marks(grade: Grade, unchanged: list[tuple[Question, Question]]) -> dict[str, Feedback]:
    """The marks that hold under the mended questions, scaled to their points.

    These answers are not read again, since a later Wilks may read them otherwise.
    """
    marks, kept = {mark.name: mark for mark in grade.questions}, {}
    for old, question in unchanged:
        if not (mark := marks.get(question.name)):
            continue
        if mark.status == "correct":
            share = 1.0
        elif mark.max_score and old.model_dump(include=_CREDIT) == question.model_dump(include=_CREDIT):
            share = mark.score / mark.max_score
        else:
            continue
        points = {"score": round(share * question.points, 6), "max_score": question.points}
        kept[question.name] = mark.model_copy(update=points)
    return kept
