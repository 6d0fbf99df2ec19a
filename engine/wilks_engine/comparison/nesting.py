"""Works out whether one model lies within another.

A model is nested if the larger can reproduce its distribution, in every row, at a generic value of its coefficients.
That one test covers design spans, parameters fixed at a constant, other parameterisations and limits.
"""

from dataclasses import replace
from typing import cast

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.comparison.boundary import Embedding, Place, located
from wilks_engine.comparison.matching import SETTINGS, divergence_from, is_match, match_in_limit
from wilks_engine.comparison.special_cases import near_limit, same_variable, special_cases
from wilks_engine.comparison.warm_starts import carried_over
from wilks_engine.distributions.base import MEANINGLESS
from wilks_engine.formula.tree import Constant, walk
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.mixed.nesting import matching_covariances
from wilks_engine.optimise.information import information_subspaces
from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.objective import Objective
from wilks_engine.tolerances import NO_CHANGE

__all__ = ["Embedding", "Place", "embed", "generic_point"]

_FURTHER_STARTS = 12
_FIRST_TRY = replace(SETTINGS, relative=0.1)
"""On the way to a match, each step promises nearly all that is left. One that promises a twentieth leads to none."""


def generic_point(fit: Fit, rng: np.random.Generator) -> Array:
    """Coefficients that are plausible, but special in no way, as an estimate of exactly 0 or infinity would be."""
    likelihood, space = fit.model.likelihood, fit.model.likelihood.space
    if fit.regular.all():
        theta, step = fit.theta[None], (fit.covariance_root @ rng.standard_normal(fit.covariance_root.shape[1]))[None]
    else:
        starts = likelihood.starts(16, rng)
        theta = starts[[np.argmin(likelihood.value(starts))]]
        reach = information_subspaces(likelihood, theta).scale
        step = np.minimum(1 / reach, 1 + np.abs(theta)) * rng.standard_normal(len(fit.theta))
    for shrink in (0.5, -0.5, 0.05, -0.05, 0.005, -0.005):
        point = space.moved(theta, shrink * step)
        point = np.where((point > space.lower) & (point < space.upper), point, space.moved(theta, -shrink * step))
        if np.all((point > space.lower) & (point < space.upper)) and likelihood.value(point)[0] < np.inf:
            return np.asarray(point[0])
    return np.asarray(theta[0])


def embed(large: Fit, smaller: list[tuple[BoundModel, Array]]) -> list[Embedding | None]:
    """For each smaller model at the given coefficients, the point of `large` that reproduces it, if there is one."""
    if large.model.mixed:
        return _with_random_effects(large, smaller)
    model, space = large.model, large.model.likelihood.space
    found: list[Embedding | None] = [None] * len(smaller)
    # An estimate can be special though regular, as that of `s` in `s^2` is at 0.
    home = (
        large.theta
        if large.regular.all() and model.structure.generalised_linear
        else generic_point(large, np.random.default_rng(1))
    )
    for part in blocks_of(len(smaller), model.likelihood.rows):
        targets = []
        for at in range(len(smaller))[part]:
            small, theta = smaller[at]
            if small.mixed:
                continue
            args = [values[0] for values in small.likelihood.arguments(theta[None])]
            if same_variable(small, model):
                targets += [(at, wanted) for wanted in special_cases(small.distribution, args, model.distribution)]
        if not targets:
            continue
        objective = divergence_from(model, [wanted for _, wanted in targets])
        carried = np.vstack([carried_over(model, *smaller[at]) for at, _ in targets])
        starts = np.where(np.isnan(carried), home, carried)
        for member, ((at, wanted), match) in enumerate(
            zip(targets, _first_matches(objective, starts, home), strict=True)
        ):
            if found[at]:
                continue
            small, single = smaller[at][0], objective.select(np.array([member]))
            if match is None and not model.structure.generalised_linear:
                # A parameter that the smaller model lacks is most often 0 or 1 in it.
                plain = [np.clip(np.nan_to_num(carried[member], nan=at), space.lower, space.upper) for at in (0.0, 1.0)]
                match = _searched(model, single, np.vstack([home, *plain, *_switches(model, small, starts[member])]))
            if match is not None and any(target is MEANINGLESS for target in wanted):
                found[at] = Embedding(match, "singular")
            elif match is not None:
                limits = [j for j, target in enumerate(wanted) if target is None]
                found[at] = located(large, small, single, match, limits, home) or _jointly_at_limit(
                    large, small, wanted, match
                )
    return found


