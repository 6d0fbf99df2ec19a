"""Occupancy and N-mixture models: each site has an unseen state, and each visit detects what is there with chance p.

A site's log-likelihood is Σ r(y, p) + F(state's argument, Σ log(1 − p)), with both sums over its visits.
"""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import NON_NEGATIVE, POSITIVE, PROBABILITY, Composed, Density, Distribution, Domain
from wilks_engine.distributions.counts import Poisson
from wilks_engine.distributions.observed import Observed, Sites
from wilks_engine.numerics.jets import Terms, chained, log_mix, terms_of, value_of, variables
from wilks_engine.numerics.saddle_point import SMALL
from wilks_engine.tolerances import EPSILON
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

_LEAST_MISSED = 1e-10
"""p is scaled down by this share. The derivatives of log(1 − p) cancel in F, and must be finite at p = 1 to do so."""


class RepeatedVisits(Composed, Distribution):
    """As a `Distribution` it is that of one visit, whose mean is the product of the arguments."""

    discrete = multimodal = True
    has_location = False
    lowest = 0.0
    stan_site: ClassVar[str]
    """The body of a Stan function of the real `state` and the vectors `y`, `p` and `logs`, for one site."""

    @abstractmethod
    def of_visits(self, y: Values, p: Values, log_missed: Values) -> Values:
        """r."""

    @abstractmethod
    def of_sites(self, observed: Observed, state: Values, log_missed: Values) -> Values:
        """F."""

    @abstractmethod
    def states(self, state: Array, rng: np.random.Generator) -> Array:
        """How many there are to be detected."""

    def site_constant(self, observed: Observed) -> Values:
        """Each row's part of what r leaves out."""
        return 0.0

    def draw_at(self, sites: Sites, args: Sequence[Array], rng: np.random.Generator) -> Array:
        """With one state for each site."""
        there = self.states(sites.first(args[0]), rng)[..., sites.of_row]
        return np.asarray(rng.binomial(there.astype(np.int64), args[1]), float)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        return np.asarray(rng.binomial(self.states(args[0], rng).astype(np.int64), args[1]), float)

    def supports(self, observed: Observed) -> Array:
        return np.asarray(Poisson().supports(observed) & (observed.y <= self.highest))

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] * args[1]

    def rough_location(self, observed: Observed) -> Array:
        return np.full(observed.y.shape, min(2 * observed.y.mean() + 0.1, 0.7 * self.highest))

    def rough_others(self, observed: Observed) -> list[float]:
        return [0.45]


class Occupancy(RepeatedVisits):
    """A site is occupied with probability `psi` (MacKenzie and others, 2002). As unmarked's `occu`."""

    name = "occupancy"
    arguments = {"psi": PROBABILITY, "p": PROBABILITY}
    support = "0 or 1"
    highest = 1.0
    stan_site = """
        real seen = 0;
        for (i in 1 : rows(y)) seen += y[i] > 0 ? log(p[i]) : log1m(p[i]);
        return max(y) > 0 ? log(state) + seen : log1p(state * expm1(seen));
    """

    def of_visits(self, y: Values, p: Values, log_missed: Values) -> Values:
        return np.where(y > 0, np.log(p) - log_missed, 0.0)

    def of_sites(self, observed: Observed, state: Values, log_missed: Values) -> Values:
        return np.where(
            sites_of(observed).add(observed.y) > 0, np.log(state) + log_missed, log_mix(state, log_missed, 0.0)
        )

    def states(self, state: Array, rng: np.random.Generator) -> Array:
        return np.asarray(rng.random(state.shape) < state)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return np.where(observed.y > 0, np.log(args[0] * args[1]), np.log1p(-args[0] * args[1]))

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """Of one of a site's visits, as if its state were seen."""
        psi, p = args[:2]
        visits = 1 if observed.sites is None else observed.sites.visits[observed.sites.of_row]
        return [1 / (visits * np.maximum(psi * (1 - psi), EPSILON)), psi / np.maximum(p * (1 - p), EPSILON)]

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return self.log_term(Observed(float(upper)), args) + 0 * observed.y

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] * args[1] * (1 - args[0] * args[1])


class Polynomials(NamedTuple):
    """The arrays of `compiled/falling_factorials.py`, for every site of every member."""

    logs: Array
    places: Array
    tops: Array


