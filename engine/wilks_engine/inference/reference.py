"""The reference distributions of a fit: t and F where a variance is estimated apart from the mean; else z and χ²."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.normal_models import CommonSd, common_sd
from wilks_engine.inference.overdispersion import residual_df
from wilks_engine.inference.satterthwaite import applies_to, degrees_of_freedom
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
    df: float = np.inf
    """n − p for the t and F of a normal or a quasi model, and infinite for z."""
    satterthwaite: bool = False
    """Whether each estimate has degrees of freedom of its own, as in a linear mixed model."""

    def df_of(self, gradients: Array) -> Array:
        """The degrees of freedom of functions of the coefficients, from a row of `gradients` for each."""
        return degrees_of_freedom(self.fit, gradients) if self.satterthwaite else np.full(len(gradients), self.df)

    @cached_property
    def covariance_root(self) -> Array:
        """S, with SSᵀ the covariance. For a normal model that is s² (JᵀJ)⁻¹, with s² = RSS / (n − p), as in `nls`."""
        fit = self.fit
        if fit.model.distribution.is_quasi and (spread := expected_covariance_root(fit)) is not None:
            return spread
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
        """How many standard errors a two-sided interval reaches."""
        return float(t_quantile(level, self.df))

    def tail(self, rise: float, held: Collection[int]) -> float:
        """The chance that holding these coefficients at their true values costs `rise` of log-likelihood or more."""
        if self.sd is None:
            return float(special.chdtrc(len(held), 2 * rise))
        if self.sd.index in held:
            return self.sd.joint_tail(rise, len(held) - 1)
        return self.sd.f_tail(2 * rise, len(held))

    def cutoff(self, level: float, count: int = 1, *, with_sd: bool = False) -> float:
        """The fall in log-likelihood that bounds the region of q = `count` coefficients.

        It is χ²(q) / 2, and q F(q, n − p) / 2 for a quasi model. For a normal model it is
        (n / 2) log(1 + q F(q, n − p) / (n − p)), unless one of them is the SD.
        """
        if self.sd is None:
            exact = self.df < np.inf
            return (
                float(count * special.fdtri(count, self.df, level) if exact else special.chdtri(count, 1 - level)) / 2
            )
        if with_sd:
            return self.sd.joint_cutoff(level, count - 1)
        return self.sd.n / 2 * float(np.log1p(count * special.fdtri(count, self.df, level) / self.df))


def t_quantile(level: float, df: Values) -> Array:
    """R's `qt((1 + level) / 2, df)`. An infinite `df` gives z."""
    return np.asarray(special.stdtrit(df, 0.5 + level / 2))


def t_p_values(statistics: Array, df: Values) -> Array:
    """Two-sided: R's `2 * pt(-abs(t), df)`."""
    return np.asarray(2 * special.stdtr(df, -np.abs(statistics)))


def reference_of(fit: Fit, inference: Inference, c_hat: float = 1.0) -> Reference:
    """With t and F if `inference` is `auto` and the model is normal or quasi; otherwise z and chi-square."""
    if inference == "auto" and (sd := common_sd(fit)):
        return Reference(fit, sd, c_hat, sd.df)
    return Reference(
        fit, None, c_hat, residual_df(fit) if inference == "auto" and fit.model.spec.dispersion else np.inf
    )


def wald_reference(fit: Fit, inference: Inference, c_hat: float = 1.0) -> Reference:
    """The same, for inference from standard errors alone. There a linear mixed model has t and F too."""
    return replace(reference_of(fit, inference, c_hat), satterthwaite=inference == "auto" and applies_to(fit))


def inference_used(references: Iterable[Reference]) -> InferenceUsed:
    """What a result says of the references that it used."""
    return "finite_sample" if any(each.df < np.inf or each.satterthwaite for each in references) else "asymptotic"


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
