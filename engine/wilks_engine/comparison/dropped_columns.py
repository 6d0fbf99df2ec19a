"""The commonest kind of nesting, which can be seen without a search: one model is another less some design columns."""

import numpy as np

from wilks_engine.comparison.nesting import Embedding
from wilks_engine.comparison.special_cases import same_variable
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.inference.fit import Fit
from wilks_engine.model.structure import Block


def evident_nesting(fits: list[Fit], large: int, known: dict[tuple[int, int], Embedding]) -> dict[int, Embedding]:
    """Models that are `large` less some columns, and those that `known` has as one of these at an argument's limit.

    One that is not listed may still be nested in some other way.
    """
    full, found = fits[large], {}
    for at, fit in enumerate(fits):
        if fit.k < full.k and (places := _places(fit, full)) is not None:
            inner = {small: embedding for (small, middle), embedding in known.items() if middle == at}
            for small, embedding in {at: Embedding(fit.theta, "interior"), **inner}.items():
                if small not in found and (carried := _carried(fits[small], embedding, places, full)):
                    found[small] = carried
    return found


def _places(small: Fit, large: Fit) -> list[int] | None:
    """Where each coefficient of `small` stands in `large`, if the rest can be 0 without touching a boundary."""
    ours, theirs = small.model.likelihood, large.model.likelihood
    if (
        ours.structure.form is not theirs.structure.form
        or not (large.model.structure.generalised_linear and large.regular.all() and small.regular.all())
        or any(
            (slot.options.lower, slot.options.upper) != (None, None)
            for slot in (*small.model.slots, *large.model.slots)
        )
        or not same_variable(small.model, large.model)
    ):
        return None
    places = []
    for own, other in zip(ours.structure.blocks, theirs.structure.blocks, strict=True):
        index = {column: at for at, column in enumerate(_contents(other, ours.rows), other.columns.start)}
        places += [index.get(column, -1) for column in _contents(own, ours.rows)]
    return None if -1 in places else places


def _contents(block: Block, rows: int) -> list[bytes]:
    """Something for each column that is equal only for equal columns."""
    design = block.design or DesignMatrix.of(np.ones((1, rows)))
    dense = dict(zip(design.dense_columns.tolist(), design.values, strict=False))
    if len(design.codes):
        (indexed := design.sparse_part.copy()).eliminate_zeros()
        stored = np.split(np.c_[indexed.indices, indexed.data], indexed.indptr[1:-1])
    return [dense[at].tobytes() if at in dense else b"at" + stored[at].tobytes() for at in range(design.size)]


def _carried(small: Fit, embedding: Embedding, places: list[int], large: Fit) -> Embedding | None:
    enters, distribution = large.model.structure.enters, large.model.distribution
    theta = np.zeros(len(large.theta))
    theta[places] = embedding.theta
    if embedding.place == "interior":
        return Embedding(theta, "interior")
    # One boundary stays one if the argument at its limit, the last, has a single coefficient that no other uses.
    last = len(distribution.arguments) - 1
    if embedding.place != "edge" or len(small.model.distribution.arguments) != last:
        return None
    parameters = sum(enters[last, block.columns.start] for block in large.model.structure.blocks)
    if parameters != 1 or np.any(enters[:last] & enters[last]):
        return None
    return Embedding(theta, "edge" if enters[last].sum() == 1 else "corner")
