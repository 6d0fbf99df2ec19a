"""Marks one answer, and says what went wrong without saying what is right."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wilks_engine.grading.answers import plain, split_terms, term_set
from wilks_engine.grading.slips import MESSAGES
from wilks_engine.grading.targets import QuestionKey
from wilks_engine.phrases import counted
from wilks_schemas.assignments import Feedback, Question
from wilks_schemas.models import Model

Difference = Callable[[Model, Model], str | None]
"""How a student's model differs from the key's, or None if they are the same likelihood."""


class _Mark(NamedTuple):
    share: float
    remark: str
    slips: tuple[str, ...] = ()
    explained: float = 0.0
    """The share that is wrong by a named slip."""


def mark(question: Question, key: QuestionKey, answer: Any, difference: Difference) -> Feedback:
    """`answer` is as `read_answers` gives it, or None."""
    if answer is None:
        return Feedback(
            name=question.name, score=0, max_score=question.points, status="unanswered", feedback="No answer was given."
        )
    if key.model is not None:
        remark = difference(answer, key.model)
        found = _Mark(remark is None, remark or "")
    elif key.kind == "name":
        found = _Mark(any(_same_name(answer, right) for (right,) in key.names), "That is not the one.")
    else:
        found = _terms(key, answer) if key.kind == "terms" else _numbers(key, answer)
    share = found.share if question.partial_credit or found.share == 1 else 0.0
    if question.partial_credit or found.share + found.explained > 1 - 1e-9:
        share += question.slip_credit * found.explained
    right = found.share == 1
    return Feedback(
        name=question.name,
        score=round(question.points * share, 6),
        max_score=question.points,
        status="correct" if right else "partly_correct" if share else "incorrect",
        feedback="Correct." if right else " ".join([found.remark, *(MESSAGES[slip] for slip in found.slips)]),
        slips=[] if right else list(found.slips),
    )


def _same_name(answer: str, right: str) -> bool:
    """A model that is named by its formula may have its terms in any order."""
    responses = [plain(name.rpartition("~")[0]) for name in (answer, right)]
    if {"~", "+"} & set(right) and (not all(responses) or responses[0] == responses[1]):
        return term_set(split_terms(answer)) == term_set(split_terms(right))
    return plain(right) in (plain(answer), {"yes": "true", "no": "false"}.get(plain(answer)))


def _terms(key: QuestionKey, given: set[str]) -> _Mark:
    """The share is the terms in both sets over the terms in either, so listing everything does not pay."""

    def overlap(right: set[str]) -> float:
        return len(given & right) / len(given | right) if given | right else 1.0

    right = max(map(term_set, key.names), key=overlap)
    faults = ["something is missing"] * bool(right - given) + ["something does not belong"] * bool(given - right)
    slips = ("other_lambda",) if key.rival_terms is not None and given == term_set(key.rival_terms) else ()
    return _Mark(overlap(right), f"In this set of terms, {' and '.join(faults)}.", slips)


def _numbers(key: QuestionKey, given: dict[str, dict[str, float]]) -> _Mark:
    # An exact name comes first, since `k` and `K` can be two parameters.
    loose = {plain(name): row for name, row in given.items() if name not in key.cells}
    total, blank, wrong, slips = 0, 0, [], list[str]()
    for name, targets in key.cells.items():
        row = given.get(name) or loose.get(plain(name), {})
        for column, target in targets.items():
            total += 1
            if column not in row:
                blank += 1
            elif not target.accepts(row[column]):
                wrong.append(column)
                slips += filter(None, [target.slip_behind(row[column])])
    right = total - blank - len(wrong)
    if key.kind == "table":
        remark = f"Right: {right} of {counted(total, 'cell')}."
        remark += f" No value was found for {blank}; check the names of your rows." if blank else ""
    elif key.kind == "interval":
        remark = f"The {wrong[0]} limit is not right." if len(wrong) == 1 else "Neither limit is right."
    else:
        digits = key.cells[""]["value"].digits
        remark = "That is not the value." + (
            f" If you rounded it, keep at least {digits} significant digits." if digits and not slips else ""
        )
    return _Mark(right / total, remark, tuple(dict.fromkeys(slips)), len(slips) / total)
