"""Aligned plain text, for a terminal."""

import textwrap

from rich.cells import cell_len

from wilks_schemas.base import Result
from wilks_schemas.problems import Problem
from wilks_service.reports.text.layouts import sections, sentences
from wilks_service.reports.text.sections import Section, printable

_WIDTH = 100


def result_text(result: Result, *, details: bool = False) -> str:
    blocks = [_table(part) for part in sections(result, detailed=details)]
    blocks += map(_wrapped, sentences(result) if details else ())
    blocks += [_wrapped(f"Warning ({notice.code}): {notice.message}") for notice in result.warnings]
    return "\n\n".join(blocks) + "\n"


def problem_text(problem: Problem) -> str:
    lines = [_wrapped(f"{problem.title}{f' in {problem.field}' if problem.field else ''}: {problem.detail}")]
    if (at := problem.position) is not None:
        start = max(at.start - _WIDTH // 2, at.text.rfind("\n", 0, at.start) + 1)
        shown = at.text[start : start + _WIDTH].splitlines()[:1] or [""]
        before, token = printable(at.text[start : at.start]), printable(shown[0][at.start - start : at.end - start])
        lines += [
            f"  {printable(shown[0])}",
            f"  {' ' * cell_len(before)}{'^' * max(cell_len(token), 1)}",
        ]
    return "\n".join(lines + ([_wrapped(problem.hint)] if problem.hint else [])) + "\n"


def _table(section: Section) -> str:
    rows = [[printable(cell) for cell in row] for row in (section.columns, *section.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, is_text: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if is_text else gap + cell

    return "\n".join(
        [printable(section.title), *("  ".join(map(padded, row, widths, section.is_text)).rstrip() for row in rows)]
    )


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
