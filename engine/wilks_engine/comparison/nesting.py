"""Works out whether one model lies within another, and where.

A model is nested if the larger can reproduce its distribution, in every row, at a generic value of its coefficients.
That one test covers design spans, parameters fixed at a constant, other parameterisations and limits.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wilks_engine.arrays import Array, blocks_of, column_lengths
from wilks_engine.comparison.matching import imitation
from wilks_engine.comparison.special_cases import as_special_case, at_limit, same_variable
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.fitting.minimise import Minimum, minimise
from wilks_engine.fitting.newton import Settings
from wilks_engine.fitting.starts import carried_over, lifted, scatter
from wilks_engine.likelihood.likelihood import Likelihood
from wilks_engine.likelihood.model import BoundModel

Place = Literal["interior", "edge", "corner", "singular"]
"""Where the smaller model lies: inside the larger, on one boundary, on several, or where parameters lose meaning."""

_MATCHED = 1e-9
_SETTINGS = Settings(tolerance=1e-13, relative=1e-3, iterations=80, exact=None)
_FURTHER_STARTS = 12
_EXTREMES = np.array([1e14, -1e14, 1e-14, 32.0, -32.0])[:, None]


@dataclass(frozen=True)
class Embedding:
    theta: Array
    """The larger model's coefficients."""
    place: Place


def generic_point(fit: Fit, rng: np.random.Generator) -> Array:
    """Coefficients that are plausible, but special in no way, as an estimate of exactly 0 or infinity would be."""
    likelihood = fit.model.likelihood
    size = len(fit.theta)
    if fit.regular.all():
        theta, step = fit.theta[None], (fit.spread @ rng.standard_normal(fit.spread.shape[1]))[None]
    else:
        starts = scatter(fit.model, likelihood, 16, rng)
        theta = starts[[np.argmin(likelihood.value(starts))]]
        reach = column_lengths(likelihood.information_factor(theta))
        step = np.minimum(1 / reach, 1 + np.abs(theta)) * rng.standard_normal(size)
    for shrink in (0.5, 0.05, 0.005):
        point = likelihood.space.moved(theta, shrink * step)
        inside = np.all((point > likelihood.space.lower) & (point < likelihood.space.upper))
        if inside and likelihood.value(point)[0] < np.inf:
            return np.asarray(point[0])
    return np.asarray(theta[0])


def embed(large: Fit, smaller: list[tuple[BoundModel, Array]], rng: np.random.Generator) -> list[Embedding | None]:
    """For each smaller model at the given coefficients, the point of `large` that reproduces it, if there is one."""
    model = large.model
    found: list[Embedding | None] = [None] * len(smaller)
    home = large.theta if large.regular.all() else generic_point(large, rng)
    for part in blocks_of(len(smaller), model.likelihood.predictor.rows):
        targets = {}
        for at in range(len(smaller))[part]:
            small, theta = smaller[at]
            args = [values[0] for values in small.likelihood.predictor.arguments(theta[None])]
            wanted = as_special_case(small.distribution, args, model.distribution)
            if wanted is not None and same_variable(small, model):
                targets[at] = wanted
        if not targets:
            continue
        objective = imitation(model, list(targets.values()))
        starts = np.vstack([carried_over(model, *smaller[at]) for at in targets])
        starts = np.where(np.isnan(starts), home, starts)
        for member, end in enumerate(_matches(model, objective, starts, home, rng)):
            if end is not None:
                at = list(targets)[member]
                single = objective.of_members(np.array([member]))
                found[at] = _located(large, smaller[at][0], single, *end, targets[at], home)
    return found


def _matches(
    model: BoundModel, objective: Likelihood, starts: Array, home: Array, rng: np.random.Generator
) -> list[tuple[Array, Array] | None]:
    """For each member, coefficients that match and the solver's next step from them."""
    values = objective.value(starts)
    ends: list[tuple[Array, Array] | None] = [
        (start, np.zeros_like(start)) if value < 1e-6 * _MATCHED else None
        for start, value in zip(starts, values, strict=True)
    ]
    open_members = np.flatnonzero([end is None for end in ends])
    if not len(open_members):
        return ends
    part = objective.of_members(open_members)
    at_home = np.tile(home, (len(open_members), 1))
    nearer = (values[open_members] < part.value(at_home))[:, None]
    first = minimise(part, np.where(nearer, starts[open_members], at_home), settings=_SETTINGS)
    for at, member in enumerate(open_members):
        ends[member] = _best_match(first.of_members(np.array([at])))
        if ends[member] is None and not model.structure.generalised_linear:
            further = np.vstack([home, scatter(model, model.likelihood, _FURTHER_STARTS, rng)])
            repeated = objective.of_members(np.full(len(further), member))
            ends[member] = _best_match(minimise(repeated, further, settings=_SETTINGS))
    return ends


