"""The curves and the residuals that plots show, from estimates that are already known."""

import numpy as np

from wilks_engine.comparison.candidates import Candidates
from wilks_engine.comparison.responses import log_jacobians, total
from wilks_engine.fitting.maximise import resume
from wilks_engine.likelihood.model import BoundModel, bind_request
from wilks_engine.prediction.predictions import run_prediction
from wilks_engine.progress import Progress
from wilks_engine.seeds import stream
from wilks_engine.table import Tables
from wilks_engine.uncertainty.resampling import require_maximum, unrolled
from wilks_engine.uncertainty.residuals import listed_places, quantile_residuals
from wilks_schemas.plotted import CurvesRequest, ResidualsRequest, ResidualsResult
from wilks_schemas.predictions import PredictionResult


def run_curves(request: CurvesRequest, tables: Tables, progress: Progress) -> PredictionResult:
    def resumed(models: list[BoundModel], _: Progress) -> Candidates:
        by_row, notices = log_jacobians(models)
        fits = [resume(model, request.estimates.get(model.name, ())) for model in models]
        return Candidates(fits, list(map(total, models, by_row)), notices)

    return run_prediction(request, tables, progress, resumed, bands=request.bands, averaged=False)


def run_residuals(request: ResidualsRequest, tables: Tables, _: Progress) -> ResidualsResult:
    (model,), notices = bind_request(request, tables["data"])
    fit = require_maximum(resume(model, request.estimates.get(model.name, ())))
    everything = unrolled(model.likelihood)
    likelihood = everything.take(listed_places(everything.n))
    args = likelihood.predictor.arguments(fit.theta[None])
    residuals = quantile_residuals(model.distribution, likelihood.observed, args, stream(1, 2))
    fitted = np.broadcast_to(model.distribution.mean(args, likelihood.observed.trials), residuals.shape)
    return ResidualsResult(
        name=model.name, n=everything.n, fitted=fitted[0].tolist(), residuals=residuals[0].tolist(), warnings=notices
    )
