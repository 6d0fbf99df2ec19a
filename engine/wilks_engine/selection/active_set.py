"""Newton's step for an elastic net, among the active coefficients and with their signs held.

The system is solved by a Cholesky factor that is updated as coefficients enter and leave. Where that would be larger
than the design itself, as with a wide ridge or a factor of many levels, it is solved by conjugate gradients.
"""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.cholesky import remove, row_of, solve_lower, solve_upper
from wilks_engine.compiled.kernels import as_index, inlined, subroutine
from wilks_engine.compiled.vectors import copy, dot, fill, multiply
from wilks_engine.selection.glm_rows import Columns, add_cross, add_product
from wilks_engine.tolerances import RANK, TINY, WELL_CONDITIONED

TIE = 1e-10
"""A slope must beat its penalty by this share to enter, or rounding would let in a copy of an active column."""
_LEAST_PIVOT = RANK / 100
"""As a share of the diagonal. Any less is rounding error."""
_ACCURACY = 1e-3
"""An iterative solution stops at this relative error, since the next Newton step corrects the rest."""
_RIDGE_LAG = 0.7
"""The factor is made again once the ridge term has fallen to this share of the one in it."""
_MOST_CG_STEPS = 200

ACTIVE, FACTORED = range(2)
"""The entries of `counts`: how many coefficients are active, and how many of the first of them the factor has."""


class ActiveSet(NamedTuple):
    """One fit's coefficients, its penalty's multipliers at λ = 1, and what is known of its Hessian."""

    b: Array
    gradient: Array
    """Of the loss."""
    l1: Array
    l2: Array
    signs: Array
    """0 for a coefficient that is not active."""
    order: Array
    """The active ones, in the order of the factor, as unsigned integers."""
    counts: Array
    factor: Array
    factored_ridge: Array
    """One number: the multiplier of `l2` in the factor, which lags behind the penalty's."""
    weights: Array
    """The IRLS weights of the Hessian, which may be those of an earlier point."""
    gram: Array
    """A Hessian for all the columns that was made along with those of the other folds, unless it would be too large."""


class Room(NamedTuple):
    """Vectors to work in."""

    by_row: Array
    slopes: Array
    """Of the objective, by place in the active set, as is `step`."""
    step: Array
    diagonal: Array
    """The Hessian's, which conjugate gradients must be given."""
    zeros: Array
    spare: Array
    """Three more."""


@inlined
def activate(fit: ActiveSet, j: int, sign: float) -> None:
    """Lets a coefficient move on one side of 0."""
    fit.signs[j], fit.order[fit.counts[ACTIVE]] = sign, j
    fit.counts[ACTIVE] += 1


@inlined
def set_slopes(fit: ActiveSet, lasso: float, ridge: float, room: Room) -> float:
    """Sets `room.slopes`, from which `newton_step` starts, and gives their root mean square."""
    total = 0.0
    for at, j in enumerate(fit.order[: fit.counts[ACTIVE]]):
        room.slopes[at] = fit.gradient[j] + lasso * fit.l1[j] * fit.signs[j] + ridge * fit.l2[j] * fit.b[j]
        total += room.slopes[at] ** 2
    return float(np.sqrt(total / max(fit.counts[ACTIVE], 1)))


@subroutine
def newton_step(
    columns: Columns, fit: ActiveSet, gram: Array, penalty: tuple[float, float], direct: bool, room: Room
) -> bool:
    """Moves `fit.b`. The step holds only until the first coefficient reaches 0, and the rest then go on without it.

    The Hessian is `gram`, or if that is empty is found from the rows. False if the step is incomplete, because
    conjugate gradients did not converge, or a coefficient that should enter has been left for the next.
    """
    (lasso, ridge), b, order, counts, slopes, step = penalty, fit.b, fit.order, fit.counts, room.slopes, room.step
    complete = True
    while True:
        if direct:
            complete &= _solve_by_cholesky(columns, fit, gram, penalty, room)
        elif not _solve_by_conjugate_gradients(columns, fit, ridge, room):
            return False
        share = 1.0
        for at in range(counts[ACTIVE]):
            j = order[at]
            step[at] = step[at] * fit.signs[j]
            if lasso * fit.l1[j] > 0 and step[at] > 0:
                share = min(share, abs(b[j]) / step[at])
        kept = 0
        for at in range(counts[ACTIVE]):
            j = order[at]
            if share < 1 and lasso * fit.l1[j] > 0 and step[at] > 0 and abs(b[j]) / step[at] <= share:
                b[j] = fit.signs[j] = 0.0
                if kept < counts[FACTORED]:
                    remove(fit.factor, kept, counts[FACTORED], room.spare[0], room.spare[1])
                    counts[FACTORED] -= 1
            else:
                b[j] -= share * step[at] * fit.signs[j]
                order[kept], slopes[kept], kept = j, (1 - share) * slopes[at], kept + 1
        if kept == counts[ACTIVE]:
            return complete
        counts[ACTIVE] = kept


