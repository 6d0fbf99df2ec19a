"""The analysis behind `/v1/bayesian-comparisons`."""

from dataclasses import replace

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.bayes.entries import Entries, read_entries
from wilks_engine.bayes.evidence import SCALES
from wilks_engine.bayes.fitted import Sampled
from wilks_engine.bayes.psis import pareto_notices
from wilks_engine.bayes.sampling import Sampler
from wilks_engine.bayes.scoring import Scores, score
from wilks_engine.bayes.weights import pseudo_bma_weights, stacking_weights
from wilks_engine.causal.eligibility import Question
from wilks_engine.comparison.responses import log_jacobians
from wilks_engine.inference.notices import labelled
from wilks_engine.inference.resampling import observation_places
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress, portion
from wilks_engine.seeds import stream
from wilks_engine.selection.folds import held_together
from wilks_engine.selection.scores import causal_verdicts, rank_scores
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.bayesian_comparisons import (
    BayesianComparisonRequest,
    BayesianComparisonResult,
    BayesianRow,
    Sensitivity,
)
from wilks_schemas.posteriors import StanProgram
from wilks_schemas.problems import Refusal, within

_ROUGH = 0.1
"""An error in a log marginal likelihood that moves a Bayes factor by a tenth."""
_LONGER = 4
_MOST_ROWS_FOR_LONGER = 2_000
"""With more rows a longer run is slow, and one row's error is small beside the SE of the whole."""


def run_bayesian_comparison(
    sampler: Sampler, request: BayesianComparisonRequest, tables: Tables, progress: Progress
) -> BayesianComparisonResult:
    """Ranks models by PSIS-LOO, as `loo::loo_compare`, with WAIC, DIC, model weights and any Bayes factors.

    DIC is 2 E[D(θ)] − D(E[θ]) for the deviance D. Models of a transformed response are put on one scale first.
    """
    entries, seed, fields = read_entries(request, tables), tables.seed(request.seed), list(request.entries())
    _check(request, entries)
    models = [prepared.model for prepared in entries.prepared.values()]
    by_model, notices = log_jacobians(models) if models else ([], [])
    question = Question(request.causal, models, request.subset) if request.causal else None
    groups, labels = (models and held_together(models[0], request.groups, np.arange(len(models[0].rows)))) or (None, [])
    sampled, scores = [], []
    for at, field in enumerate(fields):
        own = portion(progress, at / len(fields), (at + 1) / len(fields))
        sampled.append(entries.sample(sampler, field, seed, portion(own, 0.0, 0.6)))
        with within(field):
            scores.append(score(sampler, sampled[-1], request, groups, seed, portion(own, 0.6, 1.0)))
        if _needs_more_draws(request, sampled[-1], scores[-1]):
            longer = replace(entries, request=request.model_copy(update={"draws": _LONGER * request.draws}))
            sampled[-1] = longer.sample(sampler, field, seed, lambda _: None)
            with within(field):
                scores[-1] = score(sampler, sampled[-1], request, groups, seed, lambda _: None)
    rows = models[0].rows + 1 if models else np.arange(len(scores[0].pointwise.elpd)) + 1
    places = observation_places(models[0].likelihood) if models else np.arange(len(rows))
    if groups is not None:
        by_model = [np.bincount(groups[places], jacobian[places]) for jacobian in by_model]
        rows, places = rows[np.unique(groups, return_index=True)[1]], np.arange(len(labels))
    jacobians = dict(zip(entries.prepared, by_model, strict=True))
    shifts = np.array(
        [
            _onto_common_scale(s, jacobians.get(f), len(rows), f)[places].sum()
            for f, s in zip(fields, scores, strict=True)
        ]
    )
    pointwise = np.array([found.pointwise.elpd[places] for found in scores])
    verdicts = causal_verdicts(question, models, len(fields))
    ranking = rank_scores([one.name for one in sampled], pointwise, verdicts)
    weights, eligible = np.full((3, len(fields)), np.nan), np.array(ranking.eligible)
    marginals = np.array([[estimate.value for estimate in found.marginals] for found in scores]) + shifts[:, None]
    given = marginals[:, SCALES.index(1.0)]
    factors = marginals - marginals[np.argmax(np.where(eligible, given, -np.inf))]
    if eligible.any():
        mixed = stacking_weights(pointwise[eligible]), pseudo_bma_weights(pointwise[eligible], stream(seed, 11))
        weights[:, eligible] = *mixed, special.softmax(given[eligible])
    table = []
    for at in ranking.order:
        one, found = sampled[at], scores[at]
        loo, repaired = found.pointwise.summary(places, rows, found.repaired), sorted(rows[found.repaired].tolist())
        mean_deviance, at_mean = -2 * found.pointwise.mean[places].sum(), found.deviance_at_mean - 2 * shifts[at]
        coefficients = one.table(request.level)
        exposure = question.exposure_coefficients(models[at]) if question else []
        steps = zip(SCALES, marginals[at], factors[at], strict=True) if request.bayes_factors else ()
        table.append(
            BayesianRow(
                name=one.name,
                eligible=ranking.eligible[at],
                reason=ranking.reasons[at],
                exposure={row.name: row.mean for row in coefficients if row.name in exposure},
                elpd_diff=ranking.differences[at][0],
                se_diff=ranking.differences[at][1],
                pointwise=pointwise[at].tolist(),
                repaired_rows=repaired,
                dic=2 * mean_deviance - at_mean,
                p_dic=mean_deviance - at_mean,
                aic=found.aic - 2 * shifts[at],
                stacking_weight=weights[0, at].round(9),
                pseudo_bma_weight=weights[1, at],
                log_marginal=given[at],
                se_log_marginal=found.marginals[SCALES.index(1.0)].error,
                log_bayes_factor=factors[at, SCALES.index(1.0)],
                probability=weights[2, at],
                sensitivity=[Sensitivity(scale=a, log_marginal=b, log_bayes_factor=c) for a, b, c in steps],
                coefficients=coefficients,
                sampling=one.report,
                **loo.model_dump(),
            )
        )
        advice = "Set `refit`, or raise `max_refits`." if one.own else "Wilks cannot refit a Stan program without them."
        notices += labelled(
            one.notices() + pareto_notices(loo, repaired, advice) + _score_notices(one, found, len(fields)), one.name
        )
    return BayesianComparisonResult(
        best=None if ranking.best is None else sampled[ranking.best].name,
        subset=next((one.own[0].model.subset for one in sampled if one.own), None),
        n=len(places),
        level=request.level,
        seed=seed,
        table=table,
        rows=rows[places].tolist(),
        groups=labels,
        causal=question.summary() if question else None,
        warnings=entries.notices
        + notices
        + ranking.notices
        + (question.notices(any(a for a, _ in verdicts)) if question else []),
    )


