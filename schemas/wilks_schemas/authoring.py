"""What an instructor needs to write questions: the answers that a result holds, and a key in words."""

from typing import Any

from pydantic import Field

from wilks_schemas.assignments import Kind
from wilks_schemas.base import Output


class Askable(Output):
    """One thing that a question could ask for. `answer`, `kind` and `choices` are that question's."""

    label: str
    answer: str
    kind: Kind
    value: str
    """As the result has it."""
    choices: list[str] | None = None


class AskableRow(Output):
    name: str
    label: str
    numbers: list[Askable]
    interval: Askable | None


class AskableTable(Output):
    title: str
    answer: str | None
    """For a question on several of its rows. Null for the figures of the result as a whole."""
    columns: dict[str, str]
    """The label of each, by the name that a question's `columns` would have."""
    rows: list[AskableRow]
    row_names: list[str]
    """Those that a question's `rows` can list, in an order that gives no ranking away."""


class Askables(Output):
    tables: list[AskableTable]
    others: list[Askable]
    """Names, sets of terms and models."""


class CaughtSlip(Output):
    code: str
    label: str
    values: str


class AcceptedNumber(Output):
    label: str
    value: str
    passes: str
    slips: list[CaughtSlip]


class Acceptance(Output):
    """What a question accepts, in words."""

    summary: list[str]
    numbers: list[AcceptedNumber] = Field(default_factory=list)


class ShownKey(Output):
    about: str
    """Whose key it is."""
    student: str | None
    definition: dict[str, Any]
    """The assignment as it now stands, with its seed."""
    revision: str
    datasets: dict[str, str]
    """The ids of the assignment's own data, by name."""
    accepts: dict[str, Acceptance]
    keys: dict[str, dict[str, Any]]
    """The same, with every digit."""
