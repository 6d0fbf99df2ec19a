"""The work that Newton's method does at one point of a `Compiled` objective, all of it inside the kernel."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.design_products import choose
from wilks_engine.compiled.interpreter import RowSum, Workspace, run_section, workspace_for
from wilks_engine.compiled.kernels import allocating_subroutine, as_index, inlined, subroutine
from wilks_engine.compiled.vectors import copy, dot, fill
from wilks_engine.optimise.conjugate import (
    ALONE,
    HELD,
    MIXED,
    Scratch,
    add_moves,
    along,
    least_of,
    member_axes,
    scratch_for,
)
from wilks_engine.optimise.objective import EXACT, FROM_SD, SCORING, SQUARES, ClosedForm
from wilks_engine.optimise.quadratic import Quadratic, diagonalise_member, scale_member
from wilks_engine.optimise.space import clipped, needs_unit

_REFINABLE = 1e-10
"""Normal equations with this least curvature have six digits, and twelve once they are solved again for the error."""


class Room(NamedTuple):
    """What the work at one point writes to."""

    work: Workspace
    scratch: Scratch
    there: Quadratic
    """Of one member: the model at the point."""
    lower: Array
    movable: Array
    added: Array
    ones: Array


@allocating_subroutine
def room_for(rows: RowSum, there: Quadratic) -> Room:
    """For as many coefficients as `there` has."""
    size, work = there.theta.shape[1], workspace_for(rows, np.empty((0, 0, 0)))
    lower, movable = np.empty((size, size)), np.empty(size, np.bool_)
    return Room(work, scratch_for(size), there, lower, movable, np.empty(size), np.ones(size))


@inlined
def visit(rows: RowSum, member: int, free: Array, box: Array, n: float, spectral: bool, room: Room) -> bool:
    """Completes `room.there` from its `theta` and `exact`. False if that takes the care of `expanded_model`.

    The `free` coefficients must have been chosen in `room.work`.
    """
    there, lower, movable = room.there, room.lower, room.movable
    theta, gradient = there.theta[0], there.gradient[0]
    for j in range(len(theta)):
        if needs_unit(theta[j]):
            return False
    section = EXACT if there.exact[0] else SCORING
    total = there.value[0] = run_section(rows, section, member, theta, room.work, gradient, lower)
    for j in range(len(theta)):
        if there.value[0] == np.inf:
            gradient[j] = lower[j, j] = 0.0
        total += gradient[j] + lower[j, j]
        movable[j] = free[j] and there.value[0] < np.inf
    if there.value[0] < np.inf and not np.isfinite(total):
        return False
    scale_member(there, as_index(0), room.ones, lower, box, movable, room.added)
    return diagonalise_member(there, as_index(0), (lower, room.added, gradient), movable, n, spectral, room.scratch)


@subroutine
def project(rows: RowSum, form: ClosedForm, member: int, free: Array, box: Array, n: float, room: Room) -> bool:
    """Solves for the free coefficients of `room.there` that have a closed form. False if that takes a QR factor."""
    there, solved, theta = room.there, room.movable, room.there.theta[0]
    gradient, axes, moves, count = there.gradient[0], member_axes(there.axes, as_index(0)), room.added, 0
    for j in range(len(theta)):
        solved[j] = free[j] and form.linear[j]
        theta[j], count = 0.0 if solved[j] else theta[j], count + solved[j]
    for turn in range(2 if count else 0):
        choose(rows.designs, solved, room.work.chosen)
        run_section(rows, as_index(SCORING), member, theta, room.work, gradient, room.lower)
        if turn == 0:
            fill(room.added, 0.0)
            there.value[0], derivatives = 0.0, (room.lower, room.added, gradient)
            defined = diagonalise_member(there, as_index(0), derivatives, solved, np.inf, turn < 0, room.scratch)
            if not (defined and least_of(axes.curvatures)[1] > _REFINABLE):
                return False
        for j in range(len(theta)):
            if solved[j] and axes.kinds[j] == HELD:
                return False
            # The second turn needs no matrix.
            gradient[j], solved[j] = gradient[j] if axes.kinds[j] != HELD else 0.0, False
        for j in range(len(theta)):
            moves[j] = -along(axes, j, gradient) / axes.curvatures[j]
        add_moves(axes, moves, theta)
        if not np.isfinite(dot(moves, moves)):
            return False
    choose(rows.designs, free, room.work.chosen)
    if form.sd >= 0 and free[form.sd]:
        squares = run_section(rows, as_index(SQUARES), member, theta, room.work, gradient[:0], room.lower)
        theta[form.sd] = max(np.sqrt(squares / n), form.least_sd)
        theta[form.sd] = run_section(rows, as_index(FROM_SD), member, theta, room.work, gradient[:0], room.lower)
    for j in range(len(theta) if count or form.sd >= 0 else 0):
        theta[j] = clipped(theta[j], box[0, j], box[1, j])
    return True


@inlined
def copy_member(target: Quadratic, m: int, source: Quadratic, at: int) -> None:
    """Sets one member of `target` to one of `source`."""
    axes, given = member_axes(target.axes, m), member_axes(source.axes, at)
    target.value[m], target.noise[m], target.exact[m] = source.value[at], source.noise[at], source.exact[at]
    for j in range(target.theta.shape[1]):
        target.theta[m, j], target.gradient[m, j] = source.theta[at, j], source.gradient[at, j]
        axes.kinds[j], axes.slopes[j], axes.curvatures[j] = given.kinds[j], given.slopes[j], given.curvatures[j]
        target.root_diagonal[m, j] = source.root_diagonal[at, j]
    for j in range(target.theta.shape[1]):
        if given.kinds[j] == MIXED:
            copy(axes.vectors[j], given.vectors[j])
        elif given.kinds[j] == ALONE:
            axes.vectors[j, j] = given.vectors[j, j]
