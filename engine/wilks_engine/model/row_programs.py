"""Records the work on one row as a program for the kernel, once for all models of one form."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from wilks_engine.arrays import Values
from wilks_engine.compiled.assembly import Program, assemble
from wilks_engine.compiled.tracing import Symbol, Trace
from wilks_engine.distributions.base import Density
from wilks_engine.distributions.observed import Observed
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tape import TapeCode
from wilks_engine.model.chain_rule import Nodes, RowTerm
from wilks_engine.model.constraints import Constraint
from wilks_engine.numerics.jets import unflattened

COLUMNS, NUMBERS, RESPONSE, TRIALS, WEIGHTS, SHIFTS = range(6)
"""The places of the arrays that a program loads from. After the trials come the ends of censored rows."""

Task = Literal["value", "pointwise", "derivatives", "absorbing"]
"""`pointwise` stores each row's term. The last two have the sections of a `Compiled` objective."""


class Sd(NamedTuple):
    """A normal model's SD that is an invertible function of one parameter, times any known factors."""

    block: int
    functions: tuple[str, ...]
    """Outermost first."""
    factors: tuple[tuple[int, int], ...]
    """Each node, with its power."""


class Form(NamedTuple):
    """All that a program depends on. It holds no data, so the cache keeps none."""

    code: TapeCode
    columns: tuple[int, ...]
    numbers: tuple[int, ...]
    has_design: tuple[bool, ...]
    density: Density
    responses: int
    """How many quantities stand in the place of the response, or 0 if it is just itself."""
    weighted: bool
    constraints: tuple[Constraint, ...]
    barrier: float
    shifted: tuple[int, ...]
    """The blocks whose linear predictors have something added in each row."""
    concave: bool
    sd: Sd | None = None


class Loaded(NamedTuple):
    """What a row's term is made from, as symbols or as arrays."""

    constants: dict[int, Values]
    inputs: list[Values]
    """Each parameter's linear predictor."""
    observed: Observed
    weights: Values | None


def load(trace: Trace, source: int, at: int = 0) -> Values:
    """One quantity of one of a program's arrays."""
    return trace.record("load", details=(source, at), by_row=source != NUMBERS)


def loaded(trace: Trace, form: Form) -> Loaded:
    """The symbols for a row's data and linear predictors."""
    constants = {node: load(trace, COLUMNS, at) for at, node in enumerate(form.columns)}
    constants |= {node: load(trace, NUMBERS, at) for at, node in enumerate(form.numbers)}
    inputs: list[Values] = [
        trace.record("design" if by_row else "coefficient", details=(at,), by_row=by_row)
        for at, by_row in enumerate(form.has_design)
    ]
    for at, block in enumerate(form.shifted):
        inputs[block] = inputs[block] + load(trace, SHIFTS, at)
    y: Values = [load(trace, RESPONSE, at) for at in range(form.responses)] or load(trace, RESPONSE)
    observed = Observed(y, *(load(trace, TRIALS, at) for at in range(3)))
    return Loaded(constants, inputs, observed, load(trace, WEIGHTS) if form.weighted else None)


@lru_cache(maxsize=256)
def program_for(form: Form, task: Task) -> Program:
    """It takes a few milliseconds, which is more than a small fit does."""
    trace, derivatives = Trace(), task in ("derivatives", "absorbing")

    def summed(name: str, value: Values, *blocks: int) -> Symbol:
        return trace.record(name, value, details=blocks, by_row=True)

    constants, inputs, observed, frequencies = loaded(trace, form)
    absorbing = task == "absorbing"
    nodes = Nodes(form.code, form.code.run(constants, inputs, 2 * derivatives, absorbing), absorbing)
    term = RowTerm(nodes, frequencies, form.constraints, form.barrier)
    if form.density.traceable:
        terms = form.density.terms(observed, nodes.outputs, derivatives)
        information = form.density.scoring_weights(observed, nodes.outputs) if derivatives else []
    else:
        # The terms and then any scoring weights stand in the place of the response.
        size = len(form.density.arguments)
        given = [load(trace, RESPONSE, at) for at in range((size + 1) * (size + 4) // 2 - 1)]
        terms, information = unflattened(given, size), [] if form.density.concave else given[-size:]
    value = summed("store" if task == "pointwise" else "value", term.value(terms.value))
    sections = [] if derivatives else [[value]]
    for weights in (information, None) if derivatives else ():
        first, second = term.by_parameter(terms, weights)
        gradient = [summed("gradient", slope, a) for a, slope in first.items()]
        sections.append([value, *gradient, *(summed("curvature", entry, *pair) for pair, entry in second.items())])
    if derivatives and form.sd:
        residual = form.density.rough_location(observed) - nodes.outputs[0]  # type: ignore[attr-defined]
        for node, power in form.sd.factors:
            residual = residual / nodes.values[node] ** power
        coefficient: Values = inputs[form.sd.block]
        for name in form.sd.functions:
            coefficient = OPERATIONS[name].inverse(coefficient)  # type: ignore[misc]
        sections += [[summed("value", term.weighted(np.square(residual)))], [trace.record("value", coefficient)]]
    return assemble(trace, sections)
