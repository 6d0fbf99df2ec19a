"""Conjugate directions of a symmetric matrix, along which a quadratic is a sum of squares.

The coefficients of one factor share no row, so their block of a Hessian is diagonal. That block is eliminated first,
and the cubic work is only on the rest.
"""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import allocating_subroutine, inlined, subroutine
from wilks_engine.compiled.vectors import add_multiple, dot, fill
from wilks_engine.tolerances import LEAST_CURVATURE, TINY, WELL_CONDITIONED

_LEAST_RUN = 12
"""A shorter diagonal block is not worth setting apart."""
_MOST_SPECTRAL = 40
"""Eigenvectors of a larger matrix cost more than the damped steps that they save."""


HELD, ALONE, MIXED = range(3)
"""The kinds of a coefficient's axis: it has none, it moves only that coefficient, or it may move any."""


class Axes(NamedTuple):
    """Conjugate directions, one for each coefficient that can move, for one matrix or for each of a batch."""

    kinds: Array
    vectors: Array
    """Each axis is a row. Of one that is ALONE only the diagonal is set, and of one that is HELD nothing."""
    slopes: Array
    """0 where HELD."""
    curvatures: Array
    """Scaled so that 1 is the curvature along one coefficient alone; and 1 where HELD."""


@inlined
def member_axes(axes: Axes, m: int) -> Axes:
    """Those of one member of a batch."""
    return Axes(axes.kinds[m], axes.vectors[m], axes.slopes[m], axes.curvatures[m])


@inlined
def add_moves(axes: Axes, moves: Array, total: Array) -> None:
    """Adds each axis, times its move."""
    for j in range(len(total)):
        if axes.kinds[j] == MIXED:
            add_multiple(total, moves[j], axes.vectors[j])
        elif axes.kinds[j] == ALONE:
            total[j] += moves[j] * axes.vectors[j, j]


@inlined
def along(axes: Axes, j: int, vector: Array) -> float:
    """The product of one axis with a vector."""
    if axes.kinds[j] == MIXED:
        return dot(vector, axes.vectors[j])
    return axes.vectors[j, j] * vector[j] if axes.kinds[j] == ALONE else 0.0


@inlined
def least_of(curvatures: Array) -> tuple[int, float]:
    """The place of the least curvature, and that or 1, whichever is less."""
    place, least = 0, 1.0
    for j in range(len(curvatures)):
        place, least = j if curvatures[j] < least else place, min(curvatures[j], least)
    return place, least


class Scratch(NamedTuple):
    """Room for the work on one matrix."""

    at: Array
    scale: Array
    values: Array
    scaled: Array
    vectors: Array


@allocating_subroutine
def scratch_for(size: int) -> Scratch:
    """For matrices of so many rows."""
    square = (size, size)
    return Scratch(np.empty(size, np.intp), np.empty(size), np.empty(size), np.empty(square), np.empty(square))


@subroutine
def diagonalise(
    lower: Array,
    added: Array,
    gradient: Array,
    movable: Array,
    height: float,
    spectral: bool,
    scratch: Scratch,
    found: Axes,
) -> bool:
    """Finds the axes of a matrix with `added` on its diagonal, and then scaled to 1 there.

    Only its `lower` triangle is read. `height` is about how far the function can fall. With `spectral` the axes are
    eigenvectors. False if the matrix is undefined.
    """
    at, scale, values, scaled, vectors = scratch
    count = lead = 0
    start, stop = diagonal_run(lower)
    for turn in range(0 if stop else 1, 2):
        lead = count
        for j in range(len(gradient)):
            diagonal = lower[j, j] + added[j]
            if movable[j] and (start <= j < stop and diagonal > 0) == (turn == 0):
                # Where the curvature vanishes but the slope does not, the slope sets the scale of a step.
                metric = max(abs(diagonal), gradient[j] ** 2 / height)
                if metric > TINY:
                    at[count], scale[count] = j, 1 / np.sqrt(metric)
                    values[count] = diagonal * scale[count] * scale[count]
                    values[count] = values[count] if turn else max(values[count], LEAST_CURVATURE)
                    count += 1
    total = 0.0
    for j in range(count):
        total += values[j]
        for k in range(j if j >= lead else 0):
            scaled[j - lead, k] = lower[max(at[j], at[k]), min(at[j], at[k])] * scale[j] * scale[k]
            total += scaled[j - lead, k]
        if j >= lead:
            scaled[j - lead, j] = values[j]
    for j in range(len(gradient)):
        found.kinds[j], found.slopes[j], found.curvatures[j] = HELD, 0.0, 1.0
    if not (np.isfinite(total) and _directions(scaled, lead, count, spectral, values, vectors)):
        return False
    for k in range(count):
        axis, slope = found.vectors[at[k]], 0.0
        if k < lead:
            axis[at[k]], slope = scale[k], gradient[at[k]] * scale[k]
        else:
            fill(axis, 0.0)
            for j in range(count):
                axis[at[j]] = scale[j] * vectors[k - lead, j]
                slope += gradient[at[j]] * axis[at[j]]
        found.kinds[at[k]], found.slopes[at[k]], found.curvatures[at[k]] = (
            ALONE if k < lead else MIXED,
            slope,
            values[k],
        )
    return True


