"""Runs any analysis of `wilks_schemas.analyses` by its name. Workers, marking and `wilks run` all come through here."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import numpy as np

from wilks_engine.model.specification import read_models
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress
from wilks_engine.table import Keep, Reading, Table, Tables
from wilks_schemas.base import Notice, Result
from wilks_schemas.datasets import InlineData
from wilks_schemas.models import Request
from wilks_schemas.problems import within

if TYPE_CHECKING:
    from wilks_engine.bayes.sampling import Sampler

Load = Callable[[str | InlineData], Reading]
"""Reads a request's dataset, given inline or by name."""

COMPUTE = {
    "fits": "penalised_fits:run_any_fit",
    "comparisons": "comparisons:run_comparison",
    "profiles": "profiles:run_profile",
    "regions": "regions:run_region",
    "predictions": "predictions:run_prediction",
    "terms": "terms:run_terms",
    "means": "means:run_means",
    "bootstraps": "bootstraps:run_bootstrap",
    "diagnostics": "diagnostics:run_diagnostics",
    "subsets": "subsets:run_subsets",
    "regularizations": "regularizations:run_regularization",
    "cross-validations": "cross_validations:run_cross_validation",
    "simulations": "simulations:run_simulation",
    "loo": "loo:run_loo",
    "model-probabilities": "model_probabilities:run_model_probabilities",
    "dags": "dags:run_dag",
    "curves": "plotted:run_curves",
    "residuals": "plotted:run_residuals",
    "densities": "densities:run_densities",
    "likelihoods": "likelihoods:run_likelihoods",
}
"""Each function's module and name. It takes the request, its `Tables` and a `Progress`, and gives the result."""
COMPUTE_BY_SAMPLING = {
    "posteriors": "posteriors:run_posterior",
    "bayesian-comparisons": "bayesian_comparisons:run_bayesian_comparison",
}
"""These take a `Sampler` first."""


def function_of(name: str) -> Callable[..., Result]:
    """An analysis's function. It is imported only now, so that the command line loads no more than it runs."""
    function: Callable[..., Result] = resolve_name(f"{__package__}.{(COMPUTE | COMPUTE_BY_SAMPLING)[name]}")
    return function


def run_analysis(
    name: str,
    request: Request,
    load: Load,
    progress: Progress = lambda _: None,
    *,
    sampler: "Sampler | None" = None,
    keep: Keep = lambda _, name: name,
    tables: Callable[[dict[str, Table], Keep], Tables] = Tables,
) -> Result:
    """Loads the request's data and computes its result, with notices on the data's layout and on unused priors.

    Only the analyses of `COMPUTE_BY_SAMPLING` need a `sampler`. `keep` stores a table that the analysis makes.
    """
    compute = function_of(name)
    if name in COMPUTE_BY_SAMPLING:
        assert sampler is not None, f"`{name}` needs a sampler."
        compute = partial(compute, sampler)
    readings = {}
    for field, data in request.datasets().items():
        with within(field):
            readings[field] = load(data)
    # The solver probes where the likelihood is undefined, and tests for that itself.
    with np.errstate(all="ignore"):
        given = tables({field: reading.table for field, reading in readings.items()}, keep)
        result = compute(request, given, progress)
    layout = [notice for reading in readings.values() for notice in reading.notices if notice.code == "layout"]
    first = layout + _unused_priors(request)
    return result.model_copy(update={"warnings": first + result.warnings}) if first else result


def _unused_priors(request: Request) -> list[Notice]:
    models = request.located_models()
    if request.uses_priors or not any(model.priors or model.formula.count("~") > 1 for model in models.values()):
        return []
    if not (names := [spec.name for spec in read_models(models).values() if spec.priors]):
        return []
    message = (
        f"The priors of {quoted(names)} were not used, and changed nothing here: this analysis is not Bayesian. "
        "/v1/posteriors and /v1/bayesian-comparisons use them."
    )
    return [Notice(code="priors_unused", message=message)]
