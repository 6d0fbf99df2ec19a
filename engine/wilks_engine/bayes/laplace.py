"""The posterior's modes, and the Laplace approximation from which sampling starts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.assignment import Assignment
from wilks_engine.bayes.posterior import Posterior, by_prior
from wilks_engine.bayes.priors import Prior
from wilks_engine.inference.search import screened
from wilks_engine.linear_algebra import qr_factor
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.minimise import minimise, with_barrier
from wilks_engine.optimise.newton import quadratic_model
from wilks_engine.optimise.objective import Expansion
from wilks_engine.optimise.orthant_wise import minimise_with_corners
from wilks_engine.optimise.penalised import Penalised
from wilks_schemas.problems import Refusal

_MODE_GAP = 8.0
"""A mode whose log density is this far below the highest holds no share that matters."""
_MOST_NOISE = 1e-3
"""A log density with more rounding error than this is at a spike, and not at a mode."""
_VANISHED = 1e-8
"""A positive parameter that the optimiser has shrunk by this factor has its mode at 0."""
MOST_MODES = 48
_SCATTERED_CELLS = 4_000_000
"""Starts × units × coefficients, which bounds the time of the search for other modes."""


@dataclass(frozen=True)
class PriorTerm:
    """The negative log prior of the coefficients, as the `Term` that makes a likelihood a posterior."""

    priors: list[Prior]
    faces: tuple[Array, Array] | None = None
    """Those of `Transform.faces`. With them it is a density of the unconstrained values, whose mode is never on one."""
    signs: Array | None = None
    """The side of its corner that each Laplace prior is taken on."""
    counted: Array | None = None
    """For each member, the coefficients that it has."""

    def value(self, theta: Array) -> Array:
        total = self._by_coefficient(theta)[0].sum(axis=1)
        return np.asarray(total if self.faces is None else total - np.log(self._gaps(theta)) @ self.faces[1])

    def derivatives(self, theta: Array, exact: Array) -> Expansion:
        values, slope, second = self._by_coefficient(theta)
        value = values.sum(axis=1)
        curvature = np.where(exact[:, None], second, np.abs(second))[:, :, None] * np.eye(theta.shape[1])
        if self.faces is not None:
            normals, weights, gaps = self.faces[0][:, :-1], self.faces[1], self._gaps(theta)
            scaled = normals / gaps[:, :, None] * (True if self.counted is None else self.counted[:, None])
            value, slope = value - np.log(gaps) @ weights, slope - weights @ scaled
            curvature += (scaled.swapaxes(1, 2) * weights) @ scaled
        return Expansion(value, slope, curvature)

    def select(self, members: Array) -> "PriorTerm":
        return self if self.counted is None else replace(self, counted=self.counted[members])

    def _by_coefficient(self, theta: Array) -> Array:
        terms = np.zeros((3, *theta.shape))
        for prior, places in by_prior(self.priors).items():
            for term, values in zip(terms, prior.log_density(theta[:, places]), strict=True):
                term[:, places] = -values
            if self.signs is not None and prior.family == "double_exponential":
                terms[1][:, places] = self.signs[places] / prior.arguments[1]
        return terms if self.counted is None else np.where(self.counted, terms, 0.0)

    def _gaps(self, theta: Array) -> Array:
        """The distance from each face, or 1 if its coefficient is not counted, so that its log adds nothing."""
        assert self.faces is not None
        normals, offsets = self.faces[0][:, :-1], self.faces[0][:, -1]
        gaps = theta @ normals.T + offsets
        return np.asarray(gaps if self.counted is None else np.where(self.counted @ (normals.T != 0), gaps, 1.0))


@dataclass(frozen=True)
class LaplaceApproximation:
    """The normal at a mode whose covariance, root rootᵀ, is the inverse Hessian: u ≈ centre + root z."""

    centre: Array
    root: Array
    other_modes: tuple["LaplaceApproximation", ...] = ()
    """At other modes that are nearly as high."""

    def distances(self, u: Array) -> Array:
        """The Mahalanobis distance of each point from the centre."""
        return np.asarray(np.linalg.norm((u - self.centre) @ self._inverse.T, axis=-1))

    @property
    def modes(self) -> tuple["LaplaceApproximation", ...]:
        """This one, and then the others."""
        return (self, *self.other_modes)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.pinv(self.root)


def smoothed(posterior: Posterior, multipliers: Array | float = 1.0) -> Penalised:
    """The negative log posterior of the unconstrained values, as a smooth function of the coefficients.

    Estimated scales are held at `multipliers`, and each Laplace prior becomes the normal of the same variance.
    """
    count, priors = len(posterior.location), []
    for prior, centre, factor in zip(
        posterior.priors[:count], posterior.location, multipliers * np.ones(count), strict=True
    ):
        if factor != 1 or centre:
            prior = Prior(prior.family, (*prior.arguments[:-2], centre, factor))
        if prior.family == "double_exponential":
            prior = Prior("normal", (prior.arguments[0], np.sqrt(2) * prior.arguments[1]))
        priors.append(prior)
    faces, weights = posterior.transform.faces()
    own = faces[:, :count].any(axis=1)
    term = PriorTerm(priors, (faces[own][:, [*range(count), -1]], weights[own]) if own.any() else None)
    # The faces keep each correlation from ±1, and the barrier keeps several from making a singular matrix.
    bounded = _bounded(posterior)
    return Penalised(with_barrier(bounded, 1.0) if posterior.transform.correlations else bounded, term)


def starts_for(posterior: Posterior, assignment: Assignment) -> Array:
    """Starts for the search for modes: the likelihood's optima, the priors' medians, and dispersed ones."""
    count = len(posterior.location)
    low, middle, high = (
        posterior.theta(x[None])[0]
        for x in posterior.prior_quantiles(np.outer([0.001, 0.5, 0.999], np.ones(len(posterior.priors))))
    )
    starts = np.array([assignment.typical, *(theta for _, theta in (assignment.mle.others if assignment.mle else ()))])
    inside = np.where(starts <= posterior.lower[:count], low, np.where(starts >= posterior.upper[:count], high, starts))
    return np.vstack([inside, middle, *_dispersed_starts(posterior, assignment, inside[0])])


def _dispersed_starts(posterior: Posterior, assignment: Assignment, typical: Array) -> list[Array]:
    """Where the user's priors may hold another mode: at the other sign, and at the best of many draws from them.

    A default prior is not searched, so that `s` in `s^2` keeps its sign.
    """
    count, own = len(typical), np.array([key is not None for key in assignment.keys])
    if posterior.likelihood.structure.generalised_linear or posterior.is_hierarchical or not own.any():
        return []
    rng, objective = np.random.default_rng(0), smoothed(posterior)

    def values(theta: Array) -> Array:
        inside = np.all((theta > posterior.lower) & (theta < posterior.upper), axis=1)
        return np.where(inside, objective.value(theta), np.inf)

    tries = int(np.clip(_SCATTERED_CELLS // (posterior.likelihood.rows * count), 64, 8192))
    chances = (rng.permuted(np.tile(np.arange(tries), (count, 1)), axis=1).T + 0.5) / tries
    changed = own & (rng.random(chances.shape) < rng.random((tries, 1)) + 1 / count)
    drawn = np.where(changed, posterior.prior_quantiles(chances), typical)
    drawn, heights = screened(posterior.likelihood, drawn, values)
    # The very best tend to share a mode, so as many again are taken at random.
    order, kept = np.unique(heights, return_index=True)[1], int(np.clip(tries // 16, 8, 96))
    mirrored = [typical * (1 - 2 * np.eye(count)[own]), np.where(own, -typical, typical)]
    found = np.vstack([drawn[order[:kept]], drawn[rng.permutation(order[kept:])[:kept]], *mirrored])
    return list(found[values(found) < np.inf])


def laplace_approximation(posterior: Posterior, starts: Array) -> LaplaceApproximation:
    """At the highest mode that is reached from `starts`, with those at other modes that are nearly as high.

    Modes within one standard deviation of each other count as one. Estimated scales stay at their prior medians.
    """
    count, size = len(posterior.location), len(posterior.priors)
    x = posterior.prior_quantiles(np.full((1, size), 0.5)) if posterior.is_hierarchical else np.zeros((1, size))
    multipliers = posterior.multipliers(x)[0]
    objective = smoothed(posterior, multipliers)
    found = minimise(objective, starts)
    if not np.isfinite(found.value).any():
        detail = "No values were found that both the priors and the data allow."
        raise Refusal("no_valid_start", detail, "Widen the priors or the bounds.", field="priors")
    if not (found.converged & (found.noise < _MOST_NOISE)).any():
        # With no more rows than coefficients the density has a spike where the SD is 0, and no mode to start from.
        found.theta, found.value, found.converged[:] = starts, objective.value(starts), False

    points = np.tile(x, (len(starts), 1))
    points[:, :count] = (found.theta - posterior.location) / multipliers
    centres = posterior.transform.unconstrained(points)

    def around(at: int) -> LaplaceApproximation:
        u, one = centres[at], np.array([at])
        local = quadratic_model(
            objective,
            found.theta[one],
            np.ones((1, count), bool),
            exact=found.converged[at] and not found.on_constraint[at],
        )
        root = np.eye(size)
        spread = (posterior.transform.jacobian(points[at])[:count, :count] / multipliers) @ local.covariance_root()[0]
        root[:count, :count] = qr_factor([spread.T]).T
        # How the coefficients are correlated changes with a shared scale, so only their own SDs are of use.
        return LaplaceApproximation(u, np.diag(np.linalg.norm(root, axis=1)) if posterior.is_hierarchical else root)

    # Of modes that are equally high, that of the earliest start leads.
    best, *rest = np.argsort(found.value.round(4), kind="stable").tolist()
    modes = [around(best)]
    for at in rest:
        high = found.converged[at] and found.value[at] < found.value[best] + _MODE_GAP
        if high and len(modes) < MOST_MODES and all(mode.distances(centres[at]) > 1 for mode in modes):
            modes.append(around(at))
    return replace(modes[0], other_modes=tuple(modes[1:]))


def joint_mode(posterior: Posterior, start: Array) -> Array:
    """The posterior mode of the coefficients as written, with no Jacobian; NaN if there is none.

    Under a normal prior it is the ridge estimate, and under a Laplace prior the lasso's.
    """
    if posterior.is_hierarchical:
        return np.full(len(start), np.nan)
    corners = np.array([p.arguments[0] if p.family == "double_exponential" else np.nan for p in posterior.priors])
    end = minimise_with_corners(
        _bounded(posterior), lambda signs: PriorTerm(posterior.priors, signs=signs), corners, start
    )[0]
    theta = np.where((posterior.lower == 0) & (end.theta[0] < _VANISHED * start), 0.0, end.theta[0])
    return np.where(end.converged[0], theta, np.nan)


def _bounded(posterior: Posterior) -> Likelihood:
    count, space = len(posterior.location), posterior.likelihood.space
    lower, upper = posterior.lower[:count], posterior.upper[:count]
    max_log_step = np.where(space.log_scale, space.max_log_step, 3.0 * (lower == 0))
    return posterior.likelihood.with_space(replace(space, lower=lower, upper=upper, max_log_step=max_log_step))
