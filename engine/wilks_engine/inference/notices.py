"""Puts what is wrong with a fit into words."""

import numpy as np

from wilks_engine.distributions.categories import Categorical
from wilks_engine.distributions.repeated_visits import NMixture, RepeatedVisits
from wilks_engine.inference.components import small_components
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.mixed_fit import separated_groupings
from wilks_engine.inference.mixed_notices import random_effect_notices, singular_names
from wilks_engine.optimise.space import near_overflow
from wilks_engine.phrases import counted, listed, quoted
from wilks_schemas.base import Notice, WarningCode


def fit_notices(fit: Fit) -> list[Notice]:
    """The model's own notices, then those of its fit."""
    found: list[tuple[WarningCode, str]] = []
    if fit.status == "perfect_fit":
        message = (
            "The model passes exactly through some or all of the data, so its variance there shrinks to 0 and the "
            "likelihood has no maximum. Use fewer parameters or more data."
        )
        found.append(("perfect_fit", message))
    elif separated := separated_groupings(fit.model):
        message = (
            f"Each group of {quoted(separated)} has only successes or only failures, so their SD has no finite "
            "estimate, and these numbers mean nothing. Analyse one row for each group, with no random term."
        )
        found.append(("infinite_estimate", message))
    elif fit.status == "not_converged":
        far = [name for name, at in zip(fit.model.names, fit.theta[:, None], strict=True) if near_overflow(at)]
        remedy = (
            f"{quoted(far)} is past what the arithmetic can hold: centre the predictor, as in `(year - 2000)`."
            if far
            else "Try `start` values or bounds, or a simpler model."
        )
        message = (
            "The search did not reach an optimum, so these are only the best values found, with no standard errors "
            f"and no information criteria. {remedy}"
        )
        found.append(("not_converged", message))
    else:
        found += _coefficient_notices(fit) + random_effect_notices(fit)
        for number, count in small_components(fit.model.likelihood, fit.theta):
            message = (
                f"Component {number} of the mixture rests on about {count:.2g} observations, so it may only describe "
                "values that lie together by chance. Try a common SD, a lower bound for it, or fewer components."
            )
            found.append(("small_component", message))
    if fit.others and fit.status != "perfect_fit":
        message = (
            f"The likelihood has {counted(len(fit.others), 'other local optimum').replace('optimums', 'optima')} or "
            f"more, the nearest {fit.loglik - fit.others[0][0]:.4g} log-likelihood units lower. The best that was "
            "found is reported. A fit that starts elsewhere, in R for example, may stop at another."
        )
        found.append(("multiple_optima", message))
    for _, theta in fit.equal:
        values = listed(f"`{name}` = {value:.4g}" for name, value in zip(fit.model.names, theta, strict=True))
        message = (
            f"Another optimum fits equally well, so the data cannot choose between them: {values}. To report that one, "
            "give it as `start`."
        )
        found.append(("multiple_optima", message))
    return [*fit.model.notices, *(Notice(code=code, message=message) for code, message in found)]


def labelled(notices: list[Notice], name: str) -> list[Notice]:
    """Notices as they read among those of other models."""
    return [Notice(code=notice.code, message=f"In `{name}`: {notice.message}", model=name) for notice in notices]


def _coefficient_notices(fit: Fit) -> list[tuple[WarningCode, str]]:
    found: list[tuple[WarningCode, str]] = []
    if fit.status == "limit":
        runaways = [f"`{name}` goes to +∞" for name in fit.having("plus_infinity")]
        runaways += [f"`{name}` goes to −∞" for name in fit.having("minus_infinity")]
        runaways += [f"`{name}` tends to {fit.limits[fit.model.names.index(name)]:.4g}" for name in _closing(fit)]
        message = (
            "The likelihood has no finite maximum: it keeps rising as "
            f"{listed(runaways) or 'the model nears a limit'}. "
            f"{_likely_cause(fit)} The log-likelihood is the limit, so AIC still holds, "
            "but a chi-square test can be too lenient."
        )
        found.append(("infinite_estimate", message))
    explained = singular_names(fit)
    if names := [name for name in fit.having("on_bound") if name not in explained]:
        space = fit.model.likelihood.space
        stopped = fit.model.structure.constrained or np.any((fit.limits <= space.lower) | (fit.limits >= space.upper))
        edge = "at the edge of the allowed range" if stopped else "at the edge of what the curve can do"
        message = (
            f"The best fit has {quoted(names)} {edge}. No standard error or Wald interval "
            "applies there, and the other standard errors assume that it stays there."
        )
        found.append(("estimate_on_bound", message))
    if names := [name for name in fit.having("not_identifiable") if name not in explained]:
        lost = len(fit.theta) - fit.k
        message = f"The data do not determine {quoted(names)}: many values fit equally well. " + (
            f"The likelihood has a flat ridge, so k counts {fit.k} parameters, not {len(fit.theta)}. Fix one of "
            "them, or write the model with only the combination that matters."
            if lost
            else "That comes from where the other estimates lie."
        )
        if (sites := fit.model.likelihood.observed.sites) and sites.visits.max() == 1:
            message += " With one visit to each site, what is there cannot be told from the chance of seeing it."
        found.append(("not_identifiable", message))
    if names := fit.having("not_smooth"):
        message = (
            f"The likelihood has a corner or a jump at the estimate of {quoted(names)}, which was found on a grid. "
            "No standard error applies to it, and the others' treat it as known."
        )
        found.append(("not_smooth", message))
    return found


def _closing(fit: Fit) -> list[str]:
    """The coefficients that tend to a number, with no bound to stop them, while others go to infinity."""
    space = fit.model.likelihood.space
    unbounded = (fit.limits > space.lower) & (fit.limits < space.upper) & (fit.status == "limit")
    return [
        name
        for name, free in zip(fit.model.names, unbounded & (fit.limits != fit.theta), strict=True)
        if free and name in fit.having("on_bound")
    ]


def _likely_cause(fit: Fit) -> str:
    model = fit.model
    infinite = np.isinf(fit.limits)
    moved = {
        name
        for name, uses in zip(model.distribution.arguments, model.structure.enters, strict=True)
        if uses[infinite].any()
    }
    if isinstance(model.distribution, NMixture) and "lambda" in moved and np.any(fit.limits == np.inf):
        return (
            "Abundance is not identified: repeated counts of a site are no more alike than independent ones, so any "
            "number of animals, each seldom seen, fits. Only lambda × p, the mean count, is estimated. A package that "
            "sums N up to a limit K would give an abundance that depends on K."
        )
    if isinstance(model.distribution, RepeatedVisits):
        return (
            "The predictors mark out sites that are all occupied or all empty, or visits that always or never detect."
        )
    if isinstance(model.distribution, Categorical):
        return "This is separation: the predictors mark out rows in which some categories never occur."
    if model.mixed and infinite[len(model.pooled.names) :].any():
        return "The groups differ so much that many of them lie where the curve is flat."
    if moved and moved <= {"size", "theta"}:
        return f"The data vary no more than a {'binomial' if model.distribution.has_trials else 'Poisson'} allows."
    if moved == {"df"}:
        return "The tails are no heavier than a normal's."
    if moved == {"zprob"}:
        return "Some rows have no extra zeros, or nothing but zeros."
    if model.distribution.discrete and model.structure.linear_predictor:
        if model.distribution.has_trials:
            return "This is separation: the predictors mark out rows that are all successes or all failures."
        return "This is separation: the predictors mark out rows whose counts are all 0."
    return "A simpler curve, which this one approaches, fits at least as well."
