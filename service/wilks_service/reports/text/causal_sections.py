"""What to show of a causal diagram, and of models that were judged by one."""

import textwrap

from wilks_schemas.causal import CausalSummary
from wilks_schemas.comparisons import ComparisonResult
from wilks_schemas.dags import DagResult, Implications
from wilks_service.reports.text.sections import Section, filled, section, tabulated


def _sentences(title: str, column: str, text: str) -> Section:
    return Section(
        title,
        [column],
        [[line] for line in textwrap.wrap(text, 100, break_on_hyphens=False, break_long_words=False)],
        [True],
        is_prose=True,
    )


def _sets(sets: list[list[str]] | None) -> list[str]:
    return [] if sets is None else [", ".join(names) or "(none needed)" for names in sets] or ["(impossible)"]


def _claims(title: str, found: Implications) -> Section:
    columns = ["method", "n", "estimate", "p_value", "p_adjusted", "rejected"] if found.tested else []
    return section(title, found.independencies, "name", *columns)


def dag(result: DagResult) -> list[Section]:
    parts = [
        _sentences("What to adjust for", "advice", result.advice),
        Section("Minimal adjustment sets", ["set"], [[text] for text in _sets(result.adjustment_sets)], [True]),
    ]
    if proposed := result.proposed:
        title = f"The proposed set {{{', '.join(proposed.adjust)}}} is {'valid' if proposed.valid else 'not valid'}"
        parts.append(_sentences(title, "reason", proposed.reason))
    return [
        *parts,
        section("Variables", result.variables, "name", "role", "advice"),
        section("Open paths", result.open_paths, "name", "causal"),
        _claims("Implied independencies", result),
        section("Rival diagrams", result.rivals, "name", "tested", "rejected", "consistent", "same_implications"),
        *(_claims(f"Implied by {rival.name}", rival) for rival in result.rivals),
    ]


def question_sections(result: ComparisonResult) -> list[Section]:
    if (causal := result.causal) is None:
        return []
    every = [found for row in result.table for found in row.exposure_coefficients or []]
    columns = ["estimate", "se", *filled(every, "statistic", "p_value"), "wald_lower", "wald_upper"]
    effects = [
        [row.name, found.name, *(getattr(found, column) for column in columns), str(row.eligible)]
        for row in result.table
        for found in row.exposure_coefficients or []
    ]
    title = f"The coefficients of {causal.exposure}"
    return [
        section("Eligibility", result.table, "name", "eligible", "reason"),
        tabulated(title, ["model", "name", *columns, "eligible"], effects),
        *advice(causal),
    ]


def advice(causal: CausalSummary | None) -> list[Section]:
    return [_sentences("What to adjust for", "advice", causal.advice)] if causal else []
