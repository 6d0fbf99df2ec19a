"""A density that Stan has no function for, as steps that its one program runs on each row.

Censoring, truncation, hurdles, mixtures and the user's own densities are written once, in the engine. Here that code is
traced. Only the branch of a choice that a row takes is run, since Stan would differentiate the other too.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.tracing import Symbol, Trace
from wilks_engine.distributions.base import LIMIT, Distribution
from wilks_engine.distributions.censored import density_for
from wilks_engine.distributions.custom import Custom
from wilks_engine.distributions.fixed_rule import fixed_rule
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.jets import Terms
from wilks_stan.source import DISTRIBUTION_CODES, RECORDED, ROW_OPCODES, TRACED_AS

_OPERANDS = 6


class RowSteps(NamedTuple):
    """Every index counts from 1."""

    steps: list[list[int]]
    """Rows of (opcode, register, operands…). The last register that is filled holds the row's log density."""
    shared: int
    """So many come first that are the same for all rows, and are run once."""
    registers: list[float]
    """What they start as."""
    columns: Array
    """(columns, rows)."""


NO_STEPS = RowSteps([], 0, [], np.empty(0))


def row_steps(
    distribution: Distribution, observed: Observed, varies: Sequence[bool], examples: Sequence[Array]
) -> RowSteps:
    """`varies` says which arguments differ among rows. `examples` of them, (draws, rows), place any nodes."""
    writer = _Writer(observed.y.shape[-1])
    args: list[Values] = [writer.trace.record("argument", details=(j,), by_row=own) for j, own in enumerate(varies)]
    writer.examples = {arg.step: values for arg, values in zip(args, examples, strict=False)}
    for j, domain in enumerate(distribution.arguments.values()):
        args[j] = writer.column(examples[j][0]) if domain is LIMIT else args[j]
    args += [1 - args[0]] * distribution.has_trials
    y, *others = (
        None if x is None else writer.column(x) for x in (observed.y, observed.trials, observed.lower, observed.upper)
    )
    density = density_for(distribution.with_leaves(writer.leaf, args), observed)
    return writer.written(density.log_term(traced := Observed(y, *others), args) + density.constant(traced))


