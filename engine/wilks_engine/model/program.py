"""A model's predictor as an integer-coded program, which one compiled interpreter can run for any formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.model.constraints import Constraint
from wilks_engine.model.predictor import Predictor

LOADS = (
    "number",  # numbers[a]
    "coefficient",  # θ[a]
    "column",  # columns[a]
    "design",  # the b columns of the design from a on, times their coefficients
    "indexed",  # columns[a] times the coefficient that codes[b] names in each row
    "repeated",  # the single number in register a, in every row
    "column_times",  # columns[a] times the single number in register b
    "rows_times",  # register a times the single number in register b
)
"""The steps that are not `OPERATIONS`, with what each makes of its operands a, b and c."""
Effects = Mapping[int, list[tuple[Array, Array]]]
"""By block, the columns of its random terms, each with the coefficient that it multiplies in each row."""
OPCODES = {name: code for code, name in enumerate((*LOADS, *OPERATIONS), 1)}


@dataclass(frozen=True)
class Program:
    """Step t fills register t, with one number or one for each row. Every index counts from 1."""

    steps: Array
    """Rows of (opcode, a, b, c). The operands of one of the `OPERATIONS` are registers."""
    by_row: Array
    """Whether each register holds a number for each row."""
    numbers: list[float]
    columns: Array
    """(columns, rows)."""
    design: Array
    """(rows, columns): the dense columns of all submodels, side by side."""
    places: list[int]
    """The coefficient of each of those."""
    codes: Array
    """(entries, rows)."""
    arguments: list[int]
    """The register of each argument of the distribution."""
    constraints: list[tuple[int, float, float]]
    """Each register that must keep to a range in every row, with the ends of that range."""

    def varies(self, register: int) -> bool:
        """Whether a register's rows can differ from each other."""
        return bool(self.steps[register - 1, 0] != OPCODES["repeated"])


class GlmForm(NamedTuple):
    """A predictor whose first argument is f(Xβ + offset), with β the first coefficients and X dense."""

    inverse_link: str
    """The operation f, or "" for none."""
    design: Array
    """(rows, columns)."""
    offset: Array
    second: int
    """The coefficient that is the second argument, counted from 1; or 0 if there is no second argument."""


def glm_form(predictor: Predictor, arguments: int) -> GlmForm | None:
    """The predictor in that form, for which Stan has fast functions, if it has it."""
    graph, (node, *others) = predictor.tape.graph, predictor.tape.outputs[:arguments]
    design, plain = predictor.blocks[0].design, predictor.plain_inputs()
    link, offset = graph.operations[node] if len(graph.operands[node]) == 1 else "", 0.0
    node = graph.operands[node][0] if link else node
    if (
        graph.operations[node] == "+"
        and not graph.needs[known := max(graph.operands[node], key=lambda at: not graph.needs[at])]
    ):
        node, offset = sum(graph.operands[node]) - known, predictor.constants[known]
    simple = node == graph.inputs[0] and len(others) <= 1 and all(other in plain for other in others)
    if not simple or design is None or len(design.codes):
        return None
    return GlmForm(link, design.values.T, offset + np.zeros(predictor.rows), plain[others[0]] + 1 if others else 0)


def write_program(
    predictor: Predictor, arguments: int, constraints: Sequence[Constraint], effects: Effects | None = None
) -> Program:
    """The program for a predictor's first so many outputs, and for those that are constrained."""
    written, outputs = _Steps(predictor, effects or {}), predictor.tape.outputs
    registers = [written.rowwise(node) for node in outputs[:arguments]]
    ranges = [(written.rowwise(outputs[each.output]), each.lower, each.upper) for each in constraints]
    steps, by_row = np.array(list(written.steps), int).reshape(-1, 4), np.array(written.by_row[1:])
    columns, design, codes = (
        np.reshape(part, (-1, predictor.rows)) for part in (written.columns, written.designs, written.codes)
    )
    return Program(
        steps, by_row, written.numbers, columns, design.T, written.places, codes.astype(int), registers, ranges
    )


