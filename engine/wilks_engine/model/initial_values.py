"""Guesses parameters from the form of an expression, by a kind of dimensional analysis.

Each member of a batch looks at one row of the data, and works down from the value that the expression should have
there. In `K + x`, K gets the size of x. In `x - peak`, the peak falls among the x or a little beyond them. In
`exp(-b * x)`, b gets the size of 1 / x. Member 0 is the plain guess: it sees average data, and has flat slopes and no
randomness. The numbers here shape a random search, and no result depends on their exact values.
"""

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.model.predictor import Predictor

_SIGNED_ARGUMENT = {"exp", "expm1", "softplus", "plogis", "pnorm", "tanh", "sinh", "cosh", "atan", "asinh"}
_UNIT_ARGUMENT = {"qlogis", "qnorm", "asin", "acos", "atanh"}


class InitialValues:
    """The values given so far to the nodes of a graph, for each of `count` members."""

    def __init__(
        self, predictor: Predictor, ranges: dict[int, tuple[float, float]], count: int, rng: np.random.Generator
    ) -> None:
        """`ranges` gives the bounds of any nodes that have them."""
        self._predictor, self._graph, self._ranges, self._rng = predictor, predictor.tape.graph, ranges, rng
        self._count, self._rows = count, rng.integers(predictor.rows, size=count)
        self._width = np.where(np.arange(count) % 3 == 2, 3.0, 1.0)
        self._values: dict[int, Array] = {}
        self._assigned = self._exponents_entered = 0

    def in_own_row(self, column: Values, plain: float | None = None) -> Array:
        """Each member's value of a column. The plain guess sees its mean, or `plain`."""
        if not np.ndim(column):
            return np.full(self._count, column)
        mean = column[np.isfinite(column)].sum() / len(column) if plain is None else plain
        return _with_plain(np.array(column[self._rows]), mean)

    def jitter(self, sd: float = 1.0) -> Array:
        """Lognormal factors, which are three times as wide for every third member."""
        return _with_plain(np.exp(sd * self._width * self._rng.standard_normal(self._count)), 1.0)

    def value(self, node: int) -> Array:
        """Of a node whose inputs all have values."""
        for part in self._graph.ancestors(node, lambda part: part not in self._values):
            if operands := self._graph.operands[part]:
                compute = OPERATIONS[self._graph.operations[part]].compute
                self._values[part] = compute(*(self._values[operand] for operand in operands))
            else:
                self._values[part] = self.in_own_row(self._predictor.constants[part])
        return self._values[node]

    def solve(self, node: int, target: Values = np.nan) -> None:
        """Gives a value to each input of `node` that has none, so that it comes near `target` unless that is NaN."""
        if self._is_known(node):
            return
        target = target + np.zeros(self._count)
        if node in self._ranges:
            target = self._within(_or_else(target, self.jitter()), *self._ranges[node])
        operation, operands = self._graph.operations[node], self._graph.operands[node]
        if operation == "input":
            self._values[node] = _or_else(target, self.jitter())
            self._assigned |= self._graph.needs[node]
        elif operation in ("+", "-"):
            self._sum(node, target)
        elif operation in ("*", "/"):
            self._product(node, target)
        elif operation == "^":
            self._power(operands[0], operands[1], target)
        elif len(operands) == 1:
            self._function(operation, operands[0], target)
        elif OPERATIONS[operation].partials:
            for operand in operands:
                self.solve(operand, self.jitter())
        else:
            self._choice(operation, operands, target)

    def place_locations(self) -> None:
        """Begins with each parameter that is subtracted from a column or divides one, as in `(x - m) / s`."""
        graph = self._graph
        for node in sorted({part for output in self._predictor.tape.outputs for part in graph.ancestors(output)}):
            if graph.operations[node] in ("-", "/"):
                for column, other in (graph.operands[node], graph.operands[node][::-1]):
                    if self._is_column(column) and graph.operations[other] == "input":
                        self.solve(other, self._among(column, 0.4 if graph.operations[node] == "-" else 0.0))

    def _is_known(self, node: int) -> bool:
        return not self._graph.needs[node] & ~self._assigned

    def _is_column(self, node: int) -> bool:
        return bool(np.ndim(self._predictor.constants.get(node, 0)))

    def _signs(self, negative: float = 0.5) -> Array:
        return _with_plain(np.where(self._rng.random(self._count) < negative, -1.0, 1.0), 1.0)

    def _order_one(self) -> Array:
        return _with_plain(self._signs() * self.jitter(), 0.0)

    def _among(self, node: int, beyond: float = 0.0) -> Array:
        """A value within the range of a column, unrelated to each member's own row; for a share, `beyond` its ends."""
        if not self._is_column(node):
            return self.value(node) * self.jitter(0.5)
        column, rng = self._predictor.constants[node], self._rng
        ends, share = rng.choice(column, (2, self._count)), rng.random(self._count) ** 2
        low, high, side = column.min(), column.max(), self._signs()
        outside = np.where(side > 0, high, low) + side * (high - low) * 100 ** -rng.random(self._count)
        inside = ends[0] + share * (ends[1] - ends[0])
        return _with_plain(np.where(rng.random(self._count) < beyond, outside, inside), np.quantile(column, 0.6))

    def _within(self, values: Array, lower: float, upper: float) -> Array:
        """A value outside the range is drawn afresh, or is reflected in its one edge."""
        if np.isfinite(upper - lower):
            inner = lower + (upper - lower) * _with_plain(self._rng.random(self._count), 0.5)
        else:
            edge, inward = (lower, 1.0) if np.isfinite(lower) else (upper, -1.0)
            distance = np.abs(values - edge)
            inner = edge + inward * np.where((distance > 0) & (distance < np.inf), distance, 0.01)
        return np.where((values > lower) & (values < upper), values, inner)

    def _unknown(self, parts: dict[int, int]) -> list[int]:
        """The parts still unknown. The last is the simplest, and will make up whatever the others leave."""

        def complexity(part: int) -> tuple[bool, int]:
            nodes = self._graph.ancestors(part)
            return any(map(self._is_column, nodes)), len(nodes)

        unknown = [part for part in parts if not self._is_known(part)]
        return sorted(unknown, key=complexity, reverse=True) if len(unknown) > 1 else unknown

    def _sum(self, node: int, target: Array) -> None:
        terms = self._graph.flattened(node, "+")
        unknown = self._unknown(terms)
        known = [term for term in terms if term not in unknown]
        size = sum(terms[term] * self.value(term) for term in known) if known else np.ones(self._count)
        for term in unknown[:-1]:
            # A term may be far larger than the sum, when another cancels it, so some are left to their own sizes.
            self.solve(term, np.where(self._signs(0.4) > 0, np.abs(_or_else(target, size)) * self._order_one(), np.nan))
        for last in unknown[-1:]:
            rest = sum(terms[term] * self.value(term) for term in terms if term != last)
            if len(known) == 1 == len(unknown) and terms[last] * terms[known[0]] < 0 and self._is_column(known[0]):
                free = np.where(self._signs(0.15) > 0, self._among(known[0], 0.3), size * self._order_one())
            else:
                free = np.where(np.any(rest), np.abs(rest), 1.0) * self._signs(0.25) * self.jitter()
            self.solve(last, _or_else((target - rest) / terms[last], free))
        self._rest_of(node)

    def _product(self, node: int, target: Array) -> None:
        factors = self._graph.flattened(node, "*")
        unknown = self._unknown(factors)
        for column in filter(self._is_column, factors if self._exponents_entered else ()):
            target = target * self._offset(column)

        def solve_last() -> None:
            others = [self.value(f) ** power for f, power in factors.items() if f != unknown[-1] and self._is_known(f)]
            self.solve(unknown[-1], (target / np.prod(others, axis=0)) ** (1 / factors[unknown[-1]]))

        # In a * x / (1 + a * h * x), the size of a comes first, and that of h from it.
        if any(not self._graph.needs[unknown[-1]] & ~self._graph.needs[factor] for factor in unknown[:-1]):
            solve_last()
        for factor in unknown[:-1]:
            self.solve(factor)
        if unknown:
            solve_last()
        self._rest_of(node)

    def _offset(self, node: int) -> Array:
        """For half of the members, how many of its own ranges a column lies from 0, as calendar years do; else 1.

        It is then the change in an exponent across the data that is of order one, and not the exponent itself.
        """
        column = self._predictor.constants[node]
        ratio = np.nan_to_num(np.abs(column).min() / np.ptp(column), nan=0.0, posinf=0.0)
        return np.where(self._signs() < 0, 1 + ratio, 1.0)

    def _rest_of(self, node: int) -> None:
        """Inputs that cancel out of an expression still need some value."""
        for variable in self._graph.inputs:
            if self._graph.needs[variable] & self._graph.needs[node]:
                self.solve(variable)

    def _power(self, base: int, power: int, target: Array) -> None:
        if self._is_known(base):
            self.solve(power, _with_plain(self._signs(0.3) * self.jitter(0.7), 0.0))
            return
        self.solve(power, self._signs(0.3) * self.jitter(0.5))
        if self._is_column(power):
            target = _or_else(target, np.exp(self._order_one() * self._offset(power)))
        elif self._graph.operations[base] in ("*", "/") and any(map(self._is_column, self._graph.operands[base])):
            target = _or_else(target, self.jitter())
        self.solve(base, np.abs(target) ** (1 / self.value(power)))

    def _function(self, operation: str, argument: int, target: Array) -> None:
        if operation in ("sin", "cos"):
            free: Values = _with_plain((3.0 * self._predictor.rows) ** self._rng.random(self._count), 1.0)
        elif operation == "log1p":
            free = self.jitter()
        elif operation in _UNIT_ARGUMENT:
            free = _with_plain(self._rng.random(self._count), 0.5)
        else:
            free = self._order_one() if operation in _SIGNED_ARGUMENT else np.nan
        inverse = OPERATIONS[operation].inverse
        self._exponents_entered += operation in _SIGNED_ARGUMENT
        self.solve(argument, _or_else(inverse(target), free) if inverse else free)
        self._exponents_entered -= operation in _SIGNED_ARGUMENT

    def _choice(self, operation: str, operands: tuple[int, ...], target: Array) -> None:
        """`ifelse`, a comparison, `pmin` or `pmax`: the switch should fall somewhere within the data."""
        if operation == "ifelse":
            self.solve(operands[0])
            for branch in operands[1:]:
                self.solve(branch, target * self.jitter(0.3))
            return
        first, second = sorted(operands, key=self._is_known, reverse=True)
        self.solve(first, target if operation in ("pmin", "pmax") else np.nan)
        if self._is_column(first):
            self.solve(second, self._among(first))
        elif self._graph.needs[first] or operation not in ("pmin", "pmax"):
            self.solve(second, self.value(first) * self.jitter(0.5))
        else:
            self.solve(second, target)


def _with_plain(drawn: Array, plain: float) -> Array:
    drawn[0] = plain
    return drawn


def _or_else(values: Values, others: Values) -> Array:
    return np.asarray(np.where(np.isfinite(values), values, others))
