"""The fused kernel: runs a program over blocks of rows, from the designs through to the Hessian."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.assembly import (
    ABSOLUTE,
    ADD,
    BLOCK,
    COEFFICIENT,
    COPYSIGN,
    DESIGN,
    DIVIDE,
    EQUAL,
    GRADIENT,
    LESS,
    LESS_EQUAL,
    LOAD,
    MAXIMUM,
    MINIMUM,
    MULTIPLY,
    MULTIPLY_ADD,
    STORE,
    SUBTRACT,
    UFUNC,
    VALUE,
    Program,
)
from wilks_engine.compiled.design_products import Chosen, Designs, add_curvature, add_gradient, choose, linear_predictor
from wilks_engine.compiled.kernels import allocating_subroutine, as_index, inlined, kernel, subroutine
from wilks_engine.compiled.ufunc_loops import call_loop
from wilks_engine.compiled.vectors import clear, copy, dot, fill

SOURCES = 6
"""A program loads from a tuple of so many arrays."""


class RowSum(NamedTuple):
    """A function of coefficients that is a sum over rows: a program, with what it runs on."""

    program: Program
    designs: Designs
    data: tuple[Array, ...]
    """Each is (quantities, members, rows), with 1 for members if all share it, and for rows if it has one number."""
    cost: int
    """In operations on a row, as `effort.py` counts them."""

    @property
    def rows(self) -> int:
        """How many."""
        return int(self.designs.values.shape[1])

    def check(self, members: int) -> None:
        """Kernels do not check their indices, so the data must be for as many members as are asked for."""
        for array in self.data:
            assert array.shape[1] in (1, members) and array.shape[2] in (1, self.rows)

    def run(
        self, theta: Array, sections: Array, *, stored: int = 0, derivatives: bool = False, free: Array | None = None
    ) -> tuple[Array, ...]:
        """Each member's value, gradient and curvature by its own section; and its `stored` results in every row."""
        members, size = len(theta), theta.shape[1] * derivatives
        self.check(members)
        value, results = np.empty(members), np.empty((stored, members, self.rows))
        gradient, curvature = np.empty((members, size)), np.empty((members, size, size))
        theta, sections = np.array(theta, float, order="C"), sections.astype(np.intp)
        _run_all(
            self,
            sections,
            theta,
            np.full((members, size), True if free is None else free),
            value,
            gradient,
            curvature,
            results,
        )
        return value, gradient, curvature, results


class Workspace(NamedTuple):
    """What one run writes to, beside its derivatives."""

    memory: Array
    scratch: Array
    call: Array
    """For `call_loop`."""
    chosen: Chosen
    """The curvature is found for the coefficients that `choose` was last given as free."""
    results: Array


