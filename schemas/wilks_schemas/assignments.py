"""`/v1/assignments`: questions whose answers are computed, and the rules under which they are set."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import Input, Notice, Output
from wilks_schemas.courses import Course, Moment, Name
from wilks_schemas.datasets import Data
from wilks_schemas.gradebooks import Standing
from wilks_schemas.jobs import Status
from wilks_schemas.models import ModelOrFormula
from wilks_schemas.problems import Problem

Kind = Literal["number", "interval", "name", "terms", "table", "model"]
State = Literal["unpublished", "scheduled", "open", "late", "closed", "archived"]
Fraction = Annotated[float, Field(ge=0, le=1)]
Attempts = Annotated[int, Field(ge=1, le=limits.SUBMISSIONS)]


class Tolerance(Input):
    """`absolute` and `relative` add up, and replace the default margin."""

    absolute: float | None = Field(default=None, ge=0, le=1e100)
    relative: Fraction | None = None
    digits: int | None = Field(default=None, ge=1, le=15)
    """The fewest significant digits that an answer may be rounded to: 3, unless a margin is given."""


class Question(Input):
    name: Name
    prompt: str = Field(default="", max_length=10_000)
    points: float = Field(default=1, ge=0, le=10_000)
    analysis: str = Field(max_length=40)
    request: dict[str, Any]
    """The body of a POST to that analysis. Its `data` is the assignment's, unless given."""
    answer: str = Field(max_length=1000)
    """A path into the result, such as `coefficients[a].estimate`; or `model`."""
    kind: Kind | None = None
    """Unless given, it follows from what the path leads to."""
    columns: list[Name] | None = Field(default=None, min_length=1, max_length=20)
    """Those of a table that students fill in."""
    rows: list[Name] | None = Field(default=None, min_length=1, max_length=limits.ANSWER_CELLS)
    """Those of a table that are marked. Unless given, all but a model's sigma, theta and the like."""
    choices: list[Name] | None = Field(default=None, min_length=2, max_length=200)
    """Names that students are shown to choose from."""
    tolerance: Tolerance = Tolerance()
    partial_credit: bool = True
    """Whether one limit of an interval, or part of a table or of a set of terms, earns its share."""
    slip_credit: Fraction = 0
    """The share that a number earns if a named slip explains it."""


class Personal(Input):
    """How each student's own version of `data` is drawn."""

    method: Literal["resample", "simulate"]
    model: ModelOrFormula | None = None
    """To simulate: this is fitted to `data`, and its response is drawn anew."""
    strata: str | None = Field(default=None, max_length=200)
    """To resample: a column whose groups keep their sizes."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        simulating = self.method == "simulate"
        if simulating != (self.model is not None) or (simulating and self.strata):
            raise ValueError("simulate needs a model, and resample may have strata; neither takes the other's")
        return self


class Rules(Input):
    """What can be changed with no regrade."""

    title: Name = "Assignment"
    published: bool = True
    """Whether students can see it."""
    archived: bool = False
    """Whether it is put away. It then takes no more work, and its scores stay."""
    attempts: Attempts | None = None
    opens_at: Moment | None = None
    """Until then students cannot see it, though it is published."""
    due_at: Moment | None = None
    late_credit: Fraction | None = None
    """The share of its score that late work keeps. Unless given, late work is refused."""
    counts: Literal["best", "last"] = "best"
    workbench: bool = True
    """If false, a student can run no analysis while its `state` for them is `open` or `late`."""


class AssignmentRequest(Rules):
    title: Name
    data: Data | None = None
    questions: list[Question] = Field(min_length=1, max_length=limits.QUESTIONS)
    personal: Personal | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    """Fixes students' own data and any random analysis. Drawn unless given, and never shown to students."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len({question.name for question in self.questions}) < len(self.questions):
            raise ValueError("each question needs a name of its own")
        if not any(question.points for question in self.questions):
            raise ValueError("at least one question needs points")
        if self.personal and self.data is None:
            raise ValueError("personal draws from the assignment's data, so give data beside the questions")
        return self


class AssignmentChange(Rules):
    """A field that is left out stays as it is."""

    questions: list[Question] | None = Field(default=None, min_length=1, max_length=limits.QUESTIONS)
    """All of them, in order. Work that is in is regraded, with its answers paired to these by `name`."""
    data: Data | None = None
    """This and `personal` can change only while the assignment is unpublished and has no student's work."""
    personal: Personal | None = None
    revision: str | None = Field(default=None, max_length=32)
    """The one that was read. If the questions have changed since, a change to them is a `conflict`."""


class Extension(Input):
    """More attempts or a later deadline for one student. Where the class's rule is more generous, that holds."""

    attempts: Attempts | None = None
    due_at: Moment | None = None
    """Work that was late, but handed in by then, loses its penalty."""


class GrantedExtension(Output):
    student: str
    attempts: int | None
    due_at: datetime | None


class AskedQuestion(Output):
    """A question as students see it."""

    name: str
    prompt: str
    points: float
    kind: Kind
    columns: list[str] | None
    column_labels: list[str] | None = None
    """The same in words."""
    digits: int | None = None
    """The fewest significant digits that a number may be rounded to."""
    rows: list[str] | None = None
    choices: list[str] | None
    datasets: list[str]
    reference_levels: dict[str, str] = Field(default_factory=dict)
    """For each column of labels, the level that coefficients are measured from. R may choose another by itself."""


class Assignment(Output):
    id: str
    title: str
    status: Status
    """Of the job that computes its answers."""
    error: Problem | None
    state: State
    """For a student, by their own deadline. `late` is past it, but still taking work."""
    published: bool
    archived: bool
    workbench: bool
    opens_at: datetime | None
    attempts: int | None
    """With the student's extension, as is `due_at`."""
    due_at: datetime | None
    late_credit: float | None
    counts: Literal["best", "last"]
    personal: bool
    max_score: float
    questions: list[AskedQuestion]
    datasets: dict[str, str]
    """Paths of CSV files, by name."""
    warnings: list[Notice]
    """For instructors only."""
    revision: str
    """Changes whenever the questions do."""
    mended_at: datetime | None
    """When the questions last changed."""
    regrade: str | None
    """For instructors, the path of a regrade that is under way."""
    submitted: int | None
    """For instructors and graders, how many students have handed in work."""
    standing: Standing | None
    """For a student, their own."""


class EarlierAssignment(Output):
    """One that the caller set in another course, and can copy to this one."""

    id: str
    title: str
    course: Course
    copied: bool
    """Whether this course has a copy already."""