def _best_match(found: Minimum) -> tuple[Array, Array] | None:
    best = int(np.argmin(found.value))
    rounding = 1e-30 * np.sum(found.theta[best] ** 2 * found.diagonal[best])
    return (found.theta[best], found.step[best]) if found.value[best] < _MATCHED + rounding else None


def _located(
    large: Fit,
    small: BoundModel,
    objective: Likelihood,
    theta: Array,
    step: Array,
    targets: list[Array | None],
    home: Array,
) -> Embedding | None:
    model, space = large.model, objective.space
    limiting = np.zeros(len(theta), bool)
    for j in [j for j, target in enumerate(targets) if target is None]:
        if (reached := _to_limit(model, theta, j)) is None:
            return None
        theta, limiting = reached[0], limiting | reached[1]
    size = np.maximum(np.abs(home), np.nan_to_num(large.se))
    bounded = ~limiting & (np.minimum(theta - space.lower, space.upper - theta) < 1e-6 * size)
    # Where a match is reached only in a limit, the solver's steps never become small.
    running = (
        ~limiting
        & ~bounded
        & (np.abs(step) > 1e-3 * np.where(space.strides > 0, np.abs(theta), np.maximum(np.abs(theta), size)))
    )
    walled = bool(space.walls) and bool(
        np.any(
            space.near_wall(objective.predictor.outputs(theta[None]))
            & ~space.near_wall(objective.predictor.outputs(home[None]))
        )
    )
    if running.any() and large.k - len(small.names) == 1:
        # As 1 / K passes through 0, K leaves by +∞ and returns from −∞: no boundary, unless a bound forbids it.
        mirrored = np.clip(np.where(running, -theta, theta), space.lower, space.upper)
        passes = objective.value(mirrored[None])[0] < 1e3 * _MATCHED and not space.strides[running].any()
        return Embedding(theta, "interior" if passes else "edge")
    if model.structure.kinked.sum() > small.structure.kinked.sum() or (
        not model.structure.generalised_linear and _loses_rank(objective, theta, home, ~limiting & ~running)
    ):
        return Embedding(theta, "singular")
    edges = np.count_nonzero(limiting | bounded | running) or int(walled)
    return Embedding(theta, "corner" if edges > 1 else "edge" if edges else "interior")


def _to_limit(model: BoundModel, theta: Array, argument: int) -> tuple[Array, Array] | None:
    """Takes one argument to its limit by a parameter that no other uses. Also gives all such coefficients."""
    predictor, space = model.likelihood.predictor, model.likelihood.space
    graph, names = predictor.tape.graph, list(model.distribution.arguments)
    needs = [graph.needs[node] for node in predictor.tape.outputs[: len(names)]]
    own = [
        block
        for node, block in zip(graph.inputs, predictor.blocks, strict=True)
        if [j for j, need in enumerate(needs) if need & graph.needs[node]] == [argument]
    ]
    involved = np.zeros(len(theta), bool)
    for block in own:
        involved[block.columns] = True
    for moved in [[block] for block in own] + [own] * (len(own) > 1):
        trials = np.tile(theta, (len(_EXTREMES), 1))
        for block in moved:
            trials[:, block.columns] = lifted(block, _EXTREMES)
        trials = np.clip(trials, space.lower, space.upper)
        values = predictor.arguments(trials)[argument]
        if (reached := at_limit(names[argument], values) & np.isfinite(values).all(axis=1)).any():
            return trials[np.argmax(reached)], involved
    return None


def _loses_rank(objective: Likelihood, theta: Array, home: Array, counted: Array) -> bool:
    """Whether some direction that the data can see at `home` is all but invisible at `theta`."""
    there, here = (objective.information_factor(point[None])[0][:, counted] for point in (home, theta))
    lengths = column_lengths(there)
    usual, now = (np.linalg.svd(factor / lengths, compute_uv=False) for factor in (there, here))
    return bool(np.any((usual > 1e-12) & (now < 1e-4 * usual)))
