"""What a simulation's true model implies for another model's terms and coefficients."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.matching import SETTINGS
from wilks_engine.distributions.positive import Weibull
from wilks_engine.distributions.real import LogNormal, StudentT
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.inference.fit import Fit
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.coefficients import Layout
from wilks_engine.model.likelihood import row_wise
from wilks_engine.model.new_rows import columns_read
from wilks_engine.optimise.minimise import minimise
from wilks_engine.selection.model_space import ModelSpace, shared_symbol

_NEGLIGIBLE = 1e-4
"""A coefficient of this many of its standard errors is 0."""


def true_terms(model_space: ModelSpace, truth: Fit) -> Array:
    """Whether each term belongs to the true model.

    If the two models have one form, it does if the truth has it. Otherwise it does if it has a coefficient other than 0
    in the fit that is closest to the true mean, by Kullback–Leibler divergence.
    """
    model, terms = model_space.model, model_space.terms
    own = [(term.symbol, term.variables) for term in terms]
    written = {key for key in _nonzero_terms(truth) if key[0] in {term.symbol for term in terms}}
    if _have_one_form(model, truth.model) and written <= set(own):
        return np.array([key in written for key in own])
    read = (
        _columns_of_mean(truth, model)
        if model.spec.glm and not model.spec.statement.levels
        else set(columns_read([truth.model]))
    )
    possible = np.array([term.columns <= read for term in terms])
    if not model.spec.glm or model.spec.statement.levels:
        return possible
    free = model_space.free(np.array([sum(1 << at for at in np.flatnonzero(possible).tolist())]))
    start = model.likelihood.starts(1, np.random.default_rng(0)) * free
    location = _location(truth, model)
    targets = [location, *[None] * (len(model.distribution.arguments) - 1)]
    found = minimise(row_wise(model.likelihood, "A simulation").divergence([targets]), start, free, SETTINGS)
    sizes = np.abs(found.theta[0]) * found.root_diagonal[0] / min(np.ptp(location) or 1.0, 1.0)
    return np.array([np.any(sizes[list(term.coefficients)] > _NEGLIGIBLE) for term in terms])


def true_coefficients(model: BoundModel, truth: Fit) -> dict[str, float | None]:
    """Each coefficient's true value, or None where another distribution, link or coding changes its meaning."""
    known = {
        slot.name: slot.options.fixed if slot.index is None else float(truth.theta[slot.index])
        for slot in truth.model.slots
    }
    references, pair = truth.model.reference_levels(), (model.distribution, truth.model.distribution)
    relevelled = any(references.get(factor, level) != level for factor, level in model.reference_levels().items())
    # The first argument of most distributions is the mean. Any further one is that distribution's own.
    unlike = pair[0].name != pair[1].name
    rescaled = unlike and any(isinstance(distribution, LogNormal | Weibull) for distribution in pair)
    in_location = names_in(model.spec.statement.arguments[0])
    for symbol, layout in model.layouts.items():
        changed = (rescaled if symbol in in_location else unlike) or (relevelled and layout.design)
        if (theirs := truth.model.layouts.get(symbol)) and (changed or _is_recoded(layout, theirs)):
            known |= dict.fromkeys(slot.name for slot in layout.slots)
    for each in model.random:
        if (theirs := truth.model.layouts.get(each.symbol)) and (
            rescaled or theirs.unknown.link != model.layouts[each.symbol].unknown.link
        ):
            known |= dict.fromkeys(slot.name for slot in each.slots)
    return known


def _have_one_form(model: BoundModel, truth: BoundModel) -> bool:
    ours, theirs = model.spec.statement, truth.spec.statement
    in_location = names_in(theirs.arguments[0])
    others_vary = any(layout.design for symbol, layout in truth.layouts.items() if symbol not in in_location)
    alike = ours.arguments[0] == theirs.arguments[0] and ours.distribution.has_trials == theirs.distribution.has_trials
    return ours.arguments == theirs.arguments or (alike and not others_vary)


def _is_recoded(ours: Layout, theirs: Layout) -> bool:
    """Whether one has another link or no intercept, or each has its own terms for the same column."""
    if ours.unknown.link != theirs.unknown.link:
        return True
    if not (ours.design and theirs.design):
        return False
    own, other = ({spell(tree): tree for tree in design.terms.used()} for design in (ours.design, theirs.design))
    apart = [{name for key in a.keys() - b for name in names_in(a[key])} for a, b in ((own, other), (other, own))]
    return ours.design.terms.intercept != theirs.design.terms.intercept or bool(apart[0] & apart[1])


def _nonzero_terms(truth: Fit) -> set[tuple[str, frozenset[str]]]:
    return {
        (shared_symbol(symbol), frozenset(spell(layout.design.terms.variables[index]) for index, _ in parts))
        for symbol, layout in truth.model.layouts.items()
        if layout.design
        for parts, slot in zip(layout.design.columns, layout.slots, strict=True)
        if parts and (slot.index is not None or slot.options.fixed)
    }


def _columns_of_mean(truth: Fit, model: BoundModel) -> set[str]:
    """The columns on which the mean depends, as `model` parameterises it."""
    statement, location = truth.model.spec.statement, _location(truth, model)
    first, *others = statement.arguments
    moving = [first, *(tree for at, tree in enumerate(others, 1) if np.any(_location(truth, model, at) != location))]
    if statement.distribution.has_trials and not model.distribution.has_trials:
        moving += [statement.trials or truth.model.spec.response]
    names = {name for tree in moving for name in names_in(tree)}
    designs = [layout.design for symbol, layout in truth.model.layouts.items() if symbol in names and layout.design]
    return names | {name for design in designs for tree in design.terms.used() for name in names_in(tree)}


def _location(truth: Fit, model: BoundModel, nudged: int | None = None) -> Array:
    """`model`'s first argument at the true mean. To see if true argument `nudged` matters, it can be lowered by 1%."""
    likelihood, theirs, ours = truth.model.likelihood, truth.model.distribution, model.distribution
    arguments = truth.model.pooled.likelihood.arguments(truth.theta[None, : len(truth.model.pooled.names)])
    args = [values[0] * (0.99 if at == nudged else 1) for at, values in enumerate(arguments)]
    if theirs.name == ours.name or isinstance(theirs, StudentT):
        return np.asarray(args[0])
    mean = theirs.mean(args, np.ones(len(args[0])) if ours.has_trials else likelihood.observed.trials)
    return np.asarray(np.log(mean) if isinstance(ours, LogNormal) else mean)
