"""Lowers a model's expressions, for given rows, to a predictor."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.families import INVERSE_LINKS
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.graph import Graph
from wilks_engine.formula.tape import Tape
from wilks_engine.formula.tree import Call, Name, Tree, names_in, spell
from wilks_engine.likelihood.coefficients import Layout
from wilks_engine.likelihood.predictor import Block, Predictor
from wilks_engine.likelihood.specification import Specification
from wilks_schemas.problems import within


class Lowered(NamedTuple):
    predictor: Predictor
    """Its outputs are the distribution's arguments, then the `guarded` parameters, then any complement."""
    parameters: dict[str, int]
    """The node of each parameter's value."""
    written: dict[str, int]
    """The node of each argument as the user wrote it."""
    guarded: list[str]
    """Parameters with both a submodel and a bound, which must hold in every row."""


def lower(
    spec: Specification, layouts: dict[str, Layout], matrices: dict[str, Array], data: Evaluator, rows: Array
) -> Lowered:
    graph = Graph()
    blocks: list[Block] = []
    parameters = {}
    for symbol, layout in layouts.items():
        with within(layout.unknown.field):
            parameters[symbol] = _parameter(graph, blocks, layout, matrices.get(symbol), data, rows)

    def leaf(tree: Tree) -> int | None:
        if isinstance(tree, Name) and tree.name in parameters:
            return parameters[tree.name]
        if isinstance(tree, Call) and not names_in(tree).keys().isdisjoint(parameters):
            return None
        values = data.numbers(tree)
        return graph.constant(values[rows] if values.ndim else values, spell(tree))

    statement = spec.statement
    with within("formula"):
        outputs = [graph.lower(argument, leaf) for argument in statement.arguments]
        written = {name: graph.lower(tree, leaf) for name, (tree, _) in statement.written.items()}
        guarded = [
            symbol
            for symbol, layout in layouts.items()
            if layout.design
            and layout.estimated
            and (layout.unknown.options.lower, layout.unknown.options.upper) != (None, None)
        ]
        outputs += [parameters[symbol] for symbol in guarded]
        complement = [graph.complement(outputs[0])] if statement.distribution.has_trials else []
        tape = Tape(graph, outputs + complement, len(outputs))
    return Lowered(Predictor(tape, tape.constants, tuple(blocks), len(rows)), parameters, written, guarded)


def _parameter(
    graph: Graph, blocks: list[Block], layout: Layout, matrix: Array | None, data: Evaluator, rows: Array
) -> int:
    """The node of a parameter's value. Its estimated coefficients, if any, join `blocks`."""
    estimated = layout.estimated
    known = np.array([slot.options.fixed or 0.0 for slot in layout.slots])
    if layout.design is None or matrix is None:
        node = graph.constant(known[0])
    else:
        node = graph.constant(layout.design.offset(data, rows) + (known @ matrix if known.any() else 0.0))
        matrix = matrix if len(estimated) == len(matrix) else matrix[estimated]
    if estimated:
        start = blocks[-1].columns.stop if blocks else 0
        blocks.append(Block(slice(start, start + len(estimated)), matrix))
        node = graph.apply("+", graph.input(), node)
    return graph.substitute(INVERSE_LINKS[layout.unknown.link], x=node)
