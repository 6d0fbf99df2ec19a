"""What the form of a model says about its coefficients, as plain data that any method may read."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.optimise.restricted import restricted_minima
from wilks_engine.tolerances import TINY


class Block(NamedTuple):
    """The coefficients of one parameter. Without a design there is one, the parameter itself."""

    columns: slice
    design: DesignMatrix | None

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return int(self.columns.stop - self.columns.start)

    def values(self, theta: Array) -> Array:
        """Its linear predictor for each member: (members, 1 or rows)."""
        return theta[:, self.columns] if self.design is None else np.asarray(theta[:, self.columns] @ self.design)

    def coefficients_for(self, values: Array) -> Array:
        """The coefficients that bring the parameter nearest to `values`, (members, 1 or rows), by least squares."""
        design = self.design
        if design is None:
            return np.asarray(values.sum(axis=1, keepdims=True) / values.shape[1])
        if values.shape[1] == 1 and design.has_intercept:
            return np.asarray(values * (np.arange(design.size) == 0))
        targets = np.ones((1, design.rows)) if values.shape[1] == 1 else values
        lengths = np.maximum(np.abs(design.extremes).max(axis=0), TINY)
        scaled = design.divided(lengths)
        slopes = -scaled.cross(targets)
        solution = restricted_minima(slopes, scaled.gram(), np.ones(slopes.shape, bool)).step / lengths
        return np.asarray(values * solution if values.shape[1] == 1 else solution)


@dataclass(frozen=True)
class Structure:
    """Masks are over the estimated coefficients."""

    blocks: tuple[Block, ...]
    """One for each parameter that has estimated coefficients."""
    enters: Array
    """(arguments of the distribution, coefficients): which coefficients each argument depends on."""
    linear: Array
    """Coefficients in which the first argument is linear, and which enter no other argument or bounded submodel."""
    kinked: Array
    """Coefficients at some values of which the likelihood has a corner or a jump."""
    stepped: Array
    """Those of them that act only through jumps, so that their slope is 0 everywhere."""
    generalised_linear: bool = False
    """Whether each argument is linear on some link's scale, like `a * x^b`. One start is then enough."""
    curved: bool = False
    """Whether some argument is not, whatever the distribution."""
    linear_predictor: bool = False
    """Whether the first argument is a function of one linear combination of the coefficients, as in a GLM."""
    separable: bool = False
    """Whether the `linear` coefficients have a closed form given the others, as with uncensored normal errors."""
    constrained: bool = False
    """Whether some coefficients within the bounds would put a row's mean or probability out of range."""
    latent: bool = False
    """Whether there are random effects. Their SDs and correlations are the last coefficients, and in no block."""
    form: Hashable = field(default_factory=object)
    """Equal for models that differ only in the columns of their designs."""
    locations: dict[int, Array] = field(default_factory=dict)
    """For each coefficient that is set against a column, as c is in `x - c` or `x < c`, the column's sorted values."""
    exchangeable: tuple[Array, ...] = ()
    """For each sum of like terms, which can swap places, the indices of their coefficients: (terms, coefficients)."""
    domain: tuple[Array, Array] | None = None
    """Bounds that the expression itself sets, as `sqrt(tmax - x)` keeps tmax above every x."""

    @property
    def concave(self) -> bool:
        """Whether the log-likelihood is concave, or as good as, so that wherever a descent converges is the maximum."""
        return self.generalised_linear and not self.latent and int(np.count_nonzero(self.enters.any(axis=1))) == 1
