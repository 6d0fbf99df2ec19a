"""The table of analyses. Each row gives a route, a kind of job and a choice for `wilks run`."""

from dataclasses import dataclass
from typing import Literal

from wilks_schemas.base import Result
from wilks_schemas.bayesian_comparisons import (
    BayesianComparisonRequest,
    BayesianComparisonResult,
    LooRequest,
    LooResult,
)
from wilks_schemas.bootstraps import BootstrapRequest, BootstrapResult
from wilks_schemas.comparisons import ComparisonRequest, ComparisonResult
from wilks_schemas.cross_validations import CrossValidationRequest, CrossValidationResult
from wilks_schemas.dags import DagRequest, DagResult
from wilks_schemas.diagnostics import DiagnosticsRequest, DiagnosticsResult
from wilks_schemas.fits import FitRequest, FitResult
from wilks_schemas.means import MeansRequest, MeansResult
from wilks_schemas.model_probabilities import ModelProbabilitiesRequest, ModelProbabilitiesResult
from wilks_schemas.models import Request
from wilks_schemas.plotted import (
    CurvesRequest,
    DensitiesRequest,
    DensitiesResult,
    LikelihoodsRequest,
    LikelihoodsResult,
    ResidualsRequest,
    ResidualsResult,
)
from wilks_schemas.posteriors import PosteriorRequest, PosteriorResult
from wilks_schemas.predictions import PredictionRequest, PredictionResult
from wilks_schemas.profiles import ProfileRequest, ProfileResult
from wilks_schemas.regions import RegionRequest, RegionResult
from wilks_schemas.regularizations import RegularizationRequest, RegularizationResult
from wilks_schemas.simulations import SimulationRequest, SimulationResult
from wilks_schemas.subsets import SubsetsRequest, SubsetsResult
from wilks_schemas.terms import TermsRequest, TermsResult

Queue = Literal["quick", "medium", "long", "stan"]
"""Each has a pool of processes of its own, and all but the first run at lower priority."""


@dataclass(frozen=True)
class Analysis:
    summary: str
    request: type[Request]
    result: type[Result]
    queue: Queue = "quick"


ANALYSES = {
    "fits": Analysis("Fit one model by maximum likelihood", FitRequest, FitResult),
    "comparisons": Analysis("Rank models and test nested ones", ComparisonRequest, ComparisonResult),
    "profiles": Analysis("Profile likelihood intervals", ProfileRequest, ProfileResult),
    "regions": Analysis("A joint region, and the likelihood at given points", RegionRequest, RegionResult),
    "predictions": Analysis("Predict at new data", PredictionRequest, PredictionResult),
    "bootstraps": Analysis("Parametric bootstrap intervals", BootstrapRequest, BootstrapResult),
    "diagnostics": Analysis("Check how well a model fits", DiagnosticsRequest, DiagnosticsResult),
    "subsets": Analysis("Rank every subset of a model's terms", SubsetsRequest, SubsetsResult),
    "regularizations": Analysis("Ridge and lasso paths", RegularizationRequest, RegularizationResult),
    "cross-validations": Analysis("Score models on held-out rows", CrossValidationRequest, CrossValidationResult),
    "simulations": Analysis("Repeat a study from a known truth", SimulationRequest, SimulationResult),
    "terms": Analysis("Test each term of a model", TermsRequest, TermsResult),
    "means": Analysis("Marginal means, slopes and their contrasts", MeansRequest, MeansResult),
    "posteriors": Analysis("Sample one model's posterior", PosteriorRequest, PosteriorResult, "stan"),
    "bayesian-comparisons": Analysis(
        "Rank models by LOO, WAIC, DIC and Bayes factors", BayesianComparisonRequest, BayesianComparisonResult, "stan"
    ),
    "loo": Analysis("PSIS-LOO and WAIC of a log-likelihood matrix", LooRequest, LooResult),
    "model-probabilities": Analysis(
        "Spike-and-slab probabilities of terms", ModelProbabilitiesRequest, ModelProbabilitiesResult
    ),
    "dags": Analysis("What a causal diagram says to adjust for", DagRequest, DagResult),
}
FOR_PLOTS = {
    "curves": Analysis("Predictions at known estimates", CurvesRequest, PredictionResult),
    "residuals": Analysis("Quantile residuals at known estimates", ResidualsRequest, ResidualsResult),
    "densities": Analysis("The density at known estimates", DensitiesRequest, DensitiesResult),
    "likelihoods": Analysis("The likelihood beside each prior", LikelihoodsRequest, LikelihoodsResult),
    "dags": ANALYSES["dags"],
}
"""What a plot may need beyond its own result."""
