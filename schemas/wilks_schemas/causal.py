"""The causal question that an analysis of models may carry, and what its result says of it."""

from typing import Annotated, Literal

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, Input, Output

Effect = Literal["total", "direct"]
DiagramText = Annotated[str, Field(max_length=limits.DIAGRAM_CHARACTERS)]
VariableName = Annotated[str, Field(min_length=1, max_length=limits.DIAGRAM_NAME_CHARACTERS)]


class Causal(Input):
    """The effect that the models are meant to estimate."""

    dag: DiagramText
    """In dagitty's syntax; the braces are optional."""
    exposure: VariableName | None = None
    """Unless given, the variable that the diagram marks `[exposure]`."""
    outcome: VariableName | None = None
    """Unless given, the variable that the diagram marks `[outcome]`."""
    effect: Annotated[Effect, ANY_CASE] = "total"


class CausalVerdict(Output):
    eligible: bool
    """Whether the diagram lets these predictors estimate the effect."""
    reason: str


class CausalSummary(Output):
    exposure: str
    outcome: str
    effect: Effect
    adjustment_sets: list[list[str]]
    """The minimal ones. `[[]]` means that none is needed, and `[]` that none works."""
    advice: str
