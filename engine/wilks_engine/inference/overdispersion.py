"""Pearson's dispersion, c-hat: the warning that it calls for, and its use by the quasi criteria."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.categories import Categorical
from wilks_engine.distributions.observed import Observed
from wilks_engine.inference.fit import Fit
from wilks_engine.model.binding import BoundModel
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import Criterion, quasi_scale
from wilks_schemas.problems import Refusal


@dataclass(frozen=True)
class Dispersion:
    """Pearson's statistic, Σ (y − mean)² / variance, on its degrees of freedom."""

    statistic: float
    df: int

    @property
    def c_hat(self) -> float:
        """The statistic over its degrees of freedom, which is near 1 if the model is right."""
        return self.statistic / self.df

    @property
    def is_excessive(self) -> bool:
        """More than chance would give, and by enough to matter."""
        return self.c_hat > 1.2 and bool(special.chdtrc(self.df, self.statistic) < 0.01)


@dataclass(frozen=True)
class CommonDispersion:
    """The one c-hat of a set of models."""

    c_hat: float
    """As given, or that of the largest model; NaN if it has none."""
    for_criteria: float
    """The same; but NaN, which leaves QAIC undefined, unless it belongs to every model."""
    scale: float
    """What variances are multiplied by, and deviances divided by."""
    notices: list[Notice]


def holds_counts(distribution: Distribution, observed: Observed) -> bool:
    """Whether the response is a count that can exceed 1."""
    most = distribution.highest if observed.trials is None else observed.trials.max()
    return bool(distribution.discrete and most > 1 and not isinstance(distribution, Categorical))


def dispersion(fit: Fit) -> Dispersion | None:
    """None where it says nothing: for continuous, censored or 0/1 responses, or with no degrees of freedom left."""
    observed, distribution = fit.model.likelihood.observed, fit.model.distribution
    telling = holds_counts(distribution, observed) and observed.censoring is None and not distribution.is_quasi
    return pearson(fit) if telling and fit.reached_supremum else None


def pearson(fit: Fit) -> Dispersion | None:
    """None if no degrees of freedom are left."""
    likelihood, observed = fit.model.likelihood, fit.model.likelihood.observed
    mean, variance = likelihood.moments(fit.theta[None])
    squares = np.where(variance > 0, (observed.y - mean) ** 2 / variance, 0.0)
    weights, df = likelihood.units.frequencies, residual_df(fit)
    return Dispersion(float(np.sum(squares if weights is None else squares * weights)), df) if df > 0 else None


def residual_df(fit: Fit) -> int:
    """n − k, where a row of no trials is no observation."""
    likelihood, trials = fit.model.likelihood, fit.model.likelihood.observed.trials
    weights = 1.0 if likelihood.units.frequencies is None else likelihood.units.frequencies
    return (likelihood.n if trials is None else int(np.sum(weights * (trials > 0)))) - fit.k


def common_dispersion(fits: Sequence[Fit], criterion: Criterion, given: float | None) -> CommonDispersion:
    """Refuses a quasi criterion unless the models share one variance function, which their means fix."""
    quasi, by_size = criterion.startswith("q"), sorted(fits, key=lambda fit: (-fit.k, -fit.loglik))
    largest, estimate = by_size[0].model, dispersion(by_size[0])
    c_hat = given or (estimate.c_hat if estimate else np.nan)
    if not largest.distribution.discrete and (quasi or given):
        detail = "QAIC is for counts. A continuous distribution has its own dispersion parameter."
        raise Refusal("invalid_request", detail, "Use `aic` or `aicc`.", field="criterion" if quasi else "c_hat")
    mismatch = _mismatch([fit.model for fit in by_size])
    if quasi and mismatch:
        raise mismatch
    if quasi and np.isnan(c_hat):
        raise Refusal(
            "invalid_request",
            f"c-hat cannot be estimated from `{largest.name}`. That needs uncensored counts that can exceed 1, a fit "
            "that converged, and more rows than parameters.",
            "Use `aic` or `aicc`, or give `c_hat`.",
            field="criterion",
        )
    notices, scale = [], quasi_scale(criterion, c_hat)
    if rigid := next((fit for fit in by_size if fit.model.distribution.fixed_variance), None):
        notices = overdispersion_notices(rigid, estimate if rigid is by_size[0] else dispersion(rigid), scale)
    return CommonDispersion(c_hat, np.nan if mismatch else c_hat, scale, notices)


def overdispersion_notices(fit: Fit, found: Dispersion | None, scale: float = 1.0) -> list[Notice]:
    """The warning for a Poisson or binomial that varies too much. `scale` is any c-hat that was allowed for."""
    distribution = fit.model.distribution
    if found is None or not distribution.fixed_variance or not found.is_excessive:
        return []
    advice = (
        f"The ranking, any tests, and every standard error and interval are adjusted by a c-hat of {scale:.3g}."
        if scale > 1
        else "Its standard errors are too small, and tests and AIC among such models favour terms that are noise. "
        f"Prefer a {'beta-binomial' if distribution.has_trials else 'negative binomial'} or a quasi family, or compare "
        'such models alone with `criterion = "qaicc"`.'
    )
    message = (
        f"The data vary {found.c_hat:.3g} times as much as the {distribution.name} model `{fit.model.name}` allows "
        f"(Pearson's c-hat). {advice}"
    )
    return [Notice(code="overdispersion", message=message)]


def _mismatch(models: list[BoundModel]) -> Refusal | None:
    """Why one c-hat cannot serve all these models, if it cannot."""
    if odd := next(filter(_estimates_dispersion, models), None):
        detail = f"`{odd.name}` estimates its own dispersion, so dividing by c-hat would count that twice."
    elif odd := next((model for model in models[1:] if not _same_variance_function(model, models[0])), None):
        detail = f"`{odd.name}` and `{models[0].name}` differ in their variance, and so in c-hat."
    else:
        return None
    hint = "Use `aic` or `aicc`. QAIC is for models of one family whose mean fixes the variance, such as the Poisson."
    return Refusal("incomparable_models", detail, hint, field=odd.field)


def _estimates_dispersion(model: BoundModel) -> bool:
    return bool(model.structure.enters[1:].any()) and not (model.spec.statement.site or model.spec.statement.levels)


def _same_variance_function(one: BoundModel, other: BoundModel) -> bool:
    """For models whose arguments, but for the first, are known."""
    if one.distribution.name != other.distribution.name:
        return False
    if one.spec.statement.site or one.spec.statement.levels:
        return True
    further = slice(1, len(one.distribution.arguments))
    ours, theirs = (m.likelihood.arguments(np.ones((1, len(m.names))))[further] for m in (one.pooled, other.pooled))
    return all(np.all(a == b) for a, b in zip(ours, theirs, strict=True))
