"""Starting values for a model's coefficients."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.categories import Ordinal
from wilks_engine.model.domains import Range, defined_ranges, overlap
from wilks_engine.model.initial_values import InitialValues
from wilks_engine.model.row_objective import RowObjective


class GivenStarts(NamedTuple):
    """The user's `start` values."""

    parameters: dict[int, float]
    """By the node of each parameter's value."""
    coefficients: Array
    """NaN where there is none."""


def draw_starts(
    objective: RowObjective, distribution: Distribution, count: int, rng: np.random.Generator, given: GivenStarts | None
) -> Array:
    """`count` starts, the plain guess first. Any `given` values stand in them all, and the rest are guessed to suit."""
    predictor = objective.predictor
    halves = [(count - count // 2, False), (count // 2, True)][: min(count, 2)]
    drawn = [
        _parameters(objective, distribution, size, rng, given.parameters if given else {}, first)
        for size, first in halves
    ]
    guesses = drawn[0] if count == 1 else map(np.concatenate, zip(*drawn, strict=True))
    theta = np.empty((count, predictor.size))
    for block, values in zip(predictor.blocks, guesses, strict=True):
        theta[:, block.columns] = block.coefficients_for(values[:, None])
        if block.design is not None and count > 1:
            theta[:, block.columns] += _variation(block.design, values, rng)
    if given:
        theta = np.where(np.isnan(given.coefficients), theta, given.coefficients)
    return objective.space.clip(theta)


def _parameters(
    likelihood: RowObjective,
    distribution: Distribution,
    count: int,
    rng: np.random.Generator,
    given: dict[int, float],
    locations_first: bool,
) -> list[Array]:
    """A value of each parameter, or of its linear predictor, for each member."""
    predictor, space = likelihood.predictor, likelihood.space
    graph, outputs = predictor.tape.graph, predictor.tape.outputs
    ranges = {outputs[output]: (lower, upper) for output, lower, upper, _ in likelihood.constraints}
    defined = defined_ranges(predictor)
    for node, (columns, design) in zip(graph.inputs, predictor.blocks, strict=True):
        bounds = [Range(float(space.lower[columns.start]), float(space.upper[columns.start]), True)] * (design is None)
        # Where the expression is defined is partly a guess, which gives way to the user's bounds.
        for ends in (overlap(bounds), overlap(bounds + defined.get(node, []))):
            ranges |= {node: ends} if ends != (-np.inf, np.inf) else {}
    guesses = InitialValues(predictor, ranges, count, rng)
    for node, start in given.items():
        guesses.solve(node, np.full(count, start))
    if locations_first:
        guesses.place_locations()
    observed = likelihood.observed.select(np.intp(0))
    weights = None if likelihood.weights is None else np.atleast_2d(likelihood.weights)[0]
    if (targets := distribution.scattered(observed, count, rng)) is None:
        rough = distribution.rough_location(observed)
        targets = [guesses.in_own_row(rough, np.average(rough, weights=weights))]
        targets += [value * guesses.jitter(0.3) for value in distribution.rough_others(observed)]
    if isinstance(distribution, Ordinal):
        # The thresholds take the place of an intercept, so the first of them makes up the location.
        for node in graph.inputs[: predictor.blocks[0].design is not None]:
            guesses.solve(node, 0.0)
        guesses.solve(outputs[0], targets[0])

    def turn(j: int) -> tuple[bool, bool]:
        """An argument that is one parameter goes first, since the location may be written in terms of it."""
        return bool(np.isnan(targets[j][0])), j == 0 or graph.descent(outputs[j])[-1] not in graph.inputs

    for j in sorted(range(len(targets)), key=turn):
        # One with no target is best guessed from its place in a whole density, which is a later output.
        for node in outputs[len(targets) :] if turn(j)[0] else ():
            guesses.solve(node)
        guesses.solve(outputs[j], targets[j])
    for node in graph.inputs:
        guesses.solve(node)
    return [guesses.value(node) for node in graph.inputs]


def _variation(design: DesignMatrix, values: Array, rng: np.random.Generator) -> Array:
    """For half of the members, slopes that take a parameter from its own guess to another's across each column."""
    count, (low, high) = len(values), design.extremes
    width = high - low
    varied = (np.arange(count) % 2 == 1)[:, None] & (rng.random((count, design.size)) < 3 / design.size) & (width > 0)
    slopes = np.where(varied, (rng.choice(values, varied.shape) - values[:, None]) / width, 0.0)
    if design.has_intercept:
        slopes[:, 0] = -slopes @ low
    return slopes