def _with_random_effects(large: Fit, smaller: list[tuple[BoundModel, Array]]) -> list[Embedding | None]:
    """The models must be nested with every effect at 0, and then in the covariance that the effects give the rows.

    Each dimension that the larger one's covariance matrices must lose for that is one boundary.
    """
    likelihood, found = cast(Marginal, large.model.mixed), list[Embedding | None]()
    fixed_parts = [(small.pooled, theta[: len(small.pooled.names)]) for small, theta in smaller]
    for (small, theta), fixed in zip(smaller, embed(maximise(large.model.pooled), fixed_parts), strict=True):
        own = small.mixed if small.random else None
        if fixed is None or (match := matching_covariances(likelihood, fixed.theta, own, theta)) is None:
            found.append(None)
            continue
        edges = match[1] + {"interior": 0, "edge": 1}.get(fixed.place, 2)
        place: Place = "singular" if fixed.place == "singular" else ("interior", "edge", "corner")[min(edges, 2)]
        found.append(Embedding(match[0], place))
    return found


def _first_matches(objective: Objective, starts: Array, home: Array) -> list[Array | None]:
    """For each member, a match from the nearer of its start and `home`."""
    values, starts = objective.value(starts), starts.copy()
    matched = values < NO_CHANGE**2
    if len(rest := np.flatnonzero(~matched)):
        part = objective.select(rest)
        starts[rest[~(values[rest] < part.value(np.tile(home, (len(rest), 1))))]] = home
        found = minimise(part, starts[rest], settings=_FIRST_TRY)
        starts[rest], matched[rest] = found.theta, is_match(found)
    return [theta if is_one else None for theta, is_one in zip(starts, matched, strict=True)]


def _searched(model: BoundModel, objective: Objective, known: Array) -> Array | None:
    """A match from scattered starts. The best are followed further, since one curve may be another's limit."""
    starts = np.vstack([known, model.likelihood.starts(_FURTHER_STARTS, np.random.default_rng(2))])
    found = minimise(objective.select(np.zeros(len(starts), np.intp)), starts, settings=SETTINGS)
    nearest = found.select(np.argsort(found.value)[:3])
    return nearest.theta[0] if is_match(nearest)[0] else match_in_limit(model, objective, nearest.theta)


def _switches(model: BoundModel, small: BoundModel, start: Array) -> list[Array]:
    """Starts with a threshold at each number that the smaller model holds, since no slope leads a threshold there."""
    if not model.structure.stepped.any():
        return []
    nodes = [node for tree in small.spec.statement.arguments for node in walk(tree)]
    numbers = {node.value for node in nodes if isinstance(node, Constant) and isinstance(node.value, float)}
    numbers |= {slot.options.fixed for slot in small.slots if slot.options.fixed is not None}
    space = model.likelihood.space
    return [np.clip(np.where(model.structure.stepped, at, start), space.lower, space.upper) for at in sorted(numbers)]


def _jointly_at_limit(large: Fit, small: BoundModel, targets: list[Array | None], theta: Array) -> Embedding | None:
    """For a limit that takes several parameters at once, as the Poisson does in `dnbinom(size, prob)`."""
    model = large.model
    for distance in (1e-2, 1e-4, 1e-6):
        wanted: list[Array | None] = [
            np.full(len(model.rows), near_limit(domain, distance)) if target is None else target
            for domain, target in zip(model.distribution.arguments.values(), targets, strict=True)
        ]
        if not is_match(found := minimise(divergence_from(model, [wanted]), theta[None], None, SETTINGS))[0]:
            return None
        theta = found.theta[0]
    return Embedding(theta, "edge" if large.k - len(small.names) == 1 else "corner")
