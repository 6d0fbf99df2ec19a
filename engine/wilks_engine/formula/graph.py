"""Expressions of parameters as a graph with shared nodes, and their exact derivatives."""

from collections.abc import Callable, Hashable
from functools import cache, partial, reduce

import numpy as np

from wilks_engine.arrays import Values
from wilks_engine.formula.functions import primitive
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.tree import Call, Name, Tree
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

ZERO, ONE = 0, 1
"""The nodes of those two numbers, in every graph."""


class Graph:
    """Nodes are integers, each larger than its operands. Whatever does not depend on an input is computed at once."""

    def __init__(self) -> None:
        self.operations: list[str] = []
        self.operands: list[tuple[int, ...]] = []
        self.needs: list[int] = []
        """The inputs that each node depends on, as bits."""
        self.constants: dict[int, Values] = {}
        self.inputs: list[int] = []
        self._nodes: dict[Hashable, int] = {}
        self._derivatives: dict[tuple[int, int], dict[int, int]] = {}
        self._cells = 0
        self.constant(0.0)
        self.constant(1.0)

    def constant(self, value: Values, key: Hashable = None) -> int:
        """A number, or one for each row. Columns with equal keys share a node."""
        if np.ndim(value) == 0:
            value = key = float(value)
        elif key is None:
            key = ("column", len(self.operations))
        if key not in self._nodes:
            self._cells += np.size(value)
            self.constants[self._add(key, "constant", (), 0)] = value
        return self._nodes[key]

    def input(self) -> int:
        """A new independent variable."""
        self.inputs.append(self._add(("input", len(self.inputs)), "input", (), 1 << len(self.inputs)))
        return self.inputs[-1]

    def apply(self, operation: str, *operands: int) -> int:
        """The node of an operation on other nodes. It is simplified, and computed at once if they are all data."""
        key = (operation, tuple(sorted(operands)) if operation in ("+", "*") else operands)
        if (known := self._nodes.get(key)) is not None:
            return known
        if (simpler := self._simplified(operation, *operands)) is not None:
            return simpler
        needs = 0
        for operand in operands:
            needs |= self.needs[operand]
        if needs:
            return self._add(key, operation, operands, needs)
        with np.errstate(all="ignore"):
            value = self._folded(operation, operands)
        self._nodes[key] = self.constant(value, key)
        return self._nodes[key]

    def outline(self) -> Hashable:
        """Equal for graphs that differ only in the values in their columns."""
        return tuple(self._nodes.items())

    def without_data(self) -> "Graph":
        """A copy that has no constants, for another graph to `catch_up` with."""
        copy = Graph()
        copy._take_nodes(self)
        return copy

    def catch_up(self, later: "Graph") -> None:
        """Gains the nodes that `later` has gained since it had this graph's `outline`, with this graph's data."""
        gained = list(later._nodes.items())[len(self._nodes) :]
        self._take_nodes(later)
        with np.errstate(all="ignore"):
            for key, node in gained:
                if not self.needs[node] and node not in self.constants:
                    self.constants[node] = self._folded(*key) if isinstance(key, tuple) else key
                    self._cells += np.size(self.constants[node])
        self._check_size()

    def _take_nodes(self, other: "Graph") -> None:
        self.operations, self.operands, self.needs = other.operations[:], other.operands[:], other.needs[:]
        self._nodes, self._derivatives = (
            other._nodes.copy(),
            {at: known.copy() for at, known in other._derivatives.items()},
        )

    def _folded(self, operation: str, operands: tuple[int, ...]) -> Values:
        return OPERATIONS[operation].compute(*(self.constants[operand] for operand in operands))

    def lower(self, tree: Tree, leaf: Callable[[Tree], int | None]) -> int:
        """The node of a syntax tree. `leaf` gives the node of any subtree that it knows, or None to go deeper."""
        if (node := leaf(tree)) is not None:
            return node
        tree = primitive(tree)
        if not isinstance(tree, Call) or tree.function not in OPERATIONS:
            if (node := leaf(tree)) is not None:
                return node
            assert isinstance(tree, Call)
            hint = (
                f"To compare values row by row, write `p{tree.function}`." if tree.function in ("min", "max") else None
            )
            raise tree.span.refusal("invalid_model", f"`{tree.function}` cannot be applied to a parameter.", hint)
        operands = []
        for argument in tree.arguments:
            operands.append(self.lower(argument, leaf))
        return self.apply(tree.function, *operands)

    def substitute(self, rule: Tree, **nodes: int) -> int:
        """The node of one of our own expressions, in which each name stands for a node."""

        def leaf(tree: Tree) -> int | None:
            if isinstance(tree, Call):
                return None
            return nodes[tree.name] if isinstance(tree, Name) else self.constant(tree.value)

        return self.lower(rule, leaf)

    def complement(self, node: int) -> int:
        """1 − node, rewritten where a probability near 1 would otherwise lose its digits."""
        operation, operands = self.operations[node], self.operands[node]
        if operation in ("plogis", "pnorm"):
            return self.apply(operation, self.apply("negate", operands[0]))
        if operation == "-" and operands[0] == ONE:
            return operands[1]
        if operation == "negate" and self.operations[operands[0]] == "expm1":
            return self.apply("exp", *self.operands[operands[0]])
        return self.apply("-", ONE, node)

    def derivative(self, node: int, variable: int, seed: int = ONE) -> int:
        """The node of seed × ∂node/∂variable, where `variable` is an input or any node that depends on one."""
        known = self._derivatives.setdefault((variable, seed), {variable: seed})
        needs = self.needs[variable]
        for part in self.ancestors(node, lambda n: n > variable and bool(self.needs[n] & needs) and n not in known):
            known[part] = self._chain(part, [known.get(operand, ZERO) for operand in self.operands[part]])
        return known.get(node, ZERO)

    def descent(self, node: int) -> list[int]:
        """`node`, then the one operand through which it depends on the inputs, and so on while there is just one."""
        path = [node]
        while len(varying := [operand for operand in self.operands[path[-1]] if self.needs[operand]]) == 1:
            path += varying
        return path

    def flattened(self, node: int, joined_by: str) -> dict[int, int]:
        """The terms of a sum ("+") with their signs, or the factors of a product ("*") with their powers."""
        opposite = "-" if joined_by == "+" else "/"
        parts: dict[int, int] = {}
        pending = [(node, 1)]
        while pending:
            part, sign = pending.pop()
            if self.operations[part] in (joined_by, opposite):
                left, right = self.operands[part]
                pending += [(right, -sign if self.operations[part] == opposite else sign), (left, sign)]
            else:
                parts[part] = parts.get(part, 0) + sign
        return {part: count for part, count in parts.items() if count}

    def ancestors(self, node: int, wanted: Callable[[int], bool] = lambda _: True) -> list[int]:
        """`node` and all that it is computed from, operands first, not looking past any that is not wanted."""
        found, pending = set(), [node]
        while pending:
            part = pending.pop()
            if part not in found and wanted(part):
                found.add(part)
                pending += self.operands[part]
        return sorted(found)

    def _add(self, key: Hashable, operation: str, operands: tuple[int, ...], needs: int) -> int:
        self._check_size()
        self.operations.append(operation)
        self.operands.append(operands)
        self.needs.append(needs)
        self._nodes[key] = len(self.needs) - 1
        return len(self.needs) - 1

    def _check_size(self) -> None:
        if len(self.operations) >= limits.GRAPH_NODES or self._cells > limits.DESIGN_CELLS:
            detail = f"The model and its derivatives need more than {limits.GRAPH_NODES:,} operations, or "
            raise Refusal("limit_exceeded", detail + f"{limits.DESIGN_CELLS:,} stored values.", "Simplify the model.")

    def _simplified(self, operation: str, a: int, b: int = -1, c: int = -1) -> int | None:
        """Drops a 0 or a 1, and rewrites what would cancel or overflow near a limit, such as 1 − exp(u)."""
        if operation == "*":
            return ZERO if ZERO in (a, b) else b if a == ONE else a if b == ONE else None
        if operation == "+":
            return b if a == ZERO else a if b == ZERO else None
        if operation == "-" and ONE in (a, b) and self.operations[max(a, b)] == "exp":
            less_one = self.apply("expm1", *self.operands[max(a, b)])
            return less_one if b == ONE else self.apply("negate", less_one)
        if operation == "-" and a == ONE and self.operations[b] in ("plogis", "pnorm"):
            return self.complement(b)
        if operation == "log1p" and self.operations[a] == "exp":
            return self.apply("softplus", *self.operands[a])
        if operation == "log1p" and self.operations[a] == "^" and self.needs[self.operands[a][1]]:
            base, power = self.operands[a]
            return self.apply("softplus", self.apply("*", power, self.apply("log", base)))
        if operation == "log" and self.operations[a] == "+" and ONE in self.operands[a]:
            return self.apply("log1p", max(self.operands[a]))
        if operation == "-":
            return a if b == ZERO else self.apply("negate", b) if a == ZERO else None
        if operation == "/":
            return a if a == ZERO or b == ONE else self._hill(a, b)
        if operation == "^" and self.needs[b] and self.operations[a] == "+" and ONE in self.operands[a]:
            return self.apply("exp", self.apply("*", b, self.apply("log1p", max(self.operands[a]))))
        if operation == "^":
            return a if b == ONE else ONE if b == ZERO else None
        if operation == "negate" and self.operations[a] == "negate":
            return self.operands[a][0]
        return b if operation == "ifelse" and b == c else None

    def _hill(self, top: int, bottom: int) -> int | None:
        """a u^h / (u^h + v^h) as a plogis(h (log u − log v)), in which no power overflows as the curve grows steep."""
        powers = self.operands[bottom] if self.operations[bottom] == "+" else ()
        if not powers or any(self.operations[node] != "^" for node in powers):
            return None
        (u, h), (v, other) = (
            self.operands[node] for node in sorted(powers, key=lambda node: node not in (top, *self.operands[top]))
        )
        own = self.apply("^", u, h)
        rest = (
            [node for node in self.operands[top] if node != own]
            if self.operations[top] == "*"
            else [ONE] * (top == own)
        )
        if h != other or not self.needs[h] or len(rest) != 1:
            return None
        difference = self.apply("-", self.apply("log", u), self.apply("log", v))
        return self.apply("*", rest[0], self.apply("plogis", self.apply("*", h, difference)))

    def _chain(self, node: int, slopes: list[int]) -> int:
        """The derivative of a node, from those of its operands."""
        op, operation, operands = self.apply, self.operations[node], self.operands[node]
        match operation:
            case "input" | "unit":
                return ZERO
            case "+" | "-" | "negate":
                return op(operation, *slopes)
            case "*":
                return op("+", op("*", slopes[0], operands[1]), op("*", operands[0], slopes[1]))
            case "/":
                return op("/", op("-", slopes[0], op("*", node, slopes[1])), operands[1])
            case "^":
                return self._power_rule(node, *operands, *slopes)
            case "%%":
                return op("-", slopes[0], op("*", op("floor", op("/", *operands)), slopes[1]))
            case "ifelse":
                return op("ifelse", operands[0], slopes[1], slopes[2])
            case "pmin" | "pmax":
                return op("ifelse", op("<=" if operation == "pmin" else ">=", *operands), *slopes)
        if (rule := OPERATIONS[operation].slope) is None:
            pairs = zip(OPERATIONS[operation].partials, slopes, strict=False)
            return reduce(partial(op, "+"), (op("*", op(name, *operands), s) for name, s in pairs if s != ZERO), ZERO)
        return op("*", self.substitute(_parsed(rule), x=operands[0], f=node), slopes[0])

    def _power_rule(self, node: int, base: int, power: int, base_slope: int, power_slope: int) -> int:
        op, total = self.apply, ZERO
        if base_slope != ZERO:
            total = op("*", op("*", power, op("^", base, op("-", power, ONE))), base_slope)
        if power_slope != ZERO:
            # 0^b is 0 for every positive b, so its slope is 0, not 0 × log 0.
            nonzero = base if self.needs[base] else op("ifelse", base, base, ONE)
            total = op("+", total, op("*", op("*", node, op("log", nonzero)), power_slope))
        return total


_parsed = cache(parse_expression)
