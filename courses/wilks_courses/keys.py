"""Builds a question's key from the result of its analysis."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from wilks_courses.margins import OF_EMMEANS, ReferenceResults, monte_carlo_margin, optimiser_margin, printed_decimals
from wilks_courses.names import split_terms, term_set
from wilks_courses.paths import Entry, follow, name_of, rows_of, steps_of
from wilks_courses.slips import slips_of
from wilks_courses.targets import Band, QuestionKey, Target
from wilks_engine.phrases import quoted, suggestion
from wilks_schemas import limits
from wilks_schemas.assignments import Kind, Question
from wilks_schemas.problems import Refusal

Found = Entry | dict[str, Entry]
_OTHER_LAMBDA = {"at_min": "at_1se", "at_1se": "at_min"}
_COEFFICIENT_TABLES = frozenset({"coefficients", "intervals", "averaged", "conditional"})


def question_key(question: Question, reference: ReferenceResults) -> QuestionKey:
    found = follow(reference.result, question.answer)
    kind = question.kind or _kind_of(found)
    found = _marked_rows(question, kind, found, reference)
    if kind in ("name", "terms"):
        return _worded_key(question, kind, found, reference)
    entries = _cells(question, kind, found)
    if not 0 < len(entries) <= limits.ANSWER_CELLS:
        detail = f"The answer has {len(entries):,} numbers, and may have from 1 to {limits.ANSWER_CELLS}."
        raise _broken(detail, "Ask for another part of the result.")

    @cache
    def cells_in(results: Callable[[], list[dict[str, Any]]]) -> list[dict[tuple[str, str], Entry]]:
        return _in_others(question, results(), lambda there: _cells(question, kind, there))

    def entries_in(results: Callable[[], list[dict[str, Any]]], place: tuple[str, str]) -> list[Entry]:
        return [cells[place] for cells in cells_in(results) if place in cells and cells[place].value is not None]

    cells: dict[str, dict[str, Target]] = {}
    for place, entry in entries.items():
        others, reruns = entries_in(reference.other_methods, place), partial(entries_in, reference.reruns, place)
        cells.setdefault(place[0], {})[place[1]] = _target(question, entry, others, reference, reruns)
    first = next(iter(entries.values()))
    # A row that the path picks by its rank, as the best model's, is not named to the reader of answers.
    named = [label for bracketed, label in steps_of(question.answer) if bracketed][-1:] == [_bare(name_of(first.row))]
    return QuestionKey(
        kind=kind,
        cells=cells,
        columns=list(dict.fromkeys(column for _, column in entries)) if kind == "table" else None,
        row=name_of(first.row) if named and kind != "table" else None,
        field=first.field if kind == "number" else None,
        any_names=first.trail[-2:-1] in (("table",), ("tests",), ("predictions",)),
        formulas=reference.in_r.formulas if kind == "table" and first.trail[-2:-1] == ("table",) else {},
        loosest_p=1e-4 if first.trail[0] in OF_EMMEANS else None,
        in_order=first.trail[-2:-1] == ("predictions",),
    )


def _bare(name: str | None) -> str | None:
    return name and name.replace("`", "")


def _marked_rows(question: Question, kind: Kind, found: Found, reference: ReferenceResults) -> Found:
    """Of a table, the rows that the question lists; or else those that R's own table has."""
    if kind != "table" and not isinstance(found, dict):
        if question.rows:
            raise _broken("Only a table has `rows`.", "Remove them, or change the path.")
        return found
    rows = found if isinstance(found, dict) else rows_of(found)
    for name in question.rows or ():
        if name not in rows:
            raise _broken(f"The table has no row `{name}`.", suggestion(name, rows)[0])
    if question.rows:
        return {name: rows[name] for name in question.rows}
    listed = {
        name: entry
        for name, entry in rows.items()
        if _COEFFICIENT_TABLES.isdisjoint(entry.trail) or name not in reference.in_r.unlisted(entry)
    }
    return listed or rows


def _kind_of(found: Found) -> Kind:
    if isinstance(found, dict):
        return "terms" if all(isinstance(entry.value, str) for entry in found.values()) else "table"
    if isinstance(found.value, list):
        return "table" if any(isinstance(item, dict) for item in found.value) else "terms"
    return "interval" if isinstance(found.value, dict) else "name" if isinstance(found.value, str | bool) else "number"


def _cells(question: Question, kind: Kind, found: Found) -> dict[tuple[str, str], Entry]:
    if kind == "table":
        rows = found if isinstance(found, dict) else rows_of(found)
        if any(isinstance(row.value, dict) for row in rows.values()):
            if not question.columns:
                raise _broken("The path leads to a whole table.", "List its `columns`, or write `table[*].aic`.")
            cells = {(name, column): row.at(column) for name, row in rows.items() for column in question.columns}
        else:
            cells = {(name, row.field): row for name, row in rows.items()}
        return {place: _numeric(entry) for place, entry in cells.items() if entry.value is not None or _is_open(entry)}
    if isinstance(found, dict):
        raise _broken(f"The path leads to every row, and a {kind} is in one.", "Put a row's name in place of `*`.")
    if kind == "number":
        return {("", "value"): _numeric(found)}
    prefix = "wald_" if isinstance(found.value, dict) and "lower" not in found.value else ""
    if not (isinstance(found.value, dict) and f"{prefix}lower" in found.value):
        raise _broken("The path does not lead to a row with limits.", "End it at one number, or at `intervals[a]`.")
    return {("", end): _numeric(found.at(prefix + end)) for end in ("lower", "upper")}


def _is_open(entry: Entry) -> bool:
    return entry.row.get(f"{entry.field}_status") == "unbounded"