@subroutine
def diagonal_run(lower: Array) -> tuple[int, int]:
    """The start and the end of the longest run of rows whose own block is diagonal, if it is long enough to count."""
    start = best_start = best_stop = 0
    for j in range(len(lower) if len(lower) >= _LEAST_RUN else 0):
        row, nonzero = lower[j, start:j], 0
        for k in range(len(row)):
            nonzero += row[k] != 0
        while nonzero:
            nonzero -= lower[j, start] != 0
            start += 1
        if j + 1 - start > max(best_stop - best_start, _LEAST_RUN - 1):
            best_start, best_stop = start, j + 1
    return best_start, best_stop


@inlined
def _directions(border: Array, lead: int, count: int, spectral: bool, values: Array, vectors: Array) -> bool:
    """The first `lead` rows of the matrix are the diagonal `values`, and `border` holds the others' lower triangle.

    Fills `vectors` with a direction of length 1 for each of those others, and `values` with the curvature along it.
    False if that overflows.
    """
    rest = count - lead
    # The Schur complement of the diagonal block takes the place of the square, and the multipliers that of the rest.
    for j in range(rest if lead else 0):
        for k in range(lead):
            vectors[j, k] = border[j, k]
            border[j, k] /= values[k]
        for k in range(j + 1):
            border[j, lead + k] -= dot(vectors[j, :lead], border[k])
            if not np.isfinite(border[j, lead + k]):
                return False
    if (spectral and 0 < rest <= _MOST_SPECTRAL) or not _inverse_cholesky(border, lead, rest, values, vectors):
        _eigenvectors(border, lead, rest, values, vectors)
    for j in range(rest if lead else 0):
        vector = vectors[j, :count]
        fill(vector[:lead], 0.0)
        for k in range(rest):
            if vector[lead + k] != 0:
                add_multiple(vector[:lead], -vector[lead + k], border[k])
        square = dot(vector, vector)
        values[lead + j] /= square
        shrink = 1 / np.sqrt(square)
        for k in range(count):
            vector[k] *= shrink
    return True


@inlined
def _inverse_cholesky(border: Array, lead: int, rest: int, values: Array, vectors: Array) -> bool:
    """The rows of that factor are conjugate, at a tenth of what eigenvectors cost. False unless it safely exists."""
    for i in range(rest):
        row, vector = border[i, lead : lead + rest], vectors[i, lead : lead + rest]
        pivot = row[i]
        fill(vector, 0.0)
        for j in range(i):
            earlier = vectors[j, lead : lead + j + 1]
            total = dot(earlier, row)
            if total != 0:
                loading = total / values[lead + j]
                pivot -= total * loading
                add_multiple(vector[: j + 1], -loading, earlier)
        vector[i] = 1.0
        square = dot(vector[: i + 1], vector)
        values[lead + i], shrink = pivot / square, 1 / np.sqrt(square)
        if not values[lead + i] > 10 * WELL_CONDITIONED:
            return False
        for k in range(i + 1):
            vector[k] *= shrink
    return True


@allocating_subroutine
def _eigenvectors(border: Array, lead: int, rest: int, values: Array, vectors: Array) -> None:
    matrix = np.empty((rest, rest))
    for j in range(rest):
        for k in range(j + 1):
            matrix[j, k] = matrix[k, j] = border[j, lead + k]
    found, columns = np.linalg.eigh(matrix)
    for j in range(rest):
        values[lead + j] = found[j]
        for k in range(rest):
            vectors[j, lead + k] = columns[k, j]
