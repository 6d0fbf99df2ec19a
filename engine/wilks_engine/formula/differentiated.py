"""An expression as a function of a variable and some arguments, with its derivatives in the arguments."""

from collections.abc import Sequence

from wilks_engine.arrays import Values
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.graph import Graph
from wilks_engine.formula.tape import Tape
from wilks_engine.formula.tree import Name, Tree, names_in
from wilks_engine.numerics.jets import Jet, Terms, chained, terms_of
from wilks_engine.table import Table


class Differentiated:
    """It runs on arrays, and on the symbols of a trace."""

    def __init__(self, tree: Tree, names: Sequence[str]) -> None:
        """The variable is the first of `names`."""
        graph = Graph()
        inputs = {name: graph.input() for name in names}

        def leaf(part: Tree) -> int | None:
            if isinstance(part, Name) and part.name in inputs:
                return inputs[part.name]
            return None if names_in(part).keys() & inputs else graph.constant(Evaluator(Table({}, 1)).numbers(part))

        self._tape = Tape(graph, [node := graph.lower(tree, leaf)], 1)
        slopes = [graph.derivative(node, argument) for argument in graph.inputs[1:]]
        self.is_linear = all(graph.needs[slope] <= 1 for slope in slopes)
        """Whether it is linear in all the arguments together."""
        # A power of the variable meets 0 × ∞ where that is 0.
        self._absorbing = any(
            graph.operations[at] == "^" and graph.needs[graph.operands[at][1]] for at in graph.ancestors(node)
        )

    def terms(self, variable: Values, args: Sequence[Values], derivatives: bool) -> Terms:
        """Its value, and any derivatives."""
        code = self._tape.code
        found = code.run(self._tape.constants, [variable, *args], 2 * derivatives, self._absorbing)
        if not derivatives:
            return Terms(found[code.outputs[0]])
        first = {a - 1: found[node] for _, a, node in code.first if a}
        core = Jet(0.0, first, {(b - 1, a - 1): found[node] for _, a, b, node in code.second if a})
        outer = [Terms(found[code.outputs[0]], [found[slope]], [[found[second]]]) for _, slope, second in code.links]
        return terms_of(chained(outer[0], [core]) if outer else found[code.outputs[0]], len(args))
