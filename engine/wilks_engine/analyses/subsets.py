"""The analysis behind `/v1/subsets`."""

from functools import lru_cache

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.causal.eligibility import Question
from wilks_engine.causal.model_columns import columns_used, location_columns, location_symbols
from wilks_engine.inference import criteria
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.normal_models import common_sd
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import common_dispersion
from wilks_engine.model.binding import bind_request, integration_of
from wilks_engine.phrases import counted, quoted
from wilks_engine.progress import Progress
from wilks_engine.selection.averaging import averages, mumin_inflation, partial_sums
from wilks_engine.selection.model_space import ModelSpace
from wilks_engine.selection.subset_fits import SubsetFitter
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal
from wilks_schemas.subsets import Average, Importance, Subset, SubsetsRequest, SubsetsResult


def run_subsets(request: SubsetsRequest, tables: Tables, progress: Progress) -> SubsetsResult:
    """Ranks every subset of a model's terms and averages over them, as MuMIn's `dredge`, `sw` and `model.avg`."""
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    if model.spec.reml:
        detail = "Restricted likelihoods with different fixed effects are likelihoods of different data."
        raise Refusal("incomparable_models", detail, "Leave `reml` out to choose among subsets.", field="model.reml")
    model_space, n = ModelSpace(model, request.keep), model.likelihood.n
    subsets = model_space.subsets(request.max_terms)
    question = Question(request.causal, [model], request.subset) if request.causal else None
    allowed = _allowed(model_space, subsets, question) if question else np.ones(len(subsets), bool)
    whole = maximise(model_space.whole())
    finite_sample = request.inference == "auto" and _is_normal(model_space, whole)
    fitter = SubsetFitter(model_space, whole, finite_sample=finite_sample)
    dispersion = common_dispersion([whole], request.criterion, request.c_hat)
    c_hat = dispersion.for_criteria
    blocks = blocks_of(len(subsets), fitter.cells if fitter.together else 10_000, 4)

    fit_part = lru_cache(maxsize=1)(lambda part: fitter.fit(subsets[blocks[part]]))

    def work(part: int) -> dict[str, Array]:
        fits, block = fit_part(part), subsets[blocks[part]]
        scores = criteria.all_criteria(fits.loglik, fits.k, n, c_hat)[request.criterion]
        ranked = np.where(allowed[blocks[part]], scores, np.nan)
        inflation = mumin_inflation(model, fits.k, finite_sample=finite_sample)
        sums = partial_sums(fits, ranked, model_space.free(block), dispersion.scale, inflation)
        return {"loglik": fits.loglik, "k": fits.k, "sums": sums}

    parts = tables.share(work, len(blocks), progress)
    loglik, k = (np.concatenate([part[name] for part in parts]) for name in ("loglik", "k"))
    scores = criteria.all_criteria(loglik, k, n, c_hat)
    ranked = np.where(allowed, scores[request.criterion], np.nan)
    deltas, weights = criteria.deltas_and_weights(ranked)
    top = _top(ranked, np.where(allowed, np.nan, scores[request.criterion]), request.top)
    shown, table = fit_part(0).estimates[top] if len(blocks) == 1 else fitter.fit(subsets[top]).estimates, []
    for at, values, free in zip(top.tolist(), shown.tolist(), model_space.free(subsets[top]).tolist(), strict=True):
        terms = model_space.names(subset := int(subsets[at]))
        table.append(
            Subset(
                name=" + ".join(terms) or "1",
                terms=terms,
                eligible=bool(np.isfinite(ranked[at])),
                reason=question.judge(model_space.model_of(subset)).reason if question else None,
                k=k[at],
                loglik=loglik[at],
                delta=deltas[at],
                weight=weights[at],
                coefficients={name: value for name, value, held in zip(model.names, values, free, strict=True) if held},
                **{name: column[at] for name, column in scores.items()},
            )
        )
    full, conditional = averages(model.names, np.array([part["sums"] for part in parts]), ranked)
    notices += [Notice(code=n.code, message=f"With every term: {n.message}") for n in fit_notices(whole)]
    notices += dispersion.notices
    notices += _notices(fitter, full, loglik, scores[request.criterion], table[0].eligible)
    return SubsetsResult(
        best=table[0].name if table[0].eligible else None,
        criterion=request.criterion,
        inference="finite_sample" if finite_sample else "asymptotic",
        integration=integration_of(model),
        n=n,
        c_hat=dispersion.c_hat,
        count=len(subsets),
        within_2=int(np.sum(deltas <= 2)),
        table=table,
        importance=_importance(model_space, subsets[np.isfinite(weights)], weights[np.isfinite(weights)]),
        averaged=full if fitter.comparable else [],
        conditional=conditional if fitter.comparable else [],
        causal=question.summary() if question else None,
        warnings=notices + (question.notices(bool(allowed.any())) if question else []),
    )


