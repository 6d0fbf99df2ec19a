"""A distribution whose log density is the user's own expression. All else about it is found numerically."""

from collections.abc import Hashable, Sequence
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions import numerical
from wilks_engine.distributions.base import FRACTION, NON_NEGATIVE, POSITIVE, REAL, Distribution, Domain
from wilks_engine.distributions.counts import Count
from wilks_engine.distributions.observed import Observed
from wilks_engine.formula.tree import Tree
from wilks_engine.numerics.jets import Terms, terms_of, variables
from wilks_engine.numerics.saddle_point import SMALL
from wilks_schemas.problems import Refusal

if TYPE_CHECKING:
    from wilks_engine.formula.differentiated import Differentiated

VARIABLE = "`y"
"""The response's name in a kernel. Its arguments are "`0", "`1" and so on."""
SUPPORTS: dict[str, tuple[Domain, str]] = {
    "real": (REAL, "finite numbers"),
    "positive": (POSITIVE, "positive numbers"),
    "unit": (FRACTION, "numbers strictly between 0 and 1"),
    "counts": (NON_NEGATIVE, Count.support),
}
_NEAR_ONE = 1e-4
"""A total may miss 1 by this much, as it does where a constant is typed to five digits."""
_ROWS_CHECKED = 4


class Kernel(NamedTuple):
    """A log density in terms of its largest parts that do not hold the response, which are its arguments."""

    tree: Tree
    units: tuple[float | None, ...]
    """For each argument, the power of the response's unit that it is measured in, if that shows."""
    locations: int
    """How many of the first arguments are subtracted from the response."""


class Custom(Distribution):
    """exp(kernel), divided by its sum or integral if `normalise`."""

    redundant = True
    tails_traceable = False

    def __init__(self, kernel: Kernel, kind: str, normalise: bool) -> None:
        self.kernel, self.kind, self.normalise, self.name = kernel, kind, normalise, "custom"
        self.arguments = {f"part {at + 1}": REAL for at in range(len(kernel.units))}
        self._range, self.support = SUPPORTS[kind]
        self.lowest, self.highest, self.discrete = self._range.lower, self._range.upper, kind == "counts"
        self.has_location, self.traceable, self.multimodal = kernel.locations > 0, not normalise, True
        self._landmarks: list[float] = []

    def parts(self) -> tuple[Hashable, ...]:
        return self.kernel, self.kind, self.normalise

    def near(self, y: Array) -> Self:
        """The same, knowing where the data lie. With a normalised linear kernel it is an exponential family."""
        found = copy(self)
        found._landmarks = np.unique(np.quantile(y[:: len(y) // 1000 + 1], np.linspace(0, 1, 9))).tolist()
        found.concave = self.normalise and _differentiated(self.kernel).is_linear
        found.multimodal = not found.concave
        return found

    @property
    def unnormalised(self) -> Self:
        """With exp(kernel) as it stands."""
        found = copy(self)
        found.normalise, found.traceable, found.concave = False, True, False
        return found

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        own = list(args[: len(self.arguments)])
        if not self.normalise:
            return _differentiated(self.kernel).terms(observed.y, own, derivatives)
        own = variables(own) if derivatives else own
        found = self.unnormalised.log_term(observed, own) - self.log_integral(-np.inf, np.inf, own)
        return terms_of(found, len(own) * derivatives)

    def log_integral(self, lower: Values, upper: Values, args: Sequence[Values]) -> Values:
        """Of exp(kernel), over lower < Y ≤ upper."""
        return numerical.log_integral(self.unnormalised, lower, upper, None, args[: len(self.arguments)])

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """The mean of two estimates from the row itself, each of which can be 0 where the other is not."""
        terms = self.unnormalised.terms(observed, args, True)
        return [0.5 * (score * score + np.abs(terms.hessian[j][j])) + SMALL for j, score in enumerate(terms.score)]

    def supports(self, observed: Observed) -> Array:
        y = observed.y
        return np.asarray((y >= 0) & (y == np.rint(y)) if self.discrete else (y > self.lowest) & (y < self.highest))

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(observed.y)

    def scattered(self, observed: Observed, count: int, rng: np.random.Generator) -> list[Array]:
        """A location is one of the values, and anything else with a unit is of their size."""
        y, plain = observed.y, np.arange(count) == 0
        size = (y.std() if self.has_location else np.abs(y).mean()) or 1.0
        sizes = size * np.exp(0.5 * rng.standard_normal((len(self.arguments), count)) * ~plain)
        found = [
            own ** (np.nan if unit is None else unit) * (np.nan if unit is None else 1)
            for own, unit in zip(sizes, self.kernel.units, strict=True)
        ]
        centres = [np.where(plain, y.mean(), rng.choice(y, count)) for _ in range(self.kernel.locations)]
        return [*centres, *found[len(centres) :]]

    @property
    def mean_range(self) -> Domain:
        return self._range

    def peaks(self, args: Sequence[Values], trials: Values) -> list[Values]:
        return [*args[: self.kernel.locations], *self._landmarks]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        part = self.log_integral(observed.y if upper else -np.inf, np.inf if upper else observed.y, args)
        return part - self.log_integral(-np.inf, np.inf, args) if self.normalise else part

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return numerical.moment(self.unnormalised, -np.inf, np.inf, None, args[: len(self.arguments)], central=False)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        found = numerical.moment(self.unnormalised, -np.inf, np.inf, None, args[: len(self.arguments)], central=True)
        return np.where(np.isnan(found), np.inf, found)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return numerical.draws(self.unnormalised, -np.inf, np.inf, None, args[: len(self.arguments)], rng)

    def check(self, observed: Observed, args: Sequence[Array]) -> None:
        """In the rows where the arguments are most extreme."""
        own = [values[0] for values in args[: len(self.arguments)]]
        rows = list(dict.fromkeys(int(end(values)) for values in own for end in (np.argmin, np.argmax)))[
            : 2 * _ROWS_CHECKED
        ]
        integrand = numerical.Integrand(self.unnormalised, np.zeros(len(rows)), [values[rows] for values in own])
        rule = integrand.rule(*np.full((2, len(rows)), [[-np.inf], [np.inf]]))
        totals, cut_short = np.exp(rule.log_totals), integrand.is_cut_short(rule)
        verb = "sum" if self.discrete else "integrate"
        if self.normalise and np.any(cut_short & (self.kind != "unit")):
            detail = f"This density does not {verb} to any finite number, so it cannot be normalised."
            raise Refusal(
                "not_normalised", detail, "Check its signs and its `support`, or bound its parameters.", field="formula"
            )
        # Mass that lies nearer to an end than floating point can say is missed.
        wrong = ~(np.abs(totals - 1) <= _NEAR_ONE) & ~(cut_short & (totals < 1))
        if not self.normalise and wrong.any():
            total = "infinity" if (cut_short & wrong).any() else f"{totals[wrong][0]:.5g}"
            raise Refusal(
                "not_normalised",
                f"At the estimates this density {verb}s to {total} over {self.support}, and not to 1. Its likelihood "
                "could not be compared with any other.",
                "Restore the constant that was dropped, check `support`, or write `normalise = TRUE`. If it is a "
                "density only for some values of the parameters, bound them, as in `0 < p < 1`.",
                field="formula",
            )


@lru_cache(maxsize=64)
def _differentiated(kernel: Kernel) -> "Differentiated":
    # Imported here, since the gateway reads formulas and differentiates none.
    from wilks_engine.formula.differentiated import Differentiated

    return Differentiated(kernel.tree, [VARIABLE, *(f"`{at}" for at in range(len(kernel.units)))])
