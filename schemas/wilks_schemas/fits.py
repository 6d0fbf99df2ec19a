"""`/v1/fits`: one model by maximum likelihood."""

from typing import Literal

from wilks_schemas.base import Level, Number, Output, Result
from wilks_schemas.models import OneModelRequest

FitStatus = Literal["optimum", "limit", "perfect_fit", "not_converged"]
CoefficientStatus = Literal[
    "estimated",
    "fixed",
    "aliased",
    "on_bound",
    "plus_infinity",
    "minus_infinity",
    "not_identifiable",
    "not_smooth",
    "not_converged",
]


class FitRequest(OneModelRequest):
    level: Level = 0.95


class Coefficient(Output):
    name: str
    status: CoefficientStatus
    """Why a number is null, when it is anything but `estimated`."""
    estimate: Number = None
    se: Number = None
    """From the observed information at the estimate."""
    wald_lower: Number = None
    wald_upper: Number = None
    r_glm_se: Number = None
    """For a GLM, the standard error that R's `lm`, `glm` or `glm.nb` prints."""


class Optimum(Output):
    loglik: float
    estimates: dict[str, Number]


class FitResult(Result):
    name: str
    distribution: str
    converged: bool
    """True only at a finite maximum of the likelihood."""
    status: FitStatus
    """`limit`: the log-likelihood has reached its supremum, but some estimate is infinite."""
    loglik: Number
    k: int
    n: int
    aic: Number
    aicc: Number
    bic: Number
    level: float
    coefficients: list[Coefficient]
    vcov: list[list[Number]]
    """Rows and columns follow `coefficients`."""
    correlation: list[list[Number]]
    c_hat: Number
    """Pearson's dispersion, for counts."""
    reference_levels: dict[str, str]
    success_level: str | None
    """The level of a text response that counts as a success."""
    other_optima: list[Optimum]
    r_lm_sigma: Number = None
    """For a Gaussian GLM, the residual standard error with divisor n − p."""
    r_glm_aic: Number = None
    """For a gamma GLM, the AIC that R's `glm` prints, with the shape not at its maximum."""
