"""The linear inequalities in the coefficients that a model's ranges imply.

In `dnbinom(mu = a * x^b, size = k)` with `a ~ g` and `k ~ g`, both `a` and `k` must be positive in each group.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.constraints import Constraint
from wilks_engine.model.predictor import Predictor

_STRADDLE = np.array([[0.999], [1.001]])
"""Shares of the way to a factor's zero, just short of it and just beyond."""
_MOST_CELLS = 4_000_000
"""Rows × coefficients, of which each affine node takes an array. A larger model is not searched."""


def linear_constraints(predictor: Predictor, constraints: Sequence[Constraint], theta: Array) -> Array:
    """Rows (a, b) such that a·θ + b > 0 throughout the connected region of valid values around `theta`.

    A quantity that must be positive cannot change sign, so neither can any of its factors. Each factor that is affine
    in θ gives one inequality for each row of the data. Constraints that are not linear are left out.
    """
    graph, size = predictor.tape.graph, predictor.size
    if predictor.rows * size > _MOST_CELLS:
        return np.empty((0, size + 1))
    values, one = predictor.nodes(theta[None]), np.arange(size + 1) == size

    def by_row(node: int) -> Array:
        return np.broadcast_to(predictor.constants[node], predictor.rows)[:, None]

    @cache
    def affine(node: int) -> Array | None:
        """The node as (a, b) for each row, if it is affine."""
        operation, operands = graph.operations[node], graph.operands[node]
        if not graph.needs[node]:
            return np.asarray(by_row(node) * one)
        if operation == "input":
            columns, design = predictor.blocks[graph.inputs.index(node)]
            form = np.zeros((predictor.rows, size + 1))
            form[:, columns] = 1.0 if design is None else design.to_array().T
            return form
        if operation in ("*", "/"):
            for known, other in (operands[::-1], operands)[: 1 + (operation == "*")]:
                if not graph.needs[known] and (scaled := affine(other)) is not None:
                    return scaled * by_row(known) if operation == "*" else scaled / by_row(known)
        signs = {"+": (1, 1), "-": (1, -1), "negate": (-1,)}.get(operation, ())
        terms = [sign * term for sign, at in zip(signs, operands, strict=False) if (term := affine(at)) is not None]
        return np.sum(terms, axis=0) if signs and len(terms) == len(signs) else None

    def factors(node: int, end: float) -> Iterator[Array | None]:
        """The affine forms at whose zeros the node may pass through `end`."""
        operation, operands = graph.operations[node], graph.operands[node]
        if not graph.needs[node]:
            return
        if end == 0 and operation in ("*", "/", "negate", "^"):
            for operand in operands[:1] if operation == "^" else operands:
                yield from factors(operand, 0.0)
        elif (form := affine(node)) is not None:
            yield form - end * one
        elif operation == "/" and (top := affine(operands[0])) is not None:
            yield None if (bottom := affine(operands[1])) is None else top - end * bottom

    found = [np.empty((0, size + 1))]
    for node, end in _ends(predictor, constraints, list(values)):
        for form in (form for form in factors(node, end) if form is not None):
            # A row in which the node is stuck at its end, as a mean is at a dose of 0, constrains nothing.
            gaps, free = form @ np.r_[theta, 1.0], np.ravel(values[node]) != end
            if not len(rows := np.flatnonzero(free & np.isfinite(gaps) & (gaps != 0) & form[:, :-1].any(axis=1))):
                continue
            # A factor may change sign harmlessly where another does too, as in s^2 or r * (1 - exp(-r * x)).
            normal = form[rows[0], :-1]
            across = theta - _STRADDLE * gaps[rows[0]] * normal / (normal @ normal)
            if not np.prod(np.sign(predictor.take(rows[:1]).nodes(across)[node] - end)) > 0:
                found.append(np.unique(form[rows] * np.sign(gaps[rows, None]), axis=0))
    return np.vstack(found)


def _ends(predictor: Predictor, constraints: Sequence[Constraint], nodes: list[int]) -> Iterator[tuple[int, float]]:
    """Each node with a value that it cannot pass: an end of its range, or 0 under a log, a root or a real power."""
    graph = predictor.tape.graph
    for output, lower, upper, _ in constraints:
        yield from ((predictor.tape.outputs[output], end) for end in (lower, upper) if np.isfinite(end))
    # A branch of `ifelse` may be undefined in the rows that do not take it.
    if all(graph.operations[node] != "ifelse" for node in nodes):
        for node in (node for node in nodes if graph.needs[node]):
            operation, operands = graph.operations[node], graph.operands[node]
            if operation in ("log", "sqrt") or (operation == "^" and graph.needs[operands[1]]):
                yield operands[0], 0.0
