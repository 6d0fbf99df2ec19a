"""What an answer is marked against. None of this ever reaches a student."""

import math
from decimal import Decimal

from pydantic import Field

from wilks_schemas.assignments import Kind
from wilks_schemas.base import Output
from wilks_schemas.models import Model

_PRINTED_BOUND = 1.12
"""R's bound of 2.22e-16 is printed as 2e-16 in a narrow column."""


class Below(float):
    """A number that is given only as less than this, as R prints a p-value of `< 2.2e-16`."""


class Band(Output):
    """Values that honest work can give, before it is rounded."""

    at: float
    low: float
    high: float
    slip: str | None = None
    """The mistake that leads here, if this is no right answer."""
    convention: int = 0
    """Which of several right methods leads here. The first is Wilks's own."""

    def holds(self, answer: float, digits: int | None, decimals: int | None = None) -> bool:
        """Whether some value in the band, rounded to `digits` significant digits or more, gives the answer.

        So 2280 passes for 2278.03, and 2282.02 does not: it claims six digits, and is wrong in the fourth.
        A value may also be rounded to `decimals` places, however few digits that leaves.
        """
        if isinstance(answer, Below):
            return self.at <= _PRINTED_BOUND * answer
        if self.low <= answer <= self.high:
            return True
        nearest = self.low if answer < self.low else self.high
        if digits is None or nearest == 0 or not math.isfinite(answer):
            return False
        written = int(Decimal(repr(answer)).normalize().as_tuple().exponent)
        coarsest = math.floor(math.log10(abs(nearest))) - digits + 1
        unit = 10.0 ** min(written, coarsest if decimals is None else max(coarsest, -decimals))
        return abs(answer - nearest) <= unit * (0.5 + 1e-9)

    def rounds_to(self, answer: float, digits: int | None, decimals: int | None = None) -> bool:
        """Whether the band's exact value, with no margin, gives the answer when rounded."""
        return Band(at=self.at, low=self.at, high=self.at).holds(answer, digits, decimals)


class Target(Output):
    """One number of a key, with the bands of its right answers and of common mistakes."""

    value: float | None
    """Null for a limit that does not exist."""
    right: list[Band] = Field(default_factory=list)
    wrong: list[Band] = Field(default_factory=list)
    digits: int | None = None
    decimals: int | None = None
    """The places to which R prints this kind of number."""

    def accepts(self, answer: float) -> bool:
        if self.value is None:
            return math.isinf(answer)
        return bool(self.conventions_of(answer))

    def conventions_of(self, answer: float) -> set[int]:
        """The right methods that can give the answer."""
        rounding = self.digits, self.decimals
        # A margin and rounding together could stretch as far as a slip, so a slip's own digits get only one of them.
        if any(band.rounds_to(answer, *rounding) for band in self.wrong):
            return {b.convention for b in self.right if b.holds(answer, None) or b.rounds_to(answer, *rounding)}
        return {band.convention for band in self.right if band.holds(answer, *rounding)}

    def slip_behind(self, answer: float) -> str | None:
        matches = [band for band in self.wrong if band.holds(answer, self.digits, self.decimals)]
        return min(matches, key=lambda band: abs(answer - band.at)).slip if matches else None

    def slips_that_pass(self) -> list[str]:
        """The common mistakes whose numbers would pass if they were rounded as far as is allowed."""
        rounded = [(float(f"{b.at:.{self.digits or 17}g}"), b.slip) for b in self.wrong]
        return [slip for value, slip in rounded if slip and self.accepts(value)]


class QuestionKey(Output):
    kind: Kind
    cells: dict[str, dict[str, Target]] = Field(default_factory=dict)
    """By row and column, for a number, an interval or a table."""
    columns: list[str] | None = None
    row: str | None = None
    """With `field`, where to find a number or an interval in a whole table that is pasted."""
    field: str | None = None
    any_names: bool = False
    """Whether the rows are models or tests, which a student's R calls by names of its own."""
    formulas: dict[str, str] = Field(default_factory=dict)
    """For rows that are models with names, the formulas that they may go by instead."""
    in_order: bool = False
    """Whether the rows are points, which R numbers as they were asked."""
    loosest_p: float | None = None
    """The bound below which R prints no p-value of this kind, if that is not the usual one."""
    names: list[list[str]] = Field(default_factory=list)
    """Each right answer, for a name or a set of terms."""
    rival_terms: list[str] | None = None
    """The terms that the other choice of lambda keeps, which is a common mistake."""
    model: Model | None = None

    @property
    def digits(self) -> int | None:
        """The fewest significant digits that pass in every cell."""
        return max((target.digits or 0 for row in self.cells.values() for target in row.values()), default=0) or None
