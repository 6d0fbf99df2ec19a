"""`/v1/regions`: the joint likelihood region of two coefficients, and the likelihood at given points."""

from typing import Annotated

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import FittedResult, Inference, InferenceUsed, Level, Number, Output
from wilks_schemas.models import OneModelRequest
from wilks_schemas.profiles import Limits, Ranges


class RegionRequest(OneModelRequest):
    parameters: tuple[str, str] | None = None
    """Two coefficients. It can be left out if the model has just two, or if only `points` are wanted."""
    level: Level = 0.95
    inference: Inference = "auto"
    grid: int | None = Field(default=None, ge=0, le=101)
    """Values along each side of the grid; 0 for no grid. Unless given, 41, or fewer for large data."""
    ranges: Ranges = {}
    """For either coefficient, the ends of the grid and of its plot."""
    points: list[Annotated[dict[str, float], Field(min_length=1)]] = Field(default=[], max_length=limits.POINTS)
    """Values of coefficients at which to give the likelihood. Those that a point leaves out are profiled."""


class Grid(Output):
    x: list[float]
    y: list[float]
    nll: list[list[Number]]
    """`nll[i][j]` is at `x[i]` and `y[j]`. It is null where the model is undefined."""


class Evaluation(Output):
    name: str
    nll: Number
    loglik: Number
    delta: Number
    """How far `nll` is above its minimum."""
    df: int
    """How many coefficients the point gave."""
    p_value: Number
    """Of the likelihood ratio test of those values."""
    inside: bool | None
    """Whether they lie in their own joint region at `level`."""
    coefficients: dict[str, Number]
    """Those that were given, and the best values of the rest."""


class RegionResult(FittedResult):
    name: str
    level: float
    inference: InferenceUsed = "asymptotic"
    loglik: Number
    cutoff: Number
    """The negative log-likelihood on the outline."""
    cutoff_delta: float
    contours: dict[str, float] = {}
    """The `cutoff_delta` of other levels, by level."""
    restarted: bool
    extent: list[Limits]
    closed: bool | None
    """False if the region runs on beyond the outline, to infinity or to where it could not be followed."""
    outline: list[tuple[float, float]]
    """A polygon in the order of `extent`. Its last point repeats its first."""
    ellipse: list[tuple[float, float]]
    """The Wald approximation to it; empty where that does not apply."""
    grid: Grid | None
    points: list[Evaluation]