def _allowed(model_space: ModelSpace, subsets: Array, question: Question) -> Array:
    """As `question.judge` would find of each subset."""
    least, columns = model_space.model_of(model_space.kept), sorted(columns_used(model_space.model))

    def uses(always: frozenset[str], symbols: set[str] | None) -> Array:
        terms = [(at, term) for at, term in enumerate(model_space.terms) if symbols is None or term.symbol in symbols]
        holders = {name: sum(1 << at for at, term in terms if name in term.columns) for name in columns}
        return np.array([(subsets & bits != 0) | (name in always) for name, bits in holders.items()])

    every, moving = uses(columns_used(least), None), uses(location_columns(least), location_symbols(least))
    allowed = question.eligible_sets(columns, every.T)
    if question.exposure not in columns or np.array_equal(every, moving):
        return allowed
    return np.asarray(allowed & (question.eligible_sets(columns, moving.T) | ~moving[columns.index(question.exposure)]))


def _is_normal(model_space: ModelSpace, whole: Fit) -> bool:
    """Whether the errors are normal with one SD. If the whole model fits perfectly, the smallest subset decides."""
    if whole.status != "perfect_fit":
        return common_sd(whole) is not None
    smallest = model_space.model_of(model_space.kept)
    return not whole.model.spec.submodels and common_sd(maximise(smallest)) is not None


def _top(ranked: Array, barred: Array, count: int) -> Array:
    """The best that are eligible; then those that a causal diagram bars, of which the best few are always shown.

    Scores are rounded so that those which differ only by the solver's error keep the order of the subsets.
    """

    def best_of(scores: Array) -> Array:
        among = np.flatnonzero(
            scores <= np.partition(np.nan_to_num(scores, nan=np.inf), last := min(count, len(scores) - 1))[last]
        )
        return among[np.argsort(scores[among], kind="stable")]

    first, second = best_of(ranked.round(7)), best_of(barred.round(7))
    undefined = np.flatnonzero(np.isnan(ranked) & np.isnan(barred))
    return np.asarray(np.r_[first[: count - min(len(second), count // 5)], second[:count], undefined[:count]][:count])


def _importance(model_space: ModelSpace, subsets: Array, weights: Array) -> list[Importance]:
    rows = []
    for at, term in enumerate(model_space.terms) if len(subsets) else ():
        holding = weights[subsets >> at & 1 == 1]
        rows.append(Importance(name=term.name, weight=min(holding.sum(), 1.0), share=len(holding) / len(subsets)))
    return sorted(rows, key=lambda row: -round(row.weight or 0.0, 12))


def _notices(fitter: SubsetFitter, full: list[Average], loglik: Array, scores: Array, any_ranked: bool) -> list[Notice]:
    notices, fixed = [], fitter.model_space.model.pooled.names
    if failed := int(np.isnan(loglik).sum()):
        message = f"There is no maximum of the likelihood, and so no weight, for {counted(failed, 'subset')}."
        notices.append(Notice(code="criterion_undefined", message=message))
    if undefined := int(np.isnan(scores).sum()) - failed:
        subsets = counted(undefined, "subset")
        message = f"The criterion needs more rows than there are for {subsets}, which get no weight."
        notices.append(Notice(code="criterion_undefined", message=message))
    if not fitter.comparable:
        message = "A factor's coefficients mean different things in different subsets here, so none are averaged."
        notices.append(Notice(code="not_identifiable", message=message + " Add the intercept and the main effects."))
    elif any_ranked and (names := [row.name for row in full if row.se is None and row.name in fixed]):
        message = f"In some subsets that have weight, the estimate of {quoted(names)} is infinite or on a bound."
        notices.append(Notice(code="infinite_estimate", message=message + " Its average, or that one's SE, is null."))
    return notices
