"""`/v1/model-probabilities`: the posterior probability of each subset of terms, under a spike-and-slab prior."""

from typing import Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Number, Output, Result, Seed
from wilks_schemas.models import OneModelRequest


class ModelProbabilitiesRequest(OneModelRequest):
    uses_priors = True

    prior_inclusion: float = Field(default=0.5, gt=0, lt=1)
    """Each term's chance of being in the model, beforehand."""
    keep: list[str] = Field(default=[], max_length=limits.TERMS)
    """Terms that stay in every subset."""
    method: Literal["auto", "enumerate", "sample"] = "auto"
    steps: int = Field(default=1500, ge=100, le=limits.REPLICATES)
    """For each of the sampler's 16 chains."""
    top: int = Field(default=25, ge=1, le=limits.POINTS)
    """How many rows of the table to give."""
    seed: Seed = None


class Inclusion(Output):
    name: str
    probability: Number
    se: Number
    """Its Monte Carlo error."""
    rhat: Number
    """For the sampler."""


class ModelProbability(Output):
    name: str
    terms: list[str]
    probability: Number
    log_marginal: Number
    """Null for the sampler."""


class ModelProbabilitiesResult(Result):
    n: int
    method: Literal["enumerate", "sample"]
    count: int
    """The subsets that were enumerated or visited."""
    acceptance: Number
    """The share of the sampler's jumps that were accepted."""
    seed: int
    inclusion: list[Inclusion]
    table: list[ModelProbability]
    priors: dict[str, str]
