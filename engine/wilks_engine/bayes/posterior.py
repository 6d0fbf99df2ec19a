"""A posterior density over unconstrained values u, with every constant. The Stan program computes the same."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.bayes.assignment import Assignment
from wilks_engine.bayes.priors import HORSESHOES, Prior
from wilks_engine.bayes.transform import Transform
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import Likelihood
from wilks_schemas.problems import Refusal

_HALF_CAUCHY = Prior("cauchy", (0.0, 1.0))
_LOG_UNDERFLOW = -650.0
"""Draws that come within exp(−650) of a bound are about to be stopped by underflow, at about exp(−708)."""
_LOG_NO_MASS = -700.0
"""A prior with less log probability than this within its bounds cannot be normalised."""


@dataclass(frozen=True)
class Posterior:
    """The posterior of parameters x with independent priors, each truncated to its `lower` and `upper`.

    The first parameters stand for the coefficients, and the rest are estimated scales. A coefficient with such a scale
    is non-centred: θ = location + scale × x.
    """

    likelihood: Likelihood
    priors: list[Prior]
    lower: Array
    upper: Array
    location: Array
    scales: Array
    """For each coefficient, where its global scale, its local scale and its slab's variance stand in x; or −1."""
    named_scales: dict[str, int]
    """The place in x of each estimated scale that results report."""
    transform: Transform

    @property
    def is_hierarchical(self) -> bool:
        """Whether any prior has a scale that is estimated."""
        return len(self.priors) > len(self.location)

    def multipliers(self, x: Array) -> Array:
        """Each coefficient's scale: τλ / √(1 + τ²λ² / c²), as in Piironen and Vehtari's regularised horseshoe.

        The global scale τ and the local scale λ are 1 where there is none, and the slab's variance c² is infinite.
        """
        scale, local, slab = (
            np.where(at >= 0, x[:, at], absent) for at, absent in zip(self.scales.T, (1, 1, np.inf), strict=True)
        )
        return np.asarray(scale * local / np.sqrt(1 + (scale * local) ** 2 / slab))

    def theta(self, x: Array) -> Array:
        """The coefficients, for each point of the parameters."""
        return np.asarray(self.location + x[:, : len(self.location)] * self.multipliers(x))

    def coefficients(self, u: Array) -> Array:
        """θ, for each unconstrained point."""
        return self.theta(self.transform.constrained(u)[0])

    def log_priors(self, x: Array) -> Array:
        """The log density of each parameter under its truncated prior: (points, parameters)."""
        densities = np.empty(x.shape)
        for prior, places in by_prior(self.priors).items():
            densities[:, places] = prior.log_density(x[:, places])[0]
        return np.asarray(densities - self.log_masses)

    def log_density(self, u: Array, included: Array | bool = True) -> Array:
        """log(likelihood × prior × |dx/du|) at each point. Its integral over u is the marginal likelihood.

        A parameter that is not `included` at a point is 0 there, and has no prior.
        """
        x, log_jacobians = self.transform.constrained(u)
        theta, likelihood = self.theta(np.where(included, x, 0.0)), self.likelihood
        values = [likelihood.value(theta[block]) for block in blocks_of(len(u), 4 * likelihood.rows, 16)]
        total = (self.log_priors(x) + log_jacobians).sum(axis=1, where=included)
        total += likelihood.loglik_of(np.concatenate(values))
        return np.where(np.isnan(total), -np.inf, total)

    @cached_property
    def log_masses(self) -> Array:
        """The log probability that each prior gives to its parameter's bounds, by which it is normalised."""
        whole = [
            prior.support == (low, high) for prior, low, high in zip(self.priors, self.lower, self.upper, strict=True)
        ]
        masses = np.ones(len(whole))
        for prior, places in by_prior(self.priors).items():
            if not all(whole[at] for at in places):
                law, low, high = prior.frozen(), self.lower[places], self.upper[places]
                masses[places] = np.where(low > law.median(), law.sf(low) - law.sf(high), law.cdf(high) - law.cdf(low))
        return np.log(masses)

    def prior_density(self, at: int, x: Array) -> Array:
        """That of one coefficient, with any truncation. It is NaN under a shared scale, where it has no closed form."""
        if self.scales[at, 0] >= 0:
            return np.full(len(x), np.nan)
        return np.asarray(np.exp(self.priors[at].log_density(x)[0] - self.log_masses[at]))

    def prior_quantiles(self, chances: Array) -> Array:
        """The quantiles of the truncated priors, for a matrix of probabilities with a column for each parameter."""
        x = np.empty(chances.shape)
        for prior, places in by_prior(self.priors).items():
            law, low, reach = prior.frozen(), self.lower[places], chances[:, places] * np.exp(self.log_masses[places])
            x[:, places] = law.isf(law.sf(low) - reach) if np.any(low > law.median()) else law.ppf(law.cdf(low) + reach)
        return x

    def underflows(self, u: Array) -> bool:
        """Whether draws come as near to a bound as the arithmetic can, so that they miss whatever mass is nearer."""
        return bool(np.any(u[:, np.isfinite(self.transform.lower)] < _LOG_UNDERFLOW))

    def widened(self, factor: float) -> "Posterior":
        """With the scale of each prior multiplied by `factor`. One with an estimated scale is widened through that."""
        held = {*np.flatnonzero(self.scales[:, 0] >= 0), *self.scales[:, 1:].ravel()}
        return replace(self, priors=[p if at in held else p.widened(factor) for at, p in enumerate(self.priors)])


