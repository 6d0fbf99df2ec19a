"""The observations that a distribution scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wilks_engine.arrays import Array, Rows, Values, blocks_of

EXACT, RIGHT, LEFT, INTERVAL = 0, 1, -1, 2
"""The kinds of `Observed.censoring`."""


class Sites:
    """The site of each row, where rows are repeated visits."""

    def __init__(self, labels: Array) -> None:
        _, self.firsts, self.of_row, self.visits = np.unique(labels, True, True, True)
        self.order, self.starts = np.argsort(self.of_row, kind="stable"), np.cumsum(self.visits) - self.visits
        self._sorted = bool(np.all(np.diff(self.of_row) >= 0))

    @property
    def count(self) -> int:
        """How many."""
        return len(self.visits)

    def add(self, by_row: Values) -> Array:
        """The sum for each site, along the last axis."""
        by_row = np.broadcast_to(by_row, (*np.shape(by_row)[:-1], len(self.of_row)))
        return np.asarray(np.add.reduceat(by_row if self._sorted else by_row[..., self.order], self.starts, axis=-1))

    def first(self, by_row: Values) -> Array:
        """Each site's value of something that is the same on all its visits."""
        return np.broadcast_to(by_row, (*np.shape(by_row)[:-1], len(self.of_row)))[..., self.firsts]


@dataclass(frozen=True)
class Observed:
    """The response. All but `trials` and `sites` have a leading axis when each member of a batch has its own."""

    y: Values
    """For a censored row, its limit or a value within its interval."""
    trials: Array | None = None
    lower: Array | None = None
    upper: Array | None = None
    """If any row is censored: lower < Y ≤ upper, or lower = Y = upper for one that is exact."""
    sites: Sites | None = None

    @cached_property
    def censoring(self) -> Array | None:
        """Each row's kind, if any is censored."""
        if self.lower is None or self.upper is None:
            return None
        return np.select(
            [self.lower == self.upper, self.upper == np.inf, self.lower == -np.inf], [EXACT, RIGHT, LEFT], INTERVAL
        )

    @property
    def site_of_row(self) -> Array | None:
        """From 0, if rows are visits to sites."""
        return None if self.sites is None else self.sites.of_row

    @cached_property
    def memo(self) -> dict[str, Any]:
        """For whatever a density works out from the response alone."""
        return {}

    @cached_property
    def beside(self) -> Array | None:
        """For the kernel: the trials, and then any `lower` and `upper`, as (quantities, members, rows)."""
        if self.lower is None:
            return self.trials
        parts: list[Values] = [0.0 if self.trials is None else self.trials, self.lower, self.upper]
        return np.array(np.broadcast_arrays(*np.atleast_2d(*parts)))

    def blocks(self, width: int, least: int = 1) -> list[Rows]:
        """As `blocks_of` the rows, but with no site split."""
        rows = self.y.shape[-1]
        if self.sites is None:
            return [*blocks_of(rows, width, least)]
        firsts = self.sites.starts[
            np.unique(np.searchsorted(self.sites.starts, [b.start for b in blocks_of(rows, width, least)], "right") - 1)
        ]
        return [*np.split(self.sites.order, firsts[1:])]

    def take(self, rows: Rows) -> "Observed":
        """The response in these rows."""
        trials, lower, upper = (None if x is None else x[..., rows] for x in (self.trials, self.lower, self.upper))
        return Observed(self.y[..., rows], trials, lower, upper, self.sites and Sites(self.sites.of_row[rows]))

    def select(self, members: Values) -> "Observed":
        """The response of these members of a batch."""
        if self.y.ndim == 1:
            return self
        lower, upper = (x if x is None or x.ndim == 1 else x[members] for x in (self.lower, self.upper))
        return replace(self, y=self.y[..., members, :], lower=lower, upper=upper)
