"""From a model's coefficients to the covariance matrix Σ of its effects, with derivatives.

Σ is block-diagonal, and is that of the effects of orthonormal columns. The coefficients are either SDs and
correlations, as results give them, or the entries of a Cholesky factor, in which the solver works.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.optimise.objective import Expansion
from wilks_engine.tolerances import TINY

_LEAST_SD = 1e-30
"""An SD of 0 counts as this, so that its slope has a sign, which says whether 0 is the optimum."""
_SINGULAR = 1e-9
"""The least eigenvalue of a singular correlation matrix may be so far below 0, by rounding."""


@dataclass(frozen=True, eq=False)
class Entries:
    """The lower triangle of each block of Σ, in the order of the SDs and correlations."""

    rows: Array
    columns: Array
    blocks: Array
    """The block of each."""
    places: Array
    """Of its SD or correlation among the model's coefficients, or −1 if that is fixed."""
    fixed: Array
    whitening: Array
    """T, which turns the effects of the model's own columns into those of the orthonormal ones."""

    @cached_property
    def diagonal(self) -> Array:
        """Which are variances."""
        return np.asarray(self.rows == self.columns)

    @cached_property
    def multiplicity(self) -> Array:
        """How often each stands in Σ."""
        return np.asarray(2.0 - self.diagonal)

    @cached_property
    def estimated(self) -> Array:
        """The entries that have a coefficient."""
        return np.flatnonzero(self.places >= 0)

    @cached_property
    def moving(self) -> Array:
        """Which lie in a block that has a coefficient."""
        return self.in_blocks_with(self.places >= 0)

    @cached_property
    def mixing(self) -> Array:
        """The matrix that takes the entries of S to those of TSTᵀ."""
        return np.asarray(self.changes(self.whitening[None], self.whitening[None])[0] * self.multiplicity / 2)

    @cached_property
    def same_block(self) -> Array:
        """(entries, entries)."""
        return np.asarray(self.blocks[:, None] == self.blocks)

    def in_blocks_with(self, marked: Array) -> Array:
        """Which entries share a block with one that is marked."""
        return np.asarray(marked @ self.same_block)

    def values(self, theta: Array) -> Array:
        """Each member's coefficient, or the fixed value, for every entry."""
        if len(self.estimated) == len(self.places):
            return theta[:, self.places[0] :]
        values = np.tile(self.fixed, (len(theta), 1))
        values[:, self.estimated] = theta[:, self.places[self.estimated]]
        return values

    def lower(self, values: Array) -> Array:
        """Lower triangular matrices with these entries."""
        found = np.zeros((len(values), *self.whitening.shape))
        found[:, self.rows, self.columns] = values
        return found

    def matrix(self, values: Array) -> Array:
        """Symmetric matrices with these entries."""
        found = self.lower(values)
        found[:, self.columns, self.rows] = values
        return found

    def changes(self, left: Array, right: Array) -> Array:
        """The entries of A E Bᵀ + B Eᵀ Aᵀ, as E runs through the entries of a lower triangle: (members, entries, E)."""
        (rr, cc, cr, rc), a, b = self._flat, left.reshape(len(left), -1), right.reshape(len(right), -1)
        return np.asarray(a[:, rr] * b[:, cc] + a[:, cr] * b[:, rc])

    def standardised(self, covariance: Array) -> Array:
        """The SDs and correlations of the model's own columns, from their covariance. With an SD of 0 they are 0."""
        sds = np.sqrt(covariance.diagonal(axis1=1, axis2=2))
        products = np.maximum(sds[:, self.rows] * sds[:, self.columns], TINY)
        return np.where(
            self.diagonal, sds[:, self.rows], np.clip(covariance[:, self.rows, self.columns] / products, -1, 1)
        )

    @cached_property
    def _flat(self) -> tuple[Array, ...]:
        rows, columns, size = self.rows, self.columns, len(self.whitening)
        return tuple(
            a[:, None] * size + b for a, b in ((rows, rows), (columns, columns), (columns, rows), (rows, columns))
        )


