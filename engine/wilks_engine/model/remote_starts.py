"""Starts in basins that no descent reaches from outside, and that are too narrow for random starts."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula.graph import ONE
from wilks_engine.model.row_objective import RowObjective
from wilks_engine.model.structure import Block
from wilks_engine.tolerances import RANK

_DIRECTIONS = 128
_STEPS_TRIED = 3
_EDGE = 4.0
"""The logit of the two rows beside a step, at its start: near enough to 0 and 1, and still with a slope."""


def across_poles(likelihood: RowObjective, starts: Array) -> Array:
    """Where a mean that divides by a parameter must change sign, starts from a regression of 1 / y.

    No descent can carry a pole past a row, so it has to begin between the right two.
    """
    y, tape = likelihood.observed.y, likelihood.predictor.tape
    graph = tape.graph
    divisions = [node for node in graph.ancestors(tape.outputs[0]) if graph.operations[node] == "/"]
    if not (y.min() < 0 < y.max() and any(graph.needs[graph.operands[node][1]] for node in divisions)):
        return starts[:0]
    outputs, jacobians = likelihood.predictor.jacobians(starts)
    # Rows are weighted by y², since the error of 1 / y is that of y over y².
    ratios = y / outputs[0]
    slopes, gaps = np.nan_to_num(jacobians[0] * ratios[:, None] ** 2, posinf=0.0, neginf=0.0), y * (ratios - 1)
    steps = np.linalg.pinv(slopes.swapaxes(1, 2)) @ np.nan_to_num(gaps)[..., None]
    return likelihood.space.clip(starts + steps[..., 0])


def separating_zeros(likelihood: RowObjective, argument: int, theta: Array, rng: np.random.Generator) -> Array:
    """Starts at which the chance of an extra zero is a step, from 0 to 1, at the edge of a region of nothing but zeros.

    Each such region is a supremum at infinity. They are sought along each column of the zero part's linear predictor,
    along its estimate, and in random directions; those with the most zeros are given.
    """
    predictor, zero = likelihood.predictor, likelihood.observed.y == 0
    code = predictor.tape.code
    blocks = [predictor.blocks[a].columns for j, a, _ in code.first if j == argument]
    if not blocks or zero.all() or any(j == argument and slope == ONE for j, slope, _ in code.links):
        return np.empty((0, len(theta)))
    columns = slice(blocks[0].start, blocks[-1].stop)
    (design,) = predictor.along(theta[None], np.eye(len(theta))[None, :, columns], 1, absorbing=True).cores[argument]
    sds = design.std(axis=1)
    if not sds.any():
        return np.empty((0, len(theta)))
    random = rng.standard_normal((_DIRECTIONS, len(design))) / np.where(sds > 0, sds, np.inf)
    directions = np.vstack([np.eye(len(design))[sds > 0], theta[columns], random])
    directions = np.vstack([directions, -directions])
    positions = directions @ design
    last = positions[:, ~zero].max(axis=1, keepdims=True)
    beyond = positions > last + np.ptp(positions, axis=1, keepdims=True) * RANK
    counts, half_gaps = (
        likelihood.weighted(beyond).sum(axis=1),
        (np.where(beyond, positions, np.inf) - last).min(axis=1) / 2,
    )
    # Of the directions that cut off the same number, the one with the widest gap is the easiest to follow.
    order = np.lexsort([-half_gaps / positions.std(axis=1), -counts])
    chosen = order[np.unique(-counts[order], return_index=True)[1]][:_STEPS_TRIED]
    chosen = chosen[counts[chosen] > 0]
    steps = _EDGE * ((positions[chosen] - last[chosen]) / half_gaps[chosen, None] - 1)
    starts = np.tile(theta, (len(chosen), 1))
    involved = np.arange(len(theta))[columns][design.any(axis=1)]
    starts[:, involved] = Block(columns, DesignMatrix.of(design[design.any(axis=1)])).coefficients_for(steps)
    return likelihood.space.clip(starts)