def _needs_more_draws(request: BayesianComparisonRequest, sampled: Sampled, found: Scores) -> bool:
    """A row of high Pareto k that is not refitted rests on its few most extreme draws, and moves with the seed."""
    shapes = found.pointwise.pareto_k
    left_to_us = not request.refit and "draws" not in request.model_fields_set and sampled.own is not None
    return left_to_us and len(shapes) <= _MOST_ROWS_FOR_LONGER and bool(np.any(shapes > found.pointwise.threshold))


def _check(request: BayesianComparisonRequest, entries: Entries) -> None:
    names = [prepared.model.name for prepared in entries.prepared.values()]
    for field, entry in request.entries().items():
        if isinstance(entry, StanProgram):
            if request.bayes_factors or request.causal or request.groups:
                detail = "Wilks can see neither the constants nor the predictors of a Stan program."
                raise Refusal(
                    "invalid_request", detail, "Compare it without `bayes_factors`, `causal` and `groups`.", field=field
                )
            if entry.name in names:
                raise Refusal("invalid_request", f"Two models are named `{entry.name}`.", "Rename one.", field=field)
            names.append(entry.name)
        elif request.bayes_factors and (unset := entries.prepared[field].defaults):
            detail = f"A Bayes factor depends on the priors however large n is, and none is given for {quoted(unset)}."
            raise Refusal(
                "priors_required", detail, "Give every parameter a prior of your own.", field=f"{field}.priors"
            )


def _onto_common_scale(found: Scores, jacobian: Array | None, rows: int, field: str) -> Array:
    """Adds the log Jacobian of the response's transform to each row's scores, in place, and returns it."""
    pointwise = found.pointwise
    if len(pointwise.elpd) != rows:
        detail = f"Its `log_lik` has {len(pointwise.elpd):,} elements, but the other models have {rows:,} rows."
        raise Refusal("incomparable_models", detail, "Give every model the same observations.", field=field)
    shift = np.zeros(rows) if jacobian is None else jacobian
    for scores in (pointwise.elpd, pointwise.lppd, pointwise.mean):
        scores += shift
    return shift


def _score_notices(one: Sampled, found: Scores, models: int) -> list[Notice]:
    if one.own is None and models > 1:
        message = "Wilks cannot check that `log_lik` is of the same responses, in the same order, with all constants."
        return [Notice(code="unchecked_program", message=message)]
    if (error := max(estimate.error for estimate in found.marginals)) > _ROUGH:
        message = f"A log marginal likelihood has a Monte Carlo error of {error:.2g}. Ask for more `draws`."
        return [Notice(code="rough_marginal", message=message)]
    return []