@dataclass(frozen=True)
class Covariances:
    """The map from coefficients to entries. The `factored` blocks are B L Lᵀ Bᵀ, with L their coefficients."""

    entries: Entries
    factored: Array
    bases: Array | None = None
    """Each member's orthogonal B, if any block is factored."""

    def select(self, members: Array) -> "Covariances":
        """That of these members of a batch."""
        return self if self.bases is None else replace(self, bases=self.bases[members])

    def at(self, values: Array) -> Array:
        """The entries, from `Entries.values`."""
        entries, found = self.entries, np.zeros(1)
        if self._has_unfactored:
            first, second, correlations = self._parts(values)
            found = (first * second * correlations) @ entries.mixing.T
        if self.bases is not None:
            factor = self.bases @ entries.lower(values * self.factored)
            found = found + (factor @ factor.swapaxes(1, 2))[:, entries.rows, entries.columns]
        return np.asarray(found)

    def derivatives(self, values: Array, by_entry: Array) -> tuple[Array, Array]:
        """The Jacobian of `at`, and the sum of its second derivatives times the slopes `by_entry`."""
        entries, (jacobian, curvature) = self.entries, np.zeros((2, 1))
        if self._has_unfactored:
            (first, second, correlations), slopes = self._parts(values), by_entry @ entries.mixing * ~self.factored
            of_row, of_column = (
                (at[:, None] == entries.rows) & entries.diagonal for at in (entries.rows, entries.columns)
            )
            own = np.diag(~entries.diagonal)
            moved = of_row * second[..., None] + of_column * first[..., None]
            jacobian = entries.mixing @ (moved * correlations[..., None] + own * (first * second)[..., None])
            half = of_row.T @ (of_column * (slopes * correlations)[..., None]) + own * slopes[:, None] @ moved
            curvature = half + half.swapaxes(1, 2)
        if self.bases is not None:
            jacobian = jacobian + entries.changes(self.bases, self.bases @ entries.lower(values * self.factored))
            turned = (
                self.bases.swapaxes(1, 2) @ entries.matrix(by_entry * self.factored / entries.multiplicity) @ self.bases
            )
            shared = entries.columns[:, None] == entries.columns
            curvature = curvature + 2 * turned[:, entries.rows[:, None], entries.rows] * shared
        return np.asarray(jacobian), np.asarray(curvature)

    def slack(self, values: Array) -> Array:
        """The least eigenvalue of each member's correlation matrices. Bounds alone keep those of two columns valid."""
        if (coupled := self._coupled) is None:
            return np.ones(len(values))
        return np.asarray(np.linalg.eigvalsh(self._correlations(np.nan_to_num(values), coupled))[:, 0] - _SINGULAR)

    def barrier(self, values: Array, weight: float) -> Expansion:
        """−weight × log |R| for those matrices R, with its derivatives."""
        entries, coupled = self.entries, np.zeros(len(self.factored), bool) if self._coupled is None else self._coupled
        correlations = self._correlations(np.nan_to_num(values), coupled)
        inverse = np.linalg.inv(correlations)
        return Expansion(
            -weight * np.linalg.slogdet(correlations)[1],
            -2 * weight * inverse[:, entries.rows, entries.columns] * coupled,
            2 * weight * entries.changes(inverse, inverse) * np.outer(coupled, coupled),
        )

    @cached_property
    def _coupled(self) -> Array | None:
        found = ~self.entries.diagonal & ~self.factored & (self.entries.same_block.sum(axis=1) > 3)
        return found if found.any() else None

    @cached_property
    def _has_unfactored(self) -> bool:
        return not self.factored.all()

    def _correlations(self, values: Array, coupled: Array) -> Array:
        return self.entries.matrix(values * coupled + self.entries.diagonal * (1 + 2 * _SINGULAR))

    def _parts(self, values: Array) -> tuple[Array, Array, Array]:
        entries = self.entries
        sds = (np.maximum(values, _LEAST_SD) * ~self.factored)[:, entries.diagonal]
        return sds[:, entries.rows], sds[:, entries.columns], np.where(entries.diagonal, 1.0, values)
