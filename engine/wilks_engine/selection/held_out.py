"""Log-likelihoods of rows that a model was not fitted to."""

from dataclasses import dataclass, field, replace

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.inference.batches import fit_batch
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.normal_models import linear_model_sd
from wilks_engine.inference.resampling import unrolled
from wilks_engine.model.likelihood import Likelihood, RowWise, by_row, row_wise
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.optimise.information import whitened_model
from wilks_engine.optimise.recession import REGULAR
from wilks_engine.progress import Progress
from wilks_engine.selection.folds import Folds
from wilks_engine.selection.predictive import Predictive, check_effort
from wilks_schemas.problems import Refusal

_SEARCHED_FOLDS = 20
"""With up to this many, each fold of a nonlinear model gets a full search. Smaller folds barely move its optimum."""
_SETTLED_SCORE = 1e-3
"""A score that moves more than this in one further step towards an infinite estimate is on its way to −∞."""
_NO_VARIANCE, _NO_CHANCE = 1e-7, -17.0
"""A variance and a log probability (of 4e-8) that are 0 and −∞ but for where the solver stopped short of a limit."""
_RESTING = 1e-3
"""Where 1 − h, or the share of the variance that is left, is less than this, the closed form loses digits."""
_IMPOSSIBLE = "the fit to the other rows makes one of its values impossible"


@dataclass
class HeldOut:
    """Each unit's log-likelihood under the fit that left it out, or NaN where there is none."""

    pointwise: Array
    failures: dict[str, str] = field(default_factory=dict)
    """Why, by fold."""


def cross_validate(fit: Fit, folds: Folds, progress: Progress) -> HeldOut:
    """K-fold cross-validation: log p(yᵢ | θ̂ without i's fold) for each unit i.

    Where a fold cannot move the optimum to another basin, all folds are refitted in one batch from the full fit, with a
    frequency of 0 for the units left out. Any other fold gets a full search.
    """
    likelihood, count = unrolled(fit.model.likelihood), len(folds.names)
    found, settled = HeldOut(np.full(likelihood.rows, np.nan)), np.zeros(count, bool)
    single = fit.model.structure.generalised_linear or (count > _SEARCHED_FOLDS and not fit.others)
    if count == likelihood.rows and linear_model_sd(fit):
        found.pointwise = _by_hat_values(fit, row_wise(likelihood, "Leave-one-out"))
        settled[folds.of_unit] = np.isfinite(found.pointwise)
    rest, fixed = np.flatnonzero(~settled), len(fit.model.pooled.names)
    # A singular covariance matrix is no reason for a search.
    regular = fit.reached_supremum and fit.regular[:fixed].all()

    def held_out(held: Array) -> Likelihood | Predictive:
        if isinstance(likelihood, Marginal):
            return Predictive(likelihood, held, folds.groups)
        return likelihood.take(np.flatnonzero(held))

    if isinstance(likelihood, Marginal):
        check_effort(likelihood, folds.groups, folds.of_unit >= 0, "folds")
    for part in blocks_of(len(rest), 4 * likelihood.rows) if single and regular and len(fit.theta) else ():
        training = folds.of_unit != (block := rest[part])[:, None]
        starts = np.tile(fit.theta, (len(training), 1))
        fits = fit_batch(likelihood.with_frequencies(training * 1.0), starts, np.ones(starts.shape, bool))
        settled[block] = fits.converged & ~fits.at_limit & np.all(fits.kinds[:, :fixed] == REGULAR, axis=1)
        scored = ~training & settled[block, None]
        if fit.model.mixed:
            for held, theta in zip(scored[settled[block]], fits.theta[settled[block]], strict=True):
                found.pointwise[held] = _by_row(held_out(held), theta[None])
        else:
            found.pointwise[np.nonzero(scored)[1]] = by_row(likelihood, fits.theta)[scored]
        progress(settled.mean())
    for fold in np.flatnonzero(~settled):
        held = folds.of_unit == fold
        model = replace(fit.model, likelihood=likelihood.take(np.flatnonzero(~held)))
        try:
            own = maximise(model, [fit.theta[None]] if regular else [])
            found.pointwise[held], why = score(own, held_out(held), fit.k)
        except Refusal:
            why = "no valid values of the parameters were found for the other rows"
        found.failures |= {folds.names[fold]: why} if why else {}
        settled[fold] = True
        progress(settled.mean())
    for fold in np.unique(folds.of_unit[~np.isfinite(found.pointwise)]):
        found.failures.setdefault(folds.names[fold], _IMPOSSIBLE)
    return found


def _by_hat_values(fit: Fit, likelihood: RowWise) -> Array:
    """Leave-one-out for a linear model, with no refits; NaN for a row on which the fit all but rests.

    Without row i its standardised residual z grows to z / (1 − h), and RSS / σ² falls from n by z² / (1 − h).
    """
    n, theta, scores = likelihood.rows, fit.theta[None], []
    for part in map(likelihood.take, blocks_of(n, len(fit.theta))):
        (mean, sd, *_), jacobians = part.jacobians(theta, fit.covariance_root[None])
        squares = ((part.distribution.modelled(part.observed.y) - mean) / sd) ** 2
        left = 1 - (np.sum(jacobians[0] ** 2, axis=1) / sd**2 if 0 in jacobians else 0.0)
        variance = (n - squares / left) / (n - 1)
        change = (squares - np.log(variance) - squares / left**2 / variance) / 2
        scores.append(np.where(np.minimum(left, variance) > _RESTING, part.pointwise(theta) + change, np.nan)[0])
    return np.concatenate(scores)


def _by_row(held: Likelihood | Predictive, theta: Array) -> Array:
    return np.asarray((held.pointwise(theta) if isinstance(held, Predictive) else by_row(held, theta))[0])


def score(fit: Fit, held: Likelihood | Predictive, full_k: int) -> tuple[Array, str | None]:
    """Each `held` unit's log-likelihood at a fit to other data, with NaN where there is none; and then why."""
    scores = _by_row(held, fit.theta[None])
    if not fit.reached_supremum:
        return scores * np.nan, "the likelihood of the other rows has no maximum"
    if fit.k < full_k:
        return scores * np.nan, "the other rows cannot estimate every coefficient, as when it holds all of one level"
    if not fit.regular.all():
        likelihood, theta, smooth = fit.model.likelihood, fit.theta[None], ~fit.model.structure.kinked[None]
        step = whitened_model(likelihood, theta, smooth, np.ones(1, bool)).step()
        further = _by_row(held, likelihood.space.moved(theta, step)) if fit.status == "limit" else scores
        boundary = fit.model.distribution.discrete and bool(fit.having("on_bound", "plus_infinity", "minus_infinity"))
        ruled_out = boundary & (scores < _NO_CHANCE) & (held.moments(theta).variance[0] < _NO_VARIANCE)
        scores[ruled_out | ~(np.abs(further - scores) < _SETTLED_SCORE)] = np.nan
    return (scores, None) if np.isfinite(scores).all() else (np.where(np.isfinite(scores), scores, np.nan), _IMPOSSIBLE)
