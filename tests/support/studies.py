"""Runs an analysis in this process, for its report and its plots."""

from pathlib import Path

from wilks_schemas.datasets import ReadOptions
from wilks_service.cli.offline import run_request
from wilks_service.reports.plots.catalogue import PLOTS, spec_of


def study(analysis, data, **request):
    data = {"example": data} if isinstance(data, str) else data
    return run_request({"data": data, **request}, analysis, Path, ReadOptions(), lambda _: None)


def drawn(found, name):
    return spec_of(found, PLOTS[found.analysis][name])
