"""Starts one model from the estimates of another."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.coefficients import Layout
from wilks_engine.model.structure import Block


def carried_over(model: BoundModel, source: BoundModel, theta: Array) -> Array:
    """A start from another model's coefficients: NaN for each parameter that it lacks, or gives another link."""
    theirs = _by_parameter(source)
    start = np.full((1, len(model.names)), np.nan)
    for key, (layout, block) in _by_parameter(model).items():
        if key in theirs:
            other, (columns, design) = theirs[key]
            if (places := other.places_in(layout)) is not None:
                start[0, block.columns] = 0.0
                start[0, places] = theta[columns]
            else:
                values = theta[None, columns] if design is None else theta[None, columns] @ design
                start[:, block.columns] = block.coefficients_for(values)
    return model.likelihood.space.clip(start)


def _by_parameter(model: BoundModel) -> dict[tuple[str, str], tuple[Layout, Block]]:
    layouts = {(symbol, layout.unknown.link): layout for symbol, layout in model.layouts.items() if layout.estimated}
    return {key: (layout, block) for (key, layout), block in zip(layouts.items(), model.structure.blocks, strict=True)}
