"""Runs analyses in this process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from wilks.frames import Source
from wilks_engine.progress import Progress
from wilks_engine.table import Reading, Table
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal
from wilks_service.cli import offline
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots.catalogue import PLOTS, plots_of, spec_of
from wilks_service.reports.plots.renderer import Picture, render
from wilks_service.reports.text.formats import Format


@dataclass(frozen=True)
class LocalJob:
    context: ReportContext

    @property
    def fields(self) -> dict[str, Any]:
        return dict(self.context.result)

    def plots(self) -> list[str]:
        return list(plots_of(self.context.analysis, self.context.result.model_dump_json()))

    def plot(self, name: str, picture: Picture) -> bytes:
        return render(spec_of(self.context, PLOTS[self.context.analysis][name]), picture)

    def report(self, form: Format) -> str:
        return offline.report(self.context, form)

    def draws(self) -> str | None:
        return self.context.draws()


def run(analysis: str, fields: dict[str, Any], sources: dict[str, Source], progress: Progress) -> LocalJob:
    """`sources` are the request's data, by field."""
    names = {field: own.name[-80:] if isinstance(own, Path) else "A data frame" for field, own in sources.items()}
    names = {field: name if field == "data" else f"{name} ({field})" for field, name in names.items()}
    by_name = {names[field]: own for field, own in sources.items()}
    return LocalJob(
        offline.run_in_process(analysis, to_json(fields | names), lambda name: _read(by_name[name]), progress)
    )


def _read(source: Source) -> Reading:
    if isinstance(source, Table):
        return Reading(source, [])
    if not (file := Path(source)).is_file():
        raise Refusal("not_found", f"There is no file {file}.", "For an example, write `wilks.example(name)`.")
    return offline.read_path(file, ReadOptions())
