"""The fitted density of a model with no predictors, which a plot draws over the histogram of the data."""

import numpy as np

from wilks_engine.distributions.observed import Observed
from wilks_engine.model.binding import bind_request
from wilks_engine.progress import Progress
from wilks_engine.table import Tables
from wilks_schemas.plotted import DensitiesRequest, DensitiesResult


def run_densities(request: DensitiesRequest, tables: Tables, _: Progress) -> DensitiesResult:
    """f(y | θ) at each y of `at`, uncensored, with the first row's arguments standing for every row's."""
    (model,), notices = bind_request(request, tables["data"])
    estimates = {row.name: row.estimate for row in request.estimates.get(model.name, ())}
    theta, trials = np.array([[estimates.get(name) for name in model.names]], float), model.likelihood.observed.trials
    in_proportions = trials is not None and (model.spec.statement.trials is None or np.ptp(trials))
    if np.isnan(theta).any() or in_proportions or model.random:
        return DensitiesResult(densities=None, warnings=notices)
    args = model.pooled.likelihood.take(slice(1)).arguments(theta)
    asked = Observed(np.array(request.at), None if trials is None else trials[:1])
    possible = model.distribution.supports(asked)
    whole, *parts = (
        np.where(possible, np.exp(values), 0.0)[0].tolist()
        for values in (model.distribution.log_density(asked, args), *model.distribution.components(asked, args))
    )
    return DensitiesResult(densities=whole, components=parts, has_atom=model.distribution.has_atom, warnings=notices)
