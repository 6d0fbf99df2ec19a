"""The analysis behind `/v1/regularizations`."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.causal.eligibility import Question
from wilks_engine.formula.tree import spell
from wilks_engine.model.binding import BoundModel, bind_request
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress, portion
from wilks_engine.selection.elastic_net import ElasticNet, elastic_net_of, require_canonical_glm
from wilks_engine.selection.folds import Folds, assign_folds
from wilks_engine.selection.paths import CrossValidatedPath, cross_validate_path
from wilks_engine.selection.penalty_factors import penalty_factors
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal
from wilks_schemas.regularizations import (
    AlphaSummary,
    PathCoefficient,
    PathStep,
    RegularizationRequest,
    RegularizationResult,
)

_STEP_FIELDS = ("lambda", "price", "nonzero", "explained", "cv_mean", "cv_se")
_STILL_FALLING = 0.01
"""A last fall in held-out deviance of this many SEs suggests that the path ended too soon."""


def run_regularization(request: RegularizationRequest, tables: Tables, progress: Progress) -> RegularizationResult:
    """Ridge, lasso and elastic-net paths with lambda chosen by cross-validation, as glmnet's `cv.glmnet`."""
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    require_canonical_glm(model)
    question = Question(request.causal, [model], request.subset) if request.causal else None
    factors, left_out = penalty_factors(model, request.unpenalised, question)
    problem = elastic_net_of(model, factors, request.standardise)
    folds = assign_folds(request, model, np.arange(model.likelihood.rows), tables.seed(request.seed))
    _check_variation(model, problem, folds)
    lambdas, share = np.unique(request.lambdas)[::-1] if request.lambdas else None, 1 / len(request.alpha)
    tried = [
        cross_validate_path(problem, alpha, lambdas, folds.of_unit, portion(progress, at * share, (at + 1) * share))
        for at, alpha in enumerate(dict.fromkeys(request.alpha))
    ]
    tried.sort(key=lambda one: one.means[one.least])
    best, path = tried[0], tried[0].path
    values, names = problem.original(path.coefficients), model.names[: len(factors)]
    slopes = slice(problem.has_intercept, None)
    # NLL + price × [a |β| + (1 − a) β²] has these two multipliers.
    response_sd = problem.response_sd(problem.weights[None] / problem.weights.sum())[0]
    lasso, ridge = best.alpha, (1 - best.alpha) / 2 / response_sd
    prices = path.lambdas * problem.weights.sum() * problem.factors[factors == 1][0] * (lasso + ridge)
    if not all(np.isfinite(figures).all() for figures in (values, prices, problem.scales)):
        detail = "In the units of these data, the coefficients or the penalties are too large to compute with."
        raise Refusal("invalid_values", detail, "Change the units, or leave `standardise` on.", field="model")
    entries = np.where(values.any(axis=0), np.argmax(values != 0, axis=0), len(values))
    sizes = np.abs(path.coefficients[np.minimum(entries, len(values) - 1), range(len(names))])
    entered = [*path.lambdas.tolist(), None]
    nonzero = np.count_nonzero(values[:, slopes], axis=1)
    steps = zip(path.lambdas, prices, nonzero, path.explained, best.means, best.errors, strict=True)
    notices += [*model.notices, *_notices(best, problem, names, left_out)]
    return RegularizationResult(
        n=model.likelihood.n,
        alpha=best.alpha,
        price_alpha=lasso / (lasso + ridge),
        lambda_min=path.lambdas[best.least],
        lambda_1se=path.lambdas[best.within_1se],
        path=[PathStep.model_validate(dict(zip(_STEP_FIELDS, step, strict=True))) for step in steps],
        coefficients=[
            PathCoefficient(
                name=name,
                at_min=row[best.least],
                at_1se=row[best.within_1se],
                penalised=bool(factor),
                enters_at=entered[entry],
                scale=scale,
                path=row,
            )
            for name, row, factor, entry, scale in zip(
                names, values.T.tolist(), factors.tolist(), entries.tolist(), problem.scales.tolist(), strict=True
            )
            if factor < np.inf
        ],
        entry_order=[names[at] for at in np.lexsort((-sizes, entries)) if factors[at] and entries[at] < len(values)],
        alphas=[_summary(one, slopes) for one in tried],
        folds=[folds.names[at] for at in folds.of_unit],
        seed=folds.seed,
        left_out=left_out,
        causal=question.summary() if question else None,
        warnings=notices + (question.notices(True) if question else []),
    )


def _check_variation(model: BoundModel, problem: ElasticNet, folds: Folds) -> None:
    label = spell(model.spec.response)

    def is_flat(rows: Array) -> bool:
        y = (problem.y - problem.offset * (problem.family == "gaussian"))[rows & (problem.weights > 0)]
        return not len(y) or (
            np.ptp(y) == 0 and (problem.family == "gaussian" or y[0] in (0, problem.family == "binomial"))
        )

    if is_flat(folds.of_unit >= 0):
        detail = f"`{label}` is the same in every row."
        raise Refusal("invalid_values", detail, "There is nothing to explain.", field="model")
    for fold, name in enumerate(folds.names):
        if is_flat(folds.of_unit != fold):
            detail = f"Outside fold `{name}`, `{label}` is the same in every row, so nothing can be fitted."
            hint = "Use `stratify`, which spreads each class evenly, with `folds = 5`."
            raise Refusal("degenerate_fold", detail, hint, field="folds", value=name)


def _summary(one: CrossValidatedPath, slopes: slice) -> AlphaSummary:
    return AlphaSummary(
        alpha=one.alpha,
        lambda_min=one.path.lambdas[one.least],
        lambda_1se=one.path.lambdas[one.within_1se],
        cv_mean=one.means[one.least],
        cv_se=one.errors[one.least],
        nonzero=int(np.count_nonzero(one.path.coefficients[one.least, slopes])),
    )


def _notices(best: CrossValidatedPath, problem: ElasticNet, names: list[str], left_out: dict[str, str]) -> list[Notice]:
    notices = []
    if not best.path.converged:
        message = f"The path stops at lambda {best.path.lambdas[-1]:.4g}: below it, some fit has no finite solution."
        notices.append(Notice(code="path_cut_short", message=message))
    elif best.least == len(best.means) - 1 > 0 and best.means[-2] - best.means[-1] > _STILL_FALLING * best.errors[-1]:
        message = "The held-out deviance is still falling at the last lambda, so a smaller one may predict better."
        notices.append(Notice(code="path_cut_short", message=message + " Give `lambdas` to go further."))
    constant = problem.column_spreads(problem.weights[None] / problem.weights.sum())[0][0] == 0
    if unvarying := [name for name, flat in list(zip(names, constant, strict=True))[problem.has_intercept :] if flat]:
        notices.append(Notice(code="aliased_columns", message=f"{quoted(unvarying)} never varies, so it stays at 0."))
    if left_out:
        message = f"{quoted(left_out)} would bias the effect, so the path goes without. `left_out` says why."
        notices.append(Notice(code="terms_left_out", message=message))
    return notices
