"""What one fit says of new rows: the distribution of its estimate of each mean, and of each new observation."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import LIMIT, PROBABILITY, REAL, Distribution, Domain
from wilks_engine.distributions.gauss_hermite import product_rule
from wilks_engine.distributions.point_mass import PointMass
from wilks_engine.distributions.real import LogNormal
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.prediction.events import Event
from wilks_engine.inference.reference import Reference
from wilks_engine.linear_algebra import norms
from wilks_engine.model.new_rows import NewRows
from wilks_engine.numerics.jets import terms_of, variables
from wilks_engine.optimise.information import information_subspaces
from wilks_engine.tolerances import INVOLVED

_VAST = 100.0
"""No finite estimate has so large an SE on a log or a logit scale."""
ORDERS = (7, 3, 3)
"""Gauss–Hermite points for the error of each argument."""
_WIDEST = 2.0
"""On its link's scale. A nuisance argument with a wider error is at, or near, a limit where it no longer matters."""


@dataclass(frozen=True)
class Forecast:
    """Arrays are by row, with NaN where the fit determines nothing."""

    distribution: Distribution
    trials: Array | None
    mean: Array
    se: Array
    sd: Array
    scale: Domain
    """Of mean / `unit`. Its interval is symmetric on the link of this range, and so stays inside."""
    unit: Array
    df: float
    """That of the fit's `Reference`: n − p makes its intervals those of R's `predict.lm`."""
    nodes: list[Array]
    """Arguments (nodes, rows) whose mixture is the distribution of a new observation."""
    weights: Array
    group_means: Array | None = None
    """With random effects, the mean of a new group at even steps of probability: (steps, rows)."""

    def mean_limit(self, chance: Values) -> Array:
        """A Wald limit for the mean, found on the link scale so that it stays in range."""
        centre, spread = self._linked()
        return np.asarray(self.unit * self.scale.inverse(centre + special.stdtrit(self.df, chance) * spread))

    def mean_chance(self, value: Array, rows: Array) -> Array:
        """The confidence that the mean is below `value`."""
        centre, spread = (part[rows] for part in self._linked())
        linked = self.scale.link(np.clip(value / self.unit[rows], self.scale.lower, self.scale.upper))
        return np.asarray(np.where(spread > 0, special.stdtr(self.df, (linked - centre) / spread), linked >= centre))

    def chance(self, value: Array, rows: Array) -> Array:
        """The chance that a new observation is at most `value`."""
        args = [values[:, rows] for values in self.nodes]
        if self.df < np.inf:
            y = np.log(np.maximum(value, 0.0)) if isinstance(self.distribution, LogNormal) else value
            return np.asarray(special.stdtr(self.df, (y - args[0][0]) / args[1][0]))
        trials = None if self.trials is None else self.trials[rows]
        return np.asarray(
            self.weights @ np.minimum(np.exp(self.distribution.log_tail(value, trials, args, False)), 1.0)
        )

    def _linked(self) -> tuple[Array, Array]:
        share = self.mean / self.unit
        spread = np.where(self.se == 0, 0.0, self.se / self.unit * self.scale.link_slope(share))
        return self.scale.link(share), spread


def forecast(
    reference: Reference, new: NewRows, distribution: Distribution, orders: tuple[int, ...] = ORDERS
) -> Forecast:
    """The mean in new rows with its delta-method SE, and the arguments at quadrature nodes over their uncertainty."""
    fit, spread = reference.fit, reference.covariance_root
    rows = new.curve.rows
    domains = list(distribution.arguments.values())
    args, slopes, mean, gradient = mean_with_gradient(distribution, new, fit.theta)
    valid = valid_rows(fit, new, distribution, args)
    se = np.linalg.norm(gradient @ spread, axis=1)
    unit, scale = mean_scale(distribution, new)
    if not fit.regular.all():
        valid, se = determined(fit, distribution, gradient, mean / unit, se / unit, valid, se)
    errors = slopes @ spread * np.array([d.link_slope(a * 1.0) for d, a in zip(domains, args, strict=False)])[..., None]
    points, weights = _points(spread.shape[1] if distribution.redundant else len(domains), orders)
    if distribution.redundant:
        nodes = new.curve.arguments(plausible(reference, points))
    else:
        nodes = with_errors(distribution, args, errors, points.T)
    if reference.sd and len(domains) > 1:
        nodes = [args[0][None], np.hypot(reference.sd.inflation * args[1], np.linalg.norm(errors[0], axis=1))[None]]
    sd = np.sqrt(np.broadcast_to(distribution.variance(args, new.trials), rows) * reference.c_hat)
    mean, se, sd = (np.where(valid, values, np.nan) for values in (mean, se, sd))
    return Forecast(distribution, new.trials, mean, se, sd, scale, unit, reference.df, nodes, weights)


def mean_with_gradient(
    distribution: Distribution, new: NewRows, theta: Array
) -> tuple[list[Array], Array, Array, Array]:
    """Each row's arguments, with their slopes (arguments, rows, coefficients); and its mean, with that one's slopes."""
    rows, count = new.curve.rows, len(distribution.arguments)
    outputs, jacobians = new.curve.jacobians(theta[None])
    args = [np.broadcast_to(values, (1, rows))[0] for values in outputs]
    slopes = np.array([jacobians[j][0].T if j in jacobians else np.zeros((rows, len(theta))) for j in range(count)])
    jets = [jet if j in jacobians and j < count else args[j] for j, jet in enumerate(variables(args))]
    found = terms_of(distribution.mean(jets, new.trials), count)
    mean, *by_argument = (np.broadcast_to(part, rows) for part in (found.value, *found.score))
    return args, slopes, mean, np.einsum("jr,jrc->rc", by_argument, slopes)


