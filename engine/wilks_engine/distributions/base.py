"""What a distribution provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.tracing import is_traced
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.jets import Terms, chained, has_jets, log_difference, terms_of, value_of, variables
from wilks_engine.tolerances import TINY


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


LIMIT = Domain(-np.inf, np.inf, True, np.positive, np.positive, np.ones_like)
"""That of a truncation's limit, which is known, and may be infinite."""
MEANINGLESS = np.array(np.nan)
"""In a special case, the value of an argument that then has no effect."""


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
    concave: bool = False
    """Whether the log density is concave in all its arguments together, so that its Hessian is safe to step by."""
    traceable: bool = True
    """Whether `terms` is elementwise NumPy, which `compiled/tracing.py` can record. `information` always is."""

    @abstractmethod
    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        """Each row's log density less `constant`; with `derivatives`, also its score and Hessian in the arguments."""

    @abstractmethod
    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """A positive weight for each argument: its expected information, or something near it."""

    def constant(self, observed: Observed) -> Values:
        """The part of the log density that holds no argument. It is 0 at a response of 0 that has a mass."""
        return 0.0

    def scoring_weights(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """What stands in for the Hessian far from an optimum: the `information`, or none if it is `concave`."""
        return [] if self.concave else self.information(observed, args)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        """The value of `terms`, as a jet if any argument is one."""
        return chained(self.terms(observed, list(map(value_of, args)), has_jets(*args)), args)

    def parts(self) -> tuple[Hashable, ...]:
        """Whatever tells it from others of its class, in the order that its constructor takes them."""
        return ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Density) and type(other) is type(self) and other.parts() == self.parts()

    def __hash__(self) -> int:
        return hash((type(self), self.parts()))


class Composed(Density):
    """A density that is written as a `log_term`, and gets its derivatives by running that on jets."""

    @abstractmethod
    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        """Each row's log density less `constant`."""

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        if not derivatives:
            return Terms(self.log_term(observed, args))
        return terms_of(self.log_term(observed, self.as_variables(args)), len(self.arguments))

    def as_variables(self, args: Sequence[Values]) -> list[Values]:
        """The arguments as jets, but for the known ones and any complement."""
        jets, domains = variables(args), list(self.arguments.values())
        return [jets[j] if j < len(domains) and domains[j] is not LIMIT else arg for j, arg in enumerate(args)]


