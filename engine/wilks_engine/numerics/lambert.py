"""Lambert's W, in elementwise NumPy that a trace can record. SciPy's own is of complex numbers."""

import math

import numpy as np

from wilks_engine.arrays import Values
from wilks_engine.compiled.tracing import recordable


@recordable
def lambert_w(x: Values) -> Values:
    """The w above −1 for which w exp(w) = x. NaN below −1 / e."""
    root, logged = np.sqrt(2 * (math.e * x + 1)), np.log1p(x)
    near_branch = -1 + root * (1 - root * (1 / 3 - root * 11 / 72))
    w = np.where(x < -0.25, near_branch, logged * (1 - np.log1p(logged) / (2 + logged)))
    # Those are within 2%, and each of Halley's steps trebles the digits.
    for _ in range(3):
        error = w - x * np.exp(-w)
        w = w - np.where(root < 1e-4, 0.0, error / (w + 1 - (w + 2) * error / (2 * w + 2)))
    return np.where(x < np.inf, w, x)
