"""`/v1/bayesian-comparisons` and `/v1/loo`: models ranked by how well their posteriors predict."""

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Number, Output, Result
from wilks_schemas.causal import Causal, CausalSummary
from wilks_schemas.cross_validations import Scored
from wilks_schemas.models import Model, Request
from wilks_schemas.posteriors import BayesianModel, PosteriorCoefficient, Sampling, SamplingRequest, StanProgram


class BayesianComparisonRequest(SamplingRequest):
    models: list[BayesianModel] = Field(min_length=1, max_length=limits.MODELS)
    refit: bool = True
    """Repairs the rows whose Pareto k is too high."""
    max_refits: int = Field(default=10, ge=1, le=200)
    """For each model."""
    groups: str | None = None
    """A column whose groups are each left out whole, in the place of single rows."""
    bayes_factors: bool = False
    """Whether to give each model's marginal likelihood too. Every parameter then needs a proper prior."""
    causal: Causal | None = None

    def entries(self) -> dict[str, Model | StanProgram]:
        return {f"models[{at}]": entry for at, entry in enumerate(self.models)}


class Loo(Output):
    elpd_loo: Number
    se_elpd_loo: Number
    p_loo: Number
    se_p_loo: Number
    looic: Number
    """−2 × `elpd_loo`."""
    waic: Number
    se_waic: Number
    p_waic: Number
    pareto_k: list[Number]
    k_threshold: float
    """Above this, importance sampling is unreliable for a row."""
    unreliable_rows: list[int]
    """Those above it that were not repaired."""


class Sensitivity(Output):
    scale: float
    """What the scale of every prior was multiplied by."""
    log_marginal: Number
    log_bayes_factor: Number


class BayesianRow(Scored, Loo):
    repaired_rows: list[int]
    dic: Number
    p_dic: Number
    aic: Number
    stacking_weight: Number
    pseudo_bma_weight: Number
    log_marginal: Number
    """With `bayes_factors`, as are the next four."""
    se_log_marginal: Number
    log_bayes_factor: Number
    """Against the model with the highest marginal likelihood under the priors as given."""
    probability: Number
    """If one of the models is true, and each is as likely beforehand."""
    sensitivity: list[Sensitivity]
    coefficients: list[PosteriorCoefficient]
    sampling: Sampling


class BayesianComparisonResult(Result):
    best: str | None
    """By `elpd_loo`."""
    subset: str | None = None
    """The rows that every model could use. Give it to another analysis of one of them, to keep those rows."""
    n: int
    level: float
    seed: int
    table: list[BayesianRow]
    rows: list[int]
    """With `groups`, the first row of each."""
    groups: list[str] = []
    """The groups that were left out in turn, if any."""
    causal: CausalSummary | None


class LooRequest(Request):
    r_eff: float | list[float] = 1.0
    """The draws' relative efficiency: one number, or one for each observation."""

    def located_models(self) -> dict[str, Model]:
        return {}


class LooResult(Result, Loo):
    n: int
    draws: int
    pointwise: list[Number]
