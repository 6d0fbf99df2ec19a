"""`/v1/diagnostics`: whether a model could have produced its data."""

from typing import Annotated, Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Number, Output, Result, Seed
from wilks_schemas.models import OneModelRequest

CheckName = Literal["dispersion", "zeros", "distribution", "trend", "spread"]


class DiagnosticsRequest(OneModelRequest):
    replicates: Annotated[int, Field(ge=199, le=limits.REPLICATES)] | None = None
    """How many datasets to simulate and refit. Unless given, 999, or 199 for large data."""
    seed: Seed = None

    def resamples(self) -> bool:
        return True


class Check(Output):
    name: CheckName
    statistic: str
    """What is measured."""
    observed: Number
    expected: Number
    """Its median over the simulations; `lower` and `upper` enclose 95% of them."""
    lower: Number
    upper: Number
    p_value: Number
    p_adjusted: Number
    """By Holm's method, for the number of checks."""
    passed: bool
    """Whether `p_adjusted` is above 0.05."""


class Residual(Output):
    row: int
    observed: float
    fitted: Number
    residual: Number
    """Standard normal if the model is right."""


class DiagnosticsResult(Result):
    name: str
    n: int
    passed: bool
    """Whether every check passed. That does not show that the model is right."""
    checks: list[Check]
    replicates: int
    failed: int
    seed: int
    residuals: list[Residual]
    """One for each observation, or an even sample of 50,000."""
