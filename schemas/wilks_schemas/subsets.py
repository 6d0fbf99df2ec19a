"""`/v1/subsets`: every subset of a model's terms, ranked and averaged."""

from typing import Annotated

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, FittedResult, Inference, InferenceUsed, Number, Output
from wilks_schemas.causal import Causal, CausalSummary
from wilks_schemas.comparisons import Criterion
from wilks_schemas.models import OneModelRequest


class SubsetsRequest(OneModelRequest):
    criterion: Annotated[Criterion, ANY_CASE] = "aic"
    c_hat: float | None = Field(default=None, ge=1, le=1e12)
    """The dispersion for QAIC, in place of the whole model's."""
    inference: Inference = "auto"
    keep: list[str] = Field(default=[], max_length=limits.TERMS)
    """Terms that stay in every subset."""
    max_terms: int | None = Field(default=None, ge=1, le=limits.TERMS)
    """The most terms that a subset may have."""
    top: int = Field(default=25, ge=1, le=limits.POINTS)
    """How many rows of the table to give."""
    causal: Causal | None = None


class Subset(Output):
    name: str
    terms: list[str]
    eligible: bool
    reason: str | None
    """Why the causal diagram allows it, or does not."""
    k: int
    loglik: Number
    delta: Number
    """By the chosen criterion, as is `weight`."""
    weight: Number
    aic: Number
    aicc: Number
    bic: Number
    qaic: Number
    qaicc: Number
    coefficients: dict[str, Number]


class Importance(Output):
    name: str
    weight: Number
    """The summed weight of the subsets that hold the term."""
    share: Number
    """What that would be if all subsets weighed the same."""


class Average(Output):
    name: str
    estimate: Number
    se: Number
    """√Σ w (se² + (b − average)²), which is MuMIn's `Std. Error`."""
    r_adjusted_se: Number
    """MuMIn's `Adjusted SE`, which first widens each se by t / z."""


class SubsetsResult(FittedResult):
    best: str | None
    criterion: Criterion
    inference: InferenceUsed = "asymptotic"
    n: int
    c_hat: Number
    count: int
    within_2: int
    """How many subsets lie within 2 units of the best, itself included."""
    table: list[Subset]
    importance: list[Importance]
    averaged: list[Average]
    """Over all subsets, with 0 where a term is left out."""
    conditional: list[Average]
    """Over the subsets that hold the term."""
    causal: CausalSummary | None
