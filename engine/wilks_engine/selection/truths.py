"""What a simulation's true model implies for another model's terms and coefficients."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.matching import SETTINGS, imitation
from wilks_engine.distributions.real import LogNormal
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.fitting.minimise import minimise
from wilks_engine.fitting.starts import scatter
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.likelihood.coefficients import Layout
from wilks_engine.likelihood.model import BoundModel
from wilks_engine.prediction.new_rows import columns_read
from wilks_engine.selection.lattice import Lattice

_NEGLIGIBLE = 1e-4
"""A coefficient of this many of its standard errors is 0."""


def true_terms(lattice: Lattice, truth: Fit) -> Array:
    """For each term, whether it is needed to follow the truth's mean."""
    model, terms = lattice.model, lattice.terms
    if truth.model.spec.glm and (written := _nonzero_terms(truth)) <= {term.variables for term in terms}:
        return np.array([term.variables in written for term in terms])
    read = _columns_of_mean(truth.model) if model.spec.glm else set(columns_read([truth.model]))
    possible = np.array([term.columns <= read for term in terms])
    if not model.spec.glm:
        return possible
    free = lattice.free(np.array([sum(1 << at for at in np.flatnonzero(possible).tolist())]))
    start = scatter(model, model.likelihood, 1, np.random.default_rng(0)) * free
    targets = [_location(truth, model), *[None] * (len(model.distribution.arguments) - 1)]
    found = minimise(imitation(model, [targets]), start, free, SETTINGS)
    sizes = np.abs(found.theta[0]) * np.sqrt(found.diagonal[0])
    return np.array([np.any(sizes[list(term.coefficients)] > _NEGLIGIBLE) for term in terms])


def true_coefficients(model: BoundModel, truth: Fit) -> dict[str, float | None]:
    """The truth's values by name, less those whose names mean something else in `model`."""
    known = {
        slot.name: slot.options.fixed if slot.index is None else float(truth.theta[slot.index])
        for slot in truth.model.slots
    }
    rescaled = isinstance(model.distribution, LogNormal) != isinstance(truth.model.distribution, LogNormal)
    for symbol, layout in model.layouts.items():
        if symbol in truth.model.layouts and (rescaled or _is_recoded(layout, truth.model.layouts[symbol])):
            known |= dict.fromkeys(slot.name for slot in layout.slots)
    return known


def _is_recoded(ours: Layout, theirs: Layout) -> bool:
    """Whether one has another link or no intercept, or each has its own terms for the same column."""
    if ours.unknown.link != theirs.unknown.link:
        return True
    if not (ours.design and theirs.design):
        return False
    own, other = ({spell(tree): tree for tree in design.terms.used()} for design in (ours.design, theirs.design))
    apart = [
        {name for text in a.keys() - b.keys() for name in names_in(a[text])} for a, b in ((own, other), (other, own))
    ]
    return ours.design.terms.intercept != theirs.design.terms.intercept or bool(apart[0] & apart[1])


def _nonzero_terms(truth: Fit) -> set[frozenset[str]]:
    return {
        frozenset(spell(layout.design.terms.variables[index]) for index, _ in parts)
        for layout in truth.model.layouts.values()
        if layout.design
        for parts, slot in zip(layout.design.columns, layout.slots, strict=True)
        if parts and (slot.index is not None or slot.options.fixed)
    }


def _columns_of_mean(model: BoundModel) -> set[str]:
    names = set(names_in(model.spec.statement.arguments[0]))
    designs = [layout.design for symbol, layout in model.layouts.items() if symbol in names and layout.design]
    return names | {name for design in designs for tree in design.terms.used() for name in names_in(tree)}


def _location(truth: Fit, model: BoundModel) -> Array:
    """The true first argument, on the scale of that of `model`."""
    location = truth.model.likelihood.predictor.arguments(truth.theta[None])[0][0]
    location = np.exp(location) if isinstance(truth.model.distribution, LogNormal) else location
    return np.asarray(np.log(location) if isinstance(model.distribution, LogNormal) else location)
