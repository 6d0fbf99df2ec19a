"""The integral over the random effects as an `Objective`."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.linear_algebra import qr_factor, square_root
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.mixed.covariances import Covariances
from wilks_engine.model.mixed.curvature import cells_of, gradient_of, hessian, information
from wilks_engine.model.mixed.integral import Integrand, first_order
from wilks_engine.model.mixed.modes import Modes, scaling_of
from wilks_engine.model.mixed.scan import scanned
from wilks_engine.optimise.minimise import with_barrier
from wilks_engine.optimise.objective import Expansion, in_basis
from wilks_engine.optimise.space import Space

_REACH = 10.0
"""A Hessian holds within so many of the steps that it was found with, to about 1e-4."""
_NEAR = 1e-4
"""A correlation matrix whose least eigenvalue is below this may be turning singular."""


class _Taylor(NamedTuple):
    x: Array
    metric: Array
    value: float
    gradient: Array
    hessian: Array


@dataclass
class Memory:
    """What was last found for each dataset of a batch. It saves work, and changes results only by rounding."""

    effects: dict[int, Array] = field(default_factory=dict)
    expansions: dict[int, _Taylor] = field(default_factory=dict)
    last: tuple[Hashable, Modes] | None = None

    def copy_to(self, other: "Memory", pairs: Iterable[tuple[int, int]]) -> None:
        """What is known of the first dataset of each pair, as that of the second."""
        for ours, theirs in pairs:
            if ours in self.effects:
                other.effects[theirs] = self.effects[ours]
            if ours in self.expansions:
                other.expansions[theirs] = self.expansions[ours]


@dataclass(frozen=True)
class Integrated:
    """−log ∫ likelihood × normal density of the effects, less a constant. Σ's coefficients follow those of the rows."""

    integrand: Integrand
    covariances: Covariances
    space: Space
    memory: Memory
    datasets: Array | None
    """Each member's key in `memory`; None if all have the same data."""
    rough: bool
    """Whether `information` stands in for the Hessian, which costs a gradient for each coefficient."""

    @property
    def n(self) -> int:
        return self.integrand.conditional.rows.n

    @property
    def rows(self) -> int:
        return self.integrand.conditional.rows.rows

    def select(self, members: Array) -> Self:
        if self.datasets is None:
            return self
        integrand, covariances = self.integrand.select(members), self.covariances.select(members)
        return replace(self, integrand=integrand, covariances=covariances, datasets=self.datasets[members])

    def with_space(self, space: Space) -> Self:
        if space.barrier == self.space.barrier:
            return replace(self, space=space)
        integrand = self.integrand.with_rows(with_barrier(self.integrand.conditional.rows, space.barrier))  # type: ignore[arg-type]
        return replace(self, space=space, integrand=integrand, memory=Memory(self.memory.effects))

    def value(self, theta: Array) -> Array:
        recalled, wanted = self._recalled(np.concatenate(self.point(theta), axis=1), np.ones(len(theta), bool))
        values = recalled.value
        if wanted.any():
            rest = (self if wanted.all() else self.select(np.flatnonzero(wanted))).parts(theta[wanted])
            values[wanted] = np.concatenate([part.integrand.value(*part.modes(own)) for part, own in rest])
        if self.space.barrier:
            values += self.covariances.barrier(self.covariances.entries.values(theta), self.space.barrier).value
        return values

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        inner = self._inner(theta, exact)
        jacobian, added = self._chain(theta, inner.gradient, exact)
        if basis is not None:
            jacobian = jacobian * basis[:, None] if basis.ndim == 2 else jacobian @ basis
        found = Expansion(*map(np.add, in_basis(inner, jacobian), in_basis(added, basis)))
        found.void_invalid()
        return found

    def information_factor(self, theta: Array, basis: Array | None = None) -> Array:
        inner = self._inner(theta, scoring := np.zeros(len(theta), bool))
        jacobian, added = self._chain(theta, inner.gradient, scoring)
        roots = [square_root(inner.curvature) @ jacobian, square_root(added.curvature)]
        return qr_factor(np.nan_to_num(root if basis is None else root @ basis) for root in roots)

    def compiled(self, *, projected: bool = False) -> None:
        """Its steps are kernels, but the loop is Python's."""

    def rounding(self, theta: Array) -> Array:
        return np.concatenate([rows.rounding(beta) for rows, beta in self._at_modes(theta)])

    def project(self, theta: Array, free: Array) -> Array:
        return theta

    def near_constraint(self, theta: Array) -> Array:
        conditional, slack = self.integrand.conditional, self.covariances.slack(self.covariances.entries.values(theta))
        return np.asarray(conditional.rows.near_constraint(conditional.whitened(theta)) | (slack < _NEAR))

    def parts(self, theta: Array) -> Iterator[tuple[Self, Array]]:
        """Blocks of members, small enough to bound memory, each with its coefficients."""
        if len(blocks := blocks_of(len(theta), cells_of(self.integrand))) <= 1:
            yield self, theta
        else:
            yield from ((self.select(np.arange(len(theta))[block]), theta[block]) for block in blocks)

    def point(self, theta: Array) -> tuple[Array, Array]:
        """The integrand's coefficients, and the entries of Σ. Where those are invalid, the first are NaN."""
        values = self.covariances.entries.values(theta)
        entries = self.covariances.at(values)
        beta = self.integrand.conditional.whitened(theta)
        if not (valid := np.isfinite(entries.sum(axis=1)) & (self.covariances.slack(values) >= 0)).all():
            return np.where(valid[:, None], beta, np.nan), np.where(valid[:, None], entries, 0.0)
        return beta, entries

    def modes(self, theta: Array) -> tuple[Array, Modes]:
        """The integrand's coefficients, and the conditional modes."""
        beta, entries = self.point(theta)
        key, last = (*self.keys(len(theta)), beta.tobytes(), entries.tobytes()), self.memory.last
        if last is None or last[0] != key:
            last = key, self._modes(beta, self.covariances.entries.matrix(entries))
            self.memory.last = last if len(theta) == 1 else None
        return beta, last[1]

    def keys(self, count: int) -> list[int]:
        """In `memory`, for a batch of so many members."""
        return [0] * count if self.datasets is None else list(self.datasets.tolist())

    def _at_modes(self, theta: Array) -> Iterator[tuple[IndependentRows, Array]]:
        """For each of `parts`, the likelihood given the modes, and its coefficients."""
        for part, own in self.parts(theta):
            beta, modes = part.modes(own)
            yield part.integrand.conditional.given(modes.shifts), beta

    def _modes(self, beta: Array, covariance: Array) -> Modes:
        if self.integrand.linear is not None:
            return self.integrand.modes(beta, covariance, beta)
        design, keys, known = self.integrand.design, self.keys(len(beta)), self.memory.effects
        zeros = np.zeros(design.size)
        near, conditional = np.array([known.get(key, zeros) for key in keys]), self.integrand.conditional
        if self.integrand.curved:
            near = scanned(conditional, design, beta, scaling_of(design, covariance), near)
        modes = self.integrand.modes(beta, covariance, near)
        effects, values = design.turned(modes.scaling.factor, modes.u), modes.values.sum(axis=1)
        known.update((keys[at], effects[at]) for at in np.argsort(-values).tolist() if values[at] < np.inf)
        return modes

    def _recalled(self, x: Array, asked: Array) -> tuple[Expansion, Array]:
        """The expansions of those `asked` members that are within reach of their last Hessian; and the others."""
        found = Expansion(np.empty(len(x)), np.empty(x.shape), np.empty((*x.shape, x.shape[1])))
        wanted, keys, known = np.ones(len(x), bool), self.keys(len(x)), self.memory.expansions
        for m in np.flatnonzero(asked).tolist() if known else ():
            if (near := known.get(keys[m])) and np.abs(near.metric @ (move := x[m] - near.x)).max() <= _REACH:
                found.gradient[m], found.curvature[m] = near.gradient + near.hessian @ move, near.hessian
                found.value[m], wanted[m] = near.value + (near.gradient + found.gradient[m]) @ move / 2, False
        return found, wanted

    def _inner(self, theta: Array, exact: Array) -> Expansion:
        """With respect to x."""
        x, size = np.concatenate(self.point(theta), axis=1), self.integrand.conditional.rows.predictor.size
        (found, wanted), keys, known = self._recalled(x, exact), self.keys(len(x)), self.memory.expansions
        entries = self.covariances.entries
        for kind in {*exact[wanted].tolist()}:
            members = np.flatnonzero(wanted & (exact == kind))
            for block in blocks_of(len(members), cells_of(self.integrand) + self.integrand.design.size * size):
                at = members[block]
                part, beta, covariance = (
                    self if len(at) == len(x) else self.select(at),
                    x[at, :size],
                    entries.matrix(x[at, size:]),
                )
                modes = part._modes(beta, covariance)
                first = first_order(part.integrand, beta, modes)
                found.value[at], found.gradient[at] = first.value, gradient_of(first, entries)
                if self.rough or not kind or not np.any(first.value < np.inf):
                    found.curvature[at] = information(part.integrand, entries, beta, modes, first, observed=kind)
                    continue
                found.curvature[at], metrics = hessian(part.integrand, entries, beta, covariance, modes, first)
                for m, metric in zip(at.tolist(), metrics, strict=True):
                    known[keys[m]] = _Taylor(x[m], metric, found.value[m], found.gradient[m], found.curvature[m])
        return found

    def _chain(self, theta: Array, gradient: Array, exact: Array) -> tuple[Array, Expansion]:
        """dx/dθ; and what the curvature of that map adds, with any barrier."""
        conditional, entries = self.integrand.conditional, self.covariances.entries
        size, values, own = conditional.rows.predictor.size, entries.values(theta), entries.estimated
        inner, second = self.covariances.derivatives(values, gradient[:, size:])
        if not exact.all():
            second[~exact] = np.abs(second[~exact]) * np.eye(len(entries.rows))
        jacobian = np.zeros((*gradient.shape, theta.shape[1]))
        jacobian[:, :size, :size] = np.eye(size) if conditional.whitening is None else conditional.whitening
        jacobian[:, size:, size:] = inner[:, :, own]
        added = Expansion(np.zeros(len(theta)), np.zeros(theta.shape), np.zeros((*theta.shape, theta.shape[1])))
        if self.space.barrier:
            added.value[:], slopes, curvature = self.covariances.barrier(values, self.space.barrier)
            added.gradient[:, size:], second = slopes[:, own], second + curvature
        added.curvature[:, size:, size:] = second[:, own[:, None], own]
        return jacobian, added
