"""`/v1/profiles`: likelihood intervals."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from wilks_schemas import limits
from wilks_schemas.base import FittedResult, Inference, InferenceUsed, Level, Number, Output
from wilks_schemas.models import Label, OneModelRequest

LimitStatus = Literal["found", "at_bound", "unbounded", "failed"]


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if not -1e100 <= ends[0] < ends[1] <= 1e100:
        raise ValueError("give the lower end and then the higher, each within 1e100 of 0")
    return ends


Ranges = Annotated[
    dict[Label, Annotated[tuple[float, float], AfterValidator(_rising)]],
    Field(max_length=limits.PROFILES, examples=[{"a": [0.3, 0.8]}]),
]


class IntervalRequest(OneModelRequest):
    parameters: list[str] | None = Field(default=None, max_length=limits.COEFFICIENTS)
    """Coefficients, or parameters with all their coefficients. Unless given, all."""
    derived: dict[Label, str] = Field({}, max_length=limits.PARAMETERS, examples=[{"max_kill": "1 / h"}])
    """Functions of the coefficients, each with a name."""
    level: Level = 0.95
    inference: Inference = "auto"

    def expressions(self) -> dict[str, str]:
        return super().expressions() | {f"derived.{name}": text for name, text in self.derived.items()}


class ProfileRequest(IntervalRequest):
    ranges: Ranges = {}
    """By name, the two values between which a curve is followed and plotted."""

    def needs_likelihood(self) -> bool:
        return False


class Limits(Output):
    name: str
    estimate: Number
    lower: Number
    upper: Number
    lower_status: LimitStatus
    """`at_bound`: the limit is the edge of the allowed range. It is null if `unbounded` or `failed`."""
    upper_status: LimitStatus


class ProfileInterval(Limits):
    se: Number
    """By the delta method, for a derived quantity."""
    wald_lower: Number
    wald_upper: Number
    method: Literal["profile", "chisq"] = "profile"
    """`chisq`: the exact limits of a normal model's SD, which do not lie at the cutoff."""


class CurvePoint(Output):
    value: float
    nll: Number
    delta: float
    """How far `nll` is above its minimum."""
    quadratic: Number
    """The same by the Wald approximation."""


class Curve(Output):
    name: str
    points: list[CurvePoint]


class ProfileResult(FittedResult):
    name: str
    level: float
    inference: InferenceUsed = "asymptotic"
    loglik: Number
    cutoff: Number
    """The negative log-likelihood at the limits."""
    cutoff_delta: float
    restarted: bool
    """Whether profiling found a better optimum than the first fit."""
    intervals: list[ProfileInterval]
    curves: list[Curve]
