"""The analysis behind `/v1/cross-validations`."""

import numpy as np

from wilks_engine.arrays import Array, Rows
from wilks_engine.causal.eligibility import Question
from wilks_engine.comparison.responses import log_jacobians
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices, labelled
from wilks_engine.inference.resampling import observation_places, unrolled
from wilks_engine.model.binding import BoundModel, bind_request, integration_of
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.new_rows import blamed_on, new_evaluator, on_new_rows, with_more_rows
from wilks_engine.model.rows import RowChoice
from wilks_engine.phrases import listed
from wilks_engine.progress import Progress, portion
from wilks_engine.selection.folds import Folds, assign_folds
from wilks_engine.selection.held_out import HeldOut, cross_validate, score
from wilks_engine.selection.predictive import Predictive, check_effort, new_group_shares, question_of
from wilks_engine.selection.scores import causal_verdicts, rank_scores, total_se
from wilks_engine.table import Table, Tables
from wilks_schemas.base import Notice
from wilks_schemas.cross_validations import CrossValidationRequest, CrossValidationResult, ValidatedModel
from wilks_schemas.problems import Refusal


def run_cross_validation(request: CrossValidationRequest, tables: Tables, progress: Progress) -> CrossValidationResult:
    """Ranks models by expected log predictive density, Σ log p(yᵢ | θ̂ fitted without i), over folds or new data."""
    models, notices = bind_request(request, tables["data"])
    question = Question(request.causal, models, request.subset) if request.causal else None
    scored, dropped = models, list[Notice]()
    jacobians, transformed = log_jacobians(models)
    if "validation" in tables:
        with blamed_on("validation"):
            scored, dropped = _on_new_rows(models, tables["validation"], request.subset)
            jacobians, transformed = log_jacobians(scored)
    places = observation_places(scored[0].likelihood)
    fits = [maximise(model) for model in models]
    if "validation" in tables:
        folds = Folds(np.zeros(len(places), int), ["validation"], scored[0].likelihood.observed.site_of_row)
        with blamed_on("validation"):
            whole = [with_more_rows(fit.model, scored[0].data, scored[0].rows) for fit in fits if fit.model.random]
        both = dict(zip((model.name for model in whole), whole, strict=True))
        held = [_validate(fit, model, both.get(model.name)) for fit, model in zip(fits, scored, strict=True)]
        is_new = np.arange(len(models[0].rows) + len(scored[0].rows)) >= len(models[0].rows)
        shares = new_group_shares(_groupings(whole, slice(None)), is_new * 1, is_new)
    else:
        folds = assign_folds(request, models[0], places, tables.seed(request.seed))
        stages = [portion(progress, at / len(fits), (at + 1) / len(fits)) for at in range(len(fits))]
        held = [cross_validate(fit, folds, stage) for fit, stage in zip(fits, stages, strict=True)]
        shares = new_group_shares(_groupings(models, places), folds.of_unit, folds.of_unit >= 0)
    failures = [_failure(model.name, own.failures) for model, own in zip(models, held, strict=True) if own.failures]
    if len(failures) == len(models):
        hint = "Draw stratified folds, with `stratify` and `folds = 5`, or simplify the models."
        field = "validation" if "validation" in tables else "folds"
        raise Refusal("degenerate_fold", failures[0].message, hint, field=field, value=next(iter(held[0].failures)))
    pointwise = np.array([own.pointwise + jacobian[places] for own, jacobian in zip(held, jacobians, strict=True)])
    verdicts = causal_verdicts(question, models, len(models))
    ranking = rank_scores([model.name for model in models], pointwise, verdicts, folds.groups)
    table = [
        ValidatedModel(
            name=models[at].name,
            eligible=ranking.eligible[at],
            reason=ranking.reasons[at],
            exposure=_exposure(question, fits[at]),
            elpd=pointwise[at].sum(),
            se_elpd=total_se(pointwise[at], folds.groups),
            elpd_diff=ranking.differences[at][0],
            se_diff=ranking.differences[at][1],
            failed_folds=list(held[at].failures),
            pointwise=pointwise[at].tolist(),
        )
        for at in ranking.order
    ]
    notices += dropped + transformed + [notice for fit in fits for notice in labelled(fit_notices(fit), fit.model.name)]
    notices += question.notices(any(allowed for allowed, _ in verdicts)) if question else []
    return CrossValidationResult(
        best=None if ranking.best is None else models[ranking.best].name,
        subset=models[0].subset,
        n=len(places),
        table=table,
        rows=(scored[0].rows[places] + 1).tolist(),
        folds=[folds.names[at] for at in folds.of_unit],
        seed=folds.seed,
        integration=integration_of(*models),
        new_groups=shares,
        question=question_of(shares),
        causal=question.summary() if question else None,
        warnings=notices + failures + ranking.notices,
    )


def _exposure(question: Question | None, fit: Fit) -> dict[str, float | None]:
    wanted = question.exposure_coefficients(fit.model) if question else []
    return {name: value for name, value in zip(fit.model.names, fit.estimates.tolist(), strict=True) if name in wanted}


def _failure(name: str, failures: dict[str, str]) -> Notice:
    first, why = next(iter(failures.items()))
    others = f" The same or the like holds for {listed(list(failures)[1:])}." * (len(failures) > 1)
    return Notice(code="fold_failed", message=f"`{name}` has no score in fold `{first}`: {why}.{others}", model=name)


def _on_new_rows(models: list[BoundModel], table: Table, subset: str | None) -> tuple[list[BoundModel], list[Notice]]:
    """The models with the validation data in the place of their own. Rows that a model cannot estimate score NaN."""
    data = new_evaluator(models[0], table)
    choice = RowChoice(data, subset)
    for model in models:
        choice.require(model.spec, {symbol: layout.unknown for symbol, layout in model.layouts.items()})
    rows, notices = choice.rows(models[0].spec.frequencies)
    moved = [on_new_rows(model, data, rows) for model in models]
    return moved, [Notice(code=notice.code, message=f"In `validation`: {notice.message}") for notice in notices]


def _groupings(models: list[BoundModel], places: Rows) -> list[tuple[str, Array]]:
    return [(each.grouping.name, each.grouping.codes[places]) for model in models for each in model.random]


def _validate(fit: Fit, scored: BoundModel, both: BoundModel | None) -> HeldOut:
    """With random effects, `both` is the model on the fitted rows and then the scored ones."""
    held: Likelihood | Predictive = unrolled(scored.likelihood)
    if both and isinstance(likelihood := unrolled(both.likelihood), Marginal):
        held = Predictive(
            likelihood,
            np.arange(likelihood.rows) >= unrolled(fit.model.likelihood).rows,
            likelihood.observed.site_of_row,
        )
        check_effort(likelihood, held.together, held.held, "validation")
    pointwise, why = score(fit, held, fit.k)
    return HeldOut(pointwise, {"validation": why} if why else {})
