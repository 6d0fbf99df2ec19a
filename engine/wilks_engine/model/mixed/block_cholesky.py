"""Kernels that factor, solve with and invert a matrix in the store of a `Pattern`, with the leading blocks first.

That is the blocked Cholesky factor of Bates, Alday and Kokandakar (2025). The inverse is found only where the matrix
has entries, by Takahashi's equations.
"""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined, kernel, subroutine
from wilks_engine.compiled.vectors import add_multiple, dot
from wilks_engine.model.mixed.random_design import Pattern

LARGE = 40
"""A dense block with more rows than this is left for the caller to hand to LAPACK."""


@subroutine
def _cholesky(a: Array, at: int, size: int) -> float:
    """Factors the square block at `at` in place. Gives its log determinant, or NaN unless it is positive definite."""
    total = 0.0
    for i in range(size):
        row = at + i * size
        for j in range(i + 1):
            rest = a[row + j]
            for k in range(j):
                rest -= a[row + k] * a[at + j * size + k]
            a[row + j] = np.sqrt(rest) if j == i else rest / a[at + j * size + j]
        total += np.log(a[row + i])
    return 2 * total if np.isfinite(total) else np.nan


@inlined
def _forward(a: Array, at: int, size: int, x: Array, first: int) -> None:
    for i in range(size):
        row = at + i * size
        x[first + i] = (x[first + i] - (dot(a[row : row + i], x[first:]) if i else 0.0)) / a[row + i]


@inlined
def _backward(a: Array, at: int, size: int, x: Array, first: int) -> None:
    for i in range(size - 1, -1, -1):
        x[first + i] /= a[at + i * size + i]
        if i:
            add_multiple(x[first : first + i], -x[first + i], a[at + i * size :])


@subroutine
def _invert(a: Array, at: int, size: int) -> None:
    """Turns a factor L into the lower triangle of (LLᵀ)⁻¹."""
    for j in range(size):
        a[at + j * size + j] = 1 / a[at + j * size + j]
        for i in range(j + 1, size):
            total = 0.0
            for k in range(j, i):
                total += a[at + i * size + k] * a[at + k * size + j]
            a[at + i * size + j] = -total / a[at + i * size + i]
    for i in range(size):
        for j in range(i + 1):
            total = 0.0
            for k in range(i, size):
                total += a[at + k * size + i] * a[at + k * size + j]
            a[at + i * size + j] = total


@kernel
def factorise(pattern: Pattern, stores: Array, log_determinants: Array) -> None:
    """Adds the identity to each member's matrix and factors it. The log determinants are by (member, cluster)."""
    q, groups, starts, effects = pattern.width, len(pattern.clusters), pattern.link_starts, pattern.link_effects
    links = groups * q * q
    for m in range(len(stores)):
        a, totals = stores[m], log_determinants[m]
        for g in range(groups):
            for j in range(q):
                a[(g * q + j) * q + j] += 1
            totals[pattern.clusters[g]] += _cholesky(a, g * q * q, q)
            for s in range(starts[g], starts[g + 1]):
                _forward(a, g * q * q, q, a, links + s * q)
                row = pattern.row_starts[effects[s]]
                for j in range(q):
                    own = a[links + s * q + j]
                    for t in range(starts[g], s + 1):
                        a[np.uintp(row + effects[t])] -= own * a[np.uintp(links + t * q + j)]
        for c in range(len(totals) if len(effects) else 0):
            at, size = pattern.dense_starts[c], pattern.cluster_starts[c + 1] - pattern.cluster_starts[c]
            for j in range(size):
                a[at + j * size + j] += 1
            totals[c] += _cholesky(a, at, size) if size <= LARGE else 0.0


@kernel
def solve(pattern: Pattern, stores: Array, sides: Array) -> None:
    """Replaces each of a member's right sides, (members, sides, effects), by the solution."""
    q, groups, starts, effects = pattern.width, len(pattern.clusters), pattern.link_starts, pattern.link_effects
    links = groups * q * q
    for m in range(len(stores)):
        a = stores[m]
        for x in sides[m]:
            for g in range(groups):
                _forward(a, g * q * q, q, x, g * q)
                for s in range(starts[g], starts[g + 1]):
                    for j in range(q):
                        x[effects[s]] -= a[links + s * q + j] * x[g * q + j]
            for c in range(len(pattern.cluster_starts) - 1 if len(effects) else 0):
                first, size = pattern.cluster_starts[c], pattern.cluster_starts[c + 1] - pattern.cluster_starts[c]
                _forward(a, pattern.dense_starts[c], size, x, first)
                _backward(a, pattern.dense_starts[c], size, x, first)
            for g in range(groups):
                for s in range(starts[g], starts[g + 1]):
                    for j in range(q):
                        x[g * q + j] -= a[links + s * q + j] * x[effects[s]]
                _backward(a, g * q * q, q, x, g * q)


@kernel
def invert(pattern: Pattern, stores: Array) -> None:
    """Turns each factor into the inverse. Any `LARGE` blocks must have been inverted already."""
    q, groups, starts, effects = pattern.width, len(pattern.clusters), pattern.link_starts, pattern.link_effects
    links, products = groups * q * q, np.empty(len(effects) * q)
    for m in range(len(stores)):
        a = stores[m]
        for c in range(len(pattern.cluster_starts) - 1 if len(effects) else 0):
            size = pattern.cluster_starts[c + 1] - pattern.cluster_starts[c]
            if size <= LARGE:
                _invert(a, pattern.dense_starts[c], size)
        for g in range(groups):
            for s in range(starts[g], starts[g + 1]):
                _backward(a, g * q * q, q, a, links + s * q)
            _invert(a, g * q * q, q)
            for s in range(starts[g], starts[g + 1]):
                row = pattern.row_starts[effects[s]]
                for j in range(q):
                    own = a[links + s * q + j]
                    total = a[row + effects[s]] * own
                    for t in range(starts[g], s):
                        entry = a[np.uintp(row + effects[t])]
                        total += entry * a[np.uintp(links + t * q + j)]
                        products[np.uintp(t * q + j)] += entry * own
                    products[s * q + j] = total
            for s in range(starts[g], starts[g + 1]):
                for j in range(q):
                    for k in range(j + 1):
                        a[(g * q + j) * q + k] += products[s * q + j] * a[links + s * q + k]
                for j in range(q):
                    a[links + s * q + j] = -products[s * q + j]
