"""`/v1/comparisons`: several models ranked, and nested ones tested."""

from typing import Annotated, Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import (
    ANY_CASE,
    FittedResult,
    Inference,
    InferenceUsed,
    Level,
    Number,
    Output,
    Replicates,
    Seed,
)
from wilks_schemas.causal import Causal, CausalSummary
from wilks_schemas.fits import Coefficient, FitStatus
from wilks_schemas.models import ManyModelsRequest

Criterion = Literal["aic", "aicc", "bic", "qaic", "qaicc"]
TestMethod = Literal["f", "exact", "chisq", "boundary", "bootstrap"]


def quasi_scale(criterion: str, c_hat: float | None) -> float:
    """c-hat, or 1 if that is larger, under a quasi criterion; otherwise 1."""
    return max(c_hat or 1.0, 1.0) if criterion.startswith("q") else 1.0


class ComparisonRequest(ManyModelsRequest):
    criterion: Annotated[Criterion, ANY_CASE] = "aic"
    tests: list[tuple[str, str]] | None = Field(default=None, max_length=limits.MODELS**2)
    """Pairs of model names, in either order. Unless given, every nested pair."""
    test_method: Literal["auto", "bootstrap"] = "auto"
    """`auto` uses F, the chi-square or a boundary mixture where one applies, and otherwise the bootstrap."""
    replicates: Replicates = 999
    seed: Seed = None
    c_hat: float | None = Field(default=None, ge=1, le=1e12)
    """The dispersion for QAIC, in place of the estimate."""
    level: Level = 0.95
    inference: Inference = "auto"
    causal: Causal | None = None
    """Ranks only the models that a causal diagram allows to estimate an effect."""

    def resamples(self) -> bool:
        return self.test_method == "bootstrap"


class ComparedModel(Output):
    name: str
    eligible: bool
    """Whether it has a rank and a weight. A warning or `reason` says why not."""
    reason: str | None = None
    """With `causal`, why it is eligible or not. For an impossible model, what it cannot give."""
    converged: bool
    status: FitStatus | Literal["impossible"]
    k: int
    loglik: Number
    log_jacobian: Number
    """The part of `loglik` that carries a transformed response back to the column's own scale."""
    delta: Number
    """By the chosen criterion, as is `weight`."""
    weight: Number
    aic: Number
    delta_aic: Number
    weight_aic: Number
    aicc: Number
    delta_aicc: Number
    weight_aicc: Number
    bic: Number
    delta_bic: Number
    weight_bic: Number
    qaic: Number
    delta_qaic: Number
    weight_qaic: Number
    qaicc: Number
    delta_qaicc: Number
    weight_qaicc: Number
    r_laplace_loglik: Number = None
    """Under quadrature, the maximum that glmmTMB reports."""
    coefficients: list[Coefficient]
    exposure_coefficients: list[Coefficient] | None = None
    """With `causal`, those of `coefficients` that describe the exposure."""


class LikelihoodRatioTest(Output):
    name: str
    reduced: str
    full: str
    deviance: Number
    """Twice the difference in log-likelihood."""
    df: int
    p_value: Number
    method: TestMethod
    note: str | None = None
    """Why the plain chi-square was not used."""
    replicates: int | None = None
    """The bootstrap replicates that the p-value rests on."""
    failed: int | None = None
    """Further replicates that could not be refitted."""
    statistic: Number = None
    """F for `method` f. Otherwise the deviance, divided by c-hat under a quasi criterion."""
    residual_df: int | None = None
    """The second degrees of freedom of F."""
    lenient: bool = False
    """Whether a warning gives cause to think this p-value too small."""


class ComparisonResult(FittedResult):
    best: str | None
    subset: str | None = None
    """The rows that every model could use. Give it to another analysis of one of them, to keep those rows."""
    criterion: Criterion
    inference: InferenceUsed = "asymptotic"
    level: float | None = None
    """Of the coefficients' intervals."""
    n: int
    c_hat: Number
    """Pearson's dispersion of the largest model, unless the request gave one."""
    se_inflation: float = 1.0
    """What every standard error and interval is widened by: √c-hat under a quasi criterion."""
    table: list[ComparedModel]
    tests: list[LikelihoodRatioTest]
    seed: int | None
    """Null if nothing was random."""
    causal: CausalSummary | None = None
