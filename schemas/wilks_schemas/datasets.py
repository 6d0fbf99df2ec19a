"""Datasets: how a request names its data, and what an upload reports."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    model_validator,
)

from wilks_schemas import limits
from wilks_schemas.base import Input, Notice, Number, Output

Cell = Annotated[Any, WithJsonSchema({"type": ["boolean", "number", "string", "null"]})]
"""Its type is checked when the table is read, which can name the column."""
ColumnType = Literal["numeric", "text", "logical", "date", "mixed"]
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "bar": "|"}


def _separator(text: str) -> str:
    mark = _SEPARATORS.get(text.lower(), text)
    if len(mark) != 1 or mark.isalnum() or mark in '"\r\n\0':
        raise ValueError("should be one punctuation mark, or comma, semicolon, tab, space or bar")
    return mark


def _as_list(value: object) -> object:
    """R's JSON writers turn a vector of one into its element."""
    return value if isinstance(value, list) else [value]


_Code = Annotated[str, Field(max_length=limits.CELL_CHARACTERS, coerce_numbers_to_str=True)]


class ReadOptions(Input):
    """Settles what a file leaves ambiguous."""

    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    earliest_year: int | None = Field(default=None, ge=1000, le=9900)
    """A two-digit year lies in the hundred years that begin with this one."""
    separator: Annotated[str, AfterValidator(_separator)] | None = None
    """One punctuation mark, or `comma`, `semicolon`, `tab`, `space` or `bar`."""
    skip: int | None = Field(default=None, ge=0, le=limits.ROWS)
    """The lines above the header."""
    missing: Annotated[list[_Code], BeforeValidator(_as_list), Field(max_length=limits.MISSING_CODES)] | None = None
    """What stands for a missing value, in place of `NA` and the other usual codes. An empty cell always does."""
    sheet: str | None = None


class InlineData(ReadOptions):
    """Data given in the request, as exactly one of `csv`, `columns`, `records` and `example`."""

    model_config = ConfigDict(ser_json_inf_nan="strings")

    csv: str | None = None
    columns: dict[str, list[Cell]] | None = None
    records: list[dict[str, Cell]] | None = None
    example: str | None = None
    levels: dict[str, Annotated[list[Cell], BeforeValidator(_as_list)]] | None = None
    """Makes each of these columns a factor, with its levels in this order. The first is the reference."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(form is not None for form in (self.csv, self.columns, self.records, self.example)) != 1:
            raise ValueError("give exactly one of csv, columns, records and example")
        if self.csv is None and (self.skip, self.separator) != (None, None):
            raise ValueError("skip and separator go with csv")
        return self


def _text_or_object(value: Any) -> str:
    """Picks the branch of a union, so that errors come from that branch alone."""
    return "<text>" if isinstance(value, str) else "<object>"


Data = Annotated[
    Annotated[str, Field(max_length=100), Tag("<text>")] | Annotated[InlineData, Tag("<object>")],
    Discriminator(_text_or_object),
    Field(description="A dataset's id, or the data itself."),
]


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
