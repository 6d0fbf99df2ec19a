"""Datasets: how a request names its data, and what an upload reports."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, WithJsonSchema, model_validator

from wilks_schemas.base import Input, Notice, Number, Output

Cell = Annotated[Any, WithJsonSchema({"type": ["boolean", "number", "string", "null"]})]
"""Its type is checked when the table is read, which can name the column."""
ColumnType = Literal["numeric", "text", "logical", "date", "mixed"]


class InlineData(Input):
    """Data given in the request. Exactly one field is set."""

    csv: str | None = None
    columns: dict[str, list[Cell]] | None = None
    records: list[dict[str, Cell]] | None = None
    example: str | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(form is not None for form in (self.csv, self.columns, self.records, self.example)) != 1:
            raise ValueError("give exactly one of csv, columns, records and example")
        return self


def _text_or_object(value: Any) -> str:
    """Picks the branch of a union, so that errors come from that branch alone."""
    return "<text>" if isinstance(value, str) else "<object>"


Data = Annotated[
    Annotated[str, Field(max_length=100), Tag("<text>")] | Annotated[InlineData, Tag("<object>")],
    Discriminator(_text_or_object),
    Field(description="A dataset's id, or the data itself."),
]


class ReadOptions(Input):
    """Settles what a file leaves ambiguous."""

    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    sheet: str | None = None


class ColumnSummary(Output):
    name: str
    type: ColumnType
    """`mixed` is a column whose cells disagree, such as numbers with a stray word. A warning names the row."""
    missing: int
    min: Number = None
    max: Number = None
    earliest: str | None = None
    """With `latest`, the range of a date column, in ISO 8601."""
    latest: str | None = None
    distinct: int | None = None
    """The number of levels of a text column."""
    levels: list[str] | None = None
    """Its first 20 levels; the first is the reference."""


class Dataset(Output):
    id: str
    name: str | None
    created_at: datetime
    rows: int
    columns: list[ColumnSummary]
    warnings: list[Notice]


class Example(Output):
    name: str
    description: str
    credit: str


class Page(Input):
    """Which part of a list to give."""

    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=10**9)
