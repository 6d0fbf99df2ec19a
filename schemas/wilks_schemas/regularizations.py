"""`/v1/regularizations`: ridge, lasso and elastic-net paths, cross-validated."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from wilks_schemas import limits
from wilks_schemas.base import Number, Output, Result
from wilks_schemas.causal import Causal, CausalSummary
from wilks_schemas.folds import Folding
from wilks_schemas.models import OneModelRequest

Alpha = Annotated[float, Field(ge=0, le=1)]
Lambda = Annotated[float, Field(ge=0, le=1e100)]


def _as_list(value: object) -> object:
    """R's JSON writers turn a vector of one into a number."""
    return [value] if isinstance(value, int | float) else value


class RegularizationRequest(Folding, OneModelRequest):
    alpha: Annotated[
        list[Alpha],
        BeforeValidator(_as_list, json_schema_input_type=Alpha | list[Alpha]),
        Field(min_length=1, max_length=limits.ALPHAS),
    ] = [1.0]
    """1 is the lasso and 0 is ridge. Several are compared on the same folds."""
    lambdas: (
        Annotated[
            list[Lambda],
            BeforeValidator(_as_list, json_schema_input_type=Lambda | list[Lambda]),
            Field(min_length=1, max_length=limits.LAMBDAS),
        ]
        | None
    ) = None
    """Unless given, glmnet's sequence."""
    unpenalised: list[str] = Field(default=[], max_length=limits.TERMS)
    """Terms that are not shrunk."""
    standardise: bool = True
    """Whether each column is penalised as if its SD were 1. The estimates are on its own scale either way."""
    causal: Causal | None = None


class PathStep(Output):
    lambda_: float = Field(alias="lambda")
    price: float
    """The same penalty as `price` on /v1/fits, with `price_alpha`, on standardised columns."""
    nonzero: int
    """Coefficients that are not 0, the intercept aside."""
    explained: Number
    """The share of the null deviance."""
    cv_mean: Number
    """The held-out deviance for each observation; for a Gaussian model, the mean squared error."""
    cv_se: Number


class PathCoefficient(Output):
    name: str
    at_min: Number
    at_1se: Number
    penalised: bool
    enters_at: Number
    """The largest lambda at which it is not 0."""
    scale: float
    """Its column's SD. Times this, it is the standardised coefficient."""
    path: list[float]


class AlphaSummary(Output):
    alpha: float
    lambda_min: float
    lambda_1se: float
    cv_mean: Number
    cv_se: Number
    nonzero: int


class RegularizationResult(Result):
    n: int
    alpha: float
    """The one with the least `cv_mean`. All but `alphas` is of this one."""
    price_alpha: float
    lambda_min: float
    lambda_1se: float
    path: list[PathStep]
    coefficients: list[PathCoefficient]
    entry_order: list[str]
    alphas: list[AlphaSummary]
    folds: list[str]
    """The fold of each row that was used."""
    seed: int | None
    left_out: dict[str, str]
    """Terms that would bias the causal effect, each with the reason."""
    causal: CausalSummary | None