class Distribution(Density):
    """The distribution of one observation. A subclass holds all that is particular to it, for Stan too.

    A row of `NOTATIONS` in notation.py makes it available.
    """

    name: str
    support: str
    """The values that the response may take, as they read after "must hold"."""
    lowest: float = -np.inf
    highest: float = np.inf
    """The ends of those values, whatever the number of trials."""
    discrete: bool = False
    has_atom: bool = False
    """Whether it is continuous but for a mass at 0."""
    has_trials: bool = False
    has_location: bool = True
    """Whether the first argument is what `rough_location` estimates."""
    location_is_mean: bool = False
    """Whether the first argument is the mean, or the mean of one trial."""
    has_deviance: bool = False
    """Whether, given the other arguments, a row is likeliest with the first at its `modelled` value, per trial."""
    is_quasi: bool = False
    """Whether it states only a mean and a variance."""
    has_like_components: bool = False
    """Whether it is a mixture in which some components can change places."""
    redundant: bool = False
    """Whether different arguments may give one distribution, so that only its scores show what can be identified."""
    tails_traceable: bool = True
    multimodal: bool = False
    """Whether even a linear model may have several optima."""
    fixed_variance: bool = False
    """Whether the mean fixes the variance, so that the data can be overdispersed."""
    precision_power: ClassVar[float | None] = None
    """A row of precision w has its second argument multiplied by w to this power. None if it can have no precision."""
    limit: ClassVar["type[Distribution] | None"] = None
    """What it tends to as its last argument grows without bound, as the negative binomial tends to the Poisson."""
    stan_density: ClassVar[str | None] = None
    """The body of a Stan function that returns the log density summed over rows, with all its constants.

    It sees a vector for each of `arguments`, by name; the vectors `y` and `n` (trials); the same as integer arrays
    `counts` and `trials`, which are empty if any is beyond Stan's 2³¹; and `second_varies`, which is 0 if the second
    argument is the same in every row.
    """
    stan_row: ClassVar[str | None] = None
    """The same for one row, from the reals `y`, `n` and each of `arguments`. Without it, `terms` is traced for Stan."""
    stan_tail: ClassVar[str | None] = None
    """Likewise `tail`, where that cannot be traced. It is the upper tail if `above`."""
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
        """`log_tail` for a y inside the support, below its top. It takes jets, as `mean` does."""

    @abstractmethod
    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        """E[Y] for each row. `trials` is None unless the distribution has them."""

    @abstractmethod
    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        """Var[Y] for each row."""

    @abstractmethod
    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        """One response for each element of the arguments, which all have the same shape."""

    def scattered(self, observed: Observed, count: int, rng: np.random.Generator) -> list[Array] | None:
        """Values of each argument to start from, if the rough ones will not do. NaN leaves one open."""
        return None

    @property
    def mean_range(self) -> Domain:
        """That of the mean, or of the mean of one trial."""
        return next(iter(self.arguments.values()))

    def spread(self, args: Sequence[Values]) -> Values:
        """The width of the narrowest peak of a continuous density, which is 0 where that has collapsed."""
        return np.sqrt(self.variance(args, None))

    def peaks(self, args: Sequence[Values], trials: Values) -> list[Values]:
        """If it may have several, values near each."""
        return []

    def log_density(self, observed: Observed, args: Sequence[Values]) -> Values:
        """With all its constants, as R's `d…(log = TRUE)`. It takes jets."""
        if not self.traceable or is_traced(observed.y, *map(value_of, args)) or has_jets(*args):
            return self.log_term(observed, args) + self.constant(observed)
        # Imported here so that reading a formula does not load numba.
        from wilks_engine.compiled.elementwise import interpreted

        trials = 0.0 if observed.trials is None else observed.trials
        return interpreted(_Value(self), observed.y, trials, *args)[0] + self.constant(observed)

    def is_mass(self, y: Values) -> Values:
        """Whether `log_density` is the log of a probability there."""
        return y == 0 if self.has_atom else self.discrete

    def before(self, y: Values) -> Values:
        """The x for which Y ≤ x is the event Y < y."""
        return np.ceil(y) - 1 if self.discrete else np.where(y == 0, -TINY, y) if self.has_atom else y

    def log_tail(self, y: Values, trials: Values, args: Sequence[Values], upper: bool) -> Values:
        """log P(Y > y) if `upper`, otherwise log P(Y ≤ y), for any y. It takes jets, and does not underflow."""
        y = np.floor(y) if self.discrete else y
        begun = y >= self.lowest if self.discrete or self.has_atom else y > self.lowest
        inside = begun & (y > -np.inf) & (y < (trials if self.has_trials else self.highest))
        # NaN is quick to compute with.
        found = self.tail(Observed(np.where(inside, y, np.nan), trials), args, upper)
        return np.where(inside, found, np.where(begun & (y > -np.inf), *((-np.inf, 0.0) if upper else (0.0, -np.inf))))

    def log_between(self, lower: Values, upper: Values, trials: Values, args: Sequence[Values]) -> Values:
        """log P(lower < Y ≤ upper), from whichever tails keep its digits."""
        below, above = ([self.log_tail(y, trials, args, side) for y in (lower, upper)] for side in (False, True))
        low = below[0] < above[0]
        return log_difference(np.where(low, below[1], above[0]), np.where(low, below[0], above[1]))

    def with_leaves(
        self, change: Callable[["Distribution", Sequence[Values]], "Distribution"], args: Sequence[Values]
    ) -> "Distribution":
        """With each distribution that it is made of changed, given that one's own part of `args`."""
        return change(self, args)

    def in_order(self, args: Sequence[Array], trials: Values, like: Sequence[Array] | None) -> list[Array]:
        """Arguments (members, rows) for the same distribution, with like components in the order of their means.

        Given the arguments of one member to be `like`, each goes in the place of the one there that it most resembles.
        """
        return list(args[: len(self.arguments)])

    def components(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """If it is a mixture, the log of each component's part of the density."""
        return []

    def modelled(self, y: Array) -> Array:
        """The variable that `as_special_case` speaks of: the response, or its log for the lognormal."""
        return y

    def check(self, observed: Observed, args: Sequence[Array]) -> None:
        """Refuses arguments at which it is no distribution."""
        return

    def special_cases(self, other: "Distribution", args: Sequence[Array]) -> list[list[Array | None]]:
        """Each way in which it can equal `other`, as `as_special_case` gives one."""
        found = self.as_special_case(other, args)
        return [] if found is None else [found]

    def as_special_case(self, other: "Distribution", args: Sequence[Array]) -> list[Array | None] | None:
        """The arguments at which this equals `other` with `args`, or None if there are none.

        An argument that must go to its limit is given as None.
        """
        if other == self:
            return [*args]
        return [*args, None] if self.limit and isinstance(other, self.limit) else None


@dataclass(frozen=True)
class _Value:
    """A function that is equal for equal distributions, so that its program is recorded once."""

    distribution: Distribution

    def __call__(self, *operands: Values) -> list[Values]:
        y, trials, *args = operands
        return [self.distribution.terms(Observed(y, trials), args, False).value]
