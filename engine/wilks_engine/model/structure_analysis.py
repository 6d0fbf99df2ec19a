"""Reads a model's `Structure` from its graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution
from wilks_engine.formula.graph import ZERO, Graph
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tape import Tape
from wilks_engine.model.domains import attainable_bounds
from wilks_engine.model.exchangeable import exchangeable_terms
from wilks_engine.model.predictor import Predictor
from wilks_engine.model.structure import Structure

_LINEAR = {"+", "-", "*", "negate"}
_LINKS = {*_LINEAR, "/", "exp", "expm1", "plogis", "pnorm"}
_COMPARING = ("<", "<=", ">", ">=", "pmin", "pmax", "-")


def analyse(predictor: Predictor, distribution: Distribution, *, separable: bool, constrained: bool) -> Structure:
    """The structure by coefficient. What depends only on the tape is worked out once for each formula."""
    found = analyse_by_parameter(predictor.tape, distribution)
    widths = [block.columns.stop - block.columns.start for block in predictor.blocks]
    masks = {name: getattr(found, name).repeat(widths, axis=-1) for name in ("enters", "linear", "kinked", "stepped")}
    found = replace(
        found, blocks=predictor.blocks, form=predictor.tape, separable=separable, constrained=constrained, **masks
    )
    if found.generalised_linear:
        return found
    return replace(
        found,
        locations=_locations(predictor),
        exchangeable=exchangeable_terms(predictor),
        domain=attainable_bounds(predictor),
    )


def analyse_by_parameter(tape: Tape, distribution: Distribution) -> Structure:
    """The structure with one entry in its masks for each parameter, whatever its number of coefficients."""
    if distribution not in tape.memo:
        tape.memo[distribution] = _by_parameter(tape, distribution)
    return cast(Structure, tape.memo[distribution])


def jointly_linear(tape: Tape, required: Sequence[int]) -> Array | None:
    """Parameters in all of which together the location is linear, and which enter nothing else.

    They are the `required` ones and as many others as can join them; None if the required ones are not such a set.
    """
    graph, (location, *others), found = tape.graph, tape.outputs, list[int]()
    for at in dict.fromkeys([*required, *range(len(graph.inputs))]):
        slope = graph.derivative(location, variable := graph.inputs[at])
        alone = not any(graph.needs[variable] & graph.needs[node] for node in others)
        if alone and slope != ZERO and not any(graph.needs[slope] & graph.needs[graph.inputs[k]] for k in (*found, at)):
            found.append(at)
        elif at in required:
            return None
    return np.array([at in found for at in range(len(graph.inputs))], bool)


def _locations(predictor: Predictor) -> dict[int, Array]:
    graph, found = predictor.tape.graph, {}
    for node, block in zip(graph.inputs, predictor.blocks, strict=True):
        columns = [
            predictor.constants[other]
            for operation, operands in zip(graph.operations, graph.operands, strict=True)
            if operation in _COMPARING and node in operands
            for other in operands
            if np.ndim(predictor.constants.get(other, 0.0))
        ]
        if block.design is None and columns:
            values = np.unique(np.concatenate(columns))
            found[block.columns.start] = values[np.isfinite(values)]
    return found


def _by_parameter(tape: Tape, distribution: Distribution) -> Structure:
    graph = tape.graph
    domains = distribution.arguments.values()
    location, *others = arguments = tape.outputs[: len(domains)]
    # Solving for a coefficient by least squares would carry a bounded submodel through its bound.
    others += [tape.outputs[j] for j, _, _ in tape.code.links if j >= len(domains)]
    rough = 0
    for node in {node for output in tape.outputs for node in graph.ancestors(output) if graph.operands[node]}:
        if graph.operations[node] == "ifelse":
            rough |= graph.needs[graph.operands[node][0]]
        elif not OPERATIONS[graph.operations[node]].smooth:
            rough |= graph.needs[node]
    linear: list[int] = []
    for variable in graph.inputs if distribution.has_location else ():
        if not any(graph.needs[variable] & needs for needs in (rough, *(graph.needs[node] for node in others))):
            slope = graph.derivative(location, variable)
            if slope != ZERO and all(graph.derivative(slope, other) == ZERO for other in (*linear, variable)):
                linear.append(variable)
    flat = {j for j, slope, _ in tape.code.links if slope == ZERO}
    sloped = {index for j, index, _ in tape.code.first if j not in flat}
    kinked = np.array([bool(graph.needs[variable] & rough) for variable in graph.inputs], bool)
    simple = all(
        _is_linear_on_link(graph, node, _LINEAR if domain.lower == -np.inf else _LINKS)
        or (domain.upper == np.inf and domain.lower == 0 and _is_log_linear(graph, node))
        for node, domain in zip(arguments, domains, strict=True)
    )
    return Structure(
        blocks=(),
        enters=np.array([[graph.needs[node] & graph.needs[at] for at in graph.inputs] for node in arguments], bool),
        linear=np.array([variable in linear for variable in graph.inputs], bool),
        kinked=kinked,
        stepped=kinked & np.array([index not in sloped for index in range(len(kinked))], bool),
        generalised_linear=simple and not rough and not distribution.multimodal,
        curved=not simple,
        linear_predictor=not any(j == 0 for j, *_ in tape.code.second),
    )


def _is_affine(graph: Graph, node: int) -> bool:
    return not any(graph.needs[graph.derivative(node, variable)] for variable in graph.inputs)


def _is_linear_on_link(graph: Graph, node: int, allowed: set[str]) -> bool:
    *outer, core = graph.descent(node)
    return _is_affine(graph, node) or (all(graph.operations[n] in allowed for n in outer) and _is_affine(graph, core))


def _is_log_linear(graph: Graph, node: int) -> bool:
    """Whether a product's log is linear in its parameters, or in their logs, with none entering twice."""
    seen = 0
    for factor in graph.flattened(node, "*"):
        operation, operands = graph.operations[factor], graph.operands[factor]
        exponential = operation == "exp" or (operation == "^" and not graph.needs[operands[0]])
        if seen & graph.needs[factor] or (operands and not (exponential and _is_affine(graph, operands[-1]))):
            return False
        seen |= graph.needs[factor]
    return True
