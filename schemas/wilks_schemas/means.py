"""`/v1/means`: marginal means, slopes, and their contrasts."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, Cell, FittedResult, Inference, InferenceUsed, Level, Number, Output
from wilks_schemas.models import Label, LinkName, OneModelRequest

Value = bool | float | str
Adjustment = Literal["tukey", "dunnett"]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Columns = Annotated[
    list[Label], Field(max_length=limits.PARAMETERS), BeforeValidator(_as_list, json_schema_input_type=list[str] | str)
]
Values = Annotated[
    list[Value],
    Field(min_length=1, max_length=limits.POINTS),
    BeforeValidator(_as_list, json_schema_input_type=list[Value] | Value),
]


class MeansRequest(OneModelRequest):
    of: Columns = []
    """The column, or columns, whose levels get a mean each."""
    by: Columns = []
    """Columns within whose levels the means are given and compared."""
    at: dict[Label, Values] = Field({}, max_length=limits.COLUMNS, examples=[{"dbh": [5, 10]}])
    """The values or levels to use, by column. Unless given, every level, or a number's mean."""
    parameter: Label | None = None
    """A parameter, a named quantity or a category, to take in place of the response's mean."""
    slope: Label | None = None
    """A numeric column. Slopes along it, on the link's scale, then take the place of the means."""
    contrasts: Annotated[Literal["pairwise", "control", "none"], ANY_CASE] | None = None
    """Unless given, `control` if one is named, and otherwise `pairwise`."""
    control: Value | None = None
    """The level that each other is compared with. Unless given, the first."""
    level: Level = 0.95
    inference: Inference = "auto"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.of or self.slope):
            raise ValueError("give `of`, the column whose means you want; or `slope`")
        if self.control is not None and self.contrasts not in (None, "control"):
            raise ValueError(f"a control cannot go with {self.contrasts} as contrasts")
        return self

    def needs_likelihood(self) -> bool:
        return False


class Estimate(Output):
    name: str
    estimate: Number
    se: Number
    df: Number
    """Of t. Null for z."""
    lower: Number
    upper: Number
    statistic: Number = None
    """estimate / se, for a slope or a contrast."""
    p_value: Number = None


class Mean(Estimate):
    """On the response's own scale, with an interval that is symmetric on the link's. A slope is on the link's."""

    at: dict[str, Cell]
    """Its values of the columns in `of` and `by`."""
    link_estimate: Number
    """The same on the link's scale, where the averaging was done."""
    link_se: Number


class Contrast(Estimate):
    """A difference on the link's scale. Its interval and p-value allow for all the contrasts at one level of `by`."""

    ratio: Number = None
    """exp(estimate), where that is a ratio of means or of odds."""
    ratio_lower: Number = None
    ratio_upper: Number = None


class MeansResult(FittedResult):
    name: str
    n: int
    quantity: str
    """What the means are of."""
    link: LinkName
    of: list[str]
    by: list[str]
    slope: str | None
    averaged_over: list[str]
    """The other columns whose levels, or values in `at`, count equally."""
    held: dict[str, Cell]
    """The other columns that stay at one value."""
    typical_group: bool
    """Whether there are random effects, which are taken at 0."""
    reml: bool
    level: float
    inference: InferenceUsed
    adjustment: Adjustment | None
    ratios_of: Literal["means", "geometric means", "odds"] | None
    means: list[Mean]
    contrasts: list[Contrast]
