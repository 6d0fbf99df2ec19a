"""Tells whether two models are one likelihood, however each is parameterised."""

from dataclasses import replace

import numpy as np

from wilks_courses.names import with_columns_named
from wilks_engine.arrays import Array
from wilks_engine.comparison.candidates import fit_candidates
from wilks_engine.comparison.nesting import embed, generic_point
from wilks_engine.comparison.responses import log_jacobians
from wilks_engine.comparison.special_cases import same_variable
from wilks_engine.effort import OverBudget, metered
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.model.binding import BoundModel, bind_models
from wilks_engine.model.specification import read_model, read_models
from wilks_engine.table import Table
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import ComparisonRequest
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal

_SAME_LOGLIK = 1e-4
_SAME_ROW = 1e-3
_SPARE_COEFFICIENTS = 10
_LEAST_EFFORT, _EFFORT_OF_KEY, _EFFORT_A_ROW = 5e8, 50, 1e4
"""An answer's budget is the sum of these: about a second, so many fits of the key, and an allowance for large data."""
_MORE, _FEWER = (f"Your model estimates {word} parameters than the one asked for." for word in ("more", "fewer"))
_ANOTHER = "Your model has the right number of parameters, but is another likelihood."


def model_difference(answer: Model, key: Model, table: Table, subset: str | None) -> str | None:
    """What to tell a student whose model is not the key's; None if it is.

    The two must have as many identifiable parameters, and the same maximum once a transformed response has its
    Jacobian. They must then agree row by row there; or, at a boundary, where unlike models can meet, one must reproduce
    the other at a generic point.
    """
    answer = with_columns_named(answer, table.columns)
    if read_model(key).reml and not read_model(answer).reml:
        return "Your model must be fitted by REML."
    models = [model.model_copy(update={"name": name}) for name, model in (("yours", answer), ("key", key))]
    both = ComparisonRequest(data="", models=models, subset=subset, tests=[])
    (wanted,), _ = _by_ml(both.model_copy(update={"models": models[1:]}), table)
    with metered() as of_key:
        right = maximise(wanted)
    try:
        with metered(_LEAST_EFFORT + _EFFORT_OF_KEY * of_key.spent + _EFFORT_A_ROW * len(wanted.rows)):
            (own,), _ = _by_ml(both.model_copy(update={"models": models[:1]}), table)
            remark = _miscount(own, right.k) or _difference(own, right, both, table)
            unlike = remark in (_MORE, _FEWER) and own.distribution.name != wanted.distribution.name
            return f"{remark} Check its distribution." if unlike else remark
    except Refusal as refusal:
        return f"Your model cannot be fitted. {refusal.problem.detail} {refusal.problem.hint or ''}".strip()
    except OverBudget:
        return "Your model is far harder to fit than the one asked for. Write it as simply as you can."


def _by_ml(request: ComparisonRequest, table: Table) -> tuple[list[BoundModel], list[Notice]]:
    specs = {field: replace(spec, reml=False) for field, spec in read_models(request.located_models()).items()}
    return bind_models(specs, Evaluator(table), request.subset)


def _miscount(own: BoundModel, k: int) -> str | None:
    """What shows without a fit: the rank of the Jacobian at scattered points is the number that can be identified."""
    size = len(own.names)
    if size <= k:
        return _FEWER if size < k else None
    if size > _SPARE_COEFFICIENTS + 2 * k:
        return _MORE
    points = own.likelihood.starts(8, np.random.default_rng(0))
    return _MORE if size - own.likelihood.generic_null_space(points, np.ones(size, bool))[1] > k else None


def _difference(own: BoundModel, right: Fit, both: ComparisonRequest, table: Table) -> str | None:
    if _counts_failures(own, right.model):
        alone = maximise(own)
        if alone.k == right.k and abs(alone.loglik - right.loglik) <= _SAME_LOGLIK and _agree_by_row(alone, right):
            return None
        return "Your model is another likelihood. Check its link and its predictors."
    try:
        log_jacobians(models := _by_ml(both, table)[0])
    except Refusal:
        # Its words could quote the key.
        return "Your model is not of the same observations. Check its response, and whether it is a count."
    found = fit_candidates(models, lambda _: None)
    fits = found.fits
    if fits[0].k != fits[1].k:
        return _MORE if fits[0].k > fits[1].k else _FEWER
    if not np.ptp(found.logliks) <= _SAME_LOGLIK:
        alike = fits[0].model.distribution.name == fits[1].model.distribution.name
        return f"{_ANOTHER} Check {'how its parameters depend on the predictors' if alike else 'its distribution'}."
    if not same_variable(fits[0].model, fits[1].model):
        return None
    if all(fit.regular.all() for fit in fits) and _agree_by_row(*fits):
        return None
    rng = np.random.default_rng(0)
    nested = (embed(one, [(other.model, generic_point(other, rng))])[0] for one, other in (fits, fits[::-1]))
    return None if any(nested) else _ANOTHER


def _counts_failures(own: BoundModel, wanted: BoundModel) -> bool:
    """Whether one calls a success what the other calls a failure, in the same rows."""
    ours, theirs = own.likelihood.observed, wanted.likelihood.observed
    if ours.trials is None or theirs.trials is None or not np.array_equal(own.rows, wanted.rows):
        return False
    return np.array_equal(ours.trials, theirs.trials) and np.array_equal(ours.y, theirs.trials - theirs.y)


def _agree_by_row(one: Fit, other: Fit) -> bool:
    ours, theirs = _by_row(one), _by_row(other)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=_SAME_ROW)


def _by_row(fit: Fit) -> Array:
    return np.asarray(fit.model.likelihood.pointwise(fit.theta[None])[0])
