"""Lowers a model's expressions, for given rows, to a predictor."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.distributions.custom import VARIABLE
from wilks_engine.distributions.links import LINKS
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.graph import Graph
from wilks_engine.formula.tape import tape_for
from wilks_engine.formula.tree import Name, Tree, names_in, spell
from wilks_engine.model.coefficients import Layout, is_guarded, parameter_form
from wilks_engine.model.predictor import Predictor
from wilks_engine.model.response import bind_precisions
from wilks_engine.model.specification import Specification
from wilks_engine.model.structure import Block
from wilks_schemas.problems import within


class Lowered(NamedTuple):
    """A model's expressions as a tape of array operations."""

    predictor: Predictor
    """Its outputs are the arguments, the `guarded` parameters, any whole densities and any complement."""
    parameters: dict[str, int]
    """The node of each parameter's value."""
    written: dict[str, int]
    """The node of each argument as the user wrote it."""
    guarded: list[str]
    """Parameters with both a submodel and a bound, which must hold in every row."""


def lower_alike(earlier: Lowered, layouts: dict[str, Layout], matrices: dict[str, DesignMatrix]) -> Lowered:
    """For a model of the same `form` as an earlier one. They share a tape, and differ only in their designs."""
    blocks: list[Block] = []
    for symbol, layout in layouts.items():
        if layout.estimated:
            _add_block(blocks, layout, matrices.get(symbol))
    return earlier._replace(predictor=replace(earlier.predictor, blocks=tuple(blocks)))


def form(spec: Specification, layouts: dict[str, Layout]) -> Hashable:
    """Equal for models whose graphs are the same, as those of one formula with different submodels often are."""
    parameters = tuple((symbol, parameter_form(layout)) for symbol, layout in layouts.items())
    statement = spec.statement
    response = spec.response if statement.densities else None
    return (
        statement.distribution,
        statement.arguments,
        tuple(statement.written.items()),
        spec.precisions,
        spec.dispersion,
        parameters,
        response,
    )


def lower(
    spec: Specification,
    layouts: dict[str, Layout],
    matrices: dict[str, DesignMatrix],
    data: Evaluator,
    rows: Array,
    shifted: Collection[str] = (),
    y: Array | None = None,
) -> Lowered:
    """Builds the map from the coefficients, through each parameter's submodel and link, to the arguments.

    A parameter that random effects are to be added to is `shifted`, and has a block even if that is empty. Given the
    response `y`, each log density of the user's own is an output too.
    """
    graph = Graph()
    blocks: list[Block] = []
    parameters = {}
    for symbol, layout in layouts.items():
        with within(layout.unknown.field):
            if varies := bool(layout.estimated) or symbol in shifted:
                _add_block(blocks, layout, matrices.get(symbol))
            parameters[symbol] = _parameter(graph, layout, matrices.get(symbol), data, rows, varies)

    def leaf(tree: Tree) -> int | None:
        if isinstance(tree, Name) and tree.name in parameters:
            return parameters[tree.name]
        if not names_in(tree).keys().isdisjoint([*parameters, VARIABLE]):
            return graph.constant(y, VARIABLE) if isinstance(tree, Name) else None
        if tree is entry and not names_in(tree).keys() <= data.table.columns.keys():
            return graph.constant(-np.inf)
        values = data.numbers(tree)
        return graph.constant(values[rows] if values.ndim else values, spell(tree))

    statement, precisions = spec.statement, bind_precisions(spec, data, rows)
    entry = statement.limits[0][1] if spec.censoring and "entry" in spec.censoring.trees and statement.limits else None
    with within("formula"):
        outputs = [graph.lower(argument, leaf) for argument in statement.arguments]
        if spec.dispersion:
            outputs[1] = graph.constant(spec.dispersion)
        if precisions is not None:
            factors = graph.constant(precisions ** (statement.distribution.precision_power or 0.0))
            outputs[1] = graph.apply("*", outputs[1], factors)
        written = {name: graph.lower(tree, leaf) for name, (tree, _) in statement.written.items()}
        guarded = [symbol for symbol, layout in layouts.items() if is_guarded(layout)]
        outputs += [parameters[symbol] for symbol in guarded]
        densities = [] if y is None else [graph.lower(tree, leaf) for tree in statement.densities]
        complement = [graph.complement(outputs[0])] if statement.distribution.has_trials else []
        tape = tape_for(graph, outputs + densities + complement, len(outputs))
    return Lowered(Predictor(tape, tape.constants, tuple(blocks), np.arange(len(rows))), parameters, written, guarded)


def _parameter(
    graph: Graph, layout: Layout, matrix: DesignMatrix | None, data: Evaluator, rows: Array, varies: bool
) -> int:
    """The node of a parameter's value. One that `varies` is a function of a new input."""
    known = np.array([slot.options.fixed or 0.0 for slot in layout.slots])
    if layout.design is None or matrix is None:
        node = graph.constant(known[0])
    else:
        node = graph.constant(layout.design.offset(data, rows) + (known @ matrix if known.any() else 0.0))
    if varies:
        node = graph.apply("+", graph.input(), node)
    return graph.substitute(LINKS[layout.unknown.link].inverse, x=node)


def _add_block(blocks: list[Block], layout: Layout, matrix: DesignMatrix | None) -> None:
    start, estimated = blocks[-1].columns.stop if blocks else 0, layout.estimated
    blocks.append(Block(slice(start, start + len(estimated)), matrix and matrix.select(estimated)))
