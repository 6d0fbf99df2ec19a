"""How rows are split for cross-validation."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, StrictBool, StrictInt, Tag

from wilks_schemas import limits
from wilks_schemas.base import Input, Seed


def _form(value: Any) -> str:
    return "<text>" if isinstance(value, str) else "<list>" if isinstance(value, list) else "<number>"


class Folding(Input):
    folds: Annotated[
        Annotated[StrictInt, Field(ge=2, le=limits.FOLDS), Tag("<number>")]
        | Annotated[str, Tag("<text>")]
        | Annotated[list[int | str], Tag("<list>")],
        Discriminator(_form),
    ] = 10
    """How many to draw; a fold for each row; the column that holds those; or `loo`, to leave out one at a time."""
    stratify: StrictBool | str | None = None
    """Spreads each class of this column, or of the response if true, evenly. A binary response is, unless false."""
    groups: str | None = None
    """A column whose rows stay together in one fold."""
    seed: Seed = None
