"""What an interval can be asked for: a coefficient, or a function of the coefficients."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.links import LINKS
from wilks_engine.formula.graph import Graph
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tape import Tape
from wilks_engine.formula.tree import Call, Name, Tree, is_call, names_in, replaced, spell
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.text.draft import read_expression
from wilks_engine.optimise.objective import Expansion
from wilks_engine.phrases import nearest, suggestion
from wilks_schemas import limits
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True, eq=False)
class Quantity:
    """A coefficient, or a function of some such as `log(2) / r`, for which an interval is wanted."""

    name: str
    used: tuple[int, ...]
    """The coefficients that it depends on."""
    tape: Tape | None = None
    """Its value, gradient and Hessian in those; None for a coefficient itself."""

    @property
    def index(self) -> int | None:
        """Its place, if it is a coefficient."""
        return None if self.tape else self.used[0]

    def value(self, theta: Array) -> Array:
        return np.asarray(self._outputs(theta)[0] if self.tape else theta[:, self.used[0]])

    def derivatives(self, theta: Array) -> Expansion:
        (members, size), count = theta.shape, len(self.used)
        outputs = self._outputs(theta) if self.tape else np.array([self.value(theta), [1] * members, [0] * members])
        gradient, hessian = np.zeros((members, size)), np.zeros((members, size, size))
        gradient[:, self.used] = outputs[1 : count + 1].T
        hessian[np.ix_(range(members), self.used, self.used)] = outputs[count + 1 :].T.reshape(members, count, count)
        return Expansion(outputs[0], gradient, hessian)

    def gradient(self, theta: Array) -> Array:
        """As in `derivatives`, without the Hessian, which for many coefficients is large."""
        gradient = np.zeros(theta.shape)
        gradient[:, self.used] = self._outputs(theta)[1 : len(self.used) + 1].T if self.tape else 1.0
        return gradient

    def divisor_signs(self, theta: Array) -> Array:
        """(members, divisors). Two points whose signs differ lie on either side of a pole."""
        if self.tape is None:
            return np.empty((len(theta), 0))
        graph, values = self.tape.graph, self.tape.code.run(self.tape.constants, list(theta[:, self.used].T), 0)
        divisors = [graph.operands[n][1] for n in graph.ancestors(self.tape.outputs[0]) if graph.operations[n] == "/"]
        return np.sign([values[node] for node in divisors if graph.needs[node]]).reshape(-1, len(theta)).T

    def split(self) -> tuple["Quantity", Callable[[Array], Array]]:
        """As f(core), with as much as possible in f: `plogis(a + 5 * b)` has the core `a + 5 * b`."""
        if self.tape is None:
            return self, np.positive
        graph, top = self.tape.graph, self.tape.outputs[0]
        used = [at for at, node in enumerate(graph.inputs) if graph.needs[node] & graph.needs[top]]
        core = graph.inputs[used[0]] if len(used) == 1 else graph.descent(top)[-1]

        def outer(x: Array) -> Array:
            values = {**graph.constants, core: x}
            for node in graph.ancestors(top, lambda part: part not in values):
                values[node] = OPERATIONS[graph.operations[node]].compute(*(values[at] for at in graph.operands[node]))
            return np.asarray(values[top])

        if len(used) == 1:
            return Quantity(self.name, (self.used[used[0]],)), outer
        return (self, np.positive) if core == top else (_with_derivatives(self.name, self.used, graph, core), outer)

    def _outputs(self, theta: Array) -> Array:
        assert self.tape
        values = self.tape.code.run(self.tape.constants, list(theta[:, self.used].T), 0)
        return np.array([np.broadcast_to(values[node], len(theta)) for node in self.tape.outputs])


def coefficient(model: BoundModel, index: int) -> Quantity:
    """The quantity that is one coefficient."""
    return Quantity(model.names[index], (index,))


def coefficient_indices(model: BoundModel, name: str) -> list[int]:
    """Where a coefficient stands; or all those of a parameter that has a submodel."""
    layouts = [layout for layout in model.layouts.values() if layout.unknown.name == name]
    found = [slot.index for layout in layouts for slot in layout.slots if slot.index is not None]
    return found or [coefficient_index(model, name)]


def coefficient_index(model: BoundModel, name: str) -> int:
    """Where an estimated coefficient stands. Any other name is refused."""
    if name in model.names:
        return model.names.index(name)
    held = next((slot for slot in model.slots if slot.name == name), None)
    state = held and ("aliased" if held.options.fixed is None else "fixed")
    detail = f"`{name}` is {state}, so it has no estimate." if held else f"The model has no coefficient `{name}`."
    hint, choices = suggestion(name, model.names)
    raise Refusal("unknown_parameter", detail, hint, value=name, choices=choices)


def read_quantities(model: BoundModel, parameters: list[str] | None, derived: dict[str, str]) -> list[Quantity]:
    """The coefficients that are named, or else all of them; then the derived quantities."""
    indices = list(range(len(model.names))) if parameters is None else []
    for at, name in enumerate(parameters or ()):
        with within(f"parameters[{at}]"):
            indices += coefficient_indices(model, name)
    found = [coefficient(model, index) for index in dict.fromkeys(indices)]
    for name, text in derived.items():
        tree = replaced(
            read_expression(text, f"derived.{name}"),
            lambda part: model.spec.definitions.get(part) if isinstance(part, Name) else None,
        )
        with within(f"derived.{name}"):
            if any(name == slot.name for slot in model.slots):
                raise Refusal("invalid_request", f"`{name}` is already a coefficient.", "Give it another name.")
            found.append(_derived(model, name, tree))
    if not found:
        raise Refusal("invalid_request", "There is nothing to give an interval for.", "Name an estimated coefficient.")
    return found


def _derived(model: BoundModel, name: str, tree: Tree) -> Quantity:
    graph, inputs = Graph(), dict[int, int]()
    slots = {slot.name: slot for slot in model.slots}
    only_linked = {
        layout.unknown.name: layout
        for layout in model.layouts.values()
        if layout.design and layout.design.columns == ((),) and not layout.design.terms.offsets
    }

    def named(label: str) -> int:
        if (fixed := slots[label].options.fixed) is not None:
            return graph.constant(fixed)
        index = coefficient_index(model, label)
        if index not in inputs:
            inputs[index] = graph.input()
        return inputs[index]

    def leaf(part: Tree) -> int | None:
        if part == Call("(", (Name("Intercept"),)) and "(Intercept)" in slots:
            return named("(Intercept)")
        if is_call(part, ":"):
            hint = f"Put a coefficient's name that holds a colon in backquotes, as in: 2 * `{spell(part)}`"
            raise part.span.refusal(
                "unknown_parameter", f"`{spell(part)}` reads as two names.", hint, nearest(spell(part), slots)
            )
        if not isinstance(part, Name):
            return None if names_in(part) else graph.constant(model.data.numbers(part))
        if part.name in slots:
            return named(part.name)
        if layout := only_linked.get(part.name):
            return graph.substitute(LINKS[layout.unknown.link].inverse, x=named(layout.slots[0].name))
        if part.name == "pi":
            return graph.constant(np.pi)
        hint, choices = suggestion(part.name, slots)
        hint += " A name with brackets or a colon goes in backquotes, and a column's value goes in as a number."
        raise part.span.refusal("unknown_parameter", f"The model has no coefficient `{part.name}`.", hint, choices)

    node = graph.lower(tree, leaf)
    if not graph.needs[node]:
        raise tree.span.refusal("invalid_model", f"`{name}` holds no estimated coefficient.", "It has no interval.")
    if len(inputs) > limits.PARAMETERS:
        raise tree.span.refusal("limit_exceeded", f"`{name}` holds over {limits.PARAMETERS} coefficients.", None)
    return _with_derivatives(name, tuple(inputs), graph, node)


def _with_derivatives(name: str, used: tuple[int, ...], graph: Graph, node: int) -> Quantity:
    slopes = [graph.derivative(node, variable) for variable in graph.inputs]
    curvatures = [graph.derivative(slope, variable) for slope in slopes for variable in graph.inputs]
    return Quantity(name, used, Tape(graph, [node, *slopes, *curvatures], 0))
