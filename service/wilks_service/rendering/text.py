"""Aligned plain text, for a terminal."""

import textwrap

from rich.cells import cell_len

from wilks_schemas.base import Result
from wilks_schemas.problems import Problem
from wilks_service.rendering import selection_sections  # noqa: F401
from wilks_service.rendering.sections import Section, sections
from wilks_worker.analyses import ANALYSES
from wilks_worker.store.jobs import Record

_WIDTH = 100


def job_text(record: Record) -> str:
    job = record.summary
    if record.result is not None:
        return result_text(ANALYSES[job.analysis].result.model_validate_json(record.result))
    if record.error is not None:
        return problem_text(Problem.model_validate_json(record.error))
    return f"Job {job.id} is {job.status} ({job.progress:.0%} done).\n"


def result_text(result: Result) -> str:
    blocks = [_table(part) for part in sections(result) if part.rows]
    blocks += [_wrapped(f"Warning ({notice.code}): {notice.message}") for notice in result.warnings]
    return "\n\n".join(blocks) + "\n"


def problem_text(problem: Problem) -> str:
    lines = [_wrapped(f"{problem.title}{f' in {problem.field}' if problem.field else ''}: {problem.detail}")]
    if (at := problem.position) is not None:
        start = max(at.start - _WIDTH // 2, 0)
        before, token = _printable(at.text[start : at.start]), _printable(at.text[at.start : at.end])
        lines += [
            f"  {_printable(at.text[start : start + _WIDTH])}",
            f"  {' ' * cell_len(before)}{'^' * max(cell_len(token), 1)}",
        ]
    return "\n".join(lines + ([_wrapped(problem.hint)] if problem.hint else [])) + "\n"


def _table(section: Section) -> str:
    rows = [[_printable(cell) for cell in row] for row in (section.columns, *section.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, is_text: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if is_text else gap + cell

    return "\n".join(
        [_printable(section.title), *("  ".join(map(padded, row, widths, section.is_text)).rstrip() for row in rows)]
    )


def _wrapped(text: str) -> str:
    return textwrap.fill(_printable(text), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _printable(text: str) -> str:
    """Users' text must not move the cursor or recolour the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
