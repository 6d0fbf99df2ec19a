"""Finds the terms of a sum that have one form, as in `a * exp(-b * x) + c * exp(-d * x)`."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.graph import Graph
from wilks_engine.model.predictor import Predictor


def exchangeable_terms(predictor: Predictor) -> tuple[Array, ...]:
    """For each set of like terms in the location, the places of their coefficients: (terms, coefficients)."""
    graph = predictor.tape.graph
    if not predictor.tape.graph.needs[location := predictor.tape.outputs[0]]:
        return ()
    clusters: dict[int, list[tuple[int, int]]] = {}
    for term, sign in graph.flattened(graph.descent(location)[-1], "+").items():
        # Terms that share a parameter, such as a sine and a cosine with one period, move together.
        shared = [needs for needs in clusters if needs & graph.needs[term]]
        joined = [part for needs in shared for part in clusters.pop(needs)]
        clusters[graph.needs[term] | sum(shared)] = [*joined, (term, sign)]
    blocks = dict(zip(graph.inputs, predictor.blocks, strict=True))
    alike = defaultdict(list)
    for terms in clusters.values():
        shape, inputs = _shape(graph, terms)
        if inputs and all(blocks[node].design is None for node in inputs):
            alike[shape].append([blocks[node].columns.start for node in inputs])
    return tuple(np.array(sorted(places)) for places in alike.values() if len(places) > 1)


def _shape(graph: Graph, terms: list[tuple[int, int]]) -> tuple[Hashable, list[int]]:
    """The terms' operations, with inputs told apart only by the order in which they are met; and those inputs."""
    order: dict[int, int] = {}
    pending = [term for term, _ in reversed(terms)]
    while pending:
        if (node := pending.pop()) not in order:
            order[node] = len(order)
            pending += reversed(graph.operands[node])
    steps = tuple(
        (graph.operations[node], tuple(order[operand] for operand in graph.operands[node]))
        if graph.needs[node]
        else node
        for node in order
    )
    return (steps, tuple(sign for _, sign in terms)), [node for node in order if graph.operations[node] == "input"]
