"""The curves and the residuals that plots show, from estimates that are already known."""

from contextlib import suppress

import numpy as np

from wilks_engine.analyses.predictions import run_prediction
from wilks_engine.comparison.candidates import Candidates
from wilks_engine.comparison.responses import log_jacobians, total
from wilks_engine.effort import OverBudget, metered
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.maximise import resume
from wilks_engine.inference.resampling import unrolled
from wilks_engine.inference.residuals import listed_places, quantile_residuals
from wilks_engine.model.binding import BoundModel, bind_request
from wilks_engine.progress import Progress
from wilks_engine.seeds import stream
from wilks_engine.table import Tables
from wilks_schemas.plotted import CurvesRequest, ResidualsRequest, ResidualsResult
from wilks_schemas.predictions import PredictionResult

_EFFORT = 3e8
"""About half a second. It binds only where tail probabilities are long sums."""
_ROUGH_ORDERS = (3, 2, 2)
"""Gauss–Hermite points for the error of each argument, as many as an eye needs."""


def run_curves(request: CurvesRequest, tables: Tables, progress: Progress) -> PredictionResult:
    """Fitted curves with their bands, from stored estimates. A band that would take too long is left out."""

    def resumed(models: list[BoundModel], _: Progress) -> Candidates:
        by_row, notices = log_jacobians(models)
        fits = [resume(model, request.estimates.get(model.name, ())) for model in models]
        return Candidates(fits, list(map(total, models, by_row)), notices)

    effort = _EFFORT / len(request.located_models()) if request.bands else 0
    return run_prediction(request, tables, progress, resumed, band_effort=effort, orders=_ROUGH_ORDERS, averaged=False)


def run_residuals(request: ResidualsRequest, tables: Tables, _: Progress) -> ResidualsResult:
    """Randomised quantile residuals (Dunn and Smyth, 1996) from stored estimates, of a sample of rows if need be."""
    (model,), notices = bind_request(request, tables["data"])
    fit = require_maximum(resume(model, request.estimates.get(model.name, ())))
    everything = unrolled(model.likelihood)
    places, arguments = listed_places(everything.rows), everything.arguments(fit.theta[None])
    while True:
        observed, args = everything.observed.take(places), [values[:, places] for values in arguments]
        with suppress(OverBudget), metered(_EFFORT):
            residuals = quantile_residuals(model.distribution, observed, args, stream(1, 2))
            break
        places = np.sort(stream(1, 3).choice(places, len(places) // 2, replace=False))
    fitted = np.broadcast_to(model.distribution.mean(args, observed.trials), residuals.shape)
    return ResidualsResult(
        name=model.name, n=everything.rows, fitted=fitted[0].tolist(), residuals=residuals[0].tolist(), warnings=notices
    )
