"""Newton's method for a batch of problems at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.design_products import choose
from wilks_engine.compiled.interpreter import RowSum
from wilks_engine.compiled.kernels import as_index, inlined, kernel
from wilks_engine.compiled.vectors import copy
from wilks_engine.effort import spend
from wilks_engine.optimise.fused import copy_member, project, room_for, visit
from wilks_engine.optimise.information import whitened_model
from wilks_engine.optimise.levenberg_marquardt import (
    AT_MINIMUM,
    DAMPING,
    GOING,
    NEAR,
    STATE_WIDTH,
    STEPS,
    STOPPED,
    adapt,
    judge,
    propose,
)
from wilks_engine.optimise.objective import ClosedForm, Compiled, Objective
from wilks_engine.optimise.quadratic import Quadratic, expanded_model
from wilks_engine.optimise.space import Space, clipped
from wilks_engine.tolerances import CONVERGED


@dataclass(frozen=True)
class Settings:
    """How Newton's method starts and stops."""

    tolerance: float = CONVERGED
    """On the Newton decrement gᵀH⁻¹g, which is twice the log-likelihood still to gain, whatever the units."""
    relative: float = 0.0
    """Added to the tolerance, as a fraction of the value."""
    iterations: int = 200
    damping: float = 0.0
    """At the first step. A start that is far off wants some."""
    exact: bool = False
    """Whether the first step uses the Hessian, and not Fisher scoring. A start that is near wants that."""
    whiten: bool = False
    """See `whitened_model`."""
    project: bool = False
    """Whether coefficients with a closed form are set to it at every step, which is variable projection."""
    remedies: bool = True
    """Whether `minimise` goes on, with whitening or a barrier, where plain steps have not converged."""


class _Descent(NamedTuple):
    """Where each member stands. The kernel and NumPy can each take it on from where the other left it."""

    here: Quadratic
    trial: Array
    """The next point to look at."""
    verdicts: Array
    state: Array
    box: Array
    limits: tuple[float, float, float, float]
    """The tolerance, the relative tolerance, the most steps, and the number of observations."""


def newton(objective: Objective, start: Array, free: Array, settings: Settings) -> tuple[Quadratic, Array]:
    """Minimises from each row of `start` over its `free` coefficients. Gives the last point, and which converged.

    Far from an optimum it takes Fisher scoring steps, which need no second derivatives and always lead downhill.
    The kernel takes each member as far as it can. The rest go on as a batch, which a member leaves when it ends.
    """
    count, free = len(start), np.array(free, order="C")
    state, verdicts = np.zeros((count, STATE_WIDTH)), np.full(count, NEAR if settings.exact else GOING)
    state[:, DAMPING] = settings.damping
    limits = (float(settings.tolerance), float(settings.relative), float(settings.iterations), float(objective.n))
    trial = np.array(start, float, order="C")
    descent = _Descent(Quadratic.blank(*start.shape), trial, verdicts, state, objective.space.box, limits)
    if not settings.whiten and (compiled := objective.compiled(projected=settings.project)):
        compiled.rows.check(count)
        passes, longest, unfinished = _descend(*compiled, free, descent, Quadratic.blank(1, start.shape[1]))
        spend(compiled.rows.cost * longest, objective.rows * passes // longest)
        if not unfinished:
            return descent.here, verdicts == AT_MINIMUM
    part, size = objective, count
    while len(going := np.flatnonzero(verdicts < STOPPED)):
        part, size = part if len(going) == size else objective.select(going), len(going)
        theta = part.project(trial[going], free[going]) if settings.project else trial[going]
        model_at = whitened_model if settings.whiten else expanded_model
        _advance_all(
            descent, going, model_at(part, theta, free[going], verdicts[going] != GOING, state[going, DAMPING] > 0)
        )
    return descent.here, verdicts == AT_MINIMUM


def quadratic_model(objective: Objective, theta: Array, free: Array, *, exact: bool) -> Quadratic:
    """From the Hessian or else the expected information, in the `free` coefficients that no bound holds."""
    return newton(objective, theta, free, Settings(iterations=0, exact=exact))[0]


def projected(compiled: Compiled, space: Space, n: int, theta: Array, free: Array) -> tuple[Array, Array]:
    """`theta` with the closed forms solved for, and the members for which the kernel could not do that."""
    theta, failed = np.array(theta, float, order="C"), np.zeros(len(theta), bool)
    compiled.rows.check(len(theta))
    spend(2 * compiled.rows.cost, len(theta) * compiled.rows.rows)
    there = Quadratic.blank(1, theta.shape[1])
    _project_all(*compiled, np.array(free, order="C"), space.box, float(n), theta, failed, there)
    return theta, np.flatnonzero(failed)


@inlined
def _advance(descent: _Descent, m: int, there: Quadratic, at: int, moves: Array) -> None:
    """Takes or refuses a member's step, given the model at its end. Then judges the point, and proposes the next."""
    here, state, trial, box = descent.here, descent.state[m], descent.trial[m], descent.box
    tolerance, relative, iterations, n = descent.limits
    if state[STEPS] == 0 or adapt(here, m, there.value[at], state, tolerance, n):
        copy_member(here, m, there, at)
    verdict = judge(here, m, state, tolerance, relative, n)
    state[STEPS] += 1
    descent.verdicts[m] = max(verdict, STOPPED) if state[STEPS] > iterations else verdict
    if descent.verdicts[m] < STOPPED:
        propose(here, m, box[2], verdict, state, moves, trial)
        for j in range(len(trial)):
            trial[j] = clipped(trial[j], box[0, j], box[1, j])


@kernel
def _advance_all(descent: _Descent, members: Array, there: Quadratic) -> None:
    moves = np.empty(there.theta.shape[1])
    for at in range(len(members)):
        _advance(descent, members[at], there, at, moves)


@kernel
def _descend(rows: RowSum, form: ClosedForm, free: Array, descent: _Descent, there: Quadratic) -> tuple[int, int, int]:
    """Gives the passes over the data in all and in the longest descent, and how many members it could not finish."""
    passes, longest, unfinished = 0, 1, 0
    room, box, n = room_for(rows, there), descent.box, descent.limits[3]
    projecting = form.sd >= 0 or form.linear.any()
    for m in range(len(free)):
        own, theta = free[m], there.theta[0]
        choose(rows.designs, own, room.work.chosen)
        while descent.verdicts[m] < STOPPED:
            copy(theta, descent.trial[m])
            there.exact[0], damped = descent.verdicts[m] != GOING, descent.state[m, DAMPING] > 0
            if projecting and not project(rows, form, m, own, box, n, room):
                break
            if not visit(rows, m, own, box, n, damped, room):
                break
            _advance(descent, m, there, as_index(0), room.added)
        steps = int(descent.state[m, STEPS])
        passes, longest, unfinished = passes + steps, max(longest, steps), unfinished + (descent.verdicts[m] < STOPPED)
    return passes, longest, unfinished


@kernel
def _project_all(
    rows: RowSum, form: ClosedForm, free: Array, box: Array, n: float, theta: Array, failed: Array, there: Quadratic
) -> None:
    room = room_for(rows, there)
    for m in range(len(theta)):
        copy(there.theta[0], theta[m])
        failed[m] = not project(rows, form, m, free[m], box, n, room)
        if not failed[m]:
            copy(theta[m], there.theta[0])
