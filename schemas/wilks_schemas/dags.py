"""`/v1/dags`: what a causal diagram says to adjust for, and whether data contradict it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, Input, Level, Number, Output, Result
from wilks_schemas.causal import DiagramText, Effect, VariableName
from wilks_schemas.datasets import Data, InlineData
from wilks_schemas.models import Model, Request

Role = Literal[
    "exposure",
    "outcome",
    "confounder",
    "mediator",
    "collider",
    "descendant_of_outcome",
    "descendant_of_mediator",
    "descendant_of_collider",
    "instrument",
    "neutral",
]
Inclusion = Literal["always", "never", "optional"]
FaultKind = Literal["opens", "leaves_open", "blocks", "distorts"]
IndependenceMethod = Literal["partial_correlation", "pillai", "mantel_haenszel", "residual_products"]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Names = Annotated[
    list[VariableName],
    Field(max_length=limits.DIAGRAM_VARIABLES),
    BeforeValidator(_as_list, json_schema_input_type=list[str] | str),
]


class Rival(Input):
    name: VariableName
    dag: DiagramText


class DagRequest(Request):
    data: Data | None = None  # type: ignore[assignment]
    """To test the diagram against."""
    dag: DiagramText
    """In dagitty's syntax; the braces are optional."""
    exposure: Names | None = None
    """Unless given, what the diagram marks `[exposure]`."""
    outcome: Names | None = None
    """Unless given, what the diagram marks `[outcome]`."""
    effect: Annotated[Effect, ANY_CASE] = "total"
    adjust: Names | None = None
    """A set to judge. Unless given, what the diagram marks `[adjusted]`."""
    rivals: list[Rival] = Field(default_factory=list, max_length=limits.RIVAL_DIAGRAMS)
    """Other diagrams to hold against the same data."""
    level: Level = 0.95

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.subset is not None and self.data is None:
            raise ValueError("subset needs data")
        if len({rival.name for rival in self.rivals}) < len(self.rivals):
            raise ValueError("each of the rivals needs a name of its own")
        return self

    def datasets(self) -> dict[str, str | InlineData]:
        return {} if self.data is None else {"data": self.data}

    def located_models(self) -> dict[str, Model]:
        return {}


class Node(Output):
    name: str
    latent: bool
    adjusted: bool
    """Whether it is in the proposed set."""
    selected: bool
    x: float | None
    """As the diagram gave it. In dagitty's editor `y` grows downward."""
    y: float | None


class Arrow(Output):
    source: str
    target: str
    arrow: Literal["->", "<->"]
    x: float | None
    """The control point of a curved arrow."""
    y: float | None


class Variable(Output):
    name: str
    role: Role
    include: Inclusion | None
    """Whether every valid set has it, none, or some. Null if no set is valid, and for the exposure and the outcome."""
    advice: str


class DiagramPath(Output):
    name: str
    """Such as `x <- z -> y`."""
    nodes: list[str]
    arrows: list[str]
    """`->`, `<-` or `<->`, from each node to the next."""
    causal: bool
    """Whether it is part of the effect that was asked for."""


class Proposal(Output):
    adjust: list[str]
    valid: bool
    minimal: bool
    """Whether it is valid and no smaller part of it is."""
    fault: FaultKind | None
    path: DiagramPath | None
    reason: str


class Independence(Output):
    name: str
    """Such as `a _||_ b | c, d`."""
    first: str
    second: str
    given: list[str]
    method: IndependenceMethod | None = None
    n: int | None = None
    estimate: Number = None
    """The partial correlation, if that is the method; `lower` and `upper` are its interval."""
    lower: Number = None
    upper: Number = None
    statistic: Number = None
    """F for `partial_correlation` and `pillai`, and otherwise chi-square."""
    df: int | None = None
    p_value: Number = None
    p_adjusted: Number = None
    """By Holm's method, over this diagram's tests."""
    rejected: bool | None = None
    note: str | None = None
    """Why the data gave no test."""


class Implications(Output):
    """What one diagram implies, and how that fares against the data."""

    adjustment_sets: list[list[str]] | None
    """The minimal ones. `[[]]` means that none is needed, `[]` that none works, and null that no effect was named."""
    adjustment_sets_complete: bool
    independencies: list[Independence]
    independencies_complete: bool
    tested: int
    rejected: int
    consistent: bool | None
    """Whether no test rejects the diagram. Null if there was none."""


class RivalResult(Implications):
    name: str
    same_implications: bool | None
    """Whether it implies the same independencies as `dag`, so that they cannot tell the two apart."""


class DagResult(Result, Implications):
    exposure: list[str]
    outcome: list[str]
    effect: Effect
    advice: str
    variables: list[Variable]
    proposed: Proposal | None
    open_paths: list[DiagramPath]
    """From exposure to outcome, given the proposed set; shortest first."""
    open_paths_complete: bool
    rivals: list[RivalResult]
    nodes: list[Node]
    """Causes come before their effects."""
    edges: list[Arrow]
