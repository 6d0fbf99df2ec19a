"""The precision of the spherical effects u, given the data: P = I + ZᵀWZ, where Z has been multiplied by Λ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.mixed import block_cholesky
from wilks_engine.model.mixed.products import gram
from wilks_engine.model.mixed.random_design import Pattern, Sparsity


class Precision(NamedTuple):
    """Each member's P, factored."""

    pattern: Pattern
    factors: Array
    log_determinants: Array
    """(members, clusters), with NaN where P is not positive definite."""

    def solve(self, sides: Array) -> Array:
        """P⁻¹v for each member's one vector, or for each of its several."""
        found = np.array(sides, order="C")
        block_cholesky.solve(self.pattern, self.factors, found.reshape(len(found), -1, found.shape[-1]))
        return found

    def inverse(self) -> Array:
        """P⁻¹ wherever P has an entry, as each member's store."""
        stores = self.factors.copy()
        for _, _, block in _large_blocks(self.pattern, stores):
            _lapack().dpotri(block.T, overwrite_c=True)
        block_cholesky.invert(self.pattern, stores)
        return stores


def precision_of(sparsity: Sparsity, z: Array, weights: Array) -> Precision:
    """From the rows' second derivatives W."""
    pattern = sparsity.pattern
    stores, totals = gram(pattern, z, weights), np.zeros((len(z), sparsity.clusters))
    block_cholesky.factorise(pattern, stores, totals)
    for member, cluster, block in _large_blocks(pattern, stores):
        failed = _lapack().dpotrf(block.T, clean=False, overwrite_a=True)[1]
        totals[member, cluster] += np.nan if failed else 2 * np.log(block.diagonal()).sum()
    return Precision(pattern, stores, totals)


def _large_blocks(pattern: Pattern, stores: Array) -> Iterator[tuple[int, int, Array]]:
    if pattern.cluster_starts[-1] - pattern.cluster_starts[0] > block_cholesky.LARGE:
        sizes = np.diff(pattern.cluster_starts)
        for cluster in np.flatnonzero(sizes > block_cholesky.LARGE).tolist():
            for member, store in enumerate(stores[:, slice(*pattern.dense_starts[cluster : cluster + 2])]):
                yield member, cluster, store.reshape(sizes[cluster], -1)


def _lapack() -> Any:
    from scipy.linalg import lapack

    return lapack
