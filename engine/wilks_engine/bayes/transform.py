"""The smooth one-to-one map from unconstrained values u, in which Stan samples, to parameters x in their valid region.

Hamiltonian Monte Carlo diverges where it meets the edge of that region, so the map moves each edge to infinity.
programs/model.stan computes the same map.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.optimise.correlations import from_partial, log_volume, to_partial
from wilks_engine.tolerances import EPSILON

SOLVED = 1e-8
"""Newton's method stops when no gap would change by more than this share, which is also the log Jacobian's error."""
MOST_STEPS = 100
"""It takes about 6. One that fails has a gap too small to tell from rounding error, and is given no density."""


@dataclass(frozen=True)
class Polytope:
    """The region where every gap g = Ay + b is positive, with the coordinates u = (AᵀA)⁻¹Aᵀ(log g − anchor).

    For a positive submodel the gaps are its values in the cells of its design, so u is the least squares fit of a
    log-linear model to them. Aᵀ log g is the gradient of the strictly convex Σ (g log g − g), whose slope is infinite
    at every face, and so maps the region one-to-one onto the whole space. This is the entropic mirror map.
    """

    normals: Array = field(default_factory=lambda: np.empty((0, 0)))
    """A, of full column rank: (faces, coordinates)."""
    offsets: Array = field(default_factory=lambda: np.empty(0))
    anchor: Array = field(default_factory=lambda: np.empty(0))
    """The log gaps at u = 0."""

    def gaps(self, y: Array) -> Array:
        """Ay + b, for each point."""
        return np.asarray(y @ self.normals.T + self.offsets)

    def unconstrained(self, y: Array) -> Array:
        """u, for each point."""
        return np.asarray((np.log(self.gaps(y)) - self.anchor) @ np.linalg.pinv(self.normals).T)

    def constrained(self, u: Array) -> tuple[Array, Array]:
        """y, and log |dy/du| + log |AᵀA|⁻¹ = −log |Aᵀ diag(1 / g) A|, for each point.

        Newton's method moves the log gaps, keeping u as it is, until they are those of some y. Each step is a
        weighted least squares fit, and a long one is shortened so that it cannot overshoot.
        """
        y, log_jacobian, normals = np.zeros(u.shape), np.full(len(u), -np.inf), self.normals
        for block in blocks_of(len(u), normals.size):
            at, logs = np.arange(len(u))[block], self.anchor + u[block] @ normals.T
            for _ in range(MOST_STEPS):
                gaps = np.exp(logs)
                weighted = normals.T / gaps[:, None]
                # The last digits of the diagonal keep a matrix that has lost its rank to rounding from raising.
                precision = np.nan_to_num(weighted @ normals) + np.diag(np.full(u.shape[1], np.finfo(float).tiny))
                precision *= 1 + 4 * EPSILON * np.eye(u.shape[1])
                y[at] = np.linalg.solve(precision, weighted @ (gaps - self.offsets)[..., None])[..., 0]
                step = self.gaps(y[at]) / gaps - 1
                longest = np.abs(step).max(axis=1)
                log_jacobian[at[longest < SOLVED]] = -np.linalg.slogdet(precision[longest < SOLVED])[1]
                logs += step * np.where(longest > 1, np.log1p(longest) / longest, 1.0)[:, None]
                at, logs = at[longest >= SOLVED], logs[longest >= SOLVED]
                if not len(at):
                    break
        return y, log_jacobian


@dataclass(frozen=True)
class Transform:
    """u gives y, by Stan's log and logit transforms or through a polytope; and x is a linear function of y.

    Where the only constraints are each parameter's own bounds, x is y.
    """

    lower: Array
    """The bounds of each coordinate of y that is not `coupled`, as is `upper`."""
    upper: Array
    mixed: Array = field(default_factory=lambda: np.empty(0, int))
    """The places at which x = basis y. Elsewhere x = y."""
    basis: Array = field(default_factory=lambda: np.empty((0, 0)))
    coupled: Array = field(default_factory=lambda: np.empty(0, int))
    """The places of y that lie in the `polytope`."""
    polytope: Polytope = field(default_factory=Polytope)
    correlations: tuple[Array, ...] = ()
    """For each matrix of three rows or more, the places at which y holds the partial correlations of x."""

    @property
    def log_determinant(self) -> float:
        """The part of log |dx/du| that is the same everywhere."""
        normals = self.polytope.normals
        return float(np.linalg.slogdet(self.basis)[1] + np.linalg.slogdet(normals.T @ normals)[1])

    def constrained(self, u: Array) -> tuple[Array, Array]:
        """x, and terms that sum to log |dx/du|. Unless a parameter is `mixed`, its term is its own log dx/du."""
        low, high = np.isfinite(self.lower), np.isfinite(self.upper)
        width, grown = np.where(low & high, self.upper - self.lower, 1.0), np.exp(u)
        x = np.where(
            low, self.lower + np.where(high, width * special.expit(u), grown), np.where(high, self.upper - grown, u)
        )
        terms = np.where(low & high, np.log(width) + special.log_expit(u) + special.log_expit(-u), u * (low | high))
        if len(self.coupled):
            x[:, self.coupled], terms[:, self.coupled[0]] = self.polytope.constrained(u[:, self.coupled])
        if len(self.mixed):
            x[:, self.mixed] = x[:, self.mixed] @ self.basis.T
            terms[:, self.mixed[0]] += self.log_determinant
        for places in self.correlations:
            terms[:, places[0]] += log_volume(x[:, places])
            x[:, places] = from_partial(x[:, places], np.sqrt(1 - x[:, places] ** 2))
        return x, terms

    def unconstrained(self, x: Array) -> Array:
        """u, for each point."""
        y, low, high = self._y(x), np.isfinite(self.lower), np.isfinite(self.upper)
        logs = np.where(low, np.log(y - self.lower), 0) - np.where(high, np.log(self.upper - y), 0)
        u = np.where(low, logs, np.where(high, -logs, y))
        u[:, self.coupled] = self.polytope.unconstrained(y[:, self.coupled])
        return u

    def jacobian(self, x: Array) -> Array:
        """The matrix du/dx at one point."""
        y, low, high, to_y = self._y(x[None])[0], np.isfinite(self.lower), np.isfinite(self.upper), self._to_y()
        for places in self.correlations:
            # A complex step gives derivatives with no cancellation.
            to_y[np.ix_(places, places)] = to_partial(x[places] + 1e-100j * np.eye(len(places))).imag.T * 1e100
        slopes = 1 / (y - self.lower) + np.where(low, 1, -1) / (self.upper - y)
        matrix, normals = np.diag(np.where(low | high, slopes, 1.0)), self.polytope.normals
        gaps = self.polytope.gaps(y[self.coupled])
        matrix[np.ix_(self.coupled, self.coupled)] = np.linalg.pinv(normals) @ (normals / gaps[:, None])
        return np.asarray(matrix @ to_y)

    def faces(self) -> tuple[Array, Array]:
        """Rows (a, b) of the region's faces a·x + b > 0, and weights w such that log |dx/du| ≈ Σ w log(a·x + b).

        That is exact up to a constant for a bound, whose weight is 1. A face of the polytope has its leverage.
        """
        to_y, normals = self._to_y(), self.polytope.normals
        bounds = np.r_[np.c_[to_y, -self.lower], np.c_[-to_y, self.upper]]
        bounds = bounds[np.isfinite(bounds[:, -1])]
        hat = normals @ np.linalg.pinv(normals)
        # The two ends of one range share a leverage, but never both come near.
        leverages = np.sum(np.abs(hat), axis=1, where=np.isclose(hat**2, np.outer(hat.diagonal(), hat.diagonal())))
        faces = np.r_[bounds, np.c_[normals @ to_y[self.coupled], self.polytope.offsets]]
        return faces, np.r_[np.ones(len(bounds)), leverages]

    def _y(self, x: Array) -> Array:
        y = x @ self._to_y().T if len(self.mixed) else x.copy()
        for places in self.correlations:
            y[:, places] = to_partial(x[:, places])
        return np.asarray(y)

    def _to_y(self) -> Array:
        matrix = np.eye(len(self.lower))
        matrix[np.ix_(self.mixed, self.mixed)] = np.linalg.inv(self.basis)
        return matrix
