"""A graph's outputs and their derivatives as a flat list of NumPy calls."""

from collections.abc import Callable, Collection, Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.formula.graph import ONE, ZERO, Graph
from wilks_engine.formula.operations import OPERATIONS

# Where a row's value does not move with a parameter (a dose of 0, say), the chain rule can meet 0 × ∞. It means 0.
_ABSORBING: dict[str, Callable[..., Values]] = {
    "*": lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "/": lambda a, b: np.where(a == 0, 0.0, np.divide(a, b)),
}
_MOST_REMEMBERED = 200
"""Nodes of a formula before it is differentiated."""


@dataclass(frozen=True)
class TapeCode:
    """A tape without its data, so it is equal for all models of one form. Every integer but an index is a node.

    Each output is split as f(core), where f is a function of one value, such as an inverse link. A core is often
    linear, and then has no second derivatives to compute or to lose digits in.
    """

    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    links: tuple[tuple[int, int, int], ...]
    """(index of output, f′, f″) for each that is differentiated and depends on an input."""
    first: tuple[tuple[int, int, int], ...]
    """(index of output, index of input, node) for each nonzero first derivative of a core."""
    second: tuple[tuple[int, int, int, int], ...]
    """(index of output, indices of two inputs, node) for the upper triangle of each core's Hessian."""
    stages: tuple[tuple[tuple[int, str, tuple[int, ...]], ...], ...]
    """(node, operation, operands) for what the outputs need, then their first derivatives, then their second."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(vars(self).values()))

    def run(
        self,
        constants: dict[int, Values],
        inputs: Sequence[Values],
        order: int,
        absorbing: bool = False,
        errors: Array | None = None,
    ) -> dict[int, Values]:
        """The value of each node that derivatives up to `order` need. Rows of `errors` multiply the results in turn.

        With `absorbing`, 0 × ∞ counts as 0 in a derivative, as it should for a dose of 0 in `dose^b`.
        """
        values = constants.copy()
        values.update(zip(self.inputs, inputs, strict=True))
        for level, stage in enumerate(self.stages[: order + 1]):
            for node, operation, operands in stage:
                absorbs = absorbing and level and operation in _ABSORBING
                compute = _ABSORBING[operation] if absorbs else OPERATIONS[operation].compute
                values[node] = compute(*[values[operand] for operand in operands])
                if errors is not None:
                    values[node] = values[node] * errors[node % len(errors)]
        return values


class Tape:
    """Computes `outputs`, and the first and second derivatives of the first `differentiated` of them."""

    def __init__(
        self, graph: Graph, outputs: Sequence[int], differentiated: int, in_units: Collection[int] = ()
    ) -> None:
        """Derivatives with respect to the inputs `in_units` are taken in a unit that is given for each."""
        self.graph, self._differentiated, self._scaled = graph, differentiated, dict[tuple[int, ...], Tape]()
        self.units = {node: graph.apply("unit", node) for node in in_units}
        """For each of those inputs, the node whose value must be given among the constants."""
        seeds = dict.fromkeys(graph.inputs, ONE) | self.units
        self.outputs = tuple(outputs)
        cores = {j: graph.descent(node)[-1] for j, node in enumerate(outputs[:differentiated]) if graph.needs[node]}
        slopes = {j: graph.derivative(outputs[j], core) for j, core in cores.items()}
        links = tuple((j, slopes[j], graph.derivative(slopes[j], core)) for j, core in cores.items())
        first = tuple(
            (j, a, node)
            for j, core in cores.items()
            for a, variable in enumerate(graph.inputs)
            if (node := graph.derivative(core, variable, seeds[variable])) != ZERO
        )
        second = tuple(
            (j, a, b, node)
            for j, a, slope in first
            for b, variable in enumerate(graph.inputs[a:], a)
            if (node := graph.derivative(slope, variable, seeds[variable])) != ZERO
        )
        seen, stages = set(self.units.values()), []
        for wanted in (
            self.outputs,
            [*slopes.values(), *(entry[-1] for entry in first)],
            [entry[-1] for entry in (*links, *second)],
        ):
            stage = []
            for goal in wanted:
                nodes = graph.ancestors(goal, lambda node: node not in seen)
                seen.update(nodes)
                stage += [
                    (node, graph.operations[node], graph.operands[node]) for node in nodes if graph.operands[node]
                ]
            stages.append(tuple(stage))
        self.code = TapeCode(tuple(graph.inputs), self.outputs, links, first, second, tuple(stages))
        self.memo: dict[Hashable, Any] = {}
        """For whatever else depends only on the formula. All tapes that `tape_for` makes of one formula share it."""
        self.length = sum(map(len, stages))
        self.constants = {node: value for node, value in graph.constants.items() if node in seen}

    def on(self, graph: Graph) -> "Tape":
        """The same tape, for a graph that has the same nodes."""
        tape = copy(self)
        tape.graph, tape._scaled = graph, {}
        tape.constants = {node: graph.constants.get(node) for node in self.constants}
        return tape

    def in_units(self, inputs: tuple[int, ...]) -> "Tape":
        """The same tape, for inputs so large or small that a derivative with respect to them would leave the range."""
        if inputs not in self._scaled:
            self._scaled[inputs] = Tape(self.graph, self.outputs, self._differentiated, inputs)
        return self._scaled[inputs]


def tape_for(graph: Graph, outputs: Sequence[int], differentiated: int) -> Tape:
    """`Tape(…)`, but a small formula that has been seen before, with any data, is not differentiated again."""
    if len(graph.needs) > _MOST_REMEMBERED:
        return Tape(graph, outputs, differentiated)
    if earlier := _earlier_tapes(graph.outline(), tuple(outputs), differentiated):
        graph.catch_up(earlier[0].graph)
        return earlier[0].on(graph)
    tape = Tape(graph, outputs, differentiated)
    earlier.append(tape.on(graph.without_data()))
    return tape


@lru_cache(maxsize=256)
def _earlier_tapes(*formula: Hashable) -> list[Tape]:
    """An empty list at first, for the caller to fill."""
    return []
