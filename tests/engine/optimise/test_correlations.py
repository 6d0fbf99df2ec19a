"""Partial correlations cover the valid matrices once each, and know the volume that they stand for."""

import numpy as np
import pytest

from wilks_engine.optimise.correlations import from_partial, log_volume, to_partial


def correlations(partial):
    return from_partial(partial, np.sqrt(1 - partial**2))


@pytest.mark.parametrize("size", [2, 3, 5])
def test_partial_correlations_give_valid_matrices_and_are_recovered(size):
    partial = np.random.default_rng(size).uniform(-0.95, 0.95, (50, size * (size - 1) // 2))
    matrices, (rows, columns) = np.tile(np.eye(size), (50, 1, 1)), np.triu_indices(size, 1)
    matrices[:, rows, columns] = matrices[:, columns, rows] = correlations(partial)
    assert np.linalg.det(matrices) == pytest.approx(np.prod(1 - partial**2, axis=1))
    assert to_partial(correlations(partial)) == pytest.approx(partial)
    steps = 1e-6 * np.eye(partial.shape[1])
    slopes = (correlations(partial[0] + steps) - correlations(partial[0] - steps)) / 2e-6
    assert log_volume(partial)[0] == pytest.approx(np.linalg.slogdet(slopes)[1], abs=1e-6)
