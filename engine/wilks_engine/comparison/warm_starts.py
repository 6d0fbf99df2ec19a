"""Starts one model from the estimates of another."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.coefficients import Layout
from wilks_engine.model.structure import Block


def carried_over(model: BoundModel, source: BoundModel, theta: Array) -> Array:
    """A start from another model's coefficients: NaN for each parameter that it lacks, or gives another link."""
    return model.likelihood.space.clip(recoded(model, source, theta[None]))


def recoded(model: BoundModel, source: BoundModel, theta: Array) -> Array:
    """For each member, the coefficients of `model` whose linear predictors are nearest to those of `source`."""
    theirs = _by_parameter(source)
    found = np.full((len(theta), len(model.names)), np.nan)
    for key, (layout, block) in _by_parameter(model).items():
        if key in theirs:
            other, theirs_block = theirs[key]
            if (places := other.places_in(layout)) is not None:
                found[:, block.columns] = 0.0
                found[:, places] = theta[:, theirs_block.columns]
            else:
                found[:, block.columns] = block.coefficients_for(theirs_block.values(theta))
    return found


def _by_parameter(model: BoundModel) -> dict[tuple[str, str], tuple[Layout, Block]]:
    layouts = {(symbol, layout.unknown.link): layout for symbol, layout in model.layouts.items() if layout.estimated}
    return {key: (layout, block) for (key, layout), block in zip(layouts.items(), model.structure.blocks, strict=True)}
