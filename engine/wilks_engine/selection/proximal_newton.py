"""Minimises an elastic net at one lambda, from its solution at the last.

Each step lets in the coefficients whose slopes beat their penalties, takes Newton's step among the active ones, and is
halved until it gains. `optimise.orthant_wise` solves the same problem for any model. This one uses the form of a GLM to
keep a Hessian over many steps and lambdas, and to leave most columns unread.
"""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import as_index, inlined, kernel, subroutine
from wilks_engine.compiled.vectors import add_multiple, copy, dot, fill
from wilks_engine.selection.active_set import (
    ACTIVE,
    FACTORED,
    TIE,
    ActiveSet,
    Room,
    activate,
    newton_step,
    set_slopes,
)
from wilks_engine.selection.glm_rows import (
    GAUSSIAN,
    Columns,
    Family,
    add_cross,
    add_product,
    losses_and_means,
    set_irls_weights,
)

_MOST_STEPS = 100
_USUAL_STEPS = 20
"""After these the columns are taken to be nearly collinear, and the steps are made with more care."""
_COLLINEAR_TOLERANCE = 2e-6
"""Added to the tolerance for such columns, as a share of the largest coefficient: more digits are not defined."""
_ROUNDING = 1e-13
"""A relative rise in the objective that is only rounding error in its sum."""
_SLOPE_ROUNDING, _LEAST_EXCESS = 1e-14, 1e-7
"""In units of the response: rounding error in a slope, and an excess over its penalty that must not be left."""
_BLOCK = 256
"""Rows whose active columns stay in the processor's cache between the linear predictor and the gradient."""

LOSS, FIRST_LOSS, MOVED, WASTED, TOLERANCE, SLOPE_UNIT, OWN_HESSIAN, DIRECT = range(8)
"""The entries of a member's `state`. MOVED is how far the fitted means have gone since the columns were screened, and
WASTED counts the steps that a newer Hessian would have saved. With OWN_HESSIAN the member has left its `gram` behind,
and with DIRECT conjugate gradients have failed it."""


class Data(NamedTuple):
    """What all members share."""

    family: Family
    columns: Columns
    squares: Columns
    y: Array
    offset: Array


class Members(NamedTuple):
    """The fits to the whole data and to folds of it, which differ in their row weights. Arrays are by member."""

    fits: ActiveSet
    row_weights: Array
    """They sum to 1."""
    means: Array
    earlier: Array
    """The coefficients at the lambda before the last."""
    first: Array
    """A Gaussian's coefficients and gradient where its loss was FIRST_LOSS: (members, 2, coefficients)."""
    norms: Array
    """Each column's root mean square."""
    bounds: Array
    """For each coefficient that is not active, a number that the size of its slope cannot exceed."""
    state: Array


class _Work(NamedTuple):
    room: Room
    residuals: Array
    block: Array
    call: Array
    start: Array


@kernel
def solve_all(data: Data, members: Members, lasso: float, ridge: float, onward: float, barred: Array) -> bool:
    """Minimises each member's loss + lasso Σ l1 |b| + ½ ridge Σ l2 b², with the `barred` coefficients at 0.

    Each starts `onward` of its last solution, as a share of the way that it came there. False if any fails to converge.
    """
    (size, n), fits, converged = (len(barred), len(data.y)), members.fits, True
    room = Room(np.empty(n), np.empty(size), np.empty(size), np.empty(size), np.zeros(size), np.empty((3, size)))
    work = _Work(room, np.empty(n), np.empty((3, _BLOCK)), np.zeros(9, np.intp), np.empty(size))
    for m in range(len(members.state)):
        fit = ActiveSet(
            fits.b[m],
            fits.gradient[m],
            fits.l1[m],
            fits.l2[m],
            fits.signs[m],
            fits.order[m],
            fits.counts[m],
            fits.factor[m],
            fits.factored_ridge[m],
            fits.weights[m],
            fits.gram[m],
        )
        _start(data, members, m, fit, lasso, ridge, onward, work)
        converged &= _solve(data, members, m, fit, lasso, ridge, barred, work)
    return converged


