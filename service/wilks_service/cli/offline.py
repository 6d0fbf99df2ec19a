"""Runs a request, and writes its report, in this process."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wilks_engine.analyses.running import COMPUTE, Load, run_analysis
from wilks_engine.phrases import suggestion
from wilks_engine.progress import Progress
from wilks_engine.table import Reading
from wilks_engine.validation import parse_request
from wilks_readers.files import read_file
from wilks_schemas import limits
from wilks_schemas.analyses import ANALYSES, FOR_PLOTS
from wilks_schemas.base import Result
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal
from wilks_service.reports.context import ReportContext, loader
from wilks_service.reports.plots.catalogue import figure_of, plots_of, spec_of
from wilks_service.reports.plots.renderer import render
from wilks_service.reports.text.formats import Format, written

_STAN = "wilks_worker.sampler:STAN"


def read_request(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Refusal("invalid_request", f"{path} is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise Refusal("invalid_request", f"{path} must hold one JSON object.")
    return fields


def run_request(
    fields: dict[str, Any], name: str | None, locate: Callable[[str], Path], options: ReadOptions, progress: Progress
) -> ReportContext:
    """Text in the place of data is a file, which `locate` finds, or else the id of a stored dataset."""
    if name is not None and name not in ANALYSES:
        raise Refusal("invalid_request", f"There is no analysis `{name}`.", suggestion(name, ANALYSES)[0])
    # The first analysis that knows the most of the request's fields.
    name = name or max(ANALYSES, key=lambda n: len(fields.keys() & ANALYSES[n].request.model_fields))
    return run_in_process(name, json.dumps(fields).encode(), lambda data: _read(locate(data), data, options), progress)


def run_in_process(name: str, body: bytes, read: Callable[[str], Reading], progress: Progress) -> ReportContext:
    """`read` gives each dataset that the request names."""
    request, load = parse_request(ANALYSES[name].request, body), loader(read)
    result = run_analysis(name, request, load, progress, sampler=None if name in COMPUTE else resolve_name(_STAN))
    return ReportContext(name, request, result, load, str, partial(_follow, load), lambda: result.draws_csv)


def report(context: ReportContext, form: Format) -> str:
    plots = plots_of(context.analysis, context.result.model_dump_json()) if form == "html" else {}
    svg_of = partial(render, picture="svg")
    return written(context, form, [figure_of(name, spec_of(context, plot), svg_of) for name, plot in plots.items()])


def _follow(load: Load, name: str, fields: dict[str, Any]) -> Result:
    return run_analysis(name, FOR_PLOTS[name].request.model_validate_json(json.dumps(fields)), load)


def read_path(file: Path, options: ReadOptions) -> Reading:
    if file.stat().st_size > limits.UPLOAD_BYTES:
        raise Refusal("too_large", f"{file} is larger than {limits.UPLOAD_BYTES // 10**6} MB.")
    return read_file(file.read_bytes(), options)


def _read(file: Path, data: str, options: ReadOptions) -> Reading:
    if file.is_file():
        return read_path(file, options)
    from wilks_store.database import FILE_NAME, connect
    from wilks_store.datasets import DatasetStore
    from wilks_store.settings import Settings

    settings = Settings()
    if data.isalnum() and (isinstance(settings.database, str) or (settings.home / FILE_NAME).exists()):
        return DatasetStore(connect(settings.database)).load(data)
    raise Refusal("not_found", f"There is no file {file}.", "Give its path from the request, or use `--data`.")
