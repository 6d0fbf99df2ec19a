"""Where an expression is defined: `sqrt(tmax - x)` needs tmax above every x, and `log(a * x)` needs a above 0."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.model.predictor import Predictor

_INSIDE = 1e-100
"""A bound stands this far inside an edge at 0, and one rounding step inside any other, so that slopes are finite."""


class Range(NamedTuple):
    """The values of a parameter at which some root, power or log is defined in every row."""

    lower: float
    upper: float
    attainable: bool
    """Whether the curve is finite on its edge, so that an optimum can lie there."""


def defined_ranges(predictor: Predictor) -> dict[int, list[Range]]:
    """By the node of each parameter. A product of several unknowns is taken to be positive by each of them being so."""
    graph, constants, found = predictor.tape.graph, predictor.constants, dict[int, list[Range]]()

    def require(node: int, lower: Values, upper: Values, attainable: bool) -> None:
        operation = graph.operations[node]
        if operation == "input":
            found.setdefault(node, []).append(Range(float(np.nanmax(lower)), float(np.nanmin(upper)), attainable))
        elif operation == "negate":
            require(graph.operands[node][0], -upper, -lower, attainable)
        elif operation in ("+", "-", "*", "/"):
            left, right = graph.operands[node]
            if graph.needs[left] and graph.needs[right]:
                if operation in "*/" and np.all(lower == 0) and np.all(upper == np.inf):
                    require(left, lower, upper, attainable)
                    require(right, lower, upper, attainable and operation == "*")
                return
            unknown, known = (left, constants[right]) if graph.needs[left] else (right, constants[left])
            if operation in "+-":
                sign = -1 if operation == "-" and unknown == right else 1
                ends = [
                    sign * (end - (-known if operation == "-" and unknown == left else known)) for end in (lower, upper)
                ]
            elif operation == "/" and unknown == right:
                if np.all(lower == 0) and np.all(upper == np.inf) and np.all(known >= 0):
                    require(unknown, lower, upper, False)
                return
            else:
                ends = [
                    np.where(known == 0, np.nan, end / known if operation == "*" else end * known)
                    for end in (lower, upper)
                ]
            require(unknown, np.minimum(*ends), np.maximum(*ends), attainable)

    for node in sorted({part for output in predictor.tape.outputs for part in graph.ancestors(output)}):
        operation, operands = graph.operations[node], graph.operands[node]
        if operation not in ("sqrt", "log", "log1p", "^", "lgamma", "log_step") or not graph.needs[operands[0]]:
            continue
        if operation != "^" or graph.needs[operands[1]] or np.any(constants[operands[1]] % 1):
            require(operands[0], -1.0 if operation == "log1p" else 0.0, np.inf, operation in ("sqrt", "^"))
    return found


def overlap(ranges: list[Range]) -> tuple[float, float]:
    """The values that are in them all; or the whole line, if they contradict each other."""
    lower, upper = max((at.lower for at in ranges), default=-np.inf), min((at.upper for at in ranges), default=np.inf)
    return (lower, upper) if lower < upper else (-np.inf, np.inf)


def attainable_bounds(predictor: Predictor) -> tuple[Array, Array] | None:
    """The edges that an optimum can lie on, by coefficient; None if there is none."""
    bounds, ranges = np.tile([-np.inf, np.inf], (predictor.size, 1)), defined_ranges(predictor)
    for node, index in predictor.plain_inputs().items():
        bounds[index] = overlap([at for at in ranges.get(node, ()) if at.attainable])
    if np.isinf(bounds).all():
        return None
    inside = np.where(np.isinf(bounds), bounds, np.nextafter(bounds, [np.inf, -np.inf]) + np.array([_INSIDE, -_INSIDE]))
    return inside[:, 0], inside[:, 1]
