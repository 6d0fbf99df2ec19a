"""`/v1/simulations`: a study repeated many times from a known truth."""

from typing import Annotated, Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Inference, InferenceUsed, Number, Output, Result, Seed
from wilks_schemas.comparisons import TestMethod
from wilks_schemas.datasets import Data, InlineData
from wilks_schemas.models import FittingRequest, Model, ModelOrFormula

Method = Literal["aic", "aicc", "bic", "lasso_min", "lasso_1se"]


class SimulationRequest(FittingRequest):
    truth: ModelOrFormula
    """Its `fixed` parameters are as given. Any others are estimated from the response in `data`."""
    models: list[ModelOrFormula] = Field(default=[], max_length=limits.MODELS)
    """Candidates to refit each time."""
    select: ModelOrFormula | None = None
    """A GLM whose terms AIC, AICc, BIC and the lasso choose among each time."""
    at: Data | None = None
    """Where to judge predictions. Unless given, a grid over the predictors."""
    n: int | None = Field(default=None, ge=1, le=limits.ROWS)
    """The size of each study, made by cycling through the rows of `data`, or from a random few of them."""
    extend: list[str] = Field(default=[], max_length=limits.PARAMETERS)
    """Grouping columns that get new groups each time that `n` cycles through the rows. Others keep theirs."""
    replicates: Annotated[int, Field(ge=1, le=limits.REPLICATES)] | None = None
    """Unless given, 1,000, or 200 with `select`."""
    test_level: float = Field(default=0.05, gt=0, lt=1)
    """A test rejects when its p-value is below this."""
    inference: Inference = "auto"
    save: int = Field(default=0, ge=0, le=limits.SAVED_DATASETS)
    """How many of the simulated datasets to store."""
    seed: Seed = None

    def datasets(self) -> dict[str, str | InlineData]:
        return super().datasets() | ({} if self.at is None else {"at": self.at})

    def located_models(self) -> dict[str, Model]:
        others = {"truth": self.truth, "select": self.select}
        # The truth is often a candidate too, so it goes by the name of its field.
        named = {field: model.model_copy(update={"name": f"({field})"}) for field, model in others.items() if model}
        return named | {f"models[{at}]": model for at, model in enumerate(self.models)}

    def resamples(self) -> bool:
        return True


class Accuracy(Output):
    name: str
    truth: Number
    mean: Number
    bias: Number
    variance: Number
    mse: Number
    """bias² + variance."""
    lower: Number
    """These enclose 95% of the replicates."""
    upper: Number


class PointAccuracy(Accuracy):
    at: dict[str, float | str | bool | None]


class SimulatedModel(Output):
    name: str
    failed: int
    """Replicates that could not be fitted. They are left out of this model's figures."""
    squared_bias: Number
    """Averaged over the points, as are `variance` and `mse`."""
    variance: Number
    mse: Number
    chosen_by_aic: Number
    """The share of replicates in which it is the best of `models`. Null if it never has an AIC."""
    chosen_by_aicc: Number
    chosen_by_bic: Number
    predictions: list[PointAccuracy]
    coefficients: list[Accuracy]
    examples: list[list[Number]]
    """The predictions of the first 20 replicates."""


class Power(Output):
    name: str
    method: TestMethod
    power: Number
    """The share of replicates with a p-value of `test_level` or less."""
    se: Number
    replicates: int


class Selection(Output):
    name: Method
    exact: Number
    """The share of replicates in which it picks the true terms and no others."""
    all_true: Number
    false_terms: Number
    """The mean number that it picks wrongly."""
    terms: dict[str, Number]
    """How often it picks each."""
    replicates: int


class SimulationResult(Result):
    n: int
    replicates: int
    seed: int
    inference: InferenceUsed = "asymptotic"
    truth: dict[str, Number]
    true_terms: list[str]
    along: str | None
    models: list[SimulatedModel]
    """Least `mse` first."""
    tests: list[Power]
    selection: list[Selection]
    datasets: list[str]
    """The ids of those that were saved."""