@inlined
def _start(
    data: Data, members: Members, m: int, fit: ActiveSet, lasso: float, ridge: float, onward: float, work: _Work
) -> None:
    b, last, before = fit.b, members.earlier[m], _objective(fit, members.state[m], lasso, ridge)
    copy(work.start, b)
    for j in fit.order[: fit.counts[ACTIVE]]:
        guess = b[j] + onward * (b[j] - last[j])
        b[j] = 0.0 if lasso * fit.l1[j] > 0 and guess * fit.signs[j] < 0 else guess
    copy(last, work.start)
    _evaluate(data, members, m, fit, work)
    if onward and not _objective(fit, members.state[m], lasso, ridge) <= before:
        copy(b, last)
        _evaluate(data, members, m, fit, work)


@inlined
def _solve(
    data: Data, members: Members, m: int, fit: ActiveSet, lasso: float, ridge: float, barred: Array, work: _Work
) -> bool:
    state, b, start, last = members.state[m], fit.b, work.start, np.inf
    stale = not len(fit.gram) and data.family.code != GAUSSIAN and 8 * state[WASTED] > fit.counts[ACTIVE]
    for steps in range(_MOST_STEPS):
        count = fit.counts[ACTIVE]
        excess = _admit(data, members, m, fit, lasso, barred, work)
        entered = fit.counts[ACTIVE] > count
        # Where equal columns share a coefficient, a step from slopes that are only rounding error could be any size.
        if set_slopes(fit, lasso, ridge, work.room) < _SLOPE_ROUNDING * state[SLOPE_UNIT] and lasso > 0:
            return True
        before, careful = _objective(fit, state, lasso, ridge), steps >= _USUAL_STEPS
        small = len(fit.gram) > 0 or fit.counts[ACTIVE] <= 2 * min(data.columns.values.shape)
        direct = small or careful or state[DIRECT] > 0
        if stale or careful or not direct:
            fit.counts[FACTORED], state[WASTED], state[OWN_HESSIAN] = 0, 0, True
        if state[OWN_HESSIAN] and fit.counts[FACTORED] == 0:
            set_irls_weights(data.family, members.row_weights[m], members.means[m], fit.weights)
        if not direct and (steps == 0 or entered or stale):
            fill(work.room.diagonal, 0.0)
            add_cross(data.squares, fit.order[: fit.counts[ACTIVE]], fit.weights, as_index(0), work.room.diagonal)
        copy(start, b)
        gram, count = fit.gram[: 0 if state[OWN_HESSIAN] else len(b)], fit.counts[ACTIVE]
        solved = newton_step(data.columns, fit, gram, (lasso, ridge), direct, work.room)
        size, largest, gain = _change(start, b, fit.gradient)
        tolerance = state[TOLERANCE] + _COLLINEAR_TOLERANCE * careful * largest
        # Steps that shrink by a ratio leave about that share of the last one still to go.
        steady = steps > 0 and not entered and fit.counts[ACTIVE] == count and size < 100 * tolerance
        blocked = size < tolerance and excess > _LEAST_EXCESS * state[SLOPE_UNIT] and fit.counts[ACTIVE] < count
        state[DIRECT] = state[DIRECT] or (not direct and (blocked or not solved))
        if solved and not blocked and (size < tolerance or (steady and size * size / last < tolerance / 4)):
            state[LOSS], state[WASTED] = state[LOSS] + gain, state[WASTED] + max(steps - 1, 0)
            return True
        stale, last = size > 0.3 * last and data.family.code != GAUSSIAN, size * (1.0 if solved else 1e-3)
        for _ in range(40):
            _evaluate(data, members, m, fit, work)
            if _objective(fit, state, lasso, ridge) <= before + _ROUNDING * (1 + abs(before) + state[FIRST_LOSS]):
                break
            for j in range(len(b)):
                b[j] = (b[j] + start[j]) / 2
                if b[j] != 0 and fit.signs[j] == 0:
                    activate(fit, j, np.sign(b[j]))
            # A step that was cut says nothing of the rate of convergence, so it must not end the next one early.
            stale, last = True, last * 1e-3
    return False


@inlined
def _needs_no_rows(data: Data, state: Array) -> bool:
    """A Gaussian's loss is exactly the quadratic that its `gram` gives, as in glmnet's covariance updates."""
    return data.family.code == GAUSSIAN and not state[OWN_HESSIAN]


