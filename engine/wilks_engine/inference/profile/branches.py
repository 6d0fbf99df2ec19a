"""Makes profile limits hold over the whole likelihood, not only along the branch that leaves the estimate."""

from dataclasses import replace
from itertools import product

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.components import small_components
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter, Point, Target, point_at
from wilks_engine.inference.profile.direction import Direction
from wilks_engine.inference.profile.trace import End, Profile, trace, trace_together
from wilks_engine.inference.search import SCOUTING, crossed_with, promising
from wilks_engine.optimise.minimise import minimise

_MOST_EXTENSIONS = 6
_SCATTERED_CELLS = 20_000
"""Starts × limits × rows, spent on looking for other branches."""
_MOST_SEEDS = 48
_GRID_POINTS = 128
_MARGIN = 2e-3
"""Another branch counts only if it is this far under the cutoff, or this many standard errors beyond a limit."""

Side = tuple[Direction, Profile]


def search_other_branches(fitter: ConstrainedFitter, sides: list[Side], rise: float) -> None:
    """Traces on from any point within the cutoff that lies at or beyond a limit."""
    visited = [point for side in sides for point in _end(side).points if point.value < fitter.fit.value + 0.99 * rise]
    idle, loose = _with_idle_correlations(fitter, rise)
    if not (sides := [s for s in sides if _may_branch(fitter, s) or (s[0].quantity.index in loose and _is_closed(s))]):
        return
    seeds, values = _seeds(fitter, rise, idle)
    # Thresholds between the same two observations give one and the same fit.
    distinct = np.unique(values.round(6), return_index=True)[1]
    chosen = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), _MOST_SEEDS)).astype(int)]
    count = int(np.clip(_SCATTERED_CELLS // (len(sides) * fitter.likelihood.rows), 2, 24))
    known, rng = np.vstack([seeds[chosen], fitter.plain_guess]), np.random.default_rng(0)
    seeds, values = np.vstack([seeds, *(point.theta for point in visited)]), np.r_[values, [p.value for p in visited]]
    for _ in range(_MOST_EXTENSIONS):
        outlying = [_furthest_beyond(side, seeds, values) for side in sides]
        targets = [
            _just_beyond(fitter, side, np.vstack([known, beyond.theta]) if beyond else known, count, rng)
            for side, beyond in zip(sides, outlying, strict=True)
        ]
        replies, further = iter(fitter.solve([target for own in targets for target in own])), []
        for side, beyond, own in zip(sides, outlying, targets, strict=True):
            branch = _best_branch(fitter, side, [next(replies) for _ in own])
            side[1].has_gaps |= bool(beyond) and not branch
            if origin := beyond or branch:
                further.append((side, origin))
        traces = [
            trace(replace(side[0], tangent=0 * side[0].tangent, unit=side[0].unit / 4), at) for side, at in further
        ]
        for (side, _), end in zip(further, trace_together(fitter, traces), strict=True):
            (direction, profile), earlier = side, _end(side)
            if end.status not in ("found", "at_bound") or direction.u(end.limit) > direction.u(earlier.limit):
                superseded = [
                    point for point in earlier.points if point.value < direction.cutoff - _MARGIN or profile.has_gaps
                ]
                profile.ends[direction.side > 0] = replace(end, points=superseded + end.points)
        if not (sides := [side for side, _ in further if _may_branch(fitter, side)]):
            return


def _end(side: Side) -> End:
    return side[1].ends[side[0].side > 0]


def _is_closed(side: Side) -> bool:
    return (end := _end(side)).status == "found" or (end.status == "at_bound" and end.limit != side[0].bound)


def _may_branch(fitter: ConstrainedFitter, side: Side) -> bool:
    """A coefficient of a GLM has one branch, unless a dispersion has run off to a plateau on the way."""
    if not _is_closed(side):
        return False
    moved = np.abs(np.log(_end(side).last.theta / fitter.fit.theta))[fitter.likelihood.space.log_scale]
    return not fitter.structure.generalised_linear or side[0].quantity.index is None or bool(np.any(moved > 7))


def _on_same_side(side: Side, theta: Array) -> Array:
    """The interval of `1 / h` is the piece that holds the estimate, even if h may be of either sign."""
    quantity, sign = side[0].quantity, side[0].sign
    same = np.all(quantity.divisor_signs(theta) == quantity.divisor_signs(side[1].origin.theta[None]), axis=1)
    return np.asarray(same & (sign * quantity.value(theta) >= 0) if sign else same)


def _furthest_beyond(side: Side, seeds: Array, values: Array) -> Point | None:
    direction = side[0]
    reached = np.nan_to_num(direction.side * direction.quantity.value(seeds), nan=-np.inf, posinf=-np.inf)
    if (reached := np.where(_on_same_side(side, seeds), reached, -np.inf)).max(initial=-np.inf) == -np.inf:
        return None
    best = int(np.argmax(reached))
    point = point_at(direction.quantity, seeds[best], values[best], trusted=False)
    return point if direction.u(point.x) > direction.u(_end(side).limit) + _MARGIN * direction.unit else None


def _best_branch(fitter: ConstrainedFitter, side: Side, candidates: list[Point]) -> Point | None:
    direction, end = side[0], _end(side)
    ceiling = direction.cutoff - _MARGIN
    nearest = direction.u(end.limit) - 1e-3 * direction.unit * (direction.quantity.index is None)
    same = _on_same_side(side, np.array([point.theta for point in candidates]))
    better = [
        p for p, ok in zip(candidates, same, strict=True) if ok and p.value < ceiling and direction.u(p.x) >= nearest
    ]
    # A mixture with its labels switched is the same fit, and no branch.
    better = [
        p
        for p in better
        if np.array_equal(fitter.likelihood.in_order(p.theta[None])[0], p.theta) and not _has_collapsed(fitter, p)
    ]
    return min(better, key=lambda point: point.value, default=None)


def _has_collapsed(fitter: ConstrainedFitter, point: Point) -> bool:
    """Whether it is on its way to a spike of a mixture, which is no estimate."""
    return bool(small_components(fitter.likelihood, point.theta)) and not small_components(
        fitter.likelihood, fitter.fit.theta
    )


def _with_idle_correlations(fitter: ConstrainedFitter, rise: float) -> tuple[list[Array], set[int]]:
    """If an SD can be 0 within the cutoff, its correlations can be anything: points with each at ±1, and which."""
    fit, found, places = fitter.fit, list[Array](), set[int]()
    for each in fit.model.random:
        index = {pair: slot.index for pair, slot in zip(each.pairs, each.slots, strict=True)}
        for j in range(len(each.columns)):
            own = {sum(pair) - j: at for pair, at in index.items() if pair.count(j) == 1 and at is not None}
            # The deviance at 0 is at least about the square of the variance's z, which is half the SD's.
            if (sd := index[j, j]) is None or not own or (fit.theta[sd] / fit.se[sd]) ** 2 / 4 > 2 * rise:
                continue
            free = ~np.isin(np.arange(len(fit.theta)), [sd, *own.values()])
            end = minimise(fitter.likelihood, fitter.likelihood.space.clip(fit.theta[None] * free), free)
            if end.value[0] < fit.value + rise:
                places.update(own.values())
                values = {pair: end.theta[0, at] for pair, at in index.items() if at is not None}
                for k, sign in product(own, (-1, 1)):
                    # The effect becomes a copy of effect k, so the matrix stays valid.
                    found.append(end.theta[0].copy())
                    for other, at in own.items():
                        found[-1][at] = sign * (1 if other == k else values.get((max(k, other), min(k, other)), 0))
    return [fitter.likelihood.space.clip(theta) for theta in found], places


def _seeds(fitter: ConstrainedFitter, rise: float, given: list[Array]) -> tuple[Array, Array]:
    """Points within the cutoff that a trace might not reach: other optima, and other places for a threshold."""
    fit, likelihood = fitter.fit, fitter.likelihood
    seeds = np.vstack(
        [np.empty((0, len(fit.theta))), *(likelihood.in_order(theta[None]) for _, theta in fit.others), *given]
    )
    values = likelihood.value(seeds) if len(seeds) else np.empty(0)
    for index in np.flatnonzero(fitter.structure.kinked):
        grid = likelihood.starts(_GRID_POINTS, np.random.default_rng(0))[:, index]
        for _ in range(2):
            starts = np.tile(fit.theta, (len(grid), 1))
            starts[:, index] = grid
            found = minimise(likelihood, starts, np.arange(len(fit.theta)) != index, SCOUTING)
            seeds, values = np.vstack([seeds, found.theta]), np.r_[values, found.value]
            near = np.r_[grid[found.value < fit.value + rise], fit.theta[index]]
            low, high = grid[grid < near.min()].max(initial=-np.inf), grid[grid > near.max()].min(initial=np.inf)
            grid = np.linspace(low if low > -np.inf else near.min(), high if high < np.inf else near.max(), len(grid))
    inside = np.flatnonzero(values < fit.value + rise)
    return seeds[inside], values[inside]


def _just_beyond(
    fitter: ConstrainedFitter, side: Side, known: Array, count: int, rng: np.random.Generator
) -> list[Target]:
    """Requests for the profile a hair outside a limit, from `known` starts and the best of many random ones."""
    (direction, _), end, likelihood = side, _end(side), fitter.likelihood
    x = direction.x(min(direction.u(end.limit) + 1e-6 * direction.unit, direction.u(direction.bound)))
    starts, free = likelihood.starts(16 * count, rng), np.arange(len(end.last.theta)) != direction.quantity.index
    starts[1::2] = crossed_with(end.last.theta, starts[1::2], free & ~fitter.structure.linear, rng)
    starts = np.vstack(
        [known, promising(likelihood, np.where(free, likelihood.space.clip(starts), x), count, rng, free)]
    )
    return [Target(direction.quantity, x, start, start, direction.free, direction.unit / 10) for start in starts]
