"""The table of analyses. Each row gives a route, a kind of job, a choice for `wilks run` and a client's function."""

from dataclasses import dataclass
from typing import Literal, get_args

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
from wilks_schemas.datasets import InlineData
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
    function: str
    """Its name in the clients for R and Python. Each is one that R itself does not use."""
    summary: str
    request: type[Request]
    result: type[Result]
    queue: Queue = "quick"
    selects: bool = False
    """Whether it chooses among the terms of its model."""

    @property
    def first_field(self) -> str:
        """The one that a client's function takes first."""
        return next(name for name in ("truth", "model", "models", "dag", "data") if name in self.request.model_fields)

    @property
    def data_fields(self) -> list[str]:
        """Those that hold a table."""
        return [name for name, field in self.request.model_fields.items() if _admits(field.annotation, InlineData)]


def _admits(annotation: object, kind: type) -> bool:
    return annotation is kind or any(_admits(part, kind) for part in get_args(annotation))


ANALYSES = {
    "fits": Analysis("fit", "Fit one model by maximum likelihood", FitRequest, FitResult),
    "comparisons": Analysis("compare", "Rank models and test nested ones", ComparisonRequest, ComparisonResult),
    "profiles": Analysis("profile_intervals", "Profile likelihood intervals", ProfileRequest, ProfileResult),
    "regions": Analysis(
        "joint_region", "A joint region, and the likelihood at given points", RegionRequest, RegionResult
    ),
    "predictions": Analysis("predictions", "Predict at new data", PredictionRequest, PredictionResult),
    "bootstraps": Analysis("bootstrap", "Parametric bootstrap intervals", BootstrapRequest, BootstrapResult),
    "diagnostics": Analysis("diagnose", "Check how well a model fits", DiagnosticsRequest, DiagnosticsResult),
    "subsets": Analysis(
        "all_subsets", "Rank every subset of a model's terms", SubsetsRequest, SubsetsResult, selects=True
    ),
    "regularizations": Analysis(
        "regularize", "Ridge and lasso paths", RegularizationRequest, RegularizationResult, selects=True
    ),
    "cross-validations": Analysis(
        "cross_validate", "Score models on held-out rows", CrossValidationRequest, CrossValidationResult
    ),
    "simulations": Analysis("simulate_study", "Repeat a study from a known truth", SimulationRequest, SimulationResult),
    "terms": Analysis("term_tests", "Test each term of a model", TermsRequest, TermsResult),
    "means": Analysis("marginal_means", "Marginal means, slopes and their contrasts", MeansRequest, MeansResult),
    "posteriors": Analysis("posterior", "Sample one model's posterior", PosteriorRequest, PosteriorResult, "stan"),
    "bayesian-comparisons": Analysis(
        "compare_posteriors",
        "Rank models by LOO, WAIC, DIC and Bayes factors",
        BayesianComparisonRequest,
        BayesianComparisonResult,
        "stan",
    ),
    "loo": Analysis("psis_loo", "PSIS-LOO and WAIC of a log-likelihood matrix", LooRequest, LooResult),
    "model-probabilities": Analysis(
        "model_probabilities",
        "Spike-and-slab probabilities of terms",
        ModelProbabilitiesRequest,
        ModelProbabilitiesResult,
        selects=True,
    ),
    "dags": Analysis("causal_diagram", "What a causal diagram says to adjust for", DagRequest, DagResult),
}
FOR_PLOTS = {
    "curves": Analysis("", "Predictions at known estimates", CurvesRequest, PredictionResult),
    "residuals": Analysis("", "Quantile residuals at known estimates", ResidualsRequest, ResidualsResult),
    "densities": Analysis("", "The density at known estimates", DensitiesRequest, DensitiesResult),
    "likelihoods": Analysis("", "The likelihood beside each prior", LikelihoodsRequest, LikelihoodsResult),
    "dags": ANALYSES["dags"],
}
"""What a plot may need beyond its own result."""
