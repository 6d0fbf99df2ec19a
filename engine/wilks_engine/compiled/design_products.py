"""Products of design matrices with vectors and with each other, for one block of rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.assembly import BLOCK
from wilks_engine.compiled.kernels import allocating_subroutine, inlined, subroutine
from wilks_engine.compiled.vectors import add_multiple, copy, dot, fill, four_dots, multiply, weighted_squares
from wilks_engine.design_matrix import DesignMatrix

_MANY = 100
"""With so many free dense columns, one matrix product is faster than a dot product for each pair."""
_PANEL = 96
"""That product is made for so many columns at a time, which leaves out most of the upper triangle."""
_ONES = np.ones(BLOCK)


class Designs(NamedTuple):
    """The stored entries of each block's `DesignMatrix`, one block after another, its dense columns first."""

    values: Array
    codes: Array
    entries: Array
    """Rows of (row of `values`, row of `codes`, first coefficient). −1 is for values of 1, and for codes of 0."""
    starts: Array
    """Where each block's entries begin, and then the end."""
    ones: Array


def side_by_side(matrices: Sequence[DesignMatrix | None], rows: int) -> Designs:
    """A block with no matrix has one coefficient, which is the same in every row."""
    entries, starts, stored, coded, size = list[tuple[int, int, int]](), [0], 0, 0, 0
    for matrix in matrices:
        if matrix is None:
            entries.append((-1, -1, size))
        else:
            entries += [(at, -1, size + column) for at, column in enumerate(matrix.dense_columns.tolist(), stored)]
            entries += [(stored + len(matrix.dense_columns) + k, coded + k, size) for k in range(len(matrix.codes))]
            stored, coded = stored + len(matrix.values), coded + len(matrix.codes)
        size += 1 if matrix is None else matrix.size
        starts.append(len(entries))
    given = [matrix for matrix in matrices if matrix is not None] or [DesignMatrix.of(np.empty((0, rows)))]
    values, codes = (
        np.ascontiguousarray(parts[0] if len(parts) == 1 else np.concatenate(parts))
        for parts in zip(*((matrix.values, matrix.codes) for matrix in given), strict=True)
    )
    return Designs(values, codes, np.array(entries, np.intp).reshape(-1, 3), np.array(starts), _ONES)


class Chosen(NamedTuple):
    """Each block's `entries` in the order: dense ones of free coefficients, dense ones of held, and indexed ones."""

    entries: Array
    ends: Array
    """For each block, where those three groups end."""


@inlined
def choose(designs: Designs, free: Array, chosen: Chosen) -> None:
    """Sorts the entries for these `free` coefficients."""
    entries = designs.entries
    for block in range(len(chosen.ends)):
        start, stop = designs.starts[block], designs.starts[block + 1]
        dense = moving = start
        for entry in range(start, stop):
            dense, moving = (
                dense + (entries[entry, 1] < 0),
                moving + (entries[entry, 1] < 0 and free[entries[entry, 2]]),
            )
        chosen.ends[block, 0], chosen.ends[block, 1], chosen.ends[block, 2] = moving, dense, stop
        next_free, next_held = start, moving
        for entry in range(start, stop):
            is_free = free[entries[entry, 2]]
            at = entry if entry >= dense else next_free if is_free else next_held
            next_free, next_held = next_free + is_free, next_held + (not is_free)
            for k in range(3):
                chosen.entries[at, k] = entries[entry, k]


@inlined
def linear_predictor(designs: Designs, block: int, first: int, theta: Array, eta: Array) -> None:
    """Sets `eta` to Xθ in the rows from `first` on."""
    fill(eta, 0.0)
    for entry in range(designs.starts[block], designs.starts[block + 1]):
        values, coded, column = _entry(designs, designs.entries, entry, first)
        if coded >= 0:
            codes, own = designs.codes[coded, first:], theta[column:]
            for i in range(len(eta)):
                eta[i] += own[codes[i]] * values[i]
        elif theta[column] != 0:
            add_multiple(eta, theta[column], values)


