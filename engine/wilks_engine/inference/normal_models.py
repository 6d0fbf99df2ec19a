"""Normal models: a normal or lognormal likelihood with one estimated SD, whose small-sample theory is known.

With p coefficients in the mean, u = RSS / σ² is χ²(n − p), independent of the estimates of the mean. That is exact
for a linear mean, and is the approximation of R's `nls` for any other (Bates and Watts, 1988, chapter 6).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.real import Normal
from wilks_engine.inference.fit import Fit
from wilks_engine.model.likelihood import Arguments, row_wise

_NEWTON_STEPS = 40
_SAME_SLOPE = 1e-9


@dataclass(frozen=True)
class CommonSd:
    """The one coefficient that scales the SD of every row, by the same factor."""

    index: int
    n: int
    df: int
    """n − p."""
    theta: Array
    first_row: Arguments

    @property
    def inflation(self) -> float:
        """The residual standard error over the maximum likelihood SD: √(n / (n − p))."""
        return float(np.sqrt(self.n / self.df))

    def ratios(self, theta: Array) -> Array:
        """Each member's SD as a multiple of the estimate."""
        sds = self.first_row.arguments(np.vstack([self.theta, theta]))[1][:, 0]
        return np.asarray(sds[1:] / sds[0])

    def coefficient_at(self, ratios: Array) -> Array:
        """The values of the coefficient at which the SD is these multiples of the estimate; NaN where none is."""
        theta, step = np.tile(self.theta, (len(ratios), 1)), np.zeros(len(ratios))
        last = np.full(len(ratios), np.inf)
        for _ in range(_NEWTON_STEPS):
            trial = theta.copy()
            trial[:, self.index] += step
            outputs, jacobians = self.first_row.jacobians(trial)
            gap = np.log(ratios / self.ratios(trial))
            # Newton's method on the log of the SD, with the step halved where it overshoots.
            better = np.abs(gap) <= last
            theta[better], last = trial[better], np.where(better, np.abs(gap), last)
            step = np.where(better, gap * np.ravel(outputs[1]) / jacobians[1][:, self.index, 0], step / 2)
            if np.all(last < 1e-12):
                break
        return np.where(last < 1e-9, theta[:, self.index], np.nan)

    def limit_ratios(self, level: float) -> Array:
        """The limits of σ as multiples of its estimate: √(n / χ²(n − p)), at equal tails."""
        return np.asarray(np.sqrt(self.n / special.chdtri(self.df, np.array([1 - level, 1 + level]) / 2)))

    def rise(self, ratios: Array) -> Array:
        """The profile of σ: how far the log-likelihood falls at these multiples of its estimate."""
        return np.asarray(self.n * (np.log(ratios) + (ratios**-2.0 - 1) / 2))

    def p_value(self, ratio: float) -> float:
        """The two-sided test that σ is this multiple of its estimate, which `limit_ratios` inverts."""
        above = float(special.chdtrc(self.df, self.n / ratio**2))
        return 2 * min(above, 1 - above)

    def f_statistic(self, deviance: float, count: int) -> float:
        """The F of `anova` for `count` coefficients of the mean, since the deviance is n log(RSS₀ / RSS₁)."""
        return float(np.expm1(deviance / self.n)) * self.df / count

    def f_tail(self, deviance: float, count: int) -> float:
        """The p-value of `f_statistic`."""
        return float(special.fdtrc(count, self.df, self.f_statistic(deviance, count)))

    def joint_tail(self, rise: float, count: int) -> float:
        """The chance of a fall of `rise` or more at the true σ and `count` true coefficients of the mean.

        Twice the fall is χ²(count) + u − n − n log(u / n), and its tail is integrated over u.
        """
        from scipy import integrate

        # The two roots of u − n − n log(u / n) = 2 rise, beyond which u alone gives the whole fall.
        low, high = (-self.n * special.lambertw(-np.exp(-1 - 2 * rise / self.n), branch).real for branch in (0, -1))
        ends = special.chdtr(self.df, low), special.chdtr(self.df, high)

        def tail_at(chance: float) -> float:
            ratio = np.sqrt(self.n / special.chdtri(self.df, 1 - chance))
            return float(special.chdtrc(count, 2 * max(rise - float(self.rise(ratio)), 0.0)))

        within = (
            integrate.quad(tail_at, *ends, epsabs=1e-10, full_output=True)[0] if count and ends[0] < ends[1] else 0.0
        )
        return float(ends[0] + within + special.chdtrc(self.df, high)) if rise > 1e-12 * self.n else 1.0

    def joint_cutoff(self, level: float, count: int) -> float:
        """The fall at which `joint_tail` is 1 − level."""
        from scipy import optimize

        high = float(special.chdtri(count + 1, 1 - level))
        while self.joint_tail(high, count) > 1 - level:
            high *= 2
        return float(optimize.brentq(lambda rise: self.joint_tail(rise, count) - (1 - level), 0.0, high))


def has_known_sd(fit: Fit) -> bool:
    """Whether the errors are normal and uncensored, with an SD that holds no estimate."""
    return _is_normal(fit) and not fit.model.structure.enters[1].any()


def common_sd(fit: Fit) -> CommonSd | None:
    """None unless `fit` is of a normal model. Its SD may carry a known factor for each row, as in `s / sqrt(w)`."""
    if not _is_normal(fit) or not fit.reached_supremum or fit.model.likelihood.n < fit.k:
        return None
    of_mean, of_sd = fit.model.structure.enters
    if np.count_nonzero(of_sd) != 1 or of_mean[index := int(np.argmax(of_sd))] or not fit.regular[index]:
        return None
    likelihood, theta = row_wise(fit.model.likelihood, "A t test"), np.tile(fit.theta, (2, 1))
    theta[1, index] += fit.se[index] / 10
    blocks = blocks_of(likelihood.rows, len(fit.theta))
    parts = [likelihood] if len(blocks) == 1 else map(likelihood.take, blocks)
    if not np.ptp(np.concatenate([np.divide(*part.arguments(theta)[1]) for part in parts])) < _SAME_SLOPE:
        return None
    return CommonSd(index, likelihood.n, likelihood.n - fit.k + 1, fit.theta, likelihood.take(slice(1)))


def linear_model_sd(fit: Fit) -> CommonSd | None:
    """The `common_sd` of a regular fit that `lm` could make, for which leaving out rows or columns has closed forms."""
    structure = fit.model.structure
    unbounded = not (structure.constrained or fit.model.likelihood.space.bounded)
    return common_sd(fit) if unbounded and structure.linear.sum() == len(fit.theta) - 1 and fit.regular.all() else None


def _is_normal(fit: Fit) -> bool:
    likelihood = fit.model.likelihood
    independent = not likelihood.structure.latent
    return isinstance(likelihood.distribution, Normal) and likelihood.observed.censoring is None and independent
