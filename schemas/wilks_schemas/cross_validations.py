"""`/v1/cross-validations`: models scored on rows that they were not fitted to."""

from typing import Self

from pydantic import model_validator

from wilks_schemas.base import FittedResult, Number, Output
from wilks_schemas.causal import Causal, CausalSummary
from wilks_schemas.datasets import Data, InlineData
from wilks_schemas.folds import Folding
from wilks_schemas.models import ManyModelsRequest


class CrossValidationRequest(Folding, ManyModelsRequest):
    validation: Data | None = None
    """Rows to score, in place of folds. The models are fitted to all of `data`."""
    causal: Causal | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.validation is not None and {"folds", "stratify", "groups"} & self.model_fields_set:
            raise ValueError("give either `validation` or `folds`")
        return self

    def datasets(self) -> dict[str, str | InlineData]:
        return super().datasets() | ({} if self.validation is None else {"validation": self.validation})


class Scored(Output):
    """A row of a table that is ranked by expected log predictive density."""

    name: str
    eligible: bool
    reason: str | None
    """Why the causal diagram allows it, or does not."""
    exposure: dict[str, Number]
    """The causal exposure's coefficients."""
    elpd_diff: Number
    """From the best."""
    se_diff: Number
    pointwise: list[Number]
    """In the order of `rows`."""


class ValidatedModel(Scored):
    elpd: Number
    """The held-out log-likelihood. It is null if any fold could not be fitted or scored."""
    se_elpd: Number
    failed_folds: list[str]


class CrossValidationResult(FittedResult):
    best: str | None
    subset: str | None = None
    """The rows that every model could use. Give it to another analysis of one of them, to keep those rows."""
    n: int
    """The observations that were scored."""
    table: list[ValidatedModel]
    rows: list[int]
    folds: list[str]
    """Each observation's fold."""
    seed: int | None
    causal: CausalSummary | None
    new_groups: dict[str, float] = {}
    """For each grouping of a random term, the share of scored rows whose group was not among those fitted."""
    question: str | None = None
    """With random effects, what these scores measure."""
