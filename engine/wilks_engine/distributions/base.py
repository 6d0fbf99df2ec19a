"""What a distribution provides, and the observations that it scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Rows, Values


@dataclass(frozen=True)
class Domain:
    """The range of an argument, with the link that maps it onto the whole line."""

    lower: float
    upper: float
    closed: bool
    """Whether the ends are valid values."""
    link: Callable[[Values], Values]
    inverse: Callable[[Values], Values]
    link_slope: Callable[[Values], Values]


REAL = Domain(-np.inf, np.inf, False, np.positive, np.positive, np.ones_like)
POSITIVE = Domain(0.0, np.inf, False, np.log, np.exp, np.reciprocal)
NON_NEGATIVE = Domain(0.0, np.inf, True, np.log, np.exp, np.reciprocal)
PROBABILITY = Domain(0.0, 1.0, True, special.logit, special.expit, lambda p: 1 / (p * (1 - p)))
FRACTION = Domain(0.0, 1.0, False, special.logit, special.expit, PROBABILITY.link_slope)


@dataclass(frozen=True)
class Observed:
    """The response. `y` and `censoring` have a leading axis when each member of a batch has its own."""

    y: Array
    trials: Array | None = None
    censoring: Array | None = None
    """1 where the true value is at least `y`, −1 where it is at most `y`, otherwise 0."""

    def take(self, rows: Rows) -> "Observed":
        """The response in these rows."""
        others = (None if part is None else part[..., rows] for part in (self.trials, self.censoring))
        return Observed(self.y[..., rows], *others)

    def select(self, members: Array) -> "Observed":
        """The response of these members of a batch."""
        if self.y.ndim == 1:
            return self
        censoring = self.censoring if self.censoring is None or self.censoring.ndim == 1 else self.censoring[members]
        return Observed(self.y[..., members, :], self.trials, censoring)


class Terms(NamedTuple):
    """A log density, less its constant, with its derivatives with respect to the arguments."""

    value: Values
    score: Sequence[Values] = ()
    hessian: Sequence[Sequence[Values]] = ()
    """The lower triangle: `hessian[i][j]` for j ≤ i."""


class StanGlm(NamedTuple):
    """Stan's function for a GLM of a distribution, whose gradient costs a fraction of one that is built up by rows."""

    inverse_link: str
    """The operation, or "" for the identity."""
    statement: str
    """It sees what `stan_density` does of the response; the design `x`, `beta` and `shift`, an offset; and `second`."""
    constant: str
    """What the statement leaves out of the log density."""


class Density(ABC):
    """Anything that scores each row from its arguments, which is all that the solver needs."""

    arguments: dict[str, Domain]
    """The location comes first. Where it is the probability of a trial, its complement follows the arguments."""
    traceable: ClassVar[bool] = True
    """Whether `terms` and `information` are elementwise NumPy, which `compiled/tracing.py` can record."""

    @abstractmethod
    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        """Each row's log density less `constant`; with `derivatives`, also its score and Hessian in the arguments."""

    @abstractmethod
    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """A positive weight for each argument: its expected information, or something near it."""

    def constant(self, observed: Observed) -> Values:
        """The part of the log density that holds no argument."""
        return 0.0


class Distribution(Density):
    """The distribution of one observation. A subclass holds all that is particular to it, for Stan too.

    A row of `NOTATIONS` in notation.py makes it available.
    """

    name: str
    support: str
    """The values that the response may take, as they read after "must hold"."""
    discrete: ClassVar[bool] = False
    has_trials: bool = False
    multimodal: ClassVar[bool] = False
    """Whether even a linear model may have several optima."""
    fixed_variance: ClassVar[bool] = False
    """Whether the mean fixes the variance, so that the data can be overdispersed."""
    precision_power: ClassVar[float | None] = None
    """A row of precision w has its second argument multiplied by w to this power. None if it can have no precision."""
    limit: ClassVar["type[Distribution] | None"] = None
    """What it tends to as its last argument grows without bound, as the negative binomial tends to the Poisson."""
    stan_density: ClassVar[str]
    """The body of a Stan function that returns the log density summed over rows, with all its constants.

    It sees a vector for each of `arguments`, by name; the vectors `y` and `n` (trials); the same as integer arrays
    `counts` and `trials`, which are empty if any is beyond Stan's 2³¹; and `second_varies`, which is 0 if the second
    argument is the same in every row.
    """
    stan_tail: ClassVar[str]
    """The body of a Stan function that returns `tail` for one row, from the reals `y`, `n` and each of `arguments`.

    It is the upper tail if `above`. A count is never below 0, nor as high as its number of trials.
    """

    stan_glm: ClassVar[StanGlm | None] = None

    @abstractmethod
    def supports(self, observed: Observed) -> Array:
        """Which rows hold a possible value."""

    @abstractmethod
    def rough_location(self, observed: Observed) -> Array:
        """For each row, a valid value of the first argument that its response alone suggests."""

    def rough_others(self, observed: Observed) -> list[float]:
        """Values of the other arguments that would suit the data if the location were constant."""
        return []

    @abstractmethod
    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        """log P(Y > y) if `upper`, otherwise log P(Y ≤ y)."""

    @abstractmethod
    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        """E[Y] for each row. `trials` is None unless the distribution has them."""

    @abstractmethod
    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        """Var[Y] for each row."""

    @abstractmethod
    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        """One response for each element of the arguments, which all have the same shape."""

    def log_density(self, observed: Observed, args: Sequence[Values]) -> Values:
        """With all its constants, as R's `d…(log = TRUE)`."""
        # Imported here so that reading a formula does not load numba.
        from wilks_engine.compiled.elementwise import interpreted

        trials = 0.0 if observed.trials is None else observed.trials
        return interpreted(self._value, observed.y, trials, *args)[0] + self.constant(observed)

    def _value(self, y: Values, trials: Values, *args: Values) -> list[Values]:
        return [self.terms(Observed(y, trials), args, False).value]

    def modelled(self, y: Array) -> Array:
        """The variable that `as_special_case` speaks of: the response, or its log for the lognormal."""
        return y

    def as_special_case(self, other: "Distribution", args: Sequence[Array]) -> list[Array | None] | None:
        """The arguments at which this equals `other` with `args`, or None if there are none.

        An argument that must go to its limit is given as None.
        """
        if type(other) is type(self):
            return [*args]
        return [*args, None] if self.limit and isinstance(other, self.limit) else None