def _points(count: int, orders: tuple[int, ...]) -> tuple[Array, Array]:
    """Standard normal points in so many directions, with their weights. Past the `orders`, quasi-random ones serve."""
    points, log_weights = product_rule(*orders[:count])
    if count <= len(orders) or len(points) == 1:
        return np.pad(points, [(0, 0), (0, count - points.shape[1])]), np.exp(log_weights)
    from scipy.stats import qmc

    half = special.ndtri(qmc.Sobol(count, rng=0).random_base2(len(points).bit_length()) + 2.0**-32)
    return np.r_[half, -half] / np.sqrt(np.mean(half**2, axis=0)), np.full(2 * len(half), 0.5 / len(half))


def plausible(reference: Reference, points: Array) -> Array:
    """The coefficients at standard normal points of their error, or the estimates where those are impossible.

    The arguments of a density of the user's own may be tied to each other, and then cannot be moved apart.
    """
    fit = reference.fit
    moved = fit.model.likelihood.space.moved(
        fit.theta, np.nan_to_num(points @ reference.covariance_root.T) * fit.regular
    )
    fixed = fit.model.pooled
    defined = np.isfinite(fixed.likelihood.take(slice(1)).arguments(moved[:, : len(fixed.names)])).all(axis=(0, 2))
    return np.where(np.reshape(defined, (-1, 1)), moved, fit.theta)


def valid_rows(fit: Fit, new: NewRows, distribution: Distribution, args: list[Array]) -> Array:
    """Those that can be estimated, and whose arguments are in range."""
    valid = new.estimable & fit.reached_supremum
    for values, domain in zip(args, distribution.arguments.values(), strict=False):
        valid &= (np.isfinite(values) | (domain is LIMIT)) & (values >= domain.lower) & (values <= domain.upper)
    return np.asarray(valid)


def mean_scale(distribution: Distribution, new: NewRows) -> tuple[Array, Domain]:
    """The `unit` and the `scale` of a `Forecast`."""
    counted = new.trials is not None and not isinstance(distribution, Event)
    return np.maximum(new.trials, 1.0) if counted else np.ones(new.curve.rows), distribution.mean_range  # type: ignore[arg-type]


def identified(fit: Fit, gradient: Array) -> Array:
    """Whether each function of the coefficients is constant along any flat ridge of the likelihood."""
    if not fit.having("not_identifiable"):
        return np.ones(len(gradient), bool)
    found = information_subspaces(fit.model.likelihood, fit.theta[None])
    scaled = gradient / found.scale[0]
    return np.asarray(norms(scaled @ found.null[0]) <= 10 * INVOLVED * norms(scaled))


def diverges(fit: Fit, gradient: Array, se: Array, unit: Values) -> Array:
    """Whether each function follows an infinite estimate, as an SE vastly above the `unit` of its scale shows."""
    return np.asarray((fit.status == "limit") & gradient[:, ~fit.regular].any(axis=1) & ~(se < _VAST * unit))


def unit_of(values: Array) -> Array:
    """For `diverges`, on a scale that has no unit of its own as a log or a logit has."""
    return np.asarray(np.abs(values) / 10)


def at_edge(values: Array, scale: Domain) -> Array:
    """Whether each is as near an end of its range as a search takes one that tends there."""
    return np.asarray(np.minimum(values - scale.lower, scale.upper - values) < 1e-7)


def determined(
    fit: Fit, distribution: Distribution, gradient: Array, share: Array, error: Array, valid: Array, se: Array
) -> tuple[Array, Array]:
    """Which means the data determine, and the SEs of those that have one: not at infinity, a bound or a corner."""
    scale, valid = distribution.mean_range, valid & identified(fit, gradient)
    se = np.where((se == 0) & gradient.any(axis=1), np.nan, se)
    if scale is REAL:
        # A curve stays among its data whatever its coefficients do, but a parameter need not.
        return valid & ~(diverges(fit, gradient, error, unit_of(share)) & isinstance(distribution, PointMass)), se
    # Under separation a mean is either at the edge of its range, or anywhere at all.
    adrift = (fit.status == "limit") & ~(error * scale.link_slope(share) < _VAST)
    return valid & (at_edge(share, scale) | ~adrift), np.where(adrift, np.nan, se)


def with_errors(distribution: Distribution, args: list[Array], errors: Array, points: Array) -> list[Array]:
    """The arguments at standard normal `points` of the approximation to their `errors`, each on its link's scale."""
    count, domains = len(errors), list(distribution.arguments.values())
    errors = np.nan_to_num(errors, posinf=0.0, neginf=0.0)
    sizes = np.linalg.norm(errors, axis=2, keepdims=True)
    errors = np.where(
        sizes
        < np.array([np.inf if domain is REAL else _WIDEST if j else _VAST for j, domain in enumerate(domains)])[
            :, None, None
        ],
        errors,
        0.0,
    )
    padded = np.concatenate([errors.transpose(1, 2, 0), np.zeros((errors.shape[1], count, count))], axis=1)
    factor = np.linalg.qr(padded, mode="r")
    shifts = np.einsum("kn,rkj->jnr", points, factor)
    nodes = [d.inverse(d.link(a) + shift) for d, a, shift in zip(domains, args, shifts, strict=False)]
    if distribution.has_trials:
        nodes.append(PROBABILITY.inverse(PROBABILITY.link(args[-1]) - shifts[0]))
    return nodes
