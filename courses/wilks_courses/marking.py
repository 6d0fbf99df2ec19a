"""Marks one answer, and says what went wrong without saying what is right."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wilks_courses.names import paired_names, same_name, term_set
from wilks_courses.slip_words import SLIPS
from wilks_courses.targets import QuestionKey, Target
from wilks_engine.phrases import counted
from wilks_schemas.assignments import Question
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import Feedback

Difference = Callable[[Model, Model], str | None]
"""How a student's model differs from the key's, or None if they are the same likelihood."""


class _Mark(NamedTuple):
    share: float
    remark: str
    slips: tuple[str, ...] = ()
    explained: float = 0.0
    """The share that is wrong by a named slip."""


def mark(question: Question, key: QuestionKey, answer: Any, difference: Difference) -> Feedback:
    """`answer` is as `each_answer` gives it, or None."""
    if answer is None:
        return Feedback(
            name=question.name, score=0, max_score=question.points, status="unanswered", feedback="No answer was given."
        )
    if isinstance(answer, Refusal):
        found = _Mark(0, "The question has changed, and this answer does not fit it now.")
    elif key.model is not None:
        remark = difference(answer, key.model)
        found = _Mark(remark is None, remark or "")
    elif key.kind == "name":
        found = _Mark(any(same_name(answer, right) for (right,) in key.names), "That is not the one.")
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
        feedback="Correct." if right else " ".join([found.remark, *(SLIPS[slip].feedback for slip in found.slips)]),
        slips=[] if right else list(found.slips),
    )


def _terms(key: QuestionKey, given: set[str]) -> _Mark:
    """Marks a set of terms by its Jaccard index with the key's, so that listing every term does not pay."""

    def overlap(right: set[str]) -> float:
        return len(given & right) / len(given | right) if given | right else 1.0

    right = max(map(term_set, key.names), key=overlap)
    faults = ["something is missing"] * bool(right - given) + ["something does not belong"] * bool(given - right)
    slips = ("other_lambda",) if key.rival_terms is not None and given == term_set(key.rival_terms) else ()
    return _Mark(overlap(right), f"In this set of terms, {' and '.join(faults)}.", slips)


def _paired_rows(key: QuestionKey, given: dict[str, dict[str, float]]) -> dict[str, str]:
    """Pairs the answer's rows with the key's.

    Rows pair by name or formula first. Then points pair in order, and models with names such as `m1` pair so that the
    most cells are right.
    """
    pairs = {} if key.any_names and all(map(str.isdigit, given)) else paired_names(key.cells, given)
    formulas = {formula: name for name, formula in key.formulas.items() if name in key.cells and name not in pairs}
    by_formula = paired_names(formulas, [name for name in given if name not in pairs.values() and "~" in name])
    pairs |= {formulas[formula]: name for formula, name in by_formula.items()}
    wanted, taken = [name for name in key.cells if name not in pairs], set(pairs.values())
    # No more rows are tried than are wanted, so that a list of guesses does not pay.
    spare = [name for name in given if name not in taken][: len(wanted)]
    if not (key.any_names and spare):
        return pairs
    if key.in_order:
        return pairs | dict(zip(wanted, spare, strict=False))
    from scipy.optimize import linear_sum_assignment

    def right(name: str, other: str) -> int:
        return sum(target.accepts(given[other][c]) for c, target in key.cells[name].items() if c in given[other])

    chosen = linear_sum_assignment(
        np.array([[right(name, other) for other in spare] for name in wanted]), maximize=True
    )
    return pairs | {wanted[at]: spare[place] for at, place in zip(*chosen, strict=True)}


def _mixed_limits(targets: dict[str, Target], limits: dict[str, float]) -> str | None:
    """Names the mistake if an interval takes its lower limit from one right method and its upper from another."""
    lower, upper = (targets[end].conventions_of(limits[end]) for end in ("lower", "upper"))
    slips = {targets[end].slip_behind(limits[end]) for end in ("lower", "upper")}
    return slips.pop() if lower and upper and not lower & upper and len(slips) == 1 else None


def _numbers(key: QuestionKey, given: dict[str, dict[str, float]]) -> _Mark:
    pairs = _paired_rows(key, given)
    total, blank, wrong, slips = 0, 0, [], list[str]()
    for name, targets in key.cells.items():
        row = given[pairs[name]] if name in pairs else {}
        for column, target in targets.items():
            total += 1
            if column not in row:
                blank += 1
            elif not target.accepts(row[column]):
                wrong.append(column)
                slips += filter(None, [target.slip_behind(row[column])])
    if key.kind == "interval" and not wrong and (slip := _mixed_limits(key.cells[""], given[""])):
        wrong, slips = ["upper"], [slip]
    right = total - blank - len(wrong)
    if key.kind == "table":
        remark = f"Right: {right} of {counted(total, 'cell')}."
        remark += f" No value was found for {blank}; check the names of your rows." if blank else ""
    elif key.kind == "interval":
        remark = f"The {wrong[0]} limit is not right." if len(wrong) == 1 else "Neither limit is right."
    else:
        remark = "That is not the value."
    if key.digits and wrong and not slips:
        remark += f" If you rounded, keep at least {key.digits} significant digits."
    return _Mark(right / total, remark, tuple(dict.fromkeys(slips)), len(slips) / total)
