"""The derivative of a transformed response, such as `log(y)`, with respect to its column."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.column_functions import scaling
from wilks_engine.formula.functions import COLUMN_FUNCTIONS, SUMMARIES
from wilks_engine.formula.graph import Graph
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tape import Tape
from wilks_engine.formula.tree import Call, Name, Tree, call, names_in
from wilks_engine.model.binding import BoundModel


def response_slope(model: BoundModel, column: str) -> Array | None:
    """The response's derivative with respect to its column, if it is smooth and strictly monotone over the data."""
    data, graph = model.data, Graph()
    if data.table.columns[column].kind == "text":
        return None
    variable = graph.input()

    def leaf(tree: Tree) -> int | None:
        if tree == Name(column):
            return variable
        if column not in names_in(tree) or (isinstance(tree, Call) and tree.function in SUMMARIES):
            return graph.constant(data.numbers(tree))
        if isinstance(tree, Call) and tree.function == "scale":
            x, centre, spread = scaling(data, tree)
            return graph.lower(call("/", call("-", x, centre), spread), leaf)
        if isinstance(tree, Call) and tree.function in (*COLUMN_FUNCTIONS, "cbind", "%in%"):
            return graph.apply("sign", variable)  # Any step function will do, to mark it as not smooth.
        return None

    node = graph.lower(model.spec.response, leaf)
    if not all(OPERATIONS[graph.operations[n]].smooth for n in graph.ancestors(node) if graph.operands[n]):
        return None
    slope = graph.derivative(node, variable)
    tape, x = Tape(graph, [slope], 0), data.table.columns[column].values[model.rows]
    slopes = np.broadcast_to(tape.code.run(tape.constants, [x], 0)[slope], x.shape) * 1.0
    signed = slopes * np.sign(slopes[0])
    steps = np.diff(model.likelihood.observed.y[np.argsort(x)]) * np.sign(slopes[0])
    return slopes if np.all((signed > 0) & (signed < np.inf)) and np.all(steps >= 0) else None
