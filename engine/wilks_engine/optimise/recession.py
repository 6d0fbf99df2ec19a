"""The one classifier of minima: which estimates are regular, on a bound, undetermined, or infinite.

At a finite optimum one more Newton step changes nothing. On the way to infinity each step gains ever less, but goes as
far as the last and multiplies some variances, so the step is a direction of recession. Where that cannot be read,
because the search stalled or overshot onto a plateau, `valleys.py` follows the least determined coefficient, which is
then held, and the rest are judged again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple, cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import norms
from wilks_engine.optimise.batch import Batch, run_together
from wilks_engine.optimise.continuation import Axis, solve_moves
from wilks_engine.optimise.information import information_subspaces, whitened_model
from wilks_engine.optimise.minimise import BARRIERS, Minimum, minimise, with_barrier
from wilks_engine.optimise.newton import Settings, quadratic_model
from wilks_engine.optimise.objective import Objective
from wilks_engine.optimise.quadratic import Quadratic
from wilks_engine.optimise.space import Space, near_overflow
from wilks_engine.optimise.valleys import Valley, ValleyWalk
from wilks_engine.tolerances import IMPROVEMENT, INVOLVED, NO_CHANGE, RANK, SMALL_STEP, WELL_CONDITIONED

REGULAR, ON_BOUND, UNDETERMINED, INFINITE = range(4)

_STEADY = 0.01
"""A curvature that one more step changes by less than this share has settled."""
_DRIFT = 0.05
"""A standard error that one more step changes by more than this share has not."""
_FAINT = 1e-5
"""A coefficient whose whole size is less than this many standard errors has derivatives that may be rounding error."""
_MOST_TRIED = 2
"""A search that is still stalled after following so many valleys to a finite end has failed."""


class Ordinary(NamedTuple):
    """What is usual for the coefficients, against which a plateau is told from a flat ridge."""

    centre: Array
    scale: Array
    ridge: Callable[[], Array]
    """Those that can move together anywhere with no change in the objective."""


@dataclass
class Classified(Batch):
    """Minima, with the kind of each coefficient."""

    theta: Array
    """Finite throughout: an infinite estimate stands at a value where the objective has stopped falling."""
    value: Array
    converged: Array
    """Whether the value is the infimum nearby, attained or not. If not, the rest means nothing."""
    at_limit: Array
    """Whether it is not attained."""
    flat: Array
    """Whether some coefficient has lost its meaning or its slope here, though it has them elsewhere."""
    kinds: Array
    limits: Array
    """As `theta`, but ±∞ or the bound where an estimate only tends to that."""
    mirrored: Array
    """Where the curve goes on, if it can: as 1 / K passes through 0, K leaves by +∞ and returns from −∞."""
    covariance_root: Array
    """S, with SSᵀ the covariance. It holds for any function of the coefficients that the data determine."""

    def regular(self) -> Array:
        """Whether each member is an interior optimum that determines every free coefficient."""
        return np.asarray(self.converged & np.all(self.kinds == REGULAR, axis=1))


def classify(objective: Objective, end: Minimum, free: Array, ordinary: Callable[[], Ordinary]) -> Classified:
    """Judges where the optimiser stopped, and finishes any descent that it left undone.

    An objective that is solved in other coordinates has a method `classified`, which calls this in those.
    """
    ordinary, free, space = cache(ordinary), np.full(end.theta.shape, free), objective.space
    if own := getattr(objective, "classified", None):
        return cast(Classified, own(end, free, ordinary))
    found, doubts = _by_derivatives(objective, end, free, ordinary)
    if not np.count_nonzero(doubts):
        return found
    held: list[tuple[int, Axis, Valley]] = []
    tried = np.zeros(free.shape, bool)

    def judge_again(members: Array, starts: Array) -> None:
        part = objective.select(members)
        again = minimise(part, starts, free[members], Settings(project=True))
        judged, doubts[members] = _by_derivatives(part, again, free[members], ordinary)
        found.put(members, judged)

    while len(members := np.flatnonzero((doubts * ~tried).any(axis=1) & (tried.sum(axis=1) < _MOST_TRIED))):
        leaders = zip(members.tolist(), np.argmax((doubts * ~tried)[members], axis=1).tolist(), strict=True)
        walks = [ValleyWalk(m, _axis(space, ordinary(), j, found.theta[m, j]), free[m], space) for m, j in leaders]
        ends = run_together([walk.follow(found.theta[walk.member]) for walk in walks], partial(solve_moves, objective))
        floors = np.array([valley.floor.theta for valley in ends])
        if any(finite := [valley.kind in ("bracketed", "unknown") for valley in ends]):
            # Newton's method may well settle from the lower point. If it does not, the minimum is a singular one.
            judge_again(members[finite], floors[finite])
        holding = []
        for walk, valley, is_finite in zip(walks, ends, finite, strict=True):
            member, index = walk.member, walk.axis.index
            holding.append(not is_finite or (valley.kind == "bracketed" and bool(doubts[member, index])))
            free[member, index], tried[member, index] = not holding[-1], not holding[-1]
            held += [(member, walk.axis, valley)] * holding[-1]
        if any(holding):
            judge_again(members[holding], floors[holding])
    for member in np.flatnonzero((doubts * tried).any(axis=1)).tolist():
        # A descent that only the range of the arithmetic has ended is no minimum.
        found.converged[member] &= not near_overflow(found.theta[member, tried[member] & (doubts[member] > 0)])
    for member, axis, valley in held:
        _record(found, member, axis, valley, space, ordinary())
    return found


def is_isolated(objective: Objective, end: Minimum, ordinary: Callable[[], Ordinary]) -> Array:
    """Whether each minimum is a point, and not part of a ridge or of a plateau."""
    free = np.ones(end.theta.shape, bool)
    return _is_steady(objective.space, end, quadratic_model(objective, end.theta, free, exact=True), free, ordinary)


def _is_steady(space: Space, end: Minimum, here: Quadratic, free: Array, ordinary: Callable[[], Ordinary]) -> Array:
    """Whether the curvatures `here`, after the last step, are clearly positive and are what they were before it."""
    least = here.least_curvature()
    steady = np.abs(here.root_diagonal - end.root_diagonal) < _STEADY / 2 * here.root_diagonal
    definite = (least > 10 * WELL_CONDITIONED) & (np.abs(least - end.least_curvature) < 2 * _STEADY * least)
    steady &= ~_is_faint(space, here, free, ordinary)
    return np.asarray(end.converged & definite & (~free | steady).all(axis=1))


def _by_derivatives(
    objective: Objective, end: Minimum, free: Array, ordinary: Callable[[], Ordinary]
) -> tuple[Classified, Array]:
    """Also gives, for each coefficient that derivatives cannot judge, its standard error relative to its size."""
    here, count, space = quadratic_model(objective, end.theta, free, exact=True), len(free), objective.space
    regular = _is_steady(space, end, here, free, ordinary)
    if space.bounded:
        regular &= ~np.any(free & space.active_bounds(end.theta, here.gradient), axis=1)
    kinds, value = np.full(free.shape, REGULAR), np.where(regular, here.value, end.value)
    no = np.zeros(count, bool)
    found = Classified(
        end.theta.copy(),
        value,
        regular.copy(),
        no,
        no.copy(),
        kinds,
        end.theta.copy(),
        end.theta.copy(),
        here.covariance_root(),
    )
    doubts = np.zeros(free.shape)
    if len(at := (~regular & (end.value < np.inf)).nonzero()[0]):
        # Whitening would change nothing where the Hessian and the expected information are alike, and both accurate.
        expected = quadratic_model(objective.select(at), end.theta[at], free[at], exact=False)
        alike = ~free[at] | (np.abs(np.log(here.root_diagonal[at] / expected.root_diagonal)) < 1)
        plain = here.is_accurate(free)[at] & expected.is_accurate(free[at]) & alike.all(axis=1)
        constrained = end.on_constraint[at]
        for group, whiten in ((plain & ~constrained, False), (~plain & ~constrained, True), (constrained, True)):
            if len(some := at[group]):
                judged, doubts[some] = _by_one_more_step(
                    objective.select(some), end.select(some), free[some], ordinary, whiten=whiten
                )
                found.put(some, judged)
    return found, doubts


def _by_one_more_step(
    plain: Objective, end: Minimum, free: Array, ordinary: Callable[[], Ordinary], *, whiten: bool
) -> tuple[Classified, Array]:
    objective, space = with_barrier(plain) if end.on_constraint[0] else plain, plain.space
    theta, exact = end.theta, np.ones(len(free), bool)

    def model_at(point: Array) -> Quadratic:
        return (
            whitened_model(objective, point, free, exact)
            if whiten
            else quadratic_model(objective, point, free, exact=True)
        )

    here = model_at(theta)
    beyond = model_at(space.moved(theta, step := here.step()))
    bound = free & space.active_bounds(theta, here.gradient)
    expected = information_subspaces(objective, theta, free & ~bound)
    unseen = (expected.shares() > INVOLVED) & free & ~bound
    # The Hessian is singular only on the very crest of a curved ridge, which the step may be needed to reach.
    singular = unseen.any() or any(np.any(np.abs(at.axes.curvatures) < NO_CHANGE) for at in (here, beyond))
    ridge = ordinary().ridge() & free if singular else unseen
    if end.on_constraint[0]:
        # Without the barrier the objective still slopes in the coefficients that the constraint holds back.
        # In standard errors, that slope is about the root of the barrier's weight.
        multiplier = np.abs(plain.derivatives(theta, exact).gradient - here.gradient)
        bound |= free & (multiplier > np.sqrt(BARRIERS[-1]) / 10 * here.root_diagonal)
    errors = [
        norms(at.covariance_root()) / np.where(space.on_log_scale(theta), np.abs(at.theta), 1.0)
        for at in (here, beyond)
    ]
    drifting = (np.abs(np.log(errors[1] / errors[0])) > _DRIFT) & ~bound & ~(ridge & ~unseen)
    outward, inward = drifting & (step / theta > SMALL_STEP), drifting & (step / theta < -SMALL_STEP)
    if np.any(outward & space.log_scale):
        # What has all but vanished is not on its way to infinity: rounding gave the step its sign.
        inward |= outward & space.log_scale & (np.abs(theta) < SMALL_STEP * np.abs(ordinary().centre))
        outward &= ~inward
    vanishing = inward & space.log_scale & ~outward.any(axis=1, keepdims=True)
    lost = free & ~bound & (drifting | unseen | (errors[0] == 0))
    kinds = np.select(
        [ridge, bound | vanishing, outward, lost], [UNDETERMINED, ON_BOUND, INFINITE, UNDETERMINED], REGULAR
    )
    limits = np.where(outward, np.copysign(np.inf, theta), np.where(vanishing, 0.0, theta))
    # A second opinion on the optimiser's, which underflow or cancellation among huge coefficients can deceive.
    noise = here.noise**2
    converged = end.converged & (noise <= objective.n / 20) & (here.decrement() <= IMPROVEMENT + 4 * noise)
    at_limit, flat = np.asarray(outward.any(axis=1)), np.zeros(len(free), bool)
    found = Classified(
        theta,
        end.value,
        converged,
        at_limit,
        flat,
        kinds,
        limits,
        np.where(outward | vanishing, -theta, theta),
        here.covariance_root(),
    )
    # The step is a direction of recession only if it can go on, until a coefficient has doubled, at no cost.
    reach = np.abs(step / theta).max(axis=1, where=outward | vanishing, initial=0.0, keepdims=True)
    straight = objective.value(space.moved(theta, step / np.minimum(reach, 1.0))) <= here.value + NO_CHANGE
    # Along a curved valley the Hessian overstates the curvature, but the expected information does not.
    errors = norms(expected.inverse_root) + expected.shares() * unseen / RANK / expected.scale
    faint = np.abs(theta) < np.sqrt(NO_CHANGE) * errors
    if faint.any():
        faint &= _sizes(space, theta, ordinary()) < np.sqrt(NO_CHANGE) * errors
    unclear = free & ~bound & ~ridge & (unseen | ((faint | _is_faint(space, here, free, ordinary)) & ~drifting))
    unclear |= free & ~bound & (~converged[:, None] | (drifting & ~straight[:, None]))
    if not unclear.any():
        return found, np.zeros(free.shape)
    relative = np.where(here.root_diagonal > 0, errors / _sizes(space, theta, ordinary()), np.inf)
    return found, np.where(unclear, np.clip(np.nan_to_num(relative), RANK, 1 / RANK**2), 0.0)


def _sizes(space: Space, theta: Array, usual: Ordinary) -> Array:
    """How far each coefficient must move to be materially elsewhere."""
    return np.where(space.on_log_scale(theta), np.abs(theta), np.hypot(theta - usual.centre, usual.scale))


def _is_faint(space: Space, here: Quadratic, free: Array, ordinary: Callable[[], Ordinary]) -> Array:
    """Whether such a move, by the curvature, would change nothing. That curvature may be rounding error."""
    faint = free & (np.abs(here.theta) * here.root_diagonal < _FAINT)
    if space.least_sizes is not None:
        faint &= space.least_sizes * here.root_diagonal < _FAINT
    if np.count_nonzero(faint & ~space.log_scale):
        faint &= _sizes(space, here.theta, ordinary()) * here.root_diagonal < _FAINT
    return np.asarray(faint)


def _axis(space: Space, usual: Ordinary, index: int, value: float) -> Axis:
    if space.log_scale[index] and value:
        return Axis(index, float(np.copysign(usual.centre[index] or 1.0, value)), 0.0)
    return Axis(index, float(usual.centre[index]), float(usual.scale[index]))


def _record(found: Classified, member: int, axis: Axis, valley: Valley, space: Space, usual: Ordinary) -> None:
    """Gives their kinds to the coefficient that was followed, and to those that move with it."""
    floor, kinds, limits = valley.floor, found.kinds[member], found.limits[member]
    theta, tangent = floor.theta, floor.tangent * (-1 if floor.position < 0 else 1)
    travelling = np.abs(tangent) > SMALL_STEP * _sizes(space, theta, usual)
    moving = travelling | (np.abs(tangent) * floor.root_diagonal > np.sqrt(IMPROVEMENT))
    loosening = valley.beyond.se > (1 + _DRIFT) * floor.se
    kinds[(kinds == REGULAR) & (moving | loosening)] = UNDETERMINED
    found.flat[member] |= valley.kind != "infinite"
    if valley.kind == "bracketed":
        kinds[moving] = ON_BOUND
    if valley.kind == "infinite":
        # A coefficient that moves either has no end, or closes in on a bound, on 0, or on some other number.
        to_zero = (tangent * theta < 0) & (
            space.log_scale | (np.abs(theta) < np.abs(tangent) * (abs(floor.position) + 1))
        )
        fading = np.abs(valley.beyond.tangent) < (1 - 2 * _DRIFT) * np.abs(tangent)
        outward = (
            travelling & ~to_zero & ~fading & (tangent * (theta - np.where(space.log_scale, 0.0, usual.centre)) > 0)
        )
        ends = space.clip(np.where(outward, np.copysign(np.inf, tangent), np.where(to_zero, 0.0, theta + tangent)))
        known = moving & (outward | to_zero | (~loosening & (fading | ~travelling)))
        kinds[known], limits[known] = np.where(np.isinf(ends), INFINITE, ON_BOUND)[known], ends[known]
        found.at_limit[member] |= np.isinf(ends[known]).any()
        found.mirrored[member] += np.where(outward, -2, 2) * tangent
        found.value[member] -= valley.shortfall
    # The valley adds a direction of all but infinite variance, which a function that the data determine does not feel.
    root = found.covariance_root[member]
    root[:, np.argmin(norms(root, 0))] = tangent / np.sqrt(NO_CHANGE) if valley.kind == "infinite" else 0.0
