"""The reference distributions of a fit: t and F for a normal model, as in `lm` and `nls`; else z and chi-square."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.normal_models import CommonSd, common_sd
from wilks_engine.linear_algebra import norms
from wilks_engine.optimise.information import information_subspaces
from wilks_schemas.base import Inference, InferenceUsed


@dataclass(frozen=True)
class Reference:
    """How the estimates of `fit` vary between samples."""

    fit: Fit
    sd: CommonSd | None = None
    """Set where inference allows for a normal model's SD having been estimated."""
    c_hat: float = 1.0
    """What every variance is multiplied by, under a quasi criterion."""

    @property
    def df(self) -> float:
        """n − p for t, and infinite for z."""
        return self.sd.df if self.sd else np.inf

    @cached_property
    def covariance_root(self) -> Array:
        """S, with SSᵀ the covariance. For a normal model that is s² (JᵀJ)⁻¹, with s² = RSS / (n − p), as in `nls`."""
        fit = self.fit
        if self.sd is None:
            return np.asarray(fit.covariance_root * np.sqrt(self.c_hat))
        # The observed information is the expected one if the mean is linear.
        linear = fit.model.structure.linear.sum() == len(fit.theta) - 1
        spread = None if linear else expected_covariance_root(fit)
        return np.asarray((fit.covariance_root if spread is None else spread) * self.sd.inflation)

    @cached_property
    def se(self) -> Array:
        """The standard errors; NaN where there is none."""
        return np.where(self.fit.regular, norms(self.covariance_root), np.nan)

    def quantile(self, level: float) -> float:
        """How many standard errors a two-sided interval reaches: R's `qt((1 + level) / 2, df)`."""
        return float(special.stdtrit(self.df, 0.5 + level / 2))

    def p_values(self, statistics: Array) -> Array:
        """Two-sided: R's `2 * pt(-abs(t), df)`."""
        return np.asarray(2 * special.stdtr(self.df, -np.abs(statistics)))

    def tail(self, rise: float, held: Collection[int]) -> float:
        """The chance that holding these coefficients at their true values costs `rise` of log-likelihood or more."""
        if self.sd is None:
            return float(special.chdtrc(len(held), 2 * rise))
        if self.sd.index in held:
            return self.sd.joint_tail(rise, len(held) - 1)
        return self.sd.f_tail(2 * rise, len(held))

    def cutoff(self, level: float, count: int = 1, *, with_sd: bool = False) -> float:
        """The fall in log-likelihood that bounds the region of q = `count` coefficients.

        It is χ²(q) / 2; for a normal model, (n / 2) log(1 + q F(q, n − p) / (n − p)), unless one of them is the SD.
        """
        if self.sd is None:
            return float(special.chdtri(count, 1 - level)) / 2
        if with_sd:
            return self.sd.joint_cutoff(level, count - 1)
        return self.sd.n / 2 * float(np.log1p(count * special.fdtri(count, self.df, level) / self.df))


def reference_of(fit: Fit, inference: Inference, c_hat: float = 1.0) -> Reference:
    """With t and F if `inference` is `auto` and the fit is of a normal model; otherwise z and chi-square."""
    return Reference(fit, common_sd(fit) if inference == "auto" else None, c_hat)


def inference_used(references: Iterable[Reference]) -> InferenceUsed:
    """What a result says of the references that it used."""
    return "finite_sample" if any(reference.sd for reference in references) else "asymptotic"


def expected_covariance_root(fit: Fit) -> Array | None:
    """As `fit.covariance_root`, from the expected information; None where that leaves some coefficient undetermined.

    A coefficient on a bound or at a breakpoint is treated as known, and the direction of a flat ridge is left out.
    """
    free = fit.regular | (np.array(fit.states) == "not_identifiable")
    rank = int(free.sum()) - (len(fit.theta) - fit.k)
    if fit.status != "optimum" or rank < 1:
        return None
    found = information_subspaces(fit.model.likelihood, fit.theta[None], free)
    (root,) = found.inverse_root
    return root[:, root.any(axis=0)][:, :rank] if found.rank[0] >= rank else None
