"""Says in plain words what a question's key accepts, and which slips it catches. It is for instructors alone."""

import math

from wilks_courses.fields import label_of
from wilks_courses.slip_words import SLIPS
from wilks_courses.targets import Band, QuestionKey, Target
from wilks_engine.model.text.printing import lines_of
from wilks_engine.phrases import counted, listed
from wilks_schemas.assignments import Question
from wilks_schemas.authoring import Acceptance, AcceptedNumber, CaughtSlip

_SHARES = {
    "interval": "Each limit earns half of the points.",
    "table": "Each cell earns its share of the points.",
    "terms": "A set that is partly right earns its terms in both sets over those in either.",
}
_MOST_SLIP_VALUES = 4


def acceptance(question: Question, key: QuestionKey) -> Acceptance:
    numbers = [
        _number(_label(question, key, row, column), target)
        for row, cells in key.cells.items()
        for column, target in cells.items()
    ]
    summary = _summary(key)
    if key.kind in _SHARES:
        summary.append(_SHARES[key.kind] if question.partial_credit else "Only a wholly right answer earns points.")
    if numbers and question.slip_credit:
        summary.append(f"A slip that is caught earns {question.slip_credit:.0%}.")
    return Acceptance(summary=summary, numbers=numbers)


def _summary(key: QuestionKey) -> list[str]:
    if key.model is not None:
        text = "; ".join(lines_of(key.model))
        return [f"Any model with the same likelihood as `{text}`, however it is written or parameterised."]
    if key.kind == "name":
        return [f"{' or '.join(f'`{name}`' for (name,) in key.names)}, in any letter case."]
    if key.kind == "terms":
        summary = [f"In any order: {'; or '.join(map(_terms, key.names))}."]
        if key.rival_terms is not None and key.rival_terms not in key.names:
            summary.append(f"It catches the other choice of lambda, which keeps {_terms(key.rival_terms)}.")
        return summary
    targets = [target for cells in key.cells.values() for target in cells.values()]
    rounding = f"A number that passes may be rounded, to {counted(key.digits or 0, 'significant digit')} or more."
    summary = [rounding] if key.digits else []
    if places := sorted({target.decimals for target in targets if target.decimals is not None}):
        summary.append(f"It may also have as few decimal places as R prints: {listed(places)}.")
    return summary


def _terms(names: list[str]) -> str:
    return listed((f"`{name}`" for name in names if name != "(Intercept)"), len(names)) or "no terms"


def _label(question: Question, key: QuestionKey, row: str, column: str) -> str:
    label = label_of(key.field or column)
    negated = f"{label}, negated" if question.answer.strip().startswith("-") else label
    return ": ".join(filter(None, [row or key.row, negated]))


def _number(label: str, target: Target) -> AcceptedNumber:
    if target.value is None:
        return AcceptedNumber(label=label, value="No limit", passes="Inf, or -Inf", slips=[])
    digits, passing = _digits(target.right[0]), target.slips_that_pass()
    slips = []
    for code in dict.fromkeys(band.slip for band in target.wrong if band.slip):
        values = dict.fromkeys(f"{band.at:.{digits}g}" for band in target.wrong if band.slip == code)
        caution = ". Once rounded, this can pass" * (code in passing)
        slips.append(CaughtSlip(code=code, label=SLIPS[code].label, values=listed(values, _MOST_SLIP_VALUES) + caution))
    ranges = [
        f"{low:.{digits}g} to {high:.{digits}g}" if low < high else f"exactly {low:.{digits}g}"
        for low, high in _merged(target.right)
    ]
    passes = "; or by another of R's methods, ".join(filter(None, [ranges[0], ", or ".join(ranges[1:])]))
    return AcceptedNumber(label=label, value=f"{target.value:.{digits}g}", passes=passes, slips=slips)


def _digits(band: Band) -> int:
    """Enough to show a band's width to two figures."""
    if not (band.at and band.high > band.low):
        return 7
    return min(max(math.floor(math.log10(abs(band.at))) - math.floor(math.log10(band.high - band.low)) + 2, 3), 12)


def _merged(bands: list[Band]) -> list[tuple[float, float]]:
    """The bands' union, with the part that holds the first of them first."""
    parts: list[tuple[float, float]] = []
    for band in sorted(bands, key=lambda band: band.low):
        if parts and band.low <= parts[-1][1]:
            parts[-1] = parts[-1][0], max(parts[-1][1], band.high)
        else:
            parts.append((band.low, band.high))
    return sorted(parts, key=lambda part: not part[0] <= bands[0].at <= part[1])
