"""Random streams."""

import numpy as np

_OURS = 1938


def stream(seed: int, *purpose: int) -> np.random.Generator:
    """Independent for each purpose, and of `default_rng(seed)`, with which the caller may have simulated the data."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(_OURS, *purpose)))
