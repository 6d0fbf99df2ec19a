"""A fitted model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import norms
from wilks_engine.model.binding import BoundModel
from wilks_engine.tolerances import IMPROVEMENT, SAME_OPTIMUM
from wilks_schemas.fits import CoefficientStatus, FitStatus
from wilks_schemas.problems import Refusal


class OtherOptimum(NamedTuple):
    """A local maximum that is not the one reported."""

    loglik: float
    theta: Array


@dataclass(frozen=True)
class Fit:
    """The maximum likelihood estimates, or the limit that the likelihood approaches. Arrays are by coefficient."""

    model: BoundModel
    theta: Array
    """Finite throughout: an infinite estimate stands at a value where the likelihood has stopped rising."""
    value: float
    """The least value of the likelihood as an objective."""
    status: FitStatus
    states: tuple[CoefficientStatus, ...]
    k: int
    """The number of parameters that can be identified."""
    covariance_root: Array
    """S, with SSᵀ the inverse of the observed information. It holds for any function that the data determine."""
    limits: Array
    """As `theta`, but ±∞ or the bound where an estimate only tends to that."""
    mirrored: Array | None = None
    """For a limit, a point on the far side of infinity."""
    others: tuple[OtherOptimum, ...] = ()
    """Lesser optima, best first."""
    equal: tuple[OtherOptimum, ...] = ()
    """Another optimum that is as good, and is more than a change of signs or a swap of like terms."""
    laplace: "Fit | None" = None
    """For a fit by quadrature, the one by Laplace's approximation."""
    integration_error: float = 0.0
    """What the quadrature may be off by: its last change if it never settled, and any second modes that it misses."""

    @cached_property
    def loglik(self) -> float:
        """The supremum of the log-likelihood, with all its constants."""
        if self.status == "perfect_fit":
            return np.inf
        return float(self.model.likelihood.loglik_of(np.array(self.value)))

    @property
    def reported_loglik(self) -> float:
        """NaN for a quasi family, whose `loglik` serves only for differences."""
        return np.nan if self.model.distribution.is_quasi else self.loglik

    @property
    def reached_supremum(self) -> bool:
        """Whether `loglik` is the finite supremum, so that criteria and tests may use it."""
        return self.status in ("optimum", "limit")

    @cached_property
    def regular(self) -> Array:
        """Which coefficients have a standard error."""
        return np.array([state == "estimated" for state in self.states], bool)

    @cached_property
    def se(self) -> Array:
        """From the observed information; NaN where there is none."""
        return np.where(self.regular, norms(self.covariance_root), np.nan)

    @cached_property
    def limiting_estimates(self) -> Array:
        """As `limits`, but NaN where many values fit equally well."""
        return np.where([state == "not_identifiable" for state in self.states], np.nan, self.limits)

    @cached_property
    def estimates(self) -> Array:
        """The numbers to report: NaN for an infinite estimate too."""
        return np.where(np.isinf(self.limits), np.nan, self.limiting_estimates)

    def having(self, *states: CoefficientStatus) -> list[str]:
        """The names of the coefficients in any of these states."""
        return [name for name, state in zip(self.model.names, self.states, strict=True) if state in states]


def better_of(fit: Fit, other: Fit) -> Fit:
    """The one with the higher likelihood. Of two that all but tie, one that reached its supremum."""
    margin = IMPROVEMENT * (other.reached_supremum - fit.reached_supremum) - SAME_OPTIMUM
    return other if other.value < fit.value + margin and other.status != "perfect_fit" else fit


def require_maximum(fit: Fit) -> Fit:
    """Refuses a fit that has no estimates to work from."""
    if not fit.reached_supremum:
        cause = "passes exactly through the data" if fit.status == "perfect_fit" else "did not converge"
        detail = f"`{fit.model.name}` {cause}, so there are no estimates to work from."
        raise Refusal("no_estimates", detail, "/v1/fits shows where it stopped.", field=fit.model.field)
    return fit
