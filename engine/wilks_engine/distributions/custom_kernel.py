"""Splits the log density of `custom` into its kernel, which holds the response, and the arguments of that."""

from functools import reduce

from wilks_engine.distributions.custom import VARIABLE, Kernel
from wilks_engine.formula.functions import COLUMN_FUNCTIONS
from wilks_engine.formula.tree import Call, Constant, Name, Tree, call, is_call, names_in, replaced, unwrapped

_ROOTS = {"abs": 1.0, "sqrt": 0.5, "(": 1.0, "-": 1.0, "+": 1.0}


def split_density(density: Tree) -> tuple[Kernel, list[Tree]]:
    """The response is `VARIABLE`. In a sum or a product, all the parts that lack it make one argument."""
    split = _Split()
    tree, _ = split.kernel(density)
    order = sorted(split.units, key=lambda argument: argument not in split.locations)
    names = {Name(f"`{split.numbers[argument]}"): Name(f"`{at}") for at, argument in enumerate(order)}
    units = tuple(split.units[argument] for argument in order) or (None,)
    return Kernel(
        replaced(tree, lambda part: names.get(part) if isinstance(part, Name) else None),
        units,
        len(split.locations),
    ), order or [Constant(0.0)]


class _Split:
    def __init__(self) -> None:
        self.units: dict[Tree, float | None] = {}
        self.numbers: dict[Tree, int] = {}
        self.locations: set[Tree] = set()

    def kernel(self, tree: Tree) -> tuple[Tree, float]:
        """The tree with its arguments named, and the power of the response's unit that it has."""
        if VARIABLE not in names_in(tree):
            return self.argument(tree, None), 0.0
        if not isinstance(tree := unwrapped(tree), Call):
            return tree, 1.0
        if tree.function in (*COLUMN_FUNCTIONS, "%in%"):
            hint = "The log density is of one value of the response at a time."
            raise tree.span.refusal("invalid_model", f"`{tree.function}` cannot be applied to the response.", hint)
        if tree.function in ("+", "-"):
            return self.sum(tree)
        if tree.function in ("*", "/"):
            return self.product(tree)
        parts, powers = zip(*map(self.kernel, tree.arguments), strict=True)
        power = _ROOTS.get(tree.function, 0.0)
        if tree.function == "^" and isinstance(parts[1], Constant) and isinstance(parts[1].value, float):
            power = parts[1].value
        return Call(tree.function, parts, tree.keywords, tree.span), powers[0] * power

    def argument(self, tree: Tree, unit: float | None) -> Tree:
        if names_in(tree).keys() <= {"pi"}:
            return tree
        if self.units.get(tree := unwrapped(tree)) is None:
            self.units[tree] = unit
        return Name(f"`{self.numbers.setdefault(tree, len(self.numbers))}")

    def sum(self, tree: Call) -> tuple[Tree, float]:
        own, rest = _parts(tree, "+", "-")
        found = [(*self.kernel(part), sign) for part, sign in own]
        total = _joined([(part, sign) for part, _, sign in found], "+", "-")
        if not rest:
            return total, found[0][1]
        # Written as what is taken away, so that `y - a - b * x` has the location `a + b * x`.
        sign = own[0][1]
        shift = _joined([(part, -sign * way) for part, way in rest], "+", "-")
        located = [unwrapped(part) for part, _ in own] == [Name(VARIABLE)]
        if located and names_in(shift).keys() - {"pi"}:
            self.locations.add(unwrapped(shift))
        return call("-" if sign > 0 else "+", total, self.argument(shift, None)), found[0][1] * (len(own) == 1)

    def product(self, tree: Call) -> tuple[Tree, float]:
        own, rest = _parts(tree, "*", "/")
        found = [(*self.kernel(part), sign) for part, sign in own]
        total, power = (
            _joined([(part, sign) for part, _, sign in found], "*", "/"),
            sum(p * sign for _, p, sign in found),
        )
        if not rest:
            return total, power
        named = [sign for part, sign in rest if names_in(part).keys() - {"pi"}]
        way = -1 if -1 in named else 1
        factor = _joined([(part, way * sign) for part, sign in rest], "*", "/")
        # Only a density about a location is sure to be a function of a number without a unit.
        scaled = self.argument(factor, -way * power if power and (way < 0 or not self.locations) else None)
        return call("*" if way > 0 else "/", total, scaled), 0.0 if named else power


def _parts(tree: Tree, joined_by: str, opposite: str) -> tuple[list[tuple[Tree, int]], list[tuple[Tree, int]]]:
    """The terms or factors that hold the response, and the others, each with its sign or power."""
    own, rest, pending = [], [], [(tree, 1)]
    while pending:
        part, sign = pending.pop()
        if VARIABLE not in names_in(part):
            rest.append((part, sign))
        elif is_call(inner := unwrapped(part), joined_by, opposite):
            *first, last = inner.arguments
            pending += [(last, -sign if inner.function == opposite else sign), *((each, sign) for each in first)]
        else:
            own.append((part, sign))
    return own, rest


def _joined(parts: list[tuple[Tree, int]], joined_by: str, opposite: str) -> Tree:
    (first, sign), *others = parts
    first = first if sign > 0 else call("-", first) if opposite == "-" else call("/", 1, first)
    return reduce(lambda total, part: call(joined_by if part[1] > 0 else opposite, total, part[0]), others, first)