@inlined
def add_gradient(designs: Designs, block: int, first: int, slopes: Array, chosen: Chosen, gradient: Array) -> None:
    """Adds Xᵀ slopes."""
    _add_dots(designs, designs.entries, designs.starts[block], chosen.ends[block, 1], first, slopes, gradient)
    for entry in range(chosen.ends[block, 1], chosen.ends[block, 2]):
        values, coded, column = _entry(designs, designs.entries, entry, first)
        codes, own = designs.codes[coded, first:], gradient[column:]
        for i in range(len(slopes)):
            own[codes[i]] += slopes[i] * values[i]


@inlined
def add_curvature(
    designs: Designs, a: int, b: int, first: int, weights: Array, chosen: Chosen, scratch: Array, curvature: Array
) -> None:
    """Adds X_aᵀ diag(weights) X_b to the lower triangle. Of a dense column that is held it adds only the diagonal."""
    (entries, ends), starts, weighted = chosen, designs.starts, scratch[: len(weights)]
    many = a == b and ends[a, 0] - starts[a] >= _MANY
    if many:
        _add_dense(designs.values, entries[starts[a] : ends[a, 0]], first, weights, curvature)
    for at in range(ends[a, 0] if many else starts[a], ends[a, 2]):
        values, coded, column = _entry(designs, entries, at, first)
        if ends[a, 0] <= at < ends[a, 1]:
            curvature[column, column] += weighted_squares(weights, values) if a == b else 0.0
            continue
        multiply(weighted, weights, values)
        if coded < 0:
            _add_dots(designs, entries, starts[b], at + 1 if a == b else ends[b, 0], first, weighted, curvature[column])
        for other in range(ends[b, 1] if coded < 0 else starts[b], at + 1 if a == b else ends[b, 2]):
            if not ends[b, 0] <= other < ends[b, 1]:
                others, other_coded, other_column = _entry(designs, entries, other, first)
                _scatter(
                    designs.codes, (coded, other_coded), (column, other_column), first, weighted, others, curvature
                )


@inlined
def _add_dots(
    designs: Designs, entries: Array, start: int, stop: int, first: int, by_row: Array, totals: Array
) -> None:
    """Adds the product of `by_row` with each of a range of dense entries to the total of that entry's coefficient."""
    for at in range(start, stop, 4):
        last = stop - 1
        a, b = _entry(designs, entries, at, first)[0], _entry(designs, entries, min(at + 1, last), first)[0]
        c, d = (
            _entry(designs, entries, min(at + 2, last), first)[0],
            _entry(designs, entries, min(at + 3, last), first)[0],
        )
        found = four_dots(by_row, a, b, c, d) if at < last else (dot(by_row, a), 0.0, 0.0, 0.0)
        for k in range(min(4, stop - at)):
            totals[entries[at + k, 2]] += found[k]


@subroutine
def _scatter(
    codes: Array, coded: tuple[int, int], columns: tuple[int, int], first: int, x: Array, y: Array, curvature: Array
) -> None:
    for i in range(len(x)):
        j = columns[0] + (np.intp(codes[coded[0], first + i]) if coded[0] >= 0 else 0)
        k = columns[1] + (np.intp(codes[coded[1], first + i]) if coded[1] >= 0 else 0)
        curvature[max(j, k), min(j, k)] += x[i] * y[i]


@inlined
def _entry(designs: Designs, entries: Array, entry: int, first: int) -> tuple[Array, int, int]:
    stored = entries[entry, 0]
    values = designs.ones if stored < 0 else designs.values[stored, first:]
    return values, entries[entry, 1], entries[entry, 2]


@allocating_subroutine
def _add_dense(values: Array, entries: Array, first: int, weights: Array, curvature: Array) -> None:
    plain, weighted = np.empty((len(entries), len(weights))), np.empty((len(entries), len(weights)))
    for at in range(len(entries)):
        copy(plain[at], values[entries[at, 0], first:])
        multiply(weighted[at], weights, plain[at])
    for start in range(0, len(entries), _PANEL):
        product = weighted[start : start + _PANEL] @ plain[: start + _PANEL].T
        for j in range(len(product)):
            target = curvature[entries[start + j, 2]]
            for k in range(start + j + 1):
                target[entries[k, 2]] += product[j, k]
