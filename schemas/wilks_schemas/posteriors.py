"""`/v1/posteriors`: one model's posterior, sampled by Stan."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from wilks_schemas import limits
from wilks_schemas.base import Input, Level, Number, Output, Result, Seed
from wilks_schemas.datasets import Data, InlineData
from wilks_schemas.fits import GroupEffects
from wilks_schemas.models import FittingRequest, Label, Model, ModelOrFormula


class StanProgram(Input):
    """A program of the caller's own, with `log_lik` among its generated quantities."""

    name: Label = "stan"
    stan: str = Field(max_length=limits.PROGRAM_CHARACTERS)
    stan_data: dict[str, Any] = {}
    """Its data. A variable that is not given here is the dataset's column of that name, and `N` is its rows."""


def _kind(value: Any) -> str:
    return "<stan>" if isinstance(value, StanProgram) or (isinstance(value, dict) and "stan" in value) else "<object>"


BayesianModel = Annotated[
    Annotated[ModelOrFormula, Tag("<object>")] | Annotated[StanProgram, Tag("<stan>")], Discriminator(_kind)
]


class SamplingRequest(FittingRequest):
    uses_priors = True

    data: Data | None = None  # type: ignore[assignment]
    """Stan programs that bring their own data need none."""
    level: Level = 0.95
    draws: int = Field(default=1000, ge=100, le=limits.DRAWS)
    """From each of four chains."""
    seed: Seed = None

    @model_validator(mode="after")
    def _has_data(self) -> Self:
        if self.data is None and (self.located_models() or self.subset):
            raise ValueError("data is missing")
        return self

    def entries(self) -> dict[str, Model | StanProgram]:
        """Models and programs, by the field that holds each."""
        raise NotImplementedError

    def datasets(self) -> dict[str, str | InlineData]:
        return {} if self.data is None else {"data": self.data}

    def located_models(self) -> dict[str, Model]:
        return {field: entry for field, entry in self.entries().items() if isinstance(entry, Model)}

    def needs_instructor(self) -> bool:
        return any(isinstance(entry, StanProgram) for entry in self.entries().values())


class PosteriorRequest(SamplingRequest):
    model: BayesianModel

    def entries(self) -> dict[str, Model | StanProgram]:
        return {"model": self.model}


class PosteriorCoefficient(Output):
    name: str
    prior: str | None
    """As it was used, with any truncation. Null in a Stan program."""
    default_prior: bool
    mode: Number
    """Of the joint posterior, on this scale. Null under a shared scale or a horseshoe, and in a Stan program."""
    mean: Number
    median: Number
    sd: Number
    lower: Number
    """The central interval."""
    upper: Number
    mcse: Number
    """The Monte Carlo error of `mean`."""
    rhat: Number
    ess_bulk: Number
    ess_tail: Number


class Sampling(Output):
    chains: int
    draws: int
    """Of all chains together."""
    divergences: int
    max_rhat: Number
    min_ess: Number
    careful: bool
    """Whether the first run's diagnostics were poor, so that these are from a second, slower one."""
    trustworthy: bool


class PredictiveCheck(Output):
    name: Literal["mean", "sd", "min", "max", "zeros"]
    observed: Number
    median: Number
    """Over datasets simulated from the draws; `lower` and `upper` enclose `level` of them."""
    lower: Number
    upper: Number
    p_value: Number
    """The share of those that exceed the observed value, with ties counted half."""


class PriorCurve(Output):
    """A coefficient's prior density where its posterior lies."""

    name: str
    x: list[float]
    density: list[Number]


class PosteriorResult(Result):
    name: str
    n: int | None
    level: float
    seed: int
    coefficients: list[PosteriorCoefficient]
    """Then any shared scales. The draws are at the job's path followed by `/draws`."""
    sampling: Sampling
    prior_checks: list[PredictiveCheck]
    posterior_checks: list[PredictiveCheck]
    prior_curves: list[PriorCurve]
    """For the first 12 coefficients whose prior has a closed form."""
    random_effects: list[GroupEffects] = []
    """With each effect's posterior mean and SD."""
