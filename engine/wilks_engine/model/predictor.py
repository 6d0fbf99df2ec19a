"""From coefficients to the distribution's arguments in every row, with derivatives."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Rows, Values
from wilks_engine.compiled.design_products import Designs, side_by_side
from wilks_engine.effort import spend
from wilks_engine.formula.tape import Tape
from wilks_engine.model.chain_rule import Nodes
from wilks_engine.model.structure import Block
from wilks_engine.optimise.space import units_of
from wilks_engine.tolerances import EPSILON

_ERRORS = 1 + EPSILON * np.random.default_rng(0).choice([-1.0, 1.0], (7, 61))
"""Factors that change the last digit, used in turn by operations and by rows."""


@dataclass(frozen=True)
class Predictor:
    """Coefficients always come as a batch: (members, coefficients)."""

    tape: Tape
    constants: dict[int, Values]
    blocks: tuple[Block, ...]
    """One for each input of the graph."""
    places: Array
    """Where each of its rows stands in the columns of the graph."""
    shifts: dict[int, Array] = field(default_factory=dict)
    """By block, what given random effects add to its linear predictor: (members or 1, rows)."""

    @property
    def rows(self) -> int:
        """How many."""
        return len(self.places)

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return int(self.blocks[-1].columns.stop) if self.blocks else 0

    @cached_property
    def cost(self) -> int:
        """Operations on a row, as `effort.py` counts them."""
        return self.tape.length + sum(1 if design is None else len(design.values) for _, design in self.blocks)

    @cached_property
    def designs(self) -> Designs:
        """For the kernel."""
        return side_by_side([design for _, design in self.blocks], self.rows)

    @cached_property
    def stacked(self) -> tuple[tuple[int, ...], Array, tuple[int, ...], Array]:
        """For the kernel: the nodes of the columns and their values, then those of the single numbers."""
        columns = {node: value for node, value in self.constants.items() if getattr(value, "ndim", 0) == 1}
        numbers = {node: value for node, value in self.constants.items() if node not in columns}
        single = np.empty((len(numbers), max(map(np.size, numbers.values()), default=1) if self.tape.units else 1, 1))
        for at, value in enumerate(numbers.values()):
            single[at] = value
        by_row = np.array(list(columns.values()), float).reshape(len(columns), 1, self.rows)
        return tuple(columns), by_row, tuple(numbers), single

    def plain_inputs(self) -> dict[int, int]:
        """For each parameter that is one number, its node in the graph and its place among the coefficients."""
        pairs = zip(self.tape.graph.inputs, self.blocks, strict=True)
        return {node: block.columns.start for node, block in pairs if block.design is None}

    def take(self, rows: Rows) -> "Predictor":
        """The predictor of these rows."""
        constants = {node: value[rows] if np.ndim(value) else value for node, value in self.constants.items()}
        blocks = tuple(Block(columns, design and design.take(rows)) for columns, design in self.blocks)
        shifts = {block: shift[:, rows] for block, shift in self.shifts.items()}
        return Predictor(self.tape, constants, blocks, self.places[rows], shifts)

    def select(self, members: Array) -> "Predictor":
        """The predictor of these members of a batch."""
        own = {block: shift[members] for block, shift in self.shifts.items() if len(shift) > 1}
        return replace(self, shifts=self.shifts | own) if own else self

    def nodes(
        self, theta: Array, order: int = 0, absorbing: bool = False, errors: Array | None = None
    ) -> dict[int, Values]:
        """The value of each node of the tape that derivatives up to `order` need."""
        spend(self.cost, len(theta) * self.rows)
        inputs = [block.values(theta) for block in self.blocks]
        for block, shift in self.shifts.items():
            inputs[block] = inputs[block] + shift
        return self.tape.code.run(self.constants, inputs, order, absorbing, errors)

    def outputs(self, theta: Array, *, perturbed: bool = False) -> list[Values]:
        """The distribution's arguments, then any bounded submodels, then any complement of a probability."""
        values = self.nodes(theta, errors=_ERRORS[:, self.places % _ERRORS.shape[1]] if perturbed else None)
        return [values[node] for node in self.tape.outputs]

    def arguments(self, theta: Array) -> list[Array]:
        """The outputs, each at its full shape (members, rows)."""
        return [np.broadcast_to(output, (len(theta), self.rows)) for output in self.outputs(theta)]

    def in_units(self, theta: Array) -> tuple["Predictor", Array | None]:
        """A predictor whose derivatives at `theta` are with respect to θ / units; and those units, unless all are 1."""
        if (units := units_of(theta)) is None:
            return self, None
        scaled, plain = self._in_units, self.plain_inputs()
        for columns, design in self.blocks:
            if design is not None:
                units[:, columns] = 1.0
        given = {scaled.tape.units[node]: units[:, at, None] for node, at in plain.items()}
        return replace(scaled, constants=scaled.constants | given), units

    @cached_property
    def _in_units(self) -> "Predictor":
        tape = self.tape.in_units(tuple(self.plain_inputs()))
        constants = {node: value[self.places] if np.ndim(value) else value for node, value in tape.constants.items()}
        return replace(self, tape=tape, constants=constants)

    def along(self, theta: Array, basis: Array | None, order: int, absorbing: bool) -> "Along":
        """Derivatives along the columns of `basis`, (members, coefficients, directions), or else of the identity."""
        scaled, units = self.in_units(theta)
        nodes = Nodes(scaled.tape.code, scaled.nodes(theta, order, absorbing), absorbing)
        if basis is not None and units is not None:
            basis = basis / units[..., None]
        inputs = []
        for columns, design in self.blocks:
            if basis is not None:
                turned = basis[:, columns].swapaxes(1, 2)
                inputs.append(turned if design is None else turned @ design)
            else:
                inputs.append(np.ones((1, 1, 1)) if design is None else design.to_array()[None])
        cores: dict[int, Array] = {}
        for j, a, node in nodes.code.first:
            if j not in cores:
                cores[j] = np.zeros((len(theta), self.size if basis is None else basis.shape[2], self.rows))
            target = cores[j][:, self.blocks[a].columns] if basis is None else cores[j]
            target += per_coefficient(nodes.entry(j, node)) * inputs[a]
        return Along(nodes, inputs, cores, units if basis is None else None)

    def jacobians(self, theta: Array, basis: Array | None = None) -> tuple[list[Values], dict[int, Array]]:
        """The outputs, and for each that varies its full Jacobian: (members, coefficients or directions, rows)."""
        nodes, _, cores, units = self.along(theta, basis, 1, absorbing=True)
        for j, core in cores.items():
            core *= per_coefficient(nodes.link(j))
            if units is not None:
                core /= units[..., None]
        return nodes.outputs, cores


class Along(NamedTuple):
    """How the predictor moves in some directions. Each array broadcasts against (members, directions, rows)."""

    nodes: Nodes
    inputs: list[Array]
    """The slope of each parameter's linear predictor."""
    cores: dict[int, Array]
    """That of each output's core."""
    units: Array | None
    """If given, the slopes are still to be divided by these: (members, directions)."""


def per_coefficient(values: Values) -> Values:
    """Values by (member, row), shaped to broadcast against (members, coefficients, rows)."""
    return values[:, None, :] if getattr(values, "ndim", 0) == 2 else values
