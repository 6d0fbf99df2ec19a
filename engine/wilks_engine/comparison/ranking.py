"""The table of information criteria, and what its reader should be warned of."""

from collections.abc import Iterable

import numpy as np

from wilks_engine.causal.eligibility import Question
from wilks_engine.comparison.candidates import Candidates
from wilks_engine.inference import criteria
from wilks_engine.inference.coefficient_table import coefficient_table
from wilks_engine.inference.reference import Reference
from wilks_engine.model.binding import BoundModel
from wilks_engine.phrases import quoted
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import ComparedModel, ComparisonRequest
from wilks_schemas.problems import Problem


def ranked(
    found: Candidates, references: list[Reference], request: ComparisonRequest, c_hat: float, question: Question | None
) -> tuple[list[ComparedModel], list[Notice]]:
    """Best first; then those that the question rules out, and last those without a value of the criterion."""
    fits, n = found.fits, found.fits[0].model.likelihood.n
    allowed = [question is None or question.judge(fit.model).eligible for fit in fits]
    columns: dict[str, list[float]] = {}
    for name, values in criteria.all_criteria(found.logliks, np.array([fit.k for fit in fits]), n, c_hat).items():
        deltas, weights = criteria.deltas_and_weights(np.where(allowed, values, np.nan))
        columns |= {name: values.tolist(), f"delta_{name}": deltas.tolist(), f"weight_{name}": weights.tolist()}
    columns["delta"], columns["weight"] = columns[f"delta_{request.criterion}"], columns[f"weight_{request.criterion}"]
    rows = [
        ComparedModel(
            name=fit.model.name,
            eligible=bool(np.isfinite(columns["delta"][at])),
            converged=fit.status == "optimum",
            status=fit.status,
            k=fit.k,
            loglik=fit.loglik + found.jacobians[at],
            log_jacobian=found.jacobians[at],
            r_laplace_loglik=fit.laplace and fit.laplace.loglik + found.jacobians[at],
            coefficients=coefficient_table(references[at], request.level),
            **{name: values[at] for name, values in columns.items()},
        )
        for at, fit in enumerate(fits)
    ]
    if question:
        rows = [_explained(row, question, fit.model) for row, fit in zip(rows, fits, strict=True)]
    notices = _undefined(rows, request, n) + _uninformative(found, rows, request)

    def place(row: ComparedModel) -> tuple[bool, float]:
        value = row.delta if row.eligible else getattr(row, request.criterion)
        # Rounded, so that models that differ only in their parameterisation keep the order of the request.
        return not row.eligible, np.inf if value is None else round(value, 7)

    impossible = [_impossible(model, problem, columns) for model, problem in found.impossible]
    notices += [
        Notice(code="impossible_model", message=f"`{row.name}` has no rank. {row.reason}", model=row.name)
        for row in impossible
    ]
    return sorted(rows, key=place) + impossible, notices


def _impossible(model: BoundModel, problem: Problem, columns: Iterable[str]) -> ComparedModel:
    return ComparedModel(
        name=model.name,
        eligible=False,
        reason=f"{problem.detail} {problem.hint}",
        converged=False,
        status="impossible",
        k=len(model.names),
        coefficients=[],
        **dict.fromkeys(["loglik", "log_jacobian", *columns]),
    )


def _explained(row: ComparedModel, question: Question, model: BoundModel) -> ComparedModel:
    verdict, names = question.judge(model), question.exposure_coefficients(model)
    unranked = verdict.eligible and not row.eligible
    reason = "The diagram allows it, but it has no value of the criterion." if unranked else verdict.reason
    coefficients = [coefficient for coefficient in row.coefficients if coefficient.name in names]
    return row.model_copy(update={"reason": reason, "exposure_coefficients": coefficients})


def _undefined(rows: list[ComparedModel], request: ComparisonRequest, n: int) -> list[Notice]:
    messages = []
    corrected = "qaicc" if request.criterion == "qaicc" else "aicc"
    if names := [row.name for row in rows if row.aic is not None and getattr(row, corrected) is None]:
        consequence = " Such a model has no rank or weight." if request.criterion == corrected else ""
        need = "QAICc needs n > k + 2" if corrected == "qaicc" else "AICc needs n > k + 1"
        messages.append(f"{need}, and n is {n}, so it is undefined for {quoted(names)}.{consequence}")
    if names := [row.name for row in rows if row.aic is None]:
        messages.append(
            f"With no maximum of the likelihood, there is no criterion, rank or weight for {quoted(names)}."
        )
    return [Notice(code="criterion_undefined", message=message) for message in messages]


def _uninformative(found: Candidates, rows: list[ComparedModel], request: ComparisonRequest) -> list[Notice]:
    """One more parameter costs 2 units, so a useless one leaves a model within 2 of the model without it."""
    notices = {}
    for small, large in ((rows[a], rows[b]) for a, b in found.embeddings if request.criterion != "bic"):
        if large.k != small.k + 1 or small.delta is None or large.delta is None:
            continue
        if small.delta < large.delta and (large.delta <= 2 + 1e-6 or small.delta == 0):
            message = (
                f"`{large.name}` is near the best only because it is `{small.name}` with one more parameter, which "
                "can cost no more than about 2 units. That parameter does not pay for itself, so this is no support "
                "for it."
            )
            notices[large.name] = Notice(code="uninformative_parameter", message=message, model=large.name)
    return list(notices.values())
