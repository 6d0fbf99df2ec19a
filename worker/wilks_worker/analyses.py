"""The table of analyses. Each row gives a route, a kind of job and a choice for `wilks run`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wilks_engine.comparison.comparisons import run_comparison
from wilks_engine.fitting.fits import run_fit
from wilks_engine.likelihood.specification import read_expression, read_models
from wilks_engine.progress import Progress
from wilks_engine.table import Reading, Tables
from wilks_schemas.base import Result
from wilks_schemas.comparisons import ComparisonRequest, ComparisonResult
from wilks_schemas.datasets import InlineData
from wilks_schemas.fits import FitRequest, FitResult
from wilks_schemas.models import Request
from wilks_schemas.problems import within


@dataclass(frozen=True)
class Analysis:
    summary: str
    request: type[Request]
    result: type[Result]
    compute: Callable[[Any, Tables, Progress], Result]

    def run(self, request: Request, load: Callable[[str | InlineData], Reading], progress: Progress) -> Result:
        readings = {}
        for field, data in request.datasets().items():
            with within(field):
                readings[field] = load(data)
        # The solver probes where the likelihood is undefined, and tests for that itself.
        with np.errstate(all="ignore"):
            result = self.compute(request, {field: reading.table for field, reading in readings.items()}, progress)
        layout = [notice for reading in readings.values() for notice in reading.notices if notice.code == "layout"]
        return result.model_copy(update={"warnings": layout + result.warnings}) if layout else result


ANALYSES = {
    "fits": Analysis("Fit one model by maximum likelihood", FitRequest, FitResult, run_fit),
    "comparisons": Analysis("Rank models and test nested ones", ComparisonRequest, ComparisonResult, run_comparison),
}


def check_text(request: Request) -> None:
    """Refuses whatever is wrong with a request's formulas that needs no data to see."""
    read_models(request.located_models())
    if request.subset is not None:
        read_expression(request.subset, "subset")