class _Steps:
    """A program as it is being written. A step that is already there is not added again."""

    def __init__(self, predictor: Predictor, effects: Effects) -> None:
        self.predictor, self.graph, self.effects = predictor, predictor.tape.graph, effects
        self.steps: dict[tuple[int, ...], int] = {}
        self.by_row: list[bool] = [False]
        self.numbers: list[float] = []
        self.columns: list[Array] = []
        self.designs: list[Array] = []
        self.places: list[int] = []
        self.codes: list[Array] = []
        self._registers: dict[int, int] = {}

    def rowwise(self, node: int) -> int:
        """The register that holds a node's value in every row, after adding the steps that it needs."""
        for part in self.graph.ancestors(node, lambda part: part not in self._registers):
            if self.graph.needs[part]:
                self._registers[part] = self._computed(part)
        return self._spread(self._register(node))

    def _add(self, by_row: bool, name: str, *operands: int) -> int:
        if (key := (OPCODES[name], *operands, 0, 0)[:4]) not in self.steps:
            self.steps[key] = len(self.by_row)
            self.by_row.append(by_row)
        return self.steps[key]

    def _spread(self, register: int) -> int:
        return register if self.by_row[register] else self._add(True, "repeated", register)

    def _column(self, values: Array) -> int:
        self.columns.append(values)
        return len(self.columns)

    def _register(self, node: int) -> int:
        if node not in self._registers:
            if np.ndim(value := self.predictor.constants[node]):
                self._registers[node] = self._add(True, "column", self._column(value))
            else:
                self.numbers.append(float(value))
                self._registers[node] = self._add(False, "number", len(self.numbers))
        return self._registers[node]

    def _computed(self, node: int) -> int:
        operation, operands = self.graph.operations[node], self.graph.operands[node]
        constants = self.predictor.constants
        if operation == "input":
            columns, design = self.predictor.blocks[block := self.graph.inputs.index(node)]
            if design is None:
                return self._add(False, "coefficient", columns.start + 1)
            return self._linear_predictor(design, columns.start + 1, self.effects.get(block, []))
        if operation == "^" and np.ndim(base := constants.get(operands[0], 0.0)) and np.all(base > 0):
            # As exp(power × log x), with the log taken once, this costs a fraction of a power.
            exponent = self._product(np.log(base), self._register(operands[1]))
            return self._add(True, "exp", exponent, exponent, exponent)
        for column, other in (operands, operands[::-1]) if operation == "*" else ():
            if np.ndim(constants.get(column, 0.0)):
                return self._product(constants[column], self._register(other))
        registers = [self._register(operand) for operand in operands]
        by_row = [self.by_row[register] for register in registers]
        if operation == "*" and by_row[0] != by_row[1]:
            return self._add(True, "rows_times", *(registers if by_row[0] else registers[::-1]))
        registers = [self._spread(register) for register in registers] if any(by_row) else registers
        return self._add(any(by_row), operation, *(registers * 3)[:3])

    def _linear_predictor(self, design: DesignMatrix, first: int, effects: list[tuple[Array, Array]]) -> int:
        dense, terms = len(design.dense_columns), []
        if dense:
            terms.append(self._add(True, "design", len(self.designs) + 1, dense))
            self.designs += list(design.values[:dense])
            self.places += (first + design.dense_columns).tolist()
        for values, codes in (*zip(design.values[dense:], first + design.codes, strict=True), *effects):
            self.codes.append(codes)
            terms.append(self._add(True, "indexed", self._column(values), len(self.codes)))
        return reduce(lambda total, term: self._add(True, "+", total, term, total), terms)

    def _product(self, column: Array, register: int) -> int:
        if not self.by_row[register]:
            return self._add(True, "column_times", self._column(column), register)
        loaded = self._add(True, "column", self._column(column))
        return self._add(True, "*", loaded, register, register)