class _Writer:
    def __init__(self, rows: int) -> None:
        self.trace, self.rows = Trace(RECORDED), rows
        self.examples: dict[int, Array] = {}
        self._data: dict[int, Values] = {}
        """The value of each step so far that needs no argument."""
        self._checked = 0
        self._steps: list[list[int]] = []
        self._columns: dict[int, int] = {}

    def column(self, values: Array) -> Values:
        """Data as a symbol, or as a number if it is the same in all rows."""
        if np.all(values == values[0]):
            return values[0]
        symbol = self.trace.record("column", details=(len(self.trace.steps),), by_row=True)
        self._data[symbol.step] = values
        return symbol

    def leaf(self, leaf: Distribution, _: Sequence[Values]) -> Distribution:
        """A copy whose density or tails are single steps, where Stan has its own code for them."""
        own: Any = copy(leaf)
        code, size = DISTRIBUTION_CODES.get(type(leaf), 0), len(leaf.arguments)

        def step(name: str, observed: Observed, args: Sequence[Values]) -> Symbol:
            trials = 0.0 if observed.trials is None else observed.trials
            return self.trace.record(name, observed.y, trials, *args[:size], details=(code,))

        if leaf.stan_row:
            own.log_term = lambda observed, args: step("density", observed, args)
            own.terms = lambda observed, args, _: Terms(step("density", observed, args))
            own.constant = lambda observed: 0.0
        if leaf.stan_tail:
            own.tail = lambda observed, args, upper: step("above" if upper else "up_to", observed, args)
        if isinstance(leaf, Custom):
            own.log_integral = lambda lower, upper, args: self._integral(leaf.unnormalised, lower, upper, args[:size])
        return own  # type: ignore[no-any-return]

    def _integral(self, kernel: Distribution, lower: Values, upper: Values, args: Sequence[Values]) -> Values:
        ends = [self._known(end) for end in (lower, upper)]
        nodes, log_weights = fixed_rule(kernel, *ends, [self.examples[arg.step] for arg in args])  # type: ignore[call-arg]
        terms = [
            kernel.log_term(Observed(self.column(y)), args) + self.column(weight)
            for y, weight in zip(nodes, log_weights, strict=True)
        ]
        # In pairs, so that no chain of steps is long.
        while len(terms) > 1:
            terms = [*map(np.logaddexp, terms[::2], terms[1::2]), *terms[len(terms) // 2 * 2 :]]
        return terms[0]

    def _known(self, value: Values) -> Values:
        """The value of a step that needs no argument, and otherwise None."""
        for at in range(self._checked, len(self.trace.steps)):
            operation, operands, details = self.trace.steps[at]
            if operation == "literal":
                self._data[at] = details[0]
            elif (operation == "where" or isinstance(operation, np.ufunc)) and all(o in self._data for o in operands):
                compute: Any = np.where if operation == "where" else operation
                self._data[at] = 1.0 * compute(*(self._data[operand] for operand in operands))
        self._checked = len(self.trace.steps)
        return self._data.get(value.step) if isinstance(value, Symbol) else value

    def written(self, result: Values) -> RowSteps:
        final = self.trace.record("add", result, by_row=True)
        self._known(final)
        done: set[int] = set()
        self._hoist(final.step, done, set())
        shared = len(self._steps)
        self._emit(final.step, done)
        registers = [
            float(known) if np.ndim(known := self._data.get(at, 0.0)) == 0 else 0.0
            for at in range(len(self.trace.steps))
        ]
        return RowSteps(
            self._steps, shared, registers, np.reshape([self._data[at] for at in self._columns], (-1, self.rows))
        )

    def _operands(self, at: int) -> tuple[int, ...]:
        """Without a branch that no row takes."""
        operation, operands, _ = self.trace.steps[at]
        if (
            operation == "where"
            and operands[0] in self._data
            and len(taken := np.unique(self._data[operands[0]] != 0)) == 1
        ):
            return (operands[2 - int(taken[0])],)
        return () if at in self._data else operands

    def _hoist(self, at: int, done: set[int], seen: set[int]) -> None:
        """Emits each largest part that is the same in all rows."""
        if at not in seen and not self.trace.by_row[at]:
            self._emit(at, done)
        elif at not in seen:
            seen.add(at)
            for operand in self._operands(at):
                self._hoist(operand, done, seen)

    def _emit(self, at: int, done: set[int]) -> None:
        """`done` holds the steps that are sure to have been run by now."""
        (operation, _, details), operands = self.trace.steps[at], self._operands(at)
        if at in done or (at in self._data and not np.ndim(self._data[at])):
            return
        if at in self._data:
            self._add("column", at, self._columns.setdefault(at, len(self._columns)))
        elif operation == "where" and len(operands) == 3:
            self._emit(operands[0], done)
            unless = self._add("unless", at, operands[0])
            self._emit(operands[1], set(done))
            self._add("copy", at, operands[1])
            jump = self._add("jump", at)
            unless[3] = len(self._steps) + 1
            self._emit(operands[2], set(done))
            self._add("copy", at, operands[2])
            jump[3] = len(self._steps) + 1
        else:
            for operand in operands:
                self._emit(operand, done)
            name = (
                "copy" if operation == "where" else TRACED_AS.get(operation, getattr(operation, "__name__", operation))
            )
            self._add(str(name), at, *details if operation == "argument" else operands)[-1] = (
                details[0] if name in ("density", "above", "up_to") else 1
            )
        done.add(at)

    def _add(self, name: str, register: int, *operands: int) -> list[int]:
        self._steps.append(
            [ROW_OPCODES[name], register + 1, *(at + 1 for at in (*operands, *[0] * _OPERANDS)[:_OPERANDS])]
        )
        return self._steps[-1]
