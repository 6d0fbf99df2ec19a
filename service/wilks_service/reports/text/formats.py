"""A job in each of the formats that are not JSON."""

from collections.abc import Sequence
from typing import Literal

from wilks_readers.spreadsheets import csv_text
from wilks_schemas.jobs import JobSummary
from wilks_schemas.problems import Problem
from wilks_service.reports.context import ReportContext
from wilks_service.reports.text.contents import contents_of
from wilks_service.reports.text.html import Figure, report_html, status_html
from wilks_service.reports.text.markdown import prose, report_markdown
from wilks_service.reports.text.spreadsheet import result_csv
from wilks_service.reports.text.text import problem_text, result_text

Format = Literal["json", "text", "csv", "markdown", "html"]
SUFFIXES: dict[str, Format] = {".html": "html", ".md": "markdown", ".csv": "csv", ".txt": "text", ".json": "json"}


def written(
    context: ReportContext,
    form: Format,
    figures: Sequence[Figure] = (),
    table: str | None = None,
    *,
    details: bool = False,
) -> str:
    match form:
        case "json":
            return f"{context.result.model_dump_json(indent=2)}\n"
        case "text":
            return result_text(context.result, details=details)
        case "csv":
            return result_csv(context.result, table)
        case "markdown":
            return report_markdown(contents_of(context))
        case "html":
            return report_html(contents_of(context), figures)


def written_without_result(job: JobSummary, problem: Problem | None, form: Format) -> str:
    text = problem_text(problem) if problem else f"Job {job.id} is {job.status} ({job.progress:.0%} done).\n"
    if form == "csv":
        cause = [problem.code, problem.detail] if problem else ["NA", "NA"]
        return csv_text([["status", "progress", "code", "detail"], [job.status, job.progress, *cause]])
    if form == "html":
        return status_html(job.status.capitalize(), text)
    return f"{prose(text).strip()}\n" if form == "markdown" else text