@subroutine
def _evaluate(data: Data, members: Members, m: int, fit: ActiveSet, work: _Work) -> None:
    """The loss, the fitted means, and the gradient in the active columns and the indexed ones."""
    active, loss, moved = fit.order[: fit.counts[ACTIVE]], 0.0, 0.0
    if _needs_no_rows(data, members.state[m]):
        origin, gradient = members.first[m, 0], members.first[m, 1]
        copy(fit.gradient, gradient)
        for j in active:
            add_multiple(fit.gradient, fit.b[j] - origin[j], fit.gram[j])
        for j in active:
            loss += (fit.b[j] - origin[j]) * (gradient[j] + fit.gradient[j]) / 2
        members.state[m, LOSS] = members.state[m, FIRST_LOSS] + loss
        return
    fill(fit.gradient, 0.0)
    for first in range(0, len(data.y), _BLOCK):
        residuals, y, weights = work.residuals[first : first + _BLOCK], data.y[first:], members.row_weights[m, first:]
        eta, losses, means, kept = (
            work.block[0, : len(residuals)],
            work.block[1],
            work.block[2],
            members.means[m, first:],
        )
        copy(eta, data.offset[first:])
        add_product(data.columns, active, fit.b, first, eta)
        losses_and_means(data.family, eta, y, losses, means, work.call)
        loss += dot(losses[: len(eta)], weights)
        for i in range(len(eta)):
            eta[i], kept[i] = means[i] - kept[i], means[i]
        for i in range(len(eta)):
            losses[i], residuals[i] = weights[i] * eta[i], weights[i] * (means[i] - y[i])
        moved += dot(eta, losses)
        add_cross(data.columns, active, residuals, first, fit.gradient)
    members.state[m, LOSS] = loss
    members.state[m, MOVED] += np.sqrt(moved) if moved < np.inf else np.inf


@subroutine
def _admit(data: Data, members: Members, m: int, fit: ActiveSet, lasso: float, barred: Array, work: _Work) -> float:
    """Activates each coefficient whose slope beats its penalty, and gives the most by which any does.

    By the Cauchy–Schwarz inequality, a slope changes by at most its column's norm times the change in the means. So a
    column is read only when that could have taken it past its penalty. Unlike glmnet's strong rule, this cannot err.
    """
    bounds, entries, threshold = members.bounds[m], data.columns.entries, lasso * (1 + TIE)
    known = _needs_no_rows(data, members.state[m])
    add_multiple(bounds, np.inf if known else members.state[m, MOVED], members.norms[m])
    members.state[m, MOVED] = np.inf if known else 0.0
    for j in fit.order[: fit.counts[ACTIVE]]:
        bounds[j] = abs(fit.gradient[j])
    excess = 0.0
    for j in range(len(bounds)):
        if bounds[j] >= threshold * fit.l1[j] and fit.signs[j] == 0 and fit.l2[j] < np.inf and not barred[j]:
            if entries[j] >= 0 and not known:
                fit.gradient[j] = dot(work.residuals, data.columns.values[entries[j]])
            bounds[j] = abs(fit.gradient[j])
            if bounds[j] >= threshold * fit.l1[j]:
                activate(fit, j, -1.0 if fit.gradient[j] > 0 else 1.0)
                excess = max(excess, bounds[j] - threshold * fit.l1[j])
    return excess


@inlined
def _objective(fit: ActiveSet, state: Array, lasso: float, ridge: float) -> float:
    total: float = state[LOSS]
    for j in fit.order[: fit.counts[ACTIVE]]:
        total += lasso * fit.l1[j] * abs(fit.b[j]) + 0.5 * ridge * fit.l2[j] * fit.b[j] ** 2
    return total


@subroutine
def _change(start: Array, b: Array, gradient: Array) -> tuple[float, float, float]:
    """The largest move, the largest coefficient, and the change in the loss to first order."""
    size = largest = gain = 0.0
    for j in range(len(b)):
        if b[j] != start[j]:
            move = b[j] - start[j]
            size, largest = size if abs(move) <= size else abs(move), max(largest, abs(b[j]))
            gain += gradient[j] * move
    return size, largest, gain