@allocating_subroutine
def workspace_for(rows: RowSum, results: Array) -> Workspace:
    """With the program's literals in place."""
    program, designs = rows.program, rows.designs
    # Vector instructions are faster where they do not straddle two cache lines, of 64 bytes.
    whole = np.zeros(program.size + BLOCK + 8)
    memory = whole[-np.intp(whole.ctypes.data) % 64 // 8 :]
    copy(memory[: len(program.literals)], program.literals)
    chosen = Chosen(np.empty_like(designs.entries), np.empty((len(designs.starts) - 1, 3), np.intp))
    return Workspace(memory, memory[program.size :], np.zeros(9, np.intp), chosen, results)


@kernel
def _run_all(
    rows: RowSum,
    sections: Array,
    theta: Array,
    free: Array,
    value: Array,
    gradient: Array,
    curvature: Array,
    results: Array,
) -> None:
    work = workspace_for(rows, results)
    for m in range(len(theta)):
        if free.size:
            choose(rows.designs, free[m], work.chosen)
        value[m] = run_section(rows, sections[m], m, theta[m], work, gradient[m], curvature[m])
        for j in range(gradient.shape[1]):
            for k in range(j):
                curvature[m, k, j] = curvature[m, j, k]


@subroutine
def run_section(
    rows: RowSum, section: int, member: int, theta: Array, work: Workspace, gradient: Array, lower: Array
) -> float:
    """Gives one member's value. Sets its gradient, and the `lower` triangle of its curvature."""
    program, designs, memory = rows.program, rows.designs, work.memory
    count, code = designs.values.shape[1], program.instructions
    fill(gradient, 0.0)
    clear(lower)
    value = lost = 0.0
    # The first turn computes the single numbers.
    for block in range(-1, -(-count // BLOCK)):
        first, n = max(block, 0) * BLOCK, 1 if block < 0 else min(BLOCK, count - block * BLOCK)
        part = 0 if block < 0 else 1
        for at in range(program.sections[section, part], program.sections[section, part + 1]):
            opcode, place, d, e = code[at, 0], code[at, 1], as_index(code[at, 5]), as_index(code[at, 6])
            result, operand = memory[place : place + n], memory[code[at, 2] : code[at, 2] + n]
            if opcode < UFUNC:
                _arithmetic(code[at], memory, program.first_row, n)
            elif opcode == UFUNC:
                _ufunc(code[at], program.loops[d], memory, program.first_row, n, work.call)
            elif opcode == COEFFICIENT:
                result[0] = theta[designs.entries[designs.starts[d], 2]]
            elif opcode == LOAD:
                source = rows.data[d]
                copy(result, source[e, member if source.shape[1] > 1 else 0, first:])
            elif opcode == DESIGN:
                linear_predictor(designs, d, first, theta, result)
            else:
                if code[at, 2] < program.first_row:
                    fill(result, operand[0])
                    operand = result
                if opcode == STORE:
                    copy(work.results[d, member, first : first + n], operand)
                elif opcode == VALUE:
                    # Kahan's summation, so that rounding error does not grow with the rows.
                    term = dot(operand, designs.ones) - lost
                    value, lost = value + term, (value + term - value) - term
                elif opcode == GRADIENT:
                    add_gradient(designs, d, first, operand, work.chosen, gradient)
                else:
                    add_curvature(designs, d, e, first, operand, work.chosen, work.scratch, lower)
    return value if np.isfinite(value) else np.inf


@inlined
def _arithmetic(instruction: Array, memory: Array, first_row: int, n: int) -> None:
    opcode, result = instruction[0], memory[instruction[1] :]
    a, b = _operand(memory, instruction[2], first_row), _operand(memory, instruction[3], first_row)
    c = _operand(memory, instruction[4], first_row)
    # A register has room for whole vectors of eight, which saves finishing one number at a time.
    rows = range(n if n == 1 else (n + 7) & ~7)
    if opcode == MULTIPLY:
        for i in rows:
            result[i] = _at(a, i) * _at(b, i)
    elif opcode == MULTIPLY_ADD:
        for i in rows:
            result[i] = _at(a, i) * _at(b, i) + _at(c, i)
    elif opcode == ADD:
        for i in rows:
            result[i] = _at(a, i) + _at(b, i)
    elif opcode == SUBTRACT:
        for i in rows:
            result[i] = _at(a, i) - _at(b, i)
    elif opcode == DIVIDE:
        for i in rows:
            result[i] = _at(a, i) / _at(b, i)
    elif opcode == ABSOLUTE:
        for i in rows:
            result[i] = abs(_at(a, i))
    elif opcode == COPYSIGN:
        for i in rows:
            result[i] = np.copysign(_at(a, i), _at(b, i))
    elif opcode == MINIMUM:
        for i in rows:
            x, y = _at(a, i), _at(b, i)
            result[i] = x if (x < y) | (x != x) else y
    elif opcode == MAXIMUM:
        for i in rows:
            x, y = _at(a, i), _at(b, i)
            result[i] = x if (x > y) | (x != x) else y
    elif opcode == LESS:
        for i in rows:
            result[i] = _at(a, i) < _at(b, i)
    elif opcode == LESS_EQUAL:
        for i in rows:
            result[i] = _at(a, i) <= _at(b, i)
    elif opcode == EQUAL:
        for i in rows:
            result[i] = _at(a, i) == _at(b, i)
    else:
        for i in rows:
            yes, no = _at(b, i), _at(c, i)
            result[i] = yes if _at(a, i) != 0 else no


@subroutine
def _operand(memory: Array, place: int, first_row: int) -> tuple[Array, float, bool]:
    return memory[place:], memory[place], place >= first_row


@subroutine
def _at(operand: tuple[Array, float, bool], i: int) -> float:
    """Both choices are read, since a loop with no branch in it can use vector instructions."""
    register, single, by_row = operand
    own: float = register[i]
    return own if by_row else single


@subroutine
def _ufunc(instruction: Array, loop: Array, memory: Array, first_row: int, n: int, call: Array) -> None:
    for k in range(4):
        place = instruction[2 + k] if k < 3 else instruction[1]
        call[k] = np.intp(memory.ctypes.data) + memory.itemsize * place
        call[4 + k] = memory.itemsize if place >= first_row or n == 1 else 0
    call[8] = n
    call_loop(loop[0], loop[1], call)