def by_prior(priors: list[Prior]) -> dict[Prior, list[int]]:
    """The places of each distinct prior, so that it is computed once for all of them."""
    places = defaultdict(list)
    for at, prior in enumerate(priors):
        places[prior].append(at)
    return places


def build_posterior(model: BoundModel, assignment: Assignment) -> Posterior:
    """Bounds each parameter by its range and its prior's support, and adds the scales that are to be estimated."""
    space, count = model.likelihood.space, len(model.names)
    # A multiplier of something positive keeps its sign.
    lower = np.where((space.log_scale) & (assignment.typical >= 0), np.maximum(space.lower, 0.0), space.lower).tolist()
    upper = np.where((space.log_scale) & (assignment.typical < 0), np.minimum(space.upper, 0.0), space.upper).tolist()
    priors, named = list(assignment.priors), dict[str, int]()
    location, scales = np.zeros(count), np.full((count, 3), -1)

    def scale(prior: Prior, name: str | None = None) -> int:
        if name in named:
            return named[name]
        priors.append(prior)
        lower.append(0.0)
        upper.append(np.inf)
        return named.setdefault(name, len(priors) - 1) if name else len(priors) - 1

    for at, (prior, key) in enumerate(zip(assignment.priors, assignment.keys, strict=True)):
        if prior.family in HORSESHOES:
            width, *slab = prior.arguments
            scales[at, :2] = scale(Prior("cauchy", (0.0, width)), f"{key}.global_scale"), scale(_HALF_CAUCHY)
            if slab:
                scales[at, 2] = scale(
                    Prior("inv_gamma", (slab[1] / 2, slab[1] * slab[0] ** 2 / 2)), f"{key}.slab_variance"
                )
            priors[at] = Prior("normal", (0.0, 1.0))
        elif prior.shared_scale:
            scales[at, 0] = scale(assignment.scales[prior.shared_scale], prior.shared_scale)
            location[at] = prior.arguments[-2]
            priors[at] = Prior(prior.family, (*prior.arguments[:-2], 0.0, 1.0))
        if scales[at, 0] >= 0 and not {lower[at], upper[at]} <= {-np.inf, np.inf, 0.0 if location[at] == 0 else np.inf}:
            detail = f"`{model.names[at]}` is bounded, so its prior cannot have a scale that is estimated."
            raise Refusal("invalid_prior", detail, "Give it a link, or a plain prior.", field=f"priors.{key}")
    supports = np.reshape([prior.support for prior in priors], (-1, 2))
    low, high = np.maximum(lower, supports[:, 0]), np.minimum(upper, supports[:, 1])
    matrices = replace(space, lower=low, upper=high).whole_matrices()
    posterior = Posterior(
        model.likelihood, priors, low, high, location, scales, named, Transform(low, high, correlations=matrices)
    )
    for at in np.flatnonzero((low >= high) | ~(posterior.log_masses > _LOG_NO_MASS)).tolist():
        name = model.names[at] if at < count else next(key for key, place in named.items() if place == at)
        detail = f"`{priors[at]}` gives no chance to the valid range of `{name}`, {lower[at]:g} to {upper[at]:g}."
        raise Refusal("invalid_prior", detail, "Choose a prior that covers it.", field="priors")
    return posterior
