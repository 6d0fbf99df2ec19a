"""The commonest kinds of nesting, which can be read from the formulas without a search.

One model is another less some design columns, or with the limit of its distribution, or both.
"""

import numpy as np

from wilks_engine.comparison.boundary import FAR, Embedding
from wilks_engine.comparison.special_cases import same_variable
from wilks_engine.formula.tree import Name
from wilks_engine.inference.fit import Fit
from wilks_engine.model.coefficients import parameter_form


def evident_nesting(fits: list[Fit], large: int, known: dict[tuple[int, int], Embedding]) -> dict[int, Embedding]:
    """Models that evidently lie in `large`, and those that `known` has as one of these at an argument's limit.

    One that is not listed may still be nested in some other way.
    """
    full, found = fits[large], dict[int, Embedding]()
    for at, fit in enumerate(fits) if _is_plain(full) and full.model.structure.generalised_linear else ():
        if fit.k >= full.k or (places := _places(fit, full)) is None:
            continue
        if fit.model.structure.form is full.model.structure.form:
            inner = {small: embedding for (small, middle), embedding in known.items() if middle == at}
            for small, embedding in {at: Embedding(fit.theta, "interior"), **inner}.items():
                if small not in found and (carried := _carried(fits[small], embedding, places, full)):
                    found[small] = carried
        elif (last := _only_in_the_limit(fit, full)) is not None:
            theta = np.zeros(len(full.theta))
            theta[places], theta[last] = fit.theta, FAR
            found[at] = Embedding(theta, "edge")
    return found


def _is_plain(fit: Fit) -> bool:
    """Whether the estimates are regular, with no bounds of the user's and no random effects."""
    options = [slot.options for slot in fit.model.slots]
    unbounded = all(each.lower is None and each.upper is None for each in options)
    return unbounded and not fit.model.mixed and bool(fit.regular.all())


def _places(small: Fit, large: Fit) -> list[int] | None:
    """Where each coefficient of `small` stands in `large`, if the rest can be 0 without touching a boundary."""
    places: list[int] = []
    for symbol, layout in small.model.layouts.items():
        if symbol not in large.model.layouts or (own := layout.places_in(large.model.layouts[symbol])) is None:
            return None
        places += own
    return places if _is_plain(small) and same_variable(small.model, large.model) else None


def _only_in_the_limit(small: Fit, large: Fit) -> int | None:
    """The coefficient of `large` that is its distribution's last argument, if `small` is the same without that."""
    ours, theirs = small.model, large.model
    *shared, last = theirs.spec.statement.arguments
    if type(ours.distribution) is not theirs.distribution.limit or not isinstance(last, Name):
        return None
    alike = (ours.spec.statement.arguments, ours.spec.precisions) == (tuple(shared), theirs.spec.precisions)
    if not alike or last.name in ours.layouts or (own := theirs.layouts.get(last.name)) is None or own.design:
        return None
    same = all(
        parameter_form(layout) == parameter_form(theirs.layouts[symbol]) for symbol, layout in ours.layouts.items()
    )
    return own.slots[0].index if same else None


def _carried(small: Fit, embedding: Embedding, places: list[int], large: Fit) -> Embedding | None:
    """Where `small` lies in `large`, from its `embedding` in a model whose coefficients have these `places` there."""
    enters, distribution = large.model.structure.enters, large.model.distribution
    theta = np.zeros(len(large.theta))
    theta[places] = embedding.theta
    if embedding.place == "interior":
        return Embedding(theta, "interior")
    # One boundary stays one if the argument at its limit, the last, has a single coefficient that no other uses.
    last = len(distribution.arguments) - 1
    if embedding.place != "edge" or type(small.model.distribution) is not distribution.limit:
        return None
    parameters = sum(enters[last, block.columns.start] for block in large.model.structure.blocks)
    if parameters != 1 or np.any(enters[:last] & enters[last]):
        return None
    return Embedding(theta, "edge" if enters[last].sum() == 1 else "corner")
