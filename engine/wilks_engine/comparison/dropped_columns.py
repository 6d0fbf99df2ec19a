"""The commonest kind of nesting, which can be seen without a search: one model is another less some design columns."""

import numpy as np

from wilks_engine.comparison.nesting import Embedding
from wilks_engine.comparison.special_cases import same_variable
from wilks_engine.fitting.diagnosis import Fit


def by_dropped_columns(small: Fit, large: Fit) -> Embedding | None:
    """None says only that the nesting is not of this kind, or that the dropped coefficients may lie on a boundary."""
    ours, theirs, space = (
        small.model.likelihood.predictor,
        large.model.likelihood.predictor,
        large.model.likelihood.space,
    )
    options = [slot.options for slot in large.model.slots]
    if (
        ours.tape is not theirs.tape
        or not (large.model.structure.generalised_linear and large.regular.all() and small.regular.all())
        or any((option.lower, option.upper) != (None, None) for option in options)
        or not same_variable(small.model, large.model)
    ):
        return None
    theta = np.zeros(theirs.size)
    for own, other in zip(ours.blocks, theirs.blocks, strict=True):
        wanted, held = (np.ones((1, ours.rows)) if b.design is None else b.design for b in (own, other))
        places = {column.tobytes(): at for at, column in enumerate(held, other.columns.start)}
        found = [places.get(column.tobytes(), -1) for column in wanted]
        if -1 in found:
            return None
        theta[found] = small.theta[own.columns]
    return Embedding(theta, "interior") if np.all((theta > space.lower) & (theta < space.upper)) else None