def _numeric(entry: Entry) -> Entry:
    if entry.value is None and not _is_open(entry):
        raise _broken(f"`{entry.field}` is null in the result.", "Run the analysis itself; its warnings say why.")
    if isinstance(entry.value, bool | str | list | dict):
        raise _broken(f"`{entry.field}` is not a number.", "Change the path, or the `kind`.")
    return entry


def _target(
    question: Question,
    entry: Entry,
    others: list[Entry],
    reference: ReferenceResults,
    reruns: Callable[[], list[Entry]],
) -> Target:
    """The accepted values of one number. `others` are its values by other methods, which also pass."""
    value, own, counted = entry.value, question.tolerance, isinstance(entry.value, int)
    is_own = own.absolute is not None or own.relative is not None
    digits = own.digits or (None if is_own or counted else 3)
    if value is None:
        # Students are told the digits, which must not show that there is no limit.
        return Target(value=None, digits=digits)
    conventions = [value, *([other.value for other in others] or [None]), *reference.in_r.values(entry)]
    if entry.trail[0] == "terms":
        conventions += [at for other in others for at in reference.in_r.values(other)]
    rights = {number: at for number, at in enumerate(conventions) if at is not None and math.isfinite(at)}
    slips = [(at, slip) for each in (entry, *others) for at, slip in slips_of(each, reference) if math.isfinite(at)]
    slips = [(at, slip) for at, slip in dict.fromkeys(slips) if not any(_same(at, right) for right in rights.values())]
    noise = 0.0 if is_own else monte_carlo_margin(entry, reference, lambda: [other.value for other in reruns()])

    def optimiser_error(at: float) -> float:
        return 0 if counted else optimiser_margin(replace(entry, value=at))

    def limits_about(right: float) -> tuple[float, float]:
        """The accepted range.

        It narrows to half the distance to a common mistake's number, so that the mistake fails, unless the two are too
        close for correct work to tell apart.
        """
        if is_own:
            margin = (own.absolute or 0) + ((own.relative or 0) + 1e-12) * abs(right)
            return right - margin, right + margin
        margin, logged = noise + optimiser_error(right), entry.field.startswith("lambda")
        least = 0 if noise else margin / 5
        mistakes = [at for at, slip in slips if (not noise or slip == "other_lambda") and abs(at - right) > least]
        ends = [math.sqrt(at * right) if logged and at > 0 else (at + right) / 2 for at in mistakes]
        low = min(max([right - margin, *(end for end in ends if end < right)]), right - least)
        return low, max(min([right + margin, *(end for end in ends if end > right)]), right + least)

    sign = -1 if question.answer.strip().startswith("-") else 1

    def band(at: float, start: float, stop: float, slip: str | None = None, convention: int = 0) -> Band:
        ends = sign * start, sign * stop
        return Band(at=sign * at, low=min(ends), high=max(ends), slip=slip, convention=convention)

    return Target(
        value=sign * value,
        right=[band(at, *limits_about(at), convention=number) for number, at in rights.items()],
        wrong=[band(at, at - optimiser_error(at), at + optimiser_error(at), slip) for at, slip in slips],
        digits=digits,
        decimals=None if is_own or own.digits else printed_decimals(entry),
    )


def _same(one: float, other: float) -> bool:
    """Whether two numbers are equal but for the solver's rounding error."""
    return math.isclose(one, other, rel_tol=1e-7)


def _worded_key(question: Question, kind: Kind, found: Found, reference: ReferenceResults) -> QuestionKey:
    read = _name if kind == "name" else _term_sets
    names = read(found)
    in_r = (
        [[name] for name in reference.in_r.values(found)] if isinstance(found, Entry) and found.field == "best" else []
    )
    results = reference.other_methods() + reference.reruns()
    rerun = _in_others(question, results, lambda there: read(_marked_rows(question, kind, there, reference)))
    for others in (in_r, *rerun):
        names += [other for other in others if other not in names]
    if question.choices and not any(term_set(right) <= term_set(question.choices) for right in names):
        raise _broken(f"The answer, {quoted(names[0])}, is not among the `choices`.", "Add it to them.")
    other_terms = None
    if isinstance(found, dict) and all(entry.field in _OTHER_LAMBDA for entry in found.values()):
        other_terms = [name for name, entry in found.items() if entry.row.get(_OTHER_LAMBDA[entry.field])]
    return QuestionKey(kind=kind, names=names, rival_terms=other_terms)


def _name(found: Found) -> list[list[str]]:
    if isinstance(found, dict) or not isinstance(found.value, str | bool):
        raise _broken("The path does not lead to a name.", "Use a path such as `best`, or change the `kind`.")
    return [[str(found.value)]]


def _term_sets(found: Found) -> list[list[str]]:
    """A column of numbers gives the rows that are not 0. Of several sets, any one is right."""
    if isinstance(found, dict):
        return [[entry.value if isinstance(entry.value, str) else name for name, entry in found.items() if entry.value]]
    value = found.value
    if isinstance(value, str):
        return [split_terms(value)]
    if value == [] and found.field == "adjustment_sets" and found.row[found.field] == []:
        raise _broken("No set of variables will do, so the question has no answer.", "Change the graph.")
    for sets in ([value], value) if isinstance(value, list) else ():
        if all(isinstance(terms, list) and all(isinstance(term, str) for term in terms) for terms in sets):
            return list(sets)
    raise _broken("The path does not lead to a list of terms.", "Use a path such as `coefficients[*].name`.")


def _in_others(question: Question, results: list[dict[str, Any]], read: Callable[[Found], Any]) -> list[Any]:
    values = []
    for result in results:
        with suppress(Refusal):
            values.append(read(follow(result, question.answer)))
    return values


def _broken(detail: str, hint: str) -> Refusal:
    return Refusal("broken_question", detail, hint, field="answer")
