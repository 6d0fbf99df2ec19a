"""Builds a question's key from the result of its analysis."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wilks_engine.grading.answers import split_terms, term_set
from wilks_engine.grading.margins import Evidence, in_r, monte_carlo_margin, optimiser_margin
from wilks_engine.grading.paths import Spot, follow, rows_of
from wilks_engine.grading.slips import slips_of
from wilks_engine.grading.targets import Band, QuestionKey, Target
from wilks_engine.phrases import quoted
from wilks_schemas import limits
from wilks_schemas.assignments import Kind, Question
from wilks_schemas.problems import Refusal

Found = Spot | dict[str, Spot]
_OTHER_LAMBDA = {"at_min": "at_1se", "at_1se": "at_min"}


def question_key(question: Question, evidence: Evidence) -> QuestionKey:
    found = follow(evidence.result, question.answer)
    kind = question.kind or _kind_of(found)
    if kind in ("name", "terms"):
        return _worded_key(question, kind, found, evidence)
    spots = _cells(question, kind, found)
    if not 0 < len(spots) <= limits.ANSWER_CELLS:
        detail = f"The answer has {len(spots):,} numbers, and may have from 1 to {limits.ANSWER_CELLS}."
        raise _broken(detail, "Ask for another part of the result.")

    def elsewhere(place: tuple[str, str]) -> list[float]:
        others = _in_reruns(question, evidence, lambda there: _cells(question, kind, there).get(place))
        return [spot.value for spot in others if spot and spot.value is not None]

    cells: dict[str, dict[str, Target]] = {}
    for place, spot in spots.items():
        cells.setdefault(place[0], {})[place[1]] = _target(question, spot, evidence, lambda at=place: elsewhere(at))  # type: ignore[misc]
    columns = list(dict.fromkeys(column for _, column in spots)) if kind == "table" else None
    return QuestionKey(kind=kind, cells=cells, columns=columns)


def _kind_of(found: Found) -> Kind:
    if isinstance(found, dict):
        return "terms" if all(isinstance(spot.value, str) for spot in found.values()) else "table"
    if isinstance(found.value, list):
        return "table" if any(isinstance(item, dict) for item in found.value) else "terms"
    return "interval" if isinstance(found.value, dict) else "name" if isinstance(found.value, str | bool) else "number"


def _cells(question: Question, kind: Kind, found: Found) -> dict[tuple[str, str], Spot]:
    if kind == "table":
        rows = found if isinstance(found, dict) else rows_of(found)
        if any(isinstance(row.value, dict) for row in rows.values()):
            if not question.columns:
                raise _broken("The path leads to a whole table.", "List its `columns`, or write `table[*].aic`.")
            cells = {(name, column): row.at(column) for name, row in rows.items() for column in question.columns}
        else:
            cells = {(name, row.field): row for name, row in rows.items()}
        return {place: _numeric(spot) for place, spot in cells.items() if spot.value is not None or _is_open(spot)}
    if isinstance(found, dict):
        raise _broken(f"The path leads to every row, and a {kind} is in one.", "Put a row's name in place of `*`.")
    if kind == "number":
        return {("", "value"): _numeric(found)}
    prefix = "wald_" if isinstance(found.value, dict) and "lower" not in found.value else ""
    if not (isinstance(found.value, dict) and f"{prefix}lower" in found.value):
        raise _broken("The path does not lead to a row with limits.", "End it at one number, or at `intervals[a]`.")
    return {("", end): _numeric(found.at(prefix + end)) for end in ("lower", "upper")}


def _is_open(spot: Spot) -> bool:
    return spot.row.get(f"{spot.field}_status") == "unbounded"


def _numeric(spot: Spot) -> Spot:
    if spot.value is None and not _is_open(spot):
        raise _broken(f"`{spot.field}` is null in the result.", "Run the analysis itself; its warnings say why.")
    if isinstance(spot.value, bool | str | list | dict):
        raise _broken(f"`{spot.field}` is not a number.", "Change the path, or the `kind`.")
    return spot


def _target(question: Question, spot: Spot, evidence: Evidence, elsewhere: Callable[[], list[float]]) -> Target:
    if spot.value is None:
        return Target(value=None)
    value, own, counted = spot.value, question.tolerance, isinstance(spot.value, int)
    slips = [(at, slip) for at, slip in slips_of(spot, evidence) if math.isfinite(at) and at != value]
    is_own, noise = own.absolute is not None or own.relative is not None, 0.0
    if is_own:
        margin = (own.absolute or 0) + ((own.relative or 0) + 1e-12) * abs(value)
    else:
        noise = monte_carlo_margin(spot, evidence, elsewhere)
        margin = noise + (0 if counted else optimiser_margin(spot))
    # A margin stops half way to a mistake, unless the two are too close for honest work to tell apart.
    rivals = [at for at, slip in slips if not is_own and (not noise or slip == "other_lambda")]
    ends = [math.sqrt(at * value) if spot.field.startswith("lambda") and at > 0 else (at + value) / 2 for at in rivals]
    least = 0 if noise else margin / 5
    low = min(max([value - margin, *(end for end in ends if end < value)]), value - least)
    high = max(min([value + margin, *(end for end in ends if end > value)]), value + least)
    sign = -1 if question.answer.strip().startswith("-") else 1

    def band(at: float, start: float, stop: float, slip: str | None = None) -> Band:
        ends = sign * start, sign * stop
        return Band(at=sign * at, low=min(ends), high=max(ends), slip=slip)

    def reach(at: float) -> float:
        return 0 if counted else optimiser_margin(replace(spot, value=at))

    return Target(
        value=sign * value,
        right=[band(at, low + at - value, high + at - value) for at in {value, *in_r(spot, evidence)}],
        wrong=[band(at, at - reach(at), at + reach(at), slip) for at, slip in slips],
        digits=own.digits or (None if is_own or counted else 3),
    )


def _worded_key(question: Question, kind: Kind, found: Found, evidence: Evidence) -> QuestionKey:
    read = _name if kind == "name" else _term_sets
    names = read(found)
    for others in _in_reruns(question, evidence, read):
        names += [other for other in others if other not in names]
    if question.choices and not any(term_set(right) <= term_set(question.choices) for right in names):
        raise _broken(f"The answer, {quoted(names[0])}, is not among the `choices`.", "Add it to them.")
    rival = None
    if isinstance(found, dict) and all(spot.field in _OTHER_LAMBDA for spot in found.values()):
        rival = [name for name, spot in found.items() if spot.row.get(_OTHER_LAMBDA[spot.field])]
    return QuestionKey(kind=kind, names=names, rival_terms=rival)


def _name(found: Found) -> list[list[str]]:
    if isinstance(found, dict) or not isinstance(found.value, str | bool):
        raise _broken("The path does not lead to a name.", "Use a path such as `best`, or change the `kind`.")
    return [[str(found.value)]]


def _term_sets(found: Found) -> list[list[str]]:
    """A column of numbers gives the rows that are not 0. Of several sets, any one is right."""
    if isinstance(found, dict):
        return [[spot.value if isinstance(spot.value, str) else name for name, spot in found.items() if spot.value]]
    value = found.value
    if isinstance(value, str):
        return [split_terms(value)]
    if value == [] and found.field == "adjustment_sets" and found.row[found.field] == []:
        raise _broken("No set of variables will do, so the question has no answer.", "Change the graph.")
    for sets in ([value], value) if isinstance(value, list) else ():
        if all(isinstance(terms, list) and all(isinstance(term, str) for term in terms) for terms in sets):
            return list(sets)
    raise _broken("The path does not lead to a list of terms.", "Use a path such as `coefficients[*].name`.")


def _in_reruns(question: Question, evidence: Evidence, read: Callable[[Found], Any]) -> list[Any]:
    values = []
    for result in evidence.reruns():
        with suppress(Refusal):
            values.append(read(follow(result, question.answer)))
    return values


def _broken(detail: str, hint: str) -> Refusal:
    return Refusal("broken_question", detail, hint, field="answer")
