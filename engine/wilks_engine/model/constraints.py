"""Ranges that a model's arguments must keep to in every row, and the log barrier that holds them there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Values

_NEAR = 1e-4
"""A gap below this share of the widest one may be closing."""


class Constraint(NamedTuple):
    """The range of one output of the predictor: a probability's, say, or a bounded submodel's."""

    output: int
    lower: float
    upper: float
    closed: bool
    """Whether an optimum can lie on it."""

    def gaps(self, outputs: Sequence[Values]) -> Iterator[tuple[float, Values]]:
        """For each finite end, the direction away from it and each row's distance from it."""
        values = outputs[self.output]
        if self.lower > -np.inf:
            yield 1.0, values - self.lower if self.lower else values
        if self.upper < np.inf:
            yield -1.0, self.upper - values


def holds(constraints: Sequence[Constraint], outputs: Sequence[Values]) -> Values:
    """Whether each member keeps to every constraint in every row."""
    valid: Values = True
    for constraint in constraints:
        for _, gap in constraint.gaps(outputs):
            valid = valid & np.all(np.atleast_2d(gap) >= 0, axis=-1)
    return valid


def nearly_active(constraints: Sequence[Constraint], outputs: Sequence[Values]) -> Values:
    """Whether each member has a row very near an end that an optimum can lie on."""
    near: Values = False
    for constraint in constraints:
        for _, gap in constraint.gaps(outputs) if constraint.closed else ():
            near = near | (gap.min(axis=-1) < _NEAR * np.maximum(gap.max(axis=-1), 1.0))
    return near


def log_barrier(
    constraints: Sequence[Constraint], outputs: Sequence[Values], weight: float
) -> dict[int, tuple[Values, Values, Values]]:
    """For each output, weight × log(1 + 1 / gap) and its two derivatives. Unlike −log(gap), it fades with distance.

    A row that sits exactly on an end whatever the coefficients, such as a mean of 0 at a dose of 0, is left out.
    """
    terms: dict[int, tuple[Values, Values, Values]] = {}
    for constraint in constraints if weight else ():
        for away, gap in constraint.gaps(outputs) if constraint.closed else ():
            near = np.where(gap > 0, 1 / gap, 0.0)
            far = near / (1 + near)
            value, first, second = terms.get(constraint.output, (0.0, 0.0, 0.0))
            terms[constraint.output] = (
                value + weight * np.log1p(near),
                first - away * weight * near * far,
                second + weight * near * far * (near + far),
            )
    return terms
