"""`/v1/previews` and `/v1/vocabulary`: what an editor needs while models are being typed."""

from pydantic import Field

from wilks_schemas import limits
from wilks_schemas.base import Input, Output
from wilks_schemas.models import Models
from wilks_schemas.problems import Problem


class ModelsPreviewRequest(Input):
    models: Models
    columns: list[str] | None = Field(default=None, max_length=limits.COLUMNS)
    """The data's. Without them, only the form of each model is checked."""


class ModelPreview(Output):
    """How one model reads. A fit can still find faults that only the data's values show."""

    name: str | None = None
    """What a comparison of these models would call it."""
    text: str | None = None
    """The whole model as lines of text, with whatever its other fields say."""
    distribution: str | None = None
    parameters: list[str] = []
    """Empty without `columns`."""
    quantities: list[str] = []
    """Those that its lines define."""
    problem: Problem | None = None


class Vocabulary(Output):
    """The names that have a meaning in a model's text."""

    distributions: dict[str, list[str]]
    """Each with the names of its usual arguments."""
    functions: list[str]
    calls: list[str]
    """R's fitting functions that can be pasted."""
    families: list[str]
    priors: list[str]
