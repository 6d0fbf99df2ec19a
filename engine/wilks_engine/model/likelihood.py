"""What every analysis may ask of a model that is bound to data. `tests/engine/model/test_conformance.py` checks it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self, cast

import numpy as np

from wilks_engine.arrays import Array, Rows, Values
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.model.program import GlmForm, Program
from wilks_engine.model.structure import Structure
from wilks_engine.optimise.objective import Objective
from wilks_engine.tolerances import EPSILON
from wilks_schemas.problems import Refusal

LARGEST_ARGUMENT = 1e100
"""A vague prior reaches values that no generator of random numbers takes, and they are drawn from as if this."""


@dataclass(frozen=True)
class Units:
    """The independent parts of the data: rows, sites, or clusters of rows that share random effects."""

    count: int
    frequencies: Array | None = None
    """How often each row was seen, if not once. It has a leading axis when each member of a batch has its own."""
    of_row: Array | None = None
    """Each row's unit; None if each row is one."""


class Moments(NamedTuple):
    """Of the response, each (members, rows)."""

    mean: Array
    variance: Array


def within_domains(distribution: Distribution, args: list[Array]) -> list[Array]:
    """The arguments, each brought just inside its range, so that they can be drawn from."""
    found = list(args)
    for j, domain in enumerate(distribution.arguments.values()):
        lower = max(domain.lower * (1 + EPSILON) + 1 / LARGEST_ARGUMENT, -LARGEST_ARGUMENT)
        found[j] = np.clip(np.nan_to_num(args[j]), lower, min(domain.upper * (1 - EPSILON / 2), LARGEST_ARGUMENT))
    return found


class Likelihood(Objective, Protocol):
    """An objective whose value is the negative log-likelihood less a constant, summed over independent units."""

    @property
    def units(self) -> Units:
        """The terms of that sum."""

    @property
    def observed(self) -> Observed:
        """The response."""

    @property
    def distribution(self) -> Distribution:
        """That of one observation, given its arguments."""

    @property
    def structure(self) -> Structure:
        """What is known of the coefficients from the form of the model."""

    def loglik_of(self, value: Array) -> Array:
        """The log-likelihood, with all its constants, that goes with a `value`."""

    def pointwise(self, theta: Array) -> Array:
        """Each unit's log-likelihood: (members, units), with −∞ for one that is impossible.

        A unit that is a row is counted once, however often it was seen.
        """

    def arguments(self, theta: Array) -> list[Array]:
        """Each argument of the distribution as (members, rows), with any random effects at their modes."""

    def moments(self, theta: Array) -> Moments:
        """The mean and variance of each row's response, at those arguments."""

    def simulate(self, theta: Array, rng: np.random.Generator) -> Observed:
        """A new response for each member, with new random effects, and censored as the study would have."""

    def in_range(self, theta: Array) -> Array:
        """Whether each member keeps every mean, probability and bounded submodel within its range."""

    def take(self, rows: Rows) -> Self:
        """The likelihood of these rows, which may repeat."""

    def with_frequencies(self, frequencies: Array | None) -> Self:
        """With each row counted this often."""

    def with_response(self, observed: Observed) -> Self:
        """Of another response in the same rows, or of one for each member."""

    def starts(self, count: int, rng: np.random.Generator, *, own: bool = False) -> Array:
        """Starting values: a plain guess, and then random ones. With `own`, they keep those that the user gave."""

    def starts_from(self, theta: Array, rng: np.random.Generator) -> Array:
        """Starts in basins that no descent from `theta` reaches, and that random starts seldom fall in."""

    def guess_linear(self, theta: Array, free: Array) -> Array:
        """`theta`, with its `free` linear coefficients fitted by least squares. It is `project` if that is exact."""

    def in_order(self, theta: Array, like: Array | None = None) -> Array:
        """The same members, with a mixture's like components in the order of their means, or `like` those of a fit."""

    def least_squares(self) -> Objective:
        """A stand-in to search on: it is defined wherever the curve is, and its `project` is `guess_linear`."""

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        """About `size` of the rows, with the extremes of every predictor, on which to screen starts."""

    def generic_null_space(self, points: Array, free: Array) -> tuple[Array, int]:
        """The coefficients that no data could tell apart at any of `points`, and how many directions that costs."""

    def has_pole(self, theta: Array) -> Array:
        """Whether each member's curve passes through infinity between two rows."""


def by_row(likelihood: Likelihood, theta: Array) -> Array:
    """`pointwise`, with the log-likelihood of a unit shared equally among its rows: (members, rows)."""
    found, units = likelihood.pointwise(theta), likelihood.units.of_row
    return found if units is None else np.asarray(found / np.bincount(units))[:, units]


class Arguments(Protocol):
    """A map from the coefficients to the distribution's arguments in each of some rows."""

    @property
    def rows(self) -> int:
        """How many."""

    def arguments(self, theta: Array) -> list[Array]:
        """Each argument as (members, rows), in the distribution's order."""

    def jacobians(self, theta: Array, basis: Array | None = None) -> tuple[list[Values], dict[int, Array]]:
        """The arguments, and for each that varies its derivatives: (members, coefficients or `basis` columns, rows)."""


class RowWise(Likelihood, Arguments, Protocol):
    """The optional capability of a likelihood in which the coefficients alone fix each row's distribution."""

    def divergence(self, targets: list[list[Array | None]], scale: float = 1.0) -> Objective:
        """`scale` times about the Kullback–Leibler divergence from these arguments, with a member for each list.

        A target of None leaves its argument free.
        """


def row_wise(likelihood: Likelihood, purpose: str) -> RowWise:
    """The likelihood with that capability. This is the one place that refuses a method for the lack of it."""
    if not hasattr(likelihood, "divergence"):
        detail = f"{purpose} needs a model in which each row has a distribution of its own."
        raise Refusal("invalid_model", detail, "Use a model with no random effects.")
    return cast(RowWise, likelihood)


class Programmable(Likelihood, Protocol):
    """The optional capability of a likelihood that can be written out for an interpreter, such as Stan's."""

    def program(self) -> Program:
        """The steps from the coefficients to each row's arguments."""

    def glm_form(self) -> GlmForm | None:
        """The same as a GLM, if it is a plain one: with no constraint, no censoring and no frequencies."""

    def linear_constraints(self, theta: Array) -> Array:
        """Rows (a, b) such that a·θ + b > 0 throughout the connected region of valid values around one `theta`."""


def programmable(likelihood: Likelihood, purpose: str) -> Programmable:
    """The likelihood with that capability. This is the one place that refuses a method for the lack of it."""
    if not hasattr(likelihood, "program"):
        detail = f"{purpose} needs a model whose likelihood is a formula of each row."
        raise Refusal("invalid_model", detail, "Fit it by maximum likelihood, or write it as a Stan program.")
    return cast(Programmable, likelihood)
