"""Turns a trace into the interpreter's instructions, with a place in memory for each result."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.tracing import Step, Symbol, Trace
from wilks_engine.compiled.ufunc_loops import loop_of

BLOCK = 256
"""Rows are run so many at a time, so that a program's results stay in the processor's nearest cache."""

_ARITHMETIC = (
    *(np.add, np.subtract, np.multiply, np.divide, np.absolute, np.copysign, np.minimum, np.maximum),
    *(np.less, np.less_equal, np.equal),
)
ADD, SUBTRACT, MULTIPLY, DIVIDE, ABSOLUTE, COPYSIGN, MINIMUM, MAXIMUM, LESS, LESS_EQUAL, EQUAL = range(11)
WHERE, MULTIPLY_ADD, UFUNC, COEFFICIENT, LOAD, DESIGN, STORE, VALUE, GRADIENT, CURVATURE = range(11, 21)
_OPCODES: dict[str | np.ufunc, int] = {
    **{ufunc: code for code, ufunc in enumerate(_ARITHMETIC)},
    "where": WHERE,
    "multiply_add": MULTIPLY_ADD,
    "coefficient": COEFFICIENT,  # the one coefficient of block d
    "load": LOAD,  # data[d][e]
    "design": DESIGN,  # the design of block d, times its coefficients
    "store": STORE,  # a is the caller's result number d
    "value": VALUE,  # a is summed over rows
    "gradient": GRADIENT,  # a is a slope in the linear predictor of block d
    "curvature": CURVATURE,  # a is a second derivative in those of the blocks d and e, where e ≤ d
}


class Program(NamedTuple):
    """Memory holds the single numbers, and from `first_row` on a register of `BLOCK` numbers for each other result."""

    instructions: Array
    """Rows of (opcode, result, a, b, c, d, e), where the result and the operands a, b and c are places in memory."""
    loops: Array
    """The `loop_of` each ufunc. An instruction that calls one names it by d."""
    sections: Array
    """Each is a routine of its own: its first instruction, its first that runs by row, and the end."""
    literals: Array
    """What the single numbers start as."""
    first_row: int
    size: int


def assemble(trace: Trace, sections: Sequence[Sequence[Symbol]]) -> Program:
    """A section for each list of wanted steps, with only what they need. What is the same in all rows is done first."""
    places = {at: place for place, at in enumerate(at for at, by_row in enumerate(trace.by_row) if not by_row)}
    literals = [trace.steps[at].details[0] if trace.steps[at].operation == "literal" else 0.0 for at in places]
    # A loop may read a whole block from a single number's place, and that must not overlap a register.
    first_row = (len(places) // BLOCK + 2) * BLOCK
    instructions, bounds, size, ufuncs = list[list[int]](), [], first_row, list[np.ufunc]()
    for wanted in sections:
        steps = _with_multiply_adds(trace, _needed(trace, wanted))
        once = [at for at in steps if not trace.by_row[at] and steps[at].operation != "literal"]
        by_row = [at for at in steps if trace.by_row[at]]
        bounds.append(len(instructions) + np.array([0, len(once), len(once) + len(by_row)]))
        for at, register in _registers({at: steps[at] for at in by_row}).items():
            places[at] = first_row + register * BLOCK
            size = max(size, places[at] + BLOCK)
        instructions += [_instruction(steps[at], places[at], places, ufuncs) for at in once + by_row]
    loops = np.array([loop_of(ufunc) for ufunc in ufuncs], np.intp).reshape(-1, 2)
    return Program(
        np.array(instructions, np.uint32), loops, np.array(bounds), np.array(literals, float), first_row, size
    )


def _needed(trace: Trace, wanted: Sequence[Symbol]) -> dict[int, Step]:
    needed = {symbol.step for symbol in wanted}
    for at in range(max(needed), -1, -1):
        if at in needed:
            needed.update(trace.steps[at].operands)
    return {at: trace.steps[at] for at in sorted(needed)}


def _with_multiply_adds(trace: Trace, steps: dict[int, Step]) -> dict[int, Step]:
    """A product that is only added to something takes no instruction of its own."""
    uses, merged = Counter(operand for step in steps.values() for operand in step.operands), dict(steps)
    for at, (operation, operands, _) in steps.items():
        for product, other in (operands, operands[::-1]) if operation is np.add else ():
            if steps[product].operation is np.multiply and uses[product] == 1 and trace.by_row[product]:
                merged[at] = Step("multiply_add", (*merged.pop(product).operands, other))
                break
    return merged


def _registers(steps: dict[int, Step]) -> dict[int, int]:
    """A register is used again once its result has been read for the last time."""
    last_use = {operand: at for at, step in steps.items() for operand in step.operands}
    registers, spare, count = dict[int, int](), list[int](), 0
    for at, step in steps.items():
        registers[at] = spare.pop() if spare else count
        count = max(count, registers[at] + 1)
        spare += [registers[done] for done in {at, *step.operands} if done in steps and last_use.get(done, at) == at]
    return registers


def _instruction(step: Step, result: int, places: dict[int, int], ufuncs: list[np.ufunc]) -> list[int]:
    operands = [places[operand] for operand in step.operands]
    if step.operation in _OPCODES:
        return [_OPCODES[step.operation], result, *[*operands, 0, 0, 0][:3], *[*step.details, 0, 0][:2]]
    assert isinstance(step.operation, np.ufunc)
    ufuncs.append(step.operation)
    # A ufunc's loop takes its result after its operands.
    return [UFUNC, result, *[*operands, result, result][:3], len(ufuncs) - 1, 0]
