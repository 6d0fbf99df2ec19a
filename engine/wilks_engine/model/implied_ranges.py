"""The bounds, scales and constraints of a model: those that the user gave, with those that its distribution implies."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Domain
from wilks_engine.formula.tree import Tree, spell_number
from wilks_engine.model.coefficients import Layout, option_array
from wilks_engine.model.constraints import Constraint
from wilks_engine.model.lowering import Lowered
from wilks_engine.model.specification import Specification
from wilks_engine.optimise.space import Space
from wilks_schemas.problems import Refusal

_INSIDE = 1e-3
_DISPERSION_LOG_STEP = 3.0
"""A longer step can leap over a finite optimum onto the plateau where the negative binomial is Poisson."""


def implied_space(spec: Specification, layouts: dict[str, Layout], lowered: Lowered) -> Space:
    """A parameter that is itself an argument takes that argument's range."""
    tape, plain = lowered.predictor.tape, lowered.predictor.plain_inputs()
    graph, slots = tape.graph, [slot for layout in layouts.values() for slot in layout.slots]
    low, high = option_array(slots, "lower", -np.inf), option_array(slots, "upper", np.inf)
    max_log_step = np.zeros(len(low))
    in_dispersion = [graph.needs[node] for node in tape.outputs[1 : len(spec.statement.distribution.arguments)]]
    for name, (tree, domain) in spec.statement.written.items():
        node = lowered.written[name]
        if (at := plain.get(node)) is not None:
            # An open end other than 0 is no place for the log scale to keep off, so the bound stands just inside it.
            margin = _INSIDE * (domain.lower == 1)
            low[at], high[at] = max(low[at], domain.lower + margin), min(high[at], domain.upper - margin)
        if not graph.needs[node]:
            _check_known(name, tree, domain, np.atleast_1d(graph.constants[node]))
        if (domain.lower, domain.upper) == (0, np.inf):
            # A multiplier of something positive cannot change sign, and its likelihood is nearer quadratic in its log.
            factors = graph.flattened(node, "*")
            for factor in factors.keys() & plain.keys():
                if not any(graph.needs[other] & graph.needs[factor] for other in factors if other != factor):
                    cautious = any(needs & graph.needs[factor] for needs in in_dispersion)
                    max_log_step[plain[factor]] = _DISPERSION_LOG_STEP if cautious else np.inf
    if np.any(low >= high):
        name = [slot.name for slot in slots if slot.index is not None][int(np.argmax(low >= high))]
        raise Refusal("invalid_model", f"The bounds of `{name}` leave it no valid value.", "Widen them.", value=name)
    return Space(low, high, max_log_step)


def implied_constraints(spec: Specification, layouts: dict[str, Layout], lowered: Lowered) -> tuple[Constraint, ...]:
    """One for each argument that neither a bound nor a link keeps in range, and one for each bounded submodel."""
    tape, plain = lowered.predictor.tape, lowered.predictor.plain_inputs()
    domains = list(spec.statement.distribution.arguments.values())
    constraints = [
        Constraint(j, domain.lower, domain.upper, domain.closed)
        for j, (node, domain) in enumerate(zip(tape.outputs, domains, strict=False))
        if tape.graph.needs[node]
        and domain.lower > -np.inf
        and node not in plain
        and tape.graph.operations[node]
        not in (() if domain.lower else ("plogis", "pnorm", "exp" if domain.upper > 1 else ""))
    ]
    for j, symbol in enumerate(lowered.guarded, len(domains)):
        options = layouts[symbol].unknown.options
        ends = (-np.inf if options.lower is None else options.lower, np.inf if options.upper is None else options.upper)
        constraints.append(Constraint(j, *ends, closed=True))
    return tuple(constraints)


def _check_known(name: str, tree: Tree, domain: Domain, values: Array) -> None:
    inside = (values > domain.lower) & (values < domain.upper)
    inside |= domain.closed & np.isfinite(values) & ((values == domain.lower) | (values == domain.upper))
    if not inside.all():
        detail = f"`{name}` cannot be {spell_number(values[~inside][0])}."
        raise tree.span.refusal("invalid_values", detail, f"Its range is {domain.lower:g} to {domain.upper:g}.")
