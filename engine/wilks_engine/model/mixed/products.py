"""Products with Z, for each member of a batch.

Values of Z are (members, columns, rows), and effects (members, effects). What is by row comes as (shifted parameters,
members, rows), and weights W as (parameters, parameters, members, rows).
"""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.design_products import Designs
from wilks_engine.compiled.kernels import kernel
from wilks_engine.compiled.vectors import dot, multiply
from wilks_engine.model.mixed.random_design import Pattern


def times(pattern: Pattern, z: Array, effects: Array, parameters: int) -> Array:
    """Zu."""
    _times(pattern.effects, pattern.owners, z, effects, found := np.zeros((parameters, len(effects), z.shape[2])))
    return found


def sums(pattern: Pattern, z: Array, by_row: Array) -> Array:
    """Zᵀv."""
    found = np.zeros((by_row.shape[1], len(pattern.row_starts)))
    _sums(pattern.effects, pattern.owners, z, np.ascontiguousarray(by_row), found)
    return found


def gram(pattern: Pattern, z: Array, weights: Array) -> Array:
    """ZᵀWZ, as each member's store."""
    _gram(pattern.positions, pattern.owners, z, weights, found := np.zeros((len(z), pattern.dense_starts[-1])))
    return found


def sandwich(pattern: Pattern, z: Array, stores: Array, weights: Array) -> tuple[Array, Array]:
    """For a symmetric S: each row's block of ZSZᵀ; and the sums over groups of the diagonal blocks of ZᵀWZS.

    Those sums are (members, columns, columns), and mean something only within a covariance block.
    """
    by_row, totals = np.zeros(weights.shape), np.zeros((len(z), z.shape[1], z.shape[1]))
    _sandwich(pattern.positions, pattern.owners, z, stores, weights, by_row, totals)
    return by_row, totals


def design_sums(pattern: Pattern, z: Array, weights: Array, designs: Designs, size: int) -> Array:
    """XᵀWZ as (members, coefficients, effects). Here W is (shifted parameters, all blocks of X, members, rows)."""
    found = np.zeros((len(z), size, len(pattern.row_starts)))
    _design_sums(pattern.effects, pattern.owners, z, weights, designs, found)
    return found


def totals_by(codes: Array, values: Array, count: int) -> Array:
    """Each member's sum of `values` for each code."""
    _totals_by(codes, np.ascontiguousarray(values), found := np.zeros((len(values), count)))
    return found


@kernel
def _times(places: Array, owners: Array, z: Array, effects: Array, found: Array) -> None:
    for m in range(len(effects)):
        for e in range(len(places)):
            target, at, values, own = found[owners[e], m], places[e], z[m % len(z), e], effects[m]
            for i in range(len(at)):
                target[i] += values[i] * own[at[i]]


@kernel
def _sums(places: Array, owners: Array, z: Array, by_row: Array, found: Array) -> None:
    for m in range(len(found)):
        for e in range(len(places)):
            source, at, values, target = by_row[owners[e], m], places[e], z[m % len(z), e], found[m]
            for i in range(len(at)):
                target[at[i]] += values[i] * source[i]


@kernel
def _gram(positions: Array, owners: Array, z: Array, weights: Array, found: Array) -> None:
    for m in range(len(z)):
        for e in range(len(owners)):
            for f in range(e + 1):
                at, w, x, y = positions[e * (e + 1) // 2 + f], weights[owners[e], owners[f], m], z[m, e], z[m, f]
                store = found[m]
                for i in range(len(at)):
                    store[at[i]] += w[i] * x[i] * y[i]


@kernel
def _sandwich(
    positions: Array, owners: Array, z: Array, stores: Array, weights: Array, by_row: Array, totals: Array
) -> None:
    scaled, weighted = np.empty(z.shape[2]), np.empty(z.shape[2])
    for m in range(len(z)):
        store = stores[m]
        for f in range(len(owners)):
            for g in range(len(owners)):
                high, low = max(f, g), min(f, g)
                at, values = positions[high * (high + 1) // 2 + low], z[m, g]
                target, own, w = by_row[owners[f], owners[g], m], z[m, f], weights[owners[f], owners[g], m]
                for i in range(len(at)):
                    scaled[i] = store[at[i]] * values[i]
                for i in range(len(at)):
                    target[i] += scaled[i] * own[i]
                multiply(weighted, scaled, w)
                for e in range(len(owners)):
                    totals[m, e, f] += dot(weighted, z[m, e]) if owners[e] == owners[f] else 0.0


@kernel
def _design_sums(places: Array, owners: Array, z: Array, weights: Array, designs: Designs, found: Array) -> None:
    weighted = np.empty(z.shape[2])
    for m in range(len(z)):
        for e in range(len(places)):
            at = places[e]
            for block in range(len(designs.starts) - 1):
                multiply(weighted, z[m, e], weights[owners[e], block, m])
                for stored, coded, column in designs.entries[designs.starts[block] : designs.starts[block + 1]]:
                    target = found[m, column:]
                    for i in range(len(at)):
                        value = weighted[i] * designs.values[stored, i] if stored >= 0 else weighted[i]
                        target[designs.codes[coded, i] if coded >= 0 else 0, at[i]] += value


@kernel
def _totals_by(codes: Array, values: Array, found: Array) -> None:
    for m in range(len(values)):
        source, target = values[m], found[m]
        for i in range(len(codes)):
            target[np.uintp(codes[i])] += source[i]