@inlined
def _solve_by_cholesky(columns: Columns, fit: ActiveSet, gram: Array, penalty: tuple[float, float], room: Room) -> bool:
    """Sets `room.step` to H⁻¹ slopes, after adding to the factor those that have entered. False if some must wait."""
    (lasso, ridge), counts, slopes, step = penalty, fit.counts, room.slopes, room.step
    if counts[FACTORED] == 0 or not _RIDGE_LAG * fit.factored_ridge[0] <= ridge <= fit.factored_ridge[0]:
        counts[FACTORED], fit.factored_ridge[0] = 0, ridge
    copy(step[: counts[FACTORED]], slopes)
    solve_lower(fit.factor, step[: counts[FACTORED]])
    entrants, singular, complete = 0, False, True
    while counts[FACTORED] < counts[ACTIVE]:
        at = counts[FACTORED]
        j, row = fit.order[at], fit.factor[row_of(at)]
        _hessian_row(columns, fit, gram, row, room)
        diagonal = row[at] + fit.factored_ridge[0] * fit.l2[j]
        solve_lower(fit.factor, row[:at])
        pivot, slope = diagonal - dot(row[:at], row), slopes[at] - dot(row[:at], step)
        entering, weak = fit.b[j] == 0, pivot < WELL_CONDITIONED * diagonal
        # A combination of active columns enters only to lower the penalty, by taking the place of one of them. It does
        # so alone, since the factor has few digits left for any other.
        idle = entering and pivot < RANK * diagonal and abs(slope) <= TIE * (lasso * fit.l1[j] + 1)
        waits = entering and not idle and lasso * fit.l1[j] > 0 and (singular or (weak and entrants > 0))
        if idle or waits:
            complete &= not waits
            fit.signs[j], counts[ACTIVE] = 0.0, counts[ACTIVE] - 1
            for later in range(at, counts[ACTIVE]):
                fit.order[later], slopes[later] = fit.order[later + 1], slopes[later + 1]
        else:
            row[at] = np.sqrt(max(pivot, _LEAST_PIVOT * diagonal) + TINY)
            step[at] = slope / row[at]
            counts[FACTORED], entrants, singular = at + 1, entrants + entering, singular or (weak and entering)
    step, excess = step[: counts[ACTIVE]], fit.factored_ridge[0] - ridge
    solve_upper(fit.factor, step)
    # Each refinement for the factor's excess of ridge multiplies the error by that excess, as a share, or less.
    error = rate = excess / fit.factored_ridge[0] if excess else 0.0
    while error > _ACCURACY:
        for at in range(len(step)):
            step[at] = slopes[at] + excess * fit.l2[fit.order[at]] * step[at]
        solve_lower(fit.factor, step)
        solve_upper(fit.factor, step)
        error *= rate
    return complete


@inlined
def _solve_by_conjugate_gradients(columns: Columns, fit: ActiveSet, ridge: float, room: Room) -> bool:
    """Sets `room.step` to about H⁻¹ slopes, with `room.diagonal` as the preconditioner."""
    active, direction, product = fit.order[: fit.counts[ACTIVE]], room.zeros, room.spare[0]
    residual, inverse, step, size = room.spare[1], room.spare[2], room.step, 0.0
    for at, j in enumerate(active):
        step[at], residual[at], inverse[at] = 0.0, room.slopes[at], 1 / (room.diagonal[j] + ridge * fit.l2[j] + TINY)
        direction[j] = residual[at] * inverse[at]
        size += residual[at] * direction[j]
    enough = _ACCURACY**2 * size
    for _ in range(_MOST_CG_STEPS):
        if not size > enough:
            break
        _times_hessian(columns, fit, active, direction, product, room)
        curvature = 0.0
        for j in active:
            product[j] += (ridge * fit.l2[j] + RANK * room.diagonal[j]) * direction[j]
            curvature += direction[j] * product[j]
        earlier, length, size = size, size / curvature, 0.0
        for at, j in enumerate(active):
            step[at] += length * direction[j]
            residual[at] -= length * product[j]
            size += residual[at] * residual[at] * inverse[at]
        for at, j in enumerate(active):
            direction[j] = residual[at] * inverse[at] + size / earlier * direction[j]
    fill(direction, 0.0)
    return size <= enough


@subroutine
def _times_hessian(columns: Columns, fit: ActiveSet, active: Array, vector: Array, product: Array, room: Room) -> None:
    fill(room.by_row, 0.0)
    add_product(columns, active, vector, as_index(0), room.by_row)
    for i in range(len(room.by_row)):
        room.by_row[i] *= fit.weights[i]
    fill(product, 0.0)
    add_cross(columns, active, room.by_row, as_index(0), product)


@subroutine
def _hessian_row(columns: Columns, fit: ActiveSet, gram: Array, row: Array, room: Room) -> None:
    """Its entries for the last of the first so many active coefficients, with each of those."""
    active, unit, product = fit.order[: len(row)], room.zeros, room.spare[0]
    j = active[-1]
    if len(gram):
        product = gram[j]
    elif len(columns.codes):
        unit[j] = 1.0
        _times_hessian(columns, fit, active, unit, product, room)
        unit[j] = 0.0
    else:
        multiply(room.by_row, fit.weights, columns.values[j])
        for k in active:
            product[k] = dot(room.by_row, columns.values[k])
    for at in range(len(row)):
        row[at] = product[active[at]]
