"""Correction for several tests."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array


def holm(p_values: Sequence[float]) -> Array:
    """R's `p.adjust(p, "holm")`, which holds the chance of any false alarm however the tests depend on each other."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(adjusted, 1.0))
