"""`/v1/predictions`: means and new observations at given values of the predictors."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, Cell, FittedResult, Inference, InferenceUsed, Level, Number, Output
from wilks_schemas.comparisons import Criterion
from wilks_schemas.datasets import Data, InlineData
from wilks_schemas.models import FittingRequest, Label, Model, ModelOrFormula, Models


class PredictionRequest(FittingRequest):
    model: ModelOrFormula | None = None
    models: Models | None = None
    at: Data | None = None
    """The new rows. A column that they lack is held at a typical value. Unless given, a grid over the fitted data."""
    of: Label | None = None
    """A parameter or a named quantity, to predict in place of the response."""
    along: str | None = None
    """The column that the grid runs along. Unless given, the first numeric predictor."""
    steps: int = Field(default=50, ge=2, le=limits.POINTS // 12)
    """Values along the grid."""
    group: Annotated[Literal["average", "typical"], ANY_CASE] = "average"
    """For a row that names no fitted group: the mean over groups, or that of a group whose effects are 0."""
    above: list[float] = Field(default_factory=list, max_length=200)
    """Values of the response. Each row gains the probability of exceeding each: for times, its survival curve."""
    criterion: Annotated[Criterion, ANY_CASE] = "aic"
    """For the weights of several models. A quasi one also widens errors and intervals by √c-hat."""
    c_hat: float | None = Field(default=None, ge=1, le=1e12)
    """The dispersion for QAIC, in place of the estimate."""
    level: Level = 0.95
    inference: Inference = "auto"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.model is None) == (self.models is None):
            raise ValueError("give either `model` or `models`")
        if self.at is not None and {"along", "steps"} & self.model_fields_set:
            raise ValueError("`along` and `steps` shape the automatic grid, so they cannot go with `at`")
        if self.of and self.above:
            raise ValueError("`above` is for the response, so it cannot go with `of`")
        return self

    def needs_likelihood(self) -> bool:
        return bool(self.above or self.models) or self.criterion.startswith("q")

    def datasets(self) -> dict[str, str | InlineData]:
        return super().datasets() | ({} if self.at is None else {"at": self.at})

    def located_models(self) -> dict[str, Model]:
        return {"model": self.model} if self.model else {f"models[{at}]": m for at, m in enumerate(self.models or ())}


class Probability(Output):
    name: str
    """A level of the response, or `> 5`."""
    probability: Number
    se: Number
    lower: Number
    upper: Number


class Prediction(Output):
    name: str
    at: dict[str, Cell]
    """The row's values of the columns that the models read."""
    mean: Number
    se: Number
    """Of the mean, by the delta method."""
    lower: Number
    """The interval for the mean."""
    upper: Number
    sd: Number
    """Of one observation."""
    prediction_lower: Number
    """The interval for one new observation, allowing for the error of the estimates."""
    prediction_upper: Number
    group_lower: Number = None
    """With random effects, the interval for the mean of one new group. Null for a fitted group."""
    group_upper: Number = None
    probabilities: list[Probability] = []
    """Of each level of an ordinal or multinomial response, which has no mean; or else of exceeding each of `above`."""


class ModelPredictions(Output):
    name: str
    weight: Number
    predictions: list[Prediction]


class PredictionResult(FittedResult):
    response: str
    of: str | None = None
    """What was predicted, if not the response. It has no scatter, so `sd` and the prediction limits are null."""
    held: dict[str, Cell] = {}
    """The columns that were held at a typical value: a number's median, or the commonest level."""
    level: float
    inference: InferenceUsed | None = None
    group: Literal["average", "typical"] | None = None
    """Null without random effects."""
    along: str | None
    """Null unless the rows are a grid along a column."""
    predictions: list[Prediction]
    """The model's, or the weighted average of several."""
    models: list[ModelPredictions]
    """Each of several models, best first."""