class NMixture(RepeatedVisits):
    """A site holds a Poisson number N, and each count is binomial (Royle, 2004). As unmarked's `pcount`, with K = ∞."""

    name = "N-mixture"
    arguments = {"lambda": POSITIVE, "p": PROBABILITY}
    support = Poisson.support
    stan_site = """
        real missed = sum(log1m(p));
        vector[rows(logs)] powers = sum(y) - linspaced_vector(rows(logs), 0, rows(logs) - 1);
        return dot_product(y, logit(p)) - sum(lgamma(y + 1)) + state * expm1(missed)
               + log_sum_exp(logs + powers * (log(state) + missed));
    """

    def of_visits(self, y: Values, p: Values, log_missed: Values) -> Values:
        return np.where(y > 0, y * (np.log(p) - log_missed), 0.0)

    def site_constant(self, observed: Observed) -> Values:
        return -special.gammaln(observed.y + 1)

    def of_sites(self, observed: Observed, state: Values, log_missed: Values) -> Values:
        # Imported here so that reading a formula does not load numba.
        from wilks_engine.compiled.falling_factorials import log_polynomials

        t, known = np.log(state) + log_missed, self.polynomials(observed)
        own = np.arange(len(known.tops)).reshape(*observed.y.shape[:-1], -1)
        sites, cells = (np.array(part, order="C") for part in np.broadcast_arrays(own, value_of(t)))
        found = np.empty((3, cells.size))
        log_polynomials(*known, sites.ravel(), cells.ravel(), found)
        value, slope, curvature = found.reshape(3, *cells.shape)
        return state * np.expm1(log_missed) + chained(Terms(value, [slope], [[curvature]]), [t])

    def polynomials(self, observed: Observed) -> Polynomials:
        """They depend on the counts alone, and so are worked out once."""
        from wilks_engine.compiled.falling_factorials import log_coefficients

        if self.name not in observed.memo:
            sites = sites_of(observed)
            counts = np.array(observed.y[..., sites.order], float, order="C").ravel()
            starts = (np.arange(0, len(counts), len(sites.order))[:, None] + sites.starts).ravel()
            tops = np.add.reduceat(counts, starts)
            if tops.max() > limits.SITE_COUNTS:
                detail = f"The counts of one site sum to {tops.max():,.0f}; the limit is {limits.SITE_COUNTS:,}."
                raise Refusal("limit_exceeded", detail, "Model such large counts with `dpois` and a random site.")
            places = np.r_[0, np.cumsum(tops - np.maximum.reduceat(counts, starts) + 1)].astype(np.intp)
            log_coefficients(counts, np.r_[starts, len(counts)], places, logs := np.empty(places[-1]))
            observed.memo[self.name] = Polynomials(logs, places, tops)
        return Polynomials(*observed.memo[self.name])

    def states(self, state: Array, rng: np.random.Generator) -> Array:
        return Poisson().draw([state], None, rng)

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return Poisson().log_term(observed, [args[0] * args[1]])

    def constant(self, observed: Observed) -> Values:
        return Poisson().constant(observed)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """As if the visits were independent."""
        abundance, p = args[:2]
        return [p / abundance + SMALL, abundance / np.maximum(p * (1 - p), SMALL)]

    @property
    def mean_range(self) -> Domain:
        return NON_NEGATIVE

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return Poisson().tail(observed, [args[0] * args[1]], upper)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        return args[0] * args[1]


class Coupling(NamedTuple):
    """What joins a site's visits in the Hessian: Σₖₗ Fₖₗ gₖ gₗᵀ, where gₖ sums slopeₖ × ∇ argumentₖ over them."""

    slopes: list[Values]
    """By row."""
    curvature: Sequence[Sequence[Values]]
    """By site: the lower triangle of F's Hessian."""


class BySite(Density):
    """The likelihood of whole sites, shared out among their rows. The Hessian in `terms` lacks the `Coupling`."""

    traceable = False

    def __init__(self, distribution: RepeatedVisits) -> None:
        self.distribution, self.arguments = distribution, distribution.arguments

    def parts(self) -> tuple[Hashable, ...]:
        return (self.distribution,)

    def constant(self, observed: Observed) -> Values:
        return self.distribution.site_constant(observed)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return self.distribution.information(observed, args)

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        return self.with_coupling(observed, args, derivatives)[0]

    def with_coupling(
        self, observed: Observed, args: Sequence[Values], derivatives: bool = True
    ) -> tuple[Terms, Coupling]:
        """Both parts of the derivatives."""
        sites, lifted = sites_of(observed), variables if derivatives else list
        p = lifted([args[1]])[0] * (1 - _LEAST_MISSED)
        missed, share = np.log1p(-p), 1 / sites.visits[sites.of_row]
        of_visit = terms_of(self.distribution.of_visits(observed.y, p, missed), 1)
        totals = lifted([sites.first(args[0]), sites.add(value_of(missed))])
        of_site, missed = terms_of(self.distribution.of_sites(observed, *totals), 2), terms_of(missed, 1)
        value = of_visit.value + of_site.value[..., sites.of_row] * share
        if not derivatives:
            return Terms(value), Coupling([], [])
        by_state, by_missed = (slope[..., sites.of_row] for slope in of_site.score)
        score = [by_state * share, of_visit.score[0] + by_missed * missed.score[0]]
        hessian = [[0.0], [0.0, of_visit.hessian[0][0] + by_missed * missed.hessian[0][0]]]
        return Terms(value, score, hessian), Coupling([share, missed.score[0]], of_site.hessian)


def sites_of(observed: Observed) -> Sites:
    """Those of a response that has them."""
    assert observed.sites is not None
    return observed.sites
